//! Works out what each layer's lockfile says once a plan is carried out.

use std::collections::{BTreeMap, BTreeSet};

use super::configs::Scaffolds;
use super::{Layer, Plan};
use crate::lockfile::{FOUND, Lockfile};
use crate::model::EntryKey;
use crate::projection::{OutputGroup, Projection};
use crate::sync::Inputs;
use crate::sync::follow::assignments_to_record;
use crate::sync::project::Layers;

/// The next state and text of each layer's lockfile. `None` removes it.
pub(super) fn next_lockfiles(
    layers: &Layers,
    inputs: &Inputs,
    plan: &Plan,
    mut scaffolds: Scaffolds,
) -> BTreeMap<Layer, Option<(Lockfile, String)>> {
    for path in &plan.found {
        scaffolds
            .entry(path.clone())
            .or_default()
            .insert(FOUND.to_owned());
    }
    let next = |(index, (layer, projection)): (usize, (Layer, &Projection))| {
        let on_disk = &inputs.lockfiles.by_layer[&layer];
        let mut lockfile = on_disk.next(layer, projection, plan);
        lockfile.library_id.clone_from(&inputs.snapshot.library_id);
        lockfile.harnesses = inputs.enabled.ids();
        for path in lockfile
            .written
            .iter()
            .map(|written| &written.destination.place)
        {
            lockfile.scaffolds.extend(
                scaffolds
                    .get(path)
                    .into_iter()
                    .flatten()
                    .map(|what| (path.clone(), what.clone())),
            );
        }
        // The first layer's lockfile is kept even if it lists no output, because it also says which
        // library and harnesses the project has.
        let is_lock = index == 0 && inputs.project.is_some() && !inputs.frozen;
        if is_lock {
            add_format_2(&mut lockfile, inputs, layer, projection, plan);
        }
        keep_line_ends(&mut lockfile, &on_disk.lockfile, inputs, plan);
        let text = (is_lock || !lockfile.written.is_empty()).then(|| on_disk.text_of(&lockfile));
        (layer, text.map(|text| (lockfile, text)))
    };
    layers
        .each(inputs)
        .into_iter()
        .enumerate()
        .map(next)
        .collect()
}

/// Adds what only format 2 holds to the project's main lockfile, if the project needs it.
fn add_format_2(
    lock: &mut Lockfile,
    inputs: &Inputs,
    layer: Layer,
    projection: &Projection,
    plan: &Plan,
) {
    let settings = &inputs.settings;
    lock.needs_format_2 = settings.follows_lock
        || settings.has_no_library
        || !inputs.own.entries.is_empty()
        || inputs.has_added_harness()
        || lock.format() > 1;
    if !lock.needs_format_2 {
        return;
    }
    lock.sources = inputs
        .own
        .entries
        .iter()
        .map(|entry| entry.source.clone())
        .collect();
    if settings.follows_lock {
        lock.locked_project.clone_from(&inputs.project);
        lock.assignments.clone_from(&inputs.following.assignments);
    } else {
        lock.assignments = assignments_to_record(inputs, &lock.entries);
    }

    // The lines for output that is left as it is must go on describing it.
    let old = &inputs.lockfiles.by_layer[&layer].lockfile;
    let skipped = old
        .entries
        .iter()
        .chain(&projection.entries)
        .filter(|locked| plan.skips(layer, locked));
    let skipped: BTreeSet<&EntryKey> = skipped.map(|locked| &locked.key).collect();
    lock.sources.retain(|source| !skipped.contains(&source.key));
    lock.sources.extend(
        old.sources
            .iter()
            .filter(|source| skipped.contains(&source.key))
            .cloned(),
    );
    if !settings.follows_lock && old.format() > 1 {
        lock.assignments
            .retain(|locked| !skipped.contains(&locked.key));
        lock.assignments.extend(
            old.assignments
                .iter()
                .filter(|locked| skipped.contains(&locked.key))
                .cloned(),
        );
    }
}

/// Keeps the recorded digests of unchanged output that was made from files of this checkout. Those
/// have the line ends that git gave them here, which must not show in the lock.
fn keep_line_ends(lock: &mut Lockfile, old: &Lockfile, inputs: &Inputs, plan: &Plan) {
    let own = inputs.own.entries.iter().map(|entry| &entry.source.key);
    let keys: BTreeSet<&EntryKey> = own.chain(&inputs.following.recovered).collect();
    if keys.is_empty() || old.merged {
        return;
    }
    let has_rules = keys.iter().any(|key| key.entry_kind().is_ordered());
    let changed: BTreeSet<_> = plan.steps.iter().map(|step| &step.spot).collect();
    let recorded: BTreeMap<_, _> = old
        .written
        .iter()
        .map(|written| (&written.destination, written.fingerprint))
        .collect();
    for written in &mut lock.written {
        let is_from_here = match &written.group {
            OutputGroup::Document | OutputGroup::Rules(_) => has_rules,
            group => group.entry().is_some_and(|key| keys.contains(key)),
        };
        if is_from_here
            && !changed.contains(&written.destination)
            && let Some(old) = recorded.get(&written.destination)
            && old.matches(&written.fingerprint)
        {
            written.fingerprint = *old;
        }
    }
}
