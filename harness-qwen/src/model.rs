//! Starting Qwen Code against a stand-in model, and answering as that model.

use flicker_domain::harness::{
    Call, CapturedRequest, Launch, ToolCall, TrialStart, Trials, dialect,
};
use serde_json::{Value, json};

use crate::Qwen;

pub(crate) fn launch(model_url: &str, prompt: &str) -> Launch {
    let settings = json!({
        "memory": {"enableManagedAutoMemory": false},
        "privacy": {"usageStatisticsEnabled": false},
        "general": {"enableAutoUpdate": false},
        // Without a terminal it stops reading when a command exits, and now and then loses the
        // output that shows whether a call went through.
        "tools": {"shell": {"enableInteractiveShell": true}},
    });
    let url = format!("{model_url}/v1");
    let env = [
        ("OPENAI_BASE_URL", url.as_str()),
        ("OPENAI_API_KEY", "dummy"),
        ("OPENAI_MODEL", "m"),
    ];
    // `--yolo` stands in for the approval that each of a project's MCP servers needs.
    Launch::new(&["--auth-type", "openai", "--yolo", "-p", prompt], &env)
        .with_home_file(".qwen/settings.json", settings.to_string())
}

pub(crate) fn read_request(request: &Value) -> CapturedRequest {
    let mut captured = CapturedRequest::new(request, ("mcp__", "__")).with_skill_elements();
    // It lists MCP tools as text, until the model asks for their schemas.
    let lines = captured
        .text
        .lines()
        .filter(|line| line.starts_with("- \"mcp__"));
    captured
        .tools
        .extend(lines.filter_map(|line| Some((line.split('"').nth(1)?.to_owned(), line.len()))));
    captured.strips_comments = true;
    captured
}

impl Trials for Qwen {
    fn launch(&self, start: &TrialStart<'_>) -> Launch {
        launch(start.model_url, &start.prompt('/'))
    }

    fn tool_call(&self, call: &Call, _: &Value) -> Option<ToolCall> {
        let (tool, input) = match call {
            Call::Shell(command) => ("run_shell_command", json!({"command": command})),
            Call::Read(path) => ("read_file", json!({"file_path": path})),
            Call::Write(path) => ("write_file", json!({"file_path": path, "content": "x"})),
            Call::Edit(path) => (
                "edit",
                json!({"file_path": path, "old_string": "x", "new_string": "y"}),
            ),
            Call::Mcp { server, tool } => (
                "tool_call",
                json!({"name": format!("mcp__{server}__{tool}"), "arguments": {}}),
            ),
            _ => return None,
        };
        Some(ToolCall::new(tool, input))
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        dialect::chat_completions_call(id, call)
    }

    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[&["hooks"], &["disableAllHooks"]]
    }
}
