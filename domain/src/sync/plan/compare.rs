//! Compares three states: what is wanted, what was last written and what is on disk. This module
//! does no I/O.

use std::collections::{BTreeMap, BTreeSet};

use super::decide::{Decision, DestinationState};
use super::{Cause, Conflict, Disk, decide};
use crate::harness::FilePath;
use crate::model::{Digest, Fingerprint};
use crate::projection::{Body, Destination, LockedEntry, OutputGroup, Wanted, Written};

/// A part of the output that has its own lockfile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Layer {
    /// The org's config, which is committed.
    Shared,
    /// The org's config, kept out of git.
    Overlay,
    /// One person's config for this project, kept out of git.
    Personal,
    /// The user's own folders.
    User,
}

/// The wanted and the last written state of one layer. [`Disk`] is the third state.
#[derive(Clone, Copy)]
pub(crate) struct States<'a> {
    pub(crate) layer: Layer,
    pub(crate) wanted: &'a [Wanted],
    pub(crate) written: &'a [Written],
    /// What an interrupted sync was about to write. It counts as written where the disk matches it.
    pub(crate) intended: &'a [Written],
}

/// Content that Flicker may replace although no lockfile records it, with its resolved destination.
pub(crate) type Recognized = BTreeSet<(Destination, Fingerprint)>;

/// What a plan takes into account beside the three states.
#[derive(Clone, Debug, Default)]
pub(crate) struct Exceptions {
    pub(crate) recognized: Recognized,
    /// Whether edits by hand are overwritten.
    pub(crate) force: bool,
    /// The groups in which edits by hand are overwritten in any case.
    pub(crate) forced: BTreeSet<OutputGroup>,
    /// Destinations that hold the wanted content as an earlier release rendered it.
    pub(crate) earlier_forms: BTreeSet<Destination>,
    /// Destinations that are dropped from the lockfile but left on disk once they are no longer
    /// wanted.
    pub(crate) spared: BTreeSet<Destination>,
    /// Output groups that are left unchanged, both on disk and in the lockfile.
    pub(crate) held: BTreeSet<OutputGroup>,
    /// The same, for one layer alone.
    pub(crate) held_in_layer: BTreeSet<(Layer, OutputGroup)>,
}

impl Exceptions {
    /// An edited hook may be a revoked one, which goes in any case.
    pub(super) fn removes_edited_hooks(&self, force: bool) -> bool {
        force || self.forced.contains(&OutputGroup::Runtime(None))
    }
}

/// What a sync will change, and what it refuses to change.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    pub steps: Vec<Step>,
    pub conflicts: Vec<Conflict>,
    /// How many destinations already hold what is wanted.
    pub fresh: usize,
    /// What each layer will have written once the steps are taken.
    pub(crate) written: BTreeMap<Layer, Vec<Written>>,
    /// The groups that are left unchanged because of a conflict or an exception.
    pub(crate) skipped: BTreeSet<(Layer, OutputGroup)>,
    /// The resolved paths that are no longer wanted and are already missing from the disk.
    pub(crate) gone: Vec<FilePath>,
    /// The destinations that this plan drops from the lockfile but leaves on disk.
    pub(crate) spared: Vec<Destination>,
    /// The files behind links that already had the wanted content, and so belong to the user.
    pub(crate) found: Vec<FilePath>,
}

/// One change to a file or config key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    pub layer: Layer,
    /// The output group that the destination belongs to.
    pub holder: OutputGroup,
    /// The file or config key that changes, before links are followed.
    pub spot: Destination,
    pub drift: Drift,
    /// Where the destination's links lead.
    pub(crate) real: FilePath,
    /// The new content. `None` removes the destination.
    pub(crate) wanted: Option<Wanted>,
}

/// Why a destination needs a step.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::IntoStaticStr,
)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Drift {
    /// It is assigned, and was never written here.
    New,
    /// It was written, and has been deleted since.
    Missing,
    /// It holds what Flicker wrote, but different content is wanted now.
    OutOfDate,
    NoLongerAssigned,
    /// Only its executable bit is wrong.
    ExecBit,
    /// It was edited by hand, and `--force` discards the edit.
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
    /// Decides each destination. A conflict at one destination skips its whole output group.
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
        plan.skipped
            .extend(exceptions.held_in_layer.iter().cloned());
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

    /// Whether the output of an entry is left as it is.
    pub(crate) fn skips(&self, layer: Layer, locked: &LockedEntry) -> bool {
        let skipped = |group: OutputGroup| self.skipped.contains(&(layer, group));
        if self.skipped.is_empty() {
            false
        } else if locked.in_document.is_some() {
            skipped(OutputGroup::Document)
        } else if locked.key.entry_kind().is_ordered() {
            locked
                .harnesses
                .iter()
                .any(|harness| skipped(OutputGroup::Rules(harness.clone())))
                || skipped(OutputGroup::Entry(locked.key.clone()))
        } else {
            skipped(OutputGroup::Entry(locked.key.clone()))
        }
    }

    /// Returns the steps that write output which git must ignore.
    pub(crate) fn ignored_writes(&self) -> impl Iterator<Item = &Step> {
        self.steps
            .iter()
            .filter(|step| step.layer.is_ignored() && !step.removes())
    }

    /// Skips every group that uses the destination, and reports one conflict for each.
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
                    is_in_repo: false,
                });
            }
        }
    }

    /// Carries a destination's lockfile lines over unchanged.
    fn keep_records(&mut self, state: &DestinationState<'_>) {
        for (layer, written) in &state.written {
            self.written
                .entry(*layer)
                .or_default()
                .push((*written).clone());
        }
    }

    /// Adds a decision's step, if it has one, and the destination's next lockfile lines.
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
                self.gone.push(state.real.clone());
                return;
            }
            Decision::Forget | Decision::Refuse(_) => return,
            Decision::Spare => {
                self.spared.push(destination.clone());
                return;
            }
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
        for (layer, wanted) in &state.wanted {
            let written = Written {
                group: wanted.holder.clone(),
                destination: wanted.spot.clone(),
                fingerprint: wanted.print,
                executable: wanted.executable,
            };
            self.written.entry(*layer).or_default().push(written);
        }
    }
}

impl Step {
    /// Returns the digest of the content that the step needs from the library, if any.
    pub(crate) fn stored_content(&self) -> Option<Digest> {
        let wanted = self
            .wanted
            .as_ref()
            .filter(|wanted| wanted.body == Body::Stored && self.drift != Drift::ExecBit)?;
        Some(wanted.print.exact)
    }

    /// The destination with its links followed.
    pub fn real_spot(&self) -> Destination {
        self.spot.at(self.real.clone())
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
