//! Reading what a survey starts from: settings, records, the library's rows and the repo's facts.

use std::collections::BTreeSet;

use bytes::Bytes;

use super::ahead::ReadAhead;
use super::{Lost, SyncOptions};
use crate::checkout::contents::{fetch_available, needs_any};
use crate::checkout::ledger::Ledger;
use crate::checkout::settings::SettingsFile;
use crate::checkout::{Checkout, Ignoring, Settings, facts, guide, unbound};
use crate::content::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::library::{AssignmentQuery, Library, OrgRows, Snapshot};
use crate::model::{EntryKey, Kind, Name, Owner, Row, Surface};
use crate::plan::Layer;
use crate::projection::{Holder, Ownership, texts_of};
use crate::record::{self, Written};
use crate::{Error, Result, document, text};

pub(in crate::checkout) struct Inputs {
    pub(in crate::checkout) project: Option<Name>,
    pub(in crate::checkout) user: bool,
    pub(in crate::checkout) view: Owner,
    pub(in crate::checkout) surface: Surface,
    /// With the options applied.
    pub(in crate::checkout) settings: Settings,
    pub(in crate::checkout) settings_file: SettingsFile,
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
    /// The next bytes of the kept personal rows, which are empty for none. `None` where they were not looked at.
    pub(in crate::checkout) kept: Option<Bytes>,
    /// The entries whose content in the library is damaged.
    pub(in crate::checkout) damaged: BTreeSet<(Layer, EntryKey)>,
    /// Those of them that cannot be projected, and so are not in the snapshot.
    pub(in crate::checkout) set_aside: BTreeSet<EntryKey>,
    /// The personal versions here that the library no longer has.
    pub(in crate::checkout) lost: Vec<Lost>,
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
        let (mut settings, settings_file) =
            if options.user { Default::default() } else { self.settings_after(&options.settings)? };
        settings.overlay = options.overlay.unwrap_or(settings.overlay);
        let project = self.project.clone().or(settings.project.clone()).filter(|_| !options.user);
        let view = if options.personal { Owner::Personal } else { Owner::Org };
        let mut blobs = Blobs::default();
        let snapshot = match (&project, options.user) {
            (None, false) if !settings.guide && self.library_id().is_none() => return Err(unbound()),
            (None, false) => self.unbound_snapshot(library, view).await?,
            (Some(project), _) if !options.pending.is_empty() => {
                library.preview(project, &options.pending, &mut blobs).await?
            }
            _ => library.snapshot(view, project.as_ref()).await?,
        };
        let (ledger, facts, ignoring) = match ahead {
            Some(ahead) => ahead.records()?,
            None => {
                let facts = RepoFacts { homes: self.machine.homes.clone(), ..RepoFacts::default() };
                (self.user_ledger(&snapshot.library_id)?, facts, Ignoring::default())
            }
        };
        if let Some(lock) = ledger.lock().filter(|lock| lock.library_id != snapshot.library_id && !options.rebind) {
            return Err(other_library(&lock.library_id));
        }
        let mut inputs = Inputs {
            project,
            user: options.user,
            view,
            surface: options.surface,
            enabled: self.enabled(&settings, &ledger, &options.add_harnesses)?,
            settings,
            settings_file,
            known: self.harnesses.clone(),
            ledger,
            snapshot,
            blobs,
            facts,
            ignoring,
            document: Ownership::Absent,
            frozen: false,
            kept: None,
            damaged: BTreeSet::new(),
            set_aside: BTreeSet::new(),
            lost: Vec::new(),
            notices: Vec::new(),
        };
        if !runtime {
            self.refresh_kept(library, &mut inputs, options).await?;
        }
        if options.user {
            leave_project_entries(library, view, &mut inputs.snapshot, &mut inputs.notices).await?;
        }
        self.fetch_texts(library, &mut inputs, options).await?;
        if inputs.settings.guide {
            guide::add_skill(&mut inputs.snapshot, &mut inputs.blobs)?;
        }
        inputs.facts.overlay = inputs.settings.overlay || runtime;
        if !options.user {
            self.complete_facts(&mut inputs)?;
        }
        (inputs.document, inputs.frozen) = settle_committed(&mut inputs.ledger, &mut inputs.facts, options);
        Ok(inputs)
    }

    /// Adds the facts whose need shows only once the rows are known.
    fn complete_facts(&self, inputs: &mut Inputs) -> Result<()> {
        let Inputs { snapshot, blobs, facts, ledger, .. } = inputs;
        let rules = snapshot.rows().filter(|row| row.key().kind == Kind::Rule);
        self.add_imports_of(rules.filter_map(|row| blobs.main_text(Kind::Rule, &row.version.content).ok()), facts);
        let has_local_output = facts.overlay
            || snapshot.personal.as_ref().is_some_and(|personal| !personal.rows.is_empty())
            || facts.files.values().any(|file| file.ignored && file.text.is_some())
            || ledger.records().any(|(layer, record)| layer == Layer::Personal && !record.written.is_empty());
        if has_local_output { self.add_tracking(facts) } else { Ok(()) }
    }

    /// A folder with no project can still hold Flicker's own skill, and nothing else.
    async fn unbound_snapshot(&self, library: &dyn Library, view: Owner) -> Result<Snapshot> {
        let ledger = self.project_ledger()?;
        if ledger.records().flat_map(|(_, record)| &record.entries).any(|locked| !guide::is_guide(locked)) {
            return Err(unbound());
        }
        Ok(Snapshot { org: OrgRows::default(), personal: None, ..library.snapshot(view, None).await? })
    }

    pub(in crate::checkout) fn enabled(
        &self,
        settings: &Settings,
        ledger: &Ledger,
        added: &[String],
    ) -> Result<Harnesses> {
        let detected = || Some(self.machine.detected.clone()).filter(|detected| !detected.is_empty());
        let chosen = settings.harnesses.clone().or_else(|| Some(ledger.lock()?.harnesses.clone())).or_else(detected);
        let chosen = chosen.unwrap_or_else(|| self.harnesses.ids());
        self.harnesses.select(chosen.iter().map(Name::as_str).chain(added.iter().map(String::as_str)))
    }

    /// Fetches the texts that projecting needs, and takes the org's rows whose content is damaged out of the snapshot.
    async fn fetch_texts(&self, library: &dyn Library, inputs: &mut Inputs, options: &SyncOptions) -> Result<()> {
        let digests = texts_of(inputs.snapshot.org.rows(), &self.harnesses);
        let mut damaged = fetch_available(library, inputs.view, digests, &mut inputs.blobs).await?;
        damaged.extend(&options.damaged);
        if damaged.is_empty() {
            return Ok(());
        }
        let layer = if inputs.user { Layer::User } else { Layer::Shared };
        let rows = inputs.snapshot.org.rows().iter().filter(|row| needs_any(row, &damaged));
        inputs.damaged.extend(rows.map(|row| (layer, row.key().clone())));
        // A rule that AGENTS.md still has whole need not hold the other rules back.
        for (_, record) in inputs.ledger.records() {
            for (_, text) in self.rules_in_document(record) {
                damaged.remove(&inputs.blobs.insert(text.into()));
            }
        }
        let rows = inputs.snapshot.org.rows().iter().filter(|row| needs_any(row, &damaged));
        inputs.set_aside = rows.map(|row| row.key().clone()).collect();
        inputs.snapshot.org.retain(|row| !needs_any(row, &damaged));
        Ok(())
    }
}

impl Inputs {
    /// Whether there is, or was, a personal layer, which may have keys in the harnesses' user config.
    pub(in crate::checkout) fn may_touch_home(&self) -> bool {
        self.snapshot.personal.as_ref().is_some_and(|personal| !personal.rows.is_empty())
            || self.ledger.books.get(&Layer::Personal).is_some_and(|book| book.text.is_some())
    }

    /// What stays as it is while an entry has to.
    pub(super) fn holders_of(&self, key: &EntryKey) -> Vec<Holder> {
        let records = || self.ledger.records().map(|(_, record)| record);
        if key.kind != Kind::Rule {
            return vec![Holder::Entry(key.clone()), Holder::Switch(key.clone())];
        }
        let holding = records().filter(|record| record.entries.iter().any(|locked| locked.key == *key));
        let holders = holding.flat_map(|record| &record.written).map(|written| &written.holder);
        let holders = holders.filter(|holder| matches!(holder, Holder::Document | Holder::Rules(_)));
        // A person's own document repeats the org's rules.
        holders.cloned().chain([Holder::personal_document()]).collect()
    }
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
