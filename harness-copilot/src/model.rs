//! Starting Copilot CLI against a stand-in model, and answering as that model.

use flicker_domain::harness::{Call, Launch, ToolCall, TrialStart, Trials, dialect};
use serde_json::{Value, json};

use crate::Copilot;

pub(crate) fn launch(model_url: &str, root: &str, args: &[&str]) -> Launch {
    let url = format!("{model_url}/v1");
    let env = [
        ("COPILOT_PROVIDER_BASE_URL", url.as_str()),
        ("COPILOT_PROVIDER_API_KEY", "dummy"),
        // For a model that it does not know, it would refuse to send a long prompt.
        ("COPILOT_PROVIDER_MAX_PROMPT_TOKENS", "4000000"),
        ("COPILOT_MODEL", "m"),
        ("COPILOT_OFFLINE", "true"),
    ];
    Launch::new(args, &env).with_home_file(
        ".copilot/config.json",
        json!({"trustedFolders": [root]}).to_string(),
    )
}

impl Trials for Copilot {
    fn launch(&self, start: &TrialStart<'_>) -> Launch {
        launch(
            start.model_url,
            start.root,
            &["--allow-all-tools", "-p", &start.prompt('/')],
        )
    }

    fn takes_commands(&self) -> bool {
        false
    }

    fn tool_call(&self, call: &Call, _: &Value) -> Option<ToolCall> {
        Some(match call {
            Call::Shell(command) => ToolCall::new(
                "bash",
                json!({"command": command, "description": "A trial"}),
            ),
            Call::Read(path) => ToolCall::new("view", json!({"path": path})),
            Call::Write(path) => ToolCall::new("create", json!({"path": path, "file_text": "x"})),
            Call::Edit(path) => ToolCall::new(
                "edit",
                json!({"path": path, "old_str": "x", "new_str": "y"}),
            ),
            Call::Mcp { server, tool } => {
                ToolCall::new(format!("{server}-{tool}").replace('.', "-"), json!({}))
            }
            _ => return None,
        })
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        dialect::chat_completions_call(id, call)
    }

    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[&["disableAllHooks"]]
    }
}
