//! Turning the copies that were found into one entry each. What cannot be carried over whole is
//! left as it is.

use std::collections::{BTreeMap, BTreeSet};

use super::Importer;
use super::rules::clashes;
use crate::formats::secrets;
use crate::harness::{FilePath, Inexpressible};
use crate::kinds::{FoundCopy, Search};
use crate::library::{Amend, Change, History, Publish};
use crate::model::{EntryKey, File, Owner, RelPath, Selector};
use crate::projection::{Destination, OutputGroup};
use crate::sync::{Layer, SyncOptions, is_guide, look_at_config, opened, sync_locked};
use crate::{Result, kinds, text};

impl<'a> Importer<'a> {
    pub(crate) async fn take_the_rest(&mut self) -> Result<()> {
        let found = self.search();
        let released = self.released_by_sync().await;
        let mut found = self.without_managed(found, &released);
        self.find_fixed(&mut found);
        let mut copies: BTreeMap<EntryKey, Vec<FoundCopy<'_>>> = BTreeMap::new();
        for copy in found {
            copies.entry(copy.key.clone()).or_default().push(copy);
        }
        let histories = self
            .library
            .histories(
                Owner::Org,
                &copies.keys().map(Selector::from).collect::<Vec<_>>(),
            )
            .await?;
        for (key, copies) in copies {
            if let Err(Inexpressible(reason)) = self.adopt(&key, &copies, &histories) {
                let paths = text::join(copies.iter().map(|copy| &copy.path), " and ");
                self.report.left.push(format!("{key} in {paths}: {reason}"));
            }
        }
        Ok(())
    }

