//! Rebuilds another library's rules from the files that a sync from that library wrote.

use crate::kinds::rule;
use std::collections::{BTreeMap, BTreeSet};

use super::Importer;
use super::rules::{clashes, publish_of};
use crate::document::Revised;
use crate::harness::FilePath;
use crate::library::{Assign, Change, Publish};
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, EntryKind, Fingerprint, Name, Owner, Selector, Target};
use crate::projection::{LockedEntry, OutputGroup, Written};
use crate::sync::{found_value, look_at_config};
use crate::{Error, NextStep, Result, document, limits, text};

impl Importer<'_> {
    /// Queues every rule that `lock` names. It fails if this library has a different rule of the
    /// same name.
    pub(crate) async fn rebuild_rules(&mut self, lock: &Lockfile) -> Result<()> {
        lock.refuse_merged()?;
        let paths = [document::path(), document::path_beside()].map(FilePath::from);
        let written = paths.iter().find_map(|path| lock.file(path).next());
        let source = written
            .map(|written| self.text_at(written))
            .transpose()?
            .flatten()
            .unwrap_or_default();
        let mut publishes = Vec::new();
        if !source.is_empty()
            && let Some(written) = written
        {
            let sections = self.document_rules(lock, &source).await?;
            let rules = sections
                .iter()
                .map(|publish| publish.key.name.clone())
                .collect();
            publishes.extend(sections.iter().cloned());
            for publish in sections {
                self.take(publish, vec![written.destination.place.clone()]);
            }
            self.changes.push(Change::Arrange {
                reach: self.reach(),
                rules,
            });
            let fingerprint = Fingerprint::of(source.as_bytes());
            self.sync.adopted.push((
                OutputGroup::Document,
                written.destination.clone(),
                fingerprint,
            ));
            if !written.fingerprint.matches(&fingerprint) {
                self.sync.unpreserved.insert(written.destination.clone());
            }
        }
        publishes.extend(self.rebuild_targeted(lock, &source)?);
        if lock.document_rules().iter().any(|(_, at)| at.appendix) {
            self.report
                .notices
                .push("the rules that were org-wide are now this project's alone".into());
        }

        let selectors: Vec<Selector> = publishes
            .iter()
            .map(|publish| Selector::from(&publish.key))
            .collect();
        let histories = self.library.histories(Owner::Org, &selectors).await?;
        for publish in &publishes {
            if clashes(publish, &histories)? {
                return Err(Error::conflict(format!(
                    "this library already has a different {}, so nothing was imported",
                    publish.key
                ))
                .remedy(
                    NextStep::ShowEntry
                        .on(&publish.key)
                        .with(&self.org)
                        .tail(" to see it; if it is not needed, delete it in that org"),
                ));
            }
        }
        Ok(())
    }

    /// Splits the document into rules. They keep their old names if the document is unedited, and
    /// are named after its sections otherwise.
    async fn document_rules(&self, lock: &Lockfile, source: &str) -> Result<Vec<Publish>> {
        let rules = lock.document_rules();
        let sizes: Vec<_> = rules.iter().map(|(_, at)| (at.appendix, at.size)).collect();
        let split = document::split_document(source)?;
        let unedited = lock.written.iter().any(|written| {
            written
                .fingerprint
                .matches(&Fingerprint::of(source.as_bytes()))
        });
        if unedited && let Some(parts) = document::cut(&split, &sizes) {
            return Ok(rules
                .iter()
                .zip(&parts)
                .filter(|((rule, _), _)| !rule.is_in_repo)
                .filter_map(|((rule, _), part)| publish_of(rule.key.name.clone(), part))
                .collect());
        }
        let revised = document::revise(&[], &split.with_org_rules())?;
        let names = self.name_sections(&revised, &BTreeSet::new(), true).await?;
        Ok(names
            .into_iter()
            .zip(&revised)
            .filter_map(|(name, section)| publish_of(name, section))
            .collect())
    }

    /// Rebuilds the rules that only some harnesses get. The lockfile does not say where one of them
    /// ends and the next begins, so a harness's rules are merged into one.
    fn rebuild_targeted(&mut self, lock: &Lockfile, common: &str) -> Result<Vec<Publish>> {
        let common = document::without_markers(&text::with_lf(common));
        // Only a scoped rule has files of its own, and it is rebuilt from those.
        let scoped: BTreeSet<&EntryKey> = lock
            .written
            .iter()
            .filter_map(|written| written.group.entry())
            .collect();
        let mut rules: BTreeMap<Name, (String, Vec<_>)> = BTreeMap::new();
        for written in &lock.written {
            let OutputGroup::Rules(harness) = &written.group else {
                continue;
            };
            let is_targeted_rule = |locked: &&LockedEntry| {
                locked.key.is(EntryKind::RULE)
                    && locked.in_document.is_none()
                    && !locked.is_in_repo
                    && !scoped.contains(&locked.key)
            };
            let names: Vec<&Name> = lock
                .entries
                .iter()
                .filter(is_targeted_rule)
                .filter(|rule| rule.harnesses.contains(harness))
                .map(|rule| &rule.key.name)
                .collect();
            let Some(found) = self
                .text_at(written)?
                .filter(|found| !names.is_empty() && document::is_generated(found))
            else {
                continue;
            };
            let location = if written.destination.is_file() {
                written.destination.place.in_project().cloned()
            } else {
                None
            };
            let found =
                document::with_imports_from_root(&found, &location.unwrap_or_else(document::path));
            let found = rule::body_of(&text::with_lf(&found));
            let found = rule::without_scoped(&document::without_markers(&found));
            let body = found
                .strip_prefix(&common)
                .unwrap_or(&found)
                .trim_start_matches('\n');
            let name = match names[..] {
                [name] if rules.get(name).is_none_or(|(other, _)| other == body) => name.clone(),
                _ => self.project.dotted(&format!("only-{harness}").parse()?),
            };
            if !body.is_empty() {
                rules
                    .entry(name)
                    .or_insert_with(|| (body.to_owned(), Vec::new()))
                    .1
                    .push((harness, &written.destination.place));
            }
        }
        let mut publishes = Vec::new();
        for (name, (body, readers)) in rules {
            let key = EntryKey::new(EntryKind::RULE, name.clone());
            publishes.extend(publish_of(
                name,
                &Revised {
                    rule: None,
                    title: None,
                    text: Some(body),
                    abuts_next: false,
                },
            ));
            self.changes
                .extend(publishes.last().cloned().map(Change::Publish));
            for (harness, _) in &readers {
                let target = Target {
                    harness: Some((*harness).clone()),
                    surface: None,
                };
                self.changes.push(Change::Assign(Assign {
                    target,
                    ..Assign::new(&key, self.reach())
                }));
            }
            self.report.adoptions.push((
                key,
                readers
                    .into_iter()
                    .map(|(_, file_path)| file_path.clone())
                    .collect(),
            ));
        }
        Ok(publishes)
    }

    /// Reads the text that a recorded file or config key holds now.
    fn text_at(&self, Written { destination, .. }: &Written) -> Result<Option<String>> {
        if destination.is_file() {
            let bytes = self
                .workspace
                .tree
                .read(&destination.place, limits::TEXT_BYTES)?;
            let text = bytes
                .map(|bytes| String::from_utf8(bytes.into()))
                .transpose();
            return text.map_err(|_| {
                Error::invalid(format!("{destination} is not UTF-8 text")).hint("save it as UTF-8")
            });
        }
        let data = look_at_config(self.workspace, &destination.place, self.lockfiles)
            .data
            .map_err(Error::invalid)?;
        Ok(found_value(&data, destination)
            .map_err(Error::invalid)?
            .and_then(|value| value.as_str())
            .map(str::to_owned))
    }
}
