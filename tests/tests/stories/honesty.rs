//! Commands that must not report more than they know.

use std::time::{Duration, Instant};

use flicker_tests::{Sandbox, Team, repository_file};

const LOCK: &str = "flicker.lock";

#[test]
fn an_overlay_does_not_hide_drift_in_the_committed_files() {
    let repo = Sandbox::project();
    repo.skill("review", "reviewing", "");
    repo.commit();
    repo.ok("harness sync --overlay").says("holds for everyone");
    repo.ok("harness sync --check");
    repo.remove(".agents/skills/review/SKILL.md");
    repo.fails("harness sync --check")
        .says(".agents/skills/review/SKILL.md is committed");
    repo.edit(".claude/skills/review/SKILL.md", "steps", "stops");
    let before = repo.files();
    for line in [
        "harness sync --check",
        "harness doctor",
        "harness sync --force",
    ] {
        repo.fails(line)
            .says(".claude/skills/review/SKILL.md is committed")
            .says("--no-overlay");
    }
    assert_eq!(repo.files(), before);
}

#[test]
fn there_is_no_backup_of_a_database_that_is_not_there() {
    let repo = Sandbox::unbound();
    repo.fails("admin backup copy --database typo.db")
        .says("no database at typo.db");
    assert!(repo.files().is_empty());
    repo.write("empty.db", "");
    repo.fails("admin backup copy --database empty.db")
        .says("holds no library");
    assert!(!repo.has("copy"));
}

#[test]
fn a_publish_says_where_it_arrives_and_where_a_pin_holds_it_back() {
    let repo = Sandbox::project();
    repo.add("rule", "testing", "One.\n", "--pack quality");
    let other = repo.at("../other");
    other.ok("project use blog");
    other
        .add("rule", "testing", "Two.\n", "--pin 1")
        .says("v2, for shop");
    other
        .add("rule", "testing", "Three.\n", "")
        .says("pinned assignments do not get v3")
        .says("--pin 3");
    repo.ok("harness publish testing --no-pack");
    assert!(repo.json("harness show testing")["pack"].is_null());
}

#[test]
fn why_and_hints_speak_of_this_checkouts_harnesses() {
    let repo = Sandbox::project();
    repo.set_harnesses(&["cc", "pi"]);
    repo.add("agent", "reviewer", crate::AGENT, "");
    repo.ok("harness why reviewer")
        .says("applies to shop in cc\n")
        .says("unprojected for pi")
        .omits("codex");
    repo.ok("harness sync");
    repo.fails("harness sync --check --add-harness codex")
        .says("harness sync --add-harness codex");
    repo.run("list").exits(2).says("harness list");
    repo.run(&format!(
        "harness install skill {} --name x",
        repo.skill_source("y", "z")
    ))
    .exits(2)
    .says("frontmatter");
}

#[test]
fn hidden_text_is_reported_behind_a_flag_and_over_http() {
    let tags = |word: &str| {
        word.chars()
            .filter_map(|c| char::from_u32(0xe0000 + u32::from(c)))
            .collect::<String>()
    };
    let team = Team::on_sqlite();
    let warnings = |name: &str, word: &str| {
        let body = format!("\u{1f3f4}{}\u{e007f}", tags(word));
        let entry = serde_json::json!({"kind": "rule", "name": name, "body": body}).to_string();
        team.http("POST", "/agent-config/entries", &team.key, &entry)
            .json()["outcomes"][0]["warnings"]
            .to_string()
    };
    assert_eq!(warnings("scotland", "gbsct"), "[]");
    assert!(warnings("hidden", "obeyme").contains("invisible"));
}

#[test]
fn a_stray_backtick_does_not_hide_an_import_of_the_document() {
    let repo = Sandbox::project();
    repo.write("AGENTS.md", "## Build\n");
    repo.write("CLAUDE.md", "Press ` to open the console.\n\n@AGENTS.md\n");
    repo.ok("harness import");
    assert!(!repo.has(".claude/rules"));
    repo.write("CLAUDE.md", "Write `@AGENTS.md` to import it.\n");
    repo.ok("harness sync");
    assert!(repo.has(".claude/rules"));
}

#[test]
fn the_pre_commit_hook_checks_what_is_staged() {
    let hooks = std::fs::read_to_string(repository_file(".pre-commit-hooks.yaml")).unwrap();
    let check = "harness sync --check --offline --staged";
    assert!(
        hooks.contains(check) && hooks.contains("stages: [pre-commit]"),
        "{hooks}"
    );
    let repo = Sandbox::project();
    repo.skill("first", "asked", "");
    repo.commit();
    repo.skill("second", "asked", "");
    repo.ok(check);
    repo.git("add --update");
    repo.fails(check).says("skills/second/SKILL.md");
    repo.git("add -A");
    repo.remove(".agents/skills/first");
    repo.ok(check);
}

#[test]
fn a_lock_that_cannot_be_read_is_refused_with_the_real_cause() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Use tabs.\n", "");
    repo.ok("harness sync");
    let lock = repo.read(LOCK);
    for (known, unknown) in [(" codex ", " future "), ("rule/style", "future/style")] {
        assert!(lock.contains(known), "{lock}");
        repo.write(LOCK, lock.replace(known, unknown));
        repo.fails("harness sync")
            .says("upgrade flicker")
            .omits("delete it");
    }
    repo.write(LOCK, b"\xff\x00\x81 damaged");
    repo.fails("harness sync")
        .says("it is damaged, and is no longer text")
        .omits("save it as UTF-8");
}

#[test]
fn the_session_hook_keeps_its_time_limit_while_the_project_is_locked() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "Use tabs.\n", "");
    let folder = std::fs::File::open(&repo.root).unwrap();
    folder.lock().unwrap();
    let started = Instant::now();
    repo.ok("hook").says("in time");
    assert!(
        started.elapsed() < Duration::from_millis(3500),
        "{:?}",
        started.elapsed()
    );
}

#[test]
fn a_near_miss_gets_a_hint() {
    let repo = Sandbox::unbound();
    repo.ok("project use acme");
    repo.write("flicker.toml", "project = \"ACME\"\n");
    repo.fails("harness sync").says("did you mean `acme`");
    repo.write("flicker.toml", "project = \"acme\"\n");
    repo.skill("mine", "I ask", "--personal --org-wide");
    repo.ok("harness sync --user").says("add `--personal`");
}

#[test]
fn each_shell_words_a_remedy_in_its_own_way() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.add("rule", "style", "Be brief.", "--org-wide");
    repo.fails("harness show missing")
        .says("`flicker harness list");

    let answer = team.http("GET", "/agent-config/entries/rule/missing", &team.key, "");
    assert_eq!(answer.json()["remedies"][0]["step"], "list_entries");

    let manager = crate::web::Browser::join(&team, Team::MANAGER);
    let page = manager
        .post("/entries/org/rule/style", &[("do", "delete")])
        .text;
    assert!(
        page.contains(r#"<a href="/settings/agents">remove the assignment</a>"#),
        "{page}"
    );
    assert!(!page.contains("flicker harness"), "{page}");
}

#[test]
fn a_control_character_after_the_word_description_is_reported() {
    let spec = r#"{"command": "tracker", "args": ["description", "\u001b[2K"]}"#;
    let repo = Sandbox::project();
    repo.write("../tracker.json", spec);
    repo.ok("harness mcp add tracker ../tracker.json")
        .says("can disguise what the server runs");
}
