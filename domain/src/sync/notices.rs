//! What a sync tells the user beside its plan.

use std::collections::BTreeSet;

use super::{Inputs, Plan, SyncOptions};
use crate::model::AssignedVersion;
use crate::workspace::{Settings, Workspace};
use crate::{NextStep, kinds, text};

/// Names the user's servers that a harness ignores because of a file which Flicker writes.
pub(super) fn shadowed_servers(
    workspace: &Workspace,
    inputs: &Inputs,
    plan: &Plan,
    options: &SyncOptions,
) -> Vec<String> {
    let mut notices = Vec::new();
    for harness in inputs.enabled.iter() {
        for configs in harness.overlap().shadows {
            let [first, second] = configs.map(|config| inputs.facts.homes.place(&config.address));
            if !plan
                .written
                .values()
                .flatten()
                .any(|written| written.destination.place == first)
            {
                continue;
            }
            let is_adopted = |name: &String| {
                options.adopted.iter().any(|(_, adopted, _)| {
                    adopted.place == second && adopted.key.last() == Some(name)
                })
            };
            let data = workspace.config_data(configs[1]);
            let servers = data[configs[1].servers.unwrap_or_default()].as_object();
            let names = servers.into_iter().flat_map(|servers| servers.keys());
            let names = text::some_of(names.filter(|name| !is_adopted(name)));
            if !names.is_empty() {
                notices.push(format!(
                    "{} ignores {second} while {first} exists, so move these servers \
                     there: {names}",
                    harness.id()
                ));
            }
        }
    }
    notices
}

pub(super) fn general_notices(
    workspace: &Workspace,
    inputs: &Inputs,
    options: &SyncOptions,
) -> Vec<String> {
    let mut notices = inputs.notices.clone();
    if options.overlay == Some(true) && inputs.facts.is_tracked(&Settings::path()) {
        notices.push(
            "git tracks flicker.toml, where the overlay is set; if you commit that, it holds for \
             everyone"
                .into(),
        );
    }
    for key in &inputs.settings.unknown {
        notices.push(format!(
            "flicker.toml sets {key:?}, which means nothing to this flicker"
        ));
    }
    if inputs.user && !options.personal && inputs.snapshot.rows().next().is_none() {
        let remedy = NextStep::ActAsPerson.tail(" for your own config");
        notices.push(format!("nothing of the org's applies everywhere; {remedy}"));
    }
    let guardrails = inputs.snapshot.rows().map(AssignedVersion::key);
    let guardrails =
        guardrails.filter(|key| inputs.user && kinds::of(key).properties().uses_runtime);
    let guardrails = text::some_of(guardrails.collect::<BTreeSet<_>>());
    if !guardrails.is_empty() {
        notices.push(format!(
            "guardrails hold only in a project that is synced: {guardrails}"
        ));
    }
    let enabled = inputs.enabled.ids();
    for harness in workspace
        .machine
        .detected
        .iter()
        .filter(|harness| !enabled.contains(harness))
    {
        let remedy = NextStep::AddHarness
            .on(harness)
            .for_user_folders(inputs.user);
        notices.push(format!(
            "{harness} is installed, and gets nothing here; {remedy}"
        ));
    }
    notices
}
