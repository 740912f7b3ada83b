//! Keeping local output out of git.

use std::collections::BTreeSet;

use super::Inputs;
use crate::Result;
use crate::checkout::{Checkout, Settings, local_folder};
use crate::harness::Place;
use crate::model::{Kind, RelPath};
use crate::plan::{Disk, Plan};
use crate::projection::{Holder, Spot};
use crate::record::Written;

/// This checkout's paths in git's own list of ignored ones.
#[derive(Default)]
pub(in crate::checkout) struct Excludes {
    pub(in crate::checkout) old: BTreeSet<RelPath>,
    pub(in crate::checkout) new: BTreeSet<RelPath>,
    /// Files that are still there, and that no record knows. They may be personal, so they stay ignored.
    pub(in crate::checkout) orphans: BTreeSet<RelPath>,
}

impl Checkout {
    pub(super) fn excludes(&self, inputs: &Inputs, plan: &Plan, disk: &Disk) -> Result<Excludes> {
        let Some(old) = self.tree.excludes()?.filter(|_| !inputs.user) else { return Ok(Excludes::default()) };
        let exclude = |written: &Written| {
            written.spot.place.in_project()?;
            self.exclude_for(&written.holder, &written.spot, disk.real(&written.spot), inputs)
        };
        let local = plan.written.iter().filter(|(layer, _)| layer.is_ignored());
        let mut new: BTreeSet<RelPath> = local.flat_map(|(_, written)| written).filter_map(exclude).collect();

        let mut orphans = &old - &new;
        orphans.retain(|path| *path != Settings::path() && self.tree.exists(&path.clone().into()));
        if !orphans.is_empty() {
            let recorded = inputs.ledger.records().flat_map(|(_, record)| &record.written);
            orphans = &orphans - &recorded.chain(plan.written.values().flatten()).filter_map(exclude).collect();
        }
        new.extend(orphans.iter().cloned());
        new.extend(Some(Settings::path()).filter(|path| inputs.settings.overlay && !inputs.facts.is_tracked(path)));
        Ok(Excludes { old, new, orphans })
    }

    /// The new ignored output that a `!` rule in a `.gitignore` would show to git all the same.
    pub(super) fn unignorable(&self, plan: &Plan, inputs: &Inputs) -> Vec<(Place, String)> {
        let local: Vec<_> = (plan.ignored_writes())
            .filter_map(|step| Some((&step.real, self.exclude_for(&step.holder, &step.spot, &step.real, inputs)?)))
            .collect();
        if local.is_empty() {
            return Vec::new();
        }
        let paths: Vec<RelPath> = local.iter().map(|(_, path)| path.clone()).collect();
        let mut reincluded = self.tree.ignoring(&paths).reincluded;
        let reason = |path| format!("a `!` rule in a .gitignore keeps git from ignoring {path}");
        let exposed = local.into_iter().filter(|(_, path)| reincluded.remove(path));
        exposed.map(|(real, path)| (real.clone(), reason(path))).collect()
    }

    /// The path to exclude for a spot: a skill's whole folder, else the file.
    fn exclude_for(&self, holder: &Holder, spot: &Spot, real: &Place, inputs: &Inputs) -> Option<RelPath> {
        let real = real.in_project().filter(|path| path.below(local_folder().as_str()).is_none())?;
        let folder = || {
            let mut parents = self.harnesses.iter().flat_map(|harness| harness.declaration().project_skills.read());
            parents.find_map(|parent| {
                let parent = RelPath::fixed(parent.in_project()?);
                let (name, _) = spot.place.in_project()?.below(parent.as_str())?.split_once('/')?;
                let folder = inputs.facts.real(&parent).join(&name.parse().ok()?);
                real.below(folder.as_str()).is_some().then_some(folder)
            })
        };
        let is_skill = matches!(holder, Holder::Entry(key) if key.kind == Kind::Skill) && spot.is_file();
        Some(is_skill.then(folder).flatten().unwrap_or_else(|| real.clone()))
    }
}

impl Excludes {
    pub(in crate::checkout) fn are_stale(&self) -> bool {
        self.old != self.new
    }

    /// The problem, and what to do about it.
    pub(in crate::checkout) fn orphan_advice(&self) -> Option<(String, &'static str)> {
        let paths = crate::text::some_of(&self.orphans);
        let problem = format!("the record of {paths} is gone, so they stay ignored and are no longer kept up to date");
        (!self.orphans.is_empty()).then_some((problem, "delete them, then run `flicker harness sync --personal`"))
    }
}
