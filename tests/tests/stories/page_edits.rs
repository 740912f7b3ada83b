//! A form changes only what the person changed, against what they saw, and loses nothing.

use flicker_tests::{Sandbox, Team};

use crate::forms::{ASSIGN, EDITOR, text_of};
use crate::web::Browser;

const STYLE: &str = "/entries/org/rule/style";
const EDIT: &str = "/entries/org/rule/style/edit";
const SKILL: &str = "---\ndescription: Use when asked.\n---\nSteps.\n";

pub(crate) fn team_with_style(flags: &str) -> (Team, Browser, Sandbox) {
    let team = Team::on_sqlite();
    let (manager, repo) = (Browser::join(&team, Team::MANAGER), team.checkout());
    repo.add("rule", "style", "First.\n", flags);
    (team, manager, repo)
}

#[test]
fn an_edit_keeps_the_settings_that_someone_else_changed_even_through_a_conflict() {
    let (_team, manager, repo) = team_with_style("");
    let mine = manager.form(EDIT, EDITOR).with("body", "Mine.\r\n");
    manager
        .form(EDIT, EDITOR)
        .with("pack", "core")
        .with("project_only", "on")
        .submit();
    mine.submit().is(200, "project-only");
    repo.ok("harness list --library --pack core").says("style");

    let mine = manager.form(EDIT, EDITOR).with("body", "Mine again.\r\n");
    let theirs = manager
        .form(EDIT, EDITOR)
        .with("body", "Theirs.\r\n")
        .with("pack", "other");
    theirs.unticked("project_only").submit();
    let conflict = mine.send();
    conflict.is(409, "+Theirs.");
    let page = text_of(&manager.form_in(EDIT, &conflict, EDITOR).submit());
    assert!(
        page.contains("Mine again.") && page.contains("Pack other"),
        "{page}"
    );
    assert!(!page.contains("project-only"));
}

#[test]
fn an_entry_that_is_deleted_or_made_anew_during_an_edit_is_a_conflict_that_keeps_the_text() {
    let (_team, manager, repo) = team_with_style("--no-assign");
    let mine = manager.form(EDIT, EDITOR).with("body", "Mine.");
    let note = manager
        .form(STYLE, "value=\"note\"")
        .with("body", "A long note.");
    let delete = manager.form(STYLE, "value=\"delete\"");
    repo.ok("harness delete style");
    let deleted = mine.send();
    deleted.is(409, "It has been deleted");
    note.send().is(404, "A long note.");

    repo.add("rule", "style", "Unrelated.\n", "--no-assign");
    mine.send().is(409, "made anew");
    delete.send().is(409, "someone else");
    let anew = manager.form_in(EDIT, &deleted, EDITOR);
    anew.send().is(409, "+Unrelated.");
    repo.ok("harness delete style");
    anew.submit().is(200, "Mine.");
}

#[test]
fn a_form_survives_the_end_of_a_sign_in_and_an_upload_that_is_too_large() {
    let (team, manager, _repo) = team_with_style("");
    let mine = manager.form(EDIT, EDITOR).with("body", "Two\r\n<lines>.");
    let password = manager
        .form("/account/sign-in", "current")
        .with("current", Team::PASSWORD);
    let sign_out = manager.form("/", "/sign-out");
    manager.post("/sign-out", &[]);
    let late = manager.post_as_is("/sign-out", &sign_out);
    late.is(401, "Your sign-in had already ended");
    assert!(!late.text.contains("Unauthorized"));
    assert!(!password.send().text.contains(Team::PASSWORD));
    let kept = mine.send();
    kept.is(401, "signed out");

    let again = Browser::with_password(&team, Team::MANAGER, Team::PASSWORD, "");
    let manager = Browser::after(&team.server.url, &again);
    let shown = manager.form_in(EDIT, &kept, "Continue").send();
    shown.is(403, "earlier sign-in");
    manager
        .form_in(EDIT, &shown, EDITOR)
        .submit()
        .is(200, "Two\n&#60;lines&#62;.");

    let new = manager
        .form("/new/org/skill", EDITOR)
        .with("note", "Typed.");
    let refused = new.with_file("kit/big.txt", vec![b'x'; 71 << 20]).send();
    refused.is(413, "value=\"Typed.\"");
    refused.is(413, "Pick them again");
}

#[test]
fn picked_files_are_published_or_asked_for_again() {
    let (_team, manager, repo) = team_with_style("");
    let new = "/new/org/skill";
    let upload = |form: crate::forms::Form| {
        form.with_file("kit/SKILL.md", SKILL)
            .with_file("kit/say \"hi\".md", "Hi.")
            .with_file("kit/run", "x")
    };
    let typed = manager
        .form(new, EDITOR)
        .with("name", "Typed Name")
        .with("body", SKILL);
    let refused = upload(typed.with("pack", "bad pack")).send();
    let again = manager.form_in(new, &refused, EDITOR).with("pack", "");
    again.send().is(400, "pick them again");
    let page = text_of(&upload(again).submit());
    assert!(
        page.contains("skill/typed-name") && page.contains("say \"hi\".md"),
        "{page}"
    );

    let edit = "/entries/org/skill/typed-name/edit";
    let mine = manager.form(edit, EDITOR).with("exec.run", "on");
    manager
        .form(edit, EDITOR)
        .with("file.run", "theirs")
        .submit();
    manager.form_in(edit, &mine.send(), EDITOR).submit();
    repo.ok("harness assign typed-name");
    repo.ok("harness sync");
    assert_eq!(repo.read(".claude/skills/typed-name/run"), "theirs");
    assert_ne!(repo.mode(".claude/skills/typed-name/run") & 0o100, 0);
}

