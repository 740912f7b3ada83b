//! An org's sign-in policy: whether it takes passwords, and which domains may join.

use std::fmt;
use std::str::FromStr;

use super::{Accounts, AuditedTx, Authority, SignInMethod, SignInPolicy};
use crate::model::{Digest, Name};
use crate::{Error, Result, text};

/// The part of an address after its `@`, in lower case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domain(String);

impl Accounts {
    #[doc(hidden)]
    pub async fn sign_in_policy(&self, authority: Authority<'_>) -> Result<SignInPolicy> {
        let audited = self.manage(authority, "see how people sign in").await?;
        audited.tx.access().policy(audited.org.id).await
    }

    /// Turns an org's passwords on or off, as an admin.
    #[doc(hidden)]
    pub async fn allow_passwords(&self, org: &Name, are_allowed: bool) -> Result<()> {
        let audited = self
            .manage(Authority::Admin(org), "change how people sign in")
            .await?;
        audited.allow_passwords(are_allowed).await
    }

    /// Turns passwords on or off in the org of a manager's session. To turn them off, that session
    /// must come from single sign-on, which shows that the org is not locking itself out.
    #[doc(hidden)]
    pub async fn allow_passwords_in_session(&self, session: &str, are_allowed: bool) -> Result<()> {
        let caller = self.resume(session).await?;
        let audited = self
            .manage(Authority::Caller(&caller), "change how people sign in")
            .await?;
        let digest = Digest::of(session.as_bytes());
        let method = audited.tx.access().ticket_details(&digest).await?.method;
        if !are_allowed && method != SignInMethod::SingleSignOn {
            return Err(Error::conflict("turning passwords off could lock you out")
                .hint("sign in with single sign-on first"));
        }
        audited.allow_passwords(are_allowed).await
    }

    /// Lists a domain for an org, or takes it off the list. Only an admin may, since nothing shows
    /// that a manager's company owns it.
    #[doc(hidden)]
    pub async fn list_domain(&self, org: &Name, domain: &Domain, is_listed: bool) -> Result<()> {
        let audited = self.manage(Authority::Admin(org), "list a domain").await?;
        let mut policy = audited.tx.access().policy(audited.org.id).await?;
        let (action, detail) = match (is_listed, policy.domains.contains(&domain.0)) {
            (true, true) => return Ok(()),
            (false, false) => {
                return Err(Error::not_found(format!("{org} does not list {domain}")));
            }
            (true, false) => {
                policy.domains.push(domain.0.clone());
                ("add_domain", format!("Let addresses at {domain} join"))
            }
            (false, true) => {
                policy.domains.retain(|other| *other != domain.0);
                let detail = format!("Stopped addresses at {domain} from joining");
                ("remove_domain", detail)
            }
        };
        audited.set_policy(&policy, action, detail).await
    }
}

impl AuditedTx {
    async fn allow_passwords(self, are_allowed: bool) -> Result<()> {
        let mut policy = self.tx.access().policy(self.org.id).await?;
        if policy.refuses_passwords != are_allowed {
            return Ok(());
        }
        policy.refuses_passwords = !are_allowed;
        let detail = format!(
            "Turned passwords {}",
            if are_allowed { "on" } else { "off" }
        );
        self.set_policy(&policy, "passwords", detail).await
    }

    async fn set_policy(self, policy: &SignInPolicy, action: &str, detail: String) -> Result<()> {
        self.tx.access().set_policy(self.org.id, policy).await?;
        self.finish(action, detail).await
    }
}

impl FromStr for Domain {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let domain = typed.trim().trim_start_matches('@').to_ascii_lowercase();
        let is_label = |label: &str| {
            !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
        };
        if domain.len() > 253 || !domain.split('.').all(is_label) {
            return Err(Error::invalid(format!(
                "{:?} is not one exact domain, such as example.com",
                text::excerpt(typed, 60)
            )));
        }
        Ok(Self(domain))
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(super) fn passwords_are_off(org: &Name) -> Error {
    Error::denied(format!("{org} has turned passwords off")).hint("use single sign-on")
}
