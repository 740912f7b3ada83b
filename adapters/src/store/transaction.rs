//! The store's writes. Each runs in a transaction that makes the org's other writers wait.

use async_trait::async_trait;
use flicker_domain::content::Blobs;
use flicker_domain::library::{
    Change, EntryMandates, Event, FleetWrites, Note, Project, Proposal, ProposalState, Transaction,
};
use flicker_domain::model::{Assignment, Digest, Entry, EntryId, Name, Owner, Reach, Version};
use flicker_domain::{Error, Result};
use flicker_proto::{Wire, v1};
use prost::Message;
use sea_orm::ActiveValue::{NotSet, Set};
use sea_orm::sea_query::{Expr, ExprTrait, OnConflict};
use sea_orm::{
    ActiveModelTrait, ColumnTrait, Condition, ConnectionTrait, EntityTrait, IntoActiveModel,
    QueryFilter, QuerySelect,
};

use super::mapping::{ORG, or_empty};
use super::records::{LAPSE_SECONDS, Scoped};
use super::tables::{
    assignment, entry, event, lapse, mandate, member, note, org, project, proposal, version,
};
use super::{Stored, WriteTx};

impl Scoped<WriteTx> {
    async fn id_of(&self, entry: &EntryId) -> Result<i64> {
        let id = self
            .entry_of(entry)
            .select_only()
            .column(entry::Column::Id)
            .into_tuple()
            .one(self.db())
            .await
            .stored()?;
        id.ok_or_else(|| Error::not_found(format!("the library has no {}", entry.key)))
    }

    async fn set_in_proposal(&self, id: u64, column: proposal::Column, text: String) -> Result<()> {
        let update = proposal::Entity::update_many()
            .col_expr(column, Expr::value(text))
            .filter(proposal::Column::OrgId.eq(self.org))
            .filter(proposal::Column::Number.eq(id as i64));
        update.exec(self.db()).await.stored().map(drop)
    }

    async fn row_of(&self, assigned: &Assignment) -> Result<assignment::Model> {
        Ok(assignment::Model {
            org_id: self.org,
            project: or_empty(assigned.reach.project()),
            owner_id: self.owner_id(assigned.owner),
            entry_id: self.id_of(&assigned.entry).await?,
            harness: or_empty(assigned.target.harness.as_ref()),
            surface: or_empty(assigned.target.surface),
            pin: assigned.terms.pin.map(i64::from),
            enforced: assigned.terms.enforced,
            off: assigned.terms.off,
            position: assigned.position.into(),
        })
    }

    /// Builds the condition that selects one owner's assignments for one project, or for
    /// everywhere.
    fn scope(&self, owner: Owner, reach: &Reach) -> Condition {
        Condition::all()
            .add(assignment::Column::OrgId.eq(self.org))
            .add(assignment::Column::Project.eq(or_empty(reach.project())))
            .add(assignment::Column::OwnerId.eq(self.owner_id(owner)))
    }
}

pub(super) async fn insert<A: ActiveModelTrait + Send>(
    db: &impl ConnectionTrait,
    row: A,
) -> Result<()>
where
    <A::Entity as EntityTrait>::Model: IntoActiveModel<A>,
{
    A::Entity::insert(row)
        .exec_without_returning(db)
        .await
        .stored()
        .map(drop)
}

pub(super) async fn log(
    db: &impl ConnectionTrait,
    org_id: i64,
    owner_id: i64,
    event: &Event,
) -> Result<()> {
    let Event {
        at,
        actor,
        action,
        detail,
    } = event.clone();
    let row = event::Model {
        id: 0,
        org_id,
        owner_id,
        at,
        actor,
        action,
        detail: detail.replace('\0', ""),
    };
    insert(
        db,
        event::ActiveModel {
            id: NotSet,
            ..row.into_active_model()
        },
    )
    .await
}

/// Returns a new revision stamp. It is random, so that a library that was restored and then changed
/// cannot repeat a revision that a client has cached.
pub(super) fn new_stamp() -> i64 {
    i64::from_str_radix(&crate::secrets::random_hex(7), 16).unwrap_or_default()
}

#[async_trait]
impl Transaction for Scoped<WriteTx> {
    fn now(&self) -> i64 {
        (self.clock)()
    }

