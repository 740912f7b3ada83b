//! Tells which group or live pack an assignment in a snapshot comes from.

use super::expand::{Claim, Members, winner};
use super::{AssignmentQuery, IndirectAssignment, Library, Listed, Revocation};
use crate::Result;
use crate::model::{
    AssignedVersion, Assignment, EntryKey, Name, Owner, Reach, Selector, Surface, Target,
};
use crate::precedence::Loss;

/// The org's assignments that reach one project, as they were made.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    indirect: Vec<IndirectAssignment>,
    direct: Vec<Assignment>,
}

impl Origins {
    pub async fn fetch(library: &dyn Library, view: Owner, project: &Name) -> Result<Self> {
        let indirect = library
            .fleet()
            .indirect_assignments(view, Some(project))
            .await?;
        let mut direct = Vec::new();
        if !indirect.is_empty() {
            for reach in [Reach::Everywhere, Reach::Project(project.clone())] {
                let query = AssignmentQuery::in_scope(Owner::Org, reach);
                direct.extend(library.all_assignments(view, &query).await?);
            }
        }
        Ok(Self { indirect, direct })
    }

    /// What is assigned to the project and withheld from its snapshot, since it is revoked.
    pub async fn revoked(
        &self,
        library: &dyn Library,
        project: &Name,
    ) -> Result<Vec<(EntryKey, Revocation)>> {
        let mandates = library.mandates(Owner::Org, &[]).await?;
        let with_revocations = mandates
            .entries
            .iter()
            .filter(|one| !one.revocations.is_empty());
        let names: Vec<_> = with_revocations
            .map(|one| Selector::from(&one.key))
            .collect();
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let mut revoked = Vec::new();
        for history in library.histories(Owner::Org, &names).await? {
            let (entry, key) = (&history.entry, &history.entry.id.key);
            let is_here = |one: &&Assignment| one.reach.project().is_none_or(|own| own == project);
            let direct = history
                .assignments
                .iter()
                .filter(is_here)
                .map(|one| one.terms);
            let indirect = self.indirect.iter().filter(|one| one.names(entry));
            let given = direct
                .chain(indirect.map(|one| one.terms))
                .filter(|terms| !terms.off);
            let numbers: Vec<u32> = given
                .map(|terms| terms.pin.unwrap_or(entry.latest))
                .collect();
            for version in history
                .versions
                .iter()
                .filter(|one| numbers.contains(&one.number))
            {
                let revocation = mandates.revocation(key, &version.content);
                revoked.extend(revocation.map(|revocation| (key.clone(), revocation.clone())));
            }
        }
        Ok(revoked)
    }

    /// Says where an assignment comes from, and names its group or live pack.
    pub fn of(&self, assigned: &AssignedVersion) -> String {
        let rivals = self.rivals(assigned);
        match winner(&rivals, &assigned.assignment.target) {
            // A lock can hold what the library assigned before.
            Some(claim)
                if claim.via.is_some() && claim.assignment.terms == assigned.assignment.terms =>
            {
                claim.origin()
            }
            _ => assigned.origin(),
        }
    }

    /// The assignment of a group or a live pack that this one stands for, if any.
    pub(crate) fn carrier_of(&self, assigned: &AssignedVersion) -> Option<&IndirectAssignment> {
        winner(&self.rivals(assigned), &assigned.assignment.target)?.via
    }

    /// The assignments that this one has beaten before the snapshot was made, each with its origin.
    pub fn beaten_by(
        &self,
        assigned: &AssignedVersion,
        harness: &Name,
        surface: Surface,
    ) -> Vec<(String, Loss)> {
        let target = Target {
            harness: Some(harness.clone()),
            surface: Some(surface),
        };
        let rivals = self.rivals(assigned);
        let Some(winner) = winner(&rivals, &target) else {
            return Vec::new();
        };
        let losers = rivals.iter().filter(|claim| {
            claim.assignment.target.covers(&target) && !std::ptr::eq(*claim, winner)
        });
        losers
            .map(|claim| (claim.origin(), claim.loss_to(winner)))
            .collect()
    }

    /// The claims for the same entry and reach. There are none unless one of them is indirect.
    fn rivals(&self, assigned: &AssignedVersion) -> Vec<Claim<'_>> {
        let Assignment {
            owner,
            reach,
            entry,
            ..
        } = &assigned.assignment;
        if self.indirect.is_empty() || *owner != Owner::Org || assigned.is_in_repo() {
            return Vec::new();
        }
        let listed = Listed {
            entry: assigned.entry.clone(),
            version: assigned.version.clone(),
        };
        let mut claims = Members::new([&listed]).claims(&self.indirect);
        if !claims.is_empty() {
            let direct = self.direct.iter().filter(|other| other.entry == *entry);
            claims.extend(direct.map(Claim::direct));
        }
        // The project may be known here by a former name.
        claims.retain(|claim| {
            claim.assignment.reach.project().is_some() == reach.project().is_some()
        });
        claims
    }
}
