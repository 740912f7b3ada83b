//! A work tree that notes every read.

use std::collections::BTreeSet;
use std::fs::File;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use flicker_domain::Result;
use flicker_domain::checkout::{
    Area, FolderItem, Guard, Ignoring, NewFile, PendingLook, Update, WorkTree,
};
use flicker_domain::harness::FilePath;
use flicker_domain::limits::Limit;
use flicker_domain::model::RelPath;
use flicker_domain::plan::{Node, Seen};
use serde::{Deserialize, Serialize};

use super::query::{Answer, GitQuery, Query};
use super::stamp::Stamp;
use crate::Folder;
use crate::tree::look_in_background;

#[derive(Serialize, Deserialize)]
pub(super) struct Read {
    pub(super) query: Query,
    pub(super) answer: Answer,
    /// The stamp from just before the read. Without one, the query is asked again every time.
    pub(super) stamp: Option<Stamp>,
}

#[derive(Clone)]
pub(super) struct Recorder {
    folder: Folder,
    root: Arc<File>,
    notes: Arc<Mutex<Notes>>,
    pub(super) reads_ahead: bool,
}

#[derive(Default)]
struct Notes {
    reads: Vec<Read>,
    /// These are many, and a sync that writes has no use for their digests.
    looks: Vec<(FilePath, Seen, Option<Stamp>)>,
}

impl Recorder {
    pub(super) fn new(folder: Folder, root: Arc<File>) -> Self {
        Self {
            folder,
            root,
            notes: Arc::default(),
            reads_ahead: true,
        }
    }

    /// Returns each read once. A query that had two answers is there twice, and cannot hold.
    pub(super) fn take_reads(&self) -> Vec<Read> {
        let Notes { mut reads, looks } = std::mem::take(&mut *self.notes());
        for (path, seen, stamp) in looks {
            let is_file = matches!(seen.node, Node::File { .. });
            reads.push(Read {
                query: Query::Look(path.as_str().into()),
                answer: Answer::of_seen(&seen),
                stamp: stamp.filter(|stamp| is_file && stamp.is_file()),
            });
        }
        reads.sort_by(|a, b| (&a.query, a.answer).cmp(&(&b.query, b.answer)));
        reads.dedup_by(|a, b| a.query == b.query && a.answer == b.answer);
        reads
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stamp(&self, path: &FilePath) -> Option<Stamp> {
        Stamp::at(&self.root, path.as_str())
    }

    fn note(&self, query: Query, answer: Answer, stamp: Option<Stamp>) {
        self.notes().reads.push(Read {
            query,
            answer,
            stamp,
        });
    }

    fn noted<T: std::fmt::Debug>(&self, query: Query, value: T) -> T {
        self.note(query, Answer::of(&value), None);
        value
    }

    /// Whether a link in the folder may come to lead to a folder, with no change to the folder.
    fn may_hold_links(&self, folder: &FilePath) -> bool {
        let is_plain = |item: std::io::Result<std::fs::DirEntry>| {
            item.and_then(|item| item.file_type())
                .is_ok_and(|kind| !kind.is_symlink())
        };
        !std::fs::read_dir(self.folder.root().join(folder.as_str()))
            .is_ok_and(|mut items| items.all(is_plain))
    }
}

fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

// A method that is added to the port must be added here, or its reads would go unnoted.
#[deny(clippy::missing_trait_methods)]
impl WorkTree for Recorder {
    fn look(&self, paths: &[&FilePath]) -> Vec<Seen> {
        let stamps = Stamp::all_at(
            &self.root,
            &Vec::from_iter(paths.iter().map(|at| at.as_str())),
        );
        let all = self.folder.look(paths);
        let looks = paths.iter().zip(&all).zip(stamps);
        let looks = looks.map(|((path, seen), stamp)| ((*path).clone(), seen.clone(), stamp));
        self.notes().looks.extend(looks);
        all
    }

    fn look_ahead(&self, paths: Vec<FilePath>) -> Option<Box<dyn PendingLook>> {
        self.reads_ahead
            .then(|| look_in_background(self.clone(), paths))
    }

    fn read(&self, path: &FilePath, limit: Limit) -> Result<Option<Bytes>> {
        let stamp = self.stamp(path);
        let read = self.folder.read(path, limit);
        let stamp = stamp.filter(|stamp| read.is_ok() && stamp.is_file());
        self.note(
            Query::Read(path.as_str().into()),
            Answer::of_read(&read),
            stamp,
        );
        read
    }

