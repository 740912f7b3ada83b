//! The entry point for everything that reads or writes a project. Each method of [`Checkout`]
//! delegates to one use case.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::advice::{Subject, Warning};
use crate::export::export_checkout;
use crate::harness::Harnesses;
use crate::library::{Library, NO_LIBRARY, Publish};
use crate::lint::{Linted, lint_in_project, lint_library, lint_source, review};
use crate::model::{EntryKind, File, Name, Owner, RelPath, Selector};
use crate::sources::{Collected, Fetched};
use crate::sync::{Plan, Step, check_offline, locked_library_id, opened, project_lockfiles};
use crate::workspace::Workspace;
use crate::{
    Result, budget, diff, doctor, eject, guide, import, init, install, lint, sync, upgrade, verify,
};

pub use crate::budget::{Budget, HarnessBudget, SkillCost};
pub use crate::doctor::{Check, Diagnosis, Finding, Level, Probed, ProbedTool, Prober};
pub use crate::eject::Ejected;
pub use crate::export::{export, export_notes};
pub use crate::import::{ImportOptions, Imported};
pub use crate::in_repo::source_folder;
pub use crate::init::{InitOptions, Initialized};
pub use crate::install::{InstallOptions, Installed};
pub use crate::kinds::Arrival;
pub use crate::ports::{
    Area, Edit, FolderItem, Formats, Guard, Host, Ignoring, NewFile, PersonalCache, Update,
    WorkTree,
};
pub use crate::sync::{
    Applying, FileAction, FileChange, GUIDE_SKILL, Survey, SyncOptions, Synced, other_library,
};
pub use crate::verify::{Delivery, HarnessRun, Sandbox, TrialOutcome, Tried, Verdict, Verified};
pub use crate::workspace::{DEFAULT_BUDGET_TOKENS, Machine, Settings, local_folder};

// Only Flicker's own crates use these.
#[doc(hidden)]
pub use crate::{
    duplicates::duplicates,
    lockfile::lock_path,
    ports::PendingLook,
    verify::{Trial, TrialRecord},
    workspace::{local_ignore_file, local_scratch},
};

/// One project's folder on this machine. `flicker_adapters::Environment` makes one, and has an
/// example.
#[derive(Clone)]
pub struct Checkout(Workspace);

impl Checkout {
    /// Those of the paths that git ignores.
    pub(crate) fn ignored(&self, paths: &[RelPath]) -> BTreeSet<RelPath> {
        self.0.tree.ignoring(paths).ignored
    }

    pub fn new(
        tree: Arc<dyn WorkTree>,
        formats: Arc<dyn Formats>,
        harnesses: Harnesses,
        machine: Machine,
    ) -> Self {
        Self(Workspace {
            tree,
            formats,
            harnesses,
            machine,
            project: None,
            pending_settings: Vec::new(),
        })
    }

    /// Uses this project instead of the one that `flicker.toml` names.
    #[must_use]
    pub fn for_project(self, project: Option<Name>) -> Self {
        Self(Workspace { project, ..self.0 })
    }

    pub fn machine(&self) -> &Machine {
        &self.0.machine
    }

    pub fn settings(&self) -> Result<Settings> {
        self.0.settings()
    }

    /// The project, if one is named.
    pub fn bound_project(&self) -> Result<Option<Name>> {
        self.0.bound_project()
    }

    /// Returns the project, and fails if none is named.
    pub fn project(&self) -> Result<Name> {
        self.0.project()
    }

    /// Binds the folder to a project. Returns whether that changed anything.
    pub fn bind(&self, project: &Name) -> Result<bool> {
        self.0.bind(project)
    }

    /// Binds the folder to a project that follows its lock. Returns whether that changed anything.
    pub async fn bind_locked(&self, library: &dyn Library, project: &Name) -> Result<bool> {
        upgrade::follow_lock(&self.0, library, project).await
    }

    /// Binds a folder that has no project, adopts its config as its own entries, and syncs. With a
    /// library, the project joins that and follows its lock.
    pub async fn init(
        &self,
        library: Option<&dyn Library>,
        options: InitOptions,
    ) -> Result<Initialized> {
        init::init(&self.0, library, options).await
    }

