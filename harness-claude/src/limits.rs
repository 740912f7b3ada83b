//! Finding the project settings that restrict an entry in Claude Code.

use flicker_domain::harness::Adoption;
use flicker_domain::harness::dialect::{lists, strings};
use flicker_domain::model::EntryKind;
use serde_json::Value;
use wildmatch::WildMatch;

use crate::declaration::{LOCAL_SETTINGS, SETTINGS};

/// Describes the setting that restricts an entry which is being imported, if there is one.
pub(crate) fn on(adoption: &Adoption<'_>) -> Option<String> {
    [&SETTINGS, &LOCAL_SETTINGS].into_iter().find_map(|config| {
        let key = limiting_key(adoption, &(adoption.config)(config))?;
        Some(format!(
            "`{key}` in {} limits it",
            config.address.in_project()?
        ))
    })
}

fn limiting_key(adoption: &Adoption<'_>, settings: &Value) -> Option<&'static str> {
    let name = adoption.shown_name;
    let is_named = |rule: &str| is_about(rule, adoption);
    match adoption.key.entry_kind() {
        EntryKind::MCP if lists(&settings["disabledMcpjsonServers"], name) => {
            Some("disabledMcpjsonServers")
        }
        EntryKind::SKILL
            if settings["skillOverrides"]
                .get(name)
                .is_some_and(|state| state != "on") =>
        {
            Some("skillOverrides")
        }
        _ if strings(&settings["permissions"]["deny"]).any(is_named) => Some("permissions.deny"),
        _ if strings(&settings["permissions"]["ask"]).any(is_named) => Some("permissions.ask"),
        _ => None,
    }
}

/// Whether a permission rule covers the entry, or one of its tools.
fn is_about(rule: &str, adoption: &Adoption<'_>) -> bool {
    let (tool, argument) = rule
        .strip_suffix(')')
        .and_then(|rule| rule.split_once('('))
        .unwrap_or((rule, "*"));
    let argument = argument.trim_end_matches(" *").trim_end_matches(":*");
    let names_it = [adoption.shown_name, adoption.key.name.as_str()]
        .iter()
        .any(|name| WildMatch::new(argument).matches(name));
    match adoption.key.entry_kind() {
        EntryKind::MCP => {
            let server = tool
                .strip_prefix("mcp__")
                .and_then(|rest| rest.split("__").next());
            server.is_some_and(|server| {
                WildMatch::new(server).matches(&adoption.key.name.as_str().replace('.', "_"))
            })
        }
        EntryKind::SKILL => tool == "Skill" && names_it,
        EntryKind::AGENT => matches!(tool, "Agent" | "Task") && names_it,
        _ => false,
    }
}
