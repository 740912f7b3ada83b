//! The third step of a sync: computing the files and config keys that each layer should have. This
//! module does no I/O.

mod personal;
mod shared;

use super::approval::approved_servers;
use std::collections::BTreeMap;

use super::plan::States;
use super::resolve::Resolved;
use super::{Inputs, Layer};
use crate::Result;
use crate::model::{EntryKey, Name};
use crate::projection::{Committed, Gap, Loading, Ownership, Projection, ProjectionOptions};
use shared::{SharedLayer, user_layer};

pub(crate) use personal::personal_layer;
pub(crate) use shared::shared_layer;

/// The projection of each layer. The committed layer takes only a [`SharedLayer`], so nothing
/// personal can be committed.
#[derive(Default)]
pub(crate) struct Layers {
    org: SharedLayer,
    /// The personal layer or, for `--user`, the user's folders.
    own: Projection,
    /// An empty projection, which removes the output of a layer that is no longer in use.
    nothing: Projection,
}

#[tracing::instrument(level = "debug", skip_all)]
pub(crate) fn project(inputs: &Inputs, resolved: &Resolved<'_>) -> Result<Layers> {
    let approved = approved_servers(inputs, resolved.org.entries());
    let cx = inputs.context(&inputs.blobs, &approved);
    if inputs.user {
        return Ok(Layers {
            own: user_layer(resolved.for_person(), cx)?,
            ..Layers::default()
        });
    }
    let frozen = inputs.frozen_lock();
    let locked = frozen.map_or(&[][..], |lock| &lock.entries);
    let options = ProjectionOptions {
        document: inputs.document,
        skill_index: inputs.settings.skill_index.clone(),
        guide: inputs.settings.guide && frozen.is_none(),
        hook: inputs.settings.hook,
    };
    let org = shared_layer(&resolved.org, locked, &options, cx)?;
    let committed = Committed {
        layer: &org,
        locked,
        written: frozen.map_or(&[], |lock| &lock.written),
        keeps_document: inputs.frozen || inputs.document != Ownership::Ours,
    };
    let own = personal_layer(resolved, committed, cx)?;
    Ok(Layers {
        org,
        own,
        nothing: Projection::default(),
    })
}

impl Layers {
    /// Returns each layer that the sync manages, with its projection. The layer that holds the
    /// project's main lockfile comes first.
    pub(crate) fn each(&self, inputs: &Inputs) -> Vec<(Layer, &Projection)> {
        match (inputs.user, inputs.facts.overlay, inputs.frozen) {
            (true, ..) => vec![(Layer::User, &self.own)],
            (_, false, _) => {
                vec![
                    (Layer::Shared, &self.org),
                    (Layer::Overlay, &self.nothing),
                    (Layer::Personal, &self.own),
                ]
            }
            (_, true, false) => {
                vec![
                    (Layer::Overlay, &self.org),
                    (Layer::Shared, &self.nothing),
                    (Layer::Personal, &self.own),
                ]
            }
            (_, true, true) => vec![(Layer::Overlay, &self.org), (Layer::Personal, &self.own)],
        }
    }

    /// Pairs each layer's projection with what its lockfile and intent file record.
    pub(crate) fn states<'a>(&'a self, inputs: &'a Inputs) -> Vec<States<'a>> {
        let states = |(layer, projection): (Layer, &'a Projection)| {
            let on_disk = &inputs.lockfiles.by_layer[&layer];
            let intended = on_disk
                .intent
                .as_ref()
                .map_or(&[][..], |intent| &intent.written);
            States {
                layer,
                wanted: &projection.wanted,
                written: &on_disk.lockfile.written,
                intended,
            }
        };
        self.each(inputs).into_iter().map(states).collect()
    }

    /// How each harness gets each scoped rule. A person's own version replaces the org's.
    pub(crate) fn loadings(&self) -> BTreeMap<(Name, EntryKey), Loading> {
        let mut loadings = self.org.loadings.clone();
        loadings.extend(self.own.loadings.clone());
        loadings
    }

    pub(crate) fn gaps(&self) -> Vec<Gap> {
        self.org
            .gaps
            .iter()
            .chain(&self.own.gaps)
            .cloned()
            .collect()
    }
}
