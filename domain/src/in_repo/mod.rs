//! The entries that a repository owns, whose sources are files under `.flicker-agent/source/`.

mod edit;
mod files;
mod order;

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::{Blobs, Prepared};
use crate::kinds::{PublishCheck, rule};
use crate::lockfile::LockedSource;
use crate::model::{
    AssignedVersion, Assignment, Content, Digest, EntryId, EntryKey, EntryKind, File, Name, Owner,
    Reach, RelPath, Source, Target, Terms, Version,
};
use crate::workspace::{Settings, Workspace};
use crate::{Error, NextStep, Result, advice, document, kinds, text};
use order::Order;

pub(crate) use edit::SourceEdits;
pub(crate) use files::{files_below, read_file};

/// Files that are about to be written or, with `None`, removed, by their paths in the project.
pub(crate) type PendingFiles = BTreeMap<RelPath, Option<File>>;

/// The folder that holds the sources of a repository's own entries.
pub fn source_folder() -> RelPath {
    RelPath::fixed(".flicker-agent/source")
}

/// All of a repository's own entries.
#[derive(Clone, Debug, Default)]
pub(crate) struct OwnEntries {
    pub(crate) entries: Vec<OwnEntry>,
    pub(crate) blobs: Blobs,
    /// What lies among the sources and is not used, and why.
    pub(crate) notices: Vec<String>,
    order: Order,
}

#[derive(Clone, Debug)]
pub(crate) struct OwnEntry {
    /// Its key and path, and a digest that changes with anything that could change its output.
    pub(crate) source: LockedSource,
    pub(crate) assigned: AssignedVersion,
    /// Its files as they were read. A skill's paths start at its folder.
    pub(crate) files: Vec<File>,
    pub(crate) warnings: Vec<String>,
}

/// The files of one entry, before they are checked.
struct Unchecked {
    key: EntryKey,
    harness: Option<Name>,
    files: Vec<File>,
}

impl OwnEntries {
    /// Reads and checks the sources, as they will be once `pending` is written.
    pub(crate) fn read(
        workspace: &Workspace,
        settings: &Settings,
        project: &Name,
        pending: &PendingFiles,
    ) -> Result<Self> {
        let mut own = Self::default();
        let mut files = files::read(workspace, pending, &mut own.notices)?;
        if let Some(file) = files.remove(&order::path()) {
            own.order = Order::parse(workspace, &file.bytes)?;
        }
        let unchecked = own.sort_into_entries(workspace, files)?;
        let rules = unchecked
            .values()
            .filter(|entry| entry.key.entry_kind().is_ordered());
        let rules: BTreeSet<Name> = rules.map(|entry| entry.key.name.clone()).collect();
        own.notices.extend(own.order.unknown_names(&rules));
        let positions: BTreeMap<Name, u32> =
            own.order.sorted(&rules).into_iter().zip(1..).collect();

        let mut seen = BTreeMap::new();
        for (path, entry) in unchecked {
            if let Some(other) =
                seen.insert((entry.key.clone(), entry.harness.clone()), path.clone())
            {
                return Err(
                    Error::conflict(format!("{other} and {path} are both {}", entry.key))
                        .remedy(NextStep::Sync.lead("remove or rename one, then ")),
                );
            }
            let prepared = own
                .prepare(workspace, settings, &entry)
                .map_err(|error| in_source(error, &path))?;
            let position = if entry.key.entry_kind().is_ordered() {
                positions[&entry.key.name]
            } else {
                0
            };
            let assignment = Assignment {
                owner: Owner::Org,
                reach: Reach::Project(project.clone()),
                entry: EntryId {
                    owner: Owner::Org,
                    key: entry.key.clone(),
                },
                target: Target {
                    harness: entry.harness,
                    surface: None,
                },
                terms: Terms::default(),
                position,
            };
            let digest = digest_of(&prepared.content, position);
            let version = Version {
                source: Some(Source {
                    address: path.to_string(),
                    path: None,
                    revision: None,
                    digest,
                }),
                ..Version::unpublished(0, prepared.content)
            };
            own.blobs.extend(prepared.blobs);
            own.entries.push(OwnEntry {
                source: LockedSource {
                    key: entry.key,
                    path,
                    digest,
                },
                assigned: AssignedVersion::with_version(assignment, version),
                files: entry.files,
                warnings: prepared.warnings,
            });
        }
        Ok(own)
    }

    pub(crate) fn has(&self, key: &EntryKey) -> bool {
        self.of(key).next().is_some()
    }

    /// The sources of an entry. There are several if harnesses have their own.
    pub(crate) fn of(&self, key: &EntryKey) -> impl Iterator<Item = &OwnEntry> {
        self.entries
            .iter()
            .filter(move |entry| entry.source.key == *key)
    }

    /// The sources that are new, changed or gone since `locked` was recorded.
    pub(crate) fn changed_since<'a>(&'a self, locked: &'a [LockedSource]) -> Vec<&'a LockedSource> {
        let now: BTreeSet<&LockedSource> = self.entries.iter().map(|entry| &entry.source).collect();
        let mut changed: Vec<_> = now
            .symmetric_difference(&locked.iter().collect())
            .copied()
            .collect();
        changed.dedup_by(|a, b| a.path == b.path);
        changed
    }

