//! Keys and tokens with an end.

use std::time::Duration;

use flicker_domain::library::Library;
use flicker_domain::model::Owner;
use flicker_tests::Team;

use crate::web::Browser;

#[test]
fn a_credential_warns_in_its_last_week_only() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    let with_key = |flags: &str| {
        let key = team.admin.ok(&format!("admin key create acme {flags}"));
        repo.with("FLICKER_API_KEY", &key.out())
    };
    with_key("").ok("harness sync").omits("expires");
    with_key("--expires 8d").ok("harness sync").omits("expires");
    let ending = with_key("--expires 6d");
    ending.ok("harness sync --check").says("expires at");
    ending
        .add("rule", "style", "Be brief.\n", "")
        .says("expires at");
    assert!(
        ending.json("auth whoami")["warnings"]
            .to_string()
            .contains("expires at")
    );

    let member = Browser::join(&team, Team::MEMBER);
    let token = member.secret("/account/tokens", &[("expires", "12h")]);
    let answer = team.http("GET", "/whoami", &token, "");
    assert!(
        answer.headers["flicker-warning"]
            .to_str()
            .unwrap()
            .contains("expires at")
    );
    member
        .post("/account/tokens", &[("expires", "soon")])
        .is(400, "such as 90d");
    team.admin
        .run("admin key create acme --expires 90")
        .exits(2)
        .says("such as 90d");
}

#[tokio::test]
async fn expiry_ends_open_streams_and_says_so() {
    let team = Team::on_sqlite();
    let admin = |line: &str| team.admin.ok(&format!("admin {line}"));
    let token = admin("token create acme member@example.com --expires 1s").out();
    let key = admin("key create acme --expires 5s").out();
    // Changing a key must not make it last.
    admin(&format!("key stage {key} draft"));
    let client = Team::client(&team.server.url, Some(&key), None);
    let revision = client.snapshot(Owner::Org, None).await.unwrap().revision;
    let ended = tokio::time::timeout(
        Duration::from_secs(30),
        client.changed(Owner::Org, &revision),
    );
    assert!(
        ended
            .await
            .unwrap()
            .unwrap_err()
            .message
            .contains("expired")
    );

    team.http("GET", "/whoami", &token, "").is(401, "expired");
    let wrong = format!("{}0", key);
    team.http("GET", "/whoami", &wrong, "")
        .is(401, "does not know");
    let repo = team.checkout().with("FLICKER_API_KEY", &key);
    repo.fails("harness sync").says("expired");
    let listed = team.admin.json("admin key list acme")["credentials"].to_string();
    assert_eq!(listed.matches("\"expired\":true").count(), 2);
}

#[tokio::test]
async fn the_calls_on_the_fleet_and_on_mandates_pass_the_warning_on() {
    use flicker_domain::library::{Fleet, FleetQuery};

    let team = Team::on_sqlite();
    let key = team.admin.ok("admin key create acme --expires 6d").out();
    let (sender, warnings) = std::sync::mpsc::channel();
    let listener: flicker_adapters::Warnings =
        std::sync::Arc::new(move |warning: &str| sender.send(warning.to_owned()).unwrap());
    let client = Team::client(&team.server.url, Some(&key), None).with_warnings(Some(listener));

    client.status(&FleetQuery::default()).await.unwrap();
    client.project_details(Owner::Org, None).await.unwrap();
    client.indirect_assignments(Owner::Org, None).await.unwrap();
    client.mandates(Owner::Org, &[]).await.unwrap();

    let warnings: Vec<String> = warnings.try_iter().collect();
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    assert!(warnings.iter().all(|one| one.contains("expires at")));
}
