//! Works from the library's assignments, in a project that follows the library.

use std::collections::BTreeSet;

use super::catalog::Catalog;
use super::findings::LockFinding;
use super::upgrade::lockable;
use crate::Result;
use crate::kinds::rule;
use crate::library::{Library, Revocation};
use crate::lockfile::LockedAssignment;
use crate::lockfile::compare::of_entry;
use crate::lookup::LookupSet;
use crate::model::{AssignedVersion, Digest, EntryKey, Target};
use crate::projection::LockedEntry;
use crate::sync::{Inputs, Layer};

/// Looks into the recorded versions that the library no longer assigns. One may be revoked, or be
/// back under a new number.
pub(super) async fn follow(library: &dyn Library, inputs: &mut Inputs) -> Result<()> {
    let replaced = replaced_versions(inputs);
    if !replaced.is_empty() {
        let keys = replaced.iter().map(|(key, _)| key.clone()).collect();
        let catalog = Catalog::fetch(library, inputs.view, &keys).await?;
        for (key, number) in &replaced {
            let mut revocations = catalog
                .mandates
                .of(key)
                .into_iter()
                .flat_map(|mandates| &mandates.revocations);
            if let Some(revocation) =
                revocations.rfind(|revocation| revocation.version.number == *number)
                && is_revoked_here(revocation, key, inputs, &catalog)
            {
                inputs.following.findings.push(LockFinding::revoked(
                    key,
                    *number,
                    &revocation.reason,
                ));
                inputs
                    .following
                    .accounted_for
                    .insert((key.clone(), *number));
            }
        }
        keep_numbers(inputs, &replaced, &catalog);
    }
    let needs_format_2 = |assigned: &AssignedVersion| {
        !assigned.key().entry_kind().is_released() || rule::is_scoped(assigned)
    };
    if !inputs.own.entries.is_empty()
        || inputs.has_added_harness()
        || inputs.snapshot.org.rows().iter().any(needs_format_2)
    {
        inputs.following.assignments = lockable(inputs.snapshot.org.rows());
    }
    Ok(())
}

/// Whether the version that is recorded here under a revocation's number is the revoked one. An
/// entry that was deleted and made anew uses its numbers again, and then only its files can tell.
/// In doubt it counts as revoked, since an edit that is then overwritten has a backup.
fn is_revoked_here(
    revocation: &Revocation,
    key: &EntryKey,
    inputs: &Inputs,
    catalog: &Catalog,
) -> bool {
    let revoked = &revocation.version;
    let mut versions = catalog.versions(key).iter();
    let Some(later) = versions.find(|version| {
        version.number == revoked.number && version.content.digest() != revoked.content
    }) else {
        return true;
    };
    let is_only_in_later = |digest: Digest| {
        !revoked.files.contains(&digest)
            && later
                .content
                .projected()
                .any(|file| file.print.folded == digest)
    };
    let mut written = inputs
        .lockfiles
        .iter()
        .flat_map(|(_, lockfile)| &lockfile.written);
    !written.any(|written| {
        written.group.entry() == Some(key) && is_only_in_later(written.fingerprint.folded)
    })
}

/// The library's versions that are recorded here, and that the snapshot does not have.
fn replaced_versions(inputs: &Inputs) -> BTreeSet<(EntryKey, u32)> {
    let assigned: LookupSet<_> = inputs
        .snapshot
        .rows()
        .map(|assigned| (assigned.key(), assigned.version.number))
        .collect();
    let lockfiles = inputs.lockfiles.by_layer.iter().filter(|(layer, on_disk)| {
        **layer != Layer::Personal && on_disk.lockfile.library_id == inputs.snapshot.library_id
    });
    let recorded = lockfiles.flat_map(|(_, on_disk)| &on_disk.lockfile.entries);
    recorded
        .filter(|locked| locked.version > 0 && !assigned.contains(&(&locked.key, locked.version)))
        .map(|locked| (locked.key.clone(), locked.version))
        .collect()
}

/// Gives a version the number that the lock has for the same content, so that a rollback makes
/// nothing stale.
fn keep_numbers(inputs: &mut Inputs, replaced: &BTreeSet<(EntryKey, u32)>, catalog: &Catalog) {
    for (key, version) in inputs.snapshot.org.versions_mut() {
        let mut same = catalog
            .versions(key)
            .iter()
            .filter(|old| old.content == version.content);
        if let Some(old) = same.find(|old| replaced.contains(&(key.clone(), old.number))) {
            version.number = old.number;
        }
    }
}

/// The assignments that the lock of a project which follows the library needs for an offline sync.
/// The rest can be told from `entries`, its lines for what is delivered.
pub(crate) fn assignments_to_record(
    inputs: &Inputs,
    entries: &[LockedEntry],
) -> Vec<LockedAssignment> {
    let all = &inputs.following.assignments;
    let delivered: BTreeSet<&EntryKey> = entries.iter().map(|locked| &locked.key).collect();
    let mut recorded = Vec::new();
    for locked in all {
        let (key, rivals) = (&locked.key, of_entry(all, &locked.key));
        let is_ordered = key.entry_kind().is_ordered();
        let is_targeted = rivals.iter().any(|rival| rival.target != Target::default());
        if inputs.own.has(key) || (delivered.contains(key) && (is_ordered || is_targeted)) {
            let mut locked = LockedAssignment {
                content: None,
                ..locked.clone()
            };
            // What a format 1 lock does not say is left out where it has no effect, so that an
            // offline sync can start from one.
            locked.terms.pin = None;
            locked.is_everywhere &= is_ordered || rivals.len() > 1;
            recorded.push(locked);
        }
    }
    recorded
}
