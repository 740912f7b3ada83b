//! Sending changes to the library, and saying what came of them.

use std::collections::BTreeSet;

use flicker_domain::library::{Action, Applied, Change, Effect};
use flicker_domain::{Result, text};

use crate::context::Context;
use crate::output::{Report, Table, cells, first_cells};

pub(super) async fn apply(cx: &Context, changes: Vec<Change>) -> Result<Report> {
    Ok(report(
        &cx.library().await?.apply(cx.owner(), changes).await?,
        cx,
    ))
}

pub(super) fn report(applied: &Applied, cx: &Context) -> Report {
    let changed: Vec<_> = applied
        .outcomes
        .iter()
        .filter(|outcome| outcome.changed)
        .collect();
    let summary = match (applied.effect, changed.len()) {
        (Effect::Proposed(id), _) => {
            format!("Nothing has changed yet: this is proposal {id}, which waits for a manager")
        }
        (Effect::Shadowed, _) => "Nothing was changed: this key is in the shadow stage".to_owned(),
        (_, 0) => "Nothing to change in the library".to_owned(),
        (_, count) => format!("Made {} to the library", text::count(count, "change")),
    };
    let rows = applied.outcomes.iter().map(|outcome| {
        let key = outcome.entry.as_ref().map(|entry| &entry.key);
        let prefix = if applied.effect == Effect::Applied || !outcome.changed {
            ""
        } else {
            "Not applied: "
        };
        let message = format!("{prefix}{}", outcome.message);
        cells![?key, outcome.changed, outcome.tokens, message, %outcome.action, outcome.version]
    });
    let line = |row: &[String]| {
        let [_entry, _changed, tokens, message] = first_cells(row);
        if tokens.is_empty() {
            message.clone()
        } else {
            format!("{message} (adds an estimated {tokens} tokens to each request)")
        }
    };
    let table = Table::new(
        "outcomes",
        &["entry", "changed", "tokens", "message", "action", "version"],
        rows,
    )
    .in_lines(line);

    let is_projected = |action: Action| {
        !matches!(
            action,
            Action::AddProject
                | Action::RenameProject
                | Action::DeleteProject
                | Action::AddNote
                | Action::Reject
                | Action::Require
        )
    };
    let needs_sync = applied.effect == Effect::Applied
        && changed.iter().any(|outcome| is_projected(outcome.action));
    let follows_lock = cx.checkout().is_ok_and(|checkout| {
        checkout
            .settings()
            .is_ok_and(|settings| settings.follows_lock)
    });
    let taken_up = changed
        .iter()
        .filter(|outcome| outcome.action != Action::Revoke)
        .filter_map(|outcome| outcome.entry.as_ref());
    let keys: BTreeSet<_> = taken_up.map(|entry| &entry.key).collect();
    let next = if follows_lock && !cx.global.personal && !keys.is_empty() {
        format!("harness upgrade {}", text::join(keys, " "))
    } else {
        "harness sync".to_owned()
    };
    let is_bound = cx
        .checkout()
        .is_ok_and(|checkout| checkout.project().is_ok());
    Report::of_write(summary)
        .facts(
            ["effect", "proposal"],
            cells![%applied.effect, applied.effect.proposal()],
        )
        .table(table)
        .warn(warnings(applied))
        .then((needs_sync && is_bound).then(|| cx.suggest(next)))
        .or_try(
            applied
                .effect
                .proposal()
                .map(|id| cx.suggest(format_args!("harness proposal show {id}"))),
        )
}

/// Returns the outcomes' warnings. Each names its entry, since one command can write many.
pub(super) fn warnings(applied: &Applied) -> Vec<String> {
    let mut warnings = Vec::new();
    for outcome in &applied.outcomes {
        let key = outcome
            .entry
            .as_ref()
            .map(|entry| entry.key.to_string())
            .unwrap_or_default();
        let named = |warning: &String| {
            if warning.contains(&key) {
                warning.clone()
            } else {
                format!("{key}: {warning}")
            }
        };
        warnings.extend(outcome.warnings.iter().map(named));
    }
    warnings.dedup();
    warnings
}
