//! What a sync refuses to change, and how to get past it.

use std::fmt;

use super::{Holder, Layer, Spot};
use crate::harness::Place;
use crate::model::{EntryKey, Fingerprint, Kind};
use crate::{document, text};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    pub layer: Layer,
    pub holder: Holder,
    pub spot: Spot,
    pub cause: Cause,
    pub(crate) real: Place,
    pub(crate) found: Option<Fingerprint>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    Edited,
    /// Something that Flicker did not write has the name.
    NotOurs,
    /// Two different contents are wanted in one real place.
    Collision,
    /// The place cannot be used, for this reason.
    Unusable(String),
    /// It no longer matches the committed lock, and an overlay changes no tracked file.
    Committed,
    /// This file stands where a folder is needed.
    FileInTheWay(Place),
    /// The library's stored bytes are not the ones that were published.
    Damaged,
    /// This version was synced here, and the library no longer has it.
    #[non_exhaustive]
    Lost {
        version: u32,
        how_to_keep: String,
    },
}

impl Cause {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Edited => "edited",
            Self::NotOurs | Self::FileInTheWay(_) => "not_ours",
            Self::Damaged => "damaged",
            Self::Lost { .. } => "lost",
            Self::Collision => "collision",
            Self::Unusable(_) => "unusable",
            Self::Committed => "committed",
        }
    }
}

impl Conflict {
    /// A conflict that is about an entry in the library, and no one file.
    pub(crate) fn in_library(layer: Layer, key: EntryKey, record: Place, cause: Cause) -> Self {
        Self { layer, holder: Holder::Entry(key), spot: Spot::file(record.clone()), cause, real: record, found: None }
    }

    /// The commands that keep or discard what is in the way.
    pub fn hints(&self) -> Vec<String> {
        let flags = match self.layer {
            Layer::Shared | Layer::Overlay => "",
            Layer::Personal => " --personal",
            Layer::User => " --user",
        };
        let sync = format!("flicker harness sync{flags}");
        match &self.cause {
            Cause::Lost { how_to_keep, .. } => vec![
                format!("to keep it, {how_to_keep}"),
                format!("to go back with the library, run `{sync} --force`, which saves a backup"),
            ],
            Cause::Damaged => vec![format!("publish the same files again, which repairs it, then run `{sync}`")],
            Cause::FileInTheWay(file) => vec![format!("rename or remove {file}, then run `{sync}`")],
            Cause::Edited => vec![
                format!("to keep the edit, {}", self.how_to_keep()),
                format!("to discard it, run `{sync} --force`, which saves a backup"),
            ],
            Cause::NotOurs if self.holder.entry().is_some() && self.layer == Layer::Shared => {
                vec![format!("rename or remove it and run `{sync}`, or adopt it with `flicker harness import --all`")]
            }
            Cause::NotOurs if self.holder.entry().is_some() => vec![format!("rename or remove it, then run `{sync}`")],
            Cause::NotOurs => vec![format!(
                "move its text into a rule with `flicker harness rule add NAME FILE{}`, or rename it; then run `{sync}`",
                self.owner_flag()
            )],
            Cause::Committed => vec![format!("restore it with git, or run `{sync} --no-overlay`")],
            Cause::Collision => {
                vec![format!("replace the link between the harnesses' folders with a real folder, then run `{sync}`")]
            }
            Cause::Unusable(_) => vec![format!("mend {}, then run `{sync}`", self.spot.place)],
        }
    }

    /// What is in a personal file must never be published to the org by a hint.
    fn owner_flag(&self) -> &'static str {
        if self.layer == Layer::Personal { " --personal" } else { "" }
    }

    fn how_to_keep(&self) -> String {
        let flag = self.owner_flag();
        match self.holder.entry().filter(|key| self.spot.is_file() || key.kind == Kind::Mcp) {
            Some(key) if key.kind == Kind::Skill => match self.folder_named_for(key) {
                Some(folder) => format!("run `flicker harness skill publish {}{flag}`", text::shell_word(folder)),
                None => format!("make it in the skill's own folder and run `flicker harness skill publish DIR{flag}`"),
            },
            Some(key) => format!(
                "make it in the entry's own file and run `flicker harness {} add {} FILE{flag}`",
                key.kind, key.name
            ),
            None if self.spot.place == document::path().into() => "run `flicker harness import`".to_owned(),
            None => format!("make it in the rule's own file and run `flicker harness rule add NAME FILE{flag}`"),
        }
    }

    /// `None` for a copy that was written under another name, and so would be published as another skill.
    fn folder_named_for(&self, skill: &EntryKey) -> Option<&str> {
        let (path, folder) = (self.spot.place.as_str(), format!("skills/{}/", skill.name));
        Some(&path[..path.find(&folder)? + folder.len() - 1])
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (holder, spot) = (&self.holder, Spot { place: self.real.clone(), ..self.spot.clone() });
        match &self.cause {
            Cause::Edited => write!(f, "skipped {holder}: {spot} was edited by hand"),
            Cause::NotOurs => write!(f, "skipped {holder}: {spot} exists, and Flicker did not write it"),
            Cause::Collision => {
                write!(f, "skipped {holder}: two different files would both be written to {}", self.real)
            }
            Cause::Committed => write!(f, "skipped {holder}: {spot} is committed, and does not match flicker.lock"),
            Cause::FileInTheWay(file) => {
                write!(f, "skipped {holder}: {file} is a file, and {spot} needs a folder there")
            }
            Cause::Damaged => write!(f, "skipped {holder}: its content in the library is damaged"),
            Cause::Lost { version, .. } => write!(
                f,
                "skipped {holder}: the library has gone back, as after a restore, and lacks the v{version} that is here"
            ),
            Cause::Unusable(reason) => write!(f, "skipped {holder}: {reason}"),
        }
    }
}
