//! The first step of a sync: reading the settings, the lockfiles, the library's assignments and the
//! repository's facts.

mod ahead;
mod contents;
mod facts;
mod lockfiles;
mod own_entries;
mod own_skill;
mod personal_cache;

use std::collections::BTreeSet;

use bytes::Bytes;

use super::follow::{self, Following, Upgrade};
use super::plan::{Lost, rules_in_document};
use super::{Layer, LockFindingKind, SyncOptions};
use crate::formats::Blobs;
use crate::harness::{Harnesses, RepoFacts};
use crate::in_repo::OwnEntries;
use crate::library::{
    AssignmentQuery, Audience, Carried, Library, NO_LIBRARY, NoLibrary, Snapshot,
};
use crate::lockfile::{Lockfile, lock_path};
use crate::model::{
    AssignedVersion, EntryKey, EntryKind, KindSet, Name, OrgAssignments, Owner, Surface,
};
use crate::ports::{Ignoring, PendingLook};
use crate::projection::{LockedEntry, OutputGroup, Ownership, Written};
use crate::workspace::{Settings, SettingsFile, Workspace, unbound};
use crate::{Error, ErrorKind, NextStep, Result, document, kinds, text};
use ahead::{ProjectState, ReadAhead};
use facts::{add_imports_of, add_tracking};
use lockfiles::user_lockfiles;
use own_entries::source_warnings;
use own_skill::add_own_skill;
use personal_cache::refresh_cache;

pub(crate) use contents::{fetch_available, fetch_missing, needs_any};
pub(crate) use facts::{ownership, read_facts};
pub(crate) use lockfiles::{Lockfiles, locked_library_id, project_lockfiles, tracked_local_files};
pub use own_skill::GUIDE_SKILL;
pub(crate) use own_skill::is_earlier_own_skill;
pub(crate) use own_skill::is_guide;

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

/// Reads a sync's inputs. It starts on the project, which must already be locked, before it waits
/// for the library to open.
#[tracing::instrument(level = "debug", skip_all)]
pub(crate) async fn read<'a>(
    workspace: &Workspace,
    opening: impl Future<Output = Result<&'a dyn Library>>,
    options: &SyncOptions,
) -> Result<(&'a dyn Library, Inputs)> {
    let ahead = (!options.user).then(|| ReadAhead::start(workspace));
    let (mut settings, settings_file) = if options.user {
        Default::default()
    } else {
        workspace.settings_after(&options.settings)?
    };
    settings.overlay = options.overlay.unwrap_or(settings.overlay);
    if options.offline && (options.personal || options.user) {
        return Err(Error::usage("your own config cannot be fetched offline")
            .remedy(NextStep::StayInProject));
    }
    let is_detached = options.offline || (settings.has_no_library && !options.personal);
    let library = if is_detached {
        NoLibrary::get()
    } else {
        opening.await?
    };
    let inputs = read_inputs(
        workspace,
        library,
        (settings, settings_file),
        options,
        ahead,
    )
    .await?;
    Ok((library, inputs))
}

