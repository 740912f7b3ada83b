//! Validated names of entries, projects, packs, orgs and harnesses.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use super::{EntryKind, Kind};
use crate::{Error, Result, text};

/// Leaves room for a suffix within the 255 bytes of a file name.
const MAX_BYTES: usize = 200;

/// The name of an entry, project, pack, org or harness. It is safe as a file name, a config key and
/// a shell word.
#[derive(Clone)]
pub struct Name {
    text: Arc<str>,
    /// The kind of the entry that has this name, if it came after the first release. It is kept
    /// here because the released [`EntryKey`] cannot gain a field. It plays no part in comparing
    /// names.
    later_kind: Option<EntryKind>,
}

impl Name {
    fn unchecked(text: impl Into<Arc<str>>) -> Self {
        Self {
            text: text.into(),
            later_kind: None,
        }
    }

    pub(super) fn of_kind(self, kind: EntryKind) -> Self {
        Self {
            later_kind: (!kind.is_released()).then_some(kind),
            ..self
        }
    }

    /// Returns the stored kind, if it has this base. A program can move a name into a key of
    /// another base, and the stored kind is then ignored.
    pub(super) fn later_kind(&self, base: Kind) -> Option<EntryKind> {
        self.later_kind.filter(|kind| kind.base() == base)
    }

    pub(super) fn entry_kind(&self, base: Kind) -> EntryKind {
        self.later_kind(base).unwrap_or(base.into())
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Lower-case letters and digits joined by single hyphens, if the text has any.
    pub fn slug(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let words = lower
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty());
        let slug = text::join(words, "-");
        slug[..slug.floor_char_boundary(MAX_BYTES)].parse().ok()
    }

    /// The name with `suffix`, shortened as needed to `max_chars` in all.
    pub(crate) fn with_suffix(&self, suffix: &str, max_chars: usize) -> Self {
        let stem: String = self.text.chars().take(max_chars - suffix.len()).collect();
        let stem = &stem[..stem.floor_char_boundary(MAX_BYTES - suffix.len())];
        Self::unchecked(format!("{}{suffix}", stem.trim_end_matches(['-', '.'])))
    }

    /// Joins the two names with a dot, and shortens the result to the longest valid name.
    pub(crate) fn dotted(&self, part: &Self) -> Self {
        Self::unchecked(format!("{self}.{part}")).with_suffix("", MAX_BYTES)
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        if name.len() > MAX_BYTES {
            let start = text::excerpt(name, 20);
            return Err(Error::too_large(format!(
                "the name `{start}` is past the limit of {MAX_BYTES} bytes"
            )));
        }
        let allowed = |c: char| c.is_alphanumeric() || matches!(c, '.' | '_' | '-');
        if name.starts_with(char::is_alphanumeric) && name.chars().all(allowed) {
            return Ok(Self::unchecked(name));
        }
        let composed = text::composed(name);
        if composed != name {
            return composed.parse();
        }
        Err(Error::invalid(format!(
            "{name:?} is not a valid name: use letters, digits, `.`, `_` and `-`, starting with \
             a letter or digit"
        )))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        *self.text == *other
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Name {}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text.cmp(&other.text)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Name").field(&self.text).finish()
    }
}
