//! Counts the projects that a planned change reaches.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::Comparison;
use super::setup::Item;
use crate::library::{Audience, Carried, Claim, IndirectAssignment, Project, settle};
use crate::model::{Assignment, EntryKey, Name};

pub(super) struct Reaches<'a> {
    comparison: &'a Comparison,
    projects: BTreeMap<&'a Name, &'a Project>,
    /// How many projects have each set of groups.
    by_groups: BTreeMap<&'a [Name], usize>,
    before: BTreeMap<&'a Carried, Vec<&'a IndirectAssignment>>,
    after: BTreeMap<&'a Carried, Vec<&'a IndirectAssignment>>,
}

impl<'a> Reaches<'a> {
    pub(super) fn new(comparison: &'a Comparison) -> Self {
        let Comparison {
            stored,
            folder,
            steps,
            ..
        } = comparison;
        let mut reaches = Self {
            comparison,
            projects: stored.setup.projects.iter().collect(),
            by_groups: BTreeMap::new(),
            before: BTreeMap::new(),
            after: BTreeMap::new(),
        };
        let changed = folder
            .setup
            .projects
            .iter()
            .filter(|(name, _)| steps.contains_key(&Item::Project((*name).clone())));
        reaches.projects.extend(changed);
        for project in reaches.projects.values() {
            *reaches.by_groups.entry(&project.groups).or_default() += 1;
        }
        for assignment in stored
            .setup
            .assignments
            .iter()
            .map(|declared| &declared.assignment)
        {
            reaches
                .before
                .entry(&assignment.carried)
                .or_default()
                .push(assignment);
        }
        for assignment in comparison
            .assignments_after()
            .map(|declared| &declared.assignment)
        {
            reaches
                .after
                .entry(&assignment.carried)
                .or_default()
                .push(assignment);
        }
        reaches
    }

    pub(super) fn of(&self, item: &Item) -> usize {
        match item {
            Item::Project(_)
            | Item::Assignment(Audience::Project(_), ..)
            | Item::Order(Audience::Project(_)) => 1,
            Item::Assignment(audience, ..) | Item::Order(audience) => {
                let is_in =
                    |groups: &[Name]| audience.group().is_none_or(|group| groups.contains(group));
                self.by_groups
                    .iter()
                    .filter(|(groups, _)| is_in(groups))
                    .map(|(_, count)| count)
                    .sum()
            }
            Item::Content(key) if self.comparison.folder.setup.entries.contains_key(key) => self
                .getting(key, &self.after, |assignment| {
                    assignment.terms.pin.is_none()
                }),
            Item::Content(key) => self.getting(key, &self.before, |_| true),
            Item::Settings(key) => self.getting(key, &self.after, |_| true),
        }
    }

    /// Counts the projects in which an assignment of the entry wins that `counts` accepts.
    fn getting(
        &self,
        key: &EntryKey,
        all: &BTreeMap<&Carried, Vec<&IndirectAssignment>>,
        counts: impl Fn(&Assignment) -> bool,
    ) -> usize {
        let Comparison { stored, folder, .. } = self.comparison;
        let entries = [stored.setup.entries.get(key), folder.setup.entries.get(key)];
        let mut carried = BTreeSet::from([Carried::Entry(key.clone())]);
        carried.extend(
            entries
                .iter()
                .flatten()
                .filter_map(|entry| entry.settings.pack.clone())
                .map(Carried::Pack),
        );
        let requires = entries
            .iter()
            .flatten()
            .last()
            .map_or(&[][..], |entry| &entry.content.requires);
        let mut own: BTreeMap<&Name, Vec<&IndirectAssignment>> = BTreeMap::new();
        let mut shared = Vec::new();
        for assignment in carried
            .iter()
            .filter_map(|carried| all.get(carried))
            .flatten()
        {
            match &assignment.audience {
                _ if assignment
                    .profile
                    .is_some_and(|profile| !profile.meets(requires)) => {}
                Audience::Project(name) => own.entry(name).or_default().push(assignment),
                _ => shared.push(*assignment),
            }
        }
        let gets = |groups: &[Name], own: &[&IndirectAssignment]| {
            let applies = |one: &&&IndirectAssignment| {
                one.audience
                    .group()
                    .is_none_or(|group| groups.contains(group))
                    && own.iter().all(|own| !own.target.covers(&one.target))
            };
            let claims = shared.iter().filter(applies).chain(own).map(|via| Claim {
                assignment: via.ordinary(key),
                via: Some(via),
            });
            settle(claims.collect())
                .iter()
                .any(|assignment| !assignment.terms.off && counts(assignment))
        };
        let mut count = 0;
        if !shared.is_empty() {
            count = self
                .by_groups
                .iter()
                .filter(|(groups, _)| gets(groups, &[]))
                .map(|(_, count)| count)
                .sum();
        }
        for (project, own) in own
            .iter()
            .filter_map(|(name, own)| Some((self.projects.get(name)?, own)))
        {
            count = count + usize::from(gets(&project.groups, own))
                - usize::from(gets(&project.groups, &[]));
        }
        count
    }
}
