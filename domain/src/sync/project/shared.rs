//! Projects the layers that stand alone: the org's in a project, and a person's in their own
//! folders.

use std::borrow::Cow;
use std::collections::BTreeSet;

use crate::harness::{Load, Scope};
use crate::model::EntryKind;
use crate::projection::{
    Builder, Context, Effective, GapKind, LockedEntry, OutputGroup, Projection, ProjectionOptions,
};
use crate::sync::resolve::OrgEffective;
use crate::{Result, kinds};

/// Output that is safe to commit. Only [`shared_layer`] makes one, from the org's entries alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SharedLayer(Projection);

impl std::ops::Deref for SharedLayer {
    type Target = Projection;

    fn deref(&self) -> &Projection {
        &self.0
    }
}

/// Projects what the org's config adds to `committed`, which stays as it is.
/// It sees no ignored file and nothing of the machine, so everyone gets the same bytes.
pub(crate) fn shared_layer(
    org: &OrgEffective<'_>,
    committed: &[LockedEntry],
    options: &ProjectionOptions,
    cx: Context<'_>,
) -> Result<SharedLayer> {
    let facts = cx.facts.shared();
    let mut builder = Builder::new(
        Context {
            facts: &facts,
            ..cx
        },
        Scope::Shared,
    );
    let mut effective = Cow::Borrowed(org.entries());
    if !committed.is_empty() {
        leave_committed(&mut builder, effective.to_mut(), committed);
    }
    project_whole_layer(&mut builder, &effective, options)?;
    Ok(SharedLayer(builder.finish()))
}

/// Projects the entries that apply everywhere into the user's own folders.
pub(crate) fn user_layer(effective: &Effective<'_>, cx: Context<'_>) -> Result<Projection> {
    let mut builder = Builder::new(cx, Scope::User);
    project_whole_layer(&mut builder, effective, &ProjectionOptions::default())?;
    Ok(builder.finish())
}

fn project_whole_layer(
    builder: &mut Builder<'_>,
    effective: &Effective<'_>,
    options: &ProjectionOptions,
) -> Result<()> {
    for kind in kinds::in_projection_order() {
        if builder.scope != Scope::User || kind.properties().is_in_user_folders {
            kind.project(builder, effective, options)?;
        }
    }
    kinds::runtime::finish(builder);
    let document_bytes = builder.document_bytes();
    for harness in builder.cx.enabled.iter() {
        let load = Load {
            skills: effective.of_kind(harness.id(), EntryKind::SKILL).count(),
            document_bytes,
        };
        let group = OutputGroup::Settings(harness.id().clone());
        // A setting whose file is tracked is left to the project, and `doctor` reports what that
        // costs.
        let _ = builder.place(&group, Ok(harness.settings(&load, builder.scope)));
        if options.hook {
            let _ = builder.place(&group, harness.start_hook(kinds::runtime::START_COMMAND));
        }
    }
    Ok(())
}

/// Takes out the entries that are committed already, and reports where the committed ones are not
/// what should apply.
fn leave_committed(
    builder: &mut Builder<'_>,
    effective: &mut Effective<'_>,
    committed: &[LockedEntry],
) {
    let mut already_committed = BTreeSet::new();
    for locked in committed {
        for harness in &locked.harnesses {
            already_committed.insert((harness, &locked.key));
            match effective.get(harness, &locked.key) {
                None => {
                    let reason = format!(
                        "it is committed, and does not apply to the {} surface",
                        builder.cx.surface
                    );
                    builder.gap(GapKind::Leak, &locked.key, harness, reason);
                }
                // The personal layer's routes can say that one version of a rule replaces another.
                Some(assigned)
                    if assigned.version.number != locked.version
                        && !locked.key.entry_kind().is_ordered() =>
                {
                    let reason = format!(
                        "v{} is committed in its place, and an overlay changes no tracked file",
                        locked.version
                    );
                    builder.gap(GapKind::Unprojected, &locked.key, harness, reason);
                }
                Some(_) => {}
            }
        }
    }
    effective.retain(|harness, assigned| !already_committed.contains(&(harness, assigned.key())));
}
