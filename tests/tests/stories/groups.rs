//! Groups, live packs, and what can be done to a project.

use flicker_domain::ErrorKind;
use flicker_domain::library::{
    Actor, Assign, Change, Library, Publish, Role, Service, SetProject, Subject,
};
use flicker_domain::model::{Owner, Reach, Terms};
use flicker_tests::contract::{key, publish};
use flicker_tests::{Sandbox, Team};

use crate::locked::locked;

#[test]
fn a_group_sits_between_the_org_and_the_project_and_why_says_so() {
    let repo = Sandbox::project();
    repo.ok("project set shop --group beta --group alpha");
    repo.add("rule", "style", "First.\n", "--group beta");
    repo.add("rule", "style", "Second.\n", "--org-wide")
        .says("for group beta");
    repo.ok("harness assign style --group alpha --pin 1")
        .says("two groups disagree on rule/style");
    repo.ok("harness sync");
    assert!(
        repo.read("AGENTS.md")
            .contains("## Organization rules\n\nFirst.")
    );
    repo.ok("harness why style")
        .says("group alpha, pinned to v1")
        .says("whose name sorts first")
        .says("a group assignment beats");
    repo.ok("harness list").says("group alpha");
    repo.fails("harness delete style").says("still assigned");

    repo.ok("harness assign style --org-wide --enforced");
    repo.ok("harness assign style --group alpha --off")
        .says("enforced org-wide assignment of rule/style beats");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").contains("Second."));
    repo.ok("harness assign style --group beta --pin 1 --enforced");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").contains("First."));
    repo.ok("project set shop --no-group beta");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").contains("Second."));

    repo.skill("review", "reviewing", "--org-wide");
    repo.ok("harness assign review --group other --off")
        .says("no project is in group other");
    repo.ok("harness sync --user")
        .says("left out")
        .says("skill/review");
}

#[test]
fn a_live_pack_follows_its_entries_and_gives_locked_projects_time() {
    let repo = locked();
    repo.add("rule", "one", "One.\n", "--pack kit --no-assign");
    repo.ok("harness sync");
    repo.ok("harness assign --pack kit --live --enforced");
    repo.ok("harness sync --check")
        .says("checks will fail from");
    repo.ok("harness assign --pack kit --live --enforced --by 2020-01-01");
    repo.fails("harness sync --check")
        .says("due since 2020-01-01");
    repo.ok("harness upgrade");
    repo.add("rule", "two", "Two.\n", "--pack kit --no-assign")
        .says("for shop");
    repo.ok("harness sync --check")
        .says("checks will fail from");
    repo.ok("harness publish one --no-pack");
    repo.ok("harness upgrade");
    let document = repo.read("AGENTS.md");
    assert!(document.contains("Two.") && !document.contains("One."));
    repo.ok("harness unassign two")
        .says("still applies through (org, project shop, live pack kit");
    repo.ok("harness unassign --pack kit")
        .says("Unassigned pack/kit");
    repo.ok("harness upgrade").says("removed");
    repo.run("harness assign --pack kit --live --personal")
        .exits(2)
        .says("only the org");
}

#[test]
fn an_old_checkout_works_after_a_rename_and_a_delete_names_what_goes() {
    let repo = locked();
    repo.ok("project set shop --remote https://me:hunter2@git.example/shop.git")
        .omits("hunter2");
    repo.fails("project set shop --remote=--upload-pack=x");
    repo.add("rule", "style", "First.\n", "");
    repo.add("rule", "mine", "Mine.\n", "--personal");
    repo.ok("harness sync --personal");
    repo.add("rule", "style", "Second.\n", "");
    repo.ok("harness require style --by 2020-01-01");
    repo.ok("project rename shop store");
    repo.fails("harness sync --check").says("requires v2");
    repo.ok("harness upgrade");
    repo.add("rule", "more", "More.\n", "")
        .says("project store");
    repo.ok("harness sync --check --personal");
    repo.ok("project use shop").omits("Created");
    repo.ok("project set other");
    repo.fails("project rename other shop")
        .says("already leads to project store");
    repo.ok("project delete other");
    repo.fails("project delete store")
        .says("2 assignments")
        .says("1 personal assignment")
        .says("--force");
    repo.ok("project delete store --force");
    repo.ok("project list").says("0 projects");
}

