//! Imports the agent config that a repository already has. This is the only way in which Flicker
//! takes over a user's file.

mod adopt;

mod rebind;
mod rules;

mod targets;
mod unmanaged;

use std::collections::BTreeSet;

use crate::harness::{FilePath, Harnesses, RepoFacts};
use crate::library::{Applied, Assign, Change, Effect, Identity, Library, Publish};
use crate::lint::record_citations;
use crate::lockfile::Lockfile;
use crate::model::{EntryKey, Name, Owner, Reach, Target, Terms};
use crate::ports::Area;
use crate::projection::LockedEntry;
use crate::sync::{
    Lockfiles, SyncOptions, Synced, enabled_harnesses, is_guide, opened, other_library,
    project_lockfiles, read_facts, sync_locked,
};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, kinds, text};

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ImportOptions {
    /// Also adopts skills, MCP servers and subagents.
    pub all: bool,
    /// Rebuilds the entries of a lock that names another library.
    pub rebind: bool,
    pub dry_run: bool,
}

/// The outcome of an import.
#[derive(Default)]
#[non_exhaustive]
pub struct Imported {
    /// What goes into the library, and where it was found.
    pub adoptions: Vec<(EntryKey, Vec<FilePath>)>,
    /// The rules whose sections were removed.
    pub removals: Vec<EntryKey>,
    /// What stays as it is, unmanaged, and why.
    pub left: Vec<String>,
    pub notices: Vec<String>,
    /// The library's answer to the changes. It is `None` for a dry run.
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
    changes: Vec<Change>,
    /// The harnesses that a sync writes for, before any is added.
    enabled: Harnesses,
    /// Whether `flicker.toml` lists the harnesses, in which case the import may not add any.
    are_harnesses_fixed: bool,
    /// The options for the sync that follows the import.
    sync: SyncOptions,
    report: Imported,
}

/// Publishes AGENTS.md, or the edits made to it, and syncs. A refusal changes nothing.
pub(crate) async fn import(
    workspace: &Workspace,
    library: &dyn Library,
    options: ImportOptions,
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
    let Identity {
        org, library_id, ..
    } = library.whoami(Owner::Org).await?;
    let foreign = lockfiles
        .lock()
        .filter(|lock| lock.library_id != library_id);
    if !options.rebind
        && let Some(lock) = foreign
    {
        return Err(other_library(&lock.library_id));
    }
    let (facts, _) = read_facts(workspace, &lockfiles);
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
        enabled: enabled_harnesses(workspace, &settings, &lockfiles, &[])?,
        are_harnesses_fixed: settings.harnesses.is_some(),
        sync: SyncOptions {
            dry_run: options.dry_run,
            rebind: foreign.is_some(),
            ..SyncOptions::default()
        },
        report: Imported::default(),
    };
    match foreign {
        Some(lock) => importer.rebuild_rules(lock).await?,
        None => importer.take_document().await?,
    }
    if options.all || foreign.is_some() {
        importer.take_the_rest().await?;
    }
    if options.all {
        importer.name_unmanaged();
    }
    importer.carry_out().await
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
        self.changes
            .insert(0, Change::AddProject(self.project.clone()));
        let rebuilt: BTreeSet<&EntryKey> =
            self.report.adoptions.iter().map(|(key, _)| key).collect();
        let locked = self
            .foreign
            .into_iter()
            .flat_map(|lock| &lock.entries)
            .filter(|locked| !is_guide(locked));
        self.sync.released = locked
            .map(|locked| &locked.key)
            .filter(|key| !rebuilt.contains(key))
            .cloned()
            .collect();

        let library = opened(self.library);
        if self.options.dry_run {
            self.sync.pending = self.changes;
            return Ok(Imported {
                dry_run: Some(sync_locked(workspace, library, &self.sync).await?),
                ..self.report
            });
        }
        let mut applied = self.library.apply(Owner::Org, self.changes).await?;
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
