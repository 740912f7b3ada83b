//! Reading a recorded entry back from the files that a sync wrote for it.

use super::Disk;
use crate::harness::Place;
use crate::kinds::SyncedOutput;
use crate::lockfile::Record;
use crate::model::{EntryKey, File};
use crate::projection::{Holder, Written};
use crate::workspace::Workspace;
use crate::{document, kinds, limits};

/// The entry's files as they can be published again, or none if they cannot be read.
pub(super) fn recover_files(workspace: &Workspace, record: &Record, key: &EntryKey, disk: &Disk) -> Vec<File> {
    let holder = Holder::Entry(key.clone());
    let written: Vec<&Written> = record.written.iter().filter(|written| written.holder == holder).collect();
    let output = SyncedOutput {
        workspace,
        written: &written,
        value_at: &|spot| disk.value_at(spot).cloned(),
        text_in_document: &|| {
            rules_in_document(workspace, record).into_iter().find(|(rule, _)| *rule == key).map(|(_, text)| text)
        },
    };
    kinds::of(key).read_back(key, &output).unwrap_or_default()
}

/// The text of each rule in the generated document, if that still has the sizes which the record gives.
pub(crate) fn rules_in_document<'a>(workspace: &Workspace, record: &'a Record) -> Vec<(&'a EntryKey, String)> {
    let rules = record.document_rules();
    let sizes: Vec<_> = rules.iter().map(|(_, at)| (at.appendix, at.size)).collect();
    let cut = |place: Place| {
        record.file(&place).next()?;
        let source = workspace.read_text(&place, limits::TEXT_BYTES).ok()??;
        document::cut(&document::dismantle(&source).ok()?, &sizes)
    };
    let parts = [document::path(), document::path_beside()].map(Place::from).into_iter().find_map(cut);
    rules.iter().zip(parts.unwrap_or_default()).filter_map(|((rule, _), part)| Some((&rule.key, part.text?))).collect()
}
