//! Flicker's projector for Qwen Code.

mod declaration;
mod hooks;
mod model;

use declaration::{
    COMMANDS, DECLARATION, DOCUMENT_NAMES, EXCLUDED_SERVERS, OTHER_CONFIG, OVERLAP, OWN_DOCUMENT,
    PERSONAL_RULES, RULES, SCOPED_RULES, SETTINGS, SETTINGS_PATH, USER_COMMANDS, USER_SETTINGS,
    user,
};
use flicker_domain::content::agent::Agent;
use flicker_domain::content::frontmatter::Document;
use flicker_domain::content::mcp::Object;
use flicker_domain::content::template::Part;
use flicker_domain::harness::dialect::{self, Shape};
use flicker_domain::harness::{
    Adoption, CapturedRequest, ConfigFile, Declaration, FoundRule, HiddenSkill, Hook, HookObstacle,
    HookSupport, Inexpressible, Item, Launch, Obstacle, OtherConfig, Output, Overlap, Placement,
    Projector, RepoFacts, Route, Rules, Scope, Server, Situation, Trials,
};
use flicker_domain::model::{EntryKind, Name};
use serde_json::Value;

const SERVER_KEYS: &[(&str, Shape)] = &[
    ("url", Shape::Reserved),
    ("httpUrl", Shape::Reserved),
    ("timeout", Shape::Whole),
    ("trust", Shape::Switch),
    ("includeTools", Shape::Words),
    ("excludeTools", Shape::Words),
    ("oauth", Shape::Table),
];
const RESERVED_AGENT_NAMES: &[&str] = &[
    "self", "system", "user", "model", "tool", "config", "default", "main",
];

pub struct Qwen;

impl Projector for Qwen {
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

    fn reads_document(&self, facts: &RepoFacts) -> Result<(), Inexpressible> {
        list_document(facts).map(drop)
    }

    fn reveal_document(&self, _: &str, facts: &RepoFacts) -> Vec<Output> {
        list_document(facts).unwrap_or_default()
    }

    fn rules(&self, rules: &Rules<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let path = if scope == Scope::Personal {
            PERSONAL_RULES
        } else {
            RULES
        };
        Ok(vec![Output::file(path, rules.text)])
    }

    fn hide_skill(&self, _: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it has no settings for one person in one project".into())
    }

    fn server(&self, server: &Server<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let config = dialect::server_config(scope, &SETTINGS, &USER_SETTINGS)?;
        let mut entry = dialect::server_entry(server.spec, expanded)?;
        // It takes `url` for the older transport, whatever `type` says.
        if entry
            .shift_remove("type")
            .is_some_and(|transport| transport == "http")
        {
            let [url] = dialect::take(&mut entry, ["url"]);
            entry.shift_insert(0, "httpUrl".into(), url);
        }
        let extras = dialect::with_oauth(
            server.spec,
            server.extras,
            &[("clientId", "clientId")],
            |text| text.translate(expanded),
        )?;
        Ok(vec![config.set(
            &["mcpServers", server.name.as_str()],
            dialect::with_extras(entry, &extras, SERVER_KEYS)?,
        )])
    }

    fn exclude_server(&self, name: &Name, _: &RepoFacts) -> Placement {
        Ok(vec![
            SETTINGS.append_default(EXCLUDED_SERVERS, name.as_str()),
        ])
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        let mut entry = entry.clone();
        if let Some(url) = entry.shift_remove("httpUrl") {
            entry.insert("url".into(), url);
        } else if entry.contains_key("url") {
            entry.insert("type".into(), "sse".into());
        }
        dialect::read_server_entry(entry, DECLARATION.id, dialect::with_braced_variables)
    }

    fn agent(&self, name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
        let name = name.as_str();
        if !(2..=50).contains(&name.len())
            || name.contains('.')
            || name.trim_matches(['-', '_']) != name
            || RESERVED_AGENT_NAMES.contains(&name)
        {
            return Err("Qwen Code would drop a subagent with that name".into());
        }
        if agent.prompt.trim().chars().count() < 10 {
            return Err("it drops a subagent whose prompt has fewer than 10 characters".into());
        }
        let extras = agent.extras(DECLARATION.id);
        let tools = dialect::agent_tools(agent, &extras, hooks::TOOLS, |server, tool| {
            format!("mcp__{server}__{tool}")
        })?;
        Ok(dialect::agent_file(name, agent, tools, extras))
    }

    fn read_agent(&self, text: &str, _: Option<&Value>) -> Result<String, Inexpressible> {
        dialect::read_agent_file(text, DECLARATION.id, hooks::TOOLS)
    }

