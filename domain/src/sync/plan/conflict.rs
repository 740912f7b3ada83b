//! Describes what a sync refuses to change, and how the user can resolve it.

use std::fmt;

use super::Layer;
use crate::harness::FilePath;
use crate::kinds::rule;
use crate::model::{EntryKey, EntryKind, Fingerprint};
use crate::projection::{Destination, OutputGroup};
use crate::sync::REPAIR;
use crate::{NextStep, Remedy, document, text};

/// A destination that a sync refuses to change. Its whole output group is skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    pub layer: Layer,
    /// The output group that is skipped.
    pub holder: OutputGroup,
    /// The file or config key in conflict, before links are followed.
    pub spot: Destination,
    pub cause: Cause,
    /// The destination's path with links followed.
    pub(crate) real: FilePath,
    /// The fingerprint of what is there now, if anything is.
    pub(crate) found: Option<Fingerprint>,
    /// Whether it is output of the repository's own entries.
    pub(crate) is_in_repo: bool,
}

/// Why a destination is in conflict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// Flicker wrote it, and someone has edited it since.
    Edited,
    /// It already exists, and Flicker did not write it.
    NotOurs,
    /// Links make two different contents resolve to the same path.
    Collision,
    /// The path cannot be read or written, for this reason.
    Unusable(String),
    /// It no longer matches the committed lock, and an overlay changes no tracked file.
    Committed,
    /// This file stands where a folder is needed.
    FileInTheWay(FilePath),
    /// The library's stored bytes are not the ones that were published.
    Damaged,
    /// This version was synced here, and the library no longer has it.
    #[non_exhaustive]
    Lost {
        version: u32,
        how_to_keep: Box<Remedy>,
    },
    /// The lock names content that the library has never held.
    NeverHeld,
    /// The library has deleted the locked content, and it cannot be read back from the files.
    Deleted,
    /// The locked content cannot be read back from the files, and the library is not in use.
    Offline,
    /// One of the repository's sources has changed since its output was written.
    SourceChanged,
    /// It is revoked and committed, and an overlay changes no tracked file.
    Revoked,
    /// It is an MCP server that the org did not assign, where a permission allows no other.
    Unapproved,
}

impl Cause {
    /// Returns the name of the cause in machine-readable output.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Edited => "edited",
            Self::NotOurs | Self::FileInTheWay(_) => "not_ours",
            Self::Damaged => "damaged",
            Self::Lost { .. } => "lost",
            Self::Collision => "collision",
            Self::Unusable(_) => "unusable",
            Self::Committed => "committed",
            Self::NeverHeld => "never_held",
            Self::Deleted => "deleted",
            Self::Offline => "offline",
            Self::SourceChanged => "source_changed",
            Self::Revoked => "revoked",
            Self::Unapproved => "unapproved",
        }
    }
}

impl Conflict {
    /// Creates a conflict about a library entry rather than a file. The lockfile's path stands in
    /// as its destination.
    pub(crate) fn in_library(
        layer: Layer,
        key: EntryKey,
        lockfile: FilePath,
        cause: Cause,
    ) -> Self {
        Self {
            layer,
            holder: OutputGroup::Entry(key),
            spot: Destination::file(lockfile.clone()),
            cause,
            real: lockfile,
            found: None,
            is_in_repo: false,
        }
    }

    /// Returns the remedies in the command line's wording.
    pub fn hints(&self) -> Vec<String> {
        self.remedies().iter().map(Remedy::to_string).collect()
    }

    /// The ways to keep or discard what is in the way.
    pub fn remedies(&self) -> Vec<Remedy> {
        let sync_after = |first: String| {
            self.in_layer(NextStep::Sync)
                .lead(format!("{first}, then "))
        };
        let force = |purpose: &str| {
            self.in_layer(NextStep::ForceSync)
                .lead(purpose)
                .tail(", which saves a backup")
        };
        let is_entry = self.holder.entry().is_some();
        match &self.cause {
            Cause::Lost { how_to_keep, .. } => vec![
                (**how_to_keep).clone(),
                force("to use the library's version, "),
            ],
            Cause::Damaged => vec![sync_after(REPAIR.into())],
            Cause::NeverHeld | Cause::Deleted => vec![
                sync_after("restore flicker.lock and the entry's files from git".into()),
                NextStep::Upgrade
                    .on(&self.holder)
                    .lead("to take what the library has now, "),
            ],
            Cause::Offline => vec![
                NextStep::Sync
                    .lead("restore its files from git, or ")
                    .tail(" with the library"),
            ],
            Cause::SourceChanged => vec![NextStep::SyncOffline.into()],
            Cause::Unapproved => vec![
                NextStep::PublishFile
                    .on("mcp/NAME")
                    .with("FILE")
                    .lead("remove it, or have a manager "),
            ],
            Cause::Revoked => {
                vec![NextStep::Sync.tail(" in a checkout with no overlay, and commit the result")]
            }
            Cause::Edited if matches!(self.holder, OutputGroup::Runtime(_)) => {
                vec![force("to restore it, ")]
            }
            Cause::NotOurs if matches!(self.holder, OutputGroup::Runtime(_)) => {
                vec![sync_after("rename or remove it".into())]
            }
            Cause::Edited if self.is_in_repo => vec![
                NextStep::Import.lead("to take the edit back into its source, "),
                force("to discard it, "),
            ],
            Cause::FileInTheWay(file) => vec![sync_after(format!("rename or remove {file}"))],
            Cause::Edited => vec![self.how_to_keep_edit(), force("to discard it, ")],
            Cause::NotOurs if is_entry && self.layer == Layer::Shared => {
                vec![
                    sync_after("rename or remove it".into()),
                    NextStep::ImportAll.lead("to adopt it, "),
                ]
            }
            Cause::NotOurs if is_entry => vec![sync_after("rename or remove it".into())],
            Cause::NotOurs => {
                vec![
                    self.publish_file("rule/NAME")
                        .lead("to move its text into a rule, "),
                    sync_after("rename or remove it".into()),
                ]
            }
            Cause::Committed => vec![
                self.in_layer(NextStep::EndOverlay)
                    .lead("restore it with git, or "),
            ],
            Cause::Collision => {
                vec![sync_after(
                    "replace the link between the harnesses' folders with a real folder".into(),
                )]
            }
            Cause::Unusable(_) => vec![sync_after(format!("fix {}", self.spot.place))],
        }
    }

