//! Properties of the pure core. `PROPTEST_CASES` makes the parsers' a fuzzing run.

use flicker_domain::content::{self, frontmatter::Document, mcp::Spec};
use flicker_domain::document::{self, Layout, Marker, Part};
use flicker_domain::model::*;
use flicker_domain::precedence::resolve;
use flicker_domain::record::Record;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn row() -> impl Strategy<Value = Row> {
    let target = (
        select(&[None, Some("a"), Some("b")][..]),
        select(&[None, Some(Surface::Operator), Some(Surface::Runtime)][..]),
    );
    (any::<[bool; 5]>(), target, select(&[State::Live, State::Live, State::Draft, State::Deprecated][..])).prop_map(
        |(flags, (harness, surface), state)| {
            let [personal, project, enforced, off, second] = flags;
            let id = EntryId {
                owner: if personal { Owner::Personal } else { Owner::Org },
                key: if second { "rule/y" } else { "rule/x" }.parse().unwrap(),
            };
            let (target, terms) = (
                Target { harness: harness.map(|name| name.parse().unwrap()), surface },
                Terms { pin: None, enforced: enforced && !personal, off },
            );
            let (note, author) = Default::default();
            Row {
                assignment: Assignment {
                    owner: id.owner,
                    reach: project.then(|| "p".parse().unwrap()).into(),
                    entry: id.clone(),
                    target,
                    terms,
                    position: 0,
                },
                entry: Entry { id, state, pack: None, project_only: false, source: None, latest: 1 },
                version: Version {
                    number: 1,
                    content: Content::default(),
                    described_by: DescribedBy::Human,
                    source: None,
                    citations: vec![],
                    note,
                    author,
                    created_at: 0,
                },
            }
        },
    )
}

/// A cell holds one row for each entry and target.
fn rows() -> impl Strategy<Value = Vec<Row>> {
    vec(row(), 0..16).prop_map(|mut rows| {
        let mut cells = std::collections::BTreeSet::new();
        rows.retain(|Row { assignment: row, .. }| {
            cells.insert((row.reach.clone(), row.entry.clone(), row.target.clone()))
        });
        rows
    })
}

fn winner(rows: &[Row]) -> Option<&Row> {
    resolve(rows, &"a".parse().unwrap(), Surface::Operator).get(&"rule/x".parse::<EntryKey>().unwrap())?.winner
}

/// The manual's rules, as a list of cells to try in turn.
fn naive(rows: &[Row], owner: Owner) -> Option<&Row> {
    let targets =
        [(Some("a"), Some(Surface::Operator)), (Some("a"), None), (None, Some(Surface::Operator)), (None, None)];
    [true, false].into_iter().flat_map(|project| targets.map(|target| (project, target))).find_map(|cell| {
        rows.iter()
            .filter(|row| row.entry.state == State::Live && row.key().name == *"x" && row.assignment.owner == owner)
            .find(|row| {
                let Assignment { reach, target, .. } = &row.assignment;
                (reach.project().is_some(), (target.harness.as_ref().map(Name::as_str), target.surface)) == cell
            })
    })
}

fn made_of(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    vec(prop_oneof![9 => select(pieces).prop_map(str::to_owned), 1 => any::<char>().prop_map(String::from)], 0..24)
        .prop_map(|pieces| pieces.concat())
}

