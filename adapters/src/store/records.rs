//! The store's read queries. Each sees only the caller's org and, within it, only the org's rows
//! and the caller's own.

use std::collections::BTreeMap;
use std::ops::Range;

use async_trait::async_trait;
use bytes::Bytes;
use flicker_domain::content::Blobs;
use flicker_domain::library::{
    AssignmentQuery, Caller, Change, EntryMandates, EntryQuery, Event, FleetRecords, Lapse, Listed,
    Mandates, Note, Page, Paging, Proposal, Records, Revision,
};
use flicker_domain::model::{
    AssignedVersion, Assignment, Date, Digest, Entry, EntryId, Name, Owner, Version,
};
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};
use sea_orm::sea_query::{Expr, Query};
use sea_orm::{
    ColumnTrait, ConnectionTrait, DatabaseConnection, DatabaseTransaction, EntityTrait, JoinType,
    PaginatorTrait, QueryFilter, QueryOrder, QuerySelect, QueryTrait, RelationDef, Select,
};

use super::mapping::{self, ORG, decode, or_empty, word};
use super::search::of_kinds;
use super::tables::{
    assignment, credential, entry, event, holding, lapse, mandate, member, note, org, project,
    version,
};
use super::{Stored, WriteTx};
use crate::Clock;

/// How many values go in one statement. Both databases allow over 30,000 parameters.
pub(super) const BATCH: usize = 4_000;
/// How long the record of an assignment that was deleted with its entry is kept.
pub(super) const LAPSE_SECONDS: i64 = 30 * 24 * 60 * 60;

/// What queries run on: the connection pool for reads, or a transaction for writes.
pub(super) trait Link: Send + Sync {
    type Connection: ConnectionTrait;
    fn connection(&self) -> &Self::Connection;
}

impl Link for DatabaseConnection {
    type Connection = Self;

    fn connection(&self) -> &Self {
        self
    }
}

impl Link for WriteTx {
    type Connection = DatabaseTransaction;

    fn connection(&self) -> &DatabaseTransaction {
        &self.tx
    }
}

/// Database access that is restricted to one caller.
pub(super) struct Scoped<L> {
    pub(super) link: L,
    pub(super) org: i64,
    /// The caller's member id. For a key it is -1, which matches no row.
    member: i64,
    pub(super) clock: Clock,
}

impl<L: Link> Scoped<L> {
    pub(super) fn new(link: L, caller: &Caller, clock: Clock) -> Self {
        Self {
            link,
            clock,
            org: caller.org.id,
            member: caller.member().map_or(-1, |member| member.id),
        }
    }

    pub(super) fn db(&self) -> &L::Connection {
        self.link.connection()
    }

    pub(super) fn owner_id(&self, owner: Owner) -> i64 {
        if owner == Owner::Org {
            ORG
        } else {
            self.member
        }
    }

    /// Returns the `owner_id` values that are visible in a view.
    pub(super) fn owners(&self, view: Owner) -> [i64; 2] {
        [ORG, self.owner_id(view)]
    }

    async fn mandates_where(&self, condition: Expr) -> Result<Vec<EntryMandates>> {
        let select = mandate::Entity::find()
            .filter(mandate::Column::OrgId.eq(self.org))
            .filter(condition);
        let rows = select.all(self.db()).await.stored()?;
        rows.iter()
            .map(|row| Wire::from_wire(decode::<v1::EntryMandates>(&row.body)?))
            .collect()
    }

    pub(super) fn visible_entries(&self, view: Owner) -> Select<entry::Entity> {
        entry::Entity::find()
            .filter(entry::Column::OrgId.eq(self.org))
            .filter(entry::Column::OwnerId.is_in(self.owners(view)))
    }

    pub(super) fn entry_of(&self, id: &EntryId) -> Select<entry::Entity> {
        entry::Entity::find()
            .filter(entry::Column::OrgId.eq(self.org))
            .filter(entry::Column::OwnerId.eq(self.owner_id(id.owner)))
            .filter(entry::Column::Name.eq(id.key.name.as_str()))
            .filter(entry::Column::Kind.eq(id.key.entry_kind().word()))
    }

    pub(super) fn visible_assignments(&self, view: Owner) -> Select<assignment::Entity> {
        assignment::Entity::find()
            .join(JoinType::InnerJoin, to_entry())
            .filter(assignment::Column::OrgId.eq(self.org))
            .filter(assignment::Column::OwnerId.is_in(self.owners(view)))
    }
}

fn to_entry() -> RelationDef {
    assignment::Entity::belongs_to(entry::Entity)
        .from(assignment::Column::EntryId)
        .to(entry::Column::Id)
        .into()
}

pub(super) fn to_versions() -> RelationDef {
    entry::Entity::belongs_to(version::Entity)
        .from(entry::Column::Id)
        .to(version::Column::EntryId)
        .into()
}

fn as_strs(names: &[Name]) -> impl Iterator<Item = &str> {
    names.iter().map(Name::as_str)
}

