//! Each check: plant the fault, see it named, fix it, see it go.

use std::process::Stdio;

use flicker_tests::{Sandbox, repository_file};
use rustix::process::{Pid, Signal, kill_process};

use crate::SERVER;
use crate::waiting::{HangingProgram, has_ended};

#[track_caller]
fn finds(repo: &Sandbox, level: &str, check: &str, words: &str, fix: impl FnOnce()) {
    let find = || {
        let findings = repo.json("harness doctor")["findings"]
            .as_array()
            .unwrap()
            .clone();
        findings.into_iter().find(|one| {
            one["level"] == level
                && one["check"] == check
                && one["message"].as_str().unwrap().contains(words)
        })
    };
    let said = repo
        .run("harness doctor")
        .exits((level == "hard").into())
        .out();
    assert!(
        find().is_some_and(|finding| finding["next"].is_string()),
        "no {words:?} in\n{said}"
    );
    fix();
    assert_eq!(find(), None);
    repo.ok("harness doctor");
}

#[test]
fn hard_findings() {
    let repo = Sandbox::project();
    let run = |line: &str| drop(repo.ok(line));
    repo.add("rule", "style", "Be brief.\n", "");
    repo.add("rule", "mine", "My habit.\n", "--personal");
    repo.skill("review", "asked", "--project-only");
    run("harness sync --personal");
    repo.remove(".claude/skills/review");
    finds(&repo, "hard", "drift", "cc: missing", || {
        run("harness sync")
    });
    repo.edit(".agents/skills/review/SKILL.md", "steps", "edits");
    finds(&repo, "hard", "drift", "pi: skipped skill/review", || {
        run("harness sync --force")
    });
    repo.add("rule", "style", "Be briefer.\n", "");
    finds(&repo, "hard", "drift", "AGENTS.override.md", || {
        run("harness sync")
    });
    repo.add("mcp", "tracker", SERVER, "");
    finds(&repo, "hard", "mcp registration", "not registered", || {
        run("harness sync")
    });
    run("harness unassign tracker");
    finds(
        &repo,
        "hard",
        "mcp registration",
        "still being launched",
        || run("harness sync"),
    );
    repo.ok("harness assign review --org-wide")
        .says("project-only");
    finds(&repo, "hard", "scope", "skill/review", || {
        run("harness unassign review --org-wide")
    });
    for path in ["AGENTS.override.md", ".flicker-agent/local/AGENTS.md"] {
        repo.git(&format!("add -f {path}"));
        finds(&repo, "hard", "privacy", path, || {
            drop(repo.git(&format!("rm -q --cached {path}")))
        });
    }
    repo.write(".git/info/exclude", "");
    finds(&repo, "hard", "privacy", "does not ignore", || {
        run("harness sync")
    });
    repo.write(
        "../home/.claude/skills/review/SKILL.md",
        "---\nname: review\ndescription: Mine.\n---\n",
    );
    finds(&repo, "warning", "reach", "can shadow skill/review", || {
        repo.remove("../home/.claude/skills")
    });
}

#[test]
fn a_copy_that_shadows_an_enforced_skill_is_hard() {
    let repo = Sandbox::project();
    repo.skill("review", "asked", "--enforced");
    repo.write(
        "../home/.claude/skills/review/SKILL.md",
        "---\nname: review\ndescription: Mine.\n---\n",
    );
    finds(&repo, "hard", "reach", "which is enforced", || {
        repo.remove("../home/.claude/skills")
    });
}

