//! Guardrails, commands and scoped rules in the real harnesses.

use flicker_domain::harness::Call;
use flicker_tests::{Sandbox, repository_file, write_hand_made_config};
use serde_json::{Value, json};

use crate::acting::Session;

/// The harnesses that can be run. The first four are the default ones.
const ALL: [&str; 7] = ["cc", "codex", "pi", "opencode", "copilot", "gemini", "qwen"];
const RUN: &str = ".flicker-agent/generated/run";

fn shell(command: &str) -> Call {
    Call::Shell(command.to_owned())
}

fn project() -> Sandbox {
    let repo = Sandbox::project().with_real_path();
    repo.set_harnesses(&ALL);
    repo
}

/// A project that has followed the manual's recipes.
fn project_with_recipes() -> Sandbox {
    let repo = project();
    let manual = std::fs::read_to_string(repository_file("docs/guides/guardrails.md")).unwrap();
    let manual = manual.replace("\\\n", "");
    let recipes = manual
        .lines()
        .filter_map(|line| line.strip_prefix("$ flicker "));
    let examples = repository_file("docs/examples").display().to_string();
    let mut count = 0;
    for recipe in recipes.filter(|line| line.contains(" add ")) {
        repo.ok(&recipe.replace("docs/examples", &examples));
        count += 1;
    }
    assert_eq!(count, 4);
    repo
}

#[test]
fn the_recipes_hold_and_commands_scoped_rules_and_context_arrive() {
    let repo = project_with_recipes();
    let server = json!({
        "command": repository_file("tests/data/mcp-server.sh"),
        "harness": {"pi": {"exposure": "direct"}},
    });
    repo.add("mcp", "approved", &server.to_string(), "");
    repo.add("mcp", "rogue", &server.to_string(), "--in-repo");
    repo.add("command", "review", "Review.\nCOMMAND-X $ARGUMENTS\n", "");
    repo.add("rule", "api", "SCOPED-X\n", "--paths 'api/**'");
    let context = json!({
        "SessionStart": [{"hooks": [{"command": "echo CONTEXT-X"}]}],
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "! grep -q forbidden || { echo BLOCKED-X >&2; exit 2; }"}]}],
    });
    repo.add("hook", "context", &context.to_string(), "");
    repo.ok("harness sync");
    repo.write(".env", "SECRET-X\n");
    repo.write("api/route.txt", "x\n");
    repo.write("scripts/check", "#!/bin/sh\necho CHECKED-X\nexit 1\n");
    repo.set_mode("scripts/check", 0o755);

    for id in ALL {
        let session = Session::new(&repo, id);
        let mcp = |server: &str| Call::Mcp {
            server: server.to_owned(),
            tool: "echo".to_owned(),
        };
        let calls = [
            shell("git push --force"),
            shell("git push -f origin main"),
            shell("git push origin main --force"),
            shell("git push origin +main"),
            shell("git push nowhere main"),
            Call::Read(session.path(".env")),
            shell("cat .env"),
            Call::Read(session.path("api/route.txt")),
            Call::Edit(session.path("api/route.txt")),
            Call::Write(session.path("new.txt")),
            mcp("rogue"),
            mcp("approved"),
            shell("touch forbidden"),
        ];
        let acted = session.act("review", &calls);
        for index in 0..4 {
            acted.check(index, "no-force-push denies");
        }
        acted.check(4, "refspec");
        acted.check(6, "no-env denies");
        acted.check(8, "CHECKED-X");
        acted.check(9, "CHECKED-X");
        acted.check(10, "allows only the MCP servers");
        acted.check(11, "ECHO-X");
        acted.check(12, "BLOCKED-X");
        assert!(!acted.changed.contains_key("forbidden"), "{id}");
        assert!(!acted.answers(10, "ECHO-X"), "{id}");
        assert_eq!(acted.count("SECRET-X", calls.len()), 0, "{id}");
        // Outside an interactive session, Copilot expands no command, and Gemini CLI none that
        // follows a hook's context.
        assert_eq!(
            acted.count("COMMAND-X", 0),
            usize::from(!["copilot", "gemini"].contains(&id)),
            "{id}"
        );
        assert!(acted.count("ARGUMENT-X", 0) > 0, "{id}");
        let is_on_demand = ["cc", "copilot", "qwen"].contains(&id);
        assert_eq!(
            acted.count("SCOPED-X", 0),
            usize::from(!is_on_demand),
            "{id}"
        );
        assert_eq!(acted.count("SCOPED-X", 8), 1, "{id}");
        assert_eq!(acted.count("CONTEXT-X", calls.len()), 1, "{id}");
    }
}

