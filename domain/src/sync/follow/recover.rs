//! Reads a locked version back from the files that a sync wrote for it, checked against the lock.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::formats::Prepared;
use crate::kinds::SyncedOutput;
use crate::kinds::copies::holder_of;
use crate::lockfile::{LockedAssignment, Lockfile, RuleText};
use crate::model::{Digest, EntryKey, File};
use crate::projection::{OutputGroup, Written};
use crate::sync::found_value;
use crate::workspace::Workspace;
use crate::{document, kinds, limits, text};

/// Recovers rules, folders and what has a stored copy. What a harness gets of any other kind is a
/// translation, from which the original cannot be had.
pub(super) struct Recovery<'a> {
    workspace: &'a Workspace,
    lock: Option<&'a Lockfile>,
    rules: OnceCell<RuleFinder>,
    written: OnceCell<BTreeMap<&'a EntryKey, Vec<&'a Written>>>,
}

/// The texts of the generated files and config values that hold rules.
pub(crate) struct RuleFinder(Vec<String>);

impl<'a> Recovery<'a> {
    pub(super) fn new(workspace: &'a Workspace, lock: Option<&'a Lockfile>) -> Self {
        Self {
            workspace,
            lock,
            rules: OnceCell::new(),
            written: OnceCell::new(),
        }
    }

    pub(super) fn recover(&self, locked: &LockedAssignment) -> Option<Prepared> {
        let (lock, kind) = (self.lock?, locked.key.entry_kind());
        let written = self
            .written
            .get_or_init(|| files_by_entry(lock))
            .get(&locked.key);
        let has_stored_copy = written.is_some_and(|written| {
            written
                .iter()
                .any(|written| holder_of(&locked.key, &written.destination.place).is_some())
        });
        if has_stored_copy {
            self.stored_copy(lock, locked, written?)
        } else if kind.is_ordered() {
            self.rules
                .get_or_init(|| RuleFinder::read(self.workspace, lock))
                .find(locked)
        } else if kind.is_folder() {
            self.folder(lock, locked)
        } else {
            None
        }
    }

    /// Reads the copy that was stored for the locked version, if it is whole and unedited.
    fn stored_copy(
        &self,
        lock: &Lockfile,
        locked: &LockedAssignment,
        written: &[&Written],
    ) -> Option<Prepared> {
        let key = &locked.key;
        let mut entries = lock.entries.iter();
        let entry = entries.find(|entry| entry.key == *key && entry.version == locked.version)?;
        let first_harness = entry.harnesses.first().map(|harness| harness.as_str());
        let mut copy = written.to_vec();
        copy.retain(|written| {
            holder_of(key, &written.destination.place)
                .is_some_and(|harness| harness.is_none() || harness == first_harness)
        });
        self.read_back(key, &copy)
    }

    fn read_back(&self, key: &EntryKey, copy: &[&Written]) -> Option<Prepared> {
        if !self.is_intact(copy) {
            return None;
        }
        let output = SyncedOutput {
            workspace: self.workspace,
            written: copy,
            value_at: &|_| None,
            text_in_document: &|| None,
        };
        kinds::prepare(key, &kinds::of(key).read_back(key, &output)?).ok()
    }

    /// Reads the first copy of the folder that is whole and unedited.
    fn folder(&self, lock: &'a Lockfile, locked: &LockedAssignment) -> Option<Prepared> {
        let key = &locked.key;
        let written = self.written.get_or_init(|| files_by_entry(lock)).get(key)?;
        let main = key.main_suffix();
        let mains = written
            .iter()
            .map(|written| written.destination.place.as_str())
            .filter(|path| path.ends_with(&main));
        for main in mains {
            let folder = main.strip_suffix(key.entry_kind().main_file())?;
            let copy: Vec<&Written> = written
                .iter()
                .copied()
                .filter(|written| written.destination.place.as_str().starts_with(folder))
                .collect();
            if self.is_copy_of(lock, locked, main)
                && let Some(prepared) = self.read_back(key, &copy)
            {
                return Some(prepared);
            }
        }
        None
    }

