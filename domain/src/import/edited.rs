//! Takes edits of generated files, other than AGENTS.md, back into the repository's sources.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use similar::{DiffTag, TextDiff};

use super::Importer;
use crate::harness::{FilePath, Inexpressible};
use crate::in_repo::OwnEntry;
use crate::kinds::{SyncedOutput, skill};
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, File, RelPath};
use crate::ports::Node;
use crate::projection::{Body, Destination, OutputGroup, Wanted, Written};
use crate::sync::{Drift, Layer, Step, Survey, SyncOptions, bytes_of, opened, sync_locked};
use crate::{NextStep, Result, document, kinds, limits, text};

const NO_MATCH: &str = "the edit is in a part that its source does not have as it is";

impl<'a> Importer<'a> {
    pub(super) async fn take_edited_output(&mut self) -> Result<()> {
        let lock = &self.lockfiles.by_layer[&Layer::Shared].lockfile;
        if lock.sources.is_empty() || lock.merged {
            return Ok(());
        }
        self.name_added_files(lock);
        let options = SyncOptions {
            dry_run: true,
            force: true,
            ..self.sync.clone()
        };
        // If this fails, so does the sync that follows the import, and that one reports it.
        let Ok(synced) = sync_locked(self.workspace, opened(self.library), &options).await else {
            return Ok(());
        };
        let survey = &synced.survey;
        for step in &survey.plan.steps {
            let is_ours = step.layer == Layer::Shared
                && lock.has_own_entry_in(&step.holder)
                && step.spot.place != document::path().into();
            let (Drift::Edited, true, Some(wanted)) = (step.drift, is_ours, &step.wanted) else {
                continue;
            };
            let Node::File { print: found, .. } = survey.disk.node(&step.spot) else {
                continue;
            };
            let is_current = lock.written.iter().any(|written| {
                written.destination == step.spot && written.fingerprint.matches(&wanted.print)
            });
            let edited = if is_current {
                self.edited_sources(survey, step, wanted)
            } else {
                Err("its source has changed too".into())
            };
            match edited {
                Ok(files) => {
                    for (entry, file) in files {
                        self.source_edits.put_file(entry, file)?;
                        self.note_edit(&entry.source.key, &step.spot);
                    }
                    self.sync
                        .adopted
                        .push((step.holder.clone(), step.spot.clone(), found));
                    self.sync.unpreserved.insert(step.spot.clone());
                }
                Err(Inexpressible(reason)) => {
                    let sources = self.sources_of(survey, step).into_iter();
                    let sources: BTreeSet<_> =
                        sources.map(|(entry, _)| &entry.source.path).collect();
                    let discard = NextStep::ForceSync.lead("then ");
                    self.report.left.push(format!(
                        "the edit of {}: {reason}; make it in the source ({}), {discard}",
                        step.spot,
                        text::some_of(sources)
                    ));
                }
            }
        }
        Ok(())
    }

    /// Names the files that were added to a generated copy of one of the repository's skills.
    fn name_added_files(&mut self, lock: &Lockfile) {
        let written: BTreeSet<&FilePath> = lock
            .written
            .iter()
            .map(|written| &written.destination.place)
            .collect();
        for source in lock
            .sources
            .iter()
            .filter(|source| source.key.entry_kind().is_folder())
        {
            let main = source.key.main_suffix();
            let mut folders: Vec<RelPath> = lock
                .written
                .iter()
                .filter(|written| written.group.entry() == Some(&source.key))
                .filter_map(|written| written.destination.place.in_project())
                .filter(|path| path.as_str().ends_with(&main))
                .filter_map(RelPath::parent)
                .collect();
            let mut added = Vec::new();
            while let Some(folder) = folders.pop() {
                for item in self.workspace.tree.list(&folder.clone().into()) {
                    let path = folder.join(&item.name);
                    let is_below = |file: &&FilePath| file.below(&path.clone().into()).is_some();
                    if item.is_folder && written.iter().any(is_below) {
                        folders.push(path);
                    } else if !written.contains(&FilePath::from(path.clone()))
                        && !skill::is_litter(&path, &[])
                    {
                        added.push(path);
                    }
                }
            }
            if !added.is_empty() {
                self.report.left.push(format!(
                    "what was added to a copy of {}: {}; move it to {}",
                    source.key,
                    text::some_of(added),
                    source.path
                ));
            }
        }
    }

