//! opencode's slash commands.

use flicker_domain::content::command::Command;
use flicker_domain::harness::{Item, Placement, Scope};

use crate::declaration::{COMMANDS, USER_COMMANDS};

pub(crate) fn place(item: &Item<'_>, scope: Scope) -> Placement {
    let command = Command::parse(item.text)?;
    // It runs shell lines and attaches files before any rule or plugin is asked.
    item.refuse_unchecked_shell_lines(&command)?;
    for rule in item.restrictions {
        if command
            .file_references()
            .iter()
            .any(|path| rule.applies_to_reading(path))
        {
            return Err(format!(
                "it would attach the file unchecked, which would get round {rule}"
            )
            .into());
        }
    }

    // A command fails over a model or an agent that is another harness's.
    let document = &command.document;
    let mut keys = vec!["argument-hint", "subtask"];
    if document
        .text("model")
        .is_some_and(|model| model.contains('/'))
    {
        keys.push("model");
    }
    if document.get("context").is_none() {
        keys.push("agent");
    }
    let route = if scope == Scope::User {
        USER_COMMANDS
    } else {
        COMMANDS
    };
    route.file(
        item.name,
        command.with_keys(document.body(), &keys).to_string(),
    )
}
