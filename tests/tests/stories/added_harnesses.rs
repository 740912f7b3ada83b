//! Copilot, Cursor, Gemini CLI and Qwen Code, which a project gets only by asking.

use flicker_tests::Sandbox;
use serde_json::{Value, json};

use crate::generated_hooks::{self, CLAUDE, commands, fire, guard, shell_call};
use crate::hooks::hook;

pub(crate) fn project_for(harnesses: &str) -> Sandbox {
    let repo = generated_hooks::project();
    let ids: Vec<_> = harnesses.split(' ').collect();
    repo.set_harnesses(&ids);
    repo
}

#[test]
fn only_a_first_sync_detects_them_and_a_program_named_agent_is_no_sign() {
    let repo = Sandbox::project();
    let install = |program: &str| {
        repo.write(&format!("../bin/{program}"), "");
        repo.set_mode(&format!("../bin/{program}"), 0o755);
    };
    install("agent");
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("harness sync").says("cc, codex, pi, opencode:");
    let before = repo.files();
    install("gemini");
    repo.ok("harness sync")
        .says("gemini is installed, and gets nothing here");
    assert_eq!(repo.files(), before);
    assert!(repo.read("flicker.lock").contains("\nformat 1\n"));

    repo.ok("harness sync --add-harness gemini");
    assert!(repo.read("flicker.lock").contains("\nformat 2\n"));
    assert_eq!(
        repo.read_json(".gemini/settings.json")["context"]["fileName"],
        json!(["GEMINI.md", "AGENTS.md", ".gemini/flicker-personal.md"])
    );
    repo.remove("flicker.lock");
    repo.ok("harness sync").says("gemini:").omits("cursor");
}

#[test]
fn each_gets_a_server_in_its_own_dialect() {
    let repo = project_for("copilot cursor gemini qwen");
    let remote =
        json!({"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ${KEY}"}});
    repo.add("mcp", "remote", &remote.to_string(), "");
    repo.add(
        "mcp",
        "default",
        r#"{"command": "a", "args": ["${PORT:-1}"]}"#,
        "",
    );
    repo.add("mcp", "bare", r#"{"command": "a", "args": ["$HOME"]}"#, "");
    repo.with("KEY", "the-secret")
        .ok("harness sync")
        .says("mcp/default is unprojected for qwen")
        .says("mcp/default is unprojected for cursor")
        .says("mcp/bare is unprojected for gemini: it would expand `$HOME`")
        .omits("leaks");
    let server = |path| repo.read_json(path)["mcpServers"]["remote"].clone();
    assert_eq!(
        server(".cursor/mcp.json")["headers"]["Authorization"],
        "Bearer ${env:KEY}"
    );
    assert_eq!(
        server(".qwen/settings.json"),
        json!({"httpUrl": remote["url"], "headers": remote["headers"]})
    );
    assert_eq!(server(".gemini/settings.json"), server(".mcp.json"));
    // Qwen Code would find it in Copilot's file, and pass the variable on as text.
    assert_eq!(
        repo.read_json(".qwen/settings.json")["mcp"]["excluded"],
        json!(["default"])
    );
}

#[test]
fn copilot_gets_a_long_description_cut_and_a_subagent_is_never_widened() {
    let repo = project_for("cc copilot cursor gemini qwen");
    repo.skill("long", &"😀 it is long ".repeat(100), "");
    let description = |folder: &str| {
        repo.read(&format!("{folder}/long/SKILL.md"))
            .lines()
            .nth(2)
            .unwrap()
            .encode_utf16()
            .count()
    };
    assert!(description(".github/skills") < 1_045 && description(".agents/skills") > 1_400);

    let agent = "---\nname: reader\ndescription: Reads.\ntools: Read, Grep\ncolor: red\n---\nRead it all.\n";
    repo.add("agent", "reader", agent, "");
    repo.ok("harness sync")
        .says("agent/reader is unprojected for cursor")
        .says("agent/reader leaks to cursor: it reads .claude/agents/reader.md too");
    let strict = repo.read(".gemini/agents/reader.md");
    assert!(
        strict.contains("read_file") && strict.contains("grep_search") && !strict.contains("color"),
        "{strict}"
    );
    repo.ok("harness doctor")
        .says("have not accepted as they are now: reader");
}

#[test]
fn a_rule_that_arrives_twice_is_reported() {
    let repo = project_for("cc copilot qwen");
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("harness sync").omits("leaks");
    repo.link("CLAUDE.md", "AGENTS.md");
    repo.ok("harness sync").omits("leaks");
    repo.write("QWEN.md", "@AGENTS.md\n");
    repo.remove("CLAUDE.md");
    repo.write("CLAUDE.md", "Something else.\n");
    repo.ok("harness sync")
        .says("rule/style leaks to qwen: it reads QWEN.md as well as AGENTS.md")
        .says("rule/style leaks to copilot: it reads .claude/rules/flicker-agents.md as well");
}

