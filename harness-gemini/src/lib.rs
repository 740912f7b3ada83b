//! Flicker's projector for Gemini CLI.

mod agent;
mod command;
mod declaration;
mod hooks;
mod model;
mod rules;

use declaration::{
    COMMANDS, DECLARATION, OTHER_CONFIG, OWN_DOCUMENT, SETTINGS, USER_COMMANDS, USER_SETTINGS, user,
};
use flicker_domain::content::agent::Agent;
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::dialect::{self, Shape};
use flicker_domain::harness::{
    Adoption, CapturedRequest, Declaration, HiddenSkill, Hook, HookObstacle, HookSupport,
    Inexpressible, Item, Launch, Obstacle, OtherConfig, Output, Placement, Projector, RepoFacts,
    Route, Rules, Scope, Server, Situation, Trials,
};
use flicker_domain::model::{EntryKind, Name};
use serde_json::{Value, json};

const SERVER_KEYS: &[(&str, Shape)] = &[
    ("httpUrl", Shape::Reserved),
    ("timeout", Shape::Whole),
    ("trust", Shape::Switch),
    ("includeTools", Shape::Words),
    ("excludeTools", Shape::Words),
    ("oauth", Shape::Table),
];

pub struct Gemini;

impl Projector for Gemini {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn is_in_default_set(&self) -> bool {
        false
    }

    fn expands_imports_in_rules(&self) -> bool {
        true
    }

    fn own_documents(&self) -> &'static [&'static str] {
        &[OWN_DOCUMENT]
    }

    fn reads_document(&self, facts: &RepoFacts) -> Result<(), Inexpressible> {
        rules::document(facts).map(drop)
    }

    fn reveal_document(&self, _: &str, facts: &RepoFacts) -> Vec<Output> {
        rules::document(facts).unwrap_or_default()
    }

    fn rules(&self, rules: &Rules<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        rules::file(rules.text, scope, facts)
    }

    fn hide_skill(&self, _: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it has no settings for one person in one project".into())
    }

    fn unlist_skill(&self, _: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Err("it has no skill that only a person calls".into())
    }

    fn server(&self, server: &Server<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let config = dialect::server_config(scope, &SETTINGS, &USER_SETTINGS)?;
        let entry = dialect::server_entry(server.spec, dialect::expanded)?;
        let extras = dialect::with_oauth(
            server.spec,
            server.extras,
            &[("clientId", "clientId")],
            |text| text.translate(dialect::expanded),
        )?;
        Ok(vec![config.set(
            &["mcpServers", server.name.as_str()],
            dialect::with_extras(entry, &extras, SERVER_KEYS)?,
        )])
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        let mut entry = entry.clone();
        if let Some(url) = entry.shift_remove("httpUrl") {
            entry.insert("url".into(), url);
        } else if entry
            .get("url")
            .and_then(Value::as_str)
            .is_some_and(|url| url.trim_end_matches('/').ends_with("/sse"))
        {
            // With no `type` it falls back to the older transport, which the others would not.
            entry.entry("type").or_insert("sse".into());
        }
        dialect::read_server_entry(entry, DECLARATION.id, dialect::with_braced_variables)
    }

    fn agent(&self, name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
        agent::file(name, agent)
    }

    fn read_agent(&self, text: &str, _: Option<&Value>) -> Result<String, Inexpressible> {
        dialect::read_agent_file(text, DECLARATION.id, hooks::TOOLS)
    }

    fn place(&self, item: &Item<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        match item.kind {
            EntryKind::COMMAND => command::place(item, scope),
            EntryKind::RULE => rules::scoped(item, facts),
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[COMMANDS, USER_COMMANDS]
    }

    fn read_item(&self, item: &Item<'_>) -> Option<Result<String, Inexpressible>> {
        Some(command::read(item.text))
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(hooks::support())
    }

    fn place_hook(&self, hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
        hooks::place(hook, scope, facts)
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        adoption
            .listed_limit(&SETTINGS)
            .or_else(|| adoption.tool_limit())
            .or_else(|| adoption.limiting_extra(&["tools"]))
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        let mut obstacles = rules::obstacles(situation);
        if situation.wrote(&[".gemini", ".agents/skills"]) {
            obstacles.extend(why_settings_are_skipped(situation));
        }
        obstacles.extend(agent::obstacle(situation));
        obstacles.extend(situation.unlisted_servers(&[&SETTINGS, &USER_SETTINGS]));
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

    fn agent_approvals(&self, root: &str, agents: &[String]) -> Vec<(String, String)> {
        agent::approvals(root, agents)
    }

    fn model_reply(&self, path: &str) -> Option<String> {
        path.ends_with(":streamGenerateContent")
            .then(|| model::answer(&json!({"text": "ok"})))
    }

    fn read_request(&self, request: &Value) -> CapturedRequest {
        model::read_request(request)
    }
}

fn why_settings_are_skipped(situation: &Situation<'_>) -> Vec<Obstacle> {
    let mut obstacles = Vec::new();
    if !is_trusted(situation) {
        obstacles.push(Obstacle::new(
            "the project is not trusted, so Gemini CLI skips its config",
            "run `gemini` here once, and trust the folder",
        ));
    }
    if situation.in_subfolder {
        obstacles.push(Obstacle::new(
            "Gemini CLI loses `.gemini/` and the skills when it starts in a subfolder such \
             as this one",
            "start Gemini CLI at the project's root",
        ));
    }
    obstacles
}

fn is_trusted(situation: &Situation<'_>) -> bool {
    let folders = situation.json(&user(".gemini/trustedFolders.json"));
    let decision = situation.ancestors().find_map(|folder| {
        let is_parent_of_trusted = |(path, level): (&String, &Value)| {
            level == "TRUST_PARENT"
                && path
                    .rsplit_once('/')
                    .is_some_and(|(parent, _)| parent == folder)
        };
        let own = folders[folder]
            .as_str()
            .map(|level| level != "DO_NOT_TRUST");
        own.or(folders
            .as_object()?
            .iter()
            .any(is_parent_of_trusted)
            .then_some(true))
    });
    decision == Some(true)
        || (situation.config)(&USER_SETTINGS)["security"]["folderTrust"]["enabled"] == false
}
