//! Invitations: the links that let a person join an org, or set a new password there.
//!
//! The manager who issues a link could follow it. So a manager's link alone never opens a
//! membership that holds anything personal.

use super::passwords::{self, digest_of, hash_of};
use super::policy::passwords_are_off;
use super::sessions::signed_in_by;
use super::tickets::{NewTicket, link_used_or_expired, void_invitations};
use super::{
    Accounts, AccountsTx, AuditedTx, Authority, Email, Membership, Purpose, Session, SignInMethod,
    Ticket, TicketDetails, log,
};
use crate::library::{Caller, Org, Role};
use crate::model::{DAY_SECONDS, Name};
use crate::{Error, NextStep, Result, text};

const INVITATION_SECONDS: i64 = 7 * DAY_SECONDS;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invitation {
    pub org: Name,
    pub email: String,
    pub role: Role,
    /// Whether the person already has a password in this org. If so, accepting asks for it instead
    /// of setting one.
    pub has_password: bool,
    #[doc(hidden)]
    pub proof: Proof,
}

/// What the holder of a link must give. Single sign-on with the invited address always does too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    NewPassword,
    Password,
    /// One of the member's personal tokens, and a new password.
    Token,
    /// Only single sign-on will do.
    SingleSignOn,
    /// This is how an admin lets a manager into an org that has turned passwords off.
    Nothing,
}

/// A link that has not been used yet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenInvitation {
    pub email: String,
    pub role: Role,
    /// `None` for an admin.
    pub issued_by: Option<String>,
    pub expires_at: i64,
}

/// An invitation that is still good, with the membership that accepting it would give.
pub(super) struct Offer {
    ticket: Ticket,
    /// Its id is 0 if it would be new.
    member: Membership,
    hash: Option<String>,
    proof: Proof,
    is_reset: bool,
    is_from_manager: bool,
}

impl Accounts {
    /// Returns the secret of an invitation. Whoever follows it becomes a member.
    pub async fn invite(&self, caller: &Caller, email: &Email, role: Role) -> Result<String> {
        let audited = self
            .manage(Authority::Caller(caller), "invite a member")
            .await?;
        if audited.member(email.as_str()).await.is_ok() {
            return Err(Error::conflict(format!("{email} is already a member"))
                .hint("if they cannot sign in, give them a new link"));
        }
        let details = TicketDetails {
            issued_by: Some(audited.actor.clone()),
            ..TicketDetails::default()
        };
        let secret = self
            .issue_invitation(&audited, email, role, details)
            .await?;
        audited
            .finish("invite", format!("Invited {email} as a {role}"))
            .await?;
        Ok(secret)
    }

    /// Returns the secret of a link with which a member sets a new password. The old one works
    /// until then.
    #[doc(hidden)]
    pub async fn issue_new_link(&self, caller: &Caller, email: &Email) -> Result<String> {
        let audited = self
            .manage(Authority::Caller(caller), "issue a new link")
            .await?;
        let (tx, slug) = (&*audited.tx, &audited.org.slug);
        let member = audited.member(email.as_str()).await?;
        if tx.access().policy(member.org).await?.refuses_passwords {
            return Err(passwords_are_off(slug));
        }
        if proof_for_reset(tx, &member).await? == Proof::SingleSignOn {
            let reset = NextStep::ResetPassword.on(slug);
            return Err(Error::denied(format!(
                "{email} has personal config or uses single sign-on, and has no token to prove \
                 that a link is in their hands"
            ))
            .hint("ask whoever runs the server to reset their password")
            .remedy(reset.with(text::shell_word(email.as_str()))));
        }
        let details = TicketDetails {
            issued_by: Some(audited.actor.clone()),
            is_reset: true,
            ..TicketDetails::default()
        };
        let secret = self
            .issue_invitation(&audited, email, member.role, details)
            .await?;
        let detail = format!("Issued a link for {email} to set a new password");
        audited.finish("new_link", detail).await?;
        Ok(secret)
    }

