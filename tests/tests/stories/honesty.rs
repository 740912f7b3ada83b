//! Commands that must not report more than they know.

use flicker_tests::{Sandbox, Team};

#[test]
fn an_overlay_does_not_hide_drift_in_the_committed_files() {
    let repo = Sandbox::project();
    repo.skill("review", "reviewing", "");
    repo.commit();
    repo.ok("harness sync --overlay").says("holds for everyone");
    repo.ok("harness sync --check");
    repo.remove(".agents/skills/review/SKILL.md");
    repo.fails("harness sync --check").says(".agents/skills/review/SKILL.md is committed");
    repo.edit(".claude/skills/review/SKILL.md", "steps", "stops");
    let before = repo.files();
    for line in ["harness sync --check", "harness doctor", "harness sync --force"] {
        repo.fails(line).says(".claude/skills/review/SKILL.md is committed").says("--no-overlay");
    }
    assert_eq!(repo.files(), before);
}

#[test]
fn there_is_no_backup_of_a_database_that_is_not_there() {
    let repo = Sandbox::unbound();
    repo.fails("admin backup copy --database typo.db").says("no database at typo.db");
    assert!(repo.files().is_empty());
    repo.write("empty.db", "");
    repo.fails("admin backup copy --database empty.db").says("holds no library");
    assert!(!repo.has("copy"));
}

#[test]
fn a_publish_says_where_it_arrives_and_where_a_pin_holds_it_back() {
    let repo = Sandbox::project();
    repo.add("rule", "testing", "One.\n", "--pack quality");
    let other = repo.at("../other");
    other.ok("project use blog");
    other.add("rule", "testing", "Two.\n", "--pin 1").says("v2, for shop");
    other.add("rule", "testing", "Three.\n", "").says("pinned rows do not get v3").says("--pin 3");
    repo.ok("harness publish testing --no-pack");
    assert!(repo.json("harness show testing")["pack"].is_null());
}

#[test]
fn why_and_hints_speak_of_this_checkouts_harnesses() {
    let repo = Sandbox::project();
    repo.write("flicker.toml", "project = \"shop\"\nharnesses = [\"cc\", \"pi\"]\n");
    repo.add("agent", "reviewer", crate::AGENT, "");
    repo.ok("harness why reviewer").says("applies to shop in cc\n").says("unprojected for pi").omits("codex");
    repo.ok("harness sync");
    repo.fails("harness sync --check --add-harness codex").says("harness sync --add-harness codex");
    repo.run("sync").exits(2).says("harness sync");
    repo.run(&format!("harness install skill {} --name x", repo.skill_source("y", "z"))).exits(2).says("frontmatter");
}

#[test]
fn hidden_text_is_reported_behind_a_flag_and_over_http() {
    let tags = |word: &str| word.chars().filter_map(|c| char::from_u32(0xe0000 + u32::from(c))).collect::<String>();
    let team = Team::on_sqlite();
    let warnings = |name: &str, word: &str| {
        let body = format!("\u{1f3f4}{}\u{e007f}", tags(word));
        let entry = serde_json::json!({"kind": "rule", "name": name, "body": body}).to_string();
        team.http("POST", "/agent-config/entries", &team.key, &entry).json()["outcomes"][0]["warnings"].to_string()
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
