//! The org's rules: the document for what every harness gets, and each harness's own route for the rest.

use crate::document::{Block, IndexLine, Layout, Marker, Part};
use crate::formats::Blobs;
use crate::harness::{Harness, Harnesses, Placement, RepoFacts, Rules};
use crate::lookup::LookupSet;
use crate::model::{EntryKind, Kind, Name, Reach, RelPath, Row, Version};
use crate::projection::{Builder, Effective, Holder, InDocument, Ownership, Wanted, Wishes};
use crate::{Result, document, text};

/// Whether the generated document goes in AGENTS.md. A sync creates one only where that silences no other.
fn document_is_generated(ownership: Ownership, known: &Harnesses, facts: &RepoFacts) -> bool {
    let mut fallbacks = known.iter().flat_map(|harness| harness.declaration().fallback_documents);
    !facts.overlay
        && match ownership {
            Ownership::Ours => true,
            Ownership::HandWritten => false,
            Ownership::Absent => !fallbacks.any(|path| facts.file(path).is_some_and(|file| !file.ignored)),
        }
}

pub(crate) fn project(builder: &mut Builder<'_>, effective: &Effective<'_>, wishes: &Wishes) -> Result<()> {
    let cx = builder.cx;
    let ours = document_is_generated(wishes.document, cx.known, cx.facts);
    let path = if ours { document::path() } else { document::path_beside() };
    let mut common = common(effective, cx.known);
    let mut layout = layout(&common, effective, cx.known, cx.blobs)?;
    layout.index = index(builder, wishes);
    let hand_written = cx.facts.files.get(&document::path()).and_then(|file| file.text.as_deref()).filter(|_| !ours);
    layout.guide = wishes.guide && !hand_written.is_some_and(|text| Block::Guide.is_in(text));
    if builder.writable(&path.clone().into()).is_err() {
        (common, layout) = (Vec::new(), Layout::default());
    }

    let text = (!layout.is_empty()).then(|| layout.render(if ours { Marker::Importable } else { Marker::Copy }));
    if let Some(text) = &text {
        builder.push(Wanted::file(Holder::Document, path.clone().into(), text.clone()));
        builder.note_blocks(&layout);
        for harness in cx.enabled.iter().filter(|_| ours) {
            let _ = builder.place(&Holder::Document, Ok(harness.reveal_document(text, cx.facts)));
        }
    }
    for row in &common {
        let size = text::with_lf(part(&row.version, cx.blobs)?.text).trim_start_matches(text::BOM).len();
        let (appendix, position) = (row.assignment.reach == Reach::Everywhere, row.assignment.position);
        builder.put_in_document(row, InDocument { appendix, position, size });
    }

    let beside = text.as_deref().filter(|_| !ours).map(|text| (&path, text));
    let in_document: LookupSet<_> = common.iter().map(|row| row.key()).collect();
    let own_rules = |harness: &Harness| {
        ordered(effective.of_kind(harness.id(), EntryKind::RULE).filter(|row| !in_document.contains(row.key())))
    };
    let mut blocked = Vec::new();
    for harness in cx.enabled.iter().filter(|_| cx.facts.overlay) {
        let placement = ask(builder, harness, beside, &parts(&own_rules(harness), cx.blobs)?);
        blocked.extend(builder.check(&Holder::Document, placement).is_err().then_some(harness));
    }
    // What an overlay cannot deliver here is left to the personal layer's routes. One of those may reach several
    // harnesses, and then the others must not get the same rules this way too.
    for harness in cx.enabled.iter().filter(|harness| !blocked.iter().any(|other| other.id() == harness.id())) {
        let file = harness.declaration().override_file();
        let sharing: Vec<_> =
            blocked.iter().filter(|other| file.is_some() && other.declaration().override_file() == file).collect();
        let mut own = own_rules(harness);
        own.retain(|row| !sharing.iter().any(|other| effective.gives(other.id(), row)));
        let placement = ask(builder, harness, beside.filter(|_| sharing.is_empty()), &parts(&own, cx.blobs)?);
        let placed = builder.place(&Holder::Rules(harness.id().clone()), placement);
        for row in common.iter().filter(|_| sharing.is_empty()) {
            builder.deliver(row, harness.id(), if ours { Ok(()) } else { placed.clone() });
        }
        own.iter().for_each(|row| builder.deliver(row, harness.id(), placed.clone()));
    }
    Ok(())
}

