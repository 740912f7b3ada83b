//! Copying a project's agent config out of git's index, to check what a commit would hold.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use flicker_domain::checkout::{Settings, source_folder};
use flicker_domain::harness::Harnesses;
use flicker_domain::model::RelPath;
use flicker_domain::{Error, Result};

use super::git::{self, Repository};

use crate::files::Failure;

/// Copies the lock, the harnesses' files and what their links lead to below `folder`. Returns the
/// project's root there.
pub(crate) fn copy(
    root: &Path,
    index: Option<&str>,
    harnesses: &Harnesses,
    folder: &Path,
) -> Result<PathBuf> {
    let repository = Repository::around(root)
        .ok_or_else(|| Error::not_found("this is not a git repository, so nothing is staged"))?;
    let copy = folder.join(root.strip_prefix(&repository.top).unwrap_or(root));
    std::fs::create_dir_all(&copy).cannot("create", &copy)?;
    let git = || {
        let mut git = git::command(root);
        // `git commit -a` runs its hooks on an index of its own.
        git.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
        git.args(["-c", "core.symlinks=true", "--literal-pathspecs"]);
        git
    };

    let lock = RelPath::fixed("flicker.lock");
    let mut wanted: BTreeSet<RelPath> = harnesses
        .project_paths()
        .into_iter()
        .chain([lock.clone(), Settings::path(), source_folder()])
        .collect();
    let mut copied = BTreeSet::new();
    while !wanted.is_empty() {
        // A path may also be reached through a link at the top, as in `.claude -> .agents`.
        let tops = wanted
            .iter()
            .filter_map(|path| path.as_str().split('/').next());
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
            let is_related =
                |other: &RelPath| path.is_within(other.as_str()) || other.is_within(path.as_str());
            if !details.starts_with(git::SUBMODULE)
                && wanted.iter().any(is_related)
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
    }
    if !copied.contains(&lock) {
        return Err(Error::not_found("flicker.lock is not staged")
            .hint("run `flicker harness sync`, then `git add` what it wrote"));
    }
    Ok(copy)
}
