//! Trusts: which CI jobs may act as an org's key.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::{Accounts, Authority, Issuer, Trust};
use crate::model::Name;
use crate::{Error, Result, text};

/// The claims whose value is an owner, or a path that starts with one.
const OWNER_CLAIMS: [&str; 13] = [
    "repository",
    "repository_id",
    "repository_owner",
    "repository_owner_id",
    "project",
    "project_id",
    "project_path",
    "namespace_id",
    "namespace_path",
    "owner",
    "owner_id",
    "organization_id",
    "organization_slug",
];
/// What stands before and after the owner's name in a `sub`.
const OWNER_IN_SUBJECT: [(&str, char); 5] = [
    ("repo:", '/'),
    ("project_path:", '/'),
    ("repository_owner:", ':'),
    ("repository_owner_id:", ':'),
    ("organization:", ':'),
];
const REF_CLAIMS: [&str; 3] = ["ref", "ref_path", "environment"];
const REF_IN_SUBJECT: [&str; 2] = [":ref:", ":environment:"];

/// `NAME=PATTERN`, where the pattern must match a claim's whole value.
#[derive(Clone, Debug)]
pub struct ClaimPattern {
    name: String,
    pattern: String,
}

/// A trust that fixes whose jobs it admits and, if they may write, from where.
#[derive(Clone, Debug)]
pub struct TrustTerms(Trust);

impl TrustTerms {
    pub fn new(
        issuer: &Issuer,
        audience: &str,
        patterns: Vec<ClaimPattern>,
        may_write: bool,
    ) -> Result<Self> {
        if audience.trim().is_empty() {
            return Err(Error::invalid("the audience is empty"));
        }
        if !patterns.iter().any(ClaimPattern::fixes_owner) {
            return Err(Error::invalid(
                "no claim fixes the owner, and a public issuer signs for everybody",
            )
            .hint(
                "match sub, or a repository, project or owner claim, with no wildcard before the \
                 owner's name ends: repository=acme/*, never repository=acme*",
            ));
        }
        if may_write && !patterns.iter().any(ClaimPattern::fixes_ref) {
            return Err(
                Error::invalid("a trust that may write needs an exact ref or environment").hint(
                    "match one with no wildcard, such as ref=refs/heads/main or \
                     environment=production",
                ),
            );
        }
        let mut claims = BTreeMap::new();
        for ClaimPattern { name, pattern } in patterns {
            if claims.insert(name.clone(), pattern).is_some() {
                return Err(Error::invalid(format!("the claim {name} is given twice"))
                    .hint("every claim must match, so add one trust for each value"));
            }
        }
        Ok(Self(Trust {
            issuer: issuer.to_string(),
            audience: audience.trim().to_owned(),
            claims,
            may_write,
            ..Trust::default()
        }))
    }
}

impl Accounts {
    /// Adds a trust, as an admin, unless the org has the same one. Returns it with its id.
    #[doc(hidden)]
    pub async fn add_trust(&self, org: &Name, terms: TrustTerms) -> Result<Trust> {
        let audited = self.manage(Authority::Admin(org), "add a trust").await?;
        let mut trust = Trust {
            org: audited.org.id,
            ..terms.0
        };
        let existing = audited.tx.access().trusts(trust.org).await?;
        for other in existing {
            if (Trust {
                id: 0,
                ..other.clone()
            }) == trust
            {
                return Ok(other);
            }
        }
        trust.id = audited.tx.access().add_trust(&trust).await?;
        audited
            .finish("add_trust", format!("Added {trust}"))
            .await?;
        Ok(trust)
    }

    #[doc(hidden)]
    pub async fn trusts(&self, authority: Authority<'_>) -> Result<Vec<Trust>> {
        let audited = self.manage(authority, "see the org's trusts").await?;
        audited.tx.access().trusts(audited.org.id).await
    }

    /// Removes a trust. The jobs that it admitted are refused from then on.
    #[doc(hidden)]
    pub async fn remove_trust(&self, authority: Authority<'_>, id: i64) -> Result<()> {
        let audited = self.manage(authority, "remove a trust").await?;
        let org = &audited.org.slug;
        let trusts = audited.tx.access().trusts(audited.org.id).await?;
        let Some(trust) = trusts.iter().find(|trust| trust.id == id) else {
            return Err(Error::not_found(format!("{org} has no trust {id}")));
        };
        audited.tx.access().remove_trust(id).await?;
        audited
            .finish("remove_trust", format!("Removed {trust}"))
            .await
    }
}