/// The values of the `project` column that apply here: the one for everywhere, and this project's
/// name.
pub(super) fn project_column_values(project: Option<&Name>) -> [String; 2] {
    [String::new(), or_empty(project)]
}

#[async_trait]
impl<L: Link> Records for Scoped<L> {
    fn fleet(&self) -> &dyn FleetRecords {
        self
    }

    async fn revision(&self, view: Owner) -> Result<Revision> {
        let org = org::Entity::find_by_id(self.org)
            .one(self.db())
            .await
            .stored()?
            .ok_or_else(|| Error::not_found("the org is gone"))?;
        let member = if view == Owner::Org {
            None
        } else {
            member::Entity::find_by_id(self.member)
                .one(self.db())
                .await
                .stored()?
        };
        Ok(Revision::new(org.stamp, member.map(|member| member.stamp)))
    }

    async fn projects(&self) -> Result<Vec<Name>> {
        let all = project::Entity::find()
            .filter(project::Column::OrgId.eq(self.org))
            .order_by_asc(project::Column::Name);
        all.all(self.db())
            .await
            .stored()?
            .iter()
            .map(|project| project.name.parse())
            .collect()
    }

    async fn has_project(&self, name: &Name) -> Result<bool> {
        Ok(project::Entity::find_by_id((self.org, name.to_string()))
            .one(self.db())
            .await
            .stored()?
            .is_some())
    }

