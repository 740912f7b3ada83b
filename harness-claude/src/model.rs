//! Starting Claude Code against a stand-in model, and answering as that model.

use flicker_domain::harness::{Call, Launch, ToolCall, TrialStart, Trials, dialect};
use serde_json::{Value, json};

use crate::ClaudeCode;

pub(crate) fn launch(model_url: &str, args: &[&str]) -> Launch {
    let env = [
        ("ANTHROPIC_BASE_URL", model_url),
        ("ANTHROPIC_API_KEY", "dummy"),
        ("ENABLE_TOOL_SEARCH", "false"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
    ];
    Launch::new(args, &env)
}

pub(crate) fn text_reply() -> String {
    let block = json!({"type": "text", "text": ""});
    message(
        "m",
        &block,
        &json!({"type": "text_delta", "text": "ok"}),
        "end_turn",
    )
}

/// The events of a message with one block of content.
fn message(id: &str, block: &Value, delta: &Value, stop_reason: &str) -> String {
    let usage = json!({"input_tokens": 1, "output_tokens": 1});
    let message = json!({
        "id": id, "type": "message", "role": "assistant", "model": "m", "content": [],
        "usage": usage,
    });
    dialect::event_stream(&[
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ])
}

impl Trials for ClaudeCode {
    fn launch(&self, start: &TrialStart<'_>) -> Launch {
        let mut tools = "Bash,Read,Edit,Write".to_owned();
        for server in start.servers {
            tools += &format!(",mcp__{server}");
        }
        let prompt = start.prompt('/');
        let args = [
            "-p",
            &prompt,
            "--permission-mode",
            "manual",
            "--allowedTools",
            &tools,
        ];
        launch(start.model_url, &args)
    }

    fn tool_call(&self, call: &Call, _: &Value) -> Option<ToolCall> {
        Some(match call {
            Call::Shell(command) => ToolCall::new("Bash", json!({"command": command})),
            Call::Read(path) => ToolCall::new("Read", json!({"file_path": path})),
            Call::Write(path) => ToolCall::new("Write", json!({"file_path": path, "content": "x"})),
            Call::Edit(path) => ToolCall::new(
                "Edit",
                json!({"file_path": path, "old_string": "x", "new_string": "y"}),
            ),
            Call::Mcp { server, tool } => {
                ToolCall::new(format!("mcp__{server}__{tool}"), json!({}))
            }
            _ => return None,
        })
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        let block = json!({"type": "tool_use", "id": id, "name": call.name, "input": {}});
        let delta = json!({"type": "input_json_delta", "partial_json": call.input.to_string()});
        message(&format!("m_{id}"), &block, &delta, "tool_use")
    }

    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[
            &["hooks"],
            &["disableAllHooks"],
            crate::declaration::DENY,
            crate::declaration::ASK,
        ]
    }
}
