//! What a library knows of the org's projects as a whole: their groups, what each was seen to have,
//! and the folders that it is kept in as code.

mod catalog;
mod compare;
mod holdings;
mod overview;
mod sighting;
mod status;
mod store;
mod unprojected;

use async_trait::async_trait;

use super::{Applied, Change, IndirectAssignment, Project, Revision};
use crate::model::{Name, Owner};
use crate::{Error, Result};

pub(super) use compare::{overview, statuses};
pub use overview::{Holders, Overview, Spread};
pub use sighting::{SeenBy, Sighting};
pub use status::{EntryStatus, FleetQuery, FleetState, ProjectStatus};
pub use store::{AssignmentTime, FleetRecords, FleetWrites};

/// The use cases on groups, live packs and sightings. The defaults are those of a library that has
/// none of these.
#[async_trait]
pub trait Fleet: Send + Sync {
    /// Every project, or the one that has or had this name. A personal token is not told of
    /// remotes.
    async fn project_details(&self, _view: Owner, _name: Option<&Name>) -> Result<Vec<Project>> {
        Ok(Vec::new())
    }

    /// The assignments of groups and live packs: all of them, or those that reach one project.
    async fn indirect_assignments(
        &self,
        _view: Owner,
        _project: Option<&Name>,
    ) -> Result<Vec<IndirectAssignment>> {
        Ok(Vec::new())
    }

    /// Makes all of the changes to the org's config, or none.
    async fn submit(&self, _submission: Submission) -> Result<Applied> {
        unsupported()
    }

    /// Compares what each project was last seen to have with what it should have, sorted by name.
    async fn status(&self, _query: &FleetQuery) -> Result<Vec<ProjectStatus>> {
        unsupported()
    }

    /// Records what projects were seen to have. Returns a sentence for each sighting that was left
    /// out. A read-only key may record reports.
    async fn record_sightings(&self, _sightings: Vec<Sighting>) -> Result<Vec<String>> {
        unsupported()
    }

    /// What a folder was last exported with or applied. The record is empty if it never was.
    async fn folder_record(&self, _id: &Name) -> Result<FolderRecord> {
        unsupported()
    }
}

/// A write to the org's config.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Submission {
    pub changes: Vec<Change>,
    /// Makes a proposal of the changes, whatever the credential's stage allows.
    pub propose: bool,
    /// The revision that the changes were worked out from. If the org's config has changed since,
    /// the write fails as [`ErrorKind::Busy`](crate::ErrorKind::Busy).
    pub expected: Option<Revision>,
}

/// What a folder of the library as code held, by which later changes on either side are told apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FolderRecord {
    pub id: Name,
    /// Sorted by name.
    pub items: Vec<RecordedItem>,
}

/// One thing that a folder held. Only the client gives the two texts a meaning.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordedItem {
    pub name: String,
    pub value: String,
}

impl FolderRecord {
    pub fn new(id: Name) -> Self {
        Self {
            id,
            items: Vec::new(),
        }
    }
}

/// Stands in for the ports that a library or a store does not implement.
pub(super) struct NoFleet;

impl Fleet for NoFleet {}
impl FleetRecords for NoFleet {}
impl FleetWrites for NoFleet {}

fn unsupported<T>() -> Result<T> {
    Err(Error::failed(
        "this library keeps no groups, live packs or records of projects",
    ))
}
