//! Adding, inviting and removing an org's members, and changing their roles.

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
    /// Adds a member at once, or changes their role. Returns their role and the secret of an
    /// invitation.
    pub async fn add_member(
        &self,
        org: &Name,
        email: &Email,
        enrolment: Enrolment,
    ) -> Result<(Role, String)> {
        let audited = self.manage(Authority::Admin(org), "add a member").await?;
        let members = audited.tx.members(audited.org.id).await?;
        let existing = members
            .iter()
            .rfind(|member| member.email == email.as_str());
        let member = match (
            enrolment.claim_local,
            existing,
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
            (false, existing, _) => existing
                .cloned()
                .unwrap_or_else(|| Membership::new(audited.org.id, email.as_str(), Role::Member)),
        };
        let role = enrolment.role.unwrap_or(if member.departed {
            Role::Member
        } else {
            member.role
        });
        if role == Role::Member && existing.is_some() {
            audited.refuse_if_last_manager(&member).await?;
        }
        audited
            .tx
            .put_member(&Membership {
                role,
                departed: false,
                ..member
            })
            .await?;
        if enrolment.reset_password {
            audited.forget_password(email.as_str()).await?;
        }
        let secret = self
            .ticket(
                &*audited.tx,
                Purpose::Invitation,
                audited.org.id,
                email.as_str(),
                role,
                INVITATION_SECONDS,
            )
            .await?;
        audited
            .finish("add_member", format!("Added {email} as a {role}"))
            .await?;
        Ok((role, secret))
    }

    /// Returns the secret of an invitation. Whoever follows it becomes a member.
    pub async fn invite(&self, caller: &Caller, email: &Email, role: Role) -> Result<String> {
        let audited = self
            .manage(Authority::Caller(caller), "invite a member")
            .await?;
        // Otherwise a manager could follow the link, and read that member's own config.
        if audited.member(email.as_str()).await.is_ok() {
            return Err(Error::conflict(format!("{email} is already a member")));
        }
        let secret = self
            .ticket(
                &*audited.tx,
                Purpose::Invitation,
                audited.org.id,
                email.as_str(),
                role,
                INVITATION_SECONDS,
            )
            .await?;
        audited
            .finish("invite", format!("Invited {email} as a {role}"))
            .await?;
        Ok(secret)
    }

    pub async fn members(&self, authority: Authority<'_>) -> Result<Vec<Membership>> {
        let audited = self.manage(authority, "see the org's members").await?;
        let mut members = audited.tx.members(audited.org.id).await?;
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
        let audited = self.manage(authority, "change a member's role").await?;
        let member = audited.member(email.as_str()).await?;
        if role == Role::Member {
            audited.refuse_if_last_manager(&member).await?;
        }
        audited
            .tx
            .put_member(&Membership { role, ..member })
            .await?;
        audited
            .finish("set_role", format!("Made {email} a {role}"))
            .await
    }

    /// Removes a member, and revokes their tokens, sessions and invitations.
    pub async fn remove_member(&self, authority: Authority<'_>, email: &Email) -> Result<()> {
        let audited = self.manage(authority, "remove a member").await?;
        let member = audited.member(email.as_str()).await?;
        audited.refuse_if_last_manager(&member).await?;
        for token in audited
            .tx
            .credentials(audited.org.id)
            .await?
            .into_iter()
            .filter(|token| token.member == Some(member.id))
        {
            audited
                .tx
                .put_credential(&Credential {
                    revoked: true,
                    ..token
                })
                .await?;
        }
        for ticket in audited
            .tx
            .tickets(email.as_str())
            .await?
            .iter()
            .filter(|ticket| ticket.org == audited.org.id)
        {
            audited.tx.remove_ticket(&ticket.digest).await?;
        }
        audited
            .tx
            .put_member(&Membership {
                departed: true,
                ..member
            })
            .await?;
        audited
            .finish("remove_member", format!("Removed {email}"))
            .await
    }
}

impl AuditedTx {
    async fn refuse_if_last_manager(&self, leaving: &Membership) -> Result<()> {
        let is_manager = |member: &Membership| {
            member.role == Role::Manager && !member.departed && member.email != LOCAL
        };
        if is_manager(leaving)
            && !self
                .tx
                .members(self.org.id)
                .await?
                .iter()
                .any(|other| other.id != leaving.id && is_manager(other))
        {
            return Err(Error::conflict(format!(
                "{} is the last manager of {}",
                leaving.email, self.org.slug
            ))
            .hint("make someone else a manager first"));
        }
        Ok(())
    }

    /// Clears the password and every ticket of this person. Whoever sets the next password has to
    /// be invited to each org again.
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
