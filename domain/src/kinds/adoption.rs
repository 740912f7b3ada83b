//! What the kinds work with while an import looks for entries in a repository.

use std::collections::BTreeSet;

use serde_json::Value;

use super::ONLY;
use crate::NextStep;
use crate::harness::{
    ConfigFile, FilePath, Harness, Harnesses, Homes, Inexpressible, RepoFacts, Scope,
};
use crate::model::{EntryKey, EntryKind, File, Fingerprint, Name};
use crate::ports::FolderItem;
use crate::projection::Destination;
use crate::workspace::Workspace;
use crate::{Result, text};

/// The reason for leaving an entry whose copies do not agree.
pub(crate) const COPIES_DIFFER: &str =
    "its copies differ; make them the same or delete one, then import again";

/// Gives the data of a config file, or the reason that it cannot be read.
type ConfigReader<'a> = dyn Fn(&FilePath) -> Result<Value, String> + 'a;

/// A search of one repository, with its results so far.
pub(crate) struct Search<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) facts: &'a RepoFacts,
    pub(crate) project: Name,
    /// The harnesses that the project has so far.
    pub(crate) enabled: Harnesses,
    /// The text of AGENTS.md, if Flicker manages that once the import is done.
    pub(crate) document: Option<String>,
    /// The files that say nothing but what `document` does.
    pub(crate) repeats: Vec<FoundCopy<'a>>,
    /// The entries that the project has already.
    pub(crate) taken: BTreeSet<EntryKey>,
    /// What Flicker has written in the project.
    pub(crate) written: BTreeSet<&'a Destination>,
    pub(crate) read_config: Box<ConfigReader<'a>>,
    pub(crate) found: Vec<FoundCopy<'a>>,
    /// What stays unmanaged, each with its reason.
    pub(crate) left: Vec<String>,
    /// Whether what is found goes among the repository's sources, and not into the library.
    pub(crate) is_for_sources: bool,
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
    /// Why only the harnesses that have it now may get it.
    pub(crate) narrowed_by: Option<String>,
    /// Whether it stays where it is as the user's, so that only a copy becomes the entry.
    pub(crate) is_only_copied: bool,
    /// Whether it is in a file that belongs to no harness, so that `harness` says nothing.
    pub(crate) is_for_no_harness: bool,
    /// What the user should know once it is imported.
    pub(crate) notices: Vec<String>,
}

/// The harnesses that an adopted entry would be assigned to.
pub(crate) struct Targets<'a> {
    pub(crate) chosen: &'a [&'a Harness],
    /// All that decide where the project's files go.
    pub(crate) known: &'a [&'a Harness],
    pub(crate) homes: &'a Homes,
}

impl Search<'_> {
    /// A key for config that has no name of its own. It starts with the project's name, since every
    /// repository of the org shares the library.
    pub(crate) fn new_key(&self, kind: EntryKind, description: &str) -> EntryKey {
        let slug =
            Name::slug(&text::excerpt(description, 48)).unwrap_or_else(|| self.project.clone());
        let base = self.project.dotted(&slug);
        let mut key = EntryKey::new(kind, base.clone());
        let mut number = 1;
        while self.taken.contains(&key) || self.found.iter().any(|copy| copy.key == key) {
            number += 1;
            key = EntryKey::new(kind, base.with_suffix(&format!("-{number}"), 160));
        }
        key
    }

    /// The data of each committed config file that a harness reads. One that cannot be read is
    /// left out, and is reported with the other unmanaged config.
    pub(crate) fn project_configs(
        &self,
        harness: &Harness,
    ) -> Vec<(&'static ConfigFile, FilePath, Value)> {
        let mut configs = Vec::new();
        for config in harness.declaration().configs {
            let path = self.facts.homes.place(&config.address);
            if config.scopes.contains(&Scope::Shared)
                && let Ok(data) = (self.read_config)(&path)
            {
                configs.push((*config, path, data));
            }
        }
        configs
    }

    /// Says how to give every harness an entry that is adopted for only some.
    pub(crate) fn how_to_widen(&self, key: &EntryKey) -> String {
        let lead = "to give it to all, ";
        if self.is_for_sources {
            format!(
                "{lead}move one copy of its source out of `{ONLY}/HARNESS/`, and delete any other"
            )
        } else {
            NextStep::Assign.on(key).lead(lead).to_string()
        }
    }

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
            narrowed_by: None,
            is_only_copied: false,
            is_for_no_harness: false,
            notices: Vec::new(),
        }
    }

    /// Whether it is a file or a folder of its own, and not a key of a config file.
    pub(crate) fn is_whole_files(&self) -> bool {
        self.destinations
            .iter()
            .all(|(destination, _)| destination.is_file())
    }

    /// The text of an entry that is one file.
    pub(crate) fn main_text(&self) -> Option<std::borrow::Cow<'_, str>> {
        let main = self.files.iter().flatten().next()?;
        Some(String::from_utf8_lossy(&main.bytes))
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

/// The files of the first copy, for a kind whose copies must all be the same.
pub(crate) fn same_files(copies: &[FoundCopy<'_>]) -> Result<Vec<File>, Inexpressible> {
    let first = copies[0].files.clone()?;
    if copies.iter().any(|copy| copy.files.as_ref() != Ok(&first)) {
        return Err(COPIES_DIFFER.into());
    }
    Ok(first)
}

/// The destination of one item of a list in a config file, with its fingerprint.
pub(crate) fn found_item(
    path: &FilePath,
    key: &[&str],
    item: &Value,
) -> (Destination, Fingerprint) {
    let fingerprint = Fingerprint::of_value(item);
    let destination = Destination {
        place: path.clone(),
        key: key.iter().map(|part| (*part).to_owned()).collect(),
        item: Some(fingerprint.exact),
    };
    (destination, fingerprint)
}
