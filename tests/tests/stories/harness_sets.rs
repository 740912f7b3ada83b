//! Every set of harnesses, judged by what their projectors declare that they read.

use std::collections::BTreeMap;

use flicker_domain::checkout::SyncOptions;
use flicker_domain::harness::{DeclaredPath, Harness, PersonalRules};
use flicker_domain::library::{Assign, Change, Library, Service};
use flicker_domain::model::{EntryKey, EntryKind, Name, Owner, Reach};
use flicker_domain::plan::{Gap, GapKind};
use flicker_tests::contract::{key, publish};
use flicker_tests::{Sandbox, conformance};
use serde_json::{Value, json};

use crate::hooks::hook;

type Files = BTreeMap<String, String>;

/// An entry with a word that is in no other, and the one harness that it is for.
struct Planted {
    key: EntryKey,
    word: String,
    aim: Option<Name>,
}

async fn plant(library: &Service) -> Vec<Planted> {
    let mut planted = Vec::new();
    let aims = flicker::harnesses().ids().into_iter().map(Some);
    for aim in aims.chain([None]) {
        let mut changes = [Vec::new(), Vec::new()];
        for form in [
            "rule", "scoped", "personal", "skill", "mcp", "agent", "command", "hook",
        ] {
            let name = format!("{form}-{}", aim.as_ref().map_or("all", Name::as_str));
            let word = format!("WORD-{name}-X");
            let described =
                format!("---\nname: {name}\ndescription: Use when asked.\n---\n{word}\n");
            let (kind, text) = match form {
                "rule" | "personal" => ("rule", format!("{word}\n")),
                "scoped" => ("rule", format!("---\npaths: [src/**]\n---\n{word}\n")),
                "mcp" => (
                    form,
                    json!({"command": word, "env": {"KEY": "${KEY}"}}).to_string(),
                ),
                "hook" => (form, hook("Stop", "", &word)),
                _ => (form, described),
            };
            let entry = format!("{kind}/{name}");
            let mut assign = Assign::new(&key(&entry), Reach::Everywhere);
            assign.target.harness.clone_from(&aim);
            changes[usize::from(form == "personal")]
                .extend([publish(&entry, &text), Change::Assign(assign)]);
            planted.push(Planted {
                key: key(&entry),
                word,
                aim: aim.clone(),
            });
        }
        for (owner, changes) in [Owner::Org, Owner::Personal].into_iter().zip(changes) {
            library.apply(owner, changes).await.unwrap();
        }
    }
    planted
}

async fn sync(repo: &Sandbox, library: &Service, set: &[&Harness]) -> (Files, Vec<Gap>) {
    let ids: Vec<_> = set.iter().map(|harness| harness.id().as_str()).collect();
    repo.set_harnesses(&ids);
    let mut options = SyncOptions::default();
    options.personal = true;
    let checkout = repo.environment().checkout(&flicker::harnesses()).unwrap();
    let survey = checkout.sync(library, &options).await.unwrap().survey;
    assert!(
        survey.plan.conflicts.is_empty(),
        "{ids:?}: {:?}",
        survey.plan.conflicts
    );
    let files = repo.files().into_iter();
    let text = |(path, bytes)| Some((path, String::from_utf8(bytes).ok()?));
    (files.filter_map(text).collect(), survey.gaps)
}

/// The files and folders in which a harness finds entries of a kind.
fn paths_read(harness: &Harness, kind: EntryKind, files: &Files) -> Vec<&'static str> {
    let declaration = harness.declaration();
    let mut paths: Vec<DeclaredPath> = declaration
        .configs
        .iter()
        .map(|config| config.address)
        .collect();
    paths.extend(
        harness
            .routes()
            .iter()
            .filter(|route| route.kind == kind)
            .map(|route| route.folder),
    );
    paths.extend(
        harness
            .overlap()
            .paths
            .iter()
            .filter(|(other, _)| *other == kind)
            .map(|(_, path)| *path),
    );
    paths.extend(declaration.project_skills.read());
    paths.extend(declaration.agents.map(|agents| agents.project));
    let mut paths: Vec<_> = paths.iter().filter_map(DeclaredPath::in_project).collect();
    paths.extend([declaration.shared_files, declaration.personal_files].concat());
    paths.push(match declaration.personal_rules {
        PersonalRules::Override(path) if files.contains_key(path) => path,
        _ => "AGENTS.md",
    });
    paths
}