    /// The source of the repository's own entry with this name, as of the last sync.
    #[doc(hidden)]
    pub fn source_of(&self, name: &Selector) -> Option<RelPath> {
        let lockfiles = project_lockfiles(&self.0).ok()?;
        let mut sources = lockfiles.lock()?.sources.iter();
        sources
            .find(|source| name.matches(&source.key))
            .map(|source| source.path.clone())
    }

    /// The files that the lock names. There are none if it cannot be read.
    #[doc(hidden)]
    pub fn locked_paths(&self) -> BTreeSet<RelPath> {
        let lockfiles = project_lockfiles(&self.0).ok();
        let locks = lockfiles.iter().filter_map(|lockfiles| lockfiles.lock());
        let written = locks.flat_map(|lock| &lock.written);
        written
            .filter_map(|written| written.destination.place.in_project().cloned())
            .collect()
    }

    /// Whether the repository has entries of its own, or had some at the last sync.
    #[doc(hidden)]
    pub fn has_own_entries(&self) -> bool {
        let was_synced_with_some = || {
            project_lockfiles(&self.0).is_ok_and(|lockfiles| {
                lockfiles
                    .lock()
                    .is_some_and(|lock| !lock.sources.is_empty())
            })
        };
        self.0.tree.exists(&source_folder().into()) || was_synced_with_some()
    }

    /// Moves the lock to what applies now, or just in the named entries, and syncs.
    /// [`Survey::upgrades`] says what was taken up.
    pub async fn upgrade(
        &self,
        library: &dyn Library,
        names: &[Selector],
        options: &SyncOptions,
    ) -> Result<Synced> {
        upgrade::upgrade(&self.0, library, names, options).await
    }

    /// What applies here as ordinary files, in the layout of [`export()`].
    pub async fn export(&self, library: &dyn Library, view: Owner) -> Result<Vec<File>> {
        export_checkout(&self.0, library, view).await
    }

    /// The library that this checkout's lock names.
    pub fn library_id(&self) -> Option<String> {
        locked_library_id(&self.0).filter(|id| id != NO_LIBRARY)
    }

    /// What a sync would do. It writes nothing at all.
    pub async fn survey(&self, library: &dyn Library, options: &SyncOptions) -> Result<Survey> {
        self.survey_opening(opened(library), options).await
    }

