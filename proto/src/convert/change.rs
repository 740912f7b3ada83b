//! Changes as messages.

use flicker_domain::Result;
use flicker_domain::library::{Amend, Assign, Change, NewNote, Publish, Subject, Unassign};
use flicker_domain::model::Reach;

use super::{Wire, mirrored, required, unknown_change};
use crate::v1::{self, change::Kind};

mirrored!(Publish { files, note, described_by, source, citations, pack, no_pack,
    project_only, draft, allow_literal, abuts_next, base, key }
    => |message| Publish::new(message.key.parse()?, Vec::new()));
mirrored!(Amend { from_version, description, described_by, project_only, pack, no_pack, note, entry }
    => |message| Amend::new(message.entry.parse()?));
mirrored!(Assign { subject, reach as project, target, terms, before }
    => |message| Assign::new(Subject::from_wire(message.subject.clone())?, Reach::Everywhere));
mirrored!(Unassign { subject, reach as project, target, exact }
    => |message| Unassign::new(Subject::from_wire(message.subject.clone())?, Reach::Everywhere));
mirrored!(NewNote { entry, kind, body });
required!(Subject);

impl Wire<v1::Subject> for Subject {
    fn to_wire(self) -> v1::Subject {
        match self {
            Self::Entry(selector) => v1::Subject {
                entry: selector.to_wire(),
                ..v1::Subject::default()
            },
            Self::Pack(pack, profile) => v1::Subject {
                entry: String::new(),
                pack: Some(pack.to_wire()),
                profile: profile.to_wire(),
            },
        }
    }

    fn from_wire(subject: v1::Subject) -> Result<Self> {
        match subject.pack {
            Some(pack) => Ok(Self::Pack(pack.parse()?, Wire::from_wire(subject.profile)?)),
            None => Ok(Self::Entry(subject.entry.parse()?)),
        }
    }
}

impl Wire<v1::Change> for Change {
    fn to_wire(self) -> v1::Change {
        let kind = match self {
            // Without its group, an assignment would be taken for an org-wide one.
            _ if !self.is_released() => return v1::Change { kind: None },
            Self::AddProject(name) => Kind::AddProject(name.to_wire()),
            Self::Publish(publish) => Kind::Publish(publish.to_wire()),
            Self::Amend(amend) => Kind::Amend(amend.to_wire()),
            Self::Deprecate(selector) => Kind::Deprecate(selector.to_wire()),
            Self::Delete(selector) => Kind::Delete(selector.to_wire()),
            Self::Assign(assign) => Kind::Assign(assign.to_wire()),
            Self::Unassign(unassign) => Kind::Unassign(unassign.to_wire()),
            Self::Arrange { reach, rules } => Kind::Arrange(v1::Arrange {
                project: reach.to_wire(),
                rules: rules.to_wire(),
            }),
            Self::AddNote(note) => Kind::AddNote(note.to_wire()),
            // The receiver refuses it by name.
            _ => return v1::Change { kind: None },
        };
        v1::Change { kind: Some(kind) }
    }

    fn from_wire(change: v1::Change) -> Result<Self> {
        Ok(match change.kind.ok_or_else(unknown_change)? {
            Kind::AddProject(name) => Self::AddProject(name.parse()?),
            Kind::Publish(publish) => Self::Publish(Wire::from_wire(publish)?),
            Kind::Amend(amend) => Self::Amend(Wire::from_wire(amend)?),
            Kind::Deprecate(selector) => Self::Deprecate(selector.parse()?),
            Kind::Delete(selector) => Self::Delete(selector.parse()?),
            Kind::Assign(assign) => Self::Assign(Wire::from_wire(assign)?),
            Kind::Unassign(unassign) => Self::Unassign(Wire::from_wire(unassign)?),
            Kind::Arrange(arrange) => Self::Arrange {
                reach: Wire::from_wire(arrange.project)?,
                rules: Wire::from_wire(arrange.rules)?,
            },
            Kind::AddNote(note) => Self::AddNote(Wire::from_wire(note)?),
        })
    }
}