    fn in_layer(&self, step: NextStep) -> Remedy {
        Remedy::from(step)
            .personal(self.layer == Layer::Personal)
            .for_user_folders(self.layer == Layer::User)
    }

    /// Returns the remedy that publishes a file as the layer's owner, so that personal text is
    /// never published to the org.
    fn publish_file(&self, entry: impl ToString) -> Remedy {
        self.in_layer(NextStep::PublishFile).on(entry).with("FILE")
    }

    fn how_to_keep_edit(&self) -> Remedy {
        let in_own = |what: &str| format!("to keep the edit, make it in the {what} and ");
        let publish_skill = self.in_layer(NextStep::PublishSkill);
        match self
            .holder
            .entry()
            .filter(|key| self.spot.is_file() || !key.entry_kind().is_folder())
        {
            Some(key) if key.is(EntryKind::SKILL) => match self.folder_named_for(key) {
                Some(folder) => publish_skill
                    .on(text::shell_word(folder))
                    .lead("to keep the edit, "),
                None => publish_skill.on("DIR").lead(in_own("skill's own folder")),
            },
            Some(_) if rule::is_nested_document(&self.spot.place) => {
                NextStep::Import.lead("to keep the edit, ")
            }
            Some(key) => self.publish_file(key).lead(in_own("entry's own file")),
            None if self.spot.place == document::path().into() => {
                NextStep::Import.lead("to keep the edit, ")
            }
            None => self
                .publish_file("rule/NAME")
                .lead(in_own("rule's own file")),
        }
    }

    /// Returns the skill's folder, or `None` if the copy was written under another name and so
    /// would be published as a different skill.
    fn folder_named_for(&self, skill: &EntryKey) -> Option<&str> {
        let path = self.spot.place.as_str();
        let folder = format!("skills/{}/", skill.name);
        Some(&path[..path.find(&folder)? + folder.len() - 1])
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let group = &self.holder;
        let destination = self.spot.at(self.real.clone());
        match &self.cause {
            Cause::Edited => write!(f, "skipped {group}: {destination} was edited by hand"),
            Cause::NotOurs => write!(
                f,
                "skipped {group}: {destination} exists, and Flicker did not write it"
            ),
            Cause::Collision => {
                write!(
                    f,
                    "skipped {group}: two different files would both be written to {}",
                    self.real
                )
            }
            Cause::Committed => write!(
                f,
                "skipped {group}: {destination} is committed, and does not match flicker.lock"
            ),
            Cause::FileInTheWay(file) => {
                write!(
                    f,
                    "skipped {group}: {file} is a file, and {destination} needs a folder there"
                )
            }
            Cause::Damaged => write!(f, "skipped {group}: its content in the library is damaged"),
            Cause::Lost { version, .. } => write!(
                f,
                "skipped {group}: the library has gone back, as after a restore, and lacks the \
                 v{version} that is here"
            ),
            Cause::NeverHeld => write!(
                f,
                "skipped {group}: flicker.lock names content that the library has never held"
            ),
            Cause::Deleted => write!(
                f,
                "skipped {group}: the library has deleted it, and its files here are not enough \
                 to write it again"
            ),
            Cause::Offline => write!(
                f,
                "{group} comes from the library, and the files here are not enough to write it \
                 again"
            ),
            Cause::SourceChanged => {
                write!(f, "{destination} has changed since {group} was last synced")
            }
            Cause::Revoked => write!(
                f,
                "{group} is revoked, but stays in the committed files, which this sync does not \
                 change"
            ),
            Cause::Unapproved => write!(
                f,
                "{destination} is an MCP server that the org has not assigned, which \
                 {group} forbids"
            ),
            Cause::Unusable(reason) => write!(f, "skipped {group}: {reason}"),
        }
    }
}
