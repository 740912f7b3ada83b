//! `flicker admin trust`.

use clap::Subcommand;
use flicker_domain::accounts::{Accounts, Authority, ClaimPattern, Issuer, TrustTerms};
use flicker_domain::{Result, text};

use super::InOrg;
use crate::output::{Report, Table, cells};

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum TrustCommand {
    /// Let the jobs whose tokens match act as a read-only key
    Add {
        #[command(flatten)]
        org: InOrg,
        /// Who signs the tokens. The server fetches its keys
        #[arg(long, value_name = "URL")]
        issuer: Issuer,
        /// What the tokens' `aud` must be
        #[arg(long, value_name = "AUDIENCE")]
        audience: String,
        /// A claim whose whole value must match; `*` is a wildcard. One must fix the owner
        #[arg(long = "claim", value_name = "NAME=PATTERN", required = true)]
        claims: Vec<ClaimPattern>,
        /// Let them act as a full key. It needs an exact ref or environment
        #[arg(long)]
        write: bool,
    },
    /// List an org's trusts
    List(InOrg),
    /// Remove a trust. Its jobs are refused at once
    Remove {
        #[command(flatten)]
        org: InOrg,
        /// Its number in the list
        id: i64,
    },
}

impl TrustCommand {
    pub(super) async fn run(self, accounts: &Accounts) -> Result<Report> {
        match self {
            Self::Add {
                org,
                issuer,
                audience,
                claims,
                write,
            } => {
                let terms = TrustTerms::new(&issuer, &audience, claims, write)?;
                let trust = accounts.add_trust(&org.slug, terms).await?;
                Ok(Report::of_write(format!("{} has {trust}", org.slug)).fact("id", trust.id))
            }
            Self::List(org) => {
                let trusts = accounts.trusts(Authority::Admin(&org.slug)).await?;
                let rows = trusts.iter().map(|trust| {
                    let claims = trust.patterns().join(" ");
                    cells![
                        trust.id,
                        trust.issuer,
                        trust.audience,
                        claims,
                        trust.may_write
                    ]
                });
                let table = Table::new(
                    "trusts",
                    &["id", "issuer", "audience", "claims", "write"],
                    rows,
                );
                Ok(Report::new(text::count(trusts.len(), "trust")).listing(table.showing(5)))
            }
            Self::Remove { org, id } => {
                accounts
                    .remove_trust(Authority::Admin(&org.slug), id)
                    .await?;
                Ok(Report::of_write(format!(
                    "Removed trust {id} from {}",
                    org.slug
                )))
            }
        }
    }
}