    /// Whether the copy with this main file was written for the locked version, since harnesses can
    /// get different ones.
    fn is_copy_of(&self, lock: &Lockfile, locked: &LockedAssignment, main: &str) -> bool {
        let (own, others): (Vec<_>, Vec<_>) = lock
            .entries
            .iter()
            .filter(|entry| entry.key == locked.key)
            .partition(|entry| entry.version == locked.version);
        if others.is_empty() {
            return true;
        }
        let readers = own
            .iter()
            .flat_map(|entry| &entry.harnesses)
            .filter_map(|id| self.workspace.harnesses.find(id.as_str()).ok());
        let mut folders =
            readers.filter_map(|harness| kinds::of(&locked.key).shared_folders(harness));
        folders.any(|folders| {
            folders
                .own
                .in_project()
                .is_some_and(|folder| main.starts_with(&format!("{folder}/")))
        })
    }

    fn is_intact(&self, files: &[&Written]) -> bool {
        let paths: Vec<_> = files
            .iter()
            .map(|written| &written.destination.place)
            .collect();
        let seen = self.workspace.tree.look(&paths);
        files
            .iter()
            .zip(seen)
            .all(|(written, seen)| seen.node.matches(&written.fingerprint))
    }
}

fn files_by_entry(lock: &Lockfile) -> BTreeMap<&EntryKey, Vec<&Written>> {
    let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for written in lock
        .written
        .iter()
        .filter(|written| written.destination.is_file())
    {
        if let OutputGroup::Entry(key) = &written.group {
            files.entry(key).or_default().push(written);
        }
    }
    files
}

impl RuleFinder {
    pub(crate) fn read(workspace: &Workspace, lock: &Lockfile) -> Self {
        let mut texts = Vec::new();
        for Written {
            group, destination, ..
        } in &lock.written
        {
            if !matches!(group, OutputGroup::Document | OutputGroup::Rules(_)) {
                continue;
            }
            let found = if destination.is_file() {
                workspace
                    .read_text(&destination.place, limits::TEXT_BYTES)
                    .ok()
                    .flatten()
            } else {
                let data = workspace
                    .declared(&destination.place)
                    .map(|config| workspace.config_data(config))
                    .unwrap_or_default();
                found_value(&data, destination)
                    .ok()
                    .flatten()
                    .and_then(|value| Some(value.as_str()?.to_owned()))
            };
            let Some(found) = found else { continue };
            let found = text::with_lf(&found).into_owned();
            // A copy in another folder has had its imports adjusted.
            let from_root = destination
                .place
                .in_project()
                .map(|path| document::with_imports_from_root(&found, path));
            texts.extend(text::merge_sides(&found).into_iter().flatten());
            texts.push(found);
            texts.extend(from_root);
            texts.dedup();
        }
        Self(texts)
    }

    /// Finds a rule by its size and digest, even in a file that has been edited elsewhere.
    pub(crate) fn find(&self, locked: &LockedAssignment) -> Option<Prepared> {
        let rule = locked.text?;
        let plain = self.0.iter().find_map(|text| find_in(text, rule))?;
        let file = File::main_of(locked.key.entry_kind(), rule.restore(&plain));
        let mut prepared = kinds::prepare(&locked.key, &[file]).ok()?;
        prepared.content.abuts_next = rule.abuts_next;
        Some(prepared)
    }
}

fn find_in(text: &str, rule: RuleText) -> Option<String> {
    let bytes = text.as_bytes();
    let starts = [0]
        .into_iter()
        .chain(memchr::memchr_iter(b'\n', bytes).map(|at| at + 1));
    for start in starts {
        // The last rule of a file or block is rendered without its closing blank line.
        for added in ["", "\n"] {
            let Some(end) = start
                .checked_add(rule.size)
                .and_then(|end| end.checked_sub(added.len()))
            else {
                continue;
            };
            let Some(found) = text.get(start..end) else {
                continue;
            };
            let ends_line =
                found.ends_with('\n') || bytes.get(end).is_none_or(|next| *next == b'\n');
            if !ends_line {
                continue;
            }
            let candidate = format!("{found}{added}");
            if Digest::of(candidate.as_bytes()) == rule.digest {
                return Some(candidate);
            }
        }
    }
    None
}
