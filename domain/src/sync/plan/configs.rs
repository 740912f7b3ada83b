//! Reads the config files that a plan touches, and computes their new text.

use std::collections::{BTreeMap, BTreeSet};

use std::sync::OnceLock;

use serde_json::Value;

use super::disk::SeenConfig;
use super::positions::StableList;
use super::{Disk, Plan, States, Step, found_value};
use crate::harness::{ConfigFile, FilePath};
use crate::model::Fingerprint;
use crate::ports::Edit;
use crate::projection::{Body, Written};
use crate::sync::Lockfiles;
use crate::workspace::Workspace;
use crate::{Error, Result, limits, text};

/// The scaffold that says that a sync created the file itself.
pub(crate) const MADE_FILE: &str = "file";

/// A config file's text before and after a sync. `None` means that there is no file.
#[derive(Clone, Debug)]
pub(crate) struct Rewrite {
    pub(crate) path: FilePath,
    pub(crate) real: FilePath,
    pub(crate) old: Option<String>,
    pub(crate) new: Option<String>,
}

/// For each config file, the structure that was added to it to hold Flicker's keys.
pub(crate) type Scaffolds = BTreeMap<FilePath, BTreeSet<String>>;

/// Reads and parses a config file. A failure is returned in the result's `data`.
pub(crate) fn look_at_config(
    workspace: &Workspace,
    path: &FilePath,
    lockfiles: &Lockfiles,
) -> SeenConfig {
    let mut seen = SeenConfig {
        real: path.clone(),
        text: None,
        fixed: None,
        data: Ok(Value::Null),
        items: OnceLock::new(),
    };
    let mut earlier = None;
    while let Err(error) = read_config(workspace, path, lockfiles, &mut seen) {
        // A running harness may be halfway through writing it, so only a text that stays the same
        // is refused.
        if seen.text == earlier {
            seen.data = Err(error.message);
            break;
        }
        earlier = seen.text.take();
    }
    seen
}

/// Fills in `seen` as far as it can, so that the caller still has the text if parsing fails.
fn read_config(
    workspace: &Workspace,
    path: &FilePath,
    lockfiles: &Lockfiles,
    seen: &mut SeenConfig,
) -> Result<()> {
    let config = workspace.declared(path)?;
    seen.real = workspace.tree.resolve(path)?;
    let Some(bytes) = workspace.tree.read(path, limits::TEXT_BYTES)? else {
        return Ok(());
    };
    let text = String::from_utf8(bytes.into())
        .map_err(|_| Error::invalid(format!("{path} is not UTF-8 text")))?;
    let text = seen.text.insert(text);
    let parsed = workspace
        .formats
        .parse(config.syntax, text)
        .or_else(|error| {
            seen.fixed = side_of_our_conflict(workspace, config, path, text, lockfiles);
            workspace
                .formats
                .parse(config.syntax, seen.fixed.as_ref().ok_or(error)?)
        });
    seen.data = Ok(parsed
        .map_err(|error| Error::invalid(format!("{path} does not parse: {}", error.message)))?);
    Ok(())
}

/// One side of a merge conflict, if the sides differ in nothing but keys that we wrote.
fn side_of_our_conflict(
    workspace: &Workspace,
    config: &ConfigFile,
    path: &FilePath,
    source: &str,
    lockfiles: &Lockfiles,
) -> Option<String> {
    let [ours, theirs] = text::merge_sides(source)?;
    let written: Vec<&Written> = lockfiles
        .iter()
        .flat_map(|(_, lockfile)| &lockfile.written)
        .filter(|written| written.destination.place == *path)
        .collect();
    let without_ours = |side: &str| {
        let data = workspace.formats.parse(config.syntax, side).ok()?;
        let mut removals = BTreeMap::new();
        for Written {
            destination,
            fingerprint,
            ..
        } in &written
        {
            let value = found_value(&data, destination)
                .ok()?
                .filter(|value| Fingerprint::of_value(value) == *fingerprint);
            let Some(value) = value else { continue };
            let edit = if destination.item.is_some() {
                Edit::RemoveItem(&destination.key, value)
            } else {
                Edit::Remove(&destination.key)
            };
            removals.insert(destination, edit);
        }
        let mut scaffolds = scaffolds_of(lockfiles).remove(path).unwrap_or_default();
        let rest = workspace.formats.edit(
            config.syntax,
            side,
            &removals.into_values().collect::<Vec<_>>(),
            &mut scaffolds,
        );
        Some(without_whitespace(&rest.ok()?))
    };
    (without_ours(&ours)? == without_ours(&theirs)?).then_some(ours)
}

