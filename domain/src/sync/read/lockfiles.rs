//! The records of a checkout: where each layer's is, reading them, and what they become.

use std::collections::{BTreeMap, BTreeSet};

use crate::harness::{Place, Scope};
use crate::lockfile::{Record, lock_path};
use crate::model::{Digest, RelPath};
use crate::projection::{Holder, Locked, Projection};
use crate::sync::{Layer, Plan};
use crate::workspace::{Workspace, local_folder};
use crate::{Error, NextStep, Result, limits, text};

/// One layer's record as it is on disk.
#[derive(Clone, Debug)]
pub(crate) struct Book {
    pub(crate) place: Place,
    /// From its spare copy, if the file itself is gone.
    pub(crate) text: Option<String>,
    /// The digest of the file itself.
    pub(crate) found: Option<Digest>,
    pub(crate) record: Record,
    /// Left by a sync that did not finish.
    pub(crate) intent: Option<Record>,
    pub(crate) intent_place: Place,
}

#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    pub(crate) books: BTreeMap<Layer, Book>,
    /// Holds backups, and the kept personal rows.
    pub(crate) folder: Place,
    /// Holds a copy of the personal record and rows, since `git clean` removes them and not all that they record.
    spare_folder: Option<Place>,
}

/// The library that this checkout's lock names.
pub(crate) fn locked_library_id(workspace: &Workspace) -> Option<String> {
    [Layer::Shared, Layer::Overlay].into_iter().find_map(|layer| {
        let lock = workspace.read_text(&record_place(layer), limits::RECORD_BYTES).ok()??;
        lock.lines().find_map(|line| Some(text::excerpt(line.strip_prefix("library ")?, 64)))
    })
}

pub(crate) fn project_lockfiles(workspace: &Workspace) -> Result<Ledger> {
    let folder = Place::from(local_folder());
    if workspace.tree.resolve(&folder)? != folder {
        return Err(Error::conflict(format!(
            "{folder} is reached through a link, so what it holds might not stay private"
        ))
        .hint("remove the link, then run the command again"));
    }
    // A cloned repository could otherwise pass its own files off as this person's config.
    if let Some(tracked) = tracked_local_files(workspace)?.first() {
        return Err(Error::conflict(format!("git tracks {tracked}, and {folder} is for this checkout alone"))
            .hint(format!("run `git rm -r --cached {folder}`, and delete the folder too if it is not yours")));
    }
    let spare_folder = workspace.machine.spare_folder.as_deref().map(|folder| Place::User(folder.into()));
    let mut ledger = Ledger { books: BTreeMap::new(), folder, spare_folder };
    for layer in [Layer::Shared, Layer::Overlay, Layer::Personal] {
        let place = record_place(layer);
        let intent = ledger.folder.join(&format!("{layer}.intent").parse()?);
        let spare = if layer == Layer::Personal { ledger.spare_of(&place) } else { None };
        ledger.books.insert(layer, read_lockfile(workspace, layer, place, intent, spare)?);
    }
    Ok(ledger)
}

pub(crate) fn tracked_local_files(workspace: &Workspace) -> Result<BTreeSet<RelPath>> {
    if workspace.tree.exists(&local_folder().into()) {
        workspace.tree.tracked(&[local_folder()])
    } else {
        Ok(BTreeSet::new())
    }
}

/// Each library has its own record of the user's folders, so that two orgs do not undo each other.
pub(crate) fn user_lockfiles(workspace: &Workspace, library_id: &str) -> Result<Ledger> {
    let folder = Place::User(workspace.machine.state_folder.as_str().into()).child(&library_id.parse()?, "");
    let [place, intent] = ["user.lock", "user.intent"].map(|name| folder.join(&RelPath::fixed(name)));
    let books = [(Layer::User, read_lockfile(workspace, Layer::User, place, intent, None)?)].into();
    Ok(Ledger { books, folder, spare_folder: None })
}

