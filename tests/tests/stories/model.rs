//! Random histories against a work tree that fails each write in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use flicker_adapters::{Folder, TextFormats};
use flicker_domain::checkout::{Checkout, SyncOptions};
use flicker_domain::library::{Assign, Change, Library, Publish, Service, Unassign};
use flicker_domain::model::{File, Kind, Owner, Reach, Terms};
use flicker_domain::plan::Gap;
use flicker_domain::{Error, Result};
use flicker_tests::contract::key;
use flicker_tests::{Sandbox, conformance};
use proptest::prelude::*;

use crate::hooked_tree::{Hook, HookedTree};
use crate::seeded;

#[derive(Clone, Debug)]
enum Step {
    /// Publishes and assigns: the entry, a variant of its content, its harness if any, and whether
    /// it is enforced or off.
    Put(Owner, usize, usize, usize, u8),
    Unassign(Owner, usize),
    Edit(usize),
    Create(usize),
    Harnesses(u8),
    /// With or without `--force`, going on after a failure or giving up at that write.
    Sync(bool, Option<usize>),
}

const ENTRIES: [&str; 7] = [
    "rule/a", "rule/b", "skill/a", "skill/b", "mcp/a", "mcp/b", "agent/a",
];
const HARNESSES: [&str; 4] = ["cc", "codex", "pi", "opencode"];
/// How the paths start that each of the harnesses reads, by itself or through its config.
const READS: [&[&str]; 4] = [
    &["AGENTS.md", "CLAUDE", ".claude", ".mcp.json"],
    &["AGENTS", ".codex/", ".agents/skills/"],
    &["AGENTS", ".pi/", ".agents/skills/"],
    &[
        "AGENTS.md",
        ".opencode/",
        "opencode.json",
        ".agents/skills/",
        ".claude/skills/",
        ".flicker-agent/",
    ],
];
const ENFORCED: u8 = 0;
const OFF: u8 = 1;
const BY_HAND: [&str; 5] = [
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/skills/a/mine.md",
    ".agents/skills/b/SKILL.md",
    ".pi/APPEND_SYSTEM.md",
];

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let owner = || prop_oneof![2 => Just(Owner::Org), 1 => Just(Owner::Personal)];
    let step = prop_oneof![
        6 => (owner(), 0..7usize, 0..3usize, 0..12usize, 0..6u8).prop_map(|(owner, entry, variant, harness, terms)| Step::Put(owner, entry, variant, harness, terms)),
        1 => (owner(), 0..7usize).prop_map(|(owner, entry)| Step::Unassign(owner, entry)),
        2 => any::<usize>().prop_map(Step::Edit),
        1 => (0..5usize).prop_map(Step::Create),
        1 => (1..16u8).prop_map(Step::Harnesses),
        4 => (any::<bool>(), proptest::option::weighted(0.3, 0..12usize)).prop_map(|(force, stop)| Step::Sync(force, stop)),
    ];
    proptest::collection::vec(step, 4..14)
}

#[test]
fn no_user_byte_is_lost_nothing_personal_is_committed_and_the_next_sync_converges() {
    seeded::check(steps(), async |steps| play(&steps).await);
}

#[tokio::test]
async fn a_personal_file_that_is_edited_after_a_failed_sync_stays_ignored() {
    let put = Step::Put(Owner::Personal, 0, 0, 4, 2);
    play(&[
        Step::Harnesses(1),
        put,
        Step::Sync(false, Some(1)),
        Step::Sync(false, Some(3)),
        Step::Edit(0),
    ])
    .await;
}

