//! What is written must also be what the model gets.

use flicker_tests::Sandbox;
use serde_json::json;

use crate::SERVER;

#[test]
fn an_import_in_a_rule_resolves_from_the_copy() {
    let repo = Sandbox::project();
    repo.write("CLAUDE.md", "My own notes.\n");
    repo.write("docs/style.md", "Use tabs.\n");
    repo.add(
        "rule",
        "style",
        "Follow @docs/style.md and write to @someone.\n\n`@docs/style.md` is code.\n",
        "",
    );
    repo.ok("harness sync");
    let copy = repo.at(".claude/rules").all_text();
    assert!(
        copy.contains("Follow @../../docs/style.md and write to @someone.")
            && copy.contains("`@docs/style.md`"),
        "{copy}"
    );
    assert!(
        repo.read(".flicker-agent/agent-config/AGENTS.md")
            .contains("Follow @docs/style.md")
    );
}

#[test]
fn no_rule_arrives_twice() {
    let linked = Sandbox::project();
    linked.write("ctx/main.md", "## Build\n\nRun make.\n");
    linked.link("AGENTS.md", "ctx/main.md");
    linked.write("CLAUDE.md", "@ctx/main.md\n");
    linked.ok("harness import");
    assert!(!linked.has(".claude/rules"));

    let kept = Sandbox::project();
    kept.write("CLAUDE.md", "## Build\n\nRun make.\n");
    kept.ok("harness import --all");
    kept.add("rule", "style", "## Style\n\nUse tabs.\n", "");
    kept.ok("harness sync");
    let copy = kept.at(".claude/rules").all_text();
    assert!(
        copy.contains("Use tabs.") && !copy.contains("Run make."),
        "{copy}"
    );
}

#[test]
fn what_a_harness_would_ignore_or_choke_on_is_reported() {
    let cases = [
        (
            json!({"command": "x", "cwd": "tools"}),
            ".mcp.json",
            "it ignores `cwd`",
        ),
        (
            json!({"command": "x", "env": {"K": "${OTHER:-}"}}),
            ".pi/mcp.json",
            "unprojected for pi",
        ),
        (
            json!({"url": "https://example.com/mcp", "oauth": {"unheardOf": 1}}),
            ".pi/mcp.json",
            "oauth",
        ),
        (
            json!({"command": "x", "harness": {"codex": {"default_tools_approval_mode": "always"}}}),
            ".codex/config.toml",
            "must be one of",
        ),
    ];
    for (spec, path, reason) in cases {
        let repo = Sandbox::project();
        repo.write("../spec.json", spec.to_string());
        let runs = [
            repo.run("harness mcp add odd ../spec.json"),
            repo.run("harness sync"),
        ];
        assert!(
            runs.iter()
                .any(|run| run.out.contains(reason) || run.err.contains(reason)),
            "{runs:#?}"
        );
        assert!(!repo.has(path), "{spec}");
    }
    let repo = Sandbox::project();
    repo.add(
        "agent",
        "odd",
        "---\nname: odd\ndescription: Helps.\nharness:\n  opencode:\n    color: blue\n---\nHelp.\n",
        "",
    );
    repo.ok("harness sync").says("color");
    assert!(!repo.has(".opencode/agents/odd.md"));
}

