//! The pages say what the command line says.

use flicker_domain::library::{Change, Library};
use flicker_domain::model::Owner;
use flicker_tests::{Sandbox, Team};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};

use crate::page_edits::team_with_style;
use crate::seeded;
use crate::waiting::soon;
use crate::web::Browser;

const AGENTS: &str = "/projects/shop/agents";

fn as_manager(team: &Team, repo: &Sandbox) -> Sandbox {
    repo.with("FLICKER_API_KEY", &team.key)
        .with("FLICKER_USER_TOKEN", &team.token(Team::MANAGER))
}

#[track_caller]
pub(crate) fn assert_has(page: &str, texts: &[&str]) {
    for text in texts {
        assert!(page.contains(text), "no {text:?} in: {page}");
    }
}

/// One assignment: an entry, a scope, a target and terms, each as the flags that say so.
fn assignment() -> impl Strategy<Value = String> {
    let one_of = |choices: &'static [&str]| proptest::sample::select(choices);
    (
        one_of(&[
            "rule/a",
            "rule/b",
            "skill/a",
            "mcp/a",
            "agent/reviewer",
            "--pack p",
            "--pack p --live",
        ]),
        one_of(&[
            "",
            "",
            "--org-wide",
            "--group g",
            "--group h",
            "--personal",
            "--personal --everywhere",
        ]),
        one_of(&[
            "",
            "",
            "--harness claude",
            "--harness pi",
            "--surface runtime",
            "--surface operator",
        ]),
        one_of(&["", "", "--off", "--pin 1", "--enforced"]),
    )
        .prop_map(|parts| <[&str; 4]>::from(parts).join(" "))
}

#[test]
fn a_projects_page_agrees_with_the_list_for_every_harness_and_surface() {
    let libraries = (
        proptest::collection::vec(assignment(), 6..14),
        any::<bool>(),
    );
    let config = Config {
        max_shrink_iters: 0,
        ..seeded::config(4)
    };
    let compared = std::cell::Cell::new(0);
    let check = |(assignments, deprecates): (Vec<String>, bool)| {
        let team = Team::on_sqlite();
        let (browser, repo) = (
            Browser::join(&team, Team::MANAGER),
            as_manager(&team, &team.checkout()),
        );
        for (name, text) in [("a", "One."), ("a", "Two."), ("b", "Other.")] {
            repo.add("rule", name, text, "--no-assign --pack p");
        }
        repo.add("rule", "b", "Mine.", "--no-assign --personal");
        repo.add("mcp", "a", crate::SERVER, "--no-assign");
        repo.add("agent", "reviewer", crate::AGENT, "--no-assign");
        repo.ok(&format!(
            "harness skill publish {} --pack p",
            repo.skill_source("a", "asked")
        ));
        repo.ok("project set shop --group g --group h");
        repo.ok("harness assign skill/a");
        for flags in &assignments {
            // Some combinations are refused, such as a person's enforcement.
            let _ = repo.run(&format!("harness assign {flags}"));
        }
        if deprecates {
            repo.ok("harness deprecate rule/a");
        }
        for harness in flicker::harnesses().ids() {
            for (surface, view) in [("operator", "--personal"), ("runtime", "")] {
                let line = format!("harness list --harness {harness} --surface {surface} {view}");
                let listed = repo.json(&line)["entries"].as_array().unwrap().clone();
                let name = |entry: &serde_json::Value| {
                    format!("{}/{} v{}", entry["kind"], entry["name"], entry["version"])
                        .replace('"', "")
                };
                let listed: Vec<_> = listed.iter().map(name).collect();
                let page = browser
                    .get(&format!("{AGENTS}?for={harness}&on={surface}"))
                    .text;
                let shown = page.split("data-applies=\"").skip(1);
                let shown: Vec<_> = shown.map(|rest| rest.split('"').next().unwrap()).collect();
                prop_assert_eq!(&shown, &listed, "{}", line);
                compared.set(compared.get() + shown.len());
            }
        }
        Ok(())
    };
    TestRunner::new(config).run(&libraries, check).unwrap();
    assert!(compared.get() > 0);
}