/// Whether a config switches something off by its name, as an item of a list or with `deny`.
fn switches_off(config: &Value, name: &str) -> bool {
    match config {
        Value::Array(items) => items.contains(&json!(name)),
        Value::Object(table) => {
            config[name] == "deny" || table.values().any(|inner| switches_off(inner, name))
        }
        _ => false,
    }
}

fn arrivals(harness: &Harness, entry: &Planted, files: &Files) -> usize {
    let kind = entry.key.entry_kind();
    if kind == EntryKind::HOOK {
        let own = format!(" hook {} ", harness.id());
        let lines = files.values().flat_map(|text| text.lines());
        return lines
            .filter(|line| line.contains(&own) && line.contains(&entry.word))
            .count();
    }
    let configs = harness.declaration().configs.iter();
    let configs: Vec<&String> = configs
        .filter_map(|config| files.get(config.address.in_project()?))
        .collect();
    let mut data = configs.iter().filter_map(|text| text.parse().ok());
    if data.any(|config| switches_off(&config, entry.key.name.as_str())) {
        return 0;
    }
    let paths = paths_read(harness, kind, files);
    let is_read = |path: &str| {
        configs
            .iter()
            .any(|config| path.starts_with(".flicker-agent/local") && config.contains(path))
            || paths
                .iter()
                .any(|read| path == *read || path.starts_with(&format!("{read}/")))
    };
    let count = files
        .iter()
        .filter(|(path, text)| text.contains(&entry.word) && is_read(path))
        .count();
    // Every harness lists a skill once for each name.
    let is_once_by_name = kind == EntryKind::SKILL || harness.overlap().prefers_own.contains(&kind);
    if is_once_by_name { count.min(1) } else { count }
}

#[tokio::test]
async fn each_entry_arrives_once_or_is_reported_and_no_harness_leaves_anything_behind() {
    let harnesses = flicker::harnesses();
    let library = conformance::new_library(&harnesses).await;
    let planted = plant(&library).await;
    let changing = Sandbox::unbound();
    for number in 1..1u32 << harnesses.len() {
        // In this order, each set has one harness more or less than the one before.
        let members = number ^ (number >> 1);
        let set: Vec<&Harness> = (0..)
            .zip(harnesses.iter())
            .filter(|(bit, _)| members >> bit & 1 == 1)
            .map(|(_, harness)| harness)
            .collect();
        let (files, gaps) = sync(&changing, &library, &set).await;
        for (harness, entry) in set
            .iter()
            .flat_map(|harness| planted.iter().map(move |entry| (harness, entry)))
        {
            let is_reported = |kind| {
                gaps.iter().any(|gap| {
                    (gap.kind, &gap.key, &gap.harness) == (kind, &entry.key, harness.id())
                })
            };
            let is_meant = entry.aim.as_ref().is_none_or(|aim| aim == harness.id());
            let expected = usize::from(is_meant && !is_reported(GapKind::Unprojected))
                + usize::from(is_reported(GapKind::Leak));
            assert_eq!(
                arrivals(harness, entry, &files),
                expected,
                "{} in {}, of the set {members:08b}",
                entry.key,
                harness.id()
            );
        }
        assert_eq!(
            changing
                .git("status --porcelain --untracked-files=all")
                .matches("personal")
                .count(),
            0
        );
        // What a harness left behind would still be there a few sets later.
        if number % 3 == 0 {
            let (fresh, _) = sync(&Sandbox::unbound(), &library, &set).await;
            assert_eq!(comparable(files), comparable(fresh), "{members:08b}");
        }
    }
}

/// The lines of each committed file. A config keeps its keys in the order in which they came.
fn comparable(files: Files) -> BTreeMap<String, Vec<String>> {
    let is_record =
        |path: &str| path == "flicker.lock" || path.starts_with(".flicker-agent/local/");
    let lines = |text: &str| {
        let words = text.split(['\n', ',', '[', ']']).map(str::trim);
        let mut words: Vec<_> = words
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect();
        words.sort();
        words
    };
    let files = files.into_iter().filter(|(path, _)| !is_record(path));
    files.map(|(path, text)| (path, lines(&text))).collect()
}
