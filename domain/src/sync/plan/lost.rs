//! Detects versions that the library has lost, as after a restore from a backup, before a sync
//! overwrites their only copy.

use std::collections::BTreeSet;

use super::recover::recover_files;
use super::{Cause, Disk, Drift, Layer, Plan, Step};
use crate::harness::FilePath;
use crate::library::{Action, Event, History, Library, Page};
use crate::lockfile::Lockfile;
use crate::model::{
    AssignedVersion, Content, EntryKey, EntryKind, File, FileRef, Fingerprint, Owner, Selector,
};
use crate::ports::PersonalCache;
use crate::projection::{LockedEntry, OutputGroup};
use crate::sync::Inputs;
use crate::sync::apply::folder_for;
use crate::workspace::Workspace;
use crate::{ErrorKind, NextStep, Result, text};

/// A version that was synced here, and that the library no longer has.
#[derive(Clone, Debug)]
pub(crate) struct Lost {
    pub(crate) key: EntryKey,
    pub(crate) layer: Layer,
    version: u32,
    /// The version's files, ready to be published again. It is empty if they could not be read back
    /// from the synced output.
    pub(crate) files: Vec<File>,
    /// Whether the library still assigns the entry here.
    is_assigned: bool,
}

/// The recorded versions that the plan would replace or remove, and that the library has lost.
pub(crate) async fn lost_versions(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &Inputs,
    plan: &Plan,
    disk: &Disk,
) -> Result<Vec<Lost>> {
    let replaces = |step: &&Step| matches!(step.drift, Drift::OutOfDate | Drift::NoLongerAssigned);
    let replaced: BTreeSet<&OutputGroup> = plan
        .steps
        .iter()
        .filter(replaces)
        .map(|step| &step.holder)
        .collect();
    if replaced.is_empty() {
        return Ok(Vec::new());
    }
    let has_rules = replaced
        .iter()
        .any(|group| matches!(group, OutputGroup::Document | OutputGroup::Rules(_)));
    let mut suspects: Vec<(Layer, &Lockfile, &LockedEntry)> = Vec::new();
    for (layer, on_disk) in inputs
        .lockfiles
        .by_layer
        .iter()
        .filter(|(layer, _)| **layer != Layer::Personal)
    {
        let is_replaced = |locked: &&LockedEntry| {
            // A scoped rule has files of its own too.
            (has_rules && locked.key.entry_kind().is_ordered())
                || replaced.contains(&OutputGroup::Entry(locked.key.clone()))
        };
        let entries = on_disk
            .lockfile
            .entries
            .iter()
            .filter(is_replaced)
            // Flicker's own skill and the repository's own entries have the number 0.
            .filter(|locked| locked.version > 0 && !is_current(inputs, locked))
            .filter(|locked| {
                !inputs
                    .following
                    .accounted_for
                    .contains(&(locked.key.clone(), locked.version))
            });
        if on_disk.lockfile.library_id == inputs.snapshot.library_id {
            suspects.extend(entries.map(|locked| (*layer, &on_disk.lockfile, locked)));
        }
    }
    if suspects.is_empty() {
        return Ok(Vec::new());
    }

    let selectors: Vec<Selector> = suspects
        .iter()
        .map(|(_, _, locked)| Selector::from(&locked.key))
        .collect();
    let histories = library.histories(inputs.view, &selectors).await?;
    let mut lost = Vec::new();
    for (layer, lockfile, locked) in suspects {
        let mut versions =
            histories_of(&histories, &locked.key).flat_map(|history| &history.versions);
        if !versions
            .any(|version| version.number == locked.version && has_size(&version.content, locked))
        {
            let key = locked.key.clone();
            let files = recover_files(workspace, lockfile, &locked.key, disk);
            let is_assigned = inputs
                .snapshot
                .rows()
                .any(|assigned| *assigned.key() == key);
            lost.push(Lost {
                key,
                layer,
                version: locked.version,
                files,
                is_assigned,
            });
        }
    }
    lost.retain(|lost| !is_published(&histories, &lost.key, &lost.files));
    // An entry that was deleted on purpose is not lost.
    if !lost.is_empty() {
        let (own, org) = match inputs.view {
            Owner::Personal => (
                deletions(library, Owner::Personal).await?,
                deletions(library, Owner::Org).await?,
            ),
            Owner::Org => (None, deletions(library, Owner::Org).await?),
        };
        lost.retain(|lost| match &org {
            Some(org) => !org
                .iter()
                .chain(own.iter().flatten())
                .any(|event| is_deletion_of(event, &lost.key)),
            // A personal token cannot read the org's log, so an entry that is gone is taken as
            // deleted.
            None => histories_of(&histories, &lost.key).next().is_some(),
        });
    }
    Ok(lost)
}

