//! An import changes what it says, and names what it leaves.

use flicker_domain::content::frontmatter::Document;
use flicker_tests::Sandbox;

use crate::skill;

#[test]
fn a_dry_run_lists_the_real_runs_moves_changes_and_deletions() {
    let repo = Sandbox::project();
    repo.write("AGENTS.md", "## Build\n\nRun make.\n");
    repo.write(".codex/skills/pal/SKILL.md", skill("pal", "The steps."));
    repo.write(".opencode/skills/pal/SKILL.md", skill("pal", "The steps."));
    repo.write(
        ".claude/agents/b.md",
        "---\nname: api-checker\ndescription: Checks.\n---\nCheck.\n",
    );
    let before = repo.files();
    let planned = repo.json("harness import --all --dry-run --full")["files"].clone();
    assert_eq!(repo.files(), before);
    assert_eq!(repo.json("harness import --all --full")["files"], planned);

    let files = planned.as_array().unwrap();
    let moved = files
        .iter()
        .find(|file| file["from"] == ".claude/agents/b.md")
        .unwrap();
    assert_eq!(
        [&moved["action"], &moved["path"]],
        ["move", ".claude/agents/api-checker.md"]
    );
    for path in before.keys().filter(|path| !repo.has(path)) {
        let is_listed = |file: &&_| matches!(file, serde_json::Value::Object(file) if file.values().any(|value| value == path));
        assert!(
            files.iter().any(|file| is_listed(&file)),
            "{path} is not in {planned:#}"
        );
    }
    assert!(
        files
            .iter()
            .any(|file| file["action"] == "change" && file["path"] == "AGENTS.md")
    );
}

#[test]
fn a_skill_whose_path_is_in_use_stays_there() {
    let repo = Sandbox::project();
    let text = skill("pal", "Run `sh .codex/skills/pal/run.sh`.");
    repo.write(".codex/skills/pal/SKILL.md", &text);
    repo.write(".codex/skills/pal/run.sh", "echo done\n");
    repo.write(".opencode/skills/gen/SKILL.md", skill("gen", "The steps."));
    repo.write(".opencode/skills/gen/gen.sh", "echo done\n");
    repo.write("Makefile", "all:\n\tsh .opencode/skills/gen/gen.sh\n");
    repo.ok("harness import --all")
        .says("names the path")
        .says(".codex/skills/pal")
        .says("Makefile");
    assert!(repo.has(".codex/skills/pal/run.sh") && repo.has(".opencode/skills/gen/gen.sh"));
    assert!(
        repo.run("harness lint .codex/skills/pal")
            .out
            .contains("harness-path")
    );
}

#[test]
fn a_description_that_runs_on_is_kept_whole() {
    let example = |number| {
        format!(
            "<example>\nContext: Case {number}.\nuser: \"Look\"\nassistant: \"I \
             will\"\n</example>\n"
        )
    };
    for examples in [example(1), example(1) + &example(2)] {
        let repo = Sandbox::project();
        let text = format!(
            "---\nname: helper\ndescription: Use it. Examples:\n\n{examples}model: \
             sonnet\n---\nHelp.\n"
        );
        repo.write(".claude/agents/helper.md", text);
        repo.ok("harness import --all");
        let written = Document::parse(&repo.read(".claude/agents/helper.md")).unwrap();
        let description = written.text("description").unwrap();
        assert!(
            examples.lines().all(|line| description.contains(line)),
            "{description}"
        );
        assert_eq!(written.text("model"), Some("sonnet"));
    }
}

#[test]
fn a_subagent_keeps_the_name_that_its_harness_showed() {
    let repo = Sandbox::project();
    repo.write(
        ".claude/agents/a.md",
        "---\nname: Code Reviewer\ndescription: Reviews.\n---\nReview.\n",
    );
    repo.ok("harness import --all").says("agent/code-reviewer");
    let agents = repo.at(".claude/agents");
    let names = agents.files().into_keys().map(|path| {
        Document::parse(&agents.read(&path))
            .unwrap()
            .text("name")
            .unwrap()
            .to_string()
    });
    assert_eq!(names.collect::<Vec<_>>(), ["Code Reviewer"]);
}

#[test]
fn whatever_a_harness_would_load_is_adopted_or_named() {
    let repo = Sandbox::project();
    let paths = [
        ".claude/CLAUDE.md",
        ".claude/output-styles/terse.md",
        ".claude/commands/team/ship.md",
        "services/api/CLAUDE.md",
    ];
    for path in paths.iter() {
        repo.write(path, format!("The words of {path}.\n"));
    }
    repo.write(
        "opencode.json",
        r#"{"agent": {"docs": {"description": "Writes.", "prompt": "Write."}}}"#,
    );
    let left = repo.json("harness import --all --dry-run --full")["left"].to_string();
    let said = repo
        .ok("harness import --all")
        .says("left unmanaged")
        .says("Flicker does not manage `agent`");
    for path in paths {
        assert!(
            left.contains(path) && said.0.err.contains(path),
            "{path}: {left}"
        );
    }
}

#[test]
fn a_linked_skill_is_imported_once() {
    let repo = Sandbox::project();
    repo.write("skills/pal/SKILL.md", skill("pal", "The steps."));
    repo.link(".opencode/skills/pal", "../../skills/pal");
    repo.ok("harness import --all").says("skill/pal");
    let before = repo.files();
    repo.ok("harness import --all").says("Nothing to import");
    assert!(repo.files() == before && repo.has("skills/pal/SKILL.md"));
}

#[test]
fn a_warning_names_its_file() {
    let repo = Sandbox::project();
    repo.write(
        ".claude/skills/odd/SKILL.md",
        "---\nname: odd\ndescription: Use when: asked\n---\nThe steps.\n",
    );
    repo.ok("harness import --all --dry-run")
        .says("skill/odd in .claude/skills/odd");
    repo.ok("harness import --all")
        .says("skill/odd in .claude/skills/odd");
}

#[test]
fn a_server_gets_a_name_that_every_harness_takes() {
    let repo = Sandbox::project();
    repo.write(
        ".mcp.json",
        r#"{"mcpServers": {"AWS Knowledge": {"type": "http", "url": "https://example.com/mcp"}}}"#,
    );
    repo.ok("harness import --all").says("mcp/AWS_Knowledge");
    assert!(
        repo.read(".codex/config.toml")
            .contains("[mcp_servers.AWS_Knowledge]")
    );
    assert_eq!(repo.read(".mcp.json").matches("example.com").count(), 1);
}
