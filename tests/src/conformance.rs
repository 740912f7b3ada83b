//! What every projector must do. It runs the real use cases on a scratch project.

use std::sync::Arc;

use flicker_adapters::Database;
use flicker_domain::checkout::{ImportOptions, SyncOptions};
use flicker_domain::harness::Harnesses;
use flicker_domain::library::{Assign, Change, Library, Service};
use flicker_domain::model::Owner::{Org, Personal};
use flicker_domain::model::{KindSet, Reach};

use crate::Sandbox;
use crate::contract::{assign, key, publish};

const SERVER: &str = r#"{"command": "tracker", "args": ["--quiet"], "env": {"TOKEN": "${TOKEN}"}}"#;

const HOOK: &str = r#"{"hooks": {"PreToolUse": [{"hooks": [{"command": "hook-text"}]}]}}"#;

/// Panics unless the projector with this id conforms.
pub async fn check(harnesses: &Harnesses, id: &str) {
    let harness = harnesses.find(id).unwrap();
    let (declaration, launch) = (
        harness.declaration(),
        harness.launch("http://127.0.0.1:1", "/project"),
    );
    assert!(
        !declaration.title.is_empty()
            && !declaration.program.is_empty()
            && !declaration.claims.is_empty()
    );
    assert!(declaration.claims.iter().all(|claim| claim.date.len() == 10
        && !claim.version.is_empty()
        && !claim.source.is_empty()));
    assert!(
        launch.args.is_empty() || format!("{launch:?}").contains("127.0.0.1:1"),
        "if it can be started, it must be against the stand-in model"
    );
    assert!(
        harness
            .read_request(&serde_json::json!({"system": "a rule"}))
            .text
            .contains("a rule")
    );

    let repo = Sandbox::unbound();
    repo.set_harnesses(&[id]);
    repo.write("AGENTS.md", "By hand.\n");
    let before = repo.files();
    let library = new_library(harnesses).await;
    let environment = repo.with("TOKEN", "the-secret").environment();
    let checkout = environment.checkout(harnesses).unwrap();
    let mut options = SyncOptions::default();
    options.personal = true;
    let sync = async |library: &Service| {
        let survey = checkout.sync(library, &options).await.unwrap().survey;
        assert!(
            survey.plan.conflicts.is_empty(),
            "{:?}",
            survey.plan.conflicts
        );
        // This reads the lock again, which may name only what the projector declares.
        assert!(checkout.survey(library, &options).await.unwrap().is_fresh());
        survey.gaps
    };
    // An entry's stored copy is written whether or not the harness can use it.
    let holds = |text: &str| {
        let is_copy =
            |path: &str| path.starts_with(".flicker-agent/generated/") && !path.contains("/run/");
        let mut files = repo.files().into_iter().filter(|(path, _)| !is_copy(path));
        files.any(|(_, bytes)| String::from_utf8_lossy(&bytes).contains(text))
    };

    let entries = [
        ("rule/style", "rule-text"),
        (
            "skill/review",
            "---\nname: review\ndescription: skill-text\n---\nSteps.\n",
        ),
        ("mcp/tracker", SERVER),
        (
            "agent/helper",
            "---\nname: helper\ndescription: agent-text\n---\nHelp.\n",
        ),
        ("command/ship", "command-text $ARGUMENTS\n"),
        ("rule/scoped", "---\npaths: [src/**]\n---\nscoped-text\n"),
        ("hook/check", HOOK),
        (
            "permission/safe",
            r#"{"deny": ["Bash(permission-text *)"]}"#,
        ),
    ];
    let mut elsewhere = Assign::new(&key("rule/theirs"), Reach::Everywhere);
    elsewhere.target.harness = harnesses.ids().into_iter().find(|other| other != id);
    let changes = entries
        .iter()
        .flat_map(|(entry, text)| [publish(entry, text), assign(entry)]);
    library
        .apply(
            Org,
            changes
                .chain([
                    publish("rule/theirs", "for-another"),
                    Change::Assign(elsewhere),
                ])
                .collect(),
        )
        .await
        .unwrap();
    let gaps = sync(&library).await;
    let texts = [
        "rule-text",
        "skill-text",
        "--quiet",
        "agent-text",
        "command-text",
        "scoped-text",
        "hook-text",
        "permission-text",
    ];
    for ((entry, _), text) in entries.iter().zip(texts) {
        assert_ne!(
            holds(text),
            gaps.iter().any(|gap| gap.key == key(entry)),
            "{entry} is either written or reported"
        );
    }
    assert!(!holds("the-secret") && !holds("for-another"));

    repo.commit();
    library
        .apply(
            Personal,
            vec![publish("rule/mine", "personal-text"), assign("rule/mine")],
        )
        .await
        .unwrap();
    sync(&library).await;
    assert_eq!(repo.git("status --porcelain"), "");

    // Its own dialect reads back as the same entries.
    let mut rebind = ImportOptions::default();
    rebind.all = true;
    rebind.rebind = true;
    rebind.dry_run = true;
    let imported = checkout
        .import(&new_library(harnesses).await, rebind)
        .await
        .unwrap();
    assert_eq!(
        (imported.adoptions.len(), imported.left),
        (entries.len() - gaps.len(), vec![])
    );

    library
        .apply(
            Org,
            entries
                .map(|(entry, _)| Change::Deprecate(entry.parse().unwrap()))
                .into(),
        )
        .await
        .unwrap();
    library
        .apply(Personal, vec![Change::Deprecate("mine".parse().unwrap())])
        .await
        .unwrap();
    sync(&library).await;
    let mut after = repo.files();
    after.retain(|path, _| path != "flicker.lock" && !path.starts_with(".flicker-agent/local/"));
    assert_eq!(after, before, "nothing lingers");
}

/// An empty library in memory, with the project `shop`.
pub async fn new_library(harnesses: &Harnesses) -> Service {
    let database = Database::in_memory().await.unwrap();
    let library = Service::new(
        Arc::new(database.clone()),
        harnesses.clone(),
        database.accounts().local().await.unwrap(),
    )
    .with_kinds(KindSet::all());
    library
        .apply(Org, vec![Change::AddProject("shop".parse().unwrap())])
        .await
        .unwrap();
    library
}
