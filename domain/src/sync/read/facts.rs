//! Gathers the facts about a repository that projectors need: which files exist, where links lead,
//! and what git ignores or tracks.

use std::collections::BTreeSet;

use super::Lockfiles;
use crate::harness::{FileFacts, FilePath, RepoFacts};
use crate::lockfile::{Lockfile, lock_path};
use crate::model::{Fingerprint, RelPath};
use crate::ports::Ignoring;
use crate::projection::Ownership;
use crate::sync::Layer;
use crate::sync::plan::MADE_FILE;
use crate::workspace::{Settings, Workspace};
use crate::{Result, document, limits};

/// How many `@` imports are followed. The limit keeps a large tree of them from slowing every sync.
const MOST_IMPORTS: usize = 500;

/// Returns the facts, and git's answer on which of the harnesses' paths it ignores.
pub(crate) fn read_facts(workspace: &Workspace, lockfiles: &Lockfiles) -> (RepoFacts, Ignoring) {
    let mut facts = RepoFacts {
        homes: workspace.machine.homes.clone(),
        ..RepoFacts::default()
    };
    let declared = workspace.harnesses.project_paths();
    let inspected = workspace.harnesses.inspected_paths();
    let mut asked = vec![lock_path()];
    for path in &declared {
        let file_path = FilePath::from(path.clone());
        let real = workspace
            .tree
            .resolve(&file_path)
            .ok()
            .and_then(|real| real.in_project().cloned());
        if let Some(real) = &real
            && real != path
        {
            facts.links.insert(path.clone(), real.clone());
        }
        // A link that leads out of the project stands for a file that is there, and that we cannot
        // read.
        if real.is_none() || workspace.tree.exists(&file_path) {
            let text = if inspected.contains(path) {
                workspace
                    .read_text(&file_path, limits::TEXT_BYTES)
                    .ok()
                    .flatten()
            } else {
                None
            };
            facts.files.insert(
                path.clone(),
                FileFacts {
                    text,
                    ignored: false,
                },
            );
        }
        asked.extend(name_in_git(&facts, path, real));
    }
    let imports = |(path, file): (&RelPath, &FileFacts)| {
        document::imports_of(file.text.as_deref().unwrap_or_default(), &facts.real(path))
    };
    let imported = facts.files.iter().flat_map(imports).collect();
    for path in add_imported(workspace, &mut facts, imported) {
        asked.extend(name_in_git(&facts, &path, Some(facts.real(&path))));
    }
    let ignoring = workspace.tree.ignoring(&asked);

    let local = lockfiles
        .iter()
        .filter(|(layer, _)| *layer != Layer::Shared)
        .flat_map(|(_, lockfile)| &lockfile.written);
    let local: BTreeSet<&RelPath> = local
        .filter_map(|written| written.destination.place.in_project())
        .collect();
    // A file that holds only overlay or personal output still counts as ignored after someone has
    // cleared git's excludes.
    let is_local_only = |path: &RelPath| {
        let file_path = FilePath::from(path.clone());
        let made = |lockfile: &Lockfile| {
            lockfile.file(&file_path).next().is_some()
                || lockfile
                    .scaffolds
                    .contains(&(file_path.clone(), MADE_FILE.into()))
        };
        let is_shared = lockfiles.iter().any(|(layer, lockfile)| {
            layer == Layer::Shared
                && lockfile
                    .written
                    .iter()
                    .any(|written| written.destination.place == file_path)
        });
        !is_shared && lockfiles.iter().any(|(_, lockfile)| made(lockfile))
    };
    let ignored: Vec<RelPath> = (facts.files.keys())
        .filter(|path| match ignoring.checked {
            true if local.contains(path) && is_local_only(path) => true,
            true => name_in_git(&facts, path, Some(facts.real(path)))
                .is_some_and(|name| ignoring.ignored.contains(&name)),
            false => local.contains(path),
        })
        .cloned()
        .collect();
    for (path, file) in facts.files.iter_mut() {
        file.ignored = ignored.contains(path);
    }
    (facts, ignoring)
}

