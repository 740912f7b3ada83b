//! Finding the skills that a repository holds.

use std::collections::BTreeSet;

use super::{GROUPING_DEPTH, is_litter, is_main, name_of};
use crate::formats::frontmatter::Document;
use crate::formats::refuse_lfs_pointer;
use crate::harness::{FilePath, Harness, Inexpressible};
use crate::kinds::adoption::COPIES_DIFFER;
use crate::kinds::{FoundCopy, Search};
use crate::model::{EntryKey, File, Fingerprint, Kind, RelPath};
use crate::ports::Node;
use crate::projection::Destination;
use crate::workspace::Workspace;
use crate::{Result, limits};

pub(super) fn find(search: &mut Search<'_>) {
    let harnesses = &search.workspace.harnesses;
    let mut folders = Vec::new();
    // The folders that are written for a harness come first, so that a shared one is counted as
    // that harness's.
    for harness in harnesses.iter() {
        let own = harness.declaration().project_skills;
        folders.extend([(harness, own.common), (harness, own.own)]);
    }
    for harness in harnesses.iter() {
        folders.extend(
            harness
                .declaration()
                .project_skills
                .read()
                .map(|folder| (harness, folder)),
        );
    }
    let mut searched = BTreeSet::new();
    for (harness, folder) in folders {
        let folder = search.facts.homes.place(&folder);
        if searched.insert(search.facts.real_path(&folder)) {
            search_folder(search, harness, &folder, GROUPING_DEPTH);
        }
    }
}

fn search_folder<'a>(
    search: &mut Search<'a>,
    harness: &'a Harness,
    parent: &FilePath,
    depth: usize,
) {
    for item in search.list(parent) {
        let (folder, name) = (parent.join(&item.name), item.name.as_str());
        if !item.is_folder {
            report_loose_skill(search, &folder);
            continue;
        }
        let items = search.list(&folder);
        let holds_skill = items.iter().any(|file| is_main(file.name.as_str()));
        if items.is_empty() {
            continue;
        } else if name.starts_with('.') {
            search.left.push(format!(
                "{folder}: only some harnesses read a folder whose name starts with a dot"
            ));
        } else if holds_skill {
            match read_skill(search.workspace, harness, &folder, name) {
                Ok(skill) => search.found.push(skill),
                Err(error) => search.left.push(format!("{folder}: {error}")),
            }
        } else if depth > 1 {
            search_folder(search, harness, &folder, depth - 1);
        } else {
            search.left.push(format!(
                "{folder}: it is too deep to be searched for skills"
            ));
        }
    }
}

/// Reports a Markdown file that looks like a skill but has no folder of its own.
fn report_loose_skill(search: &mut Search<'_>, file: &FilePath) {
    if !file.as_str().ends_with(".md") {
        return;
    }
    let Ok(Some(text)) = search.workspace.read_text(file, limits::SKILL_MAIN_BYTES) else {
        return;
    };
    if Document::parse(&text).is_ok_and(|main| main.text("description").is_some()) {
        search.left.push(format!(
            "{file}: make it the SKILL.md of a folder of its own to adopt it"
        ));
    }
}

fn read_skill<'a>(
    workspace: &Workspace,
    harness: &'a Harness,
    folder: &FilePath,
    folder_name: &str,
) -> Result<FoundCopy<'a>> {
    let files = read_files(workspace, folder)?;
    let key = EntryKey {
        kind: Kind::Skill,
        name: name_of(&files, folder_name)?,
    };
    let destinations = files
        .iter()
        .map(|file| {
            (
                Destination::file(folder.join(&file.path)),
                Fingerprint::of(&file.bytes),
            )
        })
        .collect();
    Ok(FoundCopy {
        destinations,
        files: Ok(files),
        ..FoundCopy::new(key, folder_name, harness, folder.clone())
    })
}

/// Reads all files below a folder of the project, within the limits of a skill.
pub(crate) fn read_files(workspace: &Workspace, folder: &FilePath) -> Result<Vec<File>> {
    let mut files = Vec::new();
    read_folder(workspace, folder, None, &mut files, &mut 0)?;
    for file in &files {
        refuse_lfs_pointer(&file.path, &file.bytes)?;
    }
    Ok(files)
}

fn read_folder(
    workspace: &Workspace,
    top: &FilePath,
    below: Option<&RelPath>,
    files: &mut Vec<File>,
    bytes_read: &mut usize,
) -> Result<()> {
    let tree = &workspace.tree;
    for item in tree.list(&below.map_or_else(|| top.clone(), |below| top.join(below))) {
        let path = below.map_or_else(|| item.name.clone(), |below| below.join(&item.name));
        let file_path = top.join(&path);
        limits::SKILL_DEPTH.check(&file_path, path.depth())?;
        tree.resolve(&file_path)?;
        if item.is_folder {
            read_folder(workspace, top, Some(&path), files, bytes_read)?;
        } else if let Some(bytes) = tree
            .read(&file_path, limits::SKILL_FILE_BYTES)?
            .filter(|bytes| !is_litter(&path, bytes))
        {
            *bytes_read += bytes.len();
            limits::SKILL_BYTES.check(top, *bytes_read)?;
            limits::SKILL_FILES.check(top, files.len() + 1)?;
            let executable = tree.look(&[&file_path]).iter().any(|seen| {
                matches!(
                    seen.node,
                    Node::File {
                        executable: true,
                        ..
                    }
                )
            });
            files.push(File {
                path,
                bytes,
                executable,
            });
        }
    }
    Ok(())
}

/// Merges copies of a skill, which must have the same files apart from line ends. A file is
/// executable if it is executable in any copy.
pub(super) fn merge(mut copies: Vec<Vec<File>>) -> Result<Vec<File>, Inexpressible> {
    let paths_and_digests = |files: &[File]| -> BTreeSet<_> {
        files
            .iter()
            .map(|file| (file.path.clone(), Fingerprint::of(&file.bytes).folded))
            .collect()
    };
    let mut merged = copies.swap_remove(0);
    for other in copies {
        if paths_and_digests(&other) != paths_and_digests(&merged) {
            return Err(COPIES_DIFFER.into());
        }
        for (file, other) in merged.iter_mut().zip(other) {
            file.executable |= other.executable;
        }
    }
    Ok(merged)
}
