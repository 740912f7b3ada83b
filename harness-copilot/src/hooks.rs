//! Copilot's hooks. With capitalized event names, the CLI and VS Code take the same file.

use flicker_domain::harness::{
    Asking, Bridge, Homes, HookDialect, HookObstacle, HookSupport, Inexpressible, Output,
    Situation, dialect,
};
use serde_json::{Map, Value, json};

use crate::declaration::{DECLARATION, HOOK_FILES, LOCAL_SETTINGS, SETTINGS, user};

const EVENTS: &[&str] = &[
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "Stop",
];

const CONTEXT: &str = r#"{"additionalContext":"%s"}"#;
const BLOCK: &str = r#"{"decision":"block","reason":"%s"}"#;
const DENY: &str = r#"{"hookSpecificOutput":{"hookEventName":"%e","permissionDecision":"deny","permissionDecisionReason":"%s"}}"#;

static DIALECT: HookDialect = {
    let mut dialect = HookDialect::COMMON;
    // The CLI uses the common names already. These are VS Code's.
    dialect.tools = &[
        ("run_in_terminal", "Bash"),
        ("read_file", "Read"),
        ("create_file", "Write"),
        ("replace_string_in_file", "Edit"),
        ("insert_edit_into_file", "Edit"),
        ("grep_search", "Grep"),
        ("file_search", "Glob"),
    ];
    dialect.fields = &[
        ("Read", "tool_input.path", "file_path"),
        ("Write", "tool_input.path", "file_path"),
        ("Write", "tool_input.file_text", "content"),
        ("Edit", "tool_input.path", "file_path"),
        ("Edit", "tool_input.old_str", "old_string"),
        ("Edit", "tool_input.new_str", "new_string"),
        ("Grep", "tool_input.paths", "path"),
        ("Glob", "tool_input.paths", "path"),
        ("Agent", "tool_input.agent_type", "subagent_type"),
        ("apply_patch", "tool_input.input", "command"),
        ("*", "tool_input.filePath", "file_path"),
    ];
    dialect.output_field = "tool_result.text_result_for_llm";
    dialect.server_separator = Some('-');
    dialect.context = CONTEXT;
    dialect.blocks = &[
        ("PreToolUse", DENY),
        ("PostToolUse", CONTEXT),
        ("UserPromptSubmit", BLOCK),
        ("Stop", BLOCK),
    ];
    dialect
};

pub(crate) fn support() -> HookSupport {
    let mut support = HookSupport::new(EVENTS, Asking::Any);
    support.start_variable = Some("COPILOT_PROJECT_DIR");
    support.missing_tools = &["NotebookEdit"];
    support.dialect = Some(&DIALECT);
    support
}

/// One file with all of a layer's hooks.
pub(crate) fn file(bridge: &Bridge<'_>) -> Vec<Output> {
    let mut events = Map::new();
    for hook in bridge.hooks {
        let mut handler = hook.handler.clone();
        if !hook.is_own {
            handler.retain(|key, _| key == "type" || key == "command");
            handler.insert("timeout".into(), hook.timeout().into());
        }
        handler.extend(
            hook.matcher
                .iter()
                .map(|matcher| ("matcher".to_owned(), json!(matcher))),
        );
        if let Value::Array(handlers) = events.entry(&hook.event).or_insert(json!([])) {
            handlers.push(handler.into());
        }
    }
    let file = json!({"version": 1, "hooks": events});
    vec![Output::file(bridge.path(HOOK_FILES), format!("{file:#}\n"))]
}

/// Reads one of its hook files as a `hooks.json` in its own dialect.
pub(crate) fn read(source: &str) -> Result<String, Inexpressible> {
    let data = dialect::parse_json(source);
    if data["disableAllHooks"] == true {
        return Err("it is switched off".into());
    }
    let mut events = Map::new();
    for (event, handlers) in data["hooks"]
        .as_object()
        .ok_or("it is not JSON with `hooks`")?
    {
        let handlers = handlers.as_array().into_iter().flatten();
        events.insert(
            event.clone(),
            handlers.map(read_handler).collect::<Result<_, _>>()?,
        );
    }
    Ok(format!(
        "{:#}\n",
        json!({"harness": DECLARATION.id, "hooks": events})
    ))
}

fn read_handler(handler: &Value) -> Result<Value, Inexpressible> {
    let mut handler = handler
        .as_object()
        .cloned()
        .ok_or("a hook in it is not an object")?;
    let [bash, folder, matcher] = dialect::take(&mut handler, ["bash", "cwd", "matcher"]);
    if !folder.is_null() && folder != "." {
        return Err("a hook in it sets `cwd`, and Flicker runs hooks at the project's root".into());
    }
    if !bash.is_null() {
        handler.extend([("command".into(), bash), ("shell".into(), json!("bash"))]);
    }
    Ok(if matcher.is_null() {
        json!({"hooks": [handler]})
    } else {
        json!({"matcher": matcher, "hooks": [handler]})
    })
}

pub(crate) fn obstacles(situation: &Situation<'_>) -> Vec<HookObstacle> {
    let mut obstacles = Vec::new();
    if !crate::is_trusted(situation) {
        obstacles.push(HookObstacle::new(
            "the project is not trusted, so Copilot skips its hooks",
            crate::TRUST_IT,
        ));
    }
    let Homes {
        root, repository, ..
    } = &situation.facts.homes;
    // A linked work tree has a file of that name.
    if root.starts_with(&format!("{repository}/"))
        && (situation.read)(&format!("{root}/.git")).is_none()
    {
        obstacles.push(HookObstacle::new(
            "Copilot runs only the hooks at the top of a repository, and this project \
             is below that",
            "assign them to a project at the top too",
        ));
    }
    let files = [
        LOCAL_SETTINGS.address,
        SETTINGS.address,
        user("settings.json"),
    ];
    obstacles.extend(situation.disabled_hooks(&files));
    obstacles
}
