//! Codex has no commands, so each one becomes a skill that only a person can call.

use flicker_domain::content::command::{ARGUMENTS, Command};
use flicker_domain::content::frontmatter::Document;
use flicker_domain::content::skill::ADDED_FILE_MARKER;
use flicker_domain::harness::{Item, Placement, Scope};
use flicker_domain::model::Name;
use serde_json::json;

use crate::declaration::{COMMANDS, SKILL_POLICY, USER_COMMANDS};

/// The key of a skill's `metadata` that says what the skill stands for.
const KIND_KEY: &str = "flicker-kind";
const MAX_NAME_CHARS: usize = 64;

pub(crate) fn place(item: &Item<'_>, scope: Scope) -> Placement {
    let name = item.name.as_str();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if name.len() > MAX_NAME_CHARS || !name.chars().all(is_allowed) {
        return Err(format!(
            "after `$` it takes only up to {MAX_NAME_CHARS} letters, digits, `-` and `_`"
        )
        .into());
    }
    if item.has_skill_of_name {
        return Err("it calls a command as a skill, and a skill has the same name".into());
    }
    let command = Command::parse(item.text)?;
    let body = command
        .document
        .body()
        .replace(ARGUMENTS, &arguments_in_words(item.name));
    let skill = Document::from_body(&body)
        .spaced()
        .with("name", name)
        .with("description", command.description)
        .with("metadata", json!({KIND_KEY: "command"}));
    let route = if scope == Scope::User {
        USER_COMMANDS
    } else {
        COMMANDS
    };
    route.files(
        item.name,
        vec![
            ("SKILL.md", skill.to_string()),
            (SKILL_POLICY.0, policy_file()),
        ],
    )
}

/// The command that a skill stands for, if it does.
pub(crate) fn read(item: &Item<'_>) -> Option<String> {
    let skill = Document::parse(item.text).ok()?;
    if skill.get("metadata")?[KIND_KEY] != "command" {
        return None;
    }
    let body = skill
        .body()
        .replace(&arguments_in_words(item.name), ARGUMENTS);
    Some(
        Document::from_body(&body)
            .with("description", skill.text("description")?)
            .to_string(),
    )
}

/// The text of the file that keeps a skill off the model's list.
pub(crate) fn policy_file() -> String {
    format!("{ADDED_FILE_MARKER}policy:\n  {}\n", SKILL_POLICY.1)
}

/// Codex fills nothing in, but sends the typed line with the skill.
fn arguments_in_words(name: &Name) -> String {
    format!("(the text after `${name}` in the request)")
}
