//! Org keys and personal tokens: random, shown once, and stored as digests.

use super::{Accounts, AuditedTx, Authority, Credential, Email};
use crate::library::{Actor, Caller, Stage};
use crate::model::{Digest, Name};
use crate::{Error, NextStep, Result, text};

pub const KEY_START: &str = "flk_live_";
pub const TOKEN_START: &str = "flk_usr_";

/// How many of a secret's random characters are in its prefix, which names it in lists and logs.
const PREFIX_CHARS: usize = 8;
/// The least time between two records of a credential's use. Recording every use would turn each
/// read into a write.
const LAST_USE_SECONDS: i64 = 60;

/// The settings of a new org key.
#[derive(Clone, Debug, Default)]
pub struct KeyTerms {
    pub label: String,
    pub read_only: bool,
    pub stage: Stage,
}

impl Accounts {
    /// Returns the caller that a key or token stands for. Revocation and membership are checked on
    /// every call.
    pub async fn authenticate(&self, secret: &str) -> Result<Caller> {
        let refused = || {
            Error::unauthenticated("the server does not know this credential, or it was revoked")
                .remedy(NextStep::StoreKey.tail(" to store a valid key"))
                .remedy(
                    NextStep::StoreToken
                        .lead("or ")
                        .tail(" for a personal token"),
                )
        };
        let prefix = Credential::prefix_of(secret).ok_or_else(refused)?;
        let (credential, org, member) = self.directory.bearer(prefix).await?.ok_or_else(refused)?;
        let actor = match (credential.member, member) {
            _ if credential.revoked || credential.digest != Digest::of(secret.as_bytes()) => {
                return Err(refused());
            }
            (None, _) => Actor::Key {
                prefix: credential.prefix,
                read_only: credential.read_only,
                stage: credential.stage,
            },
            (Some(_), Some(member)) if !member.departed => Actor::Token(member.into()),
            (Some(_), _) => return Err(refused()),
        };
        if credential
            .last_used_at
            .is_none_or(|at| self.directory.now() - at >= LAST_USE_SECONDS)
        {
            self.directory.note_use(prefix).await?;
        }
        Ok(Caller { org, actor })
    }

    /// Creates an org key and returns its secret, which is not stored.
    pub async fn create_key(&self, authority: Authority<'_>, terms: KeyTerms) -> Result<String> {
        self.issue(self.manage(authority, "create a key").await?, None, terms)
            .await
    }

    /// Creates a personal token for the signed-in caller, and returns its secret.
    pub async fn create_own_token(&self, caller: &Caller, label: &str) -> Result<String> {
        if caller.name() == super::LOCAL {
            return Err(Error::conflict("the embedded library needs no token")
                .remedy(NextStep::ClaimLocalConfig.lead("to use this config on a server, ")));
        }
        let terms = KeyTerms {
            label: label.into(),
            ..KeyTerms::default()
        };
        self.issue(
            self.act_as(caller).await?,
            caller.member().map(|member| member.id),
            terms,
        )
        .await
    }

    /// Creates a personal token for a member, as an admin, and returns its secret.
    pub async fn create_token(&self, org: &Name, email: &Email, label: &str) -> Result<String> {
        let audited = self.manage(Authority::Admin(org), "create a token").await?;
        let member = audited.member(email.as_str()).await?.id;
        self.issue(
            audited,
            Some(member),
            KeyTerms {
                label: label.into(),
                ..KeyTerms::default()
            },
        )
        .await
    }

    /// The org's keys that are not revoked. An admin sees the members' tokens too.
    pub async fn keys(&self, authority: Authority<'_>) -> Result<Vec<Credential>> {
        let audited = self.manage(authority, "see the org's keys").await?;
        let mut all = audited.tx.credentials(audited.org.id).await?;
        all.retain(|credential| {
            !credential.revoked
                && (credential.member.is_none() || matches!(authority, Authority::Admin(_)))
        });
        Ok(all)
    }

    pub async fn own_tokens(&self, caller: &Caller) -> Result<Vec<Credential>> {
        let mut all = self
            .act_as(caller)
            .await?
            .tx
            .credentials(caller.org.id)
            .await?;
        all.retain(|credential| !credential.revoked && is_own(credential, caller));
        Ok(all)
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
            audited
                .finish("revoke", format!("Revoked {}", credential.prefix))
                .await?;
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
        audited
            .finish(
                "stage",
                format!("Moved {} to the {stage} stage", credential.prefix),
            )
            .await?;
        Ok(credential.prefix)
    }

    /// Stores a new token for `member`, or with `None` a new org key, and returns its secret.
    async fn issue(
        &self,
        audited: AuditedTx,
        member: Option<i64>,
        KeyTerms {
            label,
            read_only,
            stage,
        }: KeyTerms,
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
        audited
            .finish(action, format!("Created {}", credential.prefix))
            .await?;
        Ok(secret)
    }
}

impl AuditedTx {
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

fn is_own(credential: &Credential, caller: &Caller) -> bool {
    caller
        .member()
        .is_some_and(|member| credential.member == Some(member.id))
}

fn no_credential() -> Error {
    Error::not_found("no key or token has that prefix")
        .remedy(NextStep::ListKeys.tail(" to see them"))
}
