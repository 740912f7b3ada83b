//! Ways in which something of one's own could reach the org, or be lost.

use flicker_tests::{Run, Sandbox, Team};

#[test]
fn what_git_ignores_in_a_skills_folder_is_not_published() {
    let repo = Sandbox::project();
    repo.write(".gitignore", "*.secret\ncache/\n/mine/\n");
    for folder in ["skills/review", "mine/review", "../outside/review"] {
        repo.write(
            &format!("{folder}/SKILL.md"),
            "---\ndescription: Use when asked.\n---\nSteps.\n",
        );
        for file in [".env", ".env.example", "notes.secret", "cache/a"] {
            repo.write(&format!("{folder}/{file}"), "A=b\n");
        }
    }
    let published = |folder: &str, left_out: &str| {
        repo.ok(&format!("harness skill publish {folder}"))
            .says(&format!("any .env file: {left_out}\n"));
        repo.json("harness show review")["files"].to_string()
    };
    assert_eq!(
        published("skills/review", ".env, cache, notes.secret"),
        r#"[".env.example","SKILL.md"]"#
    );
    for folder in ["mine/review", "../outside/review"] {
        assert_eq!(
            published(folder, ".env"),
            r#"[".env.example","SKILL.md","cache/a","notes.secret"]"#
        );
    }
}

#[test]
fn personal_files_stay_ignored_when_their_record_is_deleted() {
    let repo = Sandbox::project();
    repo.add("rule", "terse", "Be terse.\n", "--personal");
    repo.add("mcp", "mine", crate::SERVER, "--personal");
    repo.ok("harness sync --personal");
    repo.commit();
    repo.remove(".flicker-agent");
    repo.remove(".git/flicker");
    repo.ok("harness sync")
        .says("stay ignored")
        .says("AGENTS.override.md");
    assert_eq!(repo.git("status --porcelain"), "");
    repo.ok("harness sync --check");
    repo.ok("harness doctor")
        .says("stay ignored")
        .omits("no personal file");
    repo.ok("harness sync --personal").omits("stay ignored");
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn a_hint_about_a_personal_file_never_publishes_it_to_the_org_or_under_another_name() {
    let repo = Sandbox::project();
    repo.write("AGENTS.override.md", "My notes.\n");
    repo.add("rule", "terse", "Be terse.\n", "--personal");
    repo.fails("harness sync --personal")
        .says("rule add NAME FILE --personal");
    repo.remove("AGENTS.override.md");

    repo.skill("review", "the org asks", "");
    repo.skill("review", "I ask", "--personal");
    repo.edit(
        ".claude/skills/review-personal/SKILL.md",
        "The steps",
        "My steps",
    );
    repo.fails("harness sync --personal")
        .says("skill publish DIR --personal")
        .omits("publish .claude");
}

#[test]
fn a_bare_update_reads_no_path_that_someone_else_named() {
    let team = Team::on_sqlite();
    let mine = team.checkout();
    let theirs = mine.with(
        "FLICKER_API_KEY",
        &team.admin.ok("admin key create acme").out(),
    );
    mine.write("../notes.md", "Harmless.\n");
    theirs.ok("harness rule add notes ../notes.md");
    mine.write("../notes.md", "Private.\n");
    mine.fails("harness update")
        .says("someone else named")
        .says("harness update rule/notes");
    mine.fails("harness outdated")
        .says("1 not checked")
        .omits("Private");
    mine.ok("harness show notes").says("Harmless");
    mine.ok("harness update notes");
    mine.write("../notes.md", "Later.\n");
    mine.ok("harness update").says("v3");

    mine.write("../moved.md", "Later.\n");
    theirs
        .ok("harness rule add notes ../moved.md")
        .says("its source is now path:");
}

#[test]
fn a_key_that_asks_to_write_as_a_person_never_writes_as_the_org() {
    let team = Team::on_sqlite();
    let post = |body: &str| {
        team.http(
            "POST",
            "/agent-config/changes?view=personal",
            &team.key,
            body,
        )
        .status
    };
    assert_eq!(post(r#"{"changes": [{"add_project": "other"}]}"#), 403);
    assert_eq!(
        post(r#"{"view": "org", "changes": [{"add_project": "other"}]}"#),
        400
    );
}

#[test]
fn storing_a_credential_destroys_no_other() {
    let (team, repo) = (Team::on_sqlite(), Sandbox::unbound());
    repo.ok(&format!(
        "auth login {} --server {}",
        team.key, team.server.url
    ));
    let other_name = team.server.url.replace("127.0.0.1", "localhost");
    repo.ok(&format!(
        "auth user {} --server {other_name}",
        team.token(Team::MEMBER)
    ))
    .says("acme@old1");
    repo.ok("auth whoami --org acme@old1").says("flk_live_");
    repo.ok("auth logout --org acme@old1");
    repo.ok("auth list").says("flk_usr_").omits("flk_live_");
}

#[test]
fn a_secret_that_cannot_be_printed_is_a_failure() {
    let full = std::fs::File::create("/dev/full").unwrap();
    Run::of(
        Sandbox::project()
            .command("admin key create local")
            .stdout(full),
    )
    .exits(1)
    .says("cannot write the output");
}
