//! Which layers a sync writes, and what each one's record becomes.

use std::collections::BTreeMap;

use super::Inputs;
use crate::Result;
use crate::checkout::Checkout;
use crate::checkout::configs::Scaffolds;
use crate::plan::{Layer, Plan, States};
use crate::projection::{self, Committed, Context, Gap, Ownership, Projection, SharedLayer, Wishes};
use crate::record::{FOUND, Record};

/// What is wanted of each layer. Only a [`SharedLayer`] can reach the one that is committed.
#[derive(Default)]
pub(in crate::checkout) struct Layers {
    org: SharedLayer,
    /// The personal layer or, for `--user`, the user's folders.
    own: Projection,
    nothing: Projection,
}

impl Checkout {
    pub(in crate::checkout) fn layers(&self, inputs: &Inputs) -> Result<Layers> {
        let Inputs { snapshot, settings, facts, blobs, .. } = inputs;
        let cx = Context { known: &self.harnesses, enabled: &inputs.enabled, surface: inputs.surface, facts, blobs };
        if inputs.user {
            return Ok(Layers { own: projection::user_layer(snapshot.rows(), cx)?, ..Layers::default() });
        }
        let frozen = inputs.frozen.then(|| &inputs.ledger.books[&Layer::Shared].record);
        let wishes = Wishes {
            document: inputs.document,
            skill_index: settings.skill_index.clone(),
            guide: settings.guide && frozen.is_none(),
            hook: settings.hook,
        };
        let org = projection::shared_layer(&snapshot.org, frozen.map_or(&[], |lock| &lock.entries), &wishes, cx)?;
        let committed =
            Committed { layer: &org, frozen, keeps_document: inputs.frozen || inputs.document != Ownership::Ours };
        let personal = snapshot.personal.as_ref().map_or(&[][..], |personal| &personal.rows);
        let own = projection::personal_layer(&snapshot.org, personal, committed, cx)?;
        Ok(Layers { org, own, nothing: Projection::default() })
    }
}

impl Layers {
    /// Each layer that the sync looks after, with what is wanted of it.
    pub(in crate::checkout) fn each(&self, inputs: &Inputs) -> Vec<(Layer, &Projection)> {
        match (inputs.user, inputs.facts.overlay, inputs.frozen) {
            (true, ..) => vec![(Layer::User, &self.own)],
            (_, false, _) => {
                vec![(Layer::Shared, &self.org), (Layer::Overlay, &self.nothing), (Layer::Personal, &self.own)]
            }
            (_, true, false) => {
                vec![(Layer::Overlay, &self.org), (Layer::Shared, &self.nothing), (Layer::Personal, &self.own)]
            }
            (_, true, true) => vec![(Layer::Overlay, &self.org), (Layer::Personal, &self.own)],
        }
    }

    pub(in crate::checkout) fn states<'a>(&'a self, inputs: &'a Inputs) -> Vec<States<'a>> {
        let states = |(layer, projection): (Layer, &'a Projection)| {
            let book = &inputs.ledger.books[&layer];
            let intended = book.intent.as_ref().map_or(&[][..], |intent| &intent.written);
            States { layer, wanted: &projection.wanted, written: &book.record.written, intended }
        };
        self.each(inputs).into_iter().map(states).collect()
    }

    pub(super) fn gaps(&self) -> Vec<Gap> {
        self.org.gaps.iter().chain(&self.own.gaps).cloned().collect()
    }

    pub(super) fn records(
        &self,
        inputs: &Inputs,
        plan: &Plan,
        mut scaffolds: Scaffolds,
    ) -> BTreeMap<Layer, Option<(Record, String)>> {
        for place in &plan.found {
            scaffolds.entry(place.clone()).or_default().insert(FOUND.to_owned());
        }
        let next = |(index, (layer, projection)): (usize, (Layer, &Projection))| {
            let book = &inputs.ledger.books[&layer];
            let mut record = book.next(layer, projection, plan);
            record.library_id.clone_from(&inputs.snapshot.library_id);
            record.harnesses = inputs.enabled.ids();
            for place in record.written.iter().map(|written| &written.spot.place) {
                record
                    .scaffolds
                    .extend(scaffolds.get(place).into_iter().flatten().map(|what| (place.clone(), what.clone())));
            }
            // The first layer's record is the project's lock, which also says which library and harnesses it has.
            let is_lock = index == 0 && inputs.project.is_some() && !inputs.frozen;
            let text = (is_lock || !record.written.is_empty()).then(|| book.text_of(&record));
            (layer, text.map(|text| (record, text)))
        };
        self.each(inputs).into_iter().enumerate().map(next).collect()
    }
}
