//! Making changes while recording what a reviewer must see of them. A proposal is one trial that is
//! rolled back, and its approval is another, which must come out the same.

use std::collections::BTreeMap;

use super::Writer;
use crate::formats::Blobs;
use crate::library::proposal::WARNING;
use crate::library::{BINDS_FROM, Base, Change, NewNote, Outcome, Proposal, diff};
use crate::model::{Content, Digest, EntryId, EntryKey, Version};
use crate::{Result, text};

#[derive(Default)]
pub(in crate::library) struct Trial {
    pub(in crate::library) outcomes: Vec<Outcome>,
    /// The changes that did something. One that did nothing could undo a later write.
    pub(in crate::library) effective: Vec<Change>,
    pub(in crate::library) bases: Vec<Base>,
    /// What the outcomes' messages leave out.
    details: Vec<String>,
    edits: Vec<Edit>,
    notes: Vec<NewNote>,
    /// The contents of the entries that are deleted, and of the latest versions of the others that
    /// are touched. A version's number does not tell, since a new entry starts again at 1.
    contents: Vec<Digest>,
}

/// A new version of an entry.
struct Edit {
    key: EntryKey,
    old: Content,
    new: Version,
    /// The files to compare. They are read now, since the new ones go with the rollback.
    blobs: Blobs,
}

impl Writer<'_> {
    pub(in crate::library) async fn try_all(&self, changes: &[Change]) -> Result<Trial> {
        let mut trial = Trial::default();
        // For each changed entry, this holds its version before the first change and after the
        // last.
        let mut touched: BTreeMap<EntryId, (u32, u32)> = BTreeMap::new();
        for change in changes {
            if let Change::Delete(selector) = change
                && let Ok(entry) = self.find(selector).await
            {
                let version = self.version(&entry, entry.latest).await?;
                trial.contents.push(version.content.digest());
            }
            let mut is_effective = matches!(change, Change::RecordFolder(_));
            for (outcome, before) in self.make_each(std::slice::from_ref(change)).await? {
                is_effective |= outcome.changed;
                if let Some(id) = outcome.entry.as_ref().filter(|_| outcome.changed) {
                    let (_, after) = touched.entry(id.clone()).or_insert((before, 0));
                    *after = outcome.version.unwrap_or(0);
                }
                trial.outcomes.push(outcome);
            }
            if is_effective {
                trial.add(change);
                if let Change::Assign(assign) = change
                    && assign.live
                {
                    let entries = self.entries_of(&assign.subject).await?;
                    let keys = text::join(entries.iter().map(|entry| &entry.id.key), ", ");
                    trial.details.push(format!("The pack has: {keys}"));
                }
            }
        }
        for (id, (before, after)) in touched {
            trial.bases.push(Base {
                key: id.key.clone(),
                then: before,
                now: before,
            });
            let Some(new) = self.tx.version(&id, after).await? else {
                continue;
            };
            trial.contents.push(new.content.digest());
            if before != after {
                trial.edits.push(self.edit(id, before, new).await?);
            }
        }
        Ok(trial)
    }

    async fn edit(&self, id: EntryId, before: u32, new: Version) -> Result<Edit> {
        let old = self.tx.version(&id, before).await?;
        let old = old.map_or_else(Content::default, |version| version.content);
        let digests = diff::digests_of(&diff::changed_files(&old, &new.content));
        Ok(Edit {
            key: id.key,
            blobs: self.tx.contents(self.owner, &digests).await?,
            old,
            new,
        })
    }
}

impl Trial {
    /// What each change does, followed by what their author was warned of.
    pub(in crate::library) fn summary(&self) -> Vec<String> {
        let mut lines: Vec<_> = self.changed().map(|one| one.message.clone()).collect();
        lines.extend(self.details.iter().cloned());
        for outcome in self.changed() {
            let key = outcome.entry.as_ref().map(|id| id.key.to_string());
            for warning in outcome.plain_warnings() {
                lines.push(match &key {
                    Some(key) if !warning.contains(key) => format!("{WARNING}{key}: {warning}"),
                    _ => format!("{WARNING}{warning}"),
                });
            }
        }
        lines
    }

