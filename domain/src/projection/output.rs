//! The files and config keys that a sync wants, and the form in which a lockfile records them.

use std::fmt;

use bytes::Bytes;
use serde_json::Value;

use crate::harness::FilePath;
use crate::model::{Digest, EntryKey, Fingerprint, Name};

/// What one destination should hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wanted {
    /// The output group that this belongs to.
    pub holder: OutputGroup,
    /// The file or config key to write.
    pub spot: Destination,
    pub body: Body,
    /// The fingerprint of the content.
    pub print: Fingerprint,
    pub executable: bool,
}

/// The content of a file or config key.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// Content that the library has under the exact digest. It is fetched only if it must be
    /// written.
    Stored,
    Bytes(Bytes),
    Value(Value),
    /// A config value that is written only if the user has not set their own.
    Default(Value),
}

/// A whole file, a key in one, or an element of the list at a key.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Destination {
    /// The path of the file, before links are followed.
    pub place: FilePath,
    /// The segments of the config key. It is empty for a whole file.
    pub key: Vec<String>,
    /// For an element of a list, the digest of its value, which identifies it.
    pub item: Option<Digest>,
}

/// What a destination is written for. All of a group's destinations are written together, or not at
/// all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OutputGroup {
    /// The generated document, and its copies.
    Document,
    /// The rules that reach a harness by its own route.
    Rules(Name),
    Entry(EntryKey),
    /// What switches a committed entry off for one person.
    Switch(EntryKey),
    Settings(Name),
    /// What runs all of a layer's hooks and checks its permissions: for one harness, or with `None`
    /// the part that they share.
    Runtime(Option<Name>),
}

/// One version of an entry, and the harnesses that get it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LockedEntry {
    pub(crate) key: EntryKey,
    pub(crate) version: u32,
    pub(crate) enforced: bool,
    /// Whether it is the repository's own, and so has no version.
    pub(crate) is_in_repo: bool,
    pub(crate) harnesses: Vec<Name>,
    pub(crate) in_document: Option<InDocument>,
}

/// Where a rule stands in the generated document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct InDocument {
    /// Whether the rule is in the "Organization rules" section.
    pub(crate) appendix: bool,
    pub(crate) position: u32,
    /// The rule's length in bytes with LF line endings, so that it can be extracted from the
    /// document without the library.
    pub(crate) size: usize,
}

/// What a sync last put in one destination.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Written {
    pub(crate) group: OutputGroup,
    pub(crate) destination: Destination,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) executable: bool,
}

impl Wanted {
    pub(crate) fn file(group: OutputGroup, path: FilePath, bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self {
            holder: group,
            spot: Destination::file(path),
            print: Fingerprint::of(&bytes),
            body: Body::Bytes(bytes),
            executable: false,
        }
    }
}

impl Destination {
    pub(crate) fn file(path: impl Into<FilePath>) -> Self {
        Self {
            place: path.into(),
            key: Vec::new(),
            item: None,
        }
    }

    pub fn is_file(&self) -> bool {
        self.key.is_empty()
    }

    /// The same key or file under another path, such as the one that a link leads to.
    pub(crate) fn at(&self, place: FilePath) -> Self {
        Self {
            place,
            ..self.clone()
        }
    }
}

impl OutputGroup {
    /// Returns the group of the personal document, which some harnesses read instead of AGENTS.md.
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

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_file() {
            self.place.fmt(f)
        } else {
            write!(f, "{} ({})", self.place, self.key.join("."))
        }
    }
}

/// Prints the group as it appears in a lockfile.
impl fmt::Display for OutputGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Document => f.write_str("rules"),
            Self::Rules(harness) => write!(f, "rules:{harness}"),
            Self::Entry(key) => key.fmt(f),
            Self::Switch(key) => write!(f, "off:{key}"),
            Self::Settings(harness) => write!(f, "settings:{harness}"),
            Self::Runtime(None) => f.write_str("runtime"),
            Self::Runtime(Some(harness)) => write!(f, "runtime:{harness}"),
        }
    }
}
