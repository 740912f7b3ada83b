//! What a client has fetched before. It can be deleted at any time, and a file that is damaged
//! counts as absent.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use flicker_domain::model::Digest;
use flicker_proto::v1::GetSnapshotResponse;
use prost::Message;

use crate::files;

/// Past this, the files that were used least recently are removed.
const MOST_BYTES: u64 = 512 << 20;
/// Trimming looks at every file, so it waits until this much was added, or this long has passed.
const TRIM_BYTES: u64 = 32 << 20;
const TRIM_INTERVAL: Duration = Duration::from_secs(60 * 60);
/// What even the smallest file takes on a disk.
const BLOCK_BYTES: u64 = 4 << 10;
/// A file whose time is that of the last trim.
const TRIM_MARK: &str = "v1-trimmed";

#[derive(Clone)]
pub(crate) struct Cache {
    /// It holds a folder for each server.
    root: PathBuf,
    added_bytes: Arc<AtomicU64>,
    folder: PathBuf,
    writable: bool,
}

impl Cache {
    pub(crate) fn new(folder: PathBuf, writable: bool) -> Self {
        Self {
            root: folder.clone(),
            added_bytes: Arc::default(),
            folder,
            writable,
        }
    }

    /// Narrows the cache to one server's subfolder.
    pub(super) fn of_server(self, server: &str) -> Self {
        Self {
            folder: self
                .folder
                .join(format!("v1-{:?}", Digest::of(server.as_bytes()))),
            ..self
        }
    }

    /// Returns cached content. The caller must check it against the digest.
    pub(super) fn content(&self, digest: &Digest) -> Option<Bytes> {
        let path = self.folder.join(digest.to_string());
        let bytes = std::fs::read(&path).ok()?;
        if self.writable {
            let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        }
        Some(bytes.into())
    }

    pub(super) fn keep_content(&self, digest: &Digest, bytes: &[u8]) {
        self.keep(&digest.to_string(), bytes);
    }

    /// Returns a cached snapshot. Its file holds the body's digest in hex, followed by the body.
    pub(super) fn snapshot(&self, name: &Digest) -> Option<GetSnapshotResponse> {
        let bytes = std::fs::read(self.folder.join(format!("{name}.rows"))).ok()?;
        let (checksum, body) = bytes.split_at_checked(64)?;
        if checksum != Digest::of(body).to_string().as_bytes() {
            return None;
        }
        GetSnapshotResponse::decode(body).ok()
    }

    pub(super) fn keep_snapshot(&self, name: &Digest, snapshot: &GetSnapshotResponse) {
        let body = snapshot.encode_to_vec();
        self.keep(
            &format!("{name}.rows"),
            &[Digest::of(&body).to_string().as_bytes(), &body].concat(),
        );
    }

    /// Writes a cache file. A failure is ignored, since it only means another download later.
    fn keep(&self, name: &str, bytes: &[u8]) {
        if !self.writable {
            return;
        }
        let _ = files::write_private(&self.folder.join(name), bytes, false);
        let size = (bytes.len() as u64).max(BLOCK_BYTES);
        let earlier = self.added_bytes.fetch_add(size, Ordering::Relaxed);
        let mark = self.root.join(TRIM_MARK);
        let is_recent = || {
            let time = mark.metadata().and_then(|mark| mark.modified());
            time.is_ok_and(|time| time.elapsed().is_ok_and(|age| age < TRIM_INTERVAL))
        };
        if earlier + size >= TRIM_BYTES || !is_recent() {
            self.added_bytes.store(0, Ordering::Relaxed);
            let _ = files::write_private(&mark, &[], false);
            trim(&self.root, MOST_BYTES);
        }
    }
}

/// Removes the oldest files in the servers' folders until the rest fit.
fn trim(root: &Path, most_bytes: u64) {
    let is_of_server = |entry: &walkdir::DirEntry| {
        entry.depth() != 1 || entry.file_name().to_string_lossy().starts_with("v1-")
    };
    let walk = walkdir::WalkDir::new(root).max_depth(2).into_iter();
    let mut found = Vec::new();
    for entry in walk.filter_entry(is_of_server).flatten() {
        if entry.depth() == 2
            && let Ok(metadata) = entry.metadata()
        {
            let size = metadata.len().max(BLOCK_BYTES);
            found.push((metadata.modified().ok(), size, entry.into_path()));
        }
    }
    found.sort_unstable();
    let mut total = 0;
    for (_, size, path) in found.into_iter().rev() {
        total += size;
        if total > most_bytes {
            let _ = std::fs::remove_file(path);
        }
    }
}
