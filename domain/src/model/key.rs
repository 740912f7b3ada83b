//! How entries are named.

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::hash::{Hash, Hasher};

use super::{EntryKind, Kind, Name, Owner};
use crate::{Error, NextStep, Result, text};

/// The kind and name of an entry. Assignments of entries with equal keys compete, whoever owns
/// them.
#[derive(Clone, Debug)]
pub struct EntryKey {
    /// For a kind that was added after the first release, this holds only its base kind. Prefer
    /// [`Self::entry_kind`].
    pub kind: Kind,
    pub name: Name,
}

/// Identifies one entry in a library.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryId {
    pub owner: Owner,
    pub key: EntryKey,
}

/// How a command names an entry: `NAME`, or `KIND/NAME`.
#[derive(Clone, Debug)]
pub struct Selector {
    /// For a kind that was added after the first release, this holds only its base kind. Prefer
    /// [`Self::entry_kind`].
    pub kind: Option<Kind>,
    pub name: Name,
}

impl EntryKey {
    pub fn new(kind: EntryKind, name: Name) -> Self {
        Self {
            kind: kind.base(),
            name: name.of_kind(kind),
        }
    }

    pub fn entry_kind(&self) -> EntryKind {
        self.name.entry_kind(self.kind)
    }

    pub fn is(&self, kind: EntryKind) -> bool {
        self.entry_kind() == kind
    }
}

impl Selector {
    pub fn entry_kind(&self) -> Option<EntryKind> {
        self.kind.map(|base| self.name.entry_kind(base))
    }

    pub fn matches(&self, key: &EntryKey) -> bool {
        self.name == key.name && self.entry_kind().is_none_or(|kind| key.is(kind))
    }

    /// The one candidate that is meant. A person's own entry comes before the org's of the same
    /// kind and name.
    pub fn pick<T>(
        &self,
        candidates: impl IntoIterator<Item = T>,
        id: impl Fn(&T) -> &EntryId,
    ) -> Result<T> {
        let mut found: Vec<T> = candidates
            .into_iter()
            .filter(|candidate| self.matches(&id(candidate).key))
            .collect();
        found.sort_by_key(|candidate| {
            (id(candidate).key.entry_kind(), Reverse(id(candidate).owner))
        });
        found.dedup_by_key(|candidate| id(candidate).key.entry_kind());
        if found.len() > 1 {
            let choices = text::join(
                found
                    .iter()
                    .map(|candidate| format!("`{}`", id(candidate).key)),
                " or ",
            );
            return Err(
                Error::conflict(format!("several kinds of entry are named `{self}`"))
                    .hint(format!("name one of them: {choices}")),
            );
        }
        found.pop().ok_or_else(|| {
            Error::not_found(format!("the library has no entry named `{self}`"))
                .remedy(NextStep::ListEntries.tail(" to see every entry"))
        })
    }
}

// The comparisons are written out because derived ones would see only the `kind` field, and so
// would take two kinds with one base for the same.
impl PartialEq for EntryKey {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for EntryKey {}

impl Ord for EntryKey {
    fn cmp(&self, other: &Self) -> Ordering {
        let later_kind = |key: &Self| key.name.later_kind(key.kind);
        (self.kind, later_kind(self), &self.name).cmp(&(other.kind, later_kind(other), &other.name))
    }
}

impl PartialOrd for EntryKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for EntryKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.kind, &self.name).hash(state);
    }
}

impl PartialEq for Selector {
    fn eq(&self, other: &Self) -> bool {
        self.entry_kind() == other.entry_kind() && self.name == other.name
    }
}

impl Eq for Selector {}

impl From<&EntryKey> for Selector {
    fn from(key: &EntryKey) -> Self {
        Self {
            kind: Some(key.kind),
            name: key.name.clone(),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entry_kind() {
            Some(kind) => write!(f, "{kind}/{}", self.name),
            None => self.name.fmt(f),
        }
    }
}

impl fmt::Display for EntryKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.entry_kind(), self.name)
    }
}

#[test]
fn a_later_kind_is_part_of_a_keys_identity() {
    const LATER: EntryKind = EntryKind(&super::kind::KindIdentity {
        base: Kind::Rule,
        word: "later",
        main_file: "later.md",
    });
    let [rule, later] =
        [EntryKind::RULE, LATER].map(|kind| EntryKey::new(kind, "x".parse().unwrap()));
    assert_eq!((later.kind, &later.name), (rule.kind, &rule.name));
    assert_ne!(later, rule);
    assert_eq!(later.to_string(), "later/x");
    assert!(Selector::from(&later).matches(&later) && !Selector::from(&rule).matches(&later));
    assert_eq!(EntryKey::new(EntryKind::RULE, later.name.clone()), rule);
    assert!(!super::KindSet::default().has_kind_of(&later));
}