    fn search(&mut self) -> Vec<FoundCopy<'a>> {
        let (workspace, lockfiles) = (self.workspace, self.lockfiles);
        let read_config =
            Box::new(|path: &FilePath| look_at_config(workspace, path, lockfiles).data);
        let mut search = Search {
            workspace,
            facts: self.facts,
            read_config,
            found: Vec::new(),
            left: Vec::new(),
        };
        for kind in kinds::all() {
            kind.find(&mut search);
        }
        self.report.left.extend(search.left);
        search.found
    }

    /// The one entry that the copies come to, unless it holds a credential or the library has
    /// another of its name.
    fn merge(
        &self,
        key: &EntryKey,
        copies: &[FoundCopy<'_>],
        histories: &[History],
    ) -> Result<Publish, Inexpressible> {
        let files = kinds::of(key).merge(copies, self.facts)?;
        for File { path, bytes, .. } in &files {
            if let Some(index) = String::from_utf8_lossy(bytes)
                .lines()
                .position(secrets::in_text)
            {
                let line = index + 1;
                return Err(format!(
                    "line {line} of {path} looks like a credential, and none is copied into the \
                     library"
                )
                .into());
            }
        }
        let publish = Publish {
            note: "Imported".into(),
            ..Publish::new(key.clone(), files)
        };
        if clashes(&publish, histories)? {
            let reason = "the library already has a different entry of that name; rename this one, or \
                 publish it over that one";
            return Err(reason.into());
        }
        Ok(publish)
    }

    fn adopt(
        &mut self,
        key: &EntryKey,
        copies: &[FoundCopy<'_>],
        histories: &[History],
    ) -> Result<(), Inexpressible> {
        let publish = self.merge(key, copies, histories)?;
        let paths: Vec<_> = copies.iter().map(|copy| copy.path.clone()).collect();
        let is_locked = !self.locked(key).is_empty();
        let narrowed = if is_locked {
            None
        } else {
            self.narrowed(key, copies, &publish)?
        };
        self.enable_harnesses_of(copies)?;
        self.claim(&publish, copies)?;
        match narrowed {
            None => self.take(publish, paths),
            Some((harnesses, reason)) => {
                let source = text::join(&paths, " and ");
                let targets = text::join(&harnesses, " and ");
                self.report.notices.push(format!(
                    "{key} in {source} is assigned to {targets} alone, since {reason}"
                ));
                self.take_for(Some(harnesses), publish, paths);
            }
        }
        // A skill with no description was loading, so it must not become a draft.
        self.changes
            .push(Change::Amend(Amend::new(Selector::from(key))));
        Ok(())
    }

    /// The user's files behind links that the coming sync stops managing. They are the user's own
    /// again, so this import must consider them, or the next one would.
    async fn released_by_sync(&self) -> Vec<Destination> {
        let mut written = self
            .lockfiles
            .records()
            .flat_map(|(_, lockfile)| &lockfile.written)
            .map(|written| &written.destination.place);
        if written.all(|path| {
            self.workspace
                .tree
                .resolve(path)
                .is_ok_and(|real| real == *path)
        }) {
            return Vec::new();
        }
        let options = SyncOptions {
            dry_run: true,
            ..SyncOptions::default()
        };
        // If this fails, so does the sync that follows the import, and that one reports it.
        let dry_run = sync_locked(self.workspace, opened(self.library), &options).await;
        dry_run
            .map(|synced| synced.survey.plan.spared)
            .unwrap_or_default()
    }

    /// Drops what Flicker wrote, and what git ignores: that is someone's own, and must not become
    /// the org's.
    fn without_managed<'f>(
        &mut self,
        mut found: Vec<FoundCopy<'f>>,
        released: &[Destination],
    ) -> Vec<FoundCopy<'f>> {
        let records = self
            .lockfiles
            .records()
            .filter(|(layer, _)| self.foreign.is_none() || *layer != Layer::Shared);
        let guide = self
            .foreign
            .into_iter()
            .flat_map(|lock| &lock.entries)
            .filter(|locked| is_guide(locked));
        let guide: BTreeSet<&EntryKey> = guide.map(|locked| &locked.key).collect();
        let written = records
            .flat_map(|(_, lockfile)| &lockfile.written)
            .filter(|written| {
                !matches!(written.group, OutputGroup::Switch(_))
                    && !released.contains(&written.destination)
            });
        let real_path = |file_path| self.workspace.tree.resolve(file_path).ok();
        let managed: BTreeSet<_> = written
            .map(|written| {
                (
                    real_path(&written.destination.place),
                    &written.destination.key,
                )
            })
            .collect();
        let is_managed = |destination: &Destination| {
            managed.contains(&(
                self.workspace.tree.resolve(&destination.place).ok(),
                &destination.key,
            ))
        };
        found.retain(|copy| {
            !guide.contains(&copy.key)
                && !copy
                    .destinations
                    .iter()
                    .any(|(destination, _)| is_managed(destination))
        });

        let real = |destination: &Destination| {
            self.workspace
                .tree
                .resolve(&destination.place)
                .ok()?
                .in_project()
                .cloned()
        };
        let paths: Vec<RelPath> = found
            .iter()
            .flat_map(|copy| &copy.destinations)
            .filter_map(|(destination, _)| real(destination))
            .collect();
        let ignored = self.workspace.tree.ignoring(&paths).ignored;
        found.retain_mut(|copy| {
            let stays: Vec<bool> = copy
                .destinations
                .iter()
                .map(|(destination, _)| {
                    !real(destination).is_some_and(|path| ignored.contains(&path))
                })
                .collect();
            if !stays.contains(&true) {
                self.report.left.push(format!(
                    "{} in {}: git ignores it, so it is taken to be yours alone",
                    copy.key, copy.path
                ));
                return false;
            }
            copy.has_ignored_files = stays.contains(&false);
            let [mut destinations, mut files] = [stays.iter(), stays.iter()];
            copy.destinations
                .retain(|_| destinations.next() == Some(&true));
            for all in copy.files.iter_mut() {
                all.retain(|_| files.next() == Some(&true));
            }
            true
        });
        found
    }

    /// Marks the copies as ours to rewrite or move.
    fn claim(&mut self, publish: &Publish, copies: &[FoundCopy<'_>]) -> Result<()> {
        let stored = kinds::prepare(&publish.key, &publish.files)?.blobs;
        for (destination, fingerprint) in copies.iter().flat_map(|copy| &copy.destinations) {
            self.sync.adopted.push((
                OutputGroup::Entry(publish.key.clone()),
                destination.clone(),
                *fingerprint,
            ));
            if !stored.contains(&fingerprint.exact) {
                self.sync.unpreserved.insert(destination.clone());
            }
        }
        Ok(())
    }
}
