//! The reads of one sync, and whether they would give the same answers now.

use std::collections::BTreeSet;
use std::fs::File;

use serde::{Deserialize, Serialize};

use super::query::Query;
use super::recorder::Read;
use super::stamp::{Stamp, Trust};
use crate::Folder;
use crate::tree::in_parallel;

#[derive(Serialize, Deserialize)]
pub(super) struct Reads {
    reads: Vec<Read>,
    /// The folders above the stamped paths. A folder that is moved and replaced by a link leaves
    /// the stamps below it as they were.
    folders: Vec<String>,
}

/// How a work tree compares with what a sync read, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TreeState {
    Same,
    /// Some files have other stamps and the same content, and are read on every run.
    Touched,
    Changed,
}

impl Reads {
    pub(super) fn new(mut reads: Vec<Read>, trust: Trust, tree: &Folder, root: &File) -> Self {
        for read in &mut reads {
            read.stamp = read.stamp.filter(|stamp| trust.covers(stamp));
        }
        let mut above = BTreeSet::new();
        for read in reads.iter().filter(|read| read.stamp.is_some()) {
            let mut path = read.query.stamped_path().unwrap_or_default();
            while let Some((parent, _)) = path.rsplit_once('/')
                && !parent.is_empty()
                && above.insert(parent)
            {
                path = parent;
            }
        }
        let above: Vec<String> = above.into_iter().map(str::to_owned).collect();
        let links = in_parallel(&above, |paths| {
            Vec::from_iter(paths.iter().filter(|path| !is_folder(root, path)).cloned())
        });
        let links: BTreeSet<String> = links.into_iter().flatten().collect();
        let folders = above
            .into_iter()
            .filter(|path| !links.contains(path))
            .collect();
        for query in links.into_iter().map(Query::Resolve) {
            reads.extend(query.ask(tree).map(|answer| Read {
                query,
                answer,
                stamp: None,
            }));
        }
        Self { reads, folders }
    }

    /// Git is asked again on other threads, while this one compares the stamps.
    pub(super) fn compare(&self, tree: &Folder, root: &File) -> TreeState {
        let (of_git, of_files): (Vec<&Read>, Vec<&Read>) = self
            .reads
            .iter()
            .partition(|read| matches!(read.query, Query::Git(_)));
        std::thread::scope(|scope| {
            let threads: Vec<_> = of_git
                .into_iter()
                .map(|read| scope.spawn(|| read.compare(tree, root)))
                .collect();
            let are_folders = |paths: &[String]| paths.iter().all(|path| is_folder(root, path));
            if in_parallel(&self.folders, are_folders).contains(&false) {
                return TreeState::Changed;
            }
            let mut states = in_parallel(&of_files, |reads| compare_all(reads, tree, root));
            for thread in threads {
                states.push(thread.join().unwrap_or(TreeState::Changed));
            }
            states.into_iter().max().unwrap_or(TreeState::Changed)
        })
    }
}

fn is_folder(root: &File, path: &str) -> bool {
    Stamp::at(root, path).is_some_and(|stamp| stamp.is_folder())
}

fn compare_all(reads: &[&Read], tree: &Folder, root: &File) -> TreeState {
    let mut worst = TreeState::Same;
    for read in reads {
        worst = worst.max(read.compare(tree, root));
        if worst == TreeState::Changed {
            break;
        }
    }
    worst
}

impl Read {
    fn compare(&self, tree: &Folder, root: &File) -> TreeState {
        let mut state = TreeState::Same;
        if let Some((stamp, path)) = self.stamp.zip(self.query.stamped_path()) {
            if Stamp::at(root, path) == Some(stamp) {
                return TreeState::Same;
            }
            state = TreeState::Touched;
        }
        if self.query.ask(tree) == Some(self.answer) {
            state
        } else {
            tracing::debug!(query = ?self.query, "the stat cache is out of date");
            TreeState::Changed
        }
    }
}