#[test]
fn a_state_changes_only_when_the_person_chooses() {
    let (_team, manager, repo) = team_with_style("--draft");
    let state = || repo.json("harness list --library")["entries"][0]["state"].clone();
    let roll_back = || {
        manager
            .form(STYLE, "name=\"from\" value=\"1\"")
            .with("note", "Regretted.")
    };
    manager.form(EDIT, EDITOR).with("body", "Second.").submit();
    roll_back().submit().is(200, "Regretted.");
    assert_eq!(state(), "draft");
    manager.form(EDIT, EDITOR).with("live", "on").submit();
    assert_eq!(state(), "live");

    repo.ok("harness deprecate style");
    manager.form(EDIT, EDITOR).with("body", "Fourth.").submit();
    roll_back().submit().is(200, "Published rule/style v5");
    assert_eq!(state(), "deprecated");
    let compared = manager.get(&format!("{STYLE}?compare=2&version=4"));
    compared.is(200, "-Second.");
    compared.is(200, "+Fourth.");
}

#[test]
fn a_new_entry_takes_nothing_from_one_of_the_same_name_and_text() {
    let (_team, manager, repo) = team_with_style("--pack core");
    let new = manager
        .form("/new/org/rule", EDITOR)
        .with("name", "style")
        .with("body", "First.\r\n");
    new.send().is(409, "there already is a rule/style");
    repo.ok("harness list --library --pack core").says("style");
}

#[test]
fn editing_an_assignment_changes_it_against_what_was_seen() {
    let (_team, manager, repo) = team_with_style("");
    repo.add("rule", "last", "Last.\n", "");
    let policy = "/settings/agents";
    let edit = || manager.form(&manager.link(policy, "Edit rule/style"), ASSIGN);
    edit().with("harness", "codex").submit();
    assert_eq!(manager.text(policy).matches("rule style").count(), 1);
    assert!(
        manager
            .text("/order?in=project/shop")
            .contains("1 style Down 2 last")
    );

    let (stale, remove) = (
        edit().with("pin", "1"),
        manager.form(policy, "Remove rule/style"),
    );
    repo.ok("harness assign style --harness codex --enforced");
    stale.send().is(409, "someone else has changed");
    remove.send().is(409, "enforced");
    edit().with("where", "org").submit();
    let listed = manager.text(policy);
    assert!(
        listed.contains("rule style Org-wide enforced codex only"),
        "{listed}"
    );
    assert_eq!(listed.matches("rule style").count(), 1);
}

#[test]
fn assigning_again_shows_the_terms_that_there_are() {
    let (team, manager, repo) = team_with_style("--org-wide --enforced");
    let policy = "/settings/agents";
    let offered = manager.form(&manager.link(STYLE, "Assign it"), ASSIGN);
    assert_eq!(offered.fields["enforced"], "on");
    offered.submit().is(200, "already assigned");
    offered.with("where", "project/shop").submit();
    let blank = manager.form(policy, ASSIGN).with("entry", "style");
    blank.send().is(409, "there already is the assignment");
    assert_eq!(manager.text(policy).matches("enforced Edit").count(), 2);

    repo.add("rule", "wide", "Wide.\n", "--org-wide");
    repo.ok("project set aardvark");
    let member = Browser::join(&team, Team::MEMBER);
    let own = member.link("/projects/shop/agents", "Override rule/wide");
    let pinned = member.form(&own, ASSIGN).with("pin", "1").submit();
    pinned.is(200, "project shop, pinned to v1");
    pinned.is(200, "moves up among the project");
    let form = member.form(&member.link("/entries/org/rule/wide", "Assign it"), ASSIGN);
    assert_eq!(form.fields["where"], "");
    form.send().is(403, "only a manager");
}

#[test]
fn members_are_offered_only_what_they_may_do_and_a_former_manager_lands_at_home() {
    let (team, manager, repo) = team_with_style("--org-wide --enforced");
    repo.add("rule", "free", "Free.\n", "");
    repo.add("mcp", "tracker", crate::SERVER, "");
    let member = Browser::join(&team, Team::MEMBER);
    for (entry, may_change) in [
        ("rule/style", false),
        ("mcp/tracker", false),
        ("rule/free", true),
    ] {
        let page = member.text(&format!("/entries/org/{entry}"));
        assert_eq!(page.contains("Deprecate"), may_change, "{page}");
        assert!(!page.contains("Revoke"));
    }
    assert!(
        !member
            .get("/projects/shop/agents")
            .text
            .contains("Override rule/style")
    );
    assert!(!member.text("/projects/shop/settings").contains("Rename"));

    team.admin
        .ok("admin member add acme member@example.com --role manager");
    let own = manager
        .form("/settings/members", "The role of manager@")
        .with("role", "member");
    own.submit().is(200, "<title>Home");
}

#[test]
fn a_typed_script_is_executable() {
    let (_team, manager, repo) = team_with_style("");
    repo.skill("review", "asked", "");
    let form = manager.form("/entries/org/skill/review/edit", EDITOR);
    form.with("new_path", "check.sh")
        .with("new_text", "#!/bin/sh\r\ntrue\r\n")
        .submit();
    repo.ok("sync");
    assert_ne!(repo.mode(".agents/skills/review/check.sh") & 0o100, 0);
}
