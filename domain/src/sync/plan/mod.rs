//! The fourth step of a sync: deciding what to do about each file and config key.

mod compare;
mod configs;
mod conflict;
mod decide;
mod disk;
mod earlier_forms;
mod edited_hooks;
mod excludes;
mod links;
mod lockfiles;
mod look;
mod lost;
mod positions;
mod recognize;
mod recover;
mod spelling;
mod unavailable;

use std::collections::BTreeMap;

use super::offline::committed_drift;
use super::project::Layers;
use super::{Inputs, SyncOptions};
use crate::Result;
use crate::library::Library;
use crate::lockfile::{Lockfile, lock_path};
use crate::model::EntryKey;
use crate::ports::PendingLook;
use crate::projection::Written;
use crate::workspace::Workspace;
use configs::{Scaffolds, plan_rewrites};
use earlier_forms::find_earlier_forms;
use edited_hooks::{add_edited_hooks, needed_by_edited_hooks};
use excludes::{find_unignorable, plan_excludes};
use links::find_spared;
use lockfiles::next_lockfiles;
use look::{read_disk, refuse_oversized};
use lost::lost_versions;
use recognize::recognize_published;
use spelling::settle_spellings;

pub use compare::{Drift, Layer, Plan, Step};
pub(crate) use compare::{Exceptions, States};
pub(crate) use configs::{MADE_FILE, Rewrite, is_bare, look_at_config, scaffolds_of};
pub use conflict::{Cause, Conflict};
pub(crate) use disk::{Disk, found_value};
pub(crate) use excludes::Excludes;
pub(crate) use links::{refuse_unmade_links, spared_notice, unmade_link};
pub(crate) use look::look_at;
pub(crate) use lost::{Lost, lost_personal};
pub(crate) use recover::rules_in_document;

/// A plan, with the other changes that follow from it.
pub(crate) struct Planned {
    pub(crate) plan: Plan,
    pub(crate) disk: Disk,
    pub(crate) rewrites: Vec<Rewrite>,
    /// Each layer's next lockfile and its text. `None` removes the lockfile.
    pub(crate) new_lockfiles: BTreeMap<Layer, Option<(Lockfile, String)>>,
    pub(crate) excludes: Excludes,
    pub(crate) lost: Vec<Lost>,
}

/// A plan, and what it was made from.
///
/// The first comparison needs only digests, and is nearly always final. Each later check costs
/// more, so it looks only at what the plan so far would change. If it finds something, the
/// comparison is made once more with that finding.
struct Planner<'a> {
    workspace: &'a Workspace,
    inputs: &'a Inputs,
    states: Vec<States<'a>>,
    disk: Disk,
    exceptions: Exceptions,
    plan: Plan,
}

#[tracing::instrument(level = "debug", skip_all)]
pub(crate) async fn plan(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &Inputs,
    layers: &Layers,
    files_read_ahead: Option<Box<dyn PendingLook>>,
    options: &SyncOptions,
) -> Result<Planned> {
    let mut planner = Planner::compare(workspace, inputs, layers, files_read_ahead, options)?;
    planner.examine_conflicts(library, options.force).await?;
    let mut lost = planner
        .keep_what_should_stay(library, layers, options.force)
        .await?;
    planner.refuse_what_git_would_see();
    let (rewrites, scaffolds) = planner.edit_configs(options.force);

    let Planner { mut plan, disk, .. } = planner;
    if !options.adopted.is_empty()
        && let Some(written) = plan.written.get_mut(&Layer::Shared)
    {
        // An imported copy that could not be moved may be at a path that a lockfile may not name.
        Written::retain_recordable(written, &workspace.harnesses, &workspace.machine.homes);
    }
    let lockfiles = next_lockfiles(layers, inputs, &plan, scaffolds);
    let excludes = plan_excludes(workspace, inputs, &plan, &disk)?;
    if let Some(lock) = inputs.frozen_lock() {
        plan.conflicts
            .extend(committed_drift(workspace, &inputs.lockfiles));
        plan.conflicts.extend(committed_revocations(inputs, lock));
    }
    let unavailable = unavailable::conflicts(inputs, &plan, &disk, options.offline)?;
    plan.conflicts.extend(unavailable);
    mark_own_output(&mut plan, inputs);
    lost.extend(inputs.lost.iter().cloned());
    plan.conflicts.extend(library_conflicts(
        inputs,
        if options.force { &[] } else { &lost },
    ));
    Ok(Planned {
        plan,
        disk,
        rewrites,
        new_lockfiles: lockfiles,
        excludes,
        lost,
    })
}

impl<'a> Planner<'a> {
    /// Reads the disk and makes the first plan.
    fn compare(
        workspace: &'a Workspace,
        inputs: &'a Inputs,
        layers: &'a Layers,
        files_read_ahead: Option<Box<dyn PendingLook>>,
        options: &SyncOptions,
    ) -> Result<Self> {
        let states = layers.states(inputs);
        let seen = files_read_ahead
            .map(PendingLook::finish)
            .unwrap_or_default();
        let mut disk = read_disk(workspace, &states, inputs, seen.into_iter().collect());
        refuse_oversized(&states, &mut disk);
        settle_spellings(workspace, &states, &mut disk);

        let mut exceptions = Exceptions {
            spared: find_spared(workspace, &states, inputs, &disk),
            ..Exceptions::default()
        };
        for (_, destination, fingerprint) in &options.adopted {
            let real = destination.at(workspace.tree.resolve(&destination.place)?);
            exceptions.recognized.insert((real, *fingerprint));
        }
        exceptions.held.extend(
            inputs
                .set_aside
                .iter()
                .flat_map(|key| inputs.groups_of(key)),
        );
        // Revoked content goes even if it has been edited. The edit is saved in a backup.
        exceptions
            .forced
            .extend(inputs.revoked().flat_map(|key| inputs.groups_of(key)));
        if !exceptions.removes_edited_hooks(options.force) {
            exceptions.held_in_layer.extend(
                states
                    .iter()
                    .flat_map(|states| needed_by_edited_hooks(states, &disk)),
            );
        }
        let plan = Plan::make(&states, &disk, &exceptions);
        Ok(Self {
            workspace,
            inputs,
            states,
            disk,
            exceptions,
            plan,
        })
    }

