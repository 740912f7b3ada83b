//! Refuses a lock that is missing, or that this library or this program cannot serve.

use super::Lockfiles;
use crate::library::NO_LIBRARY;
use crate::lockfile::Lockfile;
use crate::model::KindSet;
use crate::projection::LockedEntry;
use crate::{Error, NextStep, Result, text};

pub(crate) fn no_lock() -> Error {
    Error::not_found("there is no flicker.lock to check against")
        .remedy(NextStep::Sync.tail(", and commit the lock"))
}

/// Fails if the lock belongs to another library than the one with this id. A repository may start
/// or stop using a library while none of its entries would be lost.
pub(crate) fn refuse_other_library(lock: &Lockfile, id: &str) -> Result<()> {
    if lock.library_id == id || lock.library_id == NO_LIBRARY {
        return Ok(());
    }
    if id != NO_LIBRARY {
        return Err(other_library(&lock.library_id));
    }
    let keys = lock
        .entries
        .iter()
        .filter(|locked| locked.version > 0)
        .map(|locked| &locked.key);
    match text::some_of(keys) {
        keys if keys.is_empty() => Ok(()),
        keys => Err(Error::conflict(format!(
            "flicker.toml says that there is no library, but these came from one: {keys}"
        ))
        .remedy(NextStep::Rebind.lead("to make them the repository's own, "))),
    }
}

/// Returns the error for a lockfile that names a different library from the one in use.
pub fn other_library(id: &str) -> Error {
    Error::conflict(format!(
        "flicker.lock belongs to library {id}, but a different library is in use; nothing was \
         changed"
    ))
    .remedy(
        NextStep::StoreKey
            .lead("to use that library, ")
            .tail(" for its org, or set FLICKER_API_KEY"),
    )
    .remedy(NextStep::StoreToken.lead("with a personal token, "))
    .remedy(NextStep::CheckOffline.lead("to check the files against the lock alone, "))
    .remedy(NextStep::SyncOffline.lead("to sync the repository's own entries without it, "))
    .remedy(NextStep::Rebind.lead("to move this repository to your own library, "))
}

/// Fails if a lockfile has a kind of entry that this program did not ask the library for. The
/// snapshot omits such entries, so a sync would remove them as no longer assigned.
pub(super) fn refuse_unknown_kinds(lockfiles: &Lockfiles, kinds: &KindSet) -> Result<()> {
    let mut locked = lockfiles.iter().flat_map(|(_, lockfile)| &lockfile.entries);
    match locked.find(|locked| !kinds.has_kind_of(&locked.key)) {
        Some(LockedEntry { key, .. }) => Err(Error::conflict(format!(
            "{key} is synced here, and this program does not know its kind"
        ))
        .hint("upgrade the program")),
        None => Ok(()),
    }
}
