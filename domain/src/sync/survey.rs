//! The survey: everything that a sync would do, which other commands query without writing.

use std::collections::{BTreeMap, BTreeSet};

use super::notices::{general_notices, shadowed_servers};
use super::plan::{Disk, Excludes, Lost, Planned, Rewrite, spared_notice};
use super::project::Layers;
use super::{
    Conflict, Drift, EntryUpgrade, FileChange, Inputs, Layer, LockFinding, LockFindingKind, Plan,
    SyncOptions,
};
use crate::formats::mcp::Spec;
use crate::harness::{FilePath, Harness, Harnesses};
use crate::library::Revision;
use crate::lockfile::Lockfile;
use crate::model::{
    AssignedVersion, DAY_SECONDS, Date, EntryKey, EntryKind, Name, Owner, Selector,
};
use crate::precedence::Candidates;
use crate::projection::{Destination, Effective, Gap, Loading, Standing, Written};
use crate::workspace::Workspace;
use crate::{Result, document, kinds, text};

/// A plan, with the inputs and the disk state that it was made from.
pub struct Survey {
    pub plan: Plan,
    pub gaps: Vec<Gap>,
    /// Messages for the user that do not stop the sync.
    pub notices: Vec<String>,
    /// How many of the notices were known before the writes.
    pub(super) planned_notices: usize,
    pub(crate) inputs: Inputs,
    pub(crate) disk: Disk,
    pub(crate) rewrites: Vec<Rewrite>,
    /// Each layer's next lockfile and its text. `None` removes the lockfile.
    pub(crate) new_lockfiles: BTreeMap<Layer, Option<(Lockfile, String)>>,
    pub(crate) excludes: Excludes,
    /// The versions here that the library no longer has.
    pub(crate) lost: Vec<Lost>,
    pub(crate) files: Vec<FileChange>,
    pub(crate) unapproved: Vec<Conflict>,
    /// What the import that this sync belongs to has taken over.
    pub(super) adopted: BTreeSet<Destination>,
    /// How each harness gets each scoped rule.
    pub(super) loadings: BTreeMap<(Name, EntryKey), Loading>,
}

/// A version that applies, and the harnesses that it applies to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applying<'a> {
    /// The winning assignment, with its entry and version.
    pub row: &'a AssignedVersion,
    pub harnesses: Vec<Name>,
}

impl Survey {
    pub(super) fn new(
        workspace: &Workspace,
        inputs: Inputs,
        layers: &Layers,
        planned: Planned,
        options: &SyncOptions,
    ) -> Self {
        let Planned {
            plan,
            disk,
            rewrites,
            new_lockfiles,
            excludes,
            lost,
        } = planned;
        let mut notices = general_notices(workspace, &inputs, options);
        notices.extend(
            excludes
                .orphan_advice()
                .map(|(problem, remedy)| format!("{problem}; {remedy}")),
        );
        notices.extend(spared_notice(&plan, &disk));
        notices.extend(shadowed_servers(workspace, &inputs, &plan, options));
        Self {
            plan,
            gaps: layers.gaps(),
            planned_notices: notices.len(),
            notices,
            inputs,
            disk,
            rewrites,
            new_lockfiles,
            excludes,
            lost,
            files: Vec::new(),
            unapproved: Vec::new(),
            adopted: options
                .adopted
                .iter()
                .map(|(_, destination, _)| destination.clone())
                .collect(),
            loadings: layers.loadings(),
        }
    }

    /// Whether a sync would change nothing, and meet no conflict.
    pub fn is_fresh(&self) -> bool {
        self.plan.steps.is_empty()
            && self.plan.conflicts.is_empty()
            && self.stale_records().is_empty()
    }

    /// Whether a check passes: the files are fresh, and the lock goes against no mandate.
    pub fn passes_check(&self) -> bool {
        self.is_fresh()
            && self.unapproved.is_empty()
            && self.lock_findings().iter().all(|finding| !finding.fails)
    }

    /// The notices that a check gives. A sync adds some about what it has written.
    #[doc(hidden)]
    pub fn notices_of_check(&self) -> &[String] {
        self.notices
            .get(..self.planned_notices)
            .unwrap_or(&self.notices)
    }

    /// The first day on which the same files and library could give another result. `now` is in
    /// seconds since the Unix epoch.
    #[doc(hidden)]
    pub fn expires(&self, now: i64) -> Option<Date> {
        // The library's clock decides what is due, and may be ahead of this one.
        let due = self
            .lock_findings()
            .iter()
            .filter_map(|finding| finding.due);
        let due = due.min().map(Date::day_before);
        // The record of a lapsed assignment is dropped after a while.
        let is_personal = self.inputs.view == Owner::Personal;
        due.into_iter()
            .chain(is_personal.then(|| Date::at(now + DAY_SECONDS)))
            .min()
    }

