//! Finds files that an earlier release rendered differently. They count as up to date until their
//! content next changes.

use std::collections::BTreeSet;

use serde_json::Value;

use super::recognize::text_at;
use super::{Disk, Drift, Plan, Step};
use crate::harness::{AgentFiles, ConfigFile};
use crate::model::EntryKind;
use crate::projection::{Body, Destination, LockedEntry, OutputGroup};
use crate::sync::Inputs;
use crate::sync::project::Layers;
use crate::sync::read::is_earlier_own_skill;
use crate::workspace::Workspace;

/// Returns the out-of-date destinations whose versions are unchanged, and whose old text has the
/// same effect as the new one.
pub(crate) fn find_earlier_forms(
    workspace: &Workspace,
    layers: &Layers,
    inputs: &Inputs,
    plan: &Plan,
    disk: &Disk,
) -> BTreeSet<Destination> {
    // A personal document repeats the org's rules, so the versions of every layer count.
    let has_same_versions = |is_relevant: &dyn Fn(&LockedEntry) -> bool| {
        layers.each(inputs).into_iter().all(|(layer, projection)| {
            let own = |entries: &[LockedEntry]| {
                entries
                    .iter()
                    .filter(|locked| is_relevant(locked))
                    .cloned()
                    .collect::<BTreeSet<_>>()
            };
            own(&inputs.lockfiles.by_layer[&layer].lockfile.entries) == own(&projection.entries)
        })
    };
    // A committed file must be judged the same way in every clone, so only committed configs count.
    let config = |config: &ConfigFile| {
        let file = config
            .address
            .in_project()
            .and_then(|path| inputs.facts.file(path));
        if file.is_some_and(|file| !file.ignored) {
            workspace.config_data(config)
        } else {
            Value::Null
        }
    };
    let is_earlier_form = |step: &&Step| {
        if let (Some(fingerprint), Some(wanted)) =
            (disk.node(&step.spot).fingerprint(), &step.wanted)
            && is_earlier_own_skill(&fingerprint, &wanted.print)
        {
            return inputs.keeps_own_skill;
        }
        let (kind, key) = match &step.holder {
            OutputGroup::Document | OutputGroup::Rules(_) => (EntryKind::RULE, None),
            OutputGroup::Entry(key) => (key.entry_kind(), Some(key)),
            OutputGroup::Switch(_) | OutputGroup::Settings(_) | OutputGroup::Runtime(_) => {
                return false;
            }
        };
        let Some((earlier, current)) = old_and_new_text(workspace, step, inputs, disk) else {
            return false;
        };
        let files = AgentFiles {
            earlier: &earlier,
            current,
            config: &config,
        };
        kind.definition()
            .has_same_effect(&step.spot.place, &files, workspace)
            && has_same_versions(&|locked| {
                locked.key.is(kind) && key.is_none_or(|key| locked.key == *key)
            })
    };
    let outdated = plan
        .steps
        .iter()
        .filter(|step| step.drift == Drift::OutOfDate);
    outdated
        .filter(is_earlier_form)
        .map(|step| step.spot.clone())
        .collect()
}

/// Returns the current and the wanted text of a step's destination, or `None` if the current text
/// is not what the lockfile records.
fn old_and_new_text<'a>(
    workspace: &Workspace,
    step: &'a Step,
    inputs: &Inputs,
    disk: &Disk,
) -> Option<(String, &'a str)> {
    let new = match &step.wanted.as_ref()?.body {
        Body::Bytes(bytes) => std::str::from_utf8(bytes).ok()?,
        Body::Value(value) => value.as_str()?,
        _ => return None,
    };
    let fingerprint = disk.node(&step.spot).fingerprint()?;
    let lockfile = Some(&inputs.lockfiles.by_layer[&step.layer].lockfile)
        .filter(|lockfile| !lockfile.merged)?;
    lockfile.written.iter().find(|written| {
        written.destination == step.spot && written.fingerprint.matches(&fingerprint)
    })?;
    Some((text_at(workspace, &step.spot, disk)?, new))
}