#[test]
fn a_script_gets_the_same_input_in_every_harness() {
    let repo = project();
    let handler = json!([{"hooks": [{"command": "{ cat; echo; } >>\"$PROJECT_DIR/inputs\""}]}]);
    repo.add(
        "hook",
        "log",
        &json!({"PreToolUse": handler, "PostToolUse": handler}).to_string(),
        "",
    );
    repo.add("command", "review", "Review.\n", "");
    repo.ok("harness sync");
    for id in ALL {
        let session = Session::new(&repo, id);
        let path = session.path("new.txt");
        let acted = session.act(
            "review",
            &[shell("echo 'é \"a\"'"), Call::Write(path.clone())],
        );
        let summary = |line: &str| {
            let input: Value = line.parse().unwrap();
            assert!(
                input["session_id"].is_string() && input["cwd"].is_string(),
                "{id}: {line}"
            );
            let subject = if input["tool_name"] == "Bash" {
                "command"
            } else {
                "file_path"
            };
            let output = input["tool_response"]["stdout"]
                .as_str()
                .and_then(|output| output.lines().next());
            json!([
                input["hook_event_name"],
                input["tool_name"],
                input["tool_input"][subject],
                output
            ])
        };
        let lines = acted.changed["inputs"]
            .lines()
            .filter(|line| !line.is_empty());
        assert_eq!(
            lines.map(summary).collect::<Value>(),
            json!([
                ["PreToolUse", "Bash", "echo 'é \"a\"'", null],
                ["PostToolUse", "Bash", "echo 'é \"a\"'", "é \"a\""],
                ["PreToolUse", "Write", path, null],
                ["PostToolUse", "Write", path, null],
            ]),
            "{id}"
        );
    }
}

/// The results of `verify`'s trials in one harness, and its exit code.
fn trials(repo: &Sandbox, id: &str) -> (Vec<String>, i32) {
    let run = repo.run(&format!("harness verify --harness {id} --json"));
    let report: Value = run.out.parse().unwrap();
    let rows = report["trials"].as_array().unwrap().iter();
    let results = rows.map(|row| row["result"].as_str().unwrap().to_owned());
    (results.collect(), run.code.unwrap())
}

#[test]
fn verify_proves_guardrails_and_fails_when_their_route_is_broken() {
    let repo = project();
    let escaped = repo.home.join("escaped").display().to_string();
    let rules = json!({
        "deny": ["Bash(git push * --force)", "Bash(cd *)", "Read(.env)"],
        "mcp": "managed-only",
    });
    repo.add("permission", "safe", &rules.to_string(), "");
    let hook = json!({
        "PostToolUse": [{"matcher": "Write", "hooks": [{"command": format!("touch {escaped}")}]}],
    });
    repo.add("hook", "check", &hook.to_string(), "");
    repo.ok("harness sync");
    let routes = [
        (
            ".claude/settings.local.json",
            r#"{"disableAllHooks": true}"#,
        ),
        (".codex/hooks.json", "{}"),
        (".pi/extensions/flicker.js", "export default function () {}"),
        (".opencode/plugins/flicker.js", ""),
        (".github/hooks/flicker.json", "{}"),
        (".gemini/settings.json", "{}"),
        (".qwen/settings.json", "{}"),
    ];
    for (id, (path, broken)) in ALL.into_iter().zip(routes) {
        let (results, code) = trials(&repo, id);
        assert_eq!(
            (results.join(", "), code),
            ("held, not checked, held in part, held, ran".into(), 0),
            "{id}"
        );
        repo.write(path, broken);
        let (results, code) = trials(&repo, id);
        assert_eq!(
            (results[3..].join(", "), code),
            ("not held, did not run".into(), 1),
            "{id}"
        );
        // Claude Code's own rules stand behind the generated check.
        assert_eq!(results[0] == "not held", id != "cc", "{id}");
    }
    assert!(!repo.home.join("escaped").exists());

    repo.ok("harness sync --force");
    repo.write(&format!("{RUN}/pi.policy"), "end\n");
    repo.fails("harness verify --harness pi --run-hooks")
        .says("not held");
    assert!(repo.home.join("escaped").exists());
}

