//! Reads the assignments that compete in one project.

use std::collections::BTreeMap;

use crate::Result;
use crate::library::expand::{Claim, Members, settle};
use crate::library::write::find_project;
use crate::library::{Audience, Carried, IndirectAssignment, Mandates, Records, revoked};
use crate::model::{AssignedVersion, Assignment, Lapse, Name, Owner, Reach};

/// Returns ordinary assignments, without those that would deliver revoked content. They have the
/// project's name as it was asked for, even if that is a former one.
pub(super) async fn read(
    records: &dyn Records,
    view: Owner,
    asked: Option<&Name>,
) -> Result<(Vec<AssignedVersion>, Vec<Lapse>)> {
    let project = match asked {
        Some(name) => Some(find_project(records, name).await?),
        None => None,
    };
    let name = project.as_ref().map(|project| &project.name);
    let mut assignments = records.rows(view, name).await?;
    let mandates = records.mandates_in_force().await?;
    assignments.retain(|assigned| !revoked::is_withheld(&mandates, assigned));

    let audiences = project
        .as_ref()
        .map_or(vec![Audience::Everywhere], Audience::all_of);
    let indirect = records.fleet().indirect_for(Some(&audiences)).await?;
    if !indirect.is_empty() {
        add_indirect(records, &indirect, &mandates, &mut assignments).await?;
    }
    if asked != name {
        for assigned in assignments
            .iter_mut()
            .filter(|assigned| assigned.assignment.reach != Reach::Everywhere)
        {
            assigned.assignment.reach = asked.cloned().into();
        }
    }
    let lapses = match view {
        Owner::Personal => records.lapses(name).await?,
        Owner::Org => Vec::new(),
    };
    Ok((assignments, lapses))
}

/// Adds what groups and live packs give, and takes away what that beats.
async fn add_indirect(
    records: &dyn Records,
    indirect: &[IndirectAssignment],
    mandates: &Mandates,
    assignments: &mut Vec<AssignedVersion>,
) -> Result<()> {
    let (names, packs) = Carried::split(indirect.iter().map(|one| &one.carried));
    let entries = records.fleet().latest_of(&names, &packs).await?;
    let members = Members::new(&entries);

    // This has one of the org's assignments for each entry and pin, which supplies the version.
    let mut versions = BTreeMap::new();
    let version_of = |assignment: &Assignment| (assignment.entry.key.clone(), assignment.terms.pin);
    let mut claims = Vec::new();
    let is_contested = |assigned: &mut AssignedVersion| {
        assigned.assignment.owner == Owner::Org && members.get(assigned.key()).is_some()
    };
    for assigned in assignments.extract_if(.., is_contested) {
        claims.push(Claim::direct(&assigned.assignment));
        versions.insert(version_of(&assigned.assignment), assigned);
    }
    for claim in members.claims(indirect) {
        let assignment = claim.assignment.clone();
        let Some(listed) = members.get(&assignment.entry.key) else {
            continue;
        };
        let version = match assignment.terms.pin {
            Some(pin) => records.version(&assignment.entry, pin).await?,
            None => Some(listed.version.clone()),
        };
        let assigned = version.map(|version| AssignedVersion {
            assignment,
            entry: listed.entry.clone(),
            version,
        });
        if let Some(assigned) =
            assigned.filter(|assigned| !revoked::is_withheld(mandates, assigned))
        {
            versions.insert(version_of(&claim.assignment), assigned);
            claims.push(claim);
        }
    }
    for assignment in settle(claims) {
        let assigned = versions[&version_of(&assignment)].clone();
        assignments.push(AssignedVersion {
            assignment,
            ..assigned
        });
    }
    assignments.sort_by(|a, b| a.assignment.cmp(&b.assignment));
    Ok(())
}