impl ClaimPattern {
    fn fixes_owner(&self) -> bool {
        let is_subject = self.name == "sub";
        if !is_subject && !OWNER_CLAIMS.contains(&self.name.as_str()) {
            return false;
        }
        let Some((fixed, _)) = self.pattern.split_once('*') else {
            return true;
        };
        let forms: &[_] = if is_subject {
            &OWNER_IN_SUBJECT
        } else {
            &[("", '/')]
        };
        forms.iter().any(|(start, end)| {
            let parts = fixed
                .strip_prefix(start)
                .and_then(|rest| rest.split_once(*end));
            parts.is_some_and(|(owner, _)| !owner.is_empty())
        })
    }

    fn fixes_ref(&self) -> bool {
        let is_exact = |pattern: &str| !pattern.is_empty() && !pattern.contains('*');
        if self.name != "sub" {
            return REF_CLAIMS.contains(&self.name.as_str()) && is_exact(&self.pattern);
        }
        REF_IN_SUBJECT.iter().any(|marker| {
            let parts = self.pattern.split_once(marker);
            parts.is_some_and(|(_, value)| is_exact(value))
        })
    }
}

impl FromStr for ClaimPattern {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let (name, pattern) = typed.split_once('=').unwrap_or_default();
        let (name, pattern) = (name.trim(), pattern.trim());
        if name.is_empty() || pattern.is_empty() || typed.trim().contains(char::is_control) {
            let typed = text::excerpt(typed, 60);
            return Err(Error::invalid(format!("{typed:?} is not NAME=PATTERN")));
        }
        Ok(Self {
            name: name.to_owned(),
            pattern: pattern.to_owned(),
        })
    }
}

impl Trust {
    /// The patterns as they are typed, such as `repository=acme/*`.
    pub fn patterns(&self) -> Vec<String> {
        let typed = |(name, pattern)| format!("{name}={pattern}");
        self.claims.iter().map(typed).collect()
    }
}

impl std::fmt::Display for Trust {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "trust {}: jobs of {} for {} with {} may {}",
            self.id,
            self.issuer,
            self.audience,
            self.patterns().join(" and "),
            if self.may_write { "write" } else { "read" }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::TrustTerms;

    fn is_accepted(claims: &str, may_write: bool) -> bool {
        let patterns = claims.split(' ').map(|one| one.parse().unwrap()).collect();
        let issuer = "https://ci.example".parse().unwrap();
        TrustTerms::new(&issuer, "flicker", patterns, may_write).is_ok()
    }

    #[test]
    fn a_trust_must_fix_the_owner() {
        for claims in [
            "repository=acme/*",
            "repository_owner=acme",
            "project_path=acme/tools/*",
            "sub=repo:acme/*",
            "sub=project_path:acme/*:ref_type:branch:ref:*",
            "sub=one-exact-job",
        ] {
            assert!(is_accepted(claims, false), "{claims}");
        }
        for claims in [
            "repository=acme*",
            "repository=*/api",
            "repository=/*",
            "repository_owner=acme*",
            "repository_id=12*",
            "sub=*",
            "sub=repo:*",
            "sub=repo:acme*",
            "sub=*:acme/api:*",
            "sub=job_workflow_ref:acme/*",
            "ref=refs/heads/main",
            "repository=acme/a repository=acme/b",
        ] {
            assert!(!is_accepted(claims, false), "{claims}");
        }
    }

    #[test]
    fn writing_needs_an_exact_ref_or_environment() {
        for (claims, is_enough) in [
            ("repository=acme/api ref=refs/heads/main", true),
            ("repository=acme/* environment=production", true),
            ("sub=repo:acme/api:ref:refs/heads/main", true),
            ("sub=project_path:acme/api:ref_type:branch:ref:main", true),
            ("repository=acme/api", false),
            ("repository=acme/api ref=refs/heads/*", false),
            ("sub=repo:acme/api:pull_request", false),
            ("sub=repo:acme/api:environment:prod*", false),
        ] {
            assert_eq!(is_accepted(claims, true), is_enough, "{claims}");
        }
    }
}
