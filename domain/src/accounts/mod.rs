//! Orgs, members and credentials: who a caller is, and who may change that.

mod access;
mod authentication;
mod credentials;
mod device;
mod directory;
mod invitations;
mod issuer;
mod jobs;
mod lifetime;
mod members;
mod passwords;
mod policy;
mod sessions;
mod single_sign_on;
mod tickets;
mod trusts;

use std::str::FromStr;
use std::sync::Arc;

use crate::library::{Actor, Caller, Event, Org, Role};
use crate::model::Name;
use crate::{Error, NextStep, Result};

pub use credentials::{KEY_START, KeyTerms, TOKEN_START};
pub use directory::{AccountsTx, Credential, Directory, Membership, Purpose, Secrets, Ticket};
pub use invitations::Invitation;
pub use issuer::Issuer;
pub use lifetime::Lifetime;
pub use members::Enrolment;
pub use sessions::{SESSION_SECONDS, Session};

// Only Flicker's own store, server and command use these.
#[doc(hidden)]
pub use self::{
    access::{
        AccessRecords, Bearer, CredentialDetails, DeviceRequest, SignInMethod, SignInPolicy,
        TicketDetails, Trust,
    },
    authentication::Admission,
    credentials::ListedCredential,
    device::{DEVICE_SECONDS, DeviceCodes},
    invitations::{OpenInvitation, Proof},
    issuer::is_loopback,
    jobs::{Claims, Signatures},
    members::Removal,
    policy::Domain,
    sessions::SessionView,
    single_sign_on::Vouched,
    trusts::{ClaimPattern, TrustTerms},
};

/// The embedded library's org, and what its one person is called until someone claims their config.
pub const LOCAL: &str = "local";

/// How the audit trail names someone who acts on the database directly.
const ADMIN: &str = "admin";

/// The use cases for orgs, members, credentials and sign-in, each with its authorization.
#[derive(Clone)]
pub struct Accounts {
    directory: Arc<dyn Directory>,
    secrets: Arc<dyn Secrets>,
}

