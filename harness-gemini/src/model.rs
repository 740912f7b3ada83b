//! Starting Gemini CLI against a stand-in model, and answering as that model.

use flicker_domain::harness::{Call, CapturedRequest, Launch, ToolCall, TrialStart, Trials};
use serde_json::{Value, json};

use crate::Gemini;
use crate::declaration::{RULE_FILES, SETTINGS_PATH};

pub(crate) fn launch(model_url: &str, prompt: &str) -> Launch {
    let settings = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": false},
    });
    let env = [
        ("GEMINI_API_KEY", "dummy"),
        ("GOOGLE_GEMINI_BASE_URL", model_url),
        ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        // It would otherwise start itself a second time, with more memory.
        ("GEMINI_CLI_NO_RELAUNCH", "true"),
    ];
    // Without `--yolo` it offers no MCP tool where nobody can approve a call.
    Launch::new(&["-m", "gemini-2.5-pro", "--yolo", "-p", prompt], &env)
        .with_home_file(SETTINGS_PATH, settings.to_string())
}

/// The event stream of an answer that has this one part.
pub(crate) fn answer(part: &Value) -> String {
    let candidate = json!({"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"});
    format!("data: {}\n\n", json!({"candidates": [candidate]}))
}

pub(crate) fn read_request(request: &Value) -> CapturedRequest {
    let mut captured = CapturedRequest::new(request, ("mcp_", "_")).with_skill_elements();
    let tools = request["tools"][0]["functionDeclarations"]
        .as_array()
        .into_iter()
        .flatten();
    let sized = |tool: &Value| Some((tool["name"].as_str()?.to_owned(), tool.to_string().len()));
    captured.tools = tools.filter_map(sized).collect();
    captured
}

impl Trials for Gemini {
    fn launch(&self, start: &TrialStart<'_>) -> Launch {
        launch(start.model_url, &start.prompt('/'))
    }

    fn tool_call(&self, call: &Call, _: &Value) -> Option<ToolCall> {
        Some(match call {
            Call::Shell(command) => ToolCall::new("run_shell_command", json!({"command": command})),
            Call::Read(path) => ToolCall::new("read_file", json!({"file_path": path})),
            Call::Write(path) => {
                ToolCall::new("write_file", json!({"file_path": path, "content": "x"}))
            }
            Call::Edit(path) => ToolCall::new(
                "replace",
                json!({"file_path": path, "instruction": "A trial", "old_string": "x", "new_string": "y"}),
            ),
            Call::Mcp { server, tool } => ToolCall::new(format!("mcp_{server}_{tool}"), json!({})),
            _ => return None,
        })
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        answer(&json!({"functionCall": {"id": id, "name": call.name, "args": call.input}}))
    }

    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[&["hooks"], &["hooksConfig"], RULE_FILES]
    }
}
