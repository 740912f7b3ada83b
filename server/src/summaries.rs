//! Keeping what is slow to work out about a whole org, for as long as its revision stays the same.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use flicker_domain::Result;
use flicker_domain::library::{Outline, Overview, Service};
use flicker_domain::model::Owner;

/// Past this many orgs, all are forgotten.
const MOST_ORGS: usize = 64;

#[derive(Default)]
pub(crate) struct Summaries {
    outlines: Cache<Outline>,
    overviews: Cache<Overview>,
}

/// A value and its revision. Requests that miss together wait for the first one's result.
type Slot<T> = Arc<tokio::sync::Mutex<Option<(String, Arc<T>)>>>;

#[derive(Default)]
struct Cache<T>(Mutex<BTreeMap<i64, Slot<T>>>);

impl Summaries {
    pub(crate) async fn outline(&self, library: &Service) -> Result<Arc<Outline>> {
        let revision = library.caller().org.stamp.to_string();
        self.outlines
            .get(library, revision, library.outline())
            .await
    }

    pub(crate) async fn overview(&self, library: &Service) -> Result<Arc<Overview>> {
        let revision = library.overview_revision().await?;
        self.overviews
            .get(library, revision, library.overview())
            .await
    }
}

impl<T> Cache<T> {
    async fn get(
        &self,
        library: &Service,
        revision: String,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        let caller = library.caller();
        caller.may_review(Owner::Org)?;
        let slot = self.slot_of(caller.org.id);
        let mut slot = slot.lock().await;
        if let Some((_, value)) = slot.as_ref().filter(|(kept, _)| *kept == revision) {
            return Ok(value.clone());
        }
        let value = Arc::new(Box::pin(work).await?);
        *slot = Some((revision, value.clone()));
        Ok(value)
    }

    fn slot_of(&self, org: i64) -> Slot<T> {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if slots.len() >= MOST_ORGS && !slots.contains_key(&org) {
            slots.clear();
        }
        slots.entry(org).or_default().clone()
    }
}
