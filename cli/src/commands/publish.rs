//! The commands that put content in the library.

use clap::{Args, Subcommand};
use flicker_adapters::{Fetcher, write_new_files};
use flicker_domain::ErrorKind;
use flicker_domain::checkout::{InstallOptions, Installed};
use flicker_domain::content::skill;
use flicker_domain::library::{self, Change, NoLibrary};
use flicker_domain::model::{DescribedBy, EntryKind, File, Name, RelPath, Selector};
use flicker_domain::sources::{self, Address, Choice, Collection, Sources};
use flicker_domain::{Error, Result, text};

use super::writes;
use crate::args::entry_kind;
use crate::args::{AssignmentFlags, PathFlags, PublishFlags, word};
use crate::context::{Access, Context};
use crate::output::{Report, Table, cells, in_one_line};
use crate::signals::unless_interrupted;

#[derive(Args)]
pub(crate) struct Install {
    /// What the source holds
    #[arg(value_parser = entry_kind())]
    kind: EntryKind,
    #[command(flatten)]
    source: SourceFlags,
    /// The name for anything but a skill, in place of its own
    #[arg(long)]
    name: Option<Name>,
    /// Take this plugin of a marketplace
    #[arg(long, value_name = "NAME")]
    plugin: Option<String>,
    #[command(flatten)]
    paths: PathFlags,
    #[command(flatten)]
    publish: PublishFlags,
    #[command(flatten)]
    terms: AssignmentFlags,
    /// Put it among this repository's own sources, and not in the library
    #[arg(long)]
    in_repo: bool,
    /// Overwrite hand edits in the sync, after saving a backup
    #[arg(long)]
    force: bool,
    /// Keep all output out of git
    #[arg(long)]
    overlay: bool,
    /// Write for this harness too, from now on
    #[arg(long, value_name = "HARNESS", value_delimiter = ',')]
    add_harness: Vec<String>,
}

#[derive(Args)]
pub(crate) struct SourceFlags {
    /// A path, git+URL[#REF], OWNER/REPO[#REF] on GitHub, or npm:PACKAGE[@VERSION]
    source: String,
    /// The folder or file within the source
    #[arg(long, value_parser = inner_path)]
    path: Option<InnerPath>,
    /// Take this skill of a source that has several
    #[arg(long, value_name = "NAME", conflicts_with = "all")]
    skill: Vec<String>,
    /// Take every skill of the source
    #[arg(long)]
    all: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum SkillCommand {
    /// Start ./NAME/SKILL.md
    New {
        /// The skill's name
        name: String,
    },
    /// Publish a skill, without assigning it
    Publish {
        #[command(flatten)]
        source: SourceFlags,
        #[command(flatten)]
        flags: PublishFlags,
    },
}

#[derive(Args)]
pub(crate) struct Amend {
    /// NAME, or KIND/NAME
    name: Selector,
    /// Replace the description
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Who wrote that description
    #[arg(long, value_name = "WHO", value_parser = word::<DescribedBy>(), requires = "description")]
    description_by: Option<DescribedBy>,
    /// Publish this version's content again
    #[arg(long, value_name = "N")]
    from_version: Option<u32>,
    /// Mark it as one that should never apply everywhere
    #[arg(long, conflicts_with = "no_project_only")]
    project_only: bool,
    /// Clear that mark
    #[arg(long)]
    no_project_only: bool,
    /// Put the entry in this pack
    #[arg(long)]
    pack: Option<Name>,
    /// Take the entry out of its pack
    #[arg(long, conflicts_with = "pack")]
    no_pack: bool,
    /// A remark for the history
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

/// A path within a source. `None` is the source's root.
#[derive(Clone)]
struct InnerPath(Option<RelPath>);

fn inner_path(typed: &str) -> Result<InnerPath> {
    let parts = text::join(
        typed.split('/').filter(|part| !matches!(*part, "" | ".")),
        "/",
    );
    (!parts.is_empty())
        .then(|| parts.parse())
        .transpose()
        .map(InnerPath)
}

impl Install {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let mut options = install_options(&self.publish, cx);
        options.assign = Some(self.terms.assignment(cx.reach(&self.terms.scope)?));

