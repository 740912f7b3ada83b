use flicker_domain::document::without_markers;
use flicker_tests::{Sandbox, repository_file};

use crate::skill;

const DOCUMENT: &str = "# Shop\n\n## Build\n\nRun make.\n\n## Review\n\nTwo approvals.\n";

#[test]
fn awkward_documents_import_byte_for_byte() {
    for (name, rules) in [("foreign-block", 4), ("own-org-heading", 3), ("titles", 6)] {
        let plain = std::fs::read_to_string(repository_file(&format!(
            "tests/data/awkward/rules/{name}.md"
        )))
        .unwrap();
        for text in [
            plain.clone(),
            format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        ] {
            let repo = Sandbox::project();
            repo.write("AGENTS.md", &text);
            assert_eq!(repo.json("harness import")["total"], rules, "{name}");
            assert_eq!(without_markers(&repo.read("AGENTS.md")), text);
            let before = repo.files();
            repo.ok("harness import").says("Nothing to import");
            assert_eq!(repo.files(), before);
        }
    }
}

#[test]
fn awkward_skills_publish_with_their_whole_description() {
    let repo = Sandbox::project();
    repo.ok(&format!(
        "harness install skill {} --all",
        repository_file("tests/data/awkward/skills").display()
    ))
    .says("repaired");
    let library = repo.json("harness list --library");
    assert_eq!(library["total"], 12);
    for entry in library["entries"].as_array().unwrap() {
        let (name, path) = (
            &entry["name"],
            format!(
                ".agents/skills/{}/SKILL.md",
                entry["name"].as_str().unwrap()
            ),
        );
        assert_eq!(
            (entry["state"] == "draft", !repo.has(&path)),
            (name == "no-description", name == "no-description")
        );
        if repo.has(&path) {
            let projected =
                flicker_domain::content::frontmatter::Document::parse(&repo.read(&path)).unwrap();
            assert!(
                projected.repairs.is_empty()
                    && projected.text("name").is_some()
                    && entry["description"] == projected.text("description").unwrap()
            );
        }
    }
    assert!(
        repo.json("harness show hash")["description"]
            .as_str()
            .unwrap()
            .contains(" #")
    );
}

#[test]
fn edits_to_the_document_are_published_one_rule_at_a_time() {
    let repo = Sandbox::project();
    repo.write("AGENTS.md", DOCUMENT);
    repo.ok("harness import");
    repo.add("rule", "wide", "## Wide\n\nEveryone.\n", "--org-wide");
    repo.ok("harness sync");
    repo.edit(
        "AGENTS.md",
        "Run make.",
        "Run just.\n\n## Deploy\n\nOn Monday.",
    );
    repo.edit("AGENTS.md", "## Review\n\nTwo approvals.\n\n", "");
    let edited = repo.read("AGENTS.md");
    repo.fails("harness sync").says("flicker harness import");
    assert_eq!(repo.json("harness import")["total"], 3);
    assert_eq!(repo.read("AGENTS.md"), edited);
    assert_eq!(
        [
            repo.json("harness history shop.intro")["total"].clone(),
            repo.json("harness history shop.build")["total"].clone()
        ],
        [1, 2]
    );

    repo.edit("AGENTS.md", "Everyone.", "No one.");
    repo.fails("harness import").says("managed block");
    repo.write("AGENTS.md", edited.replace("Run just.", "Run both."));
    repo.add("rule", "shop.build", "## Build\n\nTheirs.\n", "--no-assign");
    repo.fails("harness import").says("moved on");
    assert!(repo.read("AGENTS.md").contains("Run both."));

    let other = repo.at("../other");
    other.ok("project use shop");
    other.write("AGENTS.md", DOCUMENT);
    other
        .fails("harness import")
        .says("different rules named shop.build");
}

#[test]
fn import_all_merges_identical_copies_and_leaves_the_rest() {
    let repo = Sandbox::project();
    repo.write("CLAUDE.md", DOCUMENT);
    for (folder, name, body) in [
        (".claude", "same", "A"),
        (".codex", "same", "A"),
        (".claude", "split", "A"),
        (".agents", "split", "B"),
        (".pi", "ignored", "A"),
    ] {
        repo.write(
            &format!("{folder}/skills/{name}/SKILL.md"),
            skill(name, body),
        );
    }
    repo.write(".gitignore", "ignored/\n");
    repo.write(".mcp.json", r#"{"mcpServers": {"t": {"command": "t", "env": {"K": "${K}"}}, "leaky": {"command": "x", "env": {"API_KEY": "a8f3k29dk20sk1mz"}}}}"#);
    repo.write(
        ".codex/config.toml",
        "[mcp_servers.t]\ncommand = \"t\"\nenv_vars = [\"K\"]\nstartup_timeout_sec = 20\n",
    );
    repo.write(
        ".pi/mcp.json",
        r#"{"mcpServers": {"t": {"command": "t", "env": {"K": "$K"}}}}"#,
    );
    repo.write(
        "opencode.json",
        r#"{"mcp": {"t": {"type": "local", "command": ["t"], "environment": {"K": "{env:K}"}, "enabled": true}}}"#,
    );
    repo.write(
        ".opencode/agent/docs.md",
        "---\ndescription: Writes docs.\nmode: subagent\ntools:\n  bash: false\n---\nWrite.\n",
    );
    let before = repo.files();
    repo.ok("harness import --all --dry-run")
        .says("skill/same")
        .says("mcp/t")
        .says("agent/docs");
    assert_eq!(
        (repo.files(), &repo.json("harness list --library")["total"]),
        (before.clone(), &0.into())
    );

    repo.ok("harness import --all")
        .says("copies differ")
        .says("literal credential")
        .says("git ignores it")
        .omits("a8f3k29");
    repo.ok("harness sync --check");
    assert_eq!(repo.json("harness list")["total"], 6);
    assert_eq!(
        (
            without_markers(&repo.read("AGENTS.md")),
            repo.read("CLAUDE.md")
        ),
        (DOCUMENT.into(), DOCUMENT.into())
    );
    assert!(
        repo.has(".agents/skills/same") && !repo.has(".codex/skills") && !repo.has(".claude/rules")
    );
    assert!(
        repo.read(".codex/config.toml")
            .contains("startup_timeout_sec = 20")
            && repo.read(".mcp.json").contains("a8f3k29")
    );
    assert!(
        repo.read(".claude/agents/docs.md")
            .contains("disallowedTools:\n  - Bash\n")
            && repo.read(".agents/skills/split/SKILL.md").ends_with("B\n")
    );
    assert!(!repo.at("../home").all_text().contains("a8f3k29"));
}

#[test]
fn a_file_that_would_be_misread_is_refused_with_its_cause() {
    let repo = Sandbox::project();
    let cases: [(&[u8], _); 3] = [
        (b"---\rname: a\r---\r", "CR alone"),
        (b"caf\xe9\n", "not UTF-8"),
        (b" \n", "is empty"),
    ];
    for (bytes, cause) in cases {
        for path in ["AGENTS.md", "skill/SKILL.md"] {
            repo.write(path, bytes);
        }
        repo.fails("harness import").says("AGENTS.md").says(cause);
        repo.fails("harness skill publish skill")
            .says("SKILL.md")
            .says(cause);
        repo.fails("harness rule add a AGENTS.md")
            .says("AGENTS.md")
            .says(cause);
    }
}
