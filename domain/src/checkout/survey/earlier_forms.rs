//! Files that an earlier release rendered in another way. They stay fresh until their content next changes.

use std::collections::BTreeSet;

use super::Inputs;
use super::layers::Layers;
use crate::checkout::Checkout;
use crate::document;
use crate::harness::AgentFiles;
use crate::model::Kind;
use crate::plan::{Disk, Drift, Node, Plan, Step};
use crate::projection::{Body, Holder, Spot};
use crate::record::Locked;

impl Checkout {
    pub(super) fn earlier_forms(&self, layers: &Layers, inputs: &Inputs, plan: &Plan, disk: &Disk) -> BTreeSet<Spot> {
        // A personal document repeats the org's rules, so the versions of every layer count.
        let has_same_versions = |is_its: &dyn Fn(&Locked) -> bool| {
            layers.each(inputs).into_iter().all(|(layer, projection)| {
                let own = |entries: &[Locked]| {
                    entries.iter().filter(|locked| is_its(locked)).cloned().collect::<BTreeSet<_>>()
                };
                own(&inputs.ledger.books[&layer].record.entries) == own(&projection.entries)
            })
        };
        let is_earlier_form = |step: &&Step| match &step.holder {
            Holder::Document | Holder::Rules(_) => {
                has_same_versions(&|locked| locked.key.kind == Kind::Rule)
                    && self
                        .texts_of(step, inputs, disk)
                        .is_some_and(|(old, new)| document::differ_in_spacing_only(&old, new))
            }
            Holder::Entry(key) if key.kind == Kind::Agent => {
                has_same_versions(&|locked| locked.key == *key)
                    && self
                        .texts_of(step, inputs, disk)
                        .is_some_and(|(old, new)| self.is_same_agent(step, &old, new, inputs))
            }
            _ => false,
        };
        let outdated = plan.steps.iter().filter(|step| step.drift == Drift::OutOfDate);
        outdated.filter(is_earlier_form).map(|step| step.spot.clone()).collect()
    }

    /// What a step's spot holds and what it should, if it holds just what its record says.
    fn texts_of<'a>(&self, step: &'a Step, inputs: &Inputs, disk: &Disk) -> Option<(String, &'a str)> {
        let Node::File { print, .. } = disk.node(&step.spot) else { return None };
        let record = Some(&inputs.ledger.books[&step.layer].record).filter(|record| !record.merged)?;
        record.written.iter().find(|written| written.spot == step.spot && written.print.matches(&print))?;
        let new = match &step.wanted.as_ref()?.body {
            Body::Bytes(bytes) => std::str::from_utf8(bytes).ok()?,
            Body::Value(value) => value.as_str()?,
            _ => return None,
        };
        Some((self.text_at(&step.spot, disk)?, new))
    }

    fn is_same_agent(&self, step: &Step, earlier: &str, current: &str, inputs: &Inputs) -> bool {
        // A committed file must be judged the same way in every clone, so only committed configs count.
        let config = |config: &crate::harness::ConfigFile| {
            let is_shared =
                config.address.in_project().and_then(|path| inputs.facts.file(path)).is_some_and(|file| !file.ignored);
            if is_shared { self.config_data(config) } else { serde_json::Value::Null }
        };
        let files = AgentFiles { earlier, current, config: &config };
        self.harnesses.iter().any(|harness| {
            let folders = harness.declaration().agents.into_iter().flat_map(|agents| [agents.project, agents.user]);
            let mut folders = folders.map(|folder| self.machine.homes.place(&folder));
            folders.any(|folder| step.spot.place.below(&folder).is_some()) && harness.is_same_agent(&files)
        })
    }
}
