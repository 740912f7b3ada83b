//! A stand-in for the library where there is none, or it is not to be reached.

use async_trait::async_trait;

use super::{
    Applied, AssignmentQuery, Change, EntryQuery, Event, History, Identity, Library, Listed, Note,
    Page, Paging, Proposal, Revision, Snapshot, Verdict,
};
use crate::formats::Blobs;
use crate::model::{Assignment, Digest, KindSet, Name, Owner, Selector};
use crate::{Error, NextStep, Result};

/// What a lock names in place of a library's id, and what `flicker.toml` says, in a repository
/// without a library.
pub(crate) const NO_LIBRARY: &str = "none";

/// A library that holds nothing, and refuses every write.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct NoLibrary;

impl NoLibrary {
    pub fn get() -> &'static dyn Library {
        &Self
    }
}

fn refuse<T>() -> Result<T> {
    Err(
        Error::not_found("this needs a library, and none is in use here")
            .remedy(NextStep::StoreKey),
    )
}

fn empty_page<T>() -> Result<Page<T>> {
    Ok(Page {
        items: Vec::new(),
        total: 0,
    })
}

#[async_trait]
impl Library for NoLibrary {
    fn kinds(&self) -> KindSet {
        KindSet::all()
    }

    async fn whoami(&self, _: Owner) -> Result<Identity> {
        refuse()
    }

    async fn projects(&self, _: Owner) -> Result<Vec<Name>> {
        Ok(Vec::new())
    }

    async fn entries(&self, _: Owner, _: &EntryQuery, _: Paging) -> Result<Page<Listed>> {
        empty_page()
    }

    async fn histories(&self, _: Owner, _: &[Selector]) -> Result<Vec<History>> {
        Ok(Vec::new())
    }

    async fn assignments(
        &self,
        _: Owner,
        _: &AssignmentQuery,
        _: Paging,
    ) -> Result<Page<Assignment>> {
        empty_page()
    }

    async fn snapshot(&self, _: Owner, _: Option<&Name>) -> Result<Snapshot> {
        Ok(Snapshot::empty(NO_LIBRARY.into()))
    }

    async fn contents(&self, _: Owner, digests: &[Digest]) -> Result<Blobs> {
        if digests.is_empty() {
            Ok(Blobs::default())
        } else {
            refuse()
        }
    }

    async fn apply(&self, _: Owner, _: Vec<Change>) -> Result<Applied> {
        refuse()
    }

    async fn changed(&self, _: Owner, _: &Revision) -> Result<Revision> {
        refuse()
    }

    async fn log(&self, _: Owner, _: Paging) -> Result<Page<Event>> {
        empty_page()
    }

    async fn notes(&self, _: Owner, _: Option<&Selector>) -> Result<Vec<Note>> {
        Ok(Vec::new())
    }

    async fn proposals(&self, _: Paging) -> Result<Page<Proposal>> {
        empty_page()
    }

    async fn proposal(&self, _: u64) -> Result<Proposal> {
        refuse()
    }

    async fn decide(&self, _: u64, _: Verdict) -> Result<Applied> {
        refuse()
    }
}
