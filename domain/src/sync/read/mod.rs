//! The first step of a sync: reading the settings, the lockfiles, the library's assignments and the
//! repository's facts.

mod ahead;
mod committed;
mod contents;
mod facts;
mod inputs;
mod lock_checks;
mod lockfiles;
mod own_entries;
mod own_skill;
mod personal_cache;
mod user_folders;

use std::collections::BTreeSet;

use super::follow::{self, Following, Upgrade};
use super::plan::rules_in_document;
use super::{Layer, SyncOptions};
use crate::formats::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::in_repo::OwnEntries;
use crate::library::{Library, NO_LIBRARY, NoLibrary, Snapshot};
use crate::model::{EntryKind, Name, OrgAssignments, Owner, Surface};
use crate::ports::Ignoring;
use crate::projection::Ownership;
use crate::workspace::{Settings, SettingsFile, Workspace, unbound};
use crate::{Error, ErrorKind, NextStep, Result, kinds};
use ahead::{ProjectState, ReadAhead};
use committed::settle_committed;
use facts::{add_imports_of, add_tracking};
use lock_checks::refuse_unknown_kinds;
use lockfiles::user_lockfiles;
use own_entries::source_warnings;
use own_skill::add_own_skill;
use personal_cache::refresh_cache;
use user_folders::leave_project_entries;

pub(crate) use contents::{REPAIR, damaged_message, fetch_available, fetch_missing, needs_any};
pub(crate) use facts::{ownership, read_facts};
pub(crate) use inputs::Inputs;
pub use lock_checks::other_library;
pub(crate) use lock_checks::{no_lock, refuse_other_library};
pub(crate) use lockfiles::{Lockfiles, locked_library_id, project_lockfiles, tracked_local_files};
pub use own_skill::GUIDE_SKILL;
pub(crate) use own_skill::is_earlier_own_skill;
pub(crate) use own_skill::is_guide;

/// Reads a sync's inputs. It starts on the project, which must already be locked, before it waits
/// for the library to open.
#[tracing::instrument(level = "debug", skip_all)]
pub(crate) async fn read<'a>(
    workspace: &Workspace,
    opening: impl Future<Output = Result<&'a dyn Library>>,
    options: &SyncOptions,
) -> Result<(&'a dyn Library, Inputs)> {
    let ahead = (!options.user).then(|| ReadAhead::start(workspace));
    let (mut settings, settings_file) = if options.user {
        Default::default()
    } else {
        workspace.settings_after(&options.settings)?
    };
    settings.overlay = options.overlay.unwrap_or(settings.overlay);
    if options.offline && (options.personal || options.user) {
        return Err(Error::usage("your own config cannot be fetched offline")
            .remedy(NextStep::StayInProject));
    }
    let is_detached = options.offline || (settings.has_no_library && !options.personal);
    let library = if is_detached {
        NoLibrary::get()
    } else {
        opening.await?
    };
    let inputs = read_inputs(
        workspace,
        library,
        (settings, settings_file),
        options,
        ahead,
    )
    .await?;
    Ok((library, inputs))
}

