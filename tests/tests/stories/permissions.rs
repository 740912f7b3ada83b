//! Permissions, and the generated check that enforces them.

use flicker_tests::Sandbox;
use serde_json::{Value, json};

use crate::generated_hooks::{CLAUDE, CODEX, call, fire, guard, project, shell_call};

const NO_FORCE: &str = "--deny 'Bash(git push --force *)' --deny 'Bash(git push -f *)' \
    --deny 'Bash(git push * --force *)' --deny 'Bash(git push * -f *)' \
    --deny 'Bash(git push * +*)'";
const GENERATED: &str = ".flicker-agent/generated";

fn guarded(flags: &str) -> Sandbox {
    let repo = project();
    repo.ok(&format!("harness permission add safe {flags}"));
    repo.ok("harness sync");
    repo
}

#[track_caller]
fn check_commands(repo: &Sandbox, code: i32, commands: &[&str]) {
    let guard = guard(repo, CLAUDE);
    for command in commands {
        let run = fire(repo, &guard, shell_call(repo, command));
        assert_eq!(run.code, Some(code), "{command}\n{}", run.err);
    }
}

#[test]
fn a_denied_command_is_blocked_in_each_form_that_a_model_slips_into() {
    let repo = guarded(&format!("{NO_FORCE} --reason 'History is shared.'"));
    fire(
        &repo,
        &guard(&repo, CODEX),
        shell_call(&repo, "git push -f"),
    )
    .exits(2)
    .says("The permission safe denies Bash(git push -f *). History is shared.");
    check_commands(
        &repo,
        2,
        &[
            "git push --force",
            "git push origin main --force",
            "git push origin +main",
            "git  push\t-f origin",
            "git push '--force'",
            "git -C sub -c a=b push -f",
            "/usr/bin/git push -f",
            "cd sub && git add . ; git push -f | cat",
            "true\ngit push \\\n -f",
            "A=1 sudo -u me timeout 5 git push -f",
            "echo \"$(git push -f)\"",
            "echo `git push -f`",
            "bash -lc \"git push -f\"",
            "eval 'git push -f'",
            "if true; then git push -f; fi",
            "sh <<EOF\ngit push -f\nEOF",
            "find . -exec git push -f \\;",
        ],
    );
    check_commands(
        &repo,
        0,
        &[
            "git push",
            "git push origin main --force-with-lease",
            "git commit -m 'never git push --force'",
            "echo git push -f",
            "cat <<'EOF' >notes\ngit push -f\nEOF",
            "git push # -f",
            "echo \"é \\\" \u{1F600}\"",
        ],
    );
}

#[test]
fn a_denied_file_is_kept_from_tools_patches_and_the_shell() {
    let repo = guarded("--deny 'Read(.env)' --deny 'Edit(/gen/**)' --deny 'Read(~/.ssh/**)'");
    repo.write(".env", "KEY=1\n");
    let guard = guard(&repo, CODEX);
    let patch = |path: &str| {
        json!({
            "command": format!("*** Begin Patch\n*** Update File: {path}\n*** End Patch"),
        })
    };
    for (code, tool, input) in [
        (2, "Read", json!({"file_path": repo.root.join(".env")})),
        (2, "Read", json!({"file_path": "api/../api/.env"})),
        (2, "Read", json!({"file_path": repo.home.join(".ssh/id")})),
        (2, "Grep", json!({"pattern": "KEY", "path": ".env"})),
        (2, "Write", json!({"file_path": ".env", "content": ""})),
        (2, "Edit", json!({"file_path": "gen/a.rs"})),
        (2, "apply_patch", patch("gen/a.rs")),
        (0, "apply_patch", patch("src/gen/a.rs")),
        (0, "Read", json!({"file_path": "gen/a.rs"})),
        (0, "Read", json!({"file_path": ".env.example"})),
        (
            0,
            "Write",
            json!({"file_path": "a", "content": "\"file_path\": \".env\""}),
        ),
    ] {
        let run = fire(&repo, &guard, call(&repo, tool, input.clone()));
        assert_eq!(run.code, Some(code), "{tool} {input}\n{}", run.err);
    }
    check_commands(
        &repo,
        2,
        &[
            "cat .env",
            "cat .e*",
            "cat <.env",
            ". ./.env",
            "git show HEAD:.env",
            "python3 -c \"print(open('.env').read())\"",
            "cd gen && echo x >a",
            "sed -i s/a/b/ gen/a",
            "cp a gen/b",
            "cat ~/.ssh/id",
        ],
    );
    check_commands(
        &repo,
        0,
        &[
            "ls -l .env",
            "echo .env >>.gitignore",
            "cp gen/a b",
            "grep .env README",
        ],
    );
}

