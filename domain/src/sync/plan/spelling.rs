//! Paths that differ only in letter case or Unicode form. macOS and Windows take them for one file.

use std::collections::BTreeSet;

use super::{Disk, States};
use crate::harness::FilePath;
use crate::lookup::{Lookup, LookupSet};
use crate::model::RelPath;
use crate::ports::Node;
use crate::projection::Written;
use crate::text::folded_name;
use crate::workspace::Workspace;

/// Corrects what the disk seems to hold at each new path that is spelled like another.
///
/// Two such files are refused on every system, since one repository is cloned on many. A file that
/// was renamed so is found under its new name too, and is really missing there.
pub(super) fn settle_spellings(workspace: &Workspace, states: &[States<'_>], disk: &mut Disk) {
    let written = states.iter().flat_map(|states| states.written);
    let written: Vec<&Written> = written.filter(|one| one.destination.is_file()).collect();
    let known: LookupSet<&FilePath> = written.iter().map(|one| &one.destination.place).collect();
    let wanted = states.iter().flat_map(|states| states.wanted);
    let wanted = wanted
        .filter(|one| one.spot.is_file())
        .map(|one| &one.spot.place);
    if wanted.clone().all(|path| known.contains(path)) {
        return;
    }
    let mut spellings: Lookup<String, BTreeSet<&FilePath>> = Lookup::default();
    for path in wanted {
        spellings
            .entry(folded_name(path.as_str()))
            .or_default()
            .insert(path);
    }
    for paths in spellings.values().filter(|paths| paths.len() > 1) {
        let reason = format!(
            "{} would be one file on macOS and Windows; rename or unassign one of their entries",
            crate::text::join(paths, " and ")
        );
        for path in paths.iter().filter(|path| !known.contains(**path)) {
            set_node(disk, path, Node::Unusable(reason.clone()));
        }
    }
    for old in written {
        let path = &old.destination.place;
        let Some(paths) = spellings.get(&folded_name(path.as_str())) else {
            continue;
        };
        if let Some(new) = paths.first()
            && paths.len() == 1
            && !known.contains(*new)
            && disk.node(&old.destination).matches(&old.fingerprint)
            && !is_listed(workspace, new, path)
        {
            set_node(disk, new, Node::Missing);
        }
    }
}

fn set_node(disk: &mut Disk, path: &FilePath, node: Node) {
    if let Some(seen) = disk.files.get_mut(path) {
        seen.node = node;
    }
}

/// Whether the first part of `new` that differs from `old` is in its folder, spelled just so.
fn is_listed(workspace: &Workspace, new: &FilePath, old: &FilePath) -> bool {
    let parts: Vec<&str> = new.as_str().split('/').collect();
    let same = parts.iter().zip(old.as_str().split('/'));
    let depth = same.take_while(|(new, old)| *new == old).count();
    let folder = parts[..depth].join("/");
    let folder = match (new, folder.parse::<RelPath>()) {
        (FilePath::User(_), _) => FilePath::User(folder.into()),
        (_, Ok(folder)) => folder.into(),
        (_, Err(_)) => FilePath::User(workspace.machine.homes.root.as_str().into()),
    };
    let items = workspace.tree.list(&folder);
    items
        .iter()
        .any(|item| Some(&item.name.as_str()) == parts.get(depth))
}
