//! Keeping what is slow to work out about a whole org, for as long as its revision stays the same.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flicker_domain::Result;
use flicker_domain::library::{Outline, Overview, Service};
use flicker_domain::model::{Name, Owner};

/// Past this many orgs, all are forgotten.
const MOST_ORGS: usize = 64;
/// A fleet of up to this many projects is worked out too quickly to notice.
const SMALL_FLEET: usize = 200;
/// For how long an overview may stand in for the next one, after it was last known to be current.
const STAND_IN_SECONDS: i64 = 10 * 60;

#[derive(Default)]
pub(crate) struct Summaries {
    outlines: Slots<Outline>,
    overviews: Slots<Overview>,
}

#[derive(Default)]
struct Slots<T>(Mutex<BTreeMap<i64, Arc<Slot<T>>>>);

/// What is kept for one org.
#[derive(Default)]
struct Slot<T> {
    kept: Mutex<Option<Kept<T>>>,
    /// Requests that miss together wait for the first one's result.
    working: Arc<tokio::sync::Mutex<()>>,
}

struct Kept<T> {
    value: Arc<T>,
    revision: String,
    /// When the revision was last seen to be the org's.
    current_at: i64,
}

/// An overview, and whether the org has changed since it was worked out.
pub(crate) struct Figures {
    pub(crate) overview: Arc<Overview>,
    pub(crate) is_earlier: bool,
}

impl Summaries {
    pub(crate) async fn outline(&self, library: &Service, now: i64) -> Result<Arc<Outline>> {
        let revision = library.caller().org.stamp.to_string();
        let slot = self.outlines.of(library)?;
        slot.get(revision, now, library.outline()).await
    }

    /// Someone who is at work in a large fleet does not wait after each change. They get the
    /// earlier figures, if those have the project that they ask about, while the next ones are
    /// worked out.
    pub(crate) async fn overview(
        &self,
        library: Service,
        project: Option<&Name>,
        now: i64,
    ) -> Result<Figures> {
        let slot = self.overviews.of(&library)?;
        let revision = library.overview_revision().await?;
        let can_stand_in = |kept: &&Kept<Overview>| {
            kept.revision != revision
                && now - kept.current_at < STAND_IN_SECONDS
                && kept.value.projects().len() > SMALL_FLEET
                && project.is_none_or(|name| kept.value.project(name).is_some())
        };
        let earlier = slot
            .kept()
            .as_ref()
            .filter(can_stand_in)
            .map(|kept| kept.value.clone());
        let Some(overview) = earlier else {
            return Ok(Figures {
                overview: slot.get(revision, now, library.overview()).await?,
                is_earlier: false,
            });
        };
        if let Ok(turn) = slot.working.clone().try_lock_owned() {
            // It takes a whole core for a while, so it stays off the threads that answer requests.
            let runtime = tokio::runtime::Handle::current();
            tokio::task::spawn_blocking(move || {
                let next = runtime.block_on(library.overview());
                slot.replace(next, revision, now);
                drop(turn);
            });
        }
        Ok(Figures {
            overview,
            is_earlier: true,
        })
    }
}

impl<T: Default> Slots<T> {
    fn of(&self, library: &Service) -> Result<Arc<Slot<T>>> {
        let caller = library.caller();
        caller.may_review(Owner::Org)?;
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slots.len() >= MOST_ORGS && !slots.contains_key(&caller.org.id) {
            slots.clear();
        }
        Ok(slots.entry(caller.org.id).or_default().clone())
    }
}

impl<T> Slot<T> {
    async fn get(
        &self,
        revision: String,
        now: i64,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        let _turn = self.working.lock().await;
        if let Some(kept) = self
            .kept()
            .as_mut()
            .filter(|kept| kept.revision == revision)
        {
            kept.current_at = now;
            return Ok(kept.value.clone());
        }
        let value = Arc::new(Box::pin(work).await?);
        *self.kept() = Some(Kept {
            value: value.clone(),
            revision,
            current_at: now,
        });
        Ok(value)
    }

    /// After a failure nothing is kept, so the next request does the work and reports the error.
    fn replace(&self, value: Result<T>, revision: String, now: i64) {
        *self.kept() = value.ok().map(|value| Kept {
            value: Arc::new(value),
            revision,
            current_at: now,
        });
    }

    fn kept(&self) -> MutexGuard<'_, Option<Kept<T>>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
