//! From effective entries to the files and config keys that are wanted. Everything here is pure.

mod builder;
mod effective;
mod personal;
mod rules;
mod shared;
mod skills;

use std::fmt;

use bytes::Bytes;
use serde_json::Value;

pub(crate) use effective::Effective;
pub(crate) use personal::{Committed, personal_layer};
pub(crate) use rules::{common_layout, part};
pub(crate) use shared::{HOOK_COMMAND, Ownership, SharedLayer, Wishes, shared_layer, user_layer};
pub(crate) use skills::is_unlisted;
pub use skills::personal_name;

use crate::content::Blobs;
use crate::document::Block;
use crate::harness::{Harnesses, Place, RepoFacts};
use crate::model::{Digest, EntryKey, Fingerprint, Kind, Name, Row, Surface};
use crate::record::Locked;

/// What each projection of one sync is made for.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// Every harness decides where a file goes, so that none reads what was aimed at another.
    pub(crate) known: &'a Harnesses,
    /// Only these have files written.
    pub(crate) enabled: &'a Harnesses,
    pub(crate) surface: Surface,
    pub(crate) facts: &'a RepoFacts,
    /// At least [`texts_of`] the rows.
    pub(crate) blobs: &'a Blobs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Projection {
    pub(crate) wanted: Vec<Wanted>,
    pub(crate) gaps: Vec<Gap>,
    /// What is delivered, and to whom.
    pub(crate) entries: Vec<Locked>,
    pub(crate) blocks: Vec<(Block, Digest)>,
}

/// What one spot should hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wanted {
    pub holder: Holder,
    pub spot: Spot,
    pub body: Body,
    pub print: Fingerprint,
    pub executable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// Content that the library has under the exact digest. It is fetched only if it must be written.
    Stored,
    Bytes(Bytes),
    Value(Value),
    /// A value that gives way to the user's own.
    Default(Value),
}

/// A whole file, a key in one, or an element of the list at a key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Spot {
    pub place: Place,
    /// Empty for a whole file.
    pub key: Vec<String>,
    /// An element is known by its value.
    pub item: Option<Digest>,
}

/// What a spot is written for. All of a holder's spots are written together, or not at all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Holder {
    /// The generated document, and its copies.
    Document,
    /// The rules that reach a harness by its own route.
    Rules(Name),
    Entry(EntryKey),
    /// What switches a committed entry off for one person.
    Switch(EntryKey),
    Settings(Name),
}

/// A difference between what a harness should get and what it does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Gap {
    pub kind: GapKind,
    pub key: EntryKey,
    pub harness: Name,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum GapKind {
    /// It should get the entry, and does not.
    Unprojected,
    /// It gets an entry that it should not.
    Leak,
}

pub(crate) fn why_unprojected<'a>(gaps: &'a [Gap], key: &EntryKey, harness: &Name) -> Option<&'a str> {
    let gap = gaps.iter().find(|gap| (gap.kind, &gap.key, &gap.harness) == (GapKind::Unprojected, key, harness))?;
    Some(&gap.reason)
}

/// The content that projecting these rows reads. Of a skill, that is only what says whether the model is offered it.
pub(crate) fn texts_of<'a>(rows: impl IntoIterator<Item = &'a Row>, harnesses: &Harnesses) -> Vec<Digest> {
    let mut switches = vec![Kind::Skill.main_file()];
    switches.extend(harnesses.iter().filter_map(|harness| harness.declaration().unlisted_by).map(|(file, _)| file));
    let mut digests = Vec::new();
    for row in rows {
        let (content, is_skill) = (&row.version.content, row.key().kind == Kind::Skill);
        if !is_skill || content.repaired.is_some() {
            let files = content.projected().filter(|file| !is_skill || switches.contains(&file.path.as_str()));
            digests.extend(files.map(|file| file.print.exact));
        }
    }
    digests
}

impl Spot {
    pub(crate) fn file(place: impl Into<Place>) -> Self {
        Self { place: place.into(), key: Vec::new(), item: None }
    }

    pub fn is_file(&self) -> bool {
        self.key.is_empty()
    }
}

impl Holder {
    /// The document that some harnesses read in place of AGENTS.md, for one person.
    pub(crate) fn personal_document() -> Self {
        Self::Rules("override".parse().expect("it is a name"))
    }

    pub fn entry(&self) -> Option<&EntryKey> {
        match self {
            Self::Entry(key) | Self::Switch(key) => Some(key),
            _ => None,
        }
    }
}

impl fmt::Display for Spot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_file() {
            true => self.place.fmt(f),
            false => write!(f, "{} ({})", self.place, self.key.join(".")),
        }
    }
}

/// As the lock spells it.
impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Document => f.write_str("rules"),
            Self::Rules(harness) => write!(f, "rules:{harness}"),
            Self::Entry(key) => key.fmt(f),
            Self::Switch(key) => write!(f, "off:{key}"),
            Self::Settings(harness) => write!(f, "settings:{harness}"),
        }
    }
}

impl std::str::FromStr for Holder {
    type Err = crate::Error;

    fn from_str(text: &str) -> crate::Result<Self> {
        Ok(match text.split_once(':') {
            None if text == "rules" => Self::Document,
            Some(("rules", harness)) => Self::Rules(harness.parse()?),
            Some(("off", key)) => Self::Switch(key.parse()?),
            Some(("settings", harness)) => Self::Settings(harness.parse()?),
            _ => Self::Entry(text.parse()?),
        })
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.kind == GapKind::Leak { "leaks to" } else { "is unprojected for" };
        write!(f, "{} {verb} {}: {}", self.key, self.harness, self.reason)
    }
}
