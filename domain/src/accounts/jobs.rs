//! Admitting a CI job by the token that its own platform signed.

use async_trait::async_trait;
use serde_json::Value;
use wildmatch::WildMatchPattern;

use super::authentication::Grounds;
use super::{Accounts, Admission, Issuer, Trust};
use crate::library::{Actor, Caller, Stage};
use crate::{Error, NextStep, Result, text};

/// How far an issuer's clock may be ahead of ours.
const SKEW_SECONDS: i64 = 60;
/// The claims that tell one run of a job from the next.
const RUN_CLAIMS: [(&str, &str); 2] = [("run_id", "run"), ("job_id", "job")];

pub type Claims = serde_json::Map<String, Value>;

/// The port for checking who signed a token.
#[async_trait]
pub trait Signatures: Send + Sync {
    /// The issuer that a token claims to be from. Nothing is checked or fetched.
    fn claimed_issuer(&self, token: &str) -> Result<Issuer>;
    /// Returns a token's claims, if it names this issuer and one of its published keys signed it.
    async fn signed_claims(&self, issuer: &Issuer, token: &str) -> Result<Claims>;
}

impl Accounts {
    /// Admits a job as a key of the one org that trusts it, or of the named one.
    #[doc(hidden)]
    pub async fn admit_job(
        &self,
        token: &str,
        org: Option<&str>,
        signatures: &dyn Signatures,
    ) -> Result<Admission> {
        let issuer = signatures.claimed_issuer(token)?;
        let access = self.directory.access();
        let mut trusts = access.trusts_of_issuers(&[issuer.as_str()]).await?;
        // This comes first, so that a token cannot make the server fetch from a host of its choice.
        if trusts.is_empty() {
            let issuer = text::excerpt(issuer.as_str(), 100);
            return Err(untrusted(format!("the server trusts no job of {issuer}")));
        }
        let claims = signatures.signed_claims(&issuer, token).await?;
        let time = |name: &str| claims.get(name)?.as_f64().map(|seconds| seconds as i64);
        let expires_at = time("exp");
        self.refuse_expired_job(expires_at)?;
        if time("nbf").max(time("iat")) > Some(self.now() + SKEW_SECONDS) {
            return Err(Error::unauthenticated("the job's token is not valid yet")
                .hint("check the clocks of the server and the issuer"));
        }

        let job = name_of(&claims);
        trusts.retain(|(trust, owner)| {
            trust.admits(&claims) && org.is_none_or(|slug| owner.slug == *slug)
        });
        let mut orgs: Vec<&str> = trusts.iter().map(|(_, org)| org.slug.as_str()).collect();
        orgs.sort_unstable();
        orgs.dedup();
        if orgs.len() > 1 {
            let message = format!("several orgs trust this job: {}", orgs.join(", "));
            return Err(Error::usage(message).remedy(NextStep::NameOrg));
        }
        let Some((trust, org)) = trusts.into_iter().max_by_key(|(trust, _)| trust.may_write) else {
            let audience = claims.get("aud").map(Value::to_string).unwrap_or_default();
            let audience = text::excerpt(&audience, 100);
            let whose = org.map_or(String::new(), |org| {
                format!(" of {}", text::excerpt(org, 60))
            });
            return Err(untrusted(format!(
                "no trust{whose} matches {job} with the audience {audience}"
            )));
        };
        let actor = Actor::Key {
            prefix: job,
            read_only: !trust.may_write,
            stage: Stage::Autonomous,
        };
        Ok(Admission {
            caller: Caller { org, actor },
            expires_at,
            grounds: Grounds::Trust {
                id: trust.id,
                issuer: trust.issuer,
            },
        })
    }

    /// A token with no expiry is refused too.
    pub(super) fn refuse_expired_job(&self, expires_at: Option<i64>) -> Result<()> {
        if expires_at <= Some(self.now()) {
            return Err(Error::unauthenticated("the job's token has expired"));
        }
        Ok(())
    }
}

impl Trust {
    fn admits(&self, claims: &Claims) -> bool {
        let has_audience = match claims.get("aud") {
            Some(Value::Array(all)) => all.iter().any(|one| *one == *self.audience),
            Some(one) => *one == *self.audience,
            None => false,
        };
        // No pattern holds a control character, so `?` stays an ordinary one.
        let matches = |(name, pattern): (&String, &String)| {
            value_of(claims, name)
                .is_some_and(|value| WildMatchPattern::<'*', '\0'>::new(pattern).matches(&value))
        };
        has_audience && self.claims.iter().all(matches)
    }
}

/// A claim as text. A list or an object has none, and so matches no pattern.
fn value_of(claims: &Claims, name: &str) -> Option<String> {
    match claims.get(name)? {
        Value::String(text) => Some(text.clone()),
        plain @ (Value::Bool(_) | Value::Number(_)) => Some(plain.to_string()),
        _ => None,
    }
}

/// How a job appears as an author and in the audit trail. No address or key starts like it.
fn name_of(claims: &Claims) -> String {
    let mut name = format!("CI {}", value_of(claims, "sub").unwrap_or_default());
    name = text::excerpt(&name, 200);
    for (claim, word) in RUN_CLAIMS {
        if let Some(id) = value_of(claims, claim) {
            name += &format!(" ({word} {})", text::excerpt(&id, 40));
        }
    }
    name.replace(char::is_control, "")
}

fn untrusted(message: String) -> Error {
    Error::unauthenticated(message)
        .remedy(NextStep::ListTrusts.lead("whoever runs the server can "))
}