/// Adds the files that rules import, so that a projector can keep those imports working in its own
/// copy.
pub(crate) fn add_imports_of<'a>(
    workspace: &Workspace,
    rules: impl Iterator<Item = &'a str>,
    facts: &mut RepoFacts,
) {
    let imported = rules
        .flat_map(|rule| document::imports_of(rule, &document::path()))
        .collect();
    let added = add_imported(workspace, facts, imported);
    if added.is_empty() {
        return;
    }
    let ignored = workspace
        .tree
        .ignoring(
            &added
                .iter()
                .map(|path| facts.real(path))
                .collect::<Vec<_>>(),
        )
        .ignored;
    for path in added {
        let is_ignored = ignored.contains(&facts.real(&path));
        facts
            .files
            .entry(path)
            .and_modify(|file| file.ignored = is_ignored);
    }
}

/// Adds those of the files that exist, and the files that they import in turn. Returns the ones
/// that it added.
fn add_imported(
    workspace: &Workspace,
    facts: &mut RepoFacts,
    mut pending: Vec<RelPath>,
) -> Vec<RelPath> {
    let mut added = Vec::new();
    while added.len() < MOST_IMPORTS
        && let Some(path) = pending.pop()
    {
        if facts.files.contains_key(&path) {
            continue;
        }
        let file_path = FilePath::from(path.clone());
        let (Ok(Some(text)), Ok(FilePath::Project(real))) = (
            workspace.read_text(&file_path, limits::TEXT_BYTES),
            workspace.tree.resolve(&file_path),
        ) else {
            continue;
        };
        pending.extend(document::imports_of(&text, &real));
        if real != path {
            facts.links.insert(path.clone(), real);
        }
        facts.files.insert(
            path.clone(),
            FileFacts {
                text: Some(text),
                ignored: false,
            },
        );
        added.push(path);
    }
    added
}

/// Asks git which of the paths that a sync may write are tracked.
pub(crate) fn add_tracking(workspace: &Workspace, facts: &mut RepoFacts) -> Result<()> {
    let declared = workspace
        .harnesses
        .project_paths()
        .into_iter()
        .chain([lock_path(), Settings::path()]);
    facts.tracked = workspace
        .tree
        .tracked(&declared.map(|path| facts.real(&path)).collect::<Vec<_>>())?;
    Ok(())
}

/// Returns the path to ask git about. Git knows a linked file by its own name, and anything below a
/// linked folder by the folder's real path.
fn name_in_git(facts: &RepoFacts, path: &RelPath, real: Option<RelPath>) -> Option<RelPath> {
    if path.parent().is_none() && facts.files.contains_key(path) {
        Some(path.clone())
    } else {
        real
    }
}

/// Decides who owns AGENTS.md. Flicker does if the file has its marker, or if the lockfile records
/// the file and it has since been edited, deleted or become unreadable.
pub(crate) fn ownership(facts: &RepoFacts, lock: &Lockfile) -> Ownership {
    let path = document::path();
    let Some(file) = facts.files.get(&path) else {
        return if lock.file(&path.into()).next().is_some() {
            Ownership::Ours
        } else {
            Ownership::Absent
        };
    };
    let Some(text) = &file.text else {
        return if lock.file(&path.into()).next().is_some() {
            Ownership::Ours
        } else {
            Ownership::HandWritten
        };
    };
    let file_path = FilePath::from(path);
    let found = Fingerprint::of(text.as_bytes());
    let was_edited = || {
        lock.file(&file_path).next().is_some()
            && !lock
                .file(&file_path)
                .any(|written| written.fingerprint.matches(&found))
    };
    if document::is_generated(text) || was_edited() {
        Ownership::Ours
    } else {
        Ownership::HandWritten
    }
}
