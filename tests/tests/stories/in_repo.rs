//! Entries that a repository owns.

use flicker_tests::Sandbox;

use crate::locked::locked;
use crate::{AGENT, SERVER};

const SKILL: &str =
    "---\nname: review\ndescription: Use when asked to review.\n---\nRead it.\nJudge it.\n";

fn source(path: &str) -> String {
    format!(".flicker-agent/source/{path}")
}

fn without_library() -> Sandbox {
    let repo = Sandbox::unbound();
    repo.write("flicker.toml", "library = \"none\"\n");
    repo
}

fn write_one_of_each(repo: &Sandbox) {
    repo.write(&source("rules/build.md"), "## Build\n\nUse make.\n");
    repo.write(
        &source("only/codex/rules/short.md"),
        "## Short\n\nBe brief.\n",
    );
    repo.write(&source("skills/review/SKILL.md"), SKILL);
    repo.write(&source("mcp/tracker.json"), SERVER);
    repo.write(&source("agents/reviewer.md"), AGENT);
}

#[test]
fn a_repository_without_a_library_syncs_on_any_machine() {
    let repo = without_library()
        .with("FLICKER_API_KEY", "not-a-key")
        .with("FLICKER_SERVER", "http://127.0.0.1:1");
    write_one_of_each(&repo);
    repo.ok("harness sync");
    assert!(
        repo.read("flicker.lock")
            .contains("format 2\nlibrary none\n")
    );
    assert!(
        repo.read(".codex/config.toml").contains("Be brief.")
            && !repo.read("AGENTS.md").contains("Be brief.")
    );
    assert!(repo.has(".claude/agents/reviewer.md") && repo.has(".agents/skills/review/SKILL.md"));
    repo.ok("harness sync --check");
    repo.ok("harness list").says(&source("rules/build.md"));
    repo.ok("harness why review")
        .says("it is the repository's own");
    repo.ok("harness lint").says("in 5 entries");
    repo.ok("harness doctor");
    repo.ok("").says("repo is fresh");
    repo.add("rule", "after", "## After\n", "");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").ends_with("Use make.\n\n## After\n"));
    assert!(!repo.home.join(".local/share/flicker").exists());

    // What is exported can be another repository's sources.
    let other = without_library();
    repo.ok(&format!(
        "harness export --out {}",
        other.root.join(source("")).display()
    ));
    other
        .ok("harness sync")
        .says("left out, since sources are named rules/NAME.md");
    assert_eq!(other.read(".mcp.json"), repo.read(".mcp.json"));
}

