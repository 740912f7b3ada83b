//! Compares a lock with the library, and takes up what differs.

use std::collections::{BTreeMap, BTreeSet};

use similar::{Algorithm, DiffOp};

use super::catalog::Catalog;
use crate::lockfile::LockedAssignment;
use crate::model::{AssignedVersion, Assignment, EntryKey, Name, Reach, Selector, State, Version};
use crate::text;

/// What a sync of a locked project takes up from the library.
#[derive(Clone, Debug, Default)]
pub(crate) enum Upgrade {
    #[default]
    Nothing,
    All,
    Entries {
        names: Vec<Selector>,
        /// Project rules to put in this order, without taking up their content.
        order: Vec<Name>,
    },
}

/// How the library's entry differs from the one in a lock.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntryUpgrade {
    pub key: EntryKey,
    pub action: UpgradeAction,
    /// The version that the project had, if it had one.
    pub from: Option<u32>,
    pub to: Option<u32>,
    /// How its assignment or its place has changed, for people. It may be empty.
    pub detail: String,
    /// The versions that it takes up, oldest first, with their authors and notes.
    pub versions: Vec<Version>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum UpgradeAction {
    New,
    Changed,
    Removed,
}

/// The assignments that a lock would hold today, sorted. One that can never win is left out, since
/// a change to it changes nothing here.
pub(super) fn lockable(assignments: &[AssignedVersion]) -> Vec<LockedAssignment> {
    let mut live: Vec<&AssignedVersion> = assignments
        .iter()
        .filter(|assigned| assigned.entry.state == State::Live)
        .collect();
    live.sort_by(|a, b| a.key().cmp(b.key()));
    let mut locked = Vec::with_capacity(live.len());
    for rivals in live.chunk_by(|a, b| a.key() == b.key()) {
        let can_win = |assigned: &&&AssignedVersion| {
            !rivals
                .iter()
                .any(|other| always_beats(&other.assignment, &assigned.assignment))
        };
        locked.extend(
            rivals
                .iter()
                .filter(can_win)
                .map(|assigned| LockedAssignment::of(assigned)),
        );
    }
    locked.sort();
    locked
}

/// Whether a project's assignment beats an org-wide one of the same entry for every harness and
/// surface that it is aimed at.
pub(super) fn always_beats(project: &Assignment, everywhere: &Assignment) -> bool {
    let (wide, narrow) = (&project.target, &everywhere.target);
    project.reach != Reach::Everywhere
        && everywhere.reach == Reach::Everywhere
        && (wide.harness.is_none() || wide.harness == narrow.harness)
        && (wide.surface.is_none() || wide.surface == narrow.surface)
}

/// The entries in which two sorted lists of assignments differ, in effect or in order.
pub(super) fn differing(old: &[LockedAssignment], new: &[LockedAssignment]) -> BTreeSet<EntryKey> {
    let is_same = |(old, new): (&LockedAssignment, &LockedAssignment)| {
        old.effect() == new.effect() && old.position == new.position
    };
    if old.len() == new.len() && old.iter().zip(new).all(is_same) {
        return BTreeSet::new();
    }
    let [old_effects, new_effects] = [old, new].map(|list| {
        list.iter()
            .map(LockedAssignment::effect)
            .collect::<BTreeSet<_>>()
    });
    let gone = old
        .iter()
        .filter(|locked| !new_effects.contains(&locked.effect()));
    let added = new
        .iter()
        .filter(|locked| !old_effects.contains(&locked.effect()));
    let mut keys: BTreeSet<EntryKey> = gone.chain(added).map(|locked| locked.key.clone()).collect();
    keys.extend(moved(old, new));
    keys
}

