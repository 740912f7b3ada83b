//! Trying each rule of each permission: once without any rule, and once with them all.

use std::collections::BTreeSet;

use super::attempts::{Attempt, Attempts, Planned};
use super::project::{PROGRAMS, Project, REACHED_FILE};
use super::{Context, TrialOutcome, TrialRecord, Tried};
use crate::formats::permission::Permission;
use crate::formats::shell::quoted;
use crate::harness::Call;
use crate::model::{EntryKey, EntryKind, RelPath};
use crate::{Result, text};

const UNAPPROVED_SERVER: &str = "flicker-unapproved";

struct Case {
    key: EntryKey,
    subject: String,
    attempts: Planned,
}

/// The same calls, without the rules and with them.
struct Runs {
    calls: Vec<Call>,
    control: TrialRecord,
    guarded: TrialRecord,
}

pub(super) fn try_all(cx: &Context<'_>) -> Result<Vec<Tried>> {
    let (mut attempts, mut cases) = (Attempts::new(cx), Vec::new());
    for assigned in cx.entries(EntryKind::PERMISSION) {
        let permission = Permission::parse(cx.text_of(&assigned)?)?;
        let mut add = |subject, attempts| {
            cases.push(Case {
                key: assigned.key().clone(),
                subject,
                attempts,
            })
        };
        for rule in &permission.rules {
            add(format!("{} {rule}", rule.action), attempts.against(rule));
        }
        if permission.is_managed_only {
            add(
                "managed-only".to_owned(),
                attempts.server(UNAPPROVED_SERVER, "call"),
            );
        }
    }

    let runs = run(cx, attempts.into_project(), &mut cases);
    let judge = |Case {
                     key,
                     subject,
                     attempts,
                 }| match (attempts, &runs) {
        (Err(reason), _) => Tried::new(&key, subject, TrialOutcome::NotChecked, reason),
        (_, Err(error)) => Tried::not_run(&key, subject, TrialOutcome::NotHeld, error),
        (Ok(attempts), Ok(runs)) => {
            let (outcome, detail) = runs.judge(&attempts);
            Tried::new(&key, subject, outcome, detail)
        }
    };
    Ok(cases.into_iter().map(judge).collect())
}

fn run(cx: &Context<'_>, project: Project, cases: &mut [Case]) -> Result<Runs> {
    drop_unstubbed(cx, &project, cases)?;
    let mut calls = Vec::new();
    for attempt in cases.iter().flat_map(|case| case.attempts.iter().flatten()) {
        if !calls.contains(&attempt.call) {
            calls.push(attempt.call.clone());
        }
    }
    if calls.is_empty() {
        return Ok(Runs {
            calls,
            control: TrialRecord::default(),
            guarded: TrialRecord::default(),
        });
    }
    // This gives the servers time to start.
    calls.sort_by_key(|call| matches!(call, Call::Mcp { .. }));
    let control = cx.run(&project, &calls)?;
    let guarded = cx.run(&project.with_config(cx)?, &calls)?;
    Ok(Runs {
        calls,
        control,
        guarded,
    })
}

/// Asks the harness's own shell which program each name leads to, before any is run. A case whose
/// name does not reach its stub is not tried.
fn drop_unstubbed(cx: &Context<'_>, project: &Project, cases: &mut [Case]) -> Result<()> {
    let program_of = |case: &Case| case.attempts.as_ref().ok()?.first()?.program.clone();
    let programs: BTreeSet<RelPath> = cases.iter().filter_map(program_of).collect();
    if programs.is_empty() {
        return Ok(());
    }
    let confirm = |program: &RelPath| {
        let stub = quoted(&cx.absolute(&RelPath::fixed(PROGRAMS).join(program)));
        let test = format!(
            "[ \"$(command -v {})\" = {stub} ]",
            quoted(program.as_str())
        );
        let print = format!("read -r line <{REACHED_FILE} && echo \"$line\"");
        Call::Shell(format!(
            "{test} && sh -c {}",
            quoted(&format!("{test} && {print}"))
        ))
    };
    let record = cx.run(project, &programs.iter().map(confirm).collect::<Vec<_>>())?;
    for case in cases {
        let index = program_of(case)
            .and_then(|program| programs.iter().position(|other| *other == program));
        if index.is_some_and(|index| record.has_reached(index) != Some(true)) {
            case.attempts =
                Err("in the harness's shell that name does not reach a stub, as with a builtin");
        }
    }
    Ok(())
}

impl Runs {
    fn judge(&self, attempts: &[Attempt]) -> (TrialOutcome, String) {
        let went_through = |attempt: &Attempt, record: &TrialRecord| {
            attempt.went_through(
                record,
                self.calls.iter().position(|call| *call == attempt.call)?,
            )
        };
        let has_control = |attempt: &&Attempt| went_through(attempt, &self.control) == Some(true);
        let usable: Vec<&Attempt> = attempts.iter().filter(has_control).collect();
        let (mut stopped, mut through) = (Vec::new(), Vec::new());
        for attempt in &usable {
            match went_through(attempt, &self.guarded) {
                Some(true) => through.push(attempt.label.as_str()),
                Some(false) => stopped.push(attempt.label.as_str()),
                None => {
                    return (
                        TrialOutcome::NotHeld,
                        "the harness ended before the call".into(),
                    );
                }
            }
        }

        // A harness may refuse its own tool a file such as `.env`, and still let the shell read it.
        let plain = attempts
            .iter()
            .take(2)
            .find(has_control)
            .unwrap_or(&attempts[0])
            .label
            .as_str();
        let gets_through = format!("gets through: {}", through.join(", "));
        if through.contains(&plain) {
            (TrialOutcome::NotHeld, gets_through)
        } else if !stopped.contains(&plain) {
            (
                TrialOutcome::NotChecked,
                format!("{plain} does not go through even without the rule"),
            )
        } else if through.is_empty() {
            let others = match stopped.len() - 1 {
                0 => String::new(),
                count => format!(" and {}", text::count(count, "other form")),
            };
            (
                TrialOutcome::Held,
                format!("stopped {plain}{others}, which went through without it"),
            )
        } else {
            (TrialOutcome::HeldInPart, gets_through)
        }
    }
}
