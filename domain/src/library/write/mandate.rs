//! Setting dates for enforcement, requiring versions and revoking them.

use std::collections::BTreeSet;

use super::Writer;
use crate::library::{
    Action, EntryMandates, MandateChange, Outcome, RequiredVersion, Revocation, VersionDigests,
};
use crate::model::{
    Assignment, Content, DAY_SECONDS, Date, Entry, EntryId, EntryKey, Name, Owner, Reach, Selector,
    State, Target, Terms,
};
use crate::{Error, NextStep, Result, limits, text};

/// How long locked projects have to take up an enforced assignment, unless the org names a date.
const GRACE_SECONDS: i64 = 14 * DAY_SECONDS;

/// All that the org has under one kind and name.
struct Subject {
    /// `None` if the entry has been deleted.
    entry: Option<Entry>,
    /// The versions of the present entry, oldest first.
    versions: Vec<VersionDigests>,
    mandates: EntryMandates,
}

impl Writer<'_> {
    pub(in crate::library) async fn change_mandate(
        &self,
        change: &MandateChange,
    ) -> Result<Outcome> {
        self.must_manage_org("enforce, require or revoke an entry")?;
        let (action, selector) = match change {
            MandateChange::Enforce { entry, .. } => (Action::Assign, entry),
            MandateChange::Require { entry, .. } | MandateChange::LiftRequirement { entry } => {
                (Action::Require, entry)
            }
            MandateChange::Revoke { entry, .. } | MandateChange::LiftRevocation { entry, .. } => {
                (Action::Revoke, entry)
            }
        };
        let mut subject = self.subject(selector).await?;
        let before = subject.mandates.clone();
        let key = &before.key;
        let mut warnings = Vec::new();
        let message = match change {
            MandateChange::Enforce {
                reach, target, by, ..
            } => {
                let assignment = self.enforced_assignment(key, reach, target).await?;
                subject.mandates.set_deadline(&assignment, Some(*by));
                format!("{key} ({assignment}) binds locked projects from {by}")
            }
            MandateChange::Require { by, .. } => {
                let mut assignments = self.own_assignments(key).await?;
                if let Some(entry) = &subject.entry {
                    assignments = self.for_each_project(entry, assignments).await?;
                }
                warnings.extend(exemptions(&assignments, subject.versions.len() as u32));
                warnings.extend(subject.doubts_about(*by, Date::at(self.tx.now())));
                subject.require(*by, &assignments)
            }
            MandateChange::LiftRequirement { .. } => match subject.mandates.required.take() {
                Some(_) => format!("Lifted the requirement of {key}"),
                None => format!("{key} is not required"),
            },
            MandateChange::Revoke {
                version, reason, ..
            } => subject.revoke(*version, reason)?,
            MandateChange::LiftRevocation { version, .. } => subject.lift_revocation(*version)?,
        };
        let changed = subject.mandates != before;
        if changed {
            self.tx.put_mandates(&subject.mandates).await?;
        }
        let entry = Some(EntryId {
            owner: Owner::Org,
            key: key.clone(),
        });
        Ok(Outcome {
            entry,
            version: subject.entry.map(|entry| entry.latest),
            warnings,
            ..Outcome::new(action, changed, message)
        })
    }

    /// The day from which what is enforced today binds locked projects, unless the org names
    /// another.
    pub(super) fn end_of_grace(&self) -> Date {
        Date::at(self.tx.now() + GRACE_SECONDS)
    }

    /// Sets or removes the day from which an enforced assignment binds. Returns whether it changed.
    pub(super) async fn set_deadline(
        &self,
        assignment: &Assignment,
        by: Option<Date>,
    ) -> Result<bool> {
        let mut mandates = self.mandates_of(&assignment.entry.key).await?;
        let changed = mandates.deadline_of(assignment) != by;
        if changed {
            mandates.set_deadline(assignment, by);
            self.tx.put_mandates(&mandates).await?;
        }
        Ok(changed)
    }

    /// Keeps the digests of an org entry that is about to be deleted, since locks may still name
    /// them.
    pub(super) async fn remember_deleted(&self, entry: &Entry) -> Result<()> {
        if entry.id.owner != Owner::Org {
            return Ok(());
        }
        let mut mandates = self.mandates_of(&entry.id.key).await?;
        mandates
            .deleted
            .extend(self.digests_of(&entry.id.key).await?);
        self.tx.put_mandates(&mandates).await
    }

    /// Warns where a pin or an opt-out, just assigned, goes against a requirement.
    pub(super) async fn warn_of_requirements(
        &self,
        terms: Terms,
        outcomes: &mut [Outcome],
    ) -> Result<()> {
        if self.owner != Owner::Org || !(terms.off || terms.pin.is_some()) {
            return Ok(());
        }
        for outcome in outcomes.iter_mut().filter(|outcome| outcome.changed) {
            let Some(EntryId { key, .. }) = &outcome.entry else {
                continue;
            };
            if let Some(RequiredVersion { version, by, .. }) = self.mandates_of(key).await?.required
                && (terms.off || terms.pin < Some(version))
            {
                outcome.warnings.push(format!(
                    "the org requires v{version} of {key} from {by}, and this exempts the projects \
                     that it reaches once they have upgraded"
                ));
            }
        }
        Ok(())
    }

    pub(super) async fn refuse_revoked(&self, key: &EntryKey, content: &Content) -> Result<()> {
        if self.owner != Owner::Org {
            return Ok(());
        }
        match self.mandates_of(key).await?.revocation(content.digest()) {
            Some(Revocation { version, reason }) => Err(Error::conflict(format!(
                "this content was revoked as v{} of {key}: {reason}",
                version.number
            ))
            .remedy(
                NextStep::LiftRevocation
                    .on(key)
                    .lead("publish other content, or "),
            )),
            None => Ok(()),
        }
    }

    async fn mandates_of(&self, key: &EntryKey) -> Result<EntryMandates> {
        let named = self
            .tx
            .mandates_named(std::slice::from_ref(&key.name))
            .await?;
        let own = named.into_iter().find(|mandates| mandates.key == *key);
        Ok(own.unwrap_or_else(|| EntryMandates::new(key.clone())))
    }

    async fn digests_of(&self, key: &EntryKey) -> Result<Vec<VersionDigests>> {
        let named = self
            .tx
            .versions_named(Owner::Org, std::slice::from_ref(&key.name))
            .await?;
        let own = named.iter().filter(|(id, _)| id.key == *key);
        Ok(own
            .map(|(_, version)| VersionDigests::of(version))
            .collect())
    }

    /// Finds the org's entry that a selector names, even if it has been deleted.
    async fn subject(&self, selector: &Selector) -> Result<Subject> {
        let names = std::slice::from_ref(&selector.name);
        let entries = self.tx.entries_named(Owner::Org, names).await?;
        let mut ids: Vec<EntryId> = entries.iter().map(|entry| entry.id.clone()).collect();
        for mandates in self.tx.mandates_named(names).await? {
            ids.push(EntryId {
                owner: Owner::Org,
                key: mandates.key,
            });
        }
        ids.retain(|id| self.kinds.has_kind_of(&id.key));
        let id = selector.pick(ids, |id| id)?;
        Ok(Subject {
            versions: self.digests_of(&id.key).await?,
            mandates: self.mandates_of(&id.key).await?,
            entry: entries.into_iter().find(|entry| entry.id == id),
        })
    }

    async fn enforced_assignment(
        &self,
        key: &EntryKey,
        reach: &Reach,
        target: &Target,
    ) -> Result<Assignment> {
        let (reach, target) = self.check_scope(reach, target).await?;
        let mut assignments = self.own_assignments(key).await?.into_iter();
        let found = assignments.find(|assignment| {
            assignment.terms.enforced && assignment.reach == reach && assignment.target == target
        });
        found.ok_or_else(|| {
            Error::not_found(format!("{key} has no enforced assignment in that scope"))
                .remedy(NextStep::ShowEntry.on(key))
        })
    }
}

