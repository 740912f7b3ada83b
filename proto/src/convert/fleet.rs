//! Projects, groups, sightings and the changes to them as messages.

use flicker_domain::Result;
use flicker_domain::library::{
    Assign, Change, EntryDeadline, EntryStatus, FleetQuery, FolderRecord, IndirectAssignment,
    Project, ProjectStatus, RecordedItem, SeenBy, SetProject, Sighting, Unassign,
};

use super::{Wire, mirrored, required, unknown_change};
use crate::v1::{self, submitted_change::Kind};

mirrored!(Project { name, groups, remote, path, former_names } => |message| Project::new(message.name.parse()?));
mirrored!(SetProject { name, add_groups, remove_groups, remote, path }
    => |message| SetProject::new(message.name.parse()?));
mirrored!(IndirectAssignment { audience, carried, profile, target, terms, position, by, later }
    => |message| IndirectAssignment::new(message.audience.parse()?, message.carried.parse()?));
mirrored!(EntryDeadline { key, by } => |message| EntryDeadline::new(message.key.parse()?, message.by.parse()?));
mirrored!(FolderRecord { id, items } => |message| FolderRecord::new(message.id.parse()?));
mirrored!(RecordedItem { name, value } => |message| RecordedItem::default());
mirrored!(Sighting { project, seen_by, seen_at, commit, committed_at, ancestors, lock, problem, is_unreached }
    => |message| Sighting::new(message.project.parse()?, SeenBy::Scan));
mirrored!(ProjectStatus { project, state, fails, sighting, entries }
    => |message| ProjectStatus::new(Wire::from_wire(message.project.clone())?));
mirrored!(EntryStatus { key, state, held, wanted, is_revoked, since, due }
    => |message| EntryStatus::new(message.key.parse()?));

required!(Project);

impl Wire<v1::GetFleetStatusRequest> for FleetQuery {
    fn to_wire(self) -> v1::GetFleetStatusRequest {
        v1::GetFleetStatusRequest {
            group: self.group.to_wire(),
            entry: None,
            more_entries: self.entries.to_wire(),
            unrecorded: self.unrecorded.to_wire(),
        }
    }

    fn from_wire(request: v1::GetFleetStatusRequest) -> Result<Self> {
        let mut query = Self::default();
        query.group = Wire::from_wire(request.group)?;
        query.entries = Wire::from_wire(Vec::from_iter(
            request.entry.into_iter().chain(request.more_entries),
        ))?;
        query.unrecorded = Wire::from_wire(request.unrecorded)?;
        Ok(query)
    }
}

impl Wire<v1::SubmittedChange> for Change {
    fn to_wire(self) -> v1::SubmittedChange {
        let kind = match self {
            _ if self.is_released() => Kind::Change(self.to_wire()),
            Self::Assign(assign) => Kind::Assign(v1::AssignTo {
                group: assign.group.clone().to_wire(),
                live: assign.live,
                by: assign.by.to_wire(),
                assign: Some(assign.to_wire()),
            }),
            Self::Unassign(unassign) => Kind::Unassign(v1::UnassignFrom {
                group: unassign.group.clone().to_wire(),
                live: unassign.live,
                unassign: Some(unassign.to_wire()),
            }),
            Self::SetProject(set) => Kind::SetProject(set.to_wire()),
            Self::RenameProject { old, new } => Kind::RenameProject(v1::RenameProject {
                old_name: old.to_wire(),
                new_name: new.to_wire(),
            }),
            Self::DeleteProject { name, force } => Kind::DeleteProject(v1::DeleteProject {
                name: name.to_wire(),
                force,
            }),
            Self::ArrangeGroup { group, rules } => Kind::ArrangeGroup(v1::ArrangeGroup {
                group: group.to_wire(),
                rules: rules.to_wire(),
            }),
            Self::Mandate(change) => Kind::Mandate(change.to_wire()),
            Self::RecordFolder(record) => Kind::RecordFolder(record.to_wire()),
            // The receiver refuses it by name.
            _ => return v1::SubmittedChange { kind: None },
        };
        v1::SubmittedChange { kind: Some(kind) }
    }

    fn from_wire(change: v1::SubmittedChange) -> Result<Self> {
        Ok(match change.kind.ok_or_else(unknown_change)? {
            Kind::Change(change) => Wire::from_wire(change)?,
            Kind::Assign(message) => {
                let mut assign = Assign::from_wire(message.assign.unwrap_or_default())?;
                assign.group = Wire::from_wire(message.group)?;
                assign.live = message.live;
                assign.by = Wire::from_wire(message.by)?;
                Self::Assign(assign)
            }
            Kind::Unassign(message) => {
                let mut unassign = Unassign::from_wire(message.unassign.unwrap_or_default())?;
                unassign.group = Wire::from_wire(message.group)?;
                unassign.live = message.live;
                Self::Unassign(unassign)
            }
            Kind::SetProject(set) => Self::SetProject(Wire::from_wire(set)?),
            Kind::RenameProject(rename) => Self::RenameProject {
                old: rename.old_name.parse()?,
                new: rename.new_name.parse()?,
            },
            Kind::DeleteProject(delete) => Self::DeleteProject {
                name: delete.name.parse()?,
                force: delete.force,
            },
            Kind::ArrangeGroup(arrange) => Self::ArrangeGroup {
                group: arrange.group.parse()?,
                rules: Wire::from_wire(arrange.rules)?,
            },
            Kind::Mandate(change) => Self::Mandate(Wire::from_wire(change)?),
            Kind::RecordFolder(record) => Self::RecordFolder(Wire::from_wire(record)?),
        })
    }
}
