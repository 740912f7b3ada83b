//! Subagents that are Markdown with a list of the harness's own tools.

use std::collections::BTreeSet;

use super::{agent_with_extras, refuse_other_limits};
use crate::formats::agent::Agent;
use crate::formats::frontmatter::{self, Document};
use crate::formats::mcp::Object;
use crate::harness::Inexpressible;

/// The only tools that the agent may use, by the harness's names, or `None` for all of them.
///
/// `names` pairs its own names with the common ones, and `mcp_tool` names a server's tool or, with
/// `*`, all of them. A tool that it lacks is left out.
pub fn agent_tools(
    agent: &Agent,
    names: &[(&str, &str)],
    mcp_tool: impl Fn(&str, &str) -> String,
) -> Result<Option<Vec<String>>, Inexpressible> {
    refuse_other_limits(agent)?;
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
    let mut own = Vec::new();
    for tool in tools
        .iter()
        .filter(|tool| !agent.disallowed_tools.contains(tool))
    {
        if tool.contains('(') {
            return widens(&format!("the limit in `{tool}`"));
        } else if let Some(rest) = tool.strip_prefix("mcp__") {
            let (server, tool) = rest.split_once("__").unwrap_or((rest, "*"));
            own.push(mcp_tool(server, tool));
        } else if let Some((name, _)) = names.iter().find(|(_, common)| common == tool) {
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
                let common = |tool: &String| {
                    let found = names
                        .iter()
                        .find(|(own, common)| own == tool || common == tool);
                    found.map(|(_, common)| *common)
                };
                let common: Vec<_> = own.iter().filter_map(common).collect();
                if common.len() < own.len() && key != "tools" {
                    return Err("it disallows a tool that the other harnesses do not have".into());
                } else if common.len() < own.len() {
                    extras.insert(key.to_owned(), value);
                }
                document = document.with(key, common.join(", "));
            }
            _ => _ = extras.insert(key.to_owned(), value),
        }
    }
    Ok(agent_with_extras(document, harness, extras))
}
