//! Which MCP servers the org has approved, and which others a project's config has.

use std::collections::BTreeSet;

use super::{Cause, Conflict, Inputs, Layer, Plan};
use crate::formats::permission::Permission;
use crate::harness::{FilePath, Harness};
use crate::kinds::copies::holder_of;
use crate::kinds::permission::managed_only;
use crate::limits;
use crate::lockfile::{Lockfile, lock_path};
use crate::model::{EntryKey, EntryKind, Name};
use crate::projection::{Destination, Effective, OutputGroup};
use crate::workspace::Workspace;

/// The servers that the org assigns here, to any of the enabled harnesses.
pub(super) fn approved_servers(inputs: &Inputs, org: &Effective<'_>) -> BTreeSet<Name> {
    let enabled = inputs.enabled.iter();
    let assigned = enabled.flat_map(|harness| org.of_kind(harness.id(), EntryKind::MCP));
    let keys = assigned
        .filter(|assigned| !assigned.is_in_repo())
        .map(|assigned| assigned.key());
    // A server whose content is not at hand, as when offline, is assigned all the same.
    let servers = keys
        .chain(&inputs.set_aside)
        .filter(|key| key.is(EntryKind::MCP));
    servers.map(|key| key.name.clone()).collect()
}

/// The servers that a permission forbids, and that the project's config has once the plan is
/// carried out. They are the user's or the repository's, so no sync removes them.
pub(super) fn unapproved_servers(
    workspace: &Workspace,
    inputs: &Inputs,
    org: &Effective<'_>,
    plan: &Plan,
) -> Vec<Conflict> {
    let mut found = Vec::new();
    for harness in inputs.enabled.iter() {
        if let Some(permission) = managed_only(org, harness.id(), &inputs.blobs) {
            found.extend(unapproved_in(
                workspace,
                harness,
                permission,
                &approved_servers(inputs, org),
            ));
        }
    }
    let mut named = BTreeSet::new();
    found.retain(|conflict| named.insert(conflict.spot.clone()));
    found.retain(|conflict| {
        !plan
            .steps
            .iter()
            .any(|step| step.removes() && step.spot == conflict.spot)
    });
    found
}

/// The same, judged by the lock and the committed permissions alone.
pub(super) fn unapproved_by_lock(workspace: &Workspace, lock: &Lockfile) -> Vec<Conflict> {
    let servers = lock
        .entries
        .iter()
        .filter(|locked| locked.key.is(EntryKind::MCP) && !locked.is_in_repo);
    let approved = servers.map(|locked| locked.key.name.clone()).collect();
    let mut found = Vec::new();
    for written in &lock.written {
        let path = &written.destination.place;
        let OutputGroup::Entry(key) = &written.group else {
            continue;
        };
        let Some(only) = holder_of(key, path).filter(|_| key.is(EntryKind::PERMISSION)) else {
            continue;
        };
        let source = workspace.read_text(path, limits::SPEC_BYTES).ok().flatten();
        if !source.is_some_and(|source| {
            Permission::parse(&source).is_ok_and(|permission| permission.is_managed_only)
        }) {
            continue;
        }
        let ids = lock
            .entries
            .iter()
            .filter(|locked| locked.key == *key)
            .flat_map(|locked| &locked.harnesses);
        for id in ids.filter(|id| only.is_none_or(|only| **id == *only)) {
            if let Ok(harness) = workspace.harnesses.find(id.as_str()) {
                found.extend(unapproved_in(workspace, harness, key, &approved));
            }
        }
    }
    found
}

fn unapproved_in(
    workspace: &Workspace,
    harness: &Harness,
    permission: &EntryKey,
    approved: &BTreeSet<Name>,
) -> Vec<Conflict> {
    let mut found = Vec::new();
    for config in harness.declaration().configs {
        let (Some(table), Some(_)) = (config.servers, config.address.in_project()) else {
            continue;
        };
        let data = workspace.config_data(config);
        for name in data[table]
            .as_object()
            .into_iter()
            .flat_map(|servers| servers.keys())
        {
            if !approved.iter().any(|approved| *approved == **name) {
                let place: FilePath = workspace.machine.homes.place(&config.address);
                let mut conflict = Conflict::in_library(
                    Layer::Shared,
                    permission.clone(),
                    lock_path().into(),
                    Cause::Unapproved,
                );
                conflict.real = place.clone();
                conflict.spot = Destination {
                    place,
                    key: vec![table.to_owned(), name.clone()],
                    item: None,
                };
                found.push(conflict);
            }
        }
    }
    found
}
