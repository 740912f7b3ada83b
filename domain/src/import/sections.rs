//! Turns the sections of AGENTS.md into changes to rules, in the library or in the repository.

use std::collections::{BTreeMap, BTreeSet};

use super::Importer;
use super::rules::publish_of;
use crate::document::{Part, Revised, SplitDocument};
use crate::formats::Blobs;
use crate::harness::FilePath;
use crate::in_repo::source_folder;
use crate::kinds::rule;
use crate::library::{Assign, AssignmentQuery, Change, EntryQuery, History, Publish, Unassign};
use crate::lockfile::Lockfile;
use crate::model::{
    Assignment, EntryKey, EntryKind, Fingerprint, Name, Owner, Selector, Terms, Version,
};
use crate::projection::LockedEntry;
use crate::sync::{RuleFinder, fetch_missing};
use crate::{Error, NextStep, Result, document, text};

/// One of the project's rules, as the last sync wrote it.
struct OldRule<'a> {
    locked: &'a LockedEntry,
    version: Version,
    history: Option<History>,
}

impl Importer<'_> {
    /// Queues a new rule for each new section, a new version for each edited one and a removal for
    /// each one that is gone.
    pub(super) async fn take_sections(
        &mut self,
        path: &FilePath,
        split: &SplitDocument,
        lock: Option<&Lockfile>,
    ) -> Result<()> {
        let mut blobs = self.own.blobs.clone();
        let old = match lock {
            Some(lock) => self.old_rules(lock, &mut blobs).await?,
            None => Vec::new(),
        };
        let parts = old
            .iter()
            .map(|old| rule::part(&old.version, &blobs))
            .collect::<Result<Vec<_>>>()?;
        let mut revised = document::revise(&parts, split).map_err(|error| error.about(path))?;
        if self.options.in_repo || self.is_detached {
            self.put_own_sections_first(&mut revised, &old, &parts)?;
        }
        let own_sections = self.count_own_sections(&revised, &old)?;

        let reserved = old.iter().map(|old| &old.locked.key.name).collect();
        let refuses_clash = lock.is_none() && !self.options.in_repo;
        let mut new_names = self
            .name_sections(&revised, &reserved, refuses_clash)
            .await?
            .into_iter();
        let mut order = Vec::new();
        for (at, section) in revised.iter().enumerate() {
            let rule = section.rule.map(|rule| &old[rule]);
            let Some(name) = rule
                .map(|old| old.locked.key.name.clone())
                .or_else(|| new_names.next())
            else {
                continue;
            };
            order.push(name.clone());
            let Some(publish) = publish_of(name, section) else {
                continue;
            };
            if at < own_sections {
                self.report.in_repo.insert(publish.key.clone());
            }
            match rule {
                Some(old) if at >= own_sections => self.take_edit(publish, old, path),
                _ => self.take(publish, vec![path.clone()]),
            }
        }

        let kept: BTreeSet<usize> = revised.iter().filter_map(|section| section.rule).collect();
        for (_, OldRule { locked, .. }) in old
            .iter()
            .enumerate()
            .filter(|(rule, _)| !kept.contains(rule))
        {
            if locked.is_in_repo {
                self.report.in_repo.insert(locked.key.clone());
            }
            self.changes
                .push(Change::Unassign(Unassign::new(&locked.key, self.reach())));
            self.report.removals.push(locked.key.clone());
        }

        let mut in_library = order.split_off(own_sections);
        if !order.is_empty() {
            self.changes.push(Change::Arrange {
                reach: self.reach(),
                rules: order,
            });
        }
        // If the rules were reordered in the library since the last sync, that order is kept,
        // unless this edit adds or moves a section.
        let sections = &revised[own_sections..];
        if sections.iter().any(|section| section.rule.is_none())
            || !sections.is_sorted_by_key(|section| section.rule)
        {
            if lock.is_none() {
                self.add_assigned_rules(&mut in_library).await?;
            }
            self.changes.push(Change::Arrange {
                reach: self.reach(),
                rules: in_library,
            });
        }
        Ok(())
    }

    /// Finds the text that each of the project's rules had at the last sync, and adds it to
    /// `blobs`.
    async fn old_rules<'l>(
        &self,
        lock: &'l Lockfile,
        blobs: &mut Blobs,
    ) -> Result<Vec<OldRule<'l>>> {
        let rules = lock
            .document_rules()
            .into_iter()
            .filter(|(_, at)| !at.appendix);
        let rules: Vec<&LockedEntry> = rules.map(|(rule, _)| rule).collect();
        let selectors: Vec<Selector> = rules
            .iter()
            .filter(|locked| !locked.is_in_repo)
            .map(|locked| Selector::from(&locked.key))
            .collect();
        let histories = self.library.histories(Owner::Org, &selectors).await?;
        let mut histories: BTreeMap<EntryKey, History> = histories
            .into_iter()
            .map(|history| (history.entry.id.key.clone(), history))
            .collect();
        let finder = std::cell::LazyCell::new(|| RuleFinder::read(self.workspace, lock));

        let mut old = Vec::new();
        for locked in rules {
            let key = &locked.key;
            let assignment = lock
                .assignments
                .iter()
                .find(|assigned| assigned.key == *key && assigned.version == locked.version);
            let history = histories.remove(key);
            let is_locked =
                |version: &&Version| match assignment.and_then(|assigned| assigned.content) {
                    Some(content) => version.content.digest() == content,
                    None => version.number == locked.version,
                };
            let version = if locked.is_in_repo {
                self.unchanged_source(key, lock)?
            } else if let Some(version) = history
                .iter()
                .flat_map(|history| &history.versions)
                .rfind(is_locked)
            {
                version.clone()
            } else if let Some(prepared) = assignment.and_then(|assigned| finder.find(assigned)) {
                blobs.extend(prepared.blobs);
                Version::unpublished(locked.version, prepared.content)
            } else if self.is_detached && assignment.is_none() {
                let problem = format!(
                    "flicker.lock does not say enough to find {key} in an edited AGENTS.md, and \
                     the library is not available here; nothing was changed"
                );
                let hint = format!(
                    "undo the edit, and write the new rule in {}/rules/NAME.md",
                    source_folder()
                );
                return Err(Error::conflict(problem).hint(hint));
            } else if self.is_detached {
                return Err(Error::conflict(format!(
                    "an edit of {key} needs the library, which is not available here; nothing \
                     was changed"
                ))
                .remedy(NextStep::StoreKey.lead("undo that edit, or ")));
            } else {
                // A rule that the library no longer has is treated as a new section.
                continue;
            };
            old.push(OldRule {
                locked,
                version,
                history,
            });
        }
        let files = old.iter().flat_map(|old| &old.version.content.files);
        fetch_missing(
            self.library,
            Owner::Org,
            files.map(|file| file.print.exact).collect(),
            blobs,
        )
        .await?;
        Ok(old)
    }

    /// The repository's own rule, provided that its source is still what AGENTS.md was made from.
    fn unchanged_source(&self, key: &EntryKey, lock: &Lockfile) -> Result<Version> {
        match self
            .own
            .of(key)
            .find(|entry| lock.sources.contains(&entry.source))
        {
            Some(entry) => Ok(entry.assigned.version.clone()),
            None => Err(Error::conflict(format!(
                "both AGENTS.md and the source of {key} have changed since the last sync, so \
                 nothing was imported"
            ))
            .remedy(
                NextStep::ForceSync
                    .lead("make the edit in the sources, then ")
                    .tail(", which saves a backup"),
            )),
        }
    }

    /// Moves new and edited sections, which become the repository's own, above the rules that still
    /// follow the library. Otherwise those would have to be copied to keep their places.
    fn put_own_sections_first(
        &mut self,
        revised: &mut [Revised],
        old: &[OldRule<'_>],
        parts: &[Part<'_>],
    ) -> Result<()> {
        for section in revised.iter_mut() {
            let Some(rule) = section.rule.filter(|rule| !old[*rule].locked.is_in_repo) else {
                continue;
            };
            // A section that is added after a rule may change the blank lines at its end.
            section
                .text
                .take_if(|text| text.trim_end() == parts[rule].text.trim_end());
            if section.text.is_none() {
                continue;
            }
            let LockedEntry { key, enforced, .. } = old[rule].locked;
            if *enforced {
                return Err(Error::conflict(format!(
                    "the org enforces {key}, so this repository cannot replace it; nothing was \
                 imported"
                ))
                .remedy(NextStep::Import.lead("undo that edit, then ")));
            }
            self.report.notices.push(format!(
                "the edited {key} becomes this repository's own, and no longer follows the library"
            ));
        }
        let follows_library = |section: &Revised| {
            section.text.is_none()
                && section
                    .rule
                    .is_some_and(|rule| !old[rule].locked.is_in_repo)
        };
        if !revised.is_sorted_by_key(follows_library) {
            revised.sort_by_key(follows_library);
            self.report.notices.push(
                "the repository's own rules come before the library's, so some sections move up \
                 in AGENTS.md"
                    .into(),
            );
        }
        Ok(())
    }

    /// How many sections, from the first, become the repository's own. Those always come before the
    /// library's.
    fn count_own_sections(&self, revised: &[Revised], old: &[OldRule<'_>]) -> Result<usize> {
        let is_own = |section: &Revised| match section.rule {
            Some(rule) if old[rule].locked.is_in_repo => true,
            _ => (self.options.in_repo || self.is_detached) && section.text.is_some(),
        };
        let count = revised.iter().rposition(is_own).map_or(0, |at| at + 1);
        let misplaced = revised[..count]
            .iter()
            .filter(|section| !is_own(section))
            .find_map(|section| section.rule);
        if let Some(rule) = misplaced {
            return Err(Error::conflict(format!(
        "{} is the library's, so it must stay after the repository's own rules; nothing was \
         imported",
        old[rule].locked.key
    ))
    .remedy(NextStep::Import.lead("move it down in AGENTS.md, then ")));
        }
        Ok(count)
    }

    /// Puts the rules that the project already has in the library after the imported ones.
    async fn add_assigned_rules(&self, order: &mut Vec<Name>) -> Result<()> {
        let query = AssignmentQuery::in_scope(Owner::Org, self.reach());
        let mut assignments = self.library.all_assignments(Owner::Org, &query).await?;
        let imported: BTreeSet<Name> = order.iter().cloned().collect();
        assignments.retain(|assigned| {
            assigned.entry.key.is(EntryKind::RULE) && !imported.contains(&assigned.entry.key.name)
        });
        assignments.sort_by_key(|assigned| assigned.position);
        order.extend(
            assignments
                .into_iter()
                .map(|assigned| assigned.entry.key.name),
        );
        Ok(())
    }

    /// Queues an edited rule as the library's next version.
    fn take_edit(&mut self, publish: Publish, old: &OldRule<'_>, path: &FilePath) {
        let key = publish.key.clone();
        // After a rollback, the text that was edited has a later number too.
        let latest = old.history.as_ref().map(History::latest);
        let base = latest
            .filter(|latest| latest.content == old.version.content)
            .unwrap_or(&old.version)
            .number;
        self.changes.push(Change::Publish(Publish {
            base: Some(base),
            ..publish
        }));

        let mut others = BTreeSet::new();
        for Assignment {
            reach,
            target,
            terms,
            ..
        } in old.history.iter().flat_map(|history| &history.assignments)
        {
            if *reach != self.reach() {
                if terms.pin.is_none() && !terms.off {
                    others.insert(reach.project().map_or("every project", Name::as_str));
                }
            } else if terms
                .pin
                .is_some_and(|pin| [base, old.locked.version].contains(&pin))
            {
                // Pins move to the new version, or the following sync would undo the edit.
                let terms = Some(Terms {
                    pin: Some(base + 1),
                    ..*terms
                });
                self.changes.push(Change::Assign(Assign {
                    target: target.clone(),
                    terms,
                    ..Assign::new(&key, self.reach())
                }));
            }
        }
        if !others.is_empty() {
            self.report.notices.push(format!(
                "other projects use {key}, and get this edit too: {}",
                text::join(others, ", ")
            ));
        }
        self.report.adoptions.push((key, vec![path.clone()]));
    }

    /// Returns a rule name for each new section. An existing rule with the same name and text is
    /// reused. If its text differs, a first import fails and a later one picks another name.
    pub(crate) async fn name_sections(
        &self,
        revised: &[Revised],
        reserved: &BTreeSet<&Name>,
        is_first_import: bool,
    ) -> Result<Vec<Name>> {
        let new: Vec<&Revised> = revised
            .iter()
            .filter(|section| section.rule.is_none())
            .collect();
        let query = EntryQuery {
            kinds: Some(EntryKind::RULE.into()),
            search: format!("{}.", self.project),
            ..EntryQuery::default()
        };
        let listed = if new.is_empty() {
            Vec::new()
        } else {
            self.library.all_entries(Owner::Org, &query).await?
        };
        let in_library = listed
            .iter()
            .map(|item| (&item.entry.id.key.name, &item.version.content));
        let own = self
            .own
            .entries
            .iter()
            .filter(|entry| entry.source.key.is(EntryKind::RULE));
        let own = own.map(|entry| (&entry.source.key.name, &entry.assigned.version.content));
        let existing: BTreeMap<_, _> = in_library.chain(own).collect();
        let differs = |index: usize, name: &Name| {
            let fingerprint =
                Fingerprint::of(new[index].text.as_deref().unwrap_or_default().as_bytes());
            existing.get(name).is_some_and(|content| {
                !content
                    .files
                    .iter()
                    .all(|file| file.print.matches(&fingerprint))
            })
        };
        let titles: Vec<_> = new.iter().map(|section| section.title.as_deref()).collect();
        let names = document::section_names(&self.project, &titles, |index, name| {
            reserved.contains(name) || (!is_first_import && differs(index, name))
        });
        let clashes = text::some_of(
            names
                .iter()
                .enumerate()
                .filter(|(index, name)| differs(*index, name))
                .map(|(_, name)| name),
        );
        if !clashes.is_empty() {
            return Err(Error::conflict(format!(
                "the library already has different rules named {clashes}, so nothing was imported"
            ))
            .remedy(
                NextStep::ShowEntry
                    .on("NAME")
                    .tail(" to compare them, then retitle the sections or delete those rules"),
            )
            .remedy(
                NextStep::UseProject
                    .on("NAME")
                    .lead("if this is another project, ")
                    .tail(" with a new name"),
            ));
        }
        Ok(names)
    }
}
