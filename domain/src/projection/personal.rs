//! The personal layer: the difference between what the project delivers and what one person should get.

mod rules;

use std::collections::{BTreeMap, BTreeSet};

use super::builder::Builder;
use super::rules::ordered;
use super::{Body, Context, Effective, GapKind, Holder, Projection, SharedLayer, skills};
use crate::harness::{Harness, HiddenSkill, Place, Scope};
use crate::library::OrgRows;
use crate::model::{EntryKey, Kind, Name, Owner, Row};
use crate::record::Record;
use crate::{Result, document};

/// What reaches the harnesses without the personal layer.
#[derive(Clone, Copy)]
pub(crate) struct Committed<'a> {
    pub(crate) layer: &'a SharedLayer,
    /// A lock whose files an overlay leaves as they are.
    pub(crate) frozen: Option<&'a Record>,
    /// Whether the AGENTS.md on disk stays as it is.
    pub(crate) keeps_document: bool,
}

struct Delta<'a> {
    committed: Committed<'a>,
    /// The version that each harness has without this layer.
    held: BTreeMap<(&'a Name, &'a EntryKey), u32>,
    org: Effective<'a>,
    /// What the person should get.
    mine: Effective<'a>,
    /// The part of that which is not held.
    added: Effective<'a>,
}

pub(crate) fn personal_layer(
    org: &OrgRows,
    personal: &[Row],
    committed: Committed<'_>,
    cx: Context<'_>,
) -> Result<Projection> {
    let mut builder = Builder::new(cx, Scope::Personal);
    reveal_document(&mut builder, committed.layer);
    if personal.is_empty() && !cx.facts.overlay {
        return Ok(builder.finish());
    }
    let delta = Delta::new(org, personal, committed, cx);
    let committed_skills: BTreeSet<&EntryKey> = delta.held.keys().map(|(_, key)| *key).collect();
    let name_of = |row: &Row| match committed_skills.contains(row.key()) {
        true => skills::personal_name(&row.key().name),
        false => row.key().name.clone(),
    };
    skills::project(&mut builder, &delta.added, name_of)?;

    let mut held_servers = delta.org.clone();
    held_servers.retain(|harness, row| delta.held.contains_key(&(harness, row.key())));
    builder.servers(&delta.added, &held_servers)?;

    let mut agents = delta.added.clone();
    agents.retain(|harness, row| !delta.held.contains_key(&(harness, row.key())));
    builder.agents(&agents)?;

    for harness in cx.enabled.iter() {
        for row in delta.withdrawn(harness.id()) {
            switch_off(&mut builder, &delta, harness, row);
        }
    }
    rules::project(&mut builder, &delta)?;
    Ok(builder.finish())
}

impl<'a> Delta<'a> {
    fn new(org: &'a OrgRows, personal: &'a [Row], committed: Committed<'a>, cx: Context<'_>) -> Self {
        let entries = committed.layer.entries.iter().chain(committed.frozen.into_iter().flat_map(|lock| &lock.entries));
        let held: BTreeMap<_, _> = entries
            .flat_map(|locked| locked.harnesses.iter().map(move |harness| ((harness, &locked.key), locked.version)))
            .collect();
        let mine = Effective::new(org.rows().iter().chain(personal), cx.known, cx.surface);
        let org = Effective::new(org.rows().iter(), cx.known, cx.surface);
        let mut added = mine.clone();
        added.retain(|harness, row| {
            let is_held =
                row.entry.id.owner == Owner::Org && held.get(&(harness, row.key())) == Some(&row.version.number);
            // Only rules have a second route for what the org's own layer could not deliver.
            let left_over =
                row.key().kind == Kind::Rule && cx.facts.overlay && cx.enabled.iter().any(|h| h.id() == harness);
            !is_held && (left_over || !org.gives(harness, row))
        });
        Self { committed, held, org, mine, added }
    }

