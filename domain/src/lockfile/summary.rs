//! The lines of a lock that say which versions a project has.

use super::{LockedAssignment, Lockfile};
use crate::Result;
use crate::lookup::Lookup;
use crate::model::Name;

impl Lockfile {
    /// The text of this lock without what it says of files.
    pub(crate) fn summary(self) -> String {
        let mut summary = Self {
            needs_format_2: self.needs_format_2,
            locked_project: self.locked_project,
            library_id: self.library_id,
            harnesses: self.harnesses,
            ..Self::default()
        };
        if summary.locked_project.is_some() {
            let without_text = |locked| LockedAssignment {
                text: None,
                ..locked
            };
            summary.assignments = self.assignments.into_iter().map(without_text).collect();
        } else {
            summary.entries = self.entries;
        }
        summary.to_string()
    }
}

/// Reads many summaries. Most of their lines are the same in each, and are parsed once.
#[derive(Default)]
pub(crate) struct SummaryReader<'a> {
    lines: Lookup<&'a str, Lockfile>,
}

impl<'a> SummaryReader<'a> {
    pub(crate) fn read(&mut self, summary: &'a str) -> Result<Lockfile> {
        let (header, body) = summary.split_once("\n\n").unwrap_or((summary, ""));
        let mut lock = Lockfile::parse(header)?;
        for line in body.lines() {
            let parsed = match self.lines.get(line) {
                Some(parsed) => parsed,
                None => {
                    let mut parsed = Lockfile::default();
                    parsed.read_line(&Vec::from_iter(line.split(' ')), &[])?;
                    self.lines.entry(line).or_insert(parsed)
                }
            };
            lock.assignments.extend_from_slice(&parsed.assignments);
            for entry in &parsed.entries {
                let mut entry = entry.clone();
                if !line.contains(" for=") {
                    entry.harnesses.clone_from(&lock.harnesses);
                }
                lock.entries.push(entry);
            }
        }
        lock.assignments.sort();
        Ok(lock)
    }

    /// The names of the entries in all the summaries so far.
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        self.lines.values().flat_map(|line| {
            let assigned = line.assignments.iter().map(|locked| &locked.key);
            assigned
                .chain(line.entries.iter().map(|locked| &locked.key))
                .map(|key| key.name.clone())
        })
    }
}
