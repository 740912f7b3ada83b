//! Stops managing a repository. This needs no library, so that leaving Flicker always works.

use std::collections::BTreeSet;

use crate::document::{Block, has_edited_block};
use crate::harness::{FilePath, Syntax};
use crate::kinds::runtime::START_COMMAND;
use crate::lockfile::Lockfile;
use crate::model::Digest;
use crate::ports::{Area, Edit};
use crate::projection::{Destination, OutputGroup, Written};
use crate::sync::{
    Layer, Lockfiles, backup_updates, copy_of, found_value, is_bare, is_guide, look_at_config,
    project_lockfiles, scaffolds_of,
};
use crate::workspace::{Settings, Workspace};
use crate::{Error, Result, document, limits};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ejected {
    /// The files that lost their markers.
    pub cleaned: Vec<FilePath>,
    pub removed: Vec<FilePath>,
    /// Copies of the files that lost something which a person wrote.
    pub backups: Vec<FilePath>,
}

/// Turns the generated files into ordinary ones, and removes Flicker's markers, lockfiles and
/// settings.
pub(crate) fn eject(workspace: &Workspace) -> Result<Ejected> {
    let _guard = workspace.tree.lock(Area::Project, true)?;
    let lockfiles = project_lockfiles(workspace)?;
    lockfiles.lock().map_or(Ok(()), Lockfile::refuse_merged)?;
    let mut ejected = Ejected::default();
    let document = Destination::file(document::path());
    let written = lockfiles.iter().flat_map(|(_, lockfile)| &lockfile.written);
    let mut marked: BTreeSet<&Destination> = written
        .filter(|written| written.group.entry().is_none())
        // Hooks and permissions go on working without Flicker.
        .filter(|written| !matches!(written.group, OutputGroup::Runtime(_)))
        .map(|written| &written.destination)
        .collect();
    if workspace.tree.resolve(&document.place).is_ok() {
        marked.insert(&document);
    }
    for destination in marked {
        if destination.is_file() {
            clean_file(workspace, &destination.place, &lockfiles, &mut ejected)?;
        } else {
            clean_key(workspace, destination, &lockfiles, &mut ejected)?;
        }
    }
    remove_own_skill(workspace, &lockfiles, &mut ejected)?;

    workspace.tree.release_excludes()?;
    remove_settings(workspace, &lockfiles, &mut ejected)?;
    let personal = [
        lockfiles.by_layer[&Layer::Personal].path.clone(),
        lockfiles.cache_path(),
    ];
    let spares = personal.iter().filter_map(|path| lockfiles.spare_of(path));
    let lockfile_paths = lockfiles
        .by_layer
        .values()
        .flat_map(|on_disk| [on_disk.intent_path.clone(), on_disk.path.clone()]);
    for path in spares
        .chain(lockfile_paths)
        .chain([lockfiles.cache_path()])
        .filter(|path| workspace.tree.exists(path))
    {
        let real = workspace.tree.resolve(&path)?;
        workspace.tree.remove(&[&real])?;
        ejected.removed.push(real);
    }
    workspace.tree.tidy()?;
    Ok(ejected)
}

/// Removes those files of Flicker's own skill that no one has edited.
fn remove_own_skill(
    workspace: &Workspace,
    lockfiles: &Lockfiles,
    ejected: &mut Ejected,
) -> Result<()> {
    for (_, lockfile) in lockfiles.iter() {
        let Some(locked) = lockfile.entries.iter().find(|locked| is_guide(locked)) else {
            continue;
        };
        let group = OutputGroup::Entry(locked.key.clone());
        let is_ours = |written: &&Written| {
            let was_found = lockfile.was_found(&written.destination.place);
            written.group == group && written.destination.is_file() && !was_found
        };
        for written in lockfile.written.iter().filter(is_ours) {
            for seen in workspace.tree.look(&[&written.destination.place]) {
                if seen.node.matches(&written.fingerprint) {
                    replace_file(workspace, &seen.real, String::new(), seen.digest(), ejected)?;
                }
            }
        }
    }
    Ok(())
}

