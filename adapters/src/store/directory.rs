//! Storing orgs, members, credentials and tickets.

use async_trait::async_trait;
use flicker_domain::Result;
use flicker_domain::accounts::{
    AccessRecords, AccountsTx, Bearer, Credential, Directory, Membership, Ticket,
};
use flicker_domain::library::{Actor, Caller, Event, Org};
use flicker_domain::model::{Digest, Name};
use sea_orm::ActiveValue::{NotSet, Set, Unchanged};
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, EntityTrait, IntoActiveModel, JoinType, QueryFilter, QueryOrder,
    QuerySelect, RelationDef,
};

use super::access::{Access, current_member};
use super::mapping::ORG;
use super::queue::Queue;
use super::records::BATCH;
use super::tables::{credential, member, org, password, setting, ticket};
use super::transaction::{insert, log, new_stamp};
use super::{Database, Stored, WriteTx};

impl sea_orm::Related<org::Entity> for credential::Entity {
    fn to() -> RelationDef {
        Self::belongs_to(org::Entity)
            .from(credential::Column::OrgId)
            .to(org::Column::Id)
            .into()
    }
}

impl sea_orm::Related<member::Entity> for credential::Entity {
    fn to() -> RelationDef {
        Self::belongs_to(member::Entity)
            .from(credential::Column::MemberId)
            .to(member::Column::Id)
            .into()
    }
}

#[async_trait]
impl Directory for Database {
    fn now(&self) -> i64 {
        (self.clock)()
    }

    async fn bearer(&self, prefix: &str) -> Result<Option<(Credential, Org, Option<Membership>)>> {
        let found = self.bearers(&[prefix]).await?.pop();
        Ok(found.map(|bearer| (bearer.credential, bearer.org, bearer.member)))
    }

    async fn bearers(&self, prefixes: &[&str]) -> Result<Vec<Bearer>> {
        let mut bearers = Vec::new();
        for batch in prefixes.chunks(BATCH) {
            let select = credential::Entity::find()
                .filter(credential::Column::Prefix.is_in(batch.iter().copied()))
                .find_also_related(org::Entity)
                .find_also_related(member::Entity);
            for (row, org, member) in select.all(&self.pool).await.stored()? {
                let Some(org) = org else { continue };
                let details = row.details();
                let member = member.map(member::Model::read).transpose()?;
                bearers.push(Bearer::new(row.read()?, details, org.read()?, member));
            }
        }
        Ok(bearers)
    }

    fn access(&self) -> Box<dyn AccessRecords + '_> {
        Box::new(Access {
            db: (&self.pool).into(),
            now: self.now(),
        })
    }

    async fn note_use(&self, prefix: &str) -> Result<()> {
        // A read must not wait for someone else's write. The credential's next use is noted.
        let _turn = match self.is_sqlite().then(|| self.writers.try_enter(Queue::All)) {
            Some(None) => return Ok(()),
            turn => turn,
        };
        let update = credential::Entity::update_many()
            .col_expr(credential::Column::LastUsedAt, Expr::value(self.now()))
            .filter(credential::Column::Prefix.eq(prefix));
        update.exec(&self.pool).await.stored().map(drop)
    }

    async fn local(&self) -> Result<Option<Caller>> {
        let to_org: RelationDef = member::Entity::belongs_to(org::Entity)
            .from(member::Column::OrgId)
            .to(org::Column::Id)
            .into();
        let select = member::Entity::find()
            .filter(member::Column::Local.eq(true))
            .join(JoinType::InnerJoin, to_org)
            .select_two_required(org::Entity);
        let Some((member, org)) = select.one(&self.pool).await.stored()? else {
            return Ok(None);
        };
        // Whoever can open the file manages it, whatever role a server gives them.
        let member = Membership {
            role: flicker_domain::library::Role::Manager,
            ..member.read()?
        };
        Ok(Some(Caller {
            org: org.read()?,
            actor: Actor::Person(member.into()),
        }))
    }

    async fn holder(&self, digest: &Digest) -> Result<Option<(Ticket, Org, Option<Membership>)>> {
        let select = ticket::Entity::find_by_id(digest.to_string())
            .filter(ticket::Column::ExpiresAt.gt(self.now()));
        let Some(ticket) = select.one(&self.pool).await.stored()? else {
            return Ok(None);
        };
        let Some(org) = org::Entity::find_by_id(ticket.org_id)
            .one(&self.pool)
            .await
            .stored()?
        else {
            return Ok(None);
        };
        let member = member::Entity::find()
            .filter(current_member(org.id, &ticket.email))
            .one(&self.pool)
            .await
            .stored()?;
        Ok(Some((
            ticket.read()?,
            org.read()?,
            member.map(member::Model::read).transpose()?,
        )))
    }

    async fn begin(&self) -> Result<Box<dyn AccountsTx>> {
        let write = self.begin_write(Queue::Accounts).await?;
        if !self.is_sqlite() {
            // Locking this row, which always exists, serialises all account writes.
            setting::Entity::find_by_id("format")
                .lock_exclusive()
                .one(&write.tx)
                .await
                .stored()?;
        }
        Ok(Box::new(write))
    }
}

impl WriteTx {
    async fn members_where(&self, condition: Expr) -> Result<Vec<Membership>> {
        let found = member::Entity::find()
            .filter(condition)
            .order_by_asc(member::Column::Id)
            .all(&self.tx)
            .await
            .stored()?;
        found.into_iter().map(member::Model::read).collect()
    }
}

