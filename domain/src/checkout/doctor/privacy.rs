//! Whether git could commit anything personal.

use std::collections::BTreeSet;

use super::{Check, Finding, Level, or_else};
use crate::checkout::{Checkout, Survey};
use crate::harness::Place;
use crate::model::RelPath;
use crate::plan::Layer;
use crate::text;

impl Checkout {
    pub(super) fn privacy(&self, survey: &Survey) -> Vec<Finding> {
        let personal = survey
            .inputs
            .ledger
            .records()
            .filter(|(layer, _)| *layer == Layer::Personal)
            .flat_map(|(_, record)| &record.written);
        let real = personal.map(|written| survey.disk.real(&written.spot)).filter(|real| self.tree.exists(real));
        let paths: Vec<RelPath> =
            real.filter_map(Place::in_project).cloned().collect::<BTreeSet<_>>().into_iter().collect();
        let orphans = survey.excludes.orphan_advice();
        let mut findings =
            Vec::from_iter(orphans.map(|(problem, next)| Check::Privacy.found(Level::Warning, problem, next)));
        if paths.is_empty() {
            return or_else(findings, Check::Privacy.ok("there is no personal file in this project"));
        }
        let ignoring = self.tree.ignoring(&paths);
        if !ignoring.checked {
            return vec![Check::Privacy.not_checked("this is not a git repository, or git cannot be run")];
        }
        let exposed = paths.iter().filter(|path| !ignoring.ignored.contains(path)).map(|path| {
            match survey.inputs.facts.is_tracked(path) {
                true => (
                    format!("git tracks {path}, which is personal"),
                    format!("run `git rm --cached {}`", text::shell_word(path.as_str())),
                ),
                false => (
                    format!("git does not ignore {path}, which is personal"),
                    "remove any `!` rule for it, then run `flicker harness sync`".into(),
                ),
            }
        });
        findings.extend(exposed.map(|(message, next)| Check::Privacy.found(Level::Hard, message, next)));
        or_else(findings, Check::Privacy.ok(format!("git ignores {}", text::count(paths.len(), "personal file"))))
    }
}
