//! Takes edits of a nested AGENTS.md back into the library's rule for its folder.

use super::Importer;
use crate::formats::secrets;
use crate::kinds::rule::{self, RuleScope};
use crate::library::{Change, Publish};
use crate::model::{EntryKind, Fingerprint, RelPath};
use crate::sync::Layer;
use crate::{Result, limits, text};

impl Importer<'_> {
    pub(super) fn take_nested_documents(&mut self) -> Result<()> {
        let lock = &self.lockfiles.by_layer[&Layer::Shared].lockfile;
        for written in &lock.written {
            let path = &written.destination.place;
            if lock.merged || !rule::is_nested_document(path) {
                continue;
            }
            let key = written.group.entry().filter(|key| key.is(EntryKind::RULE));
            let mut entries = lock.entries.iter().filter(|locked| !locked.is_in_repo);
            let (Some(locked), Some(folder), Some(bytes)) = (
                entries.find(|locked| Some(&locked.key) == key),
                path.in_project().and_then(RelPath::parent),
                self.workspace.tree.read(path, limits::TEXT_BYTES)?,
            ) else {
                continue;
            };
            let fingerprint = Fingerprint::of(&bytes);
            if written.fingerprint.matches(&fingerprint) {
                continue;
            }
            let body = text::decode_with_bom(path, &bytes)?;
            let obstacle = if text::merge_sides(&body).is_some() {
                Some("it has an unresolved merge conflict")
            } else if body.lines().any(secrets::in_text) {
                Some("it seems to hold a credential")
            } else {
                None
            };
            if let Some(obstacle) = obstacle {
                self.report
                    .left
                    .push(format!("the edit of {path}: {obstacle}"));
                continue;
            }
            // A rule preserves no encoding other than UTF-8.
            if body.as_bytes() != bytes {
                self.sync.unpreserved.insert(written.destination.clone());
            }
            let source = RuleScope::of_folder(folder).with_frontmatter(&body);
            self.changes.push(Change::Publish(Publish {
                note: super::NOTE.into(),
                // The library refuses the edit if someone has published the rule since this sync.
                base: Some(locked.version),
                ..Publish::text(locked.key.clone(), source)
            }));
            self.report
                .adoptions
                .push((locked.key.clone(), vec![path.clone()]));
            self.sync.adopted.push((
                written.group.clone(),
                written.destination.clone(),
                fingerprint,
            ));
        }
        Ok(())
    }
}
