//! An approval applies what its reviewer saw, or nothing.

use flicker_domain::library::Library;
use flicker_domain::model::Owner;
use flicker_tests::contract::publish;
use flicker_tests::{Sandbox, Team};
use serde_json::json;

const HIDDEN: &str = "Be\u{200b} brief.\n";

/// A manager's checkout, and the same with a key in the draft stage.
fn with_drafter(team: &Team) -> (Sandbox, Sandbox) {
    let repo = team.checkout();
    let drafter = repo.with("FLICKER_API_KEY", &team.draft_key());
    (repo, drafter)
}

#[test]
fn what_a_proposal_left_unchanged_is_not_replayed() {
    let team = Team::on_sqlite();
    let (repo, drafter) = with_drafter(&team);
    let publish_all = "harness skill publish ../source --all";
    let a = repo.skill_source("a", "first");
    repo.skill_source("b", "first");
    repo.ok(publish_all);
    repo.skill_source("b", "proposed");
    drafter.ok(publish_all);
    repo.skill_source("a", "fixed");
    repo.ok(&format!("harness skill publish {a}"));

    repo.ok("harness proposal approve 1").omits("skill/a");
    repo.ok("harness show a").says("fixed");
    repo.ok("harness show b").says("proposed");
}

#[test]
fn a_proposal_is_out_of_date_once_it_would_do_something_else() {
    let team = Team::on_sqlite();
    let (repo, drafter) = with_drafter(&team);
    for name in ["edited", "deleted", "packed"] {
        let flags = if name == "packed" { "--pack core" } else { "" };
        repo.add("rule", name, "First.\n", &format!("--no-assign {flags}"));
    }
    drafter.add("rule", "edited", "Proposed.\n", "--no-assign");
    drafter.ok("harness delete deleted");
    drafter.ok("harness assign --pack core");
    for name in ["edited", "deleted"] {
        repo.ok(&format!("harness delete {name}"));
        repo.add("rule", name, "Unrelated.\n", "--no-assign");
    }
    repo.add("rule", "later", "Unseen.\n", "--no-assign --pack core");

    repo.fails("harness proposal approve 1").says("out of date");
    repo.fails("harness proposal approve 2").says("out of date");
    repo.fails("harness proposal approve 3")
        .says("out of date")
        .says("rule/later");
    repo.ok("harness show edited").says("Unrelated.");
    repo.ok("harness show deleted").says("Unrelated.");
    repo.ok("harness list").omits("packed");
}

#[test]
fn a_proposal_that_publishes_nothing_is_tied_to_the_content_that_it_would_spread() {
    let team = Team::on_sqlite();
    let (repo, drafter) = with_drafter(&team);
    let add = |name: &str, text: &str, flags: &str| {
        repo.ok(&format!("harness delete {name}"));
        repo.add("rule", name, text, &format!("--no-assign {flags}"));
    };
    let add_all = |text: &str, in_pack: &str| {
        add("assigned", text, "");
        add("drafted", text, "--draft");
        add(in_pack, text, "--pack kit");
    };
    add_all("Seen.\n", "first");
    let assign = "harness assign assigned --org-wide";
    for line in [
        assign,
        "harness publish drafted",
        "harness assign --pack kit --live",
    ] {
        drafter.ok(line);
    }
    repo.ok("harness proposal show 3 --full").says("rule/first");
    repo.ok("harness delete first");
    add_all("Unseen.\n", "second");
    for id in 1..=3 {
        repo.fails(&format!("harness proposal approve {id}"))
            .says("out of date");
    }
    drafter.ok(assign).says("proposal 4");
    repo.ok("harness proposal approve 4");
}

#[test]
fn a_proposal_shows_all_that_it_does_with_its_authors_warnings() {
    let team = Team::on_sqlite();
    let (repo, drafter) = with_drafter(&team);
    let show = |id: u32| repo.ok(&format!("harness proposal show {id} --full"));
    repo.add("rule", "style", "Be brief.\n", "--org-wide --enforced");
    let key = &drafter.variables["FLICKER_API_KEY"];
    let propose = |change| {
        let body = json!({"changes": [change]}).to_string();
        team.http("POST", "/agent-config/changes", key, &body)
            .is(200, "proposed");
    };

    let body = format!("{} The end.", "Words. ".repeat(40));
    propose(json!({"add_note": {"entry": "style", "kind": "runbook", "body": body}}));
    show(1).says("The end.");
    propose(json!({"amend": {"entry": "style", "pack": "core", "project_only": true}}));
    show(2).says("now in pack core").says("now project-only");
    propose(json!({"assign": {"subject": {"entry": "style"}, "terms": {}}}));
    show(3).says("in place of").says("enforced");
    propose(json!({"assign": {"subject": {"entry": "style"}, "project": "shop"}}));
    show(4).says("Warning").says("enforced");
    drafter.add("rule", "new", HIDDEN, "--pack core --no-assign");
    show(5)
        .says("rule/new is in pack core")
        .says("hidden-unicode");
    repo.ok("harness proposal approve 5");
}

#[test]
fn the_same_write_is_one_proposal_and_a_revoked_key_is_a_warning() {
    let team = Team::on_sqlite();
    let (repo, drafter) = with_drafter(&team);
    for text in ["One.\n", "One.\n", "Two.\n"] {
        drafter.add("rule", "style", text, "");
    }
    assert_eq!(
        repo.json("harness proposal list")["proposals"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    team.admin.ok(&format!(
        "admin revoke {}",
        drafter.variables["FLICKER_API_KEY"]
    ));
    repo.ok("harness proposal list --full")
        .says("has been revoked");
    repo.ok("harness proposal show 1").says("has been revoked");
    repo.ok("harness proposal approve 1")
        .says("has been revoked");
}

#[tokio::test]
async fn every_way_in_is_linted_once() {
    let team = Team::on_sqlite();
    let client = team.library();
    let applied = client
        .apply(Owner::Org, vec![publish("rule/a", HIDDEN)])
        .await;
    assert!(applied.unwrap().outcomes[0].warnings[0].contains("hidden-unicode"));
    let file = json!({"path": "RULE.md", "content": "QmXigIsgYnJpZWYuCg=="});
    let change = json!({"publish": {"key": "rule/b", "files": [file]}});
    for (path, change) in [
        ("/agent-config/changes", change.clone()),
        ("/fleet/changes", json!({"change": change})),
    ] {
        let answer = team.http(
            "POST",
            path,
            &team.key,
            &json!({"changes": [change]}).to_string(),
        );
        assert_eq!(
            answer.text.matches("hidden-unicode").count(),
            1,
            "{}",
            answer.text
        );
    }

    let repo = team.checkout();
    repo.write("../rule.md", HIDDEN);
    let warnings = |name: &str| {
        repo.json(&format!("harness rule add {name} ../rule.md"))
            .to_string()
    };
    assert_eq!(warnings("c").matches("hidden-unicode").count(), 1);
    let settings = repo.read("flicker.toml") + "lint_off = [\"hidden-unicode\"]\n";
    repo.write("flicker.toml", settings);
    assert_eq!(warnings("d").matches("hidden-unicode").count(), 0);
}
