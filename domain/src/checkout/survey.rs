//! Working out all that a sync would do, without writing anything.

mod ahead;
mod inputs;
mod layers;

use std::collections::{BTreeMap, BTreeSet};

pub use inputs::other_library;
pub(super) use inputs::{Inputs, fetch_missing};

use super::configs::{self, Rewrite};
use super::{Area, Checkout, Settings};
use crate::content::mcp::Spec;
use crate::harness::{Harness, Harnesses, Place};
use crate::library::{Library, Revision};
use crate::lookup::Lookup;
use crate::model::{EntryKey, Fingerprint, Kind, Name, Owner, RelPath, Row, Surface};
use crate::plan::{Disk, Drift, Layer, Plan, Recognized, Seen, States};
use crate::projection::{Effective, Gap, Holder, Spot};
use crate::record::{Record, Written};
use crate::{Result, document, text};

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
    /// What git's excludes hold and what they should, if those differ.
    pub(super) excludes: Option<[BTreeSet<RelPath>; 2]>,
}

/// A version that applies, and the harnesses that it applies to.
#[derive(Clone, Debug)]
pub struct Applying<'a> {
    pub row: &'a Row,
    pub harnesses: Vec<Name>,
}

impl Checkout {
    /// What a sync would do. It writes nothing at all.
    pub async fn survey(&self, library: &dyn Library, options: &SyncOptions) -> Result<Survey> {
        let _guard = self.tree.lock(if options.user { Area::Home } else { Area::Project }, false)?;
        self.survey_inputs(library, self.inputs(library, options).await?, options).await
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
        let excludes = self.next_excludes(&inputs, &plan, &disk)?;
        let (gaps, notices) = (layers.gaps(), self.notices(&inputs));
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

    /// The new ignored output that a `!` rule in a `.gitignore` would show to git all the same.
    fn unignorable(&self, plan: &Plan, inputs: &Inputs) -> Vec<(Place, String)> {
        let local =
            plan.steps.iter().filter(|step| matches!(step.layer, Layer::Overlay | Layer::Personal) && !step.removes());
        let local: Vec<_> = local
            .filter_map(|step| Some((&step.real, self.exclude_for(&step.holder, &step.spot, &step.real, inputs)?)))
            .collect();
        if local.is_empty() {
            return Vec::new();
        }
        let mut reincluded =
            self.tree.ignoring(&local.iter().map(|(_, path)| path.clone()).collect::<Vec<_>>()).reincluded;
        let reason = |path| format!("a `!` rule in a .gitignore keeps git from ignoring {path}");
        local
            .into_iter()
            .filter(|(_, path)| reincluded.remove(path))
            .map(|(real, path)| (real.clone(), reason(path)))
            .collect()
    }

    /// The path to exclude for a spot: a skill's whole folder, else the file.
    fn exclude_for(&self, holder: &Holder, spot: &Spot, real: &Place, inputs: &Inputs) -> Option<RelPath> {
        let real = real.in_project().filter(|path| path.below(super::local_folder().as_str()).is_none())?;
        let folder = || {
            let mut parents = self.harnesses.iter().flat_map(|harness| harness.declaration().project_skills.read());
            parents.find_map(|parent| {
                let parent = RelPath::fixed(parent.in_project()?);
                let (name, _) = spot.place.in_project()?.below(parent.as_str())?.split_once('/')?;
                let folder = inputs.facts.real(&parent).join(&name.parse().ok()?);
                real.below(folder.as_str()).is_some().then_some(folder)
            })
        };
        let is_skill = matches!(holder, Holder::Entry(key) if key.kind == Kind::Skill) && spot.is_file();
        Some(is_skill.then(folder).flatten().unwrap_or_else(|| real.clone()))
    }

    fn next_excludes(&self, inputs: &Inputs, plan: &Plan, disk: &Disk) -> Result<Option<[BTreeSet<RelPath>; 2]>> {
        let Some(old) = self.tree.excludes()?.filter(|_| !inputs.user) else { return Ok(None) };
        let local =
            [Layer::Overlay, Layer::Personal].into_iter().filter_map(|layer| plan.written.get(&layer)).flatten();
        let mut new: BTreeSet<RelPath> = (local.filter(|written| written.spot.place.in_project().is_some()))
            .filter_map(|written| self.exclude_for(&written.holder, &written.spot, disk.real(&written.spot), inputs))
            .collect();
        new.extend(Some(Settings::path()).filter(|path| inputs.settings.overlay && !inputs.facts.is_tracked(path)));
        Ok((old != new).then_some([old, new]))
    }

    fn notices(&self, inputs: &Inputs) -> Vec<String> {
        let mut notices = inputs.notices.clone();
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

impl Survey {
    /// Whether a sync would change nothing, and meet no conflict.
    pub fn is_fresh(&self) -> bool {
        self.plan.steps.is_empty() && self.plan.conflicts.is_empty() && self.stale_records().is_empty()
    }

    /// What must change although it holds no entry: the lock, the local records, git's excludes, a merged config.
    pub fn stale_records(&self) -> Vec<String> {
        let records = self.records.iter().filter_map(|(layer, next)| {
            let book = &self.inputs.ledger.books[layer];
            (!book.holds(next.as_ref().map(|(_, text)| text.as_str()))).then(|| book.place.to_string())
        });
        let merged =
            self.disk.configs.iter().filter(|(_, seen)| seen.mended.is_some()).map(|(place, _)| place.to_string());
        records.chain(merged).chain(self.excludes.as_ref().map(|_| ".git/info/exclude".to_owned())).collect()
    }

    /// `None` for the user's own folders.
    pub fn project(&self) -> Option<&Name> {
        self.inputs.project.as_ref()
    }

    pub fn harnesses(&self) -> &Harnesses {
        &self.inputs.enabled
    }

    pub fn revision(&self) -> &Revision {
        &self.inputs.snapshot.revision
    }

    /// Each version that applies, by kind and name, with rules in their order.
    pub fn applying(&self) -> Vec<Applying<'_>> {
        self.applying_in(Owner::Personal)
    }

    /// The same, for the org's view without the personal rows that this checkout has kept.
    pub fn applying_in(&self, view: Owner) -> Vec<Applying<'_>> {
        let rows = self
            .inputs
            .snapshot
            .rows()
            .filter(move |row| view == Owner::Personal || row.assignment.owner == Owner::Org);
        let effective = Effective::new(rows, &self.inputs.enabled, self.inputs.surface);
        let mut applying: BTreeMap<_, Applying<'_>> = BTreeMap::new();
        for harness in self.inputs.enabled.iter() {
            for row in effective.of(harness.id()) {
                let (key, assignment) = (row.key(), &row.assignment);
                let item = applying
                    .entry((key.kind, row.rule_order(), key, assignment))
                    .or_insert(Applying { row, harnesses: vec![] });
                item.harnesses.push(harness.id().clone());
            }
        }
        applying.into_values().collect()
    }

    /// What each MCP server that the plan adds or changes will start or call.
    pub fn launches(&self) -> Vec<(Name, String)> {
        let changed = self.plan.steps.iter().filter(|step| !step.removes() && step.drift != Drift::ExecBit);
        let changed: BTreeSet<&EntryKey> =
            changed.filter_map(|step| step.holder.entry()).filter(|key| key.kind == Kind::Mcp).collect();
        if changed.is_empty() {
            return Vec::new();
        }
        let servers = self.servers().into_iter().filter(|(row, _)| changed.contains(row.key()));
        servers.map(|(row, spec)| (row.key().name.clone(), spec.launches())).collect()
    }

    /// Each effective MCP server, once.
    pub fn servers(&self) -> Vec<(&Row, Spec)> {
        let mut rows: Vec<&Row> =
            self.applying().iter().map(|item| item.row).filter(|row| row.key().kind == Kind::Mcp).collect();
        rows.dedup_by(|a, b| a.same_content(b));
        let spec = |row: &Row| {
            Spec::parse(&row.key().name, self.inputs.blobs.main_text(Kind::Mcp, &row.version.content).ok()?).ok()
        };
        rows.into_iter().filter_map(|row| Some((row, spec(row)?))).collect()
    }

    pub(super) fn effective(&self) -> Effective<'_> {
        Effective::new(self.inputs.snapshot.rows(), &self.inputs.enabled, self.inputs.surface)
    }

