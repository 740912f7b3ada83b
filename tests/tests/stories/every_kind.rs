//! Commands, hooks, permissions and scoped rules, through each feature that the other kinds have.

use std::collections::BTreeMap;

use flicker_domain::checkout::ImportOptions;
use flicker_domain::model::KindSet;
use flicker_tests::{Sandbox, conformance, write_hand_made_config};

use crate::generated_hooks::{CLAUDE, commands, fire, guard, project, shell_call};
use crate::hooks::hook;

fn add_one_of_each(repo: &Sandbox, flags: &str) {
    repo.write(
        "../check/hooks.json",
        hook("Stop", "", "${HOOK_DIR}/check.sh"),
    );
    repo.write("../check/check.sh", "#!/bin/sh\necho checked\n");
    repo.ok(&format!("harness hook add check ../check {flags}"));
    repo.ok(&format!(
        "harness permission add safe --deny 'Bash(rm *)' {flags}"
    ));
    repo.add(
        "command",
        "review",
        "---\ndescription: Review\n---\nReview $ARGUMENTS.\n",
        flags,
    );
    repo.add(
        "rule",
        "api",
        "Use tabs.\n",
        &format!("--paths 'src/**' {flags}"),
    );
}

#[track_caller]
fn check_one_of_each(repo: &Sandbox) {
    fire(repo, &guard(repo, CLAUDE), shell_call(repo, "rm a")).exits(2);
    fire(repo, &commands(repo, CLAUDE, "Stop")[0], "{}")
        .exits(0)
        .says("checked");
    assert!(repo.has(".pi/prompts/review.md") && repo.has(".claude/rules/flicker.api.md"));
}

fn output(repo: &Sandbox) -> BTreeMap<String, String> {
    let is_output =
        |path: &String| !path.starts_with("flicker.") && !path.starts_with(".flicker-agent/local/");
    let files = repo.files().into_iter().filter(|(path, _)| is_output(path));
    files
        .map(|(path, bytes)| (path, String::from_utf8(bytes).unwrap()))
        .collect()
}

#[test]
fn a_lock_is_format_2_only_while_it_names_a_new_kind() {
    let repo = project();
    repo.add("rule", "style", "Be brief.\n", "");
    repo.ok("harness sync");
    let first = repo.read("flicker.lock");
    for (kind, text) in [
        ("command", "Review.\n".to_owned()),
        ("hook", hook("Stop", "", "a")),
    ] {
        repo.add(kind, "new", &text, "");
        repo.ok("harness sync");
        assert!(repo.read("flicker.lock").contains("\nformat 2\n"));
        repo.ok(&format!("harness unassign {kind}/new"));
        repo.ok("harness sync");
        assert_eq!(repo.read("flicker.lock"), first);
    }
}

#[test]
fn they_can_be_the_repositorys_own() {
    let repo = project();
    add_one_of_each(&repo, "--in-repo");
    repo.ok("harness sync");
    check_one_of_each(&repo);
    repo.commit();
    let other = repo.on_another_machine();
    other.ok("harness sync --check --offline");
    other.edit(
        ".flicker-agent/source/hooks/check/check.sh",
        "checked",
        "checked twice",
    );
    other.edit(
        ".flicker-agent/source/permissions/safe.json",
        "rm *)\"",
        "rm *)\", \"Bash(mv *)\"",
    );
    other.fails("harness sync --check --offline");
    other.ok("harness sync --offline");
    fire(&other, &guard(&other, CLAUDE), shell_call(&other, "mv a b")).exits(2);
    fire(&other, &commands(&other, CLAUDE, "Stop")[0], "{}")
        .exits(0)
        .says("twice");
    repo.ok("harness sync --check");
}

#[test]
fn an_offline_sync_keeps_the_librarys_rules_beside_the_repositorys() {
    let repo = project();
    add_one_of_each(&repo, "");
    repo.ok("harness sync");
    let other = repo.on_another_machine();
    other.ok("harness permission add own --deny 'Bash(mv *)' --in-repo");
    other.ok("harness sync --offline");
    check_one_of_each(&other);
    fire(&other, &guard(&other, CLAUDE), shell_call(&other, "mv a b")).exits(2);
    repo.ok("harness sync --check");
}

