//! Chooses the entries that a sync to the user's own folders writes.

use std::collections::BTreeSet;

use crate::library::{AssignmentQuery, Audience, Carried, Library, Snapshot};
use crate::model::{AssignedVersion, EntryKey, Name, Owner};
use crate::{Result, kinds, text};

/// Drops the entries that some project or group also has, because a copy in the user's folders
/// would override that assignment. It also drops the kinds that are never written there.
pub(super) async fn leave_project_entries(
    library: &dyn Library,
    view: Owner,
    snapshot: &mut Snapshot,
    notices: &mut Vec<String>,
) -> Result<()> {
    let is_written = |key: &EntryKey| kinds::of(key).properties().is_in_user_folders;
    let names: BTreeSet<Name> = snapshot
        .rows()
        .filter(|assigned| is_written(assigned.key()))
        .map(|assigned| assigned.key().name.clone())
        .collect();
    let mut left_out: BTreeSet<EntryKey> = BTreeSet::new();
    for names in Vec::from_iter(names).chunks(500) {
        let assignments = library
            .all_assignments(view, &AssignmentQuery::named(names.to_vec()))
            .await?;
        left_out.extend(
            assignments
                .into_iter()
                .filter(|assigned| assigned.reach.project().is_some())
                .map(|assigned| assigned.entry.key),
        );
    }
    let mut indirect = library.fleet().indirect_assignments(view, None).await?;
    indirect.retain(|assignment| assignment.audience != Audience::Everywhere);
    let is_carried = |assigned: &&AssignedVersion| {
        indirect.iter().any(|assignment| {
            assignment.names(&assigned.entry)
                || assignment.carried == Carried::Entry(assigned.key().clone())
        })
    };
    left_out.extend(
        snapshot
            .rows()
            .filter(is_carried)
            .map(|assigned| assigned.key().clone()),
    );
    let named: BTreeSet<&EntryKey> = snapshot
        .rows()
        .map(AssignedVersion::key)
        .filter(|key| is_written(key) && left_out.contains(key))
        .collect();
    if !named.is_empty() {
        notices.push(format!(
            "left out, since a copy here would override their project assignments: {}",
            text::join(named, ", ")
        ));
    }
    let stays = |assigned: &AssignedVersion| {
        is_written(assigned.key()) && !left_out.contains(assigned.key())
    };
    snapshot.org.retain(stays);
    for personal in snapshot.personal.iter_mut() {
        personal.rows.retain(stays);
    }
    Ok(())
}
