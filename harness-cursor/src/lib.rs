//! Flicker's projector for Cursor. It follows Cursor's documentation, and `verify` cannot start it.

mod declaration;
mod hooks;

use declaration::{
    COMMANDS, DECLARATION, OLD_COMMANDS, OTHER_CONFIG, OVERLAP, OWN_DOCUMENT, PERSONAL_RULES,
    RULES, SCOPED_RULES, SERVERS, USER_COMMANDS, USER_SERVERS,
};
use flicker_domain::content::agent::Agent;
use flicker_domain::content::frontmatter::Document;
use flicker_domain::content::mcp::Object;
use flicker_domain::content::template::Part;
use flicker_domain::harness::dialect::{self, Shape};
use flicker_domain::harness::{
    Adoption, Declaration, HiddenSkill, Hook, HookSupport, Inexpressible, Item, Obstacle,
    OtherConfig, Output, Overlap, Placement, Projector, RepoFacts, Route, Rules, Scope, Server,
    Situation,
};
use flicker_domain::model::{EntryKind, Name};
use serde_json::Value;

const SERVER_KEYS: &[(&str, Shape)] = &[("envFile", Shape::Text), ("auth", Shape::Table)];

pub struct Cursor;

impl Projector for Cursor {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn is_in_default_set(&self) -> bool {
        false
    }

    fn overlap(&self) -> &'static Overlap {
        &OVERLAP
    }

    fn expands_imports_in_rules(&self) -> bool {
        true
    }

    fn own_documents(&self) -> &'static [&'static str] {
        &[OWN_DOCUMENT]
    }

    fn rules(&self, rules: &Rules<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let path = if scope == Scope::Personal {
            PERSONAL_RULES
        } else {
            RULES
        };
        Ok(vec![Output::file(
            path,
            dialect::with_frontmatter("alwaysApply: true", rules.text),
        )])
    }

    fn hide_skill(&self, _: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it has no way to hide a skill".into())
    }

    fn server(&self, server: &Server<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let config = dialect::server_config(scope, &SERVERS, &USER_SERVERS)?;
        let mut entry = dialect::server_entry(server.spec, |part| match part {
            Part::Text(text) => Ok(text.clone()),
            variable => Ok(format!("${{env:{}}}", dialect::without_default(variable)?)),
        })?;
        if entry.contains_key("cwd") {
            return Err("it has no `cwd`, and would start the server in the wrong folder".into());
        }
        entry.shift_remove("type");
        if entry.contains_key("command") {
            entry.shift_insert(0, "type".into(), "stdio".into());
        }
        let entry = dialect::with_extras(entry, server.extras, SERVER_KEYS)?;
        Ok(vec![
            config.set(&["mcpServers", server.name.as_str()], entry),
        ])
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        dialect::read_server_entry(
            entry.clone(),
            DECLARATION.id,
            dialect::without_editor_variables,
        )
    }

    fn agent(&self, name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
        dialect::refuse_other_limits(agent)?;
        if agent.tools.is_some() || !agent.disallowed_tools.is_empty() {
            return Err("it cannot limit a subagent's tools".into());
        }
        Ok(dialect::agent_file(
            agent.shown_name(name),
            agent,
            None,
            agent.extras(DECLARATION.id),
        ))
    }

    fn read_agent(&self, text: &str, _: Option<&Value>) -> Result<String, Inexpressible> {
        dialect::read_agent_file(text, DECLARATION.id, &[])
    }

    fn place(&self, item: &Item<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        match item.kind {
            EntryKind::COMMAND => {
                let route = if scope == Scope::User {
                    USER_COMMANDS
                } else {
                    COMMANDS
                };
                route.files(
                    item.name,
                    vec![("SKILL.md", dialect::command_as_skill(item)?)],
                )
            }
            EntryKind::RULE if item.is_nested_document => Ok(Vec::new()),
            EntryKind::RULE => scoped_rule(item),
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[SCOPED_RULES, COMMANDS, USER_COMMANDS, OLD_COMMANDS]
    }

    fn read_item(&self, item: &Item<'_>) -> Option<Result<String, Inexpressible>> {
        Some(match item.kind {
            EntryKind::RULE => read_rule(item.text),
            _ if item.route == Some(&OLD_COMMANDS) => Ok(item.text.to_owned()),
            _ => Ok(dialect::command_from_skill(item.text)?),
        })
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(hooks::support())
    }

    fn place_hook(&self, hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
        hooks::place(hook, scope, facts)
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        if adoption
            .extras
            .get("readonly")
            .is_some_and(|is_set| is_set == true)
        {
            return adoption.limiting_extra(&["readonly"]);
        }
        adoption.limiting_extra(&["envFile", "disabled"])
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        let folders = [".agents/skills", ".claude/skills"];
        if !situation.wrote(&folders[..1]) || situation.facts.file(folders[1]).is_none() {
            return Vec::new();
        }
        vec![Obstacle::new(
            format!(
                "Cursor reads both {}, and may list a skill twice",
                folders.join(" and ")
            ),
            "if it does, switch Third-Party Imports off in its settings",
        )]
    }
}

fn scoped_rule(item: &Item<'_>) -> Placement {
    // It reads the line as it stands and not as YAML, and splits it at every comma.
    item.joined_paths()?;
    let globs: Vec<String> = item
        .paths
        .iter()
        .flat_map(|glob| spelled_out(glob))
        .collect();
    if globs.iter().any(|glob| glob.contains(',')) {
        return Err("it cannot have a comma in a glob".into());
    }
    let fields = format!("globs: {}\nalwaysApply: false", globs.join(","));
    SCOPED_RULES.file(item.name, dialect::with_frontmatter(&fields, item.text))
}

/// One glob for each alternative between the first braces. Any later braces stay.
fn spelled_out(glob: &str) -> Vec<String> {
    if let Some((start, rest)) = glob.split_once('{')
        && let Some((alternatives, end)) = rest.split_once('}')
        && !glob.contains('\\')
        && !alternatives.contains('{')
    {
        return alternatives
            .split(',')
            .map(|one| format!("{start}{one}{end}"))
            .collect();
    }
    vec![glob.to_owned()]
}

fn read_rule(source: &str) -> Result<String, Inexpressible> {
    let document = Document::parse(source)?;
    let has_globs = document.get("globs").is_some_and(|globs| {
        !globs.is_null() && globs != "" && globs.as_array().is_none_or(|globs| !globs.is_empty())
    });
    if has_globs
        || document
            .get("alwaysApply")
            .is_some_and(|is_set| is_set == true)
    {
        Ok(source.to_owned())
    } else {
        Err("it is loaded only when the model or a person asks for it; make it a skill".into())
    }
}