async fn read_inputs(
    workspace: &Workspace,
    library: &dyn Library,
    (settings, settings_file): (Settings, SettingsFile),
    options: &SyncOptions,
    ahead: Option<ReadAhead>,
) -> Result<Inputs> {
    let runtime = options.surface == Surface::Runtime;
    if runtime && (options.personal || options.user) {
        return Err(
            Error::usage("the runtime surface never includes personal config")
                .remedy(NextStep::StayInProject),
        );
    }
    let project = if !options.user {
        workspace.project.clone().or(settings.project.clone())
    } else {
        None
    };
    let view = if options.personal {
        Owner::Personal
    } else {
        Owner::Org
    };
    let mut blobs = Blobs::default();
    let snapshot = match (&project, options.user) {
        _ if settings.has_no_library => personal_snapshot(library, view, project.as_ref()).await?,
        (Some(_), _) if options.offline => {
            Snapshot::empty(locked_library_id(workspace).ok_or_else(no_lock)?)
        }
        (None, _) if options.offline => return Err(unbound()),
        (None, false) if !settings.guide && locked_library_id(workspace).is_none() => {
            return Err(unbound());
        }
        (None, false) => unbound_snapshot(workspace, library, view).await?,
        (Some(project), _) if !options.pending.is_empty() => {
            library
                .preview(project, &options.pending, &mut blobs)
                .await?
        }
        _ => library.snapshot(view, project.as_ref()).await?,
    };
    let ProjectState {
        lockfiles,
        facts,
        ignoring,
        files,
    } = match ahead {
        Some(ahead) => ahead.wait()?,
        None => ProjectState {
            lockfiles: user_lockfiles(workspace, &snapshot.library_id)?,
            facts: RepoFacts {
                homes: workspace.machine.homes.clone(),
                ..RepoFacts::default()
            },
            ignoring: Ignoring::default(),
            files: None,
        },
    };
    if let Some(lock) = lockfiles.lock()
        && !options.rebind
    {
        refuse_other_library(lock, &snapshot.library_id)?;
    }
    let own = match &project {
        Some(project) => OwnEntries::read(workspace, &settings, project, &options.sources)?,
        None => OwnEntries::default(),
    };
    refuse_unknown_kinds(&lockfiles, &library.kinds())?;

    let enabled = enabled_harnesses(workspace, &settings, &lockfiles, &options.add_harnesses)?;
    let mut inputs = Inputs {
        project,
        user: options.user,
        view,
        surface: options.surface,
        known: workspace.harnesses.default_set_with(&enabled.ids()),
        enabled,
        files_read_ahead: files,
        settings,
        settings_file,

        lockfiles,
        snapshot,
        blobs,
        facts,
        ignoring,
        document: Ownership::Absent,
        keeps_own_skill: options.settings.is_empty(),
        frozen: false,
        cache: None,
        damaged: BTreeSet::new(),
        set_aside: BTreeSet::new(),
        lost: Vec::new(),
        own,
        following: Following::default(),
        notices: Vec::new(),
    };
    inputs.notices = source_warnings(workspace, &inputs)?;
    follow::choose_assignments(workspace, library, &mut inputs, options).await?;
    if !runtime {
        refresh_cache(workspace, library, &mut inputs, options).await?;
        follow::align_personal(&mut inputs);
    }
    if options.user {
        leave_project_entries(library, view, &mut inputs.snapshot, &mut inputs.notices).await?;
    }
    fetch_texts(workspace, library, &mut inputs, options).await?;
    follow::note_rule_texts(&mut inputs);
    if inputs.settings.guide {
        add_own_skill(&mut inputs.snapshot, &mut inputs.blobs)?;
    }
    inputs.facts.overlay = inputs.settings.overlay || runtime;
    if !options.user {
        complete_facts(workspace, &mut inputs)?;
    }
    (inputs.document, inputs.frozen) =
        settle_committed(&mut inputs.lockfiles, &mut inputs.facts, options);
    if inputs.frozen
        && !matches!(options.upgrade, Upgrade::Nothing)
        && !inputs.following.upgrades.is_empty()
    {
        return Err(Error::conflict(
            "an overlay changes no tracked file, so it cannot move flicker.lock",
        )
        .remedy(NextStep::EndOverlay.tail(" first")));
    }
    Ok(inputs)
}

/// Adds the repository facts that depend on the assignments: the rules' imports, and what git
/// tracks.
fn complete_facts(workspace: &Workspace, inputs: &mut Inputs) -> Result<()> {
    let Inputs {
        snapshot,
        blobs,
        facts,
        lockfiles,
        ..
    } = inputs;
    let rules = snapshot
        .rows()
        .filter(|assigned| assigned.key().is(EntryKind::RULE));
    add_imports_of(
        workspace,
        rules.filter_map(|assigned| blobs.text_of(assigned).ok()),
        facts,
    );
    let has_local_output = facts.overlay
        || snapshot
            .personal
            .as_ref()
            .is_some_and(|personal| !personal.rows.is_empty())
        || facts
            .files
            .values()
            .any(|file| file.ignored && file.text.is_some())
        || lockfiles
            .iter()
            .any(|(layer, lockfile)| layer == Layer::Personal && !lockfile.written.is_empty());
    if has_local_output {
        add_tracking(workspace, facts)
    } else {
        Ok(())
    }
}

/// Returns an empty snapshot for a folder with no project. Such a folder may hold Flicker's own
/// skill, but no other entry.
async fn unbound_snapshot(
    workspace: &Workspace,
    library: &dyn Library,
    view: Owner,
) -> Result<Snapshot> {
    let lockfiles = project_lockfiles(workspace)?;
    if lockfiles
        .iter()
        .flat_map(|(_, lockfile)| &lockfile.entries)
        .any(|locked| !is_guide(locked))
    {
        return Err(unbound());
    }
    Ok(Snapshot {
        org: OrgAssignments::default(),
        personal: None,
        ..library.snapshot(view, None).await?
    })
}

