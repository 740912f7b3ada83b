//! Adopting what a repository already holds. This is the only way that a user's file becomes ours.

mod adopt;
mod rebind;
mod rules;
mod search;

use std::collections::BTreeSet;

use serde_json::Value;

use super::ledger::Ledger;
use super::{Area, Checkout, SyncOptions, Synced, other_library};
use crate::harness::{Place, RepoFacts};
use crate::library::{Applied, Assign, Change, Effect, Identity, Library, Publish};
use crate::model::{EntryKey, Fingerprint, Name, Owner, Reach, Target, Terms};
use crate::projection::{Holder, Spot};
use crate::record::{Locked, Record};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Also adopts skills, MCP servers and subagents.
    pub all: bool,
    /// Rebuilds the entries of a lock that names another library.
    pub rebind: bool,
    pub dry_run: bool,
}

#[derive(Default)]
#[non_exhaustive]
pub struct Imported {
    /// What goes into the library, and where it was found.
    pub adoptions: Vec<(EntryKey, Vec<Place>)>,
    /// The rules whose sections were removed.
    pub removals: Vec<EntryKey>,
    /// What stays as it is, unmanaged, and why.
    pub left: Vec<String>,
    pub notices: Vec<String>,
    /// `None` for a dry run.
    pub applied: Option<Applied>,
    pub synced: Option<Synced>,
}

/// An import while it is being worked out.
struct Intake<'a> {
    checkout: &'a Checkout,
    library: &'a dyn Library,
    options: ImportOptions,
    org: Name,
    project: Name,
    ledger: &'a Ledger,
    facts: &'a RepoFacts,
    /// The lock of another library, whose entries are being rebuilt.
    foreign: Option<&'a Record>,
    changes: Vec<Change>,
    settings: Vec<(&'static str, Option<Value>)>,
    adopted: Vec<(Holder, Spot, Fingerprint)>,
    /// Copies under names that no record can hold. They go once the entry is written in its proper place.
    moved: Vec<(Holder, Place, Fingerprint)>,
    report: Imported,
}

impl Checkout {
    /// Publishes AGENTS.md, or the edits made to it, and syncs. A refusal changes nothing.
    pub async fn import(&self, library: &dyn Library, options: ImportOptions) -> Result<Imported> {
        let _guard = self.tree.lock(Area::Project, !options.dry_run)?;
        let project = self.project()?;
        if self.settings()?.overlay {
            return Err(Error::conflict("an overlay changes no tracked file, so it cannot adopt one")
                .hint("run `flicker harness sync --no-overlay` first, or `flicker harness rule add NAME FILE`"));
        }
        let ledger = self.project_ledger()?;
        let Identity { org, library_id, .. } = library.whoami(Owner::Org).await?;
        let foreign = ledger.lock().filter(|lock| lock.library_id != library_id);
        if let Some(lock) = foreign.filter(|_| !options.rebind) {
            return Err(other_library(&lock.library_id));
        }
        let (facts, _) = self.facts(&ledger);
        let mut intake = Intake {
            checkout: self,
            library,
            options,
            org,
            project,
            ledger: &ledger,
            facts: &facts,
            foreign,
            changes: Vec::new(),
            settings: Vec::new(),
            adopted: Vec::new(),
            moved: Vec::new(),
            report: Imported::default(),
        };
        match foreign {
            Some(lock) => intake.rebuild_rules(lock).await?,
            None => intake.take_document().await?,
        }
        if options.all || foreign.is_some() {
            intake.take_the_rest().await?;
        }
        if options.dry_run { Ok(intake.report) } else { intake.carry_out().await }
    }
}

impl Intake<'_> {
    async fn carry_out(mut self) -> Result<Imported> {
        let checkout = self.checkout;
        for change in &mut self.changes {
            if let Change::Publish(publish) = change {
                checkout.record_citations(publish);
            }
        }
        self.changes.insert(0, Change::AddProject(self.project.clone()));
        let mut applied = self.library.apply(Owner::Org, self.changes).await?;
        applied.outcomes.retain(|outcome| outcome.changed);
        if self.report.applied.insert(applied).effect != Effect::Applied {
            return Ok(self.report);
        }
        checkout.change_settings(&self.settings)?;

        let rebuilt: BTreeSet<&EntryKey> = self.report.adoptions.iter().map(|(key, _)| key).collect();
        let locked =
            self.foreign.into_iter().flat_map(|lock| &lock.entries).filter(|locked| !super::guide::is_guide(locked));
        let released = locked.map(|locked| &locked.key).filter(|key| !rebuilt.contains(key)).cloned().collect();
        let options =
            SyncOptions { adopted: self.adopted, released, rebind: self.foreign.is_some(), ..SyncOptions::default() };
        let synced = checkout.sync_locked(std::future::ready(Ok(self.library)), &options).await?;

        let plan = &synced.survey.plan;
        let written: BTreeSet<&Place> =
            plan.written.values().flatten().map(|written| synced.survey.disk.real(&written.spot)).collect();
        self.moved.retain(|(holder, place, _)| {
            !plan.skipped.iter().any(|(_, skipped)| skipped == holder) && !written.contains(place)
        });
        checkout.remove_unchanged(self.moved.iter().map(|(_, place, print)| (place, *print)))?;
        Ok(Imported { synced: Some(synced), ..self.report })
    }

    fn reach(&self) -> Reach {
        Reach::Project(self.project.clone())
    }

    /// Publishes an entry and assigns it here, to the same harnesses as before if another library's lock names it.
    fn take(&mut self, publish: Publish, places: Vec<Place>) {
        let key = publish.key.clone();
        self.changes.push(Change::Publish(publish));
        let locked: Vec<&Locked> =
            self.foreign.into_iter().flat_map(|lock| &lock.entries).filter(|locked| locked.key == key).collect();
        let harnesses: BTreeSet<&Name> = locked.iter().flat_map(|locked| &locked.harnesses).collect();
        let targeted = self.foreign.is_some_and(|lock| !harnesses.is_empty() && harnesses.len() < lock.harnesses.len());
        let targets: Vec<Option<Name>> =
            if targeted { harnesses.into_iter().cloned().map(Some).collect() } else { vec![None] };
        let terms = locked.iter().any(|locked| locked.enforced).then(|| Terms { enforced: true, ..Terms::default() });
        for harness in targets {
            let target = Target { harness, surface: None };
            self.changes.push(Change::Assign(Assign { target, terms, ..Assign::new(&key, self.reach()) }));
        }
        self.report.adoptions.push((key, places));
    }
}
