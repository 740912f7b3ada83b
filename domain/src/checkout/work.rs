//! Every write that a plan comes to. A real run makes them and a dry run lists them, so the two cannot differ.

use bytes::Bytes;

use super::{Checkout, NewFile, Survey, SyncOptions, Update};
use crate::harness::Place;
use crate::model::Digest;
use crate::plan::{Drift, Layer};
use crate::projection::{Body, Wanted};
use crate::{Result, limits};

/// The writes of one sync, in the order that they are made.
#[derive(Default)]
pub(super) struct Work {
    /// `flicker.toml` and the kept personal rows.
    pub(super) inputs: Vec<Update>,
    pub(super) backups: Vec<Update>,
    pub(super) files: Vec<Update>,
    /// The files that only gain or lose their executable bit.
    pub(super) modes: Vec<(Place, bool)>,
    /// Each with the lock that its harness takes on it.
    pub(super) configs: Vec<(Update, Option<Place>)>,
    pub(super) records: Vec<Update>,
    /// Where the backups are, with those that exist already.
    pub(super) saved: Vec<Place>,
}

impl Checkout {
    pub(super) fn work(&self, survey: &Survey, options: &SyncOptions) -> Result<Work> {
        let backups = self.backups(survey, options)?;
        let mut work = Work { backups: self.backup_updates(&backups)?, ..Work::default() };
        work.saved = backups.into_iter().map(|backup| backup.place).collect();
        work.inputs.extend(self.remembered_options(survey, options)?);
        if let Some(kept) = &survey.inputs.kept {
            let own = survey.inputs.ledger.kept_place();
            for place in [Some(own.clone()), survey.inputs.ledger.spare_of(&own)].into_iter().flatten() {
                work.inputs.extend(self.private_update(&place, kept.clone())?);
            }
        }
        add_files(&mut work, survey)?;
        self.add_configs(&mut work, survey)?;
        self.add_records(&mut work, survey)?;
        Ok(work)
    }

    /// What writes the options that outlast this sync to `flicker.toml`.
    fn remembered_options(&self, survey: &Survey, options: &SyncOptions) -> Result<Option<Update>> {
        let inputs = &survey.inputs;
        let mut changes = options.settings.clone();
        if let Some(overlay) = options.overlay.filter(|_| !inputs.user) {
            let unnamed = inputs.project.as_ref().filter(|_| overlay && inputs.settings.project.is_none());
            changes.extend(unnamed.map(|project| ("project", Some(project.as_str().into()))));
            changes.push(("overlay", overlay.then_some(true.into())));
        }
        if inputs.settings.harnesses.as_ref().is_some_and(|listed| *listed != inputs.enabled.ids()) {
            changes.push(("harnesses", Some(inputs.enabled.iter().map(|harness| harness.id().as_str()).collect())));
        }
        self.settings_update(&inputs.settings_file, &changes)
    }

    fn add_configs(&self, work: &mut Work, survey: &Survey) -> Result<()> {
        for rewrite in survey.rewrites.iter().filter(|rewrite| rewrite.old != rewrite.new) {
            let (real, expected) = (rewrite.real.clone(), rewrite.old.as_ref().map(|old| Digest::of(old.as_bytes())));
            let update = match &rewrite.new {
                None => Update::remove(real, expected),
                Some(text) => {
                    let (precious, private) = (expected.is_some(), real.in_project().is_none());
                    Update::write(NewFile { precious, private, ..NewFile::text(real, text.clone()) }, expected)
                }
            };
            let config = self.declared(&rewrite.place)?;
            let lock = self.harnesses.iter().find_map(|harness| harness.config_lock(config, &rewrite.place));
            work.configs.push((update, lock));
        }
        Ok(())
    }

    fn add_records(&self, work: &mut Work, survey: &Survey) -> Result<()> {
        let ledger = &survey.inputs.ledger;
        for (layer, next) in &survey.records {
            let (book, text) = (&ledger.books[layer], next.as_ref().map(|(_, text)| text.as_str()));
            let bytes = Bytes::from(text.unwrap_or_default().to_owned());
            if text.is_some() != book.found.is_some() || (text.is_some() && !book.holds(text)) {
                work.records.push(self.text_update(&book.place, bytes.clone(), book.found)?);
            }
            if let Some(spare) = ledger.spare_of(&book.place).filter(|_| *layer == Layer::Personal) {
                work.records.extend(self.private_update(&spare, bytes)?);
            }
        }
        Ok(())
    }

    /// What gives a private file of ours these bytes, unless it has them. No bytes is no file.
    fn private_update(&self, place: &Place, bytes: Bytes) -> Result<Option<Update>> {
        let (old, found) = self.read_for_update(place, limits::KEPT_BYTES)?;
        if old == bytes {
            return Ok(None);
        }
        Ok(Some(self.text_update(place, bytes, found)?.private()))
    }
}

fn add_files(work: &mut Work, survey: &Survey) -> Result<()> {
    for step in survey.plan.steps.iter().filter(|step| step.spot.is_file()) {
        let expected = survey.disk.files.get(&step.spot.place).and_then(|seen| seen.digest());
        match &step.wanted {
            None => work.files.push(Update::remove(step.real.clone(), expected)),
            Some(wanted) if step.drift == Drift::ExecBit => work.modes.push((step.real.clone(), wanted.executable)),
            Some(wanted) => {
                let file = NewFile::text(step.real.clone(), bytes_of(survey, wanted)?);
                work.files.push(Update::write(NewFile { executable: Some(wanted.executable), ..file }, expected));
            }
        }
    }
    Ok(())
}

impl Work {
    pub(super) fn updates(&self) -> impl Iterator<Item = &Update> {
        let configs = self.configs.iter().map(|(update, _)| update);
        self.inputs.iter().chain(&self.backups).chain(&self.files).chain(configs).chain(&self.records)
    }
}

pub(super) fn bytes_of(survey: &Survey, wanted: &Wanted) -> Result<Bytes> {
    Ok(match &wanted.body {
        Body::Stored => survey.inputs.blobs.get(&wanted.print.exact)?.clone(),
        Body::Bytes(bytes) => bytes.clone(),
        Body::Value(value) | Body::Default(value) => super::diff::readable(value).into(),
    })
}
