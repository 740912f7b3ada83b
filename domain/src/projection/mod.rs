//! What a sync wants to write, and the tools with which each kind of entry builds that up.
//! Everything here is pure.

mod builder;
mod effective;
mod options;
mod output;
mod personal;
mod standing;

use std::fmt;

use crate::document;
use crate::document::Block;
use crate::formats::Blobs;
use crate::harness::{FilePath, Harnesses, RepoFacts};
use crate::model::{Digest, EntryKey, Name, Surface};

pub(crate) use builder::{Builder, Placed};
pub(crate) use effective::Effective;
pub(crate) use options::{Ownership, ProjectionOptions};
pub use output::{Body, Destination, OutputGroup, Wanted};
pub(crate) use output::{InDocument, LockedEntry, Written};
pub(crate) use personal::{Committed, PersonalDifference};
pub use standing::Standing;

/// What each projection of one sync is made for.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// All of these decide where a file goes, so that none reads what was aimed at another.
    pub(crate) known: &'a Harnesses,
    /// Only these have files written.
    pub(crate) enabled: &'a Harnesses,
    pub(crate) surface: Surface,
    pub(crate) facts: &'a RepoFacts,
    /// At least the texts that each kind needs in order to project its entries.
    pub(crate) blobs: &'a Blobs,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Projection {
    pub(crate) wanted: Vec<Wanted>,
    pub(crate) gaps: Vec<Gap>,
    /// What is delivered, and to whom.
    pub(crate) entries: Vec<LockedEntry>,
    pub(crate) blocks: Vec<(Block, Digest)>,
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

pub(crate) fn why_unprojected<'a>(
    gaps: &'a [Gap],
    key: &EntryKey,
    harness: &Name,
) -> Option<&'a str> {
    let gap = gaps
        .iter()
        .find(|gap| (gap.kind, &gap.key, &gap.harness) == (GapKind::Unprojected, key, harness))?;
    Some(&gap.reason)
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = if self.kind == GapKind::Leak {
            "leaks to"
        } else {
            "is unprojected for"
        };
        write!(f, "{} {verb} {}: {}", self.key, self.harness, self.reason)
    }
}

impl Projection {
    /// The text of AGENTS.md, if it is wanted.
    pub(crate) fn document(&self) -> Option<&str> {
        let path = FilePath::Project(document::path());
        let is_document =
            |wanted: &&Wanted| wanted.holder == OutputGroup::Document && wanted.spot.place == path;
        match &self.wanted.iter().find(is_document)?.body {
            Body::Bytes(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }
}
