//! Commands that span many repositories.

use flicker_tests::Sandbox;

#[test]
fn recursive_takes_every_project_and_gives_the_worst_exit_code() {
    let top = Sandbox::project();
    top.add("rule", "house", "One.\n", "--org-wide");
    top.at("services/api").ok("project use api --locked");
    let nested = top.at("vendor/other");
    nested.git("init -q");
    nested.ok("project use other");
    top.ok("harness sync --recursive")
        .says("## services/api")
        .says("2 projects, of which none failed");
    assert!(top.has("services/api/AGENTS.md") && !nested.has("AGENTS.md"));

    top.add("rule", "house", "Two.\n", "--no-assign");
    let report = top.json("harness sync --check --recursive");
    let codes = report["projects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|project| {
            (
                project["path"].as_str().unwrap(),
                project["exit_code"].as_u64().unwrap(),
            )
        });
    assert_eq!(Vec::from_iter(codes), [(".", 1), ("services/api", 0)]);

    top.write("broken/flicker.toml", "follow = 1\n");
    top.fails("harness upgrade --recursive")
        .says("error: broken: flicker.toml")
        .says("Skipped");
    assert!(top.read("services/api/AGENTS.md").contains("Two."));
    let unreachable = top
        .with("FLICKER_API_KEY", "x")
        .with("FLICKER_SERVER", "http://127.0.0.1:1");
    unreachable.run("harness sync --recursive").exits(3);

    // A folder of clones is no repository, so they are not nested.
    top.at("..")
        .fails("harness sync --recursive")
        .says("## repo/services/api")
        .omits("vendor");
}

#[test]
fn duplicates_are_listed_in_groups() {
    let repo = Sandbox::project();
    for (name, text) in [
        ("a.tests", "Run.\n"),
        ("b.tests", "Run.\r\n\r\n"),
        ("other", "Walk.\n"),
    ] {
        repo.add("rule", name, text, "");
    }
    repo.ok("harness list --library --duplicates")
        .says("a.tests")
        .says("b.tests")
        .says("1 group")
        .omits("other");
}

#[test]
fn fields_are_chosen_in_each_projects_report() {
    let top = Sandbox::project();
    top.add("rule", "house", "One.\n", "");
    let report = top.json("sync --check --recursive --fields state,path");
    assert_eq!(
        report["projects"][0]["changes"][0],
        serde_json::json!({"state": "new", "path": "AGENTS.md"})
    );
    assert_eq!(report["warnings"], serde_json::json!([]));
    top.fails("sync --check --recursive --fields colour")
        .says("`colour` is not a field");
}
