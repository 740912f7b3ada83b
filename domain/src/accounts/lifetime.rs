//! How long a key or a token lasts.

use std::str::FromStr;

use crate::model::DAY_SECONDS;
use crate::{Error, Result, text};

const UNITS: [(char, i64); 5] = [
    ('s', 1),
    ('m', 60),
    ('h', 3600),
    ('d', DAY_SECONDS),
    ('w', 7 * DAY_SECONDS),
];

/// A time from one second to ten years, written as a number and a unit, such as `90d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifetime(i64);

impl Lifetime {
    /// How long a token from a sign-in in a browser lasts, unless the person asks for another time.
    pub const THIRTY_DAYS: Self = Self(30 * DAY_SECONDS);

    pub fn from_seconds(seconds: i64) -> Result<Self> {
        if !(1..=3650 * DAY_SECONDS).contains(&seconds) {
            return Err(Error::invalid("a credential lasts from 1s to 3650d"));
        }
        Ok(Self(seconds))
    }

    pub fn seconds(self) -> i64 {
        self.0
    }
}

impl FromStr for Lifetime {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        for (unit, seconds) in UNITS {
            if let Some(number) = typed.trim().strip_suffix(unit)
                && let Ok(number) = number.trim_end().parse::<i64>()
            {
                return Self::from_seconds(number.saturating_mul(seconds));
            }
        }
        Err(Error::invalid(format!(
            "{:?} is not a whole number followed by s, m, h, d or w, such as 90d",
            text::excerpt(typed, 60)
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::Lifetime;

    #[test]
    fn a_lifetime_is_a_whole_number_and_a_unit() {
        for (typed, seconds) in [("30s", 30), ("12h", 43_200), (" 90 d ", 7_776_000)] {
            assert_eq!(typed.parse::<Lifetime>().unwrap().seconds(), seconds);
        }
        // `1M` could be a minute or a month.
        for typed in [
            "",
            "90",
            "d",
            "0s",
            "-1d",
            "1.5h",
            "1M",
            "9223372036854775807w",
        ] {
            assert!(typed.parse::<Lifetime>().is_err(), "{typed}");
        }
    }
}
