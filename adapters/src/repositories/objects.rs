//! Reads a commit and its files without a checkout.

use std::path::Path;

use bytes::Bytes;
use flicker_domain::fleet::{Commit, CommitFiles};
use flicker_domain::model::RelPath;
use flicker_domain::{Error, Result};

use super::GitRemotes;

/// An object's id, type and content.
type Object = (String, String, Bytes);

impl GitRemotes {
    /// Reads `HEAD` and those of the paths that are files in it. `prefix` goes before each path.
    pub(super) fn read_head(
        &self,
        folder: &Path,
        options: &[&str],
        prefix: &str,
        paths: &[RelPath],
    ) -> Result<CommitFiles> {
        let files = paths.iter().map(|path| format!("HEAD:{prefix}{path}"));
        let mut objects = self
            .objects(
                folder,
                options,
                ["HEAD".to_owned()].into_iter().chain(files),
            )?
            .into_iter();
        let head = objects
            .next()
            .flatten()
            .ok_or_else(|| Error::not_found("its default branch has no commit"))?;
        let mut found = CommitFiles::default();
        found.commit = commit_of(&head);
        for (path, object) in paths.iter().zip(objects) {
            found.files.extend(
                object
                    .filter(|(_, kind, _)| kind == "blob")
                    .map(|(_, _, bytes)| (path.clone(), bytes)),
            );
        }
        Ok(found)
    }

    /// Returns `None` for each name that leads to no object.
    pub(super) fn objects(
        &self,
        folder: &Path,
        options: &[&str],
        names: impl Iterator<Item = String>,
    ) -> Result<Vec<Option<Object>>> {
        let input: String = names.map(|name| name + "\n").collect();
        let mut rest = Bytes::from(self.git_with(
            folder,
            &[options, &["cat-file", "--batch"]].concat(),
            input.as_bytes(),
        )?);
        let mut objects = Vec::new();
        while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
            let header = rest.split_to(end + 1);
            let header = String::from_utf8_lossy(&header);
            objects.push(match header.split_whitespace().collect::<Vec<_>>()[..] {
                [id, kind, size]
                    if let Ok(size) = size.parse::<usize>()
                        && size < rest.len() =>
                {
                    Some((
                        id.to_owned(),
                        kind.to_owned(),
                        rest.split_to(size + 1).slice(..size),
                    ))
                }
                _ => None,
            });
        }
        Ok(objects)
    }
}

/// The object names a commit's parents even in a shallow clone, where `git log` hides them.
pub(super) fn commit_of((id, _, bytes): &Object) -> Commit {
    let text = String::from_utf8_lossy(bytes);
    let (headers, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let mut commit = Commit::default();
    commit.id.clone_from(id);
    message.clone_into(&mut commit.message);
    for (name, value) in headers.lines().filter_map(|line| line.split_once(' ')) {
        match name {
            "tree" => value.clone_into(&mut commit.tree),
            "parent" => commit.ancestors.push(value.to_owned()),
            "committer" => {
                commit.at = value
                    .rsplit(' ')
                    .nth(1)
                    .and_then(|at| at.parse().ok())
                    .unwrap_or(0)
            }
            _ => {}
        }
    }
    commit
}