    /// Like [`survey`](Self::survey), but reads the checkout while the library is still opening.
    pub async fn survey_opening<'a>(
        &self,
        library: impl Future<Output = Result<&'a dyn Library>>,
        options: &SyncOptions,
    ) -> Result<Survey> {
        sync::survey(&self.0, library, options).await
    }

    /// Brings the files in line with the library. An entry in conflict is skipped, and the rest is
    /// applied.
    pub async fn sync(&self, library: &dyn Library, options: &SyncOptions) -> Result<Synced> {
        self.sync_opening(opened(library), options).await
    }

    /// Like [`sync`](Self::sync), but reads the checkout while the library is still opening.
    pub async fn sync_opening<'a>(
        &self,
        library: impl Future<Output = Result<&'a dyn Library>>,
        options: &SyncOptions,
    ) -> Result<Synced> {
        sync::sync(&self.0, library, options).await
    }

    /// The plan that would restore what the lock records. It needs no library, and writes nothing
    /// at all.
    pub fn check_offline(&self) -> Result<Plan> {
        check_offline(&self.0)
    }

    /// What [`check_offline`](Self::check_offline) would give for a fresh survey, and the files
    /// that it would need. Only the stat cache uses this.
    #[doc(hidden)]
    pub fn check_surveyed(&self, survey: &Survey) -> Option<(Plan, BTreeSet<RelPath>)> {
        sync::check_surveyed(&self.0, survey)
    }

    /// Each step with its diff from the disk to what is wanted. Edits by hand are shown as a forced
    /// sync would undo them.
    pub async fn diff(
        &self,
        library: &dyn Library,
        options: &SyncOptions,
        entry: Option<&Selector>,
    ) -> Result<(Survey, Vec<(Step, String)>)> {
        diff::diff(&self.0, library, options, entry).await
    }

    /// What the skill descriptions in every folder that each harness reads cost, and what the rules
    /// cost.
    pub fn budget(&self, survey: &Survey) -> Budget {
        budget::budget(&self.0, survey)
    }

    /// Publishes AGENTS.md, or the edits made to it, and syncs. A refusal changes nothing.
    pub async fn import(&self, library: &dyn Library, options: ImportOptions) -> Result<Imported> {
        import::import(&self.0, library, options).await
    }

    /// Lints and publishes entries from a source, all or none. It assigns them and syncs if the
    /// options say so.
    pub async fn install(
        &self,
        library: &dyn Library,
        entries: Vec<Collected>,
        options: &InstallOptions,
    ) -> Result<Installed> {
        install::install(&self.0, library, entries, options).await
    }

    /// Finds drift, and what keeps config from loading. It starts the MCP servers only if it is
    /// given a prober.
    pub async fn doctor(
        &self,
        library: &dyn Library,
        options: &SyncOptions,
        host: &dyn Host,
        prober: Option<&dyn Prober>,
    ) -> Result<Diagnosis> {
        doctor::doctor(&self.0, library, options, host, prober).await
    }

    /// Starts each of the project's harnesses, or the one that is named, and reports what reaches
    /// its model.
    pub async fn verify(
        &self,
        library: &dyn Library,
        options: &SyncOptions,
        only: Option<&str>,
        sandbox: &dyn Sandbox,
    ) -> Result<(Survey, Vec<Verified>)> {
        self.verify_each(library, options, only.as_slice(), sandbox)
            .await
    }

    /// Like [`verify`](Self::verify), for any number of named harnesses.
    #[doc(hidden)]
    pub async fn verify_each(
        &self,
        library: &dyn Library,
        options: &SyncOptions,
        only: &[&str],
        sandbox: &dyn Sandbox,
    ) -> Result<(Survey, Vec<Verified>)> {
        verify::verify(&self.0, library, options, only, sandbox).await
    }

    /// Leaves the generated files as ordinary ones, and takes away every marker, lockfile and
    /// setting of ours.
    pub fn eject(&self) -> Result<Ejected> {
        eject::eject(&self.0)
    }

    /// Switches Flicker's own skill on or off, and syncs. `hook` is the start-up hook; `None`
    /// leaves it as it is.
    pub async fn set_guide(
        &self,
        library: &dyn Library,
        installed: bool,
        hook: Option<bool>,
    ) -> Result<Option<Synced>> {
        guide::set_guide(&self.0, library, installed, hook).await
    }

    /// Records what the citations point at, forgets a source that cannot be read again, and returns
    /// lint's warnings. `now` is in seconds since the Unix epoch.
    pub fn review(
        &self,
        publish: &mut Publish,
        off: &[lint::Check],
        now: i64,
    ) -> Result<Vec<Warning>> {
        review(&self.0, publish, off, now)
    }

    /// Runs the checks that neither `off` nor `flicker.toml` switches off. Citations are compared
    /// with this checkout.
    pub fn lint(&self, subject: Subject<'_>, off: &[lint::Check]) -> Result<Vec<Warning>> {
        lint_in_project(&self.0, subject, off)
    }

    /// Lints each skill in a folder, or one file as an entry of `file_kind`. `path` is the source
    /// as the user named it.
    #[doc(hidden)]
    pub fn lint_source(
        &self,
        fetched: &dyn Fetched,
        path: &str,
        file_kind: EntryKind,
        off: &[lint::Check],
        now: i64,
    ) -> Result<Vec<Linted>> {
        lint_source(&self.0, fetched, path, file_kind, off, now)
    }

    /// Lints the latest version of one entry in the library, or of every entry.
    #[doc(hidden)]
    pub async fn lint_library(
        &self,
        library: &dyn Library,
        view: Owner,
        only: Option<&Selector>,
        off: &[lint::Check],
        now: i64,
    ) -> Result<Vec<Linted>> {
        lint_library(&self.0, library, view, only, off, now).await
    }
}

// Programs that were written against the first release use these names.
pub use self::{HarnessRun as Rehearsal, PersonalCache as Kept, Sandbox as Rig};
