//! What a check says about a lock: where it is behind the library, and where it goes against a
//! mandate.

use std::fmt;

use strum::VariantArray;

use super::catalog::Catalog;
use crate::lockfile::LockedAssignment;
use crate::lockfile::compare::{newest, of_entry};
use crate::model::{AssignedVersion, Date, EntryKey, Name, State, Surface};
use crate::precedence::Candidates;
use crate::sync::Inputs;
use crate::{NextStep, Remedy};

/// Something about one entry of a lock that its owners should know.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LockFinding {
    pub key: EntryKey,
    pub kind: LockFindingKind,
    /// Whether it fails a check. Otherwise it is a warning.
    pub fails: bool,
    pub message: String,
    pub remedy: Remedy,
    /// The day from which a warning will fail a check.
    pub(crate) due: Option<Date>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum LockFindingKind {
    /// An upgrade has something to take up.
    Behind,
    /// The library has deleted the locked content.
    Deleted,
    /// It runs code, and the org no longer assigns it here.
    Unassigned,
    Enforced,
    Required,
    Revoked,
}

/// A lock beside the library.
pub(super) struct Comparison<'a> {
    pub(super) project: &'a Name,
    pub(super) lock: &'a [LockedAssignment],
    pub(super) offered: &'a [LockedAssignment],
    pub(super) catalog: &'a Catalog,
}

impl LockFinding {
    fn warning(key: &EntryKey, kind: LockFindingKind, message: String) -> Self {
        Self {
            key: key.clone(),
            kind,
            fails: false,
            message,
            remedy: NextStep::Upgrade.on(key),
            due: None,
        }
    }

    pub(crate) fn revoked(key: &EntryKey, version: u32, reason: &str) -> Self {
        let message = format!("v{version} of {key} is revoked: {reason}");
        Self {
            fails: true,
            remedy: NextStep::Sync.tail(" to remove it"),
            ..Self::warning(key, LockFindingKind::Revoked, message)
        }
    }

    pub(super) fn deleted(key: &EntryKey, version: u32) -> Self {
        let message = format!(
            "the library has deleted v{version} of {key}, so its files stay but cannot be restored"
        );
        Self::warning(key, LockFindingKind::Deleted, message)
    }

    /// Makes it fail from a day on, and adds that day to the message. With `None` it fails already.
    fn binding_from(self, by: Option<Date>, today: Date) -> Self {
        match by {
            None => Self {
                fails: true,
                ..self
            },
            Some(by) if by <= today => Self {
                fails: true,
                message: format!("{} (due since {by})", self.message),
                ..self
            },
            Some(by) => Self {
                message: format!("{}; checks will fail from {by}", self.message),
                due: Some(by),
                ..self
            },
        }
    }
}

impl fmt::Display for LockFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.remedy)
    }
}

/// The assignment of an entry that wins for a harness and a surface, even if it is off.
pub(super) fn winner<'a>(
    assignments: &'a [AssignedVersion],
    key: &EntryKey,
    harness: &Name,
    surface: Surface,
) -> Option<&'a AssignedVersion> {
    let own = assignments.iter().filter(|assigned| assigned.key() == key);
    Candidates::new(own)
        .resolve(harness, surface)
        .next()?
        .winner
}

