//! Mandates as messages.

use flicker_domain::library::{
    Deadline, EntryMandates, MandateChange, Mandates, RequiredVersion, Revocation, VersionDigests,
};
use flicker_domain::model::{Reach, Selector, Target};
use flicker_domain::{Error, Result, text};

use super::{Wire, mirrored, required};
use crate::v1;

mirrored!(Mandates { today, entries } => |message| Mandates::none());
mirrored!(EntryMandates { key, deadlines, required, revocations, deleted }
    => |message| EntryMandates::new(message.key.parse()?));
mirrored!(Deadline { reach as project, target, by }
    => |message| Deadline::new(Reach::Everywhere, Target::default(), message.by.parse()?));
mirrored!(RequiredVersion { by, version, ordinal, is_everywhere, exceptions }
    => |message| RequiredVersion::new(message.by.parse()?));
mirrored!(Revocation { version, reason }
    => |message| Revocation::new(Wire::from_wire(message.version.clone())?, String::new()));
mirrored!(VersionDigests { number, content, files }
    => |message| VersionDigests::new(0, message.content.parse()?, Vec::new()));
required!(VersionDigests);

impl Wire<v1::MandateChange> for MandateChange {
    fn to_wire(self) -> v1::MandateChange {
        let message = |action: &str, entry: Selector| v1::MandateChange {
            action: action.into(),
            entry: entry.to_wire(),
            ..Default::default()
        };
        match self {
            Self::Enforce {
                entry,
                reach,
                target,
                by,
            } => v1::MandateChange {
                project: reach.to_wire(),
                target: target.to_wire(),
                by: by.to_wire(),
                ..message("enforce", entry)
            },
            Self::Require { entry, by } => v1::MandateChange {
                by: by.to_wire(),
                ..message("require", entry)
            },
            Self::LiftRequirement { entry } => message("lift_requirement", entry),
            Self::Revoke {
                entry,
                version,
                reason,
            } => v1::MandateChange {
                version,
                reason,
                ..message("revoke", entry)
            },
            Self::LiftRevocation { entry, version } => v1::MandateChange {
                version,
                ..message("lift_revocation", entry)
            },
            // The receiver refuses it.
            _ => v1::MandateChange::default(),
        }
    }

    fn from_wire(message: v1::MandateChange) -> Result<Self> {
        let (entry, version) = (message.entry.parse()?, message.version);
        match message.action.as_str() {
            "enforce" => Ok(Self::Enforce {
                entry,
                reach: Wire::from_wire(message.project)?,
                target: Wire::from_wire(message.target)?,
                by: message.by.parse()?,
            }),
            "require" => Ok(Self::Require {
                entry,
                by: message.by.parse()?,
            }),
            "lift_requirement" => Ok(Self::LiftRequirement { entry }),
            "revoke" => Ok(Self::Revoke {
                entry,
                version,
                reason: message.reason,
            }),
            "lift_revocation" => Ok(Self::LiftRevocation { entry, version }),
            other => Err(Error::invalid(format!(
                "{:?} is not an action on a mandate",
                text::excerpt(other, 40)
            ))),
        }
    }
}
