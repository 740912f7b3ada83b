//! What a command works with. This is where the adapters are wired to the use cases.

use std::sync::Arc;

use flicker_adapters::{Connection, Environment, Fetcher, LibraryChoice};
use flicker_domain::Result;
use flicker_domain::checkout::{Checkout, SyncOptions};
use flicker_domain::harness::Harnesses;
use flicker_domain::library::Library;
use flicker_domain::model::{KindSet, Owner, Reach};
use tokio::sync::OnceCell;

use crate::args::{Global, ScopeFlags};
use crate::output::{Printer, ProgressLine};

pub(crate) struct Context {
    pub(crate) global: Global,
    pub(crate) harnesses: Harnesses,
    pub(crate) environment: Environment,
    pub(crate) printer: Printer,
    checkout: std::cell::OnceCell<Checkout>,
    connection: OnceCell<Connection>,
    progress: Arc<ProgressLine>,
}

/// What a command does with the library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Use,
    /// It holds the library against the lock itself.
    Sync,
    /// The same, leaving no trace on the machine.
    Check,
    /// The lock does not pick the library.
    IgnoringLock,
}

impl Context {
    pub(crate) fn new(global: Global, harnesses: Harnesses, printer: Printer) -> Result<Self> {
        let (checkout, connection, progress) = Default::default();
        Ok(Self {
            global,
            harnesses,
            environment: Environment::current()?,
            printer,
            checkout,
            connection,
            progress,
        })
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

    /// Makes `root` the checkout of this command.
    pub(crate) fn checkout_at(&self, root: &std::path::Path) -> Result<&Checkout> {
        let checkout = self
            .environment
            .checkout_at(root, &self.harnesses)?
            .for_project(self.global.project.clone());
        Ok(self.checkout.get_or_init(|| checkout))
    }

    pub(crate) async fn library(&self) -> Result<&dyn Library> {
        self.library_for(Access::Use).await
    }

    pub(crate) async fn library_for(&self, access: Access) -> Result<&dyn Library> {
        Ok(&**self.connection(access).await?)
    }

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
            choice.insecure = self.global.insecure;
            choice.progress = Some(self.progress.listener());
            self.environment.connect(&self.harnesses, &choice).await
        };
        self.connection.get_or_try_init(connect).await
    }

    pub(crate) fn sources(&self) -> Fetcher {
        Fetcher::new(self.environment.clone(), Some(self.progress.listener()))
    }

    pub(crate) fn reach(&self, scope: &ScopeFlags) -> Result<Reach> {
        if scope.org_wide {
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

    /// A command to suggest, with the flags that chose this one's library, project and owner.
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
