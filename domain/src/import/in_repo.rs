//! Turns an import's changes to the repository's own entries into edits of their sources.

use super::Importer;
use crate::in_repo::{OwnEntries, SourceEdits};
use crate::library::{Change, Publish, Subject};
use crate::model::{EntryKey, EntryKind, Name, Selector};
use crate::{Error, NextStep, Result, text};

impl Importer<'_> {
    /// Takes those changes out of the ones for the library, and gives the sync the files to write.
    pub(super) fn move_changes_to_sources(&mut self) -> Result<()> {
        let changes = std::mem::take(&mut self.changes);
        if self.options.in_repo {
            for change in &changes {
                if let Change::Publish(publish) = change {
                    self.report.in_repo.insert(publish.key.clone());
                }
            }
        }
        let own_key = |name: &Selector| self.report.in_repo.iter().find(|key| name.matches(key));
        let is_own_rule = |name: &Name| {
            self.report
                .in_repo
                .contains(&EntryKey::new(EntryKind::RULE, name.clone()))
                || self.own.has(&EntryKey::new(EntryKind::RULE, name.clone()))
        };
        let mut edits = std::mem::replace(&mut self.source_edits, SourceEdits::new(self.own));
        for change in &changes {
            match change {
                Change::Publish(publish) if self.report.in_repo.contains(&publish.key) => {
                    for harness in targets_of(publish, &changes) {
                        edits.put(publish, harness)?;
                    }
                }
                Change::Assign(assign) if named(&assign.subject).and_then(own_key).is_some() => {}
                Change::Amend(amend) if own_key(&amend.entry).is_some() => {}
                Change::Unassign(unassign)
                    if let Some(key) = named(&unassign.subject).and_then(own_key) =>
                {
                    edits.remove(key)
                }
                Change::Arrange { rules, .. } if rules.iter().all(is_own_rule) => {
                    edits.arrange(rules)
                }
                _ => self.changes.push(change.clone()),
            }
        }
        if self.is_detached && !self.changes.is_empty() {
            let keys = self
                .report
                .adoptions
                .iter()
                .map(|(key, _)| key)
                .chain(&self.report.removals);
            let keys = text::some_of(keys.filter(|key| !self.report.in_repo.contains(key)));
            let what = if keys.is_empty() {
                "the order of its rules"
            } else {
                &keys
            };
            return Err(Error::conflict(format!(
                "this would change the library, which is not available here: {what}; nothing was \
                 changed"
            ))
            .remedy(NextStep::StoreKey));
        }
        self.sync.sources = edits.finish(self.workspace)?;
        if !self.sync.sources.is_empty() {
            // A source that is refused must stop the import before the library changes.
            OwnEntries::read(
                self.workspace,
                &self.workspace.settings()?,
                &self.project,
                &self.sync.sources,
            )?;
        }
        Ok(())
    }
}

fn named(subject: &Subject) -> Option<&Selector> {
    match subject {
        Subject::Entry(name) => Some(name),
        Subject::Pack(..) => None,
    }
}

/// The harness of each assignment that the changes give an entry. `None` is every harness.
fn targets_of<'a>(publish: &Publish, changes: &'a [Change]) -> Vec<Option<&'a Name>> {
    let mut targets = Vec::new();
    for change in changes {
        if let Change::Assign(assign) = change
            && assign.subject == Subject::from(&publish.key)
        {
            targets.push(assign.target.harness.as_ref());
        }
    }
    if targets.is_empty() {
        vec![None]
    } else {
        targets
    }
}
