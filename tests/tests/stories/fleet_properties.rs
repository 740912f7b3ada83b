//! Groups, live packs and the library as code, on generated libraries.

use std::collections::BTreeMap;
use std::sync::Arc;

use flicker_adapters::{Database, Folder};
use flicker_domain::harness::RepoFacts;
use flicker_domain::library::{
    Assign, Change, Library, MandateChange, Paging, Publish, Service, SetProject, Subject,
};
use flicker_domain::library_folder::{self, PlanOptions};
use flicker_domain::model::{Name, Owner::Org, Reach, Surface, Target, Terms};
use flicker_domain::view::ProjectView;
use flicker_tests::contract::key;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::seeded;

const PROJECTS: [(&str, &[&str]); 3] = [("both", &["a", "b"]), ("one", &["b"]), ("none", &[])];
/// The first two are in the pack.
const ENTRIES: [&str; 3] = ["rule/x", "rule/y", "rule/z"];

#[derive(Clone, Debug)]
struct Made {
    /// `org`, a group or a project.
    audience: &'static str,
    /// An entry or, for the live pack, `None`.
    entry: Option<&'static str>,
    harness: Option<&'static str>,
    surface: Option<Surface>,
    terms: Terms,
}

fn assignments() -> impl Strategy<Value = Vec<Made>> {
    let parts = (
        select(&["org", "org", "a", "a", "b", "b", "both"][..]),
        select(
            &[
                None,
                Some("rule/x"),
                Some("rule/x"),
                Some("rule/y"),
                Some("rule/z"),
            ][..],
        ),
        select(&[None, None, Some("cc"), Some("pi")][..]),
        select(&[None, None, Some(Surface::Operator), Some(Surface::Runtime)][..]),
        (
            select(&[None, Some(1), Some(2), Some(3)][..]),
            prop::bool::weighted(0.3),
            prop::bool::weighted(0.2),
        ),
    );
    let made = parts.prop_map(
        |(audience, entry, harness, surface, (pin, enforced, off))| Made {
            audience,
            entry,
            harness,
            surface,
            terms: Terms {
                pin: entry.and(pin),
                enforced,
                off,
            },
        },
    );
    vec(made, 0..20)
}

fn name(text: &str) -> Name {
    text.parse().unwrap()
}

async fn empty_library() -> Service {
    let database = Database::in_memory().await.unwrap();
    let caller = database.accounts().local().await.unwrap();
    Service::new(Arc::new(database), flicker::harnesses(), caller)
}

async fn library_with(assignments: &[Made]) -> Service {
    let mut changes = Vec::new();
    for (project, groups) in PROJECTS {
        let mut set = SetProject::new(name(project));
        set.add_groups = groups.iter().copied().map(name).collect();
        changes.push(Change::SetProject(set));
    }
    for (entry, version) in ENTRIES
        .into_iter()
        .flat_map(|entry| [1, 2, 3].map(|version| (entry, version)))
    {
        let mut publish = Publish::text(key(entry), format!("Version {version} of {entry}.\n"));
        publish.pack = (entry != "rule/z").then(|| name("kit"));
        publish.abuts_next = version == 2;
        changes.push(Change::Publish(publish));
    }
    for made in assignments {
        let subject = made
            .entry
            .map_or(Subject::Pack(name("kit"), None), |entry| {
                Subject::from(&key(entry))
            });
        let mut assign = Assign::new(
            subject,
            Reach::from((made.audience == "both").then(|| name("both"))),
        );
        assign.group = ["a", "b"]
            .contains(&made.audience)
            .then(|| name(made.audience));
        assign.target = Target {
            harness: made.harness.map(name),
            surface: made.surface,
        };
        (assign.live, assign.terms) = (made.entry.is_none(), Some(made.terms));
        changes.push(Change::Assign(assign));
    }
    let library = empty_library().await;
    library.apply(Org, changes).await.unwrap();
    library
}

/// The manual's rules, as scopes to try in turn.
fn naive(
    all: &[Made],
    (project, groups): (&str, &[&str]),
    entry: &str,
    harness: &str,
    surface: Surface,
) -> Option<Terms> {
    let best = |audience: &str| {
        for target in [
            (Some(harness), Some(surface)),
            (Some(harness), None),
            (None, Some(surface)),
            (None, None),
        ] {
            for subject in
                [Some(entry), None]
                    .into_iter()
                    .take(if entry == "rule/z" { 1 } else { 2 })
            {
                let is_it = |made: &&Made| {
                    made.audience == audience
                        && made.entry == subject
                        && (made.harness, made.surface) == target
                };
                if let Some(made) = all.iter().rfind(is_it) {
                    return Some(made.terms);
                }
            }
        }
        None
    };
    let wider: Vec<Terms> = groups
        .iter()
        .copied()
        .chain(["org"])
        .filter_map(best)
        .collect();
    best(project)
        .or(wider.iter().copied().find(|terms| terms.enforced))
        .or(wider.first().copied())
}

