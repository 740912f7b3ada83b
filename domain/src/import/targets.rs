//! Decides which harnesses get an imported entry. All of them do, unless that would break the entry
//! or widen their access.

use std::collections::BTreeSet;

use super::Importer;
use crate::harness::{Adoption, FilePath, Harness, Inexpressible, SkillFolders};
use crate::kinds::{FoundCopy, Targets};
use crate::library::Publish;
use crate::lockfile::lock_path;
use crate::model::{EntryKey, EntryKind, Name};
use crate::{Result, kinds, text};

impl<'a> Importer<'a> {
    /// If only the harnesses that already read the entry may get it, returns them and the reason.
    /// It fails if the entry would have to move even for those, and cannot.
    pub(crate) fn narrowed(
        &self,
        key: &EntryKey,
        copies: &[FoundCopy<'_>],
        publish: &Publish,
    ) -> Result<Option<(BTreeSet<Name>, String)>, Inexpressible> {
        let all = self.known_harnesses(copies);
        let readers: Vec<&Harness> = all
            .iter()
            .copied()
            .filter(|harness| copies.iter().any(|copy| self.reads(harness, copy)))
            .collect();
        let why_immovable = |targets: &[&Harness]| {
            let mut moving = copies
                .iter()
                .filter(|copy| !self.stays(copy, targets, &all));
            moving.find_map(|copy| copy.fixed_by.clone())
        };
        let limit = readers
            .iter()
            .find_map(|harness| self.limit_of(harness, copies, publish));
        let Some(reason) = limit
            .map(|limit| format!("{limit}, and the other harnesses would not keep to that"))
            .or_else(|| copies.iter().find_map(|copy| copy.narrowed_by.clone()))
            .or_else(|| why_immovable(&all))
        else {
            return Ok(None);
        };
        if let Some(reason) = why_immovable(&readers) {
            let place = if key.entry_kind().is_folder() {
                format!(" to a folder named `{}`", key.name)
            } else {
                String::new()
            };
            return Err(format!("it would have to move{place}, and {reason}").into());
        }
        Ok((readers.len() < all.len()).then(|| {
            (
                readers.iter().map(|harness| harness.id().clone()).collect(),
                reason,
            )
        }))
    }

    /// Enables each harness that has one of these copies. Otherwise the sync would remove the
    /// imported copy and write nothing for that harness.
    pub(crate) fn enable_harnesses_of(
        &mut self,
        copies: &[FoundCopy<'_>],
    ) -> Result<(), Inexpressible> {
        let is_written = |copy: &&FoundCopy<'_>| {
            self.enabled.iter().any(|harness| {
                let common = kinds::of(&copy.key)
                    .shared_folders(harness)
                    .map(|folders| self.facts.homes.place(&folders.common));
                harness.id() == copy.harness.id()
                    || common.is_some_and(|common| self.is_in(copy, &common))
            })
        };
        let lacking: BTreeSet<&Name> = copies
            .iter()
            .filter(|copy| !is_written(copy) && !copy.is_for_no_harness)
            .map(|copy| copy.harness.id())
            .collect();
        if self.are_harnesses_fixed && !lacking.is_empty() {
            return Err(format!(
                "`harnesses` in flicker.toml leaves out {}",
                text::join(lacking, " and ")
            )
            .into());
        }
        for harness in lacking.into_iter().map(Name::to_string) {
            if !self.sync.add_harnesses.contains(&harness) {
                self.report.notices.push(format!(
                    "this repository has config for {harness}, so it is synced from now on"
                ));
                self.sync.add_harnesses.push(harness);
            }
        }
        Ok(())
    }

    /// Sets `fixed_by` on each copy that cannot be moved to the reason why.
    pub(crate) fn find_fixed(&self, copies: &mut [FoundCopy<'_>]) {
        let all = self.known_harnesses(copies);

        let paths: Vec<&str> = copies
            .iter()
            .filter(|copy| copy.is_whole_files() && !self.stays(copy, &all, &all))
            .map(|copy| copy.path.as_str())
            .collect();
        let mut mentions = if paths.is_empty() {
            Vec::new()
        } else {
            self.workspace.tree.files_holding(&paths)
        };
        mentions.retain(|(file, _)| *file != lock_path());

        let reason = |copy: &FoundCopy<'_>| {
            let path = copy.path.as_str();
            let beside = format!("../{}/", path.rsplit('/').next().unwrap_or_default());
            let mention = mentions
                .iter()
                .find(|(_, text)| text == path)
                .map(|(file, _)| file.to_string());
            let mention = mention.or_else(|| {
                copies
                    .iter()
                    .find_map(|other| file_holding(other, &[path, &beside]))
            });
            if !copy.is_whole_files() {
                None
            } else if self.workspace.tree.resolve(&copy.path).ok().as_ref() != Some(&copy.path) {
                Some("it is reached through a link".to_owned())
            } else if copy.has_ignored_files {
                Some("it holds files that git ignores, which a move would leave behind".to_owned())
            } else if let Some(file) = mention {
                Some(format!(
                    "{file} names the path {path}, which a move would break"
                ))
            } else {
                let file = file_holding(copy, &["../"])
                    .filter(|file| file.ends_with(EntryKind::SKILL.main_file()))?;
                Some(format!(
                    "{file} has paths that lead out of its folder, which a move would break"
                ))
            }
        };
        let reasons: Vec<Option<String>> = copies.iter().map(reason).collect();
        for (copy, reason) in copies.iter_mut().zip(reasons) {
            copy.fixed_by = reason;
        }
    }

    /// Returns the harnesses that will decide where files go, once those that have these copies are
    /// enabled.
    fn known_harnesses(&self, copies: &[FoundCopy<'_>]) -> Vec<&'a Harness> {
        let mut enabled = self.enabled.ids();
        enabled.extend(copies.iter().map(|copy| copy.harness.id().clone()));
        let known = self.workspace.harnesses.default_set_with(&enabled).ids();
        self.workspace
            .harnesses
            .iter()
            .filter(|harness| known.contains(harness.id()))
            .collect()
    }

    /// Whether the harness loads this copy, from its own folder or from a shared one.
    fn reads(&self, harness: &Harness, copy: &FoundCopy<'_>) -> bool {
        let is_in_one = |folders: SkillFolders| {
            folders
                .read()
                .any(|folder| self.is_in(copy, &self.facts.homes.place(&folder)))
        };
        harness.id() == copy.harness.id()
            || kinds::of(&copy.key)
                .shared_folders(harness)
                .is_some_and(is_in_one)
            || harness.also_reads(copy.key.entry_kind(), &copy.path, self.facts)
            || harness.overlap().documents.contains(&copy.path.as_str())
    }

    fn is_in(&self, copy: &FoundCopy<'_>, folder: &FilePath) -> bool {
        self.facts
            .real_path(&copy.path)
            .below(&self.facts.real_path(folder))
            .is_some()
    }

    /// Whether a sync writes the copy where it is now, once the entry is assigned to the `chosen`
    /// harnesses.
    fn stays(&self, copy: &FoundCopy<'_>, chosen: &[&Harness], known: &[&Harness]) -> bool {
        let targets = Targets {
            chosen,
            known,
            homes: &self.facts.homes,
        };
        let real = self.workspace.tree.resolve(&copy.path).ok();
        let mut destinations = chosen
            .iter()
            .filter_map(|harness| kinds::of(&copy.key).destination(copy, harness, &targets));
        destinations.any(|path| self.workspace.tree.resolve(&path).ok() == real)
    }

    /// Describes a restriction that the harness puts on the entry, if there is one.
    fn limit_of(
        &self,
        harness: &Harness,
        copies: &[FoundCopy<'_>],
        publish: &Publish,
    ) -> Option<String> {
        // Projectors were written to expect only the first kinds here, and no rule.
        let kind = publish.key.entry_kind();
        if !kind.is_released() || kind.is_ordered() {
            return None;
        }
        let extras = kinds::of(&publish.key)
            .extras(&publish.key.name, &publish.files, harness)
            .ok()?;
        let config = |config: &_| self.workspace.config_data(config);
        let names = copies
            .iter()
            .map(|copy| copy.shown_name.as_str())
            .chain([publish.key.name.as_str()]);
        names
            .collect::<BTreeSet<_>>()
            .into_iter()
            .find_map(|shown_name| {
                harness.limit_on(&Adoption {
                    key: &publish.key,
                    shown_name,
                    files: &publish.files,
                    extras: &extras,
                    config: &config,
                })
            })
    }
}

/// The first file of a copy that holds one of the texts.
fn file_holding(copy: &FoundCopy<'_>, texts: &[&str]) -> Option<String> {
    let holds = |bytes: &[u8]| {
        texts
            .iter()
            .any(|text| memchr::memmem::find(bytes, text.as_bytes()).is_some())
    };
    let file = copy
        .files
        .iter()
        .flatten()
        .find(|file| holds(&file.bytes))?;
    let path = if copy.key.entry_kind().is_folder() {
        copy.path.join(&file.path)
    } else {
        copy.path.clone()
    };
    Some(path.to_string())
}
