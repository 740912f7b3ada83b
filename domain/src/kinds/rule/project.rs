//! Projecting the org's rules. Those that every harness gets go in the generated document, and each
//! harness's projector delivers the rest.

use super::repeats;
use super::scope::is_scoped;
use super::scoped::Scoped;
use crate::document::{Block, IndexLine, Layout, Marker, Part};
use crate::formats::Blobs;
use crate::harness::{Harness, Harnesses, Placement, RepoFacts, Rules};
use crate::lookup::LookupSet;
use crate::model::{AssignedVersion, EntryKind, Kind, Name, Reach, RelPath, Version};
use crate::projection::{
    Builder, Effective, InDocument, OutputGroup, Ownership, Placed, ProjectionOptions, Wanted,
};
use crate::{Result, document, text};

/// Whether the generated document goes in AGENTS.md. A sync creates that file only if no harness
/// would then stop reading a fallback document.
fn document_is_generated(ownership: Ownership, known: &Harnesses, facts: &RepoFacts) -> bool {
    let mut fallbacks = known
        .iter()
        .flat_map(|harness| harness.declaration().fallback_documents);
    !facts.overlay
        && match ownership {
            Ownership::Ours => true,
            Ownership::HandWritten => false,
            Ownership::Absent => {
                !fallbacks.any(|path| facts.file(path).is_some_and(|file| !file.ignored))
            }
        }
}

pub(crate) fn project(
    builder: &mut Builder<'_>,
    effective: &Effective<'_>,
    options: &ProjectionOptions,
) -> Result<()> {
    let cx = builder.cx;
    let scoped = Scoped::place(builder, effective, |key| key.name.clone())?;
    let is_in_agents_md = document_is_generated(options.document, cx.known, cx.facts);
    let path = if is_in_agents_md {
        document::path()
    } else {
        document::path_beside()
    };
    // An overlay cannot write the document where git tracks it, and each harness then gets all
    // rules by its own route.
    let is_writable = builder.writable(&path.clone().into()).is_ok();
    let common = if is_writable {
        common(effective, cx.known)
    } else {
        Vec::new()
    };

    let mut layout = layout(&common, effective, cx.known, cx.blobs)?;
    if is_writable {
        layout.index = skill_index_lines(builder, options);
        layout.guide = options.guide && (is_in_agents_md || !has_guide_block(cx.facts));
    }
    let text = write_document(builder, &layout, &path, is_in_agents_md);
    for assigned in &common {
        let size = text::with_lf(part(&assigned.version, cx.blobs)?.text)
            .trim_start_matches(text::BOM)
            .len();
        let appendix = assigned.assignment.reach == Reach::Everywhere;
        builder.put_in_document(
            assigned,
            InDocument {
                appendix,
                position: assigned.assignment.position,
                size,
            },
        );
    }
    if let Some(text) = text.as_deref().filter(|_| is_in_agents_md) {
        repeats::reveal_document(builder, text, &common)?;
    }
    let beside = if is_in_agents_md {
        None
    } else {
        text.as_deref().map(|text| (&path, text))
    };
    deliver_by_own_routes(builder, effective, &scoped, &common, beside)
}

fn has_guide_block(facts: &RepoFacts) -> bool {
    let text = facts
        .files
        .get(&document::path())
        .and_then(|file| file.text.as_deref());
    text.is_some_and(|text| Block::Guide.is_in(text))
}

/// Adds the generated document, unless it would be empty, and returns its text.
fn write_document(
    builder: &mut Builder<'_>,
    layout: &Layout<'_>,
    path: &RelPath,
    is_in_agents_md: bool,
) -> Option<String> {
    if layout.is_empty() {
        return None;
    }
    let text = layout.render(if is_in_agents_md {
        Marker::Importable
    } else {
        Marker::Copy
    });
    builder.push(Wanted::file(
        OutputGroup::Document,
        path.clone().into(),
        text.clone(),
    ));
    builder.note_blocks(layout);
    Some(text)
}

/// Gives each harness the rules that AGENTS.md does not carry. `beside` is the generated document,
/// if it is elsewhere.
fn deliver_by_own_routes(
    builder: &mut Builder<'_>,
    effective: &Effective<'_>,
    scoped: &Scoped,
    common: &[&AssignedVersion],
    beside: Option<(&RelPath, &str)>,
) -> Result<()> {
    let cx = builder.cx;
    let in_document: LookupSet<_> = common.iter().map(|assigned| assigned.key()).collect();
    let own_rules = |harness: &Harness| {
        ordered(
            effective
                .of_kind(harness.id(), EntryKind::RULE)
                .filter(|assigned| !in_document.contains(assigned.key()))
                .filter(|assigned| !scoped.is_delivered(harness, assigned)),
        )
    };
    // What an overlay cannot deliver here is left to the personal layer's routes.
    let (mut unblocked, mut blocked) = (Vec::new(), Vec::new());
    for harness in cx.enabled.iter() {
        // A harness that reads another's rules gets those from wherever the other does.
        let reads_blocked = blocked.iter().any(|other: &&Harness| {
            let mut files = other.declaration().personal_files.iter();
            files.any(|path| {
                harness.also_reads(EntryKind::RULE, &RelPath::fixed(path).into(), cx.facts)
            })
        });
        let is_blocked = reads_blocked
            || cx.facts.overlay && {
                let placement = ask(
                    builder,
                    harness,
                    beside,
                    &scoped.parts(&own_rules(harness), cx.blobs)?,
                );
                builder.check(&OutputGroup::Document, placement).is_err()
            };
        if is_blocked {
            blocked.push(harness);
        } else {
            unblocked.push(harness);
        }
    }

    for harness in unblocked {
        // One personal file may reach several harnesses. If a blocked one needs it, this one must
        // not get the same rules by its own route too.
        let file = harness.declaration().override_file();
        let sharing: Vec<_> = blocked
            .iter()
            .filter(|other| file.is_some() && other.declaration().override_file() == file)
            .collect();
        let mut own = own_rules(harness);
        own.retain(|assigned| {
            !sharing
                .iter()
                .any(|other| effective.gives(other.id(), assigned))
        });
        let (common, beside) = if sharing.is_empty() {
            (common, beside)
        } else {
            (&[][..], None)
        };

        let (mut in_file, mut beside) = (common, beside);
        if beside.is_none()
            || !common.is_empty()
                && common
                    .iter()
                    .all(|rule| builder.take_from_another(harness, rule))
        {
            let arrived = if beside.is_none() {
                harness.reads_document(cx.facts)
            } else {
                Ok(())
            };
            for assigned in common {
                builder.deliver(assigned, harness.id(), arrived.clone());
            }
            (in_file, beside) = (&[], None);
        }
        drop_taken(builder, harness, &mut own);
        let placement = ask(builder, harness, beside, &scoped.parts(&own, cx.blobs)?);
        let rules = [in_file, &own].concat();
        let placed = place_rules(builder, harness, placement, &rules);
        for assigned in rules {
            builder.deliver(assigned, harness.id(), placed.clone());
        }
    }
    Ok(())
}

