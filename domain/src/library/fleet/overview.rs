//! The whole fleet at once: how each project stands, and which has which version of each entry.

use std::collections::BTreeMap;

use super::{EntryStatus, FleetState, ProjectStatus};
use crate::model::{EntryKey, Name};

#[derive(Clone, Debug, Default)]
pub struct Overview {
    projects: Vec<ProjectStatus>,
    spreads: Spreads,
    /// How many projects are in each state: in each group and, under `None`, in all.
    counts: BTreeMap<Option<Name>, BTreeMap<FleetState, usize>>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::library) struct Spreads {
    by_entry: BTreeMap<EntryKey, Spread>,
    /// The harnesses in each project's last lock, in the projects' order.
    pub(super) harnesses: Vec<Option<Vec<Name>>>,
}

/// Where one entry is.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Spread {
    /// The worst state comes first.
    pub holders: Vec<Holders>,
    /// How many projects a new version would be offered to. A pin keeps it from the others.
    pub followers: usize,
}

/// The projects that stand alike with an entry.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Holders {
    pub state: FleetState,
    pub held: Option<u32>,
    pub wanted: Option<u32>,
    pub is_revoked: bool,
    /// Positions in [`Overview::projects`], in order.
    projects: Vec<u32>,
}

impl Overview {
    pub(super) fn new(projects: Vec<ProjectStatus>, mut spreads: Spreads) -> Self {
        let mut counts: BTreeMap<_, BTreeMap<_, usize>> = BTreeMap::new();
        for status in &projects {
            for group in status
                .project
                .groups
                .iter()
                .cloned()
                .map(Some)
                .chain([None])
            {
                *counts
                    .entry(group)
                    .or_default()
                    .entry(status.state)
                    .or_default() += 1;
            }
        }
        for spread in spreads.by_entry.values_mut() {
            spread
                .holders
                .sort_by_key(|one| std::cmp::Reverse((one.state, one.held)));
        }
        Self {
            projects,
            spreads,
            counts,
        }
    }

    /// Sorted by name.
    pub fn projects(&self) -> &[ProjectStatus] {
        &self.projects
    }

    pub fn project(&self, name: &Name) -> Option<&ProjectStatus> {
        Some(&self.projects[self.position_of(name)?])
    }

    /// How many of a group's projects, or of all, are in this state.
    pub fn count(&self, group: Option<&Name>, state: FleetState) -> usize {
        let counts = self.counts.get(&group.cloned());
        counts
            .and_then(|counts| counts.get(&state))
            .copied()
            .unwrap_or(0)
    }

    /// `None` for an entry that no project has or should have.
    pub fn spread(&self, key: &EntryKey) -> Option<&Spread> {
        self.spreads.by_entry.get(key)
    }

    pub fn projects_of<'a>(
        &'a self,
        holders: &'a Holders,
    ) -> impl Iterator<Item = &'a ProjectStatus> {
        holders
            .projects
            .iter()
            .map(|at| &self.projects[*at as usize])
    }

    /// The harnesses that a project's last lock was written for, if one was seen.
    pub fn harnesses_of(&self, project: &Name) -> Option<&[Name]> {
        self.spreads
            .harnesses
            .get(self.position_of(project)?)?
            .as_deref()
    }

    /// How one project stands with one entry.
    pub fn holders_with(&self, key: &EntryKey, project: &Name) -> Option<&Holders> {
        let at = self.position_of(project)? as u32;
        let mut all = self.spread(key)?.holders.iter();
        all.find(|holders| holders.projects.binary_search(&at).is_ok())
    }

    fn position_of(&self, name: &Name) -> Option<usize> {
        self.projects
            .binary_search_by(|status| status.project.name.cmp(name))
            .ok()
    }
}

impl Holders {
    pub fn count(&self) -> usize {
        self.projects.len()
    }
}

impl Spreads {
    /// Projects must be added in their order.
    pub(super) fn add(&mut self, project: usize, entry: EntryStatus, follows: bool) {
        let EntryStatus {
            key,
            state,
            held,
            wanted,
            is_revoked,
            ..
        } = entry;
        let spread = self.by_entry.entry(key).or_default();
        spread.followers += usize::from(follows);
        let is_alike = |one: &&mut Holders| {
            (one.state, one.held, one.wanted, one.is_revoked) == (state, held, wanted, is_revoked)
        };
        match spread.holders.iter_mut().find(is_alike) {
            Some(holders) => holders.projects.push(project as u32),
            None => {
                let projects = vec![project as u32];
                spread.holders.push(Holders {
                    state,
                    held,
                    wanted,
                    is_revoked,
                    projects,
                });
            }
        }
    }
}
