//! Reading files ahead, while a sync reads the library and projects it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;

use flicker_domain::checkout::{PendingLook, WorkTree};
use flicker_domain::harness::FilePath;
use flicker_domain::plan::Seen;

use crate::parallel;

struct BackgroundLook {
    thread: JoinHandle<Vec<Vec<Seen>>>,
    paths: Arc<Vec<FilePath>>,
    /// Once the sync waits, it reads the rest itself, on every core.
    is_awaited: Arc<AtomicBool>,
}

pub(crate) fn look_in_background(
    tree: impl WorkTree + 'static,
    paths: Vec<FilePath>,
) -> Box<dyn PendingLook> {
    let (paths, is_awaited) = (Arc::new(paths), Arc::new(AtomicBool::new(false)));
    let (own_paths, stop) = (paths.clone(), is_awaited.clone());
    let thread = std::thread::spawn(move || {
        let chunks = Vec::from_iter(own_paths.chunks(parallel::CHUNK_SIZE));
        parallel::map_beside(&chunks, |chunk| {
            if stop.load(Relaxed) {
                return Vec::new();
            }
            tree.look(&Vec::from_iter(*chunk))
        })
    });
    Box::new(BackgroundLook {
        thread,
        paths,
        is_awaited,
    })
}

impl PendingLook for BackgroundLook {
    fn finish(self: Box<Self>) -> Vec<(FilePath, Seen)> {
        self.is_awaited.store(true, Relaxed);
        let seen = self.thread.join().unwrap_or_default();
        let chunks = self.paths.chunks(parallel::CHUNK_SIZE).zip(seen);
        chunks
            .flat_map(|(paths, seen)| paths.iter().cloned().zip(seen))
            .collect()
    }
}
