//! The port for what decides access beyond a secret: expiry, how a session signed in, an org's
//! sign-in policy, and trusted CI jobs. It holds no business rules.

use std::collections::BTreeMap;

use async_trait::async_trait;

use super::{Credential, Membership, Ticket};
use crate::library::Org;
use crate::model::Digest;
use crate::{Error, Result};

/// Every method has a default, so that a [`super::Directory`] which stores none of this keeps
/// working. A write that would be unsafe to drop fails by default.
#[async_trait]
pub trait AccessRecords: Send + Sync {
    /// The details of an org's credentials, by prefix.
    async fn credential_details(&self, _org: i64) -> Result<BTreeMap<String, CredentialDetails>> {
        Ok(BTreeMap::new())
    }
    async fn set_credential_details(
        &self,
        _prefix: &str,
        details: &CredentialDetails,
    ) -> Result<()> {
        match details.expires_at {
            Some(_) => Err(unsupported()),
            None => Ok(()),
        }
    }

    async fn ticket_details(&self, _digest: &Digest) -> Result<TicketDetails> {
        Ok(TicketDetails::default())
    }
    async fn set_ticket_details(&self, _digest: &Digest, details: &TicketDetails) -> Result<()> {
        if details.is_reset {
            return Err(unsupported());
        }
        Ok(())
    }
    /// An org's unexpired invitations.
    async fn invitations(&self, _org: i64) -> Result<Vec<(Ticket, TicketDetails)>> {
        Ok(Vec::new())
    }
    /// Whether this member has entries or assignments of their own.
    async fn has_own_config(&self, _member: i64) -> Result<bool> {
        Ok(true)
    }
    /// Whether a current membership's password was chosen by whoever held a manager's link, with
    /// nothing to show that the address is theirs.
    async fn is_unverified(&self, _org: i64, _email: &str) -> Result<bool> {
        Ok(false)
    }
    async fn set_unverified(&self, _org: i64, _email: &str, _is_unverified: bool) -> Result<()> {
        Ok(())
    }

    async fn policy(&self, _org: i64) -> Result<SignInPolicy> {
        Ok(SignInPolicy::default())
    }
    async fn set_policy(&self, _org: i64, _policy: &SignInPolicy) -> Result<()> {
        Err(unsupported())
    }
    /// The orgs whose policy lists exactly this domain.
    async fn orgs_with_domain(&self, _domain: &str) -> Result<Vec<i64>> {
        Ok(Vec::new())
    }

    /// The address that is bound to this subject.
    async fn bound_email(&self, _issuer: &str, _subject: &str) -> Result<Option<String>> {
        Ok(None)
    }
    async fn is_bound(&self, _email: &str) -> Result<bool> {
        Ok(false)
    }
    async fn bind(&self, _email: &str, _issuer: &str, _subject: &str) -> Result<()> {
        Err(unsupported())
    }
    async fn unbind(&self, _email: &str) -> Result<()> {
        Ok(())
    }

    /// Finds an unexpired request by the digest of its secret.
    async fn device_request(&self, _digest: &str) -> Result<Option<DeviceRequest>> {
        Ok(None)
    }
    /// Finds an unexpired request by its code.
    async fn device_request_with_code(&self, _code: &str) -> Result<Option<DeviceRequest>> {
        Ok(None)
    }
    /// Adds the request, or replaces the one with its digest.
    async fn put_device_request(&self, _request: &DeviceRequest) -> Result<()> {
        Err(unsupported())
    }
    /// Removes a request, and returns whether it existed.
    async fn remove_device_request(&self, _digest: &str) -> Result<bool> {
        Ok(false)
    }

    async fn trusts(&self, _org: i64) -> Result<Vec<Trust>> {
        Ok(Vec::new())
    }
    /// The trusts of every org that name one of these issuers.
    async fn trusts_of_issuers(&self, _issuers: &[&str]) -> Result<Vec<(Trust, Org)>> {
        Ok(Vec::new())
    }
    /// Adds the trust, and returns its id.
    async fn add_trust(&self, _trust: &Trust) -> Result<i64> {
        Err(unsupported())
    }
    async fn remove_trust(&self, _id: i64) -> Result<()> {
        Ok(())
    }
}

pub(super) struct NoAccessRecords;

impl AccessRecords for NoAccessRecords {}

/// A credential, with everything that decides whether it is still good.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bearer {
    pub credential: Credential,
    pub details: CredentialDetails,
    pub org: Org,
    pub member: Option<Membership>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CredentialDetails {
    pub expires_at: Option<i64>,
    /// An address, or `admin`. It is empty if that is not known.
    pub created_by: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TicketDetails {
    /// The manager who issued an invitation. An admin's has none.
    pub issued_by: Option<String>,
    /// Whether an invitation replaces the password of someone who is a member already.
    pub is_reset: bool,
    /// How a session signed in. An invitation has `Link` if it signs a manager in by itself.
    pub method: SignInMethod,
    /// The digests of the password hashes that a session's password matched. It may switch to an
    /// org for as long as its membership there has one of them.
    pub matched: Vec<Digest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum SignInMethod {
    #[default]
    Password,
    SingleSignOn,
    /// A link from someone who has the database.
    Link,
}

/// How people get into an org.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignInPolicy {
    pub refuses_passwords: bool,
    /// Single sign-on makes a member of anyone with a verified address at one of these.
    pub domains: Vec<String>,
}

/// A command line's request for a personal token, which a person answers in a browser.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceRequest {
    /// The digest of the secret that only the command line knows.
    pub digest: String,
    /// What the person types, in capitals and without its hyphen.
    pub code: String,
    pub label: String,
    /// The network address that the request came from.
    pub origin: String,
    /// The slug of the org that the token must be for.
    pub wanted_org: Option<String>,
    pub token_seconds: i64,
    pub expires_at: i64,
    /// The org and the member, by id, once someone has approved.
    pub approved_by: Option<(i64, i64)>,
}

/// Lets the CI jobs whose tokens match act as a key of an org.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trust {
    pub id: i64,
    pub org: i64,
    /// It has no slash at its end.
    pub issuer: String,
    pub audience: String,
    /// A pattern for each claim's name. `*` is the only wildcard.
    pub claims: BTreeMap<String, String>,
    pub may_write: bool,
}

impl Bearer {
    pub fn new(
        credential: Credential,
        details: CredentialDetails,
        org: Org,
        member: Option<Membership>,
    ) -> Self {
        Self {
            credential,
            details,
            org,
            member,
        }
    }
}

fn unsupported() -> Error {
    Error::conflict("this store of accounts cannot keep that")
}