async fn play(steps: &[Step]) {
    let (repo, harnesses) = (Sandbox::unbound(), flicker::harnesses());
    repo.write("flicker.toml", "project = \"shop\"\n");
    let library = conformance::new_library(&harnesses).await;
    let folder = Folder::new(&repo.root, &repo.home).unwrap();
    let machine = repo.environment().machine(&folder, &harnesses).unwrap();
    let tree = Arc::new(HookedTree {
        folder,
        hook: Failing {
            writes_left: AtomicUsize::new(usize::MAX),
        },
    });
    let checkout = Checkout::new(tree.clone(), Arc::new(TextFormats), harnesses, machine);
    let mut options = SyncOptions::default();
    let mut typed = Vec::new();
    options.personal = true;
    for (number, step) in steps.iter().chain([&Step::Sync(true, None)]).enumerate() {
        let words = format!("typed-{number}-by-hand");
        match *step {
            Step::Put(..) | Step::Unassign(..) => change(&library, step).await,
            Step::Harnesses(bits) => {
                let chosen: Vec<_> = HARNESSES
                    .iter()
                    .enumerate()
                    .filter(|(at, _)| bits >> at & 1 == 1)
                    .map(|(_, id)| *id)
                    .collect();
                repo.set_harnesses(&chosen);
            }
            Step::Create(at) if repo.has(BY_HAND[at]) => {}
            Step::Create(at) => {
                repo.write(BY_HAND[at], format!("{words}\n"));
                typed.push(words);
            }
            Step::Edit(pick) => {
                let files: Vec<_> = repo
                    .files()
                    .into_keys()
                    .filter(|path| path.ends_with(".md") && !path.contains("/local/"))
                    .collect();
                let Some(path) = files.get(pick % files.len().max(1)) else {
                    continue;
                };
                repo.write(path, format!("{}{words}\n", repo.read(path)));
                typed.push(words);
            }
            Step::Sync(force, stop) => {
                options.force = force;
                for writes in stop.map_or(0..usize::MAX, |stop| stop..stop + 1) {
                    tree.hook.writes_left.store(writes, Relaxed);
                    let result = checkout.sync(&library, &options).await;
                    let everything = repo.all_text();
                    assert!(
                        typed.iter().all(|words| everything.contains(words)),
                        "something typed is lost"
                    );
                    match result {
                        Err(error) => assert_eq!(error.message, "injected"),
                        Ok(_) => break,
                    }
                }
                for path in repo.git("ls-files --others --exclude-standard").lines() {
                    assert!(
                        !format!("{path}{}", repo.read(path)).contains("personal"),
                        "{path} would be committed"
                    );
                }
            }
        }
    }
    let left = checkout.survey(&library, &options).await.unwrap();
    assert!(
        left.plan.steps.is_empty() && left.stale_records().is_empty(),
        "{:?} {:?}",
        left.plan.steps,
        left.stale_records()
    );
    if left.plan.conflicts.is_empty() {
        check_what_each_harness_gets(&repo, steps, &left.gaps);
    }
    // The lock holds a digest of every shared byte.
    assert!(
        checkout
            .survey(&library, &SyncOptions::default())
            .await
            .unwrap()
            .stale_records()
            .is_empty()
    );
    let shared = repo.at("../copy").on_another_machine();
    for path in repo.git("ls-files --others --exclude-standard").lines() {
        shared.write(path, repo.read(path));
    }
    let theirs = shared
        .environment()
        .checkout(&flicker::harnesses())
        .unwrap();
    let theirs = theirs
        .survey(&library, &SyncOptions::default())
        .await
        .unwrap();
    assert!(
        !left.plan.conflicts.is_empty()
            || theirs
                .plan
                .steps
                .iter()
                .all(|step| step.drift == flicker_domain::plan::Drift::ExecBit),
        "{:?}",
        theirs.plan.steps
    );
}

/// The text that marks the version of an entry which a harness should get, by the manual's rules.
fn expected_mark(steps: &[Step], owners: &[Owner], entry: usize, harness: usize) -> Option<String> {
    // Each owner's most specific assignment, as its terms and the mark of the latest version.
    let mut best = BTreeMap::new();
    for &owner in owners {
        let (mut mark, mut targeted, mut general) = (String::new(), None, None);
        for step in steps {
            match *step {
                Step::Put(by, of, variant, target, terms) if (by, of) == (owner, entry) => {
                    mark = format!("{owner}-{entry}-{variant}");
                    if target == harness {
                        targeted = Some(terms);
                    } else if target >= HARNESSES.len() {
                        general = Some(terms);
                    }
                }
                Step::Unassign(by, of) if (by, of) == (owner, entry) => {
                    (targeted, general) = (None, None)
                }
                _ => {}
            }
        }
        if let Some(terms) = targeted.or(general) {
            best.insert(owner, (terms, mark));
        }
    }
    let org = best.get(&Owner::Org);
    let enforced = org.filter(|(terms, _)| *terms == ENFORCED);
    let (terms, mark) = enforced.or(best.get(&Owner::Personal)).or(org)?;
    (*terms != OFF).then(|| mark.clone())
}

