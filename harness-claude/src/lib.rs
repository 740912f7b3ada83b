//! Flicker's projector for Claude Code.

mod command;
mod declaration;
mod document;
mod guardrails;
mod limits;
mod model;

use declaration::{
    COMMANDS, DECLARATION, LOCAL_SETTINGS, OTHER_CONFIG, PERSONAL_RULES, RULES, SCOPED_RULES,
    SERVERS, SETTINGS, USER_COMMANDS, USER_STATE,
};
use flicker_domain::content::agent::Agent;
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::dialect::{self, Shape};
use flicker_domain::harness::{
    Adoption, CapturedRequest, ConfigFile, Declaration, FilePath, FoundRule, HiddenSkill, Hook,
    HookObstacle, HookSupport, Inexpressible, Item, Launch, Obstacle, OtherConfig, Output,
    Placement, PluginFormat, Projector, RepoFacts, Route, Rules, Scope, Server, Situation, Trials,
};
use flicker_domain::model::{EntryKind, Name};
use serde_json::{Value, json};

const SKILL_LIST: &str = "The following skills are available for use with the Skill tool:";

const SERVER_KEYS: &[(&str, Shape)] = &[
    ("type", Shape::Reserved),
    ("command", Shape::Reserved),
    ("args", Shape::Reserved),
    ("env", Shape::Reserved),
    ("url", Shape::Reserved),
    ("headers", Shape::Reserved),
    (
        "oauth",
        Shape::Fields(&[
            ("clientId", Shape::Text),
            ("callbackPort", Shape::Port),
            ("scopes", Shape::Text),
        ]),
    ),
    ("timeout", Shape::Whole),
    ("headersHelper", Shape::Text),
];

pub struct ClaudeCode;

impl Projector for ClaudeCode {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn rules(&self, rules: &Rules<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        // The text is copied, because Claude Code drops a rule file's imports and links when it
        // starts in a subfolder.
        Ok(vec![document::rule_file(
            if scope == Scope::Personal {
                PERSONAL_RULES
            } else {
                RULES
            },
            rules.text,
            facts,
        )])
    }

    fn reveal_document(&self, document: &str, facts: &RepoFacts) -> Vec<Output> {
        document::reveal(document, facts)
    }

    fn hide_skill(&self, skill: &HiddenSkill<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        match scope {
            Scope::Personal => Ok(vec![
                LOCAL_SETTINGS.set(&["skillOverrides", skill.name.as_str()], "off"),
            ]),
            _ => Err("it hides a skill only for one person in one project".into()),
        }
    }

    fn server(&self, server: &Server<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        let name = server.name.as_str();
        if name == "workspace" {
            return Err("it reserves the name `workspace`".into());
        }
        let entry = dialect::with_extras(server.spec.server(), &server.spec.unknown, SERVER_KEYS)?;
        if entry
            .get("cwd")
            .is_some_and(|cwd| cwd != "." && cwd != "./")
        {
            return Err("it ignores `cwd`, and would start the server in the wrong folder".into());
        }
        let entry = dialect::with_extras(entry, server.extras, SERVER_KEYS)?;
        Ok(vec![match scope {
            Scope::Shared => SERVERS.set(&["mcpServers", name], entry),
            Scope::Personal => USER_STATE.set(
                &["projects", &facts.homes.repository, "mcpServers", name],
                entry,
            ),
            Scope::User => USER_STATE.set(&["mcpServers", name], entry),
        }])
    }

    fn hide_server(&self, name: &Name, _: &RepoFacts) -> Placement {
        Ok(vec![
            LOCAL_SETTINGS.append(&["disabledMcpjsonServers"], name.as_str()),
        ])
    }

    fn exclude_server(&self, name: &Name, facts: &RepoFacts) -> Placement {
        let settings = guardrails::settings(Scope::Shared, facts);
        Ok(vec![settings.append_default(
            &["disabledMcpjsonServers"],
            name.as_str(),
        )])
    }

