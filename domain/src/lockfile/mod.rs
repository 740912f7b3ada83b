//! The lockfile, which records what a sync last wrote. `flicker.lock` and the local lockfiles share
//! its format.

mod format;
mod trust;

use std::collections::BTreeSet;

use crate::document::Block;
use crate::harness::FilePath;
use crate::model::{Digest, Name, RelPath};
use crate::projection::{InDocument, LockedEntry, Written};
use crate::{Error, NextStep, Result};

pub(crate) const FORMAT: u32 = 1;

/// The scaffold that marks a file behind a link as the user's, so that no sync removes it.
pub(crate) const FOUND: &str = "found";

pub(crate) fn lock_path() -> RelPath {
    RelPath::fixed("flicker.lock")
}

/// Returns the error for a lockfile that names a harness or kind which this release does not know.
fn too_new(unknown_word: &Error) -> Error {
    let problem = unknown_word.message.split(';').next().unwrap_or_default();
    Error::invalid(format!(
        "{problem} that this flicker knows, so a newer one wrote it"
    ))
    .hint("upgrade flicker")
}

/// What a sync last wrote for one layer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lockfile {
    pub(crate) library_id: String,
    pub(crate) harnesses: Vec<Name>,
    pub(crate) entries: Vec<LockedEntry>,
    pub(crate) written: Vec<Written>,
    /// The digest of each managed block in AGENTS.md, by which an edit inside it is detected.
    pub(crate) blocks: Vec<(Block, Digest)>,
    /// The structure, such as a parent table, that was added to a config file to hold Flicker's
    /// keys. It is removed with the last of those keys. The text comes from the config editor, or
    /// is [`FOUND`] for a file that existed before the first sync.
    pub(crate) scaffolds: BTreeSet<(FilePath, String)>,
    /// Whether it was read from both sides of a merge conflict.
    pub(crate) merged: bool,
}

impl Lockfile {
    /// Fails if the lockfile has an unresolved merge conflict.
    pub(crate) fn refuse_merged(&self) -> Result<()> {
        if self.merged {
            Err(
                Error::conflict("flicker.lock has an unresolved merge conflict")
                    .remedy(NextStep::Sync.tail(" to resolve it, or do that by hand")),
            )
        } else {
            Ok(())
        }
    }

    /// Whether both have the same lines, in whatever order.
    pub(crate) fn says_the_same(&self, other: &Self) -> bool {
        fn same<T: Ord>(ours: &[T], theirs: &[T]) -> bool {
            BTreeSet::from_iter(ours) == BTreeSet::from_iter(theirs)
        }
        let Self {
            library_id,
            harnesses,
            entries,
            written,
            blocks,
            scaffolds,
            merged,
        } = self;
        (library_id, harnesses, scaffolds, merged)
            == (
                &other.library_id,
                &other.harnesses,
                &other.scaffolds,
                &other.merged,
            )
            && same(blocks, &other.blocks)
            && same(entries, &other.entries)
            && same(written, &other.written)
    }

    /// The rules of the generated document, in order.
    pub(crate) fn document_rules(&self) -> Vec<(&LockedEntry, InDocument)> {
        let mut rules: Vec<_> = self
            .entries
            .iter()
            .filter_map(|locked| Some((locked, locked.in_document?)))
            .collect();
        rules.sort_by_key(|(locked, at)| (at.appendix, at.position, &locked.key));
        rules
    }

    /// Returns the lines that record `path` as a whole file. A merge can leave more than one.
    pub(crate) fn file(&self, path: &FilePath) -> impl Iterator<Item = &Written> {
        self.written.iter().filter(move |written| {
            written.destination.is_file() && written.destination.place == *path
        })
    }
}
