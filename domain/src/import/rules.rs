//! Imports AGENTS.md as rules.

use super::Importer;
use crate::document::{Block, Layout, Revised, SplitDocument};
use crate::formats::{Blobs, secrets};
use crate::harness::FilePath;
use crate::kinds::rule;
use crate::library::{History, Publish};
use crate::lockfile::Lockfile;
use crate::model::{
    Digest, EntryKey, EntryKind, FileRef, Fingerprint, Name, Owner, RelPath, Surface,
};
use crate::projection::{Destination, Effective, OutputGroup, Ownership};
use crate::sync::{Layer, fetch_missing, ownership, unmade_link};
use crate::{Error, NextStep, Result, document, kinds, limits, text};

impl Importer<'_> {
    /// Queues the changes that turn AGENTS.md, or the edits made to it since the last sync, into
    /// rules.
    pub(crate) async fn take_document(&mut self) -> Result<()> {
        let Some((path, source, fingerprint)) = self.find_document()? else {
            return Ok(());
        };
        let ours = FilePath::from(document::path());
        let lockfile = &self.lockfiles.by_layer[&Layer::Shared].lockfile;
        let owned = ownership(self.facts, lockfile) == Ownership::Ours;
        // `lock` is `None` on a first import, when no sync has written the document yet.
        let lock = Some(lockfile).filter(|lock| owned && lock.file(&ours).next().is_some());
        if lock.is_some_and(|lock| {
            lock.file(&ours)
                .any(|written| written.fingerprint.matches(&fingerprint))
        }) {
            self.document = Some(source);
            return Ok(());
        }
        if lockfile.merged || (owned && text::merge_sides(&source).is_some()) {
            return Err(Error::conflict(format!(
                "{path} or flicker.lock has an unresolved merge conflict"
            ))
            .remedy(NextStep::Sync.tail(" to resolve it, then make the edit again")));
        }
        if lock.is_none() && self.is_personal(&path)? {
            self.report.left.push(format!(
                "{path}: git ignores its text, so it is treated as personal"
            ));
            return Ok(());
        }
        if self.options.all
            && lock.is_none()
            && let Some(line) = source.lines().position(secrets::in_text)
        {
            let remedy = NextStep::ImportDocumentAlone.lead("if it is not a credential, ");
            self.report.left.push(format!(
                "{path}: line {} looks like a credential; {remedy}",
                line + 1
            ));
            return Ok(());
        }
        let split = document::split_document(&source).map_err(|error| error.about(&path))?;
        self.check_blocks(&split, lock).await?;
        self.take_sections(&path, &split, lock).await?;
        self.sync.adopted.push((
            OutputGroup::Document,
            Destination::file(ours.clone()),
            fingerprint,
        ));
        // Rules preserve neither an encoding other than UTF-8 nor a managed block that the lockfile
        // does not record, so the original file needs a backup.
        if Digest::of(source.as_bytes()) != fingerprint.exact
            || (lock.is_none() && !split.blocks.is_empty())
        {
            self.sync
                .unpreserved
                .insert(Destination::file(ours.clone()));
        }
        if path != ours {
            self.report.notices.push(format!(
                "the rules of {path} now live in {ours}; delete {path}, or it will go stale"
            ));
        }
        self.document = Some(source);
        Ok(())
    }

    /// Whether a document's text is kept out of git, and must stay out. A team may ignore AGENTS.md
    /// itself because the library holds its text, but sources would be committed.
    fn is_personal(&self, path: &FilePath) -> Result<bool> {
        let real = self.workspace.tree.resolve(path)?;
        if real == *path && !self.options.in_repo {
            return Ok(false);
        }
        let real = Vec::from_iter(real.in_project().cloned());
        Ok(!self.workspace.tree.ignoring(&real).ignored.is_empty())
    }

    /// Returns the path, text and fingerprint of AGENTS.md. With `--all`, it falls back to a
    /// document that a harness reads instead.
    fn find_document(&self) -> Result<Option<(FilePath, String, Fingerprint)>> {
        let fallbacks = self
            .workspace
            .harnesses
            .iter()
            .flat_map(|harness| harness.declaration().fallback_documents);
        let fallbacks = fallbacks.filter(|path| {
            self.options.all && self.facts.file(path).is_some_and(|file| !file.ignored)
        });
        for file_path in [document::path()]
            .into_iter()
            .chain(fallbacks.map(|path| RelPath::fixed(path)))
            .map(FilePath::from)
        {
            let Some(bytes) = self.workspace.tree.read(&file_path, limits::TEXT_BYTES)? else {
                continue;
            };
            if let Some(link) = self
                .workspace
                .tree
                .unmade_links(&Vec::from_iter(file_path.in_project().cloned()))
                .first()
            {
                return Err(Error::conflict(unmade_link(link)));
            }
            let source = text::decode_with_bom(&file_path, &bytes)?;
            return match source.trim_start_matches(text::BOM).trim() {
                "" if self.options.all => Ok(None),
                "" => Err(Error::invalid(format!("{file_path} is empty"))
                    .remedy(NextStep::Sync.lead("write some rules in it, or delete it and "))),
                _ => Ok(Some((file_path, source, Fingerprint::of(&bytes)))),
            };
        }
        if self.options.all || !self.own.entries.is_empty() || !self.changes.is_empty() {
            Ok(None)
        } else {
            Err(Error::not_found("there is no AGENTS.md to import").remedy(
                NextStep::ImportAll.tail(" to start from the files that this repository has"),
            ))
        }
    }

    /// Refuses the import if a managed block was edited, since no project rule could hold the edit.
    /// On a first import, it also switches on the settings that keep the existing blocks.
    async fn check_blocks(&mut self, split: &SplitDocument, lock: Option<&Lockfile>) -> Result<()> {
        let known = match lock {
            Some(lock) => lock.blocks.clone(),
            None if split.blocks.is_empty() => Vec::new(),
            None => self.current_blocks().await?,
        };
        let is_known = |(block, text): &&(Block, String)| {
            known
                .iter()
                .any(|(known, digest)| known == block && block.has_digest(text, *digest))
        };
        let edited = split
            .blocks
            .iter()
            .filter(|(block, _)| lock.is_some() || *block != Block::Index)
            .find(|block| !is_known(block));
        let removed = lock.and_then(|lock| {
            lock.blocks
                .iter()
                .find(|(block, _)| !split.blocks.iter().any(|(found, _)| found == block))
        });
        if let Some(block) = edited
            .map(|(block, _)| block)
            .or(removed.map(|(block, _)| block))
        {
            return Err(Error::conflict(format!(
                "the managed block `{block}` in AGENTS.md was edited, so nothing was imported"
            ))
            .remedy(
                NextStep::PublishUnassignedFile
                    .on("rule/NAME")
                    .with("FILE")
                    .lead("undo that edit; to change an org-wide rule, "),
            )
            .remedy(
                NextStep::ForceSync
                    .lead("to discard every edit, ")
                    .tail(", which saves a backup"),
            ));
        }
        if lock.is_none() {
            for (block, _) in split.blocks.iter() {
                let setting = match block {
                    Block::Guide => Some("guide"),
                    Block::Index => self
                        .workspace
                        .harnesses
                        .iter()
                        .find_map(|harness| harness.declaration().skill_index_setting),
                    Block::Org => None,
                };
                self.sync
                    .settings
                    .extend(setting.map(|setting| (setting, Some(true.into()))));
            }
        }
        Ok(())
    }

    /// Returns the digests of the managed blocks that a sync would write now.
    async fn current_blocks(&self) -> Result<Vec<(Block, Digest)>> {
        let snapshot = self
            .library
            .snapshot(Owner::Org, Some(&self.project))
            .await?;
        let harnesses = &self
            .workspace
            .harnesses
            .default_set_with(&self.enabled.ids());
        let mut blobs = Blobs::default();
        fetch_missing(
            self.library,
            Owner::Org,
            kinds::texts_to_project(snapshot.rows(), harnesses),
            &mut blobs,
        )
        .await?;
        let layout = rule::common_layout(
            &Effective::new(snapshot.rows(), harnesses, Surface::Operator),
            harnesses,
            &blobs,
        )?;
        Ok(Layout {
            guide: true,
            ..layout
        }
        .block_digests())
    }
}

