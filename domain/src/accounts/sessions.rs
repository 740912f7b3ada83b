//! Signing in to the web pages.

use super::{Accounts, AccountsTx, AuditedTx, Email, Membership, Purpose, Ticket};
use crate::library::{Actor, Caller, Org, Role};
use crate::model::{Digest, Name};
use crate::{Error, ErrorKind, Result};

pub const SESSION_SECONDS: i64 = 60 * 60;
const LINK_SECONDS: i64 = 10 * 60;
/// How many failed attempts at a password are allowed within `ATTEMPT_SECONDS`.
const MAX_ATTEMPTS: usize = 5;
const ATTEMPT_SECONDS: i64 = 5 * 60;
const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 10..=1024;

/// The secret that stands for one sign-in, until it expires or is ended.
#[derive(Clone, Debug)]
pub struct Session {
    pub id: String,
    pub expires_at: i64,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invitation {
    pub org: Name,
    pub email: String,
    pub role: Role,
    /// Whether the person already has a password. If so, accepting asks for it instead of setting
    /// one.
    pub has_password: bool,
}

impl Accounts {
    pub async fn invitation(&self, secret: &str) -> Result<Invitation> {
        let (ticket, org, _) = self.find_ticket(secret, Purpose::Invitation).await?;
        let has_password = self
            .directory
            .begin()
            .await?
            .password_hash(&ticket.email)
            .await?
            .is_some();
        Ok(Invitation {
            org: org.slug,
            email: ticket.email,
            role: ticket.role,
            has_password,
        })
    }

    /// Accepts an invitation, which then cannot be used again, and signs the person in. It never
    /// changes a password that is already set.
    pub async fn accept(&self, secret: &str, password: &str) -> Result<Session> {
        let Invitation {
            email,
            has_password,
            ..
        } = self.invitation(secret).await?;
        let hash = if has_password {
            self.check_password(&email, password).await?;
            None
        } else if PASSWORD_CHARS.contains(&password.chars().count()) {
            Some(self.secrets.hash_password(password).await?)
        } else {
            return Err(Error::invalid("a password has from 10 to 1,024 characters"));
        };
        let (ticket, org, _) = self.find_ticket(secret, Purpose::Invitation).await?;
        let audited = AuditedTx {
            tx: self.directory.begin().await?,
            org,
            actor: email.clone(),
        };
        let set_meanwhile = hash.is_some() && audited.tx.password_hash(&email).await?.is_some();
        if set_meanwhile || !audited.tx.remove_ticket(&ticket.digest).await? {
            return Err(link_used_or_expired());
        }
        if hash.is_some() {
            audited
                .tx
                .set_password_hash(&email, hash.as_deref())
                .await?;
        }
        // A removed member gets their old config back only if their password has not been reset
        // since. A reset clears `accepted`.
        let existing = audited
            .tx
            .members(audited.org.id)
            .await?
            .into_iter()
            .rfind(|member| member.email == email && (!member.departed || member.accepted));
        let member =
            existing.unwrap_or_else(|| Membership::new(audited.org.id, &email, ticket.role));
        let role = if member.departed {
            ticket.role
        } else {
            member.role
        };
        audited
            .tx
            .put_member(&Membership {
                role,
                accepted: true,
                departed: false,
                ..member
            })
            .await?;
        let session = self
            .start_session(&*audited.tx, audited.org.id, &email)
            .await?;
        audited
            .finish("join", format!("{email} accepted an invitation"))
            .await?;
        Ok(session)
    }

    /// Signs in to the named org, or else to the first that they joined.
    pub async fn sign_in(&self, email: &str, password: &str, org: Option<&str>) -> Result<Session> {
        let email: Email = email.parse().map_err(|_| wrong_password())?;
        self.check_password(email.as_str(), password).await?;
        let tx = self.directory.begin().await?;
        let joined = joined_orgs(&*tx, email.as_str()).await?;
        let org = joined
            .iter()
            .find(|joined| org.is_none_or(|slug| joined.slug == *slug))
            .ok_or_else(wrong_password)?;
        let session = self.start_session(&*tx, org.id, email.as_str()).await?;
        tx.commit().await?;
        Ok(session)
    }

    /// The secret of a link that signs the embedded library's person in, once.
    pub async fn local_link(&self) -> Result<String> {
        let caller = self.local().await?;
        let tx = self.directory.begin().await?;
        let secret = self
            .ticket(
                &*tx,
                Purpose::SignInLink,
                caller.org.id,
                caller.name(),
                Role::Manager,
                LINK_SECONDS,
            )
            .await?;
        tx.commit().await?;
        Ok(secret)
    }

