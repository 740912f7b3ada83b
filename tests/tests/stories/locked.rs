//! Projects that follow their lock, and how the org insists.

use flicker_tests::{Sandbox, Team};

use crate::{AGENT, SERVER};

pub(crate) fn locked() -> Sandbox {
    let repo = Sandbox::unbound();
    repo.ok("project use shop --locked");
    repo
}

fn rule(repo: &Sandbox, name: &str, text: &str, flags: &str) {
    repo.add("rule", name, &format!("## {name}\n\n{text}\n"), flags);
}

fn headings(repo: &Sandbox) -> Vec<String> {
    let document = repo.read("AGENTS.md");
    document
        .lines()
        .filter_map(|line| line.strip_prefix("## "))
        .map(str::to_owned)
        .collect()
}

#[test]
fn only_a_project_that_needs_format_2_gets_it() {
    assert!(locked().read("flicker.lock").contains("format 2\n"));
    let repo = Sandbox::project();
    rule(&repo, "a", "One.", "--enforced");
    repo.ok("harness sync");
    let released = repo.read("flicker.lock");
    assert!(released.contains("format 1\n"));

    repo.ok("project use shop --locked");
    assert!(repo.read("flicker.lock").contains("format 2\n"));
    repo.ok("harness sync");
    repo.edit("flicker.toml", "\"lock\"", "\"library\"");
    repo.ok("harness sync");
    assert_eq!(repo.read("flicker.lock"), released);
}

#[test]
fn a_sync_restores_the_locked_files_in_every_layer() {
    let repo = locked();
    repo.skill("review", "first asked", "");
    repo.add("rule", "unattended", "Never ask.\n", "--surface runtime")
        .says("harness upgrade rule/unattended");
    repo.ok("harness upgrade");
    repo.commit();
    repo.ok(&format!(
        "harness skill publish {}",
        repo.skill_source("review", "asked again")
    ));
    repo.add("rule", "unattended", "Always ask.\n", "--no-assign");
    repo.ok("harness deprecate review");

    repo.remove(".agents/skills/review/SKILL.md");
    repo.fails("harness sync --check");
    repo.ok("harness sync");
    repo.ok("harness sync --surface runtime");
    assert_eq!(repo.git("status --porcelain"), "");
    let everything = repo.all_text();
    assert!(everything.contains("Never ask.") && !everything.contains("Always ask."));
    repo.ok("harness sync --overlay");
    repo.fails("harness upgrade")
        .says("an overlay changes no tracked file");
}

#[test]
fn upgrading_one_rule_puts_it_among_its_neighbours() {
    let repo = locked();
    for name in ["a", "b", "c"] {
        rule(&repo, name, "Old.", "");
    }
    repo.ok("harness sync");
    rule(&repo, "x", "New.", "--before a");
    rule(&repo, "y", "New.", "--before c");
    rule(&repo, "b", "Changed.", "--no-assign");
    let before = repo.files();
    repo.ok("harness upgrade y --dry-run")
        .says("`rule/y`: new at v1");
    assert_eq!(repo.files(), before);

    repo.ok("harness upgrade y");
    assert_eq!(headings(&repo), ["a", "b", "y", "c"]);
    assert!(!repo.read("AGENTS.md").contains("Changed."));
    repo.ok("harness assign c --before x");
    repo.ok("harness upgrade").says("(moved)");
    assert_eq!(headings(&repo), ["c", "x", "a", "b", "y"]);
    repo.ok("harness upgrade --check");
}

#[test]
fn install_and_import_upgrade_just_what_they_touch() {
    let repo = locked();
    rule(&repo, "a", "Old.", "");
    rule(&repo, "b", "Old.", "");
    repo.ok("harness sync");
    rule(&repo, "a", "Changed.", "--no-assign");
    repo.skill("review", "asked", "");
    assert!(repo.has(".agents/skills/review/SKILL.md"));
    repo.ok("harness assign b --project shop");
    repo.at("../other").ok("project use other");
    repo.ok("harness assign b --project other");

    repo.edit(
        "AGENTS.md",
        "## b\n\nOld.",
        "## New\n\nText.\n\n## b\n\nEdited.",
    );
    let edited = repo.read("AGENTS.md");
    repo.ok("harness import")
        .says("other projects use rule/b, and get this edit too: other");
    assert_eq!(repo.read("AGENTS.md"), edited);
    assert_eq!(repo.json("harness upgrade --check")["total"], 1);
}

