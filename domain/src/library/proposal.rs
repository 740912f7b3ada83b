//! Proposals, which are writes that wait for a manager's approval.

use strum::{Display, EnumString};

use crate::model::EntryKey;
use crate::text;

/// What a line of a summary starts with if it is a warning.
pub(super) const WARNING: &str = "Warning: ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    pub id: u64,
    /// The prefix of the key that made it.
    pub author: String,
    pub at: i64,
    pub state: ProposalState,
    /// What each change would do.
    pub summary: Vec<String>,
    pub diff: String,
    pub bases: Vec<Base>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum ProposalState {
    Open,
    Approved,
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Approve,
    Reject,
}

/// An entry that a proposal touches, with its latest version when the proposal was made and now.
/// Version 0 means that the entry does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Base {
    pub key: EntryKey,
    pub then: u32,
    pub now: u32,
}

/// The verb that each kind of outcome starts with, and its form for something yet to be done.
const VERBS: [(&str, &str); 13] = [
    ("Added", "Add"),
    ("Assigned", "Assign"),
    ("Created", "Create"),
    ("Deleted", "Delete"),
    ("Deprecated", "Deprecate"),
    ("Lifted", "Lift"),
    ("Published", "Publish"),
    ("Renamed", "Rename"),
    ("Reordered", "Reorder"),
    ("Repaired", "Repair"),
    ("Revoked", "Revoke"),
    ("Unassigned", "Unassign"),
    ("Updated", "Update"),
];

impl Proposal {
    /// The summary without its warnings. Unless the proposal was approved, it is not worded as
    /// done.
    #[doc(hidden)]
    pub fn changes(&self) -> Vec<String> {
        let reworded = |line: &String| match self.state {
            ProposalState::Approved => line.clone(),
            _ => as_planned(line),
        };
        let lines = self
            .summary
            .iter()
            .filter(|line| !line.starts_with(WARNING));
        lines.map(reworded).collect()
    }

    #[doc(hidden)]
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.summary
            .iter()
            .filter_map(|line| line.strip_prefix(WARNING))
    }

    /// Says which entries have changed since an open proposal was made.
    pub fn moved(&self) -> Option<String> {
        let at = |version| {
            if version == 0 {
                "absent".to_owned()
            } else {
                format!("v{version}")
            }
        };
        let moved = self
            .bases
            .iter()
            .filter(|base| base.then != base.now && self.state == ProposalState::Open);
        let moved = text::join(
            moved.map(|base| {
                format!(
                    "{} was {} and is now {}",
                    base.key,
                    at(base.then),
                    at(base.now)
                )
            }),
            "; ",
        );
        (!moved.is_empty()).then(|| format!("entries have changed since it was proposed: {moved}"))
    }
}

/// Words an outcome's message as something that is yet to be done.
pub(super) fn as_planned(message: &str) -> String {
    let (first, rest) = message.split_once(' ').unwrap_or((message, ""));
    let verb = VERBS.iter().find(|(done, _)| *done == first);
    let verb = verb.map_or(first, |(_, to_do)| to_do);
    // These quote a person's own words: a note, or the reason for a revocation.
    if matches!(first, "Added" | "Revoked") {
        return format!("{verb} {rest}");
    }
    format!("{verb} {rest}").replace(" is now ", " will be ")
}

#[test]
fn a_plan_rewords_only_flickers_own_text() {
    assert_eq!(
        as_planned("rule/a v1 is now live"),
        "rule/a v1 will be live"
    );
    assert_eq!(
        as_planned("Revoked rule/a v1: the key is now public"),
        "Revoke rule/a v1: the key is now public"
    );
}
