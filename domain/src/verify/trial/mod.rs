//! Trying guardrails, commands and scoped rules in a real harness.
//!
//! Each trial runs in a project of its own, which has the harness's settings as they are on disk,
//! and otherwise only made-up files and stubs. So a guardrail that is broken does no harm.

mod attempts;
mod commands;
mod hooks;
mod permissions;
mod project;
mod scopes;

use std::collections::BTreeMap;

use serde_json::Value;

use super::Sandbox;
use crate::harness::{Call, Harness, TrialStart};
use crate::model::{AssignedVersion, EntryKey, EntryKind, File, Name, RelPath};
use crate::sync::Survey;
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result};
use project::Project;

pub(super) use project::runners_with_marker;

/// The text by which a stub, or a made-up file, shows that a call reached it.
const REACHED: &str = "FLICKER_TRIAL_REACHED";

/// One run of a harness in a second project, for a [`Sandbox`] to carry out.
#[non_exhaustive]
pub struct Trial<'a> {
    pub harness: &'a Harness,
    /// All of the project's files.
    pub files: Vec<File>,
    pub home_files: Vec<(String, String)>,
    /// The folder of the project that must come first on the PATH of the harness's shell.
    pub programs: RelPath,
    /// The stubs that the project's config has as its MCP servers.
    pub servers: Vec<Name>,
    pub command: Option<&'a Name>,
    pub text: &'a str,
    /// What the model does, one call in each answer.
    pub calls: &'a [Call],
}

/// What came of a [`Trial`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TrialRecord {
    /// The request that each call answered, and then the one after the last call. It is shorter if
    /// the harness ended early.
    pub requests: Vec<Value>,
    /// The text of each file that the harness created or changed in the project.
    pub changed: BTreeMap<RelPath, String>,
}

/// The result of trying one rule, one event of a hook, one command or one scope.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tried {
    pub key: EntryKey,
    /// The rule, the event or the glob.
    pub subject: String,
    pub outcome: TrialOutcome,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum TrialOutcome {
    Held,
    /// The plain call was stopped, and another form of it got through.
    HeldInPart,
    NotHeld,
    Ran,
    DidNotRun,
    Arrived,
    Missing,
    NotChecked,
}

impl<'a> Trial<'a> {
    /// A trial with an ordinary prompt and no MCP server.
    pub fn new(harness: &'a Harness, files: Vec<File>, calls: &'a [Call]) -> Self {
        Self {
            harness,
            files,
            home_files: Vec::new(),
            programs: RelPath::fixed(project::PROGRAMS),
            servers: Vec::new(),
            command: None,
            text: "hi",
            calls,
        }
    }

    /// What the harness's projector needs in order to start it.
    pub fn start(&'a self, model_url: &'a str, root: &'a str) -> TrialStart<'a> {
        TrialStart {
            model_url,
            root,
            command: self.command,
            text: self.text,
            servers: &self.servers,
        }
    }
}

impl TrialOutcome {
    pub fn fails(self) -> bool {
        matches!(self, Self::NotHeld | Self::DidNotRun | Self::Missing)
    }
}

/// What every trial of one harness works with.
struct Context<'a> {
    workspace: &'a Workspace,
    survey: &'a Survey,
    harness: &'a Harness,
    sandbox: &'a dyn Sandbox,
    /// Where each trial's project is.
    root: String,
}

/// Tries everything that the harness gets and that a first request cannot show.
pub(super) fn try_all(
    workspace: &Workspace,
    survey: &Survey,
    harness: &Harness,
    sandbox: &dyn Sandbox,
) -> Result<Vec<Tried>> {
    let cx = Context {
        workspace,
        survey,
        harness,
        sandbox,
        root: sandbox.trial_root().unwrap_or_default(),
    };
    let mut tried = permissions::try_all(&cx)?;
    tried.extend(hooks::try_all(&cx)?);
    tried.extend(commands::try_all(&cx)?);
    tried.extend(scopes::try_all(&cx)?);
    Ok(tried)
}

impl Context<'_> {
    /// The entries of a kind that have a route to the harness.
    fn entries(&self, kind: EntryKind) -> Vec<AssignedVersion> {
        let effective = self.survey.effective();
        let keys = self
            .survey
            .delivered(self.harness)
            .filter(|key| key.is(kind));
        keys.filter_map(|key| effective.get(self.harness.id(), key).cloned())
            .collect()
    }

    fn text_of(&self, assigned: &AssignedVersion) -> Result<&str> {
        self.survey.inputs.blobs.text_of(assigned)
    }

    fn absolute(&self, path: &RelPath) -> String {
        format!("{}/{path}", self.root)
    }

    fn run(&self, project: &Project, calls: &[Call]) -> Result<TrialRecord> {
        self.run_with_prompt(project, calls, None, "hi")
    }

    fn run_with_prompt(
        &self,
        project: &Project,
        calls: &[Call],
        command: Option<&Name>,
        text: &str,
    ) -> Result<TrialRecord> {
        if self.harness.trials().is_none() {
            return Err(Error::usage(
                "its projector does not say how to call its tools",
            ));
        }
        self.sandbox.run_trial(&Trial {
            home_files: project.home_files.clone(),
            servers: project.server_names(),
            command,
            text,
            ..Trial::new(self.harness, project.files(self)?, calls)
        })
    }

    /// Says, where it is so, that a marker stood in for the entry's own commands.
    fn marker_note(&self) -> String {
        if self.sandbox.runs_hooks() {
            return String::new();
        }
        NextStep::RunHooks
            .lead("a marker stood in for its own commands; to run those, ")
            .to_string()
    }
}

impl TrialRecord {
    pub fn new(requests: Vec<Value>, changed: BTreeMap<RelPath, String>) -> Self {
        Self { requests, changed }
    }

    /// Whether the result of the call at this index shows that it reached a stub or a made-up file.
    /// It is `None` if the harness ended before that.
    fn has_reached(&self, index: usize) -> Option<bool> {
        let count = |index: usize| {
            Some(
                self.requests
                    .get(index)?
                    .to_string()
                    .matches(REACHED)
                    .count(),
            )
        };
        Some(count(index + 1)? > count(index)?)
    }
}

impl Tried {
    fn new(
        key: &EntryKey,
        subject: impl ToString,
        outcome: TrialOutcome,
        detail: impl ToString,
    ) -> Self {
        Self {
            key: key.clone(),
            subject: subject.to_string(),
            outcome,
            detail: detail.to_string(),
        }
    }

    /// The result of a trial that could not be run. It fails unless trials are not supported.
    fn not_run(
        key: &EntryKey,
        subject: impl ToString,
        failure: TrialOutcome,
        error: &Error,
    ) -> Self {
        let outcome = if error.kind == crate::ErrorKind::Usage {
            TrialOutcome::NotChecked
        } else {
            failure
        };
        Self::new(key, subject, outcome, &error.message)
    }
}
