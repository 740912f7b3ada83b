//! How one entry's assignments fare in one project.

use super::{Gap, why_unprojected};
use crate::model::{EntryKey, Name, Row};
use crate::precedence::{Contest, Loss};

/// One entry's contest in one project, for one harness.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    pub key: EntryKey,
    /// A winner that is `off` yields nothing.
    pub winner: Option<Row>,
    pub losers: Vec<(Row, Loss)>,
    /// Why the winner has no route to the harness.
    pub unprojected: Option<String>,
}

impl Standing {
    pub(crate) fn new(Contest { key, winner, losers }: Contest<'_>, harness: &Name, gaps: &[Gap]) -> Self {
        Self {
            key: key.clone(),
            winner: winner.cloned(),
            losers: losers.into_iter().map(|(row, loss)| (row.clone(), loss)).collect(),
            unprojected: why_unprojected(gaps, key, harness).map(str::to_owned),
        }
    }

    pub fn effective(&self) -> Option<&Row> {
        self.winner.as_ref().filter(|row| !row.assignment.terms.off)
    }
}
