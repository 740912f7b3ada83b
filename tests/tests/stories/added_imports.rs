//! Importing what was kept by hand for Copilot, Cursor, Gemini CLI and Qwen Code.

use flicker_tests::Sandbox;
use serde_json::{Value, json};

use crate::generated_hooks::{commands, fire};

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
