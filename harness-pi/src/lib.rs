//! Flicker's projector for Pi.

mod command;
mod declaration;
mod hooks;
mod ignore_files;
mod model;
mod server;

use declaration::{
    COMMANDS, DECLARATION, OTHER_CONFIG, RULES, SERVERS, USER_COMMANDS, USER_SERVERS, user,
};
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::{
    Adoption, Bridge, CapturedRequest, Declaration, HiddenSkill, HookObstacle, HookSupport,
    Inexpressible, Item, Launch, Obstacle, OtherConfig, Output, Placement, PluginFormat, Projector,
    RepoFacts, Route, Rules, Scope, Server, Situation, Trials, dialect,
};
use flicker_domain::model::{EntryKind, Name, RelPath};
use serde_json::Value;

pub struct Pi;

impl Projector for Pi {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn rules(&self, rules: &Rules<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Ok(vec![Output::file(RULES, rules.text)])
    }

    fn hide_skill(&self, skill: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        let folder = skill
            .folder
            .in_project()
            .ok_or("it hides a skill only in a project")?;
        Ok(vec![Output::File {
            path: folder.join(&RelPath::fixed(".ignore")),
            text: "*\n".into(),
        }])
    }

    fn server_identity(&self, name: &Name) -> String {
        name.as_str().replace('-', "_")
    }

    fn server(&self, server: &Server<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let config = dialect::server_config(scope, &SERVERS, &USER_SERVERS)?;
        Ok(vec![config.set(
            &["mcpServers", server.name.as_str()],
            server::entry(server)?,
        )])
    }

    fn place(&self, item: &Item<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        match item.kind {
            EntryKind::COMMAND => command::place(item, scope),
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[COMMANDS, USER_COMMANDS]
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(hooks::support())
    }

    fn bridge(&self, bridge: &Bridge<'_>) -> Vec<Output> {
        hooks::bridge(bridge)
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        server::read(entry)
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        let is_hidden = adoption
            .extras
            .get("exposure")
            .is_some_and(|exposure| exposure == "hidden");
        adoption
            .tool_limit()
            .or_else(|| is_hidden.then(|| "its `exposure` hides its tools".to_owned()))
    }

    fn plugin_format(&self) -> Option<PluginFormat> {
        let mut format = PluginFormat::new("package.json");
        format.key = Some("pi");
        Some(format)
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        let mut obstacles = ignore_files::obstacles(situation);
        if !is_trusted(situation) && situation.wrote(&[".pi", ".agents/skills"]) {
            obstacles.push(Obstacle::new(
                "the project is not trusted, so Pi skips its skills and `.pi/`",
                "run `pi` here once, and trust the folder",
            ));
        }
        if situation.in_subfolder && situation.wrote(&[".pi"]) {
            obstacles.push(Obstacle::new(
                "Pi loses `.pi/` when it starts in a subfolder such as this one",
                "start Pi at the project's root",
            ));
        }
        if situation.wrote(&[RULES]) && user_file(situation, "APPEND_SYSTEM.md").is_some() {
            obstacles.push(Obstacle::new(
                format!("{RULES} takes the place of your own APPEND_SYSTEM.md"),
                "move that text into a personal rule",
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
        let mut captured = CapturedRequest::new(request, ("mcp__", "__")).with_skill_elements();
        let listed = captured
            .text
            .lines()
            .filter_map(|line| line.strip_prefix("- "))
            .filter(|line| line.starts_with("mcp__"));
        captured.tools.extend(listed.map(|line| {
            (
                line.split([' ', ':']).next().unwrap_or_default().to_owned(),
                line.len(),
            )
        }));
        captured
    }
}

fn user_file(situation: &Situation<'_>, name: &'static str) -> Option<String> {
    (situation.read)(situation.facts.homes.place(&user(name)).as_str())
}

fn is_trusted(situation: &Situation<'_>) -> bool {
    let [trust, settings] = ["trust.json", "settings.json"].map(|name| situation.json(&user(name)));
    let decision = situation
        .ancestors()
        .find_map(|folder| trust[folder].as_bool());
    decision.unwrap_or(settings["defaultProjectTrust"] == "always")
}
