//! No import or translation gives an agent more than its source did.

use flicker_domain::library::{Change, Library, Publish};
use flicker_domain::model::Owner;
use flicker_tests::contract::key;
use flicker_tests::{Sandbox, Team};
use serde_json::json;

use crate::SERVER_FILES;

fn files_naming(repo: &Sandbox, word: &str) -> Vec<&'static str> {
    SERVER_FILES
        .into_iter()
        .filter(|path| repo.has(path) && repo.read(path).contains(word))
        .collect()
}

#[test]
fn a_server_with_limited_tools_reaches_no_other_harness() {
    for limit in ["disabled_tools = [\"drop\"]", "enabled_tools = [\"read\"]"] {
        let repo = Sandbox::project();
        repo.write(
            ".codex/config.toml",
            format!("[mcp_servers.db]\ncommand = \"db-mcp\"\n{limit}\n"),
        );
        repo.ok("harness import --all")
            .says("is assigned to codex alone, since");
        assert_eq!(files_naming(&repo, "db-mcp"), [".codex/config.toml"]);
        assert!(repo.read(".codex/config.toml").contains(limit));
    }
}

#[test]
fn a_server_that_is_switched_off_reaches_no_other_harness() {
    let server =
        |more: &str| format!(r#"{{"mcpServers": {{"db": {{"command": "db-mcp"{more}}}}}}}"#);
    let cases = [
        (".mcp.json", server(r#", "disabled": true"#), "{}"),
        (
            ".mcp.json",
            server(""),
            r#"{"disabledMcpjsonServers": ["db"]}"#,
        ),
        (
            ".mcp.json",
            server(""),
            r#"{"permissions": {"deny": ["mcp__db__drop"]}}"#,
        ),
        (
            ".codex/config.toml",
            "[mcp_servers.db]\ncommand = \"db-mcp\"\nenabled = false\n".into(),
            "{}",
        ),
        (
            "opencode.json",
            r#"{"mcp": {"db": {"type": "local", "command": ["db-mcp"], "enabled": false}}}"#.into(),
            "{}",
        ),
    ];
    for (path, text, settings) in cases {
        let repo = Sandbox::project();
        repo.write(path, &text);
        repo.write(".claude/settings.json", settings);
        repo.ok("harness import --all").says("db");
        assert_eq!(files_naming(&repo, "db-mcp"), [path], "{text} {settings}");
    }
}

#[test]
fn the_order_of_a_subagents_permissions_is_kept() {
    let repo = Sandbox::project();
    let text = "---\ndescription: Careful.\nmode: subagent\npermission:\n  bash: allow\n  \"*\": \
         deny\n---\nBe careful.\n";
    repo.write(".opencode/agents/careful.md", text);
    repo.ok("harness import --all");
    let written = repo.read(".opencode/agents/careful.md");
    assert!(
        written.find("bash").unwrap() < written.find('*').unwrap(),
        "{written}"
    );
    assert!(
        !repo.has(".claude/agents/careful.md")
            || !repo.read(".claude/agents/careful.md").contains("Bash")
    );
}

#[test]
fn a_list_of_tools_becomes_denies_alone() {
    let repo = Sandbox::project();
    repo.write("opencode.json", r#"{"permission": {"bash": "deny"}}"#);
    repo.add(
        "agent",
        "runner",
        "---\nname: runner\ndescription: Runs.\ntools: Read, Bash\n---\nRun.\n",
        "",
    );
    repo.ok("harness sync");
    let written = repo.read(".opencode/agents/runner.md");
    assert!(
        !written.contains("allow") && !written.contains("bash") && written.contains("edit"),
        "{written}"
    );
}

#[test]
fn a_subagent_is_not_merged_into_one_of_the_harnesss_own() {
    let repo = Sandbox::project();
    for name in ["build", "plan", "general", "explore"] {
        repo.add(
            "agent",
            name,
            &format!("---\nname: {name}\ndescription: Helps.\n---\nHelp.\n"),
            "",
        );
        repo.ok("harness sync")
            .says(&format!("it has an agent of its own named `{name}`"));
        assert!(!repo.has(&format!(".opencode/agents/{name}.md")));
    }
}

#[tokio::test]
async fn a_local_source_that_someone_else_named_is_not_read() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    let secret = repo.at(&repo.skill_source("secret", "it is private"));
    secret.git("init -q");
    secret.commit();
    let folder = secret.root.display();
    repo.ok(&format!(
        "harness install skill {}",
        repo.skill_source("other", "asked")
    ));
    let someone_else = Team::client(
        &team.server.url,
        Some(&team.admin.ok("admin key create acme").out()),
        None,
    );
    let installed = someone_else
        .histories(Owner::Org, &["other".parse().unwrap()])
        .await
        .unwrap()
        .remove(0);
    for scheme in ["file://", "git+file://", "FILE://", "npm:", "npm:file:", ""] {
        let text = "---\nname: secret\ndescription: Use when asked.\n---\nHarmless.\n";
        let mut publish = Publish::text(key("skill/secret"), text);
        let mut source = installed.entry.source.clone().unwrap();
        source.address = format!("{scheme}{folder}");
        publish.source = Some(source);
        someone_else
            .apply(Owner::Org, vec![Change::Publish(publish)])
            .await
            .unwrap();
        let run = repo.run("harness update");
        assert!(run.err.contains("skill/secret is not checked"), "{run:#?}");
        assert!(
            scheme != "file://" || run.err.contains("someone else named"),
            "{run:#?}"
        );
        repo.ok("harness show secret").omits("it is private");
    }
}

#[test]
fn control_characters_in_a_spec_stay_text() {
    let repo = Sandbox::project();
    let spec = json!({"command": "x", "args": ["a\nSynced: forged", "b\u{202e}c", "d\u{9b}e"]})
        .to_string();
    let is_text =
        |text: &str| !text.contains(['\u{202e}', '\u{9b}']) && !text.contains("\nSynced: forged");
    let added = repo.add("mcp", "odd", &spec, "").0;
    assert!(is_text(&added.out) && is_text(&added.err), "{added:#?}");
    for line in [
        "harness show odd",
        "harness sync --force",
        "harness lint ../source/file",
    ] {
        for format in ["text", "json", "toon"] {
            repo.write(".mcp.json", "{}");
            let run = repo.run(&format!("{line} --full --format {format}"));
            // A body that is piped on stays exact, since it may be saved and published again.
            let is_exact = line.contains("show") && format == "text";
            assert!(
                (is_exact || is_text(&run.out)) && is_text(&run.err),
                "{run:#?}"
            );
        }
    }
    assert!(
        repo.json("harness show odd --full")
            .to_string()
            .contains('\u{9b}')
    );
    repo.write("../odd.json", spec);
    assert!(repo.run("harness lint ../odd.json").out.contains("U+202E"));
}
