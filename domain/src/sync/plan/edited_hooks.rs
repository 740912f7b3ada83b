//! Finds generated hooks that were edited by hand.
//!
//! An item of a list is known by its content, so an edited one looks like the user's own. But it
//! still calls the runner, and would block every call once that is gone.

use std::collections::BTreeSet;

use super::{Cause, Conflict, Disk, Drift, Layer, Plan, States, Step};
use crate::harness::dialect::{generated_command, hook_items};
use crate::model::Fingerprint;
use crate::projection::{Destination, OutputGroup};

/// Adds a conflict for each such hook or, with `force`, the step that removes it.
pub(super) fn add_edited_hooks(plan: &mut Plan, states: &States<'_>, disk: &Disk, force: bool) {
    for (spot, found) in edited_hooks(states, disk) {
        let (layer, holder) = (states.layer, OutputGroup::Runtime(None));
        let real = disk.real(&spot).clone();
        if force {
            plan.steps.push(Step {
                layer,
                holder,
                spot,
                drift: Drift::Edited,
                real,
                wanted: None,
            });
        } else {
            plan.conflicts.push(Conflict {
                layer,
                holder,
                spot,
                cause: Cause::Edited,
                real,
                found: Some(found),
                is_in_repo: false,
            });
        }
    }
}

/// The output that must stay as it is, since an edited hook still calls a runner that is no longer
/// wanted. Without the runner's line in the lockfile, no later sync would find that hook.
pub(super) fn needed_by_edited_hooks(
    states: &States<'_>,
    disk: &Disk,
) -> Vec<(Layer, OutputGroup)> {
    let is_wanted = |runner| {
        states
            .wanted
            .iter()
            .any(|wanted| wanted.spot.place.as_str() == runner)
    };
    if recorded_runner(states).is_none_or(is_wanted) || edited_hooks(states, disk).is_empty() {
        return Vec::new();
    }
    let written = states.written.iter().map(|written| &written.group);
    let groups = written.chain(states.wanted.iter().map(|wanted| &wanted.holder));
    let needed = groups.filter(|group| match group {
        OutputGroup::Runtime(_) => true,
        OutputGroup::Entry(key) => key.entry_kind().properties().uses_runtime,
        _ => false,
    });
    needed.map(|group| (states.layer, group.clone())).collect()
}

fn recorded_runner<'a>(states: &States<'a>) -> Option<&'a str> {
    let runtime = states
        .written
        .iter()
        .filter(|written| written.group == OutputGroup::Runtime(None));
    let mut paths = runtime.map(|written| written.destination.place.as_str());
    paths.find(|path| path.ends_with(".sh"))
}

fn edited_hooks(states: &States<'_>, disk: &Disk) -> Vec<(Destination, Fingerprint)> {
    let Some(runner) = recorded_runner(states) else {
        return Vec::new();
    };
    let known: BTreeSet<_> = states
        .destinations()
        .filter_map(|destination| destination.item)
        .collect();
    let mut edited = Vec::new();
    // The user's own config files have the hooks of other checkouts too.
    for (path, seen) in disk
        .configs
        .iter()
        .filter(|(path, _)| path.in_project().is_some())
    {
        for (event, item) in seen.data.iter().flat_map(hook_items) {
            let found = Fingerprint::of_value(item);
            if !known.contains(&found.exact)
                && generated_command(item).is_some_and(|command| command.contains(runner))
            {
                let spot = Destination {
                    place: path.clone(),
                    key: vec!["hooks".to_owned(), event.to_owned()],
                    item: Some(found.exact),
                };
                edited.push((spot, found));
            }
        }
    }
    edited
}
