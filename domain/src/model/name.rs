use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, Result, text};

/// Leaves room for a suffix within the 255 bytes of a file name.
const MAX_BYTES: usize = 200;

/// The name of an entry, project, pack, org or harness. It is safe as a file name, a config key and a shell word.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Arc<str>);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Lower-case letters and digits joined by single hyphens, if the text has any.
    pub fn slug(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let slug = text::join(words, "-");
        slug[..slug.floor_char_boundary(MAX_BYTES)].parse().ok()
    }

    /// The name with `suffix`, shortened as needed to `max_chars` in all.
    pub(crate) fn with_suffix(&self, suffix: &str, max_chars: usize) -> Self {
        let stem: String = self.0.chars().take(max_chars - suffix.len()).collect();
        let stem = &stem[..stem.floor_char_boundary(MAX_BYTES - suffix.len())];
        Self(format!("{}{suffix}", stem.trim_end_matches(['-', '.'])).into())
    }

    /// `self.part`, cut to fit.
    pub(crate) fn dotted(&self, part: &Self) -> Self {
        Self(format!("{self}.{part}").into()).with_suffix("", MAX_BYTES)
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name.len() > MAX_BYTES {
            let start = text::excerpt(name, 20);
            return Err(Error::too_large(format!("the name `{start}` is past the limit of {MAX_BYTES} bytes")));
        }
        let allowed = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-');
        if name.starts_with(char::is_alphanumeric) && name.chars().all(allowed) {
            return Ok(Self(name.into()));
        }
        Err(Error::invalid(format!(
            "{name:?} is not a valid name: use letters, digits, `.`, `_` and `-`, starting with a letter or digit"
        )))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        *self.0 == *other
    }
}
