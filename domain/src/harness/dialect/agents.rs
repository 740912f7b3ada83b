//! Subagents that are Markdown with a list of the harness's own tools.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{agent_with_extras, refuse_other_limits};
use crate::formats::agent::Agent;
use crate::formats::frontmatter::{self, Document};
use crate::formats::mcp::Object;
use crate::harness::Inexpressible;

/// What stands for every tool in a harness's own list.
const ALL_TOOLS: &str = "*";

/// The only tools that the agent may use, by the harness's names. It is `None` if the agent may use
/// all of them, or if `extras` has a list of its own.
///
/// `names` pairs its own names with the common ones, and `mcp_tool` names a server's tool or, with
/// `*`, all of them. A tool that it lacks is left out.
pub fn agent_tools(
    agent: &Agent,
    extras: &Object,
    names: &[(&str, &str)],
    mcp_tool: impl Fn(&str, &str) -> String,
) -> Result<Option<Vec<String>>, Inexpressible> {
    refuse_other_limits(agent)?;
    if let Some(own) = extras.get("tools") {
        refuse_wider_list(agent, own, names)?;
        return Ok(None);
    }
    let widens = |what: &str| {
        Err(format!("it cannot express {what}, and leaving that out would widen its access").into())
    };
    let Some(tools) = &agent.tools else {
        return if agent.disallowed_tools.is_empty() {
            Ok(None)
        } else {
            widens("`disallowedTools` without `tools`")
        };
    };
    let is_whole_tool = |tool: &&String| names.iter().any(|(_, common)| common == tool);
    if let Some(tool) = agent
        .disallowed_tools
        .iter()
        .find(|tool| !is_whole_tool(tool))
    {
        return widens(&format!("that `{tool}` is disallowed"));
    }
    let allowed: Vec<&str> = tools
        .iter()
        .filter(|tool| !agent.disallowed_tools.contains(tool))
        .map(String::as_str)
        .collect();
    let mut own = Vec::new();
    for &tool in &allowed {
        if tool.contains('(') {
            return widens(&format!("the limit in `{tool}`"));
        } else if let Some(rest) = tool.strip_prefix("mcp__") {
            let (server, tool) = rest.split_once("__").unwrap_or((rest, "*"));
            own.push(mcp_tool(server, tool));
        } else if let Some((name, _)) = names.iter().find(|(_, common)| *common == tool) {
            let granted = common_names(name, names);
            if let Some(extra) = granted.iter().find(|other| !allowed.contains(other)) {
                return Err(format!(
                    "it grants `{tool}` only together with `{extra}`, which would widen the \
                     agent's access"
                )
                .into());
            }
            own.push((*name).to_owned());
        }
    }
    let mut seen = BTreeSet::new();
    own.retain(|tool| seen.insert(tool.clone()));
    if own.is_empty() {
        return Err("it has none of the agent's tools, and may read an empty list as all".into());
    }
    Ok(Some(own))
}

/// Refuses a list of tools that was written for one harness, if it may undo the agent's limits. A
/// tool with no common name passes, since only such a list can grant it.
fn refuse_wider_list(
    agent: &Agent,
    list: &Value,
    names: &[(&str, &str)],
) -> Result<(), Inexpressible> {
    // The list could hold a disallowed tool under a name that `names` does not have.
    if !agent.disallowed_tools.is_empty() {
        return Err(
            "it cannot express `disallowedTools` beside its own `tools`, and leaving that out \
             could widen its access"
                .into(),
        );
    }
    let Some(allowed) = &agent.tools else {
        return Ok(());
    };
    let own = frontmatter::list(list);
    let may_mean_all = list.is_null() || own.is_empty() || own.iter().any(|tool| tool == ALL_TOOLS);
    let mut granted = own.iter().flat_map(|tool| common_names(tool, names));
    if may_mean_all || granted.any(|common| !allowed.iter().any(|tool| tool == common)) {
        return Err("its own `tools` allows more than the agent's list of tools does".into());
    }
    Ok(())
}

/// The common names of all that one tool in a harness's list grants.
fn common_names<'a>(tool: &str, names: &[(&str, &'a str)]) -> Vec<&'a str> {
    names
        .iter()
        .filter(|(own, common)| *own == tool || *common == tool)
        .map(|(_, common)| *common)
        .collect()
}

/// The file of an agent with these tools, and with its extra fields for the harness.
pub fn agent_file(name: &str, agent: &Agent, tools: Option<Vec<String>>, extras: Object) -> String {
    let mut document = Document::from_body(&agent.prompt)
        .spaced()
        .with("name", name)
        .with("description", agent.description.as_str());
    if let Some(tools) = tools {
        document = document.with("tools", tools);
    }
    extras
        .into_iter()
        .fold(document, |document, (key, value)| {
            document.with(&key, value)
        })
        .to_string()
}

/// Reads such a file back. If it has a tool with no common name, its own list is kept as an extra.
pub fn read_agent_file(
    text: &str,
    harness: &str,
    names: &[(&str, &str)],
) -> Result<String, Inexpressible> {
    let source = Document::parse(text)?;
    let (mut document, mut extras) = (Document::from_body(source.body()), Object::new());
    for key in source.keys() {
        let value = source.get(key).cloned().unwrap_or_default();
        match key {
            "name" | "description" => document = document.with(key, value),
            "tools" | "disallowedTools" => {
                let own = frontmatter::list(&value);
                if own.iter().any(|tool| common_names(tool, names).is_empty()) {
                    if key != "tools" {
                        return Err(
                            "it disallows a tool that the other harnesses do not have".into()
                        );
                    }
                    extras.insert(key.to_owned(), value);
                }
                // A definition allows every tool by having no list.
                if !own.iter().any(|tool| tool == ALL_TOOLS) {
                    let common = own.iter().flat_map(|tool| common_names(tool, names));
                    document = document.with(key, crate::text::join(common, ", "));
                }
            }
            _ => _ = extras.insert(key.to_owned(), value),
        }
    }
    Ok(agent_with_extras(document, harness, extras))
}
