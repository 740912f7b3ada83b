//! Gemini CLI's hooks.

use flicker_domain::harness::{
    Asking, Hook, HookDialect, HookObstacle, HookSupport, Placement, RepoFacts, Scope, Situation,
    dialect,
};

use crate::declaration::{SETTINGS, USER_SETTINGS};

const EVENTS: &[&str] = &[
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PreCompact",
    "Stop",
];

/// Its tools, and their common names.
pub(crate) const TOOLS: &[(&str, &str)] = &[
    ("run_shell_command", "Bash"),
    ("read_file", "Read"),
    ("write_file", "Write"),
    ("replace", "Edit"),
    ("grep_search", "Grep"),
    ("glob", "Glob"),
    ("list_directory", "LS"),
    ("web_fetch", "WebFetch"),
    ("google_web_search", "WebSearch"),
    ("write_todos", "TodoWrite"),
    ("invoke_agent", "Agent"),
    ("activate_skill", "Skill"),
];

static DIALECT: HookDialect = {
    let mut dialect = HookDialect::COMMON;
    dialect.events = &[
        ("BeforeAgent", "UserPromptSubmit"),
        ("BeforeTool", "PreToolUse"),
        ("AfterTool", "PostToolUse"),
        ("PreCompress", "PreCompact"),
        ("AfterAgent", "Stop"),
    ];
    dialect.tools = TOOLS;
    dialect.fields = &[
        ("Bash", "tool_input.dir_path", "workdir"),
        ("*", "tool_input.dir_path", "path"),
        ("Grep", "tool_input.include_pattern", "glob"),
        ("Agent", "tool_input.agent_name", "subagent_type"),
        ("Skill", "tool_input.name", "skill"),
    ];
    dialect.output_field = "tool_response.returnDisplay";
    dialect.server_fields = Some(("mcp_context.server_name", "mcp_context.tool_name"));
    // Status 2 would hide the tool's own result, and the model would take the call for failed.
    dialect.blocks = &[("PostToolUse", HookDialect::COMMON.context)];
    dialect.expands_variables = true;
    dialect
};

pub(crate) fn support() -> HookSupport {
    let mut support = HookSupport::new(EVENTS, Asking::Never);
    support.start_variable = Some("GEMINI_PROJECT_DIR");
    support.shell = Some("bash");
    support.missing_tools = &["NotebookEdit"];
    support.dialect = Some(&DIALECT);
    support
}

pub(crate) fn place(hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
    let (config, mut hook) = match scope {
        Scope::Personal => (&USER_SETTINGS, hook.only_in(".", facts)?),
        _ => (&SETTINGS, hook.clone()),
    };
    if !hook.is_own {
        let milliseconds = hook.timeout().saturating_mul(1_000);
        hook.handler.shift_remove("statusMessage");
        hook.handler.insert("timeout".into(), milliseconds.into());
    }
    Ok(vec![config.append(&["hooks", &hook.event], hook.group())])
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<HookObstacle> {
    let mut obstacles: Vec<_> = crate::why_settings_are_skipped(situation)
        .into_iter()
        .map(|obstacle| HookObstacle::new(obstacle.problem, obstacle.next))
        .collect();
    let switch = |config| {
        Some((
            config,
            (situation.config)(config)["hooksConfig"]["enabled"].as_bool()?,
        ))
    };
    if let Some((config, false)) = [&SETTINGS, &USER_SETTINGS].into_iter().find_map(switch) {
        let path = situation.facts.homes.place(&config.address);
        obstacles.push(HookObstacle::setting(
            format!("`hooksConfig.enabled` in {path} switches every hook off"),
            format!("remove it from {path}"),
        ));
    }
    for config in [&SETTINGS, &USER_SETTINGS] {
        let settings = (situation.config)(config);
        if dialect::strings(&settings["hooksConfig"]["disabled"]).any(dialect::is_generated_hook) {
            let path = situation.facts.homes.place(&config.address);
            obstacles.push(HookObstacle::setting(
                format!("`hooksConfig.disabled` in {path} switches a generated hook off"),
                "switch it on again with `/hooks` in Gemini CLI",
            ));
        }
    }
    obstacles
}