/// Returns the person's own versions that are cached here and that the library has lost.
pub(crate) async fn lost_personal(
    library: &dyn Library,
    cache: &PersonalCache,
    assignments: &[AssignedVersion],
) -> Result<Vec<Lost>> {
    let is_suspect = |old: &&AssignedVersion| {
        let is_same = |assigned: &AssignedVersion| {
            assigned.entry.id == old.entry.id && assigned.version.content == old.version.content
        };
        old.entry.id.owner == Owner::Personal
            && !old.assignment.terms.off
            && !assignments.iter().any(is_same)
    };
    let suspects: Vec<&AssignedVersion> = cache.personal.rows.iter().filter(is_suspect).collect();
    if suspects.is_empty() {
        return Ok(Vec::new());
    }
    let selectors: Vec<Selector> = suspects
        .iter()
        .map(|assigned| Selector::from(assigned.key()))
        .collect();
    let mut histories = library.histories(Owner::Personal, &selectors).await?;
    histories.retain(|history| history.entry.id.owner == Owner::Personal);
    let mut lost: Vec<Lost> = Vec::new();
    for assigned in suspects {
        let files = cache.blobs.files(assigned.version.content.projected())?;
        if is_published(&histories, assigned.key(), &files)
            || lost.iter().any(|lost| lost.key == *assigned.key())
        {
            continue;
        }
        let mut deletions = deletions(library, Owner::Personal)
            .await?
            .into_iter()
            .flatten();
        if !deletions.any(|event| {
            is_deletion_of(&event, assigned.key()) && event.at >= assigned.version.created_at
        }) {
            let (key, version) = (assigned.key().clone(), assigned.version.number);
            let is_assigned = assignments
                .iter()
                .any(|other| other.entry.id == assigned.entry.id);
            lost.push(Lost {
                key,
                layer: Layer::Personal,
                version,
                files,
                is_assigned,
            });
        }
    }
    Ok(lost)
}

impl Lost {
    /// The folder in which a sync saves its files.
    pub(crate) fn folder(&self, inputs: &Inputs) -> FilePath {
        let digests = text::join(
            self.files.iter().map(|file| file.reference().print.exact),
            " ",
        );
        folder_for(&inputs.lockfiles, digests.as_bytes()).child(&self.key.name, "")
    }

    /// Returns the conflict's cause, with the command that publishes the version again.
    pub(crate) fn cause(&self, inputs: &Inputs) -> Cause {
        let (kind, folder) = (self.key.entry_kind(), self.folder(inputs));
        let path = match self.files.first() {
            None => "FILE".to_owned(),
            Some(_) if kind.is_folder() => text::shell_word(folder.as_str()),
            Some(file) => text::shell_word(folder.join(&file.path).as_str()),
        };
        let publish = match (kind, self.is_assigned) {
            (EntryKind::SKILL, true) => NextStep::PublishSkill.on(path),
            (EntryKind::SKILL | EntryKind::PLUGIN, _) => NextStep::Install.on(kind).with(path),
            (_, true) => NextStep::PublishUnassignedFile.on(&self.key).with(path),
            (_, false) => NextStep::PublishFile.on(&self.key).with(path),
        };
        let source = if self.files.is_empty() {
            "copy its text into a file"
        } else {
            "take the copy that a sync saves"
        };
        let how_to_keep = publish
            .personal(self.layer == Layer::Personal)
            .lead(format!("to keep it, {source} and "));
        Cause::Lost {
            version: self.version,
            how_to_keep: Box::new(how_to_keep),
        }
    }
}

/// Whether the assignments alone show that the library has the version, so that it need not be
/// asked.
fn is_current(inputs: &Inputs, locked: &LockedEntry) -> bool {
    inputs.snapshot.rows().any(|assigned| {
        *assigned.key() == locked.key
            && assigned.entry.latest >= locked.version
            && (assigned.version.number != locked.version
                || has_size(&assigned.version.content, locked))
    })
}

/// Whether the content has the size that the lockfile records, which it does only for rules. A
/// restored library may have reused a version number for a different text.
fn has_size(content: &Content, locked: &LockedEntry) -> bool {
    let has_lf_endings = |file: &&FileRef| file.print.exact == file.print.folded;
    match (
        locked.in_document,
        content.projected().next().filter(has_lf_endings),
    ) {
        (Some(in_document), Some(file)) => {
            [in_document.size, in_document.size + text::BOM.len()].contains(&(file.size as usize))
        }
        _ => true,
    }
}

/// Whether some version of the entry has these files, whatever its number.
fn is_published(histories: &[History], key: &EntryKey, files: &[File]) -> bool {
    let ours: BTreeSet<_> = files
        .iter()
        .map(|file| (&file.path, Fingerprint::of(&file.bytes).folded))
        .collect();
    let mut versions = histories_of(histories, key).flat_map(|history| &history.versions);
    versions.any(|version| {
        version
            .content
            .projected()
            .map(|file| (&file.path, file.print.folded))
            .collect::<BTreeSet<_>>()
            == ours
    })
}

fn histories_of<'a>(
    histories: &'a [History],
    key: &'a EntryKey,
) -> impl Iterator<Item = &'a History> {
    histories
        .iter()
        .filter(move |history| history.entry.id.key == *key)
}

/// The owner's deletions of entries, unless the caller may not read that log.
async fn deletions(library: &dyn Library, owner: Owner) -> Result<Option<Vec<Event>>> {
    match Page::all(|paging| library.log(owner, paging)).await {
        Ok(events) => Ok(Some(
            events
                .into_iter()
                .filter(|event| event.action == Action::Delete.to_string())
                .collect(),
        )),
        Err(error) if error.kind == ErrorKind::Denied => Ok(None),
        Err(error) => Err(error),
    }
}

fn is_deletion_of(event: &Event, key: &EntryKey) -> bool {
    event.detail.ends_with(&format!(" {key}"))
}
