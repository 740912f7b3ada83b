//! Gemini CLI's commands, which are TOML.

use flicker_domain::harness::{Inexpressible, Item, Placement, Scope, dialect};
use toml_edit::{DocumentMut, value};

use crate::declaration::{COMMANDS, USER_COMMANDS};

pub(crate) fn place(item: &Item<'_>, scope: Scope) -> Placement {
    if item.has_skill_of_name {
        return Err("it calls a skill as a command too, and a skill has the same name".into());
    }
    let (description, prompt) = dialect::command_with_braces(item)?;
    let mut file = DocumentMut::new();
    file["description"] = value(description);
    file["prompt"] = value(prompt);
    let route = if scope == Scope::User {
        USER_COMMANDS
    } else {
        COMMANDS
    };
    route.file(item.name, file.to_string())
}

pub(crate) fn read(source: &str) -> Result<String, Inexpressible> {
    let file: DocumentMut = source
        .parse()
        .map_err(|error: toml_edit::TomlError| format!("it is not TOML: {}", error.message()))?;
    let text = |key| file.get(key).and_then(|item| item.as_str());
    dialect::command_from_braces(
        text("description"),
        text("prompt").ok_or("it has no `prompt`")?,
    )
}
