//! A team's week with locked repositories, against a real server.

use flicker_tests::{Sandbox, Team};

use crate::SERVER;

const PAST: &str = "2020-01-01";
const FUTURE: &str = "2999-01-01";

fn passing(repos: &[Sandbox]) -> Vec<usize> {
    let passes = |at: &usize| repos[*at].run("harness sync --check").code == Some(0);
    (0..repos.len()).filter(passes).collect()
}

#[test]
fn a_teams_week() {
    let team = Team::on_sqlite();
    let lead = team.checkout();
    lead.add(
        "rule",
        "security",
        "## Security\n\nNo secrets.\n",
        &format!("--org-wide --enforced --by {PAST}"),
    );
    lead.add("rule", "style", "## Style\n\nTabs.\n", "--org-wide");
    lead.add("rule", "tests", "## Tests\n\nRun some.\n", "--org-wide");
    lead.add("mcp", "tracker", SERVER, "--org-wide");
    lead.skill("review", "first asked", "--org-wide");
    let repos: Vec<Sandbox> = (0..12)
        .map(|number| {
            let repo = lead.at(&format!("../repo-{number}"));
            repo.git("init -q -b main");
            repo.ok(&format!("project use service-{number} --locked"));
            repo.ok("harness sync");
            repo.commit();
            repo.git("branch old");
            repo
        })
        .collect();
    let all: Vec<usize> = (0..12).collect();

    // An org edit leaves all of them green, and behind.
    lead.add(
        "rule",
        "style",
        "## Style\n\nSpaces.\n",
        "--no-assign --note 'Tabs broke YAML'",
    );
    assert_eq!(passing(&repos), all);
    repos[0]
        .ok("harness sync")
        .says("behind the library in rule/style");
    assert_eq!(repos[0].git("status --porcelain"), "");
    repos[0]
        .fails("harness upgrade --check")
        .says("`rule/style`: v1 to v2");

    // Some upgrade.
    for repo in &repos[..4] {
        repo.ok("harness upgrade")
            .says("v2 by ")
            .says("Tabs broke YAML");
        assert!(repo.read("AGENTS.md").contains("Spaces."));
        repo.commit();
    }

    // A requirement warns, and then falls due for just the others.
    lead.ok(&format!("harness require style --by {FUTURE}"));
    repos[4]
        .ok("harness sync --check")
        .says("checks will fail from 2999-01-01");
    lead.ok(&format!("harness require style --by {PAST}"));
    assert_eq!(passing(&repos), [0, 1, 2, 3]);
    repos[4]
        .fails("harness sync --check")
        .says("the org requires v2 of rule/style")
        .says("`flicker harness upgrade rule/style`");

    // After a rollback, those that never upgraded have nothing to take up.
    lead.ok("harness publish style --from-version 1");
    assert_eq!(passing(&repos), all);
    repos[4]
        .ok("harness upgrade --check")
        .says("Nothing to take up");
    repos[4].ok("harness sync --check").omits("behind");
    repos[0].ok("harness sync --check").says("behind");

    // A sync of an old commit changes nothing.
    lead.add("rule", "tests", "## Tests\n\nRun all.\n", "--no-assign");
    let repo = &repos[0];
    repo.git("checkout -q old");
    repo.ok("harness sync");
    assert_eq!(repo.git("status --porcelain"), "");

    // One branch removes an entry while another upgrades the next.
    let repo = &repos[5];
    lead.ok("harness assign style --off --project service-5");
    repo.git("checkout -q -b removal");
    repo.ok("harness upgrade style");
    repo.commit();
    repo.git("checkout -q main");
    repo.ok("harness upgrade tests");
    repo.commit();
    assert_ne!(repo.try_git("merge removal").code, Some(0));
    repo.ok("harness sync")
        .says("rule/style is off")
        .says("rule/tests keeps v2");
    let document = repo.read("AGENTS.md");
    assert!(
        document.contains("Run all.") && !document.contains("Style") && !document.contains("<<<")
    );
    repo.ok("harness sync --check").omits("behind");

    // A pull request that drops an enforced entry fails.
    let repo = &repos[6];
    let lock = repo.read("flicker.lock");
    let lines = lock
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("rule/security assigned"));
    repo.write("flicker.lock", lines.collect::<String>());
    repo.ok("harness sync");
    assert!(!repo.read("AGENTS.md").contains("No secrets."));
    repo.fails("harness sync --check")
        .says("rule/security: the org enforces it, and the lock lacks it");

    // A revoked server leaves an old branch too.
    lead.ok("harness revoke tracker --reason 'It leaks tokens'");
    let repo = &repos[0];
    repo.fails("harness sync --check").says("It leaks tokens");
    repo.fails("harness doctor").says("It leaks tokens");
    repo.ok("hook").says("It leaks tokens");
    repo.ok("harness sync").says("It leaks tokens");
    assert!(!repo.has(".mcp.json") && !repo.read("flicker.lock").contains("tracker"));
    repo.ok("harness sync --check");

    // A contributor with no credential edits the repository's own rule, and passes CI.
    let repo = &repos[7];
    repo.add("rule", "build", "## Build\n\nUse make.\n", "--in-repo");
    repo.ok("harness sync");
    repo.commit();
    let contributor = repo.on_another_machine();
    contributor.edit(".flicker-agent/source/rules/build.md", "make", "just");
    contributor.fails("harness sync --check --offline");
    contributor
        .fails("harness sync")
        .says("`flicker harness sync --offline`");
    contributor.ok("harness sync --offline");
    contributor.ok("harness sync --check --offline");
    assert_eq!(repo.git("diff --name-only").lines().count(), 3);
    assert!(repo.read("AGENTS.md").contains("Use just."));
    repo.ok("harness sync --check");
}
