//! Tells why the lock of a project that follows the library leaves a harness out of an entry's
//! line. Either the harness cannot take that version, or the entry was not aimed at it.

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::Blobs;
use crate::harness::{Harnesses, RepoFacts, Scope};
use crate::library::expand::Members;
use crate::library::{Paging, Records};
use crate::lockfile::{LockedAssignment, Lockfile};
use crate::model::{AssignedVersion, EntryKey, Name, Owner, Surface};
use crate::projection::{Builder, Context, Effective, ProjectionOptions};
use crate::{Result, kinds};

/// For each version that a lock has for only some of its harnesses, those that could take it.
#[derive(Default)]
pub(super) struct Takers(BTreeMap<(EntryKey, u32), Vec<Name>>);

impl Takers {
    pub(super) async fn read(
        records: &dyn Records,
        known: &Harnesses,
        members: &Members<'_>,
        locks: impl Iterator<Item = &Lockfile>,
    ) -> Result<Self> {
        let mut asked = BTreeSet::new();
        for lock in locks {
            let partial = lock
                .entries
                .iter()
                .filter(|entry| entry.harnesses != lock.harnesses);
            asked.extend(partial.map(|entry| (&entry.key, entry.version)));
        }
        let names: BTreeSet<Name> = asked.iter().map(|(key, _)| key.name.clone()).collect();
        let mut takers = Self::default();
        for names in Vec::from_iter(names).chunks(Paging::MAX as usize) {
            let mut versions = Vec::new();
            for (id, version) in records.versions_named(Owner::Org, names).await? {
                if asked.contains(&(&id.key, version.number))
                    && let Some(listed) = members.get(&id.key)
                {
                    let name = id.key.name.clone();
                    versions.push(AssignedVersion {
                        assignment: LockedAssignment::new(id.key, version.number).assignment(&name),
                        entry: listed.entry.clone(),
                        version,
                    });
                }
            }
            let digests = kinds::texts_to_project(&versions, known);
            let blobs = records.contents(Owner::Org, &digests).await?;
            for assigned in &versions {
                let mut harnesses = known.ids();
                harnesses
                    .retain(|harness| can_take(harness, assigned, known, &blobs) == Some(true));
                takers
                    .0
                    .insert((assigned.key().clone(), assigned.version.number), harnesses);
            }
        }
        Ok(takers)
    }

    pub(super) fn includes(&self, locked: &LockedAssignment, harness: &Name) -> bool {
        self.0
            .get(&(locked.key.clone(), locked.version))
            .is_some_and(|harnesses| harnesses.contains(harness))
    }
}

/// Projects the version alone, for an empty checkout. It is `None` if that fails.
fn can_take(
    harness: &Name,
    assigned: &AssignedVersion,
    known: &Harnesses,
    blobs: &Blobs,
) -> Option<bool> {
    let enabled = known.select([harness.as_str()]).ok()?;
    let known = known.default_set_with(std::slice::from_ref(harness));
    let cx = Context {
        known: &known,
        enabled: &enabled,
        surface: Surface::Operator,
        facts: &RepoFacts::default(),
        blobs,
        project: None,
        approved_servers: &Default::default(),
    };
    let effective = Effective::new([assigned].into_iter(), &known, cx.surface);
    let mut builder = Builder::new(cx, Scope::Shared);
    kinds::of(assigned.key())
        .project(&mut builder, &effective, &ProjectionOptions::default())
        .ok()?;
    kinds::runtime::finish(&mut builder);
    let entries = builder.finish().entries;
    Some(
        entries
            .iter()
            .any(|entry| entry.harnesses.contains(harness)),
    )
}
