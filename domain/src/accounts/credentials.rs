//! Org keys and personal tokens: random, shown once, and stored as digests.

use super::{
    ADMIN, Accounts, AuditedTx, Authority, Credential, CredentialDetails, Email, Lifetime,
};
use crate::library::{Caller, Stage};
use crate::model::{Digest, Name};
use crate::{Error, NextStep, Result, text};

pub const KEY_START: &str = "flk_live_";
pub const TOKEN_START: &str = "flk_usr_";

/// How many of a secret's random characters are in its prefix, which names it in lists and logs.
const PREFIX_CHARS: usize = 8;

/// The settings of a new org key.
#[derive(Clone, Debug, Default)]
pub struct KeyTerms {
    pub label: String,
    pub read_only: bool,
    pub stage: Stage,
}

/// A credential that is not revoked, though it may have expired.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedCredential {
    pub credential: Credential,
    pub details: CredentialDetails,
    pub has_expired: bool,
    /// Whether the person who created it, and so saw its secret, has been removed from the org.
    pub creator_has_left: bool,
}

impl Accounts {
    /// Creates an org key and returns its secret, which is not stored.
    pub async fn create_key(&self, authority: Authority<'_>, terms: KeyTerms) -> Result<String> {
        self.create_key_lasting(authority, terms, None).await
    }

    /// Like [`Self::create_key`], for a key that expires if it has a lifetime.
    #[doc(hidden)]
    pub async fn create_key_lasting(
        &self,
        authority: Authority<'_>,
        terms: KeyTerms,
        lifetime: Option<Lifetime>,
    ) -> Result<String> {
        let audited = self.manage(authority, "create a key").await?;
        self.issue(audited, None, terms, lifetime).await
    }

    /// Creates a personal token for the signed-in caller, and returns its secret.
    pub async fn create_own_token(&self, caller: &Caller, label: &str) -> Result<String> {
        self.create_own_token_lasting(caller, label, None).await
    }

    /// Like [`Self::create_own_token`], for a token that expires if it has a lifetime.
    #[doc(hidden)]
    pub async fn create_own_token_lasting(
        &self,
        caller: &Caller,
        label: &str,
        lifetime: Option<Lifetime>,
    ) -> Result<String> {
        if caller.name() == super::LOCAL {
            return Err(Error::conflict("the embedded library needs no token")
                .remedy(NextStep::ClaimLocalConfig.lead("to use this config on a server, ")));
        }
        let audited = self.act_as(caller).await?;
        let member = caller.member().map(|member| member.id);
        self.issue(audited, member, labelled(label), lifetime).await
    }

    /// Creates a personal token for a member, as an admin, and returns its secret.
    pub async fn create_token(&self, org: &Name, email: &Email, label: &str) -> Result<String> {
        self.create_token_lasting(org, email, label, None).await
    }

    /// Like [`Self::create_token`], for a token that expires if it has a lifetime.
    #[doc(hidden)]
    pub async fn create_token_lasting(
        &self,
        org: &Name,
        email: &Email,
        label: &str,
        lifetime: Option<Lifetime>,
    ) -> Result<String> {
        let audited = self.manage(Authority::Admin(org), "create a token").await?;
        let member = audited.member(email.as_str()).await?.id;
        self.issue(audited, Some(member), labelled(label), lifetime)
            .await
    }

    /// The org's keys that are not revoked. An admin sees the members' tokens too.
    pub async fn keys(&self, authority: Authority<'_>) -> Result<Vec<Credential>> {
        let listed = self.list_keys(authority).await?;
        Ok(listed.into_iter().map(|one| one.credential).collect())
    }

    /// Like [`Self::keys`], with each one's details.
    #[doc(hidden)]
    pub async fn list_keys(&self, authority: Authority<'_>) -> Result<Vec<ListedCredential>> {
        let audited = self.manage(authority, "see the org's keys").await?;
        let mut all = audited.listed_credentials().await?;
        all.retain(|one| {
            one.credential.member.is_none() || matches!(authority, Authority::Admin(_))
        });
        Ok(all)
    }

