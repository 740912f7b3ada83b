//! `flicker admin key` and `flicker admin token`.

use clap::{Args, Subcommand};
use flicker_domain::accounts::{Accounts, Authority, Credential, KeyTerms, Lifetime};
use flicker_domain::library::Stage;
use flicker_domain::{Result, text};

use super::{InOrg, Person};
use crate::args::word;
use crate::output::{Report, Table, cells};

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum KeyCommand {
    /// Create an org key, and print its secret once
    Create {
        #[command(flatten)]
        org: InOrg,
        /// For CI: it can only read
        #[arg(long)]
        read_only: bool,
        /// Whether its writes are only logged, proposed or applied; `autonomous` by default
        #[arg(long, value_parser = word::<Stage>())]
        stage: Option<Stage>,
        #[command(flatten)]
        new: NewCredential,
    },
    /// Change how far a key's writes go
    Stage {
        /// The key's prefix
        prefix: String,
        /// Logged only, held for a manager, or applied
        #[arg(value_parser = word::<Stage>())]
        stage: Stage,
    },
    /// List an org's keys and tokens, by prefix
    List(InOrg),
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum TokenCommand {
    /// Create a token, and print its secret once
    Create {
        #[command(flatten)]
        person: Person,
        #[command(flatten)]
        new: NewCredential,
    },
}

#[derive(Args)]
pub(super) struct NewCredential {
    /// What it is for
    #[arg(long, value_name = "TEXT")]
    label: Option<String>,
    /// How long it lasts, such as 90d, 12h or 30s; until it is revoked by default
    #[arg(long, value_name = "DURATION")]
    expires: Option<Lifetime>,
}

impl TokenCommand {
    pub(super) async fn run(self, accounts: &Accounts) -> Result<Report> {
        let Self::Create { person, new } = self;
        let label = new.label.unwrap_or_default();
        let secret = accounts
            .create_token_lasting(&person.org.slug, &person.email, &label, new.expires)
            .await?;
        Ok(secret_report(secret, "user"))
    }
}

impl KeyCommand {
    pub(super) async fn run(self, accounts: &Accounts) -> Result<Report> {
        match self {
            Self::Create {
                org,
                read_only,
                stage,
                new,
            } => {
                let terms = KeyTerms {
                    label: new.label.unwrap_or_default(),
                    read_only,
                    stage: stage.unwrap_or_default(),
                };
                Ok(secret_report(
                    accounts
                        .create_key_lasting(Authority::Admin(&org.slug), terms, new.expires)
                        .await?,
                    "login",
                ))
            }
            Self::Stage { prefix, stage } => {
                let prefix = accounts
                    .set_stage(
                        Authority::Admin(&accounts.org_of(&prefix).await?),
                        &prefix,
                        stage,
                    )
                    .await?;
                Ok(Report::of_write(format!(
                    "{prefix} is in the {stage} stage"
                )))
            }
            Self::List(org) => {
                let all = accounts.list_keys(Authority::Admin(&org.slug)).await?;
                let members = accounts.members(Authority::Admin(&org.slug)).await?;
                let rows = all.iter().map(|listed| {
                    let (key, details) = (&listed.credential, &listed.details);
                    let member = members.iter().find(|member| Some(member.id) == key.member);
                    let acts_as = match member {
                        Some(member) => member.email.clone(),
                        None if key.read_only => "the org, read-only".into(),
                        None => format!("the org, {}", key.stage),
                    };
                    let last_used = key.last_used_at.map(text::timestamp);
                    let expires = details.expires_at.map(text::timestamp);
                    cells![
                        key.prefix, acts_as, last_used, key.label, %org.slug, expires,
                        listed.has_expired, details.created_by
                    ]
                });
                Ok(
                    Report::new(text::count(all.len(), "credential")).listing(Table::new(
                        "credentials",
                        &[
                            "prefix",
                            "acts_as",
                            "last_used",
                            "label",
                            "org",
                            "expires",
                            "expired",
                            "created_by",
                        ],
                        rows,
                    )),
                )
            }
        }
    }
}

/// Reports a new secret, which the text format prints alone on stdout. `verb` is the `flicker auth`
/// command that stores it.
fn secret_report(secret: String, verb: &str) -> Report {
    let prefix = Credential::prefix_of(&secret).unwrap_or_default();
    let report = Report::of_write(format!("Created {prefix}. The secret is shown only now"))
        .fact("prefix", prefix);
    report
        .then(format!("flicker auth {verb} - --server URL"))
        .body("secret", secret)
}