#[test]
fn a_locked_project_keeps_them_until_it_upgrades() {
    let repo = project();
    repo.ok("project use shop --locked");
    add_one_of_each(&repo, "");
    repo.ok("harness upgrade");
    let before = output(&repo);
    repo.ok("harness permission add safe --deny 'Bash(mv *)'");
    repo.add("hook", "check", &hook("Stop", "", "echo changed"), "");
    repo.remove(".flicker-agent/generated");
    repo.ok("harness sync");
    assert_eq!(output(&repo), before);
    repo.ok("harness upgrade")
        .says("hook/check runs Stop: echo changed");
    fire(&repo, &guard(&repo, CLAUDE), shell_call(&repo, "mv a b")).exits(2);
}

#[test]
fn another_library_rebuilds_them_from_what_was_committed() {
    let repo = project();
    add_one_of_each(&repo, "");
    repo.add("rule", "only", "For Pi.\n", "--harness pi");
    repo.ok("harness sync");
    repo.commit();
    let before = output(&repo);
    let other = repo.on_another_machine();
    other.ok("harness import --rebind");
    let after = output(&other);
    // The rules of one harness are in the order of their assignments.
    for (path, text) in &before {
        let sorted = |text: &str| {
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            lines.sort();
            lines
        };
        assert_eq!(sorted(&after[path]), sorted(text), "{path}");
    }
    assert_eq!(after.len(), before.len());
    other.ok("harness sync --check");
}

#[test]
fn what_is_exported_can_be_added_again() {
    let repo = project();
    add_one_of_each(&repo, "");
    repo.ok("harness sync");
    repo.ok("harness export --out ../exported");
    let exported = repo.at("../exported").root.display().to_string();
    let other = project();
    for (kind, name, path) in [
        ("hook", "check", "hooks/check"),
        ("permission", "safe", "permissions/safe.json"),
        ("command", "review", "commands/review.md"),
        ("rule", "api", "rules/api.md"),
    ] {
        other.ok(&format!("harness {kind} add {name} {exported}/{path}"));
    }
    other.ok("harness sync");
    assert_eq!(output(&other), output(&repo));
}

#[test]
fn they_go_on_working_after_an_eject_and_can_be_adopted_again() {
    let repo = project();
    add_one_of_each(&repo, "");
    repo.ok("harness sync");
    repo.ok("harness eject");
    check_one_of_each(&repo);

    let other = repo.on_another_machine();
    other.ok("project use renamed");
    other
        .ok("harness import --all")
        .omits("flicker.js")
        .omits("`hooks`");
    other.ok("harness sync --check");
    check_one_of_each(&other);
    assert_eq!(commands(&other, CLAUDE, "Stop").len(), 1);
    assert_eq!(commands(&other, CLAUDE, "PreToolUse").len(), 1);
    let all: String = output(&other)
        .into_iter()
        .filter(|(path, _)| path.starts_with(".pi/"))
        .map(|(_, text)| text)
        .collect();
    assert_eq!(all.matches("Use tabs.").count(), 1);
}

#[test]
fn a_hand_made_repository_is_adopted_and_keeps_what_is_the_users() {
    let repo = project();
    write_hand_made_config(&repo);
    repo.commit();
    let before = repo.files();
    repo.ok("harness import --all --dry-run");
    assert_eq!(repo.files(), before);

    repo.ok("harness import --all")
        .says("command/review")
        .says("hook/shop.after-edit")
        .says("permission/shop.cc")
        .says("rule/shop.api")
        .says("rule/shop.web")
        .says("does not manage the rest of `permissions`, `model` for Claude Code")
        .omits("`hooks`")
        .omits(".flicker-agent/generated/run/guard.awk:");
    let settings = repo.read_json(CLAUDE);
    assert_eq!(settings["permissions"]["allow"][0], "Bash");
    assert_eq!(settings["permissions"]["deny"].as_array().unwrap().len(), 2);
    assert_eq!(commands(&repo, CLAUDE, "PostToolUse").len(), 1);
    repo.ok("harness sync --check");

    let adopted = repo.files();
    repo.ok("harness import --all");
    assert_eq!(repo.files(), adopted);
}

#[tokio::test]
async fn a_program_that_knows_only_the_first_kinds_adopts_no_others() {
    let (repo, harnesses) = (project(), flicker::harnesses());
    write_hand_made_config(&repo);
    let settings = repo.read(CLAUDE);
    let library = conformance::new_library(&harnesses)
        .await
        .with_kinds(KindSet::default());
    let checkout = repo.environment().checkout(&harnesses).unwrap();
    let mut options = ImportOptions::default();
    options.all = true;
    let imported = checkout.import(&library, options).await.unwrap();
    assert_eq!(repo.read(CLAUDE), settings);
    assert!(imported.left.iter().any(|left| left.contains("`hooks`")));
}
