//! Decides what a sync does with one destination.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::compare::Recognized;
use super::{Cause, Disk, Drift, Exceptions, Layer, States};
use crate::harness::FilePath;
use crate::lookup::Lookup;
use crate::model::{Digest, Fingerprint};
use crate::ports::Node;
use crate::projection::{Body, Destination, OutputGroup, Wanted, Written};

/// Everything that is known about one resolved destination. Links can give it several paths.
pub(crate) struct DestinationState<'a> {
    pub(crate) real: &'a FilePath,
    pub(crate) wanted: SmallVec<[(Layer, &'a Wanted); 1]>,
    pub(crate) written: SmallVec<[(Layer, &'a Written); 1]>,
    /// Whether a finished sync wrote it. `written` also has what was only intended.
    pub(crate) is_recorded: bool,
    found: Node,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Keep,
    /// It holds the wanted content as an earlier release rendered it, and stays that way.
    KeepEarlierForm,
    /// It is no longer wanted, and stays on disk but leaves the lockfile.
    Spare,
    /// It is not Flicker's, or no longer exists, so the lockfile omits it.
    Forget,
    Change(Drift),
    Refuse(Cause),
}

/// Groups the three states of all layers by resolved destination.
pub(crate) fn gather<'a>(states: &[States<'a>], disk: &'a Disk) -> Vec<DestinationState<'a>> {
    type DestinationStates<'a> =
        Lookup<(&'a FilePath, &'a [String], Option<Digest>), DestinationState<'a>>;
    fn state<'s, 'a>(
        by_destination: &'s mut DestinationStates<'a>,
        disk: &'a Disk,
        destination: &'a Destination,
    ) -> &'s mut DestinationState<'a> {
        let real = disk.real(destination);
        let new = || DestinationState {
            real,
            wanted: SmallVec::new(),
            written: SmallVec::new(),
            is_recorded: false,
            found: disk.node(destination),
        };
        by_destination
            .entry((real, &destination.key, destination.item))
            .or_insert_with(new)
    }
    let mut by_destination = DestinationStates::default();
    by_destination.reserve(states.iter().map(|states| states.wanted.len()).sum());
    for &States {
        layer,
        wanted,
        written,
        intended,
    } in states
    {
        for wanted in wanted.iter() {
            state(&mut by_destination, disk, &wanted.spot)
                .wanted
                .push((layer, wanted));
        }
        for written in written {
            let state = state(&mut by_destination, disk, &written.destination);
            state.written.push((layer, written));
            state.is_recorded = true;
        }
        for intended in intended {
            let state = state(&mut by_destination, disk, &intended.destination);
            // Ignored output that has been edited since must stay recorded, or git would stop
            // ignoring it.
            let may_be_edited = layer.is_ignored() && state.written.is_empty();
            if state
                .fingerprint()
                .is_some_and(|found| found.matches(&intended.fingerprint) || may_be_edited)
            {
                state.written.push((layer, intended));
            }
        }
    }
    by_destination.sort_keys();
    by_destination.into_values().collect()
}

impl<'a> DestinationState<'a> {
    pub(crate) fn decide(&self, exceptions: &Exceptions) -> Decision {
        let wanted = self.wanted.first().map(|(_, wanted)| *wanted);
        if self
            .wanted
            .iter()
            .any(|(_, other)| Some(other.print) != wanted.map(|wanted| wanted.print))
        {
            return Decision::Refuse(Cause::Collision);
        }
        let recorded = !self.written.is_empty();
        let (found, executable) = match (&self.found, wanted) {
            (
                Node::File {
                    print: fingerprint,
                    executable,
                },
                _,
            ) => (*fingerprint, *executable),
            (Node::Unusable(reason), _) => {
                return Decision::Refuse(Cause::Unusable(reason.clone()));
            }
            (Node::Missing | Node::Obstructed(_), None) => return Decision::Forget,
            (Node::Obstructed(files), Some(_)) => {
                let above = files.first().filter(|file| self.real.below(file).is_some());
                return Decision::Refuse(
                    above.cloned().map_or(Cause::NotOurs, Cause::FileInTheWay),
                );
            }
            (Node::Missing, Some(_)) => {
                return Decision::Change(if recorded { Drift::Missing } else { Drift::New });
            }
        };
        // Defaults and harness settings never replace or remove a value that the user has set.
        let gives_way = match wanted {
            Some(wanted) => matches!(wanted.body, Body::Default(_)),
            None => self
                .written
                .iter()
                .all(|(_, written)| matches!(written.group, OutputGroup::Settings(_))),
        };
        let is_ours = || {
            self.written
                .iter()
                .any(|(_, written)| written.fingerprint.matches(&found))
                || self.is_recognized(&exceptions.recognized, found)
        };
        let is_among = |destinations: &BTreeSet<Destination>| {
            self.groups()
                .all(|(_, _, destination)| destinations.contains(destination))
        };
        match wanted {
            _ if gives_way && !is_ours() => Decision::Forget,
            None if is_among(&exceptions.spared) => Decision::Spare,
            Some(_) if is_among(&exceptions.earlier_forms) => Decision::KeepEarlierForm,
            Some(wanted) if wanted.print.matches(&found) => self.refine(wanted, found, executable),
            Some(_) if is_ours() => Decision::Change(Drift::OutOfDate),
            None if is_ours() => Decision::Change(Drift::NoLongerAssigned),
            _ if !recorded => Decision::Refuse(Cause::NotOurs),
            _ if exceptions.force
                || self
                    .groups()
                    .any(|(_, group, _)| exceptions.forced.contains(group)) =>
            {
                Decision::Change(Drift::Edited)
            }
            _ => Decision::Refuse(Cause::Edited),
        }
    }

    /// Decides a file that has the wanted content, but perhaps other line endings or another mode.
    fn refine(&self, wanted: &Wanted, found: Fingerprint, executable: bool) -> Decision {
        let written = || self.written.iter().map(|(_, written)| written);
        let new_line_ends = written().any(|written| {
            written.fingerprint.matches(&found) && written.fingerprint != wanted.print
        });
        if found != wanted.print && new_line_ends {
            Decision::Change(Drift::OutOfDate)
        } else if executable != wanted.executable
            && (wanted.executable || written().any(|written| written.executable))
        {
            Decision::Change(Drift::ExecBit)
        } else {
            Decision::Keep
        }
    }

    fn is_recognized(&self, recognized: &Recognized, found: Fingerprint) -> bool {
        self.groups().any(|(_, _, destination)| {
            recognized.contains(&(destination.at(self.real.clone()), found))
        })
    }

    pub(crate) fn fingerprint(&self) -> Option<Fingerprint> {
        self.found.fingerprint()
    }

    /// Returns the groups that want this destination, followed by those that wrote it.
    pub(crate) fn groups(&self) -> impl Iterator<Item = (Layer, &'a OutputGroup, &'a Destination)> {
        let wanted = self
            .wanted
            .iter()
            .map(|(layer, wanted)| (*layer, &wanted.holder, &wanted.spot));
        wanted.chain(
            self.written
                .iter()
                .map(|(layer, written)| (*layer, &written.group, &written.destination)),
        )
    }
}

/// Lifts a refusal if the plan removes every file that is in the way. This happens when a new
/// version turns a file into a folder, or the reverse.
pub(crate) fn clear_obstructions(
    by_destination: &[DestinationState<'_>],
    decisions: &mut [Decision],
) {
    let removed = by_destination
        .iter()
        .zip(&*decisions)
        .filter(|(state, decision)| {
            state.wanted.is_empty() && matches!(decision, Decision::Change(_))
        });
    let removed: BTreeSet<&FilePath> = removed.map(|(state, _)| state.real).collect();
    for (state, decision) in by_destination
        .iter()
        .zip(decisions)
        .filter(|(state, _)| !state.wanted.is_empty())
    {
        if let Node::Obstructed(files) = &state.found
            && files.iter().all(|file| removed.contains(file))
        {
            *decision = Decision::Change(Drift::New);
        }
    }
}

#[cfg(test)]
mod tests;
