//! Opening the SQLite or PostgreSQL database that stores the library.

mod access;
mod assigned;
mod backup;
mod content_writes;
mod contents;
mod directory;
mod errors;
mod fleet_records;
mod fleet_writes;
mod mapping;
mod migrations;
mod proposals;
mod queue;
mod records;
mod search;
mod tables;
mod transaction;

use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use flicker_domain::accounts::Accounts;
use flicker_domain::library::{Caller, Records, Revision, Store, Transaction};
use flicker_domain::model::Owner;
use flicker_domain::{Error, Result};
use sea_orm::sqlx::Executor;
use sea_orm::sqlx::sqlite::SqliteSynchronous;
use sea_orm::{
    ConnectOptions, ConnectionTrait, DatabaseConnection, DatabaseTransaction, DbBackend,
    EntityTrait, QuerySelect, SqliteTransactionMode, TransactionOptions, TransactionTrait,
};

use crate::clock::{Clock, now};
use crate::files::{self, Failure};
use crate::secrets::SystemSecrets;
use errors::Stored;
use migrations::FORMAT;
use queue::{Queue, Turn, Writers};
use records::Scoped;

/// How often a watcher polls for changes. Polling is the only way to see writes by other processes
/// and replicas.
const WATCH_INTERVAL: Duration = Duration::from_millis(200);

/// Rows that SQLite's thread may read ahead.
const ROW_BUFFER: usize = 1024;

/// Makes PostgreSQL use its indexes. The default cost suits a spinning disk, and causes a scan of
/// every entry to find one project's.
const PREFER_INDEXES: &str = "SET random_page_cost = 1.1";

#[derive(Clone)]
pub struct Database {
    pool: DatabaseConnection,
    writers: Arc<Writers>,
    clock: Clock,
}

/// A write in progress.
struct WriteTx {
    tx: DatabaseTransaction,
    clock: Clock,
    _turn: Turn,
}

impl Database {
    /// Opens a `postgres://` URL, a `sqlite:` URL or a path, and brings its tables up to date.
    pub async fn open(location: &str) -> Result<Self> {
        match sqlite_path(location)? {
            Some(path) => Self::open_file(&path, 8).await,
            None => {
                let mut options = options(location, 16);
                options
                    .acquire_timeout(Duration::from_secs(10))
                    .test_before_acquire_if_idle_for(Duration::from_secs(1))
                    .map_sqlx_postgres_pool_opts(|pool| {
                        pool.after_connect(|link, _| {
                            Box::pin(async { link.execute(PREFER_INDEXES).await.map(drop) })
                        })
                    });
                Self::connect(options).await?.migrated("the database").await
            }
        }
    }

    /// Like [`Self::open`], but fails if an SQLite file is missing, so that a mistyped path does
    /// not create an empty database.
    pub async fn open_existing(location: &str) -> Result<Self> {
        match sqlite_path(location)?.filter(|path| !path.exists()) {
            Some(path) => Err(Error::not_found(format!(
                "there is no database at {}",
                path.display()
            ))
            .hint("check `--database`, or start one with `flicker admin org create SLUG`")),
            None => Self::open(location).await,
        }
    }

    /// Opens an empty library that is never written to disk.
    pub async fn in_memory() -> Result<Self> {
        Self::connect(options("sqlite::memory:", 1))
            .await?
            .migrated("the database")
            .await
    }

    pub(crate) async fn open_file(path: &Path, connections: u32) -> Result<Self> {
        // SQLite does not wait for another process that is switching to WAL or migrating, so a
        // folder lock does.
        let _lock = files::lock_folder(files::private_folder_of(path)?, true)?;
        if !path.exists() {
            std::fs::OpenOptions::new()
                .append(true)
                .create(true)
                .mode(0o600)
                .open(path)
                .cannot("create", path)?;
        }
        let mut options = options("sqlite:library", connections);
        let file = path.to_owned();
        options.acquire_timeout(Duration::from_secs(90));
        options.map_sqlx_sqlite_opts(move |sqlite| {
            let sqlite = sqlite
                .filename(&file)
                .synchronous(SqliteSynchronous::Full)
                .row_buffer_size(ROW_BUFFER);
            sqlite.busy_timeout(Duration::from_secs(60))
        });
        let opened = async { Self::connect(options).await?.migrated("it").await };
        opened.await.map_err(|error| error.about(path.display()))
    }

    /// Uses `clock` for all timestamps and expiry checks.
    #[must_use]
    #[doc(hidden)]
    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub fn accounts(&self) -> Accounts {
        Accounts::new(Arc::new(self.clone()), Arc::new(SystemSecrets))
    }

    /// Closes the pool, which lets SQLite merge its write-ahead log into the database file.
    pub async fn close(self) {
        let _ = self.pool.close().await;
    }

