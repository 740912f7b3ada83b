//! Resolves a merge conflict among a lock's assignments, entry by entry.

use std::collections::BTreeSet;

use crate::lockfile::compare::{newest, of_entry};
use crate::lockfile::{LockedAssignment, Lockfile, lock_path};
use crate::model::EntryKey;
use crate::sync::Inputs;
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, text};

/// What decides between two sides that have both changed an entry.
pub(super) struct Judge<'a> {
    /// Is greater for a later version.
    pub(super) ordinal: &'a dyn Fn(&LockedAssignment) -> u32,
    /// The library's assignments, or `None` offline.
    pub(super) offered: Option<&'a [LockedAssignment]>,
}

/// Returns the lock's assignments, sorted, with a merge conflict resolved. Each choice is added to
/// the notices.
pub(super) fn resolved(
    workspace: &Workspace,
    inputs: &mut Inputs,
    judge: &Judge<'_>,
) -> Result<Vec<LockedAssignment>> {
    let Some(on_disk) = inputs.lockfiles.main() else {
        return Ok(Vec::new());
    };
    let sides = if on_disk.lockfile.merged {
        on_disk.text.as_deref().and_then(text::merge_sides)
    } else {
        None
    };
    let Some([ours, theirs]) = sides else {
        // A merge that kept both sides' lines leaves no markers, but names an assignment twice.
        return Ok(without_repeats(on_disk.lockfile.assignments.clone(), judge));
    };
    let side =
        |text: &str| Lockfile::parse(text).map(|side| without_repeats(side.assignments, judge));
    let (ours, theirs) = (
        side(&ours).map_err(damaged)?,
        side(&theirs).map_err(damaged)?,
    );
    let base = workspace
        .tree
        .merge_base_text(&lock_path())
        .and_then(|text| Lockfile::parse(&text).ok());
    let base = base
        .filter(|base| base.format() > 1 && !base.merged)
        .map(|base| base.assignments);

    let mut merged = Vec::new();
    for key in ours
        .iter()
        .chain(&theirs)
        .map(|locked| &locked.key)
        .collect::<BTreeSet<_>>()
    {
        let sides = [of_entry(&ours, key), of_entry(&theirs, key)];
        if is_same(sides[0], sides[1]) {
            merged.extend_from_slice(sides[0]);
            continue;
        }
        let (chosen, reason) = choose(
            key,
            sides,
            base.as_deref().map(|base| of_entry(base, key)),
            judge,
        )?;
        let outcome = match newest(chosen) {
            Some(locked) => format!("keeps v{}", locked.version),
            None if chosen.is_empty() => "is removed".to_owned(),
            None => "is off".to_owned(),
        };
        inputs.notices.push(format!(
            "merging flicker.lock: {key} {outcome}, since {reason}"
        ));
        merged.extend_from_slice(chosen);
    }
    Ok(merged)
}

/// Picks one side's assignments of an entry, and says why.
fn choose<'a>(
    key: &EntryKey,
    [ours, theirs]: [&'a [LockedAssignment]; 2],
    base: Option<&[LockedAssignment]>,
    judge: &Judge<'_>,
) -> Result<(&'a [LockedAssignment], &'static str)> {
    if ours.is_empty() || theirs.is_empty() {
        let present = if ours.is_empty() { theirs } else { ours };
        return match (base, judge.offered) {
            (Some([]), _) => Ok((present, "one side added it")),
            (Some(_), _) => Ok((&[], "one side removed it")),
            (None, Some(offered)) if of_entry(offered, key).is_empty() => Ok((
                &[],
                "only one side has it, and the library no longer assigns it",
            )),
            (None, Some(_)) => Ok((
                present,
                "only one side has it, and the library still assigns it",
            )),
            (None, None) => Err(Error::conflict(format!(
                "only one side of the conflict in flicker.lock has {key}, and git knows no merge \
                 base"
            ))
            .remedy(NextStep::Sync.tail(" with the library, which says whether it stays"))),
        };
    }
    let ordinal = |side: &[LockedAssignment]| newest(side).map(judge.ordinal);
    Ok(match base {
        Some(base) if is_same(ours, base) => (theirs, "only one side changed it"),
        Some(base) if is_same(theirs, base) => (ours, "only one side changed it"),
        _ if ordinal(theirs) > ordinal(ours) => (theirs, "that is the later version"),
        _ if ordinal(ours) > ordinal(theirs) => (ours, "that is the later version"),
        _ if judge
            .offered
            .is_some_and(|offered| is_same(theirs, of_entry(offered, key))) =>
        {
            (theirs, "the library assigns it as the other side does")
        }
        _ => (
            ours,
            "both sides have that version, and this side's assignment stays",
        ),
    })
}

fn is_same(one: &[LockedAssignment], other: &[LockedAssignment]) -> bool {
    // A project that follows the library records no digest, so the number has to tell versions
    // apart.
    let number = |locked: &LockedAssignment| locked.content.is_none().then_some(locked.version);
    one.len() == other.len()
        && one
            .iter()
            .zip(other)
            .all(|(one, other)| one.effect() == other.effect() && number(one) == number(other))
}

/// Keeps the later version of each assignment in a sorted list.
fn without_repeats(
    mut assignments: Vec<LockedAssignment>,
    judge: &Judge<'_>,
) -> Vec<LockedAssignment> {
    assignments.dedup_by(|later, kept| {
        let is_repeat = later.id() == kept.id();
        if is_repeat && (judge.ordinal)(later) > (judge.ordinal)(kept) {
            std::mem::swap(later, kept);
        }
        is_repeat
    });
    assignments
}

fn damaged(error: Error) -> Error {
    error
        .about("one side of the conflict in flicker.lock")
        .remedy(NextStep::Sync.lead("take either side whole with git, then "))
}
