//! Collects one layer's output, and keeps ignored output away from tracked files.

use std::collections::BTreeMap;

use super::overlap::Copies;
use super::{
    Body, Context, Destination, Effective, Gap, GapKind, InDocument, Loading, LockedEntry,
    OutputGroup, Projection, Runtime, Wanted,
};
use crate::Result;
use crate::document::{IndexLine, Layout};
use crate::harness::{FilePath, Harness, Inexpressible, Output, Placement, Scope};
use crate::lookup::Lookup;
use crate::model::{AssignedVersion, EntryKey, EntryKind, Fingerprint, Name, Owner};

/// `Ok` if an entry's output was added for a harness, or else the reason why it could not be.
pub(crate) type Placed = Result<(), Inexpressible>;

/// Accumulates the [`Projection`] of one layer while each kind adds its entries.
pub(crate) struct Builder<'a> {
    pub(crate) cx: Context<'a>,
    pub(crate) scope: Scope,
    /// The skills that the generated document may list, each with the harnesses that get it.
    pub(crate) skill_index: Vec<(IndexLine, Vec<Name>)>,
    /// What each harness's hooks and permissions need, which is written once they are all known.
    pub(crate) runtimes: BTreeMap<Name, Runtime>,
    /// Whether an enabled harness reads the files of another.
    pub(super) has_overlap: bool,
    pub(super) copies: Copies,
    out: Projection,
    entries: Lookup<(EntryKey, Owner, u32), LockedEntry>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(cx: Context<'a>, scope: Scope) -> Self {
        Self {
            cx,
            scope,
            skill_index: Vec::new(),
            runtimes: BTreeMap::new(),
            has_overlap: cx
                .enabled
                .iter()
                .any(|harness| !harness.overlap().paths.is_empty()),
            copies: Copies::new(),
            out: Projection::default(),
            entries: Lookup::default(),
        }
    }

    pub(crate) fn finish(mut self) -> Projection {
        self.close_overlaps();
        self.out.gaps.sort();
        self.out.gaps.dedup();
        self.entries.sort_keys();
        Projection {
            entries: self.entries.into_values().collect(),
            ..self.out
        }
    }

    /// Fails if git tracks the file, since output that must stay out of git cannot go there.
    pub(crate) fn writable(&self, file_path: &FilePath) -> Result<(), Inexpressible> {
        match file_path
            .in_project()
            .filter(|path| self.cx.facts.is_tracked(path))
        {
            Some(path) => Err(format!("its only route is {path}, which git tracks").into()),
            None => Ok(()),
        }
    }

    /// Adds all of a placement's output, or none of it if any part cannot be written.
    pub(crate) fn place(
        &mut self,
        group: &OutputGroup,
        placement: Placement,
    ) -> Result<(), Inexpressible> {
        let wanted = self.check(group, placement)?;
        self.out.wanted.extend(wanted);
        Ok(())
    }

    /// Returns the output that [`place`](Self::place) would add, without adding it.
    pub(crate) fn check(
        &self,
        group: &OutputGroup,
        placement: Placement,
    ) -> Result<Vec<Wanted>, Inexpressible> {
        let wanted: Vec<Wanted> = placement?
            .into_iter()
            .map(|output| self.wanted(group, output))
            .collect();
        wanted
            .iter()
            .try_for_each(|wanted| self.writable(&wanted.spot.place))?;
        Ok(wanted)
    }

    /// The file that the first of these outputs goes to.
    pub(crate) fn first_path(&self, outputs: &[Output]) -> Option<FilePath> {
        let homes = &self.cx.facts.homes;
        Some(match outputs.first()? {
            Output::File { path, .. } => path.clone().into(),
            Output::UserFile { folder, path, .. } => homes.place(folder).join(path),
            Output::Key { config, .. }
            | Output::Default { config, .. }
            | Output::Item { config, .. }
            | Output::DefaultItem { config, .. } => homes.place(&config.address),
        })
    }

    pub(crate) fn push(&mut self, wanted: Wanted) {
        self.out.wanted.push(wanted);
    }

    pub(crate) fn note_loading(&mut self, key: &EntryKey, harness: &Name, loading: Loading) {
        self.out
            .loadings
            .insert((harness.clone(), key.clone()), loading);
    }

    /// The size of the AGENTS.md that is wanted, or 0.
    pub(crate) fn document_bytes(&self) -> usize {
        self.out.document().map_or(0, str::len)
    }

    pub(crate) fn note_blocks(&mut self, layout: &Layout<'_>) {
        self.out.blocks = layout.block_digests();
    }

    /// Records that a harness lacks an entry that it should get, or gets one that it should not.
    pub(crate) fn gap(
        &mut self,
        kind: GapKind,
        key: &EntryKey,
        harness: &Name,
        reason: impl Into<Inexpressible>,
    ) {
        self.out.gaps.push(Gap {
            kind,
            key: key.clone(),
            harness: harness.clone(),
            reason: reason.into().0,
        });
    }

    /// Records that a harness gets the assignment's version, or why it does not.
    pub(crate) fn deliver(
        &mut self,
        assigned: &AssignedVersion,
        harness: &Name,
        result: Result<(), Inexpressible>,
    ) {
        match result {
            Ok(()) => self.locked(assigned).harnesses.push(harness.clone()),
            Err(reason) => {
                // The version is recorded in the lockfile even if no harness gets it.
                self.locked(assigned);
                self.gap(GapKind::Unprojected, assigned.key(), harness, reason);
            }
        }
    }

    /// Calls `project` for each entry of a kind and each enabled harness that gets it, and records
    /// the outcome.
    pub(crate) fn deliver_each(
        &mut self,
        effective: &Effective<'_>,
        kind: EntryKind,
        mut project: impl FnMut(&mut Self, &Harness, &AssignedVersion) -> Result<Placed>,
    ) -> Result<()> {
        for harness in self.cx.enabled.iter() {
            for assigned in effective.of_kind(harness.id(), kind) {
                let placed = project(self, harness, assigned)?;
                self.deliver(assigned, harness.id(), placed);
            }
        }
        Ok(())
    }

    /// Switches a committed entry off for one person, or reports that the harness still gets it.
    pub(crate) fn switch_off(&mut self, key: &EntryKey, harness: &Harness, placement: Placement) {
        if let Err(reason) = self.place(&OutputGroup::Switch(key.clone()), placement) {
            self.gap(GapKind::Leak, key, harness.id(), reason);
        }
    }

    pub(crate) fn put_in_document(&mut self, assigned: &AssignedVersion, position: InDocument) {
        self.locked(assigned).in_document = Some(position);
    }

    /// Returns the lockfile entry for the assigned version, and creates it if there is none.
    fn locked(&mut self, assigned: &AssignedVersion) -> &mut LockedEntry {
        let locked = self
            .entries
            .entry((
                assigned.key().clone(),
                assigned.entry.id.owner,
                assigned.version.number,
            ))
            .or_insert_with(|| LockedEntry {
                key: assigned.key().clone(),
                version: assigned.version.number,
                enforced: false,
                is_in_repo: assigned.is_in_repo(),
                harnesses: Vec::new(),
                in_document: None,
            });
        locked.enforced |= assigned.assignment.terms.enforced;
        locked
    }

    fn wanted(&self, group: &OutputGroup, output: Output) -> Wanted {
        let (config, key, is_item, fingerprint, body) = match output {
            Output::File { path, text } => return Wanted::file(group.clone(), path.into(), text),
            Output::UserFile { folder, path, text } => {
                let path = self.cx.facts.homes.place(&folder).join(&path);
                return Wanted::file(group.clone(), path, text);
            }
            Output::DefaultItem { config, key, value } => (
                config,
                key,
                true,
                Fingerprint::of_value(&value),
                Body::Default(value),
            ),
            Output::Key { config, key, value } => (
                config,
                key,
                false,
                Fingerprint::of_value(&value),
                Body::Value(value),
            ),
            Output::Item { config, key, value } => (
                config,
                key,
                true,
                Fingerprint::of_value(&value),
                Body::Value(value),
            ),
            Output::Default { config, key, value } => (
                config,
                key,
                false,
                Fingerprint::of_value(&value),
                Body::Default(value),
            ),
        };
        let destination = Destination {
            place: self.cx.facts.homes.place(&config.address),
            key,
            item: is_item.then_some(fingerprint.exact),
        };
        Wanted {
            holder: group.clone(),
            spot: destination,
            body,
            print: fingerprint,
            executable: false,
        }
    }
}
