//! Installing Flicker's own skill, with the block in AGENTS.md that points agents to it.

use crate::document::{Block, has_edited_block};
use crate::harness::FilePath;
use crate::library::Library;
use crate::ports::{Area, NewFile, Update};
use crate::projection::Ownership;
use crate::sync::{
    FileAction, FileChange, Layer, Lockfiles, SyncOptions, Synced, backup_updates, copy_of,
    locked_library_id, opened, ownership, project_lockfiles, read_facts, sync_locked,
};
use crate::workspace::Workspace;
use crate::{Error, Result, document, limits};

/// Switches the skill and its block on or off, and syncs. `hook` is the start-up hook; `None`
/// leaves it as it is.
pub(crate) async fn set_guide(
    workspace: &Workspace,
    library: &dyn Library,
    installed: bool,
    hook: Option<bool>,
) -> Result<Option<Synced>> {
    let _guard = workspace.tree.lock(Area::Project, true)?;
    let settings = workspace.settings()?;
    if !installed && settings.project.is_none() && locked_library_id(workspace).is_none() {
        return Ok(None);
    }
    let lockfiles = project_lockfiles(workspace)?;
    let (facts, _) = read_facts(workspace, &lockfiles);
    let is_hand_written =
        ownership(&facts, &lockfiles.by_layer[&Layer::Shared].lockfile) == Ownership::HandWritten;
    let backups = if is_hand_written && !settings.overlay {
        set_block(workspace, installed, &lockfiles)?
    } else {
        None
    };
    let switch = |on: bool| on.then_some(true.into());
    let settings = vec![
        ("guide", switch(installed)),
        ("hook", switch(hook.unwrap_or(settings.hook))),
    ];
    let options = SyncOptions {
        settings,
        ..SyncOptions::default()
    };
    let mut synced = sync_locked(workspace, opened(library), &options).await?;
    if let Some(backups) = backups {
        let path = facts.real(&document::path()).to_string();
        synced.survey.files.insert(
            0,
            FileChange {
                action: FileAction::Change,
                path,
                from: None,
            },
        );
        synced.backups.extend(backups);
    }
    Ok(Some(synced))
}

/// Adds the block to a hand-written AGENTS.md, or removes it. Returns `None` if the file is
/// unchanged, and otherwise the backups that were made.
fn set_block(
    workspace: &Workspace,
    present: bool,
    lockfiles: &Lockfiles,
) -> Result<Option<Vec<FilePath>>> {
    let path = FilePath::from(document::path());
    let (bytes, found) = workspace.read_for_update(&path, limits::TEXT_BYTES)?;
    let old = std::str::from_utf8(&bytes)
        .map_err(|_| Error::invalid("AGENTS.md is not UTF-8 text").hint("save it as UTF-8"))?;
    let new = if present {
        document::add_block(old, Block::Guide, document::GUIDE)
    } else {
        document::remove_block(old, Block::Guide)
    };
    let new = new.map_err(|error| error.about(&path))?;
    if document::differ_in_spacing_only(old, &new) {
        return Ok(None);
    }
    let real = workspace.tree.resolve(&path)?;
    let mut backups = Vec::new();
    if has_edited_block(old) {
        backups.push(copy_of(lockfiles, &real, bytes.clone())?);
    }
    workspace
        .tree
        .update(&backup_updates(workspace, &backups)?)?;
    workspace
        .tree
        .update(&[Update::write(NewFile::text(real, new), found).precious()])?;
    Ok(Some(
        backups.into_iter().map(|backup| backup.place).collect(),
    ))
}
