//! Setting up the project of a trial, and reading what the harness did to it.

use std::collections::BTreeMap;
use std::path::Path;

use flicker_domain::checkout::Trial;
use flicker_domain::model::RelPath;
use flicker_domain::{Result, limits, text};
use walkdir::WalkDir;

use crate::files::{Failure, read_file, relative};
use crate::tree::git;
use crate::write_new_files;

/// The files that a login shell reads, after a profile of the system's has reset PATH.
const PROFILES: [&str; 3] = [".profile", ".bash_profile", ".zprofile"];

/// Makes the project afresh.
pub(super) fn make_project(root: &Path, trial: &Trial<'_>) -> Result<()> {
    if root.exists() {
        std::fs::remove_dir_all(root).cannot("remove", root)?;
    }
    std::fs::create_dir_all(root).cannot("create", root)?;
    write_new_files(root, &trial.files)?;
    // Without git, a harness takes the folder for the project all the same.
    let _ = git::init(root);
    Ok(())
}

/// The files of a home folder that put `programs` first on the PATH of a login shell.
pub(super) fn profiles(programs: &str) -> Vec<(String, String)> {
    let line = format!("export PATH={}:\"$PATH\"\n", text::shell_word(programs));
    PROFILES.map(|name| (name.to_owned(), line.clone())).into()
}

/// The text of each file that is not as the trial had it.
pub(super) fn changed_files(root: &Path, trial: &Trial<'_>) -> BTreeMap<RelPath, String> {
    let is_searched = |entry: &walkdir::DirEntry| {
        entry.file_name() != ".git" && entry.file_name() != "node_modules"
    };
    let before: BTreeMap<_, _> = trial
        .files
        .iter()
        .map(|file| (&file.path, &file.bytes))
        .collect();
    let changed = |entry: walkdir::DirEntry| {
        let path = relative(entry.path(), root)?;
        let bytes = read_file(entry.path(), limits::TEXT_BYTES).ok()?;
        (before.get(&path) != Some(&&bytes))
            .then(|| (path, String::from_utf8_lossy(&bytes).into_owned()))
    };
    let entries = WalkDir::new(root)
        .into_iter()
        .filter_entry(is_searched)
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .filter_map(changed)
        .collect()
}
