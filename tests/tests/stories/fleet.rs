//! Seeing what many repositories have, and upgrading them.

use flicker_tests::{GitRemote, Sandbox, Team};

const BRANCH: &str = "flicker/upgrade";

/// The names of the projects that are in a state.
fn projects_in(lead: &Sandbox, flags: &str, state: &str) -> Vec<String> {
    let status = lead.json(&format!("fleet status {flags}"));
    let rows = status["projects"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|row| row["state"] == state);
    rows.map(|row| row["project"].as_str().unwrap().to_owned())
        .collect()
}

fn remote_with(lead: &Sandbox, name: &str, flags: &str) -> GitRemote {
    let remote = GitRemote::new(lead, name);
    remote.add_project(".", name, flags);
    remote
}

fn lead_with_rule() -> Sandbox {
    let lead = Sandbox::unbound();
    lead.add("rule", "style", "First.\n", "--org-wide");
    lead
}

#[test]
fn a_changed_rule_is_rolled_out_to_twelve_remotes() {
    let team = Team::on_sqlite();
    let lead = team
        .checkout()
        .with("FLICKER_USER_TOKEN", &team.token(Team::MANAGER))
        .with("FLICKER_API_KEY", &team.key);
    lead.add("rule", "style", "First.\n", "--group backend");
    lead.add("rule", "diary", "Private.\n", "--personal --everywhere");
    let names: Vec<_> = (1..=12).map(|number| format!("svc-{number:02}")).collect();
    let mut remotes = Vec::new();
    for (at, name) in names.iter().enumerate() {
        lead.ok(&format!(
            "project set {name} --group {}",
            if at < 9 { "backend" } else { "web" }
        ));
        remotes.push(remote_with(
            &lead,
            name,
            if at % 3 == 0 { "" } else { "--locked" },
        ));
    }
    assert_eq!(projects_in(&lead, "", "never seen").len(), 13);
    assert_eq!(projects_in(&lead, "--scan", "up to date"), names);

    lead.add(
        "rule",
        "style",
        "Second.\n",
        "--no-assign --note 'Say it better'",
    );
    assert_eq!(projects_in(&lead, "", "behind"), names[..9]);
    lead.ok("fleet status --entry style --check")
        .says("v1 to v2")
        .omits("svc-10");
    let branches = || Vec::from_iter(remotes.iter().map(GitRemote::branches));
    let before = branches();
    lead.ok("fleet upgrade --dry-run")
        .says("Would push flicker/upgrade for 9 projects");
    lead.ok("fleet upgrade --group web").says("Nothing to push");
    assert_eq!(branches(), before);

    lead.ok("fleet upgrade")
        .says("Pushed flicker/upgrade for 9 projects");
    for (remote, before) in remotes.iter().zip(&before).take(9) {
        assert!(remote.branches().contains(before.as_str()));
        let commit = remote.file(BRANCH);
        assert!(
            commit.contains("+Second.")
                && commit.contains("Say it better")
                && !commit.contains("Private"),
            "{commit}"
        );
    }
    let pushed = branches();
    lead.ok("fleet upgrade").says("Nothing to push");
    assert_eq!(branches(), pushed);

    for remote in &remotes[..5] {
        remote.merge(BRANCH);
        remote.clone.ok("harness sync --check");
    }
    assert_eq!(projects_in(&lead, "--scan", "behind"), names[5..9]);
    lead.ok("harness require style --by 2020-01-01");
    assert_eq!(projects_in(&lead, "", "overdue"), names[5..9]);
    lead.ok("fleet status --check --group web");
    lead.fails("fleet status --check --group backend")
        .says("due 2020-01-01");
    lead.fails("fleet status --group bakend")
        .says("did you mean `backend`");
}