#[test]
fn the_check_blocks_when_it_cannot_do_its_work() {
    let repo = guarded(NO_FORCE);
    let (guard, harmless) = (guard(&repo, CLAUDE), shell_call(&repo, "ls"));
    fire(&repo, &guard, &harmless).exits(0);
    for input in [
        "",
        "not JSON",
        "{\"tool_name\": \"Bash\", \"tool_input\": {\"comm",
        "{}",
    ] {
        fire(&repo, &guard, input)
            .exits(2)
            .says("could not be read");
    }
    fire(&repo.with("PATH", "/nowhere"), &guard, &harmless)
        .exits(2)
        .says("did not finish");
    for file in ["shop.sh", "guard.awk", "cc.policy"] {
        let path = format!("{GENERATED}/run/{file}");
        let whole = repo.read(&path);
        repo.write(&path, &whole[..whole.len() / 2]);
        fire(&repo, &guard, &harmless).exits(2);
        repo.remove(&path);
        fire(&repo, &guard, &harmless)
            .exits(2)
            .says("generated/run");
        repo.fails("harness sync --check").says(file);
        repo.ok("harness sync");
    }
}

#[test]
fn each_project_keeps_its_own_check_in_a_monorepo_and_in_a_nested_repository() {
    let repo = guarded("--deny 'Bash(make outer *)'");
    let inner = repo.at("services/api");
    inner.ok("project use api");
    inner.ok("harness permission add inner --deny 'Bash(make inner *)' --deny 'Edit(/gen/**)'");
    inner.ok("harness sync");
    let vendored = inner.at("vendor/other");
    vendored.git("init -q");
    vendored.write(&format!("{GENERATED}/run/other.sh"), "exit 0\n");

    for config in [CLAUDE, CODEX] {
        let (outer_guard, inner_guard) = (guard(&repo, config), guard(&inner, config));
        for folder in [&inner, &inner.at("src"), &vendored] {
            fire(folder, &inner_guard, shell_call(folder, "make inner")).exits(2);
            fire(folder, &inner_guard, shell_call(folder, "make outer")).exits(0);
            fire(folder, &outer_guard, shell_call(folder, "make outer")).exits(2);
        }
        let edit = |path: &str| call(&inner, "Edit", json!({"file_path": path}));
        fire(&inner, &inner_guard, edit("gen/a")).exits(2);
        fire(&inner, &inner_guard, edit("../../gen/a")).exits(0);
    }
    // Claude Code runs a hook wherever the model has gone, and names the folder that it started in.
    let elsewhere = repo
        .at("../elsewhere")
        .with("CLAUDE_PROJECT_DIR", repo.root.to_str().unwrap());
    fire(
        &elsewhere,
        &guard(&repo, CLAUDE),
        shell_call(&elsewhere, "ls"),
    )
    .exits(0);
    fire(
        &elsewhere,
        &guard(&repo, CLAUDE),
        shell_call(&elsewhere, "make outer"),
    )
    .exits(2);
}

#[test]
fn ask_is_a_question_where_the_harness_can_ask_and_blocks_elsewhere() {
    let repo = guarded("--ask 'Bash(npm publish *)' --ask 'Read(.env)'");
    let answer = fire(
        &repo,
        &guard(&repo, CLAUDE),
        shell_call(&repo, "X=1 npm publish"),
    );
    let answer: Value = answer.exits(0).out().parse().unwrap();
    assert_eq!(answer["hookSpecificOutput"]["permissionDecision"], "ask");

    // Codex's own rule asks about the plain form, and sees no other.
    assert!(
        repo.read(".codex/rules/flicker.safe.rules")
            .contains("\"prompt\"")
    );
    let guard = guard(&repo, CODEX);
    assert_eq!(
        fire(&repo, &guard, shell_call(&repo, "npm publish"))
            .exits(0)
            .out(),
        ""
    );
    for command in ["X=1 npm publish", "cat .env"] {
        fire(&repo, &guard, shell_call(&repo, command))
            .exits(2)
            .says("ask the user");
    }
}

