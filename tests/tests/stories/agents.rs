//! Agents as callers: output, Flicker's own skill, and staged keys.

use flicker_domain::checkout::GUIDE_SKILL;
use flicker_tests::{Sandbox, Team};
use serde_json::json;

use crate::web::Browser;

#[test]
fn toon_is_brief_and_its_errors_say_what_fixes_them() {
    let repo = Sandbox::project().with("FLICKER_FORMAT", "toon");
    repo.ok("harness list")
        .says("Nothing applies")
        .says("total: 0");
    repo.add("rule", "long", &"word ".repeat(1_000), "");
    repo.add("rule", "long", &"word ".repeat(1_000), "")
        .says("Nothing to change");
    repo.ok("harness list")
        .says("entries[1]{kind,name,version,assigned}:")
        .says("flicker harness why rule/long");
    repo.ok("harness list --fields name,tokens")
        .says("entries[1]{name,tokens}:");
    repo.ok("harness show long")
        .says("5000 characters in all; add --full");
    repo.ok("harness show long --full").omits("add --full");
    repo.ok("")
        .says("shop is stale")
        .says("flicker harness sync");
    for (line, code, words) in [
        ("harness list --bogus", 2, "--bogus"),
        ("harness list --fields bogus", 2, "tokens"),
        ("harness show gone", 1, "list --library"),
    ] {
        let said = repo.run(line).exits(code).0;
        assert!(
            said.err.is_empty() && said.out.starts_with("error: ") && said.out.contains(words),
            "{said:?}"
        );
    }
}

#[test]
fn every_command_has_examples_and_they_and_the_skills_commands_parse() {
    fn examples(command: &clap::Command, found: &mut Vec<String>) {
        let own: Vec<_> = command
            .get_after_help()
            .unwrap()
            .to_string()
            .lines()
            .skip(1)
            .map(|line| line.trim().to_owned())
            .collect();
        assert!(
            !own.is_empty() && command.get_about().is_some(),
            "{}",
            command.get_name()
        );
        found.extend(own);
        for inner in command
            .get_subcommands()
            .filter(|inner| !inner.is_hide_set())
        {
            examples(inner, found);
        }
    }
    let mut lines: Vec<String> = GUIDE_SKILL
        .split('`')
        .skip(1)
        .step_by(2)
        .filter(|code| code.starts_with("flicker"))
        .map(Into::into)
        .collect();
    assert!(lines.len() > 10);
    examples(&flicker::command(), &mut lines);
    flicker::command().debug_assert();
    for line in lines {
        flicker::command()
            .try_get_matches_from(shlex::split(&line).unwrap())
            .unwrap_or_else(|error| panic!("{line}: {error}"));
    }
}

#[test]
fn flickers_own_skill_comes_and_goes_and_its_hook_speaks_only_when_stale() {
    let repo = Sandbox::project();
    repo.write("AGENTS.md", "## Build\n\nBy hand.");
    repo.ok("harness sync");
    let before = repo.files();
    repo.ok("skill install --hook");
    assert!(
        repo.read("AGENTS.md").contains("flicker:guide:begin")
            && repo.has(".agents/skills/flicker/SKILL.md")
    );
    assert!(
        repo.read(".claude/settings.json").contains("flicker hook")
            && repo.read(".codex/hooks.json").contains("SessionStart")
    );
    assert_eq!(repo.ok("hook").out(), "");
    repo.ok("skill uninstall");
    assert_eq!(repo.files(), before);

    repo.ok("skill install");
    assert_eq!(repo.json("harness import")["total"], 1);
    assert_eq!(
        repo.read("AGENTS.md")
            .matches("flicker:guide:begin")
            .count(),
        1
    );
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("hook").says("stale: rules");
}

#[test]
fn notes_are_exported_and_never_projected() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.write("../why.md", "Because of the outage.\n");
    repo.ok("harness note add style ../why.md --kind agent-run");
    repo.ok("harness note list style").says("outage");
    repo.ok("harness sync");
    assert!(!repo.all_text().contains("outage"));
    repo.ok("harness export --out ../out --notes");
    assert!(
        repo.read("../out/notes/rule/style/001-agent-run.md")
            .starts_with("---\nentry: \"rule/style\"\nkind: agent-run\n")
    );
}