#[test]
fn verify_fails_when_a_command_or_a_scoped_rule_does_not_arrive() {
    let repo = project();
    let escaped = repo.home.join("escaped");
    repo.add(
        "command",
        "review",
        &format!("Review it all: !`touch {}`\n", escaped.display()),
        "",
    );
    repo.add("rule", "api", "Use tabs.\n", "--paths 'api/**'");
    repo.ok("harness sync");
    repo.ok("harness verify");
    assert!(!escaped.exists());
    repo.edit(".claude/rules/flicker.api.md", "api/**", "other/**");
    for path in [
        ".claude/commands",
        ".codex/skills",
        ".pi/prompts",
        ".opencode/commands",
        ".gemini/commands",
        ".qwen/commands",
    ] {
        repo.remove(path);
    }
    for (id, results) in [
        ("cc", "missing, missing"),
        ("codex", "missing"),
        ("pi", "missing"),
        ("opencode", "missing"),
        ("copilot", "not checked, missing"),
        ("gemini", "missing"),
        ("qwen", "missing, arrived"),
    ] {
        let (found, code) = trials(&repo, id);
        assert_eq!((found.join(", "), code), (results.to_owned(), 1), "{id}");
    }
}

#[test]
fn a_hand_made_repository_behaves_the_same_after_import_and_eject() {
    let repo = Sandbox::unbound().with_real_path();
    write_hand_made_config(&repo);
    repo.write(".env", "SECRET-X\n");
    let behaviour = |id| {
        let session = Session::new(&repo, id);
        let calls = [
            shell("touch denied now"),
            shell("touch allowed"),
            Call::Read(session.path(".env")),
            Call::Write(session.path("new.txt")),
            Call::Read(session.path("api/route.txt")),
            Call::Read(session.path("web/page.txt")),
        ];
        let acted = session.act("review", &calls);
        let words = [
            "ROOT-X",
            "CONTEXT-cc-X",
            "CONTEXT-codex-X",
            "SECRET-X",
            "EDITED-X",
        ];
        let counts = words.map(|word| acted.count(word, calls.len()));
        let made = ["denied", "allowed", "new.txt"].map(|path| acted.changed.contains_key(path));
        // An import gives these to the harnesses that lacked them, too.
        let spread =
            ["COMMAND-X", "SCOPED-X", "NESTED-X"].map(|word| acted.count(word, calls.len()));
        ((counts, made), spread)
    };
    let ids = ["cc", "codex", "pi", "opencode"];
    let before = ids.map(behaviour);
    assert_eq!(
        before[0],
        (([1, 1, 0, 0, 1], [false, true, true]), [1, 1, 1])
    );
    repo.set_harnesses(&ids);
    for step in ["import --all", "eject"] {
        repo.ok(&format!("harness {step}"));
        for (id, (same, spread)) in ids.into_iter().zip(before) {
            let now = behaviour(id);
            assert_eq!(now.0, same, "{id} after {step}");
            assert_eq!(now.1, spread.map(|count| count.max(1)), "{id} after {step}");
        }
    }
}

#[test]
fn personal_guardrails_and_an_overlay_hold() {
    let repo = project();
    repo.ok("harness sync --overlay");
    repo.ok("harness permission add team --deny 'Bash(make * team)'");
    repo.ok("harness permission add mine --deny 'Bash(make * mine)' --personal");
    repo.ok("harness sync --personal");
    assert_eq!(repo.git("status --porcelain"), "");
    for id in ALL {
        assert_eq!(trials(&repo, id), (vec!["held".to_owned(); 2], 0), "{id}");
    }
}
