//! Finding one's way around a library: its projects, groups and packs, and a search over them.

use std::collections::BTreeMap;

use super::Service;
use super::proposals::read_proposal;
use crate::Result;
use crate::library::fleet::overview;
use crate::library::{
    Audience, Carried, EntryQuery, Fleet, IndirectAssignment, Library, Listed, Overview, Page,
    Paging, Project, Proposal,
};
use crate::model::{Date, EntryKey, EntryKind, KindSet, Name, Owner};

/// How many entries are offered as suggestions in a form.
const SUGGESTED_ENTRIES: u64 = 200;

/// What the org has, apart from entries and ordinary assignments. It is the same for everyone who
/// may review the org, and changes only with the org's revision.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// Sorted by name.
    pub projects: Vec<Project>,
    /// How many projects each group has. One that is only assigned something has none.
    pub groups: BTreeMap<Name, usize>,
    /// How many entries each pack has. One that is only assigned has none.
    pub packs: BTreeMap<Name, u64>,
    pub indirect: Vec<IndirectAssignment>,
    pub entry_count: u64,
    pub first_entries: Vec<EntryKey>,
}

#[doc(hidden)]
impl Service {
    pub async fn outline(&self) -> Result<Outline> {
        self.caller.may_review(Owner::Org)?;
        let records = self.records(Owner::Org)?;
        let first = Paging::first(SUGGESTED_ENTRIES);
        let entries = self
            .entries(Owner::Org, &EntryQuery::default(), first)
            .await?;
        let mut outline = Outline {
            projects: self.project_details(Owner::Org, None).await?,
            groups: BTreeMap::new(),
            packs: records.fleet().pack_sizes().await?,
            indirect: self.indirect_assignments(Owner::Org, None).await?,
            entry_count: entries.total,
            first_entries: entries
                .items
                .into_iter()
                .map(|one| one.entry.id.key)
                .collect(),
        };
        for group in outline.projects.iter().flat_map(|project| &project.groups) {
            *outline.groups.entry(group.clone()).or_default() += 1;
        }
        for assignment in &outline.indirect {
            if let Some(group) = assignment.audience.group() {
                outline.groups.entry(group.clone()).or_default();
            }
            if let Carried::Pack(pack) = &assignment.carried {
                outline.packs.entry(pack.clone()).or_default();
            }
        }
        Ok(outline)
    }

    /// How every project stands, and which has which version of each entry.
    pub async fn overview(&self) -> Result<Overview> {
        self.caller.may_review(Owner::Org)?;
        overview(&*self.records(Owner::Org)?, &self.harnesses).await
    }

    /// Changes whenever [`Self::overview`] could: with the org's config, a sighting or the day.
    pub async fn overview_revision(&self) -> Result<String> {
        let records = self.records(Owner::Org)?;
        let today = Date::at(records.fleet().time());
        let sightings = records.fleet().sightings_stamp().await?;
        Ok(format!("{} {sightings} {today}", self.caller.org.stamp))
    }

    /// Like [`Library::entries`], for a person: a word may be `KIND/NAME`, and an entry whose name
    /// is the search comes first.
    pub async fn search(
        &self,
        view: Owner,
        query: EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>> {
        self.entries(view, &as_typed(query), paging).await
    }

    /// The newest proposals that wait for a manager, with how many wait.
    pub async fn open_proposals(&self, most: usize) -> Result<Page<Proposal>> {
        self.caller.may_review(Owner::Org)?;
        let records = self.records(Owner::Org)?;
        let ids = records.open_proposals(None).await?;
        let mut items = Vec::new();
        for id in ids.iter().rev().take(most) {
            items.push(self.without_unknown_bases(read_proposal(&*records, *id).await?));
        }
        let total = ids.len() as u64;
        Ok(Page { items, total })
    }
}

/// Reads a search as a person types it.
pub(super) fn as_typed(mut query: EntryQuery) -> EntryQuery {
    let mut words = Vec::new();
    for word in query.search.to_lowercase().split_whitespace() {
        let parts = word.split_once('/');
        match parts.and_then(|(kind, name)| Some((kind.parse::<EntryKind>().ok()?, name))) {
            Some((kind, name)) => {
                let only = KindSet::from(kind);
                query.kinds = Some(only.limited_to(query.kinds.as_ref()));
                words.push(name.to_owned());
            }
            None => words.push(word.to_owned()),
        }
    }
    query.search = words.join(" ");
    query.ranks_names = words.len() == 1;
    query
}

impl Outline {
    /// The project that has this name, or once had it.
    pub fn project(&self, name: &Name) -> Option<&Project> {
        match self
            .projects
            .binary_search_by(|project| project.name.cmp(name))
        {
            Ok(at) => Some(&self.projects[at]),
            Err(_) => self.projects.iter().find(|project| project.is_called(name)),
        }
    }

    /// The pack with this name or, failing that, with this name in another letter case.
    pub fn pack_named(&self, typed: &str) -> Option<&Name> {
        let (typed, folded) = (typed.trim(), typed.trim().to_lowercase());
        let exact = self.packs.keys().find(|pack| pack.as_str() == typed);
        exact.or_else(|| {
            self.packs
                .keys()
                .find(|pack| pack.as_str().to_lowercase() == folded)
        })
    }

    /// How many projects an assignment for this audience reaches.
    pub fn size_of(&self, audience: &Audience) -> usize {
        match audience {
            Audience::Everywhere => self.projects.len(),
            Audience::Group(group) => self.groups.get(group).copied().unwrap_or(0),
            Audience::Project(_) => 1,
        }
    }
}
