//! What one project's lock holds, beside what the library offers it.

use std::collections::BTreeSet;

use super::catalog::Catalog;
use super::unprojected::Takers;
use crate::lockfile::compare::{differing, of_entry};
use crate::lockfile::{LockedAssignment, Lockfile};
use crate::lookup::{Lookup, LookupSet};
use crate::model::{EntryKey, Name, Surface};

/// What one project has, and what it should have. Both lists are sorted.
pub(super) struct Holdings {
    pub(super) held: Vec<LockedAssignment>,
    pub(super) wanted: Vec<LockedAssignment>,
    pub(super) behind: BTreeSet<EntryKey>,
    /// The enforced entries that a project which follows the library has in the wrong harnesses.
    pub(super) unmet: BTreeSet<EntryKey>,
}

impl Holdings {
    pub(super) fn new(
        lock: Lockfile,
        seen_at: i64,
        offered: &[LockedAssignment],
        catalog: &Catalog,
        takers: &Takers,
    ) -> Self {
        if lock.locked_project.is_some() {
            let behind = differing(&lock.assignments, offered);
            return Self {
                held: lock.assignments,
                wanted: offered.to_vec(),
                behind,
                unmet: BTreeSet::new(),
            };
        }
        // The lock of a project that follows the library lists only the versions that it delivers.
        let delivered = |key: &EntryKey, version, content| LockedAssignment {
            content,
            ..LockedAssignment::new(key.clone(), version)
        };
        let mut held = Vec::new();
        let mut in_repo = LookupSet::default();
        for entry in &lock.entries {
            if entry.is_in_repo {
                in_repo.insert(&entry.key);
            } else if entry.version > 0 {
                held.push(delivered(
                    &entry.key,
                    entry.version,
                    catalog.content_at(&entry.key, entry.version, seen_at),
                ));
            }
        }
        held.sort();
        let mut winners: Vec<&LockedAssignment> = Vec::new();
        let (mut reassigned, mut unmet) = (BTreeSet::new(), BTreeSet::new());
        let lines: Lookup<_, _> = lock
            .entries
            .iter()
            .map(|entry| ((&entry.key, entry.version), entry))
            .collect();
        for rivals in offered.chunk_by(|a, b| a.key == b.key) {
            let key = &rivals[0].key;
            for harness in &lock.harnesses {
                let winner = winner_for(rivals, harness).filter(|winner| {
                    !winner.terms.off && (winner.terms.enforced || !in_repo.contains(key))
                });
                let mut own = of_entry(&held, key)
                    .iter()
                    .map(|held| lines[&(key, held.version)]);
                let line = own.find(|line| line.harnesses.contains(harness));
                let is_as_assigned = match (line, winner) {
                    (Some(line), Some(winner)) => line.enforced || !winner.terms.enforced,
                    (Some(_), None) => false,
                    (None, Some(winner)) => !takers.includes(winner, harness),
                    (None, None) => true,
                };
                if !is_as_assigned {
                    reassigned.insert(key.clone());
                    if line.is_some() != winner.is_some()
                        && winner_for(rivals, harness).is_some_and(|winner| winner.terms.enforced)
                    {
                        unmet.insert(key.clone());
                    }
                }
                if let Some(winner) = winner
                    && winners.last() != Some(&winner)
                {
                    winners.push(winner);
                }
            }
        }
        let mut wanted: Vec<_> = winners
            .iter()
            .map(|winner| delivered(&winner.key, winner.version, winner.content))
            .collect();
        wanted.sort();
        wanted.dedup();
        let mut behind = differing(&held, &wanted);
        behind.extend(reassigned);
        if behind.is_empty() {
            behind.extend(first_misplaced(&lock, &winners));
        }
        Self {
            held,
            wanted,
            behind,
            unmet,
        }
    }
}

/// The one of an entry's assignments that decides for a harness.
fn winner_for<'a>(rivals: &'a [LockedAssignment], harness: &Name) -> Option<&'a LockedAssignment> {
    let aimed = rivals
        .iter()
        .filter(|locked| locked.target.includes(harness, Surface::Operator));
    aimed.max_by_key(|locked| (!locked.is_everywhere, locked.target.specificity()))
}

/// The first rule of the generated document that the library would put somewhere else.
fn first_misplaced(lock: &Lockfile, winners: &[&LockedAssignment]) -> Option<EntryKey> {
    for entry in lock.entries.iter().filter(|entry| entry.version > 0) {
        let Some(at) = entry.in_document else {
            continue;
        };
        let start = winners.partition_point(|winner| winner.key < entry.key);
        let mut own = winners[start..]
            .iter()
            .take_while(|winner| winner.key == entry.key);
        if !own.any(|winner| (winner.is_everywhere, winner.position) == (at.appendix, at.position))
        {
            return Some(entry.key.clone());
        }
    }
    None
}
