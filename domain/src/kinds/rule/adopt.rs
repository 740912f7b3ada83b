//! Finding the rules that a repository holds beside its AGENTS.md.

use super::documents;
use super::scope::{RuleScope, main_text, with_scope};
use crate::harness::FilePath;
use crate::kinds::{FoundCopy, Search, copies};
use crate::model::{EntryKind, File, Fingerprint, RelPath};
use crate::projection::Destination;
use crate::workspace::Settings;
use crate::{Result, document, limits, text};

const KIND: EntryKind = EntryKind::RULE;

/// Folders that hold other people's code, or files that are only examples.
const FOREIGN_FOLDERS: &[&str] = &[
    "node_modules",
    "vendor",
    "third_party",
    "testdata",
    "fixtures",
];

pub(super) fn find(search: &mut Search<'_>) {
    let start = search.found.len();
    copies::find_for_all(search, KIND, &copies::committed_folder(KIND));
    let mut folders = Vec::new();
    for copy in &search.found[start..] {
        let source = main_text(copy.files.as_deref().unwrap_or_default());
        folders.extend(
            RuleScope::of_frontmatter(&source)
                .ok()
                .and_then(|scope| scope.folder),
        );
    }
    find_nested_documents(search, &folders);
    for copy in &mut search.found[start..] {
        if let Ok(files) = &copy.files {
            copy.files = with_scope(&copy.key, files.clone(), None).map_err(Into::into);
        }
    }
    documents::find(search);
}

/// `known` has the folders whose rules were found already.
fn find_nested_documents(search: &mut Search<'_>, known: &[RelPath]) {
    let workspace = search.workspace;
    let Some(harness) = workspace.harnesses.first() else {
        return;
    };
    let files = workspace.tree.project_files();
    let folders_with = |name: RelPath| {
        files
            .iter()
            .filter(move |file| file.file_name() == name.as_str())
            .filter_map(RelPath::parent)
    };
    let projects: Vec<RelPath> = folders_with(Settings::path()).collect();
    for folder in folders_with(document::path()) {
        let path = FilePath::from(folder.join(&document::path()));
        let is_foreign = |part: &str| part.starts_with('.') || FOREIGN_FOLDERS.contains(&part);
        if folder.as_str().split('/').any(is_foreign)
            || projects
                .iter()
                .any(|project| folder.is_within(project.as_str()))
            || known.contains(&folder)
            || search.written.contains(&Destination::file(path.clone()))
            || workspace.tree.resolve(&path).ok().as_ref() != Some(&path)
        {
            continue;
        }
        let key = search.new_key(KIND, folder.as_str());
        let mut copy = FoundCopy::new(key, folder.as_str(), harness, path.clone());
        copy.is_for_no_harness = true;
        match read_nested_document(search, folder, &mut copy) {
            Ok(true) => search.found.push(copy),
            Ok(false) => {}
            Err(error) => search.left.push(format!("{path}: {error}")),
        }
    }
}

/// Fills in the copy. Returns false if the file says nothing.
fn read_nested_document(
    search: &Search<'_>,
    folder: RelPath,
    copy: &mut FoundCopy<'_>,
) -> Result<bool> {
    let bytes = search
        .workspace
        .tree
        .read(&copy.path, limits::TEXT_BYTES)?
        .unwrap_or_default();
    let body = text::decode_with_bom("it", &bytes)?;
    let source = RuleScope::of_folder(folder).with_frontmatter(&body);
    copy.destinations = vec![(
        Destination::file(copy.path.clone()),
        Fingerprint::of(&bytes),
    )];
    copy.files = Ok(vec![File::main_of(KIND, source)]);
    Ok(!body.trim_start_matches(text::BOM).trim().is_empty())
}
