//! Every page, empty and full, light and dark, wide and narrow: axe-core finds nothing serious, and
//! nothing overflows. With `FLICKER_SCREENSHOTS` set to a folder, each is saved there too.

use std::path::Path;

use flicker_tests::{Sandbox, Team, request};
use serde_json::{Value, json};

use crate::browser::Window;
use crate::postgres::{new_database, sql};

/// Each width, and whether the colours are dark at it.
const LOOKS: [(u32, bool); 3] = [(1280, false), (1024, true), (375, false)];
const OF_ANY_ORG: &str = "/ /search?q=e /library /packs /proposals /projects /groups /order /mandates \
    /settings/agents /settings/my-agents /settings/members /settings/keys /settings/audit \
    /account/tokens /account/sign-in /device /sign-in /nothing /new/org/rule /new/org/skill \
    /new/org/command /new/org/hook /new/org/permission /new/org/mcp /new/org/agent /new/org/plugin";
const OF_FULL_ORG: &str = "/entries/org/rule/style /entries/org/rule/style/edit /entries/org/skill/review \
    /entries/org/skill/review/edit /entries/org/hook/check/edit /entries/org/permission/no-env \
    /entries/org/permission/no-env/edit /entries/org/command/fix/edit /proposals/1";
const TABS: [&str; 4] = ["agents", "guardrails", "status", "settings"];

/// Finds what reaches past the window, or past the cell or the card that holds it.
const OVERFLOWS: &str = "
    const over = [document.documentElement, ...document.querySelectorAll('td, th, .card, .banner')]
        .filter(one => one.scrollWidth > one.clientWidth + 1 && one.clientWidth > 0);
    const squeezed = [...document.querySelectorAll('td .name')]
        .filter(one => one.clientWidth > 0 && one.clientWidth < 30 && one.textContent.length > 6);
    return [...over, ...squeezed].map(one => one.outerHTML.slice(0, 120));";
const SERIOUS_FAULTS: &str = "
    return axe.run({resultTypes: ['violations']}).then(found => found.violations
        .filter(one => ['serious', 'critical'].includes(one.impact))
        .map(one => one.id + ': ' + one.nodes[0].html + ' ' + one.nodes[0].failureSummary));";

impl Window {
    async fn devtools(&self, command: &str, parameters: Value) {
        let session = self.0.session_id().await.unwrap().unwrap();
        let driver = crate::provided("FLICKER_E2E_WEBDRIVER");
        let body = json!({"cmd": command, "params": parameters}).to_string();
        request(
            "POST",
            &format!("{driver}/session/{session}/goog/cdp/execute"),
            &[],
            &body,
        )
        .is(200, "");
    }

    async fn resize(&self, width: u32, height: u64) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", size)
            .await;
    }

    /// Returns the faults of the page that is open.
    async fn inspect(&self, name: &str) -> Vec<String> {
        let axe =
            Path::new(&crate::provided("FLICKER_E2E_NODE_MODULES")).join("axe-core/axe.min.js");
        self.run(&std::fs::read_to_string(axe).unwrap()).await;
        let mut faults = Vec::new();
        for (width, is_dark) in LOOKS {
            let scheme = if is_dark { "dark" } else { "light" };
            let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
            self.devtools("Emulation.setEmulatedMedia", features).await;
            self.resize(width, 700).await;
            let mut scripts = vec![OVERFLOWS];
            scripts.extend((width > 375).then_some(SERIOUS_FAULTS));
            for script in scripts {
                let found = self.run(script).await;
                let found = found.as_array().unwrap().iter();
                faults.extend(found.map(|fault| format!("{name} at {width}: {fault}")));
            }
            if let Some(folder) = std::env::var_os("FLICKER_SCREENSHOTS") {
                let height = self
                    .run("return document.documentElement.scrollHeight")
                    .await;
                self.resize(width, height.as_u64().unwrap()).await;
                let file = format!("{width}{}.png", name.replace(['/', '?'], "-"));
                std::fs::write(
                    Path::new(&folder).join(file),
                    self.0.screenshot().await.unwrap(),
                )
                .unwrap();
            }
        }
        faults
    }

    async fn inspect_all(
        &self,
        state: &str,
        paths: impl IntoIterator<Item = String>,
    ) -> Vec<String> {
        let mut faults = Vec::new();
        for path in paths {
            self.open(&path).await;
            let name: String = path.replace("WW", "").chars().take(60).collect();
            faults.extend(self.inspect(&format!("-{state}{name}")).await);
        }
        faults
    }
}