/// Each harness finds its version of every entry in a file that it reads, or a gap says why not.
/// No file holds a version that nobody should get.
fn check_what_each_harness_gets(repo: &Sandbox, steps: &[Step], gaps: &[Gap]) {
    let mut files = repo.files();
    files.retain(|path, _| !path.contains("/backups/") && !path.ends_with(".rows"));
    let user_config = std::fs::read(repo.home.join(".claude.json")).unwrap_or_default();
    files.insert(".claude.json".into(), user_config);
    let is_in = |mark: &str, starts: &[&str]| {
        files.iter().any(|(path, bytes)| {
            starts.iter().any(|start| path.starts_with(start))
                && String::from_utf8_lossy(bytes).contains(mark)
        })
    };
    let lock = repo.read("flicker.lock");
    let enabled = lock
        .lines()
        .find(|line| line.starts_with("harnesses "))
        .unwrap();
    let mut wanted = BTreeSet::new();
    for (harness, id) in HARNESSES.iter().enumerate() {
        for (entry, name) in ENTRIES.iter().enumerate() {
            let expected = expected_mark(steps, &[Owner::Org, Owner::Personal], entry, harness);
            wanted.extend(expected_mark(steps, &[Owner::Org], entry, harness));
            wanted.extend(expected.clone());
            let has_gap = gaps
                .iter()
                .any(|gap| gap.key == key(name) && gap.harness == **id);
            if let Some(mark) = expected
                && enabled.split(' ').any(|word| word == *id)
            {
                assert!(
                    has_gap || is_in(&mark, READS[harness]),
                    "{id} does not get {mark}"
                );
            }
        }
    }
    for step in steps {
        if let Step::Put(owner, entry, variant, ..) = step {
            let mark = format!("{owner}-{entry}-{variant}");
            assert!(
                wanted.contains(&mark) || !is_in(&mark, &[""]),
                "{mark} lingers"
            );
        }
    }
}

async fn change(library: &Service, step: &Step) {
    let reach = Reach::Project("shop".parse().unwrap());
    let &Step::Put(owner, entry, variant, harness, terms) = step else {
        let Step::Unassign(owner, entry) = *step else {
            return;
        };
        let unassign = Change::Unassign(Unassign::new(&key(ENTRIES[entry]), reach));
        // It is refused if the entry is not assigned.
        let _ = library.apply(owner, vec![unassign]).await;
        return;
    };
    let key = key(ENTRIES[entry]);
    let mark = format!("{owner}-{entry}-{variant}");
    let mut publish = Publish::text(key.clone(), seeded::entry_text(&key, &mark));
    // One version has a file where another has a folder.
    let extra = if key.kind == Kind::Skill {
        ["extra.md", "extra.md/inner.md"].get(variant)
    } else {
        None
    };
    publish.files.extend(extra.map(|path| File {
        path: path.parse().unwrap(),
        bytes: mark.into(),
        executable: variant == 0,
    }));
    let mut assign = Assign::new(&key, reach);
    assign.target.harness = HARNESSES.get(harness).map(|id| id.parse().unwrap());
    assign.terms = Some(Terms {
        pin: None,
        enforced: terms == ENFORCED && owner == Owner::Org,
        off: terms == OFF,
    });
    library
        .apply(
            owner,
            vec![Change::Publish(publish), Change::Assign(assign)],
        )
        .await
        .unwrap();
}

struct Failing {
    writes_left: AtomicUsize,
}

impl Hook for Failing {
    fn before_write(&self) -> Result<()> {
        self.writes_left
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1))
            .map(drop)
            .map_err(|_| Error::failed("injected"))
    }
}