    fn fleet_writes(&self) -> &dyn FleetWrites {
        self
    }

    async fn add_project(&self, name: &Name) -> Result<()> {
        insert(
            self.db(),
            project::Model::of(self.org, &Project::new(name.clone())).into_active_model(),
        )
        .await
    }

    async fn put_entry(&self, entry: &Entry) -> Result<()> {
        use entry::Column;
        let row = entry::ActiveModel {
            id: NotSet,
            org_id: Set(self.org),
            owner_id: Set(self.owner_id(entry.id.owner)),
            kind: Set(entry.id.key.entry_kind().to_string()),
            name: Set(entry.id.key.name.to_string()),
            state: Set(entry.state.to_string()),
            pack: Set(entry.pack.clone().to_wire()),
            project_only: Set(entry.project_only),
            source: Set(entry
                .source
                .clone()
                .map(|source| source.to_wire().encode_to_vec())),
            latest: Set(entry.latest.into()),
            search: Set(String::new()),
        };
        let mut replace =
            OnConflict::columns([Column::OrgId, Column::Name, Column::Kind, Column::OwnerId]);
        replace.update_columns([
            Column::State,
            Column::Pack,
            Column::ProjectOnly,
            Column::Source,
            Column::Latest,
        ]);
        entry::Entity::insert(row)
            .on_conflict(replace)
            .exec_without_returning(self.db())
            .await
            .stored()
            .map(drop)
    }

    async fn add_version(&self, entry: &EntryId, version: &Version, blobs: &Blobs) -> Result<()> {
        let entry_id = self.id_of(entry).await?;
        let body = Wire::<v1::Version>::to_wire(version.clone()).encode_to_vec();
        insert(
            self.db(),
            version::Model {
                entry_id,
                number: version.number.into(),
                body,
            }
            .into_active_model(),
        )
        .await?;
        let search = format!("{} {}", entry.key.name, version.content.description)
            .to_lowercase()
            .replace('\0', "");
        let update = entry::Entity::update_many()
            .col_expr(entry::Column::Search, Expr::value(search))
            .filter(entry::Column::Id.eq(entry_id));
        update.exec(self.db()).await.stored()?;
        self.add_contents(entry, entry_id, blobs).await.map(drop)
    }

    async fn repair_contents(&self, entry: &EntryId, blobs: &Blobs) -> Result<bool> {
        self.add_contents(entry, self.id_of(entry).await?, blobs)
            .await
    }

    async fn delete_entry(&self, entry: &EntryId) -> Result<()> {
        let (id, db) = (self.id_of(entry).await?, self.db());
        for row in assignment::Entity::find()
            .filter(assignment::Column::EntryId.eq(id))
            .all(db)
            .await
            .stored()?
        {
            let lapse = lapse::Model {
                id: 0,
                owner_id: row.owner_id,
                project: row.project,
                entry: entry.key.to_string(),
                at: self.now(),
            };
            insert(
                db,
                lapse::ActiveModel {
                    id: NotSet,
                    ..lapse.into_active_model()
                },
            )
            .await?;
        }
        lapse::Entity::delete_many()
            .filter(lapse::Column::At.lt(self.now() - LAPSE_SECONDS))
            .exec(db)
            .await
            .stored()?;
        assignment::Entity::delete_many()
            .filter(assignment::Column::EntryId.eq(id))
            .exec(db)
            .await
            .stored()?;

        self.remove_contents(id).await?;
        note::Entity::delete_many()
            .filter(note::Column::EntryId.eq(id))
            .exec(db)
            .await
            .stored()?;
        version::Entity::delete_many()
            .filter(version::Column::EntryId.eq(id))
            .exec(db)
            .await
            .stored()?;
        entry::Entity::delete_by_id(id)
            .exec(db)
            .await
            .stored()
            .map(drop)
    }

    async fn add_assignment(&self, assignment: &Assignment) -> Result<()> {
        insert(
            self.db(),
            self.row_of(assignment).await?.into_active_model(),
        )
        .await
    }

