//! The last step of a sync: carrying out the plan, in an order that is safe to interrupt anywhere.

mod backups;
mod changes;
mod deferred;
mod writes;

use super::{Layer, Survey, SyncOptions, Synced};
use crate::harness::FilePath;
use crate::library::Library;
use crate::lockfile::Lockfile;
use crate::model::RelPath;
use crate::ports::{NewFile, Update};
use crate::projection::Written;
use crate::workspace::Workspace;
use crate::{Error, Result, text};
use changes::{Changes, add_done, first_changes};
use writes::{Writes, list_writes};

pub(crate) use backups::{backup_updates, copy_of, folder_for};
pub use changes::{FileAction, FileChange};
pub(crate) use deferred::fetch_content;
pub(crate) use writes::readable_value;
pub(crate) use writes::{bytes_of, source_updates};

/// What a sync has done so far, over all of its attempts.
#[derive(Default)]
pub(crate) struct Progress {
    changes: Option<Changes>,
    backups: Vec<FilePath>,
}

/// Makes the writes, unless this is a dry run. It notes what has changed even if it has to stop.
#[tracing::instrument(level = "debug", skip_all)]
pub(crate) async fn apply(
    workspace: &Workspace,
    library: &dyn Library,
    survey: &Survey,
    options: &SyncOptions,
    progress: &mut Progress,
) -> Result<()> {
    let changes = progress
        .changes
        .get_or_insert_with(|| first_changes(workspace, survey));
    let writes = list_writes(workspace, survey, options)?;
    let written = if options.dry_run {
        Ok(())
    } else {
        make_writes(workspace, library, survey, &writes).await
    };
    match written {
        Ok(()) => changes.add_all(&writes),
        Err(_) => add_done(workspace, changes, &writes),
    }
    changes.add_moves(survey);
    progress.backups.extend(
        writes
            .saved
            .into_iter()
            .filter(|path| written.is_ok() || workspace.tree.exists(path)),
    );
    written
}

impl Progress {
    /// Builds the sync's result from the last attempt's survey and the changes of all attempts.
    pub(crate) fn finish(mut self, workspace: &Workspace, mut survey: Survey) -> Synced {
        survey.files = self
            .changes
            .unwrap_or_default()
            .into_list(&workspace.machine.homes.root);
        self.backups.sort();
        self.backups.dedup();
        Synced {
            survey,
            backups: self.backups,
        }
    }
}

/// Makes the writes. Intent files, git's excludes and backups come before the output, and the
/// lockfiles come after it, so that the next sync can recover from an interruption.
async fn make_writes(
    workspace: &Workspace,
    library: &dyn Library,
    survey: &Survey,
    writes: &Writes,
) -> Result<()> {
    let (lockfiles, excludes) = (&survey.inputs.lockfiles, &survey.excludes);
    workspace.tree.update(&writes.inputs)?;
    let intents = write_intents(workspace, survey)?;
    if excludes.are_stale() {
        workspace
            .tree
            .set_excludes(&(&excludes.old | &excludes.new))?;
    }
    confirm_ignored(workspace, survey)?;
    workspace.tree.update(&writes.backups)?;
    workspace.tree.update(&writes.sources)?;
    workspace
        .tree
        .prune(&survey.plan.gone.iter().collect::<Vec<_>>());
    workspace.tree.update(&writes.files)?;
    deferred::write(workspace, library, survey, &writes.deferred).await?;
    for (path, executable) in &writes.modes {
        workspace.tree.set_executable(path, *executable)?;
    }
    for (update, lock) in &writes.configs {
        let _lock = lock
            .as_ref()
            .map(|lock| workspace.tree.lock_with_folder(lock))
            .transpose()?;
        workspace.tree.update(std::slice::from_ref(update))?;
    }
    // A lockfile is removed only after the one that takes over its files has been written.
    let (written, removed): (Vec<Update>, _) = writes
        .new_lockfiles
        .iter()
        .cloned()
        .partition(|update| update.file.is_some());
    workspace.tree.update(&written)?;
    workspace.tree.update(&removed)?;

    let left_over = survey
        .new_lockfiles
        .keys()
        .map(|layer| &lockfiles.by_layer[layer])
        .filter(|on_disk| on_disk.intent.is_some());
    workspace.tree.remove(
        &left_over
            .map(|on_disk| &on_disk.intent_path)
            .chain(intents)
            .collect::<Vec<_>>(),
    )?;
    if !excludes.old.is_subset(&excludes.new) {
        workspace.tree.set_excludes(&excludes.new)?;
    }
    if let Some(movable) = &excludes.movable {
        workspace.tree.set_movable_excludes(movable)?;
    }
    match lockfiles.by_layer.get(&Layer::User) {
        Some(on_disk) => workspace.tree.prune(&[&on_disk.path]),
        None => workspace.tree.tidy()?,
    }
    Ok(())
}

/// Writes an intent file for each layer that changes, and returns their paths. If this sync is
/// interrupted, they let the next one recognize the half-written output as Flicker's.
fn write_intents<'a>(workspace: &Workspace, survey: &'a Survey) -> Result<Vec<&'a FilePath>> {
    let (mut files, mut paths) = (Vec::new(), Vec::new());
    for (layer, next) in &survey.new_lockfiles {
        let on_disk = &survey.inputs.lockfiles.by_layer[layer];
        let Some((lockfile, text)) = next else {
            continue;
        };
        if !survey.plan.steps.iter().any(|step| step.layer == *layer) {
            continue;
        }
        let text = match &on_disk.intent {
            None => text.clone(),
            Some(earlier) => {
                let mut written = [&earlier.written[..], &lockfile.written].concat();
                if *layer == Layer::Shared {
                    // Imported files count as intended, but may be at a path that a lockfile may
                    // not name.
                    Written::retain_recordable(
                        &mut written,
                        &workspace.harnesses,
                        &workspace.machine.homes,
                    );
                }
                Lockfile {
                    written,
                    scaffolds: &earlier.scaffolds | &lockfile.scaffolds,
                    ..lockfile.clone()
                }
                .to_string()
            }
        };
        files.push(NewFile::text(on_disk.intent_path.clone(), text));
        paths.push(&on_disk.intent_path);
    }
    workspace.tree.write(&files)?;
    Ok(paths)
}

/// Fails unless git confirms that it ignores every overlay or personal file about to be written.
fn confirm_ignored(workspace: &Workspace, survey: &Survey) -> Result<()> {
    let paths: Vec<RelPath> = survey
        .plan
        .ignored_writes()
        .filter_map(|step| step.real.in_project().cloned())
        .collect();
    if paths.is_empty() || workspace.tree.excludes()?.is_none() {
        return Ok(());
    }
    let ignoring = workspace.tree.ignoring(&paths);
    match paths.iter().find(|path| !ignoring.ignored.contains(path)) {
        None => Ok(()),
        Some(path) => Err(Error::conflict(format!(
            "git does not confirm that it ignores {path}, so it was not written"
        ))
        .hint(format!(
            "run `git check-ignore -v {}` to see which rule is in the way",
            text::shell_word(path.as_str())
        ))),
    }
}
