//! Assigning to groups, and assigning live packs.

use std::collections::{BTreeMap, BTreeSet};

use super::publish::warn_unless_live;
use super::{Writer, find_project};
use crate::library::expand::{Claim, Members, settle, winner};
use crate::library::{
    Action, Assign, Audience, BINDS_FROM, Carried, EntryDeadline, IndirectAssignment, Listed,
    Outcome, Project, Subject,
};
use crate::model::{Assignment, Date, Entry, EntryKind, Name, Owner, Reach, Target, repositioned};
use crate::{Error, NextStep, Result, text};

const ACT: &str = "change what a group is assigned, or assign a live pack";

impl Writer<'_> {
    /// `assign` has the project's present name and the harness's id.
    pub(super) async fn assign_indirectly(&self, assign: &Assign) -> Result<Vec<Outcome>> {
        self.must_manage_org(ACT)?;
        let audience = Audience::new(assign.group.as_ref(), &assign.reach);
        let entries = self.entries_of(&assign.subject).await?;
        let mut outcomes = Vec::new();
        if assign.live {
            let Subject::Pack(pack, profile) = &assign.subject else {
                return Err(Error::usage("only a pack can be live"));
            };
            if assign.before.is_some() || assign.terms.is_some_and(|terms| terms.pin.is_some()) {
                return Err(Error::usage(
                    "a live pack follows its entries, so it has no pin and no place \
                     among the rules",
                ));
            }
            let mut new = IndirectAssignment::new(audience, Carried::Pack(pack.clone()));
            new.profile = *profile;
            let mut outcome = self.put_indirect(new, assign).await?;
            outcome.message += &format!("; it has {}", text::count(entries.len(), "entry"));
            for entry in &entries {
                outcome
                    .warnings
                    .extend(self.warnings_about(entry, assign).await?);
            }
            outcomes.push(outcome);
        } else {
            for entry in &entries {
                outcomes.push(self.assign_to_group(entry, &audience, assign).await?);
            }
        }
        if let Some((group, first)) = assign.group.as_ref().zip(outcomes.first_mut())
            && !self.tx.fleet().has_group(group).await?
        {
            let remedy = NextStep::JoinGroup
                .on("NAME")
                .with(group)
                .lead("to add one, ");
            first.warn(format!("no project is in group {group}"), remedy);
        }
        Ok(outcomes)
    }

    async fn assign_to_group(
        &self,
        entry: &Entry,
        audience: &Audience,
        assign: &Assign,
    ) -> Result<Outcome> {
        let key = &entry.id.key;
        if let Some(pin) = assign.terms.and_then(|terms| terms.pin) {
            // This fails if the pinned version does not exist.
            self.version(entry, pin).await?;
        }
        let new = IndirectAssignment::new(audience.clone(), Carried::Entry(key.clone()));
        let mut outcome = self.put_indirect(new, assign).await?.about(entry);
        if let Some(next) = &assign.before {
            let mut rules = self.rules_of(audience).await?;
            let is_named = |rule: &IndirectAssignment, name: &Name| {
                rule.carried.entry().is_some_and(|key| key.name == *name)
            };
            let own: Vec<_> = rules
                .extract_if(.., |rule| {
                    key.is(EntryKind::RULE) && is_named(rule, &key.name)
                })
                .collect();
            let at = rules
                .iter()
                .position(|rule| is_named(rule, next))
                .filter(|_| !own.is_empty());
            let at = at.ok_or_else(|| {
                Error::not_found(format!(
                    "{key} and `{next}` are not two rules of that group"
                ))
            })?;
            rules.splice(at..at, own);
            outcome.changed |= self.put_in_order(rules).await?;
        }
        warn_unless_live(&mut outcome, entry);
        outcome
            .warnings
            .extend(self.warnings_about(entry, assign).await?);
        Ok(outcome)
    }

    /// Stores the assignment with the target and the terms that `assign` has.
    async fn put_indirect(&self, mut new: IndirectAssignment, assign: &Assign) -> Result<Outcome> {
        let writes = self.tx.fleet_writes();
        new.target = assign.target.clone();
        let same = self
            .tx
            .fleet()
            .indirect_of(std::slice::from_ref(&new.carried))
            .await?;
        let old = same
            .into_iter()
            .find(|old| (&old.audience, &old.target) == (&new.audience, &new.target));
        new.terms = assign
            .terms
            .or(old.as_ref().map(|old| old.terms))
            .unwrap_or_default();
        new.position = match &old {
            Some(old) => old.position,
            None => writes.last_indirect_position(&new.audience).await? + 1,
        };
        let old_by = old.as_ref().and_then(|old| old.by);
        if new.terms.enforced {
            new.by = assign.by.or(old_by).or(Some(self.end_of_grace()));
            new.later.extend(
                old.iter()
                    .filter(|_| assign.by.is_none())
                    .flat_map(|old| old.later.clone()),
            );
        }
        let changed = old.as_ref() != Some(&new);
        let mut message = if changed {
            writes.put_indirect(&new).await?;
            self.note_time(new.audience.clone(), &new.carried).await?;
            format!("Assigned {} ({new})", new.carried)
        } else {
            format!("{} is already assigned ({new})", new.carried)
        };
        if let Some(old) = old.as_ref().filter(|old| old.terms != new.terms) {
            message += &format!(", in place of ({old})");
        }
        if let Some(by) = new.by.filter(|by| old_by != Some(*by)) {
            message += &format!("{BINDS_FROM}{by}");
        }
        Ok(Outcome::new(Action::Assign, changed, message))
    }

    /// Removes the audience's assignments of an entry or a live pack whose target is selected.
    pub(super) async fn unassign_indirectly(
        &self,
        audience: &Audience,
        carried: Carried,
        is_selected: impl Fn(&Target) -> bool,
    ) -> Result<Outcome> {
        let mut removed = self
            .tx
            .fleet()
            .indirect_of(std::slice::from_ref(&carried))
            .await?;
        removed.retain(|assignment| {
            assignment.audience == *audience && is_selected(&assignment.target)
        });
        if removed.is_empty() {
            return Ok(Outcome::new(
                Action::Unassign,
                false,
                format!("{carried} was not assigned there"),
            ));
        }
        self.must_manage_org(ACT)?;
        for assignment in &removed {
            self.tx.fleet_writes().remove_indirect(assignment).await?;
        }
        self.note_time(audience.clone(), &carried).await?;
        let scopes = text::some_of(removed.iter().map(|assignment| format!("({assignment})")));
        Ok(Outcome::new(
            Action::Unassign,
            true,
            format!("Unassigned {carried} {scopes}"),
        ))
    }

    /// Puts the named rules of a group in the given order, in the places that they have between
    /// them.
    pub(super) async fn arrange_group(&self, group: &Name, order: &[Name]) -> Result<Outcome> {
        self.must_manage_org(ACT)?;
        let ranks: BTreeMap<&Name, usize> = order.iter().zip(0..).collect();
        let rank = |rule: &IndirectAssignment| match &rule.carried {
            Carried::Entry(key) => ranks.get(&key.name).copied(),
            Carried::Pack(_) => None,
        };
        let mut rules = self.rules_of(&Audience::Group(group.clone())).await?;
        rules.retain(|rule| rank(rule).is_some());
        rules.sort_by_key(rank);
        let changed = self.put_in_order(rules).await?;
        let message = if changed {
            format!("Reordered the rules of group {group}")
        } else {
            "The rules are in order".to_owned()
        };
        Ok(Outcome::new(Action::Arrange, changed, message))
    }

    /// The audience's indirect assignments that name a rule, in their order.
    async fn rules_of(&self, audience: &Audience) -> Result<Vec<IndirectAssignment>> {
        let mut rules = self
            .tx
            .fleet()
            .indirect_for(Some(std::slice::from_ref(audience)))
            .await?;
        rules.retain(|rule| {
            rule.carried
                .entry()
                .is_some_and(|key| key.is(EntryKind::RULE))
        });
        rules.sort_by_key(|rule| rule.position);
        Ok(rules)
    }

    /// Swaps positions among the rules so that they are in this order. Returns whether any moved.
    async fn put_in_order(&self, rules: Vec<IndirectAssignment>) -> Result<bool> {
        let mut has_moved = false;
        for (mut rule, position) in repositioned(rules, |rule| rule.position) {
            if rule.position != position {
                rule.position = position;
                self.tx.fleet_writes().put_indirect(&rule).await?;
                self.note_time(rule.audience.clone(), &rule.carried).await?;
                has_moved = true;
            }
        }
        Ok(has_moved)
    }

    /// The assignments of groups and live packs that name the entry or its pack.
    pub(super) async fn carriers(&self, entry: &Entry) -> Result<Vec<IndirectAssignment>> {
        if entry.id.owner == Owner::Personal {
            return Ok(Vec::new());
        }
        self.tx.fleet().indirect_of(&Carried::all_of(entry)).await
    }

    /// Those of the entry's carriers that apply throughout a reach.
    pub(super) async fn carriers_in(
        &self,
        entry: &Entry,
        reach: &Reach,
    ) -> Result<Vec<IndirectAssignment>> {
        let mut carriers = self.carriers(entry).await?;
        match reach.project() {
            Some(name) if !carriers.is_empty() => {
                let project = find_project(&*self.tx, name).await?;
                carriers.retain(|carrier| carrier.audience.includes(&project));
            }
            _ => carriers.retain(|carrier| carrier.audience == Audience::Everywhere),
        }
        Ok(carriers)
    }

    /// Checks that an org entry may move between packs, and gives locked projects time to take it
    /// up if it joins one that is enforced.
    pub(super) async fn change_pack(&self, entry: &Entry, old: Option<&Name>) -> Result<()> {
        if entry.id.owner == Owner::Personal || entry.pack.as_ref() == old {
            return Ok(());
        }
        let packs: Vec<_> = old
            .into_iter()
            .chain(&entry.pack)
            .cloned()
            .map(Carried::Pack)
            .collect();
        for mut live in self.tx.fleet().indirect_of(&packs).await? {
            self.caller
                .must_manage("move an entry into or out of a live pack")?;
            self.note_time(live.audience.clone(), &entry.id.key).await?;
            if live.terms.enforced && live.names(entry) {
                let today = Date::at(self.tx.now());
                live.later
                    .retain(|later| later.by > today && later.key != entry.id.key);
                live.later.push(EntryDeadline::new(
                    entry.id.key.clone(),
                    self.end_of_grace(),
                ));
                self.tx.fleet_writes().put_indirect(&live).await?;
            }
        }
        Ok(())
    }

    /// Returns the entry's assignments as if there were no groups and no live packs: one for each
    /// project that gets something other than what applies org-wide.
    pub(super) async fn for_each_project(
        &self,
        entry: &Entry,
        mut direct: Vec<Assignment>,
    ) -> Result<Vec<Assignment>> {
        let carriers = self.carriers(entry).await?;
        if carriers.is_empty() {
            return Ok(direct);
        }
        let listed = Listed {
            entry: entry.clone(),
            version: self.version(entry, entry.latest).await?,
        };
        let members = Members::new([&listed]);
        let org_wide: Vec<_> = direct
            .extract_if(.., |assignment| assignment.reach == Reach::Everywhere)
            .collect();
        let settled = |audiences: &[Audience], direct: &[Assignment]| {
            let mut claims = members.claims(
                carriers
                    .iter()
                    .filter(|carrier| audiences.contains(&carrier.audience)),
            );
            claims.extend(direct.iter().map(Claim::direct));
            settle(claims)
        };
        let mut assignments = settled(&[Audience::Everywhere], &org_wide);
        for project in self.tx.fleet().all_projects().await? {
            let own = Audience::Project(project.name.clone());
            let reach = own.reach();
            let named: Vec<_> = direct
                .iter()
                .filter(|assignment| assignment.reach == reach)
                .cloned()
                .collect();
            let mut given = settled(&[own], &named);
            let is_in_a_group = carriers.iter().any(|carrier| {
                carrier.audience.group().is_some() && carrier.audience.includes(&project)
            });
            if given.is_empty() && is_in_a_group {
                given = settled(&Audience::all_of(&project), &org_wide);
            }
            assignments.extend(given.into_iter().map(|assignment| Assignment {
                reach: reach.clone(),
                ..assignment
            }));
        }
        Ok(assignments)
    }

    /// Says where a new assignment of the entry to a group loses, or makes another group's lose.
    async fn warnings_about(&self, entry: &Entry, assign: &Assign) -> Result<Vec<String>> {
        let key = &entry.id.key;
        let Some(group) = &assign.group else {
            return Ok(Vec::new());
        };
        let mut warnings = Vec::new();
        let terms = assign.terms.unwrap_or_default();
        let carriers = self.carriers(entry).await?;
        let mut others = self.own_assignments(key).await?;
        others.extend(
            carriers
                .iter()
                .filter(|one| one.audience.group().is_none())
                .map(|one| one.ordinary(key)),
        );
        let is_stronger = |other: &Assignment| {
            other.reach == Reach::Everywhere
                && other.terms.enforced
                && other.target.overlaps(&assign.target)
        };
        if !terms.enforced && others.iter().any(is_stronger) {
            warnings.push(format!(
                "the enforced org-wide assignment of {key} beats this one"
            ));
        }
        let disagrees = |other: &IndirectAssignment| {
            other.audience.group().is_some_and(|other| other != group) && other.terms != terms
        };
        if carriers.iter().any(disagrees) {
            let mut projects_by_verdict: BTreeMap<String, Vec<Name>> = BTreeMap::new();
            for project in self.tx.fleet().all_projects().await? {
                if project.groups.contains(group) {
                    for verdict in verdicts(entry, &carriers, &project) {
                        projects_by_verdict
                            .entry(verdict)
                            .or_default()
                            .push(project.name.clone());
                    }
                }
            }
            let sentence =
                |(verdict, projects)| format!("{verdict} in {}", text::some_of(projects));
            warnings.extend(projects_by_verdict.into_iter().map(sentence));
        }
        Ok(warnings)
    }

    /// Says on which entries the project's groups disagree.
    pub(super) async fn disagreements_in(&self, project: &Project) -> Result<Vec<String>> {
        if project.groups.len() < 2 {
            return Ok(Vec::new());
        }
        let groups: Vec<_> = project
            .groups
            .iter()
            .cloned()
            .map(Audience::Group)
            .collect();
        let assignments = self.tx.fleet().indirect_for(Some(&groups)).await?;
        // Two assignments can only disagree if one of them has terms.
        let with_terms = assignments
            .iter()
            .filter(|one| one.terms != Default::default());
        let (names, packs) = Carried::split(with_terms.map(|one| &one.carried));
        let entries = self.tx.fleet().latest_of(&names, &packs).await?;
        Ok(entries
            .iter()
            .flat_map(|listed| verdicts(&listed.entry, &assignments, project))
            .collect())
    }
}

/// One phrase for each pair of the project's groups that disagree on the entry.
fn verdicts(
    entry: &Entry,
    assignments: &[IndirectAssignment],
    project: &Project,
) -> BTreeSet<String> {
    let key = &entry.id.key;
    let applies = |one: &&IndirectAssignment| {
        one.names(entry) && one.audience.group().is_some() && one.audience.includes(project)
    };
    let claims: Vec<_> = assignments
        .iter()
        .filter(applies)
        .map(|via| Claim {
            assignment: via.ordinary(key),
            via: Some(via),
        })
        .collect();
    let mut verdicts = BTreeSet::new();
    for target in claims.iter().map(|claim| &claim.assignment.target) {
        let Some(won) = winner(&claims, target).and_then(|claim| claim.via) else {
            continue;
        };
        for lost in claims.iter().filter_map(|claim| claim.via) {
            if lost.audience != won.audience
                && lost.terms != won.terms
                && lost.target.covers(target)
            {
                verdicts.insert(format!(
                    "two groups disagree on {key}, and ({won}) beats ({lost})"
                ));
            }
        }
    }
    verdicts
}
