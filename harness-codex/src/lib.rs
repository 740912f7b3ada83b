//! Flicker's projector for Codex.

mod command;
mod declaration;
mod hooks;
mod model;
mod rules;
mod server;

use declaration::{
    COMMAND_RULES, COMMANDS, CONFIG, DECLARATION, HOOKS, OTHER_CONFIG, SKILL_POLICY, USER_COMMANDS,
    USER_CONFIG,
};
use flicker_domain::content::agent::Agent;
use flicker_domain::content::frontmatter::Document;
use flicker_domain::content::mcp::{Object, without_empty};

use flicker_domain::harness::dialect::{self, Shape};
use flicker_domain::harness::{
    Adoption, CapturedRequest, ConfigFile, Declaration, HiddenSkill, Hook, HookObstacle,
    HookSupport, Inexpressible, Item, Launch, Load, Obstacle, OtherConfig, Output, Placement,
    PluginFormat, Projector, RepoFacts, Route, Rules, Scope, Server, Situation, Trials,
};
use flicker_domain::model::{EntryKind, Name, RelPath};
use serde_json::{Value, json};

/// Where Codex cuts all of a project's AGENTS.md files together, unless it is told otherwise.
const DOCUMENT_BYTES: usize = 32 * 1024;

const AGENT_KEYS: &[(&str, Shape)] = &[
    ("name", Shape::Reserved),
    ("description", Shape::Reserved),
    ("developer_instructions", Shape::Reserved),
    ("model", Shape::Text),
    ("model_reasoning_effort", Shape::Text),
    ("nickname_candidates", Shape::Words),
    ("mcp_servers", Shape::TableOf(&Shape::Table)),
    (
        "sandbox_mode",
        Shape::OneOf(&["read-only", "workspace-write", "danger-full-access"]),
    ),
];

/// The keys of a subagent's file that can withhold something from it.
const AGENT_LIMITS: &[&str] = &[
    "sandbox_mode",
    "approval_policy",
    "default_permissions",
    "web_search",
    "tools",
    "features",
    "mcp_servers",
    "skills",
];

pub struct Codex;

impl Projector for Codex {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn rules(&self, rules: &Rules<'_>, _: Scope, _: &RepoFacts) -> Placement {
        Ok(vec![CONFIG.set(&["developer_instructions"], rules.text)])
    }

    fn settings(&self, load: &Load, scope: Scope) -> Vec<Output> {
        let config = if scope == Scope::User {
            &USER_CONFIG
        } else {
            &CONFIG
        };
        let mut outputs = Vec::new();
        // Rounding up keeps the value stable across small edits. The extra step leaves room for
        // personal rules and nested files.
        let room = (load.document_bytes.div_ceil(DOCUMENT_BYTES) + 1) * DOCUMENT_BYTES;
        if load.document_bytes > DOCUMENT_BYTES * 3 / 4 {
            outputs.push(config.set_default(&["project_doc_max_bytes"], room));
        }
        if load.skills > 0 {
            outputs.push(config.set_default(&["features", "omit_skill_descriptions"], false));
        }
        outputs
    }

    fn hide_skill(&self, skill: &HiddenSkill<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        if scope == Scope::Shared {
            return Err("it hides a skill only in a user's own config".into());
        }
        let path = format!("{}/SKILL.md", facts.homes.absolute(skill.folder));
        Ok(vec![USER_CONFIG.append(
            &["skills", "config"],
            json!({"path": path, "enabled": false}),
        )])
    }

    fn unlist_skill(&self, skill: &HiddenSkill<'_>, _: Scope, _: &RepoFacts) -> Placement {
        let (file, line) = SKILL_POLICY;
        let folder = skill
            .folder
            .in_project()
            .ok_or_else(|| format!("it needs `{line}` in the skill's {file}"))?;
        let text = command::policy_file();
        Ok(vec![Output::File {
            path: folder.join(&RelPath::fixed(file)),
            text,
        }])
    }