#[test]
fn personal_config_is_shown_for_what_it_does() {
    let (team, manager, repo) = team_with_style("--org-wide --enforced");
    let repo = as_manager(&team, &repo);
    let mine = "/settings/my-agents";
    repo.add("rule", "own", "Mine.\n", "--personal");
    repo.ok("harness assign own --personal --surface runtime")
        .says("applies nowhere");
    assert_has(&manager.text(mine), &["never applies", "my entry"]);
    assert!(
        !manager
            .text(&format!("{AGENTS}?on=runtime"))
            .contains("rule own")
    );

    repo.ok("harness assign style --personal --off")
        .says("overrules");
    assert_has(&manager.text(mine), &["the org's entry overruled"]);
    repo.ok("harness deprecate style");
    assert!(!manager.text(mine).contains("overruled"));
    repo.ok("harness assign style --personal --off")
        .omits("overrules");
    assert_has(
        &manager.text("/settings/agents"),
        &["rule style deprecated"],
    );

    repo.add("rule", "team", "Ours.\n", "--no-assign");
    repo.ok("project set shop --group backend");
    repo.ok("harness assign team --group backend --enforced");
    repo.ok("harness assign team --personal --off");
    assert_has(
        &manager.text(mine),
        &["rule/team (group backend, enforced)"],
    );

    repo.add("agent", "reviewer", crate::AGENT, "");
    repo.ok("harness assign reviewer --personal --off");
    let page = manager.text(&format!("{AGENTS}?for=claude"));
    assert_has(&page, &["leaks", "Group backend", "is the default budget"]);
}

#[test]
fn an_entrys_page_says_who_gets_and_has_which_version() {
    let (_team, manager, repo) = team_with_style("--org-wide");
    let style = "/entries/org/rule/style";
    repo.ok("project set idle");
    repo.ok("project set pinned");
    repo.ok("harness assign style --project pinned --pin 1");

    assert_has(&manager.text("/"), &["3 of 3 projects were never seen"]);
    repo.sync_and_report();
    assert_has(
        &manager.text("/"),
        &["1 up to date 0 behind 0 overdue 2 never seen"],
    );

    repo.add("rule", "style", "Second.\n", "--no-assign");
    assert_has(&manager.text("/"), &["1 of 3 projects is behind"]);
    assert_has(
        &manager.text(style),
        &[
            "some assignments give v1",
            "1 project behind: has v1, and should have v2 shop",
            "1 project never seen: should have v1 pinned",
        ],
    );
    assert_has(
        &manager.text(&format!("{style}/edit")),
        &["reaches 2 projects"],
    );
    assert_has(
        &manager.text("/settings/agents"),
        &["Org-wide (3 projects)"],
    );
    let behind = manager.text(&manager.link("/", "<span>behind"));
    assert!(behind.contains("shop behind rule/style (v1 to v2)") && !behind.contains("idle"));

    let revoke = manager.form(style, "value=\"revoke\"").with("number", "1");
    revoke.with("reason", "It misleads.").submit();
    manager
        .form(style, "value=\"require\"")
        .with("date", "2099-01-01")
        .submit();
    assert_has(
        &manager.text("/projects/shop/status"),
        &["overdue", "v1 revoked", "2099-01-01"],
    );
    repo.ok("fleet status").says("overdue");
    manager
        .get(&format!("{style}/download?version=1&file=rule.md"))
        .is(404, "revoked");
    manager.form("/mandates", "lift_revocation").submit();
    manager.form(style, "lift_requirement").submit();
    assert_has(
        &manager.text("/mandates"),
        &["Nothing is required or revoked"],
    );
}

#[test]
fn removing_an_assignment_names_only_those_that_still_give_the_entry() {
    let (_team, manager, repo) = team_with_style("--org-wide");
    repo.ok("harness assign style --off");
    let removed = manager
        .form("/settings/agents", "Remove rule/style (every project")
        .submit();
    removed.is(200, "Unassigned rule/style");
    assert!(!removed.text.contains("still applies"));
}

