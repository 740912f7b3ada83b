//! The library as code.

use flicker_tests::{Sandbox, Team};

const MANIFEST: &str = "config/library.toml";

fn exported(repo: Sandbox) -> Sandbox {
    repo.ok("project set shop --group backend");
    repo.ok("project set blog");
    repo.add("rule", "style", "Be brief.\n", "--org-wide");
    repo.add("rule", "tests", "Run the tests.\n", "--group backend");
    repo.add("rule", "api", "Version it.\n", "--paths 'api/**'");
    repo.add("rule", "diary", "Private.\n", "--no-assign --pack kit");
    repo.add(
        "mcp",
        "docs",
        r#"{"command": "docs"}"#,
        "--no-assign --pack kit",
    );
    repo.add(
        "hook",
        "check",
        r#"{"Stop": [{"hooks": [{"command": "true"}]}]}"#,
        "--harness cc",
    );
    repo.add(
        "permission",
        "safe",
        r#"{"deny": ["Read(.env)"]}"#,
        "--org-wide --enforced",
    );
    repo.ok(&format!(
        "harness skill publish {}",
        repo.skill_source("review", "reviewing")
    ));
    repo.ok("harness assign --pack kit --live");
    repo.ok("library export config");
    repo.ok("library plan config --check")
        .says("Nothing would change");
    repo
}

#[test]
fn an_edit_is_planned_with_its_reach_and_applied_without_touching_the_folder() {
    let team = Team::on_sqlite();
    let repo = exported(team.checkout());
    repo.write("config/rules/style.md", "Be very brief.\n");
    repo.write("config/rules/first.md", "Read this first.\n");
    repo.edit(
        MANIFEST,
        "  \"rule/tests\",",
        "  \"first\",\n  \"rule/tests\",",
    );
    repo.fails("library plan config --check")
        .says("# change rule/style (reaches 2 projects)")
        .says("-Be brief.\n+Be very brief.")
        .says("# add rule/first (reaches 1 project)");
    let files = repo.files();
    repo.ok("library apply config --note reviewed");
    assert_eq!(repo.files(), files);
    repo.ok("library plan config --check");
    repo.ok("library apply config").says("Nothing to change");
    repo.ok("harness history style").says("reviewed");
    repo.ok("harness sync");
    assert!(
        repo.read("AGENTS.md")
            .contains("Read this first.\n\nRun the tests.")
    );
}

#[test]
fn a_change_on_both_sides_is_a_conflict_and_one_in_the_library_alone_stays() {
    let repo = exported(Sandbox::project());
    repo.add("rule", "style", "From the library.\n", "--no-assign");
    repo.ok("harness unassign tests --group backend");
    repo.add("rule", "later", "Not in the folder.\n", "");
    repo.ok("library plan config --check --prune")
        .says("only the library has changed");
    repo.ok("library apply config --prune");
    repo.ok("harness show style").says("From the library.");

    repo.write("config/rules/style.md", "From the folder.\n");
    repo.write("config/rules/new.md", "New.\n");
    repo.ok("library plan config").says("conflict");
    repo.fails("library apply config")
        .says("both the folder and the library have changed rule/style");
    repo.fails("harness show new");
    repo.ok("library apply config --force");
    repo.ok("harness show style").says("From the folder.");
    repo.fails("library export config")
        .says("nothing was written");
    repo.ok("library export config --force");
    repo.ok("library plan config --check").omits("warning");
}

#[test]
fn a_prune_unassigns_and_deprecates_and_an_entry_can_come_back() {
    let repo = exported(Sandbox::project());
    let text = repo.read("config/rules/style.md");
    repo.remove("config/rules/style.md");
    repo.ok("library apply config")
        .says("no longer has rule/style");
    repo.ok("library apply config --prune")
        .says("Deprecated rule/style")
        .says("Unassigned rule/style");
    repo.ok("library plan config --check");
    repo.ok("harness history style")
        .says("1 version, and is deprecated");
    repo.write("config/rules/style.md", text);
    repo.ok("library apply config")
        .says("is now live")
        .says("Assigned rule/style");
}

