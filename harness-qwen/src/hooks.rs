//! Qwen Code's hooks, and its own permission rules.

use flicker_domain::content::permission::Action;
use flicker_domain::harness::{
    Asking, FoundRule, Hook, HookDialect, HookObstacle, HookSupport, Placement, RepoFacts, Scope,
    Situation, dialect,
};
use serde_json::Value;

use crate::declaration::{SETTINGS, USER_SETTINGS};

const EVENTS: &[&str] = &[
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Notification",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "Stop",
];
/// It reads a greater timeout as milliseconds.
const MOST_SECONDS: u64 = 999;

/// Its tools, and their common names.
pub(crate) const TOOLS: &[(&str, &str)] = &[
    ("run_shell_command", "Bash"),
    ("read_file", "Read"),
    ("write_file", "Write"),
    ("edit", "Edit"),
    ("notebook_edit", "NotebookEdit"),
    ("grep_search", "Grep"),
    ("glob", "Glob"),
    ("list_directory", "LS"),
    ("web_fetch", "WebFetch"),
    ("todo_write", "TodoWrite"),
    ("agent", "Agent"),
    ("skill", "Skill"),
];

static DIALECT: HookDialect = {
    let mut dialect = HookDialect::COMMON;
    dialect.tools = TOOLS;
    dialect.fields = &[("Bash", "tool_input.directory", "workdir")];
    dialect.output_field = "tool_response.returnDisplay";
    dialect.blocks = &[
        ("PostToolUse", HookDialect::COMMON.context),
        ("PostToolUseFailure", HookDialect::COMMON.context),
    ];
    dialect.expands_variables = true;
    dialect
};

pub(crate) fn support() -> HookSupport {
    let mut support = HookSupport::new(EVENTS, Asking::Any);
    support.start_variable = Some("QWEN_PROJECT_DIR");
    support.shell = Some("bash");
    support.dialect = Some(&DIALECT);
    support
}

pub(crate) fn place(hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
    let (config, mut hook) = match scope {
        Scope::Personal => (&USER_SETTINGS, hook.only_in(".", facts)?),
        _ => (&SETTINGS, hook.clone()),
    };
    if !hook.is_own {
        let seconds = hook.timeout().min(MOST_SECONDS);
        hook.handler.insert("timeout".into(), seconds.into());
    }
    Ok(vec![config.append(&["hooks", &hook.event], hook.group())])
}

/// They stay in its settings, since Flicker writes none of these.
pub(crate) fn read_permissions(settings: &Value) -> Vec<FoundRule> {
    let mut found = Vec::new();
    for action in [Action::Deny, Action::Ask] {
        let rules = dialect::strings(&settings["permissions"][action.to_string()]);
        found.extend(rules.map(|rule| FoundRule::new(action, rule)));
    }
    found
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<HookObstacle> {
    let mut obstacles: Vec<_> = crate::why_settings_are_skipped(situation)
        .into_iter()
        .map(|obstacle| HookObstacle::new(obstacle.problem, obstacle.next))
        .collect();
    obstacles.extend(situation.disabled_hooks(&[SETTINGS.address, USER_SETTINGS.address]));
    obstacles
}
