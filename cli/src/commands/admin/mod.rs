//! `flicker admin`: managing orgs, members, credentials and backups directly in the database.

mod credentials;
mod members;
mod orgs;
mod trusts;

use std::path::PathBuf;

use clap::{Args, Subcommand};
use flicker_adapters::Database;
use flicker_domain::Result;
use flicker_domain::accounts::{Authority, Email, LOCAL};
use flicker_domain::model::Name;

use crate::context::Context;
use crate::output::Report;
use credentials::{KeyCommand, TokenCommand};
use members::MemberCommand;
use orgs::OrgCommand;
use trusts::TrustCommand;

#[derive(Args)]
pub(crate) struct Admin {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    database: DatabaseFlag,
}

#[derive(Args)]
pub(crate) struct DatabaseFlag {
    /// A postgres:// URL, or the path of an SQLite file; the embedded library by default
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "FLICKER_DATABASE",
        hide_env_values = true
    )]
    database: Option<String>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Create or rename an org, and set how people get into it
    #[command(subcommand)]
    Org(OrgCommand),
    /// Add, remove or list members and their links
    #[command(subcommand)]
    Member(MemberCommand),
    /// Create, stage or list org keys
    #[command(subcommand)]
    Key(KeyCommand),
    /// Create a member's personal token
    #[command(subcommand)]
    Token(TokenCommand),
    /// Let CI jobs act as a key with their own OIDC tokens
    #[command(subcommand)]
    Trust(TrustCommand),
    /// Revoke a key or a token
    Revoke {
        /// Its prefix
        prefix: String,
    },
    /// Write every org to one new file
    Backup {
        /// The file
        file: PathBuf,
    },
    /// Fill an empty database from a backup
    Restore {
        /// The backup
        file: PathBuf,
    },
}

#[derive(Args)]
struct InOrg {
    /// The org
    #[arg(value_name = "ORG")]
    slug: Name,
}

#[derive(Args)]
struct Person {
    #[command(flatten)]
    org: InOrg,
    /// The member's address
    email: Email,
}

impl DatabaseFlag {
    /// Opens the named database, or the embedded one. A missing file is an error unless `creates`
    /// is set.
    pub(super) async fn open(&self, cx: &Context, creates: bool) -> Result<Database> {
        if let Some(location) = self
            .database
            .as_deref()
            .filter(|location| !location.is_empty())
        {
            return if creates {
                Database::open(location).await
            } else {
                Database::open_existing(location).await
            };
        }
        let database = Database::open(&cx.environment.library_path()?.to_string_lossy()).await?;
        database.accounts().local().await?;
        Ok(database)
    }
}

impl Admin {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let creates = matches!(
            self.command,
            Command::Org(OrgCommand::Create { .. }) | Command::Restore { .. }
        );
        let database = self.database.open(cx, creates).await?;
        let report = self.command.run(&database).await;
        database.close().await;
        report
    }
}

impl Command {
    async fn run(self, database: &Database) -> Result<Report> {
        let accounts = database.accounts();
        Ok(match self {
            Self::Org(command) => command.run(&accounts).await?,
            Self::Member(command) => command.run(&accounts).await?,
            Self::Key(command) => command.run(&accounts).await?,
            Self::Token(command) => command.run(&accounts).await?,
            Self::Trust(command) => command.run(&accounts).await?,
            Self::Revoke { prefix } => {
                let prefix = accounts
                    .revoke(Authority::Admin(&accounts.org_of(&prefix).await?), &prefix)
                    .await?;
                Report::of_write(format!("Revoked {prefix}"))
            }
            Self::Backup { file } => {
                database.back_up(&file).await?;
                let damaged = database.damaged_entries().await?;
                Report::of_write(format!(
                    "Wrote {}. It holds everyone's personal config, so keep it private",
                    file.display()
                ))
                .warn(damaged.iter().map(|entry| {
                    format!(
                        "the content of {entry} is damaged, in the backup too; publishing the \
                         same files again repairs it"
                    )
                }))
                .failing_if(!damaged.is_empty())
            }
            Self::Restore { file } => {
                database.restore(&file).await?;
                Report::of_write(format!("Restored {}", file.display()))
                    .or_try(format!("flicker admin org rename {LOCAL} SLUG"))
            }
        })
    }
}
