//! Adding and removing an org's members, and changing their roles.

use super::tickets::end_tickets;
use super::{
    Accounts, AuditedTx, Authority, Credential, Email, LOCAL, Membership, SignInMethod,
    TicketDetails, passwords,
};
use crate::library::Role;
use crate::model::Name;
use crate::{Error, Result, text};

/// How an admin adds a member.
#[derive(Clone, Copy, Debug, Default)]
pub struct Enrolment {
    /// `None` keeps the role of someone who is a member already, and is `member` otherwise.
    pub role: Option<Role>,
    /// Makes the config of the embedded library's person theirs.
    pub claim_local: bool,
    /// Forgets their password in this org, so that the invitation sets a new one.
    pub reset_password: bool,
}

/// The org keys that still work after a member was removed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Removal {
    /// They created these, and so saw their secrets.
    pub made: Vec<Credential>,
    /// Someone may have shared these with them.
    pub others: Vec<Credential>,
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
        if enrolment.reset_password && existing.is_none() {
            return Err(Error::not_found(format!(
                "{email} is not a member of {org}, and so has no password to reset"
            )));
        }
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
            audited.end_management(&member).await?;
        }
        let (mut action, mut detail) = match existing.filter(|member| !member.departed) {
            None => ("add_member", format!("Added {email} as a {role}")),
            Some(old) if old.role != role => ("set_role", format!("Made {email} a {role}")),
            Some(_) => ("new_link", format!("Issued a new link for {email}")),
        };
        let member = Membership {
            role,
            departed: false,
            ..member
        };
        audited.tx.put_member(&member).await?;
        if enrolment.reset_password {
            passwords::reset(&*audited.tx, &member, None).await?;
            action = "reset_password";
            detail += ", and reset their password";
        }
        let mut details = TicketDetails::default();
        if role == Role::Manager
            && audited
                .tx
                .access()
                .policy(member.org)
                .await?
                .refuses_passwords
        {
            details.method = SignInMethod::Link;
        }
        let secret = self
            .issue_invitation(&audited, email, role, details)
            .await?;
        audited.finish(action, detail).await?;
        Ok((role, secret))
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
            audited.end_management(&member).await?;
        }
        audited
            .tx
            .put_member(&Membership { role, ..member })
            .await?;
        audited
            .finish("set_role", format!("Made {email} a {role}"))
            .await
    }

    /// Removes a member, and ends their tokens, their sessions, and the invitations to and from
    /// them.
    pub async fn remove_member(&self, authority: Authority<'_>, email: &Email) -> Result<()> {
        self.remove_member_listing_keys(authority, email).await?;
        Ok(())
    }

    /// Like [`Self::remove_member`], and returns the keys that they may still hold.
    #[doc(hidden)]
    pub async fn remove_member_listing_keys(
        &self,
        authority: Authority<'_>,
        email: &Email,
    ) -> Result<Removal> {
        let audited = self.manage(authority, "remove a member").await?;
        let tx = &*audited.tx;
        let member = audited.member(email.as_str()).await?;
        audited.end_management(&member).await?;
        let mut removal = Removal::default();
        for listed in audited.listed_credentials().await? {
            let mut credential = listed.credential;
            if credential.member == Some(member.id) {
                credential.revoked = true;
                tx.put_credential(&credential).await?;
            } else if credential.member.is_some() || listed.has_expired {
                continue;
            } else if listed.details.created_by == member.email {
                removal.made.push(credential);
            } else {
                removal.others.push(credential);
            }
        }
        end_tickets(tx, email.as_str(), |ticket| ticket.org == member.org).await?;
        tx.put_member(&Membership {
            departed: true,
            ..member
        })
        .await?;
        audited
            .finish("remove_member", format!("Removed {email}"))
            .await?;
        Ok(removal)
    }
}

impl Removal {
    /// A sentence for each of the two lists that is not empty.
    pub fn warnings(&self) -> Vec<String> {
        let name = |key: &Credential| match key.label.as_str() {
            "" => key.prefix.clone(),
            label => format!("{} ({label})", key.prefix),
        };
        let mut warnings = Vec::new();
        for (keys, how) in [(&self.made, "made"), (&self.others, "may have seen")] {
            if !keys.is_empty() {
                let names = text::join(keys.iter().map(name), ", ");
                warnings.push(format!("keys that they {how} still work: {names}"));
            }
        }
        warnings
    }
}

impl AuditedTx {
    /// Voids the links of a member who is about to stop being a manager. Refuses if that would
    /// leave the org without a manager who can sign in.
    async fn end_management(&self, leaving: &Membership) -> Result<()> {
        if !leaving.is_manager() {
            return Ok(());
        }
        let mut others = self.tx.members(self.org.id).await?;
        others.retain(|other| other.id != leaving.id && other.is_manager());
        let last = format!("{} is the last manager of {}", leaving.email, self.org.slug);
        if others.is_empty() {
            return Err(Error::conflict(last).hint("make someone else a manager first"));
        }
        if leaving.accepted && !others.iter().any(|other| other.accepted) {
            return Err(Error::conflict(format!("{last} who has signed in"))
                .hint("wait until another manager has signed in"));
        }
        self.void_invitations_from(&leaving.email).await
    }
}
