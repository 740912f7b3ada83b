//! Imports the agent config that a repository already has. This is the only way in which Flicker
//! takes over a user's file.

mod adopt;
mod edited;
mod in_repo;
mod nested;
mod rebind;
mod rules;
mod sections;
mod targets;
mod unmanaged;

use std::collections::BTreeSet;

use crate::harness::{FilePath, Harnesses, RepoFacts};
use crate::in_repo::{OwnEntries, OwnEntry, PendingFiles, SourceEdits, source_folder};
use crate::kinds::copies::COMMITTED;
use crate::library::{
    Applied, Assign, Change, Effect, Identity, Library, NO_LIBRARY, NoLibrary, Publish, Subject,
    Unassign,
};
use crate::lint::record_citations;
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, EntryKind, Name, Owner, Reach, RelPath, Selector, Target, Terms};
use crate::ports::Area;
use crate::projection::LockedEntry;
use crate::sync::{
    Lockfiles, SyncOptions, Synced, Upgrade, enabled_harnesses, no_lock, opened, project_lockfiles,
    read_facts, refuse_other_library, sync_locked,
};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, document, kinds, text};

/// The note of each version that an import publishes.
const NOTE: &str = "Imported";

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Also adopts every other kind of entry.
    pub all: bool,
    /// Rebuilds the entries of a lock that names another library.
    pub rebind: bool,
    pub dry_run: bool,
    /// Puts new entries among the repository's sources, and not in the library.
    pub in_repo: bool,
    /// Uses no library, so that only the repository's own entries can change.
    pub offline: bool,
}

/// The outcome of an import.
#[derive(Default)]
#[non_exhaustive]
pub struct Imported {
    /// What goes into the library, and where it was found.
    pub adoptions: Vec<(EntryKey, Vec<FilePath>)>,
    /// The rules whose sections were removed.
    pub removals: Vec<EntryKey>,
    /// Those of the entries above that are the repository's own.
    pub in_repo: BTreeSet<EntryKey>,
    /// What stays as it is, unmanaged, and why.
    pub left: Vec<String>,
    pub notices: Vec<String>,
    /// The library's answer to the changes. It is `None` for a dry run, or if only sources change.
    pub applied: Option<Applied>,
    /// The sync that followed. It is `None` for a dry run, or if the changes were not applied.
    pub synced: Option<Synced>,
    /// For a dry run, the sync that would follow.
    pub dry_run: Option<Synced>,
}

/// Collects the changes of one import before any of them is made.
struct Importer<'a> {
    workspace: &'a Workspace,
    library: &'a dyn Library,
    options: ImportOptions,
    org: Name,
    project: Name,
    lockfiles: &'a Lockfiles,
    facts: &'a RepoFacts,
    /// The lock of another library, whose entries are being rebuilt.
    foreign: Option<&'a Lockfile>,
    /// The changes, as if all were for the library. Those of the entries in `report.in_repo` become
    /// edits of the sources.
    changes: Vec<Change>,
    own: &'a OwnEntries,
    source_edits: SourceEdits<'a>,
    /// Whether there is no library to ask.
    is_detached: bool,
    /// The harnesses that a sync writes for, before any is added.
    enabled: Harnesses,
    /// Whether `flicker.toml` lists the harnesses, in which case the import may not add any.
    are_harnesses_fixed: bool,
    /// The text of AGENTS.md, if Flicker manages that once the import is done.
    document: Option<String>,
    /// The options for the sync that follows the import.
    sync: SyncOptions,
    report: Imported,
}

