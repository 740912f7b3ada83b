//! Storing expiry, the details of tickets, sign-in policies, bindings, device requests and trusts.

use std::collections::BTreeMap;

use async_trait::async_trait;
use flicker_domain::accounts::{
    AccessRecords, CredentialDetails, DeviceRequest, Purpose, SignInPolicy, Ticket, TicketDetails,
    Trust,
};
use flicker_domain::library::Org;
use flicker_domain::model::Digest;
use flicker_domain::{Error, Result, text};
use sea_orm::ActiveValue::{NotSet, Set};
use sea_orm::sea_query::Expr;
use sea_orm::{
    ActiveModelTrait, ColumnTrait, Condition, DatabaseExecutor, EntityTrait, IntoActiveModel,
    JoinType, PaginatorTrait, QueryFilter, QueryOrder, QuerySelect, RelationDef,
};

use super::Stored;
use super::tables::{
    assignment, binding, credential, device_request, entry, member, org, sign_in_policy, ticket,
    trust,
};
use super::transaction::insert;

/// The records, through the pool or in a transaction.
pub(super) struct Access<'a> {
    pub(super) db: DatabaseExecutor<'a>,
    pub(super) now: i64,
}

impl Access<'_> {
    async fn device_request_where(&self, condition: Expr) -> Result<Option<DeviceRequest>> {
        let select = device_request::Entity::find()
            .filter(condition)
            .filter(device_request::Column::ExpiresAt.gt(self.now));
        let Some(row) = select.one(&self.db).await.stored()? else {
            return Ok(None);
        };
        let mut request = DeviceRequest::default();
        request.digest = row.digest;
        request.code = row.code;
        request.label = row.label;
        request.origin = row.origin;
        request.wanted_org = row.wanted_org;
        request.token_seconds = row.token_seconds;
        request.expires_at = row.expires_at;
        request.approved_by = row.org_id.zip(row.member_id);
        Ok(Some(request))
    }
}

