//! The use cases that read or write a project.

mod apply;
mod backups;
mod budget;
mod changes;
mod configs;
mod contents;
mod diff;
mod doctor;
mod eject;
mod export;
mod facts;
mod guide;
mod import;
mod ledger;
mod offline;
mod ports;
mod recognize;
mod review;
mod settings;
mod survey;
mod verify;
mod work;

use std::sync::Arc;

use bytes::Bytes;

pub use apply::Synced;
pub use budget::{Budget, HarnessBudget, SkillCost};
pub use changes::{FileAction, FileChange};
pub use doctor::{Check, Diagnosis, Finding, Level, Probed, ProbedTool, Prober};
pub use eject::Ejected;
pub use export::{export, export_notes};
pub use guide::GUIDE_SKILL;
pub use import::{ImportOptions, Imported};
pub use ports::{Area, Edit, FolderItem, Formats, Guard, Host, Ignoring, Kept, NewFile, Update, WorkTree};
pub use settings::{DEFAULT_BUDGET_TOKENS, Settings};
pub use survey::{Applying, Survey, SyncOptions, other_library};
pub use verify::{Arrival, Delivery, Rehearsal, Rig, Verdict, Verified};

use crate::harness::{Harnesses, Homes, Place};
use crate::model::{Digest, Name, RelPath};
use crate::{Error, Result, limits, text};

/// One project's folder on this machine.
#[derive(Clone)]
pub struct Checkout {
    tree: Arc<dyn WorkTree>,
    formats: Arc<dyn Formats>,
    harnesses: Harnesses,
    machine: Machine,
    project: Option<Name>,
}

/// What a sync knows of the machine that it runs on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Machine {
    pub homes: Homes,
    /// Where the record of the user's own folders is kept, as an absolute path.
    pub state_folder: String,
    /// The harnesses that show signs of being installed.
    pub detected: Vec<Name>,
    pub in_subfolder: bool,
    /// A folder for this checkout that `git clean` leaves alone, as an absolute path. The personal record is copied there.
    pub spare_folder: Option<String>,
}

/// The folder that holds all that is this checkout's alone. It ignores itself.
pub fn local_folder() -> RelPath {
    RelPath::fixed(".flicker-agent/local")
}

impl Checkout {
    pub fn new(tree: Arc<dyn WorkTree>, formats: Arc<dyn Formats>, harnesses: Harnesses, machine: Machine) -> Self {
        Self { tree, formats, harnesses, machine, project: None }
    }

    /// Uses this project instead of the one that `flicker.toml` names.
    #[must_use]
    pub fn for_project(self, project: Option<Name>) -> Self {
        Self { project, ..self }
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn bound_project(&self) -> Result<Option<Name>> {
        match &self.project {
            Some(project) => Ok(Some(project.clone())),
            None => Ok(self.settings()?.project),
        }
    }

    pub fn project(&self) -> Result<Name> {
        self.bound_project()?.ok_or_else(unbound)
    }

    /// A text file, without its byte-order mark.
    fn read_text(&self, place: &Place, limit: limits::Limit) -> Result<Option<String>> {
        self.tree.read(place, limit)?.map(|bytes| Ok(text::decode(place, &bytes)?.into_owned())).transpose()
    }

    /// The bytes of a file of ours or of a user's, with the digest that an [`Update`] of it must expect.
    fn read_for_update(&self, place: &Place, limit: limits::Limit) -> Result<(Bytes, Option<Digest>)> {
        let bytes = self.tree.read(place, limit)?;
        let digest = bytes.as_deref().map(Digest::of);
        Ok((bytes.unwrap_or_default(), digest))
    }

    /// Gives a file this text, through the links that lead to it. An empty text removes it.
    fn text_update(&self, place: &Place, text: impl Into<Bytes>, expected: Option<Digest>) -> Result<Update> {
        let (real, text) = (self.tree.resolve(place)?, text.into());
        Ok(if text.is_empty() {
            Update::remove(real, expected)
        } else {
            Update::write(NewFile::text(real, text), expected)
        })
    }
}

fn unbound() -> Error {
    Error::not_found("this folder belongs to no project: there is no flicker.toml that names one")
        .hint("run `flicker project use NAME` at the top of the repository, or pass `--project NAME`")
}