fn read_lockfile(
    workspace: &Workspace,
    layer: Layer,
    place: Place,
    intent_place: Place,
    spare: Option<Place>,
) -> Result<Book> {
    let scopes: &[Scope] = match layer {
        Layer::Shared => &[Scope::Shared],
        Layer::Overlay | Layer::Personal => &[Scope::Shared, Scope::Personal],
        Layer::User => &[Scope::User],
    };
    let read = |place: &Place| -> Result<Option<(String, Record, Digest)>> {
        let Some(bytes) = workspace.tree.read(place, limits::RECORD_BYTES)? else { return Ok(None) };
        let parsed = text::decode("it", &bytes).map_err(|_| Error::invalid("it is damaged, and is no longer text"));
        let parsed = parsed.and_then(|text| {
            let record = Record::parse(&text)?;
            record.check(scopes, &workspace.harnesses, &workspace.machine.homes)?;
            Ok(Some((text.into_owned(), record, Digest::of(&bytes))))
        });
        parsed.map_err(|error| with_remedy(error, place))
    };
    let own = read(&place)?;
    let found = own.as_ref().map(|(_, _, digest)| *digest);
    let (text, record) = match (own, spare) {
        (None, Some(spare)) => read(&spare)?,
        (own, _) => own,
    }
    .map(|(text, record, _)| (Some(text), record))
    .unwrap_or_default();
    let intent = read(&intent_place)?.map(|(_, record, _)| record);
    Ok(Book { place, text, found, record, intent, intent_place })
}

fn with_remedy(error: Error, record: &Place) -> Error {
    let error = error.about(record);
    match record.in_project() {
        _ if !error.hints.is_empty() => error,
        Some(path) if *path == lock_path() => {
            error.remedy(NextStep::Sync.lead(format!("restore {record} from git or delete it, then ")))
        }
        _ => error.remedy(NextStep::Sync.lead(format!("delete {record}, then "))),
    }
}

fn record_place(layer: Layer) -> Place {
    Place::from(match layer {
        Layer::Shared => lock_path(),
        Layer::Overlay => local_folder().join(&lock_path()),
        Layer::Personal | Layer::User => local_folder().join(&RelPath::fixed("personal.lock")),
    })
}

impl Ledger {
    /// The record that says which library and harnesses the project has.
    pub(crate) fn lock(&self) -> Option<&Record> {
        let mut locks = self.books.iter().filter(|(layer, book)| **layer != Layer::Personal && book.text.is_some());
        locks.next().map(|(_, book)| &book.record)
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = (Layer, &Record)> {
        self.books
            .iter()
            .flat_map(|(layer, book)| [&book.record].into_iter().chain(&book.intent).map(|record| (*layer, record)))
    }

    /// Where the copy of a personal file of ours is.
    pub(crate) fn spare_of(&self, place: &Place) -> Option<Place> {
        Some(self.spare_folder.as_ref()?.join(&place.below(&self.folder)?.parse().ok()?))
    }

    pub(crate) fn kept_place(&self) -> Place {
        self.folder.join(&RelPath::fixed("personal.rows"))
    }
}

impl Book {
    /// The entries and blocks after a plan. What is skipped stays recorded as it was, since that is what is on disk.
    pub(crate) fn next(&self, layer: Layer, projection: &Projection, plan: &Plan) -> Record {
        let skipped = |holder: Holder| plan.skipped.contains(&(layer, holder));
        let is_skipped = |locked: &&Locked| {
            if plan.skipped.is_empty() {
                false
            } else if locked.in_document.is_some() {
                skipped(Holder::Document)
            } else if locked.key.entry_kind().is_ordered() {
                locked.harnesses.iter().any(|harness| skipped(Holder::Rules(harness.clone())))
            } else {
                skipped(Holder::Entry(locked.key.clone()))
            }
        };
        let kept = self.record.entries.iter().filter(is_skipped);
        Record {
            entries: kept.chain(projection.entries.iter().filter(|locked| !is_skipped(locked))).cloned().collect(),
            blocks: if skipped(Holder::Document) { self.record.blocks.clone() } else { projection.blocks.clone() },
            written: plan.written.get(&layer).cloned().unwrap_or_default(),
            ..Record::default()
        }
    }

    /// A record that has not changed keeps the text that it has.
    pub(crate) fn text_of(&self, next: &Record) -> String {
        match &self.text {
            Some(text) if self.record.says_the_same(next) => text::with_lf(text).into_owned(),
            _ => next.to_string(),
        }
    }

    pub(crate) fn holds(&self, text: Option<&str>) -> bool {
        self.text.as_deref().map(text::with_lf).as_deref() == text
    }
}
