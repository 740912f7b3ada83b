//! Adding, removing and reordering assignments.

use std::collections::BTreeMap;

use super::publish::warn_unless_live;
use super::{Writer, find_project};
use crate::library::store::entry_of;
use crate::library::{
    Action, Assign, AssignmentQuery, Audience, BINDS_FROM, Carried, EntryQuery, Outcome, Page,
    Subject, Unassign,
};
use crate::model::{
    Assignment, Entry, EntryKind, Name, Owner, Reach, State, Surface, Target, repositioned,
};
use crate::{Error, ErrorKind, NextStep, Result, text};

impl Writer<'_> {
    pub(super) async fn assign(&self, assign: &Assign) -> Result<Vec<Outcome>> {
        if self.owner == Owner::Personal && assign.terms.is_some_and(|terms| terms.enforced) {
            return Err(Error::usage("only the org can enforce an assignment")
                .remedy(NextStep::DoNotEnforce)
                .remedy(NextStep::ActAsOrg.lead("or ")));
        }
        let (reach, target) = self.check_scope(&assign.reach, &assign.target).await?;
        let assign = &Assign {
            reach,
            target,
            ..assign.clone()
        };
        if assign.by.is_some() && !assign.terms.is_some_and(|terms| terms.enforced) {
            return Err(Error::usage(
                "only an enforced assignment has a day from which it binds",
            ));
        }
        let mut outcomes = Vec::new();
        if assign.group.is_some() || assign.live {
            outcomes = self.assign_indirectly(assign).await?;
        } else {
            for entry in self.entries_of(&assign.subject).await? {
                outcomes.push(self.assign_entry(&entry, assign).await?);
            }
        }
        self.warn_of_requirements(assign.terms.unwrap_or_default(), &mut outcomes)
            .await?;
        Ok(outcomes)
    }

    pub(super) async fn unassign(&self, unassign: &Unassign) -> Result<Vec<Outcome>> {
        let (reach, target) = self.check_scope(&unassign.reach, &unassign.target).await?;
        let is_selected = |other: &Target| {
            if unassign.exact {
                *other == target
            } else {
                target.covers(other)
            }
        };
        let audience = Audience::new(unassign.group.as_ref(), &reach);
        if unassign.group.is_some() || unassign.live {
            self.must_manage_org("unassign from a group, or unassign a live pack")?;
        }
        let mut outcomes = Vec::new();
        if let (Subject::Pack(pack, _), Owner::Org) = (&unassign.subject, self.owner) {
            let live = self
                .unassign_indirectly(&audience, Carried::Pack(pack.clone()), is_selected)
                .await?;
            outcomes.extend((live.changed || unassign.live).then_some(live));
        }
        let was_live = !outcomes.is_empty();
        let entries = match self.entries_of(&unassign.subject).await {
            _ if was_live && unassign.live => Vec::new(),
            // A live pack may have lost its last entry.
            Err(error) if was_live && error.kind == ErrorKind::NotFound => Vec::new(),
            entries => entries?,
        };
        for entry in entries {
            let key = &entry.id.key;
            let mut outcome = if unassign.group.is_some() {
                self.unassign_indirectly(&audience, Carried::Entry(key.clone()), is_selected)
                    .await?
                    .about(&entry)
            } else {
                self.unassign_entry(&entry, &reach, is_selected).await?
            };
            if key.is(EntryKind::PLUGIN)
                && outcome.changed
                && matches!(unassign.subject, Subject::Entry(_))
            {
                let remedy = NextStep::UnassignPack
                    .on(&key.name)
                    .lead("to remove them too, ");
                outcome.warn(
                    "the plugin's other entries stay assigned, and may need its files".into(),
                    remedy,
                );
            }
            if outcome.changed || !was_live {
                outcomes.push(outcome);
            }
        }
        Ok(outcomes)
    }

    async fn unassign_entry(
        &self,
        entry: &Entry,
        reach: &Reach,
        is_selected: impl Fn(&Target) -> bool,
    ) -> Result<Outcome> {
        let key = &entry.id.key;
        let (removed, mut remaining): (Vec<_>, Vec<_>) = self
            .visible_assignments(key)
            .await?
            .into_iter()
            .partition(|assignment| {
                assignment.owner == self.owner
                    && assignment.reach == *reach
                    && is_selected(&assignment.target)
            });
        let applies_here = |assignment: &&Assignment| {
            *reach == Reach::Everywhere
                || assignment.reach.project().is_none()
                || assignment.reach == *reach
        };
        let mut still_applying: Vec<_> = remaining
            .iter()
            .filter(|one| applies_here(one) && !one.terms.off)
            .map(|one| format!("({one})"))
            .collect();
        let carriers = match reach {
            Reach::Everywhere => self.carriers(entry).await?,
            Reach::Project(_) => self.carriers_in(entry, reach).await?,
        };
        let giving = carriers.iter().filter(|carrier| !carrier.terms.off);
        still_applying.extend(giving.map(|carrier| format!("({carrier})")));
        remaining.extend(carriers.iter().map(|carrier| carrier.ordinary(key)));
        for assignment in &removed {
            self.authorize_assignment(assignment, &remaining)?;
            self.authorize_version(entry, entry.latest).await?;
            if assignment.terms.enforced {
                self.set_deadline(assignment, None).await?;
            }
            self.tx.remove_assignment(assignment).await?;
            self.note_time(Audience::new(None, reach), key).await?;
        }
        let mut message = if removed.is_empty() {
            format!("{key} was not assigned there")
        } else {
            format!(
                "Unassigned {key} {}",
                text::some_of(removed.iter().map(|one| format!("({one})")))
            )
        };
        if !still_applying.is_empty() {
            message += &format!(
                "; it still applies through {}",
                text::some_of(still_applying)
            );
        }
        Ok(Outcome::new(Action::Unassign, !removed.is_empty(), message).about(entry))
    }

    /// Puts the named rules of a scope in the given order, using the positions that they already
    /// have.
    pub(super) async fn arrange(&self, reach: &Reach, rules: &[Name]) -> Result<Outcome> {
        let (reach, _) = &self.check_scope(reach, &Target::default()).await?;
        if (self.owner, reach) == (Owner::Org, &Reach::Everywhere) {
            self.caller.must_manage("reorder the org-wide rules")?;
        }
        let order: BTreeMap<&Name, usize> = rules.iter().zip(0..).collect();
        let query = AssignmentQuery::in_scope(self.owner, reach.clone());
        let mut assignments =
            Page::all(|paging| self.tx.assignments(self.owner, &query, paging)).await?;
        assignments.retain(|assignment| {
            assignment.entry.key.is(EntryKind::RULE)
                && order.contains_key(&assignment.entry.key.name)
        });

        assignments
            .sort_by_key(|assignment| (order[&assignment.entry.key.name], assignment.position));
        let mut changed = false;
        for (assignment, position) in repositioned(assignments, |assignment| assignment.position) {
            if assignment.position == position {
                continue;
            }
            self.note_time(Audience::new(None, reach), &assignment.entry.key)
                .await?;
            self.tx.remove_assignment(&assignment).await?;
            self.tx
                .add_assignment(&Assignment {
                    position,
                    ..assignment
                })
                .await?;
            changed = true;
        }
        let message = if changed {
            "Reordered the rules"
        } else {
            "The rules are in order"
        };
        Ok(Outcome::new(Action::Arrange, changed, message.into()))
    }

    async fn assign_entry(&self, entry: &Entry, assign: &Assign) -> Result<Outcome> {
        let (key, target) = (&entry.id.key, &assign.target);
        let (mut same, mut others): (Vec<_>, Vec<_>) = self
            .visible_assignments(key)
            .await?
            .into_iter()
            .partition(|assignment| {
                (assignment.owner, &assignment.reach, &assignment.target)
                    == (self.owner, &assign.reach, target)
            });
        let carriers = self.carriers_in(entry, &assign.reach).await?;
        others.extend(carriers.iter().map(|carrier| carrier.ordinary(key)));
        let old = same.pop();
        let old_terms = old
            .as_ref()
            .filter(|old| old.entry == entry.id)
            .map(|old| old.terms);
        let mut assignment = Assignment {
            owner: self.owner,
            reach: assign.reach.clone(),
            entry: entry.id.clone(),
            target: target.clone(),
            terms: assign.terms.or(old_terms).unwrap_or_default(),
            position: old.as_ref().map_or(0, |old| old.position),
        };
        if let Some(pin) = assignment.terms.pin {
            // This fails if the pinned version does not exist.
            self.version(entry, pin).await?;
        }
        if let Some(old) = &old {
            self.authorize_assignment(old, &others)?;
        }
        self.authorize_assignment(&assignment, &others)?;
        self.authorize_version(entry, assignment.terms.pin.unwrap_or(entry.latest))
            .await?;

        let moved_to = match &assign.before {
            Some(next) => self.position_before(&assignment, next).await?,
            None => None,
        };
        let changed = moved_to.is_some() || old.as_ref() != Some(&assignment);
        if changed {
            if let Some(old) = &old {
                self.tx.remove_assignment(old).await?;
            }
            if let Some(position) = moved_to {
                self.tx
                    .open_position(self.owner, &assignment.reach, position)
                    .await?;
                assignment.position = position;
            } else if old.is_none() && key.entry_kind().is_ordered() {
                assignment.position =
                    self.tx.last_position(self.owner, &assignment.reach).await? + 1;
            }
            self.tx.add_assignment(&assignment).await?;
            self.note_time(Audience::new(None, &assignment.reach), key)
                .await?;
        }
        let mut message = if changed {
            format!("Assigned {key} ({assignment})")
        } else {
            format!("{key} is already assigned ({assignment})")
        };
        if let Some(old) = old.as_ref().filter(|old| old.terms != assignment.terms) {
            message += &format!(", in place of ({old})");
        }
        let is_enforced = assignment.terms.enforced;
        let mut is_dated = false;
        if old_terms.unwrap_or_default().enforced != is_enforced || assign.by.is_some() {
            let by = is_enforced.then(|| assign.by.unwrap_or(self.end_of_grace()));
            is_dated = self.set_deadline(&assignment, by).await?;
            message.extend(by.map(|by| format!("{BINDS_FROM}{by}")));
        }
        let mut outcome = Outcome::new(Action::Assign, changed || is_dated, message).about(entry);
        warn_unless_live(&mut outcome, entry);
        if self.owner == Owner::Personal {
            let of_org = entry_of(&*self.tx, Owner::Org, key).await?;
            // The org's assignments of an entry that is not live overrule nothing.
            if of_org.is_none_or(|entry| entry.state != State::Live) {
                others.retain(|other| other.owner == Owner::Personal);
            }
        }
        outcome
            .warnings
            .extend(warnings(entry, &assignment, &others));
        let gives_everywhere = |other: &Assignment| {
            other.reach == Reach::Everywhere
                && other.owner == self.owner
                && other.target.overlaps(&assignment.target)
                && !other.terms.off
        };
        if old.is_none()
            && key.entry_kind().is_ordered()
            && !assignment.terms.off
            && let Some(project) = assignment.reach.project()
            && others.iter().any(gives_everywhere)
        {
            outcome.warnings.push(format!(
                "in {project}, {key} moves up among the project's own rules, which come before \
                 those for every project"
            ));
        }
        Ok(outcome)
    }

    /// Returns the position that puts the assignment right before the rule `next`, or `None` if it
    /// is already there.
    async fn position_before(&self, assignment: &Assignment, next: &Name) -> Result<Option<u32>> {
        assignment.entry.key.must_be_ordered()?;
        let query = AssignmentQuery::in_scope(self.owner, assignment.reach.clone());
        let assignments =
            Page::all(|paging| self.tx.assignments(self.owner, &query, paging)).await?;
        let rules = || {
            assignments
                .iter()
                .filter(|other| other.entry.key.is(assignment.entry.key.entry_kind()))
        };
        let position = rules()
            .filter(|other| other.entry.key.name == *next)
            .map(|other| other.position)
            .min();
        let position = position.ok_or_else(|| {
            Error::not_found(format!("no rule named `{next}` is assigned in that scope")).remedy(
                NextStep::ListApplying
                    .tail(" to see the rules; project rules always come before org-wide ones"),
            )
        })?;
        let previous = rules()
            .map(|other| other.position)
            .filter(|other| *other < position)
            .max();
        let is_already_there =
            previous == Some(assignment.position) || position == assignment.position;
        Ok(if is_already_there {
            None
        } else {
            Some(position)
        })
    }

    /// Checks that the project and the harness exist. Returns the reach with the project's present
    /// name, and the target with the harness's id in place of any alias.
    pub(super) async fn check_scope(
        &self,
        reach: &Reach,
        target: &Target,
    ) -> Result<(Reach, Target)> {
        let reach = match reach {
            Reach::Project(name) => Reach::Project(find_project(&*self.tx, name).await?.name),
            Reach::Everywhere => Reach::Everywhere,
        };
        let harness = target
            .harness
            .as_ref()
            .map(|name| self.harnesses.find(name.as_str()))
            .transpose()?;
        let harness = harness.map(|harness| harness.id().clone());
        Ok((
            reach,
            Target {
                harness,
                surface: target.surface,
            },
        ))
    }

    /// Refuses the change if only a manager may make it and the caller is not one.
    fn authorize_assignment(&self, assignment: &Assignment, others: &[Assignment]) -> Result<()> {
        match assignment.reserved_as(others) {
            Some(action) => self.caller.must_manage(action),
            None => Ok(()),
        }
    }

    /// Returns the one entry that the subject names, or the entries of its pack.
    pub(super) async fn entries_of(&self, subject: &Subject) -> Result<Vec<Entry>> {
        let (pack, profile) = match subject {
            Subject::Entry(selector) => return Ok(vec![self.find(selector).await?]),
            Subject::Pack(pack, profile) => (pack, profile),
        };
        let query = EntryQuery {
            pack: Some(pack.clone()),
            kinds: Some(self.kinds.clone()),
            ..EntryQuery::default()
        };
        let mut listed = Page::all(|paging| self.tx.entries(self.owner, &query, paging)).await?;
        if listed.is_empty() {
            return Err(
                Error::not_found(format!("no entry is in a pack named `{pack}`"))
                    .remedy(NextStep::ListEntries.tail(" to see the packs")),
            );
        }
        listed.retain(|item| {
            profile.is_none_or(|profile| profile.meets(&item.version.content.requires))
        });
        // A person's own entry is listed after the org's of the same name, and takes its place.
        let by_key: BTreeMap<_, _> = listed
            .into_iter()
            .map(|item| (item.entry.id.key.clone(), item.entry))
            .collect();
        Ok(by_key.into_values().collect())
    }
}

