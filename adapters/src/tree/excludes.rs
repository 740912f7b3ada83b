//! Our lines in `.git/info/exclude`. Work trees and projects share that file, so each has a marked block of its own.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use flicker_domain::Result;
use flicker_domain::model::RelPath;

use super::git::Repository;
use crate::files::{self, Failure};

const BEGIN: &str = "# flicker:begin ";
const END: &str = "# flicker:end";

pub(super) fn read(repository: &Repository, root: &Path) -> Result<BTreeSet<RelPath>> {
    let (own, prefix) = (label(repository, root), prefix(repository, root));
    let source = source(repository)?;
    let lines =
        source.split(|byte| *byte == b'\n').map(|line| String::from_utf8_lossy(line).trim_end_matches('\r').to_owned());
    let block = lines.skip_while(|line| line.strip_prefix(BEGIN) != Some(&own)).skip(1).take_while(|line| line != END);
    Ok(block.filter_map(|line| line.replace('\\', "").strip_prefix(&prefix)?.parse().ok()).collect())
}

/// Replaces this checkout's block. With no paths given, its lines stay and its markers go.
pub(super) fn write(repository: &Repository, root: &Path, paths: Option<&BTreeSet<RelPath>>) -> Result<()> {
    let (folder, own) = (repository.common.join("info"), label(repository, root));
    fs::create_dir_all(&folder).cannot("create", &folder)?;
    let _lock = files::lock_folder(&folder, true)?;
    let old = source(repository)?;
    let is_gone = |label: &str| {
        label
            .split_once(':')
            .is_some_and(|(name, _)| !name.is_empty() && !repository.common.join("worktrees").join(name).exists())
    };
    let mut new = Vec::new();
    // Within a block that goes, whether its lines stay.
    let mut leaving = None;
    for line in old.split_inclusive(|byte| *byte == b'\n') {
        let text = String::from_utf8_lossy(line);
        match (text.trim_end().strip_prefix(BEGIN), leaving) {
            (Some(label), _) if label == own || is_gone(label) => leaving = Some(label == own && paths.is_none()),
            (None, Some(_)) if text.trim_end() == END => leaving = None,
            (None, Some(false)) if text.starts_with('/') => {}
            _ => new.extend(line),
        }
    }
    if let Some(paths) = paths.filter(|paths| !paths.is_empty()) {
        let gap = if new.last().is_none_or(|last| *last == b'\n') { "" } else { "\n" };
        let prefix = prefix(repository, root);
        let lines: String = paths.iter().map(|path| format!("{}\n", escaped(&format!("{prefix}{path}")))).collect();
        new.extend(format!("{gap}{BEGIN}{own}\n{lines}{END}\n").bytes());
    }
    let file = folder.join("exclude");
    let (file, draft) = (file.canonicalize().unwrap_or(file), folder.join("exclude.flicker"));
    if new == old {
        Ok(())
    } else {
        fs::write(&draft, new).and_then(|()| fs::rename(&draft, &file)).cannot("write", &file)
    }
}

fn source(repository: &Repository) -> Result<Vec<u8>> {
    let file = repository.common.join("info/exclude");
    if file.exists() { fs::read(&file).cannot("read", &file) } else { Ok(Vec::new()) }
}

/// The project's folder as a pattern starts: `/`, or `/below/the/top/`.
fn prefix(repository: &Repository, root: &Path) -> String {
    let below = root.strip_prefix(&repository.top).unwrap_or(root).iter();
    below.fold("/".to_owned(), |prefix, part| format!("{prefix}{}/", part.to_string_lossy()))
}

fn label(repository: &Repository, root: &Path) -> String {
    format!("{}:{}", repository.worktree, prefix(repository, root))
}

fn escaped(path: &str) -> String {
    path.chars().flat_map(|c| matches!(c, '*' | '?' | '[' | ' ').then_some('\\').into_iter().chain([c])).collect()
}
