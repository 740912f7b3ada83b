//! The writes to projects' settings, indirect assignments, sightings and folders.

use async_trait::async_trait;
use flicker_domain::Result;
use flicker_domain::library::{
    AssignmentTime, Audience, FleetRecords, FleetWrites, FolderRecord, IndirectAssignment, Project,
    Sighting,
};
use flicker_domain::model::Name;
use flicker_proto::Wire;
use prost::Message;
use sea_orm::sea_query::{Expr, OnConflict};
use sea_orm::{
    ActiveModelTrait, ColumnTrait, EntityTrait, IntoActiveModel, Iterable, PrimaryKeyToColumn,
    QueryFilter, QuerySelect, QueryTrait,
};

use super::mapping::or_empty;
use super::records::Scoped;
use super::tables::{
    assignment, assignment_time, folder, indirect_assignment, lapse, member, project, setting,
    sighting,
};
use super::{Stored, WriteTx};

impl Scoped<WriteTx> {
    /// Inserts the row or, if its primary key is taken, sets these columns.
    async fn put<A: ActiveModelTrait + Send>(
        &self,
        row: A,
        columns: &[<A::Entity as EntityTrait>::Column],
    ) -> Result<()>
    where
        <A::Entity as EntityTrait>::Model: IntoActiveModel<A>,
    {
        let key =
            <A::Entity as EntityTrait>::PrimaryKey::iter().map(PrimaryKeyToColumn::into_column);
        let replace = OnConflict::columns(key)
            .update_columns(columns.iter().copied())
            .to_owned();
        A::Entity::insert(row)
            .on_conflict(replace)
            .exec_without_returning(self.db())
            .await
            .stored()
            .map(drop)
    }

    fn indirect_row(&self, assignment: &IndirectAssignment) -> indirect_assignment::Model {
        indirect_assignment::Model {
            org_id: self.org,
            carried: assignment.carried.to_string(),
            audience: assignment.audience.to_string(),
            harness: or_empty(assignment.target.harness.as_ref()),
            surface: or_empty(assignment.target.surface),
            position: assignment.position.into(),
            body: assignment.clone().to_wire().encode_to_vec(),
        }
    }

    /// The conditions for a project's rows among the assignments, the lapses and the times.
    fn rows_of(&self, project: &Name) -> [sea_orm::Condition; 3] {
        let members = member::Entity::find()
            .filter(member::Column::OrgId.eq(self.org))
            .select_only()
            .column(member::Column::Id);
        let audience = Audience::Project(project.clone()).to_string();
        [
            [
                assignment::Column::OrgId.eq(self.org),
                assignment::Column::Project.eq(project.as_str()),
            ],
            [
                lapse::Column::OwnerId.in_subquery(members.into_query()),
                lapse::Column::Project.eq(project.as_str()),
            ],
            [
                assignment_time::Column::OrgId.eq(self.org),
                assignment_time::Column::Audience.eq(audience),
            ],
        ]
        .map(|[org, own]| sea_orm::Condition::all().add(org).add(own))
    }
}

#[async_trait]
impl FleetWrites for Scoped<WriteTx> {
    async fn put_project(&self, project: &Project) -> Result<()> {
        use project::Column;
        let row = project::Model::of(self.org, project).into_active_model();
        self.put(
            row,
            &[
                Column::Groups,
                Column::FormerNames,
                Column::Remote,
                Column::Path,
            ],
        )
        .await
    }

    async fn rename_project(&self, old: &Name, new: &Name) -> Result<()> {
        let [assignments, lapses, times] = self.rows_of(old);
        let (name, audience) = (
            Expr::value(new.as_str()),
            Expr::value(Audience::Project(new.clone()).to_string()),
        );
        let db = self.db();
        assignment::Entity::update_many()
            .col_expr(assignment::Column::Project, name.clone())
            .filter(assignments)
            .exec(db)
            .await
            .stored()?;
        lapse::Entity::update_many()
            .col_expr(lapse::Column::Project, name)
            .filter(lapses)
            .exec(db)
            .await
            .stored()?;
        assignment_time::Entity::update_many()
            .col_expr(assignment_time::Column::Audience, audience)
            .filter(times)
            .exec(db)
            .await
            .stored()?;
        for mut sighting in self.sightings(Some(old)).await? {
            sighting.project = new.clone();
            self.put_sighting(&sighting).await?;
        }
        if let Some(mut project) = self.project(old).await? {
            project.name = new.clone();
            self.put_project(&project).await?;
        }
        self.delete_project(old).await
    }

    async fn delete_project(&self, name: &Name) -> Result<()> {
        let [assignments, lapses, times] = self.rows_of(name);
        let (db, id) = (self.db(), (self.org, name.to_string()));
        assignment::Entity::delete_many()
            .filter(assignments)
            .exec(db)
            .await
            .stored()?;
        lapse::Entity::delete_many()
            .filter(lapses)
            .exec(db)
            .await
            .stored()?;
        assignment_time::Entity::delete_many()
            .filter(times)
            .exec(db)
            .await
            .stored()?;
        sighting::Entity::delete_by_id(id.clone())
            .exec(db)
            .await
            .stored()?;
        project::Entity::delete_by_id(id)
            .exec(db)
            .await
            .stored()
            .map(drop)
    }

    async fn put_indirect(&self, assignment: &IndirectAssignment) -> Result<()> {
        use indirect_assignment::Column;
        self.put(
            self.indirect_row(assignment).into_active_model(),
            &[Column::Position, Column::Body],
        )
        .await
    }

    async fn remove_indirect(&self, assignment: &IndirectAssignment) -> Result<()> {
        let row = self.indirect_row(assignment);
        let id = (
            row.org_id,
            row.carried,
            row.audience,
            row.harness,
            row.surface,
        );
        indirect_assignment::Entity::delete_by_id(id)
            .exec(self.db())
            .await
            .stored()
            .map(drop)
    }

    async fn last_indirect_position(&self, audience: &Audience) -> Result<u32> {
        use indirect_assignment::Column;
        let select = indirect_assignment::Entity::find()
            .filter(Column::OrgId.eq(self.org))
            .filter(Column::Audience.eq(audience.to_string()));
        let last: Option<Option<i64>> = select
            .select_only()
            .expr(Column::Position.max())
            .into_tuple()
            .one(self.db())
            .await
            .stored()?;
        Ok(last.flatten().unwrap_or(0) as u32)
    }

    async fn put_assignment_time(&self, time: &AssignmentTime) -> Result<()> {
        let row = assignment_time::Model {
            org_id: self.org,
            subject: time.subject.clone(),
            audience: time.audience.to_string(),
            at: time.at,
        };
        self.put(row.into_active_model(), &[assignment_time::Column::At])
            .await
    }

    async fn put_sighting(&self, seen: &Sighting) -> Result<()> {
        let row = sighting::Model {
            org_id: self.org,
            project: seen.project.to_string(),
            body: seen.clone().to_wire().encode_to_vec(),
        };
        self.put(row.into_active_model(), &[sighting::Column::Body])
            .await
    }

    async fn touch_sightings(&self) -> Result<()> {
        let row = setting::Model {
            name: self.sightings_setting(),
            value: super::transaction::new_stamp().to_string(),
        };
        self.put(row.into_active_model(), &[setting::Column::Value])
            .await
    }

    async fn put_folder(&self, record: &FolderRecord) -> Result<()> {
        let row = folder::Model {
            org_id: self.org,
            name: record.id.to_string(),
            body: record.clone().to_wire().encode_to_vec(),
        };
        self.put(row.into_active_model(), &[folder::Column::Body])
            .await
    }
}