#[test]
fn prerequisites() {
    let repo = Sandbox::project();
    let parts = r#""file:conf.ini", "dep:left-pad", "dep:serde", "dep:requests", "dep:chi", "dep:plug", "dep:rails", "plug:My.Plug", "mcp:other", "cluster", "what:ever""#;
    repo.add(
        "mcp",
        "tracker",
        &SERVER.replacen('{', &format!(r#"{{"requires": [{parts}], "#), 1),
        "",
    );
    repo.ok("harness sync");
    repo.ok("harness doctor")
        .says("not checked  prerequisites     cluster")
        .says("not checked  prerequisites     what:ever")
        .says("profile: portable");
    let fixes = [
        ("file:conf.ini", "conf.ini", ""),
        (
            "dep:left-pad",
            "package.json",
            r#"{"devDependencies": {"left-pad": "1"}}"#,
        ),
        (
            "dep:serde",
            "a/Cargo.toml",
            "[dependencies]\nserde = \"1\"\n",
        ),
        (
            "dep:requests",
            "pyproject.toml",
            "[project]\ndependencies = [\"Requests>=2\"]\n",
        ),
        (
            "dep:chi",
            "go.mod",
            "require (\n\tgithub.com/go-chi/chi v1.0.0\n)\n",
        ),
        ("dep:plug", "mix.exs", "{:plug, \"~> 1\"}"),
        ("dep:rails", "Gemfile", "gem 'rails'\n"),
        ("plug:My.Plug", "lib/router.ex", "plug My.Plug"),
    ];
    for (part, path, text) in fixes {
        finds(
            &repo,
            "warning",
            "prerequisites",
            &format!("{part} is"),
            || repo.write(path, text),
        );
    }
    finds(
        &repo,
        "warning",
        "prerequisites",
        "bin:tracker-mcp is not met on",
        || repo.link("../bin/tracker-mcp", "/bin/sh"),
    );
    finds(&repo, "warning", "prerequisites", "mcp:other", || {
        drop((
            repo.add("mcp", "other", SERVER, ""),
            repo.ok("harness sync"),
        ))
    });
    repo.ok("harness doctor")
        .says("env:TRACKER_TOKEN is not met");
    repo.with("TRACKER_TOKEN", "canary")
        .with("KUBECONFIG", "x")
        .ok("harness doctor")
        .says("env:TRACKER_TOKEN is met")
        .says("profile: platform")
        .omits("canary");
}

#[test]
fn reach() {
    let repo = Sandbox::project();
    repo.write("AGENTS.md", "By hand.\n".repeat(4_000));
    repo.write("CLAUDE.md", "Mine.\n");
    repo.add("mcp", "tracker", SERVER, "");
    repo.skill("review", "asked", "");
    let (root, home) = (repo.root.display(), repo.at("../home"));
    let warns = |words: &str, fix: &dyn Fn()| finds(&repo, "warning", "reach", words, fix);
    warns("hides AGENTS.md", &|| {
        repo.write("CLAUDE.md", "@AGENTS.md\n")
    });
    warns("lost when Claude Code starts in a subfolder", &|| {
        repo.remove("CLAUDE.md")
    });
    warns("cc: the project is not trusted", &|| {
        home.write(
            ".claude.json",
            format!(r#"{{"projects": {{"{root}": {{"hasTrustDialogAccepted": true}}}}}}"#),
        )
    });
    warns("pi: the project is not trusted", &|| {
        home.write(".pi/agent/trust.json", format!(r#"{{"{root}": true}}"#))
    });
    warns("codex: the project is not trusted", &|| {
        home.write(
            ".codex/config.toml",
            format!("[projects.\"{root}\"]\ntrust_level = \"trusted\"\n[mcp_servers.tracker]\n"),
        )
    });
    warns("merged with ours", &|| {
        home.edit(".codex/config.toml", "tracker", "other")
    });
    warns("Codex cuts it at 32768", &|| {
        repo.write("AGENTS.md", "Short.\n")
    });
    repo.at("src").ok("harness doctor").says("Pi loses `.pi/`");
    repo.write(
        "../package/package.json",
        r#"{"name": "@openai/codex", "version": "99.0.0"}"#,
    );
    repo.write("../package/codex", "#!/bin/sh\necho broken >&2\n");
    repo.set_mode("../package/codex", 0o755);
    repo.link("../bin/codex", "../package/codex");
    warns("99.0.0 is newer", &|| {
        repo.edit("../package/package.json", "99.", "0.")
    });
    repo.fails("harness verify")
        .says("codex: failed")
        .says("broken")
        .says("pi: not checked")
        .says("MCP server tracker: tracker-mcp --quiet");
}

#[test]
fn budget_and_citations() {
    let repo = Sandbox::project();
    repo.write("src/a.rs", "one\ntwo\n");
    repo.add("rule", "style", "See `src/a.rs:2`.\n", "");
    repo.skill("review", "asked", "");
    repo.write(
        "../home/.agents/skills/wordy/SKILL.md",
        format!(
            "---\nname: wordy\ndescription: {}\n---\n",
            "word ".repeat(2_600)
        ),
    );
    repo.ok("harness sync").says("over the budget of 3000");
    finds(&repo, "warning", "budget", "costliest: wordy", || {
        repo.write("flicker.toml", "project = \"shop\"\nbudget_tokens = 9000\n")
    });
    finds(
        &repo,
        "warning",
        "budget",
        "cuts or drops the descriptions of wordy",
        || repo.remove("../home/.agents"),
    );
    repo.edit("src/a.rs", "two", "other");
    finds(&repo, "warning", "citations", "has changed", || {
        repo.edit("src/a.rs", "other", "two")
    });
    repo.write("src/a.rs", "one\n");
    finds(&repo, "warning", "citations", "is gone", || {
        repo.write("src/a.rs", "one\ntwo\n")
    });
}

#[test]
fn the_probe_names_each_fault_and_leaves_no_process() {
    let repo = Sandbox::project()
        .with("PATH", "/usr/bin:/bin")
        .with("SECRET", "canary-value");
    for fault in [
        "none",
        "newest-only",
        "no-resources",
        "bad-resources",
        "stub",
        "silent",
        "crash",
    ] {
        let spec = serde_json::json!({
            "command": repository_file("tests/data/mcp-server.sh"),
            "args": [fault],
            "env": {"SECRET": "${SECRET}"},
        });
        repo.add("mcp", fault, &spec.to_string(), "");
    }
    repo.ok("harness sync");
    (repo
        .ok("harness doctor --probe")
        .says("mcp/none offers 1 tool")
        .says("mcp/newest-only offers 1 tool")
        .says("mcp/no-resources advertises resources, but resources/list fails"))
    .says("mcp/bad-resources advertises resources, but resources/list is malformed")
    .says("mcp/stub describes its tool echo as unimplemented")
    .says("mcp/silent failed to start: it did not answer")
    .says("its stderr: cannot log in with ${SECRET}")
    .omits("canary-value");
    assert!(has_ended(&repo.read("helper.pid")));
}

#[test]
fn an_interrupt_leaves_no_process_and_no_copy() {
    let repo = Sandbox::project();
    let codex = HangingProgram::install(&repo, "codex");
    let scratch = repo.at("../scratch");
    repo.add("mcp", "slow", r#"{"command": "codex"}"#, "");
    repo.ok("harness sync");
    for line in ["harness verify", "harness doctor --probe"] {
        let mut command = repo
            .with("TMPDIR", scratch.root.to_str().unwrap())
            .command(line);
        let running = command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        codex.wait_for_start();
        kill_process(Pid::from_child(&running), Signal::INT).unwrap();
        let said = String::from_utf8(running.wait_with_output().unwrap().stderr).unwrap();
        assert!(said.contains("error: interrupted"), "{line}: {said}");
        codex.assert_gone();
        assert_eq!(scratch.root.read_dir().unwrap().count(), 0);
    }
}
