//! Telling from a file's metadata that it has not changed.

use std::fs::File;
use std::os::fd::AsFd;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use rustix::fs::{AtFlags, FileType, Stat};
use serde::{Deserialize, Serialize};

use crate::parallel;

const SECOND: i64 = 1_000_000_000;
/// The longest tick of a kernel's clock for files. Two changes within it may get the same time.
const TICK: i64 = 10_000_000;

/// What the file system says of a file. Times are in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) identity: Identity,
    pub(super) size: u64,
    mode: u32,
    modified: i64,
    /// No program can set this, so it shows an edit that keeps the size and the time above.
    changed: i64,
}

/// The device and the inode.
pub(super) type Identity = (u64, u64);

/// Says which stamps vouch for what was read after some moment.
#[derive(Clone, Copy)]
pub(super) struct Trust {
    device: u64,
    /// `None` if this file system's times cannot be trusted.
    changed_before: Option<i64>,
}

impl Stamp {
    /// The stamp of a file, a folder or the link itself. A relative path starts at `folder`.
    pub(super) fn at(folder: impl AsFd, path: &str) -> Option<Self> {
        let found = rustix::fs::statat(folder, path, AtFlags::SYMLINK_NOFOLLOW);
        found.ok().map(Self::new)
    }

    /// Like [`Self::at`], for many paths.
    pub(super) fn all_at(folder: &File, paths: &[&str]) -> Vec<Option<Self>> {
        let stamp_all =
            |paths: &[&str]| Vec::from_iter(paths.iter().map(|at| Self::at(folder, at)));
        parallel::in_chunks(paths, stamp_all).concat()
    }

    /// The stamp of what a path leads to.
    pub(super) fn behind(path: &Path) -> Option<Self> {
        rustix::fs::stat(path).ok().map(Self::new)
    }

    pub(super) fn of(file: &File) -> Option<Self> {
        rustix::fs::fstat(file).ok().map(Self::new)
    }

    #[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
    fn new(found: Stat) -> Self {
        let time = |seconds: i64, nanos: i64| seconds.saturating_mul(SECOND).saturating_add(nanos);
        Self {
            identity: (found.st_dev as u64, found.st_ino as u64),
            size: found.st_size as u64,
            mode: found.st_mode as u32,
            modified: time(found.st_mtime as i64, found.st_mtime_nsec as i64),
            changed: time(found.st_ctime as i64, found.st_ctime_nsec as i64),
        }
    }

    pub(super) fn is_file(&self) -> bool {
        FileType::from_raw_mode(self.mode as _) == FileType::RegularFile
    }

    pub(super) fn is_folder(&self) -> bool {
        FileType::from_raw_mode(self.mode as _) == FileType::Directory
    }
}

impl Trust {
    /// Reads the file system's own clock from a new file, since a network's may differ from ours.
    /// The reads began `elapsed` ago.
    pub(super) fn measure(new_file: &File, elapsed: impl FnOnce() -> Duration) -> Option<Self> {
        let long_ago = UNIX_EPOCH + Duration::from_secs(1_000_000_000);
        let is_set = new_file.set_modified(long_ago).is_ok();
        Some(Self::of_probe(Stamp::of(new_file)?, is_set, elapsed()))
    }

    fn of_probe(probe: Stamp, is_set_back: bool, elapsed: Duration) -> Self {
        // Some file systems only copy the modification time, or keep times in coarse steps.
        let is_real = is_set_back && probe.changed > probe.modified + 2 * SECOND;
        let is_precise = probe.changed % TICK != 0;
        let began = probe.changed - elapsed.as_nanos() as i64;
        Self {
            device: probe.identity.0,
            changed_before: (is_real && is_precise).then_some(began - TICK),
        }
    }

    /// Whether any later change to the file is sure to give it another stamp.
    pub(super) fn covers(&self, stamp: &Stamp) -> bool {
        stamp.identity.0 == self.device
            && self.changed_before.is_some_and(|time| stamp.changed < time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: i64 = 1_800_000_000 * SECOND + 123_456_789;

    fn stamp(device: u64, modified: i64, changed: i64) -> Stamp {
        Stamp {
            identity: (device, 1),
            size: 1,
            mode: 0,
            modified,
            changed,
        }
    }

    #[test]
    fn only_an_older_file_on_the_same_device_is_trusted() {
        let trust = Trust::of_probe(stamp(1, 0, NOW), true, Duration::from_secs(1));
        assert!(trust.covers(&stamp(1, 0, NOW - 2 * SECOND)));
        assert!(!trust.covers(&stamp(2, 0, NOW - 2 * SECOND)));
        assert!(!trust.covers(&stamp(1, 0, NOW - SECOND - TICK / 2)));
        assert!(!trust.covers(&stamp(1, 0, NOW + SECOND)));
    }

    #[test]
    fn nothing_is_trusted_where_the_change_time_is_copied_or_coarse() {
        let old = stamp(1, 0, -SECOND);
        for (probe, is_set_back) in [
            (stamp(1, NOW, NOW), true),
            (stamp(1, 0, NOW - NOW % SECOND), true),
            (stamp(1, 0, NOW), false),
        ] {
            assert!(!Trust::of_probe(probe, is_set_back, Duration::ZERO).covers(&old));
        }
    }
}
