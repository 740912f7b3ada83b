//! Listing ordinary and indirect assignments together, each with what a reader must know of it.

use super::outline::as_typed;
use super::{Outline, Service};
use crate::Result;
use crate::library::{
    AssignmentQuery, Audience, Caller, Carried, EntryQuery, History, IndirectAssignment, Origins,
    Page, Paging, Placement, Records, Snapshot,
};
use crate::lookup::LookupSet;
use crate::model::{AssignedVersion, Assignment, Entry, EntryKind, Name, Owner, State, Surface};
use crate::requires::Profile;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PlacementQuery {
    pub audience: Option<Audience>,
    /// Words as for [`Service::search`], or `pack/NAME`.
    pub search: String,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedPlacement {
    pub owner: Owner,
    pub placement: Placement,
    /// The entry that it points to. A live pack has none.
    pub entry: Option<Entry>,
    pub profile: Option<Profile>,
    /// The org's enforced assignment that beats a personal one.
    pub overruled_by: Option<Placement>,
    /// Whether it is a personal one for a surface that takes no personal config.
    pub never_applies: bool,
    pub may_change: bool,
}

impl ListedPlacement {
    /// One of a snapshot's assignments, as it was made.
    pub fn in_snapshot(
        assigned: &AssignedVersion,
        snapshot: &Snapshot,
        origins: &Origins,
        caller: &Caller,
    ) -> Self {
        let (assignment, carrier) = (&assigned.assignment, origins.carrier_of(assigned));
        let rivals = snapshot
            .rows()
            .filter(|other| other.key() == assigned.key());
        let mut others: Vec<_> = rivals.map(|other| other.assignment.clone()).collect();
        others.retain(|other| other != assignment);
        Self {
            owner: assignment.owner,
            placement: carrier.map_or_else(|| assignment.into(), Placement::from),
            entry: Some(assigned.entry.clone()),
            profile: carrier.and_then(|carrier| carrier.profile),
            overruled_by: None,
            never_applies: false,
            may_change: caller.is_manager()
                || (carrier.is_none() && assignment.reserved_as(&others).is_none()),
        }
    }

    /// Whether the caller may put a project's own assignment in place of this wider one.
    pub fn may_be_overridden_by(&self, caller: &Caller) -> bool {
        let is_wider = !matches!(self.placement.audience, Audience::Project(_));
        let runs_code = self
            .entry
            .iter()
            .any(|entry| entry.id.key.entry_kind().runs_code());
        self.owner == Owner::Org
            && is_wider
            && (caller.is_manager() || !(self.placement.terms.enforced || runs_code))
    }
}

#[doc(hidden)]
impl Service {
    /// Lists an owner's assignments, those of groups and live packs first.
    pub async fn placements(
        &self,
        owner: Owner,
        outline: &Outline,
        query: &PlacementQuery,
        paging: Paging,
    ) -> Result<Page<ListedPlacement>> {
        let records = self.records(owner)?;
        let search = query.search.trim();
        let (mut entries, mut found) = (None, None);
        if !search.is_empty() {
            let mut wanted = EntryQuery::default();
            match search
                .strip_prefix("pack/")
                .and_then(|name| outline.pack_named(name))
            {
                Some(pack) => wanted.pack = Some(pack.clone()),
                None => wanted.search = search.to_owned(),
            }
            let wanted = entries.insert(as_typed(wanted));
            if owner == Owner::Org && !outline.indirect.is_empty() {
                found = Some(records.fleet().carried_matching(wanted).await?);
            }
        }
        let is_wanted = |one: &&IndirectAssignment| {
            owner == Owner::Org
                && query
                    .audience
                    .as_ref()
                    .is_none_or(|audience| one.audience == *audience)
                && found
                    .as_ref()
                    .is_none_or(|found| found.contains(&one.carried))
        };
        let indirect: Vec<_> = outline.indirect.iter().filter(is_wanted).collect();
        let skipped = indirect.iter().copied().skip(paging.offset as usize);
        let shown: Vec<_> = skipped.take(paging.limit as usize).collect();

        let mut direct = Page {
            items: Vec::new(),
            total: 0,
        };
        let is_for_group = matches!(query.audience, Some(Audience::Group(_)));
        if !is_for_group {
            let wanted = AssignmentQuery {
                owner: Some(owner),
                reach: query.audience.as_ref().map(Audience::reach),
                entries,
                ..AssignmentQuery::default()
            };
            let rest = Paging {
                offset: paging.offset.saturating_sub(indirect.len() as u64),
                limit: paging.limit - shown.len() as u64,
            };
            direct = records.assignments(owner, &wanted, rest).await?;
        }
        Ok(Page {
            items: self.describe(outline, &shown, &direct.items).await?,
            total: indirect.len() as u64 + direct.total,
        })
    }

    /// The first assignments that give an entry, with how many there are.
    pub async fn placements_of(
        &self,
        history: &History,
        outline: &Outline,
        most: usize,
    ) -> Result<Page<ListedPlacement>> {
        let indirect = outline
            .indirect
            .iter()
            .filter(|one| one.names(&history.entry));
        let mut indirect: Vec<_> = indirect.collect();
        let total = (indirect.len() + history.assignments.len()) as u64;
        indirect.truncate(most);
        let direct = &history.assignments[..history.assignments.len().min(most - indirect.len())];
        let items = self.describe(outline, &indirect, direct).await?;
        Ok(Page { items, total })
    }

    /// The assignment that is in this one's place, with its own terms.
    pub async fn placement_like(
        &self,
        owner: Owner,
        like: &Placement,
    ) -> Result<Option<Placement>> {
        find_placement(&*self.records(owner)?, owner, like).await
    }

    /// The rules that an audience is assigned by name, in their order.
    pub async fn rule_order(&self, owner: Owner, audience: &Audience) -> Result<Vec<Name>> {
        let records = self.records(owner)?;
        let mut keys = Vec::new();
        if audience.group().is_some() {
            let mut own = records
                .fleet()
                .indirect_for(Some(std::slice::from_ref(audience)))
                .await?;
            own.sort_by_key(|one| one.position);
            let given = own.iter().filter(|one| !one.terms.off);
            keys.extend(given.filter_map(|one| one.carried.entry().cloned()));
        } else {
            let query = AssignmentQuery::in_scope(owner, audience.reach());
            let own = Page::all(|paging| records.assignments(owner, &query, paging)).await?;
            keys.extend(
                own.into_iter()
                    .filter(|one| !one.terms.off)
                    .map(|one| one.entry.key),
            );
        }
        let rules = keys.into_iter().filter(|key| key.is(EntryKind::RULE));
        let names: LookupSet<Name> = rules.map(|key| key.name).collect();
        Ok(names.into_iter().collect())
    }

    async fn describe(
        &self,
        outline: &Outline,
        indirect: &[&IndirectAssignment],
        direct: &[Assignment],
    ) -> Result<Vec<ListedPlacement>> {
        let records = self.records(self.widest_view())?;
        let keys = indirect.iter().filter_map(|one| one.carried.entry());
        let keys = keys.chain(direct.iter().map(|one| &one.entry.key));
        let names: Vec<Name> = keys.map(|key| key.name.clone()).collect();
        let entries = records.entries_named(self.widest_view(), &names).await?;
        let entry_of = |owner: Owner, carried: &Carried| {
            let mut own = entries.iter().filter(|entry| entry.id.owner == owner);
            own.find(|entry| Some(&entry.id.key) == carried.entry())
        };
        let is_manager = self.caller.is_manager();
        let mut rivals = Vec::new();
        if direct
            .iter()
            .any(|one| one.owner == Owner::Personal || !is_manager)
        {
            let mut query = AssignmentQuery::named(names);
            query.owner = Some(Owner::Org);
            rivals = Page::all(|paging| records.assignments(Owner::Org, &query, paging)).await?;
        }

        let mut listed = Vec::new();
        for one in indirect {
            listed.push(ListedPlacement {
                owner: Owner::Org,
                placement: Placement::from(*one),
                entry: entry_of(Owner::Org, &one.carried).cloned(),
                profile: one.profile,
                overruled_by: None,
                never_applies: false,
                may_change: is_manager,
            });
        }
        for one in direct {
            let placement = Placement::from(one);
            let orgs = entry_of(Owner::Org, &placement.carried);
            let (others, origins) = rivals_of(one, orgs, &rivals, outline);
            let is_live = orgs.is_some_and(|entry| entry.state == State::Live);
            let winner = one.overruled_by(&others).filter(|_| is_live);
            let at = winner.and_then(|winner| others.iter().position(|other| other == winner));
            listed.push(ListedPlacement {
                owner: one.owner,
                entry: entry_of(one.entry.owner, &placement.carried).cloned(),
                placement,
                profile: None,
                overruled_by: at.map(|at| origins[at].clone()),
                never_applies: one.owner == Owner::Personal
                    && one.target.surface == Some(Surface::Runtime),
                may_change: is_manager || one.reserved_as(&others).is_none(),
            });
        }
        Ok(listed)
    }

    fn widest_view(&self) -> Owner {
        match self.caller.member() {
            Some(_) => Owner::Personal,
            None => Owner::Org,
        }
    }
}

/// The org's other assignments of the same entry that can meet this one in a project, each as an
/// ordinary one and as it was made.
fn rivals_of(
    one: &Assignment,
    orgs_entry: Option<&Entry>,
    direct: &[Assignment],
    outline: &Outline,
) -> (Vec<Assignment>, Vec<Placement>) {
    let key = &one.entry.key;
    let project = one.reach.project().and_then(|name| outline.project(name));
    let meets = |other: &&IndirectAssignment| {
        orgs_entry.is_some_and(|entry| other.names(entry))
            && project.is_none_or(|project| other.audience.includes(project))
    };
    let indirect = outline.indirect.iter().filter(meets);
    let direct = direct
        .iter()
        .filter(|other| other.entry.key == *key && *other != one);
    direct
        .map(|other| (other.clone(), Placement::from(other)))
        .chain(indirect.map(|other| (other.ordinary(key), Placement::from(other))))
        .unzip()
}

pub(super) async fn find_placement(
    records: &dyn Records,
    owner: Owner,
    like: &Placement,
) -> Result<Option<Placement>> {
    let mut candidates = Vec::new();
    match like
        .carried
        .entry()
        .filter(|_| like.audience.group().is_none())
    {
        Some(key) => {
            let mut query = AssignmentQuery::in_scope(owner, like.audience.reach());
            query.names = vec![key.name.clone()];
            let own = records
                .assignments(owner, &query, Paging::first(Paging::MAX))
                .await?;
            candidates.extend(own.items.iter().map(Placement::from));
        }
        None if owner == Owner::Org => {
            let own = records
                .fleet()
                .indirect_of(std::slice::from_ref(&like.carried))
                .await?;
            candidates.extend(own.iter().map(Placement::from));
        }
        None => {}
    }
    Ok(candidates.into_iter().find(|one| one.is_in_place_of(like)))
}
