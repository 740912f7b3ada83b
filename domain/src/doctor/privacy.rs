//! Checks that git cannot commit anything personal.

use std::collections::BTreeSet;

use super::{Check, Finding, Level, or_else};
use crate::harness::FilePath;
use crate::model::RelPath;
use crate::sync::{Layer, Survey};
use crate::workspace::Workspace;
use crate::{NextStep, text};

pub(crate) fn privacy_findings(workspace: &Workspace, survey: &Survey) -> Vec<Finding> {
    let personal = survey
        .inputs
        .lockfiles
        .iter()
        .filter(|(layer, _)| *layer == Layer::Personal)
        .flat_map(|(_, lockfile)| &lockfile.written);
    let real = personal
        .map(|written| survey.disk.real(&written.destination))
        .filter(|real| workspace.tree.exists(real));
    let paths: Vec<RelPath> = real
        .filter_map(FilePath::in_project)
        .cloned()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect();
    let orphans = survey.excludes.orphan_advice();
    let mut findings = Vec::new();
    if let Some((problem, next)) = orphans {
        findings.push(Check::Privacy.found(Level::Warning, problem, next));
    }
    if paths.is_empty() {
        return or_else(
            findings,
            Check::Privacy.ok("there is no personal file in this project"),
        );
    }
    let ignoring = workspace.tree.ignoring(&paths);
    if !ignoring.checked {
        findings
            .push(Check::Privacy.not_checked("this is not a git repository, or git cannot be run"));
        return findings;
    }
    for path in paths.iter().filter(|path| !ignoring.ignored.contains(path)) {
        findings.push(if survey.inputs.facts.is_tracked(path) {
            let untrack = format!("run `git rm --cached {}`", text::shell_word(path.as_str()));
            Check::Privacy.found(
                Level::Hard,
                format!("git tracks {path}, which is personal"),
                untrack,
            )
        } else {
            let remedy = NextStep::Sync.lead("remove any `!` rule for it, then ");
            Check::Privacy.found(
                Level::Hard,
                format!("git does not ignore {path}, which is personal"),
                remedy,
            )
        });
    }
    or_else(
        findings,
        Check::Privacy.ok(format!(
            "git ignores {}",
            text::count(paths.len(), "personal file")
        )),
    )
}