fn paths(list: &str) -> impl Iterator<Item = String> {
    list.split_whitespace().map(str::to_owned)
}

fn tabs_of(project: &str) -> [String; 4] {
    TABS.map(|tab| format!("/projects/{project}/{tab}"))
}

/// Gives the org some of everything, and returns the checkout of `shop`.
fn fill(team: &Team) -> Sandbox {
    let repo = team
        .checkout()
        .with("FLICKER_API_KEY", &team.key)
        .with("FLICKER_SERVER", &team.server.url);
    let repo = repo.with("FLICKER_USER_TOKEN", &team.token(Team::MANAGER));
    let style = "# Style\n\nWrite **short** sentences, and see [the guide](https://example.com).\n\n\
                 - Name things as `users` do\n- Say why\n\n| Word | Use |\n|---|---|\n| Use | Always |\n";
    repo.add("rule", "style", style, "--org-wide --enforced --pack core");
    repo.add(
        "rule",
        "testing",
        "Run the tests before each commit.\n",
        "--org-wide --pack core",
    );
    repo.add(
        "rule",
        "migrations",
        "Never edit a released migration.\n",
        "--paths db/**",
    );
    repo.add(
        "command",
        "fix",
        "---\nargument-hint: '[issue]'\n---\nFix $ARGUMENTS.\n",
        "",
    );
    repo.add(
        "mcp",
        "tracker",
        r#"{"command": "tracker-mcp", "cwd": "tools"}"#,
        "",
    );
    repo.skill(
        "review",
        "a change is ready for review, or someone asks for one",
        "--pack backend",
    );
    repo.skill("release-notes", "a release is cut", "--pack backend");
    let hook = flicker_tests::repository_file("docs/examples/check-after-edit");
    repo.ok(&format!("harness hook add check {}", hook.display()));
    repo.ok("harness permission add no-env --deny Read(.env) --ask WebSearch --org-wide");
    repo.ok("harness assign --pack backend --live --group services");
    for (project, flags) in [
        ("billing", "--group services"),
        ("shop", "--group services --group web"),
        ("docs", "--group web"),
    ] {
        repo.ok(&format!("project set {project} {flags}"));
    }
    let report = |project: &str| {
        let mut other = Sandbox::unbound();
        other.variables.extend(repo.variables.clone());
        other.ok(&format!("project use {project} --locked"));
        other.sync_and_report();
    };
    report("shop");
    repo.add(
        "rule",
        "style",
        &style.replace("short", "plain"),
        "--no-assign",
    );
    repo.ok("harness assign testing --pin 1");
    for project in ["billing", "search", "mobile"] {
        report(project);
    }
    repo.ok("harness require style --by 2099-01-01");
    repo.add("rule", "style", "My own.\n", "--personal");
    let admin = |line: &str| team.admin.ok(&format!("admin {line}"));
    admin(
        "trust add acme --issuer https://ci.example --audience flicker --claim repository=acme/*",
    );
    let key = admin("key create acme --stage draft --label Reviewer --expires 90d").out();
    repo.with("FLICKER_API_KEY", &key).add(
        "rule",
        "testing",
        "Never skip\u{200b} a test.\n",
        "--no-assign",
    );
    repo
}

