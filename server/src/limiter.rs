//! Rate limits.

use std::num::NonZeroU32;

use flicker_domain::{Error, ErrorKind, Result};
use governor::{DefaultKeyedRateLimiter, Quota};

/// Past this many keys, those that have their whole burst back are forgotten.
const MOST_KEYS: usize = 10_000;

/// Allows each key a steady rate, after a first burst. `None` allows everything.
pub(crate) struct Limiter(Option<DefaultKeyedRateLimiter<String>>);

impl Limiter {
    /// A rate of 0 is no limit.
    pub(crate) fn new(per_second: u32, burst: u32) -> Self {
        let limits = NonZeroU32::new(per_second).zip(NonZeroU32::new(burst));
        Self(limits.map(|(rate, burst)| {
            DefaultKeyedRateLimiter::keyed(Quota::per_second(rate).allow_burst(burst))
        }))
    }

    /// Counts a request against `key`, and fails if that is over its limit.
    pub(crate) fn admit(&self, key: String) -> Result<()> {
        let Some(limiter) = &self.0 else {
            return Ok(());
        };
        if limiter.len() >= MOST_KEYS {
            limiter.retain_recent();
        }
        let refusal = |_| {
            Error::new(ErrorKind::RateLimited, "too many requests")
                .hint("wait a moment, then try again")
        };
        limiter.check_key(&key).map_err(refusal)
    }
}
