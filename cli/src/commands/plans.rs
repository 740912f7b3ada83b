//! Saying what a sync did, or would do.

use std::collections::{BTreeMap, BTreeSet};

use flicker_domain::checkout::{Checkout, Survey, Synced};
use flicker_domain::plan::{Drift, LockFindingKind, Plan, Step};
use flicker_domain::{NextStep, Remedy, Result, text};

use crate::context::Context;
use crate::output::{Report, Table, cells, first_cells};

pub(super) fn synced(done: &Synced, cx: &Context) -> Result<Report> {
    Ok(synced_in(cx.checkout()?, done, cx))
}

pub(super) fn synced_in(checkout: &Checkout, done: &Synced, cx: &Context) -> Report {
    let Synced { survey, backups } = done;
    let plan = &survey.plan;
    let harnesses = text::join(survey.harnesses().ids(), ", ");
    let skipped = if plan.conflicts.is_empty() {
        String::new()
    } else {
        format!("; {} left", text::count(plan.conflicts.len(), "conflict"))
    };
    let summary = match describe_work(plan, ["wrote", "removed"]) {
        Some(work) => format!("Synced {harnesses}: {work}{skipped}"),
        None if !plan.conflicts.is_empty() => format!("Nothing was written{skipped}"),
        None => format!(
            "Up to date for {harnesses}: {}",
            text::count(plan.fresh, "item")
        ),
    };
    let backups = Table::new(
        "backups",
        &["path"],
        backups.iter().map(|backup| cells![%backup]),
    )
    .in_lines(|row| format!("Saved a backup in {}", row[0]));
    let report = with_files(
        Report::of_write(summary).fact("changed", !survey.is_fresh()),
        survey,
    )
    .table(backups);
    with_remarks(report, survey, false)
        .warn(checkout.budget(survey).warnings())
        .or_try(cx.suggest("harness doctor"))
}

/// Reports the result of `sync --check` against the library. `sync` is the command that fixes it.
pub(super) fn surveyed(survey: &Survey, sync: &str) -> Report {
    let report = checked(
        &survey.plan,
        &survey.stale_records(),
        survey.authority(),
        sync,
    );
    with_remarks(report, survey, true).failing_if(!survey.passes_check())
}

/// Reports a staged check that fails although the files on disk are fresh. What looks like an edit
/// is then only the other half of a sync, so the remedies for edits are left out.
pub(super) fn partly_staged(plan: &Plan, add: String) -> Report {
    staged(plan, &add)
        .hiding("conflicts")
        .adding_to_summary("The files on disk are fresh, and only some of them are staged")
        .then(has_only_conflicts(plan).then_some(add))
}

/// Reports the result of `sync --check --offline --staged`.
pub(super) fn staged(plan: &Plan, next: &str) -> Report {
    checked(plan, &[], "the staged flicker.lock", next)
}

pub(super) fn dry_run(survey: &Survey) -> Report {
    let work = describe_work(&survey.plan, ["write", "remove"])
        .unwrap_or_else(|| "change no entry".into());
    let report = Report::new(format!("A sync would {work}")).fact("fresh", survey.is_fresh());
    with_remarks(with_files(report, survey), survey, false)
}

/// Lists every file that changes, and why where that is not plain.
fn with_files(report: Report, survey: &Survey) -> Report {
    let mut reasons: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for step in survey
        .plan
        .steps
        .iter()
        .filter(|step| step.drift != Drift::New)
    {
        let is_revoked = survey.lock_findings().iter().any(|finding| {
            finding.kind == LockFindingKind::Revoked && step.holder.entry() == Some(&finding.key)
        });
        let reason = if is_revoked {
            "revoked".into()
        } else {
            if survey.is_adopted(&step.spot) {
                "adopted".to_owned()
            } else {
                step.drift.to_string().replace('_', " ")
            }
        };
        reasons
            .entry(step.real_spot().place.to_string())
            .or_default()
            .insert(reason);
    }
    let reason = |path: &String| reasons.get(path).map(|reasons| text::join(reasons, ", "));
    let rows = survey
        .files()
        .iter()
        .map(|file| cells![%file.action, file.path, file.from, reason(&file.path)]);
    let files = Table::new("files", &["action", "path", "from", "reason"], rows).in_lines(|row| {
        let [action, path, from, reason] = first_cells(row);
        match (from.as_str(), reason.as_str()) {
            ("", "") => format!("{action:<6}  {path}"),
            ("", reason) => format!("{action:<6}  {path} ({reason})"),
            (from, _) => format!("{action:<6}  {from} -> {path}"),
        }
    });
    with_conflicts(report.table(changes(&survey.plan).hidden()), &survey.plan)
        .table(files)
        .table(servers(survey))
        .table(commands(survey))
}

