//! Config files, and each harness's dialect.

use std::collections::BTreeSet;

use flicker_adapters::TextFormats;
use flicker_domain::checkout::{Edit, Formats};
use flicker_domain::harness::Syntax;
use flicker_tests::{Sandbox, conformance, repository_file};
use serde_json::json;

use crate::SERVER;

#[test]
fn adding_a_server_and_removing_it_gives_back_the_same_bytes() {
    let forms: [fn(String) -> String; 4] = [
        |text| text,
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().into(),
    ];
    for form in forms {
        let repo = Sandbox::project();
        for (sample, path) in [
            ("mcp.json", ".mcp.json"),
            ("config.toml", ".codex/config.toml"),
            ("opencode.jsonc", "opencode.jsonc"),
        ] {
            repo.write(
                path,
                form(
                    std::fs::read_to_string(
                        repository_file("tests/data/awkward/config").join(sample),
                    )
                    .unwrap(),
                ),
            );
        }
        let before = repo.files();
        repo.add("mcp", "tracker", SERVER, "");
        repo.add("rule", "own", "## For one\n", "--harness codex");
        repo.skill("review", "asked", "--harness cc");
        assert!(
            repo.read("opencode.jsonc").contains("{env:TRACKER_TOKEN}")
                && !repo.has("opencode.json")
        );
        for name in ["tracker", "own", "review"] {
            repo.ok(&format!("harness unassign {name}"));
        }
        repo.ok("harness sync");
        repo.remove("flicker.lock");
        assert_eq!(repo.files(), before);
    }
}

#[test]
fn every_layout_comes_back_as_it_was() {
    let json = [
        "",
        "{}",
        "{ }\n",
        "{\n}\n",
        r#"{"a":{},"l":[]}"#,
        "{\n\t\"a\": {},\n\t\"l\": [1]\n}",
        "// only\n",
        "{\n  \"x\": 1 // why\n}\n",
        "{\"a\": {\"z\": 1,}, /* c */}",
    ];
    let toml = [
        "",
        "# only\n",
        "x = 1",
        "a = { z = 1 }\nl = []\n",
        "a.z = 1\n",
        "[a]\n\n# tail\n",
        "[[l]]\nq = 1\n\n[other]\n",
        "# top\n[t]\nq = 1 # c\n",
    ];
    let key = ["a", "b"].map(String::from);
    let list = ["l"].map(String::from);
    let value = json!({"text": "\"quoted\" \\ line\n# not a comment"});
    for (syntax, text) in json
        .map(|text| (Syntax::Jsonc, text))
        .into_iter()
        .chain(toml.map(|text| (Syntax::Toml, text)))
    {
        let edit = |text: &str, edits: [Edit<'_>; 2], scaffolds: &mut _| {
            TextFormats
                .edit(syntax, text, &edits, scaffolds)
                .unwrap_or_else(|error| panic!("{text}: {error}"))
        };
        let mut scaffolds = BTreeSet::new();
        let added = edit(
            text,
            [Edit::Set(&key, &value), Edit::Append(&list, &value)],
            &mut scaffolds,
        );
        assert_eq!(TextFormats.parse(syntax, &added).unwrap()["a"]["b"], value);
        assert_eq!(
            edit(
                &added,
                [Edit::Remove(&key), Edit::RemoveItem(&list, &value)],
                &mut scaffolds
            ),
            text,
            "{added}"
        );
    }
}

#[test]
fn a_comment_above_our_table_outlives_it() {
    let repo = Sandbox::project();
    repo.add("mcp", "tracker", SERVER, "");
    repo.ok("harness sync");
    repo.edit(
        ".codex/config.toml",
        "[mcp_servers",
        "# my remark\n[mcp_servers",
    );
    repo.ok("harness unassign tracker");
    repo.ok("harness sync");
    assert_eq!(repo.read(".codex/config.toml").trim(), "# my remark");
}

#[test]
fn a_config_that_does_not_parse_is_left_and_named_without_its_secrets() {
    for (path, text) in [
        (".mcp.json", "{\n  \"key\": hunter2\n}"),
        (".codex/config.toml", "a = 1\nkey = hunter2\n"),
        ("opencode.json", "{\n\"a\": 1 \"b\": 2}"),
    ] {
        let repo = Sandbox::project();
        repo.write(path, text);
        repo.add("mcp", "tracker", SERVER, "");
        repo.fails("harness sync --force")
            .says(path)
            .says("line 2")
            .says("flicker harness sync")
            .omits("hunter2");
        assert_eq!(repo.read(path), text);
    }
}

#[test]
fn references_are_translated_and_values_never_read() {
    let repo = Sandbox::project().with("TOKEN", "canary-value");
    repo.add("mcp", "web", r#"{"mcpServers": {"web": {"url": "https://mcp.example", "headers": {"Authorization": "Bearer ${TOKEN}", "X-Mode": "!$1"}}}}"#, "");
    repo.add(
        "mcp",
        "odd",
        r#"{"command": "odd", "args": ["${TOKEN}"]}"#,
        "",
    );
    repo.ok("harness sync")
        .says("mcp/odd is unprojected for codex")
        .says("mcp/odd is unprojected for pi");
    let expected = [
        (".mcp.json", "Bearer ${TOKEN}"),
        (".codex/config.toml", "bearer_token_env_var = \"TOKEN\""),
        (".pi/mcp.json", "\"$!$$1\""),
        ("opencode.json", "Bearer {env:TOKEN}"),
    ];
    for (path, text) in expected {
        assert!(repo.read(path).contains(text), "{}", repo.read(path));
    }
    assert!(!repo.at("..").all_text().contains("canary-value"));

    repo.write(
        "../literal.json",
        r#"{"command": "x", "env": {"API_TOKEN": "a8f3k29dk20sk1mz"}}"#,
    );
    repo.fails("harness mcp add literal ../literal.json")
        .says("--allow-literal")
        .omits("a8f3k29");
    repo.ok("harness mcp add literal ../literal.json --personal");
}

#[test]
fn a_subagents_tools_are_never_widened() {
    let repo = Sandbox::project();
    for (name, limit) in [
        ("free", ""),
        ("reader", "tools: Read, Grep\n"),
        ("narrow", "tools: Bash(git log:*)\n"),
    ] {
        repo.add(
            "agent",
            name,
            &format!("---\ndescription: Helps.\n{limit}---\nHelp.\n"),
            "",
        );
    }
    repo.ok("harness sync")
        .says("agent/reader is unprojected for codex")
        .says("agent/narrow is unprojected for opencode")
        .says("agent/free is unprojected for pi");
    let reader = repo.read(".opencode/agents/reader.md");
    assert!(
        reader.contains(" bash: deny") && !reader.contains(" read:"),
        "{reader}"
    );
    assert!(repo.has(".codex/agents/free.toml") && repo.has(".claude/agents/narrow.md"));
    assert!(!repo.has(".codex/agents/reader.toml") && !repo.has(".opencode/agents/narrow.md"));
}

#[path = "../../examples/fifth_harness/quill.rs"]
mod quill;

#[tokio::test]
async fn every_projector_conforms_and_so_does_a_fifth() {
    let harnesses = flicker::harnesses().with(std::sync::Arc::new(quill::Quill));
    for id in harnesses.ids() {
        conformance::check(&harnesses, id.as_str()).await;
    }
}
