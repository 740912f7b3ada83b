//! Lists every write that a plan needs. A real run and a dry run use the same list, so they cannot
//! differ.

use bytes::Bytes;
use serde_json::Value;

use super::backups::plan_backups;
use super::{backup_updates, copy_of};
use crate::harness::FilePath;
use crate::in_repo::PendingFiles;
use crate::model::Digest;
use crate::ports::{NewFile, Update};
use crate::projection::{Body, Wanted};
use crate::sync::{Drift, Layer, Lockfiles, Survey, SyncOptions};
use crate::workspace::Workspace;
use crate::{Result, limits};

/// The writes of one sync, in the order that they are made.
#[derive(Default)]
pub(crate) struct Writes {
    /// `flicker.toml` and the cached personal assignments.
    pub(crate) inputs: Vec<Update>,
    pub(crate) backups: Vec<Update>,
    /// The repository's own sources, if an import changes them.
    pub(crate) sources: Vec<Update>,
    pub(crate) files: Vec<Update>,
    pub(crate) deferred: Vec<Deferred>,
    /// The files that only gain or lose their executable bit.
    pub(crate) modes: Vec<(FilePath, bool)>,
    /// The config files, each with the lock folder that its harness uses, if any.
    pub(crate) configs: Vec<(Update, Option<FilePath>)>,
    /// The lockfiles and their spare copies.
    pub(crate) new_lockfiles: Vec<Update>,
    /// The paths of all backups, including those that already exist.
    pub(crate) saved: Vec<FilePath>,
}

/// A file whose content is fetched only when it is written.
pub(crate) struct Deferred {
    /// Its file has no bytes yet.
    pub(super) update: Update,
    pub(super) content: Digest,
}

pub(crate) fn list_writes(
    workspace: &Workspace,
    survey: &Survey,
    options: &SyncOptions,
) -> Result<Writes> {
    let (sources, mut backups) =
        source_updates(workspace, &survey.inputs.lockfiles, &options.sources)?;
    backups.extend(plan_backups(workspace, survey, options)?);
    let mut writes = Writes {
        backups: backup_updates(workspace, &backups)?,
        sources,
        ..Writes::default()
    };
    writes.saved = backups.into_iter().map(|backup| backup.place).collect();
    writes
        .inputs
        .extend(remembered_options(workspace, survey, options)?);
    if let Some(cache_bytes) = &survey.inputs.cache {
        for path in survey.inputs.lockfiles.cache_paths() {
            writes
                .inputs
                .extend(private_update(workspace, &path, cache_bytes.clone())?);
        }
    }
    add_files(&mut writes, survey)?;
    add_configs(workspace, &mut writes, survey)?;
    add_lockfiles(workspace, &mut writes, survey)?;
    Ok(writes)
}

/// Returns the updates that change the repository's sources, and a backup of each file that they
/// replace.
pub(crate) fn source_updates(
    workspace: &Workspace,
    lockfiles: &Lockfiles,
    pending: &PendingFiles,
) -> Result<(Vec<Update>, Vec<NewFile>)> {
    let (mut updates, mut backups) = (Vec::new(), Vec::new());
    for (path, file) in pending {
        let real = workspace.tree.resolve(&path.clone().into())?;
        let (old, found) = workspace.read_for_update(&real, limits::SKILL_FILE_BYTES)?;
        let is_unchanged = match file {
            Some(file) => found.is_some() && file.bytes == old,
            None => found.is_none(),
        };
        if is_unchanged {
            continue;
        }
        if found.is_some() {
            backups.push(copy_of(lockfiles, &real, old)?);
        }
        updates.push(match file {
            Some(file) => Update::write(
                NewFile {
                    executable: Some(file.executable),
                    ..NewFile::text(real, file.bytes.clone())
                },
                found,
            )
            .precious(),
            None => Update::remove(real, found),
        });
    }
    Ok((updates, backups))
}

/// Returns the update that saves to `flicker.toml` the options which also apply to later syncs.
fn remembered_options(
    workspace: &Workspace,
    survey: &Survey,
    options: &SyncOptions,
) -> Result<Option<Update>> {
    let inputs = &survey.inputs;
    let mut changes = options.settings.clone();
    if !inputs.user
        && let Some(overlay) = options.overlay
    {
        if overlay
            && inputs.settings.project.is_none()
            && let Some(project) = &inputs.project
        {
            changes.push(("project", Some(project.as_str().into())));
        }
        changes.push(("overlay", overlay.then_some(true.into())));
    }
    if inputs
        .settings
        .harnesses
        .as_ref()
        .is_some_and(|listed| *listed != inputs.enabled.ids())
    {
        changes.push((
            "harnesses",
            Some(
                inputs
                    .enabled
                    .iter()
                    .map(|harness| harness.id().as_str())
                    .collect(),
            ),
        ));
    }
    workspace.settings_update(&inputs.settings_file, &changes)
}

