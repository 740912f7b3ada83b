//! Keeping a write from overwriting another program's changes, by checking each file just before
//! the write and by taking the harnesses' own locks.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind::{AlreadyExists, NotFound};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use flicker_domain::checkout::{NewFile, Update, WorkTree};
use flicker_domain::model::Digest;
use flicker_domain::{Error, Result};

use super::Folder;
use crate::files::Failure;

/// A harness assumes that the process holding a lock of this age has died.
const STALE_AFTER: Duration = Duration::from_secs(10);
const POLL_TIME: Duration = Duration::from_millis(5);

impl Folder {
    pub(super) fn update_files(&self, updates: &[Update]) -> Result<()> {
        // Most conflicting edits were made long before this point. Checking every file first keeps
        // an entry from being left half written.
        let existing = updates.iter().filter(|update| update.expected.is_some());
        if updates.len() > 1 {
            existing
                .clone()
                .try_for_each(|update| self.confirm(update))?;
        }
        let removals: Vec<&Update> = existing.filter(|update| update.file.is_none()).collect();
        for update in &removals {
            let path = self.absolute(&update.place);
            self.confirm(update)?;
            fs::remove_file(&path).cannot("remove", &path)?;
        }
        self.prune(
            &removals
                .iter()
                .map(|update| &update.place)
                .collect::<Vec<_>>(),
        );

        let by_path: BTreeMap<_, _> = updates
            .iter()
            .map(|update| (&update.place, update))
            .collect();
        let files: Vec<&NewFile> = updates
            .iter()
            .filter_map(|update| update.file.as_ref())
            .collect();
        self.write_files(&files, &|file| self.confirm(by_path[&file.place]))
    }

    /// Fails if the path now goes through a link, or does not hold the expected content.
    fn confirm(&self, update: &Update) -> Result<()> {
        let path = self.absolute(&update.place);
        let is_unchanged = self
            .resolve(&update.place)
            .is_ok_and(|real| real == update.place)
            && match update.expected {
                None => path.symlink_metadata().map_or(true, |found| found.is_dir()),
                Some(digest) => has_digest(&path, digest),
            };
        if is_unchanged {
            Ok(())
        } else {
            Err(Error::changed_meanwhile(&update.place))
        }
    }
}

fn has_digest(path: &Path, digest: Digest) -> bool {
    let stamp = || {
        let found = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        Some((found.ino(), found.len(), found.mtime(), found.mtime_nsec()))
    };
    // Comparing the metadata before and after catches an edit that is made during the read.
    let before = stamp();
    before.is_some()
        && fs::read(path).is_ok_and(|bytes| Digest::of(&bytes) == digest)
        && stamp() == before
}

/// A lock that is held for as long as its folder exists. It holds `None` if no folder was created.
pub(super) struct FolderLock(Option<PathBuf>);

impl FolderLock {
    pub(super) fn take(folder: PathBuf) -> Result<Self> {
        let started = Instant::now();
        loop {
            match fs::create_dir(&folder) {
                Ok(()) => return Ok(Self(Some(folder))),
                // With no folder for the config yet, no harness is writing it.
                Err(error) if error.kind() == NotFound => return Ok(Self(None)),
                Err(error) if error.kind() != AlreadyExists => {
                    return Err(error).cannot("create", &folder);
                }
                Err(_) => {}
            }
            let age = folder
                .metadata()
                .and_then(|found| found.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > STALE_AFTER) {
                return Ok(Self(None));
            }
            if started.elapsed() > STALE_AFTER + Duration::from_secs(2) {
                return Err(Error::conflict(format!(
                    "another program keeps holding {}",
                    folder.display()
                ))
                .hint("run the command again once it is done"));
            }
            std::thread::sleep(POLL_TIME);
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        if let Some(folder) = self.0.take() {
            let _ = fs::remove_dir(folder);
        }
    }
}
