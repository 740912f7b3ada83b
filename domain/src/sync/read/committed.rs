//! Decides which of the committed files a sync manages.

use super::{Lockfiles, ownership};
use crate::document;
use crate::harness::RepoFacts;
use crate::lockfile::lock_path;
use crate::model::Surface;
use crate::projection::{Ownership, Written};
use crate::sync::{Layer, SyncOptions};

/// Adjusts the shared lockfile in memory for an import or a hand-written AGENTS.md. Returns who
/// owns AGENTS.md, and whether an overlay must leave the committed layer alone.
pub(super) fn settle_committed(
    lockfiles: &mut Lockfiles,
    facts: &mut RepoFacts,
    options: &SyncOptions,
) -> (Ownership, bool) {
    let Some(on_disk) = lockfiles.by_layer.get_mut(&Layer::Shared) else {
        return (Ownership::HandWritten, false);
    };
    // Flicker manages an imported file from now on, even if this sync no longer wants it at that
    // path.
    for (group, destination, fingerprint) in options.adopted.iter().cloned() {
        // A harness's own document is about to be removed.
        let has_rules = group
            .entry()
            .is_none_or(|key| key.entry_kind().is_ordered());
        if let Some(path) = destination
            .place
            .in_project()
            .filter(|path| has_rules && destination.is_file() && **path != document::path())
        {
            facts.files.remove(path);
        }
        on_disk
            .intent
            .get_or_insert_default()
            .written
            .push(Written {
                group,
                destination,
                fingerprint,
                executable: false,
            });
    }
    on_disk.lockfile.written.retain(|written| {
        written
            .group
            .entry()
            .is_none_or(|key| !options.released.contains(key))
    });
    let adopted = options
        .adopted
        .iter()
        .any(|(_, destination, _)| destination.place == document::path().into());
    let ownership = if adopted {
        Ownership::Ours
    } else {
        ownership(facts, &on_disk.lockfile)
    };
    if ownership == Ownership::HandWritten {
        let real = facts.real(&document::path());
        on_disk.lockfile.written.retain(|written| {
            written
                .destination
                .place
                .in_project()
                .is_none_or(|path| facts.real(path) != real)
        });
    }
    let paths = || {
        on_disk
            .lockfile
            .written
            .iter()
            .filter_map(|written| Some((written, written.destination.place.in_project()?)))
    };
    let committed = || {
        facts.is_tracked(&lock_path())
            || paths()
                .any(|(written, path)| written.destination.is_file() && facts.is_tracked(path))
    };
    let frozen = facts.overlay
        && on_disk.text.is_some()
        && (options.surface == Surface::Runtime || committed());
    if frozen {
        let paths: Vec<_> = paths().map(|(_, path)| facts.real(path)).collect();
        facts.tracked.extend(paths);
    }
    (ownership, frozen)
}
