//! `flicker harness import`: adopting a repository's existing config into the library.

use clap::Args;
use flicker_domain::checkout::{ImportOptions, Imported};
use flicker_domain::library::NoLibrary;
use flicker_domain::{Error, Result, text};

use super::{plans, writes};
use crate::args::set_flags;
use crate::context::{Access, Context};
use crate::output::{Report, Table, cells};

#[derive(Args)]
pub(crate) struct Import {
    /// Also adopt the skills, MCP servers, subagents, commands, hooks, permissions and scoped rules
    /// that the repository has
    #[arg(long)]
    all: bool,
    /// Move this repository to the current library, rebuilding its entries from the files
    #[arg(long)]
    rebind: bool,
    /// Change nothing, and say what would be adopted and which files would change
    #[arg(long)]
    dry_run: bool,
    /// Put new entries among this repository's own sources, and not in the library
    #[arg(long)]
    in_repo: bool,
}

impl Import {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        if cx.global.personal {
            return Err(
                Error::usage("an import adopts committed files, which are the org's").hint(
                    "run `flicker harness rule add NAME FILE --personal` for a rule of your own",
                ),
            );
        }
        let mut options = ImportOptions::default();
        options.all = self.all;
        options.rebind = self.rebind;
        options.dry_run = self.dry_run;
        options.in_repo = self.in_repo;
        let checkout = cx.checkout()?;
        let library = if self.rebind {
            Some(cx.project_library(Access::IgnoringLock).await?)
        } else if self.in_repo || checkout.has_own_entries() {
            cx.project_library_if_available(Access::Use).await?
        } else {
            Some(cx.project_library(Access::Use).await?)
        };
        options.offline = library.is_none();
        let imported = checkout
            .import(library.unwrap_or(NoLibrary::get()), options)
            .await?;

        let flags = set_flags(&[
            (self.all, "--all"),
            (self.rebind, "--rebind"),
            (self.in_repo, "--in-repo"),
        ]);
        let is_worth_running = self.dry_run && change_count(&imported) > 0;
        let import = cx.suggest(format_args!("harness import{flags}"));
        Ok(report(&imported, self.dry_run, cx)?.then(is_worth_running.then_some(import)))
    }
}

fn change_count(imported: &Imported) -> usize {
    imported.adoptions.len() + imported.removals.len()
}

pub(super) fn report(imported: &Imported, is_dry_run: bool, cx: &Context) -> Result<Report> {
    let action = |key, in_library, in_repo| {
        if imported.in_repo.contains(key) {
            in_repo
        } else {
            in_library
        }
    };
    let adopted = imported.adoptions.iter().map(|(key, paths)| {
        let action = action(key, "publish", "write source");
        cells![%key, action, text::join(paths, " ")]
    });
    let removed = imported
        .removals
        .iter()
        .map(|key| cells![%key, action(key, "unassign", "remove source"), "AGENTS.md"]);
    let entries = Table::new(
        "entries",
        &["entry", "action", "from"],
        adopted.chain(removed),
    );
    let left = Table::new(
        "left",
        &["reason"],
        imported.left.iter().map(|reason| cells![reason]),
    )
    .in_problems(|row| format!("warning: not imported: {}", row[0]));
    let count = change_count(imported);
    let mut summary = match (count, is_dry_run) {
        (0, _) => "Nothing to import".to_owned(),
        (_, true) => format!("An import would change {}", text::count(count, "entry")),
        (_, false) => format!(
            "Imported {}",
            text::count(imported.adoptions.len(), "entry")
        ),
    };
    if !imported.left.is_empty() {
        summary += &format!(
            "; {} left unmanaged",
            text::count(imported.left.len(), "item")
        );
    }
    let report = Report::of_write(summary)
        .listing(entries)
        .table(left)
        .warn(&imported.notices);
    Ok(
        match (&imported.applied, &imported.synced, &imported.dry_run) {
            (Some(applied), Some(synced), _) => report
                .warn(writes::warnings(applied))
                .and(plans::synced(synced, cx)?),
            (Some(applied), None, _) => writes::report(applied, cx),
            (None, Some(synced), _) => report.and(plans::synced(synced, cx)?),
            (None, None, Some(dry_run)) => report.and(plans::dry_run(&dry_run.survey)),
            (None, None, None) => report,
        },
    )
}