    async fn entries(
        &self,
        view: Owner,
        query: &EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>> {
        self.find_entries(view, query, paging).await
    }

    async fn entries_named(&self, view: Owner, names: &[Name]) -> Result<Vec<Entry>> {
        let mut found = Vec::new();
        for names in names.chunks(BATCH) {
            found.extend(
                self.visible_entries(view)
                    .filter(entry::Column::Name.is_in(as_strs(names)))
                    .all(self.db())
                    .await
                    .stored()?,
            );
        }
        found.into_iter().map(entry::Model::read).collect()
    }

    async fn version(&self, entry: &EntryId, number: u32) -> Result<Option<Version>> {
        let select = self
            .entry_of(entry)
            .join(JoinType::InnerJoin, to_versions())
            .filter(version::Column::Number.eq(i64::from(number)));
        let body: Option<Vec<u8>> = select
            .select_only()
            .column(version::Column::Body)
            .into_tuple()
            .one(self.db())
            .await
            .stored()?;
        body.as_deref().map(mapping::version).transpose()
    }

    async fn versions_named(&self, view: Owner, names: &[Name]) -> Result<Vec<(EntryId, Version)>> {
        let select = self
            .visible_entries(view)
            .filter(entry::Column::Name.is_in(as_strs(names)))
            .join(JoinType::InnerJoin, to_versions());
        let found = select
            .select_two_required(version::Entity)
            .order_by_asc(version::Column::Number)
            .all(self.db())
            .await
            .stored()?;
        found
            .iter()
            .map(|(entry, version)| Ok((entry.entry_id()?, mapping::version(&version.body)?)))
            .collect()
    }

    async fn assignments(
        &self,
        view: Owner,
        query: &AssignmentQuery,
        paging: Paging,
    ) -> Result<Page<Assignment>> {
        use assignment::Column;
        let names = Some(&query.names).filter(|names| !names.is_empty());
        // Naming the entries first lets SQLite, which has no statistics, start from their index.
        let ids = |names| {
            self.visible_entries(view)
                .filter(entry::Column::Name.is_in(as_strs(names)))
                .select_only()
                .column(entry::Column::Id)
                .into_query()
        };
        let select = match names {
            Some(names) => assignment::Entity::find()
                .filter(Column::EntryId.in_subquery(ids(names)))
                .filter(Column::OwnerId.is_in(self.owners(view)))
                .join(JoinType::InnerJoin, to_entry()),
            None => self.visible_assignments(view),
        };
        let select = select
            .apply_if(query.kinds.as_ref(), of_kinds)
            .apply_if(query.owner, |select, owner| {
                select.filter(Column::OwnerId.eq(self.owner_id(owner)))
            })
            .apply_if(query.reach.as_ref(), |select, reach| {
                select.filter(Column::Project.eq(or_empty(reach.project())))
            })
            .apply_if(query.entries(), |select, entries| {
                self.matching(select, entries)
            });
        let order = [
            Column::OwnerId,
            Column::Project,
            Column::Position,
            Column::EntryId,
            Column::Harness,
            Column::Surface,
        ];
        let page = order
            .into_iter()
            .fold(select.clone(), QueryOrder::order_by_asc)
            .select_two_required(entry::Entity);
        let page = page
            .offset(paging.offset)
            .limit(paging.limit)
            .all(self.db())
            .await
            .stored()?;
        let is_whole_result = paging.offset == 0 && (page.len() as u64) < paging.limit;
        let total = if is_whole_result {
            page.len() as u64
        } else {
            select.count(self.db()).await.stored()?
        };
        Ok(Page {
            items: page
                .into_iter()
                .map(|(row, entry)| row.read(entry.entry_id()?))
                .collect::<Result<_>>()?,
            total,
        })
    }

    async fn rows(&self, view: Owner, project: Option<&Name>) -> Result<Vec<AssignedVersion>> {
        self.competing_assignments(view, project).await
    }

    async fn mandates_in_force(&self) -> Result<Mandates> {
        let entries = self
            .mandates_where(mandate::Column::InForce.eq(true))
            .await?;
        Ok(Mandates::new(Date::at((self.clock)()), entries))
    }

    async fn mandates_named(&self, names: &[Name]) -> Result<Vec<EntryMandates>> {
        self.mandates_where(mandate::Column::Name.is_in(names.iter().map(Name::as_str)))
            .await
    }

    async fn entries_holding(&self, view: Owner, digest: &Digest) -> Result<Vec<EntryId>> {
        let holders = Query::select()
            .column(holding::Column::EntryId)
            .from(holding::Entity)
            .and_where(holding::Column::Digest.eq(digest.to_string()))
            .to_owned();
        let select = self
            .visible_entries(view)
            .filter(entry::Column::Id.in_subquery(holders));
        let rows = select.all(self.db()).await.stored()?;
        rows.iter().map(entry::Model::entry_id).collect()
    }

    async fn lapses(&self, project: Option<&Name>) -> Result<Vec<Lapse>> {
        let select = lapse::Entity::find()
            .filter(lapse::Column::OwnerId.eq(self.member))
            .filter(lapse::Column::Project.is_in(project_column_values(project)))
            .filter(lapse::Column::At.gt((self.clock)() - LAPSE_SECONDS))
            .order_by_asc(lapse::Column::Id);
        let mut lapses = select
            .all(self.db())
            .await
            .stored()?
            .iter()
            .map(|lapse| {
                Ok(Lapse {
                    key: lapse.entry.parse()?,
                    at: lapse.at,
                })
            })
            .collect::<Result<Vec<_>>>()?;
        lapses.dedup();
        Ok(lapses)
    }

    async fn contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs> {
        self.read_contents(view, digests).await
    }

    async fn content_sizes(
        &self,
        view: Owner,
        digests: &[Digest],
    ) -> Result<Option<BTreeMap<Digest, u64>>> {
        self.read_sizes(view, digests).await.map(Some)
    }

    async fn content_slice(&self, digest: &Digest, range: Range<u64>) -> Result<Bytes> {
        self.read_slice(digest, range).await
    }

    async fn events(&self, owner: Owner, paging: Paging) -> Result<Page<Event>> {
        let select = event::Entity::find()
            .filter(event::Column::OrgId.eq(self.org))
            .filter(event::Column::OwnerId.eq(self.owner_id(owner)));
        let total = select.clone().count(self.db()).await.stored()?;
        let page = select
            .order_by_desc(event::Column::Id)
            .offset(paging.offset)
            .limit(paging.limit)
            .all(self.db())
            .await
            .stored()?;
        let items = page.into_iter().map(
            |event::Model {
                 at,
                 actor,
                 action,
                 detail,
                 ..
             }| Event {
                at,
                actor,
                action,
                detail,
            },
        );
        Ok(Page {
            items: items.collect(),
            total,
        })
    }

    async fn notes(&self, view: Owner, entry: Option<&EntryId>) -> Result<Vec<Note>> {
        let to_notes: RelationDef = entry::Entity::belongs_to(note::Entity)
            .from(entry::Column::Id)
            .to(note::Column::EntryId)
            .into();
        let select = entry
            .map_or_else(|| self.visible_entries(view), |entry| self.entry_of(entry))
            .join(JoinType::InnerJoin, to_notes);
        let found = select
            .select_two_required(note::Entity)
            .order_by_asc(note::Column::Id)
            .all(self.db())
            .await
            .stored()?;
        let read = |(entry, note): (entry::Model, note::Model)| {
            Ok(Note {
                entry: entry.entry_id()?,
                kind: word(&note.kind)?,
                body: note.body,
                author: note.author,
                at: note.at,
            })
        };
        found.into_iter().map(read).collect()
    }

    async fn proposals(&self, id: Option<u64>, paging: Paging) -> Result<Page<Proposal>> {
        self.read_proposals(id, paging).await
    }

    async fn seal_of(&self, id: u64) -> Result<Option<Digest>> {
        self.read_seal(id).await
    }

    async fn open_proposals(&self, seal: Option<&Digest>) -> Result<Vec<u64>> {
        self.read_open_proposals(seal).await
    }

    async fn revoked_keys(&self, prefixes: &[&str]) -> Result<Vec<String>> {
        let select = credential::Entity::find()
            .filter(credential::Column::OrgId.eq(self.org))
            .filter(credential::Column::Prefix.is_in(prefixes.iter().copied()))
            .filter(credential::Column::Revoked.eq(true))
            .select_only()
            .column(credential::Column::Prefix);
        select.into_tuple().all(self.db()).await.stored()
    }

    async fn proposed_changes(&self, id: u64) -> Result<Vec<Change>> {
        self.read_proposed_changes(id).await
    }
}
