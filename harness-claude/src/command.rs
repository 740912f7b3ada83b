//! Claude Code's slash commands.

use flicker_domain::content::command::Command;
use flicker_domain::harness::{Item, Placement, Scope};

use crate::declaration::{COMMANDS, USER_COMMANDS};

pub(crate) fn place(item: &Item<'_>, scope: Scope) -> Placement {
    if item.has_skill_of_name {
        return Err("a skill has the same name, and would be called in its place".into());
    }
    let mut document = Command::parse(item.text)?.document;
    // A model with its provider's name in front is another harness's.
    if document
        .text("model")
        .is_some_and(|model| model.contains('/'))
    {
        document = document.without("model");
    }
    if document.get("disable-model-invocation") != Some(&true.into()) {
        document = document.spaced().with("disable-model-invocation", true);
    }
    let route = if scope == Scope::User {
        USER_COMMANDS
    } else {
        COMMANDS
    };
    route.file(item.name, document.to_string())
}