#[test]
fn the_grid_says_what_holds_where_and_whether_the_project_has_it() {
    let (_team, manager, repo) = team_with_style("");
    let grid = || manager.text("/projects/shop/guardrails");
    let hook = r#"{"hooks": {"PreToolUse": [{"matcher": "Read", "hooks": [{"type": "command", "command": "true"}]}]}}"#;
    repo.add("hook", "reads", hook, "");
    repo.ok("harness permission add careful --ask WebSearch");
    repo.ok("harness permission add only-pi --deny WebSearch --harness pi");
    assert_has(
        &grid(),
        &[
            "projectors' claims",
            "own entries",
            "reads v1 never seen Claude Code holds Codex no",
            "Codex: it has no Read tool",
            "careful v1 never seen Claude Code holds Codex in part Pi holds",
            "it cannot ask about WebSearch",
            "Codex not aimed here Pi holds",
        ],
    );
    repo.sync_and_report();
    repo.ok("harness permission add careful --ask WebFetch");
    assert_has(
        &grid(),
        &[
            "reads v1 in the last lock seen",
            "careful v2 waiting for an upgrade",
            "Gemini CLI not synced here",
        ],
    );
}

#[test]
fn an_open_proposal_is_not_worded_as_done() {
    let (team, manager, repo) = team_with_style("");
    repo.with("FLICKER_API_KEY", &team.draft_key())
        .add("rule", "new", "Be\u{200b} brief.\n", "");
    for path in ["/", "/proposals", "/proposals/1"] {
        assert_has(
            &manager.text(path),
            &["Publish rule/new v1", "Assign rule/new"],
        );
    }
    assert_has(
        &manager.text("/proposals/1"),
        &["What approving it would do", "U+200B"],
    );
    let approved = manager.form("/proposals/1", "approve").submit();
    approved.is(200, "What it did");
    assert_has(&manager.text("/"), &["Nothing waits"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_large_fleets_earlier_figures_are_labelled_and_then_replaced() {
    const LABEL: &str = "from before the latest change";
    let (team, manager, _repo) = team_with_style("");
    let library = team.library();
    let add = async |names: Vec<String>| {
        let projects = names
            .iter()
            .map(|name| Change::AddProject(name.parse().unwrap()));
        library.apply(Owner::Org, projects.collect()).await.unwrap();
    };
    add((0..250).map(|number| format!("p{number}")).collect()).await;
    assert!(!manager.get("/projects").text.contains(LABEL));

    add(vec!["a-first".into()]).await;
    let earlier = manager.get("/projects").text;
    assert!(earlier.contains(LABEL) && !earlier.contains("/projects/a-first/"));
    soon(|| !manager.get("/projects").text.contains(LABEL));
    manager.get("/projects").is(200, "/projects/a-first/");

    // The earlier figures know nothing of a new project, so its own page waits for the new ones.
    add(vec!["a-second".into()]).await;
    let own = manager.get("/projects/a-second/status");
    own.is(200, "never seen");
    assert!(!own.text.contains(LABEL));
}

#[test]
fn a_revoked_version_is_marked_and_a_doubtful_requirement_is_questioned() {
    let (_team, manager, repo) = team_with_style("");
    repo.ok("harness require style --by 2020-01-01")
        .says("2020-01-01 has passed");
    repo.ok("harness assign style --off")
        .says("the org requires v1 of rule/style");
    repo.ok("harness unassign style");
    repo.ok("harness assign style").omits("the org requires");

    repo.ok("harness revoke style --reason harmful");
    assert_has(
        &manager.text("/projects/shop/agents"),
        &["v1 is assigned here and revoked, so it is left out: harmful"],
    );
    assert_has(
        &manager.text("/entries/org/rule/style"),
        &["live v1 revoked"],
    );
    repo.ok("harness require style --by 2999-01-01")
        .says("v1 is revoked")
        .omits("has passed");
    assert_has(
        &manager.text("/"),
        &["flicker init --org acme", "flicker fleet report"],
    );
}