/// Publishes AGENTS.md, or the edits made to it, and syncs. A refusal changes nothing.
pub(crate) async fn import(
    workspace: &Workspace,
    library: &dyn Library,
    mut options: ImportOptions,
) -> Result<Imported> {
    let _guard = workspace.tree.lock(Area::Project, !options.dry_run)?;
    let project = workspace.project()?;
    let settings = workspace.settings()?;
    if settings.overlay {
        return Err(
            Error::conflict("an overlay changes no tracked file, so it cannot adopt one")
                .remedy(NextStep::EndOverlay.tail(" first"))
                .remedy(
                    NextStep::PublishFile
                        .on("rule/NAME")
                        .with("FILE")
                        .lead("or "),
                ),
        );
    }
    let lockfiles = project_lockfiles(workspace)?;
    options.in_repo |= settings.has_no_library;
    let is_detached = options.offline || settings.has_no_library;
    let library = if is_detached {
        NoLibrary::get()
    } else {
        library
    };
    let (org, library_id) = match lockfiles.lock() {
        _ if settings.has_no_library => (project.clone(), NO_LIBRARY.to_owned()),
        Some(lock) if options.offline => (project.clone(), lock.library_id.clone()),
        None if options.offline => return Err(no_lock()),
        _ => {
            let Identity {
                org, library_id, ..
            } = library.whoami(Owner::Org).await?;
            (org, library_id)
        }
    };
    let mut foreign = None;
    if let Some(lock) = lockfiles.lock()
        && let Err(refusal) = refuse_other_library(lock, &library_id)
    {
        if !options.rebind {
            return Err(refusal);
        }
        foreign = Some(lock);
    }
    let own = OwnEntries::read(workspace, &settings, &project, &PendingFiles::new())?;
    let (facts, _) = read_facts(workspace, &lockfiles);
    if lockfiles.lock().is_none() {
        refuse_ejected_sources(workspace, &own, &facts)?;
    }
    let mut importer = Importer {
        workspace,
        library,
        options,
        org,
        project,
        lockfiles: &lockfiles,
        facts: &facts,
        foreign,
        changes: Vec::new(),
        own: &own,
        source_edits: SourceEdits::new(&own),
        is_detached,
        enabled: enabled_harnesses(workspace, &settings, &lockfiles, &[])?,
        are_harnesses_fixed: settings.harnesses.is_some(),
        sync: SyncOptions {
            dry_run: options.dry_run,
            rebind: foreign.is_some(),
            offline: options.offline,
            ..SyncOptions::default()
        },
        document: None,
        report: Imported::default(),
    };
    match foreign {
        Some(lock) => importer.rebuild_rules(lock).await?,
        None => {
            importer.take_edited_output().await?;
            importer.take_nested_documents()?;
            importer.take_document().await?;
        }
    }
    if options.all || foreign.is_some() {
        importer.take_the_rest().await?;
    }
    if options.all {
        importer.name_unmanaged();
    }
    importer.carry_out().await
}

/// An eject leaves the sources, and also what they gave, which is the user's to edit from then on.
/// To adopt that beside the sources would give the harnesses everything twice.
fn refuse_ejected_sources(
    workspace: &Workspace,
    own: &OwnEntries,
    facts: &RepoFacts,
) -> Result<()> {
    let document = facts
        .text(document::path().as_str())
        .filter(|text| !document::is_generated(text));
    let document = text::with_lf(document.unwrap_or_default());
    let is_in_document = |entry: &OwnEntry| {
        let rule = own.blobs.text_of(&entry.assigned).unwrap_or_default();
        entry.source.key.is(EntryKind::RULE) && document.contains(text::with_lf(rule).trim())
    };
    let has_copies = workspace.tree.exists(&RelPath::fixed(COMMITTED).into());
    if own.entries.is_empty() || !(has_copies || own.entries.iter().any(is_in_document)) {
        return Ok(());
    }
    let sources = source_folder();
    Err(Error::conflict(format!(
        "the config here already holds what {sources} gives, as after an eject, so nothing was \
         changed"
    ))
    .hint("to come back, revert the commit that removed flicker.lock")
    .hint(format!(
        "to start afresh, delete {sources}, run the command again and review what it adopts"
    )))
}