    fn place(&self, item: &Item<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        match item.kind {
            EntryKind::COMMAND => place_command(item, scope),
            EntryKind::RULE => SCOPED_RULES.file(item.name, item.with_paths_list(item.text)),
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[SCOPED_RULES, COMMANDS, USER_COMMANDS]
    }

    fn read_item(&self, item: &Item<'_>) -> Option<Result<String, Inexpressible>> {
        Some(match item.kind {
            EntryKind::COMMAND => read_command(item.text),
            _ => Ok(item.text.to_owned()),
        })
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(hooks::support())
    }

    fn place_hook(&self, hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
        hooks::place(hook, scope, facts)
    }

    fn read_permissions(&self, _: &ConfigFile, data: &Value) -> Vec<FoundRule> {
        hooks::read_permissions(data)
    }

    fn start_hook(&self, command: &str) -> Placement {
        Ok(vec![SETTINGS.append(
            &["hooks", "SessionStart"],
            dialect::command_hook(command),
        )])
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        adoption
            .listed_limit(&SETTINGS)
            .or_else(|| adoption.tool_limit())
            .or_else(|| adoption.limiting_extra(&["tools", "approvalMode"]))
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        if situation.wrote(&[".qwen", ".agents/skills"]) {
            obstacles.extend(why_settings_are_skipped(situation));
        }
        obstacles.extend(situation.unlisted_servers(&[&SETTINGS, &USER_SETTINGS]));
        let approvals = situation.json(&user("mcpApprovals.json"));
        let is_waiting =
            |name: &&str| approvals[&situation.facts.homes.root][*name]["status"] != "approved";
        let waiting: Vec<_> = situation
            .servers
            .iter()
            .map(Name::as_str)
            .filter(is_waiting)
            .collect();
        if !waiting.is_empty() {
            obstacles.push(Obstacle::new(
                format!(
                    "Qwen Code skips the MCP servers that you have not approved: {}",
                    waiting.join(", ")
                ),
                "run `qwen mcp approve --all` here",
            ));
        }
        obstacles
    }

    fn hook_obstacles(&self, situation: &Situation<'_>) -> Vec<HookObstacle> {
        hooks::obstacles(situation)
    }

    fn trials(&self) -> Option<&dyn Trials> {
        Some(self)
    }

    fn launch(&self, model_url: &str, _: &str) -> Launch {
        model::launch(model_url, "hi")
    }

    fn model_reply(&self, path: &str) -> Option<String> {
        dialect::chat_completions_reply(path)
    }

    fn read_request(&self, request: &Value) -> CapturedRequest {
        model::read_request(request)
    }
}

/// Adds AGENTS.md to the project's own list of documents, if it has one.
fn list_document(facts: &RepoFacts) -> Placement {
    let settings = dialect::parse_json(facts.text(SETTINGS_PATH).unwrap_or_default());
    match &settings[DOCUMENT_NAMES[0]][DOCUMENT_NAMES[1]] {
        Value::Array(_) => Ok(vec![SETTINGS.append_default(DOCUMENT_NAMES, "AGENTS.md")]),
        Value::String(name) if name != "AGENTS.md" => {
            Err(format!("`context.fileName` in {SETTINGS_PATH} is one name; make it a list").into())
        }
        _ => Ok(Vec::new()),
    }
}

/// It leaves a variable with a default as text.
fn expanded(part: &Part) -> Result<String, Inexpressible> {
    match part {
        Part::Text(_) => dialect::expanded(part),
        variable => Ok(format!("${{{}}}", dialect::without_default(variable)?)),
    }
}

fn place_command(item: &Item<'_>, scope: Scope) -> Placement {
    if item.has_skill_of_name {
        return Err("it calls a skill as a command too, and a skill has the same name".into());
    }
    let (description, prompt) = dialect::command_with_braces(item)?;
    let file = Document::from_body(&prompt)
        .spaced()
        .with("description", description)
        .with("disable-model-invocation", true);
    let route = if scope == Scope::User {
        USER_COMMANDS
    } else {
        COMMANDS
    };
    route.file(item.name, file.to_string())
}

fn read_command(source: &str) -> Result<String, Inexpressible> {
    let document = Document::parse(source)?;
    dialect::command_from_braces(document.text("description"), document.body())
}

fn why_settings_are_skipped(situation: &Situation<'_>) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    let folders = situation.json(&user("trustedFolders.json"));
    let level = situation
        .ancestors()
        .find_map(|folder| folders[folder].as_str());
    if level == Some("DO_NOT_TRUST")
        && (situation.config)(&USER_SETTINGS)["security"]["folderTrust"]["enabled"] == true
    {
        obstacles.push(Obstacle::new(
            "the project is not trusted, so Qwen Code skips its rules and settings",
            "trust the folder with `/permissions` in Qwen Code",
        ));
    }
    if situation.in_subfolder {
        obstacles.push(Obstacle::new(
            "Qwen Code loses its settings and the skills when it starts in a subfolder such \
             as this one",
            "start Qwen Code at the project's root",
        ));
    }
    obstacles
}
