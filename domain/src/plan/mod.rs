//! One plan from three states: wanted, last written, and on disk. It serves `sync`, `--check`, `diff` and `doctor`.

mod decide;
mod disk;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub(crate) use disk::{Disk, SeenConfig, found_value};
pub use disk::{Node, Seen};

use crate::harness::Place;
use crate::model::Fingerprint;
use crate::projection::{Holder, Spot, Wanted};
use crate::record::Written;
use decide::{Decision, Slot};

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

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    pub layer: Layer,
    pub holder: Holder,
    pub spot: Spot,
    pub cause: Cause,
    pub(crate) real: Place,
    pub(crate) found: Option<Fingerprint>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    Edited,
    /// Something that Flicker did not write has the name.
    NotOurs,
    /// Two different contents are wanted in one real place.
    Collision,
    /// The place cannot be used, for this reason.
    Unusable(String),
}

impl<'a> States<'a> {
    pub(crate) fn spots(&self) -> impl Iterator<Item = &'a Spot> + use<'a> {
        let written = self.written.iter().chain(self.intended).map(|written| &written.spot);
        self.wanted.iter().map(|wanted| &wanted.spot).chain(written)
    }
}

impl Plan {
    pub(crate) fn make(states: &[States<'_>], disk: &Disk, recognized: &Recognized, force: bool) -> Self {
        let slots = decide::gather(states, disk);
        let mut decisions: Vec<Decision> = slots.iter().map(|slot| slot.decide(recognized, force)).collect();
        decide::clear_obstructions(&slots, &mut decisions);

        let mut plan = Self::default();
        for (slot, decision) in slots.iter().zip(&decisions) {
            if let Decision::Refuse(cause) = decision {
                plan.refuse(slot, cause);
            }
        }
        slots.iter().zip(decisions).for_each(|(slot, decision)| plan.settle(slot, decision));
        plan
    }

    fn refuse(&mut self, slot: &Slot<'_>, cause: &Cause) {
        let mut named = BTreeSet::new();
        for (layer, holder, spot) in slot.holders() {
            self.skipped.insert((layer, holder.clone()));
            if named.insert(holder) {
                let (holder, spot, real) = (holder.clone(), spot.clone(), slot.real.clone());
                self.conflicts.push(Conflict { layer, holder, spot, cause: cause.clone(), real, found: slot.print() });
            }
        }
    }

    fn settle(&mut self, slot: &Slot<'_>, decision: Decision) {
        let is_skipped = |(layer, holder, _): (Layer, &Holder, _)| self.skipped.contains(&(layer, holder.clone()));
        if !self.skipped.is_empty() && slot.holders().any(is_skipped) {
            // Left as it is, so it stays recorded as it was.
            return slot
                .written
                .iter()
                .for_each(|(layer, written)| self.written.entry(*layer).or_default().push((*written).clone()));
        }
        let Some((layer, holder, spot)) = slot.holders().next() else { return };
        match decision {
            Decision::Forget | Decision::Refuse(_) => return,
            Decision::Keep => self.fresh += 1,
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

impl Cause {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Edited => "edited",
            Self::NotOurs => "not_ours",
            Self::Collision => "collision",
            Self::Unusable(_) => "unusable",
        }
    }
}

impl Conflict {
    /// The commands that keep or discard what is in the way.
    pub fn hints(&self) -> Vec<String> {
        let flags = match self.layer {
            Layer::Shared | Layer::Overlay => "",
            Layer::Personal => " --personal",
            Layer::User => " --user",
        };
        let sync = format!("flicker harness sync{flags}");
        match self.cause {
            Cause::Edited => vec![
                format!("to keep the edit, {}", self.how_to_keep()),
                format!("to discard it, run `{sync} --force`, which saves a backup"),
            ],
            Cause::NotOurs if self.holder.entry().is_some() && self.layer == Layer::Shared => {
                vec![format!("rename or remove it and run `{sync}`, or adopt it with `flicker harness import --all`")]
            }
            Cause::NotOurs => vec![format!(
                "move its text into a rule with `flicker harness rule add NAME FILE`, or rename it; then run `{sync}`"
            )],
            Cause::Collision => {
                vec![format!("replace the link between the harnesses' folders with a real folder, then run `{sync}`")]
            }
            Cause::Unusable(_) => vec![format!("mend {}, then run `{sync}`", self.spot.place)],
        }
    }

    fn how_to_keep(&self) -> String {
        use crate::model::Kind;
        let (path, flag) = (self.spot.place.as_str(), if self.layer == Layer::Personal { " --personal" } else { "" });
        match self.holder.entry().filter(|key| self.spot.is_file() || key.kind == Kind::Mcp) {
            Some(key) if key.kind == Kind::Skill => {
                let below =
                    path.match_indices(&format!("/{}", key.name)).find(|(at, _)| path[..*at].ends_with("skills"));
                let end = below.and_then(|(at, _)| Some(at + 1 + path[at + 1..].find('/')?)).unwrap_or(path.len());
                format!("run `flicker harness skill publish {}{flag}`", crate::text::shell_word(&path[..end]))
            }
            Some(key) => format!(
                "make it in the entry's own file and run `flicker harness {} add {} FILE{flag}`",
                key.kind, key.name
            ),
            None if self.spot.place == crate::document::path().into() => "run `flicker harness import`".to_owned(),
            None => format!("make it in the rule's own file and run `flicker harness rule add NAME FILE{flag}`"),
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { holder, spot, .. } = self;
        match &self.cause {
            Cause::Edited => write!(f, "skipped {holder}: {spot} was edited by hand"),
            Cause::NotOurs => write!(f, "skipped {holder}: {spot} exists, and Flicker did not write it"),
            Cause::Collision => {
                write!(f, "skipped {holder}: two different files would both be written to {}", self.real)
            }
            Cause::Unusable(reason) => write!(f, "skipped {holder}: {reason}"),
        }
    }
}
