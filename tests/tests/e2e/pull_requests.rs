//! `fleet upgrade --pr` with the real `gh` and `glab`, and the manual's workflows.

use flicker_tests::{GitRemote, Run, Sandbox, repository_file};

use crate::forge::{Forge, PullRequest, TOKEN};

/// Whatever a client sends anywhere goes to the stand-in.
fn lead_for(forge: &Forge) -> Sandbox {
    let proxy = format!("http://{}", forge.address);
    Sandbox::unbound()
        .with_real_path()
        .with("HTTP_PROXY", &proxy)
        .with("HTTPS_PROXY", &proxy)
        .with("DO_NOT_TRACK", "1")
}

#[test]
fn pull_requests_through_gh() {
    let forge = Forge::start();
    // This is the one host that it speaks plain HTTP to.
    let lead = lead_for(&forge)
        .with("GH_HOST", "github.localhost")
        .with("GH_TOKEN", TOKEN);
    follows_the_library(&lead, &forge, "https://github.localhost/acme/shop.git");
}

#[test]
fn merge_requests_through_glab() {
    let forge = Forge::start();
    let lead = lead_for(&forge);
    let host = format!(
        "api_host: {}\n    api_protocol: http\n    user: test\n    token: {TOKEN}",
        forge.address
    );
    let config = "../home/.config/glab-cli/config.yml";
    lead.write(
        config,
        format!("check_update: false\ntelemetry: false\nhosts:\n  git.localhost:\n    {host}\n"),
    );
    lead.set_mode(config, 0o600);
    follows_the_library(&lead, &forge, "git@git.localhost:acme/shop.git");
}

fn follows_the_library(lead: &Sandbox, forge: &Forge, url: &str) {
    let data = || forge.data.lock().unwrap();
    let last = || data().pull_requests.last().cloned().unwrap();
    let publish = |text: &str| lead.add("rule", "style", text, "--org-wide --note 'Try `$(this)`'");
    publish("First.\n");
    let remote = GitRemote::new(lead, "shop");
    remote.add_project(".", "shop", "--locked");
    lead.git(&format!(
        "config --global url.{}.insteadOf {url}",
        remote.path
    ));
    lead.ok(&format!("project set shop --remote {url}"));
    // These push the one that counts onto a later page.
    let earlier = PullRequest {
        branch: "flicker/upgrade".into(),
        is_closed: true,
        ..PullRequest::default()
    };
    data().pull_requests = vec![earlier; 3];

    publish("Second.\n");
    lead.ok("fleet upgrade --pr --dry-run");
    data().limit = Some(3_600);
    lead.fails("fleet upgrade --pr").says("limits the rate");
    data().limit = Some(1);
    lead.ok("fleet upgrade --pr")
        .says("https://forge.example/4");
    assert!(last().title.contains("rule/style") && last().body.contains("Try `$(this)`"));
    lead.ok("fleet upgrade --pr").says("Nothing to push");
    assert_eq!(data().writes, 1);

    publish("Third.\n");
    lead.ok("fleet upgrade --pr")
        .says("https://forge.example/4");
    assert!(last().body.contains("v1 to v3"));
    data().pull_requests[3].is_closed = true;
    remote.bare.git("branch -D flicker/upgrade");
    lead.ok("fleet upgrade --pr").says("declined");
    assert!(data().writes == 2 && !remote.branches().contains("flicker/"));

    publish("Fourth.\n");
    lead.ok("fleet upgrade --pr")
        .says("https://forge.example/5");
    remote.clone.ok("harness upgrade");
    remote.push();
    lead.ok("fleet upgrade --pr").says("nothing is left");
    assert!(last().is_closed && !remote.branches().contains("flicker/"));
}

#[test]
fn the_manuals_workflows_pass_actionlint() {
    let workflows = std::fs::read_dir(repository_file("docs/examples"))
        .unwrap()
        .map(|item| item.unwrap().path());
    let workflows: Vec<_> = workflows
        .chain([repository_file("xtask/package/release.yml")])
        .filter(|path| path.extension().is_some_and(|extension| extension == "yml"))
        .collect();
    assert_eq!(workflows.len(), 6);
    Run::of(
        Sandbox::unbound()
            .with_real_path()
            .program("actionlint", "")
            .args(workflows),
    )
    .exits(0);
}
