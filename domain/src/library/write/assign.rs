//! Rows.

use std::collections::BTreeMap;

use super::publish::make_live;
use super::{Writer, require_project};
use crate::library::{Action, Assign, AssignmentQuery, EntryQuery, Outcome, Page, Subject, Unassign};
use crate::model::{Assignment, Entry, EntryKind, Name, Owner, Reach, State, Target};
use crate::{Error, NextStep, Result, text};

impl Writer<'_> {
    pub(super) async fn assign(&self, assign: &Assign) -> Result<Vec<Outcome>> {
        if self.owner == Owner::Personal && assign.terms.is_some_and(|terms| terms.enforced) {
            return Err(Error::usage("only the org can enforce a row")
                .remedy(NextStep::DoNotEnforce)
                .remedy(NextStep::ActAsOrg.lead("or ")));
        }
        let target = self.check_cell(&assign.reach, &assign.target).await?;
        let mut outcomes = Vec::new();
        for entry in self.entries_of(&assign.subject).await? {
            outcomes.push(self.assign_entry(&entry, assign, &target).await?);
        }
        Ok(outcomes)
    }

    pub(super) async fn unassign(&self, unassign: &Unassign) -> Result<Vec<Outcome>> {
        let target = self.check_cell(&unassign.reach, &unassign.target).await?;
        let meant = |row: &Assignment| {
            let aimed = (target.harness.is_none() || target.harness == row.target.harness)
                && (target.surface.is_none() || target.surface == row.target.surface);
            (row.owner, &row.reach) == (self.owner, &unassign.reach)
                && if unassign.exact { row.target == target } else { aimed }
        };
        let mut outcomes = Vec::new();
        for entry in self.entries_of(&unassign.subject).await? {
            let key = &entry.id.key;
            let (gone, left): (Vec<_>, Vec<_>) = self.visible_rows(key).await?.into_iter().partition(meant);
            for row in &gone {
                self.guard_row(row, &left)?;
                self.tx.remove_assignment(row).await?;
            }
            let cells = |rows: &[Assignment]| text::some_of(rows.iter().map(|row| format!("({row})")));
            let mut message = if gone.is_empty() {
                format!("{key} was not assigned there")
            } else {
                format!("Unassigned {key} {}", cells(&gone))
            };
            let here = |row: &Assignment| {
                unassign.reach == Reach::Everywhere || row.reach.project().is_none() || row.reach == unassign.reach
            };
            let still: Vec<_> = left.into_iter().filter(here).collect();
            if !still.is_empty() {
                message += &format!("; it still applies through {}", cells(&still));
            }
            outcomes.push(Outcome::new(Action::Unassign, !gone.is_empty(), message).about(&entry));
        }
        Ok(outcomes)
    }

    pub(super) async fn arrange(&self, reach: &Reach, rules: &[Name]) -> Result<Outcome> {
        self.check_cell(reach, &Target::default()).await?;
        if (self.owner, reach) == (Owner::Org, &Reach::Everywhere) {
            self.caller.must_manage("reorder the org-wide rules")?;
        }
        let order: BTreeMap<&Name, usize> = rules.iter().zip(0..).collect();
        let query = AssignmentQuery::in_scope(self.owner, reach.clone());
        let mut rows = Page::all(|paging| self.tx.assignments(self.owner, &query, paging)).await?;
        rows.retain(|row| row.entry.key.is(EntryKind::RULE) && order.contains_key(&row.entry.key.name));
        let mut positions: Vec<u32> = rows.iter().map(|row| row.position).collect();
        positions.sort_unstable();
        rows.sort_by_key(|row| (order[&row.entry.key.name], row.position));
        let mut changed = false;
        for (row, position) in rows.into_iter().zip(positions).filter(|(row, position)| row.position != *position) {
            self.tx.remove_assignment(&row).await?;
            self.tx.add_assignment(&Assignment { position, ..row }).await?;
            changed = true;
        }
        let message = if changed { "Reordered the rules" } else { "The rules are in order" };
        Ok(Outcome::new(Action::Arrange, changed, message.into()))
    }

    async fn assign_entry(&self, entry: &Entry, assign: &Assign, target: &Target) -> Result<Outcome> {
        let key = &entry.id.key;
        let (mut same, others): (Vec<_>, Vec<_>) = (self.visible_rows(key).await?.into_iter())
            .partition(|row| (row.owner, &row.reach, &row.target) == (self.owner, &assign.reach, target));
        let old = same.pop();
        let kept = old.as_ref().filter(|old| old.entry == entry.id).map(|old| old.terms);
        let mut row = Assignment {
            owner: self.owner,
            reach: assign.reach.clone(),
            entry: entry.id.clone(),
            target: target.clone(),
            terms: assign.terms.or(kept).unwrap_or_default(),
            position: old.as_ref().map_or(0, |old| old.position),
        };
        if let Some(pin) = row.terms.pin {
            self.version(entry, pin).await?;
        }
        old.iter().chain([&row]).try_for_each(|row| self.guard_row(row, &others))?;

        let moved_to = match &assign.before {
            Some(next) => self.position_before(&row, next).await?,
            None => None,
        };
        let changed = moved_to.is_some() || old.as_ref() != Some(&row);
        if changed {
            if let Some(old) = &old {
                self.tx.remove_assignment(old).await?;
            }
            if let Some(position) = moved_to {
                self.tx.open_position(self.owner, &row.reach, position).await?;
                row.position = position;
            } else if old.is_none() && key.entry_kind().is_ordered() {
                row.position = self.tx.last_position(self.owner, &row.reach).await? + 1;
            }
            self.tx.add_assignment(&row).await?;
        }
        let message =
            if changed { format!("Assigned {key} ({row})") } else { format!("{key} is already assigned ({row})") };
        let mut outcome = Outcome::new(Action::Assign, changed, message).about(entry);
        if entry.state != State::Live {
            outcome.warn(format!("{key} is not projected while it is {}", entry.state), make_live(entry));
        }
        outcome.warnings.extend(warnings(entry, &row, &others));
        Ok(outcome)
    }

    /// Where the row must go to stand right before `next`, unless it already does.
    async fn position_before(&self, row: &Assignment, next: &Name) -> Result<Option<u32>> {
        if !row.entry.key.entry_kind().is_ordered() {
            return Err(Error::usage(format!("only rules have an order, and {} is not one", row.entry.key)));
        }
        let query = AssignmentQuery::in_scope(self.owner, row.reach.clone());
        let rows = Page::all(|paging| self.tx.assignments(self.owner, &query, paging)).await?;
        let rules = || rows.iter().filter(|other| other.entry.key.is(row.entry.key.entry_kind()));
        let position = rules().filter(|other| other.entry.key.name == *next).map(|other| other.position).min();
        let position = position.ok_or_else(|| {
            Error::not_found(format!("no rule named `{next}` is assigned in that cell")).remedy(
                NextStep::ListApplying.tail(" to see the rules; project rules always come before org-wide ones"),
            )
        })?;
        let previous = rules().map(|other| other.position).filter(|other| *other < position).max();
        Ok((previous != Some(row.position) && position != row.position).then_some(position))
    }

    /// The target with its harness by its proper name.
    async fn check_cell(&self, reach: &Reach, target: &Target) -> Result<Target> {
        if let Some(project) = reach.project() {
            require_project(&*self.tx, project).await?;
        }
        let harness = target.harness.as_ref().map(|name| self.harnesses.find(name.as_str())).transpose()?;
        Ok(Target { harness: harness.map(|harness| harness.id().clone()), surface: target.surface })
    }

    fn guard_row(&self, row: &Assignment, others: &[Assignment]) -> Result<()> {
        row.reserved_as(others).map_or(Ok(()), |act| self.caller.must_manage(act))
    }

    async fn entries_of(&self, subject: &Subject) -> Result<Vec<Entry>> {
        let (pack, profile) = match subject {
            Subject::Entry(selector) => return Ok(vec![self.find(selector).await?]),
            Subject::Pack(pack, profile) => (pack, profile),
        };
        let query = EntryQuery { pack: Some(pack.clone()), kinds: Some(self.kinds.clone()), ..EntryQuery::default() };
        let mut listed = Page::all(|paging| self.tx.entries(self.owner, &query, paging)).await?;
        if listed.is_empty() {
            return Err(Error::not_found(format!("no entry is in a pack named `{pack}`"))
                .remedy(NextStep::ListEntries.tail(" to see the packs")));
        }
        listed.retain(|item| profile.is_none_or(|profile| profile.meets(&item.version.content.requires)));
        // A person's own entry is listed after the org's of the same name, and takes its place.
        let by_key: BTreeMap<_, _> = listed.into_iter().map(|item| (item.entry.id.key.clone(), item.entry)).collect();
        Ok(by_key.into_values().collect())
    }
}

fn warnings(entry: &Entry, row: &Assignment, others: &[Assignment]) -> Vec<String> {
    let key = &entry.id.key;
    let mut warnings = Vec::new();
    if entry.project_only && row.reach == Reach::Everywhere && !row.terms.off {
        warnings.push(format!("{key} is marked project-only, so `doctor` fails while it is assigned everywhere"));
    }
    if !row.terms.enforced && others.iter().any(|other| row.replaces_enforced(other)) {
        warnings.push(format!("this row replaces the enforced org-wide row for {key} in this project"));
    }
    let opted_out = others.iter().filter(|other| !other.terms.enforced && other.replaces_enforced(row));
    let projects = text::some_of(opted_out.filter_map(|other| other.reach.project()));
    if !projects.is_empty() {
        warnings.push(format!("a project row replaces this enforced row, so {key} is not enforced in: {projects}"));
    }
    if let Some(other) = row.overruled_by(others) {
        warnings.push(format!("the org's row for {key} ({other}) overrules this one where it applies"));
    }
    warnings
}