        options.in_repo = self.in_repo || cx.has_no_library()?;
        // An unknown harness is refused before anything is published.
        cx.harnesses.select(&self.add_harness)?;
        let sync = options.sync.insert(cx.sync_options());
        sync.force = self.force;
        sync.overlay = self.overlay.then_some(true);
        sync.add_harnesses = self.add_harness;
        let mut choice = self.source.choice();
        choice.name = self.name;
        if self.plugin.is_some() && self.kind != EntryKind::PLUGIN {
            return Err(Error::usage("`--plugin` goes with `install plugin`"));
        }
        if self.publish.pack.is_some() && self.kind == EntryKind::PLUGIN {
            return Err(Error::usage("a plugin is a pack of its own").hint("name it with `--name`"));
        }
        choice.plugin = self.plugin;
        let address = &self.source.source;
        let mut collection = match self.kind {
            EntryKind::PLUGIN => collect_plugin(cx, address, &choice, &options).await?,
            kind => collect(cx, kind, address, &choice).await?,
        };
        self.paths.apply_to(&mut collection)?;
        publish(cx, collection, address, &self.publish, &options).await
    }
}

impl SourceFlags {
    fn choice(&self) -> Choice {
        let mut choice = Choice::default();
        choice.path = self.path.clone().and_then(|path| path.0);
        choice.skills = self.skill.clone();
        choice.all = self.all;
        choice
    }
}

impl SkillCommand {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Publish { source, flags } => {
                let address = &source.source;
                let collection = collect(cx, EntryKind::SKILL, address, &source.choice()).await?;
                publish(
                    cx,
                    collection,
                    address,
                    &flags,
                    &install_options(&flags, cx),
                )
                .await
            }
            Self::New { name } => {
                let slug = Name::slug(&name).filter(|slug| *slug == *name);
                let name = slug.ok_or_else(|| {
                    Error::invalid(format!("{name:?} is not a skill's name"))
                        .hint("use lower-case letters, digits and single hyphens")
                })?;
                write_new_files(
                    name.as_str().as_ref(),
                    &[File::main_of(EntryKind::SKILL, skill::scaffold(&name)?)],
                )?;
                let report = Report::of_write(format!(
                    "Wrote {name}/SKILL.md; give it a description and its steps"
                ))
                .fact("path", format!("{name}/SKILL.md"));
                Ok(report.then(cx.suggest(format_args!("harness install skill ./{name}"))))
            }
        }
    }
}

impl Amend {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let mut amend = library::Amend::new(self.name);
        amend.description = self.description;
        amend.from_version = self.from_version;
        amend.pack = self.pack;
        amend.described_by = self.description_by.unwrap_or(amend.described_by);
        amend.project_only =
            (self.project_only || self.no_project_only).then_some(self.project_only);
        amend.note = self.note.unwrap_or_default();
        amend.no_pack = self.no_pack;
        writes::apply(cx, vec![Change::Amend(amend)]).await
    }
}

pub(super) fn install_options(flags: &PublishFlags, cx: &Context) -> InstallOptions {
    let mut options = InstallOptions::new(cx.owner(), flicker_adapters::now());
    options.lint_off.clone_from(&flags.lint.lint_off);
    options
}

pub(super) async fn collect(
    cx: &Context,
    kind: EntryKind,
    address: &str,
    choice: &Choice,
) -> Result<Collection> {
    let collect =
        |fetcher: Fetcher| sources::collect_available(&*fetcher.open(address)?, kind, choice);
    match cx.sources().address(address) {
        // Reading a path needs no cleanup and may block on standard input, so Ctrl-C keeps its
        // default effect.
        Address::Path(_) => collect(cx.sources()),
        _ => unless_interrupted(async |stop| collect(cx.sources().stopping_at(stop))).await,
    }
}

