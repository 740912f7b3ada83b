//! CI jobs that hold no secret of ours.

use std::time::Duration;

use flicker_domain::library::Library;
use flicker_domain::model::Owner;
use flicker_tests::{Run, Sandbox, SigningKey, StandInIssuer, Team, built, repository_file};
use serde_json::{Value, json};

struct Ci {
    team: Team,
    issuer: StandInIssuer,
}

impl Ci {
    /// `acme` trusts every job of its own repositories to read.
    fn new() -> Self {
        let (team, issuer) = (Team::on_sqlite(), StandInIssuer::start());
        let ci = Self { team, issuer };
        ci.trust("acme --claim repository=acme/*");
        ci
    }

    fn trust(&self, terms: &str) -> Value {
        let url = &self.issuer.url;
        let line = format!("admin trust add {terms} --issuer {url} --audience flicker");
        self.team.admin.json(&line)
    }

    fn token(&self, changes: Value) -> String {
        self.issuer.sign(&self.issuer.claims(&changes))
    }

    fn whoami(&self, token: &str) -> flicker_tests::Answer {
        self.team.http("GET", "/whoami", token, "")
    }

    /// A checkout on a machine with no stored credential.
    fn runner(&self) -> Sandbox {
        let repo = self.team.checkout();
        repo.add("rule", "style", "Be brief.\n", "");
        repo.ok("harness sync");
        repo.on_another_machine()
            .with("FLICKER_SERVER", &self.team.server.url)
    }
}

#[test]
fn a_job_reads_and_writes_only_from_the_exact_ref_under_its_own_name() {
    let ci = Ci::new();
    ci.trust("acme --claim repository=acme/api --claim ref=refs/heads/main --write");
    let runner = ci.runner();
    runner.write("../rule.md", "From CI.\n");
    let add = "harness rule add ci ../rule.md";
    let branch = runner.with(
        "FLICKER_ID_TOKEN",
        &ci.token(json!({"ref": "refs/heads/main2"})),
    );
    branch.ok("harness sync --check").omits("expires");
    branch.fails(add).says("read-only");
    branch.fails("harness list --personal");

    let main = runner.with("FLICKER_ID_TOKEN", &format!("{}\n", ci.token(json!({}))));
    main.ok(add);
    main.ok("harness log --full")
        .says("CI repo:acme/api:ref:refs/heads/main (run 42)");
}

#[test]
fn a_token_is_checked_in_every_part() {
    let ci = Ci::new();
    ci.trust("acme --claim repository=tools/a?c --claim protected=true");
    let now = flicker_adapters::now();
    for good in [
        json!({"aud": ["other", "flicker"]}),
        json!({"repository": "tools/a?c", "protected": true}),
    ] {
        ci.whoami(&ci.token(good)).is(200, "acme");
    }
    for (changes, reason) in [
        (json!({"repository": "acme-evil/api"}), "no trust matches"),
        (json!({"repository": "evil/acme/api"}), "no trust matches"),
        (json!({"repository": ["acme/api"]}), "no trust matches"),
        (json!({"repository": null}), "no trust matches"),
        (
            json!({"repository": "tools/abc", "protected": true}),
            "no trust matches",
        ),
        (json!({"repository": "tools/a?c"}), "no trust matches"),
        (json!({"aud": "flicker2"}), "no trust matches"),
        (json!({"exp": now - 1}), "expired"),
        (json!({"exp": null}), "expiry"),
        (json!({"nbf": now + 600}), "not valid yet"),
        (json!({"iat": now + 600}), "not valid yet"),
    ] {
        ci.whoami(&ci.token(changes)).is(401, reason);
    }
    let claims = ci.issuer.claims(&json!({}));
    for forged in [
        SigningKey::leave_unsigned(&claims),
        SigningKey::sign_with_secret(&claims),
        SigningKey::new("first").sign(&claims),
    ] {
        ci.whoami(&forged).is(401, "signed");
    }

    let unknown = StandInIssuer::start();
    ci.whoami(&unknown.sign(&unknown.claims(&json!({}))))
        .is(401, "trusts no job");
    assert_eq!(unknown.requests(), 0);
}

#[test]
fn keys_are_kept_replaced_when_they_rotate_and_not_needed_for_other_credentials() {
    let mut ci = Ci::new();
    let old = ci.token(json!({}));
    for _ in 0..3 {
        ci.whoami(&old).is(200, "acme");
    }
    assert_eq!(ci.issuer.requests(), 1);
    ci.issuer.rotate(SigningKey::new("second"));
    let new = ci.token(json!({}));
    ci.whoami(&new).is(200, "acme");
    ci.whoami(&old).is(401, "not signed by");

    ci.issuer.stop();
    let runner = ci.runner().with("FLICKER_ID_TOKEN", &old);
    let refused = runner.run("harness sync --check");
    assert!(
        refused.err.contains("identity provider cannot be reached"),
        "{refused:?}"
    );
    ci.whoami(&new).is(200, "acme");
    ci.whoami(&ci.team.key).is(200, "acme");
}

