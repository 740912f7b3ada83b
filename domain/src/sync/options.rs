//! What a sync can be asked to do.

use std::collections::BTreeSet;

use super::follow::Upgrade;
use crate::in_repo::PendingFiles;
use crate::library::Change;
use crate::model::{Digest, EntryKey, Fingerprint, Surface};
use crate::projection::{Destination, OutputGroup};
use crate::workspace::SettingChange;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Fetches the person's own config. Without it, the personal layer is rebuilt from what was
    /// last fetched.
    pub personal: bool,
    /// Overwrites edits, after saving a backup.
    pub force: bool,
    /// Switches the overlay on or off, for later syncs too.
    pub overlay: Option<bool>,
    pub surface: Surface,
    /// Writes into the user's own folders instead of the project.
    pub user: bool,
    /// The harnesses to enable, for later syncs too.
    pub add_harnesses: Vec<String>,
    /// Does all of a sync but the writing.
    pub dry_run: bool,
    /// Uses no library. The library's entries are read back from the committed files.
    pub offline: bool,
    /// What a project that follows its lock takes up from the library.
    pub(crate) upgrade: Upgrade,
    /// Changes to the repository's sources that the sync works with, and writes.
    pub(crate) sources: PendingFiles,
    /// Changes to `flicker.toml` that the sync works with, and writes.
    pub(crate) settings: Vec<SettingChange>,
    /// Changes to the library that a dry run treats as already applied.
    pub(crate) pending: Vec<Change>,
    /// The digests that the library could not supply in an earlier attempt.
    pub(crate) damaged: BTreeSet<Digest>,
    /// The imported destinations whose exact bytes the library does not store. They are backed up
    /// before they are replaced.
    pub(crate) unpreserved: BTreeSet<Destination>,
    /// Content that was published from these destinations just now, and that may therefore be
    /// replaced.
    pub(crate) adopted: Vec<(OutputGroup, Destination, Fingerprint)>,
    /// Entries of another library that could not be rebuilt. Their files stay, as the user's own.
    pub(crate) released: Vec<EntryKey>,
    /// Allows the lockfile to switch to another library.
    pub(crate) rebind: bool,
}
