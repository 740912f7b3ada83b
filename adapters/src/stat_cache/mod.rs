//! The stat cache: all that a sync with nothing to do read, and what it then said.
//!
//! A sync is a pure function of its reads. While each of them would give the same answer, the
//! result is the same too, and need not be worked out. As in git's index, a file's metadata vouches
//! for its content. The cache can be deleted at any time, and a damaged one counts as absent.

mod query;
mod reads;
mod recorder;
mod stamp;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read as _, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use bytes::Bytes;
use flicker_domain::checkout::{Area, Checkout, Machine, WorkTree, local_ignore_file};
use flicker_domain::harness::{FilePath, Harnesses};
use flicker_domain::library::Revision;
use flicker_domain::model::{Date, Digest};
use serde::{Deserialize, Serialize};

use crate::tree::staged;
use crate::{Connection, Environment, Folder, TextFormats, credentials, files, now};
use query::Answer;
pub use reads::TreeState;
use recorder::Recorder;
use stamp::{Identity, Stamp, Trust};

/// It holds the format's version. Only the build that wrote a cache reads it.
const FILE_PREFIX: &str = "stat-cache-v1-";

/// One checkout's cache, for one set of options.
pub struct StatCache {
    path: PathBuf,
    /// All that a sync depends on, apart from the work tree and the library.
    key: Answer,
    folder: Folder,
    root: Arc<File>,
    machine: Machine,
    harnesses: Harnesses,
    /// The embedded library, its write-ahead log and the stored credentials.
    library_files: [PathBuf; 3],
    /// The index that git gives a hook.
    git_index: Option<String>,
}

/// What a cache holds.
#[derive(Serialize, Deserialize)]
pub struct CachedSync {
    key: Answer,
    /// That of the cache's own file, by which one that came with a copy is known.
    identity: Identity,
    /// They follow the other fields in the file, and are decoded only as they are compared.
    #[serde(skip)]
    reads: Bytes,
    /// The stamps of the library's files, if it was the embedded one and nobody was writing to it.
    library_stamps: Option<[Option<Stamp>; 3]>,
    /// The library's revision, if no stamps vouch for it.
    revision: Option<String>,
    expires: Option<String>,
    results: BTreeMap<String, String>,
}

/// The reads of a sync that is under way.
pub struct Recording<'a> {
    cache: &'a StatCache,
    recorder: Recorder,
    began: Instant,
    library_stamps: [Option<Stamp>; 3],
}

impl StatCache {
    /// Returns `None` if there can be no cache here. `options` tells a sync's options apart.
    pub fn new(
        environment: &Environment,
        machine: &Machine,
        harnesses: &Harnesses,
        options: &str,
    ) -> Option<Self> {
        let mut machine = machine.clone();
        machine.in_subfolder = false;
        let folder = Folder::new(machine.homes.root.as_ref(), &environment.home().ok()?).ok()?;
        let library = environment.library_path().ok()?;
        let log = library.with_extension("db-wal");
        let library_files = [library, log, credentials::path(environment).ok()?];
        let build = Stamp::behind(&std::env::current_exe().ok()?)?;
        let variables = environment.library_variables();
        let name = format!("{FILE_PREFIX}{:?}", Digest::of(options.as_bytes()));
        Some(Self {
            path: Self::folder_for(&machine).join(name),
            key: Answer::of(&(
                build,
                harnesses.ids(),
                options,
                &machine,
                &library_files,
                variables,
            )),
            root: Arc::new(File::open(folder.root()).ok()?),
            git_index: environment.variable("GIT_INDEX_FILE").map(str::to_owned),
            harnesses: harnesses.clone(),
            folder,
            machine,
            library_files,
        })
    }

    /// Removes a checkout's caches.
    pub fn remove_all(machine: &Machine) {
        let folder = Self::folder_for(machine);
        for item in std::fs::read_dir(&folder).into_iter().flatten().flatten() {
            if item.file_name().to_string_lossy().starts_with(FILE_PREFIX) {
                let _ = std::fs::remove_file(item.path());
            }
        }
        // A folder that holds something else stays.
        for folder in folder.ancestors().take(2) {
            let _ = std::fs::remove_dir(folder);
        }
    }

    /// Inside git's own folder or, without one, the state folder.
    fn folder_for(machine: &Machine) -> PathBuf {
        let root = Digest::of(machine.homes.root.as_bytes());
        let outside_git = || format!("{}/checkouts/{root:?}", machine.state_folder);
        machine
            .spare_folder
            .clone()
            .unwrap_or_else(outside_git)
            .into()
    }

    /// The cached sync, if it is of this build, checkout and machine, and has not expired.
    pub fn load(&self) -> Option<CachedSync> {
        let mut file = File::open(&self.path).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let bytes = Bytes::from(bytes);
        let (checksum, body): (Answer, _) = postcard::take_from_bytes(&bytes).ok()?;
        if checksum != Answer::of_bytes(body) {
            return None;
        }
        let (mut cached, reads): (CachedSync, _) = postcard::take_from_bytes(body).ok()?;
        cached.reads = bytes.slice_ref(reads);
        let today = Date::at(now()).to_string();
        let is_valid = cached.key == self.key
            && cached.identity == Stamp::of(&file)?.identity
            && cached.expires.as_ref().is_none_or(|day| today < *day);
        is_valid.then_some(cached)
    }

