//! Reading what a survey starts from: settings, records, the library's rows and the repo's facts.

use std::collections::BTreeSet;

use bytes::Bytes;

use super::SyncOptions;
use super::ahead::ReadAhead;
use crate::checkout::ledger::Ledger;
use crate::checkout::{Checkout, Ignoring, Kept, Settings, facts, guide, unbound};
use crate::content::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::library::{AssignmentQuery, Library, OrgRows, PersonalRows, Snapshot};
use crate::model::{Digest, EntryKey, Kind, Name, Owner, Row, Surface};
use crate::plan::Layer;
use crate::projection::{Ownership, texts_of};
use crate::record::{self, Written};
use crate::{Error, Result, document, text};

pub(in crate::checkout) struct Inputs {
    pub(in crate::checkout) project: Option<Name>,
    pub(in crate::checkout) user: bool,
    pub(in crate::checkout) view: Owner,
    pub(in crate::checkout) surface: Surface,
    /// With the options applied.
    pub(in crate::checkout) settings: Settings,
    pub(in crate::checkout) known: Harnesses,
    pub(in crate::checkout) enabled: Harnesses,
    pub(in crate::checkout) ledger: Ledger,
    /// With the kept personal rows, if none were fetched.
    pub(in crate::checkout) snapshot: Snapshot,
    pub(in crate::checkout) blobs: Blobs,
    pub(in crate::checkout) facts: RepoFacts,
    pub(in crate::checkout) ignoring: Ignoring,
    pub(in crate::checkout) document: Ownership,
    /// Whether an overlay leaves the committed layer as it is.
    pub(in crate::checkout) frozen: bool,
    /// The next bytes of the kept personal rows, if they change. Empty removes them.
    pub(in crate::checkout) kept: Option<Bytes>,
    pub(in crate::checkout) notices: Vec<String>,
}

