//! opencode's permissions. Rules are tried in order, the last one that matches decides, and an
//! agent's come last.

use flicker_domain::content::agent::Agent;
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::Inexpressible;
use serde_json::Value;
use wildmatch::WildMatch;

/// Each permission, and the tools that it grants together.
const PERMISSIONS: &[(&str, &[&str])] = &[
    ("read", &["Read"]),
    ("edit", &["Edit", "Write"]),
    ("bash", &["Bash"]),
    ("grep", &["Grep"]),
    ("glob", &["Glob"]),
    ("webfetch", &["WebFetch"]),
    ("websearch", &["WebSearch"]),
    ("task", &["Task"]),
    ("todowrite", &["TodoWrite"]),
    ("skill", &["Skill"]),
];

/// Every MCP tool, which is named `SERVER_TOOL`.
const SERVER_TOOLS: &str = "*_*";

/// The permissions that match no tool name in a subagent's definition.
const UNLISTABLE: &[&str] = &[
    "list",
    "lsp",
    "question",
    "codesearch",
    "todoread",
    "batch",
    SERVER_TOOLS,
];

/// What a subagent may use, in the words of a definition.
pub(crate) struct Limits {
    pub(crate) tools: Option<Vec<&'static str>>,
    pub(crate) disallowed: Vec<&'static str>,
}

/// Returns a deny rule for everything that the subagent may not use. It never allows anything,
/// since an agent's allow would override the project's deny.
pub(crate) fn denies(agent: &Agent) -> Result<Object, Inexpressible> {
    let mut denied = Vec::new();
    match agent.tools.as_deref() {
        None => {}
        Some([]) => denied.push("*"),
        Some(tools) => {
            let granted = tools
                .iter()
                .map(|tool| granted_by(tool, tools))
                .collect::<Result<Vec<_>, _>>()?;
            denied.extend(
                PERMISSIONS
                    .iter()
                    .map(|(name, _)| *name)
                    .filter(|name| !granted.contains(name)),
            );
            denied.extend(UNLISTABLE);
        }
    }
    for tool in &agent.disallowed_tools {
        denied.push(permission_of(tool)?.0);
    }
    Ok(denied
        .into_iter()
        .map(|name| (name.to_owned(), "deny".into()))
        .collect())
}

/// The permission for a tool, unless it would grant more than `tools`.
fn granted_by(tool: &str, tools: &[String]) -> Result<&'static str, Inexpressible> {
    let (permission, together) = permission_of(tool)?;
    match together
        .iter()
        .find(|other| together.len() > 1 && !tools.iter().any(|tool| tool == *other))
    {
        Some(extra) => Err(format!(
            "it grants `{tool}` only together with `{extra}`, which would widen the agent's access"
        )
        .into()),
        None => Ok(permission),
    }
}

/// Returns the permission that covers a tool, and all the tools that it grants.
fn permission_of(tool: &str) -> Result<(&'static str, &'static [&'static str]), Inexpressible> {
    // `Agent` is the newer name of `Task`.
    let name = if tool == "Agent" { "Task" } else { tool };
    let found = PERMISSIONS.iter().find(|(_, tools)| tools.contains(&name));
    found
        .copied()
        .ok_or_else(|| format!("it has no permission that means exactly `{tool}`").into())
}

/// The rules of an agent or a config in the order that they apply. Its older `tools` switches come
/// first.
pub(crate) fn rules_of(tools: &Value, permission: &Value) -> Result<Object, Inexpressible> {
    let table = |value: &Value| match value {
        Value::Null => Ok(Object::new()),
        Value::Object(table) => Ok(table.clone()),
        Value::String(_) if value == "allow" || value == "ask" || value == "deny" => {
            Ok(Object::from_iter([("*".to_owned(), value.clone())]))
        }
        _ => Err("its tool limits are not a map"),
    };
    let mut rules = Object::new();
    for (tool, switch) in table(tools)? {
        let name = if matches!(tool.as_str(), "write" | "patch") {
            "edit".to_owned()
        } else {
            tool
        };
        // Switches that disagree about one permission are read in the narrower way.
        if rules.get(&name).is_none_or(|action| action != "deny") {
            rules.insert(name, if switch == true { "allow" } else { "deny" }.into());
        }
    }
    rules.extend(table(permission)?);
    Ok(rules)
}

/// The action of the last rule that matches a name.
pub(crate) fn action<'a>(rules: &'a Object, name: &str) -> Option<&'a Value> {
    rules
        .iter()
        .rev()
        .find(|(pattern, _)| WildMatch::new(pattern).matches(name))
        .map(|(_, action)| action)
}

/// Whether `rules` deny all that `other` does.
pub(crate) fn deny_all_of(rules: &Object, other: &Object) -> bool {
    let mut names = PERMISSIONS
        .iter()
        .map(|(name, _)| *name)
        .chain([SERVER_TOOLS]);
    names.all(|name| is_denied(rules, name) || !is_denied(other, name))
}

fn is_denied(rules: &Object, name: &str) -> bool {
    action(rules, name).is_some_and(|action| action == "deny")
}

/// Reads rules as limits that give an agent no more than they do.
pub(crate) fn limits(rules: &Object) -> Result<Limits, Inexpressible> {
    let denies_by_default = is_denied(rules, SERVER_TOOLS);
    for (name, action) in rules {
        let is_known = PERMISSIONS.iter().any(|(known, _)| known == name);
        let is_expressible_deny = action == "deny" && (is_known || denies_by_default);
        if action != "allow" && !is_expressible_deny {
            let reason = format!(
                "its rule for `{name}` has no equal elsewhere, and leaving that out could widen \
                 its access"
            );
            return Err(reason.into());
        }
    }
    let tools_where = |denied: bool| {
        let permissions = PERMISSIONS
            .iter()
            .filter(|(name, _)| is_denied(rules, name) == denied);
        permissions.flat_map(|(_, tools)| *tools).copied().collect()
    };
    Ok(if denies_by_default {
        Limits {
            tools: Some(tools_where(false)),
            disallowed: Vec::new(),
        }
    } else {
        Limits {
            tools: None,
            disallowed: tools_where(true),
        }
    })
}
