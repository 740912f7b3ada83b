//! The queries on projects' settings, indirect assignments, sightings and folders.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use flicker_domain::Result;
use flicker_domain::library::{
    AssignmentTime, Audience, Carried, EntryQuery, FleetRecords, FolderRecord, IndirectAssignment,
    Listed, Project, Sighting,
};
use flicker_domain::model::{Assignment, Name, Owner};
use flicker_proto::{Wire, v1};
use prost::Message;
use sea_orm::sea_query::{Expr, ExprTrait, LikeExpr};
use sea_orm::{
    ColumnTrait, ConnectionTrait, EntityTrait, PaginatorTrait, QueryFilter, QuerySelect,
    QueryTrait, Select,
};
use serde::de::DeserializeOwned;

use super::Stored;
use super::assigned::{column, json_rows};
use super::mapping::{self, ORG, damaged, decode};
use super::records::{BATCH, Link, Scoped};
use super::tables::{
    assignment, assignment_time, entry, folder, indirect_assignment, project, setting, sighting,
};

impl<L: Link> Scoped<L> {
    /// Reads many small rows as one value, since the driver is slow at handing over each.
    async fn many_rows<E: EntityTrait, T: DeserializeOwned>(
        &self,
        select: Select<E>,
        columns: Vec<Expr>,
    ) -> Result<Vec<T>> {
        let select = select
            .select_only()
            .expr(json_rows(self.db().get_database_backend(), columns));
        let array: Option<Option<String>> = select.into_tuple().one(self.db()).await.stored()?;
        serde_json::from_str(array.flatten().as_deref().unwrap_or("[]")).map_err(damaged)
    }

    /// Reads the message that a column of each row holds.
    async fn bodies<E: EntityTrait, M: Message + Default, T: Wire<M>>(
        &self,
        select: Select<E>,
        body: E::Column,
    ) -> Result<Vec<T>> {
        let bodies: Vec<Vec<u8>> = select
            .select_only()
            .column(body)
            .into_tuple()
            .all(self.db())
            .await
            .stored()?;
        bodies
            .into_iter()
            .map(|body| T::from_wire(decode(&body)?))
            .collect()
    }

    /// The name of the setting that holds the stamp of the org's sightings.
    pub(super) fn sightings_setting(&self) -> String {
        format!("sightings {}", self.org)
    }

    fn own_projects(&self) -> Select<project::Entity> {
        project::Entity::find().filter(project::Column::OrgId.eq(self.org))
    }

    /// The projects that have the name in one of their lists.
    async fn projects_listing(
        &self,
        list: project::Column,
        name: &Name,
        most: u64,
    ) -> Result<Vec<Project>> {
        let pattern =
            LikeExpr::new(format!("% {} %", name.as_str().replace('_', "!_"))).escape('!');
        let rows = self
            .own_projects()
            .filter(column(list).like(pattern))
            .limit(most)
            .all(self.db())
            .await
            .stored()?;
        rows.into_iter().map(project::Model::read).collect()
    }

    async fn indirect_where(&self, condition: Option<Expr>) -> Result<Vec<IndirectAssignment>> {
        let select = indirect_assignment::Entity::find()
            .filter(indirect_assignment::Column::OrgId.eq(self.org))
            .apply_if(condition, QueryFilter::filter);
        let mut found: Vec<IndirectAssignment> = self
            .bodies::<_, v1::IndirectAssignment, _>(select, indirect_assignment::Column::Body)
            .await?;
        found.sort_by(|a, b| (&a.audience, a.position).cmp(&(&b.audience, b.position)));
        Ok(found)
    }
}

/// SQLite's `LIKE` ignores case, so a few candidates are read and compared.
const CANDIDATES: u64 = 20;

#[async_trait]
impl<L: Link> FleetRecords for Scoped<L> {
    fn time(&self) -> i64 {
        (self.clock)()
    }

    async fn project(&self, name: &Name) -> Result<Option<Project>> {
        if let Some(row) = project::Entity::find_by_id((self.org, name.to_string()))
            .one(self.db())
            .await
            .stored()?
        {
            return row.read().map(Some);
        }
        let renamed = self
            .projects_listing(project::Column::FormerNames, name, CANDIDATES)
            .await?;
        Ok(renamed.into_iter().find(|project| project.is_called(name)))
    }

    async fn all_projects(&self) -> Result<Vec<Project>> {
        use project::Column;
        let columns = [
            Column::Name,
            Column::Groups,
            Column::FormerNames,
            Column::Remote,
            Column::Path,
        ];
        let rows = self
            .many_rows(self.own_projects(), columns.map(column).into())
            .await?;
        let read = |(name, groups, former_names, remote, path)| {
            project::Model {
                org_id: self.org,
                name,
                groups,
                former_names,
                remote,
                path,
            }
            .read()
        };
        let mut projects = rows.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        projects.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(projects)
    }

    async fn has_group(&self, group: &Name) -> Result<bool> {
        let projects = self
            .projects_listing(project::Column::Groups, group, CANDIDATES)
            .await?;
        Ok(projects
            .iter()
            .any(|project| project.groups.contains(group)))
    }

    async fn indirect_for(
        &self,
        audiences: Option<&[Audience]>,
    ) -> Result<Vec<IndirectAssignment>> {
        let is_for = |audiences: &[Audience]| {
            indirect_assignment::Column::Audience.is_in(audiences.iter().map(Audience::to_string))
        };
        self.indirect_where(audiences.map(is_for)).await
    }