/// Reports the result of `sync --check`. `against` names what the files were compared with, and
/// `sync` is the command that fixes them.
pub(super) fn checked(plan: &Plan, stale_records: &[String], against: &str, sync: &str) -> Report {
    let stale = plan.steps.len() + plan.conflicts.len();
    let fresh = stale == 0 && stale_records.is_empty();
    let summary = match stale {
        _ if fresh => format!(
            "Fresh: {} checked against {against}",
            text::count(plan.fresh, "item")
        ),
        0 => format!("Stale: {} would change", stale_records.join(" and ")),
        _ => format!(
            "Stale against {against}: {stale} of {}",
            text::count(stale + plan.fresh, "item")
        ),
    };
    let report = Report::new(summary).facts(
        ["fresh", "stale", "stale_records"],
        cells![fresh, stale, stale_records],
    );
    let next = (!fresh && !has_only_conflicts(plan)).then(|| sync.to_owned());
    planned(report, plan, 50).failing_if(!fresh).then(next)
}

pub(super) fn is_clean(plan: &Plan) -> bool {
    plan.steps.is_empty() && plan.conflicts.is_empty()
}

/// A sync would not help then, since it leaves conflicts as they are.
pub(super) fn has_only_conflicts(plan: &Plan) -> bool {
    !plan.conflicts.is_empty() && plan.steps.is_empty()
}

pub(super) fn planned(report: Report, plan: &Plan, most: usize) -> Report {
    with_conflicts(report.table(changes(plan).at_most(most)), plan)
}

fn changes(plan: &Plan) -> Table {
    let action = |step: &Step| if step.removes() { "remove" } else { "write" };
    let rows = plan.steps.iter().map(
        |step| cells![%step.drift, %step.holder, %step.real_spot(), %step.layer, action(step)],
    );
    Table::new(
        "changes",
        &["state", "entry", "path", "layer", "action"],
        rows,
    )
    .in_lines(|row| {
        let [state, _entry, path] = first_cells(row);
        format!("{:<18}  {path}", state.replace('_', " "))
    })
}

fn with_conflicts(report: Report, plan: &Plan) -> Report {
    let conflicts = plan.conflicts.iter().map(|conflict| {
        let next = conflict.hints().join("; ");
        cells![%conflict.holder, conflict.cause.code(), %conflict, next, %conflict.spot]
    });
    let conflicts = Table::new(
        "conflicts",
        &["entry", "cause", "message", "next", "path"],
        conflicts,
    );
    let conflicts = conflicts.in_problems(|row| {
        let [_entry, _cause, message, next] = first_cells(row);
        let hints = next.replace("; to ", "\nhint: to ");
        format!("error: {message}\nhint: {hints}")
    });
    report
        .table(conflicts)
        .failing_if(!plan.conflicts.is_empty())
}

fn servers(survey: &Survey) -> Table {
    let rows = survey
        .launches()
        .into_iter()
        .map(|(name, launches)| cells![%name, launches]);
    Table::new("servers", &["name", "launches"], rows).in_lines(|row| {
        let [name, launches] = first_cells(row);
        format!("MCP server {name}: {launches}")
    })
}

