//! Compares the disk with the lockfile, without a library.

use super::approval::unapproved_by_lock;
use super::plan::{Exceptions, States, look_at, refuse_unmade_links};
use super::{Cause, Conflict, Layer, Lockfiles, Plan, Step, no_lock, project_lockfiles};
use crate::Result;
use crate::in_repo::{OwnEntries, PendingFiles, source_folder};
use crate::lockfile::Lockfile;
use crate::ports::Area;
use crate::projection::{Body, Wanted};
use crate::workspace::Workspace;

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
    let wanted: Vec<Wanted> = (lock.written.iter().cloned())
        .map(|written| Wanted {
            holder: written.group,
            spot: written.destination,
            body: Body::Stored,
            print: written.fingerprint,
            executable: written.executable,
        })
        .collect();
    let states = [States {
        layer: Layer::Shared,
        wanted: &wanted,
        written: &lock.written,
        intended: &[],
    }];
    let mut disk = look_at(workspace, &states, lockfiles, Default::default());
    let plan = Plan::make(&states, &disk, &Exceptions::default());
    if refuse_unmade_links(workspace, &plan, &mut disk) {
        Plan::make(&states, &disk, &Exceptions::default())
    } else {
        plan
    }
}