    #[doc(hidden)]
    pub async fn open_invitations(&self, authority: Authority<'_>) -> Result<Vec<OpenInvitation>> {
        let audited = self.manage(authority, "see the org's invitations").await?;
        let members = audited.tx.members(audited.org.id).await?;
        let mut open = Vec::new();
        for (ticket, details) in audited.tx.access().invitations(audited.org.id).await? {
            if !is_void(&ticket, &details, &members) {
                open.push(OpenInvitation {
                    email: ticket.email,
                    role: ticket.role,
                    issued_by: details.issued_by,
                    expires_at: ticket.expires_at,
                });
            }
        }
        open.sort_by(|a, b| a.email.cmp(&b.email));
        Ok(open)
    }

    #[doc(hidden)]
    pub async fn cancel_invitation(&self, authority: Authority<'_>, email: &Email) -> Result<()> {
        let audited = self.manage(authority, "cancel an invitation").await?;
        if void_invitations(&*audited.tx, audited.org.id, email.as_str()).await? == 0 {
            return Err(Error::not_found(format!("{email} has no open invitation")));
        }
        let detail = format!("Cancelled the invitation of {email}");
        audited.finish("cancel_invitation", detail).await
    }

    pub async fn invitation(&self, secret: &str) -> Result<Invitation> {
        let (offer, org) = self.find_offer(secret).await?;
        Ok(Invitation {
            org: org.slug,
            email: offer.member.email,
            role: offer.ticket.role,
            has_password: offer.proof == Proof::Password,
            proof: offer.proof,
        })
    }

    /// Accepts an invitation, which then cannot be used again, and signs the person in.
    pub async fn accept(&self, secret: &str, password: &str) -> Result<Session> {
        self.accept_with_token(secret, password, "").await
    }

    /// Like [`Self::accept`], for a link that may ask for [`Proof::Token`].
    #[doc(hidden)]
    pub async fn accept_with_token(
        &self,
        secret: &str,
        password: &str,
        token: &str,
    ) -> Result<Session> {
        let (offer, org) = self.find_offer(secret).await?;
        let hash = match offer.proof {
            Proof::Nothing => None,
            Proof::SingleSignOn => {
                return Err(
                    Error::denied("this link can be used only with single sign-on")
                        .hint("or ask whoever runs the server for a link"),
                );
            }
            Proof::Password => {
                let hash = offer.hash.clone().unwrap_or_default();
                self.check_password(&offer.member.email, password, &hash)
                    .await?;
                Some(hash)
            }
            Proof::NewPassword => Some(self.hash_new_password(password).await?),
            Proof::Token => {
                self.check_token(token, &offer.member).await?;
                Some(self.hash_new_password(password).await?)
            }
        };

        let tx = self.directory.begin().await?;
        // Hashing takes a while, in which the membership may have changed.
        let current = offer_of(&*tx, offer.ticket.clone()).await?;
        if (current.proof, &current.hash) != (offer.proof, &offer.hash) {
            return Err(link_used_or_expired());
        }
        let member = current.take_up(&*tx).await?;
        let email = &member.email;
        let mut detail = format!("{email} accepted an invitation");
        let mut details = signed_in_by(SignInMethod::Link);
        if let Some(hash) = &hash {
            details = TicketDetails {
                matched: vec![digest_of(hash)],
                ..signed_in_by(SignInMethod::Password)
            };
            if offer.proof != Proof::Password {
                passwords::reset(&*tx, &member, Some(hash)).await?;
            }
            if offer.proof == Proof::NewPassword {
                let access = tx.access();
                access
                    .set_unverified(org.id, email, offer.is_from_manager)
                    .await?;
            }
            if offer.is_reset {
                detail = format!("{email} set a new password through a manager's link");
            }
        }
        log(&*tx, org.id, email, "join", detail).await?;
        let session = self.start_session(&*tx, &member, details).await?;
        tx.commit().await?;
        Ok(session)
    }

    /// Stores an invitation in place of any earlier one, and returns its secret.
    pub(super) async fn issue_invitation(
        &self,
        audited: &AuditedTx,
        email: &Email,
        role: Role,
        details: TicketDetails,
    ) -> Result<String> {
        void_invitations(&*audited.tx, audited.org.id, email.as_str()).await?;
        let invitation = NewTicket {
            purpose: Purpose::Invitation,
            org: audited.org.id,
            email: email.as_str(),
            role,
            seconds: INVITATION_SECONDS,
            details,
        };
        self.ticket(&*audited.tx, invitation).await
    }

