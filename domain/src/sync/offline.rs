//! Compares the disk with the lockfile, without a library.

use std::collections::BTreeSet;

use super::approval::unapproved_by_lock;
use super::plan::{Exceptions, States, look_at, refuse_unmade_links};
use super::{Cause, Conflict, Layer, Lockfiles, Plan, Step, Survey, no_lock, project_lockfiles};
use crate::Result;
use crate::in_repo::{OwnEntries, PendingFiles, source_folder};
use crate::lockfile::{Lockfile, lock_path};
use crate::model::RelPath;
use crate::ports::Area;
use crate::projection::{Body, Wanted, Written};
use crate::workspace::{Settings, Workspace};

/// The plan that would restore what the lock records. It writes nothing at all.
pub(crate) fn check_offline(workspace: &Workspace) -> Result<Plan> {
    let _guard = workspace.tree.lock(Area::Project, false)?;
    let lockfiles = project_lockfiles(workspace)?;
    let lock = lockfiles.lock().ok_or_else(no_lock)?;
    lock.refuse_merged()?;
    let mut plan = plan_to_restore(workspace, lock, &lockfiles);
    plan.conflicts.extend(unapproved_by_lock(workspace, lock));
    if !lock.sources.is_empty() || workspace.tree.exists(&source_folder().into()) {
        let (settings, project) = (workspace.settings()?, workspace.project()?);
        let own = OwnEntries::read(workspace, &settings, &project, &PendingFiles::new())?;
        for source in own.changed_since(&lock.sources) {
            plan.conflicts.push(Conflict::in_library(
                Layer::Shared,
                source.key.clone(),
                source.path.clone().into(),
                Cause::SourceChanged,
            ));
        }
    }
    Ok(plan)
}

/// What [`check_offline`] gives for a fresh project, from the files that its survey has read, with
/// the files that a commit must hold for that. It is `None` if that check could fail, or if links
/// are involved.
pub(crate) fn check_surveyed(
    workspace: &Workspace,
    survey: &Survey,
) -> Option<(Plan, BTreeSet<RelPath>)> {
    let lock = survey.inputs.lockfiles.lock()?;
    if !survey.is_fresh() || survey.inputs.facts.overlay {
        return None;
    }
    let mut files = BTreeSet::from([lock_path(), Settings::path()]);
    for Written { destination, .. } in &lock.written {
        if *survey.disk.real(destination) != destination.place {
            return None;
        }
        files.insert(destination.place.in_project()?.clone());
    }
    let wanted = as_wanted(lock);
    let mut plan = Plan::make(
        &states_of(lock, &wanted),
        &survey.disk,
        &Exceptions::default(),
    );
    plan.conflicts.extend(unapproved_by_lock(workspace, lock));
    (plan.steps.is_empty() && plan.conflicts.is_empty()).then_some((plan, files))
}

/// The committed files that an overlay leaves alone, and that are no longer as their lock says.
pub(crate) fn committed_drift(workspace: &Workspace, lockfiles: &Lockfiles) -> Vec<Conflict> {
    let plan = plan_to_restore(
        workspace,
        &lockfiles.by_layer[&Layer::Shared].lockfile,
        lockfiles,
    );
    let steps = plan.steps.into_iter().map(
        |Step {
             layer,
             holder: group,
             spot: destination,
             real,
             ..
         }| Conflict {
            layer,
            holder: group,
            spot: destination,
            real,
            cause: Cause::Committed,
            found: None,
            is_in_repo: false,
        },
    );
    steps
        .chain(plan.conflicts.into_iter().map(|conflict| Conflict {
            cause: Cause::Committed,
            ..conflict
        }))
        .collect()
}

/// Plans a sync in which the wanted state is exactly what the lockfile records.
fn plan_to_restore(workspace: &Workspace, lock: &Lockfile, lockfiles: &Lockfiles) -> Plan {
    let wanted = as_wanted(lock);
    let states = states_of(lock, &wanted);
    let mut disk = look_at(workspace, &states, lockfiles, Default::default());
    let plan = Plan::make(&states, &disk, &Exceptions::default());
    if refuse_unmade_links(workspace, &plan, &mut disk) {
        Plan::make(&states, &disk, &Exceptions::default())
    } else {
        plan
    }
}

fn as_wanted(lock: &Lockfile) -> Vec<Wanted> {
    (lock.written.iter().cloned())
        .map(|written| Wanted {
            holder: written.group,
            spot: written.destination,
            body: Body::Stored,
            print: written.fingerprint,
            executable: written.executable,
        })
        .collect()
}

fn states_of<'a>(lock: &'a Lockfile, wanted: &'a [Wanted]) -> [States<'a>; 1] {
    [States {
        layer: Layer::Shared,
        wanted,
        written: &lock.written,
        intended: &[],
    }]
}
