//! Rules that apply to some files only.

use flicker_tests::Sandbox;

const ON_DEMAND: &str = ".claude/rules/flicker.api.md";
const ALWAYS: &str = ".pi/APPEND_SYSTEM.md";

#[test]
fn a_scoped_rule_is_loaded_on_demand_or_stated_with_its_scope_or_pointed_at() {
    let repo = Sandbox::project();
    repo.add(
        "rule",
        "api",
        "Use tabs.\n",
        "--paths 'src/api/**' --paths '*.{sql,proto}'",
    );
    repo.add(
        "rule",
        "long",
        &"A line of a long rule.\n".repeat(200),
        "--paths 'docs/**'",
    );
    repo.ok("harness sync");
    assert_eq!(
        repo.read(ON_DEMAND),
        "---\npaths:\n  - \"src/api/**\"\n  - \"*.{sql,proto}\"\n---\n\nUse tabs.\n"
    );
    let always = repo.read(ALWAYS);
    assert!(
        always.contains("match `src/api/**` or `*.{sql,proto}`:\n\nUse tabs."),
        "{always}"
    );
    assert!(
        always.contains("`.flicker-agent/generated/rules/long.md`") && !always.contains("A line")
    );
    assert!(
        repo.read(".flicker-agent/generated/rules/long.md")
            .contains("A line")
    );
    repo.ok("harness doctor")
        .says("cc: scoped rules loaded on demand: rule/api, rule/long")
        .says("pi: scoped rules always loaded: rule/api")
        .says("pi: scoped rules always named by a pointer: rule/long")
        .says("0 for rules")
        .says("68 for rules");
}

#[test]
fn the_frontmatter_of_each_tool_scopes_a_new_rule() {
    for head in [
        "paths:\n  - src/**/*.ts",
        "globs: src/**/*.ts\nalwaysApply: false",
        "applyTo: 'src/**/*.ts'",
    ] {
        let repo = Sandbox::project();
        repo.add("rule", "api", &format!("---\n{head}\n---\nUse tabs.\n"), "");
        repo.ok("harness sync");
        assert_eq!(
            repo.read(ON_DEMAND),
            "---\npaths:\n  - \"src/**/*.ts\"\n---\n\nUse tabs.\n"
        );
    }
}

#[test]
fn a_rule_changes_between_scoped_and_unscoped_only_when_asked() {
    let repo = Sandbox::project();
    let is_scoped = || {
        repo.ok("harness sync");
        repo.has(ON_DEMAND)
    };
    let with_paths = "---\npaths: [src/**]\n---\nUse tabs.\n";
    repo.add("rule", "api", "Use tabs.\n", "");
    repo.add("rule", "api", with_paths, "")
        .says("stays unscoped")
        .says("--paths");
    assert!(!is_scoped());
    repo.ok("harness publish api --from-version 1");
    repo.ok("harness publish api --from-version 2");
    assert!(!is_scoped());
    repo.ok("harness lint").says("--paths");
    repo.add("rule", "api", with_paths, "--paths 'src/**'");
    repo.add("rule", "api", "Use spaces.\n", "");
    assert!(is_scoped());
    repo.add("rule", "api", "Use spaces.\n", "--no-paths");
    assert!(!is_scoped());
}

#[test]
fn a_malformed_glob_is_refused_with_its_line() {
    let repo = Sandbox::project();
    repo.write(
        "../bad.md",
        "---\ntitle: a\npaths: \"src/{a,b\"\n---\nText.\n",
    );
    repo.fails("harness rule add bad ../bad.md")
        .says("line 3")
        .says("src/{a,b");
    repo.write("../good.md", "Text.\n");
    repo.fails("harness rule add bad ../good.md --paths '../other/**'")
        .says("../other/**");
}

#[test]
fn a_nested_document_stays_where_it_is_and_its_edits_are_imported() {
    let repo = Sandbox::project();
    let text = "# API\r\n\r\nUse tabs.\r\n";
    repo.write("services/api/AGENTS.md", text);
    repo.write("node_modules/x/AGENTS.md", "Not ours.\n");
    repo.ok("harness import --all")
        .says("rule/shop.services-api");
    assert_eq!(repo.read("services/api/AGENTS.md"), text);
    assert!(
        repo.read(ALWAYS).contains("`services/api/**`") && !repo.read(ALWAYS).contains("Not ours")
    );

    repo.edit("services/api/AGENTS.md", "tabs", "spaces");
    repo.fails("harness sync").says("flicker harness import");
    repo.ok("harness import");
    repo.ok("harness sync --check");
    assert_eq!(
        repo.read("services/api/AGENTS.md"),
        text.replace("tabs", "spaces")
    );
    assert!(repo.read(ALWAYS).contains("Use spaces."));

    let with_bom = "\u{feff}Use more spaces.\n";
    repo.write("services/api/AGENTS.md", with_bom);
    repo.ok("harness import");
    assert_eq!(repo.read("services/api/AGENTS.md"), with_bom);

    repo.add("rule", "shop.services-api", "Someone else's.\n", "");
    repo.edit("services/api/AGENTS.md", "spaces", "both");
    repo.fails("harness import").says("has moved on");
    assert!(repo.read("services/api/AGENTS.md").contains("both"));
}

#[test]
fn a_personal_scoped_rule_stays_out_of_git() {
    let repo = Sandbox::project();
    repo.ok("harness sync");
    repo.commit();
    repo.add("rule", "api", "Mine.\n", "--personal --paths 'src/**'");
    repo.ok("harness sync --personal");
    assert!(
        repo.read(ON_DEMAND).contains("Mine.") && repo.read("AGENTS.override.md").contains("Mine.")
    );
    assert_eq!(repo.git("status --porcelain"), "");
}
