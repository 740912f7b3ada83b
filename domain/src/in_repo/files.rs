//! Reads the files of the source folder, without those that a colleague's clone would not have.

use std::collections::{BTreeMap, BTreeSet};

use super::{PendingFiles, source_folder};
use crate::harness::FilePath;
use crate::kinds::skill;
use crate::model::{File, RelPath};
use crate::ports::{Node, WorkTree};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, limits, text};

/// A file that was found among the sources.
struct Found {
    path: RelPath,
    /// Its real path, and each link on the way there. Git must ignore none of them.
    paths_in_git: Vec<RelPath>,
}

/// Returns each file by its path in the project. What is left out is named in `notices`.
pub(super) fn read(
    workspace: &Workspace,
    pending: &PendingFiles,
    notices: &mut Vec<String>,
) -> Result<BTreeMap<RelPath, File>> {
    let mut found = Vec::new();
    if workspace.tree.exists(&source_folder().into()) {
        walk(
            &*workspace.tree,
            &source_folder(),
            &[],
            &mut Vec::new(),
            &mut found,
        )?;
    } else {
        // A link that leads out of the project does not count as existing, and must be refused.
        refuse_link_out(workspace)?;
    }
    found.retain(|file| !pending.contains_key(&file.path));
    for (path, _) in pending.iter().filter(|(_, file)| file.is_some()) {
        found.push(Found {
            path: path.clone(),
            paths_in_git: vec![real_path(&*workspace.tree, path)?],
        });
    }
    let mut files = BTreeMap::new();
    if found.is_empty() {
        return Ok(files);
    }

    let (mut left_out, mut size) = (Vec::new(), 0);
    for (path, is_ignored) in with_ignoring(&*workspace.tree, found) {
        let file = match pending.get(&path) {
            Some(_) if is_ignored => {
                return Err(Error::conflict(format!(
                    "git ignores {path}, so nobody else would get it"
                ))
                .hint(format!(
                    "run `git check-ignore -v {}` to find the rule, and remove it",
                    text::shell_word(path.as_str())
                )));
            }
            Some(file) => file.clone(),
            None if is_ignored || skill::is_env_file(path.file_name()) => {
                if !skill::is_litter(&path, &[]) {
                    left_out.push(path);
                }
                continue;
            }
            None => Some(read_file(&*workspace.tree, &path)?),
        };
        if let Some(file) = file.filter(|file| !skill::is_litter(&path, &file.bytes)) {
            size += file.bytes.len();
            limits::BATCH_BYTES.check(source_folder(), size)?;
            files.insert(path, file);
        }
    }
    if !left_out.is_empty() {
        notices.push(format!(
            "left out of the sources, since git ignores it or it is a .env file: {}",
            text::some_of(left_out)
        ));
    }
    Ok(files)
}

/// The path of each file below the folders, and whether git ignores it. It fails for a link that
/// leads out of the tree.
pub(crate) fn files_below(
    tree: &dyn WorkTree,
    folders: impl Iterator<Item = RelPath>,
) -> Result<Vec<(RelPath, bool)>> {
    let mut found = Vec::new();
    for folder in folders {
        walk(tree, &folder, &[], &mut Vec::new(), &mut found)?;
    }
    Ok(with_ignoring(tree, found))
}

fn with_ignoring(tree: &dyn WorkTree, found: Vec<Found>) -> Vec<(RelPath, bool)> {
    let asked: BTreeSet<RelPath> = found
        .iter()
        .flat_map(|file| file.paths_in_git.clone())
        .collect();
    let ignored = tree.ignoring(&Vec::from_iter(asked)).ignored;
    let with_answer = |Found { path, paths_in_git }| {
        (path, paths_in_git.iter().any(|path| ignored.contains(path)))
    };
    found.into_iter().map(with_answer).collect()
}

/// Adds the files below `folder`. `links` are those that led to it, and `above` has the real paths
/// of the folders that hold it.
fn walk(
    tree: &dyn WorkTree,
    folder: &RelPath,
    links: &[RelPath],
    above: &mut Vec<RelPath>,
    found: &mut Vec<Found>,
) -> Result<()> {
    let real_folder = real_path(tree, folder)?;
    if above.contains(&real_folder) {
        return Err(
            Error::invalid(format!("{folder} is a link to a folder that holds it"))
                .remedy(NextStep::Sync.lead("remove the link, then ")),
        );
    }
    above.push(real_folder.clone());
    for item in tree.list(&folder.clone().into()) {
        if item.name.as_str().starts_with(".#") {
            // An editor's lock is a link that leads nowhere.
            continue;
        }
        let path = folder.join(&item.name);
        let real = real_path(tree, &path)?;
        let mut paths_in_git = links.to_vec();
        let location = real_folder.join(&item.name);
        if location != real {
            paths_in_git.push(location);
        }
        if item.is_folder {
            walk(tree, &path, &paths_in_git, above, found)?;
        } else {
            paths_in_git.push(real);
            found.push(Found { path, paths_in_git });
            limits::SOURCE_FILES.check(source_folder(), found.len())?;
        }
    }
    above.pop();
    Ok(())
}

fn refuse_link_out(workspace: &Workspace) -> Result<()> {
    let folder = source_folder();
    let items = folder
        .parent()
        .map(|parent| workspace.tree.list(&parent.into()))
        .unwrap_or_default();
    if items
        .iter()
        .any(|item| item.name.as_str() == folder.file_name())
    {
        real_path(&*workspace.tree, &folder)?;
    }
    Ok(())
}

/// Fails for a link that leads out of the project.
fn real_path(tree: &dyn WorkTree, path: &RelPath) -> Result<RelPath> {
    let real = tree.resolve(&path.clone().into())?;
    Ok(real.in_project().unwrap_or(path).clone())
}

pub(crate) fn read_file(tree: &dyn WorkTree, path: &RelPath) -> Result<File> {
    let file_path = FilePath::from(path.clone());
    let Some(bytes) = tree.read(&file_path, limits::SKILL_FILE_BYTES)? else {
        return Err(
            Error::invalid(format!("{path} is a link that leads nowhere"))
                .remedy(NextStep::Sync.lead("fix or remove it, then ")),
        );
    };
    let executable = tree.look(&[&file_path]).iter().any(|seen| {
        matches!(
            seen.node,
            Node::File {
                executable: true,
                ..
            }
        )
    });
    Ok(File {
        path: path.clone(),
        bytes,
        executable,
    })
}
