//! Turns the config that a repository has beside AGENTS.md into library entries. A copy that cannot
//! be imported whole is left as it is.

use std::collections::{BTreeMap, BTreeSet};

use super::Importer;
use super::rules::clashes;
use crate::formats::secrets;
use crate::harness::{FilePath, Inexpressible};
use crate::kinds::copies::is_in_a_layer;
use crate::kinds::{FoundCopy, Search, runtime};
use crate::library::{Amend, Change, History, Publish};
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, File, Fingerprint, Owner, RelPath, Selector};
use crate::projection::{Destination, OutputGroup};
use crate::sync::{Layer, SyncOptions, look_at_config, opened, sync_locked};
use crate::{Result, kinds, limits, text};

impl<'a> Importer<'a> {
    /// Imports the unmanaged config other than AGENTS.md, and reports what cannot be imported.
    pub(crate) async fn take_the_rest(&mut self) -> Result<()> {
        let (found, repeats) = self.search();
        let released = self.released_by_sync().await;
        let mut found = self.without_managed(found, &released);
        self.find_fixed(&mut found);
        for copy in self.without_managed(repeats, &released) {
            if let Err(Inexpressible(reason)) = self.remove_repeat(&copy) {
                self.report.left.push(format!("{}: {reason}", copy.path));
            }
        }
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
        // For each stored copy of an earlier sync, whether it is adopted.
        let mut stored = Vec::new();
        for (key, copies) in copies {
            let adopted = self.adopt(&key, &copies, &histories);
            stored.extend(is_in_a_layer(&copies[0].path).then_some(adopted.is_ok()));
            if let Err(Inexpressible(reason)) = adopted {
                let paths = text::join(copies.iter().map(|copy| &copy.path), " and ");
                self.report.left.push(format!("{key} in {paths}: {reason}"));
            }
        }
        if !stored.is_empty() && !stored.contains(&false) {
            self.claim_runtime()?;
        }
        Ok(())
    }

    /// Lets the coming sync replace the code that has run the adopted hooks and permissions so far.
    fn claim_runtime(&mut self) -> Result<()> {
        let (tree, folder) = (&self.workspace.tree, runtime::committed_folder());
        let items = tree.list(&folder.clone().into()).into_iter();
        let in_folder = items
            .filter(|item| !item.is_folder)
            .map(|item| folder.join(&item.name));
        let own_files = self
            .workspace
            .harnesses
            .iter()
            .flat_map(runtime::files_for_hooks);
        for path in in_folder.chain(own_files) {
            let is_in_folder = path.is_within(folder.as_str());
            let destination = Destination::file(path);
            if let Some(bytes) = tree.read(&destination.place, limits::TEXT_BYTES)?
                && (is_in_folder || String::from_utf8_lossy(&bytes).contains(folder.as_str()))
            {
                self.sync.unpreserved.insert(destination.clone());
                self.sync.adopted.push((
                    OutputGroup::Runtime(None),
                    destination,
                    Fingerprint::of(&bytes),
                ));
            }
        }
        Ok(())
    }

    /// Has the coming sync remove a file that says only what AGENTS.md does, after backing it up.
    fn remove_repeat(&mut self, copy: &FoundCopy<'_>) -> Result<(), Inexpressible> {
        self.enable_harnesses_of(std::slice::from_ref(copy))?;
        for (destination, fingerprint) in &copy.destinations {
            self.sync
                .adopted
                .push((OutputGroup::Document, destination.clone(), *fingerprint));
            self.sync.unpreserved.insert(destination.clone());
        }
        self.report.notices.push(format!(
            "{} only repeats AGENTS.md, so it is removed",
            copy.path
        ));
        Ok(())
    }

    /// In a rebind, the committed lock is another library's, and what it names is to be adopted.
    fn own_lockfiles(&self) -> impl Iterator<Item = &'a Lockfile> + use<'a> {
        let is_rebind = self.foreign.is_some();
        let own = self
            .lockfiles
            .iter()
            .filter(move |(layer, _)| !is_rebind || *layer != Layer::Shared);
        own.map(|(_, lockfile)| lockfile)
    }

    /// Finds the copies of every kind of entry in the project, whether or not Flicker manages them.
    /// The second list has the files that only repeat AGENTS.md.
    fn search(&mut self) -> (Vec<FoundCopy<'a>>, Vec<FoundCopy<'a>>) {
        let (workspace, lockfiles) = (self.workspace, self.lockfiles);
        let read_config =
            Box::new(|path: &FilePath| look_at_config(workspace, path, lockfiles).data);
        let locked = self
            .own_lockfiles()
            .flat_map(|lockfile| &lockfile.entries)
            .map(|locked| &locked.key);
        let taken = locked
            .chain(self.report.adoptions.iter().map(|(key, _)| key))
            .chain(self.own.entries.iter().map(|entry| &entry.source.key));
        let written = self.own_lockfiles().flat_map(|lockfile| &lockfile.written);
        let mut search = Search {
            workspace,
            facts: self.facts,
            project: self.project.clone(),
            enabled: self.enabled.clone(),
            document: self.document.clone(),
            repeats: Vec::new(),
            taken: taken.cloned().collect(),
            written: written.map(|written| &written.destination).collect(),
            read_config,
            found: Vec::new(),
            left: Vec::new(),
            is_for_sources: self.options.in_repo,
        };
        // A program that does not know a kind would not get it back, and the sync would remove it.
        let known = self.library.kinds();
        for kind in kinds::all() {
            if known.iter().any(|known| known == kind.properties().kind) {
                kind.find(&mut search);
            }
        }
        self.report.left.extend(search.left);
        (search.found, search.repeats)
    }

