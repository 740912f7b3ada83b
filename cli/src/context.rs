//! The state that a command runs with. This is where the adapters are wired to the use cases.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use flicker_adapters::stat_cache::StatCache;
use flicker_adapters::{Connection, Environment, Fetcher, GitRemotes, LibraryChoice, Warnings};
use flicker_domain::checkout::{Checkout, Survey, SyncOptions};
use flicker_domain::harness::Harnesses;
use flicker_domain::library::{Library, NoLibrary};
use flicker_domain::model::{KindSet, Owner, Reach};
use flicker_domain::{Error, NextStep, Result};
use tokio::sync::OnceCell;

use crate::args::{Global, ScopeFlags};
use crate::output::{Printer, ProgressLine};

pub(crate) struct Context {
    pub(crate) global: Global,
    pub(crate) harnesses: Harnesses,
    pub(crate) environment: Environment,
    pub(crate) printer: Printer,
    /// Set once the stat cache has been found not to match, so that it is not compared twice.
    pub(crate) is_cache_outdated: Cell<bool>,
    pub(crate) due_fill: Cell<Option<DueFill>>,
    checkout: std::cell::OnceCell<Checkout>,
    connection: OnceCell<Connection>,
    progress: Arc<ProgressLine>,
    /// What servers have warned of. It is added to the command's report.
    warnings: Arc<Mutex<BTreeSet<String>>>,
}

/// How a command connects to the library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Opens the library that the lock names, and checks its id while connecting.
    Use,
    /// The command compares the library's id with the lock itself, so connecting may skip that.
    Sync,
    /// Like `Sync`, but creates no database and writes nothing to the cache.
    Check,
    /// Chooses the library without reading the lock.
    IgnoringLock,
}

/// A command has written, so the stat cache needs a second look at the project.
pub(crate) struct DueFill {
    /// Whether memory matters more than the last few milliseconds.
    pub(crate) is_large: bool,
    /// Whether the next sync is likely to have this command's `--org` and `--project` too.
    pub(crate) keeps_flags: bool,
}

impl DueFill {
    pub(crate) fn after(survey: &Survey, keeps_flags: bool) -> Self {
        Self {
            is_large: survey.plan.fresh + survey.plan.steps.len() > 5_000,
            keeps_flags,
        }
    }
}

impl Context {
    pub(crate) fn new(global: Global, harnesses: Harnesses, printer: Printer) -> Result<Self> {
        Ok(Self {
            global,
            harnesses,
            environment: Environment::current()?,
            printer,
            is_cache_outdated: Cell::new(false),
            due_fill: Cell::new(None),
            checkout: std::cell::OnceCell::new(),
            connection: OnceCell::new(),
            progress: Arc::default(),
            warnings: Arc::default(),
        })
    }

    /// The context of the same command in another folder, which may use another library.
    pub(crate) fn in_folder(&self, folder: PathBuf) -> Self {
        Self {
            global: self.global.clone(),
            harnesses: self.harnesses.clone(),
            environment: self.environment.in_folder(folder),
            printer: self.printer.clone(),
            is_cache_outdated: Cell::new(false),
            due_fill: Cell::new(None),
            checkout: std::cell::OnceCell::new(),
            connection: OnceCell::new(),
            progress: self.progress.clone(),
            warnings: self.warnings.clone(),
        }
    }

    /// Whether the repository has no library, and the command does not ask for the person's own.
    pub(crate) fn has_no_library(&self) -> Result<bool> {
        Ok(!self.global.personal && self.checkout()?.settings()?.has_no_library)
    }

    /// The library for a command that is about this project, and so needs none if the project has
    /// none.
    pub(crate) async fn project_library(&self, access: Access) -> Result<&dyn Library> {
        if self.has_no_library()? {
            Ok(NoLibrary::get())
        } else {
            self.library_for(access).await
        }
    }

    /// The same, or `None` if this machine has no credential for the library that the lock names.
    pub(crate) async fn project_library_if_available(
        &self,
        access: Access,
    ) -> Result<Option<&dyn Library>> {
        match self.project_library(access).await {
            Err(error) if error.has_remedy(NextStep::Rebind) => Ok(None),
            library => library.map(Some),
        }
    }

    pub(crate) fn owner(&self) -> Owner {
        if self.global.personal {
            Owner::Personal
        } else {
            Owner::Org
        }
    }

    pub(crate) fn checkout(&self) -> Result<&Checkout> {
        match self.checkout.get() {
            Some(checkout) => Ok(checkout),
            None => self.checkout_at(self.environment.project_root()),
        }
    }

    /// Makes `root` the checkout of this command, unless one has been opened already.
    pub(crate) fn checkout_at(&self, root: &std::path::Path) -> Result<&Checkout> {
        let checkout = self
            .environment
            .checkout_at(root, &self.harnesses)?
            .for_project(self.global.project.clone());
        Ok(self.checkout.get_or_init(|| checkout))
    }

