//! All that the library holds about a fleet's entries. It takes the same few queries for any number
//! of projects.

use std::collections::{BTreeMap, BTreeSet};

use crate::Result;
use crate::library::expand::{Claim, Members, settle};
use crate::library::{
    Audience, Carried, EntryMandates, IndirectAssignment, Listed, Paging, Records,
};
use crate::lockfile::LockedAssignment;
use crate::model::{Assignment, Date, Digest, EntryKey, Name, Owner, Reach, State};

pub(super) struct Catalog {
    pub(super) today: Date,
    pub(super) direct: BTreeMap<Reach, Vec<Assignment>>,
    pub(super) indirect: BTreeMap<Audience, Vec<IndirectAssignment>>,
    pub(super) entries: Vec<Listed>,
    pub(super) mandates: BTreeMap<EntryKey, EntryMandates>,
    /// Every version that each name has had, oldest first, with those of deleted entries.
    pasts: BTreeMap<EntryKey, Vec<PastVersion>>,
}

pub(super) struct PastVersion {
    pub(super) number: u32,
    pub(super) content: Digest,
    /// `None` for a version of a deleted entry.
    pub(super) created_at: Option<i64>,
}

impl Catalog {
    /// Reads the entries that are assigned, and those with these names.
    pub(super) async fn read(records: &dyn Records, mut names: BTreeSet<Name>) -> Result<Self> {
        let in_force = records.mandates_in_force().await?;
        let mut catalog = Self {
            today: in_force.today,
            direct: BTreeMap::new(),
            indirect: BTreeMap::new(),
            entries: Vec::new(),
            mandates: BTreeMap::new(),
            pasts: BTreeMap::new(),
        };
        let mut packs = Vec::new();
        for assignment in records.fleet().org_assignments().await? {
            names.insert(assignment.entry.key.name.clone());
            catalog
                .direct
                .entry(assignment.reach.clone())
                .or_default()
                .push(assignment);
        }
        for assignment in records.fleet().indirect_for(None).await? {
            match &assignment.carried {
                Carried::Entry(key) => names.extend([key.name.clone()]),
                Carried::Pack(pack) => packs.push(pack.clone()),
            }
            catalog
                .indirect
                .entry(assignment.audience.clone())
                .or_default()
                .push(assignment);
        }
        catalog.entries = records
            .fleet()
            .latest_of(&Vec::from_iter(names.clone()), &packs)
            .await?;
        names.extend(
            catalog
                .entries
                .iter()
                .map(|listed| listed.entry.id.key.name.clone()),
        );
        names.extend(
            in_force
                .entries
                .iter()
                .map(|mandates| mandates.key.name.clone()),
        );
        for names in Vec::from_iter(names).chunks(Paging::MAX as usize) {
            catalog.read_pasts(records, names).await?;
        }
        Ok(catalog)
    }

    async fn read_pasts(&mut self, records: &dyn Records, names: &[Name]) -> Result<()> {
        for mandates in records.mandates_named(names).await? {
            let deleted = mandates.deleted.iter().map(|version| PastVersion {
                number: version.number,
                content: version.content,
                created_at: None,
            });
            self.pasts.insert(mandates.key.clone(), deleted.collect());
            self.mandates.insert(mandates.key.clone(), mandates);
        }
        for (id, version) in records.versions_named(Owner::Org, names).await? {
            self.pasts.entry(id.key).or_default().push(PastVersion {
                number: version.number,
                content: version.content.digest(),
                created_at: Some(version.created_at),
            });
        }
        Ok(())
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &EntryKey> {
        self.pasts.keys()
    }

    pub(super) fn past(&self, key: &EntryKey) -> &[PastVersion] {
        self.pasts.get(key).map_or(&[], Vec::as_slice)
    }

    /// The content that a version's number stood for at some time.
    pub(super) fn content_at(&self, key: &EntryKey, number: u32, at: i64) -> Option<Digest> {
        let mut past = self.past(key).iter();
        let version =
            past.rfind(|version| version.number == number && version.created_at <= Some(at))?;
        Some(version.content)
    }

    /// Counts the versions that the name has had, up to the last one with this content.
    pub(super) fn ordinal(&self, locked: &LockedAssignment) -> u32 {
        let mut past = self.past(&locked.key).iter();
        past.rposition(|version| Some(version.content) == locked.content)
            .map_or(0, |at| at as u32 + 1)
    }

    pub(super) fn is_revoked(&self, locked: &LockedAssignment) -> bool {
        let revocation = || {
            self.mandates
                .get(&locked.key)?
                .revocation(locked.delivered()?)
        };
        revocation().is_some()
    }

    pub(super) fn indirect_for<'a>(
        &'a self,
        audiences: &'a [Audience],
    ) -> impl Iterator<Item = &'a IndirectAssignment> {
        audiences
            .iter()
            .filter_map(|audience| self.indirect.get(audience))
            .flatten()
    }

    /// What a lock would hold today for one reach, to which these audiences belong.
    pub(super) fn offered(
        &self,
        members: &Members<'_>,
        reach: &Reach,
        audiences: &[Audience],
    ) -> Vec<LockedAssignment> {
        let locked = |assignment: &Assignment| {
            let key = &assignment.entry.key;
            let entry = &members.get(key)?.entry;
            let number = assignment.terms.pin.unwrap_or(entry.latest);
            let locked = LockedAssignment::with_content(
                assignment,
                number,
                self.content_at(key, number, i64::MAX)?,
            );
            (entry.state == State::Live && !self.is_revoked(&locked)).then_some(locked)
        };
        let direct = self.direct.get(reach).into_iter().flatten();
        let mut claims = members.claims(self.indirect_for(audiences));
        if claims.is_empty() {
            return direct.filter_map(locked).collect();
        }
        claims.extend(direct.map(Claim::direct));
        claims.retain(|claim| locked(&claim.assignment).is_some());
        settle(claims).iter().filter_map(locked).collect()
    }
}
