//! Works from the lock's assignments, in a project that follows its lock.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::{Catalog, Origin};
use super::findings::{self, Comparison, LockFinding};
use super::merge::{self, Judge};
use super::recover::Recovery;
use super::upgrade::{self, Upgrade, always_beats, lockable};
use crate::Result;
use crate::library::Library;
use crate::lockfile::LockedAssignment;
use crate::lockfile::compare::{differing, of_entry};
use crate::model::{AssignedVersion, Assignment, Entry, EntryKey, Name, Reach, State, Version};
use crate::sync::{Cause, Inputs, SyncOptions};
use crate::workspace::Workspace;

/// Replaces the library's assignments in the snapshot with the lock's, after any upgrade, and notes
/// how the two differ.
pub(super) async fn follow(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &mut Inputs,
    project: &Name,
    options: &SyncOptions,
) -> Result<()> {
    let offered = lockable(inputs.snapshot.org.rows());
    let lock = inputs.lockfiles.lock().filter(|lock| {
        lock.locked_project.as_ref() == Some(project)
            && lock.library_id == inputs.snapshot.library_id
    });
    let is_first_sync = lock.is_none();
    let mut doubtful = lock
        .map(|lock| differing(&lock.assignments, &offered))
        .unwrap_or_default();
    if lock.is_some_and(|lock| lock.merged) {
        // Both sides may be up to date in each line, and still differ in what they hold.
        doubtful.extend(
            lock.iter()
                .flat_map(|lock| &lock.assignments)
                .map(|locked| locked.key.clone()),
        );
    }
    let catalog = Catalog::fetch(library, inputs.view, &doubtful).await?;
    let catalog = catalog.for_project(library, inputs.view, project).await?;
    for locked in lock
        .iter()
        .flat_map(|lock| &lock.assignments)
        .filter(|locked| doubtful.contains(&locked.key))
    {
        if !matches!(catalog.origin(locked), Origin::Unknown) {
            inputs
                .following
                .accounted_for
                .insert((locked.key.clone(), locked.version));
        }
    }
    let old = if is_first_sync {
        Vec::new()
    } else {
        merge::resolved(
            workspace,
            inputs,
            &Judge {
                ordinal: &|locked| catalog.ordinal(locked),
                offered: Some(&offered),
            },
        )?
    };

    let mut next = match &options.upgrade {
        _ if is_first_sync => offered.clone(),
        Upgrade::Nothing => old.clone(),
        Upgrade::All => upgraded(&old, &offered, |_| true),
        Upgrade::Entries { names, order } => {
            let mut next = upgraded(&old, &offered, |key| {
                names.iter().any(|name| name.matches(key))
            });
            upgrade::arrange(&mut next, order);
            next
        }
    };
    if is_first_sync || !matches!(options.upgrade, Upgrade::Nothing) {
        let describe = |key| {
            upgrade::describe(
                key,
                [&old, &next],
                project,
                &catalog,
                inputs.snapshot.org.rows(),
            )
        };
        inputs.following.upgrades = differing(&old, &next).iter().map(describe).collect();
    }
    for locked in &old {
        if let Some(revocation) = catalog.revocation(locked) {
            inputs.following.findings.push(LockFinding::revoked(
                &locked.key,
                locked.version,
                &revocation.reason,
            ));
        }
    }
    next.retain(|locked| catalog.revocation(locked).is_none());

    let behind = differing(&next, &offered);
    replace_assignments(workspace, inputs, project, &next, &behind, &catalog);
    inputs.add_own_entries()?;
    let comparison = Comparison {
        project,
        lock: &next,
        offered: &offered,
        catalog: &catalog,
    };
    for key in &behind {
        let found = findings::of_entry_behind(key, &comparison, inputs);
        inputs.following.findings.extend(found);
    }
    inputs.following.assignments = next;
    super::set_aside_unavailable(inputs);
    Ok(())
}

/// Takes up those of the differing entries that are chosen. With none, even the positions stay.
fn upgraded(
    old: &[LockedAssignment],
    offered: &[LockedAssignment],
    is_chosen: impl Fn(&EntryKey) -> bool,
) -> Vec<LockedAssignment> {
    let mut keys = differing(old, offered);
    keys.retain(is_chosen);
    if keys.is_empty() {
        old.to_vec()
    } else {
        upgrade::take_up(old, offered, &keys)
    }
}