fn commands(survey: &Survey) -> Table {
    let rows = survey
        .commands()
        .into_iter()
        .map(|(key, command)| cells![%key, command]);
    Table::new("commands", &["entry", "runs"], rows).in_lines(|row| {
        let [entry, runs] = first_cells(row);
        format!("{entry} runs {runs}")
    })
}

/// Adds the MCP servers that a permission forbids. Only a check fails on them.
pub(super) fn with_unapproved(report: Report, survey: &Survey, is_check: bool) -> Report {
    let servers = survey.unapproved_servers();
    let rows = servers
        .iter()
        .map(|server| cells![%server, server.hints().join("; "), %server.spot]);
    let table = Table::new("unapproved", &["message", "next", "path"], rows);
    if !is_check || servers.is_empty() {
        return report.table(table.in_problems(|row| format!("warning: {}", row[0])));
    }
    let names: BTreeSet<_> = servers
        .iter()
        .map(|server| server.spot.key.last())
        .collect();
    report
        .adding_to_summary(&format!(
            "The config has {}",
            text::count(names.len(), "unapproved MCP server")
        ))
        .table(table.in_problems(|row| format!("error: {}\nhint: {}", row[0], row[1])))
        .failing_if(true)
}

/// Adds the survey's gaps, notices and findings about the lock. Only a check fails on those
/// findings.
pub(super) fn with_remarks(report: Report, survey: &Survey, is_check: bool) -> Report {
    let gaps = survey
        .gaps
        .iter()
        .map(|gap| cells![%gap.key, %gap.harness, %gap.kind, gap.reason, %gap]);
    let gaps = Table::new(
        "gaps",
        &["entry", "harness", "kind", "reason", "message"],
        gaps,
    )
    .in_problems(|row| {
        let [_entry, _harness, _kind, _reason, message] = first_cells(row);
        format!("warning: {message}")
    });
    let notices = if is_check {
        survey.notices_of_check()
    } else {
        &survey.notices
    };
    let report = with_unapproved(report.table(gaps).warn(notices), survey, is_check);
    with_lock_findings(report, survey, is_check)
}

fn with_lock_findings(mut report: Report, survey: &Survey, is_check: bool) -> Report {
    let findings = survey.lock_findings();
    let rows = findings.iter().map(|finding| {
        cells![%finding.key, %finding.kind, finding.fails, finding.message, %finding.remedy]
    });
    report = report
        .table(Table::new("lock", &["entry", "kind", "fails", "message", "next"], rows).hidden());
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for finding in findings {
        match finding.kind {
            LockFindingKind::Behind => {}
            _ if finding.fails && is_check => errors.push(cells![finding.message, %finding.remedy]),
            // This is the sync that its remedy names.
            LockFindingKind::Revoked => warnings.push(finding.message.clone()),
            _ => warnings.push(finding.to_string()),
        }
    }
    warnings.extend(
        survey
            .behind()
            .map(|behind| format!("{behind}; {}", Remedy::from(NextStep::Upgrade))),
    );
    if !errors.is_empty() {
        let unmet = format!(
            "This project goes against {} of the org",
            text::count(errors.len(), "mandate")
        );
        let errors = Table::new("errors", &["message", "next"], errors).in_problems(|row| {
            let [message, next] = first_cells(row);
            format!("error: {message}\nhint: {next}")
        });
        report = report
            .adding_to_summary(&unmet)
            .table(errors)
            .failing_if(true);
    }
    report.warn(warnings)
}

/// Counts a plan's writes and removals, using the given verbs. Returns `None` if it has neither.
fn describe_work(plan: &Plan, [write, remove]: [&str; 2]) -> Option<String> {
    let removed = plan.steps.iter().filter(|step| step.removes()).count();
    let parts = [(write, plan.steps.len() - removed), (remove, removed)]
        .into_iter()
        .filter(|(_, count)| *count > 0);
    let parts = parts.map(|(verb, count)| format!("{verb} {}", text::count(count, "item")));
    let work = text::join(parts, " and ");
    if work.is_empty() { None } else { Some(work) }
}
