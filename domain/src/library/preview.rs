//! Predicting a project's assignments after some changes, for a dry run. It handles only the
//! changes that an import makes.

use std::collections::BTreeMap;

use super::{Assign, Change, Library, Publish, Snapshot, Subject};
use crate::formats::Blobs;
use crate::model::{
    AssignedVersion, Assignment, Entry, EntryId, EntryKey, EntryKind, Name, OrgAssignments, Owner,
    Reach, State, Version, repositioned,
};
use crate::{ErrorKind, Result, kinds};

struct Preview {
    assignments: Vec<AssignedVersion>,
    published: BTreeMap<EntryKey, (Entry, Version)>,
}

impl dyn Library + '_ {
    /// The org's view of a project, as if `changes` had been applied. Their content is added to
    /// `blobs`.
    pub(crate) async fn preview(
        &self,
        project: &Name,
        changes: &[Change],
        blobs: &mut Blobs,
    ) -> Result<Snapshot> {
        let snapshot = match self.snapshot(Owner::Org, Some(project)).await {
            // The changes create the project.
            Err(error) if error.kind == ErrorKind::NotFound => {
                self.snapshot(Owner::Org, None).await?
            }
            snapshot => snapshot?,
        };
        let mut preview = Preview {
            assignments: snapshot.org.rows().to_vec(),
            published: BTreeMap::new(),
        };
        for change in changes {
            match change {
                Change::Publish(publish) => preview.publish(publish, blobs)?,
                Change::Assign(assign) => preview.assign(assign),
                Change::Arrange { reach, rules } => preview.arrange(reach, rules),
                Change::Amend(amend) => {
                    let own = preview
                        .assignments
                        .iter_mut()
                        .filter(|assigned| amend.entry.matches(assigned.key()));
                    for assigned in own {
                        assigned.entry.state = State::Live;
                    }
                }
                Change::Unassign(unassign) => preview.assignments.retain(|assigned| {
                    assigned.assignment.reach != unassign.reach
                        || unassign.subject != Subject::from(assigned.key())
                }),
                _ => {}
            }
        }
        Ok(Snapshot {
            org: OrgAssignments::split(preview.assignments).0,
            ..snapshot
        })
    }
}

impl Preview {
    fn publish(&mut self, publish: &Publish, blobs: &mut Blobs) -> Result<()> {
        let mut files = publish.files.clone();
        if !self
            .assignments
            .iter()
            .any(|assigned| *assigned.key() == publish.key)
        {
            files = kinds::rule::with_scope(&publish.key, files, None)?;
        }
        let mut prepared = kinds::prepare(&publish.key, &files)?;
        prepared.content.abuts_next = publish.abuts_next;
        blobs.extend(prepared.blobs);
        let old = self
            .assignments
            .iter()
            .find(|assigned| *assigned.key() == publish.key);
        let number = match old {
            Some(old) if old.version.content.digest() == prepared.content.digest() => {
                old.version.number
            }
            Some(old) => old.entry.latest + 1,
            None => 1,
        };
        let entry = Entry {
            id: EntryId {
                owner: Owner::Org,
                key: publish.key.clone(),
            },
            state: old.map_or(State::Live, |old| old.entry.state),
            pack: None,
            project_only: false,
            source: None,
            latest: number.max(old.map_or(0, |old| old.entry.latest)),
        };
        let version = Version::unpublished(number, prepared.content);
        for assigned in self
            .assignments
            .iter_mut()
            .filter(|assigned| *assigned.key() == publish.key)
        {
            assigned.entry = entry.clone();
            if assigned.assignment.terms.pin.is_none() {
                assigned.version = version.clone();
            }
        }
        self.published.insert(publish.key.clone(), (entry, version));
        Ok(())
    }

    fn assign(&mut self, assign: &Assign) {
        let published = self
            .published
            .iter()
            .find(|(key, _)| assign.subject == Subject::from(*key));
        let Some((key, (entry, version))) = published else {
            return;
        };
        let in_scope = |assigned: &AssignedVersion| assigned.assignment.reach == assign.reach;
        let last = self
            .assignments
            .iter()
            .filter(|assigned| in_scope(assigned))
            .map(|assigned| assigned.assignment.position)
            .max();
        let same = self.assignments.iter_mut().find(|assigned| {
            in_scope(assigned)
                && assigned.key() == key
                && assigned.assignment.target == assign.target
        });
        if let Some(assigned) = same {
            if let Some(terms) = assign.terms {
                assigned.assignment.terms = terms;
                assigned.version = version.clone();
            }
            return;
        }
        let assignment = Assignment {
            owner: Owner::Org,
            reach: assign.reach.clone(),
            entry: entry.id.clone(),
            target: assign.target.clone(),
            terms: assign.terms.unwrap_or_default(),
            position: if key.entry_kind().is_ordered() {
                last.unwrap_or(0) + 1
            } else {
                0
            },
        };
        self.assignments.push(AssignedVersion {
            assignment,
            entry: entry.clone(),
            version: version.clone(),
        });
    }

    fn arrange(&mut self, reach: &Reach, rules: &[Name]) {
        let rank_of = |assigned: &AssignedVersion| {
            let is_rule_here =
                assigned.key().is(EntryKind::RULE) && assigned.assignment.reach == *reach;
            rules
                .iter()
                .position(|name| is_rule_here && *name == assigned.key().name)
        };
        let mut assignments: Vec<&mut AssignedVersion> = self
            .assignments
            .iter_mut()
            .filter(|assigned| rank_of(assigned).is_some())
            .collect();

        assignments
            .sort_by_cached_key(|assigned| (rank_of(assigned), assigned.assignment.position));
        for (assigned, position) in
            repositioned(assignments, |assigned| assigned.assignment.position)
        {
            assigned.assignment.position = position;
        }
    }
}
