//! A copy of a project that a harness reads the same way. What a harness may write in is copied;
//! the rest is linked.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use flicker_domain::harness::Harnesses;
use flicker_domain::limits::TEXT_BYTES;

use crate::Environment;
use crate::tree::git::{self, Repository};

/// Returns the copy's root. It lies under `scratch` at the project's own path, so that the folders
/// above it count too.
pub(super) fn make(
    environment: &Environment,
    harnesses: &Harnesses,
    scratch: &Path,
) -> io::Result<PathBuf> {
    let root = environment.project_root().canonicalize()?;
    let scratch = scratch.canonicalize()?;
    let mirrored = |path: &Path| {
        scratch
            .join("tree")
            .join(path.strip_prefix("/").unwrap_or(path))
    };
    fs::create_dir_all(mirrored(&root))?;

    let declared: Vec<PathBuf> = harnesses
        .project_paths()
        .iter()
        .map(|path| root.join(path.as_str()))
        .collect();
    let real = declared.iter().filter_map(|path| path.canonicalize().ok());
    let first_part = |path: PathBuf| Some(path.strip_prefix(&root).ok()?.iter().next()?.to_owned());
    let copied: BTreeSet<OsString> = real
        .chain(declared.iter().cloned())
        .filter_map(first_part)
        .collect();
    for entry in fs::read_dir(&root)?
        .flatten()
        .filter(|entry| entry.file_name() != ".git")
    {
        let is_small_file = entry
            .metadata()
            .is_ok_and(|found| found.is_file() && found.len() <= TEXT_BYTES.max);
        if copied.contains(&entry.file_name()) {
            copy_tree(&entry.path(), &root, &mirrored)?;
        } else if !is_small_file || fs::copy(entry.path(), mirrored(&entry.path())).is_err() {
            symlink(entry.path(), mirrored(&entry.path()))?;
        }
    }

    let home = environment
        .home()
        .ok()
        .and_then(|home| home.canonicalize().ok());
    for folder in root.ancestors().skip(1) {
        // In the home folder, files in subfolders are the user's own config, and are not copied.
        let documents = harnesses
            .inspected_paths()
            .into_iter()
            .filter(|path| path.depth() == 1 || Some(folder) != home.as_deref());
        for document in documents
            .map(|path| folder.join(path.as_str()))
            .filter(|path| path.is_file())
        {
            fs::create_dir_all(mirrored(document.parent().unwrap_or(folder)))?;
            fs::copy(&document, mirrored(&document))?;
        }
    }
    if let Some(repository) = Repository::around(&root) {
        git::init(&mirrored(&repository.top)).map_err(io::Error::other)?;
    }
    Ok(mirrored(&root))
}

/// Copies `top` into the mirror. A link within the project is pointed at its target's copy, and any
/// other link is replaced by a copy of its target.
fn copy_tree(top: &Path, root: &Path, mirrored: &impl Fn(&Path) -> PathBuf) -> io::Result<()> {
    let is_config = |entry: &walkdir::DirEntry| {
        entry.depth() != 1
            || !["node_modules", "worktrees"]
                .iter()
                .any(|name| entry.file_name() == *name)
    };
    for entry in walkdir::WalkDir::new(top)
        .follow_root_links(false)
        .into_iter()
        .filter_entry(is_config)
    {
        let entry = entry?;
        let (kind, copy) = (entry.file_type(), mirrored(entry.path()));
        match entry.path().canonicalize() {
            _ if kind.is_dir() => fs::create_dir_all(copy)?,
            Ok(real) if kind.is_symlink() && real.starts_with(root) => {
                symlink(mirrored(&real), copy)?
            }
            // Through a link that leaves the project, a harness could write to the real thing.
            Ok(real) if kind.is_symlink() && real.is_dir() && !root.starts_with(&real) => {
                for inner in walkdir::WalkDir::new(&real).into_iter().flatten() {
                    let to = copy.join(inner.path().strip_prefix(&real).unwrap_or(inner.path()));
                    if inner.path().is_file() {
                        fs::copy(inner.path(), to)?;
                    } else {
                        fs::create_dir_all(to)?;
                    }
                }
            }
            Ok(real) if real.is_file() => {
                fs::copy(real, copy)?;
            }
            _ => {}
        }
    }
    Ok(())
}
