//! Where writers wait for their turn. They wait here, and not on a lock in the database, so that
//! they hold no connection that others could use.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use tokio::sync::{Mutex, OwnedMutexGuard, OwnedSemaphorePermit, Semaphore};

/// How many orgs may write at once. The rest of the pool is left for reads.
const WRITING_ORGS: usize = 8;

/// The writers that exclude each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Queue {
    /// SQLite has one writer at a time, whatever it writes.
    All,
    Accounts,
    Org(i64),
}

pub(super) struct Writers {
    queues: std::sync::Mutex<BTreeMap<Queue, Arc<Mutex<()>>>>,
    orgs: Arc<Semaphore>,
}

/// A writer's turn, which ends when this is dropped.
pub(super) struct Turn {
    _first_in_queue: OwnedMutexGuard<()>,
    _permit: Option<OwnedSemaphorePermit>,
}

impl Writers {
    pub(super) fn new() -> Self {
        Self {
            queues: std::sync::Mutex::default(),
            orgs: Arc::new(Semaphore::new(WRITING_ORGS)),
        }
    }

    pub(super) async fn enter(&self, queue: Queue) -> Turn {
        let first_in_queue = self.lock_of(queue).lock_owned().await;
        let permit = match queue {
            Queue::Org(_) => self.orgs.clone().acquire_owned().await.ok(),
            Queue::All | Queue::Accounts => None,
        };
        Turn {
            _first_in_queue: first_in_queue,
            _permit: permit,
        }
    }

    /// Takes a turn only if that needs no waiting.
    pub(super) fn try_enter(&self, queue: Queue) -> Option<Turn> {
        Some(Turn {
            _first_in_queue: self.lock_of(queue).try_lock_owned().ok()?,
            _permit: None,
        })
    }

    fn lock_of(&self, queue: Queue) -> Arc<Mutex<()>> {
        let mut queues = self.queues.lock().unwrap_or_else(PoisonError::into_inner);
        queues.entry(queue).or_default().clone()
    }
}