async fn read_inputs(
    workspace: &Workspace,
    library: &dyn Library,
    (settings, settings_file): (Settings, SettingsFile),
    options: &SyncOptions,
    ahead: Option<ReadAhead>,
) -> Result<Inputs> {
    let runtime = options.surface == Surface::Runtime;
    if runtime && (options.personal || options.user) {
        return Err(
            Error::usage("the runtime surface never includes personal config")
                .remedy(NextStep::StayInProject),
        );
    }
    let project = if !options.user {
        workspace.project.clone().or(settings.project.clone())
    } else {
        None
    };
    let view = if options.personal {
        Owner::Personal
    } else {
        Owner::Org
    };
    let mut blobs = Blobs::default();
    let snapshot = match (&project, options.user) {
        _ if settings.has_no_library => personal_snapshot(library, view, project.as_ref()).await?,
        (Some(_), _) if options.offline => {
            Snapshot::empty(locked_library_id(workspace).ok_or_else(no_lock)?)
        }
        (None, _) if options.offline => return Err(unbound()),
        (None, false) if !settings.guide && locked_library_id(workspace).is_none() => {
            return Err(unbound());
        }
        (None, false) => unbound_snapshot(workspace, library, view).await?,
        (Some(project), _) if !options.pending.is_empty() => {
            library
                .preview(project, &options.pending, &mut blobs)
                .await?
        }
        _ => library.snapshot(view, project.as_ref()).await?,
    };
    let ProjectState {
        lockfiles,
        facts,
        ignoring,
        files,
    } = match ahead {
        Some(ahead) => ahead.wait()?,
        None => ProjectState {
            lockfiles: user_lockfiles(workspace, &snapshot.library_id)?,
            facts: RepoFacts {
                homes: workspace.machine.homes.clone(),
                ..RepoFacts::default()
            },
            ignoring: Ignoring::default(),
            files: None,
        },
    };
    if let Some(lock) = lockfiles.lock()
        && !options.rebind
    {
        refuse_other_library(lock, &snapshot.library_id)?;
    }
    let own = match &project {
        Some(project) => OwnEntries::read(workspace, &settings, project, &options.sources)?,
        None => OwnEntries::default(),
    };
    refuse_unknown_kinds(&lockfiles, &library.kinds())?;

    let enabled = enabled_harnesses(workspace, &settings, &lockfiles, &options.add_harnesses)?;
    let mut inputs = Inputs {
        project,
        user: options.user,
        view,
        surface: options.surface,
        known: workspace.harnesses.default_set_with(&enabled.ids()),
        enabled,
        files_read_ahead: files,
        settings,
        settings_file,

        lockfiles,
        snapshot,
        blobs,
        facts,
        ignoring,
        document: Ownership::Absent,
        keeps_own_skill: options.settings.is_empty(),
        frozen: false,
        cache: None,
        damaged: BTreeSet::new(),
        set_aside: BTreeSet::new(),
        lost: Vec::new(),
        own,
        following: Following::default(),
        notices: Vec::new(),
    };
    inputs.notices = source_warnings(workspace, &inputs)?;
    follow::choose_assignments(workspace, library, &mut inputs, options).await?;
    if !runtime {
        refresh_cache(workspace, library, &mut inputs, options).await?;
        follow::align_personal(&mut inputs);
    }
    if options.user {
        leave_project_entries(library, view, &mut inputs.snapshot, &mut inputs.notices).await?;
    }
    fetch_texts(workspace, library, &mut inputs, options).await?;
    follow::note_rule_texts(&mut inputs);
    if inputs.settings.guide {
        add_own_skill(&mut inputs.snapshot, &mut inputs.blobs)?;
    }
    inputs.facts.overlay = inputs.settings.overlay || runtime;
    if !options.user {
        complete_facts(workspace, &mut inputs)?;
    }
    (inputs.document, inputs.frozen) =
        settle_committed(&mut inputs.lockfiles, &mut inputs.facts, options);
    if inputs.frozen
        && !matches!(options.upgrade, Upgrade::Nothing)
        && !inputs.following.upgrades.is_empty()
    {
        return Err(Error::conflict(
            "an overlay changes no tracked file, so it cannot move flicker.lock",
        )
        .remedy(NextStep::EndOverlay.tail(" first")));
    }
    Ok(inputs)
}

/// Adds the repository facts that depend on the assignments: the rules' imports, and what git
/// tracks.
fn complete_facts(workspace: &Workspace, inputs: &mut Inputs) -> Result<()> {
    let Inputs {
        snapshot,
        blobs,
        facts,
        lockfiles,
        ..
    } = inputs;
    let rules = snapshot
        .rows()
        .filter(|assigned| assigned.key().is(EntryKind::RULE));
    add_imports_of(
        workspace,
        rules.filter_map(|assigned| blobs.text_of(assigned).ok()),
        facts,
    );
    let has_local_output = facts.overlay
        || snapshot.has_personal()
        || facts
            .files
            .values()
            .any(|file| file.ignored && file.text.is_some())
        || lockfiles
            .iter()
            .any(|(layer, lockfile)| layer == Layer::Personal && !lockfile.written.is_empty());
    if has_local_output {
        add_tracking(workspace, facts)
    } else {
        Ok(())
    }
}

