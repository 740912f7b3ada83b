//! What was last written: `flicker.lock`, and the local records that share its format.

mod format;
mod trust;

use std::collections::BTreeSet;

use crate::document::Block;
use crate::harness::Place;
use crate::model::{Digest, EntryKey, Fingerprint, Name, RelPath};
use crate::projection::{Holder, Spot};

pub const FORMAT: u32 = 1;

pub(crate) fn lock_path() -> RelPath {
    RelPath::fixed("flicker.lock")
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    pub library_id: String,
    pub harnesses: Vec<Name>,
    pub entries: Vec<Locked>,
    pub written: Vec<Written>,
    pub blocks: Vec<(Block, Digest)>,
    /// What had to be added to a config file to hold our keys, in its editor's words. It goes with the last of them.
    pub scaffolds: BTreeSet<(Place, String)>,
    /// Whether it was read from both sides of a merge conflict.
    pub merged: bool,
}

/// One version of an entry, and the harnesses that get it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Locked {
    pub key: EntryKey,
    pub version: u32,
    pub enforced: bool,
    pub harnesses: Vec<Name>,
    pub in_document: Option<InDocument>,
}

/// Where a rule stands in the generated document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct InDocument {
    /// Under `## Organization rules`.
    pub appendix: bool,
    pub position: u32,
    /// Its bytes with LF line ends, so that it can be cut out again with no library at hand.
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Written {
    pub holder: Holder,
    pub spot: Spot,
    pub print: Fingerprint,
    pub executable: bool,
}

impl Record {
    /// The rules of the generated document, in order.
    pub(crate) fn document_rules(&self) -> Vec<(&Locked, InDocument)> {
        let mut rules: Vec<_> = self.entries.iter().filter_map(|locked| Some((locked, locked.in_document?))).collect();
        rules.sort_by_key(|(locked, place)| (place.appendix, place.position, &locked.key));
        rules
    }

    pub(crate) fn file(&self, place: &Place) -> impl Iterator<Item = &Written> {
        self.written.iter().filter(move |written| written.spot.is_file() && written.spot.place == *place)
    }
}