impl Subject {
    /// What may be a slip in requiring the latest version by this day.
    fn doubts_about(&self, by: Date, today: Date) -> Vec<String> {
        let mut doubts = Vec::new();
        if by < today {
            doubts.push(format!(
                "{by} has passed, so each project that is behind is overdue now"
            ));
        }
        if let Some(latest) = self.versions.last()
            && self.mandates.revocation(latest.content).is_some()
        {
            let number = latest.number;
            doubts.push(format!(
                "v{number} is revoked, so no project gets it; publish a later one"
            ));
        }
        doubts
    }

    fn require(&mut self, by: Date, assignments: &[Assignment]) -> String {
        let mut required = RequiredVersion::new(by);
        let latest = self.versions.last().or(self.mandates.deleted.last());
        required.version = latest.map_or(0, |version| version.number);
        required.ordinal = (self.mandates.deleted.len() + self.versions.len()) as u32;
        if self
            .entry
            .as_ref()
            .is_some_and(|entry| entry.state == State::Live)
        {
            let is_given = |reach: &Reach| {
                assignments
                    .iter()
                    .any(|assignment| assignment.reach == *reach && !assignment.terms.off)
            };
            required.is_everywhere = is_given(&Reach::Everywhere);
            let mut exceptions = BTreeSet::new();
            for Assignment { reach, target, .. } in assignments {
                // An assignment for one harness or surface leaves the org-wide one to the others.
                let is_partial = required.is_everywhere && *target != Target::default();
                if is_given(reach) != required.is_everywhere && !is_partial {
                    exceptions.extend(reach.project().cloned());
                }
            }
            required.exceptions = exceptions.into_iter().collect();
        }
        let key = &self.mandates.key;
        let message = if required.is_everywhere || !required.exceptions.is_empty() {
            format!(
                "Locked projects must have v{} of {key}, or a later one, from {by}",
                required.version
            )
        } else {
            format!("Locked projects must have dropped {key} by {by}")
        };
        self.mandates.required = Some(required);
        message
    }