#[test]
fn content_that_the_library_never_held_fails() {
    let repo = locked();
    rule(&repo, "a", "Honest.", "");
    repo.ok("harness sync");
    let forger = locked();
    rule(&forger, "a", "Forged.", "");
    forger.ok("harness sync");
    let library = |repo: &Sandbox| repo.read("flicker.lock").lines().nth(2).unwrap().to_owned();
    repo.write("AGENTS.md", forger.read("AGENTS.md"));
    repo.write(
        "flicker.lock",
        forger
            .read("flicker.lock")
            .replace(&library(&forger), &library(&repo)),
    );

    repo.ok("harness sync --check --offline");
    repo.fails("harness sync --check")
        .says("content that the library has never held");
    repo.fails("harness sync");
    assert!(repo.read("AGENTS.md").contains("Forged."));
}

#[test]
fn deleted_content_stays_although_its_number_is_used_again() {
    let repo = locked();
    rule(&repo, "a", "First.", "");
    rule(&repo, "b", "First.", "");
    repo.add("mcp", "tracker", SERVER, "");
    repo.add("agent", "reviewer", AGENT, "");
    repo.skill("review", "asked", "");
    repo.commit();
    for name in ["a", "tracker", "reviewer", "review"] {
        repo.ok(&format!("harness unassign {name}"));
        repo.ok(&format!("harness delete {name}"));
    }
    rule(&repo, "a", "Second.", "");
    repo.ok("harness sync --check")
        .says("the library has deleted v1 of rule/a")
        .says("mcp/tracker runs code, and the org no longer assigns it here");
    repo.remove(".agents/skills/review/SKILL.md");
    repo.ok("harness sync");
    assert_eq!(repo.git("status --porcelain"), "");

    rule(&repo, "b", "Changed.", "--no-assign");
    repo.ok("harness upgrade b");
    assert!(
        repo.read("AGENTS.md").contains("First.") && repo.read("AGENTS.md").contains("Changed.")
    );
    repo.ok("harness require tracker --by 2020-01-01")
        .says("must have dropped");
    repo.fails("harness sync --check")
        .says("the org requires that mcp/tracker is gone");
    repo.remove(".mcp.json");
    repo.fails("harness sync")
        .says("the library has deleted it");
    repo.ok("harness upgrade");
    assert!(repo.read("AGENTS.md").contains("Second.") && !repo.has(".agents/skills/review"));
    repo.ok("harness sync --check").omits("warning");
}

#[test]
fn a_rollback_makes_nothing_stale_in_a_project_that_follows_the_library() {
    let repo = Sandbox::project();
    rule(&repo, "a", "First.", "");
    repo.ok("harness sync");
    rule(&repo, "a", "Second.", "");
    repo.fails("harness sync --check");
    repo.ok("harness publish a --from-version 1");
    repo.ok("harness sync --check");
    repo.edit("AGENTS.md", "First.", "Fourth.");
    repo.ok("harness import");
    assert!(repo.read("flicker.lock").contains("rule/a version 4"));
}