#[test]
fn a_trust_must_fix_the_owner_and_a_token_that_two_orgs_trust_names_one() {
    let ci = Ci::new();
    let admin = &ci.team.admin;
    let add = "admin trust add acme --audience flicker --issuer";
    for (terms, reason) in [
        (
            "https://ci.example --claim repository=acme*",
            "fixes the owner",
        ),
        (
            "https://ci.example --claim sub=repo:acme/* --write",
            "exact ref",
        ),
    ] {
        admin.fails(&format!("{add} {terms}")).says(reason);
    }
    let plain = admin.run(&format!(
        "{add} http://ci.example --claim repository=acme/*"
    ));
    plain.exits(2).says("must use https");
    ci.trust("acme --claim repository=acme/*");
    admin
        .ok("admin trust list acme")
        .says("1 trust")
        .says("repository=acme/*");

    admin.ok("admin org create rival");
    let id = ci.trust("rival --claim sub=repo:acme/*")["id"].clone();
    let job = Sandbox::unbound()
        .with("FLICKER_SERVER", &ci.team.server.url)
        .with("FLICKER_ID_TOKEN", &ci.token(json!({})));
    job.run("auth whoami").exits(2).says("--org");
    job.ok("auth whoami --org rival").says("in rival");
    admin
        .fails(&format!("admin trust remove acme {id}"))
        .says("no trust");
    admin.ok(&format!("admin trust remove rival {id}"));
    job.fails("auth whoami --org rival")
        .says("no trust of rival");
    job.ok("auth whoami").says("in acme");
}

#[test]
fn on_github_the_token_is_asked_for_only_with_an_audience_and_no_other_credential() {
    let ci = Ci::new();
    let fork = ci
        .runner()
        .with("GITHUB_ACTIONS", "true")
        .with("FLICKER_API_KEY", "");
    let address = format!("{}/actions?api-version=2.0", ci.issuer.url);
    let job = fork
        .with("ACTIONS_ID_TOKEN_REQUEST_URL", &address)
        .with("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "request-token");
    job.fails("harness sync --check");
    let job = job.with("FLICKER_ID_AUDIENCE", "flicker");
    job.with("FLICKER_API_KEY", &ci.team.key)
        .ok("harness sync --check");
    job.ok("harness sync --check --offline");
    assert_eq!(ci.issuer.requests(), 0);

    job.ok("harness sync --check");
    job.ok("auth whoami").says("CI repo:acme/api");
    let fork = fork.with("FLICKER_ID_AUDIENCE", "flicker");
    fork.fails("harness sync --check").says("id-token: write");
    fork.ok("harness sync --check --offline");
}

#[tokio::test]
async fn a_jobs_stream_ends_with_its_token_or_its_trust() {
    let ci = Ci::new();
    let watch = async |token: String| {
        let client = Team::client(&ci.team.server.url, Some(&token), None);
        let revision = client.snapshot(Owner::Org, None).await.unwrap().revision;
        client
            .changed(Owner::Org, &revision)
            .await
            .unwrap_err()
            .message
    };
    let short = ci.token(json!({"exp": flicker_adapters::now() + 4}));
    let short_then_removal = async {
        assert!(watch(short).await.contains("expired"));
        ci.team.admin.ok("admin trust remove acme 1");
    };
    let both = async { tokio::join!(watch(ci.token(json!({}))), short_then_removal).0 };
    let ended = tokio::time::timeout(Duration::from_secs(30), both).await;
    assert!(ended.unwrap().contains("was removed"));
}

#[test]
fn the_manuals_trusts_are_accepted() {
    let manual = std::fs::read_to_string(repository_file("docs/guides/ci.md")).unwrap();
    let operator = Sandbox::unbound().with_real_path();
    let program = built("flicker-under-test");
    operator.ok("admin org create acme");
    for block in manual
        .split("```sh\n")
        .filter(|block| block.starts_with("GIT"))
    {
        let script = block.split("```").next().unwrap();
        let script = script.replace("flicker admin", &format!("{} admin", program.display()));
        Run::of(operator.program("sh", "-ec").arg(script)).exits(0);
    }
    operator.ok("admin trust list acme").says("4 trusts");
}
