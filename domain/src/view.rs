//! What a project gets, for callers that have no checkout: the API, the web pages and agents.

use crate::Result;
use crate::content::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::library::{Library, Snapshot};
use crate::model::{EntryKey, Kind, Name, Owner, Row, Surface};
pub use crate::precedence::Loss;
use crate::precedence::{Contest, Rivals};
use crate::projection::{self, Committed, Context, Gap, Ownership, Wishes};
pub use crate::projection::{Body, Wanted};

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
            unprojected: projection::why_unprojected(gaps, key, harness).map(str::to_owned),
        }
    }

    pub fn effective(&self) -> Option<&Row> {
        self.winner.as_ref().filter(|row| !row.assignment.terms.off)
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SharedOutput {
    pub wanted: Vec<Wanted>,
    pub gaps: Vec<Gap>,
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
        let mut digests = projection::texts_of(snapshot.rows(), known);
        // A personal skill may be renamed, which rewrites its main file.
        let personal = snapshot.personal.iter().flat_map(|personal| &personal.rows);
        digests.extend(personal.filter_map(|row| Some(row.version.content.main(Kind::Skill).ok()?.print.exact)));
        Ok(Self { blobs: library.contents(view, &digests).await?, snapshot, known: known.clone() })
    }

    /// The files and keys of the shared layer, for a checkout with these facts.
    /// `skill_index` names the harnesses whose skills the generated document lists.
    pub fn shared_output(
        &self,
        enabled: &Harnesses,
        surface: Surface,
        facts: &RepoFacts,
        skill_index: Vec<Name>,
    ) -> Result<SharedOutput> {
        let wishes = Wishes { document: Ownership::of(facts), skill_index, ..Wishes::default() };
        let cx = Context { known: &self.known, enabled, surface, facts, blobs: &self.blobs };
        let layer = projection::shared_layer(&self.snapshot.org, &[], &wishes, cx)?;
        Ok(SharedOutput { wanted: layer.wanted.clone(), gaps: layer.gaps.clone() })
    }

    /// Every contest, by kind and name, with rules in their order. Routes are judged for an empty checkout.
    pub fn standings(&self, harness: Option<&str>, surface: Surface) -> Result<Vec<Standing>> {
        let harness = self.known.find_or_first(harness)?.id();
        let gaps = self.gaps(surface)?;
        let standing = |contest| Standing::new(contest, harness, &gaps);
        let mut standings: Vec<_> = Rivals::new(self.snapshot.rows()).resolve(harness, surface).map(standing).collect();
        standings.sort_by_key(|standing| (standing.key.kind, standing.winner.as_ref().and_then(Row::rule_order)));
        Ok(standings)
    }

    fn gaps(&self, surface: Surface) -> Result<Vec<Gap>> {
        let facts = RepoFacts::default();
        let personal = self.snapshot.personal.as_ref().map_or(&[][..], |personal| &personal.rows);
        let cx = Context { known: &self.known, enabled: &self.known, surface, facts: &facts, blobs: &self.blobs };
        let layer = projection::shared_layer(&self.snapshot.org, &[], &Wishes::default(), cx)?;
        let own = projection::personal_layer(
            &self.snapshot.org,
            personal,
            Committed { layer: &layer, frozen: None, keeps_document: false },
            cx,
        )?;
        Ok([&layer.gaps[..], &own.gaps].concat())
    }
}
