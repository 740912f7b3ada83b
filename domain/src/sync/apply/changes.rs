//! Lists the files that a sync creates, changes, moves and deletes.

use std::collections::{BTreeMap, BTreeSet};

use super::writes::Writes;
use crate::harness::FilePath;
use crate::model::Digest;
use crate::ports::Update;
use crate::sync::{Step, Survey};
use crate::workspace::{Workspace, local_folder, local_ignore_file, local_scratch};

/// What a sync did to one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct FileChange {
    pub action: FileAction,
    /// The path with links followed. It is absolute for a file outside the project's folder.
    pub path: String,
    /// Where a moved file was.
    pub from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum FileAction {
    Delete,
    Move,
    Change,
    Create,
}

/// What a sync has done to each resolved path, over all of its attempts.
#[derive(Default)]
pub(crate) struct Changes {
    actions: BTreeMap<FilePath, FileAction>,
    /// The old path of each moved file, by its new path.
    moves: BTreeMap<FilePath, FilePath>,
    /// What the local folder held before the first attempt.
    local_files: BTreeSet<FilePath>,
}

/// Returns the changes that are not made through an [`Update`]: editing git's excludes, and
/// removing the intent files of an interrupted sync.
pub(crate) fn first_changes(workspace: &Workspace, survey: &Survey) -> Changes {
    let mut changes = Changes::default();
    let (lockfiles, excludes) = (&survey.inputs.lockfiles, &survey.excludes);
    for on_disk in survey
        .new_lockfiles
        .keys()
        .map(|layer| &lockfiles.by_layer[layer])
        .filter(|on_disk| workspace.tree.exists(&on_disk.intent_path))
    {
        changes
            .actions
            .insert(on_disk.intent_path.clone(), FileAction::Delete);
    }
    if (excludes.are_stale() || excludes.movable.is_some())
        && let Some(file) = workspace.tree.excludes_file()
    {
        let action = if workspace.tree.exists(&file) {
            FileAction::Change
        } else {
            FileAction::Create
        };
        changes.actions.insert(file, action);
    }
    if !survey.inputs.user {
        changes.local_files = workspace
            .tree
            .list(&lockfiles.folder)
            .iter()
            .map(|item| lockfiles.folder.join(&item.name))
            .collect();
    }
    changes
}

/// Adds the updates that reached the disk before the writing failed.
pub(crate) fn add_done(workspace: &Workspace, changes: &mut Changes, writes: &Writes) {
    let updates: Vec<&Update> = writes.updates().collect();
    let seen = workspace.tree.look(
        &updates
            .iter()
            .map(|update| &update.place)
            .collect::<Vec<_>>(),
    );
    for (update, seen) in updates.into_iter().zip(seen) {
        if seen.digest() == update.file.as_ref().map(|file| Digest::of(&file.bytes)) {
            changes.add(update);
        }
    }
    for deferred in &writes.deferred {
        let seen = workspace.tree.look(&[&deferred.update.place]);
        if seen
            .iter()
            .any(|seen| seen.digest() == Some(deferred.content))
        {
            changes.add(&deferred.update);
        }
    }
}

impl Changes {
    /// Adds one update. A file that this sync created stays listed as created, unless it is deleted
    /// again.
    pub(crate) fn add(&mut self, update: &Update) {
        let action = match (update.expected, &update.file) {
            (_, None) => FileAction::Delete,
            (None, Some(_)) => FileAction::Create,
            (Some(_), Some(_)) => FileAction::Change,
        };
        match (self.actions.get(&update.place), action) {
            (Some(FileAction::Create), FileAction::Delete) => {
                self.actions.remove(&update.place);
            }
            (Some(FileAction::Create), _) => {}
            _ => {
                self.actions.insert(update.place.clone(), action);
            }
        }
    }

    pub(crate) fn add_all(&mut self, writes: &Writes) {
        let deferred = writes.deferred.iter().map(|file| &file.update);
        for update in writes.updates().chain(deferred) {
            self.add(update);
        }
        for (path, _) in &writes.modes {
            self.actions
                .entry(path.clone())
                .or_insert(FileAction::Change);
        }
    }

    /// Pairs removed files with new files of the same group, to report them as moves. A single-file
    /// entry must stay in the same top-level folder, and any other file must keep its bytes.
    pub(crate) fn add_moves(&mut self, survey: &Survey) {
        let found = |step: &Step| survey.disk.digest(&step.spot);
        let steps = || survey.plan.steps.iter().filter(|step| step.spot.is_file());
        let mut gone: BTreeMap<_, Vec<&Step>> = BTreeMap::new();
        for step in steps().filter(|step| step.removes()) {
            gone.entry(&step.holder).or_default().push(step);
        }
        for new in steps().filter(|step| found(step).is_none()) {
            let (Some(wanted), Some(gone)) = (&new.wanted, gone.get_mut(&new.holder)) else {
                continue;
            };
            let is_one_file = new
                .holder
                .entry()
                .is_some_and(|key| !key.entry_kind().is_folder());
            let top_folder = |step: &Step| {
                step.spot
                    .place
                    .as_str()
                    .split('/')
                    .next()
                    .map(str::to_owned)
            };
            let is_origin = |old: &&Step| {
                if is_one_file {
                    top_folder(old) == top_folder(new)
                } else {
                    found(old) == Some(wanted.print.exact)
                }
            };
            if let Some(at) = gone.iter().position(is_origin) {
                self.moves
                    .insert(new.real.clone(), gone.remove(at).real.clone());
            }
        }
    }

    /// Lists deletions first, then moves, changes and new files. `root` is the project's folder.
    pub(crate) fn into_list(mut self, root: &str) -> Vec<FileChange> {
        self.add_local_ignore_file();
        let shown = |file_path: &FilePath| {
            file_path
                .below(&FilePath::User(root.into()))
                .unwrap_or(file_path.as_str())
                .to_owned()
        };
        let mut list = Vec::new();
        for (new, old) in &self.moves {
            if self.actions.contains_key(new) && self.actions.contains_key(old) {
                self.actions.remove(old);
                self.actions.remove(new);
                list.push(FileChange {
                    action: FileAction::Move,
                    path: shown(new),
                    from: Some(shown(old)),
                });
            }
        }
        list.extend(self.actions.iter().map(|(file_path, action)| FileChange {
            action: *action,
            path: shown(file_path),
            from: None,
        }));
        list.sort();
        list
    }

    /// Lists the creation or deletion of the local folder's `.gitignore`, which exists for as long
    /// as the folder holds anything else.
    fn add_local_ignore_file(&mut self) {
        let folder = FilePath::from(local_folder());
        let [ignore_file, scratch] = [local_ignore_file(), local_scratch()].map(FilePath::from);
        let changed = self
            .actions
            .keys()
            .filter(|path| path.below(&folder).is_some());
        let mut files = self
            .local_files
            .iter()
            .chain(changed)
            .filter(|path| ![&ignore_file, &scratch].contains(path));
        let is_needed = files.any(|path| self.actions.get(path) != Some(&FileAction::Delete));
        match (self.local_files.contains(&ignore_file), is_needed) {
            (false, true) => {
                self.actions.insert(ignore_file, FileAction::Create);
            }
            (true, false) => {
                self.actions.insert(ignore_file, FileAction::Delete);
            }
            _ => {}
        }
    }
}
