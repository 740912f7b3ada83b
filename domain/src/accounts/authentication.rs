//! Deciding who a key or a token stands for, and whether it still does.

use std::collections::BTreeMap;

use super::{Accounts, Bearer, Credential};
use crate::library::{Actor, Caller};
use crate::model::{DAY_SECONDS, Digest};
use crate::{Error, NextStep, Result, text};

/// The least time between two records of a credential's use. Recording every use would turn each
/// read into a write.
const LAST_USE_SECONDS: i64 = 60;
const WARNING_SECONDS: i64 = 7 * DAY_SECONDS;

/// An authenticated caller, with what is needed to check them again without their secret.
#[derive(Clone, Debug)]
pub struct Admission {
    pub(super) caller: Caller,
    pub(super) expires_at: Option<i64>,
    pub(super) grounds: Grounds,
}

#[derive(Clone, Debug)]
pub(super) enum Grounds {
    Credential { prefix: String },
    Trust { id: i64, issuer: String },
}

impl Accounts {
    /// Returns the caller that a key or token stands for. Revocation, expiry and membership are
    /// checked on every call.
    pub async fn authenticate(&self, secret: &str) -> Result<Caller> {
        Ok(self.admit(secret).await?.caller)
    }

    /// Like [`Self::authenticate`], for a caller that is to be warned of expiry or checked again.
    #[doc(hidden)]
    pub async fn admit(&self, secret: &str) -> Result<Admission> {
        let prefix = Credential::prefix_of(secret).ok_or_else(unknown)?;
        let bearer = self.directory.bearers(&[prefix]).await?.pop();
        let bearer = bearer
            .filter(|bearer| bearer.credential.digest == Digest::of(secret.as_bytes()))
            .ok_or_else(unknown)?;
        let caller = self.caller_of(&bearer)?;
        let last_used_at = bearer.credential.last_used_at;
        if last_used_at.is_none_or(|at| self.now() - at >= LAST_USE_SECONDS) {
            self.directory.note_use(prefix).await?;
        }
        Ok(Admission {
            caller,
            expires_at: bearer.details.expires_at,
            grounds: Grounds::Credential {
                prefix: prefix.to_owned(),
            },
        })
    }

    /// Checks earlier admissions again, in at most two reads, however many they are. Returns each
    /// caller as they are now, in the same order.
    #[doc(hidden)]
    pub async fn readmit(&self, admissions: &[Admission]) -> Result<Vec<Result<Caller>>> {
        let (mut prefixes, mut issuers) = (Vec::new(), Vec::new());
        for admission in admissions {
            match &admission.grounds {
                Grounds::Credential { prefix } => prefixes.push(prefix.as_str()),
                Grounds::Trust { issuer, .. } => issuers.push(issuer.as_str()),
            }
        }
        for names in [&mut prefixes, &mut issuers] {
            names.sort_unstable();
            names.dedup();
        }
        let mut bearers = BTreeMap::new();
        for bearer in self.directory.bearers(&prefixes).await? {
            bearers.insert(bearer.credential.prefix.clone(), bearer);
        }
        let mut orgs_by_trust = BTreeMap::new();
        for (trust, org) in self.directory.access().trusts_of_issuers(&issuers).await? {
            orgs_by_trust.insert(trust.id, org);
        }

        let check = |admission: &Admission| match &admission.grounds {
            Grounds::Credential { prefix } => {
                self.caller_of(bearers.get(prefix).ok_or_else(unknown)?)
            }
            Grounds::Trust { id, .. } => {
                self.refuse_expired_job(admission.expires_at)?;
                let removed = || Error::unauthenticated("the trust in this job was removed");
                Ok(Caller {
                    org: orgs_by_trust.get(id).ok_or_else(removed)?.clone(),
                    actor: admission.caller.actor.clone(),
                })
            }
        };
        Ok(admissions.iter().map(check).collect())
    }

    fn caller_of(&self, bearer: &Bearer) -> Result<Caller> {
        let credential = &bearer.credential;
        let actor = match (credential.member, &bearer.member) {
            _ if credential.revoked => return Err(unknown()),
            (None, _) => Actor::Key {
                prefix: credential.prefix.clone(),
                read_only: credential.read_only,
                stage: credential.stage,
            },
            (Some(_), Some(member)) if !member.departed => Actor::Token(member.clone().into()),
            (Some(_), _) => return Err(unknown()),
        };
        if let Some(at) = bearer.details.expires_at.filter(|at| *at <= self.now()) {
            let (prefix, at) = (&credential.prefix, text::timestamp(at));
            let next = match actor {
                Actor::Key { .. } => NextStep::StoreKey.tail(" to store a new key"),
                _ => NextStep::SignInOnWeb.tail(" for a new token"),
            };
            return Err(Error::unauthenticated(format!("{prefix} expired at {at}")).remedy(next));
        }
        Ok(Caller {
            org: bearer.org.clone(),
            actor,
        })
    }
}

impl Admission {
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// What to tell the holder of a key or a token in its last week. A job's token always has
    /// minutes to live, so it gets no warning.
    pub fn warning(&self, now: i64) -> Option<String> {
        let Grounds::Credential { prefix } = &self.grounds else {
            return None;
        };
        let at = self.expires_at.filter(|at| at - now <= WARNING_SECONDS)?;
        Some(format!("{prefix} expires at {}", text::timestamp(at)))
    }
}

fn unknown() -> Error {
    Error::unauthenticated("the server does not know this credential, or it was revoked")
        .remedy(NextStep::StoreKey.tail(" to store a valid key"))
        .remedy(
            NextStep::StoreToken
                .lead("or ")
                .tail(" for a personal token"),
        )
}
