//! Calls the generated hooks as a harness does, with no programs but `git` and `awk`.

use std::fs::File;

use flicker_tests::{Run, Sandbox};
use serde_json::{Value, json};

pub(crate) const CLAUDE: &str = ".claude/settings.json";
pub(crate) const CODEX: &str = ".codex/hooks.json";

/// A project whose path has a space, a quote and a dollar sign.
pub(crate) fn project() -> Sandbox {
    let repo = Sandbox::unbound().at("../it's my $repo");
    repo.git("init -q -b main");
    repo.ok("project use shop");
    repo.provide("awk");
    repo
}

/// The commands of one event in a config file.
pub(crate) fn commands(repo: &Sandbox, config: &str, event: &str) -> Vec<String> {
    let data = repo.read_json(config);
    let groups = data["hooks"][event].as_array().into_iter().flatten();
    let command = |group: &Value| {
        Some(
            group["hooks"].get(0).unwrap_or(group)["command"]
                .as_str()?
                .to_owned(),
        )
    };
    groups.filter_map(command).collect()
}

/// Runs a hook's command in the sandbox's folder.
pub(crate) fn fire(repo: &Sandbox, command: &str, input: impl ToString) -> Run {
    let stdin = repo.home.join("stdin");
    std::fs::write(&stdin, input.to_string()).unwrap();
    let mut shell = repo.program("/bin/sh", "-c");
    Run::of(shell.arg(command).stdin(File::open(stdin).unwrap()))
}

pub(crate) fn call(repo: &Sandbox, tool: &str, input: Value) -> Value {
    json!({"cwd": repo.root, "tool_name": tool, "tool_input": input})
}

pub(crate) fn shell_call(repo: &Sandbox, command: &str) -> Value {
    call(repo, "Bash", json!({"command": command}))
}

/// The command of the permission check in a config file.
pub(crate) fn guard(repo: &Sandbox, config: &str) -> String {
    let mut commands = commands(repo, config, "PreToolUse").into_iter();
    commands
        .find(|command| command.contains(" guard "))
        .unwrap()
}
