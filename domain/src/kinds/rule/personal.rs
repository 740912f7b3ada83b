//! One person's rules: beside the committed ones, or in a document that takes their place.

use std::collections::{BTreeMap, BTreeSet};

use super::project;
use super::scoped::Scoped;
use crate::document::{Block, Layout, Marker, Part};
use crate::harness::{Harness, Inexpressible, Output};
use crate::model::{AssignedVersion, EntryKey, EntryKind, Name};
use crate::projection::{Builder, GapKind, OutputGroup, PersonalDifference, Wanted};
use crate::{Result, document, text};

pub(crate) fn project(
    builder: &mut Builder<'_>,
    difference: &PersonalDifference<'_>,
) -> Result<()> {
    let scoped = Scoped::place(builder, &difference.added, |key| {
        difference.written_name(key)
    })?;
    add_beside_committed(builder, difference, &scoped)?;
    let files = builder
        .cx
        .enabled
        .iter()
        .filter_map(|harness| harness.declaration().override_file());
    BTreeSet::from_iter(files)
        .into_iter()
        .try_for_each(|file| write_override_document(builder, difference, &scoped, file))
}

/// Delivers personal rules to the harnesses that read them beside the committed ones.
fn add_beside_committed(
    builder: &mut Builder<'_>,
    difference: &PersonalDifference<'_>,
    scoped: &Scoped,
) -> Result<()> {
    let cx = builder.cx;
    let common = project::common(&difference.added, cx.enabled);
    let path = document::personal_path();
    let text = if common.is_empty() {
        None
    } else {
        Some(Layout::of(scoped.parts(&common, cx.blobs)?).render(Marker::Copy))
    };
    if let Some(text) = &text {
        builder.push(Wanted::file(
            OutputGroup::Rules("all".parse()?),
            path.clone().into(),
            text.clone(),
        ));
    }
    for harness in cx
        .enabled
        .iter()
        .filter(|harness| harness.declaration().override_file().is_none())
    {
        let mut added = project::ordered(added_rules(difference, scoped, harness));
        let count = added.len();
        project::drop_taken(builder, harness, &mut added);
        // It takes the rules that all get from another's file together, or not at all.
        let is_common =
            |assigned: &&AssignedVersion| common.iter().any(|other| other.same_content(assigned));
        let text = text
            .as_deref()
            .filter(|_| added.len() == count || added.iter().any(is_common));
        let own: Vec<_> = added
            .iter()
            .copied()
            .filter(|assigned| !is_common(assigned))
            .collect();
        let withdrawn = withdrawn_rules(difference, harness.id());
        let notices = withdrawn
            .iter()
            .map(|assigned| withdrawal_notice(builder, difference, assigned, &[harness], false))
            .collect::<Result<Vec<_>>>()?;
        let mut parts = scoped.parts(&own, cx.blobs)?;
        parts.extend(notices.iter().map(|notice| Part::plain(notice)));
        let placement = project::ask(builder, harness, text.map(|text| (&path, text)), &parts);
        let placed = project::place_rules(builder, harness, placement, &added);
        record_delivery(builder, harness, &added, &withdrawn, &placed);
    }
    Ok(())
}

/// Writes `file`, with the committed and the personal rules, for the harnesses that read it in
/// place of AGENTS.md.
fn write_override_document(
    builder: &mut Builder<'_>,
    difference: &PersonalDifference<'_>,
    scoped: &Scoped,
    file: &'static str,
) -> Result<()> {
    let cx = builder.cx;
    let readers: Vec<&Harness> = cx
        .enabled
        .iter()
        .filter(|harness| harness.declaration().override_file() == Some(file))
        .collect();
    let mut added = project::ordered(
        readers
            .iter()
            .flat_map(|harness| added_rules(difference, scoped, harness)),
    );
    added.dedup_by(|a, b| a.same_content(b));
    let mut withdrawn: BTreeMap<&EntryKey, (&AssignedVersion, Vec<&Harness>)> = BTreeMap::new();
    for harness in &readers {
        for assigned in withdrawn_rules(difference, harness.id()) {
            withdrawn
                .entry(assigned.key())
                .or_insert((assigned, Vec::new()))
                .1
                .push(harness);
        }
    }
    if added.is_empty() && withdrawn.is_empty() {
        return Ok(());
    }

    let base = match difference.committed.layer.document() {
        Some(generated) => {
            let mut kept = project::common(difference.org, cx.known);
            // A rule that is withdrawn from every reader is left out, and needs no notice. One that
            // some reader must still follow stays, with a notice for the others.
            kept.retain(|assigned| {
                let is_withdrawn_from_all = withdrawn
                    .get(assigned.key())
                    .is_some_and(|(_, from)| from.len() == readers.len());
                if is_withdrawn_from_all {
                    withdrawn.remove(assigned.key());
                }
                !is_withdrawn_from_all
            });
            let mut layout = project::layout(&kept, difference.org, cx.known, cx.blobs)?;
            layout.guide = Block::Guide.is_in(generated);
            let index = document::split_document(generated)?
                .blocks
                .into_iter()
                .filter(|(block, _)| *block == Block::Index);
            let pieces: Vec<String> = [layout.render(Marker::None)]
                .into_iter()
                .chain(index.map(|(_, text)| text))
                .collect();
            Ok(
                Layout::of(pieces.iter().map(|piece| Part::plain(piece)).collect())
                    .render(Marker::None),
            )
        }
        None => hand_written_text(builder, difference, &readers),
    };
    let notices = withdrawn.values().map(|(assigned, from)| {
        withdrawal_notice(
            builder,
            difference,
            assigned,
            from,
            from.len() < readers.len(),
        )
    });
    let notices = notices.collect::<Result<Vec<_>>>()?;
    let mut parts = scoped.parts(&added, cx.blobs)?;
    parts.extend(notices.iter().map(|notice| Part::plain(notice)));
    let text = base
        .map(|base| Layout::of([&[Part::plain(&base)], &parts[..]].concat()).render(Marker::Copy));
    let placed = builder.place(
        &OutputGroup::personal_document(),
        text.map(|text| vec![Output::file(file, text)]),
    );

    for harness in readers {
        let (own, others): (Vec<&AssignedVersion>, Vec<&AssignedVersion>) = added
            .iter()
            .partition(|assigned| difference.added.gives(harness.id(), assigned));
        record_delivery(
            builder,
            harness,
            &own,
            &withdrawn_rules(difference, harness.id()),
            &placed,
        );
        if placed.is_ok() {
            for assigned in others.into_iter() {
                builder.gap(
                    GapKind::Leak,
                    assigned.key(),
                    harness.id(),
                    format!(
                        "it reads {file}, which is the only way to give this rule to another \
                         harness"
                    ),
                );
            }
        }
    }
    Ok(())
}

