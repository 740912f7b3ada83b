//! Deciding one real spot.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::compare::Recognized;
use super::{Cause, Disk, Drift, Exceptions, Layer, States};
use crate::harness::Place;
use crate::lookup::Lookup;
use crate::model::{Digest, Fingerprint};
use crate::ports::Node;
use crate::projection::{Body, Holder, Spot, Wanted, Written};

/// Everything that is known of one real spot. Links can make it go by several names.
pub(crate) struct Slot<'a> {
    pub(crate) real: &'a Place,
    pub(crate) wanted: SmallVec<[(Layer, &'a Wanted); 1]>,
    pub(crate) written: SmallVec<[(Layer, &'a Written); 1]>,
    /// Whether a finished sync wrote it. `written` also has what was only intended.
    pub(crate) is_recorded: bool,
    found: Node,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Keep,
    KeepEarlierForm,
    /// It is no longer wanted, and stays without a record.
    Spare,
    /// It is not ours, or no longer there, and needs no record.
    Forget,
    Change(Drift),
    Refuse(Cause),
}

pub(crate) fn gather<'a>(states: &[States<'a>], disk: &'a Disk) -> Vec<Slot<'a>> {
    type Slots<'a> = Lookup<(&'a Place, &'a [String], Option<Digest>), Slot<'a>>;
    fn slot<'s, 'a>(slots: &'s mut Slots<'a>, disk: &'a Disk, spot: &'a Spot) -> &'s mut Slot<'a> {
        let real = disk.real(spot);
        let new = || Slot {
            real,
            wanted: SmallVec::new(),
            written: SmallVec::new(),
            is_recorded: false,
            found: disk.node(spot),
        };
        slots.entry((real, &spot.key, spot.item)).or_insert_with(new)
    }
    let mut slots = Slots::default();
    slots.reserve(states.iter().map(|states| states.wanted.len()).sum());
    for &States { layer, wanted, written, intended } in states {
        for wanted in wanted.iter() {
            slot(&mut slots, disk, &wanted.spot).wanted.push((layer, wanted));
        }
        for written in written {
            let slot = slot(&mut slots, disk, &written.spot);
            slot.written.push((layer, written));
            slot.is_recorded = true;
        }
        for intended in intended {
            let slot = slot(&mut slots, disk, &intended.spot);
            // Ignored output that has been edited since must stay recorded, or git would stop ignoring it.
            let may_be_edited = layer.is_ignored() && slot.written.is_empty();
            if slot.print().is_some_and(|found| found.matches(&intended.print) || may_be_edited) {
                slot.written.push((layer, intended));
            }
        }
    }
    slots.sort_keys();
    slots.into_values().collect()
}

impl<'a> Slot<'a> {
    pub(crate) fn decide(&self, exceptions: &Exceptions) -> Decision {
        let wanted = self.wanted.first().map(|(_, wanted)| *wanted);
        if self.wanted.iter().any(|(_, other)| Some(other.print) != wanted.map(|wanted| wanted.print)) {
            return Decision::Refuse(Cause::Collision);
        }
        let recorded = !self.written.is_empty();
        let (found, executable) = match (&self.found, wanted) {
            (Node::File { print, executable }, _) => (*print, *executable),
            (Node::Unusable(reason), _) => return Decision::Refuse(Cause::Unusable(reason.clone())),
            (Node::Missing | Node::Obstructed(_), None) => return Decision::Forget,
            (Node::Obstructed(files), Some(_)) => {
                let above = files.first().filter(|file| self.real.below(file).is_some());
                return Decision::Refuse(above.cloned().map_or(Cause::NotOurs, Cause::FileInTheWay));
            }
            (Node::Missing, Some(_)) => return Decision::Change(if recorded { Drift::Missing } else { Drift::New }),
        };
        let gives_way = match wanted {
            Some(wanted) => matches!(wanted.body, Body::Default(_)),
            None => self.written.iter().all(|(_, written)| matches!(written.holder, Holder::Settings(_))),
        };
        let is_ours = || {
            self.written.iter().any(|(_, written)| written.print.matches(&found))
                || self.is_recognized(&exceptions.recognized, found)
        };
        let is_among = |spots: &BTreeSet<Spot>| self.holders().all(|(_, _, spot)| spots.contains(spot));
        match wanted {
            _ if gives_way && !is_ours() => Decision::Forget,
            None if is_among(&exceptions.spared) => Decision::Spare,
            Some(_) if is_among(&exceptions.earlier_forms) => Decision::KeepEarlierForm,
            Some(wanted) if wanted.print.matches(&found) => self.refine(wanted, found, executable),
            Some(_) if is_ours() => Decision::Change(Drift::OutOfDate),
            None if is_ours() => Decision::Change(Drift::NoLongerAssigned),
            _ if !recorded => Decision::Refuse(Cause::NotOurs),
            _ if exceptions.force => Decision::Change(Drift::Edited),
            _ => Decision::Refuse(Cause::Edited),
        }
    }

    /// The file is the wanted one, up to its line ends and mode.
    fn refine(&self, wanted: &Wanted, found: Fingerprint, executable: bool) -> Decision {
        let written = || self.written.iter().map(|(_, written)| written);
        let new_line_ends = written().any(|written| written.print.matches(&found) && written.print != wanted.print);
        if found != wanted.print && new_line_ends {
            Decision::Change(Drift::OutOfDate)
        } else if executable != wanted.executable && (wanted.executable || written().any(|written| written.executable))
        {
            Decision::Change(Drift::ExecBit)
        } else {
            Decision::Keep
        }
    }

    fn is_recognized(&self, recognized: &Recognized, found: Fingerprint) -> bool {
        self.holders()
            .any(|(_, _, spot)| recognized.contains(&(Spot { place: self.real.clone(), ..spot.clone() }, found)))
    }

    pub(crate) fn print(&self) -> Option<Fingerprint> {
        match self.found {
            Node::File { print, .. } => Some(print),
            _ => None,
        }
    }

    /// Those that want it, then those that wrote it.
    pub(crate) fn holders(&self) -> impl Iterator<Item = (Layer, &'a Holder, &'a Spot)> {
        let wanted = self.wanted.iter().map(|(layer, wanted)| (*layer, &wanted.holder, &wanted.spot));
        wanted.chain(self.written.iter().map(|(layer, written)| (*layer, &written.holder, &written.spot)))
    }
}

/// A new version may turn a file into a folder, or the reverse: what is in the way is then about to go.
pub(crate) fn clear_obstructions(slots: &[Slot<'_>], decisions: &mut [Decision]) {
    let removed = slots
        .iter()
        .zip(&*decisions)
        .filter(|(slot, decision)| slot.wanted.is_empty() && matches!(decision, Decision::Change(_)));
    let removed: BTreeSet<&Place> = removed.map(|(slot, _)| slot.real).collect();
    for (slot, decision) in slots.iter().zip(decisions).filter(|(slot, _)| !slot.wanted.is_empty()) {
        if matches!(&slot.found, Node::Obstructed(files) if files.iter().all(|file| removed.contains(file))) {
            *decision = Decision::Change(Drift::New);
        }
    }
}
