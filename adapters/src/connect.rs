//! Choosing the library. A credential that fails is an error, and never a fall-back to the embedded
//! one.

use std::ops::Deref;
use std::sync::Arc;

use flicker_domain::Result;
use flicker_domain::accounts::LOCAL;
use flicker_domain::checkout::other_library;
use flicker_domain::harness::Harnesses;
use flicker_domain::library::{Library, Service};
use flicker_domain::model::{KindSet, Owner};

use crate::remote::Cache;
use crate::{Credentials, Database, Environment, Login, Progress, Remote, Warnings};

/// The variables that hold a key, a personal token and a CI job's token, in that order.
pub const CREDENTIAL_VARIABLES: [&str; 3] =
    ["FLICKER_API_KEY", "FLICKER_USER_TOKEN", "FLICKER_ID_TOKEN"];

#[derive(Clone, Default)]
#[non_exhaustive]
pub struct LibraryChoice {
    /// An org that was asked for by name. `local` is the embedded library.
    pub org: Option<String>,
    /// The library that the checkout's lock names.
    pub library_id: Option<String>,
    /// Set when the caller compares the library's id with the lock itself, as a sync does.
    /// Connecting can then skip the request that checks it.
    pub checks_id: bool,
    /// Leaves no trace on this machine: no new database, and nothing in the cache.
    pub traceless: bool,
    /// Allows plain HTTP to any host, for credentials from the environment.
    pub insecure: bool,
    pub progress: Option<Progress>,
    pub warnings: Option<Warnings>,
    /// The kinds of entry that the program understands. By default, those of the first release.
    pub kinds: KindSet,
    /// Turns each write to the org's config into a proposal.
    pub proposes: bool,
}

/// An open library.
pub struct Connection {
    library: Box<dyn Library>,
    database: Option<Database>,
    /// `None` for the embedded library.
    pub server: Option<String>,
}

impl Environment {
    /// Opens the library of the named org, else the one that the lock names, else the current
    /// org's, else the embedded one. Credentials from environment variables are tried first.
    pub async fn connect(
        &self,
        harnesses: &Harnesses,
        choice: &LibraryChoice,
    ) -> Result<Connection> {
        if choice.org.as_deref() == Some(LOCAL) {
            return self.embedded(harnesses, choice, !choice.traceless).await;
        }
        let stored = Credentials::load(self)?;
        if let Some(login) = self.login_from_variables(&stored, choice).await? {
            let remote = self.remote(&login, choice)?;
            let has_other_libraries = !stored.orgs.is_empty() || self.library_path()?.exists();
            let can_skip_id_check =
                choice.library_id.is_none() || (choice.checks_id && !has_other_libraries);
            if choice.org.is_none() && can_skip_id_check {
                return Ok(remote);
            }
            let identity = remote.whoami(Owner::Org).await?;
            let is_wanted = match &choice.org {
                Some(org) => identity.org == **org,
                None => choice.library_id == Some(identity.library_id),
            };
            if is_wanted {
                return Ok(remote);
            }
        }
        match (&choice.org, &choice.library_id, stored.current_login()) {
            (Some(org), ..) => self.remote(stored.login(org)?, choice),
            (None, Some(id), _) => self.library_with_id(harnesses, id, &stored, choice).await,
            (None, None, Some(login)) => self.remote(login, choice),
            (None, None, None) => self.embedded(harnesses, choice, !choice.traceless).await,
        }
    }

    /// The key and the token in the environment. A CI job's own token takes the place of a key.
    async fn login_from_variables(
        &self,
        stored: &Credentials,
        choice: &LibraryChoice,
    ) -> Result<Option<Login>> {
        let [key, token, mut job_token] = CREDENTIAL_VARIABLES
            .map(|name| self.variable(name).map(|secret| secret.trim().to_owned()));
        if key.is_none() && token.is_none() && job_token.is_none() && stored.orgs.is_empty() {
            job_token = self.github_job_token().await?;
        }
        let mut login = stored.default_login(self);
        login.insecure |= choice.insecure;
        login.token = token;
        login.key = key;
        if login.key.is_none() && job_token.is_some() {
            login.key = job_token;
            login.org.clone_from(&choice.org);
        }
        Ok((login.key.is_some() || login.token.is_some()).then_some(login))
    }

    /// Opens the library that has this id. A library that was restored on a server shares its id
    /// with the embedded one, which is then preferred only if no org is current.
    async fn library_with_id(
        &self,
        harnesses: &Harnesses,
        id: &str,
        stored: &Credentials,
        choice: &LibraryChoice,
    ) -> Result<Connection> {
        let login = stored
            .current_login()
            .into_iter()
            .chain(stored.orgs.values())
            .find(|login| login.library_id == id);
        if (login.is_none() || stored.current.is_none()) && self.library_path()?.exists() {
            let embedded = self.embedded(harnesses, choice, false).await?;
            if embedded.whoami(Owner::Org).await?.library_id == id {
                return Ok(embedded);
            }
            embedded.close().await;
        }
        self.remote(login.ok_or_else(|| other_library(id))?, choice)
    }

    /// Opens the embedded library. If its file is missing and `create` is false, an empty library
    /// in memory is used instead.
    async fn embedded(
        &self,
        harnesses: &Harnesses,
        choice: &LibraryChoice,
        create: bool,
    ) -> Result<Connection> {
        let path = self.library_path()?;
        let database = if create || path.exists() {
            Database::open_file(&path, 1).await?
        } else {
            Database::in_memory().await?
        };
        let service = Service::new(
            Arc::new(database.clone()),
            harnesses.clone(),
            database.accounts().local().await?,
        );
        Ok(Connection {
            library: Box::new(
                service
                    .with_kinds(choice.kinds.clone())
                    .proposing(choice.proposes),
            ),
            database: Some(database),
            server: None,
        })
    }

    fn remote(&self, login: &Login, choice: &LibraryChoice) -> Result<Connection> {
        let cache = Cache::new(
            self.own_folder("XDG_CACHE_HOME", ".cache")?,
            !choice.traceless,
        );
        let remote = Remote::new(login)?
            .with_kinds(choice.kinds.clone())
            .proposing(choice.proposes)
            .with_cache(cache)
            .with_warnings(choice.warnings.clone())
            .with_progress(choice.progress.clone());
        Ok(Connection {
            library: Box::new(remote),
            database: None,
            server: Some(login.server.clone()),
        })
    }
}

impl Connection {
    pub async fn close(self) {
        if let Some(database) = self.database {
            database.close().await;
        }
    }
}

impl Deref for Connection {
    type Target = dyn Library;

    fn deref(&self) -> &Self::Target {
        &*self.library
    }
}
