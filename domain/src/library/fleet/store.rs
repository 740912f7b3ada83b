//! The ports to the tables behind [`Fleet`](super::Fleet). The defaults are those of a store that
//! has none.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;

use super::{FolderRecord, Sighting, unsupported};
use crate::Result;
use crate::library::{Audience, Carried, EntryQuery, IndirectAssignment, Listed, Project};
use crate::model::{Assignment, Name};

/// When something was last assigned to an audience, moved in it or taken from it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssignmentTime {
    pub audience: Audience,
    /// A [`Carried`] as text, or a word of the domain's own.
    pub subject: String,
    pub at: i64,
}

impl AssignmentTime {
    /// The subject for a change to a project's groups.
    pub(crate) const GROUPS: &str = "groups";

    pub fn new(audience: Audience, subject: String, at: i64) -> Self {
        Self {
            audience,
            subject,
            at,
        }
    }
}

/// Each method is one query, however much it returns.
#[async_trait]
pub trait FleetRecords: Send + Sync {
    /// Seconds since the Unix epoch.
    fn time(&self) -> i64 {
        0
    }

    /// The project that has this name, or that had it.
    async fn project(&self, _name: &Name) -> Result<Option<Project>> {
        Ok(None)
    }

    /// Sorted by name.
    async fn all_projects(&self) -> Result<Vec<Project>> {
        Ok(Vec::new())
    }

    /// Whether some project is in the group.
    async fn has_group(&self, _group: &Name) -> Result<bool> {
        Ok(false)
    }

    /// Those for any of these audiences or, with `None`, all.
    async fn indirect_for(
        &self,
        _audiences: Option<&[Audience]>,
    ) -> Result<Vec<IndirectAssignment>> {
        Ok(Vec::new())
    }

    async fn indirect_of(&self, _carried: &[Carried]) -> Result<Vec<IndirectAssignment>> {
        Ok(Vec::new())
    }

    /// The org's entries that have one of the names, or are in one of the packs.
    async fn latest_of(&self, _names: &[Name], _packs: &[Name]) -> Result<Vec<Listed>> {
        Ok(Vec::new())
    }

    /// All of the org's ordinary assignments.
    async fn org_assignments(&self) -> Result<Vec<Assignment>> {
        Ok(Vec::new())
    }

    /// How many assignments all members together have made for themselves in the project.
    async fn personal_assignment_count(&self, _project: &Name) -> Result<u64> {
        Ok(0)
    }

    async fn assignment_times(&self, _subjects: &[String]) -> Result<Vec<AssignmentTime>> {
        Ok(Vec::new())
    }

    /// That of one project or, with `None`, of each.
    async fn sightings(&self, _project: Option<&Name>) -> Result<Vec<Sighting>> {
        Ok(Vec::new())
    }

    /// A text that changes with each [`FleetWrites::touch_sightings`].
    async fn sightings_stamp(&self) -> Result<String> {
        Ok(String::new())
    }

    /// The org's entries that match, and the packs that they are in.
    async fn carried_matching(&self, _query: &EntryQuery) -> Result<BTreeSet<Carried>> {
        Ok(BTreeSet::new())
    }

    /// How many of the org's entries are in each pack.
    async fn pack_sizes(&self) -> Result<BTreeMap<Name, u64>> {
        Ok(BTreeMap::new())
    }

    async fn folder(&self, _id: &Name) -> Result<Option<FolderRecord>> {
        Ok(None)
    }
}

/// Each `put` replaces what has the same identity.
#[async_trait]
pub trait FleetWrites: Send + Sync {
    /// Replaces the settings of a project that exists.
    async fn put_project(&self, _project: &Project) -> Result<()> {
        unsupported()
    }

    /// Moves the project, its sighting and everyone's ordinary assignments in it to the new name.
    async fn rename_project(&self, _old: &Name, _new: &Name) -> Result<()> {
        unsupported()
    }

    /// Removes the project, its sighting and everyone's ordinary assignments in it.
    async fn delete_project(&self, _name: &Name) -> Result<()> {
        unsupported()
    }

    async fn put_indirect(&self, _assignment: &IndirectAssignment) -> Result<()> {
        unsupported()
    }

    async fn remove_indirect(&self, _assignment: &IndirectAssignment) -> Result<()> {
        unsupported()
    }

    /// The highest position among an audience's indirect assignments, or 0.
    async fn last_indirect_position(&self, _audience: &Audience) -> Result<u32> {
        unsupported()
    }

    async fn put_assignment_time(&self, _time: &AssignmentTime) -> Result<()> {
        Ok(())
    }

    async fn put_sighting(&self, _sighting: &Sighting) -> Result<()> {
        unsupported()
    }

    async fn touch_sightings(&self) -> Result<()> {
        Ok(())
    }

    async fn put_folder(&self, _record: &FolderRecord) -> Result<()> {
        unsupported()
    }
}