    fn note_edit(&mut self, key: &EntryKey, destination: &Destination) {
        self.report.in_repo.insert(key.clone());
        match self
            .report
            .adoptions
            .iter_mut()
            .find(|(adopted, _)| adopted == key)
        {
            Some((_, paths)) => paths.push(destination.place.clone()),
            None => self
                .report
                .adoptions
                .push((key.clone(), vec![destination.place.clone()])),
        }
    }

    /// The source files as they must be to give the edited output.
    fn edited_sources(
        &self,
        survey: &Survey,
        step: &Step,
        wanted: &Wanted,
    ) -> Result<Vec<(&'a OwnEntry, File)>, Inexpressible> {
        let sources = self.sources_of(survey, step);
        let (old, new) = match (&wanted.body, survey.disk.value_at(&step.spot)) {
            (Body::Value(Value::String(old)), Some(Value::String(new))) => {
                (old.clone().into(), new.clone().into())
            }
            (Body::Value(old), Some(new)) => {
                let [(entry, file)] = sources[..] else {
                    return Err(NO_MATCH.into());
                };
                return Ok(vec![(
                    entry,
                    self.edited_spec(entry, file, step, [old, new])?,
                )]);
            }
            _ => (
                bytes_of(survey, wanted)?,
                self.workspace
                    .tree
                    .read(&step.real, limits::SKILL_FILE_BYTES)?
                    .unwrap_or_default(),
            ),
        };
        // A plain copy is replaced whole, even if it is not text.
        if let Some((entry, file)) = sources.iter().find(|(_, file)| file.bytes == old) {
            return Ok(vec![(
                *entry,
                File {
                    bytes: new,
                    ..(*file).clone()
                },
            )]);
        }

        let plain =
            |bytes| Ok::<_, Inexpressible>(text::with_lf(&text::decode("it", bytes)?).into_owned());
        let texts = sources
            .iter()
            .map(|(_, file)| plain(&file.bytes))
            .collect::<Result<Vec<_>, _>>()?;
        let mut edited = Vec::new();
        for (at, text) in apply_edits(&plain(&old)?, &plain(&new)?, &texts).ok_or(NO_MATCH)? {
            let (entry, file) = sources[at];
            let line_end = text::line_end(&text::decode("it", &file.bytes)?);
            edited.push((
                entry,
                File {
                    bytes: text::with_line_end(&text, line_end).into(),
                    ..file.clone()
                },
            ));
        }
        Ok(edited)
    }

    /// The source files that a destination may have been made from.
    fn sources_of(&self, survey: &Survey, step: &Step) -> Vec<(&'a OwnEntry, &'a File)> {
        let (own, effective) = (self.own, survey.effective());
        let mut readers: Vec<_> = survey
            .harnesses()
            .iter()
            .filter(|harness| survey.is_written_for(harness, &step.spot.place))
            .collect();
        if let OutputGroup::Rules(id) = &step.holder {
            readers.retain(|harness| harness.id() == id);
        }
        let mut sources = Vec::new();
        for entry in &own.entries {
            let key = &entry.source.key;
            let is_in_group = step
                .holder
                .entry()
                .map_or(key.entry_kind().is_ordered(), |own| own == key);
            if !is_in_group
                || !readers
                    .iter()
                    .any(|harness| effective.gives(harness.id(), &entry.assigned))
            {
                continue;
            }
            let is_it = |file: &&File| {
                !key.entry_kind().is_folder()
                    || step
                        .spot
                        .place
                        .as_str()
                        .ends_with(&format!("/{}/{}", key.name, file.path))
            };
            sources.extend(entry.files.iter().filter(is_it).map(|file| (entry, file)));
        }
        sources
    }