    pub async fn own_tokens(&self, caller: &Caller) -> Result<Vec<Credential>> {
        let listed = self.list_own_tokens(caller).await?;
        Ok(listed.into_iter().map(|one| one.credential).collect())
    }

    /// Like [`Self::own_tokens`], with each one's details.
    #[doc(hidden)]
    pub async fn list_own_tokens(&self, caller: &Caller) -> Result<Vec<ListedCredential>> {
        let mut all = self.act_as(caller).await?.listed_credentials().await?;
        all.retain(|one| is_own(&one.credential, caller));
        Ok(all)
    }

    /// The prefixes of a member's tokens that still work, for an admin.
    #[doc(hidden)]
    pub async fn tokens_of(&self, org: &Name, email: &Email) -> Result<Vec<String>> {
        let audited = self
            .manage(Authority::Admin(org), "see a member's tokens")
            .await?;
        let member = audited.member(email.as_str()).await?.id;
        let mut all = audited.listed_credentials().await?;
        all.retain(|one| one.credential.member == Some(member) && !one.has_expired);
        Ok(all.into_iter().map(|one| one.credential.prefix).collect())
    }

    /// The org that a credential belongs to, for an admin who knows only its prefix.
    pub async fn org_of(&self, prefix: &str) -> Result<Name> {
        let found = self
            .directory
            .bearer(Credential::prefix_of(prefix).unwrap_or_default())
            .await?;
        found.map(|(_, org, _)| org.slug).ok_or_else(no_credential)
    }

    /// Revokes a credential, and returns its prefix. Managers may revoke keys, and everyone may
    /// revoke their own tokens.
    pub async fn revoke(&self, authority: Authority<'_>, prefix: &str) -> Result<String> {
        let audited = match authority {
            Authority::Caller(caller) if prefix.starts_with(TOKEN_START) => {
                self.act_as(caller).await?
            }
            _ => self.manage(authority, "revoke a key").await?,
        };
        let credential = audited.credential(prefix).await?;
        if let Authority::Caller(caller) = authority
            && credential.member.is_some()
            && !is_own(&credential, caller)
        {
            return Err(no_credential());
        }
        if !credential.revoked {
            audited
                .tx
                .put_credential(&Credential {
                    revoked: true,
                    ..credential.clone()
                })
                .await?;
            let detail = format!("Revoked {}", audited.describe(&credential).await?);
            audited.finish("revoke", detail).await?;
        }
        Ok(credential.prefix)
    }

    /// Moves an org key to another stage, and returns its prefix.
    pub async fn set_stage(
        &self,
        authority: Authority<'_>,
        prefix: &str,
        stage: Stage,
    ) -> Result<String> {
        let audited = self.manage(authority, "change a key's stage").await?;
        let credential = audited.credential(prefix).await?;
        if credential.member.is_some() {
            return Err(Error::invalid("only an org key has a stage"));
        }
        audited
            .tx
            .put_credential(&Credential {
                stage,
                ..credential.clone()
            })
            .await?;
        let key = audited.describe(&credential).await?;
        let detail = format!(
            "Moved {key} to the {stage} stage, from {}",
            credential.stage
        );
        audited.finish("stage", detail).await?;
        Ok(credential.prefix)
    }