/// The fewest rules that would have to move for the rules that both lists have to be in the same
/// order.
fn moved(old: &[LockedAssignment], new: &[LockedAssignment]) -> BTreeSet<EntryKey> {
    let [old, new] = [(old, new), (new, old)].map(|(list, other)| {
        let shared: BTreeSet<_> = rules_in_order(other)
            .into_iter()
            .map(LockedAssignment::id)
            .collect();
        rules_in_order(list)
            .into_iter()
            .map(LockedAssignment::id)
            .filter(|id| shared.contains(id))
            .collect::<Vec<_>>()
    });
    // The diff needs items that hash, so each rule stands in as its place in the old order.
    let places: BTreeMap<_, usize> = old.iter().zip(0..).collect();
    let new_order: Vec<usize> = new.iter().map(|id| places[id]).collect();
    let mut moved = BTreeSet::new();
    for change in
        similar::capture_diff_slices(Algorithm::Myers, &Vec::from_iter(0..old.len()), &new_order)
    {
        if !matches!(change, DiffOp::Equal { .. }) {
            moved.extend(
                new[change.new_range()]
                    .iter()
                    .map(|(key, ..)| (*key).clone()),
            );
        }
    }
    moved
}

fn rules_in_order(list: &[LockedAssignment]) -> Vec<&LockedAssignment> {
    let mut rules: Vec<_> = list
        .iter()
        .filter(|locked| locked.key.entry_kind().is_ordered() && !locked.terms.off)
        .collect();
    rules.sort_by_key(|locked| (locked.is_everywhere, locked.position, &locked.key));
    rules
}

/// Gives these entries the library's assignments, and leaves the others as they are.
pub(super) fn take_up(
    old: &[LockedAssignment],
    offered: &[LockedAssignment],
    keys: &BTreeSet<EntryKey>,
) -> Vec<LockedAssignment> {
    let old_by_id: BTreeMap<_, _> = old.iter().map(|locked| (locked.id(), locked)).collect();
    let relabelled = |new: &LockedAssignment| {
        // Two numbers for one content are two versions to a harness's routes, so both stay.
        let is_alone = of_entry(offered, &new.key)
            .iter()
            .all(|other| other.content != new.content || other.version == new.version);
        match of_entry(old, &new.key)
            .iter()
            .find(|old| old.content == new.content)
        {
            Some(old) if is_alone => LockedAssignment {
                version: old.version,
                text: old.text,
                ..new.clone()
            },
            _ => new.clone(),
        }
    };
    if differing(old, offered).is_subset(keys) {
        return offered.iter().map(relabelled).collect();
    }

    // The library's positions may have shifted, so they cannot be mixed with the lock's.
    let moved = moved(old, offered);
    let mut next: Vec<LockedAssignment> = old
        .iter()
        .filter(|locked| !keys.contains(&locked.key))
        .cloned()
        .collect();
    let mut unplaced = BTreeSet::new();
    for new in offered.iter().filter(|new| keys.contains(&new.key)) {
        match old_by_id.get(&new.id()) {
            _ if !new.key.entry_kind().is_ordered() || new.terms.off => next.push(relabelled(new)),
            Some(old) if !moved.contains(&new.key) && !old.terms.off => {
                next.push(LockedAssignment {
                    position: old.position,
                    ..relabelled(new)
                })
            }
            _ => {
                unplaced.insert(new.id());
            }
        }
    }
    let order = rules_in_order(offered);
    for (at, new) in order
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, new)| unplaced.contains(&new.id()))
    {
        insert_rule(&mut next, relabelled(new), &order[at + 1..]);
    }
    next.sort();
    next
}

/// Adds a rule in front of the first of `later` that the lock has in the same scope, or else last.
fn insert_rule(
    lock: &mut Vec<LockedAssignment>,
    mut rule: LockedAssignment,
    later: &[&LockedAssignment],
) {
    let is_in_scope = |other: &LockedAssignment| {
        other.key.entry_kind().is_ordered() && other.is_everywhere == rule.is_everywhere
    };
    let next = later.iter().find_map(|later| {
        lock.iter()
            .find(|other| is_in_scope(other) && other.id() == later.id())
    });
    let next = next.map_or(u32::MAX, |next| next.position);
    let earlier = lock
        .iter()
        .filter(|other| is_in_scope(other) && other.position < next);
    let position = earlier
        .map(|other| other.position)
        .max()
        .unwrap_or(0)
        .saturating_add(1);
    if position >= next {
        for other in lock
            .iter_mut()
            .filter(|other| is_in_scope(other) && other.position >= next)
        {
            other.position = other.position.saturating_add(1);
        }
    }
    rule.position = position;
    lock.push(rule);
}

