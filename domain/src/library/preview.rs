//! What a project's rows would be after some changes, for a dry run. It knows the changes that an import makes.

use std::collections::BTreeMap;

use super::{Assign, Change, Library, Publish, Snapshot, Subject};
use crate::formats::Blobs;
use crate::model::{Assignment, Entry, EntryId, EntryKey, EntryKind, Name, OrgRows, Owner, Reach, Row, State, Version};
use crate::{ErrorKind, Result, kinds};

struct Preview {
    rows: Vec<Row>,
    published: BTreeMap<EntryKey, (Entry, Version)>,
}

impl dyn Library + '_ {
    /// The org's view of a project, as if `changes` had been applied. Their content is added to `blobs`.
    pub(crate) async fn preview(&self, project: &Name, changes: &[Change], blobs: &mut Blobs) -> Result<Snapshot> {
        let snapshot = match self.snapshot(Owner::Org, Some(project)).await {
            // The changes create the project.
            Err(error) if error.kind == ErrorKind::NotFound => self.snapshot(Owner::Org, None).await?,
            snapshot => snapshot?,
        };
        let mut preview = Preview { rows: snapshot.org.rows().to_vec(), published: BTreeMap::new() };
        for change in changes {
            match change {
                Change::Publish(publish) => preview.publish(publish, blobs)?,
                Change::Assign(assign) => preview.assign(assign),
                Change::Arrange { reach, rules } => preview.arrange(reach, rules),
                Change::Amend(amend) => {
                    let own = preview.rows.iter_mut().filter(|row| amend.entry.matches(row.key()));
                    for row in own {
                        row.entry.state = State::Live;
                    }
                }
                Change::Unassign(unassign) => preview.rows.retain(|row| {
                    row.assignment.reach != unassign.reach || unassign.subject != Subject::from(row.key())
                }),
                _ => {}
            }
        }
        Ok(Snapshot { org: OrgRows::split(preview.rows).0, ..snapshot })
    }
}

impl Preview {
    fn publish(&mut self, publish: &Publish, blobs: &mut Blobs) -> Result<()> {
        let mut prepared = kinds::prepare(&publish.key, &publish.files)?;
        prepared.content.abuts_next = publish.abuts_next;
        blobs.extend(prepared.blobs);
        let old = self.rows.iter().find(|row| *row.key() == publish.key);
        let number = match old {
            Some(old) if old.version.content.digest() == prepared.content.digest() => old.version.number,
            Some(old) => old.entry.latest + 1,
            None => 1,
        };
        let entry = Entry {
            id: EntryId { owner: Owner::Org, key: publish.key.clone() },
            state: old.map_or(State::Live, |old| old.entry.state),
            pack: None,
            project_only: false,
            source: None,
            latest: number.max(old.map_or(0, |old| old.entry.latest)),
        };
        let version = Version::unpublished(number, prepared.content);
        for row in self.rows.iter_mut().filter(|row| *row.key() == publish.key) {
            row.entry = entry.clone();
            if row.assignment.terms.pin.is_none() {
                row.version = version.clone();
            }
        }
        self.published.insert(publish.key.clone(), (entry, version));
        Ok(())
    }

    fn assign(&mut self, assign: &Assign) {
        let published = self.published.iter().find(|(key, _)| assign.subject == Subject::from(*key));
        let Some((key, (entry, version))) = published else { return };
        let in_cell = |row: &Row| row.assignment.reach == assign.reach;
        let last = self.rows.iter().filter(|row| in_cell(row)).map(|row| row.assignment.position).max();
        let same =
            self.rows.iter_mut().find(|row| in_cell(row) && row.key() == key && row.assignment.target == assign.target);
        if let Some(row) = same {
            if let Some(terms) = assign.terms {
                row.assignment.terms = terms;
                row.version = version.clone();
            }
            return;
        }
        let assignment = Assignment {
            owner: Owner::Org,
            reach: assign.reach.clone(),
            entry: entry.id.clone(),
            target: assign.target.clone(),
            terms: assign.terms.unwrap_or_default(),
            position: if key.entry_kind().is_ordered() { last.unwrap_or(0) + 1 } else { 0 },
        };
        self.rows.push(Row { assignment, entry: entry.clone(), version: version.clone() });
    }

    fn arrange(&mut self, reach: &Reach, rules: &[Name]) {
        let place_of = |row: &Row| {
            let is_rule_here = row.key().is(EntryKind::RULE) && row.assignment.reach == *reach;
            rules.iter().position(|name| is_rule_here && *name == row.key().name)
        };
        let mut rows: Vec<&mut Row> = self.rows.iter_mut().filter(|row| place_of(row).is_some()).collect();
        let mut positions: Vec<u32> = rows.iter().map(|row| row.assignment.position).collect();
        positions.sort_unstable();
        rows.sort_by_cached_key(|row| (place_of(row), row.assignment.position));
        for (row, position) in rows.into_iter().zip(positions) {
            row.assignment.position = position;
        }
    }
}