    /// Merges the copies into one entry to publish. It fails if the entry holds a credential, or if
    /// the library has a different entry of that name.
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
            note: super::NOTE.into(),
            ..Publish::new(key.clone(), files)
        };
        if self.options.in_repo && self.own.has(key) {
            return Err(
                "the repository already has a source of that name; rename this one, or remove \
                 one of them"
                    .into(),
            );
        }
        // A repository's own entry may replace the library's, unless it runs code.
        let content = kinds::prepare(key, &publish.files)?.content;
        let may_replace = self.options.in_repo && !content.runs_code(key);
        if !may_replace && clashes(&publish, histories)? {
            let reason = "the library already has a different entry of that name; rename this \
                          one, or publish it over that one";
            return Err(reason.into());
        }
        Ok(publish)
    }

    /// Queues the changes that publish and assign one entry, or returns why it cannot be imported.
    fn adopt(
        &mut self,
        key: &EntryKey,
        copies: &[FoundCopy<'_>],
        histories: &[History],
    ) -> Result<(), Inexpressible> {
        let publish = self.merge(key, copies, histories)?;
        let mut paths: Vec<_> = copies.iter().map(|copy| copy.path.clone()).collect();
        paths.dedup();
        let is_locked = !self.locked(key).is_empty();
        let narrowed = if is_locked {
            None
        } else {
            self.narrowed(key, copies, &publish)?
        };
        self.enable_harnesses_of(copies)?;
        self.claim(&publish, copies)?;
        self.report
            .notices
            .extend(copies.iter().flat_map(|copy| copy.notices.clone()));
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

    /// Returns the user's files behind links that the coming sync will stop managing. This import
    /// must consider them, or a second import would find more to do.
    async fn released_by_sync(&self) -> Vec<Destination> {
        let mut written = self
            .lockfiles
            .iter()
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
            offline: self.options.offline,
            ..SyncOptions::default()
        };
        // If this fails, so does the sync that follows the import, and that one reports it.
        let dry_run = sync_locked(self.workspace, opened(self.library), &options).await;
        dry_run
            .map(|synced| synced.survey.plan.spared)
            .unwrap_or_default()
    }

    /// Drops the copies that Flicker wrote and those that git ignores. An ignored file is personal,
    /// and must not be published to the org.
    fn without_managed<'f>(
        &mut self,
        mut found: Vec<FoundCopy<'f>>,
        released: &[Destination],
    ) -> Vec<FoundCopy<'f>> {
        let guide = self
            .foreign
            .into_iter()
            .flat_map(|lock| &lock.entries)
            // Flicker's own skill and the repository's own entries come from no library.
            .filter(|locked| locked.version == 0);
        let guide: BTreeSet<&EntryKey> = guide.map(|locked| &locked.key).collect();
        let written = self
            .own_lockfiles()
            .flat_map(|lockfile| &lockfile.written)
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
                    written.destination.item,
                )
            })
            .collect();
        let is_managed = |destination: &Destination| {
            managed.contains(&(
                self.workspace.tree.resolve(&destination.place).ok(),
                &destination.key,
                destination.item,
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
            // A copy that could not be read has no destinations, and its error is reported later.
            if !stays.is_empty() && !stays.contains(&true) {
                self.report.left.push(format!(
                    "{} in {}: git ignores it, so it is treated as personal",
                    copy.key, copy.path
                ));
                return false;
            }
            copy.has_ignored_files = stays.contains(&false);
            if !copy.has_ignored_files {
                return true;
            }
            // `destinations` and `files` are parallel lists, so the same flags filter both.
            let mut destination_stays = stays.iter();
            copy.destinations
                .retain(|_| destination_stays.next() == Some(&true));
            let mut file_stays = stays.iter();
            for files in copy.files.iter_mut() {
                files.retain(|_| file_stays.next() == Some(&true));
            }
            true
        });
        found
    }

    /// Lets the coming sync rewrite or move the copies. Those whose exact bytes the library will
    /// not store are backed up first.
    fn claim(&mut self, publish: &Publish, copies: &[FoundCopy<'_>]) -> Result<()> {
        let stored = kinds::prepare(&publish.key, &publish.files)?.blobs;
        let claimed = copies.iter().filter(|copy| !copy.is_only_copied);
        for (destination, fingerprint) in claimed.flat_map(|copy| &copy.destinations) {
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
