//! What the library knows of the entries in which a lock differs from it.

use crate::library::{IndirectAssignment, enforcement_deadline};
use crate::model::{AssignedVersion, Date};
use std::collections::{BTreeMap, BTreeSet};

use crate::Result;
use crate::library::{History, Library, Mandates, Revocation, VersionDigests};
use crate::lockfile::LockedAssignment;
use crate::model::{Digest, EntryKey, Name, Owner, Selector, Version};

pub(super) struct Catalog {
    pub(super) mandates: Mandates,
    histories: BTreeMap<EntryKey, History>,
    /// The project under its present name, and the groups and live packs that reach it.
    project: Option<Name>,
    indirect: Vec<IndirectAssignment>,
}

/// Where the content that a lock names has come from.
pub(super) enum Origin<'a> {
    Library(&'a History, &'a Version),
    Deleted(&'a VersionDigests),
    /// The library has never held it under that name.
    Unknown,
}

impl Catalog {
    /// Fetches the mandates in force, and the past of these entries.
    pub(super) async fn fetch(
        library: &dyn Library,
        view: Owner,
        keys: &BTreeSet<EntryKey>,
    ) -> Result<Self> {
        let mut histories = BTreeMap::new();
        if keys.is_empty() {
            // A lock that is up to date meets every mandate, so the usual check needs no second
            // query.
            return Ok(Self {
                mandates: Mandates::none(),
                histories,
                project: None,
                indirect: Vec::new(),
            });
        }
        let selectors: Vec<Selector> = keys.iter().map(Selector::from).collect();
        for history in library.histories(view, &selectors).await? {
            if history.entry.id.owner == Owner::Org {
                histories.insert(history.entry.id.key.clone(), history);
            }
        }
        // This is read last, so that an entry which is deleted meanwhile is in one of the two.
        let names: Vec<Name> = keys.iter().map(|key| key.name.clone()).collect();
        Ok(Self {
            mandates: library.mandates(view, &names).await?,
            histories,
            project: None,
            indirect: Vec::new(),
        })
    }

    /// Adds what it takes to tell which mandates bind this project.
    pub(super) async fn for_project(
        mut self,
        library: &dyn Library,
        view: Owner,
        project: &Name,
    ) -> Result<Self> {
        if !self.histories.is_empty() || !self.mandates.entries.is_empty() {
            let fleet = library.fleet();
            self.project = fleet
                .project_details(view, Some(project))
                .await?
                .pop()
                .map(|project| project.name);
            self.indirect = fleet.indirect_assignments(view, Some(project)).await?;
        }
        Ok(self)
    }

    /// The name that mandates have for a project, which a checkout may know by a former one.
    pub(super) fn current_name<'a>(&'a self, project: &'a Name) -> &'a Name {
        self.project.as_ref().unwrap_or(project)
    }

    /// The day from which an enforced assignment binds, or `None` if it binds already.
    pub(super) fn deadline(&self, assigned: &AssignedVersion) -> Option<Date> {
        let mut assignment = assigned.assignment.clone();
        assignment.reach = assignment
            .reach
            .project()
            .map(|name| self.current_name(name).clone())
            .into();
        let direct = self
            .histories
            .get(assigned.key())
            .into_iter()
            .flat_map(|history| &history.assignments);
        enforcement_deadline(
            &assignment,
            &assigned.entry,
            direct,
            &self.indirect,
            self.mandates.of(assigned.key()),
        )
    }

    /// The group through which the project gets an entry, if nothing else gives it beyond the
    /// project's own assignments.
    pub(super) fn only_group_of(&self, key: &EntryKey) -> Option<&Name> {
        let history = self.histories.get(key)?;
        let is_org_wide = history
            .assignments
            .iter()
            .any(|one| one.reach.project().is_none());
        let carriers = self.indirect.iter().filter(|one| one.names(&history.entry));
        let audiences: BTreeSet<_> = carriers.map(|one| &one.audience).collect();
        audiences
            .first()
            .filter(|_| audiences.len() == 1 && !is_org_wide)?
            .group()
    }

    /// The versions of the present entry, oldest first.
    pub(super) fn versions(&self, key: &EntryKey) -> &[Version] {
        self.histories
            .get(key)
            .map_or(&[], |history| &history.versions)
    }

    fn deleted(&self, key: &EntryKey) -> &[VersionDigests] {
        self.mandates
            .of(key)
            .map_or(&[], |mandates| &mandates.deleted)
    }

    pub(super) fn origin(&self, locked: &LockedAssignment) -> Origin<'_> {
        let is_it = |digest: Digest| locked.content == Some(digest);
        if let Some(history) = self.histories.get(&locked.key)
            && let Some(version) = history
                .versions
                .iter()
                .rfind(|version| is_it(version.content.digest()))
        {
            return Origin::Library(history, version);
        }
        self.deleted(&locked.key)
            .iter()
            .rfind(|version| is_it(version.content))
            .map_or(Origin::Unknown, Origin::Deleted)
    }

    /// Counts the versions that the name has had, up to the last one with this content. It is 0 for
    /// unknown content.
    pub(super) fn ordinal(&self, locked: &LockedAssignment) -> u32 {
        let deleted = self
            .deleted(&locked.key)
            .iter()
            .map(|version| version.content);
        let present = self
            .versions(&locked.key)
            .iter()
            .map(|version| version.content.digest());
        let same = deleted
            .chain(present)
            .zip(1..)
            .filter(|(digest, _)| locked.content == Some(*digest));
        same.last().map_or(0, |(_, ordinal)| ordinal)
    }

    pub(super) fn revocation(&self, locked: &LockedAssignment) -> Option<&Revocation> {
        self.mandates
            .of(&locked.key)?
            .revocation(locked.delivered()?)
    }
}
