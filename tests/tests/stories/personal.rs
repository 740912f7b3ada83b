use flicker_tests::Sandbox;

use crate::SERVER;

fn committed() -> Sandbox {
    let repo = Sandbox::project();
    repo.add("rule", "style", "## Style\n\nUse tabs.\n", "");
    repo.add("mcp", "tracker", SERVER, "");
    repo.skill("review", "the org reviews", "");
    repo.commit();
    repo
}

#[test]
fn personal_config_overrides_until_the_org_enforces() {
    let repo = committed();
    repo.write("../home/.claude.json", "{\"theirs\": 1}");
    let home = repo.read("../home/.claude.json");
    let excludes = repo.read(".git/info/exclude");
    repo.add("rule", "style", "## Style\n\nUse spaces.\n", "--personal");
    repo.add(
        "mcp",
        "tracker",
        r#"{"command": "my-tracker"}"#,
        "--personal",
    );
    repo.skill("review", "I review", "--personal")
        .says("unprojected for codex");
    assert_eq!(repo.git("status --porcelain"), "");
    assert!(
        repo.read("AGENTS.override.md").contains("spaces")
            && !repo.read("AGENTS.override.md").contains("tabs")
    );
    assert!(
        repo.read(".claude/rules/flicker-personal.md")
            .contains("is replaced")
    );
    assert!(
        repo.read(".agents/skills/review-personal/SKILL.md")
            .contains("name: review-personal")
            && repo.has(".agents/skills/review/.ignore")
    );
    assert!(
        repo.read("../home/.claude.json").contains("my-tracker")
            && repo
                .read(".opencode/opencode.jsonc")
                .contains("tracker-personal")
    );
    repo.ok("harness sync --check");
    repo.ok("harness list").omits("personal,");

    repo.add("rule", "tests", "Run the tests.\n", "");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.override.md").contains("Run the tests."));
    for name in ["style", "tracker", "review"] {
        repo.ok(&format!("harness assign {name} --enforced"));
    }
    repo.fails("harness sync --check");
    repo.ok("harness sync");
    assert!(
        !repo.has("AGENTS.override.md")
            && !repo.has(".agents/skills/review-personal")
            && !repo.has(".claude/settings.local.json")
    );
    assert_eq!(
        (
            repo.read("../home/.claude.json"),
            repo.read(".git/info/exclude")
        ),
        (home, excludes)
    );
}

#[test]
fn nothing_personal_goes_where_git_would_see_it() {
    let repo = committed();
    repo.write("AGENTS.override.md", "Tracked.\n");
    repo.write(".gitignore", "!/.claude/rules/*\n");
    repo.commit();
    repo.add("rule", "mine", "My secret habit.\n", "--personal");
    repo.fails("harness sync --personal")
        .says("git tracks")
        .says("`!` rule");
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn an_overlay_keeps_git_clean_until_it_is_lifted() {
    let repo = Sandbox::unbound();
    repo.write("AGENTS.md", "By hand.\n");
    repo.write(".mcp.json", "{}\n");
    repo.commit();
    repo.ok("project use shop");
    repo.add("rule", "style", "Be brief.\n", "");
    repo.add("mcp", "tracker", SERVER, "");
    repo.skill("review", "asked", "--overlay")
        .says("mcp/tracker is unprojected for cc");
    repo.ok("harness sync");
    repo.ok("harness sync --check");
    assert_eq!(repo.git("status --porcelain"), "");
    assert!(
        repo.has(".flicker-agent/local/flicker.lock")
            && !repo.has("flicker.lock")
            && repo.has(".claude/skills/review")
    );
    repo.ok("harness sync --no-overlay");
    repo.ok("harness sync --check");
    assert!(
        repo.git("status --porcelain").contains("flicker.lock")
            && !repo.read(".git/info/exclude").contains("flicker")
    );
}

#[test]
fn the_runtime_surface_is_an_overlay_for_one_run_with_nothing_personal() {
    let repo = committed();
    repo.skill("for-people", "asked", "--surface operator");
    repo.commit();
    repo.skill("mine", "asked", "--personal");
    repo.skill("for-agents", "unattended", "--surface runtime");
    repo.ok("harness sync --surface runtime")
        .says("skill/for-people leaks");
    assert!(repo.has(".claude/skills/for-agents") && !repo.has(".claude/skills/mine"));
    assert_eq!(repo.git("status --porcelain"), "");
    repo.ok("harness sync");
    assert!(!repo.has(".claude/skills/for-agents") && repo.has(".claude/skills/mine"));
}

#[test]
fn user_folders_get_what_applies_everywhere() {
    let repo = Sandbox::project();
    repo.skill("both", "asked", "");
    repo.ok("harness assign both --org-wide");
    repo.skill("wide", "asked", "--org-wide");
    repo.add("mcp", "mine", SERVER, "--personal --everywhere");
    let anywhere = repo
        .at("../elsewhere")
        .with("CODEX_HOME", repo.home.join("codex").to_str().unwrap());
    anywhere
        .ok("harness sync --user --personal")
        .says("skill/both");
    anywhere.ok("harness sync --user --personal --check");
    let home = repo.at("../home");
    assert!(
        home.has(".claude/skills/wide")
            && home.has(".agents/skills/wide")
            && !home.has(".claude/skills/both")
    );
    assert!(
        [
            "codex/config.toml",
            ".pi/agent/mcp.json",
            ".claude.json",
            ".config/opencode/opencode.json"
        ]
        .iter()
        .all(|path| home.read(path).contains("tracker-mcp"))
    );
    assert!(anywhere.files().is_empty());
}

#[test]
fn worktrees_subfolders_and_folders_outside_git_all_work() {
    let repo = committed();
    repo.add("rule", "mine", "My habit.\n", "--personal --everywhere");
    repo.git("worktree add -q ../linked");
    let plain = repo.at("../plain");
    plain.ok("project use shop");
    let nested = repo.at("packages/a [b]");
    nested.ok("project use shop");
    for (place, root) in [
        (repo.at("../linked"), repo.at("../linked")),
        (repo.at("src/deep"), repo.clone()),
        (plain.clone(), plain),
        (nested.clone(), nested),
    ] {
        place.ok("harness sync --personal");
        place.ok("harness sync --check");
        place.ok("harness doctor");
        assert!(root.read("AGENTS.override.md").contains("My habit."));
    }
    assert_eq!(repo.at("../linked").git("status --porcelain"), "");
    assert!(!repo.git("status --porcelain -uall").contains("override"));
}
