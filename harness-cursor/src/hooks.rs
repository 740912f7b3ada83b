//! Cursor's hooks.

use flicker_domain::harness::{
    Asking, Hook, HookDialect, HookSupport, Placement, RepoFacts, Scope,
};
use serde_json::json;

use crate::declaration::{HOOKS, USER_HOOKS};

const EVENTS: &[&str] = &[
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "SubagentStop",
    "PreCompact",
    "Stop",
];

const CONTEXT: &str = r#"{"additional_context":"%s"}"#;
const FOLLOW_UP: &str = r#"{"followup_message":"%s"}"#;

static DIALECT: HookDialect = {
    let mut dialect = HookDialect::COMMON;
    dialect.events = &[
        ("sessionStart", "SessionStart"),
        ("sessionEnd", "SessionEnd"),
        ("beforeSubmitPrompt", "UserPromptSubmit"),
        ("preToolUse", "PreToolUse"),
        ("postToolUse", "PostToolUse"),
        ("postToolUseFailure", "PostToolUseFailure"),
        ("subagentStop", "SubagentStop"),
        ("preCompact", "PreCompact"),
        ("stop", "Stop"),
    ];
    dialect.tools = &[("Shell", "Bash"), ("Delete", "Edit"), ("Task", "Agent")];
    dialect.fields = &[
        ("*", "conversation_id", "session_id"),
        ("Bash", "tool_input.working_directory", "workdir"),
        ("Read", "tool_input.path", "file_path"),
        ("Write", "tool_input.path", "file_path"),
        ("Edit", "tool_input.path", "file_path"),
    ];
    dialect.output_field = "tool_output";
    dialect.hides_servers = true;
    dialect.context = CONTEXT;
    dialect.blocks = &[
        ("PostToolUse", CONTEXT),
        (
            "UserPromptSubmit",
            r#"{"continue":false,"user_message":"%s"}"#,
        ),
        ("SubagentStop", FOLLOW_UP),
        ("Stop", FOLLOW_UP),
    ];
    dialect
};

pub(crate) fn support() -> HookSupport {
    let mut support = HookSupport::new(EVENTS, Asking::Never);
    support.start_variable = Some("CURSOR_PROJECT_DIR");
    // It reports every change of a file as a `Write`.
    support.missing_tools = &["Edit", "Glob", "WebFetch", "WebSearch", "NotebookEdit"];
    support.dialect = Some(&DIALECT);
    support
}

pub(crate) fn place(hook: &Hook, scope: Scope, facts: &RepoFacts) -> Placement {
    let (config, hook) = match scope {
        Scope::Personal => (
            &USER_HOOKS,
            hook.only_in(r#""$CURSOR_PROJECT_DIR""#, facts)?,
        ),
        _ => (&HOOKS, hook.clone()),
    };
    let mut handler = hook.handler.clone();
    handler.shift_remove("statusMessage");
    handler.extend(
        hook.matcher
            .iter()
            .map(|matcher| ("matcher".to_owned(), json!(matcher))),
    );
    Ok(vec![config.append(&["hooks", &hook.event], handler)])
}
