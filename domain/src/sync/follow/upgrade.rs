//! Compares a lock with the library, and takes up what differs.

use crate::lockfile::compare::{differing, moved, newest, of_entry, rules_in_order};
use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Catalog;
use crate::lockfile::LockedAssignment;
use crate::model::{
    AssignedVersion, Assignment, EntryKey, Name, Reach, Selector, State, Version, repositioned,
};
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

impl EntryUpgrade {
    /// What changes, as one line of Markdown.
    #[doc(hidden)]
    pub fn headline(&self) -> String {
        let change = match (self.action, self.from, self.to) {
            (UpgradeAction::Removed, Some(from), _) => format!("removed, was v{from}"),
            (UpgradeAction::New, _, Some(to)) => format!("new at v{to}"),
            (_, Some(from), Some(to)) if from == to && !self.versions.is_empty() => {
                format!("v{from} was deleted, and has other content now")
            }
            (_, Some(from), Some(to)) if !self.versions.is_empty() => format!("v{from} to v{to}"),
            (action, ..) => action.to_string(),
        };
        match self.detail.as_str() {
            "" => format!("`{}`: {change}", self.key),
            detail => format!("`{}`: {change} ({detail})", self.key),
        }
    }

    /// Who published each version, and why.
    #[doc(hidden)]
    pub fn notes(&self) -> String {
        let notes = self.versions.iter().map(|version| {
            let by = format!("v{} by {}", version.number, version.author);
            match text::single_spaced(&version.note).as_str() {
                "" => by,
                note => format!("{by}: {note}"),
            }
        });
        text::join(notes, "; ")
    }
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
    project.reach != Reach::Everywhere
        && everywhere.reach == Reach::Everywhere
        && project.target.covers(&everywhere.target)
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

    rules.sort_by_cached_key(|locked| rank(locked));
    for (locked, position) in repositioned(rules, |locked| locked.position) {
        locked.position = position;
    }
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
        // A lock holds a group's assignment as an org-wide one.
        match catalog.only_group_of(key) {
            Some(group) => scopes(new).replace("org-wide", &format!("group {group}")),
            None => scopes(new),
        }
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