    async fn indirect_of(&self, carried: &[Carried]) -> Result<Vec<IndirectAssignment>> {
        self.indirect_where(Some(
            indirect_assignment::Column::Carried.is_in(carried.iter().map(Carried::to_string)),
        ))
        .await
    }

    async fn latest_of(&self, names: &[Name], packs: &[Name]) -> Result<Vec<Listed>> {
        let mut found = Vec::new();
        for (by, values) in [(entry::Column::Name, names), (entry::Column::Pack, packs)] {
            for values in values.chunks(BATCH) {
                let select = self
                    .visible_entries(Owner::Org)
                    .filter(by.is_in(values.iter().map(Name::as_str)));
                found.extend(self.with_latest(select).await?);
            }
        }
        Ok(found)
    }

    async fn org_assignments(&self) -> Result<Vec<Assignment>> {
        use assignment::Column;
        let mut columns = vec![column(entry::Column::Kind), column(entry::Column::Name)];
        columns.extend(
            [
                Column::Project,
                Column::Harness,
                Column::Surface,
                Column::Pin,
                Column::Position,
            ]
            .map(column),
        );
        columns.extend([Column::Enforced, Column::Off].map(|flag| column(flag).cast_as("integer")));
        let rows = self
            .many_rows(self.visible_assignments(Owner::Org), columns)
            .await?;
        let read = |(kind, name, project, harness, surface, pin, position, enforced, off): (
            String,
            String,
            _,
            _,
            _,
            _,
            _,
            u8,
            u8,
        )| {
            let row = assignment::Model {
                org_id: self.org,
                owner_id: ORG,
                entry_id: 0,
                project,
                harness,
                surface,
                pin,
                position,
                enforced: enforced != 0,
                off: off != 0,
            };
            row.read(mapping::entry_id(ORG, &kind, &name)?)
        };
        rows.into_iter().map(read).collect()
    }

    async fn personal_assignment_count(&self, project: &Name) -> Result<u64> {
        use assignment::Column;
        let select = assignment::Entity::find()
            .filter(Column::OrgId.eq(self.org))
            .filter(Column::Project.eq(project.as_str()))
            .filter(Column::OwnerId.ne(ORG));
        select.count(self.db()).await.stored()
    }

    async fn assignment_times(&self, subjects: &[String]) -> Result<Vec<AssignmentTime>> {
        use assignment_time::Column;
        let mut times = Vec::new();
        for subjects in subjects.chunks(BATCH) {
            let select = assignment_time::Entity::find()
                .filter(Column::OrgId.eq(self.org))
                .filter(Column::Subject.is_in(subjects));
            let columns = [Column::Audience, Column::Subject, Column::At].map(column);
            for (audience, subject, at) in self
                .many_rows::<_, (String, _, _)>(select, columns.into())
                .await?
            {
                times.push(AssignmentTime::new(audience.parse()?, subject, at));
            }
        }
        Ok(times)
    }

    async fn sightings(&self, project: Option<&Name>) -> Result<Vec<Sighting>> {
        let select = sighting::Entity::find()
            .filter(sighting::Column::OrgId.eq(self.org))
            .apply_if(project, |select, name| {
                select.filter(sighting::Column::Project.eq(name.as_str()))
            });
        self.bodies::<_, v1::Sighting, _>(select, sighting::Column::Body)
            .await
    }

    async fn sightings_stamp(&self) -> Result<String> {
        let select = setting::Entity::find_by_id(self.sightings_setting());
        let found = select.one(self.db()).await.stored()?;
        Ok(found.map(|setting| setting.value).unwrap_or_default())
    }

    async fn carried_matching(&self, query: &EntryQuery) -> Result<BTreeSet<Carried>> {
        let select = self
            .entries_matching(Owner::Org, query)
            .select_only()
            .columns([
                entry::Column::Kind,
                entry::Column::Name,
                entry::Column::Pack,
            ]);
        let rows: Vec<(String, String, Option<String>)> =
            select.into_tuple().all(self.db()).await.stored()?;
        let mut found = BTreeSet::new();
        for (kind, name, pack) in rows {
            found.insert(Carried::Entry(mapping::entry_id(ORG, &kind, &name)?.key));
            if let Some(pack) = pack {
                found.insert(Carried::Pack(pack.parse()?));
            }
        }
        Ok(found)
    }

    async fn pack_sizes(&self) -> Result<BTreeMap<Name, u64>> {
        let select = self
            .visible_entries(Owner::Org)
            .filter(entry::Column::Pack.is_not_null())
            .select_only()
            .column(entry::Column::Pack)
            .expr(entry::Column::Id.count())
            .group_by(entry::Column::Pack);
        let rows: Vec<(String, i64)> = select.into_tuple().all(self.db()).await.stored()?;
        rows.into_iter()
            .map(|(pack, size)| Ok((pack.parse()?, size as u64)))
            .collect()
    }

    async fn folder(&self, id: &Name) -> Result<Option<FolderRecord>> {
        let select = folder::Entity::find_by_id((self.org, id.to_string()));
        Ok(self
            .bodies::<_, v1::FolderRecord, _>(select, folder::Column::Body)
            .await?
            .pop())
    }
}
