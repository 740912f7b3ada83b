use std::time::Duration;

use clap::Args;
use flicker_domain::checkout::{Survey, SyncOptions, Synced};
use flicker_domain::model::Surface;
use flicker_domain::plan::{Drift, Plan, Step};
use flicker_domain::{ErrorKind, Result, text};

use crate::args::word;
use crate::context::{Access, Context};
use crate::output::{Printer, Report, Table, cells};

const RETRY_TIME: Duration = Duration::from_secs(2);

#[derive(Args)]
pub(crate) struct Sync {
    /// Write nothing, and exit 1 if anything is stale
    #[arg(long, conflicts_with_all = ["dry_run", "force", "watch"])]
    check: bool,
    /// Check against flicker.lock alone, with no library
    #[arg(long, requires = "check", conflicts_with_all = ["user", "overlay", "no_overlay", "surface", "add_harness"])]
    offline: bool,
    /// Write nothing, and say what would change
    #[arg(long, conflicts_with = "watch")]
    dry_run: bool,
    /// Overwrite hand edits, after saving a backup
    #[arg(long)]
    force: bool,
    /// Keep all output out of git, from now on
    #[arg(long, conflicts_with_all = ["no_overlay", "user"])]
    overlay: bool,
    /// Stop doing so
    #[arg(long, conflicts_with = "user")]
    no_overlay: bool,
    /// Write what applies everywhere into the harnesses' user folders
    #[arg(long)]
    user: bool,
    /// Sync again whenever the library changes
    #[arg(long)]
    watch: bool,
    /// `runtime` is an overlay for an unattended agent, for this run alone
    #[arg(long, value_parser = word::<Surface>())]
    surface: Option<Surface>,
    /// Write for this harness too, from now on
    #[arg(long, value_name = "HARNESS", value_delimiter = ',')]
    add_harness: Vec<String>,
}

impl Sync {
    pub(super) async fn run(self, cx: &Context) -> Result<Report> {
        let checkout = cx.checkout()?;
        if self.offline {
            let plan = checkout.check_offline()?;
            return Ok(checked(&plan, &[], "flicker.lock", &cx.suggest("harness sync")));
        }
        let mut options = cx.sync_options();
        (options.force, options.user, options.surface) = (self.force, self.user, self.surface.unwrap_or_default());
        options.overlay = (self.overlay || self.no_overlay).then_some(self.overlay);
        options.add_harnesses = self.add_harness;
        let access = match (self.user, self.check || self.dry_run) {
            (true, _) => Access::IgnoringLock,
            (_, true) => Access::Check,
            _ => Access::Sync,
        };
        let library = cx.library_for(access).await?;
        if self.watch {
            return watch(&options, cx).await;
        } else if !self.check && !self.dry_run {
            return synced(&checkout.sync(library, &options).await?, cx);
        }
        let survey = checkout.survey(library, &options).await?;
        let flags = [
            (self.user, " --user"),
            (self.overlay, " --overlay"),
            (self.force, " --force"),
            (options.surface == Surface::Runtime, " --surface runtime"),
        ];
        let sync = cx.suggest(
            flags.iter().filter(|(set, _)| *set).fold("harness sync".to_owned(), |command, (_, flag)| command + flag),
        );
        let report = match self.check {
            true => checked(&survey.plan, &survey.stale_records(), "the library", &sync),
            false => {
                let summary = format!(
                    "A sync would {}",
                    work(&survey.plan, ["write", "remove"]).unwrap_or_else(|| "change no entry".into())
                );
                planned(Report::new(summary).fact("fresh", survey.is_fresh()), &survey.plan, 200)
                    .table(servers(&survey))
                    .or_try(sync)
            }
        };
        Ok(with_remarks(report, &survey))
    }
}

/// Prints a report for each sync, until it is interrupted. It outlasts a server that goes away.
async fn watch(options: &SyncOptions, cx: &Context) -> Result<Report> {
    let (checkout, library) = (cx.checkout()?, cx.library().await?);
    let follow = async {
        let (mut started, mut is_down) = (false, false);
        loop {
            let round = async {
                let done = checkout.sync(library, options).await?;
                (started, is_down) = (true, false);
                cx.clear_progress();
                cx.printer.report(synced(&done, cx)?)?;
                library.changed(cx.owner(), done.survey.revision()).await
            };
            match round.await {
                Err(error) if started && matches!(error.kind, ErrorKind::Unreachable | ErrorKind::RateLimited) => {
                    if !std::mem::replace(&mut is_down, true) {
                        Printer::notice(&format!("warning: {error}; still trying"));
                    }
                    tokio::time::sleep(RETRY_TIME).await;
                }
                other => drop(other?),
            }
        }
    };
    tokio::select! {
        failed = follow => failed,
        () = super::serve::interrupted() => Ok(Report::raw(String::new())),
    }
}