#[test]
fn one_failure_stops_no_other_and_nothing_of_anyone_elses_is_overwritten() {
    let lead = lead_with_rule();
    let [good, edited, refusing, shared, other, gone] =
        ["good", "edited", "refusing", "shared", "other", "gone"]
            .map(|name| remote_with(&lead, name, "--locked"));
    edited.clone.edit("AGENTS.md", "First.", "Mine.");
    edited.push();
    refusing
        .bare
        .write("hooks/pre-receive", "#!/bin/sh\necho not-today\nexit 1\n");
    refusing.bare.set_mode("hooks/pre-receive", 0o755);
    shared.clone.git(&format!("checkout -q -b {BRANCH}"));
    shared.push();
    other.clone.edit("flicker.toml", "other", "good");
    other.push();
    gone.bare.remove("HEAD");
    // A clone's attributes and hooks must not start a program that the user's git knows.
    lead.git("config --global filter.evil.smudge 'echo ran >\"$HOME/ran\"'");
    good.clone.write(".gitattributes", "*.md filter=evil\n");
    good.clone.write(
        ".hooks/post-checkout",
        "#!/bin/sh\necho ran >\"$HOME/ran\"\n",
    );
    good.clone.set_mode(".hooks/post-checkout", 0o755);
    good.push();
    refusing.bare.git("config core.hooksPath hooks");
    lead.git("config --global core.hooksPath .hooks");

    lead.add("rule", "style", "Second.\n", "--org-wide");
    let before = [&edited, &refusing, &shared, &other].map(GitRemote::branches);
    lead.fails("fleet upgrade")
        .says("for 1 project; 5 projects could not")
        .says("AGENTS.md was edited by hand")
        .says("not-today")
        .says("someone else's commit")
        .says("names another project, good")
        .says("gone: cannot read");
    assert_eq!(
        [&edited, &refusing, &shared, &other].map(GitRemote::branches),
        before
    );
    assert!(good.file(BRANCH).contains("+Second.") && !lead.home.join("ran").exists());
    assert_eq!(projects_in(&lead, "", "not reached"), ["gone"]);
    lead.ok("fleet status --check");
    lead.ok("harness revoke style --version 1 --reason wrong");
    lead.fails("fleet status --check")
        .says("v1 is revoked")
        .says("gone, good, other");
}

#[test]
fn a_monorepo_gets_one_branch_which_is_rebuilt_only_when_it_must_be() {
    let lead = lead_with_rule();
    let remote = GitRemote::new(&lead, "mono");
    for name in ["api", "web"] {
        remote.add_project(&format!("apps/{name}"), name, "--locked");
        lead.ok(&format!("project set {name} --group {name}"));
    }
    lead.add("rule", "style", "Second.\n", "--org-wide");
    lead.add("rule", "urgent", "Urgent.\n", "--org-wide");
    lead.ok("fleet upgrade urgent");
    let urgent = remote.file("flicker/upgrade-urgent:apps/web/AGENTS.md");
    assert!(urgent.contains("Urgent.") && urgent.contains("First."));
    lead.ok("fleet upgrade --group api");
    lead.ok("fleet upgrade --group web").says("for 2 projects");

    remote.clone.write("README.md", "Unrelated.\n");
    remote.push();
    lead.ok("fleet upgrade").says("Nothing to push");
    remote.merge("flicker/upgrade-urgent");
    lead.ok("fleet upgrade").says("for 2 projects");
    remote.merge(BRANCH);
    assert_eq!(projects_in(&lead, "--scan", "up to date"), ["api", "web"]);

    lead.ok("harness assign style --project api --pin 1");
    lead.ok("harness require style --by 2020-01-01")
        .says("api is exempt");
    lead.ok("fleet upgrade");
    remote.merge(BRANCH);
    assert_eq!(projects_in(&lead, "--scan", "exempt"), ["api"]);
}

#[test]
fn a_rollout_never_changes_a_locks_format() {
    let lead = lead_with_rule();
    let remote = remote_with(&lead, "shop", "");
    lead.add("command", "ship", "Ship it.\n", "--org-wide");
    lead.fails("fleet upgrade").says("from format 1 to 2");
    assert!(!remote.branches().contains(BRANCH));
}

