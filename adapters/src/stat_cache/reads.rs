//! The reads of one sync, and whether they would give the same answers now.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::query::{Answer, Query};
use super::recorder::Read;
use super::stamp::{Stamp, Trust};
use crate::{Folder, parallel};

/// How a work tree compares with what a sync read, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TreeState {
    Same,
    /// Some files have other stamps and the same content, and are read on every run.
    Touched,
    Changed,
}

/// Encodes the reads in batches, which threads can decode and compare side by side. The slow ones
/// come first, so that no thread is left with one at the end.
pub(super) fn encode(
    mut reads: Vec<Read>,
    trust: Trust,
    tree: &Folder,
    root: &File,
) -> Option<Vec<u8>> {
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

    let is_of_git = |read: &&Read| matches!(read.query, Query::Git(_));
    let (of_git, mut of_files): (Vec<&Read>, Vec<&Read>) = reads.iter().partition(is_of_git);
    of_files.sort_by_key(|read| read.stamp.is_some());
    let batches = of_git
        .chunks(1)
        .chain(of_files.chunks(parallel::CHUNK_SIZE));
    let batches: Option<Vec<_>> = batches
        .map(|batch| postcard::to_allocvec(batch).ok())
        .collect();
    postcard::to_allocvec(&batches?).ok()
}

/// Compares what [`encode`] gave with the tree.
pub(super) fn compare(encoded: &[u8], tree: &Folder, root: &File) -> TreeState {
    let Ok(batches) = postcard::from_bytes::<Vec<&[u8]>>(encoded) else {
        return TreeState::Changed;
    };
    let has_changed = AtomicBool::new(false);
    let states = parallel::map(&batches, |batch| {
        if has_changed.load(Relaxed) {
            return TreeState::Changed;
        }
        let state = compare_batch(batch, tree, root).unwrap_or(TreeState::Changed);
        has_changed.fetch_or(state == TreeState::Changed, Relaxed);
        state
    });
    states.into_iter().max().unwrap_or(TreeState::Changed)
}

fn compare_batch(batch: &[u8], tree: &Folder, root: &File) -> Option<TreeState> {
    let reads: Vec<Read> = postcard::from_bytes(batch).ok()?;
    reads.iter().map(|read| read.compare(tree, root)).max()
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
