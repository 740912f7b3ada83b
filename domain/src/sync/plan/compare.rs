//! Comparing three states: what is wanted, what was last written, and what is on disk. Everything
//! here is pure.

use std::collections::{BTreeMap, BTreeSet};

use super::decide::{Decision, DestinationState};
use super::{Cause, Conflict, Disk, decide};
use crate::harness::FilePath;
use crate::model::{Digest, Fingerprint};
use crate::projection::{Body, Destination, OutputGroup, Wanted, Written};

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
    /// What an interrupted sync set out to write. It is ours where the disk shows that it got that
    /// far.
    pub(crate) intended: &'a [Written],
}

/// Content that is ours although no record says so, by the real place that holds it.
pub(crate) type Recognized = BTreeSet<(Destination, Fingerprint)>;

/// What a plan takes into account beside the three states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exceptions {
    pub(crate) recognized: Recognized,
    /// Edits by hand are overwritten.
    pub(crate) force: bool,
    /// Spots that hold what is wanted in the form that an earlier release gave it.
    pub(crate) earlier_forms: BTreeSet<Destination>,
    /// Spots that are forgotten, and not removed, once they are no longer wanted.
    pub(crate) spared: BTreeSet<Destination>,
    /// Holders that are left as they are, and stay recorded as they were.
    pub(crate) held: BTreeSet<OutputGroup>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    pub steps: Vec<Step>,
    pub conflicts: Vec<Conflict>,
    /// How many destinations already hold what is wanted.
    pub fresh: usize,
    /// What each layer will have written once the steps are taken.
    pub(crate) written: BTreeMap<Layer, Vec<Written>>,
    pub(crate) skipped: BTreeSet<(Layer, OutputGroup)>,
    /// The real places of what is recorded, no longer wanted, and gone already.
    pub(crate) gone: Vec<FilePath>,
    /// The destinations that were spared just now.
    pub(crate) spared: Vec<Destination>,
    /// The files behind links that already held what is wanted, and so were there before us.
    pub(crate) found: Vec<FilePath>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    pub layer: Layer,
    pub holder: OutputGroup,
    pub spot: Destination,
    pub drift: Drift,
    /// Where the destination's links lead.
    pub(crate) real: FilePath,
    /// `None` removes it.
    pub(crate) wanted: Option<Wanted>,
}

/// Why a destination needs a step.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::IntoStaticStr,
)]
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
    pub(crate) fn destinations(&self) -> impl Iterator<Item = &'a Destination> + use<'a> {
        let written = self
            .written
            .iter()
            .chain(self.intended)
            .map(|written| &written.destination);
        self.wanted.iter().map(|wanted| &wanted.spot).chain(written)
    }
}

impl Plan {
    pub(crate) fn make(states: &[States<'_>], disk: &Disk, exceptions: &Exceptions) -> Self {
        let by_destination = decide::gather(states, disk);
        let mut decisions: Vec<Decision> = by_destination
            .iter()
            .map(|state| state.decide(exceptions))
            .collect();
        decide::clear_obstructions(&by_destination, &mut decisions);

        let mut plan = Self::default();
        for states in states {
            plan.skipped.extend(
                exceptions
                    .held
                    .iter()
                    .map(|group| (states.layer, group.clone())),
            );
        }
        for (state, decision) in by_destination.iter().zip(&decisions) {
            if let Decision::Refuse(cause) = decision {
                plan.refuse(state, cause);
            }
        }
        for (state, decision) in by_destination.iter().zip(decisions) {
            plan.settle(state, decision);
        }
        plan
    }

    pub(crate) fn ignored_writes(&self) -> impl Iterator<Item = &Step> {
        self.steps
            .iter()
            .filter(|step| step.layer.is_ignored() && !step.removes())
    }

    fn refuse(&mut self, state: &DestinationState<'_>, cause: &Cause) {
        let mut named = BTreeSet::new();
        for (layer, group, destination) in state.groups() {
            self.skipped.insert((layer, group.clone()));
            if named.insert(group) {
                let group = group.clone();
                let destination = destination.clone();
                let real = state.real.clone();
                self.conflicts.push(Conflict {
                    layer,
                    holder: group,
                    spot: destination,
                    cause: cause.clone(),
                    real,
                    found: state.fingerprint(),
                });
            }
        }
    }

    /// What is left as it is stays recorded as it was.
    fn keep_records(&mut self, state: &DestinationState<'_>) {
        for (layer, written) in &state.written {
            self.written
                .entry(*layer)
                .or_default()
                .push((*written).clone());
        }
    }

    fn settle(&mut self, state: &DestinationState<'_>, decision: Decision) {
        let is_skipped = |(layer, group, _): (Layer, &OutputGroup, _)| {
            self.skipped.contains(&(layer, group.clone()))
        };
        if !self.skipped.is_empty() && state.groups().any(is_skipped) {
            return self.keep_records(state);
        }
        let Some((layer, group, destination)) = state.groups().next() else {
            return;
        };
        match decision {
            Decision::Forget if state.fingerprint().is_none() => {
                return self.gone.push(state.real.clone());
            }
            Decision::Forget | Decision::Refuse(_) => return,
            Decision::Spare => return self.spared.push(destination.clone()),
            Decision::KeepEarlierForm => {
                self.fresh += 1;
                return self.keep_records(state);
            }
            Decision::Keep => {
                self.fresh += 1;
                if !state.is_recorded
                    && state.groups().all(|(_, _, destination)| {
                        destination.is_file() && destination.place != *state.real
                    })
                {
                    self.found.extend(
                        state
                            .groups()
                            .map(|(_, _, destination)| destination.place.clone()),
                    );
                }
            }
            Decision::Change(drift) => {
                let wanted = state.wanted.first().map(|(_, wanted)| (*wanted).clone());
                self.steps.push(Step {
                    layer,
                    holder: group.clone(),
                    spot: destination.clone(),
                    drift,
                    real: state.real.clone(),
                    wanted,
                });
            }
        }
        for (
            layer,
            Wanted {
                holder: group,
                spot: destination,
                print: fingerprint,
                executable,
                ..
            },
        ) in &state.wanted
        {
            let written = Written {
                group: group.clone(),
                destination: destination.clone(),
                fingerprint: *fingerprint,
                executable: *executable,
            };
            self.written.entry(*layer).or_default().push(written);
        }
    }
}

impl Step {
    /// The content that it needs from the library.
    pub(crate) fn stored_content(&self) -> Option<Digest> {
        let wanted = self
            .wanted
            .as_ref()
            .filter(|wanted| wanted.body == Body::Stored && self.drift != Drift::ExecBit)?;
        Some(wanted.print.exact)
    }

    /// The destination with its links followed.
    pub fn real_spot(&self) -> Destination {
        Destination {
            place: self.real.clone(),
            ..self.spot.clone()
        }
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
