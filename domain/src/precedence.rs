//! Which assignment wins, and why each other one lost.

use std::cmp::Reverse;
use std::fmt;

use crate::model::{AssignedVersion, EntryKey, Name, Owner, Reach, State, Surface};

/// The winner and the losers among the assignments of one kind and name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Resolution<'a> {
    pub(crate) key: &'a EntryKey,
    pub(crate) winner: Option<&'a AssignedVersion>,
    pub(crate) losers: Vec<(&'a AssignedVersion, Loss)>,
}

/// Why an assignment does not apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Loss {
    OtherHarness,
    OtherSurface,
    NotLive,
    /// An assignment to this project beats it.
    ProjectRow,
    /// An assignment with a narrower target beats it.
    TargetedRow,
    /// A personal assignment beats it.
    PersonalRow,
    /// The org's enforced assignment beats it.
    Enforced,
    /// The repository has an entry of its own with that name.
    Repository,
    /// An assignment to one of the project's groups beats it.
    GroupRow,
    /// An assignment to a group whose name sorts first beats it.
    EarlierGroup,
    /// It comes from a live pack, and an assignment of the entry itself beats it.
    NamedRow,
}

/// One project's assignments, sorted by entry and then from the most specific to the least.
pub(crate) struct Candidates<'a>(Vec<&'a AssignedVersion>);

impl<'a> Candidates<'a> {
    pub(crate) fn new(assignments: impl IntoIterator<Item = &'a AssignedVersion>) -> Self {
        let mut assignments = Vec::from_iter(assignments);
        let rank =
            |assigned: &'a AssignedVersion| Reverse((specificity(assigned), &assigned.assignment));
        assignments.sort_by(|a, b| a.key().cmp(b.key()).then_with(|| rank(a).cmp(&rank(b))));
        Self(assignments)
    }

    /// Decides them for one harness and surface, in the order of kind and name.
    pub(crate) fn resolve(
        &self,
        harness: &Name,
        surface: Surface,
    ) -> impl Iterator<Item = Resolution<'a>> {
        self.0
            .chunk_by(|a, b| a.key() == b.key())
            .map(move |assignments| decide(assignments, harness, surface))
    }
}

impl<'a> Resolution<'a> {
    /// The winner, unless it switches the entry off.
    pub(crate) fn effective(&self) -> Option<&'a AssignedVersion> {
        self.winner
            .filter(|assigned| !assigned.assignment.terms.off)
    }
}

/// Picks the winner among one entry's assignments, which are sorted most specific first. The best
/// personal assignment beats the org's best, unless that one is enforced.
fn decide<'a>(
    assignments: &[&'a AssignedVersion],
    harness: &Name,
    surface: Surface,
) -> Resolution<'a> {
    let mut losers = Vec::new();
    let [mut org, mut in_repo, mut personal] = [None::<&AssignedVersion>; 3];
    for &assigned in assignments {
        let best = match assigned.assignment.owner {
            Owner::Org if assigned.is_in_repo() => &mut in_repo,
            Owner::Org => &mut org,
            Owner::Personal => &mut personal,
        };
        match (why_ineligible(assigned, harness, surface), *best) {
            (Some(loss), _) => losers.push((assigned, loss)),
            (None, None) => *best = Some(assigned),
            (None, Some(best)) if best.assignment.reach != assigned.assignment.reach => {
                losers.push((assigned, Loss::ProjectRow))
            }
            (None, Some(_)) => losers.push((assigned, Loss::TargetedRow)),
        }
    }
    let is_enforced = org.is_some_and(|assigned| assigned.assignment.terms.enforced);
    let (ranking, loss) = if is_enforced {
        ([org, personal, in_repo], Loss::Enforced)
    } else if personal.is_some() {
        ([personal, in_repo, org], Loss::PersonalRow)
    } else {
        ([in_repo, org, None], Loss::Repository)
    };
    let mut ranking = ranking.into_iter().flatten();
    let winner = ranking.next();
    losers.splice(0..0, ranking.map(|assigned| (assigned, loss)));
    Resolution {
        key: assignments[0].key(),
        winner,
        losers,
    }
}

/// Returns why the assignment cannot apply at all, whatever the other assignments are.
fn why_ineligible(assigned: &AssignedVersion, harness: &Name, surface: Surface) -> Option<Loss> {
    let target = &assigned.assignment.target;
    if target
        .harness
        .as_ref()
        .is_some_and(|aimed| aimed != harness)
    {
        Some(Loss::OtherHarness)
    } else if target.surface.is_some_and(|aimed| aimed != surface) {
        Some(Loss::OtherSurface)
    } else {
        (assigned.entry.state != State::Live).then_some(Loss::NotLive)
    }
}

/// Returns a sort key in which a project outranks any target.
fn specificity(assigned: &AssignedVersion) -> (bool, [bool; 2]) {
    let assignment = &assigned.assignment;
    (
        assignment.reach != Reach::Everywhere,
        assignment.target.specificity(),
    )
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherHarness => "it is aimed at another harness",
            Self::OtherSurface => "it is aimed at another surface",
            Self::NotLive => "its entry is not live (a draft, or deprecated)",
            Self::ProjectRow => "a project assignment beats one for a group or for everywhere",
            Self::TargetedRow => "a more narrowly targeted assignment beats it",
            Self::PersonalRow => {
                "a personal assignment beats an org assignment that is not enforced"
            }
            Self::Repository => {
                "the repository's own entry beats an org assignment that is not enforced"
            }
            Self::Enforced => "the org's assignment is enforced",
            Self::GroupRow => "a group assignment beats an org-wide assignment",
            Self::EarlierGroup => "of two groups, the one whose name sorts first wins",
            Self::NamedRow => "an assignment of the entry itself beats that of its pack",
        })
    }
}
