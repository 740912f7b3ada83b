//! Subagents. A list of tools becomes permissions that deny everything else.

use flicker_domain::content::agent::Agent;
use flicker_domain::content::frontmatter::Document;
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::Inexpressible;
use flicker_domain::harness::dialect::{self, Shape};
use serde_json::Value;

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

const KEYS: &[(&str, Shape)] = &[
    ("description", Shape::Reserved),
    ("tools", Shape::Reserved),
    ("permission", Shape::Reserved),
    ("mode", Shape::OneOf(&["subagent", "all"])),
    ("model", Shape::Text),
    ("hidden", Shape::Switch),
    ("steps", Shape::Whole),
];

pub(crate) fn write(agent: &Agent) -> Result<String, Inexpressible> {
    dialect::refuse_other_limits(agent)?;
    let permission_of = |tool: &String| {
        let found = PERMISSIONS.iter().find(|(_, tools)| tools.contains(&tool.as_str()));
        found.ok_or_else(|| Inexpressible(format!("it has no permission that means exactly `{tool}`")))
    };
    let mut permissions = Object::new();
    if let Some(tools) = &agent.tools {
        permissions.insert("*".into(), "deny".into());
        for tool in tools {
            let (permission, granted) = permission_of(tool)?;
            if let Some(extra) = granted.iter().find(|granted| !tools.iter().any(|tool| tool == *granted)) {
                return Err(format!(
                    "it grants `{tool}` only together with `{extra}`, which would widen the agent's access"
                )
                .into());
            }
            permissions.insert((*permission).into(), "allow".into());
        }
    }
    for tool in &agent.disallowed_tools {
        permissions.insert(permission_of(tool)?.0.into(), "deny".into());
    }
    let mut fields = Object::from_iter([
        ("description".into(), agent.description.as_str().into()),
        ("mode".into(), "subagent".into()),
    ]);
    fields.extend((!permissions.is_empty()).then(|| ("permission".into(), permissions.into())));
    let fields = dialect::with_extras(fields, &agent.extras(crate::DECLARATION.id), KEYS)?;
    Ok(fields
        .into_iter()
        .fold(Document::from_body(&agent.prompt), |document, (key, value)| document.with(&key, value))
        .to_string())
}

pub(crate) fn read(text: &str) -> Result<String, Inexpressible> {
    let source = Document::parse(text)?;
    let mut rest: Object = source.keys().filter_map(|key| Some((key.to_owned(), source.get(key)?.clone()))).collect();
    let [_, description, mode, tools, permissions] =
        dialect::take(&mut rest, ["name", "description", "mode", "tools", "permission"]);
    if mode == "primary" || rest.contains_key("disable") {
        return Err("it is not a subagent that is in use".into());
    }
    rest.extend((mode != "subagent").then(|| ("mode".into(), "all".into())));

    let (mut allowed, mut denied, mut closed) = (Vec::<&str>::new(), Vec::<&str>::new(), false);
    let tables = [&tools, &permissions]
        .into_iter()
        .filter(|table| !table.is_null())
        .map(|table| table.as_object().ok_or("its tool limits are not a map"));
    for (name, verdict) in tables.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
        let permission = if matches!(name.as_str(), "write" | "patch") { "edit" } else { name };
        let tools = PERMISSIONS.iter().find(|(known, _)| *known == permission).map(|(_, tools)| *tools);
        match (tools, verdict == "allow" || *verdict == true, verdict == "deny" || *verdict == false) {
            (Some(tools), true, _) => allowed.extend(tools),
            (Some(tools), _, true) => {
                denied.extend(tools.iter().filter(|tool| !denied.contains(tool)).collect::<Vec<_>>())
            }
            (None, _, true) if name == "*" => closed = true,
            _ => {
                return Err(format!(
                    "its rule for `{name}` has no equal elsewhere, and leaving that out could widen its access"
                )
                .into());
            }
        }
    }
    let mut document = Document::from_body(source.body()).with("description", description);
    for (key, list) in
        [("tools", closed.then_some(allowed)), ("disallowedTools", Some(denied).filter(|denied| !denied.is_empty()))]
    {
        document = list.into_iter().fold(document, |document, list| document.with(key, Value::from(list)));
    }
    Ok(dialect::agent_with_extras(document, crate::DECLARATION.id, rest))
}