    async fn find_offer(&self, secret: &str) -> Result<(Offer, Org)> {
        let (ticket, org, _) = self.find_ticket(secret, Purpose::Invitation).await?;
        let tx = self.directory.begin().await?;
        Ok((offer_of(&*tx, ticket).await?, org))
    }

    async fn check_token(&self, token: &str, member: &Membership) -> Result<()> {
        let caller = self.authenticate(token.trim()).await.ok();
        if caller.is_some_and(|caller| caller.member().is_some_and(|one| one.id == member.id)) {
            return Ok(());
        }
        Err(Error::denied(format!(
            "this is not a current personal token of {} in this org",
            member.email
        )))
    }
}

impl AuditedTx {
    /// Voids the links of someone who is no longer a manager.
    pub(super) async fn void_invitations_from(&self, email: &str) -> Result<()> {
        for (ticket, details) in self.tx.access().invitations(self.org.id).await? {
            if details.issued_by.as_deref() == Some(email) {
                self.tx.remove_ticket(&ticket.digest).await?;
            }
        }
        Ok(())
    }
}

impl Offer {
    /// Uses the invitation up, and returns the membership. One that is new has no password yet.
    pub(super) async fn take_up(self, tx: &dyn AccountsTx) -> Result<Membership> {
        if !tx.remove_ticket(&self.ticket.digest).await? {
            return Err(link_used_or_expired());
        }
        let mut member = self.member;
        if !member.accepted {
            passwords::set_hash(tx, &member, None).await?;
        }
        if member.departed {
            member.role = self.ticket.role;
        }
        (member.accepted, member.departed) = (true, false);
        tx.put_member(&member).await?;
        Ok(member)
    }
}

pub(super) async fn offer_of(tx: &dyn AccountsTx, ticket: Ticket) -> Result<Offer> {
    let details = tx.access().ticket_details(&ticket.digest).await?;
    let members = tx.members(ticket.org).await?;
    if is_void(&ticket, &details, &members) {
        return Err(link_used_or_expired());
    }
    let member = members
        .into_iter()
        .rfind(|member| member.email == ticket.email)
        .unwrap_or_else(|| Membership::new(ticket.org, &ticket.email, ticket.role));
    let hash = hash_of(tx, &member).await?;
    let proof = if tx.access().policy(ticket.org).await?.refuses_passwords {
        if details.method == SignInMethod::Link && member.is_manager() {
            Proof::Nothing
        } else {
            Proof::SingleSignOn
        }
    } else if details.is_reset {
        proof_for_reset(tx, &member).await?
    } else if hash.is_some() {
        Proof::Password
    } else if member.departed {
        proof_for_reset(tx, &member).await?
    } else {
        Proof::NewPassword
    };
    Ok(Offer {
        ticket,
        member,
        hash,
        proof,
        is_reset: details.is_reset,
        is_from_manager: details.issued_by.is_some(),
    })
}

/// A manager's link is void once they are no longer a manager, and once the person has become a
/// member in some other way.
fn is_void(ticket: &Ticket, details: &TicketDetails, members: &[Membership]) -> bool {
    let Some(issuer) = &details.issued_by else {
        return false;
    };
    let current = |email: &str| {
        members
            .iter()
            .find(|member| member.email == email && !member.departed)
    };
    let may_invite = current(issuer).is_some_and(|one| one.role == Role::Manager || one.local);
    !may_invite || (current(&ticket.email).is_some() && !details.is_reset)
}

/// What someone must give to set this membership's password through a manager's link.
async fn proof_for_reset(tx: &dyn AccountsTx, member: &Membership) -> Result<Proof> {
    let details = tx.access().credential_details(member.org).await?;
    let has_expired = |prefix: &str| {
        let expires_at = details.get(prefix).and_then(|details| details.expires_at);
        expires_at.is_some_and(|at| at <= tx.now())
    };
    let credentials = tx.credentials(member.org).await?;
    let has_token = credentials
        .iter()
        .any(|one| one.member == Some(member.id) && !one.revoked && !has_expired(&one.prefix));
    if has_token {
        return Ok(Proof::Token);
    }
    let access = tx.access();
    if access.has_own_config(member.id).await? || access.is_bound(&member.email).await? {
        return Ok(Proof::SingleSignOn);
    }
    Ok(Proof::NewPassword)
}
