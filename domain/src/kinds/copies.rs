//! The copies of hooks, permissions and scoped rules that a sync keeps under `.flicker-agent/`.
//!
//! Hooks run from there, and a pointer to a long rule leads there. They also let an offline sync
//! and an import read these entries back, which the harnesses' own forms would not.

use super::{FoundCopy, ONLY, Search, skill, split_only};
use crate::harness::{FilePath, Harness, Scope};
use crate::model::{AssignedVersion, EntryKey, EntryKind, File, Fingerprint, Name, RelPath};
use crate::projection::{Body, Builder, Destination, Effective, OutputGroup, Wanted};
use crate::{Result, limits};

pub(crate) const COMMITTED: &str = ".flicker-agent/generated";
const OVERLAY: &str = ".flicker-agent/local/overlay";
const PERSONAL: &str = ".flicker-agent/local/personal";

/// Where one harness's version of an entry is kept.
pub(super) struct StoredCopy {
    /// Its file or folder, below the layer's folder.
    pub(super) inner_path: RelPath,
    pub(super) path: RelPath,
    /// Whether no earlier harness uses the same copy, so that it has yet to be written.
    pub(super) is_new: bool,
}

/// The folder of the layer that is being built.
pub(super) fn layer_folder(builder: &Builder<'_>) -> RelPath {
    RelPath::fixed(match builder.scope {
        Scope::Personal => PERSONAL,
        _ if builder.cx.facts.overlay => OVERLAY,
        _ => COMMITTED,
    })
}

/// The part of a path below the folder of a layer, if a lock of this scope may name it.
pub(super) fn below_layer(path: &FilePath, scope: Scope) -> Option<&str> {
    let folders: &[&str] = match scope {
        Scope::Shared => &[COMMITTED],
        Scope::Personal => &[OVERLAY, PERSONAL],
        Scope::User => &[],
    };
    let path = path.in_project()?;
    folders.iter().find_map(|folder| path.below(folder))
}

/// Whether the path is of a stored copy of the entry, in any layer. The result names the harness
/// if the copy is for one alone.
pub(crate) fn holder_of<'a>(key: &EntryKey, path: &'a FilePath) -> Option<Option<&'a str>> {
    let below = below_layer(path, Scope::Shared).or(below_layer(path, Scope::Personal))?;
    let (harness, below) = split_only(below);
    let rest = below.strip_prefix(key.exported_path().as_str())?;
    (rest.is_empty() || rest.starts_with('/')).then_some(harness)
}

/// Whether the path is below the folder of some layer.
pub(crate) fn is_in_a_layer(path: &FilePath) -> bool {
    below_layer(path, Scope::Shared)
        .or(below_layer(path, Scope::Personal))
        .is_some()
}

pub(super) fn may_record(key: &EntryKey, destination: &Destination, scope: Scope) -> bool {
    below_layer(&destination.place, scope).is_some() && holder_of(key, &destination.place).is_some()
}

impl StoredCopy {
    pub(super) fn of(
        builder: &Builder<'_>,
        effective: &Effective<'_>,
        harness: &Harness,
        assigned: &AssignedVersion,
    ) -> Self {
        let key = assigned.key();
        let version_for = |other: &Harness| effective.get(other.id(), key);
        let enabled = builder.cx.enabled;
        let mut versions = enabled.iter().filter_map(version_for);
        let is_common = versions.all(|other| other.same_content(assigned));
        let inner_path = key.exported_path_for((!is_common).then(|| harness.id()));
        let first = enabled.iter().find(|other| version_for(other).is_some());
        Self {
            path: layer_folder(builder).join(&inner_path),
            inner_path,
            is_new: !is_common || first.is_some_and(|first| first.id() == harness.id()),
        }
    }

    /// Adds the version's files as they are.
    pub(super) fn write(&self, builder: &mut Builder<'_>, assigned: &AssignedVersion) {
        if self.is_new {
            write_files(builder, &self.path, assigned);
        }
    }
}