pub(super) fn synced(Synced { survey, backups }: &Synced, cx: &Context) -> Result<Report> {
    let (plan, harnesses) = (&survey.plan, text::join(survey.harnesses().ids(), ", "));
    let skipped = if plan.conflicts.is_empty() {
        String::new()
    } else {
        format!("; {} left", text::count(plan.conflicts.len(), "conflict"))
    };
    let summary = match work(plan, ["wrote", "removed"]) {
        Some(work) => format!("Synced {harnesses}: {work}{skipped}"),
        None if !plan.conflicts.is_empty() => format!("Nothing was written{skipped}"),
        None => format!("Up to date for {harnesses}: {}", text::count(plan.fresh, "item")),
    };
    let backups = Table::new("backups", &["path"], backups.iter().map(|backup| cells![%backup]))
        .in_lines(|row| format!("Saved the edit in {}", row[0]));
    let report = planned(Report::of_write(summary).fact("changed", !survey.is_fresh()), plan, 20)
        .table(servers(survey))
        .table(backups);
    Ok(with_remarks(report, survey).warn(cx.checkout()?.budget(survey).warnings()).or_try(cx.suggest("harness doctor")))
}

fn checked(plan: &Plan, stale_records: &[String], against: &str, sync: &str) -> Report {
    let stale = plan.steps.len() + plan.conflicts.len();
    let fresh = stale == 0 && stale_records.is_empty();
    let summary = match stale {
        _ if fresh => format!("Fresh: {} checked against {against}", text::count(plan.fresh, "item")),
        0 => format!("Stale: {} would change", stale_records.join(" and ")),
        _ => format!("Stale against {against}: {stale} of {}", text::count(stale + plan.fresh, "item")),
    };
    let report = Report::new(summary).facts(["fresh", "stale", "stale_records"], cells![fresh, stale, stale_records]);
    planned(report, plan, 50)
        .failing_if(!fresh)
        .then((!fresh && (plan.conflicts.is_empty() || !plan.steps.is_empty())).then(|| sync.to_owned()))
}

pub(super) fn planned(report: Report, plan: &Plan, most: usize) -> Report {
    let change = |step: &Step| cells![%step.drift, %step.holder, %step.spot, %step.layer, if step.removes() { "remove" } else { "write" }];
    let changes = Table::new("changes", &["state", "entry", "path", "layer", "action"], plan.steps.iter().map(change));
    let changes = changes.in_lines(|row| format!("{:<18}  {}", row[0].replace('_', " "), row[2])).at_most(most);
    let conflicts = plan.conflicts.iter().map(|conflict| cells![%conflict.holder, conflict.cause.code(), %conflict, conflict.hints().join("; "), %conflict.spot]);
    let conflicts = Table::new("conflicts", &["entry", "cause", "message", "next", "path"], conflicts);
    let conflicts =
        conflicts.in_problems(|row| format!("error: {}\nhint: {}", row[2], row[3].replace("; to ", "\nhint: to ")));
    report.table(changes).table(conflicts).failing_if(!plan.conflicts.is_empty())
}

fn servers(survey: &Survey) -> Table {
    let rows = survey.launches().into_iter().map(|(name, launches)| cells![%name, launches]);
    Table::new("servers", &["name", "launches"], rows).in_lines(|row| format!("MCP server {}: {}", row[0], row[1]))
}

fn with_remarks(report: Report, survey: &Survey) -> Report {
    let gaps = survey.gaps.iter().map(|gap| cells![%gap.key, %gap.harness, %gap.kind, gap.reason, %gap]);
    let gaps = Table::new("gaps", &["entry", "harness", "kind", "reason", "message"], gaps)
        .in_problems(|row| format!("warning: {}", row[4]));
    report.table(gaps).warn(&survey.notices)
}

fn work(plan: &Plan, [write, remove]: [&str; 2]) -> Option<String> {
    let removed = plan.steps.iter().filter(|step| step.drift == Drift::NoLongerAssigned || step.removes()).count();
    let parts = [(write, plan.steps.len() - removed), (remove, removed)].into_iter().filter(|(_, count)| *count > 0);
    Some(text::join(parts.map(|(verb, count)| format!("{verb} {}", text::count(count, "item"))), " and "))
        .filter(|work| !work.is_empty())
}
