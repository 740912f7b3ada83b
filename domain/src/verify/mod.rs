//! Verifies delivery by starting each real harness and reading what it sends to its model.

mod deliveries;
mod trial;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::formats::mcp::Spec;
use crate::harness::{ConfigFile, Declaration, Harness, Homes, dialect};
use crate::kinds::Arrival;
use crate::library::Library;
use crate::model::{EntryKey, EntryKind, Name, RelPath};
use crate::ports::Edit;
use crate::sync::{Survey, SyncOptions, found_value, opened};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, sync};
use deliveries::check_deliveries;

pub use trial::{Trial, TrialOutcome, TrialRecord, Tried};

/// An environment for running a harness, with a copy of the project's agent config, a temporary
/// home folder and a mock model.
pub trait Sandbox: Send + Sync {
    fn is_installed(&self, harness: &Declaration) -> bool;

    /// Where the copy of the project is, as an absolute path.
    fn root(&self) -> String;

    /// Starts the harness once, within a time limit, and returns its requests to the model.
    fn rehearse(&self, harness_run: &HarnessRun<'_>) -> Result<Vec<Value>>;

    /// Whether hooks' own commands and commands' shell lines are run, in place of a marker.
    fn runs_hooks(&self) -> bool {
        false
    }

    /// Where the project of each trial will be, as an absolute path without links.
    fn trial_root(&self) -> Option<String> {
        None
    }

    /// Starts the harness in a new project that has nothing but the trial's files.
    fn run_trial(&self, _trial: &Trial<'_>) -> Result<TrialRecord> {
        Err(Error::usage("this sandbox runs no trials"))
    }
}

/// What a [`Sandbox`] needs in order to start one harness.
#[non_exhaustive]
pub struct HarnessRun<'a> {
    pub harness: &'a Harness,
    /// The user config files, as a path in the home folder and a text. They hold only the keys that
    /// Flicker wrote.
    pub home_files: Vec<(String, String)>,
    /// The name and the command or URL of each MCP server that the harness will use, to show the
    /// user beforehand.
    pub launches: Vec<(String, String)>,
    /// The variables that those servers refer to. No others are passed on.
    pub variables: BTreeSet<String>,
    /// Files to replace in the copy of the project, so that no generated hook runs its command.
    pub replaced_files: Vec<(RelPath, String)>,
}

/// The result of verifying one harness.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    pub harness: Name,
    pub verdict: Verdict,
    pub not_checked_reason: Option<&'static str>,
    pub deliveries: Vec<Delivery>,
    /// What came of trying its guardrails, commands and scoped rules.
    pub tried: Vec<Tried>,
    /// What the config adds to a request, as an estimate.
    pub tokens: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    /// Something that was projected did not arrive whole, or a guardrail did not hold.
    Failed,
    /// The harness sent nothing, for this reason.
    Broken(String),
    /// The harness is not installed, or its projector cannot start it.
    NotChecked,
}

/// How one entry arrived in a harness's request.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delivery {
    pub key: EntryKey,
    pub arrival: Arrival,
    pub detail: String,
    /// Whether this makes the harness's verdict `Failed`.
    pub fails: bool,
}

/// Checks each of the project's harnesses, or the one that is named.
pub(crate) async fn verify(
    workspace: &Workspace,
    library: &dyn Library,
    options: &SyncOptions,
    only: Option<&str>,
    sandbox: &dyn Sandbox,
) -> Result<(Survey, Vec<Verified>)> {
    let only = only
        .map(|name| workspace.harnesses.find(name))
        .transpose()?
        .map(Harness::id);
    let survey = sync::survey(workspace, opened(library), options).await?;
    if let Some(only) = only.filter(|only| !survey.harnesses().ids().contains(only)) {
        return Err(
            Error::not_found(format!("{only} gets nothing in this project"))
                .remedy(NextStep::AddHarness.on(only)),
        );
    }
    let mut all = Vec::new();
    for harness in survey
        .harnesses()
        .iter()
        .filter(|harness| only.is_none_or(|only| only == harness.id()))
    {
        all.push(verify_one(workspace, &survey, harness, sandbox)?);
    }
    Ok((survey, all))
}

fn verify_one(
    workspace: &Workspace,
    survey: &Survey,
    harness: &Harness,
    sandbox: &dyn Sandbox,
) -> Result<Verified> {
    let not_checked = |reason| Verified {
        not_checked_reason: Some(reason),
        ..Verified::new(harness, Verdict::NotChecked)
    };
    if harness.launch("", "").is_unsupported {
        return Ok(not_checked("its projector does not say how to start it"));
    }
    if !sandbox.is_installed(harness.declaration()) {
        return Ok(not_checked("it is not on PATH"));
    }
    let mut run = harness_run(workspace, survey, harness, &sandbox.root())?;
    run.replaced_files = trial::runners_with_marker(workspace, survey, sandbox.runs_hooks());
    match sandbox.rehearse(&run) {
        Ok(requests) => {
            // A harness may also ask for a title or a summary. Its longest request is the prompt.
            let prompt = requests
                .into_iter()
                .max_by_key(|request| request.to_string().len())
                .unwrap_or_default();
            let mut verified =
                check_deliveries(workspace, survey, harness, &harness.read_request(&prompt))?;
            verified.tried = trial::try_all(workspace, survey, harness, sandbox)?;
            if verified.tried.iter().any(|tried| tried.outcome.fails()) {
                verified.verdict = Verdict::Failed;
            }
            Ok(verified)
        }
        Err(error) => Ok(Verified::new(harness, Verdict::Broken(error.message))),
    }
}

impl Verified {
    fn new(harness: &Harness, verdict: Verdict) -> Self {
        Self {
            harness: harness.id().clone(),
            verdict,
            not_checked_reason: None,
            deliveries: Vec::new(),
            tried: Vec::new(),
            tokens: 0,
        }
    }
}

fn harness_run<'a>(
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
