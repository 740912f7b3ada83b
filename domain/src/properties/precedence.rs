//! Precedence, against a naive model.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::model::*;
use crate::precedence::{Contest, Rivals};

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
            let target = Target { harness: harness.map(|name| name.parse().unwrap()), surface };
            let terms = Terms { pin: None, enforced: enforced && !personal, off };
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

fn contests(rows: &[Row]) -> Vec<Contest<'_>> {
    Rivals::new(rows).resolve(&"a".parse().unwrap(), Surface::Operator).collect()
}

fn winner(rows: &[Row]) -> Option<&Row> {
    contests(rows).iter().find(|contest| contest.key.name == *"x")?.winner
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

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn precedence_agrees_with_a_naive_model(rows in rows()) {
let org = naive(&rows, Owner::Org);
let own = naive(&rows, Owner::Personal);
        let enforced = org.filter(|row| row.assignment.terms.enforced);
        prop_assert_eq!(winner(&rows), enforced.or(own).or(org));
    }

    #[test]
    fn input_order_never_matters((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))) {
        prop_assert_eq!(contests(&rows), contests(&shuffled));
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
}
