//! The lockfile, which records what a sync last wrote. `flicker.lock` and the local lockfiles share
//! its format.

mod assignment;
pub(crate) mod compare;
mod format;
mod summary;
mod trust;

use std::collections::BTreeSet;

use crate::document::Block;
use crate::harness::FilePath;
use crate::model::{Digest, EntryKey, Name, RelPath};
use crate::projection::{InDocument, LockedEntry, OutputGroup, Written};
use crate::{Error, NextStep, Result};

pub(crate) use assignment::{LockedAssignment, RuleText};
pub(crate) use summary::SummaryReader;

/// The newest format. A lockfile is written in format 1 for as long as that can hold it.
const NEWEST_FORMAT: u32 = 2;

/// The scaffold that marks a file behind a link as the user's, so that no sync removes it.
pub(crate) const FOUND: &str = "found";

pub fn lock_path() -> RelPath {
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
    /// Whether it has format 2 even if format 1 could hold it, so that the first release leaves it
    /// alone.
    pub(crate) needs_format_2: bool,
    /// The project whose assignments it decides. `None` if the project follows the library, or has
    /// not been synced yet.
    pub(crate) locked_project: Option<Name>,
    pub(crate) assignments: Vec<LockedAssignment>,
    pub(crate) sources: Vec<LockedSource>,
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

/// One of the repository's own entries, as it was at the last sync.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LockedSource {
    pub(crate) key: EntryKey,
    pub(crate) path: RelPath,
    pub(crate) digest: Digest,
}

impl Lockfile {
    pub(crate) fn format(&self) -> u32 {
        let is_new =
            |locked: &LockedEntry| locked.is_in_repo || !locked.key.entry_kind().is_released();
        // Only a scoped rule has files of its own.
        let is_scoped_rule = |written: &Written| match &written.group {
            OutputGroup::Entry(key) => key.entry_kind().is_ordered(),
            _ => false,
        };
        if self.needs_format_2
            || self.entries.iter().any(is_new)
            || self.written.iter().any(is_scoped_rule)
        {
            2
        } else {
            1
        }
    }

    /// Whether the group's output comes from an entry that the repository owns, at least in part.
    pub(crate) fn has_own_entry_in(&self, group: &OutputGroup) -> bool {
        let mut own = self.entries.iter().filter(|locked| locked.is_in_repo);
        own.any(|locked| match group {
            OutputGroup::Entry(key) => locked.key == *key,
            OutputGroup::Document | OutputGroup::Rules(_) => locked.key.entry_kind().is_ordered(),
            _ => false,
        })
    }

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
            ours == theirs || BTreeSet::from_iter(ours) == BTreeSet::from_iter(theirs)
        }
        let Self {
            needs_format_2: _,
            locked_project,
            assignments,
            sources,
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
            && (self.format(), locked_project) == (other.format(), &other.locked_project)
            && same(assignments, &other.assignments)
            && same(sources, &other.sources)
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
        rules.sort_by_key(|(locked, at)| {
            (at.appendix, !locked.is_in_repo, at.position, &locked.key)
        });
        rules
    }

    /// Returns the lines that record `path` as a whole file. A merge can leave more than one.
    pub(crate) fn file(&self, path: &FilePath) -> impl Iterator<Item = &Written> {
        self.written.iter().filter(move |written| {
            written.destination.is_file() && written.destination.place == *path
        })
    }

    /// Whether the file was the user's before the first sync.
    pub(crate) fn was_found(&self, path: &FilePath) -> bool {
        self.scaffolds.contains(&(path.clone(), FOUND.to_owned()))
    }
}