    /// The checkout's stat cache for this run's options, unless it is switched off.
    pub(crate) fn stat_cache(&self) -> Option<StatCache> {
        self.stat_cache_for(&self.suggest("sync"))
    }

    /// The stat cache that this sync command fills.
    pub(crate) fn stat_cache_for(&self, sync: &str) -> Option<StatCache> {
        if self.environment.variable("FLICKER_NO_STAT_CACHE").is_some() {
            return None;
        }
        let machine = self.checkout().ok()?.machine();
        StatCache::new(&self.environment, machine, &self.harnesses, sync)
    }

    /// The connection to the library, if the command has needed one.
    pub(crate) fn open_connection(&self) -> Option<&Connection> {
        self.connection.get()
    }

    pub(crate) async fn library(&self) -> Result<&dyn Library> {
        self.library_for(Access::Use).await
    }

    pub(crate) async fn library_for(&self, access: Access) -> Result<&dyn Library> {
        Ok(&**self.connection(access).await?)
    }

    /// Connects to the library. Once a call has succeeded, later ones reuse its connection and
    /// ignore `access`.
    pub(crate) async fn connection(&self, access: Access) -> Result<&Connection> {
        let connect = || async {
            let mut choice = LibraryChoice::default();
            choice.org.clone_from(&self.global.org);
            choice.library_id = if access == Access::IgnoringLock {
                None
            } else {
                self.checkout()?.library_id()
            };
            choice.checks_id = matches!(access, Access::Sync | Access::Check);
            choice.traceless = access == Access::Check;
            choice.kinds = KindSet::all();
            choice.proposes = self.global.propose;
            choice.insecure = self.global.insecure;
            choice.progress = Some(self.progress.listener());
            choice.warnings = Some(self.warning_listener());
            self.environment.connect(&self.harnesses, &choice).await
        };
        self.connection.get_or_try_init(connect).await
    }

    pub(crate) fn remotes(&self, stop: Arc<AtomicBool>) -> GitRemotes {
        GitRemotes::new(
            self.environment.clone(),
            self.harnesses.clone(),
            Some(self.progress.listener()),
            stop,
        )
    }

    /// The library, for a command that only the org has.
    pub(crate) async fn org_library(&self) -> Result<&dyn Library> {
        if self.global.personal {
            return Err(
                Error::usage("this command is about the org's config").remedy(NextStep::ActAsOrg)
            );
        }
        self.library().await
    }

    pub(crate) fn sources(&self) -> Fetcher {
        Fetcher::new(self.environment.clone(), Some(self.progress.listener()))
            .with_plugins_of(&self.harnesses)
    }

    /// Returns where an assignment applies: everywhere with `--org-wide`, else in this project. A
    /// group takes the place of either.
    pub(crate) fn reach(&self, scope: &ScopeFlags) -> Result<Reach> {
        if scope.org_wide || scope.group.is_some() {
            Ok(Reach::Everywhere)
        } else {
            self.checkout()?.project().map(Reach::Project)
        }
    }

    pub(crate) fn sync_options(&self) -> SyncOptions {
        let mut options = SyncOptions::default();
        options.personal = self.global.personal;
        options
    }

    /// Formats a command to suggest, repeating this run's `--personal`, `--org` and `--project`.
    pub(crate) fn suggest(&self, words: impl std::fmt::Display) -> String {
        let org = self
            .global
            .org
            .as_deref()
            .map(|org| format!(" --org {}", flicker_domain::text::shell_word(org)))
            .unwrap_or_default();
        let project = self
            .global
            .project
            .as_ref()
            .map(|project| format!(" --project {project}"))
            .unwrap_or_default();
        format!("flicker {words}{}{org}{project}", self.owner().flag())
    }

    /// The start of a git command to suggest, whose paths start at the project's root.
    pub(crate) fn git(&self) -> String {
        let root = self.environment.project_root();
        if root == self.environment.folder() {
            return "git".to_owned();
        }
        let root = flicker_domain::text::shell_word(&root.to_string_lossy());
        format!("git -C {root}")
    }

    pub(crate) fn warning_listener(&self) -> Warnings {
        let warnings = self.warnings.clone();
        Arc::new(move |warning| {
            let mut warnings = warnings.lock().unwrap_or_else(PoisonError::into_inner);
            warnings.insert(warning.to_owned());
        })
    }

    pub(crate) fn server_warnings(&self) -> BTreeSet<String> {
        let warnings = self.warnings.lock();
        warnings.unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn clear_progress(&self) {
        self.progress.clear();
    }

    pub(crate) async fn finish(self) {
        self.clear_progress();
        if let Some(connection) = self.connection.into_inner() {
            connection.close().await;
        }
    }
}
