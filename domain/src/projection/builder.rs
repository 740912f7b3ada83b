//! Collects one layer's output, and keeps ignored output away from tracked files.

use std::collections::BTreeMap;

use bytes::Bytes;

use super::{Body, Context, Effective, Gap, GapKind, Holder, Projection, Spot, Wanted};
use crate::Result;
use crate::content::agent::Agent;
use crate::content::mcp::Spec;
use crate::harness::{Harness, Inexpressible, Output, Place, Placement, Scope, Server};
use crate::lookup::Lookup;
use crate::model::{EntryKey, Fingerprint, Kind, Name, Owner, Row};
use crate::record::{InDocument, Locked};

pub(super) struct Builder<'a> {
    pub(super) cx: Context<'a>,
    pub(super) scope: Scope,
    out: Projection,
    entries: Lookup<(EntryKey, Owner, u32), Locked>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(cx: Context<'a>, scope: Scope) -> Self {
        Self { cx, scope, out: Projection::default(), entries: Lookup::default() }
    }

    pub(super) fn finish(mut self) -> Projection {
        self.out.gaps.sort();
        self.out.gaps.dedup();
        self.entries.sort_keys();
        Projection { entries: self.entries.into_values().collect(), ..self.out }
    }

    /// Output that must stay out of git cannot go where git tracks a file.
    pub(super) fn writable(&self, place: &Place) -> Result<(), Inexpressible> {
        match place.in_project().filter(|path| self.cx.facts.is_tracked(path)) {
            Some(path) => Err(format!("its only route is {path}, which git tracks").into()),
            None => Ok(()),
        }
    }

    /// Takes all of a placement, or none of it.
    pub(super) fn place(&mut self, holder: &Holder, placement: Placement) -> Result<(), Inexpressible> {
        let wanted = self.check(holder, placement)?;
        self.out.wanted.extend(wanted);
        Ok(())
    }

    pub(super) fn check(&self, holder: &Holder, placement: Placement) -> Result<Vec<Wanted>, Inexpressible> {
        let wanted: Vec<Wanted> = placement?.into_iter().map(|output| self.wanted(holder, output)).collect();
        wanted.iter().try_for_each(|wanted| self.writable(&wanted.spot.place))?;
        Ok(wanted)
    }

    pub(super) fn push(&mut self, wanted: Wanted) {
        self.out.wanted.push(wanted);
    }

    pub(super) fn note_blocks(&mut self, layout: &crate::document::Layout<'_>) {
        self.out.blocks = layout.block_digests();
    }

    pub(super) fn gap(&mut self, kind: GapKind, key: &EntryKey, harness: &Name, reason: impl Into<Inexpressible>) {
        self.out.gaps.push(Gap { kind, key: key.clone(), harness: harness.clone(), reason: reason.into().0 });
    }

    /// Records that a harness gets the row's version, or why it does not.
    pub(super) fn deliver(&mut self, row: &Row, harness: &Name, result: Result<(), Inexpressible>) {
        match result {
            Ok(()) => self.locked(row).harnesses.push(harness.clone()),
            Err(reason) => {
                self.locked(row);
                self.gap(GapKind::Unprojected, row.key(), harness, reason);
            }
        }
    }

    pub(super) fn put_in_document(&mut self, row: &Row, place: InDocument) {
        self.locked(row).in_document = Some(place);
    }

    /// Projects each harness's servers. `committed` finds the one that a personal server takes the place of.
    pub(super) fn servers(&mut self, effective: &Effective<'_>, committed: &Effective<'_>) -> Result<()> {
        let spec = |row: &Row| Spec::parse(&row.key().name, self.cx.blobs.main_text(Kind::Mcp, &row.version.content)?);
        let mut specs = BTreeMap::new();
        for row in self
            .cx
            .enabled
            .iter()
            .flat_map(|h| effective.of_kind(h.id(), Kind::Mcp).chain(committed.of_kind(h.id(), Kind::Mcp)))
        {
            if let std::collections::btree_map::Entry::Vacant(slot) =
                specs.entry((row.entry.id.clone(), row.version.number))
            {
                slot.insert(spec(row).map_err(|error| error.about(row.key()))?);
            }
        }
        let spec_of = |row: &Row| &specs[&(row.entry.id.clone(), row.version.number)];
        for harness in self.cx.enabled.iter() {
            let mut identities = BTreeMap::new();
            for row in effective.of_kind(harness.id(), Kind::Mcp) {
                let (key, spec) = (row.key(), spec_of(row));
                let replaces = committed.get(harness.id(), key).map(spec_of);
                let server = Server { name: &key.name, spec, extras: &harness.extras(spec), replaces };
                let identity = harness.server_identity(&key.name);
                let placement = match (spec.refuse_ignored_limits(), identities.get(&identity)) {
                    (Err(reason), _) => Err(reason.into()),
                    (_, Some(other)) => Err(format!("it cannot tell this name from that of {other}").into()),
                    _ => harness.server(&server, self.scope, self.cx.facts),
                };
                let placed = self.place(&Holder::Entry(key.clone()), placement);
                if placed.is_ok() {
                    identities.insert(identity, key);
                }
                self.deliver(row, harness.id(), placed);
            }
        }
        Ok(())
    }

    pub(super) fn agents(&mut self, effective: &Effective<'_>) -> Result<()> {
        for harness in self.cx.enabled.iter() {
            for row in effective.of_kind(harness.id(), Kind::Agent) {
                let agent = Agent::parse(self.cx.blobs.main_text(Kind::Agent, &row.version.content)?)?;
                let placed = self.agent(harness, row.key(), &agent);
                self.deliver(row, harness.id(), placed);
            }
        }
        Ok(())
    }

    fn agent(&mut self, harness: &Harness, key: &EntryKey, agent: &Agent) -> Result<(), Inexpressible> {
        let text = harness.agent(&key.name, agent)?;
        let folders = harness.declaration().agents.ok_or("it declares no folder for subagents")?;
        let place = self.cx.facts.homes.place(&folders.folder(self.scope)).child(&key.name, folders.extension);
        self.writable(&place)?;
        self.push(Wanted::file(Holder::Entry(key.clone()), place, text));
        Ok(())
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

impl Wanted {
    pub(crate) fn file(holder: Holder, place: Place, bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self {
            holder,
            spot: Spot::file(place),
            print: Fingerprint::of(&bytes),
            body: Body::Bytes(bytes),
            executable: false,
        }
    }
}
