//! `flicker library`: the org's library as files that a team reviews.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use flicker_adapters::new_folder_id;
use flicker_domain::library_folder::{self, PlanOptions, PlannedChange};
use flicker_domain::{Result, text};

use super::writes;
use crate::args::set_flags;
use crate::context::Context;
use crate::output::{Report, Table, cells};

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Write the org's entries, projects, groups and assignments into a folder
    Export(Export),
    /// Show what applying a folder would change
    Plan(Plan),
    /// Make the library match a folder, in one transaction
    Apply(Apply),
}

#[derive(Args)]
pub(crate) struct Export {
    /// The folder, which is created if need be
    dir: PathBuf,
    /// Replace the files that differ from the library
    #[arg(long)]
    force: bool,
}

#[derive(Args)]
struct FolderFlags {
    /// The folder that holds library.toml
    dir: PathBuf,
    /// Take the folder's side where the library has changed the same thing
    #[arg(long)]
    force: bool,
    /// Unassign and deprecate what the folder once held and now lacks
    #[arg(long)]
    prune: bool,
}

#[derive(Args)]
pub(crate) struct Plan {
    #[command(flatten)]
    folder: FolderFlags,
    /// Exit 1 if anything would change
    #[arg(long)]
    check: bool,
}

#[derive(Args)]
pub(crate) struct Apply {
    #[command(flatten)]
    folder: FolderFlags,
    /// A remark for the history of each new version
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

impl Command {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        match self {
            Self::Export(command) => command.run(cx).await,
            Self::Plan(command) => command.run(cx).await,
            Self::Apply(command) => command.run(cx).await,
        }
    }
}

impl FolderFlags {
    fn options(&self) -> PlanOptions {
        let mut options = PlanOptions::default();
        (options.force, options.prune) = (self.force, self.prune);
        options
    }
}

impl Export {
    async fn run(self, cx: &Context) -> Result<Report> {
        let library = cx.org_library().await?;
        let folder = cx.environment.library_folder(&self.dir, true)?;
        let exported = library_folder::export(
            library,
            &folder,
            &cx.harnesses,
            new_folder_id()?,
            self.force,
        )
        .await?;
        let (entries, projects) = (
            text::count(exported.entries, "entry"),
            text::count(exported.projects, "project"),
        );
        let files = Table::new(
            "files",
            &["path"],
            exported.changed.iter().map(|path| cells![%path]),
        );
        Ok(Report::of_write(format!(
            "Exported {entries} and {projects} to {}",
            self.dir.display()
        ))
        .fact("id", exported.id.as_str())
        .listing(files.hidden())
        .warn(exported.warnings))
    }
}

impl Plan {
    async fn run(self, cx: &Context) -> Result<Report> {
        let FolderFlags { dir, force, prune } = &self.folder;
        let folder = cx.environment.library_folder(dir, false)?;
        let plan = library_folder::plan(
            cx.org_library().await?,
            &folder,
            &cx.harnesses,
            &self.folder.options(),
        )
        .await?;
        let conflicts = plan
            .changes
            .iter()
            .filter(|change| change.is_conflict)
            .count();
        let summary = match (plan.changes.len(), conflicts) {
            (0, _) => "Nothing would change in the library".to_owned(),
            (count, 0) => format!("Applying would make {}", text::count(count, "change")),
            (count, _) => format!(
                "Applying would make {}, but is refused for {}",
                text::count(count, "change"),
                text::count(conflicts, "conflict")
            ),
        };
        let rows = plan.changes.iter().map(
            |change| cells![%change.action, change.subject, change.projects, change.is_conflict],
        );
        let apply = format!(
            "library apply {}{}",
            text::shell_word(&dir.to_string_lossy()),
            set_flags(&[(*force, "--force"), (*prune, "--prune")])
        );
        Ok(Report::new(summary)
            .fact("conflicts", conflicts)
            .listing(
                Table::new(
                    "changes",
                    &["action", "subject", "projects", "conflict"],
                    rows,
                )
                .hidden(),
            )
            .body("diff", text::join(plan.changes.iter().map(described), "\n"))
            .warn(&plan.warnings)
            .then((!plan.changes.is_empty() && conflicts == 0).then(|| cx.suggest(apply)))
            .failing_if(self.check && !plan.changes.is_empty()))
    }
}

fn described(change: &PlannedChange) -> String {
    let conflict = if change.is_conflict {
        "; conflict: the library has changed it too"
    } else {
        ""
    };
    format!(
        "# {} {} (reaches {}{conflict})\n{}",
        change.action,
        change.subject,
        text::count(change.projects, "project"),
        change.diff
    )
}

impl Apply {
    async fn run(self, cx: &Context) -> Result<Report> {
        let folder = cx.environment.library_folder(&self.folder.dir, false)?;
        let mut options = self.folder.options();
        options.note = self.note.unwrap_or_default();
        let (applied, warnings) =
            library_folder::apply(cx.org_library().await?, &folder, &cx.harnesses, &options)
                .await?;
        Ok(writes::report(&applied, cx).warn(warnings))
    }
}
