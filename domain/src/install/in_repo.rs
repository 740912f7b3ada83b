//! Writes entries among the repository's own sources, in place of publishing them.

use super::InstallOptions;
use crate::harness::{FilePath, Harness};
use crate::in_repo::{OwnEntries, PendingFiles, SourceEdits};
use crate::library::{Action, Applied, Effect, Outcome, Publish};
use crate::lockfile::LockedSource;
use crate::model::{Owner, Reach, Terms};
use crate::ports::Area;
use crate::sync::{backup_updates, project_lockfiles, source_updates};
use crate::workspace::{Settings, Workspace};
use crate::{Error, NextStep, Result};

/// Writes the entries among the repository's sources, all or none. Returns what that did, and the
/// backups that it made.
pub(super) fn write_sources(
    workspace: &Workspace,
    publishes: &[Publish],
    options: &InstallOptions,
) -> Result<(Applied, Vec<FilePath>)> {
    let _guard = workspace.tree.lock(Area::Project, true)?;
    let (settings, project) = (workspace.settings()?, workspace.project()?);
    refuse_what_a_source_cannot_be(&settings, publishes, options)?;
    let lockfiles = project_lockfiles(workspace)?;
    let own = OwnEntries::read(workspace, &settings, &project, &PendingFiles::new())?;
    let assign = options.assign.as_ref();
    let harness = assign.and_then(|assign| assign.target.harness.as_ref());
    let harness = harness
        .map(|name| workspace.harnesses.find(name.as_str()))
        .transpose()?;

    let mut edits = SourceEdits::new(&own);
    let mut paths = Vec::new();
    for publish in publishes {
        let key = &publish.key;
        let mut locked = lockfiles.lock().into_iter().flat_map(|lock| &lock.entries);
        if key.entry_kind().runs_code()
            && locked.any(|locked| locked.key == *key && !locked.is_in_repo)
        {
            return Err(Error::conflict(format!(
                "the org assigns {key} here, and a repository cannot replace config that runs code"
            ))
            .hint("give it another name"));
        }
        paths.push(edits.put(publish, harness.map(Harness::id))?);
        if let Some(next) = assign.and_then(|assign| assign.before.as_ref()) {
            key.must_be_ordered()?;
            edits.move_before(&key.name, next)?;
        }
    }
    let pending = edits.finish(workspace)?;
    let next = OwnEntries::read(workspace, &settings, &project, &pending)?;
    let (updates, backups) = source_updates(workspace, &lockfiles, &pending)?;
    workspace
        .tree
        .update(&backup_updates(workspace, &backups)?)?;
    workspace.tree.update(&updates)?;
    workspace.tree.tidy()?;

    let mut outcomes = Vec::new();
    for entry in next
        .entries
        .iter()
        .filter(|entry| paths.contains(&entry.source.path))
    {
        let LockedSource { key, path, .. } = &entry.source;
        let changed = own.of(key).all(|old| old.source != entry.source);
        let message = if changed {
            format!("Wrote {key} to {path}")
        } else {
            format!("{key} is unchanged in {path}")
        };
        let mut outcome = Outcome::new(Action::Publish, changed, message);
        outcome.entry = Some(entry.assigned.entry.id.clone());
        outcomes.push(outcome);
    }
    Ok((
        Applied {
            effect: Effect::Applied,
            outcomes,
        },
        backups.into_iter().map(|backup| backup.place).collect(),
    ))
}

fn refuse_what_a_source_cannot_be(
    settings: &Settings,
    publishes: &[Publish],
    options: &InstallOptions,
) -> Result<()> {
    let is_overlay = options
        .sync
        .as_ref()
        .and_then(|sync| sync.overlay)
        .unwrap_or(settings.overlay);
    let has_terms = options.assign.as_ref().is_none_or(|assign| {
        assign.reach == Reach::Everywhere
            || assign.target.surface.is_some()
            || assign.terms.is_some_and(|terms| terms != Terms::default())
    });
    let has_library_fields = publishes
        .iter()
        .any(|publish| publish.draft || publish.pack.is_some() || publish.project_only.is_some());
    let problem = if options.owner == Owner::Personal {
        "the repository's entries are committed, so none can be personal"
    } else if is_overlay {
        "an overlay changes no tracked file, so it cannot add to the repository's entries"
    } else if has_terms {
        "the repository's entries apply here alone, and can be aimed only at a harness"
    } else if has_library_fields {
        "the repository's entries have no drafts, packs or marks"
    } else {
        return Ok(());
    };
    let error = Error::usage(problem);
    Err(if settings.has_no_library {
        error
    } else {
        error.remedy(NextStep::PutInLibrary)
    })
}
