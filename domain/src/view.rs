//! What a project gets, for callers that have no checkout: the API, the web pages and agents.

use crate::Result;
use crate::content::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::library::{Library, Snapshot};
use crate::model::{EntryKey, Kind, Name, Owner, Row, Surface};
pub use crate::precedence::Loss;
use crate::precedence::{Contest, Rivals};
use crate::projection::{self, Committed, Context, Gap, SharedLayer, Wishes};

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
    pub fn effective(&self) -> Option<&Row> {
        self.winner.as_ref().filter(|row| !row.assignment.terms.off)
    }
}

/// A project's rows, with the texts that projecting them needs.
pub struct ProjectView {
    pub snapshot: Snapshot,
    blobs: Blobs,
    known: Harnesses,
}

impl ProjectView {
    pub async fn fetch(library: &dyn Library, known: &Harnesses, view: Owner, project: Option<&Name>) -> Result<Self> {
        let snapshot = library.snapshot(view, project).await?;
        let mut digests = projection::texts_of(snapshot.rows());
        // A personal skill may be renamed, which rewrites its main file.
        let personal = snapshot.personal.iter().flat_map(|personal| &personal.rows);
        digests.extend(personal.filter_map(|row| Some(row.version.content.main(Kind::Skill).ok()?.print.exact)));
        Ok(Self { blobs: library.contents(view, &digests).await?, snapshot, known: known.clone() })
    }

    /// The files and keys of the shared layer, for a checkout with these facts.
    pub fn shared_layer(
        &self,
        enabled: &Harnesses,
        surface: Surface,
        facts: &RepoFacts,
        wishes: &Wishes,
    ) -> Result<SharedLayer> {
        projection::shared_layer(
            &self.snapshot.org,
            wishes,
            Context { known: &self.known, enabled, surface, facts, blobs: &self.blobs },
        )
    }

    /// Every contest, by kind and name, with rules in their order. Routes are judged for an empty checkout.
    pub fn standings(&self, harness: Option<&str>, surface: Surface) -> Result<Vec<Standing>> {
        let harness = self.known.find_or_first(harness)?.id();
        let gaps = self.gaps(surface)?;
        let standing = |Contest { key, winner, losers }| Standing {
            key: key.clone(),
            winner: winner.cloned(),
            losers: losers.into_iter().map(|(row, loss)| (row.clone(), loss)).collect(),
            unprojected: projection::why_unprojected(&gaps, key, harness).map(str::to_owned),
        };
        let mut standings: Vec<_> = Rivals::new(self.snapshot.rows()).resolve(harness, surface).map(standing).collect();
        standings.sort_by_key(|standing| (standing.key.kind, standing.winner.as_ref().and_then(Row::rule_order)));
        Ok(standings)
    }

    fn gaps(&self, surface: Surface) -> Result<Vec<Gap>> {
        let facts = RepoFacts::default();
        let layer = self.shared_layer(&self.known, surface, &facts, &Wishes::default())?;
        let personal = self.snapshot.personal.as_ref().map_or(&[][..], |personal| &personal.rows);
        let cx = Context { known: &self.known, enabled: &self.known, surface, facts: &facts, blobs: &self.blobs };
        let own = projection::personal_layer(
            &self.snapshot.org,
            personal,
            Committed { layer: &layer, frozen: None, keeps_document: false },
            cx,
        )?;
        Ok([&layer.gaps[..], &own.gaps].concat())
    }
}