/// Adds the version's files as they are, as the file or the folder at `path`.
pub(super) fn write_files(builder: &mut Builder<'_>, path: &RelPath, assigned: &AssignedVersion) {
    let key = assigned.key();
    for file in assigned.version.content.projected() {
        let path = key.entry_kind().path_of(path, &file.path);
        builder.push(Wanted {
            holder: OutputGroup::Entry(key.clone()),
            spot: Destination::file(path),
            body: Body::Stored,
            print: file.print,
            executable: file.executable,
        });
    }
}

/// The text of the stored copy of an entry that is one file.
pub(super) fn read_text_back(key: &EntryKey, output: &super::SyncedOutput<'_>) -> Option<String> {
    let mut paths = output
        .written
        .iter()
        .map(|written| &written.destination.place);
    let path = paths.find(|path| holder_of(key, path).is_some())?;
    output.workspace.read_text(path, limits::TEXT_BYTES).ok()?
}

/// Adds the entries of a kind whose stored copies are in a folder that no lock of this library
/// names, as after `eject` or in a repository of another library. `gets` says whether a harness has
/// the entry now.
pub(super) fn find(
    search: &mut Search<'_>,
    kind: EntryKind,
    folder: &RelPath,
    gets: impl Fn(&Search<'_>, &Harness, &Name) -> bool,
) {
    find_in(search, kind, folder, &gets);
    if *folder != committed_folder(kind) {
        return;
    }
    for only in search.workspace.harnesses.iter() {
        let own = RelPath::fixed(COMMITTED)
            .join(&RelPath::fixed(ONLY))
            .child(only.id(), "");
        let folder = own.join(&RelPath::fixed(kind.properties().folder));
        find_in(search, kind, &folder, &|_, harness, _| {
            harness.id() == only.id()
        });
    }
}

fn find_in(
    search: &mut Search<'_>,
    kind: EntryKind,
    folder: &RelPath,
    gets: &dyn Fn(&Search<'_>, &Harness, &Name) -> bool,
) {
    let workspace = search.workspace;
    for item in search.list(&folder.clone().into()) {
        let path = FilePath::from(folder.join(&item.name));
        let Some(key) = key_of(kind, &item.name) else {
            continue;
        };
        if search.taken.contains(&key) {
            continue;
        }
        let files = read_copy(search, kind, &path);
        let destinations = files.iter().flatten().map(|file| {
            let path = if kind.is_folder() {
                path.join(&file.path)
            } else {
                path.clone()
            };
            (Destination::file(path), Fingerprint::of(&file.bytes))
        });
        let destinations: Vec<_> = destinations.collect();
        for harness in workspace.harnesses.iter() {
            if gets(search, harness, &key.name) {
                search.found.push(FoundCopy {
                    destinations: destinations.clone(),
                    files: files.clone().map_err(Into::into),
                    narrowed_by: Some("they alone had it".to_owned()),
                    ..FoundCopy::new(key.clone(), key.name.as_str(), harness, path.clone())
                });
            }
        }
    }
}

fn key_of(kind: EntryKind, file_name: &RelPath) -> Option<EntryKey> {
    let name = file_name
        .as_str()
        .strip_suffix(kind.properties().extension)?;
    Some(EntryKey::new(kind, name.parse().ok()?))
}

/// Like [`find`], for entries that every harness is taken to have.
pub(super) fn find_for_all(search: &mut Search<'_>, kind: EntryKind, folder: &RelPath) {
    let start = search.found.len();
    find(search, kind, folder, |search, harness, _| {
        search.workspace.harnesses[0].id() == harness.id()
    });
    for copy in &mut search.found[start..] {
        copy.narrowed_by = None;
        copy.is_for_no_harness = true;
    }
}

/// The folder in which the committed copies of a kind are.
pub(super) fn committed_folder(kind: EntryKind) -> RelPath {
    RelPath::fixed(COMMITTED).join(&RelPath::fixed(kind.properties().folder))
}

fn read_copy(search: &Search<'_>, kind: EntryKind, path: &FilePath) -> Result<Vec<File>> {
    if kind.is_folder() {
        return skill::read_files(search.workspace, path);
    }
    let bytes = search.workspace.tree.read(path, limits::TEXT_BYTES)?;
    Ok(vec![File::main_of(kind, bytes.unwrap_or_default())])
}
