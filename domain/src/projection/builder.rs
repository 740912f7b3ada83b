//! Collects one layer's output, and keeps ignored output away from tracked files.

use super::{Body, Context, Effective, Gap, GapKind, Holder, InDocument, Locked, Projection, Spot, Wanted};
use crate::Result;
use crate::document::{IndexLine, Layout};
use crate::harness::{Harness, Inexpressible, Output, Place, Placement, Scope};
use crate::lookup::Lookup;
use crate::model::{EntryKey, EntryKind, Fingerprint, Name, Owner, Row};

/// Whether an entry found a place in a harness, and why not.
pub(crate) type Placed = Result<(), Inexpressible>;

pub(crate) struct Builder<'a> {
    pub(crate) cx: Context<'a>,
    pub(crate) scope: Scope,
    /// The skills that the generated document may list, each with the harnesses that get it.
    pub(crate) skill_index: Vec<(IndexLine, Vec<Name>)>,
    out: Projection,
    entries: Lookup<(EntryKey, Owner, u32), Locked>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(cx: Context<'a>, scope: Scope) -> Self {
        Self { cx, scope, skill_index: Vec::new(), out: Projection::default(), entries: Lookup::default() }
    }

    pub(crate) fn finish(mut self) -> Projection {
        self.out.gaps.sort();
        self.out.gaps.dedup();
        self.entries.sort_keys();
        Projection { entries: self.entries.into_values().collect(), ..self.out }
    }

    /// Output that must stay out of git cannot go where git tracks a file.
    pub(crate) fn writable(&self, place: &Place) -> Result<(), Inexpressible> {
        match place.in_project().filter(|path| self.cx.facts.is_tracked(path)) {
            Some(path) => Err(format!("its only route is {path}, which git tracks").into()),
            None => Ok(()),
        }
    }

    /// Takes all of a placement, or none of it.
    pub(crate) fn place(&mut self, holder: &Holder, placement: Placement) -> Result<(), Inexpressible> {
        let wanted = self.check(holder, placement)?;
        self.out.wanted.extend(wanted);
        Ok(())
    }

    pub(crate) fn check(&self, holder: &Holder, placement: Placement) -> Result<Vec<Wanted>, Inexpressible> {
        let wanted: Vec<Wanted> = placement?.into_iter().map(|output| self.wanted(holder, output)).collect();
        wanted.iter().try_for_each(|wanted| self.writable(&wanted.spot.place))?;
        Ok(wanted)
    }

    pub(crate) fn push(&mut self, wanted: Wanted) {
        self.out.wanted.push(wanted);
    }

    /// The size of the AGENTS.md that is wanted, or 0.
    pub(crate) fn document_bytes(&self) -> usize {
        self.out.document().map_or(0, str::len)
    }

    pub(crate) fn note_blocks(&mut self, layout: &Layout<'_>) {
        self.out.blocks = layout.block_digests();
    }

    pub(crate) fn gap(&mut self, kind: GapKind, key: &EntryKey, harness: &Name, reason: impl Into<Inexpressible>) {
        self.out.gaps.push(Gap { kind, key: key.clone(), harness: harness.clone(), reason: reason.into().0 });
    }

    /// Records that a harness gets the row's version, or why it does not.
    pub(crate) fn deliver(&mut self, row: &Row, harness: &Name, result: Result<(), Inexpressible>) {
        match result {
            Ok(()) => self.locked(row).harnesses.push(harness.clone()),
            Err(reason) => {
                self.locked(row);
                self.gap(GapKind::Unprojected, row.key(), harness, reason);
            }
        }
    }

    /// Offers each entry of a kind to each enabled harness that gets it, and records what came of that.
    pub(crate) fn deliver_each(
        &mut self,
        effective: &Effective<'_>,
        kind: EntryKind,
        mut place: impl FnMut(&mut Self, &Harness, &Row) -> Result<Placed>,
    ) -> Result<()> {
        for harness in self.cx.enabled.iter() {
            for row in effective.of_kind(harness.id(), kind) {
                let placed = place(self, harness, row)?;
                self.deliver(row, harness.id(), placed);
            }
        }
        Ok(())
    }

    /// Switches a committed entry off for one person, or reports that the harness still gets it.
    pub(crate) fn switch_off(&mut self, key: &EntryKey, harness: &Harness, placement: Placement) {
        if let Err(reason) = self.place(&Holder::Switch(key.clone()), placement) {
            self.gap(GapKind::Leak, key, harness.id(), reason);
        }
    }

    pub(crate) fn put_in_document(&mut self, row: &Row, place: InDocument) {
        self.locked(row).in_document = Some(place);
    }

    fn locked(&mut self, row: &Row) -> &mut Locked {
        let locked =
            self.entries.entry((row.key().clone(), row.entry.id.owner, row.version.number)).or_insert_with(|| Locked {
                key: row.key().clone(),
                version: row.version.number,
                enforced: false,
                harnesses: Vec::new(),
                in_document: None,
            });
        locked.enforced |= row.assignment.terms.enforced;
        locked
    }

    fn wanted(&self, holder: &Holder, output: Output) -> Wanted {
        let (config, key, is_item, print, body) = match output {
            Output::File { path, text } => return Wanted::file(holder.clone(), path.into(), text),
            Output::Key { config, key, value } => {
                (config, key, false, Fingerprint::of_value(&value), Body::Value(value))
            }
            Output::Item { config, key, value } => {
                (config, key, true, Fingerprint::of_value(&value), Body::Value(value))
            }
            Output::Default { config, key, value } => {
                (config, key, false, Fingerprint::of_value(&value), Body::Default(value))
            }
        };
        let spot =
            Spot { place: self.cx.facts.homes.place(&config.address), key, item: is_item.then_some(print.exact) };
        Wanted { holder: holder.clone(), spot, body, print, executable: false }
    }
}
