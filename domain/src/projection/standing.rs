//! Reports which of an entry's assignments wins in a project, and why the others lose.

use super::{Gap, GapKind, why_unprojected};
use crate::model::{AssignedVersion, EntryKey, Name};
use crate::precedence::{Loss, Resolution};

/// The outcome of precedence for one entry, in one project and for one harness.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    pub key: EntryKey,
    /// The winning assignment. If it is `off`, the harness does not get the entry.
    pub winner: Option<AssignedVersion>,
    pub losers: Vec<(AssignedVersion, Loss)>,
    /// Why the winner cannot be delivered to the harness, if it cannot.
    pub unprojected: Option<String>,
    /// Why the harness gets the entry although it should not, if it does.
    pub leak: Option<String>,
}

impl Standing {
    pub(crate) fn new(
        Resolution {
            key,
            winner,
            losers,
        }: Resolution<'_>,
        harness: &Name,
        gaps: &[Gap],
    ) -> Self {
        let is_leak =
            |gap: &&Gap| (gap.kind, &gap.key, &gap.harness) == (GapKind::Leak, key, harness);
        Self {
            leak: gaps.iter().find(is_leak).map(|gap| gap.reason.clone()),
            key: key.clone(),
            winner: winner.cloned(),
            losers: losers
                .into_iter()
                .map(|(assigned, loss)| (assigned.clone(), loss))
                .collect(),
            unprojected: why_unprojected(gaps, key, harness).map(str::to_owned),
        }
    }

    /// Returns the winner, unless it switches the entry off.
    pub fn effective(&self) -> Option<&AssignedVersion> {
        self.winner
            .as_ref()
            .filter(|assigned| !assigned.assignment.terms.off)
    }
}
