//! Compares sorted lists of a lock's assignments.

use std::collections::{BTreeMap, BTreeSet};

use similar::{Algorithm, DiffOp};

use super::LockedAssignment;
use crate::model::EntryKey;

/// The entries in which two sorted lists of assignments differ, in effect or in order.
pub(crate) fn differing(old: &[LockedAssignment], new: &[LockedAssignment]) -> BTreeSet<EntryKey> {
    // This is the usual case, in which no more than some versions or terms differ.
    let is_in_place = |(old, new): (&LockedAssignment, &LockedAssignment)| {
        old.id() == new.id() && old.position == new.position
    };
    if old.len() == new.len() && old.iter().zip(new).all(is_in_place) {
        let changed = old
            .iter()
            .zip(new)
            .filter(|(old, new)| old.effect() != new.effect());
        return changed.map(|(old, _)| old.key.clone()).collect();
    }
    let mut keys = moved(old, new);
    for (list, other) in [(old, new), (new, old)] {
        for locked in list {
            if of_entry(other, &locked.key)
                .iter()
                .all(|other| other.effect() != locked.effect())
            {
                keys.insert(locked.key.clone());
            }
        }
    }
    keys
}

/// The fewest rules that would have to move for the rules that both lists have to be in the same
/// order.
pub(crate) fn moved(old: &[LockedAssignment], new: &[LockedAssignment]) -> BTreeSet<EntryKey> {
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

pub(crate) fn rules_in_order(list: &[LockedAssignment]) -> Vec<&LockedAssignment> {
    let mut rules: Vec<_> = list
        .iter()
        .filter(|locked| locked.key.entry_kind().is_ordered() && !locked.terms.off)
        .collect();
    rules.sort_by_key(|locked| (locked.is_everywhere, locked.position, &locked.key));
    rules
}

/// One entry's assignments in a sorted list.
pub(crate) fn of_entry<'a>(list: &'a [LockedAssignment], key: &EntryKey) -> &'a [LockedAssignment] {
    let start = list.partition_point(|locked| locked.key < *key);
    &list[start..list.partition_point(|locked| locked.key <= *key)]
}

/// The newest version that these assignments deliver.
pub(crate) fn newest(assignments: &[LockedAssignment]) -> Option<&LockedAssignment> {
    assignments
        .iter()
        .filter(|locked| !locked.terms.off)
        .max_by_key(|locked| locked.version)
}
