//! What each harness gets, once precedence is applied.

use crate::harness::Harnesses;
use crate::lookup::Lookup;
use crate::model::{AssignedVersion, EntryKey, EntryKind, Name, Surface};
use crate::precedence::Candidates;

/// Each harness's effective entries, in the order of kind and name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effective<'a>(Vec<(Name, Lookup<&'a EntryKey, &'a AssignedVersion>)>);

impl<'a> Effective<'a> {
    pub(crate) fn new(
        assignments: impl Iterator<Item = &'a AssignedVersion>,
        harnesses: &Harnesses,
        surface: Surface,
    ) -> Self {
        let candidates = Candidates::new(assignments);
        let of = |harness| {
            let assignments = candidates
                .resolve(harness, surface)
                .filter_map(|resolution| resolution.effective());
            // Collecting into a list first lets the map allocate its full size at once.
            Vec::from_iter(assignments)
                .into_iter()
                .map(|assigned| (assigned.key(), assigned))
                .collect()
        };
        Self(
            harnesses
                .iter()
                .map(|harness| (harness.id().clone(), of(harness.id())))
                .collect(),
        )
    }

    pub(crate) fn get(&self, harness: &Name, key: &EntryKey) -> Option<&'a AssignedVersion> {
        self.assignments(harness)?.get(key).copied()
    }

    pub(crate) fn of(&self, harness: &Name) -> impl Iterator<Item = &'a AssignedVersion> {
        self.assignments(harness)
            .into_iter()
            .flat_map(|assignments| assignments.values().copied())
    }

    pub(crate) fn of_kind(
        &self,
        harness: &Name,
        kind: EntryKind,
    ) -> impl Iterator<Item = &'a AssignedVersion> {
        self.of(harness)
            .filter(move |assigned| assigned.key().is(kind))
    }

    /// Whether the harness gets exactly this version.
    pub(crate) fn gives(&self, harness: &Name, assigned: &AssignedVersion) -> bool {
        self.get(harness, assigned.key())
            .is_some_and(|own| own.same_content(assigned))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Name, &'a AssignedVersion) -> bool) {
        for (harness, assignments) in self.0.iter_mut() {
            assignments.retain(|_, assigned| keep(harness, assigned));
        }
    }

    fn assignments(&self, harness: &Name) -> Option<&Lookup<&'a EntryKey, &'a AssignedVersion>> {
        self.0
            .iter()
            .find(|(id, _)| id == harness)
            .map(|(_, assignments)| assignments)
    }
}
