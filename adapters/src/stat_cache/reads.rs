//! The reads of one sync, and whether they would give the same answers now.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;

use serde::{Deserialize, Serialize};

use super::query::{Answer, Query};
use super::recorder::Read;
use super::stamp::{Stamp, Trust};
use crate::Folder;
use crate::tree::in_parallel;

#[derive(Serialize, Deserialize)]
pub(super) struct Reads(Vec<Read>);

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
        let is_trusted = |stamp: &Stamp| trust.covers(stamp);
        let stamped = reads
            .iter()
            .filter(|read| read.stamp.as_ref().is_some_and(is_trusted));
        let above = folders_above(stamped.filter_map(|read| read.query.stamped_path()));
        let of_folders = reads_of_folders(&above, tree, root);
        reads.extend(of_folders);
        for read in &mut reads {
            read.stamp = read.stamp.filter(is_trusted);
        }
        Self(reads)
    }

    /// Git is asked again on other threads, while the stamps are compared.
    pub(super) fn compare(&self, tree: &Folder, root: &File) -> TreeState {
        let is_of_git = |read: &&Read| matches!(read.query, Query::Git(_));
        let (of_git, of_files): (Vec<&Read>, Vec<&Read>) = self.0.iter().partition(is_of_git);
        std::thread::scope(|scope| {
            let threads: Vec<_> = of_git
                .into_iter()
                .map(|read| scope.spawn(|| read.compare(tree, root)))
                .collect();
            let mut states = in_parallel(&of_files, |reads| compare_all(reads, tree, root));
            for thread in threads {
                states.push(thread.join().unwrap_or(TreeState::Changed));
            }
            states.into_iter().max().unwrap_or(TreeState::Changed)
        })
    }
}

fn parent_of(path: &str) -> Option<&str> {
    let (parent, _) = path.rsplit_once('/')?;
    (!parent.is_empty()).then_some(parent)
}

fn folders_above<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut above = BTreeSet::new();
    for mut path in paths {
        while let Some(parent) = parent_of(path)
            && above.insert(parent)
        {
            path = parent;
        }
    }
    Vec::from_iter(above)
}

/// Makes the reads which show that each of these paths still leads where it did. Most are innermost
/// folders, for which the stamp of the folder above vouches.
fn reads_of_folders(paths: &[&str], tree: &Folder, root: &File) -> Vec<Read> {
    let stamps = Stamp::all_at(root, paths);
    let parents: BTreeSet<&str> = paths.iter().filter_map(|path| parent_of(path)).collect();
    let mut outer: BTreeMap<&str, (Stamp, Vec<String>)> = BTreeMap::new();
    let mut reads = Vec::new();
    for (path, stamp) in paths.iter().zip(stamps) {
        let Some(stamp) = stamp.filter(Stamp::is_folder) else {
            let query = Query::Resolve((*path).to_owned());
            reads.extend(query.ask(tree).map(|answer| Read {
                query,
                answer,
                stamp: None,
            }));
            continue;
        };
        match parent_of(path).and_then(|parent| outer.get_mut(parent)) {
            Some((_, inner)) if !parents.contains(path) => inner.push((*path).to_owned()),
            _ => drop(outer.insert(path, (stamp, Vec::new()))),
        }
    }
    reads.extend(outer.into_iter().map(|(path, (stamp, inner))| Read {
        query: Query::AreFolders(path.to_owned(), inner),
        answer: Answer::of(&true),
        stamp: Some(stamp),
    }));
    reads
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
            // Other programs write in these folders all the time.
            if !matches!(self.query, Query::AreFolders(..)) {
                state = TreeState::Touched;
            }
        }
        if self.query.ask(tree) == Some(self.answer) {
            state
        } else {
            tracing::debug!(query = ?self.query, "the stat cache is out of date");
            TreeState::Changed
        }
    }
}