/// Returns warnings about a new assignment. `others` are the other assignments of the same kind and
/// name.
fn warnings(entry: &Entry, assignment: &Assignment, others: &[Assignment]) -> Vec<String> {
    let key = &entry.id.key;
    let mut warnings = Vec::new();
    if entry.project_only && assignment.reach == Reach::Everywhere && !assignment.terms.off {
        warnings.push(format!(
            "{key} is marked project-only, so `doctor` fails while it is assigned everywhere"
        ));
    }
    if !assignment.terms.enforced
        && others
            .iter()
            .any(|other| assignment.replaces_enforced(other))
    {
        warnings.push(format!(
            "this assignment replaces the enforced org-wide assignment for {key} in this project"
        ));
    }
    let opted_out = others
        .iter()
        .filter(|other| !other.terms.enforced && other.replaces_enforced(assignment));
    let projects = text::some_of(opted_out.filter_map(|other| other.reach.project()));
    if !projects.is_empty() {
        warnings.push(format!(
            "a project assignment replaces this enforced assignment, so {key} is not enforced \
             in: {projects}"
        ));
    }
    if assignment.owner == Owner::Personal && assignment.target.surface == Some(Surface::Runtime) {
        warnings.push(format!(
            "the runtime surface never includes personal config, so this assignment of {key} \
             applies nowhere"
        ));
    }
    if let Some(other) = assignment.overruled_by(others) {
        warnings.push(format!(
            "the org's assignment for {key} ({other}) overrules this one where it applies"
        ));
    }
    warnings
}
