//! Turns the assignments of groups and live packs into ordinary ones that have the same effect.
//!
//! A group's assignments become org-wide ones, so whatever competes with them is decided here. What
//! is left for [`crate::precedence`] is the same as in a library without groups.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use super::{Carried, IndirectAssignment, Listed};
use crate::model::{Assignment, EntryKey, Name, Reach, State, Surface, Target};
use crate::precedence::Loss;

/// The rules of groups and live packs come after those that a scope has by name. Their positions
/// start at a fixed number, so that a change to those others does not move them.
const FIRST_POSITION: u32 = 1_000_001;

/// The org's entries that indirect assignments may carry.
#[derive(Default)]
pub(crate) struct Members<'a> {
    by_key: BTreeMap<&'a EntryKey, &'a Listed>,
    by_pack: BTreeMap<&'a Name, Vec<&'a Listed>>,
}

/// An assignment of one entry, with the indirect assignment that it comes from, if any.
#[derive(Clone, Debug)]
pub(crate) struct Claim<'a> {
    pub(crate) assignment: Assignment,
    pub(crate) via: Option<&'a IndirectAssignment>,
}

impl<'a> Members<'a> {
    pub(crate) fn new(entries: impl IntoIterator<Item = &'a Listed>) -> Self {
        let mut members = Self::default();
        members.by_key.extend(
            entries
                .into_iter()
                .map(|listed| (&listed.entry.id.key, listed)),
        );
        for listed in members.by_key.values() {
            if let Some(pack) = &listed.entry.pack {
                members.by_pack.entry(pack).or_default().push(listed);
            }
        }
        members
    }

    pub(crate) fn get(&self, key: &EntryKey) -> Option<&'a Listed> {
        self.by_key.get(key).copied()
    }

    /// The entries that an assignment carries, sorted by kind and name.
    fn carried_by(&self, assignment: &IndirectAssignment) -> Vec<&'a Listed> {
        let mut carried = match &assignment.carried {
            Carried::Entry(key) => Vec::from_iter(self.get(key)),
            Carried::Pack(pack) => self.by_pack.get(pack).cloned().unwrap_or_default(),
        };
        if let Some(profile) = assignment.profile {
            carried.retain(|listed| profile.meets(&listed.version.content.requires));
        }
        carried
    }

    /// One claim for each entry that each of the assignments carries.
    pub(crate) fn claims<'i>(
        &self,
        indirect: impl IntoIterator<Item = &'i IndirectAssignment>,
    ) -> Vec<Claim<'i>> {
        let mut indirect = Vec::from_iter(indirect);
        indirect.sort_by_key(|one| (&one.audience, one.carried.is_pack(), one.position));
        let mut next_positions: BTreeMap<Reach, u32> = BTreeMap::new();
        let mut claims = Vec::new();
        for via in indirect {
            let next = next_positions
                .entry(via.audience.reach())
                .or_insert(FIRST_POSITION);
            for Listed { entry, .. } in self.carried_by(via) {
                let mut assignment = via.ordinary(&entry.id.key);
                if entry.id.key.entry_kind().is_ordered() && entry.state == State::Live {
                    assignment.position = *next;
                    *next += 1;
                }
                claims.push(Claim {
                    assignment,
                    via: Some(via),
                });
            }
        }
        claims
    }
}

impl Claim<'_> {
    pub(crate) fn direct(assignment: &Assignment) -> Self {
        Self {
            assignment: assignment.clone(),
            via: None,
        }
    }

    fn group(&self) -> Option<&Name> {
        self.via?.audience.group()
    }

    /// Orders the claims of one audience. The narrower target wins, and then the one that names the
    /// entry itself.
    fn rank(&self) -> ([bool; 2], bool) {
        let is_named = self.via.is_none_or(|via| !via.carried.is_pack());
        (self.assignment.target.specificity(), is_named)
    }

    /// Says where it comes from, for people.
    pub(crate) fn origin(&self) -> String {
        self.via
            .map_or_else(|| self.assignment.to_string(), ToString::to_string)
    }

    /// Why it loses to the winner among its rivals.
    pub(crate) fn loss_to(&self, winner: &Self) -> Loss {
        let is_beaten_by_enforced =
            winner.assignment.terms.enforced && !self.assignment.terms.enforced;
        match (self.group(), winner.group()) {
            (own, other) if own == other && self.assignment.target == winner.assignment.target => {
                Loss::NamedRow
            }
            (own, other) if own == other => Loss::TargetedRow,
            (None, _) => Loss::GroupRow,
            _ if is_beaten_by_enforced => Loss::Enforced,
            (_, None) => Loss::TargetedRow,
            _ => Loss::EarlierGroup,
        }
    }
}

/// The claim that wins for all of a target, among those of one entry and reach.
pub(crate) fn winner<'c, 'a>(rivals: &'c [Claim<'a>], target: &Target) -> Option<&'c Claim<'a>> {
    let mut best: BTreeMap<Option<&Name>, &Claim<'_>> = BTreeMap::new();
    for claim in rivals
        .iter()
        .filter(|claim| claim.assignment.target.covers(target))
    {
        let so_far = best.entry(claim.group()).or_insert(claim);
        if claim.rank() > so_far.rank() {
            *so_far = claim;
        }
    }
    let ungrouped = best.remove(&None);
    let is_enforced = |claim: &&Claim<'_>| claim.assignment.terms.enforced;
    let mut groups = best.values().copied();
    groups
        .clone()
        .find(is_enforced)
        .or(ungrouped.filter(is_enforced))
        .or(groups.next())
        .or(ungrouped)
}

/// Returns ordinary assignments, at most one for each entry, reach and target, that give every
/// harness and surface the claim which wins there.
pub(crate) fn settle(mut claims: Vec<Claim<'_>>) -> Vec<Assignment> {
    fn contest<'c>(claim: &'c Claim<'_>) -> (&'c EntryKey, &'c Reach) {
        (&claim.assignment.entry.key, &claim.assignment.reach)
    }
    claims.sort_by(|a, b| contest(a).cmp(&contest(b)));
    let mut settled = Vec::with_capacity(claims.len());
    for rivals in claims.chunk_by(|a, b| contest(a) == contest(b)) {
        if rivals.len() == 1 || rivals.iter().all(|claim| claim.via.is_none()) {
            settled.extend(rivals.iter().map(|claim| claim.assignment.clone()));
        } else {
            settled.extend(settle_rivals(rivals));
        }
    }
    settled
}

/// Goes from the widest target to the narrowest, and adds an assignment wherever those so far
/// would give the wrong claim.
fn settle_rivals(rivals: &[Claim<'_>]) -> Vec<Assignment> {
    let mut harnesses = BTreeSet::from([None]);
    harnesses.extend(
        rivals
            .iter()
            .map(|claim| claim.assignment.target.harness.clone()),
    );
    let mut chosen: Vec<(Target, &Claim<'_>)> = Vec::new();
    for harness in harnesses {
        for surface in [None]
            .into_iter()
            .chain(Surface::VARIANTS.iter().copied().map(Some))
        {
            let target = Target {
                harness: harness.clone(),
                surface,
            };
            let given = chosen.iter().rfind(|(wider, _)| wider.covers(&target));
            if let Some(claim) = winner(rivals, &target)
                && given.is_none_or(|(_, given)| !std::ptr::eq(*given, claim))
            {
                chosen.push((target, claim));
            }
        }
    }
    let aimed = |(target, claim): (Target, &Claim<'_>)| Assignment {
        target,
        ..claim.assignment.clone()
    };
    chosen.into_iter().map(aimed).collect()
}
