//! Finds what a sync must leave alone because of symbolic links: the user's files behind a link,
//! and links that git checked out as plain files.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use serde_json::Value;

use super::{Cause, Conflict, Disk, Layer, Plan, States};
use crate::harness::{FilePath, Scope};
use crate::model::RelPath;
use crate::projection::Destination;
use crate::sync::Inputs;
use crate::workspace::Workspace;
use crate::{document, text};

/// Returns the recorded destinations that must not be removed, because they belong to the user or
/// to another checkout.
pub(crate) fn find_spared(
    workspace: &Workspace,
    states: &[States<'_>],
    inputs: &Inputs,
    disk: &Disk,
) -> BTreeSet<Destination> {
    let folders = LazyCell::new(|| {
        entry_folders(
            workspace,
            if inputs.user {
                Scope::User
            } else {
                Scope::Shared
            },
        )
    });
    let mut spared = BTreeSet::new();
    for States {
        layer,
        written,
        intended,
        ..
    } in states
    {
        let lockfile = &inputs.lockfiles.by_layer[layer].lockfile;
        for destination in written
            .iter()
            .chain(*intended)
            .map(|written| &written.destination)
        {
            let real = disk.real(destination);
            let is_spared = if !destination.is_file() {
                *layer == Layer::Personal && is_for_another_checkout(workspace, destination, disk)
            } else if *real == destination.place {
                false
            } else {
                // An earlier release did not write the `FOUND` mark, so a link that leads out of
                // the harnesses' folders counts too. That guess is not made for ignored output,
                // since git would see a file that was left behind.
                lockfile.was_found(&destination.place)
                    || (!layer.is_ignored() && leads_out(&destination.place, real, &folders))
            };
            if is_spared {
                spared.insert(destination.clone());
            }
        }
    }
    spared
}

/// Each folder that skills or subagents are written to, and where it really is.
fn entry_folders(workspace: &Workspace, scope: Scope) -> Vec<(FilePath, FilePath)> {
    let folders = workspace
        .harnesses
        .iter()
        .map(|harness| harness.declaration())
        .flat_map(|declaration| {
            declaration
                .skills(scope)
                .read()
                .chain(declaration.agents.map(|agents| agents.folder(scope)))
        });
    let folders = folders.map(|folder| workspace.machine.homes.place(&folder));
    folders
        .filter_map(|folder| Some((folder.clone(), workspace.tree.resolve(&folder).ok()?)))
        .collect()
}

/// Whether a key in the user's config names another checkout that still exists. A copied checkout
/// inherits the original's lockfile, and must not remove the original's keys.
fn is_for_another_checkout(workspace: &Workspace, destination: &Destination, disk: &Disk) -> bool {
    let homes = &workspace.machine.homes;
    let item = if destination.item.is_some() {
        disk.value_at(destination).and_then(Value::as_object)
    } else {
        None
    };
    let fields = item
        .into_iter()
        .flat_map(|item| item.values())
        .filter_map(|value| value.as_str());
    let mut paths = destination
        .key
        .iter()
        .map(String::as_str)
        .chain(fields)
        .filter(|word| word.starts_with('/'));
    paths.any(|path| {
        let is_here = path == homes.repository || path.starts_with(&format!("{}/", homes.root));
        !is_here && workspace.tree.exists(&FilePath::User(path.into()))
    })
}

/// Refuses the conflicts that are due to links which git checked out as files. Returns whether
/// there were any.
pub(crate) fn refuse_unmade_links(workspace: &Workspace, plan: &Plan, disk: &mut Disk) -> bool {
    let in_the_way = |conflict: &Conflict| match &conflict.cause {
        Cause::FileInTheWay(file) => file.in_project().cloned(),
        _ => conflict.real.in_project().cloned(),
    };
    let suspects: BTreeSet<RelPath> = plan.conflicts.iter().filter_map(in_the_way).collect();
    let links = workspace.tree.unmade_links(&Vec::from_iter(suspects));
    for conflict in &plan.conflicts {
        if let Some(link) = in_the_way(conflict).filter(|path| links.contains(path)) {
            disk.refuse(&conflict.real, &unmade_link(&link));
        }
    }
    !links.is_empty()
}

/// Returns the message for a link that git checked out as a plain file.
pub(crate) fn unmade_link(link: &RelPath) -> String {
    format!(
        "git tracks {link} as a link, and checked it out as a plain file; run `git config \
         core.symlinks true`, delete it and check it out again"
    )
}

/// Whether AGENTS.md, a skill or a subagent is a link to something outside the harnesses' folders.
fn leads_out(path: &FilePath, real: &FilePath, folders: &[(FilePath, FilePath)]) -> bool {
    let is_entry = folders
        .iter()
        .any(|(folder, _)| path.below(folder).is_some());
    *path == document::path().into()
        || (is_entry
            && !folders
                .iter()
                .any(|(_, folder)| real.below(folder).is_some()))
}

/// Returns a notice about the files behind links that the plan leaves on disk, if there are any.
pub(crate) fn spared_notice(plan: &Plan, disk: &Disk) -> Option<String> {
    let files: Vec<&Destination> = plan
        .spared
        .iter()
        .filter(|destination| destination.is_file())
        .collect();
    let first = files.first()?;
    let real = text::some_of(files.iter().map(|destination| disk.real(destination)));
    Some(format!(
        "kept {real}, which a link of yours leads to; harnesses read it until you remove the \
         link on the way to {first}"
    ))
}
