//! Translating subagents to and from opencode's format, in which tool limits are permissions.

use flicker_domain::content::agent::Agent;
use flicker_domain::content::frontmatter::Document;
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::dialect::{self, Shape};
use flicker_domain::harness::{AgentFiles, Inexpressible};
use flicker_domain::model::Name;
use flicker_domain::text;
use serde_json::Value;

use crate::declaration::DECLARATION;
use crate::limits::project_rules;
use crate::permissions;

/// A file with one of these names is merged into opencode's own agent, which changes the main
/// session.
const BUILT_IN: &[&str] = &[
    "build",
    "plan",
    "general",
    "explore",
    "compaction",
    "summary",
    "title",
];

const THEME_COLORS: &[&str] = &[
    "primary",
    "secondary",
    "accent",
    "success",
    "warning",
    "error",
    "info",
];

const KEYS: &[(&str, Shape)] = &[
    ("name", Shape::Reserved),
    ("description", Shape::Reserved),
    ("prompt", Shape::Reserved),
    ("tools", Shape::Reserved),
    (
        "permission",
        Shape::TableOf(&Shape::OneOf(&["allow", "deny"])),
    ),
    ("mode", Shape::OneOf(&["subagent", "all"])),
    ("model", Shape::Text),
    ("variant", Shape::Text),
    ("hidden", Shape::Switch),
    ("disable", Shape::Switch),
    ("steps", Shape::Whole),
    ("maxSteps", Shape::Whole),
    ("temperature", Shape::Real),
    ("top_p", Shape::Real),
    ("options", Shape::Table),
];

pub(crate) fn write(name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
    let shown = agent.shown_name(name);
    let extras = agent.extras(DECLARATION.id);
    if BUILT_IN.contains(&shown) {
        return Err(format!(
            "it has an agent of its own named `{shown}`, and would merge the two; rename this one"
        )
        .into());
    }
    dialect::refuse_other_limits(agent)?;
    if let Some(color) = extras.get("color") {
        check_color(color)?;
    }

    let mut fields = Object::new();
    if *name != *shown {
        fields.insert("name".into(), shown.into());
    }
    fields.insert("description".into(), agent.description.as_str().into());
    fields.insert("mode".into(), "subagent".into());
    let denies = permissions::denies(agent)?;
    match extras.get("permission").and_then(Value::as_object) {
        Some(own) if !permissions::deny_all_of(own, &denies) => {
            return Err(
                "its own `permission` allows more than the agent's lists of tools do".into(),
            );
        }
        None if !denies.is_empty() => {
            fields.insert("permission".into(), denies.into());
        }
        _ => {}
    }
    let body = format!("{}{}", text::line_end(&agent.prompt), agent.prompt);
    let fields = dialect::with_extras(fields, &extras, KEYS)?.into_iter();
    Ok(fields
        .fold(Document::from_body(&body), |document, (key, value)| {
            document.with(&key, value)
        })
        .to_string())
}

fn check_color(color: &Value) -> Result<(), Inexpressible> {
    let digits = color.as_str().and_then(|color| color.strip_prefix('#'));
    if digits
        .is_some_and(|digits| digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit()))
    {
        return Ok(());
    }
    Shape::OneOf(THEME_COLORS)
        .check(color, "color")
        .map_err(|reason| format!("{}; or `#RRGGBB`", reason.0).into())
}

pub(crate) fn read(text: &str) -> Result<String, Inexpressible> {
    let source = Document::parse(text)?;
    let mut rest: Object = source
        .keys()
        .filter_map(|key| Some((key.to_owned(), source.get(key)?.clone())))
        .collect();
    let [name, description, mode, tools, permission] = dialect::take(
        &mut rest,
        ["name", "description", "mode", "tools", "permission"],
    );
    if mode == "primary" || rest.contains_key("disable") {
        return Err("it is not a subagent that is in use".into());
    }
    if mode != "subagent" {
        rest.insert("mode".into(), "all".into());
    }

    let mut document = Document::from_body(source.body()).with("description", description);
    if name.is_string() {
        document = document.with("name", name);
    }
    let rules = permissions::rules_of(&tools, &permission)?;
    let limits = permissions::limits(&rules)?;
    if let Some(tools) = limits.tools {
        document = document.with("tools", tools);
    }
    if !limits.disallowed.is_empty() {
        document = document.with("disallowedTools", limits.disallowed);
    }
    // opencode gets the author's own rules back in their order, wherever the lists do not say
    // exactly the same.
    if permissions::denies(&Agent::parse(&document.to_string())?)? != rules {
        rest.insert("permission".into(), rules.into());
    }
    Ok(dialect::agent_with_extras(document, DECLARATION.id, rest))
}

/// Whether two agent files mean the same. Files that list `"*": deny` and then allows equal those
/// that list only denies, unless an allow overrides one of the project's rules.
pub(crate) fn is_same(files: &AgentFiles<'_>) -> bool {
    let (Ok(earlier), Ok(current)) = (
        Document::parse(files.earlier),
        Document::parse(files.current),
    ) else {
        return false;
    };
    let [old, new] = [&earlier, &current].map(|document| {
        document
            .get("permission")
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default()
    });
    let project = project_rules(files.config);
    let is_restricted = |name: &str| {
        project.iter().any(|(_, rules)| {
            permissions::action(rules, name).is_some_and(|action| action != "allow")
        })
    };
    permissions::deny_all_of(&old, &new)
        && permissions::deny_all_of(&new, &old)
        && !old
            .iter()
            .any(|(name, action)| action == "allow" && is_restricted(name))
        && earlier
            .without("permission")
            .says_the_same(&current.without("permission"))
}