/// Asks a harness to deliver a file of rules that all get, and some of its own.
pub(crate) fn ask(
    builder: &Builder<'_>,
    harness: &Harness,
    common: Option<(&RelPath, &str)>,
    own: &[Part<'_>],
) -> Placement {
    let own_text = (!own.is_empty()).then(|| Layout::of(own.to_vec()).render(Marker::Copy));
    let text = match (common, &own_text) {
        (None, None) => return Ok(Vec::new()),
        (None, Some(own)) => own.clone(),
        (Some((_, common)), _) => Layout::of([&[Part::plain(common)], own].concat()).render(Marker::None),
    };
    let rules = Rules { text: &text, common_file: common.map(|(path, _)| path), own_text: own_text.as_deref() };
    harness.rules(&rules, builder.scope, builder.cx.facts)
}

/// The rules that every harness gets, in order.
pub(crate) fn common<'a>(effective: &Effective<'a>, harnesses: &Harnesses) -> Vec<&'a Row> {
    let candidates = harnesses.iter().take(1).flat_map(|first| effective.of_kind(first.id(), EntryKind::RULE));
    ordered(candidates.filter(|row| harnesses.iter().all(|harness| effective.gives(harness.id(), row))))
}

pub(crate) fn common_layout<'a>(
    effective: &Effective<'_>,
    harnesses: &Harnesses,
    blobs: &'a Blobs,
) -> Result<Layout<'a>> {
    layout(&common(effective, harnesses), effective, harnesses, blobs)
}

pub(crate) fn layout<'a>(
    rules: &[&Row],
    effective: &Effective<'_>,
    harnesses: &Harnesses,
    blobs: &'a Blobs,
) -> Result<Layout<'a>> {
    let mut layout = Layout::default();
    for row in rules {
        let enforced =
            harnesses.iter().filter_map(|h| effective.get(h.id(), row.key())).all(|row| row.assignment.terms.enforced);
        let section = if row.assignment.reach == Reach::Everywhere { &mut layout.org } else { &mut layout.project };
        section.push(Part { enforced, ..part(&row.version, blobs)? });
    }
    Ok(layout)
}

pub(crate) fn ordered<'a>(rules: impl Iterator<Item = &'a Row>) -> Vec<&'a Row> {
    let mut rules: Vec<&Row> = rules.collect();
    rules.sort_by_cached_key(|row| (row.rule_order(), row.key()));
    rules
}

pub(crate) fn parts<'a>(rules: &[&Row], blobs: &'a Blobs) -> Result<Vec<Part<'a>>> {
    rules.iter().map(|row| part(&row.version, blobs)).collect()
}

pub(crate) fn part<'a>(version: &Version, blobs: &'a Blobs) -> Result<Part<'a>> {
    Ok(Part {
        text: blobs.main_text(Kind::Rule, &version.content)?,
        abuts_next: version.content.abuts_next,
        enforced: false,
    })
}

/// The skills that the document lists, for the harnesses that ask for that.
fn index(builder: &Builder<'_>, wishes: &Wishes) -> Vec<IndexLine> {
    let is_asked_for = |harnesses: &[Name]| harnesses.iter().any(|harness| wishes.skill_index.contains(harness));
    builder.skill_index.iter().filter(|(_, harnesses)| is_asked_for(harnesses)).map(|(line, _)| line.clone()).collect()
}