fn add_configs(workspace: &Workspace, writes: &mut Writes, survey: &Survey) -> Result<()> {
    for rewrite in survey
        .rewrites
        .iter()
        .filter(|rewrite| rewrite.old != rewrite.new)
    {
        let real = rewrite.real.clone();
        let expected = rewrite.old.as_ref().map(|old| Digest::of(old.as_bytes()));
        let update = match &rewrite.new {
            None => Update::remove(real, expected),
            Some(text) => {
                let precious = expected.is_some();
                let private = real.in_project().is_none();
                Update::write(
                    NewFile {
                        precious,
                        private,
                        ..NewFile::text(real, text.clone())
                    },
                    expected,
                )
            }
        };
        let config = workspace.declared(&rewrite.path)?;
        let lock = workspace
            .harnesses
            .iter()
            .find_map(|harness| harness.config_lock(config, &rewrite.path));
        writes.configs.push((update, lock));
    }
    Ok(())
}

fn add_lockfiles(workspace: &Workspace, writes: &mut Writes, survey: &Survey) -> Result<()> {
    let lockfiles = &survey.inputs.lockfiles;
    for (layer, next) in &survey.new_lockfiles {
        let on_disk = &lockfiles.by_layer[layer];
        let text = next.as_ref().map(|(_, text)| text.as_str());
        let bytes = Bytes::from(text.unwrap_or_default().to_owned());
        let exists = on_disk.found.is_some();
        let needs_update = match text {
            Some(_) => !exists || !on_disk.holds(text),
            None => exists,
        };
        if needs_update {
            writes.new_lockfiles.push(workspace.text_update(
                &on_disk.path,
                bytes.clone(),
                on_disk.found,
            )?);
        }
        if *layer == Layer::Personal
            && let Some(spare) = lockfiles.spare_of(&on_disk.path)
        {
            writes
                .new_lockfiles
                .extend(private_update(workspace, &spare, bytes)?);
        }
    }
    Ok(())
}

/// Returns the update that gives an owner-only file these bytes, or `None` if it has them already.
/// Empty bytes remove the file.
fn private_update(workspace: &Workspace, path: &FilePath, bytes: Bytes) -> Result<Option<Update>> {
    let (old, found) = workspace.read_for_update(path, limits::KEPT_BYTES)?;
    if old == bytes {
        return Ok(None);
    }
    Ok(Some(workspace.text_update(path, bytes, found)?.private()))
}

fn add_files(writes: &mut Writes, survey: &Survey) -> Result<()> {
    for step in survey.plan.steps.iter().filter(|step| step.spot.is_file()) {
        let expected = survey.disk.digest(&step.spot);
        match &step.wanted {
            None => writes
                .files
                .push(Update::remove(step.real.clone(), expected)),
            Some(wanted) if step.drift == Drift::ExecBit => {
                writes.modes.push((step.real.clone(), wanted.executable))
            }
            Some(wanted) => {
                let with_bytes = |bytes: Bytes| {
                    let mut file = NewFile::text(step.real.clone(), bytes);
                    file.executable = Some(wanted.executable);
                    Update::write(file, expected)
                };
                match step.stored_content() {
                    Some(content) if !survey.inputs.blobs.contains(&content) => {
                        let update = with_bytes(Bytes::new());
                        writes.deferred.push(Deferred { update, content });
                    }
                    _ => writes.files.push(with_bytes(bytes_of(survey, wanted)?)),
                }
            }
        }
    }
    Ok(())
}

impl Writes {
    pub(crate) fn updates(&self) -> impl Iterator<Item = &Update> {
        let configs = self.configs.iter().map(|(update, _)| update);
        self.inputs
            .iter()
            .chain(&self.backups)
            .chain(&self.sources)
            .chain(&self.files)
            .chain(configs)
            .chain(&self.new_lockfiles)
    }
}

/// Returns the wanted content. Stored content must have been fetched already.
pub(crate) fn bytes_of(survey: &Survey, wanted: &Wanted) -> Result<Bytes> {
    Ok(match &wanted.body {
        Body::Stored => survey.inputs.blobs.get(&wanted.print.exact)?.clone(),
        Body::Bytes(bytes) => bytes.clone(),
        Body::Value(value) | Body::Default(value) => readable_value(value).into(),
    })
}

/// Renders a config value for people: a string as it is, and anything else as indented JSON.
pub(crate) fn readable_value(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| format!("{value:#}\n"), str::to_owned)
}
