//! Describes what a sync wants to write, and lets each kind of entry build that up. This module
//! does no I/O.

mod builder;
mod effective;
mod options;
mod output;
mod overlap;
mod personal;
mod standing;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::document;
use crate::document::Block;
use crate::formats::Blobs;
use crate::harness::{FilePath, Harnesses, Hook, RepoFacts};
use crate::model::{Digest, EntryKey, Name, Surface};

pub(crate) use builder::{Builder, Placed};
pub(crate) use effective::Effective;
pub(crate) use options::{Ownership, ProjectionOptions};
pub use output::{Body, Destination, OutputGroup, Wanted};
pub(crate) use output::{InDocument, LockedEntry, Written};
pub(crate) use personal::{Committed, PersonalDifference};
pub use standing::Standing;

/// The inputs that all projections of one sync share.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// The harnesses that decide where files go, so that none reads a file meant for another.
    pub(crate) known: &'a Harnesses,
    /// The harnesses that files are written for.
    pub(crate) enabled: &'a Harnesses,
    pub(crate) surface: Surface,
    pub(crate) facts: &'a RepoFacts,
    /// The fetched content, which includes every text that projecting the entries needs.
    pub(crate) blobs: &'a Blobs,
    /// The project, unless this is for the user's own folders or for no checkout.
    pub(crate) project: Option<&'a Name>,
    /// The MCP servers that the org assigns here.
    pub(crate) approved_servers: &'a BTreeSet<Name>,
}

/// Everything that one layer should contain.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Projection {
    pub(crate) wanted: Vec<Wanted>,
    pub(crate) gaps: Vec<Gap>,
    /// The versions that are delivered, and the harnesses that get them.
    pub(crate) entries: Vec<LockedEntry>,
    pub(crate) blocks: Vec<(Block, Digest)>,
    /// How each harness gets each scoped rule.
    pub(crate) loadings: BTreeMap<(Name, EntryKey), Loading>,
}

/// How a harness gets a scoped rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Loading {
    /// It is loaded when a matching file is read.
    OnDemand,
    /// Its whole text is always there, under its stated scope.
    Always,
    /// One sentence is always there, and says which file to read.
    Pointer,
}

/// The hooks and permissions that one harness gets from one layer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Runtime {
    pub(crate) hooks: Vec<Hook>,
    /// The lines that the guard reads.
    pub(crate) policy: Vec<String>,
    pub(crate) ask_prefixes: Vec<String>,
    /// The MCP servers that its rules name.
    pub(crate) servers: Vec<String>,
    pub(crate) entries: Vec<EntryKey>,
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
    /// The harness should get the entry, but does not.
    Unprojected,
    /// The harness gets an entry that it should not.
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