/// Returns the snapshot for a repository that has no library. Only a person's own assignments are
/// taken from theirs.
async fn personal_snapshot(
    library: &dyn Library,
    view: Owner,
    project: Option<&Name>,
) -> Result<Snapshot> {
    let snapshot = match library.snapshot(view, project).await {
        Err(error) if error.kind == ErrorKind::NotFound => library.snapshot(view, None).await?,
        snapshot => snapshot?,
    };
    Ok(Snapshot {
        library_id: NO_LIBRARY.into(),
        org: OrgAssignments::default(),
        ..snapshot
    })
}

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

/// Returns the harnesses to write for, plus `added`. The first of these decides: the settings, the
/// lockfile, the harnesses detected on this machine, the default set.
pub(crate) fn enabled_harnesses(
    workspace: &Workspace,
    settings: &Settings,
    lockfiles: &Lockfiles,
    added: &[String],
) -> Result<Harnesses> {
    let detected =
        || Some(workspace.machine.detected.clone()).filter(|detected| !detected.is_empty());
    let chosen = settings
        .harnesses
        .clone()
        .or_else(|| Some(lockfiles.lock()?.harnesses.clone()))
        .or_else(detected);
    let chosen = chosen.unwrap_or_else(|| workspace.harnesses.default_set().ids());
    workspace.harnesses.select(
        chosen
            .iter()
            .map(Name::as_str)
            .chain(added.iter().map(String::as_str)),
    )
}

/// Fetches the texts that projecting needs, and takes the org's assignments whose content is
/// damaged out of the snapshot.
async fn fetch_texts(
    workspace: &Workspace,
    library: &dyn Library,
    inputs: &mut Inputs,
    options: &SyncOptions,
) -> Result<()> {
    let digests = kinds::texts_to_project(inputs.snapshot.org.rows(), &workspace.harnesses);
    let mut damaged = fetch_available(library, inputs.view, digests, &mut inputs.blobs).await?;
    damaged.extend(&options.damaged);
    if damaged.is_empty() {
        return Ok(());
    }
    let layer = if inputs.user {
        Layer::User
    } else {
        Layer::Shared
    };
    let assignments = inputs
        .snapshot
        .org
        .rows()
        .iter()
        .filter(|assigned| needs_any(assigned, &damaged));
    inputs
        .damaged
        .extend(assignments.map(|assigned| (layer, assigned.key().clone())));
    // A damaged rule whose text is intact in AGENTS.md is read from there, so that it does not
    // block the other rules.
    for (_, lockfile) in inputs.lockfiles.iter() {
        for rule in rules_in_document(workspace, lockfile) {
            damaged.remove(&inputs.blobs.insert(rule.text.into()));
        }
    }
    let assignments = inputs
        .snapshot
        .org
        .rows()
        .iter()
        .filter(|assigned| needs_any(assigned, &damaged));
    inputs
        .set_aside
        .extend(assignments.map(|assigned| assigned.key().clone()));
    inputs
        .snapshot
        .org
        .retain(|assigned| !needs_any(assigned, &damaged));
    Ok(())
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
        self.snapshot
            .personal
            .as_ref()
            .is_some_and(|personal| !personal.rows.is_empty())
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
}