/// Makes the snapshot's org assignments those of the lock. `behind` are the entries in which the
/// two differ.
fn replace_assignments(
    workspace: &Workspace,
    inputs: &mut Inputs,
    project: &Name,
    lock: &[LockedAssignment],
    behind: &BTreeSet<EntryKey>,
    catalog: &Catalog,
) {
    let mut rows = inputs.snapshot.org.take();
    let latest: Vec<AssignedVersion> = rows
        .extract_if(.., |assigned| behind.contains(assigned.key()))
        .collect();
    // For the other entries, only the labels and the positions can differ.
    for assigned in rows
        .iter_mut()
        .filter(|assigned| assigned.entry.state == State::Live)
    {
        let is_everywhere = assigned.assignment.reach == Reach::Everywhere;
        let own = of_entry(lock, assigned.key()).iter().find(|locked| {
            locked.is_everywhere == is_everywhere && locked.target == assigned.assignment.target
        });
        if let Some(locked) = own {
            assigned.version.number = locked.version;
            assigned.assignment.position = locked.position;
        }
    }

    let recovery = Recovery::new(workspace, inputs.lockfiles.lock());
    let mut deleted = BTreeMap::new();
    for locked in lock.iter().filter(|locked| behind.contains(&locked.key)) {
        let assignment = locked.assignment(project);
        let is_it = |assigned: &&AssignedVersion| {
            *assigned.key() == locked.key
                && locked.content == Some(assigned.version.content.digest())
        };
        if let Some(found) = latest.iter().find(is_it) {
            rows.push(locked_version(
                assignment,
                &found.entry,
                &found.version,
                locked,
            ));
            continue;
        }
        let mut version = Version::unpublished(locked.version, Default::default());
        match catalog.origin(locked) {
            Origin::Library(history, found) => {
                rows.push(locked_version(assignment, &history.entry, found, locked));
                continue;
            }
            _ if locked.terms.off => {}
            Origin::Deleted(digests) => {
                deleted.insert(&locked.key, locked.version);
                match recovery.recover(locked) {
                    Some(prepared)
                        if prepared
                            .content
                            .projected()
                            .map(|file| &file.print.folded)
                            .eq(&digests.files) =>
                    {
                        inputs.following.recovered.insert(locked.key.clone());
                        inputs.blobs.extend(prepared.blobs);
                        version.content = prepared.content;
                    }
                    // The files and their lines in the lock have been changed together.
                    Some(_) => {
                        inputs
                            .following
                            .unavailable
                            .insert(locked.key.clone(), Cause::NeverHeld);
                    }
                    None => {
                        inputs
                            .following
                            .unavailable
                            .entry(locked.key.clone())
                            .or_insert(Cause::Deleted);
                    }
                }
            }
            Origin::Unknown => {
                inputs
                    .following
                    .unavailable
                    .insert(locked.key.clone(), Cause::NeverHeld);
            }
        }
        rows.push(AssignedVersion::with_version(assignment, version));
    }
    inputs.following.findings.extend(
        deleted
            .into_iter()
            .map(|(key, version)| LockFinding::deleted(key, version)),
    );
    // An assignment that cannot win stays, so that `why` can show it.
    let cannot_win = |assigned: &&AssignedVersion| {
        assigned.entry.state != State::Live
            || of_entry(lock, assigned.key())
                .iter()
                .any(|locked| always_beats(&locked.assignment(project), &assigned.assignment))
    };
    rows.extend(latest.iter().filter(cannot_win).cloned());
    inputs.snapshot.org.extend(rows);
    inputs.following.latest = latest;
}

/// A version of the library's under the lock's label. It applies even if its entry has been
/// deprecated since.
fn locked_version(
    assignment: Assignment,
    entry: &Entry,
    version: &Version,
    locked: &LockedAssignment,
) -> AssignedVersion {
    AssignedVersion {
        assignment,
        entry: Entry {
            state: State::Live,
            ..entry.clone()
        },
        version: Version {
            number: locked.version,
            ..version.clone()
        },
    }
}
