//! Sessions on the web pages. Each is in one org, and records how it signed in.

use super::passwords::{digest_of, hash_of};
use super::policy::passwords_are_off;
use super::single_sign_on::note_sign_on;
use super::tickets::{NewTicket, link_used_or_expired};
use super::{Accounts, AccountsTx, Membership, Purpose, SignInMethod, Ticket, TicketDetails};
use crate::library::{Actor, Caller, Org, Role};
use crate::model::{Digest, Name};
use crate::{Error, ErrorKind, Result};

pub const SESSION_SECONDS: i64 = 60 * 60;
const LINK_SECONDS: i64 = 10 * 60;

/// The secret that stands for one sign-in, until it expires or is ended.
#[derive(Clone, Debug)]
pub struct Session {
    pub id: String,
    pub expires_at: i64,
}

/// What a person may know about their own session.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SessionView {
    pub method: SignInMethod,
    /// Whether they have a password in the session's org, and it takes passwords.
    pub has_password: bool,
    /// The other orgs that this sign-in opens.
    pub other_orgs: Vec<Name>,
}

impl Accounts {
    /// The secret of a link that signs the embedded library's person in, once.
    pub async fn local_link(&self) -> Result<String> {
        let caller = self.local().await?;
        let tx = self.directory.begin().await?;
        let link = NewTicket {
            purpose: Purpose::SignInLink,
            org: caller.org.id,
            email: caller.name(),
            role: Role::Manager,
            seconds: LINK_SECONDS,
            details: TicketDetails::default(),
        };
        let secret = self.ticket(&*tx, link).await?;
        tx.commit().await?;
        Ok(secret)
    }

    pub async fn follow_link(&self, secret: &str) -> Result<Session> {
        let (ticket, _, member) = self.find_ticket(secret, Purpose::SignInLink).await?;
        let member = member.ok_or_else(link_used_or_expired)?;
        let tx = self.directory.begin().await?;
        if !tx.remove_ticket(&ticket.digest).await? {
            return Err(link_used_or_expired());
        }
        let details = signed_in_by(SignInMethod::Link);
        let session = self.start_session(&*tx, &member, details).await?;
        tx.commit().await?;
        Ok(session)
    }

    /// Returns the caller that a session stands for. Sign-out, membership and the org's policy are
    /// checked on every call.
    pub async fn resume(&self, session: &str) -> Result<Caller> {
        let (ticket, org, member) = match self.find_ticket(session, Purpose::Session).await {
            Ok((ticket, org, Some(member))) => (ticket, org, member),
            Err(error) if error.kind != ErrorKind::NotFound => return Err(error),
            _ => return Err(signed_out()),
        };
        let access = self.directory.access();
        if access.policy(org.id).await?.refuses_passwords
            && access.ticket_details(&ticket.digest).await?.method == SignInMethod::Password
        {
            return Err(signed_out());
        }
        Ok(Caller {
            org,
            actor: Actor::Person(member.into()),
        })
    }

    /// Gives a session that is in use its full time again.
    pub async fn renew(&self, session: &str) -> Result<Session> {
        let (ticket, ..) = self.find_ticket(session, Purpose::Session).await?;
        let digest = ticket.digest;
        let tx = self.directory.begin().await?;
        let expires_at = tx.now() + SESSION_SECONDS;
        let details = tx.access().ticket_details(&digest).await?;
        if tx.remove_ticket(&digest).await? {
            tx.add_ticket(&Ticket {
                expires_at,
                ..ticket
            })
            .await?;
            tx.access().set_ticket_details(&digest, &details).await?;
        }
        tx.commit().await?;
        Ok(Session {
            id: session.to_owned(),
            expires_at,
        })
    }

