//! Comparing three states: what is wanted, what was last written, and what is on disk. Everything here is pure.

use std::collections::{BTreeMap, BTreeSet};

use super::decide::{Decision, Slot};
use super::{Cause, Conflict, Disk, decide};
use crate::harness::Place;
use crate::model::{Digest, Fingerprint};
use crate::projection::{Body, Holder, Spot, Wanted, Written};

/// Output that is recorded together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Layer {
    Shared,
    /// The org's config, kept out of git.
    Overlay,
    Personal,
    /// The user's own folders.
    User,
}

/// Two of the three states, for one layer.
#[derive(Clone, Copy)]
pub(crate) struct States<'a> {
    pub(crate) layer: Layer,
    pub(crate) wanted: &'a [Wanted],
    pub(crate) written: &'a [Written],
    /// What an interrupted sync set out to write. It is ours where the disk shows that it got that far.
    pub(crate) intended: &'a [Written],
}

/// Content that is ours although no record says so, by the real place that holds it.
pub(crate) type Recognized = BTreeSet<(Spot, Fingerprint)>;

/// What a plan takes into account beside the three states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exceptions {
    pub(crate) recognized: Recognized,
    /// Edits by hand are overwritten.
    pub(crate) force: bool,
    /// Spots that hold what is wanted in the form that an earlier release gave it.
    pub(crate) earlier_forms: BTreeSet<Spot>,
    /// Spots that are forgotten, and not removed, once they are no longer wanted.
    pub(crate) spared: BTreeSet<Spot>,
    /// Holders that are left as they are, and stay recorded as they were.
    pub(crate) held: BTreeSet<Holder>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    pub steps: Vec<Step>,
    pub conflicts: Vec<Conflict>,
    /// How many spots already hold what is wanted.
    pub fresh: usize,
    /// What each layer will have written once the steps are taken.
    pub(crate) written: BTreeMap<Layer, Vec<Written>>,
    pub(crate) skipped: BTreeSet<(Layer, Holder)>,
    /// The real places of what is recorded, no longer wanted, and gone already.
    pub(crate) gone: Vec<Place>,
    /// The spots that were spared just now.
    pub(crate) spared: Vec<Spot>,
    /// The files behind links that already held what is wanted, and so were there before us.
    pub(crate) found: Vec<Place>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    pub layer: Layer,
    pub holder: Holder,
    pub spot: Spot,
    pub drift: Drift,
    /// Where the spot's links lead.
    pub(crate) real: Place,
    /// `None` removes it.
    pub(crate) wanted: Option<Wanted>,
}

/// Why a spot needs a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Drift {
    /// Assigned, and never written here.
    New,
    /// Written, and gone since.
    Missing,
    /// The library has moved on.
    OutOfDate,
    NoLongerAssigned,
    ExecBit,
    /// Changed by hand, and `--force` discards that.
    Edited,
}

impl Layer {
    /// Whether its output lies in the project, and must stay out of git.
    pub(crate) fn is_ignored(self) -> bool {
        matches!(self, Self::Overlay | Self::Personal)
    }
}

impl<'a> States<'a> {
    pub(crate) fn spots(&self) -> impl Iterator<Item = &'a Spot> + use<'a> {
        let written = self.written.iter().chain(self.intended).map(|written| &written.spot);
        self.wanted.iter().map(|wanted| &wanted.spot).chain(written)
    }
}

impl Plan {
    pub(crate) fn make(states: &[States<'_>], disk: &Disk, exceptions: &Exceptions) -> Self {
        let slots = decide::gather(states, disk);
        let mut decisions: Vec<Decision> = slots.iter().map(|slot| slot.decide(exceptions)).collect();
        decide::clear_obstructions(&slots, &mut decisions);

        let mut plan = Self::default();
        for states in states {
            plan.skipped.extend(exceptions.held.iter().map(|holder| (states.layer, holder.clone())));
        }
        for (slot, decision) in slots.iter().zip(&decisions) {
            if let Decision::Refuse(cause) = decision {
                plan.refuse(slot, cause);
            }
        }
        for (slot, decision) in slots.iter().zip(decisions) {
            plan.settle(slot, decision);
        }
        plan
    }

    pub(crate) fn ignored_writes(&self) -> impl Iterator<Item = &Step> {
        self.steps.iter().filter(|step| step.layer.is_ignored() && !step.removes())
    }

    fn refuse(&mut self, slot: &Slot<'_>, cause: &Cause) {
        let mut named = BTreeSet::new();
        for (layer, holder, spot) in slot.holders() {
            self.skipped.insert((layer, holder.clone()));
            if named.insert(holder) {
                let holder = holder.clone();
                let spot = spot.clone();
                let real = slot.real.clone();
                self.conflicts.push(Conflict { layer, holder, spot, cause: cause.clone(), real, found: slot.print() });
            }
        }
    }

    /// What is left as it is stays recorded as it was.
    fn keep_records(&mut self, slot: &Slot<'_>) {
        for (layer, written) in &slot.written {
            self.written.entry(*layer).or_default().push((*written).clone());
        }
    }

    fn settle(&mut self, slot: &Slot<'_>, decision: Decision) {
        let is_skipped = |(layer, holder, _): (Layer, &Holder, _)| self.skipped.contains(&(layer, holder.clone()));
        if !self.skipped.is_empty() && slot.holders().any(is_skipped) {
            return self.keep_records(slot);
        }
        let Some((layer, holder, spot)) = slot.holders().next() else { return };
        match decision {
            Decision::Forget if slot.print().is_none() => return self.gone.push(slot.real.clone()),
            Decision::Forget | Decision::Refuse(_) => return,
            Decision::Spare => return self.spared.push(spot.clone()),
            Decision::KeepEarlierForm => {
                self.fresh += 1;
                return self.keep_records(slot);
            }
            Decision::Keep => {
                self.fresh += 1;
                if !slot.is_recorded && slot.holders().all(|(_, _, spot)| spot.is_file() && spot.place != *slot.real) {
                    self.found.extend(slot.holders().map(|(_, _, spot)| spot.place.clone()));
                }
            }
            Decision::Change(drift) => {
                let wanted = slot.wanted.first().map(|(_, wanted)| (*wanted).clone());
                self.steps.push(Step {
                    layer,
                    holder: holder.clone(),
                    spot: spot.clone(),
                    drift,
                    real: slot.real.clone(),
                    wanted,
                });
            }
        }
        for (layer, Wanted { holder, spot, print, executable, .. }) in &slot.wanted {
            let written =
                Written { holder: holder.clone(), spot: spot.clone(), print: *print, executable: *executable };
            self.written.entry(*layer).or_default().push(written);
        }
    }
}

impl Step {
    /// The content that it needs from the library.
    pub(crate) fn stored_content(&self) -> Option<Digest> {
        let wanted =
            self.wanted.as_ref().filter(|wanted| wanted.body == Body::Stored && self.drift != Drift::ExecBit)?;
        Some(wanted.print.exact)
    }

    /// The spot with its links followed.
    pub fn real_spot(&self) -> Spot {
        Spot { place: self.real.clone(), ..self.spot.clone() }
    }

    pub fn removes(&self) -> bool {
        self.wanted.is_none()
    }
}

impl Drift {
    pub(crate) fn phrase(self) -> &'static str {
        match self {
            Self::New | Self::Missing => "missing",
            Self::OutOfDate => "out of date",
            Self::NoLongerAssigned => "no longer assigned",
            Self::ExecBit => "wrong exec bit",
            Self::Edited => "edited",
        }
    }
}
