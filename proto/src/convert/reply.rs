//! The library's answers as messages.

use flicker_domain::Result;
use flicker_domain::library::{
    Action, Applied, Base, Effect, Event, History, Identity, Lapse, Listed, Note, Outcome, Proposal,
};

use super::{Wire, mirrored};
use crate::v1;

mirrored!(Identity {
    org,
    library_id,
    name,
    role,
    read_only,
    stage
});
mirrored!(Listed { entry, version });
mirrored!(History {
    entry,
    versions,
    assignments
});
mirrored!(Lapse { key, at });
mirrored!(Event {
    at,
    actor,
    action,
    detail
});
mirrored!(Note {
    entry,
    kind,
    body,
    author,
    at
});
mirrored!(Base { key, then, now });
mirrored!(Proposal {
    id,
    author,
    at,
    state,
    summary,
    diff,
    bases
});
mirrored!(Outcome { action, entry, version, changed, tokens, message, warnings }
    => |message| Outcome::new(Action::Publish, false, String::new()));

impl Wire<v1::Applied> for Applied {
    fn to_wire(self) -> v1::Applied {
        v1::Applied {
            effect: self.effect.to_string(),
            proposal: self.effect.proposal().to_wire(),
            outcomes: self.outcomes.to_wire(),
        }
    }

    fn from_wire(applied: v1::Applied) -> Result<Self> {
        let effect = match applied.proposal {
            Some(id) => Effect::Proposed(id.into()),
            None if applied.effect == Effect::Applied.to_string() => Effect::Applied,
            None => Effect::Shadowed,
        };
        Ok(Self {
            effect,
            outcomes: Wire::from_wire(applied.outcomes)?,
        })
    }
}
