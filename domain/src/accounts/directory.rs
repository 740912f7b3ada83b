//! The ports for storing accounts and for making secrets. They hold no business rules.

use async_trait::async_trait;

use super::access::{AccessRecords, Bearer, CredentialDetails, NoAccessRecords};
use crate::Result;
use crate::library::{Caller, Event, Member, Org, Role, Stage};
use crate::model::{Digest, Name};

/// The store of orgs, members, credentials and tickets.
#[async_trait]
pub trait Directory: Send + Sync {
    /// Seconds since the Unix epoch.
    fn now(&self) -> i64;
    /// Finds a credential by its prefix, with its org and member. This is one query, because every
    /// request needs it.
    async fn bearer(&self, prefix: &str) -> Result<Option<(Credential, Org, Option<Membership>)>>;
    /// Records that the credential with this prefix was used just now.
    async fn note_use(&self, prefix: &str) -> Result<()>;
    /// The embedded library's person.
    async fn local(&self) -> Result<Option<Caller>>;
    /// Finds an unexpired ticket by its digest. Returns it with its org and, if there is one, that
    /// org's current member with the ticket's email.
    async fn holder(&self, digest: &Digest) -> Result<Option<(Ticket, Org, Option<Membership>)>>;
    /// Begins a transaction, once no one else is changing accounts. Dropping it without a commit
    /// undoes its changes.
    async fn begin(&self) -> Result<Box<dyn AccountsTx>>;

    /// Like [`Self::bearer`], for many prefixes and with each credential's details.
    #[doc(hidden)]
    async fn bearers(&self, prefixes: &[&str]) -> Result<Vec<Bearer>> {
        let mut found = Vec::new();
        for prefix in prefixes {
            if let Some((credential, org, member)) = self.bearer(prefix).await? {
                let details = CredentialDetails::default();
                found.push(Bearer::new(credential, details, org, member));
            }
        }
        Ok(found)
    }
    /// For reads that need no transaction.
    #[doc(hidden)]
    fn access(&self) -> Box<dyn AccessRecords + '_> {
        Box::new(NoAccessRecords)
    }
}

/// A transaction on the [`Directory`].
#[async_trait]
pub trait AccountsTx: Send + Sync {
    fn now(&self) -> i64;
    async fn orgs(&self) -> Result<Vec<Org>>;
    async fn add_org(&self, slug: &Name, library_id: &str) -> Result<Org>;
    async fn rename_org(&self, org: i64, slug: &Name) -> Result<()>;
    /// Returns the org's members, including those who were removed.
    async fn members(&self, org: i64) -> Result<Vec<Membership>>;
    /// Returns this person's memberships in all orgs.
    async fn memberships(&self, email: &str) -> Result<Vec<Membership>>;
    /// Adds the member if its id is 0, and otherwise updates it.
    async fn put_member(&self, member: &Membership) -> Result<()>;
    async fn credentials(&self, org: i64) -> Result<Vec<Credential>>;
    async fn put_credential(&self, credential: &Credential) -> Result<()>;
    /// A password is kept under an org's id and an address, with a space between them, or else
    /// under the address alone.
    async fn password_hash(&self, email: &str) -> Result<Option<String>>;
    async fn set_password_hash(&self, email: &str, hash: Option<&str>) -> Result<()>;
    /// Returns this person's unexpired tickets.
    async fn tickets(&self, email: &str) -> Result<Vec<Ticket>>;
    async fn add_ticket(&self, ticket: &Ticket) -> Result<()>;
    /// Removes a ticket, and returns whether it existed.
    async fn remove_ticket(&self, digest: &Digest) -> Result<bool>;
    /// A value that every replica shares. `fresh` is stored if there is none yet.
    async fn shared_secret(&self, name: &str, fresh: &str) -> Result<String>;
    async fn log(&self, org: i64, event: &Event) -> Result<()>;
    async fn commit(self: Box<Self>) -> Result<()>;

    #[doc(hidden)]
    fn access(&self) -> Box<dyn AccessRecords + '_> {
        Box::new(NoAccessRecords)
    }
}

/// Makes random secrets, and hashes and checks passwords.
#[async_trait]
pub trait Secrets: Send + Sync {
    /// That many random bytes, in hexadecimal.
    fn random(&self, bytes: usize) -> String;
    async fn hash_password(&self, password: &str) -> Result<String>;
    /// Whether the password matches the hash. It takes as long with no hash as with one, so that
    /// timing does not reveal which accounts exist.
    async fn check_password(&self, password: &str, hash: Option<&str>) -> bool;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Membership {
    pub id: i64,
    pub org: i64,
    pub email: String,
    pub role: Role,
    /// Changes with every write to this member's own config.
    pub stamp: i64,
    /// Whether this is the embedded library's person.
    pub local: bool,
    /// Whether they have ever signed in to this org.
    pub accepted: bool,
    /// Whether they were removed from the org. Their config is kept, but no one can read it.
    pub departed: bool,
}

/// An org key or, if `member` is set, a personal token.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Credential {
    pub prefix: String,
    pub digest: Digest,
    pub org: i64,
    pub member: Option<i64>,
    pub label: String,
    pub read_only: bool,
    pub stage: Stage,
    pub created_at: i64,
    pub last_used_at: Option<i64>,
    pub revoked: bool,
}

/// A short-lived secret, such as an invitation or a session. Only its digest is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub digest: Digest,
    pub purpose: Purpose,
    pub org: i64,
    pub email: String,
    pub role: Role,
    pub expires_at: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Purpose {
    Invitation,
    SignInLink,
    Session,
    /// One attempt at a password or a code, kept for rate limiting.
    Attempt,
}

impl Membership {
    pub(super) fn new(org: i64, email: &str, role: Role) -> Self {
        Self {
            id: 0,
            org,
            email: email.into(),
            role,
            stamp: 0,
            local: false,
            accepted: false,
            departed: false,
        }
    }

    /// Whether this is a current manager, other than the embedded library's person.
    pub(super) fn is_manager(&self) -> bool {
        self.role == Role::Manager && !self.departed && self.email != super::LOCAL
    }
}

impl From<Membership> for Member {
    fn from(
        Membership {
            id,
            email,
            role,
            stamp,
            ..
        }: Membership,
    ) -> Self {
        Self {
            id,
            email,
            role,
            stamp,
        }
    }
}
