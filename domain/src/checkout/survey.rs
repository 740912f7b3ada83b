//! Working out all that a sync would do, without writing anything.

mod ahead;
mod answers;
mod earlier_forms;
mod excludes;
mod inputs;
mod kept;
mod layers;
mod links;
mod lost;
mod recover;

use std::collections::{BTreeMap, BTreeSet};
use std::future::ready;

pub use answers::Applying;
pub(super) use inputs::Inputs;
pub use inputs::other_library;
pub(super) use links::unmade_link;
pub(super) use lost::Lost;

use super::configs::{self, Rewrite};
use super::settings::SettingChange;
use super::{Area, Checkout, FileChange, Settings};
use crate::harness::Place;
use crate::library::{Change, Library};
use crate::lookup::Lookup;
use crate::model::{Digest, EntryKey, Fingerprint, Surface};
use crate::plan::{Cause, Conflict, Disk, Exceptions, Layer, Plan, Seen, States};
use crate::projection::{Body, Gap, Holder, Spot};
use crate::record::{Record, Written};
use crate::{Result, limits, text};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Fetches the person's own config. Without it, the personal layer is rebuilt from what was last fetched.
    pub personal: bool,
    /// Overwrites edits, after saving a backup.
    pub force: bool,
    /// Switches the overlay on or off, for later syncs too.
    pub overlay: Option<bool>,
    pub surface: Surface,
    /// Writes into the user's own folders instead of the project.
    pub user: bool,
    pub add_harnesses: Vec<String>,
    /// Does all of a sync but the writing.
    pub dry_run: bool,
    /// Changes to `flicker.toml` that the sync works with, and writes.
    pub(super) settings: Vec<SettingChange>,
    /// Changes to the library that a dry run takes as made.
    pub(super) pending: Vec<Change>,
    /// Content that an earlier attempt found the library unable to give.
    pub(super) damaged: BTreeSet<Digest>,
    /// The adopted spots whose very bytes the library does not hold. They are backed up before they are replaced.
    pub(super) unpreserved: BTreeSet<Spot>,
    /// Content that an import has just published, and that may therefore be replaced.
    pub(super) adopted: Vec<(Holder, Spot, Fingerprint)>,
    /// Entries of another library that could not be rebuilt. Their files stay, as the user's own.
    pub(super) released: Vec<EntryKey>,
    /// Lets the lock move to another library.
    pub(super) rebind: bool,
}

/// A plan, with all that was learned on the way to it.
pub struct Survey {
    pub plan: Plan,
    pub gaps: Vec<Gap>,
    /// Things to know that stop nothing.
    pub notices: Vec<String>,
    pub(super) inputs: Inputs,
    pub(super) disk: Disk,
    pub(super) rewrites: Vec<Rewrite>,
    /// Each record's next state and text. `None` removes it.
    pub(super) records: BTreeMap<Layer, Option<(Record, String)>>,
    pub(super) excludes: excludes::Excludes,
    /// The versions here that the library no longer has.
    pub(super) lost: Vec<Lost>,
    pub(super) files: Vec<FileChange>,
}

impl Checkout {
    /// What a sync would do. It writes nothing at all.
    pub async fn survey(&self, library: &dyn Library, options: &SyncOptions) -> Result<Survey> {
        self.survey_opening(ready(Ok(library)), options).await
    }

