//! The personal layer, which makes up the difference between what the project delivers and what one
//! person should get.

use std::collections::BTreeMap;

use crate::harness::Scope;
use crate::model::Owner;
use crate::projection::{Builder, Committed, Context, OutputGroup, PersonalDifference, Projection};
use crate::sync::resolve::Resolved;
use crate::{Result, kinds};

/// Projects what one person gets in addition to, or instead of, the committed output.
pub(crate) fn personal_layer(
    resolved: &Resolved<'_>,
    committed: Committed<'_>,
    cx: Context<'_>,
) -> Result<Projection> {
    let mut builder = Builder::new(cx, Scope::Personal);
    reveal_document(&mut builder, committed.layer);
    if resolved.has_personal() || cx.facts.overlay {
        let difference = difference(resolved, committed, cx);
        for kind in kinds::in_projection_order() {
            kind.project_personal(&mut builder, &difference)?;
        }
        kinds::runtime::finish(&mut builder);
    }
    Ok(builder.finish())
}

/// Works out which of the person's effective entries the committed output does not deliver.
fn difference<'a>(
    resolved: &'a Resolved<'a>,
    committed: Committed<'a>,
    cx: Context<'_>,
) -> PersonalDifference<'a> {
    let mut held = BTreeMap::new();
    for locked in committed.layer.entries.iter().chain(committed.locked) {
        held.extend(
            locked
                .harnesses
                .iter()
                .map(|harness| ((harness, &locked.key), locked.version)),
        );
    }
    let (org, mine) = (resolved.org.entries(), resolved.for_person());
    let enabled = cx.enabled.ids();
    let mut added = mine.clone();
    added.retain(|harness, assigned| {
        let is_held = assigned.entry.id.owner == Owner::Org
            && held.get(&(harness, assigned.key())) == Some(&assigned.version.number);
        // If an overlay could not deliver an org entry, only rules have a second route in the
        // personal layer.
        let has_second_route = assigned.key().entry_kind().is_ordered()
            && cx.facts.overlay
            && enabled.contains(harness);
        !is_held && (has_second_route || !org.gives(harness, assigned))
    });
    PersonalDifference {
        committed,
        held,
        org,
        mine,
        added,
    }
}

/// Adds the output that makes a harness read AGENTS.md when an ignored file hides it. The shared
/// layer cannot do this, because it does not see ignored files.
fn reveal_document(builder: &mut Builder<'_>, shared: &Projection) {
    let cx = builder.cx;
    if !cx.facts.files.values().any(|file| file.ignored) {
        return;
    }
    let Some(text) = shared.document() else {
        return;
    };
    for harness in cx.enabled.iter() {
        if harness.reveal_document(text, &cx.facts.shared()).is_empty() {
            let _ = builder.place(
                &OutputGroup::Document,
                Ok(harness.reveal_document(text, cx.facts)),
            );
        }
    }
}
