//! Random histories of a library, beside a project that follows its lock and one that follows the
//! library.

use std::collections::BTreeMap;

use flicker_domain::checkout::{Checkout, SyncOptions, Synced};
use flicker_domain::library::{Amend, Assign, Change, Library, Publish, Service, Unassign};
use flicker_domain::model::{Owner, Reach, Selector, Surface, Terms};
use flicker_tests::contract::key;
use flicker_tests::{Sandbox, conformance};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::seeded;

const ENTRIES: [&str; 7] = [
    "rule/a", "rule/b", "rule/c", "skill/a", "skill/b", "mcp/a", "agent/a",
];
const HARNESSES: [&str; 4] = ["cc", "codex", "pi", "opencode"];

/// Each has the index of an entry first.
#[derive(Clone, Debug)]
enum Step {
    Publish(usize, u8),
    Assign {
        entry: usize,
        is_org_wide: bool,
        target: usize,
        terms: u8,
        before: usize,
    },
    Unassign(usize, bool),
    Deprecate(usize),
    RollBack(usize),
    Delete(usize),
}

fn step() -> impl Strategy<Value = Step> {
    let entry = || 0..ENTRIES.len();
    let assign = (entry(), any::<bool>(), 0..14usize, 0..8u8, 0..7usize);
    prop_oneof![
        3 => (entry(), 0..3u8).prop_map(|(entry, variant)| Step::Publish(entry, variant)),
        5 => assign.prop_map(|(entry, is_org_wide, target, terms, before)| Step::Assign { entry, is_org_wide, target, terms, before }),
        1 => (entry(), any::<bool>()).prop_map(|(entry, is_org_wide)| Step::Unassign(entry, is_org_wide)),
        1 => entry().prop_map(Step::Deprecate),
        1 => entry().prop_map(Step::RollBack),
        2 => entry().prop_map(Step::Delete),
    ]
}

#[test]
fn only_an_upgrade_changes_a_locked_project_and_a_full_one_gives_what_the_library_does() {
    let histories = (vec(step(), 4..14), vec(step(), 1..10), 0..ENTRIES.len());
    seeded::check(histories, async |(earlier, later, upgraded)| {
        let library = conformance::new_library(&flicker::harnesses()).await;
        for entry in 0..ENTRIES.len() {
            change(&library, &Step::Publish(entry, 0)).await;
        }
        for step in &earlier {
            change(&library, step).await;
        }
        let (repo, checkout) = project("lock");
        let options = SyncOptions::default();
        checkout.sync(&library, &options).await.unwrap();
        let before = repo.files();
        for step in &later {
            change(&library, step).await;
            let survey = checkout.sync(&library, &options).await.unwrap().survey;
            assert!(
                survey.is_fresh(),
                "{step:?}: {:?} {:?}",
                survey.plan,
                survey.stale_records()
            );
            assert_eq!(repo.files(), before);
        }

        let mut offline = SyncOptions::default();
        offline.offline = true;
        assert!(
            checkout
                .survey(&library, &offline)
                .await
                .unwrap()
                .is_fresh()
        );

        upgrade(
            &repo,
            &checkout,
            &library,
            &[ENTRIES[upgraded].parse().unwrap()],
        )
        .await;
        upgrade(&repo, &checkout, &library, &[]).await;
        let survey = checkout.survey(&library, &options).await.unwrap();
        assert!(survey.passes_check() && survey.lock_findings().is_empty());
        let (follower, following) = project("library");
        following.sync(&library, &options).await.unwrap();
        assert_eq!(output(&repo), output(&follower));
    });
}

/// Upgrades, and checks that a dry run listed the same files and that every change was reported.
async fn upgrade(repo: &Sandbox, checkout: &Checkout, library: &Service, names: &[Selector]) {
    let before = repo.files();
    let mut options = SyncOptions::default();
    options.dry_run = true;
    let dry_run = checkout
        .upgrade(library, names, &options)
        .await
        .unwrap()
        .survey;
    assert_eq!(repo.files(), before);
    options.dry_run = false;
    let Synced { survey, .. } = checkout.upgrade(library, names, &options).await.unwrap();
    assert_eq!(survey.plan.conflicts, []);
    assert_eq!(survey.files(), dry_run.files());
    assert_eq!(survey.upgrades().is_empty(), repo.files() == before);
    assert!(
        survey
            .upgrades()
            .iter()
            .all(|upgrade| names.iter().all(|name| name.matches(&upgrade.key)))
    );
    assert_eq!(repo.read("notes.md"), "By hand.");
}

fn project(follow: &str) -> (Sandbox, Checkout) {
    let repo = Sandbox::unbound();
    repo.write(
        "flicker.toml",
        format!("project = \"shop\"\nfollow = \"{follow}\"\n"),
    );
    repo.write("notes.md", "By hand.");
    let checkout = repo.environment().checkout(&flicker::harnesses()).unwrap();
    (repo, checkout)
}

/// The generated files, each as its sorted lines. A config's keys stand in the order in which they
/// were added.
fn output(repo: &Sandbox) -> BTreeMap<String, Vec<String>> {
    let mut output = BTreeMap::new();
    for path in repo
        .files()
        .into_keys()
        .filter(|path| !path.starts_with("flicker."))
    {
        let mut lines: Vec<String> = repo
            .read(&path)
            .lines()
            .map(|line| line.trim_end_matches(',').to_owned())
            .collect();
        if !path.ends_with(".md") {
            lines.retain(|line| !line.is_empty());
            lines.sort();
        }
        output.insert(path, lines);
    }
    output
}

/// Makes the change, if the library takes it.
async fn change(library: &Service, step: &Step) {
    let reach = |is_org_wide: bool| {
        if is_org_wide {
            Reach::Everywhere
        } else {
            Reach::Project("shop".parse().unwrap())
        }
    };
    let name = |entry: usize| Selector::from(&key(ENTRIES[entry]));
    let unassign =
        |entry, is_org_wide| Change::Unassign(Unassign::new(name(entry), reach(is_org_wide)));
    let changes = match *step {
        Step::Publish(entry, variant) => {
            let (key, mark) = (key(ENTRIES[entry]), format!("text-{entry}-{variant}"));
            let mut text = seeded::entry_text(&key, &mark);
            // A rule may end in no line break, or in several.
            if key.entry_kind().word() == "rule" {
                text = format!("{}{}", text.trim_end(), "\n".repeat(variant.into()));
            }
            vec![Change::Publish(Publish::text(key, text))]
        }
        Step::Assign {
            entry,
            is_org_wide,
            target,
            terms,
            before,
        } => {
            let mut assign = Assign::new(name(entry), reach(is_org_wide));
            assign.target.harness = HARNESSES.get(target).map(|id| id.parse().unwrap());
            assign.target.surface = (target == HARNESSES.len()).then_some(Surface::Runtime);
            assign.terms = Some(Terms {
                pin: (terms == 2).then_some(1),
                enforced: terms == 0,
                off: terms == 1,
            });
            assign.before = (entry < 3 && before < 2).then(|| name(before).name);
            vec![Change::Assign(assign)]
        }
        Step::Unassign(entry, is_org_wide) => vec![unassign(entry, is_org_wide)],
        Step::Deprecate(entry) => vec![Change::Deprecate(name(entry))],
        Step::RollBack(entry) => {
            let mut amend = Amend::new(name(entry));
            amend.from_version = Some(1);
            vec![Change::Amend(amend)]
        }
        Step::Delete(entry) => vec![
            unassign(entry, true),
            unassign(entry, false),
            Change::Delete(name(entry)),
        ],
    };
    let _ = library.apply(Owner::Org, changes).await;
}
