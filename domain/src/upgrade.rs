//! Makes a project follow its lock, and moves that lock.

use crate::library::Library;
use crate::lockfile::Lockfile;
use crate::model::{EntryId, Name, Owner, Selector};
use crate::ports::Area;
use crate::sync::{
    Layer, SyncOptions, Synced, Upgrade, enabled_harnesses, opened, project_lockfiles,
    refuse_other_library,
};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, sync};

/// Binds the folder to a project that follows its lock. Returns whether that changed anything.
pub(crate) async fn follow_lock(
    workspace: &Workspace,
    library: &dyn Library,
    project: &Name,
) -> Result<bool> {
    let library_id = library.whoami(Owner::Org).await?.library_id;
    let _guard = workspace.tree.lock(Area::Project, true)?;
    let changes = [
        ("project", Some(project.as_str().into())),
        ("follow", Some("lock".into())),
    ];
    let (settings, file) = workspace.settings_after(&changes)?;
    if settings.has_no_library {
        return Err(Error::conflict(
            "flicker.toml says that there is no library, so there is nothing for a lock to pin",
        )
        .hint("remove `library` from flicker.toml, then run the command again"));
    }
    let lockfiles = project_lockfiles(workspace)?;
    let mut updates = Vec::new();

    // The first release ignores `follow`, and would move a lock that it can read.
    let shared = &lockfiles.by_layer[&Layer::Shared];
    if !settings.overlay && !shared.lockfile.needs_format_2 {
        let lock = match shared.text {
            Some(_) => shared.lockfile.clone(),
            None => Lockfile {
                library_id: library_id.clone(),
                harnesses: enabled_harnesses(workspace, &settings, &lockfiles, &[])?.ids(),
                ..Lockfile::default()
            },
        };
        lock.refuse_merged()?;
        refuse_other_library(&lock, &library_id)?;
        let text = Lockfile {
            needs_format_2: true,
            ..lock
        }
        .to_string();
        updates.push(workspace.text_update(&shared.path, text, shared.found)?);
    }
    updates.extend(workspace.settings_update(&file, &changes)?);
    workspace.tree.update(&updates)?;
    workspace.tree.tidy()?;
    Ok(!updates.is_empty())
}

/// Takes up what applies now, or just the named entries, and syncs.
pub(crate) async fn upgrade(
    workspace: &Workspace,
    library: &dyn Library,
    names: &[Selector],
    options: &SyncOptions,
) -> Result<Synced> {
    let project = workspace.project()?;
    let settings = workspace.settings()?;
    if settings.has_no_library {
        return Err(Error::conflict(
            "this repository has no library, so there is nothing to upgrade from",
        )
        .remedy(NextStep::Sync));
    }
    if !settings.follows_lock {
        return Err(Error::conflict(format!(
            "{project} follows the library, so every sync takes up what applies now"
        ))
        .remedy(NextStep::Sync)
        .remedy(
            NextStep::FollowLock
                .on(&project)
                .lead("to make upgrades deliberate, "),
        ));
    }
    let upgrade = if names.is_empty() {
        Upgrade::All
    } else {
        refuse_unknown(workspace, library, names).await?;
        Upgrade::Entries {
            names: names.to_vec(),
            order: Vec::new(),
        }
    };
    let options = SyncOptions {
        upgrade,
        offline: false,
        ..options.clone()
    };
    sync::sync(workspace, opened(library), &options).await
}

/// Fails unless each name is that of one entry, in the lock or in the library, which remembers
/// deleted ones too.
async fn refuse_unknown(
    workspace: &Workspace,
    library: &dyn Library,
    names: &[Selector],
) -> Result<()> {
    let lockfiles = project_lockfiles(workspace)?;
    let bare: Vec<Name> = names.iter().map(|name| name.name.clone()).collect();
    let mut keys: Vec<_> = lockfiles
        .lock()
        .iter()
        .flat_map(|lock| &lock.assignments)
        .map(|locked| locked.key.clone())
        .collect();
    keys.extend(
        library
            .histories(Owner::Org, names)
            .await?
            .into_iter()
            .map(|history| history.entry.id.key),
    );
    keys.extend(
        library
            .mandates(Owner::Org, &bare)
            .await?
            .entries
            .into_iter()
            .map(|mandates| mandates.key),
    );
    let ids: Vec<_> = keys
        .into_iter()
        .map(|key| EntryId {
            owner: Owner::Org,
            key,
        })
        .collect();
    for name in names {
        name.pick(&ids, |id| *id)?;
    }
    Ok(())
}