#[async_trait]
impl AccountsTx for WriteTx {
    fn now(&self) -> i64 {
        (self.clock)()
    }

    async fn orgs(&self) -> Result<Vec<Org>> {
        org::Entity::find()
            .order_by_asc(org::Column::Id)
            .all(&self.tx)
            .await
            .stored()?
            .into_iter()
            .map(org::Model::read)
            .collect()
    }

    async fn add_org(&self, slug: &Name, library_id: &str) -> Result<Org> {
        let row = org::ActiveModel {
            id: NotSet,
            slug: Set(slug.to_string()),
            library_id: Set(library_id.into()),
            stamp: Set(new_stamp()),
        };
        row.insert(&self.tx).await.stored()?.read()
    }

    async fn rename_org(&self, org: i64, slug: &Name) -> Result<()> {
        org::ActiveModel {
            id: Unchanged(org),
            slug: Set(slug.to_string()),
            ..Default::default()
        }
        .update(&self.tx)
        .await
        .stored()
        .map(drop)
    }

    async fn members(&self, org: i64) -> Result<Vec<Membership>> {
        self.members_where(member::Column::OrgId.eq(org)).await
    }

    async fn memberships(&self, email: &str) -> Result<Vec<Membership>> {
        self.members_where(member::Column::Email.eq(email)).await
    }

    async fn put_member(&self, member: &Membership) -> Result<()> {
        let is_new = member.id == 0;
        let row = member::ActiveModel {
            id: if is_new { NotSet } else { Unchanged(member.id) },
            org_id: Set(member.org),
            email: Set(member.email.clone()),
            role: Set(member.role.to_string()),
            stamp: if is_new { Set(new_stamp()) } else { NotSet },
            local: Set(member.local),
            accepted: Set(member.accepted),
            departed: Set(member.departed),
            is_unverified: NotSet,
        };
        row.save(&self.tx).await.stored().map(drop)
    }

    async fn credentials(&self, org: i64) -> Result<Vec<Credential>> {
        let select = credential::Entity::find()
            .filter(credential::Column::OrgId.eq(org))
            .order_by_asc(credential::Column::CreatedAt);
        select
            .all(&self.tx)
            .await
            .stored()?
            .into_iter()
            .map(credential::Model::read)
            .collect()
    }

    async fn put_credential(&self, credential: &Credential) -> Result<()> {
        let mut row = credential::Model::of(credential.clone())
            .into_active_model()
            .reset_all();
        let new = row.clone();
        (row.expires_at, row.created_by) = (NotSet, NotSet);
        // The update matches the digest too. If a new credential's prefix collides with another's,
        // the insert then fails on the primary key instead of replacing it.
        let update = credential::Entity::update_many()
            .set(row)
            .filter(credential::Column::Prefix.eq(&credential.prefix))
            .filter(credential::Column::Digest.eq(credential.digest.to_string()));
        if update.exec(&self.tx).await.stored()?.rows_affected == 0 {
            insert(&self.tx, new).await?;
        }
        Ok(())
    }

    async fn password_hash(&self, email: &str) -> Result<Option<String>> {
        Ok(password::Entity::find_by_id(email)
            .one(&self.tx)
            .await
            .stored()?
            .map(|password| password.hash))
    }

    async fn set_password_hash(&self, email: &str, hash: Option<&str>) -> Result<()> {
        password::Entity::delete_by_id(email)
            .exec(&self.tx)
            .await
            .stored()?;
        let Some(hash) = hash else { return Ok(()) };
        insert(
            &self.tx,
            password::Model {
                email: email.into(),
                hash: hash.into(),
            }
            .into_active_model(),
        )
        .await
    }

    async fn tickets(&self, email: &str) -> Result<Vec<Ticket>> {
        let select = ticket::Entity::find()
            .filter(ticket::Column::Email.eq(email))
            .filter(ticket::Column::ExpiresAt.gt(self.now()));
        select
            .all(&self.tx)
            .await
            .stored()?
            .into_iter()
            .map(ticket::Model::read)
            .collect()
    }

    async fn add_ticket(&self, ticket: &Ticket) -> Result<()> {
        ticket::Entity::delete_many()
            .filter(ticket::Column::ExpiresAt.lte(self.now()))
            .exec(&self.tx)
            .await
            .stored()?;
        insert(
            &self.tx,
            ticket::Model::of(ticket.clone()).into_active_model(),
        )
        .await
    }

    async fn remove_ticket(&self, digest: &Digest) -> Result<bool> {
        Ok(ticket::Entity::delete_by_id(digest.to_string())
            .exec(&self.tx)
            .await
            .stored()?
            .rows_affected
            > 0)
    }

    async fn shared_secret(&self, name: &str, fresh: &str) -> Result<String> {
        if let Some(setting) = setting::Entity::find_by_id(name)
            .one(&self.tx)
            .await
            .stored()?
        {
            return Ok(setting.value);
        }
        insert(
            &self.tx,
            setting::Model {
                name: name.into(),
                value: fresh.into(),
            }
            .into_active_model(),
        )
        .await?;
        Ok(fresh.into())
    }

    async fn log(&self, org: i64, event: &Event) -> Result<()> {
        log(&self.tx, org, ORG, event).await
    }

    async fn commit(self: Box<Self>) -> Result<()> {
        WriteTx::commit(*self).await
    }

    fn access(&self) -> Box<dyn AccessRecords + '_> {
        Box::new(Access {
            db: (&self.tx).into(),
            now: self.now(),
        })
    }
}
