//! Starting Codex against a stand-in model, and answering as that model.

use flicker_domain::harness::{Call, Launch, ToolCall, TrialStart, Trials, dialect};
use serde_json::{Value, json};

use crate::Codex;

pub(crate) fn launch(model_url: &str, last_args: &[&str]) -> Launch {
    let url = format!("{model_url}/v1");
    let provider = format!(
        r#"model_providers.mock={{name="mock",base_url="{url}",env_key="MOCK_KEY",wire_api="responses"}}"#
    );
    let mut args = vec!["exec", "--trust", "--skip-git-repo-check", "-m", "mock"];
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

    fn tool_call(&self, call: &Call, _: &Value) -> Option<ToolCall> {
        let shell = |command: &str| ToolCall::new("exec_command", json!({"cmd": command}));
        let patch = |change: String| {
            ToolCall::new(
                "apply_patch",
                json!(format!("*** Begin Patch\n{change}\n*** End Patch")),
            )
        };
        let fold = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        Some(match call {
            Call::Shell(command) => shell(command),
            Call::Read(path) => shell(&format!("cat {}", dialect::shell_quoted(path))),
            Call::Write(path) => patch(format!("*** Add File: {path}\n+x")),
            Call::Edit(path) => patch(format!("*** Update File: {path}\n@@\n-x\n+y")),
            Call::Mcp { server, tool } => {
                ToolCall::new(format!("mcp__{}__{}", fold(server), fold(tool)), json!({}))
            }
            _ => return None,
        })
    }

    fn reply(&self, id: &str, call: &ToolCall) -> String {
        let mut item = json!({"call_id": id, "name": call.name});
        if call.input.is_string() {
            item["type"] = json!("custom_tool_call");
            item["input"] = call.input.clone();
        } else {
            item["type"] = json!("function_call");
            item["arguments"] = json!(call.input.to_string());
        }
        if let Some((namespace, name)) = call.name.rsplit_once("__") {
            item["namespace"] = json!(namespace);
            item["name"] = json!(name);
        }
        response(&item)
    }

    fn settings(&self) -> &'static [&'static [&'static str]] {
        &[
            &["hooks"],
            &["features", "hooks"],
            &["developer_instructions"],
        ]
    }
}