#[tokio::test]
async fn every_page_is_accessible_and_fits() {
    let team = Team::on_sqlite();
    let window = Window::new(&team).await;
    let link = team.invitation(Team::MANAGER);
    window.0.goto(&link).await.unwrap();
    let mut faults = window.inspect("-invitation").await;
    window.fill("password", Team::PASSWORD).await;
    window.follow("button.primary").await;
    faults.extend(window.inspect_all("empty", paths(OF_ANY_ORG)).await);
    team.checkout();
    faults.extend(window.inspect_all("empty", tabs_of("shop")).await);

    let repo = fill(&team);
    let lists = || paths(OF_ANY_ORG).take(15);
    let full = lists().chain(paths(OF_FULL_ORG)).chain(tabs_of("shop"));
    faults.extend(window.inspect_all("full", full).await);
    window.open("/entries/org/rule/style/edit").await;
    window.fill("body", "\u{200b}").await;
    repo.add("rule", "style", "Theirs.\n", "--no-assign");
    for (name, button) in [
        ("-conflict", "main button.primary"),
        ("-warned", "main button.primary"),
    ] {
        window.follow(button).await;
        faults.extend(window.inspect(name).await);
    }

    let [entry, project, skill] = [200, 100, 64].map(|length| "W".repeat(length));
    repo.ok(&format!("project set {project} --group {entry}"));
    repo.add(
        "rule",
        &entry,
        &entry,
        &format!("--pack {entry} --group {entry}"),
    );
    repo.ok(&format!(
        "harness assign --pack {entry} --live --project {project}"
    ));
    repo.ok(&format!(
        "harness permission add {entry} --deny WebSearch --project {project}"
    ));
    repo.skill(
        &skill.to_lowercase(),
        &entry,
        &format!("--project {project}"),
    );
    team.admin
        .ok(&format!("admin member add acme {entry}@example.com"));
    team.admin.ok(&format!("admin org rename acme {entry}"));
    let own = [
        format!("/entries/org/rule/{entry}"),
        format!("/entries/org/rule/{entry}/edit"),
    ];
    faults.extend(
        window
            .inspect_all("long", lists().chain(own).chain(tabs_of(&project)))
            .await,
    );

    window.open("/new/org/rule").await;
    window.fill("name", "unsent").await;
    window.fill("body", "Typed before the sign-in ended.").await;
    window.0.delete_all_cookies().await.unwrap();
    window.follow("main button.primary").await;
    faults.extend(window.inspect("-unsent").await);
    window.0.close().await.unwrap();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_page_makes_a_query_for_each_row() {
    let url = new_database("queries");
    sql(&url, "ALTER DATABASE queries SET log_statement = 'all'");
    let team = Team::on(&url);
    let repo = fill(&team);
    let joined = request(
        "POST",
        &team.invitation(Team::MANAGER),
        &[],
        &format!("password={}", Team::PASSWORD.replace(' ', "+")),
    );
    let cookie = joined.cookie();
    let statements = || {
        let log = std::fs::read_to_string(crate::provided("FLICKER_E2E_POSTGRES_LOG"));
        log.unwrap().matches("LOG:  execute").count()
    };
    let count_all = |round: &str| {
        let all = paths(OF_ANY_ORG)
            .take(15)
            .chain(paths(OF_FULL_ORG))
            .chain(tabs_of("shop"));
        let count = |(number, path): (usize, String)| {
            // A write makes the page work everything out anew.
            repo.ok(&format!("project set {round}{number}"));
            let before = statements();
            let headers = [("cookie", cookie.to_owned())];
            request("GET", &format!("{}{path}", team.server.url), &headers, "").is(200, "");
            (path, statements() - before)
        };
        all.enumerate().map(count).collect::<Vec<_>>()
    };
    let few = count_all("a");
    for number in 0..10 {
        repo.ok(&format!("project set p{number} --group g{number}"));
        repo.add(
            "rule",
            &format!("e{number}"),
            "Text.",
            &format!("--pack k{number} --org-wide"),
        );
        repo.ok(&format!(
            "harness assign --pack k{number} --live --group web"
        ));
        repo.ok(&format!("harness assign style --project p{number} --pin 1"));
        repo.ok(&format!("harness assign e{number} --off --personal"));
        repo.ok(&format!(
            "harness permission add n{number} --deny WebSearch"
        ));
        repo.ok(&format!("harness require e{number} --by 2099-01-01"));
        team.admin
            .ok(&format!("admin member add acme m{number}@example.com"));
        team.admin.ok("admin key create acme");
    }
    assert!(few.iter().all(|(_, count)| *count > 0));
    // A list that no longer fits on one page is also counted.
    for ((path, many), (_, few)) in count_all("b").into_iter().zip(few) {
        assert!(
            many <= few + 1,
            "{path} made {few} queries, and then {many}"
        );
    }
}
