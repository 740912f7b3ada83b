//! `flicker admin org`.

use clap::{Subcommand, ValueEnum};
use flicker_domain::accounts::{Accounts, Authority, Domain};
use flicker_domain::model::Name;
use flicker_domain::{Result, text};

use super::InOrg;
use crate::output::{Report, Table, cells};

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum OrgCommand {
    /// Create an org, with an empty library
    Create {
        /// Its name
        slug: Name,
    },
    /// Rename an org. Its locks stay valid
    Rename {
        /// Its name now
        old: Name,
        /// Its new name
        new: Name,
    },
    /// Turn passwords on or off. Without them, people get in only with single sign-on
    Passwords {
        #[command(flatten)]
        org: InOrg,
        /// Without this, it shows which they are
        state: Option<Switch>,
    },
    /// The domains whose addresses become members at single sign-on
    #[command(subcommand)]
    Domain(DomainCommand),
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Switch {
    On,
    Off,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum DomainCommand {
    /// Let anyone with a verified address at a domain join as a member
    Add {
        #[command(flatten)]
        org: InOrg,
        /// Exactly this one, without its subdomains
        domain: Domain,
    },
    /// Stop a domain's addresses from joining. Those who have joined stay
    Remove {
        #[command(flatten)]
        org: InOrg,
        /// The domain
        domain: Domain,
    },
    /// List an org's domains
    List(InOrg),
}

impl OrgCommand {
    pub(super) async fn run(self, accounts: &Accounts) -> Result<Report> {
        match self {
            Self::Create { slug } => {
                let summary = if accounts.create_org(&slug).await? {
                    format!("Created org {slug}")
                } else {
                    format!("Org {slug} exists")
                };
                Ok(Report::of_write(summary)
                    .fact("org", slug.as_str())
                    .or_try(format!("flicker admin key create {slug}")))
            }
            Self::Rename { old, new } => {
                accounts.rename_org(&old, &new).await?;
                Ok(Report::of_write(format!("Renamed org {old} to {new}"))
                    .fact("org", new.as_str()))
            }
            Self::Passwords {
                org: InOrg { slug },
                state,
            } => {
                if let Some(state) = state {
                    accounts.allow_passwords(&slug, state == Switch::On).await?;
                }
                let policy = accounts.sign_in_policy(Authority::Admin(&slug)).await?;
                let word = if policy.refuses_passwords {
                    "off"
                } else {
                    "on"
                };
                let summary = format!("Passwords are {word} in {slug}");
                let report = match state {
                    Some(_) => Report::of_write(summary),
                    None => Report::new(summary),
                };
                Ok(report.fact("passwords", !policy.refuses_passwords))
            }
            Self::Domain(command) => command.run(accounts).await,
        }
    }
}

impl DomainCommand {
    async fn run(self, accounts: &Accounts) -> Result<Report> {
        match self {
            Self::Add {
                org: InOrg { slug },
                domain,
            } => {
                accounts.list_domain(&slug, &domain, true).await?;
                Ok(Report::of_write(format!(
                    "Anyone with a verified address at {domain} joins {slug} at single sign-on"
                )))
            }
            Self::Remove {
                org: InOrg { slug },
                domain,
            } => {
                accounts.list_domain(&slug, &domain, false).await?;
                Ok(Report::of_write(format!(
                    "Addresses at {domain} no longer join {slug}"
                )))
            }
            Self::List(org) => {
                let domains = accounts
                    .sign_in_policy(Authority::Admin(&org.slug))
                    .await?
                    .domains;
                let rows = domains.iter().map(|domain| cells![domain]);
                let table = Table::new("domains", &["domain"], rows);
                Ok(Report::new(text::count(domains.len(), "domain")).listing(table))
            }
        }
    }
}