impl Checkout {
    /// Starts on the checkout, which must be locked, and only then waits for the library to open.
    pub(in crate::checkout) async fn inputs<'a>(
        &self,
        opening: impl Future<Output = Result<&'a dyn Library>>,
        options: &SyncOptions,
    ) -> Result<(&'a dyn Library, (Inputs, Option<ReadAhead>))> {
        let mut ahead = (!options.user).then(|| ReadAhead::start(self.clone()));
        let library = opening.await?;
        Ok((library, (self.read_inputs(library, options, ahead.as_mut()).await?, ahead)))
    }

    async fn read_inputs(
        &self,
        library: &dyn Library,
        options: &SyncOptions,
        ahead: Option<&mut ReadAhead>,
    ) -> Result<Inputs> {
        let runtime = options.surface == Surface::Runtime;
        if runtime && (options.personal || options.user) {
            return Err(Error::usage("the runtime surface never includes personal config")
                .hint("leave out `--personal` and `--user`"));
        }
        let mut settings = if options.user { Settings::default() } else { self.settings()? };
        settings.overlay = options.overlay.unwrap_or(settings.overlay);
        let project = self.project.clone().or(settings.project.clone()).filter(|_| !options.user);
        let view = if options.personal { Owner::Personal } else { Owner::Org };
        let mut snapshot = match (&project, options.user) {
            (None, false) if !settings.guide && self.library_id().is_none() => return Err(unbound()),
            (None, false) => self.unbound_snapshot(library, view).await?,
            _ => library.snapshot(view, project.as_ref()).await?,
        };
        let (mut ledger, mut facts, ignoring) = match ahead {
            Some(ahead) => ahead.records()?,
            None => {
                let facts = RepoFacts { homes: self.machine.homes.clone(), ..RepoFacts::default() };
                (self.user_ledger(&snapshot.library_id)?, facts, Ignoring::default())
            }
        };
        if let Some(lock) = ledger.lock().filter(|lock| lock.library_id != snapshot.library_id && !options.rebind) {
            return Err(other_library(&lock.library_id));
        }
        let enabled = self.enabled(&settings, &ledger, &options.add_harnesses)?;

        let mut blobs = Blobs::default();
        let mut notices = Vec::new();
        let kept = match runtime {
            true => None,
            false => {
                self.refresh_kept(library, &ledger, project.as_ref(), &mut snapshot, &mut blobs, &mut notices).await?
            }
        };
        if options.user {
            leave_project_entries(library, view, &mut snapshot, &mut notices).await?;
        }
        fetch_missing(library, view, texts_of(snapshot.org.rows()), &mut blobs).await?;
        if settings.guide {
            guide::add_skill(&mut snapshot, &mut blobs)?;
        }

        facts.overlay = settings.overlay || runtime;
        let has_local_output = facts.overlay
            || snapshot.personal.as_ref().is_some_and(|personal| !personal.rows.is_empty())
            || facts.files.values().any(|file| file.ignored && file.text.is_some())
            || ledger.records().any(|(layer, record)| layer == Layer::Personal && !record.written.is_empty());
        if has_local_output && !options.user {
            self.add_tracking(&mut facts)?;
        }
        let (document, frozen) = settle_committed(&mut ledger, &mut facts, options);
        let (user, surface) = (options.user, options.surface);
        Ok(Inputs {
            project,
            user,
            view,
            surface,
            settings,
            known: self.harnesses.clone(),
            enabled,
            ledger,
            snapshot,
            blobs,
            facts,
            ignoring,
            document,
            frozen,
            kept,
            notices,
        })
    }

    /// A folder with no project can still hold Flicker's own skill, and nothing else.
    async fn unbound_snapshot(&self, library: &dyn Library, view: Owner) -> Result<Snapshot> {
        let ledger = self.project_ledger()?;
        if ledger.records().flat_map(|(_, record)| &record.entries).any(|locked| !guide::is_guide(locked)) {
            return Err(unbound());
        }
        Ok(Snapshot { org: OrgRows::default(), personal: None, ..library.snapshot(view, None).await? })
    }

    fn enabled(&self, settings: &Settings, ledger: &Ledger, added: &[String]) -> Result<Harnesses> {
        let detected = || Some(self.machine.detected.clone()).filter(|detected| !detected.is_empty());
        let chosen = settings.harnesses.clone().or_else(|| Some(ledger.lock()?.harnesses.clone())).or_else(detected);
        let chosen = chosen.unwrap_or_else(|| self.harnesses.ids());
        self.harnesses.select(chosen.iter().map(Name::as_str).chain(added.iter().map(String::as_str)))
    }

    /// Keeps freshly fetched personal rows, or puts the kept ones into a snapshot that has none.
    async fn refresh_kept(
        &self,
        library: &dyn Library,
        ledger: &Ledger,
        project: Option<&Name>,
        snapshot: &mut Snapshot,
        blobs: &mut Blobs,
        notices: &mut Vec<String>,
    ) -> Result<Option<Bytes>> {
        let (mut old, old_bytes) = self.read_kept(ledger)?.unwrap_or_default();
        if old.library_id != snapshot.library_id {
            if !old.personal.rows.is_empty() && snapshot.personal.is_none() {
                notices.push("your own config here is from another library, so it is left out; add it to this one with `--personal`".into());
            }
            old = Kept::default();
        }
        let Some(personal) = &snapshot.personal else {
            old.personal.rows.retain(|row| row.assignment.reach.project().is_none_or(|own| Some(own) == project));
            (snapshot.personal, *blobs) = (Some(old.personal), old.blobs);
            return Ok(None);
        };
        for lapse in personal.lapses.iter().filter(|lapse| !old.personal.lapses.contains(lapse)) {
            notices.push(format!("the org deleted {}, so your own assignment of it has lapsed", lapse.key));
        }
        let delivering = personal.rows.iter().filter(|row| !row.assignment.terms.off);
        let digests: Vec<Digest> =
            delivering.flat_map(|row| row.version.content.projected()).map(|file| file.print.exact).collect();
        for bytes in digests.iter().filter_map(|digest| old.blobs.get(digest).ok()) {
            blobs.insert(bytes.clone());
        }
        fetch_missing(library, Owner::Personal, digests, blobs).await?;
        let kept = Kept { library_id: snapshot.library_id.clone(), personal: personal.clone(), blobs: blobs.clone() };
        let bytes = if *personal == PersonalRows::default() { Bytes::new() } else { self.formats.encode_kept(&kept) };
        Ok((bytes != old_bytes).then_some(bytes))
    }
}

