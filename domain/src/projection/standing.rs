//! How one entry's assignments fare in one project.

use super::{Gap, why_unprojected};
use crate::model::{AssignedVersion, EntryKey, Name};
use crate::precedence::{Loss, Resolution};

/// One entry's contest in one project, for one harness.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    pub key: EntryKey,
    /// A winner that is `off` yields nothing.
    pub winner: Option<AssignedVersion>,
    pub losers: Vec<(AssignedVersion, Loss)>,
    /// Why the winner has no route to the harness.
    pub unprojected: Option<String>,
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
        Self {
            key: key.clone(),
            winner: winner.cloned(),
            losers: losers
                .into_iter()
                .map(|(assigned, loss)| (assigned.clone(), loss))
                .collect(),
            unprojected: why_unprojected(gaps, key, harness).map(str::to_owned),
        }
    }

    pub fn effective(&self) -> Option<&AssignedVersion> {
        self.winner
            .as_ref()
            .filter(|assigned| !assigned.assignment.terms.off)
    }
}