#[test]
fn precedence_with_groups_and_live_packs_agrees_with_a_naive_model() {
    seeded::check(assignments(), async |all| {
        let library = library_with(&all).await;
        for project in PROJECTS {
            let view =
                ProjectView::fetch(&library, &flicker::harnesses(), Org, Some(&name(project.0)))
                    .await
                    .unwrap();
            for harness in ["cc", "pi", "codex"] {
                for surface in [Surface::Operator, Surface::Runtime] {
                    let standings = view.standings(Some(harness), surface).unwrap();
                    for entry in ENTRIES {
                        let winner = standings
                            .iter()
                            .find(|standing| standing.key == key(entry))
                            .and_then(|standing| standing.winner.as_ref());
                        let expected = naive(&all, project, entry, harness, surface)
                            .map(|terms| (terms, terms.pin.unwrap_or(3)));
                        assert_eq!(
                            winner.map(|row| (row.assignment.terms, row.version.number)),
                            expected,
                            "{entry} for {project:?} in {harness}"
                        );
                    }
                }
            }
        }
    });
}

/// What each project's files would hold.
async fn files_of(library: &Service) -> BTreeMap<String, String> {
    let harnesses = flicker::harnesses();
    let mut files = BTreeMap::new();
    for (project, _) in PROJECTS {
        let view = ProjectView::fetch(library, &harnesses, Org, Some(&name(project)))
            .await
            .unwrap();
        for surface in [Surface::Operator, Surface::Runtime] {
            let output = view.shared_output(
                &harnesses.default_set(),
                surface,
                &RepoFacts::default(),
                Vec::new(),
            );
            files.insert(
                format!("{project} {surface}"),
                format!("{:?}", output.unwrap().wanted),
            );
        }
    }
    files
}

#[test]
fn an_export_plans_nothing_and_gives_an_empty_library_the_same_files() {
    seeded::check(assignments(), async |all| {
        let (library, harnesses, options) = (
            library_with(&all).await,
            flicker::harnesses(),
            PlanOptions::default(),
        );
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::new(scratch.path(), scratch.path()).unwrap();
        library_folder::export(&library, &folder, &harnesses, name("id"), false)
            .await
            .unwrap();
        let copy = empty_library().await;
        library_folder::apply(&copy, &folder, &harnesses, &options)
            .await
            .unwrap();
        assert_eq!(files_of(&copy).await, files_of(&library).await);
        for library in [&library, &copy] {
            let plan = library_folder::plan(library, &folder, &harnesses, &options)
                .await
                .unwrap();
            assert!(
                plan.changes.is_empty() && plan.warnings.is_empty(),
                "{plan:?}"
            );
        }
    });
}

#[test]
fn a_failed_apply_changes_nothing() {
    seeded::check((assignments(), assignments()), async |(before, after)| {
        let (harnesses, mut options) = (flicker::harnesses(), PlanOptions::default());
        options.force = true;
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::new(scratch.path(), scratch.path()).unwrap();
        library_folder::export(
            &library_with(&after).await,
            &folder,
            &harnesses,
            name("id"),
            false,
        )
        .await
        .unwrap();
        // The library refuses the second of these, after it has taken the first.
        std::fs::write(scratch.path().join("rules/x.md"), "Changed.\n").unwrap();
        std::fs::write(scratch.path().join("rules/z.md"), "Version 1 of rule/z.\n").unwrap();
        let library = library_with(&before).await;
        let revoke = MandateChange::Revoke {
            entry: "z".parse().unwrap(),
            version: Some(1),
            reason: "wrong".into(),
        };
        library.change_mandates(vec![revoke]).await.unwrap();

        let state = async || {
            let record = library.fleet().folder_record(&name("id")).await.unwrap();
            (
                files_of(&library).await,
                library.log(Org, Paging::first(1)).await.unwrap(),
                record,
            )
        };
        let old = state().await;
        let error = library_folder::apply(&library, &folder, &harnesses, &options)
            .await
            .unwrap_err();
        assert!(error.message.contains("revoked"), "{error}");
        assert_eq!(state().await, old);
    });
}