/// All that there is to say about an entry in which the lock differs from the library.
pub(super) fn of_entry_behind(
    key: &EntryKey,
    comparison: &Comparison<'_>,
    inputs: &Inputs,
) -> Vec<LockFinding> {
    let (locked, offered) = (
        of_entry(comparison.lock, key),
        of_entry(comparison.offered, key),
    );
    let state = match (newest(locked), newest(offered)) {
        (None, Some(_)) => "is new in the library".to_owned(),
        (Some(_), None) => "is no longer assigned here".to_owned(),
        (Some(old), Some(new)) if old.content != new.content => format!(
            "is at v{}, and the library has v{}",
            old.version, new.version
        ),
        _ => "is assigned or ordered differently in the library".to_owned(),
    };
    let mut findings = vec![LockFinding::warning(
        key,
        LockFindingKind::Behind,
        format!("{key} {state}"),
    )];
    let mut rows = inputs.snapshot.org.rows().iter();
    let runs_code = key.entry_kind().runs_code()
        || rows.any(|row| row.key() == key && row.version.content.runs_code(key));
    if runs_code && newest(locked).is_some() && newest(offered).is_none() {
        findings.push(LockFinding::warning(
            key,
            LockFindingKind::Unassigned,
            format!("{key} runs code, and the org no longer assigns it here"),
        ));
    }
    findings.extend(unmet_enforcement(key, comparison, inputs));
    findings.extend(unmet_requirement(key, comparison));
    findings
}

/// Compares what the project's own files give with what the library enforces, for each harness and
/// surface.
fn unmet_enforcement(
    key: &EntryKey,
    comparison: &Comparison<'_>,
    inputs: &Inputs,
) -> Option<LockFinding> {
    let latest = &inputs.following.latest;
    let enforced = latest.iter().filter(|assigned| {
        assigned.key() == key
            && assigned.assignment.terms.enforced
            && assigned.entry.state == State::Live
    });
    let enforced: Vec<&AssignedVersion> = enforced.collect();
    if enforced.is_empty() {
        return None;
    }
    let mandates = &comparison.catalog.mandates;

    let mut deadlines = Vec::new();
    let mut problem = None;
    let mut is_partly_met = false;
    for harness in inputs.known.iter().map(|harness| harness.id()) {
        for &surface in Surface::VARIANTS {
            let Some(wanted) = winner(latest, key, harness, surface)
                .filter(|wanted| wanted.assignment.terms.enforced)
            else {
                continue;
            };
            let given = winner(inputs.snapshot.org.rows(), key, harness, surface)
                .filter(|given| !given.assignment.terms.off);
            match (wanted.assignment.terms.off, given) {
                (true, Some(_)) => {
                    problem = Some("enforces that it is off, and this project has it")
                }
                (false, Some(given)) if given.is_in_repo() => {
                    problem = Some("enforces it, and this repository replaces it with its own")
                }
                (false, None) => {}
                _ => {
                    is_partly_met = true;
                    continue;
                }
            }
            // A new assignment gives no more time for what an older one enforces already.
            let alike = enforced.iter().filter(|other| {
                other.assignment.terms.off == wanted.assignment.terms.off
                    && other.assignment.target.includes(harness, surface)
            });
            deadlines.extend(alike.map(|other| comparison.catalog.deadline(other)));
        }
    }
    let deadline = deadlines.into_iter().min()?;
    let problem = match problem {
        None if is_partly_met => {
            "enforces it, and the lock narrows it to some harnesses or surfaces"
        }
        None => "enforces it, and the lock lacks it",
        Some(problem) => problem,
    };
    let finding = LockFinding::warning(
        key,
        LockFindingKind::Enforced,
        format!("{key}: the org {problem}"),
    );
    Some(finding.binding_from(deadline, mandates.today))
}

fn unmet_requirement(key: &EntryKey, comparison: &Comparison<'_>) -> Option<LockFinding> {
    let Comparison {
        project, catalog, ..
    } = comparison;
    let required = catalog.mandates.of(key)?.required.as_ref()?;
    let project = catalog.current_name(project);
    let (held, offered) = (
        of_entry(comparison.lock, key),
        of_entry(comparison.offered, key),
    );
    if required.is_met(project, held, offered, |locked| catalog.ordinal(locked)) {
        return None;
    }
    let message = if required.applies_in(project) {
        format!(
            "the org requires v{} of {key}, or a later one",
            required.version
        )
    } else {
        format!("the org requires that {key} is gone")
    };
    let finding = LockFinding::warning(key, LockFindingKind::Required, message);
    Some(finding.binding_from(Some(required.by), catalog.mandates.today))
}
