//! Copilot, Cursor, Gemini CLI and Qwen Code, which a project gets only by asking.

use flicker_tests::Sandbox;
use serde_json::{Value, json};

use crate::generated_hooks::{self, CLAUDE, commands, fire, guard, shell_call};
use crate::hooks::hook;

fn project_for(harnesses: &str) -> Sandbox {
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
fn what_was_kept_by_hand_for_several_becomes_one_entry() {
    let repo = Sandbox::project();
    let (common, command) = ("# Shop\n\n## Build\n\nRun make.\n", "Review {{args}} well.");
    let server =
        |variable: &str| json!({"mcpServers": {"db": {"command": "db", "env": {"KEY": variable}}}});
    let mut gemini = server("$KEY");
    gemini["hooks"] = json!({
        "BeforeTool": [{"matcher": "replace", "hooks": [{"type": "command", "command": "echo own", "timeout": 5000}]}],
    });
    for (path, text) in [
        ("AGENTS.md", common),
        ("QWEN.md", common),
        (
            ".github/copilot-instructions.md",
            &common.replace('\n', "\r\n"),
        ),
        (
            "GEMINI.md",
            &format!("{common}\n## Search\n\nUse the web.\n"),
        ),
        (
            ".cursorrules",
            &format!("{common}\n## Search\n\nUse the web.\n"),
        ),
        (
            ".cursor/rules/api.mdc",
            "---\ndescription: API\nglobs: api/**,*.sql\nalwaysApply: false\n---\nUse tabs.\n",
        ),
        (
            ".github/instructions/rest.instructions.md",
            "---\napplyTo: \"api/**, *.sql\"\n---\n\nUse tabs.\n",
        ),
        (
            ".cursor/rules/tone.mdc",
            "---\nalwaysApply: true\n---\nBe kind.\n",
        ),
        (
            ".cursor/rules/asked.mdc",
            "---\ndescription: On request\nglobs:\n---\nRarely.\n",
        ),
        (
            ".gemini/commands/review.toml",
            &format!("prompt = {command:?}\n"),
        ),
        (".qwen/commands/review.md", command),
        (".cursor/commands/review.md", "Review $ARGUMENTS well.\n"),
        (
            ".github/agents/reader.agent.md",
            "---\ndescription: Reads.\ntools: [read]\n---\nRead it all.\n",
        ),
        (
            ".gemini/agents/reader.md",
            "---\nname: reader\ndescription: Reads.\ntools: [read_file]\n---\nRead it all.\n",
        ),
        (
            ".qwen/skills/notes/SKILL.md",
            "---\nname: notes\ndescription: Use when asked.\n---\nSteps.\n",
        ),
        (".cursor/mcp.json", &server("${env:KEY}").to_string()),
        (
            ".vscode/mcp.json",
            &server("${env:KEY}")
                .to_string()
                .replace("mcpServers", "servers"),
        ),
        (".gemini/settings.json", &gemini.to_string()),
        (
            ".cursor/hooks.json",
            r#"{"version": 1, "hooks": {"afterFileEdit": [{"command": "echo edited"}]}}"#,
        ),
        (
            ".github/hooks/log.json",
            r#"{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo called", "timeoutSec": 5}]}}"#,
        ),
    ] {
        repo.write(path, text);
    }
    repo.commit();
    let imported = repo
        .ok("harness import --all")
        .says("QWEN.md only repeats AGENTS.md")
        .says("asked.mdc")
        .says("1 item left unmanaged")
        .omits("no longer assigned");
    imported
        .says("assigned to cursor and gemini alone")
        .omits("leaks to copilot")
        .omits("leaks to qwen");
    repo.ok("harness sync --check");
    let listed = repo.json("harness list --library");
    let mut kinds: Vec<_> = listed["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["kind"].as_str().unwrap())
        .collect();
    kinds.sort_unstable();
    assert_eq!(
        kinds.join(" "),
        "agent command hook hook hook mcp rule rule rule rule rule skill"
    );

    for gone in [
        "QWEN.md",
        "GEMINI.md",
        ".cursorrules",
        ".cursor/rules/api.mdc",
        ".github/hooks/log.json",
    ] {
        assert!(!repo.has(gone), "{gone}");
    }
    assert!(
        repo.read("AGENTS.md").contains("Be kind.")
            && !repo.read("AGENTS.md").contains("Use the web.")
    );
    assert!(repo.read(".gemini/flicker.md").contains("Use the web."));
    assert_eq!(repo.read_json(".mcp.json"), server("${KEY}"));
    let own = &repo.read_json(".gemini/settings.json")["hooks"]["BeforeTool"];
    assert_eq!(
        (&own[0]["matcher"], &own[0]["hooks"][0]["timeout"], &own[1]),
        (&json!("replace"), &json!(5000), &Value::Null)
    );
    for (config, event, output) in [
        (".cursor/hooks.json", "afterFileEdit", "edited"),
        (".github/hooks/flicker.json", "preToolUse", "called"),
    ] {
        assert_eq!(
            fire(
                &repo.with_real_path(),
                &commands(&repo, config, event)[0],
                "{}"
            )
            .exits(0)
            .out(),
            output
        );
    }
    let adopted = repo.files();
    repo.ok("harness import --all");
    assert_eq!(repo.files(), adopted);
}

#[test]
fn a_repository_with_only_cursors_rules_gives_them_to_all() {
    let repo = Sandbox::project();
    repo.write(".cursorrules", "Be brief.\n");
    repo.write("README.md", "See .cursorrules.\n");
    repo.ok("harness import --all")
        .says("config for cursor, so it is synced from now on");
    assert!(repo.read("AGENTS.md").contains("Be brief.") && !repo.has(".cursorrules"));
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
fn a_section_that_differs_keeps_the_lines_that_give_it_its_meaning() {
    let repo = Sandbox::project();
    let common = "## Style\n\nBe brief.\n\n## Safety\n\nNever do these:\n- force push\n";
    repo.write("AGENTS.md", common);
    repo.write("GEMINI.md", format!("{common}- drop the database\n"));
    repo.ok("harness import --all");
    let own = repo.read(".gemini/flicker.md");
    assert!(
        own.contains("Never do these:\n- force push\n- drop the database\n"),
        "{own}"
    );
    assert!(!own.contains("Be brief."), "{own}");
}

#[test]
fn an_import_leaves_a_document_whose_removal_would_lose_text() {
    const COPILOT: &str = ".github/copilot-instructions.md";
    let one_name = r#"{"context": {"fileName": "AGENTS.md"}}"#;
    let cases: [(_, &[_], _); 6] = [
        (
            COPILOT,
            &[("CLAUDE.md", "@.github/copilot-instructions.md\n")],
            "CLAUDE.md leads to it",
        ),
        (
            "GEMINI.md",
            &[("AGENTS.md", "Read @GEMINI.md\n")],
            "AGENTS.md leads to it",
        ),
        (
            "GEMINI.md",
            &[(".gemini/settings.json", one_name)],
            "make it a list",
        ),
        (
            "GEMINI.md",
            &[("GEMINI.md", "@./AGENTS.md\n\nMore.\n")],
            "--add-harness gemini",
        ),
        (
            "QWEN.md",
            &[("QWEN.md", "More.\n@a.md\n"), ("a.md", "A.\n")],
            "it imports a.md",
        ),
        (".cursorrules", &[], ".windsurfrules leads to it"),
    ];
    for (document, files, reason) in cases {
        let repo = Sandbox::project();
        repo.write("AGENTS.md", "## Style\n\nBe brief.\n");
        repo.write(document, "## Own\n\nOnly here.\n");
        if files.is_empty() {
            repo.link(".windsurfrules", document);
        }
        for (path, text) in files {
            repo.write(path, text);
        }
        let before = repo.read(document);
        repo.ok("harness import --all").says(reason);
        assert_eq!(repo.read(document), before);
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
fn an_import_keeps_a_servers_transport_and_names_links_that_move() {
    let repo = Sandbox::project();
    let server = json!({"mcpServers": {"old": {"url": "https://mcp.example/sse"}}});
    repo.write(".gemini/settings.json", server.to_string());
    repo.write(
        ".github/copilot-instructions.md",
        "Follow [this](style.md).\n",
    );
    repo.write(
        ".github/instructions/db.instructions.md",
        "---\ndescription: Migrations\n---\nX\n",
    );
    repo.ok("harness import --all")
        .says("root: style.md")
        .says("only when its description fits");
    assert_eq!(
        repo.read_json(".gemini/settings.json")["mcpServers"]["old"]["type"],
        "sse"
    );
}

fn agent_with(fields: &str) -> String {
    format!("---\ndescription: Helps.\n{fields}\n---\nHelp with all of it.\n")
}

#[test]
fn a_list_of_tools_for_one_harness_undoes_no_limit() {
    for (harness, shell, read, extension) in [
        ("copilot", "execute", "read", "agent.md"),
        ("gemini", "run_shell_command", "read_file", "md"),
        ("qwen", "run_shell_command", "read_file", "md"),
    ] {
        let repo = project_for(harness);
        let add = |name: &str, limit: &str, own: &str| {
            let fields = format!("{limit}\nharness:\n  {harness}:\n    tools: [{own}]");
            repo.add("agent", name, &agent_with(&fields), "");
        };
        let wider = "its own `tools` allows more";
        let refused = [
            (
                "planner",
                "permissionMode: plan",
                shell,
                "it cannot express the agent's `permissionMode`",
            ),
            (
                "denied",
                "disallowedTools: Bash",
                shell,
                "it cannot express `disallowedTools`",
            ),
            ("wider", "tools: Read", shell, wider),
            ("starred", "tools: Read", "'*'", wider),
            ("empty", "tools: Read", "", wider),
        ];
        for (name, limit, own, _) in refused {
            add(name, limit, own);
        }
        add(
            "narrower",
            "tools: Read, Bash",
            &format!("{read}, own_tool"),
        );
        let mut said = repo.ok("harness sync");
        for (name, _, _, reason) in refused {
            said = said.says(&format!(
                "agent/{name} is unprojected for {harness}: {reason}"
            ));
        }
        let folder = harness.replace("copilot", "github");
        let written = repo.read(&format!(".{folder}/agents/narrower.{extension}"));
        assert!(
            written.contains("own_tool") && !written.contains(shell),
            "{written}"
        );
    }
}

#[test]
fn an_import_leaves_a_subagent_that_would_lose_its_disallowed_tools() {
    let repo = Sandbox::project();
    let agent = agent_with(
        "name: helper\ntools: [read_file, run_shell_command, web_search]\n\
         disallowedTools: [run_shell_command]",
    );
    repo.write(".qwen/agents/helper.md", &agent);
    repo.ok("harness import --all")
        .says("`disallowedTools` beside its own `tools`");
    assert_eq!(repo.read(".qwen/agents/helper.md"), agent);
}

#[test]
fn an_import_takes_a_star_for_every_tool() {
    let repo = project_for("gemini");
    let agent = agent_with("name: helper\ntools: ['*']");
    repo.write(".gemini/agents/helper.md", agent);
    repo.ok("harness import --all")
        .says("Imported 1 entry")
        .omits("unprojected");
    assert!(repo.read(".gemini/agents/helper.md").contains('*'));
}

#[test]
fn copilot_gets_edit_only_for_a_subagent_that_may_both_edit_and_write() {
    let repo = project_for("copilot");
    for (name, fields) in [
        ("editor", "tools: Read, Edit"),
        ("writer", "tools: Edit, Write\ndisallowedTools: Edit"),
        ("both", "tools: Edit, Write"),
    ] {
        repo.add("agent", name, &agent_with(fields), "");
    }
    repo.ok("harness sync")
        .says("agent/editor is unprojected for copilot: it grants `Edit` only together")
        .says("agent/writer is unprojected for copilot: it grants `Write` only together");
    let written = repo.read(".github/agents/both.agent.md");
    assert_eq!(written.matches("edit").count(), 1, "{written}");

    let agent = agent_with("tools: [read, edit]");
    repo.write(".github/agents/found.agent.md", agent);
    repo.ok("harness import --all");
    repo.ok("harness show found").says("Read, Edit, Write");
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
