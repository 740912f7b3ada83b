//! Codex has no commands, so each one becomes a skill that only a person can call.

use flicker_domain::content::skill::ADDED_FILE_MARKER;
use flicker_domain::harness::{Item, Placement, Scope, dialect};

use crate::declaration::{COMMANDS, SKILL_POLICY, USER_COMMANDS};

pub(crate) fn place(item: &Item<'_>, scope: Scope) -> Placement {
    let route = if scope == Scope::User {
        USER_COMMANDS
    } else {
        COMMANDS
    };
    let files = vec![
        ("SKILL.md", dialect::command_as_skill(item)?),
        (SKILL_POLICY.0, policy_file()),
    ];
    route.files(item.name, files)
}

/// The text of the file that keeps a skill off the model's list.
pub(crate) fn policy_file() -> String {
    format!("{ADDED_FILE_MARKER}policy:\n  {}\n", SKILL_POLICY.1)
}