async fn collect_plugin(
    cx: &Context,
    address: &str,
    choice: &Choice,
    options: &InstallOptions,
) -> Result<Collection> {
    let packs = if options.in_repo {
        sources::Packs::new()
    } else {
        sources::packs(cx.library().await?, options.owner).await?
    };
    let mut collection = unless_interrupted(async |stop| {
        let fetcher = cx.sources().stopping_at(stop);
        sources::collect_plugin(&fetcher, &*fetcher.open(address)?, choice, &packs)
    })
    .await?;
    if options.in_repo {
        // Only a library has packs.
        for entry in &mut collection.collected {
            entry.publish.pack = None;
        }
    }
    Ok(collection)
}

/// `address` names the source in an error.
pub(super) async fn publish(
    cx: &Context,
    collection: Collection,
    address: &str,
    flags: &PublishFlags,
    options: &InstallOptions,
) -> Result<Report> {
    let mut options = options.clone();
    if let Some(assign) = &options.assign
        && !options.in_repo
    {
        super::project::create_for_person(&assign.reach, cx).await?;
    }
    let library = if !options.in_repo {
        Some(cx.library().await?)
    } else if options.sync.is_some() && !cx.global.personal {
        cx.project_library_if_available(Access::Use).await?
    } else {
        None
    };
    if let Some(sync) = &mut options.sync {
        sync.offline = library.is_none();
    }
    let Collection {
        mut collected,
        refused,
        warnings,
        ..
    } = collection;
    for entry in &mut collected {
        flags.apply_to(&mut entry.publish);
    }
    let name_the_source = |error: Error| {
        // An address with `@` may hold a password.
        if error.kind == ErrorKind::Invalid && !address.is_empty() && !address.contains('@') {
            error.about(address.trim_start_matches("path:"))
        } else {
            error
        }
    };
    let installed = cx
        .checkout()?
        .install(library.unwrap_or(NoLibrary::get()), collected, &options)
        .await
        .map_err(name_the_source)?;

    let rows = refused.iter().map(|error| cells![in_one_line(error)]);
    let table = Table::new("refused", &["reason"], rows)
        .in_problems(|row| format!("error: not taken: {}", row[0]));
    let mut report = if options.in_repo {
        written_to_sources(&installed, cx)?
    } else {
        writes::report(&installed.applied, cx)
    };
    report = report.table(table).failing_if(!refused.is_empty());
    report = report.warn(warnings).warn(installed.warnings);
    if options.assign.is_none() {
        let first = installed
            .applied
            .outcomes
            .first()
            .and_then(|outcome| outcome.entry.as_ref());
        report = report
            .or_try(first.map(|entry| cx.suggest(format_args!("harness assign {}", entry.key))));
    }
    if let Some(synced) = installed.synced {
        let synced = synced.map_err(|error| {
            error.about(if options.in_repo {
                "it is written, but the sync failed"
            } else {
                "it is published, but the sync failed"
            })
        })?;
        report = report.and(super::plans::synced(&synced, cx)?);
    }
    Ok(report)
}

fn written_to_sources(installed: &Installed, cx: &Context) -> Result<Report> {
    let outcomes = &installed.applied.outcomes;
    let changed = outcomes.iter().filter(|outcome| outcome.changed).count();
    let summary = match changed {
        0 => "Nothing to change in the repository's sources".to_owned(),
        _ => format!(
            "Wrote {} to the repository's sources",
            text::count(changed, "entry")
        ),
    };
    let rows = outcomes.iter().map(|outcome| {
        let key = outcome.entry.as_ref().map(|entry| &entry.key);
        cells![?key, outcome.changed, outcome.message]
    });
    let outcomes = Table::new("outcomes", &["entry", "changed", "message"], rows)
        .in_lines(|row| row[2].clone());
    let saved = installed
        .backups
        .iter()
        .map(|path| format!("saved the replaced source in {path}"));
    let sync = if cx.has_no_library()? {
        "harness sync"
    } else {
        "harness sync --offline"
    };
    Ok(Report::of_write(summary)
        .table(outcomes)
        .warn(saved)
        .then((changed > 0).then(|| cx.suggest(sync))))
}
