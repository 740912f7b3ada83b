//! Editing Flicker's lines in `.git/info/exclude`. Work trees and projects share that file, so each
//! has its own marked block.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use flicker_domain::Result;
use flicker_domain::model::RelPath;

use super::git::Repository;
use crate::files::{self, Failure};

const BEGIN: &str = "# flicker:begin ";
const END: &str = "# flicker:end";

/// Ends the label of a project's second block, whose patterns match in any subfolder, so that they
/// survive a move.
const MOVABLE: &str = " if moved";
const ANY_SUBFOLDER: &str = "/*/**/";

/// One of a checkout's blocks.
pub(super) struct Block<'a> {
    repository: &'a Repository,
    label: String,
    /// The text before each path in the block's patterns.
    prefix: String,
}

impl<'a> Block<'a> {
    /// Returns the block whose patterns are anchored at the project's folder.
    pub(super) fn own(repository: &'a Repository, root: &Path) -> Self {
        let prefix = prefix(repository, root);
        Self {
            repository,
            label: format!("{}:{prefix}", repository.worktree),
            prefix: escaped(&prefix),
        }
    }

    /// Returns the block whose patterns match in any subfolder. A project at the top of its
    /// repository cannot be moved, and has none.
    pub(super) fn movable(repository: &'a Repository, root: &Path) -> Option<Self> {
        let label = Self::own(repository, root).label + MOVABLE;
        (root != repository.top).then(|| Self {
            repository,
            label,
            prefix: ANY_SUBFOLDER.to_owned(),
        })
    }

    pub(super) fn read(&self) -> Result<BTreeSet<RelPath>> {
        let own = patterns(self.repository)?
            .into_iter()
            .filter(|(label, _)| *label == self.label);
        Ok(own
            .filter_map(|(_, line)| {
                line.strip_prefix(&self.prefix)?
                    .replace('\\', "")
                    .parse()
                    .ok()
            })
            .collect())
    }

    /// Names the checkout whose block, other than this one, has a pattern for the path.
    pub(super) fn other_excluder(&self, path: &RelPath) -> Option<String> {
        let path = format!("{}{}/", self.prefix, escaped(path.as_str()));
        let matches = |line: &str| match line.strip_prefix(ANY_SUBFOLDER) {
            Some(rest) => path[1..].contains(&format!("/{rest}/")),
            None => path.starts_with(&format!("{line}/")),
        };
        let is_other = |label: &str| label.trim_end_matches(MOVABLE) != self.label;
        let (label, _) = patterns(self.repository)
            .ok()?
            .into_iter()
            .find(|(label, line)| is_other(label) && matches(line))?;
        let (worktree, folder) = label.trim_end_matches(MOVABLE).split_once(':')?;
        Some(match worktree {
            _ if worktree == self.repository.worktree => format!("the project in .{folder}"),
            "" => "the main work tree".to_owned(),
            _ => format!("the work tree `{worktree}`"),
        })
    }

    /// The labels of the movable blocks that this one takes over from, after its project was moved.
    fn superseded_by(&self, paths: Option<&BTreeSet<RelPath>>) -> Result<BTreeSet<String>> {
        if !self.label.ends_with(MOVABLE) {
            return Ok(BTreeSet::new());
        }
        let Some(paths) = paths else {
            return Ok(BTreeSet::new());
        };
        let own: BTreeSet<String> = paths
            .iter()
            .map(|path| format!("{ANY_SUBFOLDER}{}", escaped(path.as_str())))
            .collect();
        let was_moved = |label: &str| {
            label
                .strip_suffix(MOVABLE)
                .is_some_and(|label| is_gone(self.repository, label))
        };
        let patterns = patterns(self.repository)?.into_iter();
        Ok(patterns
            .filter(|(label, line)| was_moved(label) && own.contains(line))
            .map(|(label, _)| label)
            .collect())
    }

