//! Carrying a plan out, in an order that a kill at any point cannot spoil.

use std::collections::BTreeSet;

use bytes::Bytes;

use super::survey::fetch_missing;
use super::{Area, Checkout, NewFile, Survey, SyncOptions};
use crate::harness::Place;
use crate::library::Library;
use crate::model::{Digest, RelPath};
use crate::plan::{Drift, Layer, Step, found_value};
use crate::projection::{Body, Wanted};
use crate::record::Record;
use crate::{Error, Result, limits, text};

pub struct Synced {
    /// As things stood before the sync.
    pub survey: Survey,
    /// Where the edits that were overwritten are saved.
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
        let _guard = self.tree.lock(if options.user { Area::Home } else { Area::Project }, true)?;
        self.sync_locked(library, options).await
    }

    pub(super) async fn sync_locked<'a>(
        &self,
        library: impl Future<Output = Result<&'a dyn Library>>,
        options: &SyncOptions,
    ) -> Result<Synced> {
        let (library, (inputs, ahead)) = self.inputs(library, options).await?;
        // Every project's personal layer shares the harnesses' user config.
        let has_personal = inputs.snapshot.personal.as_ref().is_some_and(|personal| !personal.rows.is_empty());
        let may_touch_home =
            has_personal || inputs.ledger.books.get(&Layer::Personal).is_some_and(|book| book.text.is_some());
        let _home = (may_touch_home && !options.user).then(|| self.tree.lock(Area::Home, true)).transpose()?;
        let mut survey = self.survey_inputs(library, (inputs, ahead), options).await?;

        // All content comes first, so that a library that goes away leaves the disk untouched.
        let digests = survey.plan.steps.iter().filter_map(Step::stored_content).collect();
        fetch_missing(library, survey.inputs.view, digests, &mut survey.inputs.blobs).await?;

        self.remember(&survey, options)?;
        let backups = self.apply(&survey)?;
        let ignored = self.ignored_shared_paths(&survey, false);
        survey.notices.extend(ignored);
        Ok(Synced { survey, backups })
    }

    pub(super) fn apply(&self, survey: &Survey) -> Result<Vec<Place>> {
        let ledger = &survey.inputs.ledger;
        let has_work = !survey.plan.steps.is_empty() || !survey.rewrites.is_empty();
        match &survey.inputs.kept {
            Some(bytes) if bytes.is_empty() => self.tree.remove(&[&ledger.kept_place()])?,
            Some(bytes) => {
                self.tree.write(&[NewFile { private: true, ..NewFile::text(ledger.kept_place(), bytes.clone()) }])?
            }
            None => {}
        }
        let intents = if has_work { self.write_intents(survey)? } else { Vec::new() };
        let excludes = &survey.excludes;
        if excludes.are_stale() {
            self.tree.set_excludes(&(&excludes.old | &excludes.new))?;
        }
        self.confirm_ignored(survey)?;
        let backups = self.back_up(survey)?;
        self.change_files(survey)?;
        self.change_configs(survey)?;
        self.change_records(survey)?;

        let left_over = survey.records.keys().map(|layer| &ledger.books[layer]).filter(|book| book.intent.is_some());
        self.tree.remove(&left_over.map(|book| &book.intent_place).chain(intents).collect::<Vec<_>>())?;
        if !excludes.old.is_subset(&excludes.new) {
            self.tree.set_excludes(&excludes.new)?;
        }
        match ledger.books.get(&Layer::User) {
            Some(book) => self.tree.prune(&[&book.place]),
            None => self.tree.tidy()?,
        }
        Ok(backups)
    }

    /// Writes the options that outlast this sync to `flicker.toml`.
    fn remember(&self, survey: &Survey, options: &SyncOptions) -> Result<()> {
        let inputs = &survey.inputs;
        let mut changes = Vec::new();
        if let Some(overlay) = options.overlay.filter(|_| !inputs.user) {
            let unnamed = inputs.project.as_ref().filter(|_| overlay && inputs.settings.project.is_none());
            changes.extend(unnamed.map(|project| ("project", Some(project.as_str().into()))));
            changes.push(("overlay", overlay.then_some(true.into())));
        }
        if inputs.settings.harnesses.as_ref().is_some_and(|listed| *listed != inputs.enabled.ids()) {
            changes.push(("harnesses", Some(inputs.enabled.iter().map(|harness| harness.id().as_str()).collect())));
        }
        if changes.is_empty() { Ok(()) } else { self.change_settings(&changes) }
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
                    let (written, scaffolds) =
                        ([&earlier.written[..], &record.written].concat(), &earlier.scaffolds | &record.scaffolds);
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

    fn back_up(&self, survey: &Survey) -> Result<Vec<Place>> {
        let mut backups = Vec::new();
        let mut save = |real: &Place, bytes: Bytes| -> Result<()> {
            // Named by content, so that no later backup can replace it.
            let name = format!("backups/{:?}/{}", Digest::of(&bytes), real.as_str().trim_start_matches('/'));
            backups.push(NewFile {
                precious: true,
                private: true,
                ..NewFile::text(survey.inputs.ledger.folder.join(&name.parse()?), bytes)
            });
            Ok(())
        };
        for step in survey.plan.steps.iter().filter(|step| step.drift == Drift::Edited) {
            let data = survey.disk.configs.get(&step.spot.place).and_then(|seen| seen.data.as_ref().ok());
            // A harness's user config holds its credentials, so only our key of it is copied.
            let bytes = match data.filter(|_| !step.spot.is_file() && step.real.in_project().is_none()) {
                Some(data) => found_value(data, &step.spot).ok().flatten().map(|value| format!("{value:#}\n").into()),
                None => self.tree.read(&step.real, limits::RECORD_BYTES)?,
            };
            bytes.map_or(Ok(()), |bytes| save(&step.real, bytes))?;
        }
        backups.dedup_by(|a, b| a.place == b.place);
        self.tree.write(&backups)?;
        Ok(backups.into_iter().map(|backup| backup.place).collect())
    }

    fn change_files(&self, survey: &Survey) -> Result<()> {
        let steps = || survey.plan.steps.iter().filter(|step| step.spot.is_file());
        self.tree.remove(&steps().filter(|step| step.removes()).map(|step| &step.real).collect::<Vec<_>>())?;
        self.tree.prune(&survey.plan.gone.iter().collect::<Vec<_>>());
        let mut files = Vec::new();
        for (Step { real, drift, .. }, wanted) in steps().filter_map(|step| Some((step, step.wanted.as_ref()?))) {
            match drift {
                Drift::ExecBit => self.tree.set_executable(real, wanted.executable)?,
                _ => files.push(NewFile {
                    executable: Some(wanted.executable),
                    ..NewFile::text(real.clone(), bytes_of(survey, wanted)?)
                }),
            }
        }
        self.tree.write(&files)
    }

    fn change_configs(&self, survey: &Survey) -> Result<()> {
        for rewrite in &survey.rewrites {
            if self.tree.read(&rewrite.real, limits::TEXT_BYTES)?.as_deref()
                != rewrite.old.as_deref().map(str::as_bytes)
            {
                return Err(Error::conflict(format!("another program changed {} during the sync", rewrite.place))
                    .hint("run the command again"));
            }
            match &rewrite.new {
                None => self.tree.remove(&[&rewrite.real])?,
                Some(text) => self.tree.write(&[NewFile {
                    precious: rewrite.old.is_some(),
                    private: rewrite.real.in_project().is_none(),
                    ..NewFile::text(rewrite.real.clone(), text.clone())
                }])?,
            }
        }
        Ok(())
    }

    /// A record goes only once the one that takes its files over is written.
    fn change_records(&self, survey: &Survey) -> Result<()> {
        let mut ended = Vec::new();
        for (layer, next) in &survey.records {
            let book = &survey.inputs.ledger.books[layer];
            match next {
                _ if book.holds(next.as_ref().map(|(_, text)| text.as_str())) => {}
                Some((_, text)) => self.write_text(&book.place, text.clone())?,
                None => ended.push(self.tree.resolve(&book.place)?),
            }
        }
        self.tree.remove(&ended.iter().collect::<Vec<_>>())
    }

    /// Warns of shared paths that git ignores. Short of `all`, it asks git only about new files and declared paths.
    pub(super) fn ignored_shared_paths(&self, survey: &Survey, all: bool) -> Option<String> {
        let written = survey.plan.written.get(&Layer::Shared)?;
        let real = written.iter().filter_map(|written| survey.disk.real(&written.spot).in_project());
        let earlier = &survey.inputs.ignoring.ignored;
        let is_suspect =
            |path: &&RelPath| all || earlier.iter().any(|above| above == *path || path.below(above.as_str()).is_some());
        let new = survey.plan.steps.iter().filter(|step| step.layer == Layer::Shared && step.drift == Drift::New);
        let suspects: BTreeSet<&RelPath> =
            real.filter(is_suspect).chain(new.filter_map(|step| step.real.in_project())).collect();
        let lock = earlier.get(&crate::record::lock_path());
        let paths: Vec<RelPath> = suspects.into_iter().chain(lock).cloned().collect();
        let ignored = if paths.is_empty() { return None } else { self.tree.ignoring(&paths).ignored };
        let hint = "a clone will lack them; change the ignore rule, or run `flicker harness sync --overlay`";
        (!ignored.is_empty()).then(|| format!("git ignores shared paths ({}), so {hint}", text::some_of(&ignored)))
    }
}

pub(super) fn bytes_of(survey: &Survey, wanted: &Wanted) -> Result<Bytes> {
    Ok(match &wanted.body {
        Body::Stored => survey.inputs.blobs.get(&wanted.print.exact)?.clone(),
        Body::Bytes(bytes) => bytes.clone(),
        Body::Value(value) | Body::Default(value) => super::diff::readable(value).into(),
    })
}