#[test]
fn names_that_a_harness_cannot_tell_apart_are_reported() {
    let repo = Sandbox::project();
    repo.add("mcp", "a-b", r#"{"command": "first"}"#, "");
    repo.add("mcp", "a_b", r#"{"command": "second"}"#, "");
    repo.ok("harness sync").says("cannot tell this name from");
    assert!(
        repo.read(".pi/mcp.json").contains("first")
            && !repo.read(".pi/mcp.json").contains("second")
    );
}

#[test]
fn oauth_settings_and_the_home_folder_are_translated() {
    let repo = Sandbox::project();
    repo.write(
        ".pi/mcp.json",
        r#"{"mcpServers": {"mine": {"command": "~/bin/server"}}}"#,
    );
    repo.ok("harness import --all");
    assert!(repo.read(".mcp.json").contains("${HOME}/bin/server"));
    repo.add(
        "mcp",
        "remote",
        r#"{"url": "https://example.com/mcp", "oauth": {"clientId": "the-client"}}"#,
        "",
    );
    let said = repo.ok("harness sync").0;
    for (harness, path) in [
        ("cc", ".mcp.json"),
        ("codex", ".codex/config.toml"),
        ("pi", ".pi/mcp.json"),
        ("opencode", "opencode.json"),
    ] {
        let is_reported = format!("{}{}", said.out, said.err)
            .contains(&format!("mcp/remote is unprojected for {harness}"));
        assert!(
            is_reported || repo.read(path).contains("the-client"),
            "{harness}: {said:#?}"
        );
    }
}

#[test]
fn doctor_names_the_ignore_file_that_hides_skills() {
    let repo = Sandbox::project();
    repo.skill("review", "asked", "");
    repo.write(".agents/skills/.gitignore", "review/\n");
    let run = repo.run("harness doctor");
    assert!(
        run.out.contains(".agents/skills/.gitignore")
            && run.out.contains("makes Pi drop these skills"),
        "{run:#?}"
    );
}

#[test]
fn frontmatter_that_one_harness_reads_differently_is_repaired_or_translated() {
    let repo = Sandbox::project();
    repo.write(
        "../odd/SKILL.md",
        "---\nname: odd\ndescription: Use when asked.\nmetadata: foo\n---\nSteps.\n",
    );
    repo.ok("harness install skill ../odd").says("metadata");
    repo.ok("harness sync");
    assert!(
        !repo
            .read(".agents/skills/odd/SKILL.md")
            .contains("metadata: foo")
    );

    repo.write(
        "../manual/SKILL.md",
        "---\nname: manual\ndescription: Use when asked.\ndisable-model-invocation: \
         true\n---\nSteps.\n",
    );
    repo.ok("harness install skill ../manual");
    repo.ok("harness sync");
    assert!(
        repo.read(".agents/skills/manual/agents/openai.yaml")
            .contains("allow_implicit_invocation: false")
    );

    repo.add(
        "agent",
        "lead",
        "---\nname: lead\ndescription: Leads.\ntools: Agent\n---\nLead.\n",
        "",
    );
    repo.ok("harness sync");
    assert!(!repo.read(".opencode/agents/lead.md").contains("task"));
}

#[test]
fn an_overlay_in_one_worktree_is_named_in_the_others() {
    let repo = Sandbox::project();
    repo.commit();
    repo.git("worktree add -q ../second");
    repo.ok("harness sync --overlay");
    repo.skill("review", "asked", "");
    let second = repo.at("../second");
    second.write("flicker.toml", "project = \"shop\"\n");
    second
        .ok("harness sync")
        .says("git has one such list")
        .says("for the main work tree");
}

#[test]
fn a_link_that_git_checked_out_as_a_file_is_called_that() {
    let repo = Sandbox::project();
    repo.write(".agents/skills/.keep", "");
    repo.link(".claude/skills", "../.agents/skills");
    repo.skill("review", "asked", "");
    repo.commit();
    repo.git("clone -q -c core.symlinks=false . ../clone");
    repo.at("../clone")
        .fails("harness sync")
        .says("git tracks .claude/skills as a link")
        .says("core.symlinks");
}

#[test]
fn comments_at_the_top_of_a_config_stay_first() {
    let repo = Sandbox::project();
    let comments = "#:schema https://example.com/config.json\n# Our settings.\n";
    repo.write(".codex/config.toml", comments);
    repo.add("mcp", "tracker", SERVER, "");
    repo.ok("harness sync");
    assert!(repo.read(".codex/config.toml").contains("tracker"));
    assert!(repo.read(".codex/config.toml").starts_with(comments));
    repo.ok("harness unassign tracker");
    repo.ok("harness sync");
    assert_eq!(repo.read(".codex/config.toml"), comments);
}

#[test]
fn a_spec_is_taken_as_people_paste_it() {
    let repo = Sandbox::project();
    repo.add("mcp", "tracker", r#"{"command": "x", "args": ["a"]}"#, "");
    for pasted in [
        "{\n  // The tracker.\n  \"command\": \"x\", /* Its flags. */ \"args\": [\"a\"]\n}",
        "{\"command\": \"x\", \"args\": [\"a\",],}",
        "```json\n{\"command\": \"x\", \"args\": [\"a\"]}\n```\n",
    ] {
        repo.add("mcp", "tracker", pasted, "");
        assert_eq!(repo.json("harness history tracker")["total"], 1, "{pasted}");
    }
    repo.write(
        "../deep.json",
        format!("{{\"command\": {}", "[".repeat(200_000)),
    );
    repo.fails("harness mcp add deep ../deep.json")
        .says("deep.json");
}