    fn compare_again(&mut self) {
        self.plan = Plan::make(&self.states, &self.disk, &self.exceptions);
    }

    /// Plans again after a closer look at the conflicts. What looks like an edit may be content
    /// that the library once published, or a link that git checked out as a plain file.
    async fn examine_conflicts(&mut self, library: &dyn Library, force: bool) -> Result<()> {
        if self.plan.conflicts.is_empty() {
            return Ok(());
        }
        refuse_unmade_links(self.workspace, &self.plan, &mut self.disk);
        let published = recognize_published(
            self.workspace,
            library,
            self.inputs,
            &self.disk,
            &self.plan.conflicts,
        )
        .await?;
        self.exceptions.recognized.extend(published);
        self.exceptions.force = force;

        self.compare_again();
        Ok(())
    }

    /// Keeps files in an earlier release's form, and versions that the library has lost. Returns
    /// the latter.
    async fn keep_what_should_stay(
        &mut self,
        library: &dyn Library,
        layers: &Layers,
        force: bool,
    ) -> Result<Vec<Lost>> {
        let (workspace, inputs) = (self.workspace, self.inputs);
        let lost = lost_versions(workspace, library, inputs, &self.plan, &self.disk).await?;
        if !force {
            self.exceptions
                .held
                .extend(lost.iter().flat_map(|lost| inputs.groups_of(&lost.key)));
        }
        self.exceptions.earlier_forms =
            find_earlier_forms(workspace, layers, inputs, &self.plan, &self.disk);
        if !lost.is_empty() || !self.exceptions.earlier_forms.is_empty() {
            self.compare_again();
        }
        Ok(lost)
    }

    /// Turns each overlay or personal write that git would not ignore into a conflict.
    fn refuse_what_git_would_see(&mut self) {
        let exposed = find_unignorable(self.workspace, &self.plan, self.inputs);
        for (real, reason) in &exposed {
            self.disk.refuse(real, reason);
        }
        if !exposed.is_empty() {
            self.compare_again();
        }
    }

    /// Works out the new text of each config file. One that cannot take its edits becomes a
    /// conflict.
    fn edit_configs(&mut self, force: bool) -> (Vec<Rewrite>, Scaffolds) {
        let force = self.exceptions.removes_edited_hooks(force);
        // A refused file is not edited again, so there is at most one more round for each config
        // file.
        loop {
            for states in &self.states {
                add_edited_hooks(&mut self.plan, states, &self.disk, force);
            }
            let mut scaffolds = scaffolds_of(&self.inputs.lockfiles);
            match plan_rewrites(
                self.workspace,
                &self.plan,
                &self.states,
                &self.disk,
                &mut scaffolds,
            ) {
                Ok(rewrites) => return (rewrites, scaffolds),
                Err((real, reason)) => self.disk.refuse(&real, &reason),
            }
            self.compare_again();
        }
    }
}

/// Returns a conflict for each revoked entry that an overlay would leave in the committed files.
fn committed_revocations(inputs: &Inputs, lock: &Lockfile) -> Vec<Conflict> {
    inputs
        .revoked()
        .filter(|key| lock.entries.iter().any(|locked| locked.key == **key))
        .map(|key| {
            Conflict::in_library(
                Layer::Shared,
                key.clone(),
                lock_path().into(),
                Cause::Revoked,
            )
        })
        .collect()
}

/// Returns a conflict for each entry that the library has damaged or lost.
fn library_conflicts(inputs: &Inputs, lost: &[Lost]) -> Vec<Conflict> {
    let damaged = inputs
        .damaged
        .iter()
        .map(|(layer, key)| (*layer, key, Cause::Damaged));
    let lost = lost
        .iter()
        .map(|lost| (lost.layer, &lost.key, lost.cause(inputs)));
    let conflict = |(layer, key, cause): (Layer, &EntryKey, Cause)| {
        let on_disk = inputs.lockfiles.by_layer.get(&layer).or(inputs
            .lockfiles
            .by_layer
            .values()
            .next())?;
        Some(Conflict::in_library(
            layer,
            key.clone(),
            on_disk.path.clone(),
            cause,
        ))
    };
    damaged.chain(lost).filter_map(conflict).collect()
}

/// Notes which conflicts are in output of the repository's own entries, whose edits go back into
/// their sources.
fn mark_own_output(plan: &mut Plan, inputs: &Inputs) {
    let Some(lock) = inputs.lockfiles.lock() else {
        return;
    };
    for conflict in plan
        .conflicts
        .iter_mut()
        .filter(|conflict| conflict.layer == Layer::Shared)
    {
        conflict.is_in_repo = lock.has_own_entry_in(&conflict.holder);
    }
}