    /// Groups the files by the path of their entry, and names those that belong to none.
    fn sort_into_entries(
        &mut self,
        workspace: &Workspace,
        files: BTreeMap<RelPath, File>,
    ) -> Result<BTreeMap<RelPath, Unchecked>> {
        let folder = source_folder();
        let mut entries = BTreeMap::new();
        let mut others = Vec::new();
        for (path, file) in files {
            let (harness, rest) =
                kinds::split_only(path.below(folder.as_str()).unwrap_or_default());
            let harness = harness
                .map(|harness| workspace.harnesses.find(harness))
                .transpose();
            let harness = harness.map_err(|error| in_source(error, &path))?;
            let harness = harness.map(|harness| harness.id().clone());
            let parts = &Vec::from_iter(rest.split('/'));
            let Some((kind, name, inner)) = locate(parts) else {
                // These are files such as `.gitkeep`, and an editor's swap files.
                if !path.file_name().starts_with('.') || advice::is_markdown(&path) {
                    others.push(path);
                }
                continue;
            };
            let name = kind
                .entry_name(name)
                .map_err(|error| in_source(error, &path))?;
            let (entry_path, file) = if inner.is_empty() {
                (path.clone(), File::main_of(kind, file.bytes))
            } else {
                let entry_path = &path.as_str()[..path.as_str().len() - inner.len() - 1];
                (
                    entry_path.parse()?,
                    File {
                        path: inner.parse()?,
                        ..file
                    },
                )
            };
            let entry = entries.entry(entry_path).or_insert_with(|| Unchecked {
                key: EntryKey::new(kind, name),
                harness,
                files: Vec::new(),
            });
            entry.files.push(file);
        }
        if !others.is_empty() {
            let example = |kind: EntryKind| {
                format!(
                    "{}/NAME{}",
                    kind.properties().folder,
                    kind.properties().extension
                )
            };
            self.notices.push(format!(
                "left out, since sources are named {}: {}",
                text::join(EntryKind::all().map(example), ", "),
                text::some_of(others)
            ));
        }
        Ok(entries)
    }

    /// Checks an entry as the library would check it for the org.
    fn prepare(
        &self,
        workspace: &Workspace,
        settings: &Settings,
        entry: &Unchecked,
    ) -> Result<Prepared> {
        let Unchecked { key, .. } = entry;
        let kind = key.entry_kind();
        let mut files = entry.files.clone();
        for main in files
            .iter_mut()
            .filter(|file| file.path.as_str() == kind.main_file())
        {
            let source = text::with_lf(&text::decode("it", &main.bytes)?).into_owned();
            if text::merge_sides(&document::without_code(&source)).is_some() {
                return Err(Error::conflict("it has an unresolved merge conflict"));
            }
            // Every clone must render the same bytes, whatever line ends git has checked out.
            let is_verbatim = kind.is_ordered() && self.order.is_verbatim(&key.name);
            if !kind.is_folder() && !is_verbatim {
                main.bytes = source.into();
            }
        }
        let mut prepared = kinds::prepare(key, &rule::with_scope(key, files, None)?)?;
        prepared.content.abuts_next = kind.is_ordered() && self.order.abuts_next(&key.name);
        if !prepared.content.described {
            prepared
                .warnings
                .push("it has no description, so its first line serves as one".into());
        }
        let check = PublishCheck {
            name: &key.name,
            prepared: &prepared,
            harnesses: &workspace.harnesses,
            refuses_credentials: !settings.allow_literal.contains(&key.to_string()),
        };
        kinds::of(key).check_publish(&check).map_err(|error| {
            if !error.has_remedy(NextStep::AllowLiteral) {
                return error;
            }
            Error::invalid(error.message).hint(format!(
                "write `${{SOME_VARIABLE}}` in its place or, if it is no secret, add \
                 `allow_literal = [\"{key}\"]` to flicker.toml"
            ))
        })?;
        Ok(prepared)
    }
}

/// Reads the parts of a path as an entry's kind, its name, and the path within its folder, if it is
/// one.
pub(crate) fn locate<'a>(parts: &[&'a str]) -> Option<(EntryKind, &'a str, String)> {
    let [folder, name, inner @ ..] = parts else {
        return None;
    };
    let kind = EntryKind::all().find(|kind| kind.properties().folder == *folder)?;
    let name = name.strip_suffix(kind.properties().extension)?;
    let is_entry = kind.is_folder() != inner.is_empty() && !name.starts_with('.');
    is_entry.then(|| (kind, name, inner.join("/")))
}

/// A digest that ignores line ends, so that it is the same in every clone.
fn digest_of(content: &Content, position: u32) -> Digest {
    let files = content
        .files
        .iter()
        .map(|file| format!("{} {} {}", file.print.folded, file.executable, file.path));
    Digest::of(
        format!(
            "{position} {}\n{}",
            content.abuts_next,
            text::join(files, "\n")
        )
        .as_bytes(),
    )
}

/// Names the source that an error is about, and says what to do next.
fn in_source(error: Error, path: &RelPath) -> Error {
    error
        .as_invalid()
        .about(path)
        .remedy(NextStep::Sync.lead("fix it, then "))
}