#[test]
fn gemini_keeps_a_single_file_name_and_an_import_of_the_document() {
    for (path, text) in [
        (
            ".gemini/settings.json",
            r#"{"context": {"fileName": "AGENTS.md"}}"#,
        ),
        ("GEMINI.md", "@./AGENTS.md\n"),
    ] {
        let repo = project_for("gemini");
        repo.write(path, text);
        repo.add("rule", "style", "Be brief.\n", "");
        repo.ok("harness sync").omits("unprojected");
        assert_eq!(repo.read(path), text);
        assert_eq!(repo.has(".gemini"), path != "GEMINI.md");
    }
    let repo = project_for("gemini");
    repo.write(
        ".gemini/settings.json",
        r#"{"context": {"fileName": "NOTES.md"}}"#,
    );
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("harness sync")
        .says("rule/style is unprojected for gemini")
        .says("make it a list");
}

#[test]
fn a_command_runs_nothing_that_its_author_did_not_write_as_a_shell_line() {
    let repo = project_for("gemini qwen");
    repo.add("command", "braces", "Run !{rm -r .} now.\n", "");
    repo.add(
        "command",
        "status",
        "Say \"\"\" of $ARGUMENTS: !`git status`\n",
        "",
    );
    repo.ok("harness sync")
        .says("command/braces is unprojected for gemini")
        .says("command/braces is unprojected for qwen");
    let file: toml_edit::DocumentMut = repo.read(".gemini/commands/status.toml").parse().unwrap();
    assert_eq!(
        file["prompt"].as_str(),
        Some("Say \"\"\" of {{args}}: !{git status}\n")
    );
}

#[test]
fn claude_codes_hooks_step_aside_for_a_harness_that_has_its_own() {
    let repo = project_for("cc copilot");
    repo.add("hook", "greet", &hook("SessionStart", "", "echo Hello"), "");
    repo.ok("harness permission add safe --deny 'Bash(rm *)'");
    repo.ok("harness sync");
    let [in_copilot, in_cursor] = ["COPILOT_PROJECT_DIR", "CURSOR_PROJECT_DIR"]
        .map(|name| repo.with(name, repo.root.to_str().unwrap()));
    let greet = &commands(&repo, CLAUDE, "SessionStart")[0];
    assert_eq!(fire(&in_copilot, greet, "{}").exits(0).out(), "");
    // Cursor has no hooks of its own here, so Claude Code's are all that guard it.
    fire(&in_cursor, &guard(&repo, CLAUDE), shell_call(&repo, "rm a")).exits(2);
    let own = &commands(&repo, ".github/hooks/flicker.json", "SessionStart")[0];
    assert_eq!(
        fire(&in_copilot, own, "{}").exits(0).out(),
        r#"{"additionalContext":"Hello"}"#
    );
}

#[test]
fn the_check_understands_each_dialect_and_its_command_has_no_variable_to_expand() {
    let repo = project_for("copilot cursor gemini qwen");
    let rules = json!({
        "deny": ["Bash(rm *)", "Read(.env)", "mcp__my-db__drop-all"],
        "reason": "Say \"no\" \\ $HOME.\nTwice.",
    });
    repo.add("permission", "safe", &rules.to_string(), "");
    repo.add(
        "hook",
        "odd",
        &hook(
            "PreToolUse",
            "^Re.d$",
            r#"printf '%s\\n' "$PROJECT_DIR" >&2; exit 2"#,
        ),
        "",
    );
    repo.ok("harness sync")
        .says("permission/safe is unprojected for cursor")
        .says("which MCP server");
    let call = |tool: &str, input: Value| generated_hooks::call(&repo, tool, input);

    let copilot = guard(&repo, ".github/hooks/flicker.json");
    for blocked in [
        call("Read", json!({"path": ".env"})),
        call("read_file", json!({"filePath": ".env"})),
        call(
            "Edit",
            json!("*** Begin Patch\n*** Add File: .env\n+x\n*** End Patch"),
        ),
        call("my-db-drop-all", json!({})),
    ] {
        let answer: Value = fire(&repo, &copilot, &blocked)
            .exits(0)
            .out()
            .parse()
            .unwrap();
        let reason = answer["hookSpecificOutput"]["permissionDecisionReason"]
            .as_str()
            .unwrap();
        assert!(
            reason.ends_with(rules["reason"].as_str().unwrap()),
            "{reason}"
        );
    }
    assert_eq!(
        fire(&repo, &copilot, call("my-db-list", json!({"path": "a"})))
            .exits(0)
            .out(),
        ""
    );

    for (config, event, shell, read) in [
        (".cursor/hooks.json", "preToolUse", "Shell", "Read"),
        (
            ".gemini/settings.json",
            "BeforeTool",
            "run_shell_command",
            "read_file",
        ),
        (
            ".qwen/settings.json",
            "PreToolUse",
            "run_shell_command",
            "read_file",
        ),
    ] {
        let [odd, guard] = &commands(&repo, config, event)[..] else {
            panic!("{config}")
        };
        assert_eq!(
            repo.read(config).contains('$') && (odd.contains('$') || guard.contains('$')),
            shell == "Shell"
        );
        fire(&repo, guard, call(shell, json!({"command": "rm a"})))
            .exits(2)
            .says("safe denies");
        fire(&repo, guard, call(shell, json!({"command": "ls"}))).exits(0);
        fire(&repo, odd, call(shell, json!({"command": "ls"}))).exits(0);
        fire(&repo, odd, call(read, json!({"file_path": "a"})))
            .exits(2)
            .says(&format!("{}\\n", repo.root.display()));
        fire(
            &repo.at("../elsewhere"),
            guard,
            call(shell, json!({"command": "ls"})),
        )
        .exits(2)
        .says("missing");
    }
}

