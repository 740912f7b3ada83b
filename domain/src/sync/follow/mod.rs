//! Decides which of the org's assignments a sync works from: the library's, or those in the lock.

mod catalog;
mod findings;
mod library;
mod lock;
mod merge;
mod offline;
mod recover;
mod upgrade;

use std::collections::{BTreeMap, BTreeSet};

use super::{Cause, Inputs, SyncOptions};
use crate::Result;
use crate::library::Library;
use crate::lockfile::{LockedAssignment, RuleText};
use crate::model::{AssignedVersion, EntryKey, Name};
use crate::projection::Effective;
use crate::workspace::Workspace;

pub use findings::{LockFinding, LockFindingKind};
pub(crate) use library::assignments_to_record;
pub(crate) use recover::RuleFinder;
pub(crate) use upgrade::Upgrade;
pub use upgrade::{EntryUpgrade, UpgradeAction};

/// What came of choosing the org's assignments.
#[derive(Default)]
pub(crate) struct Following {
    /// The assignments for the next lock, if that has format 2.
    pub(crate) assignments: Vec<LockedAssignment>,
    /// What this sync takes up from the library.
    pub(crate) upgrades: Vec<EntryUpgrade>,
    pub(crate) findings: Vec<LockFinding>,
    /// The entries whose content neither the library nor the committed files can give.
    pub(crate) unavailable: BTreeMap<EntryKey, Cause>,
    /// The entries whose content was read back from the committed files.
    pub(crate) recovered: BTreeSet<EntryKey>,
    /// The versions in the lock that the library has, or deleted on purpose.
    pub(crate) accounted_for: BTreeSet<(EntryKey, u32)>,
    /// The library's assignments of the entries in which the lock differs from it.
    latest: Vec<AssignedVersion>,
}

/// Puts the org's assignments that this sync works from into the snapshot, with the repository's
/// own entries.
pub(crate) async fn choose_assignments(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &mut Inputs,
    options: &SyncOptions,
) -> Result<()> {
    match inputs.project.clone() {
        Some(_) if inputs.settings.has_no_library => {}
        Some(project) if options.offline => offline::follow(workspace, inputs, &project)?,
        Some(project) if inputs.settings.follows_lock => {
            return lock::follow(workspace, library, inputs, &project, options).await;
        }
        _ => library::follow(library, inputs).await?,
    }
    inputs.add_own_entries()?;
    set_aside_unavailable(inputs);
    Ok(())
}

/// Takes the entries out of the snapshot that an enabled harness should get, and whose content is
/// not there. Their output stays as it is. The content of the others is never read.
fn set_aside_unavailable(inputs: &mut Inputs) {
    if inputs.following.unavailable.is_empty() {
        return;
    }
    let effective = Effective::new(
        inputs.snapshot.org.rows().iter(),
        &inputs.enabled,
        inputs.surface,
    );
    let needed = inputs
        .enabled
        .iter()
        .flat_map(|harness| effective.of(harness.id()));
    let needed: BTreeSet<EntryKey> = needed
        .filter(|assigned| assigned.version.content.files.is_empty())
        .map(|assigned| assigned.key().clone())
        .collect();
    inputs
        .following
        .unavailable
        .retain(|key, cause| needed.contains(key) || *cause == Cause::NeverHeld);
    inputs
        .snapshot
        .org
        .retain(|assigned| !needed.contains(assigned.key()));
    inputs.set_aside.extend(needed);
}

/// Notes the text of each rule that is new to the lock. The texts must have been fetched.
pub(crate) fn note_rule_texts(inputs: &mut Inputs) {
    let lacks_text = |locked: &&mut LockedAssignment| {
        locked.text.is_none() && locked.key.entry_kind().is_ordered() && !locked.terms.off
    };
    let mut lacking = inputs
        .following
        .assignments
        .iter_mut()
        .filter(lacks_text)
        .peekable();
    if lacking.peek().is_none() {
        return;
    }
    let rules = inputs
        .snapshot
        .org
        .rows()
        .iter()
        .filter(|assigned| !assigned.is_in_repo());
    let rules: BTreeMap<_, _> = rules
        .map(|assigned| ((assigned.key(), assigned.version.number), assigned))
        .collect();
    for locked in lacking {
        if let Some(assigned) = rules.get(&(&locked.key, locked.version))
            && let Ok(text) = inputs.blobs.text_of(assigned)
        {
            locked.text = Some(RuleText::of(text, assigned.version.content.abuts_next));
        }
    }
}

/// Makes a person's assignments fit the lock. They follow the library, and so may differ from it.
pub(crate) fn align_personal(inputs: &mut Inputs) {
    let Some(personal) = &mut inputs.snapshot.personal else {
        return;
    };
    // The same content under another number is no reason for a personal copy.
    for own in &mut personal.rows {
        let is_same = |org: &&AssignedVersion| {
            org.entry.id == own.entry.id && org.version.content == own.version.content
        };
        if let Some(org) = inputs.snapshot.org.rows().iter().find(is_same) {
            own.version.number = org.version.number;
        }
    }

    // An override ends as soon as the library enforces the entry, even if the lock does not yet.
    let enforced = inputs
        .following
        .latest
        .iter()
        .filter(|assigned| assigned.assignment.terms.enforced);
    for key in enforced.map(AssignedVersion::key).collect::<BTreeSet<_>>() {
        let own: Vec<AssignedVersion> = personal
            .rows
            .extract_if(.., |own| own.key() == key)
            .collect();
        let mut lifted: Vec<&Name> = Vec::new();
        for harness in inputs.known.iter().map(|harness| harness.id()) {
            let Some(mut winner) = findings::winner(&own, key, harness, inputs.surface).cloned()
            else {
                continue;
            };
            let org = findings::winner(&inputs.following.latest, key, harness, inputs.surface);
            if org.is_some_and(|org| org.assignment.terms.enforced) {
                lifted.push(harness);
            } else {
                winner.assignment.target.harness = Some(harness.clone());
                personal.rows.push(winner);
            }
        }
        if !lifted.is_empty() {
            inputs.notices.push(format!(
                "the org enforces {key}, so your own assignment of it does not apply"
            ));
        }
    }
}