    /// The same with a library that is yet to open. The checkout is read meanwhile.
    pub async fn survey_opening<'a>(
        &self,
        library: impl Future<Output = Result<&'a dyn Library>>,
        options: &SyncOptions,
    ) -> Result<Survey> {
        let _guard = self.tree.lock(if options.user { Area::Home } else { Area::Project }, false)?;
        let (library, read) = self.inputs(library, options).await?;
        self.survey_inputs(library, read, options).await
    }

    pub(super) async fn survey_inputs(
        &self,
        library: &dyn Library,
        (inputs, ahead): (Inputs, Option<ahead::ReadAhead>),
        options: &SyncOptions,
    ) -> Result<Survey> {
        let layers = self.layers(&inputs)?;
        let states = layers.states(&inputs);
        let mut disk = self.look(&states, &inputs, ahead.map(ahead::ReadAhead::files).unwrap_or_default());
        self.refuse_oversized(&states, &mut disk);
        let mut exceptions = Exceptions { spared: self.spared(&states, &inputs, &disk), ..Exceptions::default() };
        for (_, spot, print) in &options.adopted {
            exceptions.recognized.insert((Spot { place: self.tree.resolve(&spot.place)?, ..spot.clone() }, *print));
        }
        exceptions.held.extend(inputs.set_aside.iter().flat_map(|key| inputs.holders_of(key)));

        let mut plan = Plan::make(&states, &disk, &exceptions);
        if !plan.conflicts.is_empty() {
            self.refuse_unmade_links(&plan, &mut disk);
            exceptions.recognized.extend(self.recognize(library, &inputs, &disk, &plan.conflicts).await?);
            exceptions.force = options.force;
            plan = Plan::make(&states, &disk, &exceptions);
        }
        let mut lost = self.lost_versions(library, &inputs, &plan, &disk).await?;
        exceptions.earlier_forms = self.earlier_forms(&layers, &inputs, &plan, &disk);
        if !options.force {
            exceptions.held.extend(lost.iter().flat_map(|lost| inputs.holders_of(&lost.key)));
        }
        if !lost.is_empty() || !exceptions.earlier_forms.is_empty() {
            plan = Plan::make(&states, &disk, &exceptions);
        }
        for (real, reason) in self.unignorable(&plan, &inputs) {
            disk.refuse(&real, &reason);
            plan = Plan::make(&states, &disk, &exceptions);
        }
        let (rewrites, scaffolds) = loop {
            let mut scaffolds = configs::scaffolds_of(&inputs.ledger);
            match self.rewrites(&plan, &disk, &mut scaffolds) {
                Ok(rewrites) => break (rewrites, scaffolds),
                Err((real, reason)) => disk.refuse(&real, &reason),
            }
            plan = Plan::make(&states, &disk, &exceptions);
        };
        if let Some(written) = plan.written.get_mut(&Layer::Shared).filter(|_| !options.adopted.is_empty()) {
            // An adopted copy that could not be moved may be in a place that no lock can name.
            Written::retain_recordable(written, &self.harnesses, &self.machine.homes);
        }

        let records = layers.records(&inputs, &plan, scaffolds);
        let excludes = self.excludes(&inputs, &plan, &disk)?;
        if inputs.frozen {
            plan.conflicts.extend(self.committed_drift(&inputs.ledger));
        }
        lost.extend(inputs.lost.iter().cloned());
        plan.conflicts.extend(library_conflicts(&inputs, if options.force { &[] } else { &lost }));
        let (gaps, mut notices) = (layers.gaps(), self.notices(&inputs, options));
        notices.extend(excludes.orphan_advice().map(|(problem, remedy)| format!("{problem}; {remedy}")));
        notices.extend(links::spared_notice(&plan, &disk));
        Ok(Survey { plan, gaps, notices, inputs, disk, rewrites, records, excludes, lost, files: Vec::new() })
    }

    /// A document that is past the limit could not be read back.
    fn refuse_oversized(&self, states: &[States<'_>], disk: &mut Disk) {
        for wanted in states.iter().flat_map(|states| states.wanted) {
            if let Body::Bytes(bytes) = &wanted.body
                && let Err(error) = limits::TEXT_BYTES.check("with these rules it", bytes.len())
            {
                let real = disk.real(&wanted.spot).clone();
                disk.refuse(&real, &format!("{real} cannot be written: {error}"));
            }
        }
    }

    fn look(&self, states: &[States<'_>], inputs: &Inputs, seen: Lookup<Place, Seen>) -> Disk {
        let mut disk = self.look_at(states, &inputs.ledger, seen);
        // A personal file that git has come to track is neither updated nor quietly dropped.
        let of = |layer| states.iter().filter(move |states| states.layer == layer).flat_map(States::spots);
        for path in
            of(Layer::Personal).filter_map(|spot| spot.place.in_project()).filter(|path| inputs.facts.is_tracked(path))
        {
            if !of(Layer::Shared).chain(of(Layer::Overlay)).any(|spot| spot.place.in_project() == Some(path)) {
                let untrack = text::shell_word(inputs.facts.real(path).as_str());
                disk.refuse(
                    &inputs.facts.real(path).into(),
                    &format!("git tracks {path}, which is personal; run `git rm --cached {untrack}`"),
                );
            }
        }
        disk
    }

    pub(super) fn look_at(
        &self,
        states: &[States<'_>],
        ledger: &super::ledger::Ledger,
        mut seen: Lookup<Place, Seen>,
    ) -> Disk {
        let places = |of_files: bool| {
            states.iter().flat_map(States::spots).filter(move |spot| spot.is_file() == of_files).map(|spot| &spot.place)
        };
        let (mut files, configs): (Vec<_>, BTreeSet<_>) =
            (places(true).filter(|place| !seen.contains_key(*place)).collect(), places(false).collect());
        files.sort();
        files.dedup();
        seen.extend(files.iter().map(|place| (*place).clone()).zip(self.tree.look(&files)));
        Disk {
            files: seen,
            configs: configs.into_iter().map(|place| (place.clone(), self.look_at_config(place, ledger))).collect(),
        }
    }

    fn notices(&self, inputs: &Inputs, options: &SyncOptions) -> Vec<String> {
        let mut notices = inputs.notices.clone();
        if options.overlay == Some(true) && inputs.facts.is_tracked(&Settings::path()) {
            notices.push(
                "git tracks flicker.toml, where the overlay is set; if you commit that, it holds for everyone".into(),
            );
        }
        for key in &inputs.settings.unknown {
            notices.push(format!("flicker.toml sets {key:?}, which means nothing to this flicker"));
        }
        if inputs.user && !options.personal && inputs.snapshot.rows().next().is_none() {
            notices.push("nothing of the org's applies everywhere; add `--personal` for your own config".into());
        }
        let enabled = inputs.enabled.ids();
        for harness in self.machine.detected.iter().filter(|harness| !enabled.contains(harness)) {
            let flag = if inputs.user { " --user" } else { "" };
            notices.push(format!("{harness} is installed, and gets nothing here; run `flicker harness sync{flag} --add-harness {harness}`"));
        }
        notices
    }
}

fn library_conflicts(inputs: &Inputs, lost: &[Lost]) -> Vec<Conflict> {
    let damaged = inputs.damaged.iter().map(|(layer, key)| (*layer, key, Cause::Damaged));
    let lost = lost.iter().map(|lost| (lost.layer, &lost.key, lost.cause(inputs)));
    let conflict = |(layer, key, cause): (Layer, &EntryKey, Cause)| {
        let book = inputs.ledger.books.get(&layer).or(inputs.ledger.books.values().next())?;
        Some(Conflict::in_library(layer, key.clone(), book.place.clone(), cause))
    };
    damaged.chain(lost).filter_map(conflict).collect()
}
