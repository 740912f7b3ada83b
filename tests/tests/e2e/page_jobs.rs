//! Each page's main job in Chromium, by keyboard alone, and what Back and reload do.

use fantoccini::key::Key;
use flicker_tests::Team;

use crate::browser::Window;
use crate::postgres::new_database;

#[track_caller]
fn assert_has(page: String, text: &str) {
    let page = page.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(page.contains(text), "no {text:?} in: {page}");
}

#[tokio::test]
async fn back_reload_and_a_second_person_lose_nothing() {
    let team = Team::on_sqlite();
    let repo = team.checkout();
    repo.add("rule", "style", "First.\n", "");
    let a = Window::join(&team, &team.invitation(Team::MANAGER)).await;
    let b = Window::join(&team, &team.invitation(Team::MEMBER)).await;
    let edit = "/entries/org/rule/style/edit";
    b.open(edit).await;
    b.retype("body", "By B.").await;
    a.open(edit).await;
    a.retype("body", "By A.").await;
    a.fill("pack", "core").await;
    a.submit().await;

    b.follow("nav a[href='/packs']").await;
    b.0.back().await.unwrap();
    assert_has(b.follow("main button.primary").await, "+By A.");
    repo.ok("harness show style").says("By A.");
    assert_has(b.submit().await, "Published rule/style v3");
    repo.ok("harness show style").says("By B.");
    repo.ok("harness list --pack core").says("style");

    a.open("/settings/keys").await;
    a.press("#create button", "#secret").await;
    a.0.refresh().await.unwrap();
    assert_has(a.text().await, "sent already");
    team.admin.ok("admin key list acme").says("2 credentials");

    // The first press only asks.
    a.open("/settings/members").await;
    a.press("[aria-label='Remove member@example.com']", "details[open]")
        .await;
    b.open(edit).await;
    b.retype("body", "Unsent.").await;
    assert_has(
        a.follow("details[open] button").await,
        "Removed member@example.com",
    );
    b.follow("main button.primary").await;
    assert_eq!(
        b.run("return document.querySelector('[name=body]').value")
            .await,
        "Unsent."
    );
    for window in [a, b] {
        window.0.close().await.unwrap();
    }
}

#[tokio::test]
async fn a_manager_runs_the_org_from_the_pages_on_sqlite() {
    run_the_org(Team::on_sqlite()).await;
}

#[tokio::test]
async fn a_manager_runs_the_org_from_the_pages_on_postgresql() {
    run_the_org(Team::on(&new_database("pages"))).await;
}

async fn run_the_org(team: Team) {
    let window = Window::join(&team, &team.invitation(Team::MANAGER)).await;
    assert_has(window.text().await, "Three steps");
    window.follow(".steps a.primary").await;
    write_entries(&window).await;
    assign_them(&window).await;
    watch_the_fleet(&team, &window).await;
    manage_access(&team, &window).await;
    window.0.close().await.unwrap();
}

/// Types into the fields of the page's form, and presses its button.
async fn send(window: &Window, fields: &[(&str, &str)], button: &str) -> String {
    for (name, keys) in fields {
        window.fill(name, keys).await;
    }
    window.follow(button).await
}

async fn write_entries(window: &Window) {
    let publish = "main button.primary";
    let fields = [
        ("name", "style"),
        ("body", "# Style\nBe brief."),
        ("pack", "core"),
    ];
    assert_has(send(window, &fields, "[value=check]").await, "No findings");
    assert_has(window.follow(publish).await, "Published rule/style v1");
    assert_has(
        window.press(".source summary", ".source[open]").await,
        "# Style",
    );

    window.open("/new/org/rule").await;
    send(
        window,
        &[("name", "sql"), ("body", "Quote."), ("paths", "*.sql")],
        publish,
    )
    .await;
    window.open("/new/org/command").await;
    send(
        window,
        &[
            ("name", "fix"),
            ("body", "Fix $ARGUMENTS."),
            ("pack", "core"),
        ],
        publish,
    )
    .await;
    window.open("/new/org/permission").await;
    let fields = [("name", "no-env"), ("deny", "Read(.env)"), ("pack", "core")];
    assert_has(send(window, &fields, publish).await, "deny Read(.env)");
    window.open("/new/org/hook").await;
    window.press("#new-file summary", "#new-file[open]").await;
    let hooks =
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "$HOOK_DIR/a"}]}]}}"#;
    let fields = [
        ("name", "check"),
        ("body", hooks),
        ("new_path", "a"),
        ("new_exec", " "),
        ("new_text", "true"),
    ];
    assert_has(send(window, &fields, publish).await, "exec, 4 B");

    window.open("/library").await;
    assert_has(
        send(window, &[("q", "rule/sql")], "main [role=search] button").await,
        "rule sql",
    );
    window.run("document.body.classList.add('left')").await;
    let search = window
        .0
        .find(fantoccini::Locator::Css("nav [name=q]"))
        .await
        .unwrap();
    search.send_keys("CORE").await.unwrap();
    assert_has(
        window.press("nav [name=q]", "body:not(.left) main").await,
        "Packs 1",
    );
}