    fn list(&self, folder: &FilePath) -> Vec<FolderItem> {
        let stamp = self.stamp(folder);
        let items = self.folder.list(folder);
        let stamp = stamp.filter(|stamp| stamp.is_folder() && !self.may_hold_links(folder));
        self.note(
            Query::List(folder.as_str().into()),
            Answer::of(&items),
            stamp,
        );
        items
    }

    fn resolve(&self, path: &FilePath) -> Result<FilePath> {
        self.noted(
            Query::Resolve(path.as_str().into()),
            self.folder.resolve(path),
        )
    }

    fn exists(&self, path: &FilePath) -> bool {
        self.noted(
            Query::Exists(path.as_str().into()),
            self.folder.exists(path),
        )
    }

    fn excludes(&self) -> Result<Option<BTreeSet<RelPath>>> {
        self.noted(Query::Excludes, self.folder.excludes())
    }

    fn movable_excludes(&self) -> Result<Option<BTreeSet<RelPath>>> {
        self.noted(Query::MovableExcludes, self.folder.movable_excludes())
    }

    fn other_excluder(&self, path: &RelPath) -> Option<String> {
        let query = Query::OtherExcluder(path.to_string());
        self.noted(query, self.folder.other_excluder(path))
    }

    fn ignoring(&self, paths: &[RelPath]) -> Ignoring {
        let query = GitQuery::Ignoring(texts(paths));
        self.noted(Query::Git(query), self.folder.ignoring(paths))
    }

    fn tracked(&self, paths: &[RelPath]) -> Result<BTreeSet<RelPath>> {
        let query = GitQuery::Tracked(texts(paths));
        self.noted(Query::Git(query), self.folder.tracked(paths))
    }

    fn unmade_links(&self, paths: &[RelPath]) -> BTreeSet<RelPath> {
        let query = GitQuery::UnmadeLinks(texts(paths));
        self.noted(Query::Git(query), self.folder.unmade_links(paths))
    }

    fn merge_base_text(&self, path: &RelPath) -> Option<String> {
        let query = GitQuery::MergeBaseText(path.to_string());
        self.noted(Query::Git(query), self.folder.merge_base_text(path))
    }

    fn project_files(&self) -> Vec<RelPath> {
        self.noted(
            Query::Git(GitQuery::ProjectFiles),
            self.folder.project_files(),
        )
    }

    fn files_holding(&self, wanted: &[&str]) -> Vec<(RelPath, String)> {
        let query = GitQuery::FilesHolding(texts(wanted));
        self.noted(Query::Git(query), self.folder.files_holding(wanted))
    }

    // The rest read nothing that a plan depends on.

    fn excludes_file(&self) -> Option<FilePath> {
        self.folder.excludes_file()
    }

    fn lock(&self, area: Area, exclusive: bool) -> Result<Guard> {
        self.folder.lock(area, exclusive)
    }

    fn lock_with_folder(&self, folder: &FilePath) -> Result<Guard> {
        self.folder.lock_with_folder(folder)
    }

    fn run_in_background(&self, job: Box<dyn FnOnce() + Send>) {
        if self.reads_ahead {
            self.folder.run_in_background(job);
        } else {
            job();
        }
    }

    fn write(&self, files: &[NewFile]) -> Result<()> {
        self.folder.write(files)
    }

    fn update(&self, updates: &[Update]) -> Result<()> {
        self.folder.update(updates)
    }

    fn remove(&self, paths: &[&FilePath]) -> Result<()> {
        self.folder.remove(paths)
    }

    fn prune(&self, paths: &[&FilePath]) {
        self.folder.prune(paths);
    }

    fn set_executable(&self, path: &FilePath, executable: bool) -> Result<()> {
        self.folder.set_executable(path, executable)
    }

    fn tidy(&self) -> Result<()> {
        self.folder.tidy()
    }

    fn set_excludes(&self, paths: &BTreeSet<RelPath>) -> Result<()> {
        self.folder.set_excludes(paths)
    }

    fn set_movable_excludes(&self, paths: &BTreeSet<RelPath>) -> Result<()> {
        self.folder.set_movable_excludes(paths)
    }

    fn release_excludes(&self) -> Result<()> {
        self.folder.release_excludes()
    }
}
