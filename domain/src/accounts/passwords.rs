//! Passwords. Each membership has its own, since whoever holds an org's invitation chooses it, and
//! that must give them nothing in another org.

use super::sessions::current_memberships;
use super::tickets::end_tickets;
use super::{Accounts, AccountsTx, Email, Membership, Session, TicketDetails, log};
use crate::model::Digest;
use crate::{Error, Result};

const PASSWORD_CHARS: std::ops::RangeInclusive<usize> = 10..=1024;

/// A membership that a password opens.
struct Opened {
    member: Membership,
    hash: String,
    /// Whether the person asked for its org.
    is_wanted: bool,
}

impl Accounts {
    /// Signs in to the named org, or else to the first that the password opens.
    pub async fn sign_in(&self, email: &str, password: &str, org: Option<&str>) -> Result<Session> {
        let email: Email = email.parse().map_err(|_| wrong_password())?;
        let opened = self.opened_by(email.as_str(), password, org).await?;
        let details = TicketDetails {
            matched: opened.iter().map(|one| digest_of(&one.hash)).collect(),
            ..TicketDetails::default()
        };
        let tx = self.directory.begin().await?;
        let mut refusal = wrong_password();
        for candidate in tx.orgs().await? {
            let Some(one) = opened.iter().find(|one| one.member.org == candidate.id) else {
                continue;
            };
            // The password may have been reset while it was being compared.
            let is_current = hash_of(&*tx, &one.member).await?.as_ref() == Some(&one.hash);
            if !is_current || !one.is_wanted {
                continue;
            }
            if tx.access().policy(candidate.id).await?.refuses_passwords {
                refusal = super::policy::passwords_are_off(&candidate.slug);
                continue;
            }
            let session = self.start_session(&*tx, &one.member, details).await?;
            tx.commit().await?;
            return Ok(session);
        }
        Err(refusal)
    }

    /// Changes the password in every org that the old one opens, and ends the person's other
    /// sessions there.
    #[doc(hidden)]
    pub async fn change_password(&self, session: &str, old: &str, new: &str) -> Result<()> {
        let caller = self.resume(session).await?;
        let hash = self.hash_new_password(new).await?;
        let opened = self
            .opened_by(caller.name(), old, Some(caller.org.slug.as_str()))
            .await?;
        if !opened.iter().any(|one| one.is_wanted) {
            return Err(Error::denied("the current password is wrong"));
        }
        let kept = Digest::of(session.as_bytes());
        let tx = self.directory.begin().await?;
        for Opened {
            member, hash: old, ..
        } in &opened
        {
            if hash_of(&*tx, member).await?.as_ref() != Some(old) {
                return Err(Error::conflict("the password was changed meanwhile"));
            }
            set_hash(&*tx, member, Some(&hash)).await?;
            end_tickets(&*tx, &member.email, |ticket| {
                ticket.org == member.org && ticket.digest != kept
            })
            .await?;
            let detail = format!("{} changed their password", member.email);
            log(&*tx, member.org, &member.email, "change_password", detail).await?;
        }
        let mut details = tx.access().ticket_details(&kept).await?;
        details.matched = vec![digest_of(&hash)];
        tx.access().set_ticket_details(&kept, &details).await?;
        tx.commit().await
    }

    pub(super) async fn hash_new_password(&self, password: &str) -> Result<String> {
        if !PASSWORD_CHARS.contains(&password.chars().count()) {
            return Err(Error::invalid("a password has from 10 to 1,024 characters"));
        }
        self.secrets.hash_password(password).await
    }

    /// Checks a password against one hash, with a rate limit.
    pub(super) async fn check_password(
        &self,
        email: &str,
        password: &str,
        hash: &str,
    ) -> Result<()> {
        let attempt = self.count_attempt(email).await?;
        if !self.secrets.check_password(password, Some(hash)).await {
            return Err(wrong_password());
        }
        self.revoke_ticket(&attempt).await
    }

    /// Returns the current memberships that this password opens, with a rate limit. The attempt has
    /// failed unless `org` is among them or, with no org, unless there is one.
    async fn opened_by(
        &self,
        email: &str,
        password: &str,
        org: Option<&str>,
    ) -> Result<Vec<Opened>> {
        let attempt = self.count_attempt(email).await?;
        let tx = self.directory.begin().await?;
        let mut candidates = Vec::new();
        for (of, member) in current_memberships(&*tx, email).await? {
            if let Some(hash) = hash_of(&*tx, &member).await? {
                let is_wanted = org.is_none_or(|slug| of.slug == *slug);
                candidates.push(Opened {
                    member,
                    hash,
                    is_wanted,
                });
            }
        }
        // Comparing is slow on purpose, and must not hold up other changes to accounts.
        drop(tx);

        // A password that opens only some memberships was a failed guess at the others, which has
        // its own limit. Someone who can set this address's password in one org could otherwise
        // guess for ever.
        let mut guess = None;
        if candidates.len() > 1 {
            match self.count_attempt(&format!("others {email}")).await {
                Ok(counted) => guess = Some(counted),
                Err(_) if org.is_some() => candidates.retain(|one| one.is_wanted),
                Err(error) => {
                    self.revoke_ticket(&attempt).await?;
                    return Err(error.hint("or name the org that you are signing in to"));
                }
            }
        }
        if candidates.is_empty() {
            self.secrets.check_password(password, None).await;
        }
        let count = candidates.len();
        let mut opened = Vec::new();
        for candidate in candidates {
            let hash = Some(candidate.hash.as_str());
            if self.secrets.check_password(password, hash).await {
                opened.push(candidate);
            }
        }
        if opened.iter().any(|one| one.is_wanted) {
            self.revoke_ticket(&attempt).await?;
        }
        if let Some(guess) = guess.filter(|_| opened.len() == count) {
            self.revoke_ticket(&guess).await?;
        }
        Ok(opened)
    }
}

/// The hash of a membership's password. One that was accepted under format 1 of the database has
/// none of its own, and uses the one that is kept under its address.
pub(super) async fn hash_of(tx: &dyn AccountsTx, member: &Membership) -> Result<Option<String>> {
    if !member.accepted {
        return Ok(None);
    }
    match tx.password_hash(&key_of(member)).await? {
        Some(own) => Ok(Some(own).filter(|hash| !hash.is_empty())),
        None => tx.password_hash(&member.email).await,
    }
}

/// `None` is stored as an empty hash, so that [`hash_of`] does not look under the address.
pub(super) async fn set_hash(
    tx: &dyn AccountsTx,
    member: &Membership,
    hash: Option<&str>,
) -> Result<()> {
    tx.set_password_hash(&key_of(member), Some(hash.unwrap_or_default()))
        .await
}

/// Sets or clears a password on someone else's word, and ends the sessions and links in that org.
pub(super) async fn reset(
    tx: &dyn AccountsTx,
    member: &Membership,
    hash: Option<&str>,
) -> Result<()> {
    end_tickets(tx, &member.email, |ticket| ticket.org == member.org).await?;
    set_hash(tx, member, hash).await
}

pub(super) fn digest_of(hash: &str) -> Digest {
    Digest::of(hash.as_bytes())
}

fn key_of(member: &Membership) -> String {
    format!("{} {}", member.org, member.email)
}

fn wrong_password() -> Error {
    Error::unauthenticated("the email or the password is wrong")
}
