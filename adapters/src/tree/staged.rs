//! Copying a project's agent config out of git's index, to check what a commit would hold.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use flicker_domain::checkout::{Settings, lock_path, source_folder};
use flicker_domain::harness::Harnesses;
use flicker_domain::model::RelPath;
use flicker_domain::{Error, Result};

use super::git::{self, Repository};

use crate::files::Failure;

/// How `git ls-files -v --stage` starts the line of an ordinary file that matches the disk.
const PLAIN_FILE: &str = "H 100";
/// A pathspec that leaves only the files whose content git converts when it stages them.
const ONLY_CONVERTED: &str = ":(exclude,attr:!filter !ident !working-tree-encoding).";

/// Copies the lock, the harnesses' files and what their links lead to below `folder`. Returns the
/// project's root there. `locked_paths` reads the lock in such a root.
#[tracing::instrument(level = "debug", skip_all)]
pub(crate) fn copy(
    root: &Path,
    index: Option<&str>,
    harnesses: &Harnesses,
    folder: &Path,
    locked_paths: impl Fn(&Path) -> BTreeSet<RelPath>,
) -> Result<PathBuf> {
    let repository = Repository::around(root)
        .ok_or_else(|| Error::not_found("this is not a git repository, so nothing is staged"))?;
    let copy = folder.join(root.strip_prefix(&repository.top).unwrap_or(root));
    std::fs::create_dir_all(&copy).cannot("create", &copy)?;
    let git = || {
        let mut git = command(root, index);
        git.arg("--literal-pathspecs");
        git
    };

    let lock = lock_path();
    let mut wanted = config_paths(harnesses);
    let mut copied = BTreeSet::new();
    while !wanted.is_empty() {
        // A path may also be reached through a link at the top, as in `.claude -> .agents`.
        let tops = first_parts(wanted.iter().map(RelPath::as_str));
        let listed = git::output(
            git().args(["ls-files", "-z", "--stage", "--"]).args(tops),
            &[],
            0,
        )?;
        let mut files = Vec::new();
        for (details, path) in listed.split('\0').filter_map(|line| line.split_once('\t')) {
            let Ok(path) = path.parse::<RelPath>() else {
                continue;
            };

            if !details.starts_with(git::SUBMODULE)
                && is_related(&path, &wanted)
                && copied.insert(path.clone())
            {
                files.push(path);
            }
        }
        let names: String = files
            .iter()
            .flat_map(|path| [path.as_str(), "\0"])
            .collect();
        let prefix = format!("--prefix={}/", folder.display());
        git::output(
            git().args(["checkout-index", "-z", "--stdin", &prefix]),
            names.as_bytes(),
            0,
        )?;
        let target = |link: &RelPath| {
            link.beside(
                std::fs::read_link(copy.join(link.as_str()))
                    .ok()?
                    .to_str()?,
            )
        };
        wanted = files.iter().filter_map(target).collect();
        // The lock also names files that no harness declares, such as a nested AGENTS.md.
        if files.contains(&lock) {
            wanted.extend(
                locked_paths(&copy)
                    .into_iter()
                    .filter(|path| !copied.contains(path)),
            );
        }
    }
    if !copied.contains(&lock) {
        return Err(Error::not_found("flicker.lock is not staged")
            .hint("run `flicker harness sync`, then `git add` what it wrote"));
    }
    Ok(copy)
}

/// Whether a copy would hold just what the disk does: `files` are all staged, and no config or
/// source is edited, untracked or a link. It is false if git cannot tell.
pub(crate) fn is_as_on_disk(
    root: &Path,
    index: Option<&str>,
    harnesses: &Harnesses,
    mut files: BTreeSet<&str>,
) -> bool {
    let list = |flags: &[&str], pathspecs: &[String]| {
        let mut git = command(root, index);
        // These settings could hide an edit from git.
        for setting in [
            "core.fileMode=true",
            "core.trustctime=true",
            "core.checkStat=default",
        ] {
            git.args(["-c", setting]);
        }
        git.args(["ls-files", "-z"])
            .args(flags)
            .arg("--")
            .args(pathspecs);
        git::output(&mut git, &[], 0).ok()
    };
    let (config, sources) = (config_paths(harnesses), source_folder());
    if root.join(sources.as_str()).exists()
        && list(&["--others"], &[sources.to_string()]) != Some(String::new())
    {
        return false;
    }
    let paths = config
        .iter()
        .map(RelPath::as_str)
        .chain(files.iter().copied());
    let tops = first_parts(paths);
    let tops: Vec<String> = tops.iter().map(|top| format!(":(literal){top}")).collect();
    // A file that git converts may be staged with other bytes than it has on disk.
    let converted = [&tops[..], &[ONLY_CONVERTED.to_owned()]].concat();
    if list(&[], &converted) != Some(String::new()) {
        return false;
    }
    let Some(listed) = list(&["-v", "--stage", "--modified"], &tops) else {
        return false;
    };
    let lines = || listed.split('\0').filter_map(|line| line.split_once('\t'));
    for (_, path) in lines().filter(|(details, _)| !details.starts_with(PLAIN_FILE)) {
        if files.contains(path) || path.parse().is_ok_and(|path| is_related(&path, &config)) {
            return false;
        }
    }
    for (_, path) in lines() {
        files.remove(path);
    }
    files.is_empty()
}

fn first_parts<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    paths.filter_map(|path| path.split('/').next()).collect()
}

fn command(root: &Path, index: Option<&str>) -> Command {
    let mut git = git::command(root);
    // `git commit -a` runs its hooks on an index of its own.
    git.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
    git.args(["-c", "core.symlinks=true"]);
    git
}

/// The files and folders that a check may read.
fn config_paths(harnesses: &Harnesses) -> BTreeSet<RelPath> {
    let own = [lock_path(), Settings::path(), source_folder()];
    harnesses.project_paths().into_iter().chain(own).collect()
}

/// Whether the path is one of the others, or lies below or above one.
fn is_related(path: &RelPath, others: &BTreeSet<RelPath>) -> bool {
    let mut others = others.iter();
    others.any(|other| path.is_within(other.as_str()) || other.is_within(path.as_str()))
}