    pub async fn follow_link(&self, secret: &str) -> Result<Session> {
        let (ticket, ..) = self.find_ticket(secret, Purpose::SignInLink).await?;
        let tx = self.directory.begin().await?;
        if !tx.remove_ticket(&ticket.digest).await? {
            return Err(link_used_or_expired());
        }
        let session = self.start_session(&*tx, ticket.org, &ticket.email).await?;
        tx.commit().await?;
        Ok(session)
    }

    /// Returns the caller that a session stands for. Sign-out and membership are checked on every
    /// call.
    pub async fn resume(&self, session: &str) -> Result<Caller> {
        match self.find_ticket(session, Purpose::Session).await {
            Ok((_, org, Some(member))) => Ok(Caller {
                org,
                actor: Actor::Person(member.into()),
            }),
            Err(error) if error.kind != ErrorKind::NotFound => Err(error),
            _ => Err(Error::unauthenticated("you are signed out")),
        }
    }

    /// Gives a session that is in use its full time again.
    pub async fn renew(&self, session: &str) -> Result<Session> {
        let (ticket, ..) = self.find_ticket(session, Purpose::Session).await?;
        let tx = self.directory.begin().await?;
        let expires_at = tx.now() + SESSION_SECONDS;
        if tx.remove_ticket(&ticket.digest).await? {
            tx.add_ticket(&Ticket {
                expires_at,
                ..ticket
            })
            .await?;
        }
        tx.commit().await?;
        Ok(Session {
            id: session.to_owned(),
            expires_at,
        })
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

    /// Stores a ticket that expires after `seconds`, and returns its secret.
    pub(super) async fn ticket(
        &self,
        tx: &dyn AccountsTx,
        purpose: Purpose,
        org: i64,
        email: &str,
        role: Role,
        seconds: i64,
    ) -> Result<String> {
        let secret = self.secrets.random(24);
        let digest = Digest::of(secret.as_bytes());
        let expires_at = tx.now() + seconds;
        tx.add_ticket(&Ticket {
            digest,
            purpose,
            org,
            email: email.into(),
            role,
            expires_at,
        })
        .await?;
        Ok(secret)
    }

    async fn start_session(&self, tx: &dyn AccountsTx, org: i64, email: &str) -> Result<Session> {
        let id = self
            .ticket(
                tx,
                Purpose::Session,
                org,
                email,
                Role::Member,
                SESSION_SECONDS,
            )
            .await?;
        Ok(Session {
            id,
            expires_at: tx.now() + SESSION_SECONDS,
        })
    }

    async fn revoke_ticket(&self, secret: &str) -> Result<()> {
        let tx = self.directory.begin().await?;
        tx.remove_ticket(&Digest::of(secret.as_bytes())).await?;
        tx.commit().await
    }

    /// Finds an unexpired ticket for this purpose, with its org and the current member that it
    /// names, if any.
    async fn find_ticket(
        &self,
        secret: &str,
        purpose: Purpose,
    ) -> Result<(Ticket, Org, Option<Membership>)> {
        let found = self
            .directory
            .holder(&Digest::of(secret.as_bytes()))
            .await?;
        found
            .filter(|(ticket, ..)| ticket.purpose == purpose)
            .ok_or_else(link_used_or_expired)
    }

    /// Checks a password, with a rate limit. Each attempt is stored before the password is
    /// compared, so that parallel attempts count too.
    async fn check_password(&self, email: &str, password: &str) -> Result<()> {
        let tx = self.directory.begin().await?;
        let tickets = tx.tickets(email).await?;
        let attempts = tickets
            .iter()
            .filter(|ticket| ticket.purpose == Purpose::Attempt)
            .count();
        if attempts >= MAX_ATTEMPTS {
            return Err(Error::new(
                ErrorKind::RateLimited,
                "there were too many failed attempts to sign in",
            )
            .hint("wait five minutes"));
        }
        let attempt = self
            .ticket(
                &*tx,
                Purpose::Attempt,
                0,
                email,
                Role::Member,
                ATTEMPT_SECONDS,
            )
            .await?;
        let hash = tx.password_hash(email).await?;
        tx.commit().await?;
        if self.secrets.check_password(password, hash.as_deref()).await {
            self.revoke_ticket(&attempt).await
        } else {
            Err(wrong_password())
        }
    }
}

async fn joined_orgs(tx: &dyn AccountsTx, email: &str) -> Result<Vec<Org>> {
    let memberships = tx.memberships(email).await?;
    let mut orgs = tx.orgs().await?;
    orgs.retain(|org| {
        memberships
            .iter()
            .any(|member| member.org == org.id && member.accepted && !member.departed)
    });
    Ok(orgs)
}

fn wrong_password() -> Error {
    Error::unauthenticated("the email or the password is wrong")
}

fn link_used_or_expired() -> Error {
    Error::not_found("this link has been used, or has expired").hint("ask for a new one")
}
