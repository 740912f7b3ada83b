//! The personal layer: the difference between what the project delivers and what one person should get.

use std::collections::{BTreeMap, BTreeSet};

use super::builder::Builder;
use super::{Body, Context, Effective, GapKind, Holder, Projection, SharedLayer, Wanted, rules, skills};
use crate::document::{self, Block, Layout, Marker, Part};
use crate::harness::{Harness, HiddenSkill, Inexpressible, Output, Place, Scope};
use crate::library::OrgRows;
use crate::model::{EntryKey, Kind, Name, Owner, Row};
use crate::record::Record;
use crate::{Result, text};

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
    added_rules(&mut builder, &delta)?;
    let files: BTreeSet<_> = cx.enabled.iter().filter_map(|harness| harness.declaration().override_file()).collect();
    files.into_iter().try_for_each(|file| override_document(&mut builder, &delta, file))?;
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
        rules::ordered(self.withdrawn(harness).filter(|row| row.key().kind == Kind::Rule))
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

/// For the harnesses that read personal rules beside the committed ones.
fn added_rules(builder: &mut Builder<'_>, delta: &Delta<'_>) -> Result<()> {
    let cx = builder.cx;
    let common = rules::common(&delta.added, cx.enabled);
    let path = document::personal_path();
    let text = (!common.is_empty())
        .then(|| Ok(Layout::of(rules::parts(&common, cx.blobs)?).render(Marker::Copy)))
        .transpose()?;
    if let Some(text) = &text {
        builder.push(Wanted::file(Holder::Rules("all".parse()?), path.clone().into(), text.clone()));
    }
    for harness in cx.enabled.iter().filter(|harness| harness.declaration().override_file().is_none()) {
        let added = rules::ordered(delta.added.of_kind(harness.id(), Kind::Rule));
        let own: Vec<&Row> =
            added.iter().copied().filter(|row| !common.iter().any(|other| other.same_content(row))).collect();
        let withdrawn = delta.withdrawn_rules(harness.id());
        let notices =
            withdrawn.iter().map(|row| notice(builder, delta, row, &[harness], false)).collect::<Result<Vec<_>>>()?;
        let mut parts = rules::parts(&own, cx.blobs)?;
        parts.extend(notices.iter().map(|notice| Part::plain(notice)));
        let placement = rules::ask(builder, harness, text.as_deref().map(|text| (&path, text)), &parts);
        let placed = builder.place(&Holder::Rules(harness.id().clone()), placement);
        report(builder, harness, &added, &withdrawn, &placed);
    }
    Ok(())
}

