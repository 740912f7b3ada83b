//! The ports to the library's database. They hold no business rules.

use std::collections::BTreeMap;
use std::ops::Range;

use async_trait::async_trait;
use bytes::Bytes;

use super::fleet::{FleetRecords, FleetWrites, NoFleet};
use super::{
    AssignmentQuery, Caller, Change, EntryMandates, EntryQuery, Event, Listed, Mandates, Note,
    Page, Paging, Proposal, ProposalState, Revision,
};
use crate::Result;
use crate::formats::Blobs;
use crate::model::{
    AssignedVersion, Assignment, Digest, Entry, EntryId, EntryKey, Lapse, Name, Owner, Reach,
    Version,
};

/// Opens records that are confined to the caller's org, and in which `Owner::Personal` is the
/// caller.
#[async_trait]
pub trait Store: Send + Sync {
    fn read(&self, caller: &Caller) -> Box<dyn Records>;

    /// Waits until no other writer of this org is at work. Dropping the transaction undoes it.
    async fn write(&self, caller: &Caller) -> Result<Box<dyn Transaction>>;

    /// Returns once the view is at a revision other than `since`.
    async fn changed(&self, caller: &Caller, view: Owner, since: &Revision) -> Result<Revision>;

    /// Fails if the store cannot be read now.
    async fn check_ready(&self) -> Result<()> {
        Ok(())
    }

    /// Runs work that takes much CPU time, where it keeps no other request waiting.
    #[doc(hidden)]
    async fn run_blocking(&self, work: Box<dyn FnOnce() + Send>) {
        work();
    }
}

/// The queries on one org's library.
#[async_trait]
pub trait Records: Send + Sync {
    #[doc(hidden)]
    fn fleet(&self) -> &dyn FleetRecords {
        &NoFleet
    }

    async fn revision(&self, view: Owner) -> Result<Revision>;
    async fn projects(&self) -> Result<Vec<Name>>;
    async fn has_project(&self, name: &Name) -> Result<bool>;
    async fn entries(
        &self,
        view: Owner,
        query: &EntryQuery,
        paging: Paging,
    ) -> Result<Page<Listed>>;
    async fn entries_named(&self, view: Owner, names: &[Name]) -> Result<Vec<Entry>>;
    async fn version(&self, entry: &EntryId, number: u32) -> Result<Option<Version>>;
    /// Every version of the entries with these names, oldest first.
    async fn versions_named(&self, view: Owner, names: &[Name]) -> Result<Vec<(EntryId, Version)>>;
    async fn assignments(
        &self,
        view: Owner,
        query: &AssignmentQuery,
        paging: Paging,
    ) -> Result<Page<Assignment>>;
    /// Returns the assignments that apply everywhere and those of the project, each with its pinned
    /// or latest version, in one query.
    async fn rows(&self, view: Owner, project: Option<&Name>) -> Result<Vec<AssignedVersion>>;
    /// Returns the caller's assignments that were removed when the org deleted their entries.
    async fn lapses(&self, project: Option<&Name>) -> Result<Vec<Lapse>>;
    /// Returns the content for those of the digests that a visible entry holds.
    async fn contents(&self, view: Owner, digests: &[Digest]) -> Result<Blobs>;
    /// Like [`Self::contents`], with only the size of each. `None` means that the store can read
    /// contents only whole.
    #[doc(hidden)]
    async fn content_sizes(
        &self,
        _view: Owner,
        _digests: &[Digest],
    ) -> Result<Option<BTreeMap<Digest, u64>>> {
        Ok(None)
    }
    /// Reads part of a content that [`Self::content_sizes`] has listed. It is not checked.
    #[doc(hidden)]
    async fn content_slice(&self, _digest: &Digest, _range: Range<u64>) -> Result<Bytes> {
        Ok(Bytes::new())
    }
    async fn events(&self, owner: Owner, paging: Paging) -> Result<Page<Event>>;
    async fn notes(&self, view: Owner, entry: Option<&EntryId>) -> Result<Vec<Note>>;
    async fn proposals(&self, id: Option<u64>, paging: Paging) -> Result<Page<Proposal>>;
    async fn proposed_changes(&self, id: u64) -> Result<Vec<Change>>;
    /// The digest of what a proposal showed, if the store has kept it.
    #[doc(hidden)]
    async fn seal_of(&self, _id: u64) -> Result<Option<Digest>> {
        Ok(None)
    }
    /// The ids of the open proposals, or of those with this seal, oldest first.
    #[doc(hidden)]
    async fn open_proposals(&self, _seal: Option<&Digest>) -> Result<Vec<u64>> {
        Ok(Vec::new())
    }
    /// Those of these prefixes whose keys were revoked.
    #[doc(hidden)]
    async fn revoked_keys(&self, _prefixes: &[&str]) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
    /// Returns the mandates for which [`EntryMandates::is_in_force`] holds.
    async fn mandates_in_force(&self) -> Result<Mandates> {
        Ok(Mandates::none())
    }
    async fn mandates_named(&self, _names: &[Name]) -> Result<Vec<EntryMandates>> {
        Ok(Vec::new())
    }
    /// Returns the visible entries of which some version has a file with this digest.
    #[doc(hidden)]
    async fn entries_holding(&self, _view: Owner, _digest: &Digest) -> Result<Vec<EntryId>> {
        Ok(Vec::new())
    }
}