#[test]
fn their_user_folders_get_what_applies_everywhere() {
    let repo = Sandbox::unbound();
    repo.add("mcp", "db", r#"{"command": "db"}"#, "--org-wide");
    repo.add("command", "review", "Review.\n", "--org-wide");
    repo.add(
        "agent",
        "reader",
        "---\ndescription: Reads.\n---\nRead it all.\n",
        "--org-wide",
    );
    repo.ok("harness sync --user --add-harness copilot,cursor,gemini,qwen")
        .omits("leaks");
    for path in [
        ".copilot/mcp-config.json",
        ".copilot/skills/review/SKILL.md",
        ".copilot/agents/reader.agent.md",
        ".cursor/mcp.json",
        ".cursor/agents/reader.md",
        ".gemini/settings.json",
        ".gemini/commands/review.toml",
        ".qwen/agents/reader.md",
        ".qwen/commands/review.md",
    ] {
        assert!(repo.home.join(path).exists(), "{path}");
    }
    repo.ok("harness sync --user --check");
}

#[test]
fn an_overlay_beside_committed_files_gives_copilot_a_rule_once() {
    let repo = project_for("cc copilot");
    repo.write("AGENTS.md", "By hand.\n");
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("harness sync");
    repo.commit();
    repo.add("rule", "unattended", "Never ask.\n", "--surface runtime");
    repo.ok("harness sync --surface runtime").omits("leaks");
    let is_read = |path: &String| path.starts_with(".claude/rules") || path.starts_with(".github");
    let files = repo.files().into_iter().filter(|(path, _)| is_read(path));
    let all: String = files
        .map(|(_, bytes)| String::from_utf8(bytes).unwrap())
        .collect();
    assert_eq!(
        (
            all.matches("Never ask.").count(),
            all.matches("Be brief.").count()
        ),
        (1, 1)
    );
}

#[test]
fn doctor_says_that_copilot_skips_a_subprojects_hooks() {
    let top = project_for("copilot");
    let inner = top.at("api");
    inner.write("flicker.toml", top.read("flicker.toml"));
    for (repo, is_skipped) in [(top, false), (inner, true)] {
        repo.ok("harness permission add safe --deny 'Bash(rm *)'");
        repo.ok("harness sync");
        assert_eq!(
            repo.ok("harness doctor")
                .out()
                .contains("at the top of a repository"),
            is_skipped
        );
    }
}

#[test]
fn settings_that_keep_config_from_a_harness_are_extended_or_named() {
    let repo = project_for("copilot cursor qwen");
    let settings = json!({"context": {"fileName": ["OWN.md"]}, "mcp": {"allowed": ["own"]}});
    repo.write(".qwen/settings.json", settings.to_string());
    repo.write(
        ".github/mcp.json",
        r#"{"mcpServers": {"own": {"command": "own"}}}"#,
    );
    repo.add("rule", "style", "Be brief.\n", "");
    repo.add("rule", "web", "Use hooks.\n", "--paths '**/*.{js,jsx}'");
    repo.add("mcp", "docs", r#"{"command": "sh"}"#, "");
    repo.ok("harness sync")
        .says("copilot ignores .github/mcp.json while .mcp.json exists");
    repo.ok("harness sync --check");
    assert_eq!(
        repo.read_json(".qwen/settings.json")["context"]["fileName"],
        json!(["OWN.md", "AGENTS.md"])
    );
    assert!(
        repo.read(".cursor/rules/flicker.web.mdc")
            .contains("globs: **/*.js,**/*.jsx\n")
    );
    assert!(
        repo.run("harness doctor --json")
            .out
            .contains("leaves out docs")
    );
}

#[test]
fn a_personal_hook_that_is_no_command_stays_out_of_the_users_config() {
    for (harness, event, config) in [
        ("codex", "Stop", ".codex/hooks.json"),
        ("cursor", "stop", ".cursor/hooks.json"),
        ("gemini", "AfterAgent", ".gemini/settings.json"),
        ("qwen", "Stop", ".qwen/settings.json"),
    ] {
        let repo = Sandbox::project();
        repo.set_harnesses(&[harness]);
        let handler = json!({"type": "prompt", "prompt": "Is it finished?"});
        let hooks = json!({"harness": harness, "hooks": {event: [{"hooks": [handler]}]}});
        repo.add("hook", "judge", &hooks.to_string(), "--personal");
        repo.ok("harness sync --personal")
            .says("only a command can be kept to one project");
        let written = std::fs::read_to_string(repo.home.join(config)).unwrap_or_default();
        assert!(!written.contains("Is it finished?"), "{written}");
    }
}