/// The new text of each config file that the plan touches, or the first file that cannot take its
/// edits.
pub(crate) fn plan_rewrites(
    workspace: &Workspace,
    plan: &Plan,
    states: &[States<'_>],
    disk: &Disk,
    scaffolds: &mut Scaffolds,
) -> Result<Vec<Rewrite>, (FilePath, String)> {
    let mut rewrites: Vec<Rewrite> = Vec::new();
    let wanted = states.iter().flat_map(|states| states.wanted);
    let positions: BTreeMap<_, usize> = wanted
        .filter_map(|wanted| wanted.spot.item)
        .zip(0..)
        .collect();
    for (path, seen) in &disk.configs {
        let mut steps: Vec<&Step> = plan
            .steps
            .iter()
            .filter(|step| !step.spot.is_file() && step.real == seen.real)
            .collect();
        // The items of one list come together, in the order in which they were wanted. The other
        // keys stay in their order.
        steps.sort_by_key(|step| {
            step.spot
                .item
                .map(|item| (&step.spot.key, positions.get(&item)))
        });
        let Ok(data) = &seen.data else { continue };
        if (steps.is_empty() && seen.fixed.is_none())
            || rewrites.iter().any(|rewrite| rewrite.real == seen.real)
        {
            continue;
        }
        let cannot_edit = |error: Error| {
            (
                seen.real.clone(),
                format!("{path} cannot be edited: {}", error.message),
            )
        };
        let config = workspace.declared(path).map_err(cannot_edit)?;
        let scaffolds = scaffolds.entry(path.clone()).or_default();
        if seen.text.is_none() {
            *scaffolds = [MADE_FILE.to_owned()].into();
        }
        let start = seen.fixed.as_deref().or(seen.text.as_deref());
        let mut start = start.unwrap_or(config.seed).to_owned();
        let placeholder = workspace
            .harnesses
            .iter()
            .find_map(|harness| harness.list_placeholder(config));
        let mut edits = Vec::new();
        for steps in steps.chunk_by(|a, b| a.spot.key == b.spot.key) {
            let Some(placeholder) = placeholder
                .as_ref()
                .filter(|_| steps[0].spot.item.is_some())
            else {
                edits.extend(steps.iter().filter_map(|step| edit_of(step, data)));
                continue;
            };
            let list = StableList::after(steps, data, placeholder);
            let items = list.replacements();
            if !items.is_empty() {
                let replaced =
                    workspace
                        .formats
                        .replace_items(config.syntax, &start, list.key, &items);
                start = replaced.map_err(cannot_edit)?;
            }
            edits.extend(list.edits());
        }
        // Additions come first, so that a table is not removed and then created again.
        edits.sort_by_key(|edit| matches!(edit, Edit::Remove(_) | Edit::RemoveItem(..)));
        let new = workspace
            .formats
            .edit(config.syntax, &start, &edits, scaffolds)
            .map_err(cannot_edit)?;
        limits::TEXT_BYTES
            .check("with these servers it", new.len())
            .map_err(cannot_edit)?;
        let is_bare = is_bare(config, &new, scaffolds);
        rewrites.push(Rewrite {
            path: path.clone(),
            real: seen.real.clone(),
            old: seen.text.clone(),
            new: (!is_bare).then_some(new),
        });
    }
    Ok(rewrites)
}

/// Collects the scaffolds of every layer's lockfile.
pub(crate) fn scaffolds_of(lockfiles: &Lockfiles) -> Scaffolds {
    let mut scaffolds = Scaffolds::new();
    for (path, what) in lockfiles
        .iter()
        .flat_map(|(_, lockfile)| &lockfile.scaffolds)
    {
        scaffolds
            .entry(path.clone())
            .or_default()
            .insert(what.clone());
    }
    scaffolds
}

/// Whether a file that a sync created is back to its initial text, and so can be removed.
pub(crate) fn is_bare(config: &ConfigFile, text: &str, scaffolds: &BTreeSet<String>) -> bool {
    scaffolds.contains(MADE_FILE) && without_whitespace(text) == without_whitespace(config.seed)
}

fn edit_of<'a>(step: &'a Step, data: &'a Value) -> Option<Edit<'a>> {
    let key = &step.spot.key;
    Some(
        match (
            step.wanted.as_ref().map(|wanted| &wanted.body),
            step.spot.item,
        ) {
            (Some(Body::Value(value) | Body::Default(value)), None) => Edit::Set(key, value),
            (Some(Body::Value(value) | Body::Default(value)), Some(_)) => Edit::Append(key, value),
            (None, None) => Edit::Remove(key),
            (None, Some(_)) => Edit::RemoveItem(key, found_value(data, &step.spot).ok()??),
            _ => return None,
        },
    )
}

fn without_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}