/// The writes to one org's library. They take effect together on commit.
#[async_trait]
pub trait Transaction: Records {
    /// Seconds since the Unix epoch.
    fn now(&self) -> i64;
    #[doc(hidden)]
    fn fleet_writes(&self) -> &dyn FleetWrites {
        &NoFleet
    }

    async fn add_project(&self, name: &Name) -> Result<()>;
    /// Creates the entry, or replaces its fields.
    async fn put_entry(&self, entry: &Entry) -> Result<()>;
    async fn add_version(&self, entry: &EntryId, version: &Version, blobs: &Blobs) -> Result<()>;
    /// Stores again those of an entry's contents that are damaged or gone. Returns whether there
    /// were any.
    #[doc(hidden)]
    async fn repair_contents(&self, _entry: &EntryId, _blobs: &Blobs) -> Result<bool> {
        Ok(false)
    }
    /// Removes the entry and everything that only it uses. Personal assignments of it become
    /// lapses.
    async fn delete_entry(&self, entry: &EntryId) -> Result<()>;
    async fn add_assignment(&self, assignment: &Assignment) -> Result<()>;
    async fn remove_assignment(&self, assignment: &Assignment) -> Result<()>;
    /// The highest position in a scope, or 0.
    async fn last_position(&self, owner: Owner, reach: &Reach) -> Result<u32>;
    /// Frees `position` in a scope, by adding one to every position at or after it.
    async fn open_position(&self, owner: Owner, reach: &Reach, position: u32) -> Result<()>;
    /// Replaces what is kept for a kind and name. A store that keeps no mandates may ignore this.
    async fn put_mandates(&self, _mandates: &EntryMandates) -> Result<()> {
        Ok(())
    }
    async fn add_note(&self, note: &Note) -> Result<()>;
    /// Stores the proposal under a new id, which it returns.
    async fn add_proposal(&self, proposal: &Proposal, changes: &[Change]) -> Result<u64>;
    #[doc(hidden)]
    async fn seal_proposal(&self, _id: u64, _seal: &Digest) -> Result<()> {
        Ok(())
    }
    async fn close_proposal(&self, id: u64, state: ProposalState) -> Result<()>;
    async fn log(&self, owner: Owner, event: &Event) -> Result<()>;
    /// Gives the owner's config a new revision.
    async fn touch(&self, owner: Owner) -> Result<()>;
    async fn commit(self: Box<Self>) -> Result<()>;
}

/// One owner's entry. A search by name in a person's view finds the org's too.
pub(super) async fn entry_of(
    records: &dyn Records,
    owner: Owner,
    key: &EntryKey,
) -> Result<Option<Entry>> {
    let entries = records
        .entries_named(owner, std::slice::from_ref(&key.name))
        .await?;
    Ok(entries
        .into_iter()
        .find(|entry| entry.id.owner == owner && entry.id.key == *key))
}
