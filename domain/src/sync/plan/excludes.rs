//! Keeps overlay and personal output out of git.

use std::collections::BTreeSet;

use super::{Disk, Layer, Plan};
use crate::harness::FilePath;
use crate::model::{EntryKind, RelPath};
use crate::projection::{Destination, OutputGroup, Written};
use crate::sync::Inputs;
use crate::workspace::{Settings, Workspace, local_folder};
use crate::{NextStep, Remedy, Result, text};

/// This checkout's paths in `.git/info/exclude`, before and after a sync.
#[derive(Default)]
pub(crate) struct Excludes {
    pub(crate) old: BTreeSet<RelPath>,
    pub(crate) new: BTreeSet<RelPath>,
    /// Excluded files that still exist but are in no lockfile. They may be personal, so they stay
    /// ignored.
    pub(crate) orphans: BTreeSet<RelPath>,
    /// The personal paths that must stay ignored if the project's folder is moved. It is `None` if
    /// that list needs no update.
    pub(crate) movable: Option<BTreeSet<RelPath>>,
}

pub(crate) fn plan_excludes(
    workspace: &Workspace,
    inputs: &Inputs,
    plan: &Plan,
    disk: &Disk,
) -> Result<Excludes> {
    if inputs.user {
        return Ok(Excludes::default());
    }
    let Some(old) = workspace.tree.excludes()? else {
        return Ok(Excludes::default());
    };
    let exclude = |written: &Written| {
        written.destination.place.in_project()?;
        exclude_for(
            workspace,
            &written.group,
            &written.destination,
            disk.real(&written.destination),
            inputs,
        )
    };
    let local = plan.written.iter().filter(|(layer, _)| layer.is_ignored());
    let mut new: BTreeSet<RelPath> = local
        .flat_map(|(_, written)| written)
        .filter_map(exclude)
        .collect();

    let mut orphans = &old - &new;
    orphans.retain(|path| *path != Settings::path() && workspace.tree.exists(&path.clone().into()));
    if !orphans.is_empty() {
        let recorded = inputs
            .lockfiles
            .iter()
            .flat_map(|(_, lockfile)| &lockfile.written);
        orphans = &orphans
            - &recorded
                .chain(plan.written.values().flatten())
                .filter_map(exclude)
                .collect();
    }
    new.extend(orphans.iter().cloned());
    if inputs.settings.overlay && !inputs.facts.is_tracked(&Settings::path()) {
        new.insert(Settings::path());
    }
    let personal = plan
        .written
        .get(&Layer::Personal)
        .into_iter()
        .flatten()
        .filter_map(exclude);
    let personal: BTreeSet<RelPath> = personal.chain(orphans.iter().cloned()).collect();
    let movable = workspace
        .tree
        .movable_excludes()?
        .filter(|movable| *movable != personal)
        .map(|_| personal);
    Ok(Excludes {
        old,
        new,
        orphans,
        movable,
    })
}

/// Returns the paths about to be written that a `!` rule keeps git from ignoring, each with a
/// message that says so.
pub(crate) fn find_unignorable(
    workspace: &Workspace,
    plan: &Plan,
    inputs: &Inputs,
) -> Vec<(FilePath, String)> {
    let local: Vec<_> = (plan.ignored_writes())
        .filter_map(|step| {
            Some((
                &step.real,
                exclude_for(workspace, &step.holder, &step.spot, &step.real, inputs)?,
            ))
        })
        .collect();
    if local.is_empty() {
        return Vec::new();
    }
    let paths: Vec<RelPath> = local.iter().map(|(_, path)| path.clone()).collect();
    let mut reincluded = workspace.tree.ignoring(&paths).reincluded;
    let reason = |path| format!("a `!` rule in a .gitignore keeps git from ignoring {path}");
    let exposed = local
        .into_iter()
        .filter(|(_, path)| reincluded.remove(path));
    exposed
        .map(|(real, path)| (real.clone(), reason(path)))
        .collect()
}

/// The path to exclude for a destination: a skill's whole folder, else the file.
fn exclude_for(
    workspace: &Workspace,
    group: &OutputGroup,
    destination: &Destination,
    real: &FilePath,
    inputs: &Inputs,
) -> Option<RelPath> {
    let real = real
        .in_project()
        .filter(|path| path.below(local_folder().as_str()).is_none())?;
    let folder = || {
        let mut parents = workspace
            .harnesses
            .iter()
            .flat_map(|harness| harness.declaration().project_skills.read());
        parents.find_map(|parent| {
            let parent = RelPath::fixed(parent.in_project()?);
            let (name, _) = destination
                .place
                .in_project()?
                .below(parent.as_str())?
                .split_once('/')?;
            let folder = inputs.facts.real(&parent).join(&name.parse().ok()?);
            real.below(folder.as_str()).is_some().then_some(folder)
        })
    };
    let is_skill = matches!(group, OutputGroup::Entry(key) if key.is(EntryKind::SKILL))
        && destination.is_file();
    if is_skill && let Some(folder) = folder() {
        return Some(folder);
    }
    Some(real.clone())
}

impl Excludes {
    pub(crate) fn are_stale(&self) -> bool {
        self.old != self.new
    }

    /// Returns a message about the orphans and its remedy, if there are any orphans.
    pub(crate) fn orphan_advice(&self) -> Option<(String, Remedy)> {
        if self.orphans.is_empty() {
            return None;
        }
        let paths = text::some_of(&self.orphans);
        let problem = format!(
            "no lockfile lists {paths} any more, so they stay ignored and are no longer kept up \
             to date"
        );
        Some((
            problem,
            NextStep::Sync.lead("delete them, then ").personal(true),
        ))
    }
}