/// Puts the named project rules in this order, in the positions that they have between them.
pub(super) fn arrange(lock: &mut [LockedAssignment], order: &[Name]) {
    let rank = |locked: &LockedAssignment| {
        if locked.is_everywhere || !locked.key.entry_kind().is_ordered() {
            return None;
        }
        order.iter().position(|name| *name == locked.key.name)
    };
    let mut rules: Vec<&mut LockedAssignment> = lock
        .iter_mut()
        .filter(|locked| rank(locked).is_some())
        .collect();
    let mut positions: Vec<u32> = rules.iter().map(|locked| locked.position).collect();
    positions.sort_unstable();
    rules.sort_by_cached_key(|locked| rank(locked));
    for (locked, position) in rules.into_iter().zip(positions) {
        locked.position = position;
    }
}

/// One entry's assignments in a sorted list.
pub(super) fn of_entry<'a>(list: &'a [LockedAssignment], key: &EntryKey) -> &'a [LockedAssignment] {
    let start = list.partition_point(|locked| locked.key < *key);
    &list[start..list.partition_point(|locked| locked.key <= *key)]
}

/// The newest version that these assignments deliver.
pub(super) fn newest(assignments: &[LockedAssignment]) -> Option<&LockedAssignment> {
    assignments
        .iter()
        .filter(|locked| !locked.terms.off)
        .max_by_key(|locked| locked.version)
}

/// Describes how one entry differs between two sorted lists. `latest` has the library's versions.
pub(super) fn describe(
    key: &EntryKey,
    [old, new]: [&[LockedAssignment]; 2],
    project: &Name,
    catalog: &Catalog,
    latest: &[AssignedVersion],
) -> EntryUpgrade {
    let (old, new) = (of_entry(old, key), of_entry(new, key));
    let (from, to) = (newest(old), newest(new));
    let action = match (from, to) {
        (None, Some(_)) => UpgradeAction::New,
        (Some(_), None) => UpgradeAction::Removed,
        (None, None) if old.is_empty() => UpgradeAction::New,
        (None, None) if new.is_empty() => UpgradeAction::Removed,
        _ => UpgradeAction::Changed,
    };
    let scopes = |list: &[LockedAssignment]| {
        text::join(list.iter().map(|locked| locked.assignment(project)), "; ")
    };
    let has_new_content = to.is_some_and(|to| from.is_none_or(|from| from.content != to.content));
    let detail = if scopes(old) != scopes(new) {
        scopes(new)
    } else if old
        .iter()
        .map(LockedAssignment::effect)
        .eq(new.iter().map(LockedAssignment::effect))
    {
        "moved".to_owned()
    } else {
        String::new()
    };

    let mut versions = Vec::new();
    if let Some(to) = to
        && has_new_content
    {
        let history = catalog.versions(key);
        let end = history
            .iter()
            .rposition(|version| to.content == Some(version.content.digest()))
            .map_or(0, |at| at + 1);
        let start = from.and_then(|from| {
            history[..end]
                .iter()
                .rposition(|version| from.content == Some(version.content.digest()))
        });
        match start {
            Some(start) => versions.extend_from_slice(&history[start + 1..end]),
            None => {
                let mut own = latest.iter().filter(|assigned| assigned.key() == key);
                versions.extend(
                    own.find(|assigned| to.content == Some(assigned.version.content.digest()))
                        .map(|assigned| assigned.version.clone()),
                );
            }
        }
    }
    EntryUpgrade {
        key: key.clone(),
        action,
        from: from.map(|from| from.version),
        to: to.map(|to| to.version),
        detail,
        versions,
    }
}
