//! Flicker's projector for opencode.

mod agent;
mod command;
mod declaration;
mod guardrails;
mod limits;
mod model;
mod permissions;
mod server;

use declaration::{
    COMMANDS, DECLARATION, INNER_JSON, INNER_JSONC, OLDER_COMMANDS, OTHER_CONFIG, PERSONAL_RULES,
    PROJECT_CONFIGS, ROOT_JSON, RULES, USER_COMMANDS, USER_JSON, USER_JSONC,
};
use flicker_domain::content::agent::Agent;
use flicker_domain::content::mcp::Object;
use flicker_domain::harness::{
    Adoption, AgentFiles, Bridge, CapturedRequest, ConfigFile, Declaration, FoundRule, HiddenSkill,
    HookSupport, Inexpressible, Item, Launch, Obstacle, OtherConfig, Output, Placement, Projector,
    RepoFacts, Route, Rules, Scope, Server, Situation, Trials, dialect, personal_name,
};
use flicker_domain::model::{EntryKind, Name, RelPath};
use serde_json::{Value, json};

pub struct Opencode;

impl Projector for Opencode {
    fn declaration(&self) -> &'static Declaration {
        &DECLARATION
    }

    fn rules(&self, rules: &Rules<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        let config = config(scope, facts)?;
        let own_file = if scope == Scope::Personal {
            PERSONAL_RULES
        } else {
            RULES
        };
        let files = rules
            .common_file
            .map(RelPath::as_str)
            .into_iter()
            .chain(rules.own_text.map(|_| own_file));
        let own = rules.own_text.map(|text| Output::file(own_file, text));
        Ok(files
            .map(|file| config.append(&["instructions"], file))
            .chain(own)
            .collect())
    }

    fn hide_skill(&self, skill: &HiddenSkill<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        if skill.listed_as.contains(['*', '?', '{']) {
            return Err("the skill's name would be read as a pattern".into());
        }
        Ok(vec![
            config(scope, facts)?.set(&["permission", "skill", skill.listed_as], "deny"),
        ])
    }

    fn unlist_skill(&self, skill: &HiddenSkill<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        // A denied skill can still be called as `/NAME`.
        self.hide_skill(skill, scope, facts)
    }

    fn server(&self, server: &Server<'_>, scope: Scope, facts: &RepoFacts) -> Placement {
        let (config, name) = (config(scope, facts)?, server.name.as_str());
        if matches!(name, "servers" | "timeout") {
            return Err(format!("it reads `mcp.{name}` as a setting, not as a server").into());
        }
        let entry = server::entry(server.spec, server.extras)?;
        let committed = server.replaces.map(|spec| {
            server::entry(
                spec,
                &spec.extras.get(DECLARATION.id).cloned().unwrap_or_default(),
            )
        });
        // opencode merges servers of one name field by field, so the org's secrets could reach the
        // person's own command. In that case the personal server gets another name.
        Ok(
            if committed
                .transpose()?
                .is_some_and(|committed| !server::covers(&entry, &committed))
            {
                [
                    self.hide_server(server.name, facts)?,
                    vec![config.set(&["mcp", personal_name(server.name).as_str()], entry)],
                ]
                .concat()
            } else {
                vec![config.set(&["mcp", name], entry)]
            },
        )
    }

    fn hide_server(&self, name: &Name, facts: &RepoFacts) -> Placement {
        Ok(vec![
            config(Scope::Personal, facts)?.set(&["mcp", name.as_str()], json!({"enabled": false})),
        ])
    }

    fn agent(&self, name: &Name, agent: &Agent) -> Result<String, Inexpressible> {
        agent::write(name, agent)
    }

    fn place(&self, item: &Item<'_>, scope: Scope, _: &RepoFacts) -> Placement {
        match item.kind {
            EntryKind::COMMAND => command::place(item, scope),
            // The plugin adds the rules with which opencode asks.
            EntryKind::PERMISSION => Ok(Vec::new()),
            EntryKind::RULE if item.is_nested_document => Ok(Vec::new()),
            _ => item.unsupported(),
        }
    }

    fn routes(&self) -> &'static [Route] {
        &[COMMANDS, OLDER_COMMANDS, USER_COMMANDS]
    }

    fn hook_support(&self) -> Option<HookSupport> {
        Some(guardrails::support())
    }

    fn bridge(&self, bridge: &Bridge<'_>) -> Vec<Output> {
        guardrails::bridge(bridge)
    }

    fn read_permissions(&self, _: &ConfigFile, data: &Value) -> Vec<FoundRule> {
        guardrails::read_permissions(data)
    }

    fn is_same_agent(&self, files: &AgentFiles<'_>) -> bool {
        agent::is_same(files)
    }

    fn limit_on(&self, adoption: &Adoption<'_>) -> Option<String> {
        limits::on(adoption)
    }

    fn other_config(&self) -> &'static [OtherConfig] {
        OTHER_CONFIG
    }

    fn read_server(&self, entry: &Object) -> Result<Object, Inexpressible> {
        server::read(entry)
    }

    fn read_agent(&self, text: &str, _: Option<&Value>) -> Result<String, Inexpressible> {
        agent::read(text)
    }

    fn obstacles(&self, situation: &Situation<'_>) -> Vec<Obstacle> {
        [&USER_JSON, &USER_JSONC]
            .into_iter()
            .flat_map(|config| situation.merged_servers(config, "mcp"))
            .collect()
    }

    fn trials(&self) -> Option<&dyn Trials> {
        Some(self)
    }

    fn launch(&self, model_url: &str, _: &str) -> Launch {
        model::launch(model_url, json!({}), &["hi"])
    }

    fn model_reply(&self, path: &str) -> Option<String> {
        dialect::chat_completions_reply(path)
    }

    fn read_request(&self, request: &Value) -> CapturedRequest {
        CapturedRequest::new(request, ("", "_")).with_skill_elements()
    }
}

/// Chooses the config file to write in. Output that must stay out of git goes in the last file to
/// load that is untracked, and is either ignored or missing.
fn config(scope: Scope, facts: &RepoFacts) -> Result<&'static ConfigFile, Inexpressible> {
    let path = |config: &ConfigFile| config.address.in_project().unwrap_or_default();
    match scope {
        Scope::User => Ok(&USER_JSON),
        Scope::Shared if !facts.overlay => {
            let mut existing = PROJECT_CONFIGS.into_iter();
            Ok(existing
                .find(|config| facts.file(path(config)).is_some())
                .unwrap_or(&ROOT_JSON))
        }
        _ => {
            let is_free = |config: &&ConfigFile| {
                !facts.is_tracked(&RelPath::fixed(path(config)))
                    && facts.file(path(config)).is_none_or(|file| file.ignored)
            };
            [&INNER_JSONC, &INNER_JSON]
                .into_iter()
                .find(is_free)
                .ok_or_else(|| "both configs in `.opencode/` are the project's own".into())
        }
    }
}
