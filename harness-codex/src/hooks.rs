//! Codex's hooks, each of which runs only once the person has approved it.

use flicker_domain::harness::{
    Asking, ConfigFile, Hook, HookObstacle, HookSupport, Placement, RepoFacts, Scope, Situation,
    dialect,
};
use flicker_domain::text;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::declaration::{CONFIG, HOOKS, USER_CONFIG, USER_HOOKS};

const EVENTS: &[&str] = &[
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "PreCompact",
    "PostCompact",
    "SubagentStart",
    "SubagentStop",
    "Interrupt",
    "PreModelRequest",
    "Stop",
];

pub(crate) fn support() -> HookSupport {
    let mut support = HookSupport::new(EVENTS, Asking::Plain);
    support.shell = Some("bash");
    support.missing_tools = &["Read", "Grep", "Glob", "LS", "WebFetch", "NotebookEdit"];
    support
}

pub(crate) fn place(hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
    let key = ["hooks", hook.event.as_str()];
    if scope != Scope::Personal {
        return Ok(vec![HOOKS.append(&key, hook.group())]);
    }
    // The user's own file applies to every project.
    let mut hook = hook.clone();
    let root = dialect::shell_quoted(&facts.homes.root);
    let command = hook.command_for_one_project()?;
    hook.handler["command"] = json!(format!(
        r#"case "$(pwd -P)/" in {root}/*) {command};; esac"#
    ));
    Ok(vec![USER_HOOKS.append(&key, hook.group())])
}

/// Codex keeps an approval under the hook's position, so later hooks must not move up.
pub(crate) fn placeholder(config: &ConfigFile) -> Option<Value> {
    [&HOOKS, &USER_HOOKS]
        .contains(&config)
        .then(|| json!({"hooks": []}))
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<HookObstacle> {
    let homes = &situation.facts.homes;
    let user = (situation.config)(&USER_CONFIG);
    let mut obstacles = Vec::new();
    if crate::trust_level(situation).as_deref() != Some("trusted") {
        obstacles.push(HookObstacle::new(
            "the project is not trusted, so Codex skips its hooks and rules",
            "run `codex` here once, and trust the folder",
        ));
    }
    let switch = |config: &'static ConfigFile| {
        Some((
            config,
            (situation.config)(config)["features"]["hooks"].as_bool()?,
        ))
    };
    if let Some((config, false)) = switch(&CONFIG).or_else(|| switch(&USER_CONFIG)) {
        let path = homes.place(&config.address);
        obstacles.push(HookObstacle::setting(
            format!("`features.hooks` in {path} switches every hook off"),
            format!("remove `hooks = false` from {path}"),
        ));
    }

    let (mut unapproved, mut disabled) = (0, 0);
    for config in [&HOOKS, &USER_HOOKS] {
        let path = homes.absolute(&homes.place(&config.address));
        let is_here = |command: &str| {
            *config == HOOKS || command.contains(&dialect::shell_quoted(&homes.root))
        };
        for (position, hash) in generated_hooks(&(situation.config)(config), is_here) {
            let state = &user["hooks"]["state"][format!("{path}:{position}")];
            if state["enabled"] == false {
                disabled += 1;
            } else if state["trusted_hash"] != hash {
                unapproved += 1;
            }
        }
    }
    if disabled > 0 {
        obstacles.push(HookObstacle::setting(
            format!(
                "{} switches off {}",
                homes.place(&USER_CONFIG.address),
                text::count(disabled, "generated hook")
            ),
            "switch each on again with `/hooks` in Codex",
        ));
    }
    if unapproved > 0 {
        obstacles.push(HookObstacle::new(
            format!(
                "Codex has no approval for {}",
                text::count(unapproved, "generated hook")
            ),
            "run `codex` here once, and trust the hooks",
        ));
    }
    obstacles
}

/// The position of each hook that Flicker generated, and the hash that its approval has.
fn generated_hooks(data: &Value, is_here: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (event, groups) in data["hooks"].as_object().into_iter().flatten() {
        let event = snake_case(event);
        for (index, group) in groups.as_array().into_iter().flatten().enumerate() {
            let command = group["hooks"][0]["command"].as_str().unwrap_or_default();
            if dialect::is_generated_hook(command) && is_here(command) {
                found.push((format!("{event}:{index}:0"), approval_hash(&event, group)));
            }
        }
    }
    found
}

/// Codex hashes a hook with its defaults filled in.
fn approval_hash(event: &str, group: &Value) -> String {
    let mut handler = group["hooks"][0].clone();
    handler["async"] = json!(false);
    if handler["timeout"].is_null() {
        handler["timeout"] = json!(if event == "session_end" { 1 } else { 600 });
    }
    let mut identity = json!({"event_name": event, "hooks": [handler]});
    let takes_matcher = !["user_prompt_submit", "stop"].contains(&event);
    if let Some(matcher) = group.get("matcher").filter(|_| takes_matcher) {
        identity["matcher"] = matcher.clone();
    }
    identity.sort_all_objects();
    format!(
        "sha256:{}",
        const_hex::encode(Sha256::digest(identity.to_string()))
    )
}

fn snake_case(event: &str) -> String {
    let mut name = String::new();
    for letter in event.chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}
