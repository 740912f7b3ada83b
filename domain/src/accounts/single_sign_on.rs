//! Signing in on the word of the operator's identity provider.

use super::invitations::offer_of;
use super::sessions::{current_memberships, signed_in_by};
use super::tickets::void_invitations;
use super::{
    ADMIN, Accounts, AccountsTx, Email, Issuer, Membership, Purpose, Session, SignInMethod, log,
    passwords,
};
use crate::library::Role;
use crate::{Error, NextStep, Result, text};

/// A person, as the provider's checked token names them.
#[derive(Clone, Debug)]
pub struct Vouched {
    issuer: Issuer,
    subject: String,
    verified_email: Option<Email>,
}

impl Vouched {
    /// `verified_email` is `None` unless the provider says that it has verified the address.
    pub fn new(issuer: Issuer, subject: &str, verified_email: Option<&str>) -> Self {
        // Some letters outside ASCII have an ASCII letter as their lower case, which would turn the
        // address into someone else's.
        let verified_email = verified_email.and_then(|typed| {
            let email: Email = typed.parse().ok()?;
            email.as_str().eq_ignore_ascii_case(typed).then_some(email)
        });
        Self {
            issuer,
            subject: subject.to_owned(),
            verified_email,
        }
    }
}

impl Accounts {
    /// Signs in to the invitation's org, else to the named one, else to the first that they joined.
    /// A refusal stores nothing.
    #[doc(hidden)]
    pub async fn sign_in_vouched(
        &self,
        person: &Vouched,
        org: Option<&str>,
        invitation: Option<&str>,
    ) -> Result<Session> {
        let invitation = match invitation {
            Some(secret) => Some(self.find_ticket(secret, Purpose::Invitation).await?),
            None => None,
        };
        let tx = self.directory.begin().await?;
        let (email, is_newly_bound) = identify(&*tx, person).await?;
        let mut wanted = org.map(str::to_owned);
        if let Some((ticket, org, _)) = invitation {
            if ticket.email != email {
                return Err(Error::denied(format!(
                    "this invitation is for {}, and you signed in as {email}",
                    ticket.email
                )));
            }
            offer_of(&*tx, ticket).await?.take_up(&*tx).await?;
            let detail = format!("{email} accepted an invitation");
            log(&*tx, org.id, &email, "join", detail).await?;
            wanted = Some(org.slug.to_string());
        }
        // The provider may since have given this subject another address, in another domain.
        if person.verified_email.as_ref().map(Email::as_str) == Some(&email) {
            join_by_domain(&*tx, &email).await?;
        }

        let memberships = current_memberships(&*tx, &email).await?;
        let found = memberships
            .iter()
            .find(|(org, _)| wanted.as_ref().is_none_or(|slug| org.slug == **slug));
        let Some((_, member)) = found else {
            let place = wanted.map_or("any org here".into(), |slug| text::excerpt(&slug, 60));
            return Err(Error::denied(format!("{email} is not a member of {place}"))
                .hint("follow the link of your invitation, or ask a manager for one"));
        };
        if is_newly_bound {
            for (org, _) in &memberships {
                let subject = text::excerpt(&person.subject, 255);
                let detail = format!("Bound {email} to {subject} at {}", person.issuer);
                log(&*tx, org.id, &email, "bind", detail).await?;
            }
        }
        note_sign_on(&*tx, member).await?;
        let details = signed_in_by(SignInMethod::SingleSignOn);
        let session = self.start_session(&*tx, member, details).await?;
        tx.commit().await?;
        Ok(session)
    }