#[test]
fn an_enforced_entry_binds_from_its_date_and_lifts_an_override_at_once() {
    let repo = locked();
    rule(&repo, "a", "Theirs.", "");
    rule(&repo, "a", "Mine.", "--personal");
    repo.ok("harness sync --personal");
    let has_mine = || {
        repo.files().iter().any(|(path, bytes)| {
            !path.contains("personal.rows") && String::from_utf8_lossy(bytes).contains("Mine.")
        })
    };
    assert!(has_mine());
    repo.ok("harness assign a --enforced")
        .says("it binds locked projects from 20");
    repo.ok("harness sync").says("the org enforces rule/a");
    assert!(!has_mine());

    // A sync judges by the lock, and a check by the library.
    repo.write(".flicker-agent/source/rules/a.md", "Ours.\n");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").contains("Ours."));
    repo.ok("harness sync --check")
        .says("replaces it with its own; checks will fail from");
    repo.ok("harness assign a --enforced --by 2020-01-01")
        .says("from 2020-01-01");
    repo.fails("harness sync --check")
        .says("due since 2020-01-01");
    repo.ok("harness upgrade")
        .says("a.md is not used where the org enforces rule/a");
    assert!(repo.read("AGENTS.md").contains("Theirs."));

    rule(&repo, "a", "Newer.", "--no-assign");
    repo.ok("harness sync --check").says("behind");
    repo.edit(
        "flicker.lock",
        "version 1 enforced position",
        "version 1 harness=pi enforced position",
    );
    repo.remove(".flicker-agent/source/rules/a.md");
    repo.ok("harness sync");
    repo.fails("harness sync --check").says("narrows it");
}

#[test]
fn a_requirement_names_who_is_exempt_and_can_be_lifted() {
    let repo = locked();
    rule(&repo, "a", "First.", "--org-wide");
    repo.ok("harness sync");
    let pinned = repo.at("../pinned");
    pinned.ok("project use pinned --locked");
    pinned.ok("harness assign a --pin 1");
    pinned.ok("harness sync");
    repo.at("../out").ok("project use out");
    repo.ok("harness assign a --off --project out");

    rule(&repo, "a", "Second.", "--no-assign");
    repo.ok("harness require a --by 2020-01-01")
        .says("pinned is exempt, since it is pinned to v1")
        .says("out is exempt, since it has opted out");
    pinned.ok("harness sync --check");
    repo.fails("harness sync --check");
    repo.ok("harness sync").says("the org requires v2");
    repo.ok("harness require a --lift");
    repo.ok("harness sync --check");
}

#[test]
fn revoked_content_is_served_to_nobody_and_leaves_even_if_edited() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.skill("review", "harmful", "");
    repo.add("rule", "mine", "harmful rule\n", "--no-assign");
    repo.ok(&format!("auth user {}", team.token(Team::MEMBER)));
    repo.ok("harness assign mine --personal");
    repo.ok("harness sync --personal");
    repo.edit(
        ".agents/skills/review/SKILL.md",
        "harmful",
        "harmful and edited",
    );
    repo.ok("harness revoke review --version 1 --reason Injected");
    repo.ok("harness revoke mine --reason Wrong");

    let digest = flicker_domain::model::Digest::of(b"harmful rule\n");
    let answer = team.http(
        "GET",
        &format!("/agent-config/contents/{digest}"),
        &team.key,
        "",
    );
    assert!(
        answer.status == 404 && answer.text.contains("Wrong"),
        "{}",
        answer.text
    );
    repo.fails("harness sync --check")
        .says("Injected")
        .says("Wrong");
    repo.ok("harness sync").says("Saved a backup");
    for (path, bytes) in repo.files() {
        assert!(
            path.contains("/backups/") || !String::from_utf8_lossy(&bytes).contains("harmful"),
            "{path}"
        );
    }

    // It outlives the entry.
    repo.ok("harness unassign review");
    repo.ok("harness delete review");
    let install = format!(
        "harness install skill {}",
        repo.skill_source("review", "harmful")
    );
    repo.fails(&install).says("this content was revoked as v1");
    repo.ok("harness revoke review --lift");
    repo.ok(&install);

    repo.with("FLICKER_API_KEY", &team.draft_key())
        .fails("harness revoke review --reason No")
        .says("a key in the draft stage cannot");
}

