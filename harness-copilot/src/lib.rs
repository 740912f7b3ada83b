//! Flicker's projector for GitHub Copilot, in its CLI and in VS Code.

mod declaration;
mod hooks;
mod model;

use declaration::{
    COMMANDS, DECLARATION, DISABLED_SERVERS, FALLBACK_SERVERS, HOOKS, LOCAL_SETTINGS,
    LONGEST_DESCRIPTION, OTHER_CONFIG, OVERLAP, OWN_DOCUMENT, PERSONAL_RULES, PROMPTS, RULES,
    SCOPED_RULES, SERVERS, SETTINGS, USER_COMMANDS, USER_SERVERS, user,
};
use flicker_domain::content::agent::Agent;
use flicker_domain::content::frontmatter::Document;
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::dialect::{self, Shape};
use flicker_domain::harness::{
    Adoption, Bridge, CapturedRequest, Declaration, HiddenSkill, HookObstacle, HookSupport,
    Inexpressible, Item, Launch, Obstacle, OtherConfig, Output, Overlap, Placement, Projector,
    RepoFacts, Route, Rules, Scope, Server, Situation, Trials,
};
use flicker_domain::model::{EntryKind, Name};
use serde_json::{Value, json};

const TRUST_IT: &str = "run `copilot` here once, and trust the folder";

const SERVER_KEYS: &[(&str, Shape)] = &[("tools", Shape::Words), ("timeout", Shape::Whole)];

/// Its names for a subagent's tools, and the common ones. It takes `edit` for writing too.
const AGENT_TOOLS: &[(&str, &str)] = &[
    ("execute", "Bash"),
    ("read", "Read"),
    ("edit", "Edit"),
    ("edit", "Write"),
    ("grep", "Grep"),
    ("glob", "Glob"),
    ("web_fetch", "WebFetch"),
    ("web_search", "WebSearch"),
    ("agent", "Agent"),
];

pub struct Copilot;

impl Projector for Copilot {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn is_in_default_set(&self) -> bool {
        false
    }

