//! Finding out whether each hook runs at its events.

use super::project::{HOOK_LOG, Project, REACHED_FILE};
use super::{Context, TrialOutcome, TrialRecord, Tried};
use crate::Result;
use crate::formats::hook::{Handler, Hooks};
use crate::harness::{Call, HookSupport};
use crate::kinds::hook::unsupported;
use crate::model::{EntryKind, RelPath};

const READ_FILE: &str = "flicker-trial/read";
const WRITTEN_FILE: &str = "flicker-trial/written";
const EDITED_FILE: &str = "flicker-trial/edited";

pub(super) fn try_all(cx: &Context<'_>) -> Result<Vec<Tried>> {
    let entries = cx.entries(EntryKind::HOOK);
    let Some(support) = cx.harness.hook_support().filter(|_| !entries.is_empty()) else {
        return Ok(Vec::new());
    };
    let mut project = Project::empty().with_config(cx)?;
    project.make_up(&RelPath::fixed(READ_FILE));
    project.put(RelPath::fixed(EDITED_FILE), "x\n", false);
    let absolute = |path| cx.absolute(&RelPath::fixed(path));
    let calls = [
        Call::Shell(format!("cat {REACHED_FILE}")),
        Call::Read(absolute(READ_FILE)),
        Call::Shell(format!("cat {REACHED_FILE}; exit 3")),
        Call::Write(absolute(WRITTEN_FILE)),
        Call::Read(absolute(EDITED_FILE)),
        Call::Edit(absolute(EDITED_FILE)),
    ];
    let record = cx.run(&project, &calls);

    let mut tried = Vec::new();
    for assigned in &entries {
        let key = assigned.key();
        for handler in Hooks::parse(cx.text_of(assigned)?)?.handlers {
            if unsupported(&handler, cx.harness).is_some() {
                continue;
            }
            let subject = handler.occasion();
            let record = match &record {
                Ok(record) => record,
                Err(error) => {
                    tried.push(Tried::not_run(key, subject, TrialOutcome::DidNotRun, error));
                    continue;
                }
            };
            let log = record
                .changed
                .get(&RelPath::fixed(HOOK_LOG))
                .map_or("", String::as_str);
            let has_run = log
                .lines()
                .any(|line| line == format!("{} {}", key.name, handler.event));
            let (outcome, detail) = match why_not_triggered(&handler, support, record) {
                Some(reason) => (TrialOutcome::NotChecked, reason.to_owned()),
                None if has_run => (TrialOutcome::Ran, cx.marker_note()),
                None => (TrialOutcome::DidNotRun, String::new()),
            };
            tried.push(Tried::new(key, subject, outcome, detail));
        }
    }
    tried.dedup();
    Ok(tried)
}

/// Why nothing in the trial should have made the harness run the handler, if that is so.
fn why_not_triggered(
    handler: &Handler,
    support: HookSupport,
    record: &TrialRecord,
) -> Option<&'static str> {
    if handler.command().is_none() {
        return Some("it is not a command, so no marker can stand in for it");
    }
    if handler.harness.is_some() && handler.matcher.is_some() {
        return Some("its matcher has the harness's own names");
    }
    if handler.fields.contains_key("if") {
        return Some("it runs only under its own condition");
    }
    let has_changed = |path| record.changed.contains_key(&RelPath::fixed(path));
    let tools = [
        ("Bash", record.has_reached(0) == Some(true)),
        ("Read", record.has_reached(1) == Some(true)),
        ("Write", has_changed(WRITTEN_FILE)),
        ("Edit", has_changed(EDITED_FILE)),
    ];
    let mut matching = tools
        .iter()
        .filter(|(tool, _)| handler.matches(tool) && !support.missing_tools.contains(tool));
    let is_triggered = match handler.event.as_str() {
        "SessionStart" => handler.matches("startup"),
        "UserPromptSubmit" | "Stop" => true,
        "PreToolUse" => matching.next().is_some(),
        "PostToolUse" => matching.any(|(_, went_through)| *went_through),
        "PostToolUseFailure" => handler.matches("Bash") && record.has_reached(2) == Some(true),
        _ => return Some("a trial cannot bring that event about"),
    };
    (!is_triggered).then_some("no call of the trial matches it")
}