/// Who is asking to change an org's members or keys.
#[derive(Clone, Copy)]
pub enum Authority<'a> {
    /// An operator with direct access to the database, acting on the named org.
    Admin(&'a Name),
    /// Someone who is signed in. No key or token is ever enough.
    Caller(&'a Caller),
}

/// An email address in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Email(String);

/// A transaction on one org's accounts. [`Self::finish`] logs the change and commits it.
struct AuditedTx {
    tx: Box<dyn AccountsTx>,
    org: Org,
    actor: String,
}

impl Accounts {
    /// Seconds since the Unix epoch, by the directory's clock.
    #[doc(hidden)]
    pub fn now(&self) -> i64 {
        self.directory.now()
    }

    pub fn new(directory: Arc<dyn Directory>, secrets: Arc<dyn Secrets>) -> Self {
        Self { directory, secrets }
    }

    /// Returns the embedded library's one person, creating them and their org on first use.
    pub async fn local(&self) -> Result<Caller> {
        if let Some(caller) = self.directory.local().await? {
            return Ok(caller);
        }
        let tx = self.directory.begin().await?;
        let mut orgs = tx.orgs().await?;
        let mut has_local_person = false;
        for org in &orgs {
            has_local_person |= tx.members(org.id).await?.iter().any(|member| member.local);
        }
        if !has_local_person {
            orgs.retain(|org| org.slug == *LOCAL);
            let org = match orgs.pop() {
                Some(org) => org,
                None => {
                    tx.add_org(&LOCAL.parse()?, &self.secrets.random(16))
                        .await?
                }
            };
            tx.put_member(&Membership {
                local: true,
                ..Membership::new(org.id, LOCAL, Role::Manager)
            })
            .await?;
        }
        tx.commit().await?;
        self.directory
            .local()
            .await?
            .ok_or_else(|| Error::failed("the embedded library has no person"))
    }

    /// Creates the org. Returns `false` if it already exists.
    pub async fn create_org(&self, slug: &Name) -> Result<bool> {
        let tx = self.directory.begin().await?;
        if tx.orgs().await?.iter().any(|org| org.slug == *slug) {
            return Ok(false);
        }
        let org = tx.add_org(slug, &self.secrets.random(16)).await?;
        AuditedTx {
            tx,
            org,
            actor: ADMIN.into(),
        }
        .finish("create_org", format!("Created org {slug}"))
        .await?;
        Ok(true)
    }

    pub async fn rename_org(&self, old: &Name, new: &Name) -> Result<()> {
        let audited = self.manage(Authority::Admin(old), "rename an org").await?;
        if old != new && audited.tx.orgs().await?.iter().any(|org| org.slug == *new) {
            return Err(Error::conflict(format!(
                "there already is an org named {new}"
            )));
        }
        audited.tx.rename_org(audited.org.id, new).await?;
        audited
            .finish("rename_org", format!("Renamed org {old} to {new}"))
            .await
    }

    /// Begins a transaction for an admin or a signed-in manager, and refuses anyone else. `what`
    /// completes the refusal "only a manager can …".
    async fn manage(&self, authority: Authority<'_>, what: &str) -> Result<AuditedTx> {
        let caller = match authority {
            Authority::Caller(caller) => caller,
            Authority::Admin(slug) => {
                let tx = self.directory.begin().await?;
                let org = tx.orgs().await?.into_iter().find(|org| org.slug == *slug);
                let missing = || {
                    Error::not_found(format!("there is no org named {slug}"))
                        .remedy(NextStep::CreateOrg.on(slug))
                };
                return Ok(AuditedTx {
                    tx,
                    org: org.ok_or_else(missing)?,
                    actor: ADMIN.into(),
                });
            }
        };
        caller.must_manage(what)?;
        self.act_as(caller).await
    }

    /// Begins a transaction for a signed-in person of any role. Keys and tokens are refused.
    async fn act_as(&self, caller: &Caller) -> Result<AuditedTx> {
        if !matches!(caller.actor, Actor::Person(_)) {
            return Err(Error::denied(
                "members, keys, tokens and stages are managed by people who are signed in",
            ));
        }
        Ok(AuditedTx {
            tx: self.directory.begin().await?,
            org: caller.org.clone(),
            actor: caller.name().to_owned(),
        })
    }
}

impl AuditedTx {
    /// Adds an event to the audit trail, and commits.
    async fn finish(self, action: &str, detail: String) -> Result<()> {
        log(&*self.tx, self.org.id, &self.actor, action, detail).await?;
        self.tx.commit().await
    }

    /// Finds the current member with this email. A member who was removed is not found.
    async fn member(&self, email: &str) -> Result<Membership> {
        let found = self
            .tx
            .members(self.org.id)
            .await?
            .into_iter()
            .find(|member| member.email == email && !member.departed);
        found.ok_or_else(|| {
            Error::not_found(format!("{email} is not a member of {}", self.org.slug)).remedy(
                NextStep::AddMember
                    .on(&self.org.slug)
                    .with(crate::text::shell_word(email)),
            )
        })
    }
}

/// Adds an event to an org's audit trail.
async fn log(
    tx: &dyn AccountsTx,
    org: i64,
    actor: &str,
    action: &str,
    detail: String,
) -> Result<()> {
    let event = Event {
        at: tx.now(),
        actor: actor.into(),
        action: action.into(),
        detail,
    };
    tx.log(org, &event).await
}

impl Email {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Email {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let email = typed.trim().to_lowercase();
        let has_name_and_host = email.split_once('@').is_some_and(|(name, host)| {
            !name.is_empty() && !host.is_empty() && !host.contains('@')
        });
        if has_name_and_host
            && email.len() <= 254
            && !email.contains(|c: char| c.is_whitespace() || c.is_control())
        {
            Ok(Self(email))
        } else {
            Err(Error::invalid(format!(
                "{:?} is not an email address",
                crate::text::excerpt(typed, 60)
            )))
        }
    }
}

impl std::fmt::Display for Email {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

// Programs that were written against the first release use this name.
pub use self::AccountsTx as Register;