    /// Replaces the block. With no paths given, its lines stay and its markers go.
    pub(super) fn write(&self, paths: Option<&BTreeSet<RelPath>>) -> Result<()> {
        let Self {
            repository,
            label: own,
            prefix,
        } = self;
        let folder = repository.common.join("info");
        fs::create_dir_all(&folder).cannot("create", &folder)?;
        let _lock = files::lock_folder(&folder, true)?;
        let old = read_exclude_file(repository)?;
        let superseded = self.superseded_by(paths)?;
        let mut new = Vec::new();
        // This is `Some` inside a block that is being removed, and then says whether its patterns
        // stay.
        let mut keeps_lines = None;
        for line in old.split_inclusive(|byte| *byte == b'\n') {
            let text = String::from_utf8_lossy(line);
            match (text.trim_end().strip_prefix(BEGIN), keeps_lines) {
                (Some(label), _)
                    if label == own
                        || is_gone(repository, label)
                        || superseded.iter().any(|old| old == label) =>
                {
                    keeps_lines = Some(label == own && paths.is_none())
                }
                (None, Some(_)) if text.trim_end() == END => keeps_lines = None,
                (None, Some(false)) if text.starts_with('/') => {}
                _ => new.extend(line),
            }
        }
        if let Some(paths) = paths.filter(|paths| !paths.is_empty()) {
            let gap = if new.last().is_none_or(|last| *last == b'\n') {
                ""
            } else {
                "\n"
            };
            let lines: String = paths
                .iter()
                .map(|path| format!("{prefix}{}\n", escaped(path.as_str())))
                .collect();
            new.extend(format!("{gap}{BEGIN}{own}\n{lines}{END}\n").bytes());
        }
        let file = folder.join("exclude");
        let file = file.canonicalize().unwrap_or(file);
        let draft = folder.join("exclude.flicker");
        if new == old {
            Ok(())
        } else {
            fs::write(&draft, new)
                .and_then(|()| fs::rename(&draft, &file))
                .cannot("write", &file)
        }
    }
}

pub(super) fn file(repository: &Repository) -> PathBuf {
    repository.common.join("info/exclude")
}

/// Whether a block's work tree was removed, or its project was moved within this work tree.
fn is_gone(repository: &Repository, label: &str) -> bool {
    let Some((worktree, folder)) = label.split_once(':') else {
        return false;
    };
    if worktree != repository.worktree {
        return !worktree.is_empty()
            && !repository.common.join("worktrees").join(worktree).exists();
    }
    // The patterns that survive a move must stay until the moved project has written its own.
    !label.ends_with(MOVABLE) && !repository.top.join(folder.trim_start_matches('/')).exists()
}

/// Each line of our blocks, with its block's label.
fn patterns(repository: &Repository) -> Result<Vec<(String, String)>> {
    let (mut patterns, mut label) = (Vec::new(), None);
    let source = read_exclude_file(repository)?;
    let source = String::from_utf8_lossy(&source);
    for line in source.lines() {
        match line.strip_prefix(BEGIN) {
            Some(begun) => label = Some(begun),
            None if line == END => label = None,
            None => {
                if let Some(label) = label {
                    patterns.push((label.to_owned(), line.to_owned()));
                }
            }
        }
    }
    Ok(patterns)
}

fn read_exclude_file(repository: &Repository) -> Result<Vec<u8>> {
    let file = file(repository);
    if file.exists() {
        fs::read(&file).cannot("read", &file)
    } else {
        Ok(Vec::new())
    }
}

/// Returns the project's folder as the start of a pattern: `/`, or `/path/from/top/`.
fn prefix(repository: &Repository, root: &Path) -> String {
    let below = root.strip_prefix(&repository.top).unwrap_or(root).iter();
    below.fold("/".to_owned(), |prefix, part| {
        format!("{prefix}{}/", part.to_string_lossy())
    })
}

fn escaped(path: &str) -> String {
    let mut pattern = String::new();
    for c in path.chars() {
        if matches!(c, '*' | '?' | '[' | ' ') {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    pattern
}
