//! Carrying a plan out, in an order that a kill at any point cannot spoil.

use super::changes::Changes;
use super::contents::fetch_available;
use super::work::Work;
use super::{Area, Checkout, NewFile, Survey, SyncOptions, Update};
use crate::harness::Place;
use crate::library::Library;
use crate::model::RelPath;
use crate::plan::{Layer, Step};
use crate::record::{Record, Written};
use crate::{Error, ErrorKind, Result, text};

/// How often a sync starts over because another program has changed a file under it.
const MOST_ATTEMPTS: usize = 30;

pub struct Synced {
    /// As things stood before the sync.
    pub survey: Survey,
    /// Where the bytes that exist nowhere else are saved, such as edits that were overwritten.
    pub backups: Vec<Place>,
}

impl Checkout {
    /// Brings the files in line with the library. An entry in conflict is skipped, and the rest is applied.
    pub async fn sync(&self, library: &dyn Library, options: &SyncOptions) -> Result<Synced> {
        self.sync_opening(std::future::ready(Ok(library)), options).await
    }

    /// The same with a library that is yet to open. The checkout is read meanwhile.
    pub async fn sync_opening<'a>(
        &self,
        library: impl Future<Output = Result<&'a dyn Library>>,
        options: &SyncOptions,
    ) -> Result<Synced> {
        let _guard = self.tree.lock(if options.user { Area::Home } else { Area::Project }, !options.dry_run)?;
        self.sync_locked(library, options).await
    }

    pub(super) async fn sync_locked<'a>(
        &self,
        library: impl Future<Output = Result<&'a dyn Library>>,
        options: &SyncOptions,
    ) -> Result<Synced> {
        let mut options = options.clone();
        let (library, mut read) = self.inputs(library, &options).await?;
        // Every project's personal layer shares the harnesses' user config.
        let _home = match !options.user && read.0.may_touch_home() {
            true => Some(self.tree.lock(Area::Home, !options.dry_run)?),
            false => None,
        };
        let (mut changes, mut backups): (Option<Changes>, Vec<Place>) = (None, Vec::new());
        let mut attempts = 0;
        loop {
            attempts += 1;
            let mut survey = self.survey_inputs(library, read, &options).await?;
            // All content comes first, so that a library that goes away leaves the disk untouched.
            let digests = survey.plan.steps.iter().filter_map(Step::stored_content).collect();
            let damaged = fetch_available(library, survey.inputs.view, digests, &mut survey.inputs.blobs).await?;
            if damaged.is_subset(&options.damaged) {
                let so_far = changes.get_or_insert_with(|| self.first_changes(&survey));
                match self.attempt(&survey, &options, so_far, &mut backups) {
                    Err(error) if error.kind == ErrorKind::Busy && attempts < MOST_ATTEMPTS => {}
                    Err(error) => return Err(error),
                    Ok(()) => {
                        survey.files = std::mem::take(so_far).into_list(&self.machine.homes.root);
                        let ignored = self.ignored_shared_paths(&survey, false);
                        survey.notices.extend(ignored);
                        return Ok(Synced { survey, backups });
                    }
                }
            }
            options.damaged.extend(damaged);
            read = self.inputs(std::future::ready(Ok(library)), &options).await?.1;
        }
    }

    /// Carries a survey out, unless this is a dry run, and notes what it changed even if it has to stop.
    fn attempt(
        &self,
        survey: &Survey,
        options: &SyncOptions,
        changes: &mut Changes,
        backups: &mut Vec<Place>,
    ) -> Result<()> {
        let work = self.work(survey, options)?;
        let applied = if options.dry_run { Ok(()) } else { self.apply(survey, &work) };
        match applied {
            Ok(()) => changes.add_all(&work),
            Err(_) => self.add_done(changes, &work),
        }
        changes.add_moves(survey);
        backups.extend(work.saved.into_iter().filter(|place| applied.is_ok() || self.tree.exists(place)));
        backups.sort();
        backups.dedup();
        applied
    }

    fn apply(&self, survey: &Survey, work: &Work) -> Result<()> {
        let (ledger, excludes) = (&survey.inputs.ledger, &survey.excludes);
        self.tree.update(&work.inputs)?;
        let intents = self.write_intents(survey)?;
        if excludes.are_stale() {
            self.tree.set_excludes(&(&excludes.old | &excludes.new))?;
        }
        self.confirm_ignored(survey)?;
        self.tree.update(&work.backups)?;
        self.tree.prune(&survey.plan.gone.iter().collect::<Vec<_>>());
        self.tree.update(&work.files)?;
        for (place, executable) in &work.modes {
            self.tree.set_executable(place, *executable)?;
        }
        for (update, lock) in &work.configs {
            let _lock = lock.as_ref().map(|lock| self.tree.lock_with_folder(lock)).transpose()?;
            self.tree.update(std::slice::from_ref(update))?;
        }
        // A record goes only once the one that takes its files over is written.
        let (written, ended): (Vec<Update>, _) = work.records.iter().cloned().partition(|update| update.file.is_some());
        self.tree.update(&written)?;
        self.tree.update(&ended)?;

        let left_over = survey.records.keys().map(|layer| &ledger.books[layer]).filter(|book| book.intent.is_some());
        self.tree.remove(&left_over.map(|book| &book.intent_place).chain(intents).collect::<Vec<_>>())?;
        if !excludes.old.is_subset(&excludes.new) {
            self.tree.set_excludes(&excludes.new)?;
        }
        if let Some(movable) = &excludes.movable {
            self.tree.set_movable_excludes(movable)?;
        }
        match ledger.books.get(&Layer::User) {
            Some(book) => self.tree.prune(&[&book.place]),
            None => self.tree.tidy()?,
        }
        Ok(())
    }

    /// Records what is about to be written, so that the next sync knows half-done work as its own.
    fn write_intents<'a>(&self, survey: &'a Survey) -> Result<Vec<&'a Place>> {
        let (mut files, mut places) = (Vec::new(), Vec::new());
        for (layer, next) in &survey.records {
            let book = &survey.inputs.ledger.books[layer];
            let Some((record, text)) =
                next.as_ref().filter(|_| survey.plan.steps.iter().any(|step| step.layer == *layer))
            else {
                continue;
            };
            let text = book.intent.as_ref().map_or_else(
                || text.clone(),
                |earlier| {
                    let (mut written, scaffolds) =
                        ([&earlier.written[..], &record.written].concat(), &earlier.scaffolds | &record.scaffolds);
                    if *layer == Layer::Shared {
                        // What an import adopts counts as intended, and may be in a place that no record can name.
                        Written::retain_recordable(&mut written, &self.harnesses, &self.machine.homes);
                    }
                    Record { written, scaffolds, ..record.clone() }.to_string()
                },
            );
            files.push(NewFile::text(book.intent_place.clone(), text));
            places.push(&book.intent_place);
        }
        self.tree.write(&files)?;
        Ok(places)
    }

    /// Nothing personal is written until git itself says that it ignores the path.
    fn confirm_ignored(&self, survey: &Survey) -> Result<()> {
        let paths: Vec<RelPath> =
            survey.plan.ignored_writes().filter_map(|step| step.real.in_project().cloned()).collect();
        if paths.is_empty() || self.tree.excludes()?.is_none() {
            return Ok(());
        }
        let ignoring = self.tree.ignoring(&paths);
        match paths.iter().find(|path| !ignoring.ignored.contains(path)) {
            None => Ok(()),
            Some(path) => {
                Err(Error::conflict(format!("git does not confirm that it ignores {path}, so nothing was written"))
                    .hint(format!(
                        "run `git check-ignore -v {}` to see which rule is in the way",
                        text::shell_word(path.as_str())
                    )))
            }
        }
    }
}
