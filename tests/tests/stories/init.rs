//! `flicker init`, and the commands that need no `harness` before them.

use flicker_tests::{Sandbox, Team};

use crate::SERVER;

const DOCUMENT: &str = "# Shop\n\n## Build\n\nRun make.\n";

fn untidy() -> Sandbox {
    let repo = Sandbox::unbound();
    repo.write("AGENTS.md", DOCUMENT);
    repo.write(
        ".mcp.json",
        format!(r#"{{"mcpServers": {{"tracker": {SERVER}}}}}"#),
    );
    repo.write(
        ".claude/skills/review/SKILL.md",
        "---\nname: review\ndescription: Use when asked.\n---\nReview.\n",
    );
    repo.commit();
    repo.write(
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash(ls)"], "deny": ["Read(.env)"]}}"#,
    );
    repo.write(
        ".claude/skills/untracked/SKILL.md",
        "---\nname: untracked\ndescription: Use when asked.\n---\nDo it.\n",
    );
    repo
}

#[test]
fn a_repository_goes_from_nothing_to_synced_and_a_clone_works_without_a_library() {
    let repo = untidy();
    repo.write(".claude/settings.local.json", "{}");
    let before = repo.files();
    repo.ok("init --dry-run")
        .says("Would set up project repo")
        .says("skill/review")
        .says("the rest of `permissions`");
    assert_eq!(repo.files(), before);

    let done = repo.json("init");
    assert_eq!(
        repo.read("flicker.toml"),
        "project = \"repo\"\nlibrary = \"none\"\n"
    );
    assert_eq!(done["entries"].as_array().unwrap().len(), 6, "{done:#}");
    assert!(std::fs::read_dir(&repo.home).unwrap().next().is_none());
    for path in done["commit"].as_array().unwrap() {
        repo.git(&format!("add {path}"));
    }
    repo.ok("sync --check --offline --staged");
    repo.git("commit -q -m adopt");
    assert_eq!(
        repo.git("status --porcelain"),
        "?? .claude/settings.local.json\n"
    );

    repo.git("clone -q . ../clone");
    let clone = repo.at("../clone").on_another_machine();
    clone.ok("sync --check");
    clone.ok("status").says("repo is fresh");
    clone.ok("doctor");
    clone.fails("upgrade").says("has no library");
}

#[test]
fn a_bound_folder_and_the_home_folder_stay_as_they_are() {
    let repo = Sandbox::project();
    let before = repo.files();
    repo.ok("init --project other")
        .says("already bound to project shop");
    repo.at("src")
        .ok("init")
        .says("which is bound to project shop");
    assert_eq!(repo.files(), before);
    repo.at("../home").run("init").exits(2).says("home folder");
}

#[test]
fn an_empty_folder_outside_git_is_named_as_well_as_it_can_be() {
    let folder = Sandbox::unbound().at("../My Cafe\u{301} (2)");
    folder.ok("init").says("project my-café-2").omits("git add");
    folder.ok("harness permission add no-env --deny 'Read(.env)'");
    folder.ok("sync");
    folder.ok("sync --check");
}

#[test]
fn a_teams_library_and_its_projects_are_joined_only_by_name() {
    let team = Team::on_sqlite();
    let shop = team.checkout();
    shop.add(
        "rule",
        "security",
        "## Security\n\nNo secrets.\n",
        "--org-wide",
    );
    let repository = |name: &str| {
        let repo = shop.at(&format!("../{name}"));
        repo.git("init -q");
        repo.write("AGENTS.md", DOCUMENT);
        repo
    };

    let alone = repository("alone");
    alone.ok("init --dry-run").says("flicker init --org acme");
    alone
        .ok("init")
        .says("flicker project use alone --locked --org acme");
    assert!(!alone.read("AGENTS.md").contains("No secrets"));
    shop.ok("project list").omits("alone");
    alone.edit("flicker.toml", "library = \"none\"\n", "");
    alone.ok("project use alone --locked --org acme");
    alone.ok("sync");
    assert!(alone.read("AGENTS.md").contains("No secrets"));

    let api = repository("api");
    api.ok("init --org acme --dry-run");
    shop.ok("project list").omits("api");
    api.ok("init --org acme")
        .says("locked to the library of acme");
    assert_eq!(
        api.read("flicker.toml"),
        "project = \"api\"\nfollow = \"lock\"\n"
    );
    let document = api.read("AGENTS.md");
    assert!(document.contains("Run make.") && document.contains("No secrets"));
    shop.ok("harness list --library").omits("build");
    api.ok("sync --check");

    let namesake = repository("other/shop");
    namesake.fails("init --org acme").says("--project NAME");
    assert!(!namesake.has("flicker.toml"));
    namesake.ok("init --org acme --project shop");
    assert!(namesake.read("AGENTS.md").contains("No secrets"));
}

#[test]
fn the_help_groups_the_commands_by_job() {
    let repo = Sandbox::unbound();
    repo.ok("--help")
        .says("In a repository:\n  init ")
        .says("--personal");
    repo.ok("harness --help").says("Check it:\n  doctor ");
}

#[test]
fn an_init_that_waits_for_a_manager_names_its_project_once() {
    let team = Team::on_sqlite();
    let drafter = team.checkout().with("FLICKER_API_KEY", &team.draft_key());
    for (folder, flags, next) in [
        ("api", "", "init --project api --org acme"),
        ("other", "--project web", "init --org acme --project web"),
    ] {
        let repo = drafter.at(&format!("../{folder}"));
        repo.git("init -q");
        repo.ok(&format!("init --org acme {flags}"))
            .says(&format!("`flicker {next}`"));
    }
}

#[test]
fn a_flag_that_would_be_ignored_is_refused() {
    let repo = untidy();
    repo.ok("init");
    let before = repo.files();
    for line in [
        "harness rule add style AGENTS.md --no-assign --group web",
        "harness rule add style AGENTS.md --no-assign --by 2099-01-01",
        "sync --staged --offline --force",
        "sync --staged --check --user",
    ] {
        repo.run(line).exits(2).says("cannot be used with");
    }
    repo.run("harness eject --propose")
        .exits(2)
        .says("no change that can be proposed");
    assert_eq!(repo.files(), before);
}

#[test]
fn the_hint_to_stage_the_rest_works_from_a_subfolder() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("sync");
    repo.commit();
    repo.add("rule", "style", "Be very brief.\n", "");
    repo.ok("sync");
    repo.git("add AGENTS.md");
    let (below, check) = (repo.at("src"), "sync --check --offline --staged");
    let report = below.json(check);
    let hint = report["next"][0].as_str().unwrap();
    below.git(hint.strip_prefix("git ").unwrap());
    below.ok(check);
}

