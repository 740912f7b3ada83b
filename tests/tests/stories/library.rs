use flicker_adapters::Database;
use flicker_tests::{Sandbox, contract};

#[tokio::test]
async fn the_contract_holds_on_sqlite() {
    let folder = tempfile::tempdir().unwrap();
    contract::check_database(
        Database::open(folder.path().join("library.db").to_str().unwrap())
            .await
            .unwrap(),
    )
    .await;
}

#[test]
fn an_entry_goes_from_draft_to_deleted() {
    let repo = Sandbox::project();
    repo.ok("harness skill new notes");
    repo.ok("harness install skill notes").says("draft");
    repo.ok("harness why notes").says("not live");
    repo.ok("harness publish notes --description 'Use when taking notes.'")
        .says("tokens");
    repo.fails("harness skill publish notes --draft")
        .says("nothing was changed");
    assert_eq!(repo.json("harness history notes")["total"], 2);
    repo.ok("harness skill publish notes");
    repo.ok("harness publish notes --from-version 2").says("v4");
    repo.ok("harness diff notes --from 1 --to 2")
        .says("+description");
    repo.add("rule", "notes", "Take notes.\n", "");
    repo.fails("harness show notes").says("skill/notes");
    repo.fails("harness delete skill/notes").says("unassign");
    repo.ok("harness assign skill/notes --personal");
    repo.ok("harness unassign skill/notes");
    repo.ok("harness delete skill/notes");
    repo.ok("harness sync --personal").says("lapsed");
    repo.ok("harness log").says("Deleted skill/notes");
}

#[test]
fn a_project_assignment_replaces_an_enforced_one_and_assign_says_so() {
    let repo = Sandbox::project();
    repo.add("rule", "style", "One.\n", "--org-wide --enforced");
    repo.add("rule", "style", "Two.\n", "--pin 1")
        .says("replaces the enforced");
    repo.ok("harness assign style --org-wide --enforced")
        .says("not enforced in: shop");
    repo.ok("harness why style")
        .says("a project assignment beats one for a group or for everywhere")
        .says("gives v1");
    repo.add("rule", "first", "First.\n", "--before style");
    repo.ok("harness sync");
    assert!(repo.read("AGENTS.md").ends_with("First.\n\nOne.\n"));
    repo.ok("harness unassign style").says("still applies");
    repo.run("harness assign style --personal --enforced")
        .exits(2);
    repo.run("harness assign style --harness vim")
        .exits(2)
        .says("opencode");
}

#[test]
fn profiles_and_tiers_filter() {
    let repo = Sandbox::project();
    for (name, fields) in [
        ("plain", "tier: concept"),
        ("deploy", "requires: [cluster]"),
    ] {
        repo.write(
            &format!("../source/{name}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Use when asked.\n{fields}\n---\n"),
        );
    }
    repo.ok("harness skill publish ../source --all --pack tools");
    repo.ok("harness assign --pack tools --profile portable")
        .says("plain")
        .omits("deploy");
    for (flags, total) in [
        ("--profile portable", 1),
        ("--profile platform", 2),
        ("--tier concept", 1),
        ("--tier subject", 0),
    ] {
        assert_eq!(
            repo.json(&format!("harness list --library {flags}"))["total"],
            total
        );
    }
}

#[test]
fn lint_names_each_fault_with_its_line_and_each_can_be_switched_off() {
    let repo = Sandbox::project();
    let body = "See [it](gone.md) and `src/a.rs:9`.\n\nHidden\u{202e} text, but 👩‍💻 and ❤️ are fine.\n\nghp_aB3dE5fG7hI9jK1lM3nO5pQ7rS9tU1vW3xY5\n\n\
        Codex supports hooks, verified 2020-01-01 against its docs.\n\nPi cannot do that.\n\n**Never use tabs.**\n\n# Safe\n\n**Never commit secrets.**\n\n**Never guess.** Ask instead.\n\n\
        **Avoid jargon** - use plain words.\n\n## Avoid this when\n\n- it is small\n";
    repo.write(
        "bad/SKILL.md",
        format!(
            "---\nname: other\ndescription: Does things.\ntier: gold\nrequires: \
             [nonsense]\nagents: [x]\n---\n{body}"
        ),
    );
    let findings = repo.json("harness lint bad")["findings"]
        .as_array()
        .unwrap()
        .clone();
    let found: Vec<_> = findings
        .iter()
        .map(|finding| {
            (
                finding["check"].as_str().unwrap(),
                finding["line"].as_u64().unwrap(),
            )
        })
        .collect();
    let expected = [
        ("spec", 2),
        ("broken-link", 8),
        ("hidden-unicode", 10),
        ("secret", 12),
        ("when-to-use", 3),
        ("tier", 4),
        ("requires", 5),
        ("agents-key", 6),
        ("harness-claim", 16),
        ("harness-claim", 14),
        ("prohibition", 18),
        ("citation", 8),
    ];
    assert_eq!(found, expected);
    repo.ok(&format!(
        "harness lint bad --lint-off {}",
        expected.map(|(check, _)| check).join(",")
    ))
    .says("No warnings");
    repo.ok("harness skill publish bad")
        .says("SKILL.md:10")
        .omits("ghp_");
}