    fn server(&self, server: &Server<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        let config = dialect::server_config(scope, &CONFIG, &USER_CONFIG)?;
        if !server.name.as_str().is_ascii() {
            return Err("a server's name must be ASCII".into());
        }
        Ok(vec![config.set(
            &["mcp_servers", server.name.as_str()],
            server::entry(server)?,
        )])
    }

    fn agent(&self, name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
        if agent.tools.is_some() || !agent.disallowed_tools.is_empty() {
            return Err(
                "it cannot limit a subagent's tools, and leaving the limit out would widen its \
                 access"
                    .into(),
            );
        }
        dialect::refuse_other_limits(agent)?;
        let own = json!({
            "name": agent.shown_name(name),
            "description": agent.description,
            "developer_instructions": agent.prompt,
        });
        let fields = dialect::with_extras(
            without_empty(own),
            &agent.extras(DECLARATION.id),
            AGENT_KEYS,
        )?;
        toml::to_string(&fields).map_err(|error| error.to_string().into())
    }

    fn place(&self, item: &Item<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        match item.kind {
            EntryKind::COMMAND => command::place(item, scope),
            EntryKind::PERMISSION => rules::place(item),
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[COMMAND_RULES, COMMANDS, USER_COMMANDS]
    }

    fn read_item(&self, item: &Item<'_>) -> Option<Result<String, Inexpressible>> {
        match item.kind {
            EntryKind::PERMISSION => rules::read(item.text),
            _ => dialect::command_from_skill(item.text).map(Ok),
        }
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(hooks::support())
    }

    fn place_hook(&self, hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
        hooks::place(hook, scope, facts)
    }

    fn list_placeholder(&self, config: &ConfigFile) -> Option<Value> {
        hooks::placeholder(config)
    }

    fn start_hook(&self, command: &str) -> Placement {
        Ok(vec![HOOKS.append(
            &["hooks", "SessionStart"],
            dialect::command_hook(command),
        )])
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        server::read(entry)
    }

    fn read_agent(&self, _: &str, parsed: Option<&Value>) -> Result<String, Inexpressible> {
        let mut rest = parsed
            .and_then(Value::as_object)
            .cloned()
            .unwrap_or_default();
        let [name, description, prompt] =
            dialect::take(&mut rest, ["name", "description", "developer_instructions"]);
        if rest
            .get("sandbox_mode")
            .is_some_and(|mode| mode == "read-only")
        {
            return Err(
                "its read-only sandbox has no equal elsewhere, and leaving that out would widen \
                 its access"
                    .into(),
            );
        }
        let document = Document::from_body(prompt.as_str().unwrap_or_default())
            .with("name", name)
            .with("description", description);
        Ok(dialect::agent_with_extras(document, DECLARATION.id, rest))
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        match adoption.key.entry_kind() {
            EntryKind::MCP => server::limit_on(adoption),
            EntryKind::AGENT => adoption.limiting_extra(AGENT_LIMITS),
            _ => {
                let (path, line) = SKILL_POLICY;
                let file_contains = |path: &str, line: &str| {
                    let mut files = adoption.files.iter();
                    files.any(|file| {
                        file.path.as_str() == path
                            && String::from_utf8_lossy(&file.bytes).contains(line)
                    })
                };
                let is_for_codex_alone = file_contains(path, line)
                    && !file_contains("SKILL.md", "disable-model-invocation: true");
                is_for_codex_alone.then(|| format!("its {path} keeps it off the model's list"))
            }
        }
    }

    fn plugin_format(&self) -> Option<PluginFormat> {
        let mut format = PluginFormat::new(".codex-plugin/plugin.json");
        format.marketplace = Some(".agents/plugins/marketplace.json");
        format.root_variable = Some("PLUGIN_ROOT");
        format.data_variable = Some("PLUGIN_DATA");
        Some(format)
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        let homes = &situation.facts.homes;
        let [project, user] = [&CONFIG, &USER_CONFIG].map(situation.config);
        let mut obstacles = situation.merged_servers(&USER_CONFIG, "mcp_servers");
        let trust = trust_level(situation);
        if trust.as_deref() == Some("untrusted")
            || (trust.is_none()
                && situation.wrote(&[".codex/config.toml", ".codex/agents", ".codex/hooks.json"]))
        {
            obstacles.push(Obstacle::new(
                "the project is not trusted, so Codex ignores its config",
                "run `codex` here once, and trust the folder",
            ));
        }
        let limit = [&project, &user]
            .into_iter()
            .find_map(|config| config["project_doc_max_bytes"].as_u64())
            .unwrap_or(DOCUMENT_BYTES as u64);
        let read = |name| {
            Some((
                name,
                (situation.read)(&format!("{}/{name}", homes.root))?.len() as u64,
            ))
        };
        let document = read("AGENTS.override.md").or_else(|| read("AGENTS.md"));
        if let Some((name, size)) = document.filter(|(_, size)| *size > limit) {
            let next =
                format!("set `project_doc_max_bytes` to at least {size} in .codex/config.toml");
            obstacles.push(Obstacle::new(
                format!("{name} has {size} bytes, and Codex cuts it at {limit}"),
                next,
            ));
        }
        if document.is_some_and(|(name, _)| name != "AGENTS.md" && !situation.wrote(&[name]))
            && situation.owns_document
        {
            obstacles.push(Obstacle::new(
                "AGENTS.override.md hides AGENTS.md from Codex",
                "move its text into a personal rule, and delete it",
            ));
        }
        let omits = [&project, &user]
            .into_iter()
            .find_map(|config| config["features"]["omit_skill_descriptions"].as_bool());
        if omits != Some(false) && lists_a_skill(situation) {
            let next = "set `omit_skill_descriptions = false` under `[features]` in the \
                        project's or your own config.toml";
            obstacles.push(Obstacle::new(
                "Codex lists the skills without their descriptions",
                next,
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
        model::launch(model_url, &["-m", "mock", "hi"])
    }

    fn model_reply(&self, path: &str) -> Option<String> {
        path.ends_with("/responses").then(model::text_reply)
    }

    fn read_request(&self, request: &Value) -> CapturedRequest {
        let mut captured = CapturedRequest::new(request, ("mcp__", "__"));
        let lines = CapturedRequest::between(
            &captured.text,
            "<skills_instructions>",
            "</skills_instructions>",
        )
        .flat_map(str::lines);
        let skill = |line: &str| {
            let (name, description) = line
                .strip_prefix("- ")?
                .rsplit_once("(file: ")?
                .0
                .split_once(':')?;
            Some((name.to_owned(), description.trim().to_owned()))
        };
        captured.skills = lines.filter_map(skill).collect();
        captured
    }
}

/// Whether a skill was written that the model is told about, as a command is not.
fn lists_a_skill(situation: &Situation<'_>) -> bool {
    let is_listed = |folder: &str| {
        let policy = format!("{}/{folder}{}", situation.facts.homes.root, SKILL_POLICY.0);
        (situation.read)(&policy).is_none_or(|text| !text.contains(SKILL_POLICY.1))
    };
    let mut mains = situation
        .written
        .iter()
        .filter_map(|path| path.as_str().strip_suffix("SKILL.md"));
    mains.any(is_listed)
}

/// What the person has told Codex about this project.
fn trust_level(situation: &Situation<'_>) -> Option<String> {
    let (homes, user) = (&situation.facts.homes, (situation.config)(&USER_CONFIG));
    let mut folders = [&homes.root, &homes.repository].into_iter();
    folders.find_map(|folder| {
        user["projects"][folder]["trust_level"]
            .as_str()
            .map(str::to_owned)
    })
}