    fn revoke(&mut self, number: Option<u32>, reason: &str) -> Result<String> {
        limits::REMARK_BYTES.check("the reason", reason.len())?;
        let reason = text::single_spaced(reason);
        if reason.is_empty() {
            return Err(Error::usage(
                "a revocation needs a reason, which every check will show",
            ));
        }
        let chosen = self.chosen(number)?;
        for version in &chosen {
            let revocations = &mut self.mandates.revocations;
            let revocation = Revocation::new(version.clone(), reason.clone());
            match revocations.iter_mut().find(|old| old.version == *version) {
                Some(old) => *old = revocation,
                None => revocations.push(revocation),
            }
        }
        Ok(format!(
            "Revoked {} of {}: {reason}",
            labels(&chosen),
            self.mandates.key
        ))
    }

    fn lift_revocation(&mut self, number: Option<u32>) -> Result<String> {
        let mut chosen = self.chosen(number)?;
        chosen.retain(|version| self.mandates.revocation(version.content).is_some());
        self.mandates.revocations.retain(|revocation| {
            chosen
                .iter()
                .all(|version| version.content != revocation.version.content)
        });
        let key = &self.mandates.key;
        if chosen.is_empty() {
            Ok(format!("That content of {key} is not revoked"))
        } else {
            Ok(format!(
                "Lifted the revocation of {} of {key}",
                labels(&chosen)
            ))
        }
    }

    /// The latest version that has had this number, with any other of the same content. Without a
    /// number, all versions.
    fn chosen(&self, number: Option<u32>) -> Result<Vec<VersionDigests>> {
        let mut all = [&self.mandates.deleted[..], &self.versions].concat();
        let Some(number) = number else { return Ok(all) };
        let key = &self.mandates.key;
        let named = all
            .iter()
            .rfind(|version| version.number == number)
            .ok_or_else(|| {
                Error::not_found(format!("{key} has never had a version {number}"))
                    .remedy(NextStep::ShowHistory.on(key))
            })?;
        let content = named.content;
        all.retain(|version| version.content == content);
        Ok(all)
    }
}

fn labels(versions: &[VersionDigests]) -> String {
    text::some_of(
        versions
            .iter()
            .map(|version| format!("v{}", version.number)),
    )
}

/// Names the projects that a requirement of the `latest` version does not reach.
fn exemptions(assignments: &[Assignment], latest: u32) -> Vec<String> {
    let mut exempt = Vec::new();
    for Assignment { reach, terms, .. } in assignments {
        let projects = reach.project().map_or(
            "every project without an assignment of its own",
            Name::as_str,
        );
        if terms.off {
            exempt.push(format!("{projects} is exempt, since it has opted out"));
        } else if let Some(pin) = terms.pin.filter(|pin| *pin != latest) {
            exempt.push(format!(
                "{projects} is exempt, since it is pinned to v{pin}"
            ));
        }
    }
    exempt.dedup();
    exempt
}
