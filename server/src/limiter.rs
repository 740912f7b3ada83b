use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use flicker_domain::{Error, ErrorKind, Result};

const MOST_KEYS: usize = 10_000;

/// Allows each key a steady rate, after a first burst.
pub(crate) struct Limiter {
    /// `None` allows everything.
    interval: Option<Duration>,
    burst: u32,
    /// When each key will have its whole burst back.
    rested_at: Mutex<HashMap<String, Instant>>,
}

impl Limiter {
    pub(crate) fn new(per_second: u32, burst: u32) -> Self {
        Self { interval: Duration::from_secs(1).checked_div(per_second), burst, rested_at: Mutex::default() }
    }

    pub(crate) fn admit(&self, key: &str) -> Result<()> {
        let (Some(interval), Ok(mut keys)) = (self.interval, self.rested_at.lock()) else { return Ok(()) };
        let now = Instant::now();
        if keys.len() >= MOST_KEYS {
            keys.retain(|_, rested_at| *rested_at > now);
        }
        let rested_at = keys.entry(key.to_owned()).or_insert(now);
        let next = now.max(*rested_at) + interval;
        if next > now + interval * self.burst {
            return Err(Error::new(ErrorKind::RateLimited, "too many requests").hint("wait a moment, then try again"));
        }
        *rested_at = next;
        Ok(())
    }
}