    #[doc(hidden)]
    pub async fn view_session(&self, session: &str) -> Result<SessionView> {
        let caller = self.resume(session).await?;
        let tx = self.directory.begin().await?;
        let digest = Digest::of(session.as_bytes());
        let details = tx.access().ticket_details(&digest).await?;
        let mut view = SessionView {
            method: details.method,
            has_password: false,
            other_orgs: Vec::new(),
        };
        for (org, member) in current_memberships(&*tx, caller.name()).await? {
            if org.id == caller.org.id {
                view.has_password = hash_of(&*tx, &member).await?.is_some()
                    && !tx.access().policy(org.id).await?.refuses_passwords;
            } else if is_opened(&*tx, &details, &member).await? {
                view.other_orgs.push(org.slug);
            }
        }
        Ok(view)
    }

    /// Replaces a session by one in another org, if that org takes the way that it signed in.
    #[doc(hidden)]
    pub async fn switch_org(&self, session: &str, slug: &Name) -> Result<Session> {
        let caller = self.resume(session).await?;
        let tx = self.directory.begin().await?;
        let digest = Digest::of(session.as_bytes());
        let details = tx.access().ticket_details(&digest).await?;
        let memberships = current_memberships(&*tx, caller.name()).await?;
        let found = memberships.into_iter().find(|(org, _)| org.slug == *slug);
        let member = match found {
            Some((_, member)) if is_opened(&*tx, &details, &member).await? => member,
            _ => {
                return Err(Error::denied(format!("this sign-in does not open {slug}"))
                    .hint("sign out, then sign in to that org"));
            }
        };
        if details.method == SignInMethod::Password
            && tx.access().policy(member.org).await?.refuses_passwords
        {
            return Err(passwords_are_off(slug));
        }
        if !tx.remove_ticket(&digest).await? {
            return Err(signed_out());
        }
        if details.method == SignInMethod::SingleSignOn {
            note_sign_on(&*tx, &member).await?;
        }
        let session = self.start_session(&*tx, &member, details).await?;
        tx.commit().await?;
        Ok(session)
    }

    pub async fn sign_out(&self, session: &str) -> Result<()> {
        self.revoke_ticket(session).await
    }

    /// The key that signs cookies on every replica.
    pub async fn signing_key(&self) -> Result<String> {
        let tx = self.directory.begin().await?;
        let key = tx
            .shared_secret("cookies", &self.secrets.random(32))
            .await?;
        tx.commit().await?;
        Ok(key)
    }

    pub(super) async fn start_session(
        &self,
        tx: &dyn AccountsTx,
        member: &Membership,
        details: TicketDetails,
    ) -> Result<Session> {
        let session = NewTicket {
            purpose: Purpose::Session,
            org: member.org,
            email: &member.email,
            role: Role::Member,
            seconds: SESSION_SECONDS,
            details,
        };
        Ok(Session {
            id: self.ticket(tx, session).await?,
            expires_at: tx.now() + SESSION_SECONDS,
        })
    }
}

pub(super) fn signed_in_by(method: SignInMethod) -> TicketDetails {
    TicketDetails {
        method,
        ..TicketDetails::default()
    }
}

/// This person's memberships that were not ended, the oldest first.
pub(super) async fn current_memberships(
    tx: &dyn AccountsTx,
    email: &str,
) -> Result<Vec<(Org, Membership)>> {
    let orgs = tx.orgs().await?;
    let mut current = Vec::new();
    for member in tx.memberships(email).await? {
        if !member.departed
            && let Some(org) = orgs.iter().find(|org| org.id == member.org)
        {
            current.push((org.clone(), member));
        }
    }
    Ok(current)
}

/// Whether what a session proved when it signed in also holds for this membership.
async fn is_opened(
    tx: &dyn AccountsTx,
    session: &TicketDetails,
    member: &Membership,
) -> Result<bool> {
    Ok(match session.method {
        SignInMethod::SingleSignOn => true,
        SignInMethod::Link => false,
        SignInMethod::Password => {
            let hash = hash_of(tx, member).await?;
            hash.is_some_and(|hash| session.matched.contains(&digest_of(&hash)))
        }
    })
}

fn signed_out() -> Error {
    Error::unauthenticated("you are signed out")
}
