//! Issuing, finding and ending tickets, and limiting guesses at a secret that a person types.

use super::{Accounts, AccountsTx, Membership, Purpose, Ticket, TicketDetails};
use crate::library::{Org, Role};
use crate::model::{DAY_SECONDS, Digest};
use crate::{Error, ErrorKind, Result};

/// How many failed attempts are allowed within `ATTEMPT_SECONDS`.
const MAX_ATTEMPTS: usize = 5;
const ATTEMPT_SECONDS: i64 = 5 * 60;

pub(super) struct NewTicket<'a> {
    pub(super) purpose: Purpose,
    pub(super) org: i64,
    pub(super) email: &'a str,
    pub(super) role: Role,
    pub(super) seconds: i64,
    pub(super) details: TicketDetails,
}

impl Accounts {
    /// Stores a ticket, and returns its secret.
    pub(super) async fn ticket(&self, tx: &dyn AccountsTx, new: NewTicket<'_>) -> Result<String> {
        let secret = self.secrets.random(24);
        let digest = Digest::of(secret.as_bytes());
        tx.add_ticket(&Ticket {
            digest,
            purpose: new.purpose,
            org: new.org,
            email: new.email.into(),
            role: new.role,
            expires_at: tx.now() + new.seconds,
        })
        .await?;
        if new.details != TicketDetails::default() {
            tx.access()
                .set_ticket_details(&digest, &new.details)
                .await?;
        }
        Ok(secret)
    }

    /// Finds an unexpired ticket for this purpose, with its org and the current member that it
    /// names, if any.
    pub(super) async fn find_ticket(
        &self,
        secret: &str,
        purpose: Purpose,
    ) -> Result<(Ticket, Org, Option<Membership>)> {
        let digest = Digest::of(secret.as_bytes());
        let found = self.directory.holder(&digest).await?;
        found
            .filter(|(ticket, ..)| ticket.purpose == purpose)
            .ok_or_else(link_used_or_expired)
    }

    pub(super) async fn revoke_ticket(&self, secret: &str) -> Result<()> {
        let tx = self.directory.begin().await?;
        tx.remove_ticket(&Digest::of(secret.as_bytes())).await?;
        tx.commit().await
    }

    /// A value for a form that must not take effect twice.
    #[doc(hidden)]
    pub fn nonce(&self) -> String {
        self.secrets.random(16)
    }

    /// Returns whether this is the first use of a nonce within a day.
    #[doc(hidden)]
    pub async fn use_nonce(&self, nonce: &str) -> Result<bool> {
        let digest = Digest::of(format!("nonce {nonce}").as_bytes());
        let tx = self.directory.begin().await?;
        if tx.remove_ticket(&digest).await? {
            // Dropping the transaction puts the ticket back.
            return Ok(false);
        }
        tx.add_ticket(&Ticket {
            digest,
            purpose: Purpose::Attempt,
            org: 0,
            email: "nonce".into(),
            role: Role::Member,
            expires_at: tx.now() + DAY_SECONDS,
        })
        .await?;
        tx.commit().await?;
        Ok(true)
    }

    /// Counts an attempt against `key`, or refuses if there were too many. It is stored before the
    /// guess is compared, so that parallel attempts count too. Revoking the returned ticket takes
    /// the attempt back.
    pub(super) async fn count_attempt(&self, key: &str) -> Result<String> {
        let tx = self.directory.begin().await?;
        let mut attempts = tx.tickets(key).await?;
        attempts.retain(|ticket| ticket.purpose == Purpose::Attempt);
        if attempts.len() >= MAX_ATTEMPTS {
            let message = "there were too many failed attempts to sign in";
            return Err(Error::new(ErrorKind::RateLimited, message).hint("wait five minutes"));
        }
        let attempt = NewTicket {
            purpose: Purpose::Attempt,
            org: 0,
            email: key,
            role: Role::Member,
            seconds: ATTEMPT_SECONDS,
            details: TicketDetails::default(),
        };
        let attempt = self.ticket(&*tx, attempt).await?;
        tx.commit().await?;
        Ok(attempt)
    }
}

/// Removes this person's tickets for which `is_ended` holds, and returns how many there were.
pub(super) async fn end_tickets(
    tx: &dyn AccountsTx,
    email: &str,
    is_ended: impl Fn(&Ticket) -> bool,
) -> Result<usize> {
    let mut tickets = tx.tickets(email).await?;
    tickets.retain(is_ended);
    for ticket in &tickets {
        tx.remove_ticket(&ticket.digest).await?;
    }
    Ok(tickets.len())
}

/// Voids the invitations of this person to this org, and returns how many there were.
pub(super) async fn void_invitations(tx: &dyn AccountsTx, org: i64, email: &str) -> Result<usize> {
    end_tickets(tx, email, |ticket| {
        ticket.org == org && ticket.purpose == Purpose::Invitation
    })
    .await
}

pub(super) fn link_used_or_expired() -> Error {
    Error::not_found("this link has been used, or has expired").hint("ask for a new one")
}