    async fn connect(options: ConnectOptions) -> Result<Self> {
        Ok(Self {
            pool: sea_orm::Database::connect(options).await.stored()?,
            writers: Arc::new(Writers::new()),
            clock: Arc::new(now),
        })
    }

    /// Runs any missing migrations, and refuses a newer format. `what` names the database in that
    /// error.
    async fn migrated(self, what: &str) -> Result<Self> {
        let format = tables::setting::Entity::find_by_id("format")
            .one(&self.pool)
            .await
            .ok()
            .flatten()
            .map(|setting| setting.value);
        match format.as_deref().map(str::parse::<u32>) {
            Some(Ok(FORMAT)) => return Ok(self),
            None | Some(Ok(..FORMAT)) => {}
            Some(_) => {
                return Err(Error::newer_format(
                    what,
                    format.unwrap_or_default(),
                    FORMAT,
                ));
            }
        }
        if self.is_sqlite() {
            self.pool
                .execute_unprepared("PRAGMA journal_mode = WAL")
                .await
                .stored()?;
        }
        let write = self.begin_write(Queue::All).await?;
        if !self.is_sqlite() {
            write
                .tx
                .execute_unprepared("SELECT pg_advisory_xact_lock(hashtext('flicker migrations'))")
                .await
                .stored()?;
        }
        migrations::run(&write.tx).await.stored()?;
        write.commit().await?;
        Ok(self)
    }

    fn is_sqlite(&self) -> bool {
        self.pool.get_database_backend() == DbBackend::Sqlite
    }

    async fn begin_write(&self, queue: Queue) -> Result<WriteTx> {
        let queue = if self.is_sqlite() { Queue::All } else { queue };
        let turn = self.writers.enter(queue).await;
        let mode = self.is_sqlite().then_some(SqliteTransactionMode::Immediate);
        let tx = self.pool.begin_with_options(TransactionOptions {
            sqlite_transaction_mode: mode,
            ..TransactionOptions::default()
        });
        Ok(WriteTx {
            tx: tx.await.stored()?,
            clock: self.clock.clone(),
            _turn: turn,
        })
    }
}

impl WriteTx {
    async fn commit(self) -> Result<()> {
        self.tx.commit().await.stored()
    }
}

#[async_trait]
impl Store for Database {
    fn read(&self, caller: &Caller) -> Box<dyn Records> {
        Box::new(Scoped::new(self.pool.clone(), caller, self.clock.clone()))
    }

    async fn write(&self, caller: &Caller) -> Result<Box<dyn Transaction>> {
        let write = self.begin_write(Queue::Org(caller.org.id)).await?;
        if !self.is_sqlite() {
            // Locking the org's row makes its writers in other processes wait.
            tables::org::Entity::find_by_id(caller.org.id)
                .lock_exclusive()
                .one(&write.tx)
                .await
                .stored()?;
        }
        Ok(Box::new(Scoped::new(write, caller, self.clock.clone())))
    }

    async fn check_ready(&self) -> Result<()> {
        let format = tables::setting::Entity::find_by_id("format");
        format.one(&self.pool).await.stored().map(drop)
    }

    async fn run_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        // If the work panics, its caller finds no result.
        let _ = tokio::task::spawn_blocking(work).await;
    }

    async fn changed(&self, caller: &Caller, view: Owner, since: &Revision) -> Result<Revision> {
        loop {
            let revision = self.read(caller).revision(view).await?;
            if revision != *since {
                return Ok(revision);
            }
            tokio::time::sleep(WATCH_INTERVAL).await;
        }
    }
}

fn options(url: &str, connections: u32) -> ConnectOptions {
    let mut options = ConnectOptions::new(url);
    options
        .max_connections(connections)
        .sqlx_logging(false)
        .test_before_acquire(false);
    options
}

/// Returns the SQLite file that `location` names, or `None` for a PostgreSQL URL.
fn sqlite_path(location: &str) -> Result<Option<PathBuf>> {
    let is_postgres = location.starts_with("postgres");
    if !is_postgres && (location.contains(":memory:") || location.contains("mode=memory")) {
        return Err(Error::usage(
            "a database in memory would lose everything when this command ends",
        )
        .hint("pass a postgres:// URL, or the path of an SQLite file"));
    }
    match location.split_once(':') {
        Some(("postgres" | "postgresql", _)) => Ok(None),
        Some(("sqlite", rest)) => Ok(Some(
            rest.trim_start_matches("//")
                .split('?')
                .next()
                .unwrap_or_default()
                .into(),
        )),
        Some((scheme, rest)) if rest.starts_with("//") => Err(Error::usage(format!(
            "{scheme}: is not a database that Flicker uses"
        ))
        .hint("pass a postgres:// URL, or the path of an SQLite file")),
        _ => Ok(Some(location.into())),
    }
}
