//! Finding the project config that restricts an entry in opencode.

use flicker_domain::content::mcp::Object;
use flicker_domain::harness::{Adoption, ConfigFile};
use flicker_domain::model::EntryKind;
use serde_json::Value;
use wildmatch::WildMatch;

use crate::declaration::PROJECT_CONFIGS;
use crate::permissions;

/// The permission rules of each of the project's configs, with its path.
pub(crate) fn project_rules(config: &dyn Fn(&ConfigFile) -> Value) -> Vec<(&'static str, Object)> {
    let rules_in = |file: &ConfigFile| {
        let data = config(file);
        Some((
            file.address.in_project()?,
            permissions::rules_of(&data["tools"], &data["permission"]).ok()?,
        ))
    };
    PROJECT_CONFIGS.into_iter().filter_map(rules_in).collect()
}

/// Describes the config that restricts an entry which is being imported, if there is one.
pub(crate) fn on(adoption: &Adoption<'_>) -> Option<String> {
    if let Some((path, _)) = project_rules(adoption.config)
        .iter()
        .find(|(_, rules)| restrict(rules, adoption))
    {
        return Some(format!("a permission in {path} limits it"));
    }
    let name = adoption.shown_name;
    let changes_it = |file: &&ConfigFile| {
        let data = (adoption.config)(file);
        match adoption.key.entry_kind() {
            EntryKind::AGENT => data["agent"].get(name).is_some(),
            EntryKind::MCP => data["mcp"][name]["enabled"] == false,
            _ => false,
        }
    };
    let config = PROJECT_CONFIGS.into_iter().find(changes_it)?;
    let path = config.address.in_project()?;
    Some(format!("{path} has settings for it"))
}

/// Whether the rules deny the entry or one of its tools, or ask before it is used.
fn restrict(rules: &Object, adoption: &Adoption<'_>) -> bool {
    let permission = match adoption.key.entry_kind() {
        EntryKind::SKILL => "skill",
        EntryKind::AGENT => "task",
        _ => {
            let prefix = format!("{}_", adoption.key.name.as_str().replace('.', "_"));
            let is_about = |pattern: &str| {
                pattern.starts_with(&prefix) || WildMatch::new(pattern).matches(&prefix)
            };
            return rules
                .iter()
                .any(|(pattern, action)| is_about(pattern) && action != "allow");
        }
    };
    let action = match permissions::action(rules, permission) {
        Some(Value::Object(by_name)) => permissions::action(by_name, adoption.shown_name),
        other => other,
    };
    action.is_some_and(|action| action != "allow")
}
