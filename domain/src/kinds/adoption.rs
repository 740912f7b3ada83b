//! What the kinds work with while an import looks for entries in a repository.

use serde_json::Value;

use crate::Result;
use crate::harness::{FilePath, Harness, Homes, Inexpressible, RepoFacts};
use crate::model::{EntryKey, File, Fingerprint};
use crate::ports::FolderItem;
use crate::projection::Destination;
use crate::workspace::Workspace;

/// The reason for leaving an entry whose copies do not agree.
pub(crate) const COPIES_DIFFER: &str =
    "its copies differ; make them the same or delete one, then import again";

/// Gives the data of a config file, or the reason that it cannot be read.
type ConfigReader<'a> = dyn Fn(&FilePath) -> Result<Value, String> + 'a;

/// A search of one repository, with its results so far.
pub(crate) struct Search<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) facts: &'a RepoFacts,
    pub(crate) read_config: Box<ConfigReader<'a>>,
    pub(crate) found: Vec<FoundCopy<'a>>,
    /// What stays unmanaged, each with its reason.
    pub(crate) left: Vec<String>,
}

/// One copy of an entry, found where one harness looks for it.
pub(crate) struct FoundCopy<'a> {
    pub(crate) key: EntryKey,
    pub(crate) harness: &'a Harness,
    /// Its folder or file.
    pub(crate) path: FilePath,
    /// Each file or config key that the copy occupies, with the fingerprint of what is there.
    pub(crate) destinations: Vec<(Destination, Fingerprint)>,
    /// Its files in Flicker's own format, or the reason that they cannot be converted.
    pub(crate) files: Result<Vec<File>, Inexpressible>,
    /// What its harness calls it.
    pub(crate) shown_name: String,
    pub(crate) has_ignored_files: bool,
    /// Why it cannot be moved.
    pub(crate) fixed_by: Option<String>,
}

/// The harnesses that an adopted entry would be assigned to.
pub(crate) struct Targets<'a> {
    pub(crate) chosen: &'a [&'a Harness],
    /// All that decide where the project's files go.
    pub(crate) known: &'a [&'a Harness],
    pub(crate) homes: &'a Homes,
}

impl Search<'_> {
    /// Lists a folder. If the folder is a link that leads out of the project, that is reported in
    /// `left`.
    pub(crate) fn list(&mut self, folder: &FilePath) -> Vec<FolderItem> {
        if let Err(error) = self.workspace.tree.resolve(folder) {
            self.left.push(error.message);
        }
        self.workspace.tree.list(folder)
    }
}

impl<'a> FoundCopy<'a> {
    pub(crate) fn new(
        key: EntryKey,
        shown_name: &str,
        harness: &'a Harness,
        path: FilePath,
    ) -> Self {
        Self {
            key,
            harness,
            path,
            destinations: Vec::new(),
            files: Ok(Vec::new()),
            shown_name: shown_name.to_owned(),
            has_ignored_files: false,
            fixed_by: None,
        }
    }

    /// Whether it is a file or a folder of its own, and not a key of a config file.
    pub(crate) fn is_whole_files(&self) -> bool {
        self.destinations
            .iter()
            .all(|(destination, _)| destination.is_file())
    }
}

/// The text of each copy, for a kind that is one file.
pub(crate) fn main_texts(copies: &[FoundCopy<'_>]) -> Result<Vec<String>, Inexpressible> {
    let mut texts = Vec::new();
    for copy in copies {
        texts.extend(
            copy.files
                .clone()?
                .iter()
                .map(|file| String::from_utf8_lossy(&file.bytes).into_owned()),
        );
    }
    Ok(texts)
}