/// Returns an empty snapshot for a folder with no project. Such a folder may hold Flicker's own
/// skill, but no other entry.
async fn unbound_snapshot(
    workspace: &Workspace,
    library: &dyn Library,
    view: Owner,
) -> Result<Snapshot> {
    let lockfiles = project_lockfiles(workspace)?;
    if lockfiles
        .iter()
        .flat_map(|(_, lockfile)| &lockfile.entries)
        .any(|locked| !is_guide(locked))
    {
        return Err(unbound());
    }
    Ok(Snapshot {
        org: OrgAssignments::default(),
        personal: None,
        ..library.snapshot(view, None).await?
    })
}

/// Returns the snapshot for a repository that has no library. Only a person's own assignments are
/// taken from theirs.
async fn personal_snapshot(
    library: &dyn Library,
    view: Owner,
    project: Option<&Name>,
) -> Result<Snapshot> {
    let snapshot = match library.snapshot(view, project).await {
        Err(error) if error.kind == ErrorKind::NotFound => library.snapshot(view, None).await?,
        snapshot => snapshot?,
    };
    Ok(Snapshot {
        library_id: NO_LIBRARY.into(),
        org: OrgAssignments::default(),
        ..snapshot
    })
}

/// Returns the harnesses to write for, plus `added`. The first of these decides: the settings, the
/// lockfile, the harnesses detected on this machine, the default set.
pub(crate) fn enabled_harnesses(
    workspace: &Workspace,
    settings: &Settings,
    lockfiles: &Lockfiles,
    added: &[String],
) -> Result<Harnesses> {
    let detected =
        || Some(workspace.machine.detected.clone()).filter(|detected| !detected.is_empty());
    let chosen = settings
        .harnesses
        .clone()
        .or_else(|| Some(lockfiles.lock()?.harnesses.clone()))
        .or_else(detected);
    let chosen = chosen.unwrap_or_else(|| workspace.harnesses.default_set().ids());
    workspace.harnesses.select(
        chosen
            .iter()
            .map(Name::as_str)
            .chain(added.iter().map(String::as_str)),
    )
}

/// Fetches the texts that projecting needs, and takes the org's assignments whose content is
/// damaged out of the snapshot.
async fn fetch_texts(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &mut Inputs,
    options: &SyncOptions,
) -> Result<()> {
    let digests = kinds::texts_to_project(inputs.snapshot.org.rows(), &workspace.harnesses);
    let mut damaged = fetch_available(library, inputs.view, digests, &mut inputs.blobs).await?;
    damaged.extend(&options.damaged);
    if damaged.is_empty() {
        return Ok(());
    }
    let layer = if inputs.user {
        Layer::User
    } else {
        Layer::Shared
    };
    let assignments = inputs
        .snapshot
        .org
        .rows()
        .iter()
        .filter(|assigned| needs_any(assigned, &damaged));
    inputs
        .damaged
        .extend(assignments.map(|assigned| (layer, assigned.key().clone())));
    // A damaged rule whose text is intact in AGENTS.md is read from there, so that it does not
    // block the other rules.
    for (_, lockfile) in inputs.lockfiles.iter() {
        for rule in rules_in_document(workspace, lockfile) {
            damaged.remove(&inputs.blobs.insert(rule.text.into()));
        }
    }
    let assignments = inputs
        .snapshot
        .org
        .rows()
        .iter()
        .filter(|assigned| needs_any(assigned, &damaged));
    inputs
        .set_aside
        .extend(assignments.map(|assigned| assigned.key().clone()));
    inputs
        .snapshot
        .org
        .retain(|assigned| !needs_any(assigned, &damaged));
    Ok(())
}