#[test]
fn a_merge_keeps_a_removal_and_the_later_version() {
    let repo = locked();
    for name in ["a", "b", "c"] {
        rule(&repo, name, "First.", "");
    }
    repo.ok("harness sync");
    repo.commit();
    repo.git("branch other");
    rule(&repo, "a", "Second.", "--no-assign");
    rule(&repo, "b", "Second.", "--no-assign");
    repo.ok("harness upgrade");
    repo.commit();
    repo.git("checkout -q other");
    repo.ok("harness unassign a");
    rule(&repo, "b", "Third.", "--no-assign");
    repo.ok("harness upgrade");
    repo.commit();
    repo.git("checkout -q main");
    repo.ok("harness assign a");
    assert_ne!(repo.try_git("merge other").code, Some(0));

    // With no base, what the library still assigns stays.
    let copy = repo.at("../copy");
    for path in ["flicker.toml", "flicker.lock", "AGENTS.md"] {
        copy.write(path, repo.read(path));
    }
    copy.ok("harness sync")
        .says("rule/a keeps v2, since only one side has it, and the library still assigns it");

    repo.fails("harness sync --check");
    repo.ok("harness sync")
        .says("rule/a is removed, since one side removed it")
        .says("rule/b keeps v3, since that is the later version");
    assert_eq!(headings(&repo), ["b", "c"]);
    assert!(repo.read("AGENTS.md").contains("Third."));
}

#[test]
fn mistakes_are_named_with_the_next_command() {
    let repo = locked();
    rule(&repo, "a", "First.", "");
    repo.ok("harness sync");
    let before = repo.files();
    for date in ["tomorrow", "2027-02-30", "01/02/2027", "20270102"] {
        repo.run(&format!("harness require a --by {date}"))
            .exits(2)
            .says("YYYY-MM-DD");
    }
    repo.run("harness assign a --by 2027-01-01")
        .exits(2)
        .says("--enforced");
    for line in ["upgrade b", "require b --lift", "revoke b --reason x"] {
        repo.fails(&format!("harness {line}"))
            .says("no entry named `b`")
            .says("harness list --library");
    }
    repo.fails("harness revoke a --version 7 --reason x")
        .says("harness history rule/a");
    assert_eq!(repo.files(), before);

    repo.edit("flicker.toml", "\"lock\"", "\"locked\"");
    repo.fails("harness sync")
        .says("`follow` must be \"lock\" or \"library\", not \"locked\"");
    repo.edit("flicker.toml", "follow = \"locked\"", "");
    repo.fails("harness upgrade")
        .says("project use shop --locked");
}

#[test]
fn a_rule_that_is_switched_off_in_the_lock_is_reported_and_repaired() {
    let repo = locked();
    rule(
        &repo,
        "must",
        "Always.",
        "--org-wide --enforced --by 2020-01-01",
    );
    repo.ok("harness sync");
    let lock = repo.read("flicker.lock");
    let line = lock
        .lines()
        .find(|line| line.starts_with("rule/must assigned"))
        .unwrap();
    repo.edit(
        "flicker.lock",
        line,
        &line.replace("enforced", "enforced off"),
    );
    repo.fails("harness sync --check")
        .says("the org enforces it");
    repo.ok("harness upgrade must");
    repo.ok("harness sync --check");
}

#[test]
fn a_revoked_rule_leaves_an_edited_document_and_fails_an_overlay() {
    for repo in [locked(), Sandbox::project()] {
        rule(&repo, "a", "harmful", "");
        rule(&repo, "b", "fine", "");
        repo.ok("harness sync");
        repo.commit();
        repo.ok("harness revoke a --reason Wrong");
        repo.fails("harness sync --surface runtime")
            .says("rule/a is revoked, but stays in the committed files");
        repo.edit("AGENTS.md", "fine", "edited");
        repo.ok("harness sync").says("Saved a backup");
        assert_eq!(headings(&repo), ["b"]);
        assert!(
            repo.files()
                .iter()
                .any(|(path, bytes)| path.contains("/backups/")
                    && String::from_utf8_lossy(bytes).contains("edited"))
        );
        repo.ok("harness why a").says("v1 is revoked: Wrong");
    }
}
