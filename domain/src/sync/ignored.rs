//! The warning that git ignores shared output, which a clone would then lack.

use std::collections::BTreeSet;

use super::{Drift, Layer, Survey};
use crate::lockfile::lock_path;
use crate::model::RelPath;
use crate::workspace::{Background, Workspace};
use crate::{NextStep, text};

/// The warning of a sync, which is about its new files and those below a path that is known to be
/// ignored. Git takes about half as long to answer as the files take to write.
pub(super) enum IgnoredWarning {
    /// Git is asked while the sync goes on.
    Asked(Background<Option<String>>),
    /// Git is asked after the writes, which change what it ignores.
    Waiting(Vec<RelPath>),
}

impl IgnoredWarning {
    pub(super) fn start(workspace: &Workspace, survey: &Survey) -> Self {
        let paths = suspects(survey, false);
        let mut written = survey.plan.steps.iter().map(|step| step.real.as_str());
        let changes_rules = survey.excludes.are_stale()
            || survey.excludes.movable.is_some()
            || written.any(|path| path.ends_with(".gitignore"));
        if paths.is_empty() || changes_rules {
            return Self::Waiting(paths);
        }
        Self::Asked(workspace.in_background(move |workspace| warning(workspace, &paths)))
    }

    pub(super) fn finish(self, workspace: &Workspace) -> Option<String> {
        match self {
            Self::Asked(answer) => answer.wait()?,
            Self::Waiting(paths) => warning(workspace, &paths),
        }
    }
}

/// The warning for all shared output.
pub(crate) fn ignored_shared_paths(workspace: &Workspace, survey: &Survey) -> Option<String> {
    warning(workspace, &suspects(survey, true))
}

fn suspects(survey: &Survey, all: bool) -> Vec<RelPath> {
    let Some(written) = survey.plan.written.get(&Layer::Shared) else {
        return Vec::new();
    };
    let real = written
        .iter()
        .filter_map(|written| survey.disk.real(&written.destination).in_project());
    let earlier = &survey.inputs.ignoring.ignored;
    let is_suspect =
        |path: &&RelPath| all || earlier.iter().any(|above| path.is_within(above.as_str()));
    let new = survey
        .plan
        .steps
        .iter()
        .filter(|step| step.layer == Layer::Shared && step.drift == Drift::New);
    let suspects: BTreeSet<&RelPath> = real
        .filter(is_suspect)
        .chain(new.filter_map(|step| step.real.in_project()))
        .collect();
    let lock = earlier.get(&lock_path());
    suspects.into_iter().chain(lock).cloned().collect()
}

fn warning(workspace: &Workspace, paths: &[RelPath]) -> Option<String> {
    if paths.is_empty() {
        return None;
    }
    let ignored = workspace.tree.ignoring(paths).ignored;
    let remedy = match workspace.tree.other_excluder(ignored.first()?) {
        Some(other) => format!(
            "Flicker keeps them out of git for {other}, and git has one such list for the whole \
             repository; add them with `git add --force`"
        ),
        None => NextStep::StartOverlay
            .lead("change the ignore rule, or ")
            .to_string(),
    };
    Some(format!(
        "git ignores shared paths ({}), so a clone will lack them; {remedy}",
        text::some_of(&ignored)
    ))
}