#[test]
fn after_an_eject_nothing_is_doubled_and_the_guardrails_can_be_adopted_again() {
    use crate::generated_hooks::{CLAUDE, commands};

    let repo = Sandbox::unbound();
    repo.write("AGENTS.md", "## Style\n\nUse tabs.\n");
    repo.write("api/AGENTS.md", "Version it.\n");
    repo.link("api/CLAUDE.md", "AGENTS.md");
    repo.write(CLAUDE, crate::hooks::hook("Stop", "", "true"));
    repo.write(
        "flicker.toml",
        "harnesses = [\"cc\", \"pi\", \"copilot\"]\n",
    );
    repo.ok("init --project first")
        .says("out of `only/HARNESS/`")
        .omits("api/CLAUDE.md:");
    repo.ok("harness permission add no-env --deny 'Read(.env)'");
    repo.ok("sync");
    repo.ok("harness eject").omits("library");

    let before = repo.files();
    repo.fails("init --project second")
        .says("revert")
        .says("delete .flicker-agent/source");
    assert_eq!(repo.files(), before);

    repo.remove(".flicker-agent/source");
    repo.ok("init --project second").says("hook/first.");
    repo.ok("sync --check");
    assert_eq!(repo.read("AGENTS.md").matches("Use tabs.").count(), 1);
    assert!(!repo.read(CLAUDE).contains("first.sh"));
    for event in ["Stop", "PreToolUse"] {
        assert_eq!(commands(&repo, CLAUDE, event).len(), 1, "{event}");
    }
}
