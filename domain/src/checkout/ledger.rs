//! The records of a checkout: where each layer's is, reading them, and what they become.

use std::collections::{BTreeMap, BTreeSet};

use bytes::Bytes;

use super::{Checkout, Kept, local_folder};
use crate::harness::{Place, Scope};
use crate::model::{Kind, RelPath};
use crate::plan::{Layer, Plan};
use crate::projection::{Holder, Projection};
use crate::record::{self, Locked, Record};
use crate::{Error, Result, limits, text};

/// One layer's record as it is on disk.
#[derive(Clone, Debug)]
pub(super) struct Book {
    pub(super) place: Place,
    pub(super) text: Option<String>,
    pub(super) record: Record,
    /// Left by a sync that did not finish.
    pub(super) intent: Option<Record>,
    pub(super) intent_place: Place,
}

#[derive(Clone, Debug)]
pub(super) struct Ledger {
    pub(super) books: BTreeMap<Layer, Book>,
    /// Holds backups, and the kept personal rows.
    pub(super) folder: Place,
}

impl Checkout {
    /// The library that this checkout's lock names.
    pub fn library_id(&self) -> Option<String> {
        [Layer::Shared, Layer::Overlay].into_iter().find_map(|layer| {
            let lock = self.read_text(&record_place(layer), limits::RECORD_BYTES).ok()??;
            lock.lines().find_map(|line| Some(text::excerpt(line.strip_prefix("library ")?, 64)))
        })
    }

    pub(super) fn project_ledger(&self) -> Result<Ledger> {
        let folder = Place::from(local_folder());
        if self.tree.resolve(&folder)? != folder {
            return Err(Error::conflict(format!(
                "{folder} is reached through a link, so what it holds might not stay private"
            ))
            .hint("remove the link, then run the command again"));
        }
        // A cloned repository could otherwise pass its own files off as this person's config.
        if let Some(tracked) = self.tracked_local_files()?.first() {
            return Err(Error::conflict(format!("git tracks {tracked}, and {folder} is for this checkout alone"))
                .hint(format!("run `git rm -r --cached {folder}`, and delete the folder too if it is not yours")));
        }
        let book = |layer: Layer| {
            let intent = folder.join(&format!("{layer}.intent").parse()?);
            Ok((layer, self.book(layer, record_place(layer), intent)?))
        };
        Ok(Ledger {
            books: [Layer::Shared, Layer::Overlay, Layer::Personal].into_iter().map(book).collect::<Result<_>>()?,
            folder,
        })
    }

    pub(super) fn tracked_local_files(&self) -> Result<BTreeSet<RelPath>> {
        match self.tree.exists(&local_folder().into()) {
            true => self.tree.tracked(&[local_folder()]),
            false => Ok(BTreeSet::new()),
        }
    }

    /// Each library has its own record of the user's folders, so that two orgs do not undo each other.
    pub(super) fn user_ledger(&self, library_id: &str) -> Result<Ledger> {
        let folder = Place::User(self.machine.state_folder.as_str().into()).child(&library_id.parse()?, "");
        let [place, intent] = ["user.lock", "user.intent"].map(|name| folder.join(&RelPath::fixed(name)));
        Ok(Ledger { books: [(Layer::User, self.book(Layer::User, place, intent)?)].into(), folder })
    }

    pub(super) fn read_kept(&self, ledger: &Ledger) -> Result<Option<(Kept, Bytes)>> {
        let place = ledger.kept_place();
        let Some(bytes) = self.tree.read(&place, limits::RECORD_BYTES)? else { return Ok(None) };
        let kept = self.formats.decode_kept(bytes.clone());
        let kept =
            kept.map_err(|error| error.about(&place).hint("delete it, then run `flicker harness sync --personal`"))?;
        Ok(Some((kept, bytes)))
    }

    fn book(&self, layer: Layer, place: Place, intent_place: Place) -> Result<Book> {
        let scopes: &[Scope] = match layer {
            Layer::Shared => &[Scope::Shared],
            Layer::Overlay | Layer::Personal => &[Scope::Shared, Scope::Personal],
            Layer::User => &[Scope::User],
        };
        let parse = |place: &Place, text: &str| {
            let checked = Record::parse(text)
                .and_then(|record| record.check(scopes, &self.harnesses, &self.machine.homes).map(|()| record));
            checked.map_err(|error| {
                match error.hints.is_empty() {
                    true => {
                        error.hint(format!("restore {place} from git or delete it, then run `flicker harness sync`"))
                    }
                    false => error,
                }
                .about(place)
            })
        };
        let text = self.read_text(&place, limits::RECORD_BYTES)?;
        let record = text.as_deref().map(|text| parse(&place, text)).transpose()?.unwrap_or_default();
        let intent =
            self.read_text(&intent_place, limits::RECORD_BYTES)?.map(|text| parse(&intent_place, &text)).transpose()?;
        Ok(Book { place, text, record, intent, intent_place })
    }
}

fn record_place(layer: Layer) -> Place {
    Place::from(match layer {
        Layer::Shared => record::lock_path(),
        Layer::Overlay => local_folder().join(&record::lock_path()),
        Layer::Personal | Layer::User => local_folder().join(&RelPath::fixed("personal.lock")),
    })
}

impl Ledger {
    /// The record that says which library and harnesses the project has.
    pub(super) fn lock(&self) -> Option<&Record> {
        let mut locks = self.books.iter().filter(|(layer, book)| **layer != Layer::Personal && book.text.is_some());
        locks.next().map(|(_, book)| &book.record)
    }

    pub(super) fn records(&self) -> impl Iterator<Item = (Layer, &Record)> {
        self.books
            .iter()
            .flat_map(|(layer, book)| [&book.record].into_iter().chain(&book.intent).map(|record| (*layer, record)))
    }

    pub(super) fn kept_place(&self) -> Place {
        self.folder.join(&RelPath::fixed("personal.rows"))
    }
}

impl Book {
    /// The entries and blocks after a plan. What is skipped stays recorded as it was, since that is what is on disk.
    pub(super) fn next(&self, layer: Layer, projection: &Projection, plan: &Plan) -> Record {
        let skipped = |holder: Holder| plan.skipped.contains(&(layer, holder));
        let is_skipped = |locked: &&Locked| match locked.key.kind {
            _ if plan.skipped.is_empty() => false,
            Kind::Rule if locked.in_document.is_some() => skipped(Holder::Document),
            Kind::Rule => locked.harnesses.iter().any(|harness| skipped(Holder::Rules(harness.clone()))),
            _ => skipped(Holder::Entry(locked.key.clone())),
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
    pub(super) fn text_of(&self, next: &Record) -> String {
        match self.text.as_deref().filter(|_| self.record.says_the_same(next)) {
            Some(text) => text::with_lf(text).into_owned(),
            None => next.to_string(),
        }
    }

    pub(super) fn holds(&self, text: Option<&str>) -> bool {
        self.text.as_deref().map(text::with_lf).as_deref() == text
    }
}
