//! Works out what a harness needs in order to start in the copy of the project.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::HarnessRun;
use crate::formats::mcp::Spec;
use crate::harness::{ConfigFile, Harness, Homes, dialect};
use crate::model::EntryKind;
use crate::ports::Edit;
use crate::sync::{Survey, found_value};
use crate::workspace::Workspace;
use crate::{Result, limits};

pub(super) fn harness_run<'a>(
    workspace: &Workspace,
    survey: &Survey,
    harness: &'a Harness,
    root: &str,
) -> Result<HarnessRun<'a>> {
    let mut harness_run = HarnessRun {
        harness,
        home_files: Vec::new(),
        launches: Vec::new(),
        variables: BTreeSet::new(),
        replaced_files: Vec::new(),
    };
    let mut entries: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for config in harness.declaration().configs {
        let data = workspace.config_data(config);
        if config.address.in_project().is_some() {
            let servers = config
                .servers
                .and_then(|table| data[table].as_object())
                .into_iter()
                .flatten();
            for (name, entry) in servers {
                entries.entry(name.clone()).or_default().push(entry.clone());
            }
        } else if let Some(text) =
            user_config_for_copy(workspace, survey, config, &data, root, &mut entries)?
        {
            harness_run
                .home_files
                .push((Homes::default().place(&config.address).to_string(), text));
        }
    }
    if let Some(folders) = harness.declaration().agents {
        let folder = workspace.machine.homes.place(&folders.project);
        let paths = survey.recorded().map(|written| &written.destination.place);
        let read = |path| workspace.read_text(path, limits::SPEC_BYTES).ok()?;
        let agents: Vec<_> = paths
            .filter(|path| path.below(&folder).is_some())
            .filter_map(read)
            .collect();
        harness_run
            .home_files
            .extend(harness.agent_approvals(root, &agents));
    }
    for (name, entry) in entries
        .iter()
        .flat_map(|(name, entries)| entries.iter().map(move |entry| (name, entry)))
    {
        let spec = entry
            .as_object()
            .and_then(|entry| Spec::from_object(harness.read_server(entry).ok()?).ok());
        let raw = || {
            [&entry["command"], &entry["url"]]
                .into_iter()
                .find(|value| !value.is_null())
                .map(Value::to_string)
        };
        if let Some(launch) = spec.as_ref().map(Spec::launches).or_else(raw) {
            harness_run.launches.push((name.clone(), launch));
        }
        harness_run
            .variables
            .extend(spec.iter().flat_map(Spec::variables));
    }
    Ok(harness_run)
}

/// Returns a user config that has only the keys which Flicker wrote, with the project's paths
/// changed to `root`. It adds the MCP servers among those keys to `servers`.
fn user_config_for_copy(
    workspace: &Workspace,
    survey: &Survey,
    config: &ConfigFile,
    data: &Value,
    root: &str,
    servers: &mut BTreeMap<String, Vec<Value>>,
) -> Result<Option<String>> {
    let homes = &workspace.machine.homes;
    let moved = |text: &str| match text
        .strip_prefix(&homes.root)
        .filter(|rest| rest.starts_with('/'))
    {
        Some(rest) => format!("{root}{rest}"),
        None if text == homes.repository => root.to_owned(),
        None => text.to_owned(),
    };
    let path = homes.place(&config.address);
    let mut keys = Vec::new();
    for written in survey
        .inputs
        .lockfiles
        .iter()
        .flat_map(|(_, lockfile)| &lockfile.written)
        .filter(|written| written.destination.place == path)
    {
        let Ok(Some(value)) = found_value(data, &written.destination) else {
            continue;
        };
        let value = dialect::map_strings(value, &|text| Ok(moved(text))).unwrap_or_default();
        if let Some(key) = written.group.entry().filter(|key| key.is(EntryKind::MCP)) {
            servers
                .entry(key.name.to_string())
                .or_default()
                .push(value.clone());
        }
        keys.push((
            written
                .destination
                .key
                .iter()
                .map(|part| moved(part))
                .collect::<Vec<_>>(),
            value,
            written.destination.item.is_some(),
        ));
    }
    let edits: Vec<_> = keys
        .iter()
        .map(|(key, value, is_item)| {
            if *is_item {
                Edit::Append(key, value)
            } else {
                Edit::Set(key, value)
            }
        })
        .collect();
    if edits.is_empty() {
        return Ok(None);
    }
    let text = workspace
        .formats
        .edit(config.syntax, config.seed, &edits, &mut BTreeSet::new())?;
    Ok(Some(text))
}
