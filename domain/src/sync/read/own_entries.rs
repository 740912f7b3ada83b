//! Adds the repository's own entries to the org's assignments.

use std::collections::BTreeSet;

use super::Inputs;
use crate::advice::Subject;
use crate::in_repo::OwnEntry;
use crate::lint::lint_in_project;
use crate::model::State;
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result};

impl Inputs {
    /// Fails if an entry that runs code has the name of one of the org's, since only a manager may
    /// replace that.
    pub(crate) fn add_own_entries(&mut self) -> Result<()> {
        if self.own.entries.is_empty() {
            return Ok(());
        }
        let keys: BTreeSet<_> = self
            .own
            .entries
            .iter()
            .map(|entry| &entry.source.key)
            .collect();
        let rivals = self.snapshot.org.rows().iter().filter(|assigned| {
            assigned.entry.state == State::Live && keys.contains(assigned.key())
        });
        let mut overruled = BTreeSet::new();
        for org in rivals {
            let (key, terms) = (org.key(), org.assignment.terms);
            for OwnEntry {
                source, assigned, ..
            } in self.own.of(key)
            {
                let runs_code = [org, assigned]
                    .iter()
                    .any(|one| one.version.content.runs_code(key));
                if runs_code && !terms.off {
                    return Err(Error::conflict(format!(
                        "{} has the name of the org's {key}, and a repository cannot replace \
                         config that runs code",
                        source.path
                    ))
                    .remedy(NextStep::Sync.lead("rename it, then "))
                    .remedy(NextStep::UnassignHere.on(key).lead("or have a manager ")));
                }
                let is_replaced = self.snapshot.org.rows().iter().any(|other| {
                    other.entry.state == State::Live
                        && other.assignment.replaces_enforced(&org.assignment)
                        && !other.assignment.terms.enforced
                        && other.assignment.target == Default::default()
                });
                if terms.enforced
                    && !is_replaced
                    && org.assignment.target.overlaps(&assigned.assignment.target)
                {
                    overruled.insert(format!(
                        "{} is not used where the org enforces {key}",
                        source.path
                    ));
                }
            }
        }
        self.notices.extend(overruled);
        self.snapshot.org.extend(
            self.own
                .entries
                .iter()
                .map(|entry| entry.assigned.clone())
                .collect(),
        );
        self.blobs.extend(self.own.blobs.clone());
        Ok(())
    }
}

/// What validation and lint say about the sources that have changed since the last sync, as a
/// publish would.
pub(super) fn source_warnings(workspace: &Workspace, inputs: &Inputs) -> Result<Vec<String>> {
    let mut warnings = inputs.own.notices.clone();
    let locked = inputs
        .lockfiles
        .lock()
        .map_or(&[][..], |lock| &lock.sources);
    let changed: BTreeSet<_> = inputs
        .own
        .changed_since(locked)
        .into_iter()
        .map(|source| &source.path)
        .collect();
    for entry in inputs
        .own
        .entries
        .iter()
        .filter(|entry| changed.contains(&entry.source.path))
    {
        // A sync has no clock, so it leaves the checks of dates to `lint`.
        let subject = Subject::of_entry(&entry.source.key, &entry.files, &workspace.harnesses, 0);
        let linted = lint_in_project(workspace, subject, &[])?
            .into_iter()
            .map(|warning| warning.to_string());
        warnings.extend(
            entry
                .warnings
                .iter()
                .cloned()
                .chain(linted)
                .map(|warning| format!("{}: {warning}", entry.source.path)),
        );
    }
    Ok(warnings)
}
