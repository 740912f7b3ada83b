//! Reads the library's side.

use std::collections::{BTreeMap, BTreeSet};

use super::setup::{Declared, EntrySettings, EntrySetup, Setup, fingerprint};
use crate::Result;
use crate::library::{
    AssignmentQuery, Audience, Carried, EntryQuery, IndirectAssignment, Library, Listed, Paging,
    Revision,
};
use crate::model::{Assignment, EntryKey, Owner, Selector, Version};

pub(super) struct Stored {
    pub(super) revision: Revision,
    pub(super) setup: Setup,
    /// The number of each entry's latest version.
    pub(super) latest: BTreeMap<EntryKey, u32>,
    /// All versions of the entries that either side pins.
    pub(super) histories: BTreeMap<EntryKey, Vec<Version>>,
}

impl Stored {
    /// `pinned` are the entries that the folder pins.
    pub(super) async fn read(
        library: &dyn Library,
        mut pinned: BTreeSet<EntryKey>,
    ) -> Result<Self> {
        let mut stored = Self {
            revision: library.changed(Owner::Org, &Revision::default()).await?,
            setup: Setup::default(),
            latest: BTreeMap::new(),
            histories: BTreeMap::new(),
        };
        for project in library.fleet().project_details(Owner::Org, None).await? {
            stored.setup.projects.insert(project.name.clone(), project);
        }
        for Listed { entry, version } in library
            .all_entries(Owner::Org, &EntryQuery::default())
            .await?
        {
            let settings = EntrySettings {
                state: entry.state,
                pack: entry.pack,
                project_only: entry.project_only,
            };
            stored.latest.insert(entry.id.key.clone(), entry.latest);
            stored.setup.entries.insert(
                entry.id.key,
                EntrySetup {
                    content: version.content,
                    settings,
                },
            );
        }
        let direct = library
            .all_assignments(Owner::Org, &AssignmentQuery::default())
            .await?;
        let mut assignments = library
            .fleet()
            .indirect_assignments(Owner::Org, None)
            .await?;
        assignments.extend(direct.into_iter().map(general));
        assignments.sort_by_cached_key(|one| {
            let is_unordered =
                !matches!(&one.carried, Carried::Entry(key) if key.entry_kind().is_ordered());
            let position = if is_unordered { 0 } else { one.position };
            (
                one.audience.clone(),
                is_unordered,
                position,
                one.carried.clone(),
                one.target.clone(),
            )
        });

        pinned.extend(
            assignments
                .iter()
                .filter_map(pin_of)
                .map(|(key, _)| key.clone()),
        );
        let selectors: Vec<_> = pinned.iter().map(Selector::from).collect();
        for selectors in selectors.chunks(Paging::MAX as usize) {
            for history in library.histories(Owner::Org, selectors).await? {
                stored
                    .histories
                    .insert(history.entry.id.key, history.versions);
            }
        }
        for assignment in assignments {
            let version = pin_of(&assignment).and_then(|(key, pin)| stored.version(key, pin));
            let pinned = version.map(|version| fingerprint(&version.content));
            stored
                .setup
                .assignments
                .push(Declared { assignment, pinned });
        }
        Ok(stored)
    }

    pub(super) fn versions(&self, key: &EntryKey) -> &[Version] {
        self.histories.get(key).map_or(&[], Vec::as_slice)
    }

    pub(super) fn version(&self, key: &EntryKey, number: u32) -> Option<&Version> {
        self.versions(key)
            .iter()
            .find(|version| version.number == number)
    }
}

pub(super) fn pin_of(assignment: &IndirectAssignment) -> Option<(&EntryKey, u32)> {
    match &assignment.carried {
        Carried::Entry(key) => Some((key, assignment.terms.pin?)),
        Carried::Pack(_) => None,
    }
}

/// An ordinary assignment, in the form that can hold any.
fn general(assignment: Assignment) -> IndirectAssignment {
    let Assignment {
        reach,
        entry,
        target,
        terms,
        position,
        ..
    } = assignment;
    IndirectAssignment {
        target,
        terms,
        position,
        ..IndirectAssignment::new(Audience::new(None, &reach), Carried::Entry(entry.key))
    }
}