    /// What is written once the plan is carried out, and what an overlay leaves committed.
    pub(super) fn recorded(&self) -> impl Iterator<Item = &Written> {
        self.plan.written.values().flatten().chain(self.frozen().into_iter().flat_map(|lock| &lock.written))
    }

    /// The entries that have a route to a harness.
    pub(super) fn delivered(&self, harness: &Harness) -> impl Iterator<Item = &EntryKey> {
        let records = self.records.values().flatten().map(|(record, _)| record).chain(self.frozen());
        let locked =
            records.flat_map(|record| &record.entries).filter(|locked| locked.harnesses.contains(harness.id()));
        locked.map(|locked| &locked.key).collect::<BTreeSet<_>>().into_iter()
    }

    pub(super) fn is_written_for(&self, harness: &Harness, place: &Place) -> bool {
        let is_document =
            [document::path(), document::path_beside(), document::personal_path()].map(Place::from).contains(place);
        let mut own = harness.declaration().written_addresses().map(|address| self.inputs.facts.homes.place(&address));
        (is_document && self.inputs.enabled.ids().contains(harness.id()))
            || own.any(|own| own == *place || place.below(&own).is_some())
    }

    fn frozen(&self) -> Option<&Record> {
        self.inputs.frozen.then(|| &self.inputs.ledger.books[&Layer::Shared].record)
    }

    pub(super) fn owns_document(&self) -> bool {
        self.recorded().any(|written| written.spot.place == document::path().into())
    }
}