#[test]
fn any_org_write_can_be_proposed_and_nothing_changes_until_it_is_approved() {
    let team = Team::on_sqlite();
    for repo in [Sandbox::project(), team.checkout()] {
        repo.add("rule", "style", "Be brief.\n", "--no-assign");
        repo.ok("library export ../config");
        repo.write("../config/rules/new.md", "New.\n");
        let writes = [
            "project set shop --group web",
            "harness assign style --group web --enforced --by 2030-01-01",
            "harness require style --by 2030-01-01",
            "library apply ../config",
            "project rename shop store",
        ];
        for (number, line) in (1..).zip(writes) {
            let state = || {
                [
                    "harness list --library",
                    "project list",
                    "harness show style",
                ]
                .map(|line| repo.ok(line).out())
            };
            let before = state();
            repo.ok(&format!("{line} --propose"))
                .says(&format!("this is proposal {number}"));
            assert_eq!(state(), before, "{line}");
            repo.ok(&format!("harness proposal approve {number}"));
            assert_ne!(state(), before, "{line}");
        }
        repo.run("fleet upgrade --propose")
            .exits(2)
            .says("no change that can be proposed");
    }
}

#[tokio::test]
async fn a_member_cannot_change_what_a_group_or_a_live_pack_carries() {
    let database = flicker_adapters::Database::in_memory().await.unwrap();
    let mut caller = database.accounts().local().await.unwrap();
    let service = |caller| {
        Service::new(
            std::sync::Arc::new(database.clone()),
            flicker::harnesses(),
            caller,
        )
    };
    let manager = service(caller.clone());
    let Actor::Person(person) = &mut caller.actor else {
        panic!("the local caller is a person")
    };
    person.role = Role::Member;
    let member = service(caller);

    let name = |text: &str| text.parse().unwrap();
    let in_pack = |entry: &str| {
        let mut publish = Publish::text(key(entry), "Text.");
        publish.pack = Some(name("kit"));
        Change::Publish(publish)
    };
    let mut set = SetProject::new(name("shop"));
    set.add_groups.push(name("web"));
    let mut to_group = Assign::new(&key("rule/a"), Reach::Everywhere);
    to_group.group = Some(name("web"));
    to_group.terms = Some(Terms {
        enforced: true,
        ..Terms::default()
    });
    let mut live = Assign::new(
        Subject::Pack(name("kit"), None),
        Reach::Project(name("shop")),
    );
    live.live = true;
    let reserved = vec![
        Change::SetProject(set),
        Change::Assign(to_group),
        Change::Assign(live),
    ];
    let entries = vec![
        publish("rule/a", "A."),
        in_pack("rule/b"),
        publish("rule/free", "Free."),
    ];
    manager
        .apply(Owner::Org, [entries, reserved.clone()].concat())
        .await
        .unwrap();

    let others = [
        publish("rule/a", "Changed."),
        publish("rule/b", "Changed."),
        in_pack("rule/free"),
        in_pack("rule/new"),
        Change::Delete("b".parse().unwrap()),
        flicker_tests::contract::assign("rule/a"),
        Change::RenameProject {
            old: name("shop"),
            new: name("store"),
        },
        Change::DeleteProject {
            name: name("shop"),
            force: true,
        },
    ];
    for change in reserved.into_iter().chain(others) {
        let result = member.apply(Owner::Org, vec![change.clone()]).await;
        assert_eq!(
            result.err().map(|error| error.kind),
            Some(ErrorKind::Denied),
            "{change:?}"
        );
    }
    member
        .apply(Owner::Org, vec![publish("rule/free", "Changed.")])
        .await
        .unwrap();
}
