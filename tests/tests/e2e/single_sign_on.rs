//! Single sign-on and `auth login --web`, in Chromium, against a real provider.

use fantoccini::Locator::Css;
use fantoccini::key::Key;
use flicker_tests::{Sandbox, Served, Team, request};

use crate::browser::Window;
use crate::clients::node_command;

/// Presses the single sign-on link as someone new to the provider, and returns the page's text.
async fn sign_in(window: &Window, account: &str) -> String {
    window.press("#sso", "[name=account]").await;
    window
        .fill("account", &format!("{account}{}", Key::Enter))
        .await;
    let answer = window.0.wait().for_element(Css("nav, [role=alert]"));
    answer.await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn a_person_signs_in_with_the_provider_and_gets_a_token_with_a_code() {
    let mut team = Team::on_sqlite();
    let provider = Served::start(&mut node_command(&team.admin, "oidc-provider.mjs", ""));
    team.server = Team::serve(
        &team
            .admin
            .with("FLICKER_OIDC_CLIENT_SECRET", "a secret: +/%"),
        &format!("--oidc-issuer {} --oidc-client-id flicker", provider.url),
    );
    let start = format!(
        "{}/start?callback={}/sso/callback",
        provider.url, team.server.url
    );
    let window = Window::new(&team).await;
    let attempt = async |account: &str| {
        // Each start changes the provider's key, and forgets who was signed in there.
        request("POST", &start, &[], "").is(200, "");
        window.open("/sign-in?next=/device").await;
        sign_in(&window, account).await
    };
    let unverified = attempt("1 member@example.com unverified").await;
    assert!(unverified.contains("no verified address"), "{unverified}");
    assert!(
        attempt("1 stranger@example.com")
            .await
            .contains("not a member")
    );

    let machine = Sandbox::unbound();
    let (mut login, code) = team.log_in_on_web(&machine, "");
    assert!(attempt("1 member@example.com").await.contains(Team::MEMBER));
    window.fill("code", &code).await;
    assert!(
        window
            .press("#code button", "#answer")
            .await
            .contains("acme")
    );
    assert!(
        window
            .press("[value=approve]", "[role=status]")
            .await
            .contains("Approved")
    );
    assert!(login.wait().unwrap().success());
    window.open("/device").await;
    window.fill("code", &code).await;
    assert!(
        window
            .press("#code button", "[role=alert]")
            .await
            .contains("has been used")
    );

    assert!(
        attempt("2 member@example.com")
            .await
            .contains("bound to another account")
    );
    assert!(
        attempt("1 renamed@example.com")
            .await
            .contains(Team::MEMBER)
    );

    drop(provider);
    window.open("/sign-in").await;
    assert!(
        window
            .press("#sso", "[role=alert]")
            .await
            .contains("cannot be reached")
    );
    window.open("/account/sign-in").await;
    assert!(window.text().await.contains("with single sign-on"));
    machine.ok("auth whoami --personal").says(Team::MEMBER);
    window.0.close().await.unwrap();
}