/// Takes out of `rules`, and records as delivered, those that the harness reads in another's file.
pub(super) fn drop_taken(
    builder: &mut Builder<'_>,
    harness: &Harness,
    rules: &mut Vec<&AssignedVersion>,
) {
    rules.retain(|assigned| {
        let is_taken = builder.take_from_another(harness, assigned);
        if is_taken {
            builder.deliver(assigned, harness.id(), Ok(()));
        }
        !is_taken
    });
}

/// Adds the output that gives a harness these rules.
pub(super) fn place_rules(
    builder: &mut Builder<'_>,
    harness: &Harness,
    placement: Placement,
    rules: &[&AssignedVersion],
) -> Placed {
    let outputs = placement?;
    let path = builder.first_path(&outputs);
    builder.place(&OutputGroup::Rules(harness.id().clone()), Ok(outputs))?;
    for assigned in rules {
        builder.note_copy(harness, assigned, path.clone());
    }
    Ok(())
}

/// Asks a harness's projector where rules go. `common` is the path and text of a file with the
/// rules that every harness gets, and `own` has the rules for this harness alone.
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
        (Some((_, common)), _) => {
            Layout::of([&[Part::plain(common)], own].concat()).render(Marker::None)
        }
    };
    let rules = Rules {
        text: &text,
        common_file: common.map(|(path, _)| path),
        own_text: own_text.as_deref(),
    };
    harness.rules(&rules, builder.scope, builder.cx.facts)
}

/// The rules that every harness gets for every file, in order.
pub(crate) fn common<'a>(
    effective: &Effective<'a>,
    harnesses: &Harnesses,
) -> Vec<&'a AssignedVersion> {
    let candidates = harnesses
        .iter()
        .take(1)
        .flat_map(|first| effective.of_kind(first.id(), EntryKind::RULE));
    ordered(candidates.filter(|assigned| {
        !is_scoped(assigned)
            && harnesses
                .iter()
                .all(|harness| effective.gives(harness.id(), assigned))
    }))
}

pub(crate) fn common_layout<'a>(
    effective: &Effective<'_>,
    harnesses: &Harnesses,
    blobs: &'a Blobs,
) -> Result<Layout<'a>> {
    layout(&common(effective, harnesses), effective, harnesses, blobs)
}

/// Lays out the rules, with the org-wide ones in the org's block. A rule is labelled as enforced
/// only if it is enforced for every harness that gets it.
pub(crate) fn layout<'a>(
    rules: &[&AssignedVersion],
    effective: &Effective<'_>,
    harnesses: &Harnesses,
    blobs: &'a Blobs,
) -> Result<Layout<'a>> {
    let mut layout = Layout::default();
    for assigned in rules {
        let enforced = harnesses
            .iter()
            .filter_map(|h| effective.get(h.id(), assigned.key()))
            .all(|assigned| assigned.assignment.terms.enforced);
        let part = Part {
            enforced,
            ..part(&assigned.version, blobs)?
        };
        match assigned.assignment.reach {
            Reach::Everywhere => layout.org.push(part),
            Reach::Project(_) => layout.project.push(part),
        }
    }
    Ok(layout)
}

pub(crate) fn ordered<'a>(
    rules: impl Iterator<Item = &'a AssignedVersion>,
) -> Vec<&'a AssignedVersion> {
    let mut rules: Vec<&AssignedVersion> = rules.collect();
    rules.sort_by_cached_key(|assigned| (assigned.rule_order(), assigned.key()));
    rules
}

pub(crate) fn part<'a>(version: &Version, blobs: &'a Blobs) -> Result<Part<'a>> {
    Ok(Part {
        text: blobs.main_text(Kind::Rule, &version.content)?,
        abuts_next: version.content.abuts_next,
        enforced: false,
    })
}

/// The skills that the document lists, for the harnesses that ask for that.
fn skill_index_lines(builder: &Builder<'_>, options: &ProjectionOptions) -> Vec<IndexLine> {
    let is_asked_for = |harnesses: &[Name]| {
        harnesses
            .iter()
            .any(|harness| options.skill_index.contains(harness))
    };
    builder
        .skill_index
        .iter()
        .filter(|(_, harnesses)| is_asked_for(harnesses))
        .map(|(line, _)| line.clone())
        .collect()
}