/// For the harnesses that read `file` in place of AGENTS.md.
fn override_document(builder: &mut Builder<'_>, delta: &Delta<'_>, file: &'static str) -> Result<()> {
    let cx = builder.cx;
    let readers: Vec<&Harness> =
        cx.enabled.iter().filter(|harness| harness.declaration().override_file() == Some(file)).collect();
    let mut added = rules::ordered(readers.iter().flat_map(|harness| delta.added.of_kind(harness.id(), Kind::Rule)));
    added.dedup_by(|a, b| a.same_content(b));
    let mut withdrawn: BTreeMap<&EntryKey, (&Row, Vec<&Harness>)> = BTreeMap::new();
    for harness in &readers {
        for row in delta.withdrawn_rules(harness.id()) {
            withdrawn.entry(row.key()).or_insert((row, Vec::new())).1.push(harness);
        }
    }
    if added.is_empty() && withdrawn.is_empty() {
        return Ok(());
    }

    let base = match delta.document() {
        Some(generated) => {
            let mut kept = rules::common(&delta.org, cx.known);
            // A rule that one reader must still follow stays, and the other is told.
            kept.retain(|row| match withdrawn.get(row.key()).is_some_and(|(_, from)| from.len() == readers.len()) {
                true => withdrawn.remove(row.key()).is_none(),
                false => true,
            });
            let mut layout = rules::layout(&kept, &delta.org, cx.known, cx.blobs)?;
            layout.guide = Block::Guide.is_in(generated);
            let index = document::dismantle(generated)?.blocks.into_iter().filter(|(block, _)| *block == Block::Index);
            let pieces: Vec<String> =
                [layout.render(Marker::None)].into_iter().chain(index.map(|(_, text)| text)).collect();
            Ok(Layout::of(pieces.iter().map(|piece| Part::plain(piece)).collect()).render(Marker::None))
        }
        None => hand_written(builder, delta, &readers),
    };
    let notices = withdrawn.values().map(|(row, from)| notice(builder, delta, row, from, from.len() < readers.len()));
    let notices = notices.collect::<Result<Vec<_>>>()?;
    let mut parts = rules::parts(&added, cx.blobs)?;
    parts.extend(notices.iter().map(|notice| Part::plain(notice)));
    let text = base.map(|base| Layout::of([&[Part::plain(&base)], &parts[..]].concat()).render(Marker::Copy));
    let placed = builder.place(&Holder::Rules("override".parse()?), text.map(|text| vec![Output::file(file, text)]));

    for harness in readers {
        let (own, others): (Vec<&Row>, Vec<&Row>) = added.iter().partition(|row| delta.added.gives(harness.id(), row));
        report(builder, harness, &own, &delta.withdrawn_rules(harness.id()), &placed);
        for row in others.into_iter().filter(|_| placed.is_ok()) {
            builder.gap(
                GapKind::Leak,
                row.key(),
                harness.id(),
                format!("it reads {file}, the only route to another harness"),
            );
        }
    }
    Ok(())
}

/// The text that the override file would hide, and so must repeat.
fn hand_written(builder: &Builder<'_>, delta: &Delta<'_>, readers: &[&Harness]) -> Result<String, Inexpressible> {
    let agents = document::path();
    let fallbacks = readers.iter().flat_map(|harness| harness.declaration().fallback_documents).copied();
    let mut candidates = delta.committed.keeps_document.then_some(agents.as_str()).into_iter().chain(fallbacks);
    match candidates.find_map(|path| Some((path, builder.cx.facts.file(path)?))) {
        None => Ok(String::new()),
        Some((path, file)) => match &file.text {
            Some(text) => Ok(document::without_markers(text)),
            None => Err(format!("its route would hide {path}, which cannot be read and so cannot be repeated").into()),
        },
    }
}

fn report(
    builder: &mut Builder<'_>,
    harness: &Harness,
    added: &[&Row],
    withdrawn: &[&Row],
    placed: &Result<(), Inexpressible>,
) {
    added.iter().for_each(|row| builder.deliver(row, harness.id(), placed.clone()));
    if let Err(reason) = placed {
        withdrawn.iter().for_each(|row| builder.gap(GapKind::Leak, row.key(), harness.id(), reason.clone()));
    }
}

/// Tells a harness that still reads a committed rule not to follow it.
fn notice(
    builder: &Builder<'_>,
    delta: &Delta<'_>,
    row: &Row,
    harnesses: &[&Harness],
    name_them: bool,
) -> Result<String> {
    let (name, body) = (&row.key().name, rules::part(&row.version, builder.cx.blobs)?.text);
    let called = match document::title(body) {
        Some(title) => format!("titled {:?}", text::excerpt(&title, 80)),
        None => format!("that begins {:?}", text::excerpt(body, 40)),
    };
    let fate = match harnesses.iter().any(|harness| delta.added.get(harness.id(), row.key()).is_some()) {
        true => "is replaced by the one given here. Follow this one instead",
        false => "is switched off here. Ignore it",
    };
    let only = if name_them {
        format!("In {} only: ", text::join(harnesses.iter().map(|h| h.title()), " and "))
    } else {
        String::new()
    };
    Ok(format!("{only}The project's rule `{name}`, {called}, {fate}.\n"))
}