#[test]
fn a_person_has_their_own_config_in_a_repository_without_a_library() {
    let repo = without_library();
    write_one_of_each(&repo);
    repo.ok("harness sync");
    repo.commit();
    repo.add("rule", "mine", "Call me Sam.\n", "--personal --everywhere");
    repo.add("rule", "here", "Here only.\n", "--personal");
    repo.ok("harness sync --personal");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.override.md").contains("Call me Sam."));
    assert!(repo.read("AGENTS.override.md").contains("Here only."));
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn own_rules_come_first_in_their_order_and_beat_plain_ones() {
    let repo = Sandbox::project();
    repo.add("rule", "library", "L\n", "");
    repo.add("rule", "b", "plain\n", "");
    repo.add("rule", "house", "enforced\n", "--enforced");
    for name in ["a", "b", "c", "house"] {
        repo.write(&source(&format!("rules/{name}.md")), format!("{name}\n"));
    }
    repo.write(&source("order.toml"), "rules = [\"c.md\", \"gone\"]\n");
    repo.ok("harness sync")
        .says("house.md is not used where the org enforces rule/house")
        .says("lists rules that are not there: gone");
    assert!(
        repo.read("AGENTS.md")
            .ends_with("c\n\na\n\nb\n\nL\n\nenforced\n")
    );
    repo.ok("harness why b")
        .says("the repository's own entry beats");

    repo.add("mcp", "tracker", SERVER, "");
    repo.write(&source("mcp/tracker.json"), SERVER);
    repo.fails("harness sync")
        .says("a repository cannot replace config that runs code");
}

#[test]
fn a_source_that_is_broken_ignored_or_outside_is_named_and_loses_nothing() {
    let repo = Sandbox::project();
    write_one_of_each(&repo);
    repo.ok("harness sync");
    let secret =
        r#"{"command": "x", "env": {"API_TOKEN": "ghp_0123456789abcdefghijklmnopqrstuvwxyz"}}"#;
    let broken = [
        ("mcp/bad.json", "{\"command\": ", "bad.json"),
        ("mcp/leaky.json", secret, "allow_literal"),
        (
            "rules/merged.md",
            "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n",
            "unresolved merge conflict",
        ),
        (
            "skills/other/SKILL.md",
            SKILL,
            "this skill's name is `review`",
        ),
        (
            "agents/a.md",
            "---\ndescription: Reviews\n tools: Read\n---\nGo.\n",
            "`tools` on line 3",
        ),
        (
            "agents/a.md",
            "---\ndescription: Reviews\ntools:Read\n---\nGo.\n",
            "would not limit the agent",
        ),
        ("only/emacs/rules/x.md", "x\n", "emacs"),
        ("order.toml", "rule = []\n", "unknown field `rule`"),
    ];
    for (path, text, cause) in broken {
        repo.write(&source(path), text);
        let before = repo.files();
        repo.fails("harness sync")
            .says(cause)
            .says("run `flicker harness sync`");
        assert_eq!(repo.files(), before);
        repo.remove(&source(path));
    }

    repo.write("../outside.md", "outside\n");
    repo.link(&source("rules/link.md"), "../../../../outside.md");
    repo.fails("harness sync")
        .says("link.md is reached through a link that leads out of the project");
    repo.remove(&source("rules/link.md"));

    repo.write(".gitignore", "*.local.md\n");
    repo.write(&source("rules/mine.local.md"), "private\n");
    repo.write(&source("skills/review/.env"), "private\n");
    repo.ok("harness sync")
        .says("mine.local.md")
        .says("review/.env");
    assert!(!repo.read("AGENTS.md").contains("private") && !repo.has(".agents/skills/review/.env"));
    repo.write(".gitignore", ".flicker-agent/\n");
    repo.write("../x.md", "x\n");
    repo.fails("harness rule add x ../x.md --in-repo")
        .says("git ignores");
    repo.run("harness rule add x ../x.md --in-repo --personal")
        .exits(2)
        .says("none can be personal");
    repo.run("harness install rule ../x.md --in-repo --overlay")
        .exits(2)
        .says("an overlay");
}

#[test]
fn a_checkout_with_crlf_line_ends_is_fresh() {
    let repo = locked();
    repo.add("rule", "house", "## House\n\nRules.\n", "--org-wide");
    repo.skill("theirs", "asked", "");
    write_one_of_each(&repo);
    repo.ok("harness sync");
    for (path, bytes) in repo.files() {
        repo.write(
            &path,
            String::from_utf8(bytes).unwrap().replace('\n', "\r\n"),
        );
    }
    repo.ok("harness sync --check");
    repo.ok("harness sync --check --offline");
}

#[test]
fn an_import_keeps_the_document_byte_for_byte() {
    let documents = [
        "Intro\n## Zed\nz\n## Alpha\n\na\n\n\n",
        "\u{feff}# T\r\n\r\n## B\r\nb\r\n## A\r\na",
    ];
    for document in documents {
        let repo = Sandbox::project();
        repo.write("AGENTS.md", document);
        repo.write(".claude/skills/review/SKILL.md", SKILL);
        let before = repo.files();
        let dry_run = repo.json("harness import --all --in-repo --dry-run");
        assert!(!dry_run["files"].as_array().unwrap().is_empty());
        assert_eq!(repo.files(), before);
        assert_eq!(
            repo.json("harness import --all --in-repo")["files"],
            dry_run["files"]
        );
        assert_eq!(
            flicker_domain::document::without_markers(&repo.read("AGENTS.md")),
            document
        );
        assert_eq!(repo.read(&source("skills/review/SKILL.md")), SKILL);
        assert_eq!(repo.json("harness list --library")["total"], 0);
        repo.ok("harness sync --check");
    }
}

#[test]
fn an_import_takes_edits_of_generated_files_back_without_a_credential() {
    let owner = locked();
    owner.add("rule", "house", "## House\n\nRules.\n", "");
    write_one_of_each(&owner);
    owner.ok("harness sync");
    let repo = owner.on_another_machine();
    repo.edit(
        "AGENTS.md",
        "Use make.\n",
        "Use just.\n\n## Added\n\nNew.\n",
    );
    repo.edit(".codex/config.toml", "Be brief.", "Be very brief.");
    repo.edit(".agents/skills/review/SKILL.md", "Judge it.", "Praise it.");
    repo.edit(
        ".opencode/agents/reviewer.md",
        "Review it.",
        "Review it twice.",
    );
    repo.edit(".mcp.json", "--quiet", "--loud");
    repo.fails("harness sync --offline")
        .says("to take the edit back into its source");
    let document = repo.read("AGENTS.md");

    repo.ok("harness import");
    let edits = [
        ("rules/build.md", "Use just."),
        ("rules/shop.added.md", "New."),
        ("only/codex/rules/short.md", "very brief"),
        ("skills/review/SKILL.md", "Praise it."),
        ("agents/reviewer.md", "twice"),
        ("mcp/tracker.json", "--loud"),
    ];
    for (path, text) in edits {
        assert!(repo.read(&source(path)).contains(text), "{path}");
    }
    assert_eq!(repo.read("AGENTS.md"), document);
    assert!(
        repo.read(".claude/skills/review/SKILL.md")
            .contains("Praise it.")
    );
    owner.ok("harness sync --check");

    repo.edit("AGENTS.md", "Rules.", "No rules.");
    let before = repo.files();
    repo.fails("harness import")
        .says("an edit of rule/house needs the library");
    assert_eq!(repo.files(), before);
}

#[test]
fn an_offline_sync_gives_the_same_files_as_one_with_the_library() {
    for bind in ["project use shop", "project use shop --locked"] {
        let owner = Sandbox::unbound();
        owner.ok(bind);
        owner.add("rule", "first", "## First\r\n\r\nOne.\r\n\r\n", "");
        owner.add(
            "rule",
            "house",
            "## House\n\nRules.\n\n",
            "--org-wide --enforced",
        );
        owner.add("mcp", "theirs", SERVER, "");
        owner.add("agent", "helper", &AGENT.replace("reviewer", "helper"), "");
        owner.skill("deploy", "asked", "--harness codex");
        let repo = owner.on_another_machine();

        // The first source comes from a contributor, when a lock may still have format 1.
        write_one_of_each(&repo);
        repo.ok("harness sync --offline");
        owner.ok("harness sync --check");

        owner.add("rule", "aimed", "## Aimed\n\nAt Pi.\n", "--harness pi");
        owner.ok(if bind.ends_with("locked") {
            "harness upgrade"
        } else {
            "harness sync"
        });
        repo.write(&source("only/pi/rules/more.md"), "More.\n");
        repo.write(&source("rules/first.md"), "Ours.\n");
        repo.ok("harness sync --offline");
        owner.ok("harness sync --check");

        // The library's rule would be back, and its text is nowhere here.
        repo.remove(&source("rules/first.md"));
        let before = repo.files();
        repo.fails("harness sync --offline")
            .says("the library's text of rule/first");
        assert_eq!(repo.files(), before);
    }
}

#[test]
fn the_pre_commit_check_notices_a_source_that_was_not_synced() {
    let repo = without_library();
    write_one_of_each(&repo);
    repo.ok("harness sync");
    repo.commit();
    repo.ok("harness sync --check --offline --staged");
    repo.edit(&source("rules/build.md"), "make", "just");
    repo.git("add -A");
    repo.fails("harness sync --check --offline --staged")
        .says("build.md has changed");
}

#[test]
fn one_sync_resolves_a_merge_of_two_edited_sources() {
    let repo = without_library();
    repo.write(&source("rules/a.md"), "A1\n");
    repo.write(&source("rules/b.md"), "B1\n");
    repo.ok("harness sync");
    repo.commit();
    for (branch, path, text) in [
        ("-b other", "rules/a.md", "A2\n"),
        ("main", "rules/b.md", "B2\nB3\n"),
    ] {
        repo.git(&format!("checkout -q {branch}"));
        repo.write(&source(path), text);
        repo.ok("harness sync");
        repo.commit();
    }
    assert_ne!(repo.try_git("merge other").code, Some(0));
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").ends_with("A2\n\nB2\nB3\n"));
}

#[test]
fn a_repository_can_leave_its_library() {
    let repo = Sandbox::project();
    repo.add("rule", "build", "## Build\n", "");
    repo.skill("review", "asked", "");
    let document = repo.read("AGENTS.md");
    repo.write("flicker.toml", "library = \"none\"\n");
    repo.fails("harness sync").says("import --all --rebind");
    repo.ok("harness import --all --rebind");
    assert!(repo.has(&source("rules/build.md")) && repo.has(&source("skills/review/SKILL.md")));
    assert_eq!(repo.read("AGENTS.md"), document);
    repo.on_another_machine().ok("harness sync --check");
}

#[test]
fn an_import_copies_no_rule_of_the_library_that_was_not_edited() {
    for added in ["\n## Mine\n\nm\n", "## Mine\nm"] {
        let repo = Sandbox::project();
        repo.add("rule", "a", "## A\n\na\n", "");
        repo.add("rule", "b", "## B\n\nb\n", "");
        repo.add("rule", "must", "## Must\n\nmust\n", "--enforced");
        repo.ok("harness sync");
        repo.write("AGENTS.md", repo.read("AGENTS.md") + added);
        repo.ok("harness import --in-repo")
            .says("some sections move up");
        repo.edit("AGENTS.md", "\nb\n", "\nour b\n");
        repo.ok("harness import --in-repo")
            .says("rule/b becomes this repository's own");
        assert!(!repo.has(&source("rules/a.md")) && !repo.has(&source("rules/must.md")));
        repo.add("rule", "a", "## A\n\nnewer\n", "");
        repo.ok("harness sync");
        let document = repo.read("AGENTS.md");
        assert!(
            ["## Mine", "our b", "newer"]
                .iter()
                .all(|text| document.contains(text))
        );

        repo.edit("AGENTS.md", "\nmust\n", "\nmay\n");
        repo.fails("harness import --in-repo")
            .says("the org enforces rule/must");
    }
}

#[test]
fn an_import_leaves_a_document_that_git_ignores() {
    for flags in ["--all", "--all --in-repo"] {
        let repo = Sandbox::project();
        repo.write(".gitignore", "*.local.md\n");
        repo.write("CLAUDE.local.md", "# Mine\n\nprivate\n");
        repo.link("CLAUDE.md", "CLAUDE.local.md");
        repo.ok(&format!("harness import {flags}"))
            .says("CLAUDE.md: git ignores its text");
        assert!(!repo.has("AGENTS.md") && !repo.has(&source("rules")));
    }
    let repo = Sandbox::project();
    repo.write(".gitignore", "AGENTS.md\n");
    repo.write("AGENTS.md", "private\n");
    repo.ok("harness import --in-repo")
        .says("treated as personal");
    assert!(!repo.has(&source("rules")));
}

#[test]
fn what_would_be_passed_over_is_named() {
    let repo = Sandbox::project();
    write_one_of_each(&repo);
    repo.write(&source("rules/.hidden.md"), "x\n");
    repo.write(
        &source("agents/a.md"),
        "---\ndescription: Reviews\nallowed-tools: Read\n---\nGo.\n",
    );
    repo.ok("harness sync")
        .says(".hidden.md")
        .says("`allowed-tools` does not limit");
    repo.write(".claude/skills/review/new.md", "new\n");
    repo.ok("harness import")
        .says(".claude/skills/review/new.md; move it to");
    for command in ["show", "history", "unassign"] {
        repo.fails(&format!("harness {command} build"))
            .says(&source("rules/build.md"));
    }
    repo.ok("harness delete build")
        .says(&source("rules/build.md"));
    repo.add("rule", "build", "Theirs.\n", "");
    repo.ok("harness show build")
        .says(&source("rules/build.md"));
}
