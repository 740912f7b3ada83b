//! Works out which source files must change to add, replace, remove or reorder entries.

use super::order::{self, Order};
use super::{OwnEntries, OwnEntry, PendingFiles, source_folder};
use crate::kinds::rule;
use crate::library::Publish;
use crate::model::{EntryKey, File, Name, RelPath};
use crate::workspace::Workspace;
use crate::{Error, Result, kinds, text};

/// Changes to the sources that are not written yet.
pub(crate) struct SourceEdits<'a> {
    own: &'a OwnEntries,
    files: PendingFiles,
    order: Order,
    /// The names of all rules, in their next order.
    rules: Vec<Name>,
}

impl<'a> SourceEdits<'a> {
    pub(crate) fn new(own: &'a OwnEntries) -> Self {
        let rules = own
            .entries
            .iter()
            .map(|entry| &entry.source.key)
            .filter(|key| key.entry_kind().is_ordered());
        let rules = own
            .order
            .sorted(&rules.map(|key| key.name.clone()).collect());
        Self {
            own,
            files: PendingFiles::new(),
            order: own.order.clone(),
            rules,
        }
    }

    /// Adds or replaces an entry, for one harness or for all. A new rule goes last. Returns the
    /// entry's path.
    pub(crate) fn put(&mut self, publish: &Publish, harness: Option<&Name>) -> Result<RelPath> {
        let (key, own) = (&publish.key, self.own);
        let old = own
            .of(key)
            .find(|entry| entry.assigned.assignment.target.harness.as_ref() == harness);
        let path = match old {
            Some(old) => old.source.path.clone(),
            None => source_folder().join(&key.exported_path_for(harness)),
        };
        if let Some(old) = old {
            self.remove_files(old);
        }
        // The checked files have the names and the form that the kind reads back.
        let files = with_scope_in_frontmatter(publish, old).map_err(|error| error.about(key))?;
        let prepared = kinds::prepare(key, &files).map_err(|error| error.about(key))?;
        for file in &prepared.content.files {
            let file = prepared.blobs.file(file)?;
            if key.entry_kind().is_ordered() {
                let is_verbatim =
                    file.bytes.contains(&b'\r') || file.bytes.starts_with(text::BOM.as_bytes());
                self.order
                    .set_layout(&key.name, publish.abuts_next, is_verbatim);
                if !self.rules.contains(&key.name) {
                    self.rules.push(key.name.clone());
                }
            }
            self.write(key.entry_kind().path_of(&path, &file.path), file)?;
        }
        Ok(path)
    }

    /// Replaces one of an entry's files.
    pub(crate) fn put_file(&mut self, entry: &OwnEntry, file: File) -> Result<()> {
        self.write(
            entry
                .source
                .key
                .entry_kind()
                .path_of(&entry.source.path, &file.path),
            file,
        )
    }

    pub(crate) fn remove(&mut self, key: &EntryKey) {
        let own = self.own;
        for entry in own.of(key) {
            self.remove_files(entry);
        }
        if key.entry_kind().is_ordered() {
            self.rules.retain(|name| *name != key.name);
            self.order.set_layout(&key.name, false, false);
        }
    }

    /// Puts these rules in this order, in the places that they take up between them.
    pub(crate) fn arrange(&mut self, rules: &[Name]) {
        let present: Vec<Name> = rules
            .iter()
            .filter(|name| self.rules.contains(name))
            .cloned()
            .collect();
        let places = self.rules.iter_mut().filter(|name| present.contains(name));
        for (place, name) in places.zip(&present) {
            place.clone_from(name);
        }
    }

    pub(crate) fn move_before(&mut self, rule: &Name, next: &Name) -> Result<()> {
        if rule == next {
            return Ok(());
        }
        self.rules.retain(|name| name != rule);
        let at = self
            .rules
            .iter()
            .position(|name| name == next)
            .ok_or_else(|| {
                Error::not_found(format!(
                    "the repository has no rule of its own named `{next}`"
                ))
                .hint("its own rules always come before the library's")
            })?;
        self.rules.insert(at, rule.clone());
        Ok(())
    }

    pub(crate) fn finish(mut self, workspace: &Workspace) -> Result<PendingFiles> {
        if !self.files.is_empty() || self.rules != Self::new(self.own).rules {
            self.order.set_rules(&self.rules);
        }
        if self.order != self.own.order {
            let text = self.order.render(workspace)?;
            let file = (!text.is_empty()).then(|| File {
                path: order::path(),
                bytes: text.into(),
                executable: false,
            });
            self.files.insert(order::path(), file);
        }
        Ok(self.files)
    }

    fn remove_files(&mut self, entry: &OwnEntry) {
        for file in &entry.files {
            self.files
                .entry(
                    entry
                        .source
                        .key
                        .entry_kind()
                        .path_of(&entry.source.path, &file.path),
                )
                .or_insert(None);
        }
    }

    fn write(&mut self, path: RelPath, file: File) -> Result<()> {
        match self.files.insert(path.clone(), Some(file.clone())) {
            Some(Some(other)) if other.bytes != file.bytes => Err(Error::conflict(format!(
                "two generated files were edited differently, and both come from {path}"
            ))
            .hint("undo one of the edits, or make them in that file")),
            _ => Ok(()),
        }
    }
}

/// The files to write. A rule's source is one file, so its frontmatter has to state its scope.
fn with_scope_in_frontmatter(publish: &Publish, old: Option<&OwnEntry>) -> Result<Vec<File>> {
    let key = &publish.key;
    let earlier = old
        .map(|old| rule::with_scope(key, old.files.clone(), None))
        .transpose()?;
    // Whatever its last version was, a source is scoped by its own frontmatter.
    let earlier = earlier.filter(|files| files.len() > 1);
    let files = rule::with_scope(key, publish.files.clone(), earlier.as_deref())?;
    if !files.iter().any(|file| rule::is_scope_file(key, file)) {
        return Ok(files);
    }
    Ok(vec![File::main_of(
        key.entry_kind(),
        rule::source_text(&files)?,
    )])
}