/// The text that the override file would hide, and so must repeat.
fn hand_written_text(
    builder: &Builder<'_>,
    difference: &PersonalDifference<'_>,
    readers: &[&Harness],
) -> Result<String, Inexpressible> {
    let agents = document::path();
    let fallbacks = readers
        .iter()
        .flat_map(|harness| harness.declaration().fallback_documents)
        .copied();
    let mut candidates = Vec::new();
    if difference.committed.keeps_document {
        candidates.push(agents.as_str());
    }
    for fallback in fallbacks {
        candidates.push(fallback);
    }
    match candidates
        .into_iter()
        .find_map(|path| Some((path, builder.cx.facts.file(path)?)))
    {
        None => Ok(String::new()),
        Some((path, file)) => match &file.text {
            Some(text) => Ok(document::without_markers(text)),
            None => Err(format!(
                "its override file would replace {path}, which cannot be read to copy its text"
            )
            .into()),
        },
    }
}

/// Records whether the added rules were delivered. If not, the withdrawn rules are reported as
/// leaks, because their notices were not delivered either.
fn record_delivery(
    builder: &mut Builder<'_>,
    harness: &Harness,
    added: &[&AssignedVersion],
    withdrawn: &[&AssignedVersion],
    placed: &Result<(), Inexpressible>,
) {
    for assigned in added.iter() {
        builder.deliver(assigned, harness.id(), placed.clone());
    }
    if let Err(reason) = placed {
        for assigned in withdrawn.iter() {
            builder.gap(GapKind::Leak, assigned.key(), harness.id(), reason.clone());
        }
    }
}

/// Returns a sentence that tells a harness not to follow a committed rule which it still reads.
/// With `name_them`, the sentence says which `harnesses` it is for.
fn withdrawal_notice(
    builder: &Builder<'_>,
    difference: &PersonalDifference<'_>,
    assigned: &AssignedVersion,
    harnesses: &[&Harness],
    name_them: bool,
) -> Result<String> {
    let name = &assigned.key().name;
    let body = project::part(&assigned.version, builder.cx.blobs)?.text;
    let called = match document::title(body) {
        Some(title) => format!("titled {:?}", text::excerpt(&title, 80)),
        None => format!("that begins {:?}", text::excerpt(body, 40)),
    };
    let instruction = if harnesses
        .iter()
        .any(|harness| difference.added.get(harness.id(), assigned.key()).is_some())
    {
        "is replaced by the one given here. Follow this one instead"
    } else {
        "is switched off here. Ignore it"
    };
    let only = if name_them {
        format!(
            "In {} only: ",
            text::join(harnesses.iter().map(|h| h.title()), " and ")
        )
    } else {
        String::new()
    };
    Ok(format!(
        "{only}The project's rule `{name}`, {called}, {instruction}.\n"
    ))
}

/// The personal rules that a harness does not have on demand.
fn added_rules<'a>(
    difference: &PersonalDifference<'a>,
    scoped: &Scoped,
    harness: &Harness,
) -> impl Iterator<Item = &'a AssignedVersion> {
    let rules = difference.added.of_kind(harness.id(), EntryKind::RULE);
    rules.filter(move |assigned| !scoped.is_delivered(harness, assigned))
}

fn withdrawn_rules<'a>(
    difference: &PersonalDifference<'a>,
    harness: &Name,
) -> Vec<&'a AssignedVersion> {
    project::ordered(difference.withdrawn(harness, EntryKind::RULE))
}
