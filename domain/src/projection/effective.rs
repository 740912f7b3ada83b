//! What each harness gets, once precedence is applied.

use crate::harness::Harnesses;
use crate::lookup::Lookup;
use crate::model::{EntryKey, EntryKind, Name, Row, Surface};
use crate::precedence::Rivals;

/// Each harness's effective entries, in the order of kind and name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Effective<'a>(Vec<(Name, Lookup<&'a EntryKey, &'a Row>)>);

impl<'a> Effective<'a> {
    pub(crate) fn new(rows: impl Iterator<Item = &'a Row>, harnesses: &Harnesses, surface: Surface) -> Self {
        let rivals = Rivals::new(rows);
        let of = |harness| {
            let rows = rivals.resolve(harness, surface).filter_map(|contest| contest.effective());
            // A list first, so that the map knows its size.
            Vec::from_iter(rows).into_iter().map(|row| (row.key(), row)).collect()
        };
        Self(harnesses.iter().map(|harness| (harness.id().clone(), of(harness.id()))).collect())
    }

    pub(crate) fn get(&self, harness: &Name, key: &EntryKey) -> Option<&'a Row> {
        self.rows(harness)?.get(key).copied()
    }

    pub(crate) fn of(&self, harness: &Name) -> impl Iterator<Item = &'a Row> {
        self.rows(harness).into_iter().flat_map(|rows| rows.values().copied())
    }

    pub(crate) fn of_kind(&self, harness: &Name, kind: EntryKind) -> impl Iterator<Item = &'a Row> {
        self.of(harness).filter(move |row| row.key().is(kind))
    }

    /// Whether the harness gets this very version.
    pub(crate) fn gives(&self, harness: &Name, row: &Row) -> bool {
        self.get(harness, row.key()).is_some_and(|own| own.same_content(row))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Name, &'a Row) -> bool) {
        for (harness, rows) in self.0.iter_mut() {
            rows.retain(|_, row| keep(harness, row));
        }
    }

    fn rows(&self, harness: &Name) -> Option<&Lookup<&'a EntryKey, &'a Row>> {
        self.0.iter().find(|(id, _)| id == harness).map(|(_, rows)| rows)
    }
}
