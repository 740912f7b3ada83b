//! The reads that a sync makes of a work tree, in a form that can be stored and made again.

use std::fmt::Debug;

use bytes::Bytes;
use flicker_domain::checkout::WorkTree;
use flicker_domain::harness::FilePath;
use flicker_domain::model::RelPath;
use flicker_domain::plan::{Node, Seen};
use flicker_domain::{Result, limits};
use serde::{Deserialize, Serialize};

use crate::Folder;

/// Most stand for a call of the [`WorkTree`] method of the same name. A path is absolute if it is a
/// user's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Query {
    Look(String),
    Read(String),
    List(String),
    /// Whether a folder, and these folders in it, are no links. A folder that is moved and replaced
    /// by a link leaves the stamps below it as they were.
    AreFolders(String, Vec<String>),
    Resolve(String),
    Exists(String),
    Excludes,
    MovableExcludes,
    OtherExcluder(String),
    Git(GitQuery),
}

/// A query that may start git. Its answer depends on git's config, index and ignore files, and
/// only git knows which those are.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum GitQuery {
    Ignoring(Vec<String>),
    Tracked(Vec<String>),
    UnmadeLinks(Vec<String>),
    MergeBaseText(String),
    ProjectFiles,
    FilesHolding(Vec<String>),
}

/// The digest of what a query returned.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Answer([u8; 32]);

impl Answer {
    pub(super) fn of(value: &impl Debug) -> Self {
        Self::of_bytes(format!("{value:?}").as_bytes())
    }

    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes).into())
    }

    pub(super) fn of_seen(seen: &Seen) -> Self {
        match &seen.node {
            // The debug form of a digest is shortened.
            Node::File { print, executable } => {
                Self::of_bytes(format!("{} {executable} {}", print.exact, seen.real).as_bytes())
            }
            _ => Self::of(seen),
        }
    }

    pub(super) fn of_read(read: &Result<Option<Bytes>>) -> Self {
        match read {
            Ok(Some(bytes)) => Self::of(&Self::of_bytes(bytes).0),
            other => Self::of(other),
        }
    }
}

impl Query {
    /// The file or folder whose stamp can vouch for the answer.
    pub(super) fn stamped_path(&self) -> Option<&str> {
        match self {
            Self::Look(path) | Self::Read(path) | Self::List(path) | Self::AreFolders(path, _) => {
                Some(path)
            }
            _ => None,
        }
    }

    pub(super) fn ask(&self, tree: &Folder) -> Option<Answer> {
        Some(match self {
            Self::Look(path) => Answer::of_seen(tree.look(&[&file_path(path)?]).first()?),
            // The same bytes are within whichever limit the sync had.
            Self::Read(path) => Answer::of_read(&tree.read(&file_path(path)?, limits::SKILL_BYTES)),
            Self::List(path) => Answer::of(&tree.list(&file_path(path)?)),
            Self::AreFolders(path, inner) => {
                let found = |path| tree.root().join(path).symlink_metadata();
                let mut all = inner.iter().chain([path]);
                Answer::of(&all.all(|path| found(path).is_ok_and(|found| found.is_dir())))
            }
            Self::Resolve(path) => Answer::of(&tree.resolve(&file_path(path)?)),
            Self::Exists(path) => Answer::of(&tree.exists(&file_path(path)?)),
            Self::Excludes => Answer::of(&tree.excludes()),
            Self::MovableExcludes => Answer::of(&tree.movable_excludes()),
            Self::OtherExcluder(path) => Answer::of(&tree.other_excluder(&path.parse().ok()?)),
            Self::Git(query) => query.ask(tree)?,
        })
    }
}

impl GitQuery {
    fn ask(&self, tree: &Folder) -> Option<Answer> {
        Some(match self {
            Self::Ignoring(paths) => Answer::of(&tree.ignoring(&parsed(paths)?)),
            Self::Tracked(paths) => Answer::of(&tree.tracked(&parsed(paths)?)),
            Self::UnmadeLinks(paths) => Answer::of(&tree.unmade_links(&parsed(paths)?)),
            Self::MergeBaseText(path) => Answer::of(&tree.merge_base_text(&path.parse().ok()?)),
            Self::ProjectFiles => Answer::of(&tree.project_files()),
            Self::FilesHolding(texts) => {
                let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
                Answer::of(&tree.files_holding(&texts))
            }
        })
    }
}

fn file_path(path: &str) -> Option<FilePath> {
    if path.starts_with('/') {
        Some(FilePath::User(path.into()))
    } else {
        path.parse().ok().map(FilePath::Project)
    }
}

fn parsed(paths: &[String]) -> Option<Vec<RelPath>> {
    paths.iter().map(|path| path.parse().ok()).collect()
}
