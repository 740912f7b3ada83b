//! The state of this folder: for a bare `flicker`, and for a harness that is starting.

use std::collections::BTreeSet;
use std::sync::mpsc;
use std::time::Duration;

use flicker_domain::model::EntryKind;
use flicker_domain::plan::{LockFindingKind, Plan};
use flicker_domain::{Error, Result, text};

use super::cached::Cached;
use super::plans;
use crate::context::{Access, Context};
use crate::output::{Printer, Report, cells, printable};

/// A harness waits for its hook, which promises to end within three seconds.
const HOOK_TIME: Duration = Duration::from_millis(2_600);
/// The part of `HOOK_TIME` that the library may take. The rest is for the offline check.
const LIBRARY_TIME: Duration = Duration::from_secs(2);

pub(super) async fn status(cx: &Context) -> Result<Report> {
    let checkout = cx.checkout()?;
    let library = cx.project_library(Access::Check).await?;
    let location = if cx.has_no_library()? {
        "none"
    } else {
        cx.connection(Access::Check)
            .await?
            .server
            .as_deref()
            .unwrap_or("embedded")
    };
    let program = std::env::current_exe()
        .map(|path| path.display().to_string())
        .ok();
    let about = |summary: String| {
        let facts = cells![
            program,
            "One library of agent config, synced into each coding harness",
            location
        ];
        Report::new(summary)
            .facts(["program", "about", "library"], facts)
            .showing_facts()
    };
    let Some(project) = checkout.bound_project()? else {
        let projects = library.projects(cx.owner()).await?;
        let report =
            about("This folder belongs to no project".into()).fact("projects", projects.len());
        return Ok(report
            .then("flicker init".to_owned())
            .or_try(cx.suggest("project use NAME"))
            .then((!projects.is_empty()).then(|| cx.suggest("project list")))
            .or_try(cx.suggest("harness list --library"))
            .then("flicker --help".to_owned()));
    };
    let survey = checkout.survey(library, &cx.sync_options()).await?;
    let applying = survey.applying_in(cx.owner());
    let count = |kind| {
        applying
            .iter()
            .filter(|item| item.row.key().entry_kind() == kind)
            .count()
            .into()
    };
    let summary = match stale_names(&survey.plan) {
        _ if survey.is_fresh() => format!("{project} is fresh"),
        groups if groups.is_empty() => format!("{project} is stale"),
        groups => format!("{project} is stale: {groups}"),
    };
    let harnesses: Vec<_> = survey
        .harnesses()
        .iter()
        .map(|harness| harness.id().as_str())
        .collect();
    let stale = survey.plan.steps.len() + survey.plan.conflicts.len();
    let facts = cells![%project, harnesses, survey.is_fresh(), stale];
    let report = about(summary)
        .facts(["project", "harnesses", "fresh", "stale"], facts)
        .facts(
            ["rules", "skills", "servers", "agents"],
            [
                EntryKind::RULE,
                EntryKind::SKILL,
                EntryKind::MCP,
                EntryKind::AGENT,
            ]
            .map(count),
        )
        .warn(&survey.plan.conflicts)
        .warn(survey.behind())
        .warn(
            survey
                .lock_findings()
                .iter()
                .filter(|finding| finding.kind != LockFindingKind::Behind),
        );
    let has_only_conflicts = plans::has_only_conflicts(&survey.plan);
    let next = if has_only_conflicts {
        "harness doctor"
    } else {
        "harness sync"
    };
    Ok(report
        .then((!survey.is_fresh()).then(|| cx.suggest(next)))
        .or_try(cx.suggest("harness list"))
        .or_try((!has_only_conflicts).then(|| cx.suggest("harness doctor"))))
}

/// Reports stale config to a harness that is starting, and prints nothing if all is fresh. It never
/// fails, since that would disturb the harness.
pub(super) async fn hook(cx: &Context) -> Report {
    let Some(checkout) = cx
        .checkout()
        .ok()
        .filter(|checkout| checkout.project().is_ok())
    else {
        return Report::raw(String::new());
    };
    let _deadline = exit_after(HOOK_TIME);
    let mut mandates = String::new();
    let online = async {
        if Cached::Check
            .report(cx)
            .await?
            .is_some_and(|report| report.has_passed())
        {
            return Ok(Plan::default());
        }
        let library = cx.project_library(Access::Check).await?;
        let survey = checkout.survey(library, &cx.sync_options()).await?;
        for finding in survey
            .lock_findings()
            .iter()
            .filter(|finding| finding.fails)
        {
            mandates += &format!("Flicker: {finding}.\n");
        }
        Ok(survey.plan)
    };
    let plan = tokio::time::timeout(LIBRARY_TIME, online)
        .await
        .unwrap_or_else(|_| Err(Error::unreachable("it took too long")));
    let lines = match plan.or_else(|_: Error| checkout.check_offline()) {
        Ok(plan) if plans::is_clean(&plan) => String::new(),
        Ok(plan) => format!(
            "Flicker: this project's agent config is stale: {}.\nRun `flicker harness diff` to \
             see how, and `flicker harness sync` to fix it.\n",
            stale_names(&plan)
        ),
        Err(error) => {
            format!(
                "Flicker cannot check this project's agent config: {error}.\nRun `flicker \
                 harness doctor`.\n"
            )
        }
    };
    Report::raw(printable(&(mandates + &lines)))
}

/// Ends the process after `time`, unless the returned sender is dropped first. An async timeout
/// would not work, since waiting for a file lock blocks the thread.
fn exit_after(time: Duration) -> mpsc::Sender<()> {
    let (cancel, cancelled) = mpsc::channel();
    std::thread::spawn(move || {
        if cancelled.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
            let lines = "Flicker could not check this project's agent config in time; another \
                         command may be at work on it.\n";
            let _ = Printer::default().report(Report::raw(lines.to_owned()));
            std::process::exit(0);
        }
    });
    cancel
}

/// Names some of the entries and other output groups that are stale or in conflict.
fn stale_names(plan: &Plan) -> String {
    let groups = plan
        .steps
        .iter()
        .map(|step| &step.holder)
        .chain(plan.conflicts.iter().map(|conflict| &conflict.holder));
    text::some_of(groups.collect::<BTreeSet<_>>())
}
