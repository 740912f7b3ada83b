//! Pi's prompt templates, which are its commands.

use flicker_domain::content::command::{ARGUMENTS, Command};
use flicker_domain::harness::{Item, Placement, Scope};

use crate::declaration::{COMMANDS, USER_COMMANDS};

pub(crate) fn place(item: &Item<'_>, scope: Scope) -> Placement {
    let command = Command::parse(item.text)?;
    let mut body = command.document.body().to_owned();
    // Pi drops the arguments of a template that has no place for them.
    let has_place = [ARGUMENTS, "$@", "${@"]
        .iter()
        .any(|placeholder| body.contains(placeholder));
    if !has_place && !command.takes_positions() {
        body = format!("{}\n\n{ARGUMENTS}\n", body.trim_end());
    }
    let route = if scope == Scope::User {
        USER_COMMANDS
    } else {
        COMMANDS
    };
    route.file(
        item.name,
        command.with_keys(&body, &["argument-hint"]).to_string(),
    )
}
