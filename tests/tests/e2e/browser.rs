//! The pages in real Chromium.

use fantoccini::key::Key;
use fantoccini::{Client, ClientBuilder, Locator::Css};
use flicker_tests::{Sandbox, Team};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::json;

pub(crate) struct Window(pub(crate) Client, String);

impl Window {
    pub(crate) async fn new(team: &Team) -> Self {
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        flags.extend(["--window-size=1280,900", "--disable-dev-shm-usage"]);
        if rustix::process::geteuid().is_root() {
            flags.push("--no-sandbox");
        }
        let capabilities = json!({"goog:chromeOptions": {"args": flags}})
            .as_object()
            .unwrap()
            .clone();
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(capabilities)
            .connect(&crate::provided("FLICKER_E2E_WEBDRIVER"))
            .await
            .unwrap();
        Self(client, team.server.url.clone())
    }

    pub(crate) async fn join(team: &Team, link: &str) -> Self {
        let window = Self::new(team).await;
        window.0.goto(link).await.unwrap();
        window
            .fill("password", &format!("{}{}", Team::PASSWORD, Key::Enter))
            .await;
        window.0.wait().for_element(Css("nav")).await.unwrap();
        window
    }

    pub(crate) async fn open(&self, path: &str) {
        self.0.goto(&format!("{}{path}", self.1)).await.unwrap();
    }

    pub(crate) async fn fill(&self, name: &str, keys: &str) {
        self.0
            .find(Css(&format!("main [name={name}]:not([type=hidden])")))
            .await
            .unwrap()
            .send_keys(keys)
            .await
            .unwrap();
    }

    /// Presses Enter on a button, and returns the text of what then appears.
    pub(crate) async fn press(&self, button: &str, result: &str) -> String {
        self.0
            .find(Css(button))
            .await
            .unwrap()
            .send_keys(&Key::Enter)
            .await
            .unwrap();
        match self.0.wait().for_element(Css(result)).await {
            Ok(found) => found.text().await.unwrap(),
            Err(_) => panic!("no {result} in {}", self.0.source().await.unwrap()),
        }
    }

    pub(crate) async fn submit(&self) -> String {
        self.press("main button.primary", "[role=status]").await
    }

    /// Replaces a field's text.
    pub(crate) async fn retype(&self, name: &str, text: &str) {
        self.fill(
            name,
            &format!("{}a{}{}{text}", Key::Control, Key::Null, Key::Backspace),
        )
        .await;
    }

    /// Presses Enter on a link or a button that leaves the page, and returns the next page's text.
    pub(crate) async fn follow(&self, control: &str) -> String {
        self.run("document.body.classList.add('left')").await;
        self.press(control, "body:not(.left) main").await
    }

    pub(crate) async fn run(&self, script: &str) -> serde_json::Value {
        self.0.execute(script, Vec::new()).await.unwrap()
    }

    pub(crate) async fn text(&self) -> String {
        self.0
            .find(Css("main"))
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
    }
}

#[tokio::test]
async fn a_team_works_from_the_browser_by_keyboard_alone() {
    let team = Team::on_sqlite();
    let manager = Window::join(&team, &team.invitation(Team::MANAGER)).await;
    manager.open("/projects").await;
    manager.fill("name", "shop").await;
    manager.submit().await;
    manager.open("/settings/members").await;
    manager.fill("email", "new@example.com").await;
    let member = Window::join(&team, &manager.press("#invite button", "#secret").await).await;

    member.open("/account/tokens").await;
    let repo = Sandbox::unbound();
    repo.ok(member
        .press("#create button", "#command")
        .await
        .trim_start_matches("flicker "));
    repo.ok("project use shop");
    repo.ok("auth whoami").says("new@example.com");

    for (window, path, name, body) in [
        (
            &manager,
            "/new/org/mcp",
            "tracker",
            r#"{"command": "from-the-browser"}"#,
        ),
        (&manager, "/new/org/rule", "style", "The org's.\n"),
        (&member, "/new/personal/rule", "style", "My own.\n"),
    ] {
        window.open(path).await;
        window.fill("name", name).await;
        window.fill("body", body).await;
        assert!(window.submit().await.contains("Published"));
        window.press("a[href$='#assign']", "#assign").await;
        assert!(window.submit().await.contains("Assigned"));
    }
    manager.open("/new/org/skill").await;
    manager
        .fill(
            "folder",
            repo.at(&repo.skill_source("review", "uploaded"))
                .root
                .to_str()
                .unwrap(),
        )
        .await;
    assert!(
        manager.submit().await.contains("skill/review")
            && manager.text().await.contains("scripts/run.sh")
    );
    repo.ok("harness sync --personal");
    assert!(
        repo.read(".mcp.json").contains("from-the-browser")
            && repo.read("AGENTS.override.md").contains("My own.")
    );

    manager.open("/settings/agents?entry=rule/style").await;
    manager.fill("enforced", " ").await;
    manager.submit().await;
    member.open("/settings/my-agents").await;
    assert!(member.text().await.contains("overruled"));
    member.open("/projects/shop/agents?for=codex").await;
    assert!(
        member
            .text()
            .await
            .contains("the org's assignment is enforced")
    );
    repo.ok("harness sync --personal");
    assert!(!repo.has("AGENTS.override.md"));

    member.open("/account/tokens").await;
    member.press("summary.danger", "details[open]").await;
    assert!(
        member
            .press("button.danger", "[role=status]")
            .await
            .contains("Revoked")
    );
    repo.fails("harness sync").says("revoked");
    for window in [manager, member] {
        window.0.close().await.unwrap();
    }
}