/// Adjusts the shared lockfile in memory for an import or a hand-written AGENTS.md. Returns who
/// owns AGENTS.md, and whether an overlay must leave the committed layer alone.
fn settle_committed(
    lockfiles: &mut Lockfiles,
    facts: &mut RepoFacts,
    options: &SyncOptions,
) -> (Ownership, bool) {
    let Some(on_disk) = lockfiles.by_layer.get_mut(&Layer::Shared) else {
        return (Ownership::HandWritten, false);
    };
    // Flicker manages an imported file from now on, even if this sync no longer wants it at that
    // path.
    for (group, destination, fingerprint) in options.adopted.iter().cloned() {
        // A harness's own document is about to be removed.
        let has_rules = group
            .entry()
            .is_none_or(|key| key.entry_kind().is_ordered());
        if let Some(path) = destination
            .place
            .in_project()
            .filter(|path| has_rules && destination.is_file() && **path != document::path())
        {
            facts.files.remove(path);
        }
        on_disk
            .intent
            .get_or_insert_default()
            .written
            .push(Written {
                group,
                destination,
                fingerprint,
                executable: false,
            });
    }
    on_disk.lockfile.written.retain(|written| {
        written
            .group
            .entry()
            .is_none_or(|key| !options.released.contains(key))
    });
    let adopted = options
        .adopted
        .iter()
        .any(|(_, destination, _)| destination.place == document::path().into());
    let ownership = if adopted {
        Ownership::Ours
    } else {
        ownership(facts, &on_disk.lockfile)
    };
    if ownership == Ownership::HandWritten {
        let real = facts.real(&document::path());
        on_disk.lockfile.written.retain(|written| {
            written
                .destination
                .place
                .in_project()
                .is_none_or(|path| facts.real(path) != real)
        });
    }
    let paths = || {
        on_disk
            .lockfile
            .written
            .iter()
            .filter_map(|written| Some((written, written.destination.place.in_project()?)))
    };
    let committed = || {
        facts.is_tracked(&lock_path())
            || paths()
                .any(|(written, path)| written.destination.is_file() && facts.is_tracked(path))
    };
    let frozen = facts.overlay
        && on_disk.text.is_some()
        && (options.surface == Surface::Runtime || committed());
    if frozen {
        let paths: Vec<_> = paths().map(|(_, path)| facts.real(path)).collect();
        facts.tracked.extend(paths);
    }
    (ownership, frozen)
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

/// Drops the entries that some project or group also has, because a copy in the user's folders
/// would override that assignment. It also drops the kinds that are never written there.
async fn leave_project_entries(
    library: &dyn Library,
    view: Owner,
    snapshot: &mut Snapshot,
    notices: &mut Vec<String>,
) -> Result<()> {
    let is_written = |key: &EntryKey| kinds::of(key).properties().is_in_user_folders;
    let names: BTreeSet<Name> = snapshot
        .rows()
        .filter(|assigned| is_written(assigned.key()))
        .map(|assigned| assigned.key().name.clone())
        .collect();
    let mut left_out: BTreeSet<EntryKey> = BTreeSet::new();
    for names in Vec::from_iter(names).chunks(500) {
        let assignments = library
            .all_assignments(view, &AssignmentQuery::named(names.to_vec()))
            .await?;
        left_out.extend(
            assignments
                .into_iter()
                .filter(|assigned| assigned.reach.project().is_some())
                .map(|assigned| assigned.entry.key),
        );
    }
    let mut indirect = library.fleet().indirect_assignments(view, None).await?;
    indirect.retain(|assignment| assignment.audience != Audience::Everywhere);
    let is_carried = |assigned: &&AssignedVersion| {
        indirect.iter().any(|assignment| {
            assignment.names(&assigned.entry)
                || assignment.carried == Carried::Entry(assigned.key().clone())
        })
    };
    left_out.extend(
        snapshot
            .rows()
            .filter(is_carried)
            .map(|assigned| assigned.key().clone()),
    );
    let named: BTreeSet<&EntryKey> = snapshot
        .rows()
        .map(AssignedVersion::key)
        .filter(|key| is_written(key) && left_out.contains(key))
        .collect();
    if !named.is_empty() {
        notices.push(format!(
            "left out, since a copy here would override their project assignments: {}",
            text::join(named, ", ")
        ));
    }
    let stays = |assigned: &AssignedVersion| {
        is_written(assigned.key()) && !left_out.contains(assigned.key())
    };
    snapshot.org.retain(stays);
    for personal in snapshot.personal.iter_mut() {
        personal.rows.retain(stays);
    }
    Ok(())
}

/// Fails if a lockfile has a kind of entry that this program did not ask the library for. The
/// snapshot omits such entries, so a sync would remove them as no longer assigned.
fn refuse_unknown_kinds(lockfiles: &Lockfiles, kinds: &KindSet) -> Result<()> {
    let mut locked = lockfiles.iter().flat_map(|(_, lockfile)| &lockfile.entries);
    match locked.find(|locked| !kinds.has_kind_of(&locked.key)) {
        Some(LockedEntry { key, .. }) => Err(Error::conflict(format!(
            "{key} is synced here, and this program does not know its kind"
        ))
        .hint("upgrade the program")),
        None => Ok(()),
    }
}