    /// Frees an address for another subject, as an admin, and ends the sessions of the old one.
    #[doc(hidden)]
    pub async fn unbind(&self, email: &Email) -> Result<()> {
        let tx = self.directory.begin().await?;
        if !tx.access().is_bound(email.as_str()).await? {
            return Err(Error::not_found(format!(
                "{email} is not bound to an account at a provider"
            )));
        }
        tx.access().unbind(email.as_str()).await?;
        for ticket in tx.tickets(email.as_str()).await? {
            let details = tx.access().ticket_details(&ticket.digest).await?;
            if details.method == SignInMethod::SingleSignOn {
                tx.remove_ticket(&ticket.digest).await?;
            }
        }
        for (org, _) in current_memberships(&*tx, email.as_str()).await? {
            let detail = format!("Unbound {email} from their account at the provider");
            log(&*tx, org.id, ADMIN, "unbind", detail).await?;
        }
        tx.commit().await
    }
}

/// Returns the address that a subject is bound to, and whether this call bound it.
async fn identify(tx: &dyn AccountsTx, person: &Vouched) -> Result<(String, bool)> {
    let (access, issuer) = (tx.access(), person.issuer.as_str());
    if let Some(email) = access.bound_email(issuer, &person.subject).await? {
        return Ok((email, false));
    }
    let Some(email) = &person.verified_email else {
        return Err(
            Error::denied("the provider gave no verified address for you")
                .hint("verify your address there, then sign in again"),
        );
    };
    if access.is_bound(email.as_str()).await? {
        return Err(Error::denied(format!(
            "{email} is bound to another account at the provider"
        ))
        .hint("if that account was yours, ask whoever runs the server to unbind it")
        .remedy(NextStep::Unbind.on(text::shell_word(email.as_str()))));
    }
    access.bind(email.as_str(), issuer, &person.subject).await?;
    Ok((email.to_string(), true))
}

/// Makes this person a member of each org that lists their domain, unless they ever were one. An
/// open invitation, which may be to another role, is left for them to follow.
async fn join_by_domain(tx: &dyn AccountsTx, email: &str) -> Result<()> {
    let (_, domain) = email.split_once('@').unwrap_or_default();
    let memberships = tx.memberships(email).await?;
    let mut invitations = tx.tickets(email).await?;
    invitations.retain(|ticket| ticket.purpose == Purpose::Invitation);
    for org in tx.access().orgs_with_domain(domain).await? {
        if memberships.iter().any(|member| member.org == org)
            || invitations.iter().any(|ticket| ticket.org == org)
        {
            continue;
        }
        tx.put_member(&Membership::new(org, email, Role::Member))
            .await?;
        let detail = format!("{email} joined as a member, since the org lists {domain}");
        log(tx, org, email, "join", detail).await?;
    }
    Ok(())
}

/// Records that the owner of a membership's address has come in by single sign-on. That gives them
/// no password, and voids the link that could have set a first one.
pub(super) async fn note_sign_on(tx: &dyn AccountsTx, member: &Membership) -> Result<()> {
    if tx.access().is_unverified(member.org, &member.email).await? {
        end_unverified_access(tx, member).await?;
    }
    if member.accepted {
        return Ok(());
    }
    passwords::set_hash(tx, member, None).await?;
    void_invitations(tx, member.org, &member.email).await?;
    tx.put_member(&Membership {
        accepted: true,
        ..member.clone()
    })
    .await
}

/// Ends a password that a manager may have chosen, with the sessions and the tokens that it gave.
async fn end_unverified_access(tx: &dyn AccountsTx, member: &Membership) -> Result<()> {
    let (org, email) = (member.org, &member.email);
    passwords::reset(tx, member, None).await?;
    let details = tx.access().credential_details(org).await?;
    for mut token in tx.credentials(org).await? {
        let is_own_work = details
            .get(&token.prefix)
            .is_some_and(|it| it.created_by == *email);
        if token.member == Some(member.id) && is_own_work {
            token.revoked = true;
            tx.put_credential(&token).await?;
        }
    }
    tx.access().set_unverified(org, email, false).await?;
    let detail = format!(
        "{email} used single sign-on, which ended the password from a manager's link, and the \
         tokens made with it"
    );
    log(tx, org, email, "verify", detail).await
}
