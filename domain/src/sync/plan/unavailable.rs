//! Decides whether a sync can do without the entries whose content it does not have.

use std::collections::BTreeSet;

use super::{Cause, Conflict, Disk, Drift, Layer, Plan};
use crate::lockfile::{Lockfile, lock_path};
use crate::model::EntryKey;
use crate::sync::Inputs;
use crate::{Error, NextStep, Result, text};

/// Returns a conflict for each such entry whose output cannot simply stay. Offline it fails
/// instead, so that nothing is changed.
pub(super) fn conflicts(
    inputs: &Inputs,
    plan: &Plan,
    disk: &Disk,
    is_offline: bool,
) -> Result<Vec<Conflict>> {
    let Some(lock) = inputs.lockfiles.lock() else {
        return Ok(Vec::new());
    };
    let mut conflicts = Vec::new();
    for (key, cause) in &inputs.following.unavailable {
        if *cause == Cause::NeverHeld || !can_stay(key, inputs, lock, disk) {
            conflicts.push(Conflict::in_library(
                Layer::Shared,
                key.clone(),
                lock_path().into(),
                cause.clone(),
            ));
        }
    }
    if !is_offline {
        return Ok(conflicts);
    }

    let mut keys: BTreeSet<&EntryKey> = conflicts
        .iter()
        .filter_map(|conflict| conflict.holder.entry())
        .collect();
    if lock.format() == 1 && lock.harnesses == inputs.enabled.ids() {
        // Format 1 does not say how an entry is assigned. If its files would move, the guess was
        // wrong.
        let moved = plan
            .steps
            .iter()
            .filter(|step| step.drift == Drift::NoLongerAssigned && step.layer != Layer::Personal);
        keys.extend(
            moved
                .filter_map(|step| step.holder.entry())
                .filter(|key| inputs.following.recovered.contains(key) && !inputs.own.has(key)),
        );
    }
    if keys.is_empty() {
        return Ok(conflicts);
    }
    Err(Error::conflict(format!(
        "this needs the library's text of {}, which is not in the committed files; nothing was \
         changed",
        text::some_of(keys)
    ))
    .remedy(
        NextStep::Sync
            .lead("if you have edited or removed its files, restore them from git; otherwise ")
            .tail(" with the library"),
    ))
}

/// Whether the entry's output is as the lock says, and nothing in this sync would change it.
fn can_stay(key: &EntryKey, inputs: &Inputs, lock: &Lockfile, disk: &Disk) -> bool {
    let recorded = lock.entries.iter().filter(|locked| locked.key == *key);
    let recorded: BTreeSet<u32> = recorded.map(|locked| locked.version).collect();
    let assigned = inputs
        .following
        .assignments
        .iter()
        .filter(|locked| locked.key == *key);
    let assigned: BTreeSet<u32> = assigned.map(|locked| locked.version).collect();
    if recorded.is_empty()
        || !recorded.is_subset(&assigned)
        || lock.harnesses != inputs.enabled.ids()
    {
        return false;
    }

    // Rules share their files, and so do hooks and permissions. A change to one of them needs
    // the text of the others too.
    let changed_sources = inputs
        .own
        .changed_since(&lock.sources)
        .into_iter()
        .map(|source| &source.key);
    let upgraded = inputs.following.upgrades.iter().map(|upgrade| &upgrade.key);
    let mut changed = changed_sources.chain(upgraded).chain(inputs.revoked());
    let shares_files = |other: &EntryKey| {
        let [own, other] = [key, other].map(|key| key.entry_kind().properties());
        (own.is_ordered && other.is_ordered) || (own.uses_runtime && other.uses_runtime)
    };
    if changed.any(|other| other == key || shares_files(other)) {
        return false;
    }

    // Under an overlay, the committed files are compared with their lock in any case.
    let groups = inputs.groups_of(key);
    let mut written = lock
        .written
        .iter()
        .filter(|written| groups.contains(&written.group));
    inputs.frozen
        || written.all(|written| {
            disk.node(&written.destination)
                .matches(&written.fingerprint)
        })
}