    /// The MCP servers in the project's config that a permission forbids. They fail a check, and a
    /// sync leaves them where they are.
    pub fn unapproved_servers(&self) -> &[Conflict] {
        &self.unapproved
    }

    /// Whether the import that this sync belongs to has taken the file or the key over.
    #[doc(hidden)]
    pub fn is_adopted(&self, destination: &Destination) -> bool {
        self.adopted.contains(destination)
    }

    /// Where the lock is behind the library, or goes against one of the org's mandates.
    pub fn lock_findings(&self) -> &[LockFinding] {
        &self.inputs.following.findings
    }

    /// One sentence about all the entries in which the lock is behind, if there are any.
    #[doc(hidden)]
    pub fn behind(&self) -> Option<String> {
        let behind = self
            .lock_findings()
            .iter()
            .filter(|finding| finding.kind == LockFindingKind::Behind);
        let keys = text::some_of(behind.map(|finding| &finding.key));
        (!keys.is_empty()).then(|| format!("flicker.lock is behind the library in {keys}"))
    }

    /// What an upgrade, or the first sync of a project that follows its lock, takes up.
    pub fn upgrades(&self) -> &[EntryUpgrade] {
        &self.inputs.following.upgrades
    }

    /// Names what decides the files here, for people.
    #[doc(hidden)]
    pub fn authority(&self) -> &'static str {
        let settings = &self.inputs.settings;
        if settings.follows_lock {
            "flicker.lock"
        } else if settings.has_no_library {
            "the repository's sources"
        } else {
            "the library"
        }
    }

    /// Finds the entry that a selector names among those that are assigned here or that the
    /// repository owns.
    #[doc(hidden)]
    pub fn entry_named(&self, selector: &Selector) -> Result<EntryKey> {
        let found = selector.pick(self.inputs.snapshot.rows(), |assigned| &assigned.entry.id)?;
        Ok(found.key().clone())
    }

    /// Returns the paths that must change apart from the plan's steps: lockfiles, git's excludes,
    /// and config files with a merge conflict that a sync resolves.
    pub fn stale_records(&self) -> Vec<String> {
        let mut stale = Vec::new();
        for (layer, next) in &self.new_lockfiles {
            let on_disk = &self.inputs.lockfiles.by_layer[layer];
            if !on_disk.holds(next.as_ref().map(|(_, text)| text.as_str())) {
                stale.push(on_disk.path.to_string());
            }
        }
        for (path, seen) in &self.disk.configs {
            if seen.fixed.is_some() {
                stale.push(path.to_string());
            }
        }
        if self.excludes.are_stale() {
            stale.push(".git/info/exclude".to_owned());
        }
        stale
    }

    /// Returns every file that a sync changed or, in a dry run, would change. It is empty if the
    /// survey did not come from a sync.
    pub fn files(&self) -> &[FileChange] {
        &self.files
    }

    /// Returns the project's name, or `None` for the user's own folders or a folder with no
    /// project.
    pub fn project(&self) -> Option<&Name> {
        self.inputs.project.as_ref()
    }

    pub fn harnesses(&self) -> &Harnesses {
        &self.inputs.enabled
    }

    pub fn revision(&self) -> &Revision {
        &self.inputs.snapshot.revision
    }

    /// Each version that applies, by kind and name, with rules in their order.
    pub fn applying(&self) -> Vec<Applying<'_>> {
        self.applying_in(Owner::Personal)
    }

    /// Like [`applying`](Self::applying), but the org's view leaves out personal assignments.
    pub fn applying_in(&self, view: Owner) -> Vec<Applying<'_>> {
        let effective = Effective::new(
            self.assignments_in(view),
            &self.inputs.enabled,
            self.inputs.surface,
        );
        let mut applying: BTreeMap<_, Applying<'_>> = BTreeMap::new();
        for harness in self.inputs.enabled.iter() {
            for assigned in effective.of(harness.id()) {
                let (key, assignment) = (assigned.key(), &assigned.assignment);
                let item = applying
                    .entry((
                        key.entry_kind(),
                        assigned.rule_order(),
                        key,
                        assignment,
                        assigned.is_in_repo(),
                    ))
                    .or_insert(Applying {
                        row: assigned,
                        harnesses: vec![],
                    });
                item.harnesses.push(harness.id().clone());
            }
        }
        applying.into_values().collect()
    }

    /// Returns which of an entry's assignments wins in this checkout, for each enabled harness.
    pub fn standings_of(&self, key: &EntryKey, view: Owner) -> Vec<(Name, Standing)> {
        let candidates = Candidates::new(
            self.assignments_in(view)
                .filter(|assigned| assigned.key() == key),
        );
        let standing = |harness: Name| {
            let resolution = candidates.resolve(&harness, self.inputs.surface).next()?;
            let standing = Standing::new(resolution, &harness, &self.gaps);
            Some((harness, standing))
        };
        self.harnesses()
            .ids()
            .into_iter()
            .filter_map(standing)
            .collect()
    }

    fn assignments_in(&self, view: Owner) -> impl Iterator<Item = &AssignedVersion> {
        self.inputs.snapshot.rows().filter(move |assigned| {
            view == Owner::Personal || assigned.assignment.owner == Owner::Org
        })
    }

    /// What each MCP server that the plan adds or changes will start or call.
    pub fn launches(&self) -> Vec<(Name, String)> {
        let changed = self.changed_entries();
        if !changed.iter().any(|key| key.is(EntryKind::MCP)) {
            return Vec::new();
        }
        let servers = self
            .servers()
            .into_iter()
            .filter(|(assigned, _)| changed.contains(assigned.key()));
        servers
            .map(|(assigned, spec)| (assigned.key().name.clone(), spec.launches()))
            .collect()
    }

    /// What each hook and command that the plan adds or changes will run.
    pub fn commands(&self) -> Vec<(EntryKey, String)> {
        let changed = self.changed_entries();
        let mut commands = Vec::new();
        if changed.is_empty() {
            return commands;
        }
        for Applying { row, .. } in self.applying() {
            let key = row.key();
            if changed.contains(key)
                && row.version.content.runs_code(key)
                && let Ok(main) = self.inputs.blobs.text_of(row)
            {
                commands.extend(
                    kinds::of(key)
                        .commands(main)
                        .into_iter()
                        .map(|command| (key.clone(), command)),
                );
            }
        }
        commands.dedup();
        commands
    }

    /// How a harness gets a rule, if the rule is scoped.
    pub(crate) fn loading(&self, harness: &Harness, key: &EntryKey) -> Option<Loading> {
        if self.loadings.is_empty() {
            return None;
        }
        self.loadings
            .get(&(harness.id().clone(), key.clone()))
            .copied()
    }

    fn changed_entries(&self) -> BTreeSet<&EntryKey> {
        let steps = self.plan.steps.iter();
        let changed = steps.filter(|step| !step.removes() && step.drift != Drift::ExecBit);
        changed.filter_map(|step| step.holder.entry()).collect()
    }

    /// Each effective MCP server, once.
    pub fn servers(&self) -> Vec<(&AssignedVersion, Spec)> {
        let mut assignments: Vec<&AssignedVersion> = self
            .applying()
            .iter()
            .map(|item| item.row)
            .filter(|assigned| assigned.key().is(EntryKind::MCP))
            .collect();
        assignments.dedup_by(|a, b| a.same_content(b));
        let spec = |assigned: &AssignedVersion| {
            Spec::parse(
                &assigned.key().name,
                self.inputs.blobs.text_of(assigned).ok()?,
            )
            .ok()
        };
        assignments
            .into_iter()
            .filter_map(|assigned| Some((assigned, spec(assigned)?)))
            .collect()
    }

    pub(crate) fn effective(&self) -> Effective<'_> {
        Effective::new(
            self.inputs.snapshot.rows(),
            &self.inputs.enabled,
            self.inputs.surface,
        )
    }

    /// What is written once the plan is carried out, and what an overlay leaves committed.
    pub(crate) fn recorded(&self) -> impl Iterator<Item = &Written> {
        self.plan.written.values().flatten().chain(
            self.inputs
                .frozen_lock()
                .into_iter()
                .flat_map(|lock| &lock.written),
        )
    }

    /// The entries that have a route to a harness.
    pub(crate) fn delivered(&self, harness: &Harness) -> impl Iterator<Item = &EntryKey> {
        let lockfiles = self
            .new_lockfiles
            .values()
            .flatten()
            .map(|(lockfile, _)| lockfile)
            .chain(self.inputs.frozen_lock());
        let locked = lockfiles
            .flat_map(|lockfile| &lockfile.entries)
            .filter(|locked| locked.harnesses.contains(harness.id()));
        locked
            .map(|locked| &locked.key)
            .collect::<BTreeSet<_>>()
            .into_iter()
    }

    /// Whether the path is one of the harness's own, or a document that it reads while it is
    /// enabled.
    pub(crate) fn is_written_for(&self, harness: &Harness, path: &FilePath) -> bool {
        let is_document = [
            document::path(),
            document::path_beside(),
            document::personal_path(),
        ]
        .map(FilePath::from)
        .contains(path)
            || kinds::rule::is_nested_document(path)
            || kinds::copies::is_in_a_layer(path);
        let others = harness.overlap().paths.iter().map(|(_, path)| *path);
        let mut own = harness
            .written_addresses()
            .chain(others)
            .map(|address| self.inputs.facts.homes.place(&address));
        (is_document && self.inputs.enabled.ids().contains(harness.id()))
            || own.any(|own| own == *path || path.below(&own).is_some())
    }

    /// Whether Flicker manages AGENTS.md once the plan is carried out.
    pub(crate) fn owns_document(&self) -> bool {
        self.recorded()
            .any(|written| written.destination.place == document::path().into())
    }
}