    /// The changes to content, and the whole text of each note. It can take seconds.
    pub(in crate::library) fn diff(&self) -> Result<String> {
        let mut diff = self.content_diff()?;
        for Edit { key, new, .. } in self.edits.iter().filter(|edit| !edit.new.note.is_empty()) {
            diff += &added_text(&format!("The remark on {key} v{}", new.number), &new.note);
        }
        for NewNote { entry, kind, body } in &self.notes {
            diff += &added_text(&format!("A note ({kind}) on {entry}"), body);
        }
        Ok(diff)
    }

    /// A digest of everything that the changes do, and of the contents that they replace. It is
    /// taken before lint's warnings are added, since those follow from the contents.
    pub(in crate::library) fn seal(&self) -> Digest {
        let mut lines = self.summary();
        // A grace period starts on the day of approval. A day that the author chose is part of the
        // stored change, and so cannot differ.
        for line in &mut lines {
            line.truncate(line.find(BINDS_FROM).unwrap_or(line.len()));
        }
        for change in &self.effective {
            if let Change::Assign(assign) = change {
                lines.extend(assign.by.map(|by| by.to_string()));
            }
        }
        for Edit { old, new, .. } in &self.edits {
            lines.push(format!("{} {}", old.digest(), new.note));
        }
        lines.extend(self.notes.iter().map(|note| note.body.clone()));
        lines.extend(self.contents.iter().map(Digest::to_string));
        lines.extend(
            self.bases
                .iter()
                .map(|base| format!("{} {}", base.key, base.then)),
        );
        Digest::of(lines.join("\0").as_bytes())
    }

    /// Whether this does what a proposal with no seal showed: as many changes, to the same entries,
    /// with the same diff.
    pub(in crate::library) fn is_like(&self, shown: &Proposal) -> Result<bool> {
        let keys = |bases: &[Base]| {
            bases
                .iter()
                .map(|base| base.key.clone())
                .collect::<Vec<_>>()
        };
        let is_message = |line: &&String| !line.starts_with(WARNING);
        let messages = shown.summary.iter().filter(is_message).count();
        let changes = self.changed().count();
        let is_whole = messages == changes + self.details.len() && self.diff()? == shown.diff;
        let is_as_released = messages == changes && self.content_diff()? == shown.diff;
        Ok(keys(&self.bases) == keys(&shown.bases) && (is_whole || is_as_released))
    }

    pub(in crate::library) fn changed(&self) -> impl Iterator<Item = &Outcome> {
        self.outcomes.iter().filter(|outcome| outcome.changed)
    }

    fn content_diff(&self) -> Result<String> {
        let mut diff = String::new();
        for edit in &self.edits {
            let pairs = diff::changed_files(&edit.old, &edit.new.content);
            if !pairs.is_empty() {
                diff += &format!("# {}\n{}", edit.key, diff::diff_files(&pairs, &edit.blobs)?);
            }
        }
        Ok(diff)
    }

    /// Adds a change whose outcomes are the last so far.
    fn add(&mut self, change: &Change) {
        match change {
            Change::AddNote(note) => self.notes.push(note.clone()),
            // The message for a later version names the settings that change.
            Change::Publish(publish)
                if self
                    .outcomes
                    .last()
                    .is_some_and(|last| last.version == Some(1)) =>
            {
                let key = &publish.key;
                let pack = publish
                    .pack
                    .as_ref()
                    .map(|pack| format!("{key} is in pack {pack}"));
                let mark =
                    (publish.project_only == Some(true)).then(|| format!("{key} is project-only"));
                let source = publish.source.as_ref().filter(|source| !source.is_local());
                let source = source.map(|source| format!("{key} is updated from {source}"));
                self.details
                    .extend([pack, mark, source].into_iter().flatten());
            }
            Change::Assign(assign) => {
                let place = |next| format!("It goes before rule/{next}");
                self.details.extend(assign.before.as_ref().map(place));
            }
            Change::Arrange { rules, .. } | Change::ArrangeGroup { rules, .. } => {
                let order = text::join(rules, ", ");
                self.details.push(format!("The order becomes: {order}"));
            }
            _ => {}
        }
        self.effective.push(change.clone());
    }
}

fn added_text(title: &str, body: &str) -> String {
    let lines: String = body.lines().map(|line| format!("+{line}\n")).collect();
    format!("# {title}\n{lines}")
}
