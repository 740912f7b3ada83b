//! Reading the checkout on another thread, while the library is asked and its rows are projected.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
use std::thread::JoinHandle;

use crate::checkout::ledger::Ledger;
use crate::checkout::{Checkout, Ignoring, WorkTree};
use crate::harness::{Place, RepoFacts};
use crate::lookup::Lookup;
use crate::plan::Seen;
use crate::{Error, Result};

/// So few files at a time stay on one core, which leaves the others to the library.
const BATCH: usize = 48;

pub(in crate::checkout) struct ReadAhead {
    records: mpsc::Receiver<Result<(Ledger, RepoFacts, Ignoring)>>,
    queue: Arc<Queue>,
    reader: JoinHandle<Lookup<Place, Seen>>,
}

/// The recorded files, and how many of them a thread has taken on.
struct Queue {
    tree: Arc<dyn WorkTree>,
    places: OnceLock<Vec<Place>>,
    taken: AtomicUsize,
}

impl ReadAhead {
    pub(super) fn start(checkout: Checkout) -> Self {
        let (sender, records) = mpsc::channel();
        let queue = Arc::new(Queue { tree: checkout.tree.clone(), places: OnceLock::new(), taken: 0.into() });
        let shared = queue.clone();
        let reader = std::thread::spawn(move || {
            let ledger = checkout.project_ledger();
            let written = ledger.iter().flat_map(Ledger::records).flat_map(|(_, record)| &record.written);
            let files = written.filter(|written| written.spot.is_file()).map(|written| written.spot.place.clone());
            let mut seen = Lookup::default();
            seen.reserve(shared.places.get_or_init(|| files.collect()).len());
            let read = ledger.map(|ledger| {
                let (facts, ignoring) = checkout.facts(&ledger);
                (ledger, facts, ignoring)
            });
            // With no one left to hear it, the library has failed.
            if sender.send(read).is_ok() {
                while shared.read(BATCH, &mut seen) {}
            }
            seen
        });
        Self { records, queue, reader }
    }

    pub(super) fn records(&self) -> Result<(Ledger, RepoFacts, Ignoring)> {
        self.records.recv().map_err(|_| Error::failed("reading the checkout failed"))?
    }

    /// What the recorded files hold. Any that is left out is simply read later.
    pub(super) fn files(self) -> Lookup<Place, Seen> {
        let mut rest = Lookup::default();
        // Half of what is left each time, so that both threads end together.
        while self.queue.read((self.queue.left() / 2).max(BATCH), &mut rest) {}
        let mut seen = self.reader.join().unwrap_or_default();
        seen.extend(rest);
        seen
    }
}

impl Queue {
    fn places(&self) -> &[Place] {
        self.places.get().map_or(&[], Vec::as_slice)
    }

    fn left(&self) -> usize {
        self.places().len().saturating_sub(self.taken.load(Relaxed))
    }

    /// Reads up to `most` files that no one has taken. Returns whether there were any.
    fn read(&self, most: usize, seen: &mut Lookup<Place, Seen>) -> bool {
        let batch: Vec<&Place> = self.places().iter().skip(self.taken.fetch_add(most, Relaxed)).take(most).collect();
        seen.extend(batch.iter().map(|place| (*place).clone()).zip(self.tree.look(&batch)));
        !batch.is_empty()
    }
}
