//! Works from the lock and the committed files, without the library.

use std::collections::BTreeSet;

use super::merge::{self, Judge};
use super::recover::Recovery;
use crate::lockfile::compare::of_entry;
use crate::lockfile::{LockedAssignment, Lockfile, RuleText};
use crate::model::{AssignedVersion, Content, Name, Version};
use crate::sync::plan::rules_in_document;
use crate::sync::{Cause, Inputs};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result};

/// Fills the snapshot with the lock's assignments, and reads their content back from the files.
pub(super) fn follow(workspace: &Workspace, inputs: &mut Inputs, project: &Name) -> Result<()> {
    let is_locked = inputs
        .lockfiles
        .lock()
        .is_some_and(|lock| lock.locked_project.as_ref() == Some(project));
    if inputs.settings.follows_lock && !is_locked {
        return Err(
            Error::conflict("flicker.lock does not pin this project's config yet")
                .remedy(NextStep::Sync.tail(" once with the library")),
        );
    }
    let mut assignments = merge::resolved(
        workspace,
        inputs,
        &Judge {
            ordinal: &|locked| locked.version,
            offered: None,
        },
    )?;
    let lock = inputs.lockfiles.lock();
    if let Some(lock) = lock
        && !is_locked
    {
        assignments.extend(implied_assignments(workspace, lock));
        assignments.sort();
        assignments.dedup_by(|a, b| a.id() == b.id());
    }

    let recovery = Recovery::new(workspace, lock);
    let mut rows = Vec::new();
    for locked in &assignments {
        let mut content = Content::default();
        if !locked.terms.off {
            match recovery.recover(locked) {
                Some(prepared) => {
                    inputs.following.recovered.insert(locked.key.clone());
                    inputs.blobs.extend(prepared.blobs);
                    content = prepared.content;
                }
                None => {
                    inputs
                        .following
                        .unavailable
                        .insert(locked.key.clone(), Cause::Offline);
                }
            }
        }
        rows.push(AssignedVersion::with_version(
            locked.assignment(project),
            Version::unpublished(locked.version, content),
        ));
    }
    // Without the library nothing can be told to be lost, and the lock still says what to fetch
    // again.
    let recorded = lock.iter().flat_map(|lock| &lock.entries);
    inputs
        .following
        .accounted_for
        .extend(recorded.map(|locked| (locked.key.clone(), locked.version)));
    inputs.snapshot.org.extend(rows);
    inputs.following.assignments = assignments;
    Ok(())
}

/// Works out the assignments that have no lines of their own from the lines for what was delivered.
fn implied_assignments(workspace: &Workspace, lock: &Lockfile) -> Vec<LockedAssignment> {
    let rules = if lock.format() == 1 {
        rules_in_document(workspace, lock)
    } else {
        Vec::new()
    };
    let mut implied = Vec::new();
    for entry in lock
        .entries
        .iter()
        .filter(|entry| entry.version > 0 && of_entry(&lock.assignments, &entry.key).is_empty())
    {
        let mut locked = LockedAssignment::new(entry.key.clone(), entry.version);
        locked.terms.enforced = entry.enforced;
        if let Some(at) = entry.in_document {
            locked.is_everywhere = at.appendix;
            locked.position = at.position;
            let rule = rules.iter().find(|rule| *rule.key == entry.key);
            locked.text = rule.map(|rule| RuleText::of(&rule.text, rule.abuts_next));
        }
        // In format 2 a targeted assignment has a line. Other kinds are not projected again, so
        // their targets do not matter.
        let kind = entry.key.entry_kind();
        let is_for_some = kind.is_folder()
            && BTreeSet::from_iter(&entry.harnesses) != BTreeSet::from_iter(&lock.harnesses);
        let is_targeted = lock.format() == 1
            && (is_for_some || (kind.is_ordered() && entry.in_document.is_none()));
        if !is_targeted {
            implied.push(locked);
            continue;
        }
        for harness in &entry.harnesses {
            locked.target.harness = Some(harness.clone());
            implied.push(locked.clone());
        }
    }
    implied
}
