//! Proposals, which are writes that wait for a manager's approval.

use strum::{Display, EnumString};

use crate::model::EntryKey;
use crate::text;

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

impl Proposal {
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
