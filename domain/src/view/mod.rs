//! What a project gets, for callers that have no checkout: the API, the web pages and agents.

mod guardrails;

use std::collections::BTreeMap;

use crate::formats::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::library::{Library, Snapshot};
use crate::model::{AssignedVersion, EntryKey, EntryKind, Name, Owner, Surface};
use crate::precedence::Candidates;
use crate::projection::{Committed, Context, Gap, Ownership, ProjectionOptions};
use crate::sync::{personal_layer, resolve, shared_layer};
use crate::workspace::DEFAULT_BUDGET_TOKENS;
use crate::{Result, kinds};

pub use crate::precedence::Loss;
pub use crate::projection::{Body, Standing, Wanted};
#[doc(hidden)]
pub use guardrails::{Guardrail, Hold};

/// The files and keys that a project would commit, and what could not be projected.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SharedOutput {
    pub wanted: Vec<Wanted>,
    pub gaps: Vec<Gap>,
}

/// A project's assignments, with the texts that projecting them needs.
pub struct ProjectView {
    pub snapshot: Snapshot,
    blobs: Blobs,
    known: Harnesses,
}

struct Projected {
    gaps: Vec<Gap>,
    /// The org's entries of which the harness gets at least a part.
    delivered: Vec<EntryKey>,
}

impl ProjectView {
    pub async fn fetch(
        library: &dyn Library,
        known: &Harnesses,
        view: Owner,
        project: Option<&Name>,
    ) -> Result<Self> {
        let snapshot = library.snapshot(view, project).await?;
        let mut digests = kinds::texts_to_project(snapshot.rows(), known);
        // A personal skill may be renamed, which rewrites its main file.
        let personal = snapshot.personal.iter().flat_map(|personal| &personal.rows);
        let personal = personal.filter(|assigned| !assigned.assignment.terms.off);
        digests.extend(personal.filter_map(|assigned| {
            Some(
                assigned
                    .version
                    .content
                    .main_of(assigned.key().entry_kind())
                    .ok()?
                    .print
                    .exact,
            )
        }));
        Ok(Self {
            blobs: library.contents(view, &digests).await?,
            snapshot,
            known: known.clone(),
        })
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
        let options = ProjectionOptions {
            document: Ownership::of(facts),
            skill_index,
            ..ProjectionOptions::default()
        };
        let known = self.known.default_set_with(&enabled.ids());
        let cx = Context {
            known: &known,
            enabled,
            surface,
            facts,
            blobs: &self.blobs,
            project: None,
            approved_servers: &Default::default(),
        };
        let layer = shared_layer(
            &resolve(&self.snapshot, &known, surface).org,
            &[],
            &options,
            cx,
        )?;
        Ok(SharedOutput {
            wanted: layer.wanted.clone(),
            gaps: layer.gaps.clone(),
        })
    }

    /// Returns the standing of every entry, by kind and name, with rules in their order. Whether an
    /// entry can be projected is judged for an empty checkout.
    pub fn standings(&self, harness: Option<&str>, surface: Surface) -> Result<Vec<Standing>> {
        let harness = self.known.find_or_first(harness)?.id();
        let gaps = self
            .project(harness, surface, surface != Surface::Runtime)?
            .gaps;
        let standing = |resolution| Standing::new(resolution, harness, &gaps);
        let takes = |row: &&AssignedVersion| {
            surface != Surface::Runtime || row.assignment.owner == Owner::Org
        };
        let mut standings: Vec<_> = Candidates::new(self.snapshot.rows().filter(takes))
            .resolve(harness, surface)
            .map(standing)
            .collect();
        standings.sort_by_key(|standing| {
            (
                standing.key.entry_kind(),
                standing
                    .winner
                    .as_ref()
                    .and_then(AssignedVersion::rule_order),
            )
        });
        Ok(standings)
    }

    /// Each of the org's hooks and permissions against each harness, by what the projectors claim.
    #[doc(hidden)]
    pub fn guardrails(&self) -> Result<Vec<Guardrail>> {
        let is_guardrail = |row: &&AssignedVersion| {
            row.key().is(EntryKind::HOOK) || row.key().is(EntryKind::PERMISSION)
        };
        let rows = self.snapshot.org.rows().iter().filter(is_guardrail);
        let candidates = Candidates::new(rows);
        let mut guardrails = BTreeMap::new();
        for (column, harness) in self.known.iter().enumerate() {
            let resolutions: Vec<_> = candidates
                .resolve(harness.id(), Surface::Operator)
                .collect();
            if resolutions.is_empty() {
                continue;
            }
            let outcome = self.project(harness.id(), Surface::Operator, false)?;
            for resolution in resolutions {
                let standing = Standing::new(resolution, harness.id(), &outcome.gaps);
                let Some(assigned) = standing.effective() else {
                    continue;
                };
                let is_delivered = outcome.delivered.contains(&standing.key);
                let hold = Hold::of(assigned, harness, &standing, is_delivered, &self.blobs)?;
                let guardrail = guardrails.entry(standing.key.clone()).or_insert(Guardrail {
                    assigned: assigned.clone(),
                    holds: vec![Hold::NotAssigned; self.known.iter().count()],
                });
                guardrail.holds[column] = hold;
            }
        }
        Ok(guardrails.into_values().collect())
    }

    /// Projects for an empty checkout, with the person's own layer if `is_personal`.
    fn project(&self, harness: &Name, surface: Surface, is_personal: bool) -> Result<Projected> {
        let known = self.known.default_set_with(std::slice::from_ref(harness));
        let cx = Context {
            known: &known,
            enabled: &known,
            surface,
            facts: &RepoFacts::default(),
            blobs: &self.blobs,
            project: None,
            approved_servers: &Default::default(),
        };
        let resolved = resolve(&self.snapshot, &known, surface);
        let shared = shared_layer(&resolved.org, &[], &ProjectionOptions::default(), cx)?;
        let delivered = shared
            .entries
            .iter()
            .filter(|entry| entry.harnesses.contains(harness));
        let mut projected = Projected {
            gaps: shared.gaps.clone(),
            delivered: delivered.map(|entry| entry.key.clone()).collect(),
        };
        let committed = Committed {
            layer: &shared,
            locked: &[],
            written: &[],
            keeps_document: false,
        };
        if is_personal {
            projected
                .gaps
                .extend_from_slice(&personal_layer(&resolved, committed, cx)?.gaps);
        }
        Ok(projected)
    }
}

/// What the entries that reach one harness add to each of its requests, in estimated tokens.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Costs {
    /// Each skill's description, the costliest first.
    pub skills: Vec<(Name, u64)>,
    pub rules: u64,
    /// What skill descriptions may cost, unless a checkout's own settings say otherwise.
    pub budget: u64,
}

impl Costs {
    pub fn of(standings: &[Standing]) -> Self {
        let mut costs = Self {
            skills: Vec::new(),
            rules: 0,
            budget: DEFAULT_BUDGET_TOKENS,
        };
        for assigned in standings
            .iter()
            .filter(|standing| standing.unprojected.is_none())
            .filter_map(Standing::effective)
        {
            let key = assigned.key();
            let tokens = assigned
                .version
                .content
                .always_loaded_tokens(assigned.key());
            if key.is(EntryKind::SKILL) {
                costs.skills.push((key.name.clone(), tokens));
            } else if key.is(EntryKind::RULE) {
                costs.rules += tokens;
            }
        }
        costs
            .skills
            .sort_by(|(name, tokens), (other_name, other_tokens)| {
                (other_tokens, name).cmp(&(tokens, other_name))
            });
        costs
    }
}