    /// Whether the embedded library's files have changed, or the credentials that could choose
    /// another library.
    pub fn has_library_changed(&self, cached: &CachedSync) -> bool {
        cached
            .library_stamps
            .is_some_and(|stamps| stamps != self.library_stamps())
    }

    #[tracing::instrument(level = "debug", skip_all, ret(level = "debug"))]
    pub fn compare_tree(&self, cached: &CachedSync) -> TreeState {
        match self.folder.lock(Area::Project, false) {
            Ok(_guard) => reads::compare(&cached.reads, &self.folder, &self.root),
            Err(_) => TreeState::Changed,
        }
    }

    /// Whether git has staged these files, and all other config, just as they are on disk.
    pub fn is_staged_as_on_disk<'a>(&self, files: impl Iterator<Item = &'a str>) -> bool {
        let index = self.git_index.as_deref();
        staged::is_as_on_disk(self.folder.root(), index, &self.harnesses, files.collect())
    }

    /// Starts to note the reads of a sync.
    pub fn record(&self) -> Recording<'_> {
        Recording {
            cache: self,
            recorder: Recorder::new(self.folder.clone(), self.root.clone()),
            began: Instant::now(),
            library_stamps: self.library_stamps(),
        }
    }

    /// An empty file counts as absent, since every reader of the library makes an empty log.
    fn library_stamps(&self) -> [Option<Stamp>; 3] {
        let stamp = |path: &PathBuf| Stamp::behind(path).filter(|stamp| stamp.size > 0);
        self.library_files.each_ref().map(stamp)
    }
}

impl CachedSync {
    /// The revision at which the library must still be, if it has to be asked.
    pub fn revision(&self) -> Option<Revision> {
        self.revision.clone().map(Revision)
    }

    pub fn result(&self, name: &str) -> Option<&str> {
        self.results.get(name).map(String::as_str)
    }
}

impl Recording<'_> {
    /// Reads nothing ahead on other threads. That is slower, but the allocator then reuses the
    /// memory that this thread has freed.
    #[must_use]
    pub fn on_this_thread(mut self) -> Self {
        self.recorder.reads_ahead = false;
        self
    }

    /// The checkout whose reads are noted.
    pub fn checkout(&self) -> Checkout {
        Checkout::new(
            Arc::new(self.recorder.clone()),
            Arc::new(TextFormats),
            self.cache.harnesses.clone(),
            self.cache.machine.clone(),
        )
    }

    /// Stores the reads with their results, which hold until the day `expires`. The sync must have
    /// changed nothing. A failure only makes the next run slower, so it is not reported.
    #[tracing::instrument(level = "debug", skip_all)]
    pub fn save(
        self,
        library: Option<(&Connection, &Revision)>,
        expires: Option<Date>,
        results: BTreeMap<String, String>,
    ) -> Option<()> {
        let cache = self.cache;
        // Tidying up after a sync reads this file by itself, and mends it.
        let ignore_file = FilePath::from(local_ignore_file());
        self.recorder.look(&[&ignore_file]);

        let folder = files::private_folder_of(&cache.path).ok()?;
        let mut builder = tempfile::Builder::new();
        let mut draft = builder.prefix(FILE_PREFIX).tempfile_in(folder).ok()?;
        let trust = Trust::measure(draft.as_file(), || self.began.elapsed())?;
        // SQLite shows a write to readers only some time after it is in the log.
        let [_, log, _] = self.library_stamps;
        let is_at_rest =
            log.is_none() && library.is_some_and(|(library, _)| library.server.is_none());
        let mut stamps = self.library_stamps.iter().flatten();
        let is_vouched_for = is_at_rest && stamps.all(|stamp| trust.covers(stamp));
        let reads = reads::encode(
            self.recorder.take_reads(),
            trust,
            &cache.folder,
            &cache.root,
        )?;
        let cached = CachedSync {
            key: cache.key,
            identity: Stamp::of(draft.as_file())?.identity,
            reads: reads.into(),
            library_stamps: is_at_rest.then_some(self.library_stamps),
            revision: library
                .filter(|_| !is_vouched_for)
                .map(|(_, revision)| revision.0.clone()),
            expires: expires.map(|day| day.to_string()),
            results,
        };
        let mut body = postcard::to_allocvec(&cached).ok()?;
        body.extend_from_slice(&cached.reads);
        let checksum = postcard::to_allocvec(&Answer::of_bytes(&body)).ok()?;
        draft.write_all(&[checksum, body].concat()).ok()?;
        // Renaming over a file makes ext4 flush the new one, which a cache does not need.
        let _ = std::fs::remove_file(&cache.path);
        draft.persist(&cache.path).ok().map(drop)
    }
}
