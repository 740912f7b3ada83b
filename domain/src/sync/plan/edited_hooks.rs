//! Finds generated hooks that were edited by hand.
//!
//! An item of a list is known by its content, so an edited one looks like the user's own. But it
//! still calls the runner, and would block every call once that is gone.

use std::collections::BTreeSet;

use super::{Cause, Conflict, Disk, Drift, Plan, States, Step};
use crate::harness::dialect::generated_command;
use crate::model::Fingerprint;
use crate::projection::{Destination, OutputGroup};

/// Adds a conflict for each such hook or, with `force`, the step that removes it.
pub(super) fn add_edited_hooks(plan: &mut Plan, states: &States<'_>, disk: &Disk, force: bool) {
    let holder = OutputGroup::Runtime(None);
    let runtime = states
        .written
        .iter()
        .filter(|written| written.group == holder);
    let mut paths = runtime.map(|written| written.destination.place.as_str());
    let Some(runner) = paths.find(|path| path.ends_with(".sh")) else {
        return;
    };
    let known: BTreeSet<_> = states
        .destinations()
        .filter_map(|destination| destination.item)
        .collect();
    // The user's own config files have the hooks of other checkouts too.
    for (path, seen) in disk
        .configs
        .iter()
        .filter(|(path, _)| path.in_project().is_some())
    {
        let events = seen
            .data
            .iter()
            .filter_map(|data| data["hooks"].as_object());
        for (event, items) in events.flatten() {
            for item in items.as_array().into_iter().flatten() {
                let found = Fingerprint::of_value(item);
                if known.contains(&found.exact)
                    || !generated_command(item).is_some_and(|command| command.contains(runner))
                {
                    continue;
                }
                let (layer, holder, real) = (states.layer, holder.clone(), seen.real.clone());
                let spot = Destination {
                    place: path.clone(),
                    key: vec!["hooks".to_owned(), event.clone()],
                    item: Some(found.exact),
                };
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
    }
}
