//! Reading the checkout on another thread, while the library is being asked.

use std::sync::mpsc;
use std::thread::JoinHandle;

use crate::checkout::ledger::Ledger;
use crate::checkout::{Checkout, Ignoring};
use crate::harness::{Place, RepoFacts};
use crate::lookup::Lookup;
use crate::plan::Seen;
use crate::{Error, Result};

pub(in crate::checkout) struct ReadAhead {
    records: mpsc::Receiver<Result<(Ledger, RepoFacts, Ignoring)>>,
    files: JoinHandle<Lookup<Place, Seen>>,
}

impl ReadAhead {
    pub(super) fn start(checkout: Checkout) -> Self {
        let (sender, records) = mpsc::channel();
        let files = std::thread::spawn(move || {
            let ledger = checkout.project_ledger();
            let written = ledger.iter().flat_map(Ledger::records).flat_map(|(_, record)| &record.written);
            let places: Vec<Place> =
                written.filter(|written| written.spot.is_file()).map(|written| written.spot.place.clone()).collect();
            let read = ledger.map(|ledger| {
                let (facts, ignoring) = checkout.facts(&ledger);
                (ledger, facts, ignoring)
            });
            // With no one left to hear it, the library has failed.
            let seen = if sender.send(read).is_ok() {
                checkout.tree.look(&places.iter().collect::<Vec<_>>())
            } else {
                Vec::new()
            };
            places.into_iter().zip(seen).collect()
        });
        Self { records, files }
    }

    pub(super) fn records(&self) -> Result<(Ledger, RepoFacts, Ignoring)> {
        self.records.recv().map_err(|_| Error::failed("reading the checkout failed"))?
    }

    /// What the recorded files hold. Any that is left out is simply read later.
    pub(super) fn files(self) -> Lookup<Place, Seen> {
        self.files.join().unwrap_or_default()
    }
}
