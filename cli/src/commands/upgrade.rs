//! `flicker harness upgrade`: moving the lock of a project that follows it.

use clap::Args;
use flicker_domain::checkout::Survey;
use flicker_domain::model::Selector;

use flicker_domain::{Result, text};
use serde_json::json;

use super::{cached, plans, recursive};
use crate::context::{Access, Context};
use crate::output::{Report, Table, cells, first_cells};

#[derive(Args)]
pub(crate) struct Upgrade {
    /// Only these entries: NAME, or KIND/NAME
    names: Vec<Selector>,
    /// Change nothing, and say what would be taken up
    #[arg(long)]
    dry_run: bool,
    /// Change nothing, and exit 1 if there is anything to take up
    #[arg(long, conflicts_with_all = ["dry_run", "force"])]
    check: bool,
    /// Overwrite hand edits, after saving a backup
    #[arg(long)]
    force: bool,
    /// Every project at or below this folder that follows its lock
    #[arg(long, conflicts_with = "project")]
    recursive: bool,
}

impl Upgrade {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        if !self.recursive {
            return self.in_project(cx).await;
        }
        recursive::in_each_project(cx, async |cx| {
            if cx.checkout()?.settings()?.follows_lock {
                self.in_project(cx).await
            } else {
                Ok(Report::new("Skipped, since it does not follow its lock"))
            }
        })
        .await
    }

    async fn in_project(&self, cx: &Context) -> Result<Report> {
        let mut options = cx.sync_options();
        options.force = self.force;
        options.dry_run = self.dry_run || self.check;
        let library = cx
            .project_library(if options.dry_run {
                Access::Check
            } else {
                Access::Sync
            })
            .await?;
        let done = cx
            .checkout()?
            .upgrade(library, &self.names, &options)
            .await?;
        let count = done.survey.upgrades().len();
        let entries = text::count(count, "entry");
        let summary = match count {
            0 => "Nothing to take up".to_owned(),
            _ if options.dry_run => format!("An upgrade would take up {entries}"),
            _ => format!("Took up {entries}"),
        };
        let report = Report::new(summary).listing(table(&done.survey));
        let command =
            cx.suggest(format!("harness upgrade {}", text::join(&self.names, " ")).trim_end());
        let next = (count > 0).then_some(command);
        Ok(if self.check {
            report.failing_if(count > 0).then(next)
        } else if self.dry_run {
            report.and(plans::dry_run(&done.survey)).then(next)
        } else {
            cached::fill_after_command(&done.survey, cx);
            report.and(plans::synced(&done, cx)?)
        })
    }
}

/// Lists what is taken up. As text it is a Markdown list, for the description of a pull request.
fn table(survey: &Survey) -> Table {
    let rows = survey.upgrades().iter().map(|upgrade| {
        let versions = upgrade.versions.iter().map(|version| {
            json!({
                "version": version.number,
                "author": version.author,
                "date": text::timestamp(version.created_at),
                "note": version.note,
            })
        });
        let versions: Vec<_> = versions.collect();
        cells![
            %upgrade.key,
            %upgrade.action,
            upgrade.from,
            upgrade.to,
            upgrade.headline(),
            upgrade.notes(),
            upgrade.detail,
            versions
        ]
    });
    let columns = &[
        "entry", "action", "from", "to", "message", "notes", "detail", "versions",
    ];
    Table::new("upgrades", columns, rows).in_lines(|row| {
        let [_entry, _action, _from, _to, message, notes] = first_cells(row);
        if notes.is_empty() {
            format!("- {message}")
        } else {
            format!("- {message}\n  - {notes}")
        }
    })
}
