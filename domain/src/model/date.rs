//! A calendar day.

use std::fmt;
use std::str::FromStr;

use jiff::tz::TimeZone;

use crate::{Error, Result, text};

pub(crate) const DAY_SECONDS: i64 = 24 * 60 * 60;

/// A day in UTC, written as `YYYY-MM-DD`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date(jiff::civil::Date);

impl Date {
    /// The day of a time that is given in seconds since the Unix epoch.
    pub fn at(seconds: i64) -> Self {
        let time = jiff::Timestamp::from_second(seconds).unwrap_or_default();
        Self(TimeZone::UTC.to_datetime(time).date())
    }

    pub(crate) fn day_before(self) -> Self {
        Self(self.0.yesterday().unwrap_or(self.0))
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        // The parser also takes times and other layouts, which would be cut off or misread.
        match typed.parse::<jiff::civil::Date>() {
            Ok(date) if date.to_string() == typed => Ok(Self(date)),
            _ => Err(Error::usage(format!(
                "{:?} is not a date in the form YYYY-MM-DD",
                text::excerpt(typed, 40)
            ))),
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
