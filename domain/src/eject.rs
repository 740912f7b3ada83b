//! Handing a repository back. It needs no library, so that leaving always works.

use std::collections::BTreeSet;

use crate::document::{Block, has_edited_block};
use crate::harness::{Place, Syntax};
use crate::lockfile::{FOUND, Record};
use crate::model::Digest;
use crate::ports::{Area, Edit, Node};
use crate::projection::{Holder, Spot, Written};
use crate::sync::{
    HOOK_COMMAND, Layer, Ledger, backup_updates, copy_of, found_value, is_bare, is_guide, look_at_config,
    project_lockfiles, scaffolds_of,
};
use crate::workspace::{Settings, Workspace};
use crate::{Error, Result, document, limits};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ejected {
    /// The files that lost their markers.
    pub cleaned: Vec<Place>,
    pub removed: Vec<Place>,
    /// Copies of the files that lost something which a person wrote.
    pub backups: Vec<Place>,
}

/// Leaves the generated files as ordinary ones, and takes away every marker, record and setting of ours.
pub(crate) fn eject(workspace: &Workspace) -> Result<Ejected> {
    let _guard = workspace.tree.lock(Area::Project, true)?;
    let ledger = project_lockfiles(workspace)?;
    ledger.lock().map_or(Ok(()), Record::refuse_merged)?;
    let mut ejected = Ejected::default();
    let document = Spot::file(document::path());
    let written = ledger.records().flat_map(|(_, record)| &record.written);
    let mut marked: BTreeSet<&Spot> =
        written.filter(|written| written.holder.entry().is_none()).map(|written| &written.spot).collect();
    if workspace.tree.resolve(&document.place).is_ok() {
        marked.insert(&document);
    }
    for spot in marked {
        if spot.is_file() {
            clean_file(workspace, &spot.place, &ledger, &mut ejected)?;
        } else {
            clean_key(workspace, spot, &ledger, &mut ejected)?;
        }
    }
    remove_own_skill(workspace, &ledger, &mut ejected)?;

    workspace.tree.release_excludes()?;
    remove_settings(workspace, &ledger, &mut ejected)?;
    let personal = [ledger.books[&Layer::Personal].place.clone(), ledger.kept_place()];
    let spares = personal.iter().filter_map(|place| ledger.spare_of(place));
    let books = ledger.books.values().flat_map(|book| [book.intent_place.clone(), book.place.clone()]);
    for place in spares.chain(books).chain([ledger.kept_place()]).filter(|place| workspace.tree.exists(place)) {
        let real = workspace.tree.resolve(&place)?;
        workspace.tree.remove(&[&real])?;
        ejected.removed.push(real);
    }
    workspace.tree.tidy()?;
    Ok(ejected)
}

/// Removes those files of Flicker's own skill that no one has edited.
fn remove_own_skill(workspace: &Workspace, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
    for (_, record) in ledger.records() {
        let Some(locked) = record.entries.iter().find(|locked| is_guide(locked)) else { continue };
        let holder = Holder::Entry(locked.key.clone());
        let is_ours = |written: &&Written| {
            let was_found = record.scaffolds.contains(&(written.spot.place.clone(), FOUND.to_owned()));
            written.holder == holder && written.spot.is_file() && !was_found
        };
        for written in record.written.iter().filter(is_ours) {
            for seen in workspace.tree.look(&[&written.spot.place]) {
                if matches!(seen.node, Node::File { print, .. } if print.matches(&written.print)) {
                    replace_file(workspace, &seen.real, String::new(), seen.digest(), ejected)?;
                }
            }
        }
    }
    Ok(())
}

fn remove_settings(workspace: &Workspace, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
    let place = Place::from(Settings::path());
    let (bytes, found @ Some(_)) = workspace.read_for_update(&place, limits::TEXT_BYTES)? else { return Ok(()) };
    let text = String::from_utf8_lossy(&bytes);
    let is_set_by_a_command = |key: &String| ["project", "overlay", "guide", "hook"].contains(&key.as_str());
    let data = workspace.formats.parse(Syntax::Toml, &text).ok();
    let has_only_our_keys =
        data.as_ref().and_then(|data| data.as_object()).is_some_and(|table| table.keys().all(is_set_by_a_command));
    if !has_only_our_keys || !workspace.formats.comments(Syntax::Toml, &text).is_empty() {
        save_backup(workspace, &place, &bytes, ledger, ejected)?;
    }
    replace_file(workspace, &place, String::new(), found, ejected)
}

fn clean_file(workspace: &Workspace, place: &Place, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
    let (bytes, found) = workspace.read_for_update(place, limits::TEXT_BYTES)?;
    let Ok(old) = std::str::from_utf8(&bytes) else { return Ok(()) };
    let new = plain(old).map_err(|error| error.about(place))?;
    if new == old {
        return Ok(());
    }
    if has_edited_block(old) {
        save_backup(workspace, place, &bytes, ledger, ejected)?;
    }
    replace_file(workspace, place, new, found, ejected)
}

fn clean_key(workspace: &Workspace, spot: &Spot, ledger: &Ledger, ejected: &mut Ejected) -> Result<()> {
    let seen = look_at_config(workspace, &spot.place, ledger);
    let data = seen.data.map_err(|reason| Error::invalid(reason).hint("mend it, then run the command again"))?;
    let (Some(old), Ok(Some(value))) = (seen.text, found_value(&data, spot)) else { return Ok(()) };
    let cleaned = value.as_str().map(plain).transpose()?.map(serde_json::Value::from);
    let edit = match &cleaned {
        Some(cleaned) if cleaned != value => Edit::Set(&spot.key, cleaned),
        None if spot.item.is_some() && value.to_string().contains(HOOK_COMMAND) => Edit::RemoveItem(&spot.key, value),
        _ => return Ok(()),
    };
    if value.as_str().is_some_and(has_edited_block) {
        save_backup(workspace, &spot.place, old.as_bytes(), ledger, ejected)?;
    }
    let config = workspace.declared(&spot.place)?;
    let mut scaffolds = scaffolds_of(ledger).remove(&spot.place).unwrap_or_default();
    let new = workspace.formats.edit(config.syntax, &old, &[edit], &mut scaffolds)?;
    let new = if is_bare(config, &new, &scaffolds) { String::new() } else { new };
    replace_file(workspace, &spot.place, new, Some(Digest::of(old.as_bytes())), ejected)
}

/// Gives a file this text, or removes it if that is empty.
fn replace_file(
    workspace: &Workspace,
    place: &Place,
    text: String,
    found: Option<Digest>,
    ejected: &mut Ejected,
) -> Result<()> {
    let update = workspace.text_update(place, text, found)?.precious();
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
    place: &Place,
    bytes: &[u8],
    ledger: &Ledger,
    ejected: &mut Ejected,
) -> Result<()> {
    let backup = copy_of(ledger, &workspace.tree.resolve(place)?, bytes.to_vec().into())?;
    workspace.tree.update(&backup_updates(workspace, std::slice::from_ref(&backup))?)?;
    ejected.backups.push(backup.place);
    Ok(())
}

fn plain(generated: &str) -> Result<String> {
    Ok(document::without_markers(&document::remove_block(generated, Block::Guide)?))
}
