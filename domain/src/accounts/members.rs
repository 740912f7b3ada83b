//! Who belongs to an org.

use super::{Accounts, AuditedTx, Authority, Credential, Email, LOCAL, Membership, Purpose};
use crate::library::{Caller, Role};
use crate::model::Name;
use crate::{Error, Result};

const INVITATION_SECONDS: i64 = 7 * 24 * 60 * 60;

/// How an admin adds a member.
#[derive(Clone, Copy, Debug, Default)]
pub struct Enrolment {
    /// `None` keeps the role of someone who is a member already, and is `member` otherwise.
    pub role: Option<Role>,
    /// Makes the config of the embedded library's person theirs.
    pub claim_local: bool,
    /// Forgets their password, so that the invitation sets a new one.
    pub reset_password: bool,
}

impl Accounts {
    /// Adds a member at once, or changes their role. Returns the secret of an invitation.
    pub async fn add_member(
        &self,
        org: &Name,
        email: &Email,
        enrolment: Enrolment,
    ) -> Result<(Role, String)> {
        let act = self.manage(Authority::Admin(org), "add a member").await?;
        let members = act.tx.members(act.org.id).await?;
        let known = members
            .iter()
            .rfind(|member| member.email == email.as_str());
        let member = match (
            enrolment.claim_local,
            known,
            members.iter().find(|member| member.email == LOCAL),
        ) {
            (true, None, Some(local)) => Membership {
                email: email.to_string(),
                ..local.clone()
            },
            (true, Some(member), _) if member.local => member.clone(),
            (true, Some(_), Some(_)) => {
                return Err(Error::conflict(format!(
                    "{email} already has config of their own in {org}"
                ))
                .hint("claim it with another address"));
            }
            (true, ..) => {
                return Err(Error::not_found(format!(
                    "{org} has no local person whose config is unclaimed"
                )));
            }
            (false, known, _) => known
                .cloned()
                .unwrap_or_else(|| Membership::new(act.org.id, email.as_str(), Role::Member)),
        };
        let role = enrolment.role.unwrap_or(if member.departed {
            Role::Member
        } else {
            member.role
        });
        if role == Role::Member && known.is_some() {
            act.keep_a_manager(&member).await?;
        }
        act.tx
            .put_member(&Membership {
                role,
                departed: false,
                ..member
            })
            .await?;
        if enrolment.reset_password {
            act.forget_password(email.as_str()).await?;
        }
        let secret = self
            .ticket(
                &*act.tx,
                Purpose::Invitation,
                act.org.id,
                email.as_str(),
                role,
                INVITATION_SECONDS,
            )
            .await?;
        act.finish("add_member", format!("Added {email} as a {role}"))
            .await?;
        Ok((role, secret))
    }

    /// Returns the secret of an invitation. Whoever follows it becomes a member.
    pub async fn invite(&self, caller: &Caller, email: &Email, role: Role) -> Result<String> {
        let act = self
            .manage(Authority::Caller(caller), "invite a member")
            .await?;
        // Otherwise a manager could follow the link, and read that member's own config.
        if act.member(email.as_str()).await.is_ok() {
            return Err(Error::conflict(format!("{email} is already a member")));
        }
        let secret = self
            .ticket(
                &*act.tx,
                Purpose::Invitation,
                act.org.id,
                email.as_str(),
                role,
                INVITATION_SECONDS,
            )
            .await?;
        act.finish("invite", format!("Invited {email} as a {role}"))
            .await?;
        Ok(secret)
    }

    pub async fn members(&self, authority: Authority<'_>) -> Result<Vec<Membership>> {
        let act = self.manage(authority, "see the org's members").await?;
        let mut members = act.tx.members(act.org.id).await?;
        members.retain(|member| !member.departed && member.email != LOCAL);
        members.sort_by(|a, b| a.email.cmp(&b.email));
        Ok(members)
    }

    pub async fn set_role(
        &self,
        authority: Authority<'_>,
        email: &Email,
        role: Role,
    ) -> Result<()> {
        let act = self.manage(authority, "change a member's role").await?;
        let member = act.member(email.as_str()).await?;
        if role == Role::Member {
            act.keep_a_manager(&member).await?;
        }
        act.tx.put_member(&Membership { role, ..member }).await?;
        act.finish("set_role", format!("Made {email} a {role}"))
            .await
    }

    /// Their tokens, sign-ins and invitations end with it.
    pub async fn remove_member(&self, authority: Authority<'_>, email: &Email) -> Result<()> {
        let act = self.manage(authority, "remove a member").await?;
        let member = act.member(email.as_str()).await?;
        act.keep_a_manager(&member).await?;
        for token in act
            .tx
            .credentials(act.org.id)
            .await?
            .into_iter()
            .filter(|token| token.member == Some(member.id))
        {
            act.tx
                .put_credential(&Credential {
                    revoked: true,
                    ..token
                })
                .await?;
        }
        for ticket in act
            .tx
            .tickets(email.as_str())
            .await?
            .iter()
            .filter(|ticket| ticket.org == act.org.id)
        {
            act.tx.remove_ticket(&ticket.digest).await?;
        }
        act.tx
            .put_member(&Membership {
                departed: true,
                ..member
            })
            .await?;
        act.finish("remove_member", format!("Removed {email}"))
            .await
    }
}

impl AuditedTx {
    async fn keep_a_manager(&self, leaving: &Membership) -> Result<()> {
        let manages = |member: &Membership| {
            member.role == Role::Manager && !member.departed && member.email != LOCAL
        };
        if manages(leaving)
            && !self
                .tx
                .members(self.org.id)
                .await?
                .iter()
                .any(|other| other.id != leaving.id && manages(other))
        {
            return Err(Error::conflict(format!(
                "{} is the last manager of {}",
                leaving.email, self.org.slug
            ))
            .hint("make someone else a manager first"));
        }
        Ok(())
    }

    /// Whoever sets the next password has to be invited to each org again.
    async fn forget_password(&self, email: &str) -> Result<()> {
        for member in self.tx.memberships(email).await? {
            self.tx
                .put_member(&Membership {
                    accepted: false,
                    ..member
                })
                .await?;
        }
        for ticket in self.tx.tickets(email).await? {
            self.tx.remove_ticket(&ticket.digest).await?;
        }
        self.tx.set_password_hash(email, None).await
    }
}