/// Returns the change that publishes a section as a rule, or `None` if the section has no new text.
pub(crate) fn publish_of(name: Name, section: &Revised) -> Option<Publish> {
    let publish = Publish::text(EntryKey::new(EntryKind::RULE, name), section.text.clone()?);
    Some(Publish {
        files: rule::kept_unscoped(publish.files.clone()),
        abuts_next: section.abuts_next,
        note: super::NOTE.into(),
        ..publish
    })
}

/// Whether the library holds other content under this name.
pub(crate) fn clashes(publish: &Publish, histories: &[History]) -> Result<bool> {
    let content = kinds::prepare(&publish.key, &publish.files)?.content;
    // What a sync wrote may be in another form than its author's, and is the same entry.
    let same = |history: &History| {
        let published = &history.latest().content;
        are_same(published.files.iter(), content.files.iter())
            || are_same(published.projected(), content.projected())
    };
    Ok(histories
        .iter()
        .any(|history| history.entry.id.key == publish.key && !same(history)))
}

fn are_same<'a>(
    one: impl Iterator<Item = &'a FileRef>,
    other: impl Iterator<Item = &'a FileRef>,
) -> bool {
    let identity = |file: &'a FileRef| (&file.path, file.print.folded);
    one.map(identity).eq(other.map(identity))
}