impl Importer<'_> {
    /// Applies the collected changes to the library and syncs. A dry run only previews both.
    async fn carry_out(mut self) -> Result<Imported> {
        let workspace = self.workspace;
        for change in &mut self.changes {
            if let Change::Publish(publish) = change {
                record_citations(workspace, publish);
            }
        }
        self.move_changes_to_sources()?;
        self.sync.upgrade = self.touched();
        let rebuilt: BTreeSet<&EntryKey> =
            self.report.adoptions.iter().map(|(key, _)| key).collect();
        let locked = self
            .foreign
            .into_iter()
            .flat_map(|lock| &lock.entries)
            .filter(|locked| locked.version > 0);
        self.sync.released = locked
            .map(|locked| &locked.key)
            .filter(|key| !rebuilt.contains(key))
            .cloned()
            .collect();

        let library = opened(self.library);
        // Someone who may only read the library can still change the repository's own entries.
        let needs_library = !self.is_detached
            && (self.sync.sources.is_empty()
                || !self.changes.is_empty()
                || !self
                    .library
                    .projects(Owner::Org)
                    .await?
                    .contains(&self.project));
        if needs_library {
            self.changes
                .insert(0, Change::AddProject(self.project.clone()));
        }
        if self.options.dry_run {
            self.sync.pending = self.changes;
            return Ok(Imported {
                dry_run: Some(sync_locked(workspace, library, &self.sync).await?),
                ..self.report
            });
        }
        if !needs_library {
            return Ok(Imported {
                synced: Some(sync_locked(workspace, library, &self.sync).await?),
                ..self.report
            });
        }
        let mut applied = self
            .library
            .apply(Owner::Org, self.changes)
            .await?
            .without_lint();
        applied.outcomes.retain(|outcome| outcome.changed);
        for outcome in &mut applied.outcomes {
            // The notices already include these warnings, each with the name of its file.
            outcome.warnings.retain(|warning| {
                !self
                    .report
                    .notices
                    .iter()
                    .any(|notice| notice.ends_with(warning))
            });
        }
        let effect = applied.effect;
        self.report.applied = Some(applied);
        if effect != Effect::Applied {
            return Ok(self.report);
        }
        Ok(Imported {
            synced: Some(sync_locked(workspace, library, &self.sync).await?),
            ..self.report
        })
    }

    /// What a project that follows its lock takes up: just what the import changes in the library.
    fn touched(&self) -> Upgrade {
        let (mut names, mut order) = (Vec::new(), Vec::new());
        for change in &self.changes {
            match change {
                Change::Publish(publish) => names.push(Selector::from(&publish.key)),
                Change::Unassign(Unassign {
                    subject: Subject::Entry(name),
                    ..
                }) => names.push(name.clone()),
                Change::Arrange { rules, .. } => order.clone_from(rules),
                _ => {}
            }
        }
        Upgrade::Entries { names, order }
    }

    fn reach(&self) -> Reach {
        Reach::Project(self.project.clone())
    }

    /// Publishes an entry and assigns it here, to the same harnesses as before if another library's
    /// lock names it.
    fn take(&mut self, publish: Publish, paths: Vec<FilePath>) {
        let locked = self.locked(&publish.key);
        let harnesses: BTreeSet<Name> = locked
            .iter()
            .flat_map(|locked| &locked.harnesses)
            .cloned()
            .collect();
        let targeted = self
            .foreign
            .is_some_and(|lock| !harnesses.is_empty() && harnesses.len() < lock.harnesses.len());
        self.take_for(targeted.then_some(harnesses), publish, paths);
    }

    /// Publishes an entry and assigns it to the given harnesses, or to all of them if that is
    /// `None`.
    fn take_for(
        &mut self,
        harnesses: Option<BTreeSet<Name>>,
        publish: Publish,
        paths: Vec<FilePath>,
    ) {
        let key = publish.key.clone();
        if self.options.in_repo {
            self.report.in_repo.insert(key.clone());
        }
        let warnings = kinds::prepare(&key, &publish.files)
            .map(|prepared| prepared.warnings)
            .unwrap_or_default();
        let source = text::join(&paths, " and ");
        self.report.notices.extend(
            warnings
                .iter()
                .map(|warning| format!("{key} in {source}: {warning}")),
        );
        self.changes.push(Change::Publish(publish));

        let is_enforced = self.locked(&key).iter().any(|locked| locked.enforced);
        let terms = is_enforced.then(|| Terms {
            enforced: true,
            ..Terms::default()
        });
        let targets = match harnesses {
            Some(harnesses) => harnesses.into_iter().map(Some).collect(),
            None => vec![None],
        };
        for harness in targets {
            let target = Target {
                harness,
                surface: None,
            };
            self.changes.push(Change::Assign(Assign {
                target,
                terms,
                ..Assign::new(&key, self.reach())
            }));
        }
        self.report.adoptions.push((key, paths));
    }

    /// Returns the entry's lines in the other library's lockfile, if this import is a rebind.
    fn locked(&self, key: &EntryKey) -> Vec<&LockedEntry> {
        self.foreign
            .into_iter()
            .flat_map(|lock| &lock.entries)
            .filter(|locked| locked.key == *key)
            .collect()
    }
}
