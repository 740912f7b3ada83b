//! Starting Codex against a stand-in model, and answering as that model.

use flicker_domain::harness::{Call, Launch, ToolCall, TrialStart, Trials, dialect};
use serde_json::{Value, json};

use crate::Codex;

pub(crate) fn launch(model_url: &str, last_args: &[&str]) -> Launch {
    let url = format!("{model_url}/v1");
    let provider = format!(
        r#"model_providers.mock={{name="mock",base_url="{url}",env_key="MOCK_KEY",wire_api="responses"}}"#
    );
    let mut args = vec!["exec", "--trust", "--skip-git-repo-check"];
    for setting in [
        r#"model_provider="mock""#,
        &provider,
        "analytics.enabled=false",
    ] {
        args.extend(["-c", setting]);
    }
    args.extend(["--disable", "plugins"]);
    args.extend(last_args);
    Launch::new(&args, &[("MOCK_KEY", "dummy")])
}

pub(crate) fn text_reply() -> String {
    response(&json!({
        "type": "message", "id": "m", "role": "assistant",
        "content": [{"type": "output_text", "text": "ok"}],
    }))
}

fn response(item: &Value) -> String {
    dialect::event_stream(&[
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": "r"}}),
    ])
}

impl Trials for Codex {
    fn launch(&self, start: &TrialStart<'_>) -> Launch {
        // Its sandbox does not start in every container, and a trial calls nothing but stubs.
        let prompt = start.prompt('$');
        let args = [
            "--dangerously-bypass-hook-trust",
            "--sandbox",
            "danger-full-access",
            &prompt,
        ];
        launch(start.model_url, &args)
    }

    fn offers_tools(&self, request: &Value) -> bool {
        let mut items = request["input"].as_array().into_iter().flatten();
        request["tools"].is_array() || items.any(|item| item["tools"].is_array())
    }

    /// Its default model has one tool, which runs a script that calls the others.
    fn tool_call(&self, call: &Call, _: &Value) -> Option<ToolCall> {
        let shell = |command: &str| ("exec_command".to_owned(), json!({"cmd": command}));
        let patch = |change: String| {
            let patch = format!("*** Begin Patch\n{change}\n*** End Patch");
            ("apply_patch".to_owned(), json!(patch))
        };
        let (tool, input) = match call {
            Call::Shell(command) => shell(command),
            Call::Read(path) => shell(&format!("cat {}", dialect::shell_quoted(path))),
            Call::Write(path) => patch(format!("*** Add File: {path}\n+x")),
            Call::Edit(path) => patch(format!("*** Update File: {path}\n@@\n-x\n+y")),
            Call::Mcp { server, tool } => {
                let name = dialect::folded_tool_name(&format!("mcp__{server}__{tool}"));
                (name, json!({}))
            }
            _ => return None,
        };
        let script = format!("text(await tools.{tool}({input}))");
        Some(ToolCall::new("exec", json!(script)))
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        response(&json!({
            "type": "custom_tool_call", "call_id": id, "name": call.name, "input": call.input,
        }))
    }

    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[
            &["hooks"],
            &["features", "hooks"],
            &["developer_instructions"],
        ]
    }
}