const MARKDOWN: &[&str] = &[
    "\n",
    "\n",
    "\r\n",
    "## ",
    "## A\n",
    "# ",
    "```\n",
    "~~~",
    "> ",
    "- ",
    "    ",
    "---\n",
    "测试",
    "text",
    "<!-- t:start -->\n",
    "<!-- t:end -->\n",
    "<a-b>\n",
    "</a-b>\n",
];
const YAML: &[&str] = &[
    "\n",
    "\n",
    "\r\n",
    "name: x\n",
    "description: ",
    "description: d\n",
    "k: ",
    ": ",
    " #",
    "\"",
    "'",
    "[",
    "]",
    "{",
    ">",
    "|",
    "  ",
    "\t",
    "- ",
    "&a ",
    "*a",
    "word",
    "1",
    "no",
];
const JSON: &[&str] = &["${", "}", "A", ":-", "env:", "$", "!", "\"", "\\", "\n", " "];
const LOCK: &[&str] = &[
    "\n",
    " ",
    "harnesses a",
    "rule/x version 1",
    " enforced",
    " for=a,b",
    " org=1+2",
    "\nskill/x file a/b ",
    "\nmcp/x key f a/b%2F ",
    "\nrules item f k ",
    "\nscaffold f x",
    "%20",
    "..",
    "/",
    "<<<<<<<",
    " executable",
    "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262",
];

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn precedence_agrees_with_a_naive_model(rows in rows()) {
        let (org, own) = (naive(&rows, Owner::Org), naive(&rows, Owner::Personal));
        let enforced = org.filter(|row| row.assignment.terms.enforced);
        prop_assert_eq!(winner(&rows), enforced.or(own).or(org));
    }

    #[test]
    fn input_order_never_matters((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))) {
        let harness = "a".parse().unwrap();
        prop_assert_eq!(resolve(&rows, &harness, Surface::Operator), resolve(&shuffled, &harness, Surface::Operator));
    }

    #[test]
    fn a_draft_or_a_row_for_another_harness_changes_nothing(rows in rows(), mut extra in row(), as_draft: bool) {
        if as_draft { extra.entry.state = State::Draft } else { extra.assignment.target.harness = "b".parse().ok() }
        let more = [rows.clone(), vec![extra]].concat();
        prop_assert_eq!(winner(&rows), winner(&more));
    }

    #[test]
    fn an_enforced_winner_survives_any_personal_rows(rows in rows()) {
        let org: Vec<Row> = rows.iter().filter(|row| row.assignment.owner == Owner::Org).cloned().collect();
        let enforced = winner(&org).filter(|row| row.assignment.terms.enforced);
        prop_assert!(enforced.is_none() || enforced == winner(&rows));
    }

    #[test]
    fn splitting_then_rendering_returns_the_text_every_time(text in made_of(MARKDOWN).prop_filter("blank", |text| !text.trim_start_matches('\u{feff}').trim().is_empty())) {
        let sections = document::split(&text).unwrap();
        let render = || Layout::of(sections.iter().map(|section| Part { abuts_next: true, ..Part::plain(section.text) }).collect()).render(Marker::Importable);
        prop_assert_eq!(render(), render());
        prop_assert_eq!(document::without_markers(&render()), text);
    }

    #[test]
    fn repaired_frontmatter_needs_no_more_repair_and_keeps_its_description(yaml in made_of(YAML)) {
        let file = File::main(Kind::Skill, format!("---\n{yaml}\n---\nBody.\n"));
        let Ok(prepared) = content::prepare(&"skill/x".parse().unwrap(), &[file]) else { return Ok(()) };
        let projected = Document::parse(prepared.blobs.main_text(Kind::Skill, &prepared.content).unwrap()).unwrap();
        prop_assert_eq!((&projected.repairs[..], projected.text("description")), (&[][..], Some(&*prepared.content.description)));
    }

    #[test]
    fn a_lock_that_parses_is_written_back_the_same(lines in made_of(LOCK)) {
        let Ok(record) = Record::parse(&format!("format 1\nlibrary l\n{lines}")) else { return Ok(()) };
        prop_assert_eq!(Record::parse(&record.to_string()).unwrap().to_string(), record.to_string());
    }

    #[test]
    fn a_spec_that_parses_is_written_back_the_same(command in made_of(JSON), value in made_of(JSON), raw in made_of(JSON)) {
        let name = "x".parse().unwrap();
        prop_assert!(Spec::parse(&name, &raw).is_err());
        let Ok(spec) = Spec::parse(&name, &serde_json::json!({"command": command, "args": [value], "env": {"K": value}}).to_string()) else { return Ok(()) };
        prop_assert_eq!(Spec::from_object(spec.server()).unwrap(), spec);
    }
}
