//! `flicker admin`: managing orgs, members, credentials and backups directly in the database.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use flicker_adapters::{DEFAULT_SERVER, Database};
use flicker_domain::accounts::{
    Accounts, Authority, Credential, Email, Enrolment, KeyTerms, LOCAL,
};
use flicker_domain::library::{Role, Stage};
use flicker_domain::model::Name;
use flicker_domain::{Result, text};

use crate::args::word;
use crate::context::Context;
use crate::output::{Report, Table, cells};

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
    /// Create or rename an org
    #[command(subcommand)]
    Org(OrgCommand),
    /// Add, remove or list members
    #[command(subcommand)]
    Member(MemberCommand),
    /// Create, stage or list org keys
    #[command(subcommand)]
    Key(KeyCommand),
    /// Create a member's personal token
    #[command(subcommand)]
    Token(TokenCommand),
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

#[derive(Subcommand)]
#[command(defer = true)]
enum OrgCommand {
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

#[derive(Subcommand)]
#[command(defer = true)]
enum MemberCommand {
    /// Add a member or change their role, and print a link that lets them sign in
    Add {
        #[command(flatten)]
        person: Person,
        /// Their role; `member` for someone new by default
        #[arg(long, value_parser = word::<Role>())]
        role: Option<Role>,
        /// Make the personal config of the embedded library theirs
        #[arg(long)]
        claim_local: bool,
        /// Forget their password, so that the link sets a new one
        #[arg(long)]
        reset_password: bool,
        /// The server's address, for the link
        #[arg(
            long,
            value_name = "URL",
            env = "FLICKER_SERVER",
            default_value = DEFAULT_SERVER,
            hide_env_values = true
        )]
        server: String,
    },
    /// Remove a member, and end their tokens and sign-ins
    Remove(Person),
    /// List an org's members
    List(InOrg),
}

#[derive(Subcommand)]
#[command(defer = true)]
enum KeyCommand {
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
        /// What it is for
        #[arg(long, value_name = "TEXT")]
        label: Option<String>,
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
enum TokenCommand {
    /// Create a token, and print its secret once
    Create {
        #[command(flatten)]
        person: Person,
        /// What it is for
        #[arg(long, value_name = "TEXT")]
        label: Option<String>,
    },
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
            Self::Org(OrgCommand::Create { slug }) => {
                let summary = if accounts.create_org(&slug).await? {
                    format!("Created org {slug}")
                } else {
                    format!("Org {slug} exists")
                };
                Report::of_write(summary)
                    .fact("org", slug.as_str())
                    .or_try(format!("flicker admin key create {slug}"))
            }
            Self::Org(OrgCommand::Rename { old, new }) => {
                accounts.rename_org(&old, &new).await?;
                Report::of_write(format!("Renamed org {old} to {new}")).fact("org", new.as_str())
            }
            Self::Member(command) => command.run(&accounts).await?,
            Self::Key(command) => command.run(&accounts).await?,
            Self::Token(TokenCommand::Create { person, label }) => secret_report(
                accounts
                    .create_token(&person.org.slug, &person.email, &label.unwrap_or_default())
                    .await?,
                "user",
            ),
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

impl MemberCommand {
    async fn run(self, accounts: &Accounts) -> Result<Report> {
        match self {
            Self::Add {
                person:
                    Person {
                        org: InOrg { slug },
                        email,
                    },
                role,
                claim_local,
                reset_password,
                server,
            } => {
                let (role, secret) = accounts
                    .add_member(
                        &slug,
                        &email,
                        Enrolment {
                            role,
                            claim_local,
                            reset_password,
                        },
                    )
                    .await?;
                let link = flicker_server::invitation_link(&server, &secret);
                let report = Report::of_write(format!(
                    "{email} is a {role} of {slug}. This link signs them in once, within 7 days: \
                     {link}"
                ));
                Ok(report
                    .facts(["email", "role", "invitation"], cells![%email, %role, link])
                    .or_try(format!(
                        "flicker admin token create {slug} {}",
                        text::shell_word(email.as_str())
                    )))
            }
            Self::Remove(Person { org, email }) => {
                accounts
                    .remove_member(Authority::Admin(&org.slug), &email)
                    .await?;
                Ok(Report::of_write(format!(
                    "Removed {email} from {}",
                    org.slug
                )))
            }
            Self::List(org) => {
                let members = accounts.members(Authority::Admin(&org.slug)).await?;
                let rows = members
                    .iter()
                    .map(|member| cells![member.email, %member.role, member.accepted]);
                Ok(
                    Report::new(text::count(members.len(), "member")).listing(Table::new(
                        "members",
                        &["email", "role", "signed_up"],
                        rows,
                    )),
                )
            }
        }
    }
}

impl KeyCommand {
    async fn run(self, accounts: &Accounts) -> Result<Report> {
        match self {
            Self::Create {
                org,
                read_only,
                stage,
                label,
            } => {
                let terms = KeyTerms {
                    label: label.unwrap_or_default(),
                    read_only,
                    stage: stage.unwrap_or_default(),
                };
                Ok(secret_report(
                    accounts
                        .create_key(Authority::Admin(&org.slug), terms)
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
                let all = accounts.keys(Authority::Admin(&org.slug)).await?;
                let members = accounts.members(Authority::Admin(&org.slug)).await?;
                let rows = all.iter().map(|key| {
                    let member = members.iter().find(|member| Some(member.id) == key.member);
                    let acts_as = match member {
                        Some(member) => member.email.clone(),
                        None if key.read_only => "the org, read-only".into(),
                        None => format!("the org, {}", key.stage),
                    };
                    let last_used = key.last_used_at.map(text::timestamp);
                    cells![key.prefix, acts_as, last_used, key.label, %org.slug]
                });
                Ok(
                    Report::new(text::count(all.len(), "credential")).listing(Table::new(
                        "credentials",
                        &["prefix", "acts_as", "last_used", "label", "org"],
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
