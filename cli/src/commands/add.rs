//! The `add` commands, which publish one entry and assign it.

use clap::{Args, Subcommand};
use flicker_domain::content::permission::Permission;
use flicker_domain::library::Publish;
use flicker_domain::model::{EntryKey, EntryKind, Name};
use flicker_domain::sources::{Choice, Collected, Collection};
use flicker_domain::{Error, Result};

use super::publish::{collect, install_options, publish};
use crate::args::{AssignmentFlags, PathFlags, PublishFlags};
use crate::context::Context;
use crate::output::Report;

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum FileCommand {
    /// Publish a file, and assign it to this project
    Add {
        /// The entry's name
        name: String,
        /// The file, or - for standard input
        file: String,
        #[command(flatten)]
        flags: AddFlags,
    },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum RuleCommand {
    /// Publish a file, and assign it to this project
    Add {
        /// The entry's name
        name: String,
        /// The file, or - for standard input
        file: String,
        #[command(flatten)]
        paths: PathFlags,
        #[command(flatten)]
        flags: AddFlags,
    },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum HookCommand {
    /// Publish a hook, and assign it to this project
    Add {
        /// The entry's name
        name: String,
        /// A hooks.json, a folder with it and its scripts, or - for standard input
        #[arg(value_name = "FILE|DIR")]
        file: String,
        #[command(flatten)]
        flags: AddFlags,
    },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum PermissionCommand {
    /// Publish rules, and assign them to this project
    Add {
        /// The entry's name
        name: String,
        /// JSON with `deny`, `ask`, `reason` and `mcp`, or - for standard input
        #[arg(required_unless_present_any = ["deny", "ask"], conflicts_with_all = ["deny", "ask", "reason"])]
        file: Option<String>,
        /// Block what matches this rule, such as `Read(.env)`
        #[arg(long, value_name = "RULE")]
        deny: Vec<String>,
        /// Ask the person before what matches this rule
        #[arg(long, value_name = "RULE")]
        ask: Vec<String>,
        /// What the model is told when a rule stops it
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        #[command(flatten)]
        flags: AddFlags,
    },
}

#[derive(Args)]
pub(crate) struct AddFlags {
    /// Only publish it
    #[arg(
        long,
        conflicts_with_all = [
            "org_wide", "group", "harness", "surface", "enforced", "by", "pin", "off", "before",
        ]
    )]
    no_assign: bool,
    /// Put it among this repository's own sources, and not in the library
    #[arg(long, conflicts_with = "no_assign")]
    in_repo: bool,
    #[command(flatten)]
    publish: PublishFlags,
    #[command(flatten)]
    terms: AssignmentFlags,
}

impl FileCommand {
    pub(super) async fn run(self, kind: EntryKind, cx: &Context) -> Result<Report> {
        let Self::Add { name, file, flags } = self;
        flags
            .add(read(kind, &name, &file, cx).await?, &file, cx)
            .await
    }
}

impl RuleCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let Self::Add {
            name,
            file,
            paths,
            flags,
        } = self;
        let mut collection = read(EntryKind::RULE, &name, &file, cx).await?;
        paths.apply_to(&mut collection)?;
        flags.add(collection, &file, cx).await
    }
}

impl HookCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let Self::Add { name, file, flags } = self;
        flags
            .add(read(EntryKind::HOOK, &name, &file, cx).await?, &file, cx)
            .await
    }
}

impl PermissionCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let Self::Add {
            name,
            file,
            deny,
            ask,
            reason,
            flags,
        } = self;
        let kind = EntryKind::PERMISSION;
        if let Some(file) = file {
            return flags
                .add(read(kind, &name, &file, cx).await?, &file, cx)
                .await;
        }
        let key = EntryKey::new(kind, entry_name(kind, &name)?);
        let source = Permission::file_of(&deny, &ask, reason.as_deref())?;
        let mut collection = Collection::default();
        collection
            .collected
            .push(Collected::new(Publish::text(key, source)));
        flags.add(collection, "", cx).await
    }
}

impl AddFlags {
    async fn add(&self, collection: Collection, file: &str, cx: &Context) -> Result<Report> {
        let mut options = install_options(&self.publish, cx);
        if !self.no_assign {
            options.assign = Some(self.terms.assignment(cx.reach(&self.terms.scope)?));

            options.in_repo = self.in_repo || cx.has_no_library()?;
        }
        // Unboxed, the nested futures pass the depth to which the compiler lays out a type.
        Box::pin(publish(cx, collection, file, &self.publish, &options)).await
    }
}

async fn read(kind: EntryKind, name: &str, file: &str, cx: &Context) -> Result<Collection> {
    let mut choice = Choice::default();
    choice.name = Some(entry_name(kind, name)?);
    collect(cx, kind, &format!("path:{file}"), &choice).await
}

fn entry_name(kind: EntryKind, typed: &str) -> Result<Name> {
    kind.entry_name(typed)
        .map_err(|error| Error::usage(error.message))
}
