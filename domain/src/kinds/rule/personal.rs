//! One person's rules: beside the committed ones, or in a document that takes their place.

use std::collections::{BTreeMap, BTreeSet};

use super::project;
use crate::document::{Block, Layout, Marker, Part};
use crate::harness::{Harness, Inexpressible, Output};
use crate::model::{AssignedVersion, EntryKey, EntryKind, Name};
use crate::projection::{Builder, GapKind, OutputGroup, PersonalDifference, Wanted};
use crate::{Result, document, text};

pub(crate) fn project(
    builder: &mut Builder<'_>,
    difference: &PersonalDifference<'_>,
) -> Result<()> {
    added_rules(builder, difference)?;
    let files = builder
        .cx
        .enabled
        .iter()
        .filter_map(|harness| harness.declaration().override_file());
    BTreeSet::from_iter(files)
        .into_iter()
        .try_for_each(|file| override_document(builder, difference, file))
}

/// For the harnesses that read personal rules beside the committed ones.
fn added_rules(builder: &mut Builder<'_>, difference: &PersonalDifference<'_>) -> Result<()> {
    let cx = builder.cx;
    let common = project::common(&difference.added, cx.enabled);
    let path = document::personal_path();
    let text = (!common.is_empty())
        .then(|| Ok(Layout::of(project::parts(&common, cx.blobs)?).render(Marker::Copy)))
        .transpose()?;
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
        let added = project::ordered(difference.added.of_kind(harness.id(), EntryKind::RULE));
        let own: Vec<&AssignedVersion> = added
            .iter()
            .copied()
            .filter(|assigned| !common.iter().any(|other| other.same_content(assigned)))
            .collect();
        let withdrawn = withdrawn_rules(difference, harness.id());
        let notices = withdrawn
            .iter()
            .map(|assigned| notice(builder, difference, assigned, &[harness], false))
            .collect::<Result<Vec<_>>>()?;
        let mut parts = project::parts(&own, cx.blobs)?;
        parts.extend(notices.iter().map(|notice| Part::plain(notice)));
        let placement = project::ask(
            builder,
            harness,
            text.as_deref().map(|text| (&path, text)),
            &parts,
        );
        let placed = builder.place(&OutputGroup::Rules(harness.id().clone()), placement);
        report(builder, harness, &added, &withdrawn, &placed);
    }
    Ok(())
}

/// For the harnesses that read `file` in place of AGENTS.md.
fn override_document(
    builder: &mut Builder<'_>,
    difference: &PersonalDifference<'_>,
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
            .flat_map(|harness| difference.added.of_kind(harness.id(), EntryKind::RULE)),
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
            // A rule that one reader must still follow stays, and the other is told.
            kept.retain(|assigned| {
                if withdrawn
                    .get(assigned.key())
                    .is_some_and(|(_, from)| from.len() == readers.len())
                {
                    withdrawn.remove(assigned.key()).is_none()
                } else {
                    true
                }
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
        None => hand_written(builder, difference, &readers),
    };
    let notices = withdrawn.values().map(|(assigned, from)| {
        notice(
            builder,
            difference,
            assigned,
            from,
            from.len() < readers.len(),
        )
    });
    let notices = notices.collect::<Result<Vec<_>>>()?;
    let mut parts = project::parts(&added, cx.blobs)?;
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
        report(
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
                    format!("it reads {file}, the only route to another harness"),
                );
            }
        }
    }
    Ok(())
}

/// The text that the override file would hide, and so must repeat.
fn hand_written(
    builder: &Builder<'_>,
    difference: &PersonalDifference<'_>,
    readers: &[&Harness],
) -> Result<String, Inexpressible> {
    let agents = document::path();
    let fallbacks = readers
        .iter()
        .flat_map(|harness| harness.declaration().fallback_documents)
        .copied();
    let mut candidates = difference
        .committed
        .keeps_document
        .then_some(agents.as_str())
        .into_iter()
        .chain(fallbacks);
    match candidates.find_map(|path| Some((path, builder.cx.facts.file(path)?))) {
        None => Ok(String::new()),
        Some((path, file)) => match &file.text {
            Some(text) => Ok(document::without_markers(text)),
            None => Err(format!(
                "its route would hide {path}, which cannot be read and so cannot be repeated"
            )
            .into()),
        },
    }
}

fn report(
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

/// Tells a harness that still reads a committed rule not to follow it.
fn notice(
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
    let fate = if harnesses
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
        "{only}The project's rule `{name}`, {called}, {fate}.\n"
    ))
}

fn withdrawn_rules<'a>(
    difference: &PersonalDifference<'a>,
    harness: &Name,
) -> Vec<&'a AssignedVersion> {
    project::ordered(difference.withdrawn(harness, EntryKind::RULE))
}
