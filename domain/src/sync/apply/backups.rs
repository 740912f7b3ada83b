//! Backs up content that a command is about to replace and that exists nowhere else.

use bytes::Bytes;

use crate::harness::FilePath;
use crate::model::Digest;
use crate::ports::{NewFile, Update};
use crate::sync::plan::Rewrite;
use crate::sync::{Drift, Lockfiles, Step, Survey, SyncOptions};
use crate::workspace::Workspace;
use crate::{Error, Result, limits};

/// Returns the backup folder for some content. It is named after the content's digest, so a later
/// backup cannot replace an earlier one.
pub(crate) fn folder_for(lockfiles: &Lockfiles, content: &[u8]) -> FilePath {
    lockfiles.folder.join(
        &format!("backups/{:?}", Digest::of(content))
            .parse()
            .expect("hexadecimal digits are a path"),
    )
}

/// Returns the backup file for `bytes`, which were read from the resolved path `real`.
pub(crate) fn copy_of(lockfiles: &Lockfiles, real: &FilePath, bytes: Bytes) -> Result<NewFile> {
    Ok(NewFile::text(
        folder_for(lockfiles, &bytes).join(&real.as_str().trim_start_matches('/').parse()?),
        bytes,
    ))
}

/// The backups that a sync makes, whether or not an earlier one has made them already.
pub(crate) fn plan_backups(
    workspace: &Workspace,
    survey: &Survey,
    options: &SyncOptions,
) -> Result<Vec<NewFile>> {
    let lockfiles = &survey.inputs.lockfiles;
    let mut backups = Vec::new();
    // If a lost version could not be read back, any replaced file may hold its only copy.
    let is_unrecovered = survey.lost.iter().any(|lost| lost.files.is_empty());
    for step in &survey.plan.steps {
        let is_only_copy = match step.drift {
            Drift::Edited => true,
            Drift::OutOfDate | Drift::NoLongerAssigned => {
                is_unrecovered || options.unpreserved.contains(&step.spot)
            }
            _ => false,
        };
        if is_only_copy {
            backups.push(copy_of(
                lockfiles,
                &step.real,
                bytes_to_save(workspace, step, survey)?,
            )?);
        }
    }
    for rewrite in &survey.rewrites {
        if let Some(bytes) = dropped_comments(workspace, rewrite)? {
            backups.push(copy_of(lockfiles, &rewrite.real, bytes)?);
        }
    }
    for lost in &survey.lost {
        let folder = lost.folder(&survey.inputs);
        backups.extend(lost.files.iter().map(|file| NewFile {
            executable: Some(file.executable),
            ..NewFile::text(folder.join(&file.path), file.bytes.clone())
        }));
    }
    backups.sort_by(|a, b| a.place.cmp(&b.place));
    backups.dedup_by(|a, b| a.place == b.place);
    Ok(backups)
}

/// Returns the updates that write the backups which do not exist yet.
pub(crate) fn backup_updates(workspace: &Workspace, backups: &[NewFile]) -> Result<Vec<Update>> {
    let mut updates = Vec::new();
    for backup in backups
        .iter()
        .filter(|backup| !workspace.tree.exists(&backup.place))
    {
        let file = NewFile {
            place: workspace.tree.resolve(&backup.place)?,
            ..backup.clone()
        };
        updates.push(Update::write(file, None).precious().private());
    }
    Ok(updates)
}

/// Returns the content that a step will replace. It fails if a file has changed since the survey.
fn bytes_to_save(workspace: &Workspace, step: &Step, survey: &Survey) -> Result<Bytes> {
    if step.spot.is_file() {
        let (bytes, digest) = workspace.read_for_update(&step.real, limits::RECORD_BYTES)?;
        let surveyed = survey.disk.digest(&step.spot);
        return if digest == surveyed {
            Ok(bytes)
        } else {
            Err(Error::changed_meanwhile(&step.real))
        };
    }
    let text = match step.real {
        FilePath::Project(_) => survey
            .disk
            .configs
            .get(&step.spot.place)
            .and_then(|config| config.text.clone()),
        // A harness's user config holds its credentials, so only our key of it is copied.
        FilePath::User(_) => survey
            .disk
            .value_at(&step.spot)
            .map(|value| format!("{value:#}\n")),
    };
    Ok(text.unwrap_or_default().into())
}

/// Returns what to back up if a rewrite drops comments, which people sometimes put inside Flicker's
/// keys. For a user config, which may hold credentials, that is only the comments.
fn dropped_comments(workspace: &Workspace, rewrite: &Rewrite) -> Result<Option<Bytes>> {
    let (syntax, Some(old)) = (workspace.declared(&rewrite.path)?.syntax, &rewrite.old) else {
        return Ok(None);
    };
    let mut dropped = workspace.formats.comments(syntax, old);
    for kept in workspace
        .formats
        .comments(syntax, rewrite.new.as_deref().unwrap_or_default())
    {
        if let Some(at) = dropped.iter().position(|comment| *comment == kept) {
            dropped.remove(at);
        }
    }
    Ok(match rewrite.real {
        _ if dropped.is_empty() => None,
        FilePath::Project(_) => Some(old.clone().into()),
        FilePath::User(_) => Some(format!("{}\n", dropped.join("\n")).into()),
    })
}
