//! How far a hook or a permission holds in a harness, by what its projector claims.

use crate::Result;
use crate::formats::Blobs;
use crate::formats::permission::{Action, Permission};
use crate::harness::{Asking, Harness};
use crate::model::{AssignedVersion, EntryKind};
use crate::projection::Standing;
use crate::text;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guardrail {
    pub assigned: AssignedVersion,
    /// One for each harness, in their order.
    pub holds: Vec<Hold>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hold {
    Whole,
    InPart(String),
    Not(String),
    NotAssigned,
}

impl Hold {
    pub(super) fn of(
        assigned: &AssignedVersion,
        harness: &Harness,
        standing: &Standing,
        is_delivered: bool,
        blobs: &Blobs,
    ) -> Result<Self> {
        let mut reasons = Vec::from_iter(standing.unprojected.clone());
        if !is_delivered {
            return Ok(Self::Not(reasons.concat()));
        }
        if assigned.key().is(EntryKind::PERMISSION)
            && let Some(support) = harness.hook_support()
        {
            let rules = Permission::parse(blobs.text_of(assigned)?)?.rules;
            let unasked = rules.iter().filter(|rule| {
                rule.action == Action::Ask
                    && match support.asking {
                        Asking::Any => false,
                        Asking::Plain => rule.prefix().is_none(),
                        Asking::Never => true,
                    }
            });
            let unasked = text::some_of(unasked);
            if !unasked.is_empty() {
                reasons.push(format!(
                    "it cannot ask about {unasked}, and blocks that instead"
                ));
            }
        }
        Ok(if reasons.is_empty() {
            Self::Whole
        } else {
            Self::InPart(reasons.join("; "))
        })
    }
}
