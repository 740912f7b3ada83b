//! Verifies delivery by starting each real harness and reading what it sends to its model.

mod deliveries;
mod run;
mod trial;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::{Declaration, Harness};
use crate::kinds::Arrival;
use crate::library::Library;
use crate::model::{EntryKey, Name, RelPath};

use crate::sync::{Survey, SyncOptions, opened};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, sync};
use deliveries::check_deliveries;
use run::harness_run;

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
    #[doc(hidden)]
    fn runs_hooks(&self) -> bool {
        false
    }

    /// Where the project of each trial will be, as an absolute path without links.
    #[doc(hidden)]
    fn trial_root(&self) -> Option<String> {
        None
    }

    /// Starts the harness in a new project that has nothing but the trial's files.
    #[doc(hidden)]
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
    only: &[&str],
    sandbox: &dyn Sandbox,
) -> Result<(Survey, Vec<Verified>)> {
    let only = only
        .iter()
        .map(|name| workspace.harnesses.find(name).map(Harness::id));
    let only: Vec<&Name> = only.collect::<Result<_>>()?;
    let survey = sync::survey(workspace, opened(library), options).await?;
    if let Some(only) = only
        .iter()
        .find(|only| !survey.harnesses().ids().contains(only))
    {
        return Err(
            Error::not_found(format!("{only} gets nothing in this project"))
                .remedy(NextStep::AddHarness.on(only)),
        );
    }
    let mut all = Vec::new();
    for harness in survey
        .harnesses()
        .iter()
        .filter(|harness| only.is_empty() || only.contains(&harness.id()))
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
        return Ok(not_checked(
            "its projector cannot start it, so its claims are read, not measured",
        ));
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