    fn agent(&self, _: &Name, agent: &Agent) -> Result<String, Inexpressible> {
        if agent.tools.as_ref().is_some_and(Vec::is_empty) {
            return Err("it may read an empty `tools` as every tool".into());
        }
        let own = agent
            .extras(DECLARATION.id)
            .into_iter()
            .filter(|(key, _)| agent.document.get(key).is_none());
        Ok(own
            .fold(
                agent.document.clone().without("harness"),
                |document, (key, value)| document.with(&key, value),
            )
            .to_string())
    }

    fn place(&self, item: &Item<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        match item.kind {
            EntryKind::COMMAND => command::place(item, scope),
            EntryKind::PERMISSION => guardrails::place_permission(item.text, scope, facts),
            EntryKind::RULE if scope != Scope::User => document::scoped_rule(item, facts),
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[SCOPED_RULES, COMMANDS, USER_COMMANDS]
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(guardrails::support())
    }

    fn place_hook(&self, hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
        guardrails::place_hook(hook, scope, facts)
    }

    fn read_permissions(&self, _: &ConfigFile, data: &Value) -> Vec<FoundRule> {
        guardrails::read_permissions(data)
    }

    fn start_hook(&self, command: &str) -> Placement {
        Ok(vec![SETTINGS.append(
            &["hooks", "SessionStart"],
            dialect::command_hook(command),
        )])
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        // Claude Code ignores `cwd`, so the other harnesses must not start the server there.
        let mut spec = entry.clone();
        if let Some(cwd) = spec.shift_remove("cwd") {
            spec.insert("harness".into(), json!({ DECLARATION.id: {"cwd": cwd} }));
        }
        Ok(spec)
    }

    fn config_lock(&self, config: &ConfigFile, path: &FilePath) -> Option<FilePath> {
        (*config == USER_STATE).then(|| FilePath::User(format!("{path}.lock").into()))
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        limits::on(adoption)
    }

    fn plugin_format(&self) -> Option<PluginFormat> {
        let mut format = PluginFormat::new(".claude-plugin/plugin.json");
        format.marketplace = Some(".claude-plugin/marketplace.json");
        format.root_variable = Some("CLAUDE_PLUGIN_ROOT");
        format.data_variable = Some("CLAUDE_PLUGIN_DATA");
        format.adds_to_defaults = true;
        Some(format)
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn read_agent(&self, text: &str, _: Option<&Value>) -> Result<String, Inexpressible> {
        Ok(text.to_owned())
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        let mut obstacles = document::obstacles(situation);
        let state = (situation.config)(&USER_STATE);
        if situation.wrote(&[".mcp.json"])
            && state["projects"][&situation.facts.homes.repository]["hasTrustDialogAccepted"]
                != true
        {
            let problem =
                "the project is not trusted, so an interactive session holds its MCP servers back";
            obstacles.push(Obstacle::new(
                problem,
                "run `claude` here once, trust the folder and approve the servers",
            ));
        }
        obstacles
    }

    fn hook_obstacles(&self, situation: &Situation<'_>) -> Vec<HookObstacle> {
        guardrails::obstacles(situation)
    }

    fn trials(&self) -> Option<&dyn Trials> {
        Some(self)
    }

    fn launch(&self, model_url: &str, _: &str) -> Launch {
        model::launch(model_url, &["-p", "hi"])
    }

    fn model_reply(&self, path: &str) -> Option<String> {
        path.ends_with("/messages").then(model::text_reply)
    }

    fn read_request(&self, request: &Value) -> CapturedRequest {
        let mut captured = CapturedRequest::new(request, ("mcp__", "__"));
        let lines = CapturedRequest::between(&captured.text, SKILL_LIST, "</system-reminder>")
            .flat_map(str::lines)
            .filter_map(|line| line.strip_prefix("- "));
        let skill = |line: &str| {
            let (name, description) = line.split_once(": ").unwrap_or((line, ""));
            let folder = name.split_once(" (").map_or(name, |(folder, _)| folder);
            (
                folder.to_owned(),
                description.replace("&lt;", "<").replace("&gt;", ">"),
            )
        };
        captured.skills = lines.map(skill).collect();
        captured.strips_comments = true;
        captured
    }
}
