//! opencode has no hooks, and a later allow beats its deny rules. A generated plugin therefore runs
//! both hooks and permissions.

use flicker_domain::content::permission::Action;
use flicker_domain::harness::{Asking, Bridge, FoundRule, HookSupport, Output};
use serde_json::Value;

use crate::declaration::PLUGINS;

const EVENTS: &[&str] = &[
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
];

pub(crate) fn support() -> HookSupport {
    // The plugin tells the permission check when opencode will ask after all.
    let mut support = HookSupport::new(EVENTS, Asking::Never);
    support.missing_tools = &["NotebookEdit"];
    support
}

pub(crate) fn bridge(bridge: &Bridge<'_>) -> Vec<Output> {
    bridge.javascript(PLUGINS, include_str!("plugin.js"))
}

/// Reads the rules about commands and files that no later rule makes an exception to. A permission
/// has no exceptions, so a copy of any other rule would restrict more than it does now.
pub(crate) fn read_permissions(data: &Value) -> Vec<FoundRule> {
    let mut found = Vec::new();
    for (key, tool) in [("bash", "Bash"), ("read", "Read"), ("edit", "Edit")] {
        let mut rules: Vec<_> = data["permission"][key]
            .as_object()
            .into_iter()
            .flatten()
            .collect();
        rules.reverse();
        let mut later: Vec<(&str, &Value)> = Vec::new();
        let mut own = Vec::new();
        for (pattern, action) in rules {
            let has_exception = later.iter().any(|(other, other_action)| {
                *other_action != action && may_overlap(pattern, other)
            });
            later.push((pattern, action));
            let action = match action.as_str() {
                _ if has_exception || pattern == "*" || pattern.contains('?') => continue,
                Some("deny") => Action::Deny,
                Some("ask") => Action::Ask,
                _ => continue,
            };
            // Its paths start at the project's root, unless they start with `*`.
            let root = if tool == "Bash" || pattern.starts_with(['*', '~']) {
                ""
            } else {
                "/"
            };
            own.push(FoundRule::new(action, format!("{tool}({root}{pattern})")));
        }
        found.extend(own.into_iter().rev());
    }
    found
}

/// Whether two patterns could match the same text. This errs towards yes.
fn may_overlap(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|pattern| {
        pattern
            .split(['*', '?'])
            .next()
            .unwrap_or_default()
            .trim_end()
    });
    one.starts_with(other) || other.starts_with(one)
}