#[test]
fn no_write_of_a_shadow_or_draft_key_changes_what_a_project_gets() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    for name in ["a", "b"] {
        repo.add("rule", name, name, "");
    }
    repo.add("rule", "idle", "idle", "--no-assign");
    let state = || {
        [
            "entries",
            "assignments",
            "projects",
            "effective?project=shop",
        ]
        .map(|path| {
            team.http("GET", &format!("/agent-config/{path}"), &team.key, "")
                .text
        })
    };
    let assigned = |entry: &str| json!({"subject": {"entry": entry}, "project": "shop"});
    let changes = json!({
        "add_project": "other", "publish": {"key": "rule/a", "files": [{"path": "rule.md", "content": "bmV3"}]}, "amend": {"entry": "a", "pack": "p"},
        "deprecate": "a", "delete": "idle", "assign": assigned("idle"), "unassign": assigned("a"), "arrange": {"project": "shop", "rules": ["b", "a"]},
        "add_note": {"entry": "a", "kind": "research", "body": "x"},
    });
    let changes = changes.as_object().unwrap();
    assert!(
        changes.keys().eq(
            flicker_server::openapi()["components"]["schemas"]["Change"]["properties"]
                .as_object()
                .unwrap()
                .keys()
        )
    );
    let call = |name, arguments| {
        json!({
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": name, "arguments": arguments},
        })
    };
    let entry = json!({"kind": "rule", "name": "a", "body": "new"});
    let mut writes: Vec<_> = changes
        .iter()
        .map(|(kind, change)| {
            (
                "POST",
                "/agent-config/changes",
                json!({"changes": [{kind: change}]}),
            )
        })
        .collect();
    writes.extend([
        ("POST", "/agent-config/entries", entry.clone()),
        ("DELETE", "/agent-config/entries/rule/idle", json!({})),
        ("POST", "/agent-config/assignments", assigned("idle")),
        ("DELETE", "/agent-config/assignments", assigned("a")),
        ("POST", "/mcp", call("publish", entry)),
        (
            "POST",
            "/mcp",
            call("add_note", changes["add_note"].clone()),
        ),
    ]);
    let before = state();
    for (stage, effect) in [("draft", "proposed"), ("shadow", "shadowed")] {
        let key = team
            .admin
            .ok(&format!("admin key create acme --stage {stage}"))
            .out();
        for (method, path, body) in &writes {
            let answer = team.http(method, path, &key, &body.to_string()).text;
            assert!(answer.contains(effect), "{method} {path} {body}: {answer}");
        }
        assert_eq!(
            team.http(
                "POST",
                "/agent-config/entries",
                &key,
                r#"{"kind": "mcp", "name": "m", "body": {}}"#
            )
            .status,
            400
        );
        let staged = repo.with("FLICKER_API_KEY", &key);
        staged.add("rule", "a", "newer", "").says("Nothing");
        staged
            .fails("harness proposal approve 2")
            .says("cannot approve or reject proposals");
        assert_eq!(state(), before);
    }
    repo.ok("harness log").says("Not applied");
    repo.ok("harness proposal show 2").says("+new");
    assert_eq!(
        Browser::join(&team, Team::MEMBER)
            .post("/proposals/2", &[("do", "approve")])
            .status,
        403
    );
    assert_eq!(
        Browser::join(&team, Team::MANAGER)
            .post("/proposals/2", &[("do", "approve")])
            .status,
        303
    );
    repo.ok("harness show a").says("new");
    repo.fails("harness proposal approve 10")
        .says("changed since it was proposed");
    repo.ok("harness proposal reject 10");
    repo.ok("harness proposal approve 6")
        .says("Assigned rule/idle");
}

#[test]
fn a_note_is_listed_with_its_lines_indented() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.write("../why.md", "First.\n\nhint: second\n");
    repo.ok("harness note add style ../why.md --kind research");
    repo.ok("harness note list style")
        .says("Z\n  First.\n\n  hint: second\n\n1 note on style\n");
}
