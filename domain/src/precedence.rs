//! Which row wins, and why each other one lost.

use std::cmp::Reverse;
use std::fmt;

use crate::model::{EntryKey, Name, Owner, Reach, Row, State, Surface};

/// The rows of one kind and name, decided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Contest<'a> {
    pub(crate) key: &'a EntryKey,
    pub(crate) winner: Option<&'a Row>,
    pub(crate) losers: Vec<(&'a Row, Loss)>,
}

/// Why a row does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Loss {
    OtherHarness,
    OtherSurface,
    NotLive,
    ProjectRow,
    TargetedRow,
    PersonalRow,
    Enforced,
}

/// One project's rows: those that compete stand together, the most specific first.
pub(crate) struct Rivals<'a>(Vec<&'a Row>);

impl<'a> Rivals<'a> {
    pub(crate) fn new(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let mut rows = Vec::from_iter(rows);
        let rank = |row: &'a Row| Reverse((specificity(row), &row.assignment));
        rows.sort_by(|a, b| a.key().cmp(b.key()).then_with(|| rank(a).cmp(&rank(b))));
        Self(rows)
    }

    /// Decides them for one harness and surface, in the order of kind and name.
    pub(crate) fn resolve(&self, harness: &Name, surface: Surface) -> impl Iterator<Item = Contest<'a>> {
        self.0.chunk_by(|a, b| a.key() == b.key()).map(move |rows| decide(rows, harness, surface))
    }
}

impl<'a> Contest<'a> {
    /// The winner, unless it switches the entry off.
    pub(crate) fn effective(&self) -> Option<&'a Row> {
        self.winner.filter(|row| !row.assignment.terms.off)
    }
}

fn decide<'a>(rows: &[&'a Row], harness: &Name, surface: Surface) -> Contest<'a> {
    let mut losers = Vec::new();
    let (mut org, mut personal) = (None::<&Row>, None::<&Row>);
    for &row in rows {
        let best = match row.assignment.owner {
            Owner::Org => &mut org,
            Owner::Personal => &mut personal,
        };
        match (dropped(row, harness, surface), *best) {
            (Some(loss), _) => losers.push((row, loss)),
            (None, None) => *best = Some(row),
            (None, Some(best)) if best.assignment.reach != row.assignment.reach => losers.push((row, Loss::ProjectRow)),
            (None, Some(_)) => losers.push((row, Loss::TargetedRow)),
        }
    }
    let (winner, runner_up) = match org {
        Some(row) if row.assignment.terms.enforced => (org, personal.map(|row| (row, Loss::Enforced))),
        Some(row) if personal.is_some() => (personal, Some((row, Loss::PersonalRow))),
        _ => (personal.or(org), None),
    };
    losers.splice(0..0, runner_up);
    Contest { key: rows[0].key(), winner, losers }
}

fn dropped(row: &Row, harness: &Name, surface: Surface) -> Option<Loss> {
    let target = &row.assignment.target;
    if target.harness.as_ref().is_some_and(|aimed| aimed != harness) {
        Some(Loss::OtherHarness)
    } else if target.surface.is_some_and(|aimed| aimed != surface) {
        Some(Loss::OtherSurface)
    } else {
        (row.entry.state != State::Live).then_some(Loss::NotLive)
    }
}

fn specificity(row: &Row) -> [bool; 3] {
    let target = &row.assignment.target;
    [row.assignment.reach != Reach::Everywhere, target.harness.is_some(), target.surface.is_some()]
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherHarness => "it is aimed at another harness",
            Self::OtherSurface => "it is aimed at another surface",
            Self::NotLive => "its entry is not live (a draft, or deprecated)",
            Self::ProjectRow => "a project row beats an everywhere row",
            Self::TargetedRow => "a more narrowly targeted row beats it",
            Self::PersonalRow => "a personal row beats an org row that is not enforced",
            Self::Enforced => "the org's row is enforced",
        })
    }
}
