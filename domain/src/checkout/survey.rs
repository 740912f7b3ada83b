//! Working out all that a sync would do, without writing anything.

mod ahead;
mod answers;
mod excludes;
mod inputs;
mod layers;

use std::collections::{BTreeMap, BTreeSet};
use std::future::ready;

pub use answers::Applying;
pub use inputs::other_library;
pub(super) use inputs::{Inputs, fetch_missing};

use super::configs::{self, Rewrite};
use super::{Area, Checkout, Settings};
use crate::harness::Place;
use crate::library::Library;
use crate::lookup::Lookup;
use crate::model::{EntryKey, Fingerprint, Surface};
use crate::plan::{Disk, Layer, Plan, Recognized, Seen, States};
use crate::projection::{Gap, Holder, Spot};
use crate::record::Record;
use crate::{Result, text};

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
        let mut recognized = Recognized::new();
        for (_, spot, print) in &options.adopted {
            recognized.insert((Spot { place: self.tree.resolve(&spot.place)?, ..spot.clone() }, *print));
        }
        let mut plan = Plan::make(&states, &disk, &recognized, false);
        if !plan.conflicts.is_empty() {
            recognized.extend(self.recognize(library, &inputs, &disk, &plan.conflicts).await?);
            plan = Plan::make(&states, &disk, &recognized, options.force);
        }
        for (real, reason) in self.unignorable(&plan, &inputs) {
            disk.refuse(&real, &reason);
            plan = Plan::make(&states, &disk, &recognized, options.force);
        }
        let (rewrites, scaffolds) = loop {
            let mut scaffolds = configs::scaffolds_of(&inputs.ledger);
            match self.rewrites(&plan, &disk, &mut scaffolds) {
                Ok(rewrites) => break (rewrites, scaffolds),
                Err((real, reason)) => disk.refuse(&real, &reason),
            }
            plan = Plan::make(&states, &disk, &recognized, options.force);
        };

        let records = layers.records(&inputs, &plan, &scaffolds);
        let excludes = self.excludes(&inputs, &plan, &disk)?;
        if inputs.frozen {
            plan.conflicts.extend(self.committed_drift(&inputs.ledger));
        }
        let (gaps, mut notices) = (layers.gaps(), self.notices(&inputs, options));
        notices.extend(excludes.orphan_advice().map(|(problem, remedy)| format!("{problem}; {remedy}")));
        Ok(Survey { plan, gaps, notices, inputs, disk, rewrites, records, excludes })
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
        let enabled = inputs.enabled.ids();
        for harness in self.machine.detected.iter().filter(|harness| !enabled.contains(harness)) {
            let flag = if inputs.user { " --user" } else { "" };
            notices.push(format!("{harness} is installed, and gets nothing here; run `flicker harness sync{flag} --add-harness {harness}`"));
        }
        notices
    }
}
