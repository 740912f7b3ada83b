//! One poll of the database for all open watch streams. Polling is what sees the writes of other
//! replicas and of `admin`, on both databases.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use flicker_domain::Result;
use flicker_domain::accounts::{Accounts, Admission};
use flicker_domain::library::Revision;
use flicker_domain::model::Owner;
use tokio::sync::watch;

const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// A view's revision, or why its watcher may no longer have it.
pub(crate) type Latest = watch::Receiver<Result<Revision>>;

#[derive(Default)]
pub(crate) struct Watchers(Mutex<Vec<Watcher>>);

#[derive(Clone)]
struct Watcher {
    admission: Admission,
    view: Owner,
    latest: watch::Sender<Result<Revision>>,
}

impl Watchers {
    pub(crate) fn add(&self, admission: Admission, view: Owner) -> Result<Latest> {
        let revision = admission.caller().revision(view)?;
        let (latest, receiver) = watch::channel(Ok(revision));
        self.all().push(Watcher {
            admission,
            view,
            latest,
        });
        Ok(receiver)
    }

    pub(crate) async fn poll_forever(&self, accounts: &Accounts) {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            self.all().retain(|watcher| !watcher.latest.is_closed());
            let watchers = self.all().clone();
            if !watchers.is_empty() {
                poll(&watchers, accounts).await;
            }
        }
    }

    fn all(&self) -> MutexGuard<'_, Vec<Watcher>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Admitting the callers again reads their revisions, and also finds whose credential has ended.
async fn poll(watchers: &[Watcher], accounts: &Accounts) {
    let admissions: Vec<_> = watchers.iter().map(|one| one.admission.clone()).collect();
    let callers = match accounts.readmit(&admissions).await {
        Ok(callers) => callers,
        Err(error) => vec![Err(error); watchers.len()],
    };
    for (watcher, caller) in watchers.iter().zip(callers) {
        let revision = caller.and_then(|caller| caller.revision(watcher.view));
        let is_same = matches!((&*watcher.latest.borrow(), &revision), (Ok(a), Ok(b)) if a == b);
        if !is_same {
            let _ = watcher.latest.send_replace(revision);
        }
    }
}
