//! What the first step of a sync hands to the others.

use std::collections::BTreeSet;

use bytes::Bytes;

use super::Lockfiles;
use crate::formats::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::in_repo::OwnEntries;
use crate::library::Snapshot;
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, Name, Owner, Surface};
use crate::ports::{Ignoring, PendingLook};
use crate::projection::{Context, OutputGroup, Ownership};
use crate::sync::follow::Following;
use crate::sync::plan::Lost;
use crate::sync::{Layer, LockFindingKind};
use crate::workspace::{Settings, SettingsFile};

/// Everything that a sync reads before it plans.
pub(crate) struct Inputs {
    pub(crate) project: Option<Name>,
    /// Whether the sync writes to the user's own folders instead of a project.
    pub(crate) user: bool,
    /// Whose view of the library is read: the org's, or a person's, which includes the org's.
    pub(crate) view: Owner,
    pub(crate) surface: Surface,
    /// The settings, with this sync's options applied.
    pub(crate) settings: Settings,
    pub(crate) settings_file: SettingsFile,
    /// The harnesses that decide where files go.
    pub(crate) known: Harnesses,
    /// The harnesses that files are written for.
    pub(crate) enabled: Harnesses,
    /// The recorded files, which the work tree reads while the other steps go on.
    pub(crate) files_read_ahead: Option<Box<dyn PendingLook>>,
    pub(crate) lockfiles: Lockfiles,
    /// The library's assignments, with the cached personal ones if none were fetched.
    pub(crate) snapshot: Snapshot,
    pub(crate) blobs: Blobs,
    pub(crate) facts: RepoFacts,
    pub(crate) ignoring: Ignoring,
    pub(crate) document: Ownership,
    /// Whether Flicker's own skill may stay as an earlier release wrote it.
    pub(crate) keeps_own_skill: bool,
    /// Whether an overlay leaves the committed layer as it is.
    pub(crate) frozen: bool,
    /// The next bytes of the personal cache. Empty bytes remove the cache, and `None` leaves it as
    /// it is.
    pub(crate) cache: Option<Bytes>,
    /// The entries whose content in the library is damaged.
    pub(crate) damaged: BTreeSet<(Layer, EntryKey)>,
    /// The entries that cannot be projected for lack of their content, and so were taken out of the
    /// snapshot.
    pub(crate) set_aside: BTreeSet<EntryKey>,
    /// The personal versions here that the library no longer has.
    pub(crate) lost: Vec<Lost>,
    pub(crate) own: OwnEntries,
    pub(crate) following: Following,
    pub(crate) notices: Vec<String>,
}

impl Inputs {
    /// Whether a harness is enabled that the first release did not have.
    pub(crate) fn has_added_harness(&self) -> bool {
        self.enabled
            .iter()
            .any(|harness| !harness.is_in_default_set())
    }

    /// The entries of which a revoked version is here.
    pub(crate) fn revoked(&self) -> impl Iterator<Item = &EntryKey> {
        let findings = self.following.findings.iter();
        findings
            .filter(|finding| finding.kind == LockFindingKind::Revoked)
            .map(|finding| &finding.key)
    }

    /// The committed lock, if an overlay leaves its files as they are.
    pub(crate) fn frozen_lock(&self) -> Option<&Lockfile> {
        self.frozen
            .then(|| &self.lockfiles.by_layer[&Layer::Shared].lockfile)
    }

    /// Whether there is, or was, a personal layer, which may have keys in the harnesses' user
    /// config.
    pub(crate) fn may_touch_home(&self) -> bool {
        self.snapshot.has_personal()
            || self
                .lockfiles
                .by_layer
                .get(&Layer::Personal)
                .is_some_and(|on_disk| on_disk.text.is_some())
    }

    /// Returns the output groups that must be left unchanged in order to leave an entry unchanged.
    pub(crate) fn groups_of(&self, key: &EntryKey) -> Vec<OutputGroup> {
        let lockfiles = || self.lockfiles.iter().map(|(_, lockfile)| lockfile);
        let mut own = vec![
            OutputGroup::Entry(key.clone()),
            OutputGroup::Switch(key.clone()),
        ];
        if key.entry_kind().properties().uses_runtime {
            let harnesses = self.known.ids().into_iter().map(Some);
            own.extend(harnesses.chain([None]).map(OutputGroup::Runtime));
        }
        if !key.entry_kind().is_ordered() {
            return own;
        }
        let holding =
            lockfiles().filter(|lockfile| lockfile.entries.iter().any(|locked| locked.key == *key));
        let groups = holding
            .flat_map(|lockfile| &lockfile.written)
            .map(|written| &written.group);
        let groups =
            groups.filter(|group| matches!(group, OutputGroup::Document | OutputGroup::Rules(_)));
        // A person's own document repeats the org's rules.
        groups
            .cloned()
            .chain([OutputGroup::personal_document()])
            .chain(own)
            .collect()
    }

    /// What projecting works with.
    pub(crate) fn context<'a>(
        &'a self,
        blobs: &'a Blobs,
        approved_servers: &'a BTreeSet<Name>,
    ) -> Context<'a> {
        Context {
            known: &self.known,
            enabled: &self.enabled,
            surface: self.surface,
            facts: &self.facts,
            blobs,
            project: self.project.as_ref(),
            approved_servers,
        }
    }
}