    /// Stores a new token for `member`, or with `None` a new org key, and returns its secret.
    pub(super) async fn issue(
        &self,
        audited: AuditedTx,
        member: Option<i64>,
        KeyTerms {
            label,
            read_only,
            stage,
        }: KeyTerms,
        lifetime: Option<Lifetime>,
    ) -> Result<String> {
        let (start, action) = match member {
            Some(_) => (TOKEN_START, "create_token"),
            None => (KEY_START, "create_key"),
        };
        let secret = format!("{start}{}", self.secrets.random(24));
        let prefix = Credential::prefix_of(&secret)
            .unwrap_or_default()
            .to_owned();
        let digest = Digest::of(secret.as_bytes());
        let org = audited.org.id;
        let label = text::excerpt(&label.replace('\0', ""), 80);
        let created_at = audited.tx.now();
        let credential = Credential {
            prefix,
            digest,
            org,
            member,
            label,
            read_only,
            stage,
            created_at,
            last_used_at: None,
            revoked: false,
        };
        audited.tx.put_credential(&credential).await?;
        let details = CredentialDetails {
            expires_at: lifetime.map(|lifetime| created_at + lifetime.seconds()),
            created_by: audited.actor.clone(),
        };
        audited
            .tx
            .access()
            .set_credential_details(&credential.prefix, &details)
            .await?;

        let mut detail = format!("Created {}", audited.describe(&credential).await?);
        if read_only {
            detail += ", read-only";
        } else if stage != Stage::Autonomous {
            detail += &format!(", in the {stage} stage");
        }
        if let Some(at) = details.expires_at {
            detail += &format!(", until {}", text::timestamp(at));
        }
        audited.finish(action, detail).await?;
        Ok(secret)
    }
}

impl AuditedTx {
    pub(super) async fn listed_credentials(&self) -> Result<Vec<ListedCredential>> {
        let mut all_details = self.tx.access().credential_details(self.org.id).await?;
        let members = self.tx.members(self.org.id).await?;
        let mut listed = Vec::new();
        for credential in self.tx.credentials(self.org.id).await? {
            if credential.revoked {
                continue;
            }
            let details = all_details.remove(&credential.prefix).unwrap_or_default();
            let creator = members
                .iter()
                .rfind(|member| member.email == details.created_by);
            listed.push(ListedCredential {
                has_expired: details.expires_at.is_some_and(|at| at <= self.tx.now()),
                creator_has_left: creator.is_some_and(|creator| creator.departed),
                credential,
                details,
            });
        }
        Ok(listed)
    }

    /// Names a credential for the audit trail. The whole org reads that, so it leaves out the label
    /// of a token that its owner is handling.
    async fn describe(&self, credential: &Credential) -> Result<String> {
        let mut words = credential.prefix.clone();
        if !credential.label.is_empty() && (credential.member.is_none() || self.actor == ADMIN) {
            words += &format!(" ({})", credential.label);
        }
        let members = self.tx.members(self.org.id).await?;
        if let Some(owner) = members.iter().find(|one| Some(one.id) == credential.member) {
            words += &format!(", a token of {}", owner.email);
        }
        Ok(words)
    }

    async fn credential(&self, prefix: &str) -> Result<Credential> {
        let all = self.tx.credentials(self.org.id).await?;
        all.into_iter()
            .find(|credential| Some(credential.prefix.as_str()) == Credential::prefix_of(prefix))
            .ok_or_else(no_credential)
    }
}

impl Credential {
    /// The part of a secret that may be shown.
    pub fn prefix_of(secret: &str) -> Option<&str> {
        let start = [KEY_START, TOKEN_START]
            .into_iter()
            .find(|start| secret.starts_with(start))?;
        secret
            .get(..start.len() + PREFIX_CHARS)
            .filter(|prefix| prefix.chars().all(|c| c.is_ascii_graphic()))
    }
}

pub(super) fn labelled(label: &str) -> KeyTerms {
    KeyTerms {
        label: label.into(),
        ..KeyTerms::default()
    }
}

fn is_own(credential: &Credential, caller: &Caller) -> bool {
    caller
        .member()
        .is_some_and(|member| credential.member == Some(member.id))
}

fn no_credential() -> Error {
    Error::not_found("no key or token has that prefix")
        .remedy(NextStep::ListKeys.tail(" to see them"))
}
