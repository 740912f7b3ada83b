//! The ports behind accounts. They keep records and decide nothing.

use async_trait::async_trait;

use crate::Result;
use crate::library::{Caller, Event, Member, Org, Role, Stage};
use crate::model::{Digest, Name};

#[async_trait]
pub trait Directory: Send + Sync {
    /// Seconds since the Unix epoch.
    fn now(&self) -> i64;
    /// A credential with its org and member, in one query, since every request asks.
    async fn bearer(&self, prefix: &str) -> Result<Option<(Credential, Org, Option<Membership>)>>;
    async fn note_use(&self, prefix: &str) -> Result<()>;
    /// The embedded library's person.
    async fn local(&self) -> Result<Option<Caller>>;
    /// A ticket that has not expired, with its org and that org's present member of the ticket's
    /// email.
    async fn group(&self, digest: &Digest) -> Result<Option<(Ticket, Org, Option<Membership>)>>;
    /// Waits until no one else is changing accounts. Dropping the register undoes its changes.
    async fn begin(&self) -> Result<Box<dyn AccountsTx>>;
}

#[async_trait]
pub trait AccountsTx: Send + Sync {
    fn now(&self) -> i64;
    async fn orgs(&self) -> Result<Vec<Org>>;
    async fn add_org(&self, slug: &Name, library_id: &str) -> Result<Org>;
    async fn rename_org(&self, org: i64, slug: &Name) -> Result<()>;
    /// The departed too.
    async fn members(&self, org: i64) -> Result<Vec<Membership>>;
    async fn memberships(&self, email: &str) -> Result<Vec<Membership>>;
    /// Adds it if its id is 0.
    async fn put_member(&self, member: &Membership) -> Result<()>;
    async fn credentials(&self, org: i64) -> Result<Vec<Credential>>;
    async fn put_credential(&self, credential: &Credential) -> Result<()>;
    async fn password_hash(&self, email: &str) -> Result<Option<String>>;
    async fn set_password_hash(&self, email: &str, hash: Option<&str>) -> Result<()>;
    /// Those that have not expired.
    async fn tickets(&self, email: &str) -> Result<Vec<Ticket>>;
    async fn add_ticket(&self, ticket: &Ticket) -> Result<()>;
    /// Returns whether it was there.
    async fn remove_ticket(&self, digest: &Digest) -> Result<bool>;
    /// A value that every replica shares. `fresh` is stored if there is none yet.
    async fn shared_secret(&self, name: &str, fresh: &str) -> Result<String>;
    async fn log(&self, org: i64, event: &Event) -> Result<()>;
    async fn commit(self: Box<Self>) -> Result<()>;
}

#[async_trait]
pub trait Secrets: Send + Sync {
    /// That many random bytes, in hexadecimal.
    fn random(&self, bytes: usize) -> String;
    async fn hash_password(&self, password: &str) -> Result<String>;
    /// Takes as long with no hash as with one.
    async fn check_password(&self, password: &str, hash: Option<&str>) -> bool;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Membership {
    pub id: i64,
    pub org: i64,
    pub email: String,
    pub role: Role,
    pub stamp: i64,
    /// The person of the embedded library.
    pub local: bool,
    /// Whether they have followed this org's invitation, without which their password does not open
    /// it.
    pub accepted: bool,
    /// Removed. Their config is kept, out of everyone's reach.
    pub departed: bool,
}

/// An org key, or with a member, a personal token.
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

/// A short-lived secret, known by its digest.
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
    /// One try at a password.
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
