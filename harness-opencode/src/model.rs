//! Starting opencode against a stand-in model, and answering as that model.

use flicker_domain::harness::{Call, Launch, ToolCall, TrialStart, Trials, dialect};
use serde_json::{Value, json};

use crate::Opencode;

/// `config` has any settings besides those for the model.
pub(crate) fn launch(model_url: &str, mut config: Value, last_args: &[&str]) -> Launch {
    let options = json!({"baseURL": format!("{model_url}/v1"), "apiKey": "dummy"});
    let provider =
        json!({"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}});
    config["enabled_providers"] = json!(["mock"]);
    config["provider"] = json!({"mock": provider});
    config["share"] = json!("disabled");
    let config = config.to_string();
    let env = [
        ("OPENCODE_CONFIG_CONTENT", config.as_str()),
        ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
        ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
        ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1"),
        ("npm_config_offline", "true"),
    ];
    Launch::new(
        &[&["run", "-m", "mock/m", "--title", "t"], last_args].concat(),
        &env,
    )
}

impl Trials for Opencode {
    fn launch(&self, start: &TrialStart<'_>) -> Launch {
        // By default it asks before it reads an env file, and ends at the first refusal.
        let config = json!({
            "permission": {"read": "allow"},
            "experimental": {"continue_loop_on_deny": true},
        });
        match start.command {
            Some(name) => launch(
                start.model_url,
                config,
                &["--command", name.as_str(), start.text],
            ),
            None => launch(start.model_url, config, &[start.text]),
        }
    }

    fn tool_call(&self, call: &Call, _: &Value) -> Option<ToolCall> {
        Some(match call {
            Call::Shell(command) => ToolCall::new("bash", json!({"command": command})),
            Call::Read(path) => ToolCall::new("read", json!({"filePath": path})),
            Call::Write(path) => ToolCall::new("write", json!({"filePath": path, "content": "x"})),
            Call::Edit(path) => ToolCall::new(
                "edit",
                json!({"filePath": path, "oldString": "x", "newString": "y"}),
            ),
            Call::Mcp { server, tool } => {
                ToolCall::new(format!("{server}_{tool}").replace('.', "_"), json!({}))
            }
            _ => return None,
        })
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        dialect::chat_completions_call(id, call)
    }

    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[&["instructions"]]
    }
}
