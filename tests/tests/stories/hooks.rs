//! Hooks, and the generated runner that starts them.

use flicker_tests::Sandbox;
use serde_json::{Value, json};

use crate::generated_hooks::{CLAUDE, CODEX, call, commands, fire, guard, project, shell_call};

pub(crate) fn hook(event: &str, matcher: &str, command: &str) -> String {
    let group = json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]});
    json!({"hooks": {event: [group]}}).to_string()
}

/// Adds a hook that runs one script, and returns the project once it is synced.
fn with_script(event: &str, matcher: &str, script: &str) -> Sandbox {
    let repo = project();
    repo.write(
        "../check/hooks.json",
        hook(event, matcher, "${HOOK_DIR}/check.sh"),
    );
    repo.write("../check/check.sh", format!("#!/bin/sh\r\n{script}\r\n"));
    repo.ok("harness hook add check ../check");
    repo.ok("harness sync")
        .says("hook/check runs")
        .says("${HOOK_DIR}/check.sh");
    repo.ok("harness sync").omits("check.sh");
    repo
}

#[test]
fn a_script_gets_one_edit_for_each_file_of_a_patch() {
    let script =
        r#"read -r line; printf '%s\n' "$line" >>"$PROJECT_DIR/log"; echo Untidy. >&2; exit 2"#;
    let repo = with_script("PostToolUse", "Edit|Write", script);
    let folder = repo.at("src");
    let patch =
        "*** Begin Patch\n*** Add File: a \"b\".rs\n+x\n*** Update File: ../c.rs\n*** End Patch";
    let command = &commands(&repo, CODEX, "PostToolUse")[0];
    let said = fire(
        &folder,
        command,
        call(&folder, "apply_patch", json!({"command": patch})),
    )
    .exits(2);
    assert_eq!(said.0.err, "Untidy.\n");
    let summary = |line: &str| {
        let input: Value = line.parse().unwrap();
        json!([input["tool_name"], input["tool_input"]["file_path"]])
    };
    assert_eq!(
        repo.read("log").lines().map(summary).collect::<Vec<_>>(),
        [
            json!(["Write", folder.root.join("a \"b\".rs")]),
            json!(["Edit", repo.root.join("c.rs")])
        ]
    );
}

