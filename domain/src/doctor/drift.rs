//! Turns a sync's plan into findings, grouped by harness.

use std::collections::BTreeMap;

use super::{Check, Finding, Level};
use crate::harness::FilePath;
use crate::model::EntryKind;
use crate::projection::OutputGroup;
use crate::sync::{Cause, Drift, LockFindingKind, Survey};
use crate::{NextStep, Remedy, text};

pub(crate) fn findings(survey: &Survey) -> Vec<Finding> {
    let is_server =
        |group: &OutputGroup| matches!(group, OutputGroup::Entry(key) if key.is(EntryKind::MCP));
    let sync = Remedy::from(NextStep::Sync)
        .personal(survey.inputs.view.is_personal())
        .for_user_folders(survey.inputs.user);
    let mut findings = Vec::new();
    for harness in survey.inputs.known.iter() {
        let concerns = |path: &FilePath| survey.is_written_for(harness, path);
        let mut groups: BTreeMap<(bool, Drift), Vec<_>> = BTreeMap::new();
        for step in survey
            .plan
            .steps
            .iter()
            .filter(|step| concerns(&step.spot.place))
        {
            groups
                .entry((is_server(&step.holder), step.drift))
                .or_default()
                .push(&step.spot);
        }
        let mut harness_findings = Vec::new();
        for ((server, drift), destinations) in groups {
            let (check, state) = match (server, drift) {
                (true, Drift::New | Drift::Missing) => {
                    (Check::McpRegistration, "assigned but not registered")
                }
                (true, Drift::NoLongerAssigned) => (
                    Check::McpRegistration,
                    "no longer assigned, and still being launched",
                ),
                _ => (Check::Drift, drift.phrase()),
            };
            harness_findings.push(check.found(
                Level::Hard,
                format!("{state}: {}", text::some_of(destinations)),
                sync.clone(),
            ));
        }
        for conflict in survey
            .plan
            .conflicts
            .iter()
            .filter(|conflict| concerns(&conflict.spot.place))
        {
            let check = if is_server(&conflict.holder) && conflict.cause != Cause::Edited {
                Check::McpRegistration
            } else {
                Check::Drift
            };
            harness_findings.push(check.found(
                Level::Hard,
                conflict.to_string(),
                conflict.remedies(),
            ));
        }
        if survey.harnesses().ids().contains(harness.id()) {
            let servers = survey
                .delivered(harness)
                .filter(|key| key.is(EntryKind::MCP))
                .count();
            let passes = [
                Check::Drift.ok(format!("its files match {}", survey.authority())),
                Check::McpRegistration.ok(format!("{} registered", text::count(servers, "server"))),
            ];
            let passes: Vec<_> = passes
                .into_iter()
                .filter(|ok| {
                    !harness_findings
                        .iter()
                        .any(|finding| finding.check == ok.check)
                })
                .collect();
            harness_findings.extend(passes);
        }
        findings.extend(
            harness_findings
                .into_iter()
                .map(|finding| finding.of(harness)),
        );
    }
    let in_library = survey.plan.conflicts.iter().filter(|conflict| {
        matches!(
            conflict.cause,
            Cause::Damaged | Cause::Lost { .. } | Cause::NeverHeld | Cause::Deleted
        )
    });
    findings.extend(in_library.map(|conflict| {
        Check::Drift.found(Level::Hard, conflict.to_string(), conflict.remedies())
    }));
    for finding in survey
        .lock_findings()
        .iter()
        .filter(|finding| finding.kind != LockFindingKind::Behind)
    {
        let level = if finding.fails {
            Level::Hard
        } else {
            Level::Warning
        };
        findings.push(Check::Drift.found(level, &finding.message, finding.remedy.clone()));
    }
    for server in survey.unapproved_servers() {
        findings.push(Check::McpRegistration.found(
            Level::Hard,
            server.to_string(),
            server.remedies(),
        ));
    }
    if let Some(behind) = survey.behind() {
        findings.push(Check::Drift.found(Level::Warning, behind, Remedy::from(NextStep::Upgrade)));
    }
    let stale_files = survey.stale_records();
    // A checkout that is out of date must fail, even if the change belongs to no harness.
    if !stale_files.is_empty()
        || (!survey.is_fresh() && findings.iter().all(|finding| finding.level != Level::Hard))
    {
        let paths = survey
            .plan
            .steps
            .iter()
            .map(|step| &step.spot)
            .chain(survey.plan.conflicts.iter().map(|conflict| &conflict.spot));
        let stale = if stale_files.is_empty() {
            text::some_of(paths)
        } else {
            stale_files.join(", ")
        };
        findings.push(Check::Drift.found(Level::Hard, format!("out of date: {stale}"), sync));
    }
    findings
}