pub(in crate::checkout) async fn fetch_missing(
    library: &dyn Library,
    view: Owner,
    mut digests: Vec<Digest>,
    blobs: &mut Blobs,
) -> Result<()> {
    digests.retain(|digest| !blobs.contains(digest));
    digests.sort_unstable();
    digests.dedup();
    if !digests.is_empty() {
        blobs.extend(library.contents(view, &digests).await?);
    }
    Ok(())
}

/// Decides whose AGENTS.md is, and whether an overlay must leave the committed layer alone.
fn settle_committed(ledger: &mut Ledger, facts: &mut RepoFacts, options: &SyncOptions) -> (Ownership, bool) {
    let Some(book) = ledger.books.get_mut(&Layer::Shared) else { return (Ownership::HandWritten, false) };
    // What an import has published is ours from now on, even where the next state has no place for it.
    for (holder, spot, print) in options.adopted.iter().cloned() {
        book.intent.get_or_insert_default().written.push(Written { holder, spot, print, executable: false });
    }
    book.record.written.retain(|written| written.holder.entry().is_none_or(|key| !options.released.contains(key)));
    let adopted = options.adopted.iter().any(|(_, spot, _)| spot.place == document::path().into());
    let ownership = if adopted { Ownership::Ours } else { facts::ownership(facts, &book.record) };
    if ownership == Ownership::HandWritten {
        let real = facts.real(&document::path());
        book.record
            .written
            .retain(|written| written.spot.place.in_project().is_none_or(|path| facts.real(path) != real));
    }
    let paths = || book.record.written.iter().filter_map(|written| Some((written, written.spot.place.in_project()?)));
    let committed = || {
        facts.is_tracked(&record::lock_path())
            || paths().any(|(written, path)| written.spot.is_file() && facts.is_tracked(path))
    };
    let frozen = facts.overlay && book.text.is_some() && (options.surface == Surface::Runtime || committed());
    if frozen {
        let paths: Vec<_> = paths().map(|(_, path)| facts.real(path)).collect();
        facts.tracked.extend(paths);
    }
    (ownership, frozen)
}

/// A copy in the user's folders would defeat a project's row, so such entries stay out.
async fn leave_project_entries(
    library: &dyn Library,
    view: Owner,
    snapshot: &mut Snapshot,
    notices: &mut Vec<String>,
) -> Result<()> {
    let names: BTreeSet<Name> =
        snapshot.rows().filter(|row| row.key().kind != Kind::Rule).map(|row| row.key().name.clone()).collect();
    let mut left_out: BTreeSet<EntryKey> = BTreeSet::new();
    for names in Vec::from_iter(names).chunks(500) {
        let rows = library.all_assignments(view, &AssignmentQuery::named(names.to_vec())).await?;
        left_out.extend(rows.into_iter().filter(|row| row.reach.project().is_some()).map(|row| row.entry.key));
    }
    let named: BTreeSet<&EntryKey> =
        snapshot.rows().map(Row::key).filter(|key| key.kind != Kind::Rule && left_out.contains(key)).collect();
    if !named.is_empty() {
        notices
            .push(format!("left out, since a copy here would defeat their project rows: {}", text::join(named, ", ")));
    }
    let stays = |row: &Row| row.key().kind != Kind::Rule && !left_out.contains(row.key());
    snapshot.org.retain(stays);
    snapshot.personal.iter_mut().for_each(|personal| personal.rows.retain(stays));
    Ok(())
}

/// The lock names a library that is not the one at hand.
pub fn other_library(id: &str) -> Error {
    Error::conflict(format!("flicker.lock belongs to library {id}, which is not the one at hand; nothing was changed"))
        .hint("to use that library, run `flicker auth login KEY` or `flicker auth user TOKEN` for its org, or set FLICKER_API_KEY")
        .hint("to check the files against the lock alone, run `flicker harness sync --check --offline`")
        .hint("to move this repository to your own library, run `flicker harness import --all --rebind`")
}