/// Removes `flicker.toml`, after backing it up if it has comments or keys that a person wrote.
fn remove_settings(
    workspace: &Workspace,
    lockfiles: &Lockfiles,
    ejected: &mut Ejected,
) -> Result<()> {
    let path = FilePath::from(Settings::path());
    let (bytes, found @ Some(_)) = workspace.read_for_update(&path, limits::TEXT_BYTES)? else {
        return Ok(());
    };
    let text = String::from_utf8_lossy(&bytes);
    let is_set_by_a_command = |key: &String| {
        ["project", "library", "follow", "overlay", "guide", "hook"].contains(&key.as_str())
    };
    let data = workspace.formats.parse(Syntax::Toml, &text).ok();
    let has_only_our_keys = data
        .as_ref()
        .and_then(|data| data.as_object())
        .is_some_and(|table| table.keys().all(is_set_by_a_command));
    if !has_only_our_keys || !workspace.formats.comments(Syntax::Toml, &text).is_empty() {
        save_backup(workspace, &path, &bytes, lockfiles, ejected)?;
    }
    replace_file(workspace, &path, String::new(), found, ejected)
}

/// Removes Flicker's markers from a file, after backing it up if a managed block was edited.
fn clean_file(
    workspace: &Workspace,
    path: &FilePath,
    lockfiles: &Lockfiles,
    ejected: &mut Ejected,
) -> Result<()> {
    let (bytes, found) = workspace.read_for_update(path, limits::TEXT_BYTES)?;
    let Ok(old) = std::str::from_utf8(&bytes) else {
        return Ok(());
    };
    let new = to_plain_text(old).map_err(|error| error.about(path))?;
    if new == old {
        return Ok(());
    }
    if has_edited_block(old) {
        save_backup(workspace, path, &bytes, lockfiles, ejected)?;
    }
    replace_file(workspace, path, new, found, ejected)
}

/// Removes Flicker's markers from a config value, or removes the value if it is the start-up hook.
fn clean_key(
    workspace: &Workspace,
    destination: &Destination,
    lockfiles: &Lockfiles,
    ejected: &mut Ejected,
) -> Result<()> {
    let seen = look_at_config(workspace, &destination.place, lockfiles);
    let data = seen
        .data
        .map_err(|reason| Error::invalid(reason).hint("fix it, then run the command again"))?;
    let (Some(old), Ok(Some(value))) = (seen.text, found_value(&data, destination)) else {
        return Ok(());
    };
    let cleaned = value
        .as_str()
        .map(to_plain_text)
        .transpose()?
        .map(serde_json::Value::from);
    let edit = match &cleaned {
        Some(cleaned) if cleaned != value => Edit::Set(&destination.key, cleaned),
        None if destination.item.is_some() && value.to_string().contains(START_COMMAND) => {
            Edit::RemoveItem(&destination.key, value)
        }
        _ => return Ok(()),
    };
    if value.as_str().is_some_and(has_edited_block) {
        save_backup(
            workspace,
            &destination.place,
            old.as_bytes(),
            lockfiles,
            ejected,
        )?;
    }
    let config = workspace.declared(&destination.place)?;
    let mut scaffolds = scaffolds_of(lockfiles)
        .remove(&destination.place)
        .unwrap_or_default();
    let new = workspace
        .formats
        .edit(config.syntax, &old, &[edit], &mut scaffolds)?;
    let new = if is_bare(config, &new, &scaffolds) {
        String::new()
    } else {
        new
    };
    replace_file(
        workspace,
        &destination.place,
        new,
        Some(Digest::of(old.as_bytes())),
        ejected,
    )
}

/// Gives a file this text, or removes it if that is empty.
fn replace_file(
    workspace: &Workspace,
    path: &FilePath,
    text: String,
    found: Option<Digest>,
    ejected: &mut Ejected,
) -> Result<()> {
    let update = workspace.text_update(path, text, found)?.precious();
    workspace.tree.update(std::slice::from_ref(&update))?;
    ejected.cleaned.retain(|cleaned| *cleaned != update.place);
    match update.file {
        Some(_) => ejected.cleaned.push(update.place),
        None => ejected.removed.push(update.place),
    }
    Ok(())
}

fn save_backup(
    workspace: &Workspace,
    path: &FilePath,
    bytes: &[u8],
    lockfiles: &Lockfiles,
    ejected: &mut Ejected,
) -> Result<()> {
    let backup = copy_of(
        lockfiles,
        &workspace.tree.resolve(path)?,
        bytes.to_vec().into(),
    )?;
    workspace
        .tree
        .update(&backup_updates(workspace, std::slice::from_ref(&backup))?)?;
    ejected.backups.push(backup.place);
    Ok(())
}

/// Returns a generated document without its markers and without the block about Flicker's skill.
fn to_plain_text(generated: &str) -> Result<String> {
    Ok(document::without_markers(&document::remove_block(
        generated,
        Block::Guide,
    )?))
}
