//! The difference between what a project delivers and what one person should get.

use std::collections::BTreeMap;

use super::{Destination, Effective, LockedEntry, Projection, Written};
use crate::harness::personal_name;
use crate::model::{AssignedVersion, EntryKey, EntryKind, Name};

/// What reaches the harnesses without the personal layer.
#[derive(Clone, Copy)]
pub(crate) struct Committed<'a> {
    pub(crate) layer: &'a Projection,
    /// The entries and output of a committed lock that an overlay leaves as it is.
    pub(crate) locked: &'a [LockedEntry],
    pub(crate) written: &'a [Written],
    /// Whether the AGENTS.md on disk stays as it is.
    pub(crate) keeps_document: bool,
}

/// What the personal layer must add to or withdraw from the committed output.
pub(crate) struct PersonalDifference<'a> {
    pub(crate) committed: Committed<'a>,
    /// The version of each entry that each harness has without the personal layer.
    pub(crate) held: BTreeMap<(&'a Name, &'a EntryKey), u32>,
    /// What the org's assignments alone give each harness.
    pub(crate) org: &'a Effective<'a>,
    /// What the person should get.
    pub(crate) mine: &'a Effective<'a>,
    /// The entries of `mine` that the personal layer must add.
    pub(crate) added: Effective<'a>,
}

impl<'a> PersonalDifference<'a> {
    /// Whether the harness has some version of the entry without the personal layer.
    pub(crate) fn is_held(&self, harness: &Name, key: &EntryKey) -> bool {
        self.held.contains_key(&(harness, key))
    }

    /// The name to write a personal entry under, which must differ from that of a committed one.
    pub(crate) fn written_name(&self, key: &EntryKey) -> Name {
        if self.held.keys().any(|(_, held)| *held == key) {
            personal_name(&key.name)
        } else {
            key.name.clone()
        }
    }

    /// The org's entries of a kind that a harness has, and that the person replaces or switches
    /// off.
    pub(crate) fn withdrawn(
        &self,
        harness: &Name,
        kind: EntryKind,
    ) -> impl Iterator<Item = &'a AssignedVersion> {
        self.org.of_kind(harness, kind).filter(move |assigned| {
            let is_replaced = self.added.get(harness, assigned.key()).is_some();
            self.is_held(harness, assigned.key())
                && (is_replaced || self.mine.get(harness, assigned.key()).is_none())
        })
    }

    /// Each destination that holds a part of the entry without the personal layer.
    pub(crate) fn committed_output(&self, key: &EntryKey) -> impl Iterator<Item = &'a Destination> {
        let wanted = self
            .committed
            .layer
            .wanted
            .iter()
            .map(|wanted| (&wanted.holder, &wanted.spot));
        let written = self
            .committed
            .written
            .iter()
            .map(|written| (&written.group, &written.destination));
        wanted
            .chain(written)
            .filter(move |(group, _)| group.entry() == Some(key))
            .map(|(_, destination)| destination)
    }
}