    async fn remove_assignment(&self, assignment: &Assignment) -> Result<()> {
        let row = self.row_of(assignment).await?;
        let key = (
            row.org_id,
            row.project,
            row.owner_id,
            row.entry_id,
            row.harness,
            row.surface,
        );
        assignment::Entity::delete_by_id(key)
            .exec(self.db())
            .await
            .stored()
            .map(drop)
    }

    async fn last_position(&self, owner: Owner, reach: &Reach) -> Result<u32> {
        let select = assignment::Entity::find()
            .filter(self.scope(owner, reach))
            .select_only()
            .expr(assignment::Column::Position.max());
        let last: Option<Option<i64>> = select.into_tuple().one(self.db()).await.stored()?;
        Ok(last.flatten().unwrap_or(0) as u32)
    }

    async fn open_position(&self, owner: Owner, reach: &Reach, position: u32) -> Result<()> {
        let column = assignment::Column::Position;
        let update = assignment::Entity::update_many()
            .col_expr(column, Expr::col(column).add(1))
            .filter(self.scope(owner, reach));
        update
            .filter(column.gte(i64::from(position)))
            .exec(self.db())
            .await
            .stored()
            .map(drop)
    }

    async fn put_mandates(&self, mandates: &EntryMandates) -> Result<()> {
        let row = mandate::Model {
            org_id: self.org,
            name: mandates.key.name.to_string(),
            kind: mandates.key.entry_kind().to_string(),
            in_force: mandates.is_in_force(),
            body: mandates.clone().to_wire().encode_to_vec(),
        };
        let old = mandate::Entity::delete_by_id((row.org_id, row.name.clone(), row.kind.clone()));
        old.exec(self.db()).await.stored()?;
        insert(self.db(), row.into_active_model()).await
    }

    async fn add_note(&self, note: &Note) -> Result<()> {
        let Note {
            entry,
            kind,
            body,
            author,
            at,
        } = note.clone();
        let row = note::Model {
            id: 0,
            entry_id: self.id_of(&entry).await?,
            kind: kind.to_string(),
            body,
            author,
            at,
        };
        insert(
            self.db(),
            note::ActiveModel {
                id: NotSet,
                ..row.into_active_model()
            },
        )
        .await
    }

    async fn add_proposal(&self, proposal: &Proposal, changes: &[Change]) -> Result<u64> {
        let select = proposal::Entity::find()
            .filter(proposal::Column::OrgId.eq(self.org))
            .select_only()
            .expr(proposal::Column::Number.max());
        let last: Option<Option<i64>> = select.into_tuple().one(self.db()).await.stored()?;
        let number = last.flatten().unwrap_or(0) + 1;
        let body = proposal.clone().to_wire().encode_to_vec();
        let changes = v1::SubmitRequest {
            changes: changes.to_vec().to_wire(),
            ..v1::SubmitRequest::default()
        }
        .encode_to_vec();
        insert(
            self.db(),
            proposal::Model {
                org_id: self.org,
                number,
                state: proposal.state.to_string(),
                body,
                changes,
                seal: None,
            }
            .into_active_model(),
        )
        .await?;
        Ok(number as u64)
    }

    async fn seal_proposal(&self, id: u64, seal: &Digest) -> Result<()> {
        self.set_in_proposal(id, proposal::Column::Seal, seal.to_string())
            .await
    }

    async fn close_proposal(&self, id: u64, state: ProposalState) -> Result<()> {
        self.set_in_proposal(id, proposal::Column::State, state.to_string())
            .await
    }

    async fn log(&self, owner: Owner, event: &Event) -> Result<()> {
        log(self.db(), self.org, self.owner_id(owner), event).await
    }

    async fn touch(&self, owner: Owner) -> Result<()> {
        let stamp = Expr::value(new_stamp());
        match self.owner_id(owner) {
            ORG => {
                org::Entity::update_many()
                    .col_expr(org::Column::Stamp, stamp)
                    .filter(org::Column::Id.eq(self.org))
                    .exec(self.db())
                    .await
            }
            id => {
                member::Entity::update_many()
                    .col_expr(member::Column::Stamp, stamp)
                    .filter(member::Column::Id.eq(id))
                    .exec(self.db())
                    .await
            }
        }
        .stored()
        .map(drop)
    }

    async fn commit(self: Box<Self>) -> Result<()> {
        self.link.commit().await
    }
}
