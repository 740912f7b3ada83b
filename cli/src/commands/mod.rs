//! The command tree. Each command turns its arguments into a use case, and the result into a
//! report.

mod add;
mod admin;
mod assign;
mod auth;
mod cached;
mod diff;
mod doctor;
mod export;
mod fleet;
mod guide;
mod import;
mod in_repo;
mod init;
mod library;
mod lint;
mod list;
mod log;
mod mandate;
mod note;
mod paged;
mod plans;
mod project;
mod proposals;
mod publish;
mod recursive;
mod serve;
mod show;
mod status;
mod sync;
mod update;
mod upgrade;
mod verify;
mod writes;

use clap::{Parser, Subcommand};
use flicker_domain::library::Change;
use flicker_domain::model::{EntryKind, Selector};
use flicker_domain::{Error, Result};

use crate::args::Global;
use crate::context::Context;
use crate::output::Report;

pub(crate) use cached::fill_if_due;

/// One library of agent config, synced into each coding harness. With no command, shows the state
/// of this folder
#[derive(Parser)]
#[command(name = "flicker", bin_name = "flicker", version)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) global: Global,
}

// Only the command that is run has its arguments built, which saves every run a millisecond.
#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Set this folder up: adopt the agent config that it has, and sync
    Init(init::Init),
    /// Write what applies here into each harness's files
    Sync(sync::Sync),
    /// Show this folder's project, and whether its files are fresh
    Status,
    /// Move the lock of a project that follows it to what the library has now
    Upgrade(upgrade::Upgrade),
    /// Find drift, and what keeps config from loading
    Doctor(doctor::Doctor),
    /// Start the real harnesses, and report what reaches the model and which guardrails hold
    Verify(verify::Verify),
    /// Bind this folder to a project, or manage the projects
    #[command(subcommand)]
    Project(project::Command),
    /// Manage agent config, and write it into the harnesses
    #[command(subcommand)]
    Harness(Box<Harness>),
    /// See what every project has, and roll upgrades out
    #[command(subcommand)]
    Fleet(fleet::Command),
    /// Keep the org's library as files, and apply changes to them
    #[command(subcommand)]
    Library(library::Command),
    /// Teach the agents of this project to use Flicker
    #[command(subcommand)]
    Skill(guide::Command),
    /// Store and inspect credentials for a team server
    #[command(subcommand)]
    Auth(auth::Command),
    /// Choose the current org
    #[command(subcommand)]
    Org(auth::OrgCommand),
    /// Serve a library to a team: gRPC, HTTP, MCP and web pages on one port
    Serve(serve::Serve),
    /// Open the web pages on the embedded library
    Ui(serve::Ui),
    /// Manage a server's orgs, members, credentials and backups, through its database
    Admin(admin::Admin),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Say what is stale, for a harness's start-up hook
    #[command(hide = true)]
    Hook,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Harness {
    /// Publish from a source, assign to this project, and sync
    Install(publish::Install),
    /// Start or publish a skill
    #[command(subcommand)]
    Skill(publish::SkillCommand),
    /// Add a rule: prose that is loaded on every turn, or for some files
    #[command(subcommand)]
    Rule(add::RuleCommand),
    /// Add an MCP server
    #[command(subcommand)]
    Mcp(add::FileCommand),
    /// Add a subagent
    #[command(subcommand)]
    Agent(add::FileCommand),
    /// Add a command: a prompt that a person calls by name
    #[command(subcommand)]
    Command(add::FileCommand),
    /// Add a hook: commands that run at a harness's events
    #[command(subcommand)]
    Hook(add::HookCommand),
    /// Add a permission: what an agent must not do, or must ask about
    #[command(subcommand)]
    Permission(add::PermissionCommand),
    /// Make an entry or a pack apply here, or everywhere
    Assign(assign::Assign),
    /// Remove an entry's or a pack's assignments from a scope
    Unassign(assign::Unassign),
    /// Make an entry live, change its description, or roll it back
    Publish(publish::Amend),
    /// Stop projecting an entry, and keep its assignments and history
    Deprecate(Named),
    /// Remove an entry that is not assigned, with its history
    Delete(Named),
    /// List what applies here, or the whole library
    List(list::List),
    /// Show an entry and its text
    Show(show::Show),
    /// List an entry's versions
    History(Named),
    /// Say why an entry applies here, or does not
    Why(show::Why),
    /// Adopt AGENTS.md, or publish the edits made to it
    Import(import::Import),
    /// Write what applies here into each harness's files
    Sync(sync::Sync),
    /// Move the lock of a project that follows it to what the library has now
    Upgrade(upgrade::Upgrade),
    /// Make locked projects take up an entry as it is today, by a date
    Require(mandate::Require),
    /// Withdraw harmful content from every project, locked or not
    Revoke(mandate::Revoke),
    /// Show what a sync would change, or compare two versions
    Diff(diff::Diff),
    /// Find drift, and what keeps config from loading
    Doctor(doctor::Doctor),
    /// Start the real harnesses, and report what reaches the model and which guardrails hold
    Verify(verify::Verify),
    /// List what each harness can take, and when that was verified
    Capabilities,
    /// List the entries whose source has changed
    Outdated(update::Outdated),
    /// Publish what has changed in the entries' sources
    Update(update::Update),
    /// Check a skill's folder, a file, an entry or the whole library
    Lint(lint::Lint),
    /// Write what applies here as ordinary files
    Export(export::Export),
    /// Stop using Flicker here, and keep the generated files as ordinary ones
    Eject,
    /// Review the changes that wait for a manager
    #[command(subcommand)]
    Proposal(proposals::ProposalCommand),
    /// Keep notes on an entry, which are never projected
    #[command(subcommand)]
    Note(note::NoteCommand),
    /// Show the audit trail, newest first
    Log(paged::Paged),
}