    fn overlap(&self) -> &'static Overlap {
        &OVERLAP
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
        // VS Code does not apply a file that has no `applyTo`.
        Ok(vec![Output::file(path, instructions("**", rules.text))])
    }

    fn hide_skill(&self, _: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it hides a skill only for all of a person's projects".into())
    }

    fn longest_description(&self) -> Option<usize> {
        Some(LONGEST_DESCRIPTION)
    }

    fn server_identity(&self, name: &Name) -> String {
        name.as_str().replace('.', "-")
    }

    fn server(&self, server: &Server<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let config = dialect::server_config(scope, &SERVERS, &USER_SERVERS)?;
        let entry = dialect::server_entry(server.spec, dialect::expanded)?;
        let entry = dialect::with_extras(entry, server.extras, SERVER_KEYS)?;
        Ok(vec![
            config.set(&["mcpServers", server.name.as_str()], entry),
        ])
    }

    fn hide_server(&self, name: &Name, _: &RepoFacts) -> Placement {
        Ok(vec![
            LOCAL_SETTINGS.append(&[DISABLED_SERVERS], name.as_str()),
        ])
    }

    fn exclude_server(&self, name: &Name, facts: &RepoFacts) -> Placement {
        let settings = if facts.overlay {
            &LOCAL_SETTINGS
        } else {
            &SETTINGS
        };
        Ok(vec![
            settings.append_default(&[DISABLED_SERVERS], name.as_str()),
        ])
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        let mut entry = entry.clone();
        entry.retain(|key, value| key != "tools" || *value != json!(["*"]));
        if entry.contains_key("envFile") {
            return Err("only VS Code reads its `envFile`".into());
        }
        let read =
            |text: &str| dialect::with_braced_variables(&dialect::without_editor_variables(text)?);
        dialect::read_server_entry(entry, DECLARATION.id, read)
    }

    fn agent(&self, name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
        let extras = agent.extras(DECLARATION.id);
        let tools = dialect::agent_tools(agent, &extras, AGENT_TOOLS, |server, tool| {
            format!("{server}/{tool}")
        })?;
        Ok(dialect::agent_file(
            agent.shown_name(name),
            agent,
            tools,
            extras,
        ))
    }

    fn read_agent(&self, text: &str, _: Option<&Value>) -> Result<String, Inexpressible> {
        dialect::read_agent_file(text, DECLARATION.id, AGENT_TOOLS)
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
            EntryKind::RULE => {
                SCOPED_RULES.file(item.name, instructions(&item.joined_paths()?, item.text))
            }
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[SCOPED_RULES, COMMANDS, USER_COMMANDS, PROMPTS, HOOKS]
    }

    fn read_item(&self, item: &Item<'_>) -> Option<Result<String, Inexpressible>> {
        Some(match item.kind {
            EntryKind::HOOK => hooks::read(item.text),
            EntryKind::COMMAND if item.route != Some(&PROMPTS) => {
                Ok(dialect::command_from_skill(item.text)?)
            }
            EntryKind::RULE => read_instructions(item.text),
            _ => read_markdown(item.text),
        })
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(hooks::support())
    }

    fn bridge(&self, bridge: &Bridge<'_>) -> Vec<Output> {
        hooks::file(bridge)
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        let is_disabled = [&SETTINGS, &LOCAL_SETTINGS].into_iter().any(|config| {
            dialect::lists(
                &(adoption.config)(config)[DISABLED_SERVERS],
                adoption.shown_name,
            )
        });
        let disabled = (is_disabled && adoption.key.is(EntryKind::MCP))
            .then(|| format!("`{DISABLED_SERVERS}` limits it"));
        disabled.or_else(|| adoption.limiting_extra(&["tools", "disable-model-invocation"]))
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        if situation.wrote(&[".mcp.json"]) {
            if !is_trusted(situation) {
                obstacles.push(Obstacle::new(
                    "the project is not trusted, so Copilot skips its MCP servers",
                    TRUST_IT,
                ));
            }
            if (situation.config)(&FALLBACK_SERVERS)["mcpServers"]
                .as_object()
                .is_some_and(|servers| !servers.is_empty())
            {
                obstacles.push(Obstacle::new(
                    ".mcp.json makes Copilot CLI ignore the servers in .github/mcp.json",
                    "run `flicker harness import --all` to move them",
                ));
            }
        }
        obstacles
    }

    fn hook_obstacles(&self, situation: &Situation<'_>) -> Vec<HookObstacle> {
        hooks::obstacles(situation)
    }

    fn trials(&self) -> Option<&dyn Trials> {
        Some(self)
    }

    fn launch(&self, model_url: &str, root: &str) -> Launch {
        model::launch(model_url, root, &["-p", "hi"])
    }

    fn model_reply(&self, path: &str) -> Option<String> {
        dialect::chat_completions_reply(path)
    }

    fn read_request(&self, request: &Value) -> CapturedRequest {
        let mut captured = CapturedRequest::new(request, ("", "_")).with_skill_elements();
        // Only the name of an MCP tool has a hyphen.
        captured.tools.retain(|(name, _)| name.contains('-'));
        captured
    }
}

fn instructions(globs: &str, text: &str) -> String {
    dialect::with_frontmatter(&format!("applyTo: {}", json!(globs)), text)
}

fn read_instructions(source: &str) -> Result<String, Inexpressible> {
    let document = Document::parse(source)?;
    if document.get("applyTo").is_none() && document.get("description").is_some() {
        return Err(
            "VS Code loads it only when its description fits the task; give it `applyTo`, \
             or make it a skill"
                .into(),
        );
    }
    read_markdown(source)
}

/// Takes instructions or a prompt as they are, unless they rely on what only Copilot has.
fn read_markdown(source: &str) -> Result<String, Inexpressible> {
    let document = Document::parse(source)?;
    if let Some(key) = ["excludeAgent", "tools"]
        .into_iter()
        .find(|key| document.get(key).is_some())
    {
        return Err(format!("the other harnesses would not keep to its `{key}`").into());
    }
    if ["${input:", "${file", "${selection"]
        .iter()
        .any(|variable| source.contains(variable))
    {
        return Err("it has a variable that only VS Code fills in".into());
    }
    // These name one of VS Code's own agents, which another harness would fail to find.
    Ok(
        match ["agent", "mode"]
            .into_iter()
            .find(|key| document.get(key).is_some())
        {
            Some(key) => document.without(key).to_string(),
            None => source.to_owned(),
        },
    )
}

fn is_trusted(situation: &Situation<'_>) -> bool {
    let config = situation.json(&user("config.json"));
    situation
        .ancestors()
        .any(|folder| dialect::lists(&config["trustedFolders"], folder))
}