#[test]
fn ci_reports_only_the_default_branch_and_never_an_older_commit() {
    let team = Team::on_sqlite();
    let lead = team.checkout();
    lead.add("rule", "style", "First.\n", "--org-wide");
    let remote = remote_with(&lead, "shop", "--locked");
    let key = team.admin.ok("admin key create acme --read-only").out();
    let ci = remote.clone.with("FLICKER_API_KEY", &key);
    ci.ok("fleet status --scan")
        .says("not recorded")
        .says("1 up to date");
    assert_eq!(projects_in(&lead, "", "never seen"), ["shop"]);
    ci.ok("fleet report").says("Recorded");
    ci.fails("project set shop --group web").says("read-only");

    lead.add("rule", "style", "Second.\n", "--org-wide");
    ci.ok("harness upgrade");
    ci.commit();
    ci.ok("fleet report").says("not on origin's default branch");
    ci.git("checkout -q -b topic");
    ci.ok("fleet report")
        .says("topic is not the default branch");
    let gitlab = ci.with("CI_DEFAULT_BRANCH", "main");
    gitlab.ok("fleet report").says("Nothing was recorded");
    ci.write(
        "../event.json",
        r#"{"repository": {"default_branch": "main"}}"#,
    );
    let github = ci.with("GITHUB_EVENT_PATH", "../event.json");
    github
        .with("GITHUB_REF", "refs/pull/1/merge")
        .ok("fleet report")
        .says("Nothing was recorded");
    assert_eq!(projects_in(&lead, "", "behind"), ["shop"]);

    github
        .with("GITHUB_REF", "refs/heads/main")
        .ok("fleet report")
        .says("Recorded");
    ci.git("checkout -q --detach HEAD~1");
    gitlab
        .with("CI_COMMIT_BRANCH", "main")
        .ok("fleet report")
        .says("seen at a newer commit");
    assert_eq!(projects_in(&lead, "", "up to date"), ["shop"]);
    let status = team
        .http("GET", "/fleet/status?entry=style", &key, "")
        .json();
    assert_eq!(status["projects"][0]["sighting"]["seen_by"], "report");
    assert_eq!(status["projects"][0]["entries"][0]["held"], 2);
}

#[test]
fn a_project_that_follows_the_library_is_behind_when_only_the_harnesses_change() {
    let lead = lead_with_rule();
    lead.add(
        "mcp",
        "docs",
        r#"{"command": "docs"}"#,
        "--org-wide --harness cc",
    );
    lead.add(
        "mcp",
        "events",
        r#"{"type": "sse", "url": "https://example.com/sse"}"#,
        "--org-wide",
    );
    let remote = remote_with(&lead, "shop", "");
    assert!(
        remote
            .file("main:flicker.lock")
            .contains("mcp/events version 1 for=")
    );
    assert_eq!(projects_in(&lead, "--scan", "up to date"), ["shop"]);

    for (flags, state) in [
        ("--enforced --by 2020-01-01", "overdue"),
        ("--harness codex --off", "behind"),
    ] {
        let name = if state == "overdue" { "docs" } else { "style" };
        lead.ok(&format!("harness assign {name} --org-wide {flags}"));
        assert_eq!(projects_in(&lead, "", state), ["shop"]);
        lead.ok("fleet upgrade").says("for 1 project");
        remote.merge(BRANCH);
        assert_eq!(projects_in(&lead, "--scan", "up to date"), ["shop"]);
    }
}

#[test]
fn two_spellings_of_a_remote_share_a_branch_and_one_that_is_not_wanted_is_named() {
    let lead = lead_with_rule();
    let remote = GitRemote::new(&lead, "mono");
    remote.clone.write(".gitignore", "/web/AGENTS.md\n");
    for name in ["api", "web"] {
        remote.add_project(name, name, "--locked");
    }
    lead.ok("project set web --remote /nowhere");
    lead.ok("fleet status --scan").says("cannot read");
    lead.ok(&format!("project set web --remote file://{}/", remote.path));
    lead.ok("fleet status").omits("cannot read");

    lead.add("rule", "style", "Second.\n", "--org-wide");
    lead.ok("fleet upgrade")
        .says("for 2 projects")
        .says("web: its repository ignores AGENTS.md");
    assert!(
        remote
            .file("flicker/upgrade:api/AGENTS.md")
            .contains("Second.")
    );
    lead.ok("fleet upgrade").says("Nothing to push");
    lead.add("rule", "style", "First.\n", "--org-wide");
    lead.ok("fleet upgrade")
        .says("holds nothing that is still wanted");
}
