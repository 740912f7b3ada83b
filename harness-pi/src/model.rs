//! Starting Pi against a stand-in model, and answering as that model.

use flicker_domain::harness::{Call, Launch, ToolCall, TrialStart, Trials, dialect};
use serde_json::{Value, json};

use crate::Pi;

pub(crate) fn launch(model_url: &str, prompt: &str) -> Launch {
    let provider = json!({
        "baseUrl": format!("{model_url}/v1"),
        "api": "openai-completions",
        "apiKey": "dummy",
        "models": [{"id": "m"}],
    });
    let args = [
        "--model",
        "mock/m",
        "--no-session",
        "--approve",
        "-p",
        prompt,
    ];
    let models = json!({"providers": {"mock": provider}});
    Launch::new(&args, &[("PI_OFFLINE", "1")])
        .with_home_file(".pi/agent/models.json", models.to_string())
}

impl Trials for Pi {
    fn launch(&self, start: &TrialStart<'_>) -> Launch {
        launch(start.model_url, &start.prompt('/'))
    }

    fn tool_call(&self, call: &Call, request: &Value) -> Option<ToolCall> {
        Some(match call {
            Call::Shell(command) => ToolCall::new("bash", json!({"command": command})),
            Call::Read(path) => ToolCall::new("read", json!({"path": path})),
            Call::Write(path) => ToolCall::new("write", json!({"path": path, "content": "x"})),
            Call::Edit(path) => ToolCall::new(
                "edit",
                json!({"path": path, "edits": [{"oldText": "x", "newText": "y"}]}),
            ),
            Call::Mcp { server, tool } => {
                let name = dialect::folded_tool_name(&format!("mcp__{server}__{tool}"));
                let mut tools = request["tools"].as_array().into_iter().flatten();
                if tools.any(|tool| tool["function"]["name"] == name) {
                    ToolCall::new(name, json!({}))
                } else {
                    // By default, a server's tools are called from a script.
                    ToolCall::new(
                        "codemode",
                        json!({"code": format!("return await tools.{name}({{}})")}),
                    )
                }
            }
            _ => return None,
        })
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        dialect::chat_completions_call(id, call)
    }
}
