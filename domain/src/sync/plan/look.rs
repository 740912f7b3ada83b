//! Reads what is on disk at each destination of a plan.

use std::collections::BTreeSet;

use super::{Disk, Layer, States, look_at_config};
use crate::harness::FilePath;
use crate::lookup::Lookup;
use crate::ports::Seen;
use crate::projection::Body;
use crate::sync::{Inputs, Lockfiles};
use crate::workspace::Workspace;
use crate::{limits, text};

/// Refuses generated files that exceed the size limit, since the next sync could not read them.
pub(super) fn refuse_oversized(states: &[States<'_>], disk: &mut Disk) {
    for wanted in states.iter().flat_map(|states| states.wanted) {
        if let Body::Bytes(bytes) = &wanted.body
            && let Err(error) = limits::TEXT_BYTES.check("with these rules it", bytes.len())
        {
            let real = disk.real(&wanted.spot).clone();
            disk.refuse(&real, &format!("{real} cannot be written: {error}"));
        }
    }
}

/// Reads every destination, and marks the personal files that git tracks as unusable.
pub(super) fn read_disk(
    workspace: &Workspace,
    states: &[States<'_>],
    inputs: &Inputs,
    seen: Lookup<FilePath, Seen>,
) -> Disk {
    let mut disk = look_at(workspace, states, &inputs.lockfiles, seen);
    // A personal file that git has come to track is neither updated nor quietly dropped.
    let destinations_in = |layer| {
        states
            .iter()
            .filter(move |states| states.layer == layer)
            .flat_map(States::destinations)
    };
    for path in destinations_in(Layer::Personal)
        .filter_map(|destination| destination.place.in_project())
        .filter(|path| inputs.facts.is_tracked(path))
    {
        if !destinations_in(Layer::Shared)
            .chain(destinations_in(Layer::Overlay))
            .any(|destination| destination.place.in_project() == Some(path))
        {
            let untrack = text::shell_word(inputs.facts.real(path).as_str());
            disk.refuse(
                &inputs.facts.real(path).into(),
                &format!("git tracks {path}, which is personal; run `git rm --cached {untrack}`"),
            );
        }
    }
    disk
}

/// Reads every destination. The files in `seen` were read ahead, and are not read again.
pub(crate) fn look_at(
    workspace: &Workspace,
    states: &[States<'_>],
    lockfiles: &Lockfiles,
    mut seen: Lookup<FilePath, Seen>,
) -> Disk {
    let paths = |of_files: bool| {
        states
            .iter()
            .flat_map(States::destinations)
            .filter(move |destination| destination.is_file() == of_files)
            .map(|destination| &destination.place)
    };
    let mut files: Vec<_> = paths(true)
        .filter(|path| !seen.contains_key(*path))
        .collect();
    let configs: BTreeSet<_> = paths(false).collect();
    files.sort();
    files.dedup();
    seen.extend(
        files
            .iter()
            .map(|path| (*path).clone())
            .zip(workspace.tree.look(&files)),
    );
    Disk {
        files: seen,
        configs: configs
            .into_iter()
            .map(|path| (path.clone(), look_at_config(workspace, path, lockfiles)))
            .collect(),
    }
}