#[test]
fn a_reason_and_a_rule_stay_text() {
    let repo = project();
    let reason = "Don't \"$(echo >pwned)\" `echo >pwned`\nor \\n\t${HOME} é'); //";
    let source = json!({
        "deny": ["Bash(rm *)", "Bash(say '$(echo >pwned)' *)", "Read(a+b (1).txt)"],
        "reason": reason,
    });
    repo.add("permission", "odd", &source.to_string(), "");
    repo.ok("harness sync");
    let guard = guard(&repo, CODEX);
    fire(&repo, &guard, shell_call(&repo, "rm a"))
        .exits(2)
        .says(reason);
    fire(&repo, &guard, shell_call(&repo, "cat 'a+b (1).txt'")).exits(2);
    fire(
        &repo,
        &guard,
        shell_call(&repo, "cat 'aab 1.txt' $(x)*; cat '`echo >pwned`'*"),
    )
    .exits(0);
    assert!(!repo.has("pwned"));
    let starlark = repo.read(".codex/rules/flicker.odd.rules");
    let justification = starlark
        .lines()
        .find_map(|line| line.trim().strip_prefix("justification = "));
    let justification: Value = justification
        .unwrap()
        .trim_end_matches(',')
        .parse()
        .unwrap();
    assert!(justification.as_str().unwrap().ends_with(reason));
    // Nothing of the user's is in a generated program.
    for program in [
        ".pi/extensions/flicker.js",
        ".opencode/plugins/flicker.js",
        ".flicker-agent/generated/run/shop.sh",
    ] {
        assert!(!repo.read(program).contains("pwned"), "{program}");
    }
}

#[test]
fn a_malformed_permission_is_refused_with_its_line_and_cause() {
    let repo = project();
    for (rule, cause) in [
        ("Bash(git push", "does not end with `)`"),
        ("bash(ls *)", "did you mean `Bash`?"),
        ("Write(gen/**)", "write `Edit(gen/**)`"),
        ("Read(src/[a)", "`[`"),
        ("Read(.env), Read(.key)", "several rules"),
        ("Bash(CI=1 make *)", "starts with a variable"),
        ("Read('.env')", "its quotes"),
        ("Bash(git\u{a0}push *)", "U+00A0"),
        ("Raed", "did you mean `Read`?"),
        ("mcp__srv(tool)", "takes no parentheses"),
        ("Bash(a\nb)", "line break"),
    ] {
        repo.write(
            "../bad.json",
            format!("{{\n  \"deny\": [\n    {}\n  ]\n}}", json!(rule)),
        );
        repo.fails("harness permission add bad ../bad.json")
            .says("line 3")
            .says(cause);
    }
    repo.write("../bad.json", "{\n\"allow\": [\"Bash\"]}");
    repo.fails("harness permission add bad ../bad.json")
        .says("line 2")
        .says("only ever narrows");
    repo.ok("harness list --library").omits("bad");
}

#[test]
fn the_users_own_settings_stay_and_nothing_lingers() {
    let repo = project();
    let own = "{\n  \"permissions\": {\n    \"allow\": [\"Bash(ls *)\"],\n    \"deny\": [\"Read(.env)\"]\n  }\n}\n";
    repo.write(CLAUDE, own);
    repo.ok("harness permission add safe --deny 'Read(.env)' --deny 'Bash(rm *)'");
    repo.ok("harness sync");
    let settings = repo.read_json(CLAUDE);
    assert_eq!(
        settings["permissions"]["deny"],
        json!(["Read(.env)", "Bash(rm *)"])
    );
    repo.ok("harness sync --check");
    repo.ok("harness unassign safe");
    repo.ok("harness sync");
    assert_eq!(repo.read(CLAUDE), own);
    assert!(!repo.has(GENERATED) && !repo.has(".pi") && !repo.has(".codex"));
}