#[async_trait]
impl AccessRecords for Access<'_> {
    async fn credential_details(&self, org: i64) -> Result<BTreeMap<String, CredentialDetails>> {
        let select = credential::Entity::find().filter(credential::Column::OrgId.eq(org));
        let rows = select.all(&self.db).await.stored()?;
        let by_prefix = |row: &credential::Model| (row.prefix.clone(), row.details());
        Ok(rows.iter().map(by_prefix).collect())
    }

    async fn set_credential_details(
        &self,
        prefix: &str,
        details: &CredentialDetails,
    ) -> Result<()> {
        let update = credential::Entity::update_many()
            .set(credential::ActiveModel {
                expires_at: Set(details.expires_at),
                created_by: Set(details.created_by.clone()),
                ..Default::default()
            })
            .filter(credential::Column::Prefix.eq(prefix));
        update.exec(&self.db).await.stored().map(drop)
    }

    async fn ticket_details(&self, digest: &Digest) -> Result<TicketDetails> {
        let select = ticket::Entity::find_by_id(digest.to_string());
        let row = select.one(&self.db).await.stored()?;
        row.map_or(Ok(TicketDetails::default()), |row| row.details())
    }

    async fn set_ticket_details(&self, digest: &Digest, details: &TicketDetails) -> Result<()> {
        let update = ticket::Entity::update_many()
            .set(ticket::ActiveModel {
                issued_by: Set(details.issued_by.clone()),
                is_reset: Set(details.is_reset),
                method: Set(details.method.to_string()),
                matched: Set(text::join(&details.matched, " ")),
                ..Default::default()
            })
            .filter(ticket::Column::Digest.eq(digest.to_string()));
        update.exec(&self.db).await.stored().map(drop)
    }

    async fn invitations(&self, org: i64) -> Result<Vec<(Ticket, TicketDetails)>> {
        let select = ticket::Entity::find()
            .filter(ticket::Column::OrgId.eq(org))
            .filter(ticket::Column::Purpose.eq(Purpose::Invitation.to_string()))
            .filter(ticket::Column::ExpiresAt.gt(self.now));
        let mut invitations = Vec::new();
        for row in select.all(&self.db).await.stored()? {
            let details = row.details()?;
            invitations.push((row.read()?, details));
        }
        Ok(invitations)
    }

    async fn has_own_config(&self, member: i64) -> Result<bool> {
        let entries = entry::Entity::find().filter(entry::Column::OwnerId.eq(member));
        let assignments = assignment::Entity::find().filter(assignment::Column::OwnerId.eq(member));
        Ok(entries.count(&self.db).await.stored()? > 0
            || assignments.count(&self.db).await.stored()? > 0)
    }

    async fn is_unverified(&self, org: i64, email: &str) -> Result<bool> {
        let select = member::Entity::find().filter(current_member(org, email));
        let found = select.one(&self.db).await.stored()?;
        Ok(found.is_some_and(|member| member.is_unverified))
    }

    async fn set_unverified(&self, org: i64, email: &str, is_unverified: bool) -> Result<()> {
        let update = member::Entity::update_many()
            .col_expr(member::Column::IsUnverified, Expr::value(is_unverified))
            .filter(current_member(org, email));
        update.exec(&self.db).await.stored().map(drop)
    }

    async fn policy(&self, org: i64) -> Result<SignInPolicy> {
        let select = sign_in_policy::Entity::find_by_id(org);
        let mut policy = SignInPolicy::default();
        if let Some(row) = select.one(&self.db).await.stored()? {
            policy.refuses_passwords = row.refuses_passwords;
            policy.domains = row.domains.split_whitespace().map(str::to_owned).collect();
        }
        Ok(policy)
    }

    async fn set_policy(&self, org: i64, policy: &SignInPolicy) -> Result<()> {
        let delete = sign_in_policy::Entity::delete_by_id(org);
        delete.exec(&self.db).await.stored()?;
        let row = sign_in_policy::Model {
            org_id: org,
            refuses_passwords: policy.refuses_passwords,
            domains: policy.domains.join(" "),
        };
        insert(&self.db, row.into_active_model()).await
    }

    async fn orgs_with_domain(&self, domain: &str) -> Result<Vec<i64>> {
        let select = sign_in_policy::Entity::find().order_by_asc(sign_in_policy::Column::OrgId);
        let mut rows = select.all(&self.db).await.stored()?;
        rows.retain(|row| row.domains.split_whitespace().any(|one| one == domain));
        Ok(rows.into_iter().map(|row| row.org_id).collect())
    }

    async fn bound_email(&self, issuer: &str, subject: &str) -> Result<Option<String>> {
        let select = binding::Entity::find()
            .filter(binding::Column::Issuer.eq(issuer))
            .filter(binding::Column::Subject.eq(subject));
        Ok(select.one(&self.db).await.stored()?.map(|row| row.email))
    }

    async fn is_bound(&self, email: &str) -> Result<bool> {
        let select = binding::Entity::find_by_id(email);
        Ok(select.one(&self.db).await.stored()?.is_some())
    }

    async fn bind(&self, email: &str, issuer: &str, subject: &str) -> Result<()> {
        let row = binding::Model {
            email: email.into(),
            issuer: issuer.into(),
            subject: subject.into(),
        };
        insert(&self.db, row.into_active_model()).await
    }

    async fn unbind(&self, email: &str) -> Result<()> {
        let delete = binding::Entity::delete_by_id(email);
        delete.exec(&self.db).await.stored().map(drop)
    }

    async fn device_request(&self, digest: &str) -> Result<Option<DeviceRequest>> {
        self.device_request_where(device_request::Column::Digest.eq(digest))
            .await
    }

    async fn device_request_with_code(&self, code: &str) -> Result<Option<DeviceRequest>> {
        self.device_request_where(device_request::Column::Code.eq(code))
            .await
    }

    async fn put_device_request(&self, request: &DeviceRequest) -> Result<()> {
        let expired = device_request::Entity::delete_many()
            .filter(device_request::Column::ExpiresAt.lte(self.now));
        expired.exec(&self.db).await.stored()?;
        self.remove_device_request(&request.digest).await?;
        let request = request.clone();
        let (org_id, member_id) = request.approved_by.unzip();
        let row = device_request::Model {
            digest: request.digest,
            code: request.code,
            label: request.label,
            origin: request.origin,
            wanted_org: request.wanted_org,
            token_seconds: request.token_seconds,
            expires_at: request.expires_at,
            org_id,
            member_id,
        };
        insert(&self.db, row.into_active_model()).await
    }

    async fn remove_device_request(&self, digest: &str) -> Result<bool> {
        let delete = device_request::Entity::delete_by_id(digest);
        Ok(delete.exec(&self.db).await.stored()?.rows_affected > 0)
    }

    async fn trusts(&self, org: i64) -> Result<Vec<Trust>> {
        let select = trust::Entity::find()
            .filter(trust::Column::OrgId.eq(org))
            .order_by_asc(trust::Column::Id);
        let rows = select.all(&self.db).await.stored()?;
        rows.into_iter().map(read_trust).collect()
    }

    async fn trusts_of_issuers(&self, issuers: &[&str]) -> Result<Vec<(Trust, Org)>> {
        if issuers.is_empty() {
            return Ok(Vec::new());
        }
        let to_org: RelationDef = trust::Entity::belongs_to(org::Entity)
            .from(trust::Column::OrgId)
            .to(org::Column::Id)
            .into();
        let select = trust::Entity::find()
            .filter(trust::Column::Issuer.is_in(issuers.iter().copied()))
            .join(JoinType::InnerJoin, to_org)
            .select_two_required(org::Entity);
        let rows = select.all(&self.db).await.stored()?;
        rows.into_iter()
            .map(|(trust, org)| Ok((read_trust(trust)?, org.read()?)))
            .collect()
    }

    async fn add_trust(&self, trust: &Trust) -> Result<i64> {
        let row = trust::ActiveModel {
            id: NotSet,
            org_id: Set(trust.org),
            issuer: Set(trust.issuer.clone()),
            audience: Set(trust.audience.clone()),
            claims: Set(serde_json::to_string(&trust.claims).map_err(Error::failed)?),
            may_write: Set(trust.may_write),
        };
        Ok(row.insert(&self.db).await.stored()?.id)
    }

    async fn remove_trust(&self, id: i64) -> Result<()> {
        let delete = trust::Entity::delete_by_id(id);
        delete.exec(&self.db).await.stored().map(drop)
    }
}

pub(super) fn current_member(org: i64, email: &str) -> Condition {
    Condition::all()
        .add(member::Column::OrgId.eq(org))
        .add(member::Column::Email.eq(email))
        .add(member::Column::Departed.eq(false))
}

fn read_trust(row: trust::Model) -> Result<Trust> {
    let mut trust = Trust::default();
    trust.id = row.id;
    trust.org = row.org_id;
    trust.issuer = row.issuer;
    trust.audience = row.audience;
    trust.claims = serde_json::from_str(&row.claims).map_err(Error::failed)?;
    trust.may_write = row.may_write;
    Ok(trust)
}