#[test]
fn a_typo_is_refused_with_its_line_and_an_untidy_file_gives_the_same_plan() {
    let repo = exported(Sandbox::project());
    repo.edit(
        MANIFEST,
        "[projects.blog]",
        "[projects.blog]\ngroups = [\"backend\"]",
    );
    let (clean, plan) = (repo.read(MANIFEST), repo.ok("library plan config").out());
    assert!(plan.contains("+group backend"), "{plan}");
    for (right, wrong, near) in [
        ("enforced", "enforcd", "enforced"),
        ("\"rule/style\"", "\"rule/styel\"", "rule/style"),
        ("\"rule/style\"", "\"rules/style\"", "rule"),
        ("[\"backend\"]", "[\"bakend\"]", "backend"),
        ("[groups.backend]", "[groups.bakend]", "backend"),
        ("{ pack = \"kit\"", "{ pack = \"kid\"", "kit"),
        ("[projects.blog]", "[project.blog]", "projects"),
        ("harness = \"cc\"", "harness = \"codx\"", "codex"),
    ] {
        let line = clean[..clean.find(right).unwrap()].matches('\n').count() + 1;
        repo.write(MANIFEST, clean.replacen(right, wrong, 1));
        repo.fails("library plan config")
            .says(&format!("library.toml:{line}: "))
            .says(&format!("did you mean `{near}`"));
    }
    repo.write(
        MANIFEST,
        clean.replace(
            "[projects.blog]",
            "[projects.blog]\nremote = \"ext::sh -c x\"",
        ),
    );
    repo.fails("library apply config")
        .says("not the address of a git repository");

    repo.write(
        MANIFEST,
        format!("\u{feff}\r\n{}", clean.replace('\n', " \r\n\r\n")),
    );
    repo.write("config/rules/style.md", "Be brief.\r\n");
    repo.write("config/skills/review/.DS_Store", "x");
    assert_eq!(repo.ok("library plan config").out(), plan);
    repo.write("secret.md", "Secret.\n");
    repo.link("config/rules/leak.md", "../../secret.md");
    repo.fails("library plan config").omits("Secret.");
}

#[test]
fn an_edit_to_a_pinned_version_is_in_the_plan() {
    let repo = exported(Sandbox::project());
    repo.add("rule", "style", "Be long.\n", "--no-assign");
    repo.ok("harness assign style --project blog --pin 1");
    repo.ok("library export config --force");
    repo.write("config/versions/1/rules/style.md", "Do as I say.\n");
    repo.write("config/rule/slip.md", "Lost.\n");
    repo.ok("library plan config")
        .says("-Be brief.\n+Do as I say.")
        .says("did you mean rules/?");
}

#[test]
fn an_export_removes_what_the_library_has_lost_and_an_older_copy_reverts_nothing() {
    let repo = exported(Sandbox::project());
    let [manifest, style] = [MANIFEST, "config/rules/style.md"].map(|path| repo.read(path));
    repo.add("rule", "style", "Be exact.\n", "--no-assign");
    repo.ok("harness revoke tests --version 1 --reason wrong");
    repo.write("config/rules/new.md", "Not applied yet.\n");
    repo.fails("library export config").says("rules/tests.md");
    repo.ok("library export config --force");
    assert!(!repo.has("config/rules/tests.md") && repo.has("config/rules/new.md"));

    repo.write(MANIFEST, &manifest);
    repo.write("config/rules/style.md", &style);
    repo.fails("library apply config")
        .says("not from its last export");
    repo.ok("harness show style").says("Be exact.");
}

#[test]
fn a_file_that_git_ignores_is_neither_published_nor_removed() {
    let repo = exported(Sandbox::project());
    let private = "config/skills/review/credentials.json";
    repo.write(".gitignore", "credentials.json\n");
    repo.write(private, "{}\n");
    repo.ok("library apply config")
        .says("Nothing to change")
        .says("git ignores it");
    repo.ok("library export config --force");
    assert!(repo.has(private));

    repo.write("../source/review/credentials.json", "[]\n");
    repo.ok("harness skill publish ../source/review");
    repo.fails("library export config --force")
        .says("which git ignores");
    repo.remove(private);
    repo.ok("library export config --force")
        .says("git add --force");

    repo.write(private, "{}\n");
    repo.write(".gitignore", "config/\n");
    repo.ok("library plan config")
        .says("credentials.json")
        .omits("git ignores it");
}

#[test]
fn a_pin_to_a_revoked_version_has_the_same_effect_in_another_library() {
    let repo = exported(Sandbox::project());
    repo.add("rule", "style", "Be long.\n", "--no-assign");
    repo.ok("harness assign style --pin 1");
    repo.ok("harness revoke style --version 1 --reason wrong");
    repo.ok("harness sync");
    let before = repo.read("AGENTS.md");
    repo.ok("library export config --force")
        .says("rule/style v1");

    let other = repo.on_another_machine();
    other.remove("flicker.lock");
    other.ok("library apply config");
    other.ok("harness sync --force");
    assert_eq!(other.read("AGENTS.md"), before);
}