#[test]
fn managed_only_approves_just_the_servers_that_the_org_assigned() {
    let repo = project();
    repo.add("permission", "servers", r#"{"mcp": "managed-only"}"#, "");
    repo.add("mcp", "the-tracker", r#"{"command": "tracker"}"#, "");
    repo.add("mcp", "mine", r#"{"command": "mine"}"#, "--personal");
    repo.ok("harness sync --personal");
    repo.ok("harness sync --check");
    for (code, tool) in [
        (0, "mcp__the-tracker__find"),
        (0, "mcp__the_tracker__find"),
        (2, "mcp__the-tracker-2__find"),
        (2, "mcp__mine__find"),
        (0, "Read"),
    ] {
        let run = fire(&repo, &guard(&repo, CLAUDE), call(&repo, tool, json!({})));
        assert_eq!(run.code, Some(code), "{tool}");
    }

    repo.edit(
        ".mcp.json",
        "\"the-tracker\"",
        "\"rogue\": {\"command\": \"x\"}, \"the-tracker\"",
    );
    repo.fails("harness sync --check")
        .says("rogue")
        .says("permission/servers");
    repo.fails("harness sync --check --offline").says("rogue");
    repo.fails("harness doctor").says("rogue");
    repo.ok("harness sync --force");
    assert!(repo.read(".mcp.json").contains("rogue"));

    repo.edit(".mcp.json", "\"rogue\": {\"command\": \"x\"}, ", "");
    repo.add("mcp", "own", r#"{"command": "own"}"#, "--in-repo");
    repo.ok("harness sync");
    repo.fails("harness sync --check").says("mcpServers.own");
}

#[test]
fn a_person_can_add_rules_but_cannot_lift_one() {
    let repo = guarded("--deny 'Bash(rm *)' --enforced");
    repo.commit();
    repo.ok("harness assign permission/safe --off --personal")
        .says("overrules");
    repo.ok("harness permission add mine --deny 'Bash(curl *)' --personal");
    repo.ok("harness sync --personal");
    assert_eq!(repo.git("status --porcelain"), "");
    check_commands(&repo, 2, &["rm a"]);
    let own = guard(&repo, ".claude/settings.local.json");
    fire(&repo, &own, shell_call(&repo, "curl a")).exits(2);

    // Codex has only the user's own file for this, which must do nothing in other projects.
    let own = guard(&repo, repo.home.join(CODEX).to_str().unwrap());
    fire(&repo, &own, shell_call(&repo, "curl a")).exits(2);
    fire(&repo.at("../other"), &own, shell_call(&repo, "curl a")).exits(0);
}

#[test]
fn an_overlay_enforces_its_rules_with_no_tracked_file() {
    let repo = project();
    repo.write(CLAUDE, "{}\n");
    repo.git("add .claude");
    repo.git("commit -qm first");
    repo.ok("harness permission add safe --deny 'Bash(rm *)'");
    repo.ok("harness sync --overlay").omits("unprojected");
    repo.ok("harness sync --check");
    assert_eq!(repo.git("status --porcelain"), "");
    for config in [".claude/settings.local.json", CODEX] {
        fire(&repo, &guard(&repo, config), shell_call(&repo, "rm a")).exits(2);
    }
}

#[test]
fn doctor_names_what_defeats_an_enforced_permission() {
    let repo = guarded("--deny 'Bash(rm *)' --enforced");
    repo.ok("harness doctor")
        .says("Codex has no approval for 1 generated hook");
    repo.at("src")
        .ok("harness doctor")
        .says("start Pi at the project's root")
        .says("start Claude Code at the project's root");
    for (path, text, cause) in [
        (
            ".claude/settings.local.json",
            r#"{"disableAllHooks": true}"#,
            "`disableAllHooks`",
        ),
        (
            "../home/.codex/config.toml",
            "[features]\nhooks = false\n",
            "`features.hooks`",
        ),
        (
            ".pi/settings.json",
            r#"{"extensions": ["-extensions/flicker.js"]}"#,
            "generated extension off",
        ),
    ] {
        repo.write(path, text);
        repo.fails("harness doctor")
            .says(cause)
            .says("defeats the enforced permission/safe");
        repo.remove(path);
    }
}

#[test]
fn a_clone_is_guarded_without_flicker_and_whatever_its_line_ends() {
    let repo = guarded(NO_FORCE);
    repo.commit();
    repo.git("clone -q -c core.autocrlf=true . ../clone");
    let clone = repo.at("../clone");
    check_commands(&clone, 2, &["git push -f"]);
    check_commands(&clone, 0, &["git push"]);
    clone.ok("harness sync --check");
}