async fn assign_them(window: &Window) {
    let assign = "#assign button.primary";
    for name in ["shop", "old"] {
        window.open("/projects").await;
        send(window, &[("name", name)], "#create button").await;
    }
    window.follow(".tabs a[href$=settings]").await;
    assert_has(
        send(window, &[("name", "gone")], "#rename button").await,
        "Renamed",
    );
    window.press("#delete summary", "details[open]").await;
    assert_has(window.follow("#delete button").await, "former names");
    assert_has(
        window.follow("#delete button").await,
        "Deleted project gone",
    );

    window.open("/groups").await;
    send(
        window,
        &[("group", "web"), ("projects", "shop")],
        "#add button",
    )
    .await;
    window.open("/packs").await;
    window.follow("[aria-label='Assign core']").await;
    let page = send(window, &[("where", "Group web"), ("live", " ")], assign).await;
    assert_has(page, "live pack core");
    window.open("/projects/shop/agents").await;
    for entry in ["sql", "style", "hook/check"] {
        assert_has(send(window, &[("entry", entry)], assign).await, "Assigned");
    }
    window.follow("a[href^='/order']").await;
    assert_has(
        window.follow("[aria-label='Move style up']").await,
        "1 style",
    );
}

async fn watch_the_fleet(team: &Team, window: &Window) {
    let repo = team.checkout();
    repo.sync_and_report();
    window.open("/projects/shop/guardrails").await;
    assert_has(window.text().await, "in the last lock seen");

    repo.with("FLICKER_API_KEY", &team.draft_key())
        .add("rule", "style", "Proposed.\n", "");
    window.open("/").await;
    assert_has(window.follow("#review a.name").await, "+Proposed.");
    window.submit().await;
    window.open("/").await;
    assert_has(
        window.follow(".legend .warn a").await,
        "rule/style (v1 to v2)",
    );
    assert_has(window.follow("td a[href$=status]").await, "by a report");
    assert_has(
        window.follow("td a.name").await,
        "has v1, and should have v2",
    );

    window.press("#versions summary", "#versions [open]").await;
    assert_has(
        send(window, &[("note", "Regretted.")], "#versions button").await,
        "Regretted.",
    );
    window.retype("compare", "1").await;
    assert_has(
        window.follow("#changes button").await,
        "Their files are the same",
    );
    window.press("#require summary", "#require[open]").await;
    assert_has(
        send(window, &[("date", "01012099")], "#require button").await,
        "2099-01-01",
    );
    window.press("#revoke summary", "#revoke[open]").await;
    assert_has(
        send(window, &[("reason", "Wrong.")], "#revoke button").await,
        "Revoked",
    );
    window.open("/").await;
    assert_has(window.text().await, "is overdue");
    window.open("/mandates").await;
    assert_has(
        window.follow("[aria-label^='Lift the revocation']").await,
        "Lifted",
    );
    window.open("/settings/audit").await;
    assert_has(window.text().await, "Lifted the revocation");
}

async fn manage_access(team: &Team, window: &Window) {
    let admin = |line: &str| team.admin.json(&format!("admin {line}"));
    admin("trust add acme --issuer https://ci.example --audience a --claim repository=acme/*");
    window.open("/settings/keys").await;
    assert_has(
        send(window, &[("expires", "90d")], "#create button").await,
        "Expires 2",
    );
    window.press("#trusts summary", "#trusts [open]").await;
    assert_has(window.follow("#trusts button").await, "Removed the trust");
    window.open("/settings/members").await;
    send(window, &[("email", "new@example.com")], "#invite button").await;
    let cancel = "[aria-label='Cancel the link of new@example.com']";
    assert_has(window.follow(cancel).await, "Cancelled");

    admin("org create rival");
    let link = team.link(&format!("rival {}", Team::MANAGER));
    window.0.goto(&link).await.unwrap();
    send(window, &[("password", Team::PASSWORD)], "button.primary").await;
    window.follow("[action='/sign-out'] button").await;
    let fields = [("email", Team::MANAGER), ("password", Team::PASSWORD)];
    send(window, &fields, "button.primary").await;
    window.open("/account/sign-in").await;
    let fields = [
        ("current", Team::PASSWORD),
        ("password", "another password"),
    ];
    assert_has(
        send(window, &fields, "#password button").await,
        "Changed your password",
    );
    window.fill("org", &Key::Tab).await;
    assert_has(window.follow("#switch button").await, "Welcome to rival");
}
