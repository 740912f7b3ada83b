//! The kinds of entry, as identities. What each kind does is in the `kinds` module.

use std::collections::BTreeSet;
use std::fmt;

use strum::{Display, EnumString, VariantArray, VariantNames};

use super::EntryKey;
use crate::text;

/// The four kinds of the first release. Programs may match on all of them, so this cannot grow. See
/// [`EntryKind`].
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    VariantNames,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Rule,
    Skill,
    Mcp,
    Agent,
}

/// The kind of an entry. Unlike [`Kind`], there can be more of these in a later release.
///
/// ```
/// use flicker_domain::model::{EntryKey, EntryKind};
///
/// let key: EntryKey = "skill/review".parse()?;
/// assert_eq!(key.entry_kind(), EntryKind::SKILL);
/// assert!(EntryKind::all().any(|kind| kind.word() == "mcp"));
/// # Ok::<(), flicker_domain::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EntryKind(pub(crate) &'static KindIdentity);

/// What identifies a kind. Kinds are sorted by these fields, in this order.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct KindIdentity {
    /// The nearest of the four released kinds, which fills the `kind` field of an
    /// [`EntryKey`](super::EntryKey).
    pub(crate) base: Kind,
    /// How commands, the lock, the database and the API spell it.
    pub(crate) word: &'static str,
    pub(crate) main_file: &'static str,
}

/// The kinds that a program understands. A library shows it no entry of any other kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KindSet(BTreeSet<EntryKind>);

impl EntryKind {
    pub fn word(self) -> &'static str {
        self.0.word
    }

    /// The file of a version that holds its text.
    pub fn main_file(self) -> &'static str {
        self.0.main_file
    }

    pub(crate) fn base(self) -> Kind {
        self.0.base
    }

    /// Whether it is one of the four that [`Kind`] has.
    pub(crate) fn is_released(self) -> bool {
        self == self.base().into()
    }
}

impl Kind {
    /// The file of a version that holds its text.
    pub fn main_file(self) -> &'static str {
        EntryKind::from(self).main_file()
    }
}

impl From<Kind> for EntryKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Rule => Self::RULE,
            Kind::Skill => Self::SKILL,
            Kind::Mcp => Self::MCP,
            Kind::Agent => Self::AGENT,
        }
    }
}

impl fmt::Display for EntryKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}

impl KindSet {
    pub fn contains(&self, kind: EntryKind) -> bool {
        self.0.contains(&kind)
    }

    pub fn iter(&self) -> impl Iterator<Item = EntryKind> {
        self.0.iter().copied()
    }

    /// Those of them that a query's `kinds` allows.
    #[must_use]
    #[doc(hidden)]
    pub fn limited_to(&self, allowed: Option<&Self>) -> Self {
        self.iter()
            .filter(|kind| allowed.is_none_or(|allowed| allowed.contains(*kind)))
            .collect()
    }

    pub(crate) fn has_kind_of(&self, key: &EntryKey) -> bool {
        self.contains(key.entry_kind())
    }
}

/// The four kinds of the first release, which every program understands.
impl Default for KindSet {
    fn default() -> Self {
        <Kind as VariantArray>::VARIANTS
            .iter()
            .map(|kind| EntryKind::from(*kind))
            .collect()
    }
}

impl From<EntryKind> for KindSet {
    fn from(kind: EntryKind) -> Self {
        Self([kind].into())
    }
}

impl FromIterator<EntryKind> for KindSet {
    fn from_iter<I: IntoIterator<Item = EntryKind>>(kinds: I) -> Self {
        Self(kinds.into_iter().collect())
    }
}

/// The kinds' words, with commas between them.
impl fmt::Display for KindSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::join(self.iter(), ","))
    }
}