    /// The org's rows that a harness holds, and that are replaced or switched off.
    fn withdrawn(&self, harness: &Name) -> impl Iterator<Item = &'a Row> {
        self.org.of(harness).filter(move |row| {
            let replaced = self.added.get(harness, row.key()).is_some();
            self.held.contains_key(&(harness, row.key())) && (replaced || self.mine.get(harness, row.key()).is_none())
        })
    }

    fn withdrawn_rules(&self, harness: &Name) -> Vec<&'a Row> {
        ordered(self.withdrawn(harness).filter(|row| row.key().kind == Kind::Rule))
    }

    fn document(&self) -> Option<&'a str> {
        let place = Place::Project(document::path());
        match &self.committed.layer.wanted.iter().find(|wanted| wanted.spot.place == place)?.body {
            Body::Bytes(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    /// The folders that hold a committed skill.
    fn folders_of(&self, key: &EntryKey) -> BTreeSet<Place> {
        let wanted = self.committed.layer.wanted.iter().map(|wanted| (&wanted.holder, &wanted.spot));
        let frozen = self
            .committed
            .frozen
            .into_iter()
            .flat_map(|lock| &lock.written)
            .map(|written| (&written.holder, &written.spot));
        let own = wanted.chain(frozen).filter(|(holder, _)| holder.entry() == Some(key));
        let main = format!("/{}/{}", key.name, Kind::Skill.main_file());
        let mains = own.filter_map(|(_, spot)| spot.place.in_project().filter(|path| path.as_str().ends_with(&main)));
        mains.filter_map(|path| Some(path.parent()?.into())).collect()
    }
}

/// An ignored file can hide AGENTS.md too. The copy that makes up for it is then this layer's.
fn reveal_document(builder: &mut Builder<'_>, shared: &SharedLayer) {
    let cx = builder.cx;
    let of_document = || shared.wanted.iter().filter(|wanted| wanted.holder == Holder::Document);
    let Some(Body::Bytes(bytes)) =
        of_document().find(|wanted| wanted.spot.place == document::path().into()).map(|w| &w.body)
    else {
        return;
    };
    for harness in cx.enabled.iter().filter(|_| cx.facts.files.values().any(|file| file.ignored)) {
        let text = String::from_utf8_lossy(bytes);
        if harness.reveal_document(&text, &cx.facts.shared()).is_empty() {
            let _ = builder.place(&Holder::Document, Ok(harness.reveal_document(&text, cx.facts)));
        }
    }
}

fn switch_off(builder: &mut Builder<'_>, delta: &Delta<'_>, harness: &Harness, row: &Row) {
    let (key, facts) = (row.key(), builder.cx.facts);
    let placement = match key.kind {
        Kind::Rule => return,
        Kind::Mcp if delta.mine.get(harness.id(), key).is_some() => return,
        Kind::Mcp => harness.hide_server(&key.name, facts),
        Kind::Agent => Err("the committed subagent cannot be replaced or switched off for one person".into()),
        Kind::Skill => {
            let reads = skills::folders_read(builder, harness);
            let listed_as = row.version.content.declared_name.as_deref().unwrap_or(key.name.as_str());
            let is_read = |folder: &&Place| {
                folder
                    .in_project()
                    .and_then(|path| path.parent())
                    .is_some_and(|parent| reads.contains(&facts.real(&parent).into()))
            };
            let hide = |folder| {
                harness.hide_skill(&HiddenSkill { name: &key.name, listed_as, folder }, Scope::Personal, facts)
            };
            delta
                .folders_of(key)
                .iter()
                .filter(is_read)
                .map(hide)
                .collect::<Result<Vec<_>, _>>()
                .map(|outputs| outputs.concat())
        }
    };
    if let Err(reason) = builder.place(&Holder::Switch(key.clone()), placement) {
        if key.kind == Kind::Agent && delta.mine.get(harness.id(), key).is_some() {
            builder.gap(GapKind::Unprojected, key, harness.id(), reason.clone());
        }
        builder.gap(GapKind::Leak, key, harness.id(), reason);
    }
}
