//! Reading a recorded entry back from the files that a sync wrote for it.

use super::Disk;
use crate::harness::FilePath;
use crate::kinds::SyncedOutput;
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, File};
use crate::projection::{OutputGroup, Written};
use crate::workspace::Workspace;
use crate::{document, kinds, limits};

/// A rule as it stands in the generated document.
pub(crate) struct CutRule<'a> {
    pub(crate) key: &'a EntryKey,
    pub(crate) text: String,
    pub(crate) abuts_next: bool,
}

/// The entry's files as they can be published again, or none if they cannot be read.
pub(super) fn recover_files(
    workspace: &Workspace,
    lockfile: &Lockfile,
    key: &EntryKey,
    disk: &Disk,
) -> Vec<File> {
    let group = OutputGroup::Entry(key.clone());
    let written: Vec<&Written> = lockfile
        .written
        .iter()
        .filter(|written| written.group == group)
        .collect();
    let output = SyncedOutput {
        workspace,
        written: &written,
        value_at: &|destination| disk.value_at(destination).cloned(),
        text_in_document: &|| {
            rules_in_document(workspace, lockfile)
                .into_iter()
                .find(|rule| rule.key == key)
                .map(|rule| rule.text)
        },
    };
    kinds::of(key).read_back(key, &output).unwrap_or_default()
}

/// Returns the text of each rule in the generated document, if the rules still have the sizes that
/// the lockfile records.
pub(crate) fn rules_in_document<'a>(
    workspace: &Workspace,
    lockfile: &'a Lockfile,
) -> Vec<CutRule<'a>> {
    let rules = lockfile.document_rules();
    let sizes: Vec<_> = rules.iter().map(|(_, at)| (at.appendix, at.size)).collect();
    let cut = |path: FilePath| {
        lockfile.file(&path).next()?;
        let source = workspace.read_text(&path, limits::TEXT_BYTES).ok()??;
        document::cut(&document::split_document(&source).ok()?, &sizes)
    };
    let parts = [document::path(), document::path_beside()]
        .map(FilePath::from)
        .into_iter()
        .find_map(cut);
    rules
        .iter()
        .zip(parts.unwrap_or_default())
        .filter_map(|((rule, _), part)| {
            Some(CutRule {
                key: &rule.key,
                abuts_next: part.abuts_next,
                text: part.text?,
            })
        })
        .collect()
}