#[derive(clap::Args)]
pub(crate) struct Named {
    /// NAME, or KIND/NAME
    name: Selector,
}

impl Command {
    /// Whether all that it changes for others goes through the library, and so can wait as a
    /// proposal.
    fn can_propose(&self) -> bool {
        if let Self::Harness(command) = self {
            return !matches!(**command, Harness::Eject);
        }
        matches!(
            self,
            Self::Project(_)
                | Self::Sync(_)
                | Self::Upgrade(_)
                | Self::Doctor(_)
                | Self::Verify(_)
                | Self::Library(library::Command::Apply(_))
        )
    }

    /// The report, if it takes no runtime to make it.
    pub(crate) fn report_at_once(&self, cx: &Context) -> Option<Report> {
        match self {
            Self::Sync(sync) => sync.report_at_once(cx),
            Self::Harness(command) if let Harness::Sync(sync) = &**command => {
                sync.report_at_once(cx)
            }
            _ => None,
        }
    }

    /// Whether it answers requests, and so needs every core.
    pub(crate) fn serves(&self) -> bool {
        matches!(self, Self::Serve(_) | Self::Ui(_))
    }
}

pub(crate) async fn run(command: Option<Command>, cx: &Context) -> Result<Report> {
    if cx.global.propose && !command.as_ref().is_some_and(Command::can_propose) {
        return Err(
            Error::usage("this command makes no change that can be proposed")
                .hint("leave out `--propose`"),
        );
    }
    match command {
        None | Some(Command::Status) => status::status(cx).await,
        Some(Command::Init(command)) => Box::pin(command.run(cx)).await,
        Some(Command::Sync(command)) => Harness::Sync(command).run(cx).await,
        Some(Command::Upgrade(command)) => Harness::Upgrade(command).run(cx).await,
        Some(Command::Doctor(command)) => Harness::Doctor(command).run(cx).await,
        Some(Command::Verify(command)) => Harness::Verify(command).run(cx).await,
        Some(Command::Fleet(command)) => Box::pin(command.run(cx)).await,
        Some(Command::Library(command)) => Box::pin(command.run(cx)).await,
        Some(Command::Project(command)) => command.run(cx).await,
        Some(Command::Harness(command)) => command.run(cx).await,
        Some(Command::Skill(command)) => command.run(cx).await,
        Some(Command::Auth(command)) => command.run(cx).await,
        Some(Command::Org(command)) => command.run(cx),
        Some(Command::Serve(command)) => command.run(cx).await,
        Some(Command::Ui(command)) => command.run(cx).await,
        Some(Command::Admin(command)) => command.run(cx).await,
        Some(Command::Hook) => Ok(status::hook(cx).await),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut crate::command(), "flicker", &mut script);
            Ok(Report::raw(String::from_utf8_lossy(&script).into_owned()))
        }
    }
}

impl Harness {
    async fn run(self, cx: &Context) -> Result<Report> {
        let library_entry = match &self {
            Self::Unassign(command) => command.name().cloned(),
            Self::Show(command) => Some(command.name.clone()),
            Self::Deprecate(entry) | Self::Delete(entry) | Self::History(entry) => {
                Some(entry.name.clone())
            }
            _ => None,
        };
        let command = Box::pin(self.dispatch(cx));
        match library_entry {
            Some(name) => in_repo::naming_source(&name, cx, command).await,
            None => command.await,
        }
    }

    async fn dispatch(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Install(command) => command.run(cx).await,
            Self::Skill(command) => command.run(cx).await,
            Self::Rule(command) => command.run(cx).await,
            Self::Command(command) => command.run(EntryKind::COMMAND, cx).await,
            Self::Hook(command) => command.run(cx).await,
            Self::Permission(command) => command.run(cx).await,
            Self::Mcp(command) => command.run(EntryKind::MCP, cx).await,
            Self::Agent(command) => command.run(EntryKind::AGENT, cx).await,
            Self::Assign(command) => command.run(cx).await,
            Self::Unassign(command) => command.run(cx).await,
            Self::Publish(command) => command.run(cx).await,
            Self::Deprecate(entry) => writes::apply(cx, vec![Change::Deprecate(entry.name)]).await,
            Self::Delete(entry) => writes::apply(cx, vec![Change::Delete(entry.name)]).await,
            Self::List(command) => command.run(cx).await,
            Self::Show(command) => command.run(cx).await,
            Self::History(entry) => show::history(&entry.name, cx).await,
            Self::Why(command) => command.run(cx).await,
            Self::Import(command) => command.run(cx).await,
            Self::Sync(command) => command.run(cx).await,
            Self::Upgrade(command) => command.run(cx).await,
            Self::Require(command) => command.run(cx).await,
            Self::Revoke(command) => command.run(cx).await,
            Self::Diff(command) => command.run(cx).await,
            Self::Doctor(command) => command.run(cx).await,
            Self::Verify(command) => command.run(cx).await,
            Self::Capabilities => Ok(verify::capabilities(cx)),
            Self::Outdated(command) => command.run(cx).await,
            Self::Update(command) => command.run(cx).await,
            Self::Lint(command) => command.run(cx).await,
            Self::Export(command) => command.run(cx).await,
            Self::Eject => export::eject(cx),
            Self::Proposal(command) => command.run(cx).await,
            Self::Note(command) => command.run(cx).await,
            Self::Log(page) => log::log(&page, cx).await,
        }
    }
}