    /// Reads a config value back before and after the edit, and makes the same change to the
    /// source's JSON.
    fn edited_spec(
        &self,
        entry: &OwnEntry,
        file: &File,
        step: &Step,
        [old, new]: [&Value; 2],
    ) -> Result<File, Inexpressible> {
        let key = &entry.source.key;
        let written = Written {
            group: step.holder.clone(),
            destination: step.spot.clone(),
            fingerprint: file.reference().print,
            executable: false,
        };
        let read_back = |value: &Value| {
            let output = SyncedOutput {
                workspace: self.workspace,
                written: &[&written],
                value_at: &|_| Some(value.clone()),
                text_in_document: &|| None,
            };
            let files = kinds::of(key).read_back(key, &output)?;
            serde_json::from_slice::<Value>(&files.first()?.bytes).ok()
        };
        let (old, new) = read_back(old)
            .zip(read_back(new))
            .ok_or("it cannot be read back")?;
        let mut source: Value =
            serde_json::from_str(self.own.blobs.text_of(&entry.assigned)?).map_err(|_| NO_MATCH)?;
        apply_json_edits(&mut source, &old, &new);
        Ok(File {
            bytes: format!("{source:#}\n").into(),
            ..file.clone()
        })
    }
}

/// Makes the changes from `old` to `new` in the sources, and returns the changed ones by their
/// indexes. It is `None` unless each change fits exactly one place.
fn apply_edits(old: &str, new: &str, sources: &[String]) -> Option<BTreeMap<usize, String>> {
    let old_lines: Vec<&str> = old.split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new.split_inclusive('\n').collect();
    // With a line end in front, a match can start only at the start of a line.
    let mut texts: Vec<String> = sources.iter().map(|source| format!("\n{source}")).collect();
    let mut changed = Vec::new();
    for change in TextDiff::from_slices(&old_lines, &new_lines)
        .ops()
        .iter()
        .filter(|change| change.tag() != DiffTag::Equal)
    {
        let (from, to) = (change.old_range(), change.new_range());
        let previous = to.start.checked_sub(1).map_or("", |at| new_lines[at]);
        let next = old_lines.get(from.end).copied().unwrap_or_default();
        // The lines around the change may belong to another source, or to none.
        let (at, before, after) = [(previous, next), (previous, ""), ("", next), ("", "")]
            .into_iter()
            .find_map(|(previous, next)| {
                let before = format!("\n{previous}{}{next}", old_lines[from.clone()].concat());
                let after = format!("\n{previous}{}{next}", new_lines[to.clone()].concat());
                let mut places = texts
                    .iter()
                    .enumerate()
                    .flat_map(|(at, text)| text.matches(before.as_str()).map(move |_| at));
                let (Some(at), None) = (places.next(), places.next()) else {
                    return None;
                };
                (!before.trim().is_empty()).then(|| (at, before.clone(), after))
            })?;
        texts[at] = texts[at].replacen(&before, &after, 1);
        changed.push(at);
    }
    Some(
        changed
            .into_iter()
            .map(|at| (at, texts[at][1..].to_owned()))
            .collect(),
    )
}

/// Changes in `source` what differs between `old` and `new`, and keeps what neither has.
fn apply_json_edits(source: &mut Value, old: &Value, new: &Value) {
    let (Some(object), Some(old), Some(new)) =
        (source.as_object_mut(), old.as_object(), new.as_object())
    else {
        source.clone_from(new);
        return;
    };
    object.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
    let empty = Value::Object(Default::default());
    for (key, value) in new
        .iter()
        .filter(|(key, value)| old.get(*key) != Some(value))
    {
        apply_json_edits(
            object.entry(key).or_insert(Value::Null),
            old.get(key).unwrap_or(&empty),
            value,
        );
    }
}