#[test]
fn a_script_can_block_ask_or_add_context_and_blocks_if_it_is_gone() {
    let repo = with_script("PreToolUse", "Bash", r#"printf %s "$ANSWER""#);
    let [native, translated] =
        [CLAUDE, CODEX].map(|config| commands(&repo, config, "PreToolUse").remove(0));
    let answering = |command: &str, output: Value| {
        let answer = json!({"hookSpecificOutput": output}).to_string();
        fire(
            &repo.with("ANSWER", &answer),
            command,
            shell_call(&repo, "ls"),
        )
    };
    let decision =
        |word| json!({"permissionDecision": word, "permissionDecisionReason": "It is \"late\"."});
    answering(&translated, decision("deny"))
        .exits(2)
        .says("It is \"late\".");
    answering(&translated, decision("ask"))
        .exits(2)
        .says("cannot be given here");
    answering(&native, decision("ask")).exits(0).says("\"ask\"");
    answering(&translated, json!({"additionalContext": "Mind it."}))
        .exits(0)
        .says("Mind it.");

    repo.remove(".flicker-agent/generated/hooks/check/check.sh");
    for command in [native, translated] {
        answering(&command, json!({}))
            .exits(2)
            .says("check.sh is missing");
    }
}

#[test]
fn a_command_reaches_the_shell_as_it_was_typed() {
    let repo = project();
    let command = "printf '%s|' 'a \"b\"' \"it's\" \"$(echo c)\" `echo d` '$(no)' \\\\\nprintf e";
    repo.add("hook", "odd", &hook("SessionStart", "", command), "");
    repo.ok("harness sync");
    let mut all = [CLAUDE, CODEX]
        .map(|config| commands(&repo, config, "SessionStart").remove(0))
        .to_vec();
    for harness in ["pi", "opencode"] {
        let table: Value = repo
            .read(&format!(".flicker-agent/generated/run/{harness}.hooks"))
            .parse()
            .unwrap();
        all.push(table["hooks"][0]["command"].as_str().unwrap().to_owned());
    }
    for command in all {
        assert_eq!(
            fire(&repo, &command, "{}").exits(0).out(),
            "a \"b\"|it's|c|d|$(no)|\\|e"
        );
    }
}

#[test]
fn the_users_hooks_stay_and_keep_their_positions_in_codex() {
    let repo = project();
    repo.write(CODEX, hook("Stop", "", "first"));
    repo.add("hook", "b", &hook("Stop", "", "ours-b"), "");
    repo.ok("harness sync");
    let mut data = repo.read_json(CODEX);
    let last = json!({"hooks": [{"type": "command", "command": "last"}]});
    data["hooks"]["Stop"]
        .as_array_mut()
        .unwrap()
        .push(last.clone());
    repo.write(CODEX, data.to_string());

    let position_of_last = || {
        repo.ok("harness sync");
        repo.ok("harness sync --check");
        let data = repo.read_json(CODEX);
        data["hooks"]["Stop"]
            .as_array()
            .unwrap()
            .iter()
            .position(|group| *group == last)
    };
    repo.add("hook", "a", &hook("Stop", "", "ours-a"), "");
    assert_eq!(position_of_last(), Some(2));
    repo.add("hook", "b", &hook("Stop", "", "ours-b2"), "");
    assert_eq!(position_of_last(), Some(2));
    assert!(commands(&repo, CODEX, "Stop")[1].contains("ours-b2"));
    repo.ok("harness unassign b");
    assert_eq!(position_of_last(), Some(2));
    repo.ok("harness unassign a");
    assert_eq!(position_of_last(), Some(2));
    assert_eq!(commands(&repo, CODEX, "Stop"), ["first", "last"]);
}

#[test]
fn an_event_that_a_harness_lacks_is_unprojected() {
    let repo = project();
    repo.add("hook", "bell", &hook("Notification", "", "ring"), "")
        .says("no Notification event");
    repo.ok("harness sync")
        .says("unprojected")
        .says("no Notification event");
    assert!(repo.has(CLAUDE) && !repo.has(CODEX) && !repo.has(".pi"));
}

#[test]
fn a_malformed_hook_is_refused_with_its_line_and_cause() {
    let repo = project();
    for (event, group, cause) in [
        (
            "PreTooluse",
            r#"{"hooks": [{"command": "a"}]}"#,
            "`PreToolUse`",
        ),
        (
            "Stop",
            r#"{"matcher": "(", "hooks": []}"#,
            "not a valid matcher",
        ),
        (
            "Stop",
            r#"{"hooks": [{"command": "a", "timeout": "5"}]}"#,
            "`timeout`",
        ),
        (
            "Stop",
            r#"{"hooks": [{"type": "command"}]}"#,
            "no `command`",
        ),
        (
            "PreToolUse",
            r#"{"matcher": "Bash(rm *)", "hooks": []}"#,
            "only the tool's name",
        ),
        ("Stop", r#"{"command": "a"}"#, "`matcher` and `hooks`"),
        (
            "Stop",
            r#"{"hooks": [{"command": "${HOOK_DIR}/gone.sh"}]}"#,
            "no file gone.sh",
        ),
    ] {
        repo.write(
            "../bad.json",
            format!("{{\"hooks\": {{\n\"{event}\": [{group}]}}}}"),
        );
        repo.fails("harness hook add bad ../bad.json")
            .says("line 2")
            .says(cause);
    }
}

#[test]
fn a_person_can_switch_a_hook_off_unless_it_is_enforced() {
    let repo = project();
    repo.add(
        "hook",
        "optional",
        &hook("SessionStart", "", "echo ran"),
        "",
    );
    repo.add(
        "hook",
        "required",
        &hook("UserPromptSubmit", "", "echo ran"),
        "--enforced",
    );
    repo.ok("harness sync");
    repo.commit();
    repo.ok("harness assign optional --off --personal");
    repo.ok("harness assign required --off --personal")
        .says("overrules");
    repo.ok("harness sync --personal");
    repo.write(".flicker-agent/local/off/cc/required", "");
    assert_eq!(repo.git("status --porcelain"), "");
    for config in [CLAUDE, CODEX] {
        let output = |event| {
            fire(&repo, &commands(&repo, config, event)[0], "{}")
                .exits(0)
                .out()
        };
        assert_eq!(
            [output("SessionStart"), output("UserPromptSubmit")],
            ["", "ran"]
        );
    }
}

#[test]
fn a_generated_hook_that_was_edited_is_a_conflict() {
    let repo = project();
    repo.add("hook", "check", &hook("Stop", "", "echo first"), "");
    repo.ok("harness sync");
    let synced = repo.read(CLAUDE);
    repo.edit(CLAUDE, "echo first", "echo edited");
    repo.fails("harness sync")
        .says("edited by hand")
        .says("--force");
    repo.fails("harness sync --check");
    repo.ok("harness sync --force").says("backups");
    assert_eq!(repo.read(CLAUDE), synced);
    let is_saved = |(path, bytes): (String, Vec<u8>)| {
        path.contains("backups") && String::from_utf8_lossy(&bytes).contains("echo edited")
    };
    assert!(repo.files().into_iter().any(is_saved));
}

#[test]
fn an_import_keeps_the_order_of_a_hooks_commands() {
    let repo = project();
    let words = ["one", "two", "three", "four"];
    let handlers = words.map(|word| json!({"type": "command", "command": format!("echo {word}")}));
    repo.write(
        CODEX,
        json!({"hooks": {"Stop": [{"hooks": handlers}]}}).to_string(),
    );
    repo.ok("harness import --all");
    let commands = commands(&repo, CODEX, "Stop");
    assert!(
        commands.len() == 4
            && commands
                .iter()
                .zip(words)
                .all(|(command, word)| command.contains(word))
    );
}

#[test]
fn one_sync_resolves_a_merge_of_two_branches_guardrails() {
    let repo = project();
    let add = |name: &str| {
        repo.add(
            "hook",
            name,
            &hook("Stop", "", &format!("echo {name}")),
            "--in-repo",
        );
        repo.ok(&format!(
            "harness permission add {name} --deny 'Bash({name} *)' --in-repo"
        ));
        repo.ok("harness sync");
        repo.commit();
    };
    add("base");
    repo.git("checkout -qb other");
    add("theirs");
    repo.git("checkout -q main");
    add("ours");
    repo.try_git("merge other").exits(1);
    repo.ok("harness sync");
    repo.ok("harness sync --check");
    for config in [CLAUDE, CODEX] {
        assert_eq!(commands(&repo, config, "Stop").len(), 3);
        for name in ["theirs", "ours"] {
            fire(&repo, &guard(&repo, config), shell_call(&repo, name)).exits(2);
        }
    }
}

#[test]
fn an_edited_hook_keeps_its_runner_until_both_are_removed() {
    let repo = project();
    repo.add(
        "hook",
        "check",
        &hook("PreToolUse", "Bash", "true first"),
        "",
    );
    repo.ok("harness sync");
    repo.edit(CLAUDE, "true first", "true edited");
    repo.ok("harness unassign check");
    for _ in 0..2 {
        repo.fails("harness sync").says("edited by hand");
        assert!(repo.has(".flicker-agent/generated/run/shop.sh"));
    }
    repo.ok("harness sync --force");
    assert!(!repo.has(".flicker-agent/generated") && !repo.has(CLAUDE));
}

#[test]
fn a_hook_with_any_name_is_adopted_after_an_eject() {
    let repo = project();
    repo.add("hook", "prüfen", &hook("Stop", "", "true"), "");
    repo.ok("harness sync");
    repo.ok("harness eject");
    let other = repo.on_another_machine();
    other.ok("project use renamed");
    other.ok("harness import --all").says("hook/prüfen");
    assert_eq!(commands(&other, CLAUDE, "Stop").len(), 1);
}

#[test]
fn an_edited_hook_keeps_the_runner_of_a_renamed_project_and_goes_if_it_is_revoked() {
    let repo = project();
    repo.add(
        "hook",
        "check",
        &hook("Stop", "", "true first"),
        "--org-wide",
    );
    repo.ok("harness sync");
    repo.edit(CLAUDE, "true first", "true edited");
    repo.ok("project use renamed");
    for _ in 0..2 {
        repo.fails("harness sync").says("edited by hand");
        assert!(repo.has(".flicker-agent/generated/run/shop.sh"));
    }
    repo.ok("harness revoke check --reason Wrong");
    repo.ok("harness sync").says("backups");
    assert!(!repo.has(CLAUDE));
}

#[test]
fn an_edited_personal_hook_holds_up_no_hook_of_the_org() {
    let repo = project();
    repo.add(
        "hook",
        "mine",
        &hook("Stop", "", "true mine"),
        "--personal --harness cc",
    );
    repo.ok("harness sync --personal");
    repo.edit(".claude/settings.local.json", "true mine", "true edited");
    repo.ok("harness unassign mine --personal");
    repo.add("hook", "ours", &hook("Stop", "", "true ours"), "");
    repo.fails("harness sync --personal").says("edited by hand");
    assert!(repo.has(".flicker-agent/generated/run/shop.sh"));
}

#[test]
fn a_hook_that_is_no_command_is_unprojected_where_flicker_runs_the_hooks() {
    let repo = project();
    let handler = json!({"type": "prompt", "prompt": "Check it."});
    let hooks = json!({"harness": "pi", "hooks": {"Stop": [{"hooks": [handler]}]}});
    repo.add("hook", "ask", &hooks.to_string(), "--harness pi");
    repo.ok("harness sync").says("no hook but a command");
}
