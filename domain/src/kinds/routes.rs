//! Finding the files that a repository has on the projectors' routes.

use super::{FoundCopy, Search, Targets};
use crate::harness::{FilePath, Harness, Item, Route};
use crate::model::{EntryKey, EntryKind, File, Fingerprint, Name, RelPath};
use crate::projection::Destination;
use crate::{Result, limits, text};

/// How deep a route's subfolders are searched.
const MAX_DEPTH: usize = 8;

/// Returns a copy for each file on a harness's routes for this kind that Flicker did not write. Its
/// `shown_name` is the file's path on the route without its extension, and it has no key yet.
pub(super) fn find<'a>(
    search: &mut Search<'a>,
    harness: &'a Harness,
    kind: EntryKind,
) -> Vec<FoundCopy<'a>> {
    let mut found = Vec::new();
    let declared = [
        harness.declaration().shared_files,
        harness.declaration().personal_files,
    ]
    .concat();
    for route in project_routes(harness, kind) {
        let folder = search.facts.homes.place(&route.folder);
        for path in files_of(search, route, &folder, MAX_DEPTH) {
            let below = path.below(&folder).unwrap_or_default();
            let stem = match route.extension {
                "" => below.split('/').next(),
                extension => below.strip_suffix(extension),
            };
            // A file with the route's prefix is read back from its stored copy.
            let is_generated = (!route.prefix.is_empty() && below.starts_with(route.prefix))
                || declared.contains(&path.as_str());
            let is_written = search.written.contains(&Destination::file(path.clone()));
            let Some(stem) = stem.filter(|_| !is_generated && !is_written) else {
                continue;
            };
            match read(search, harness, route, &path, stem) {
                Ok(copy) => found.extend(copy),
                Err(error) => search.left.push(format!("{path}: {error}")),
            }
        }
    }
    found
}

/// Where a sync would write a copy that the harness has on a route.
pub(super) fn destination(
    copy: &FoundCopy<'_>,
    harness: &Harness,
    targets: &Targets<'_>,
) -> Option<FilePath> {
    let route = project_routes(harness, copy.key.entry_kind()).next()?;
    let name = [route.prefix, copy.key.name.as_str(), route.extension].concat();
    Some(targets.homes.place(&route.folder).join(&name.parse().ok()?))
}

fn project_routes(harness: &Harness, kind: EntryKind) -> impl Iterator<Item = &'static Route> {
    let routes = harness.routes().iter();
    routes.filter(move |route| route.kind == kind && route.folder.in_project().is_some())
}

fn files_of(
    search: &mut Search<'_>,
    route: &Route,
    folder: &FilePath,
    depth: usize,
) -> Vec<FilePath> {
    let mut files = Vec::new();
    for item in search.list(folder) {
        let path = folder.join(&item.name);
        if item.name.as_str().starts_with('.') {
            continue;
        } else if !item.is_folder {
            files.push(path);
        } else if route.extension.is_empty() {
            // An entry that is a folder has the form of a skill.
            files.push(path.join(&RelPath::fixed(EntryKind::SKILL.main_file())));
        } else if depth > 1 {
            files.extend(files_of(search, route, &path, depth - 1));
        }
    }
    files
}

fn read<'a>(
    search: &Search<'a>,
    harness: &'a Harness,
    route: &'static Route,
    path: &FilePath,
    stem: &str,
) -> Result<Option<FoundCopy<'a>>> {
    let Some(bytes) = search.workspace.tree.read(path, limits::TEXT_BYTES)? else {
        return Ok(None);
    };
    let name: Name = stem.parse().unwrap_or_else(|_| search.project.clone());
    let key = EntryKey::new(route.kind, name);
    let source = text::decode("it", &bytes)?;
    let item = Item {
        route: Some(route),
        ..Item::new(&key, &source)
    };
    let Some(main) = harness.read_item(&item) else {
        return Ok(None);
    };
    Ok(Some(FoundCopy {
        destinations: vec![(Destination::file(path.clone()), Fingerprint::of(&bytes))],
        files: main.map(|main| vec![File::main_of(route.kind, main)]),
        ..FoundCopy::new(key, stem, harness, path.clone())
    }))
}
