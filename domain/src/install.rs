//! Publishing what was read from a source, assigning it, and syncing.

use crate::advice::Check;
use crate::library::{Applied, Change, Effect, Library, NewAssignment};
use crate::lint::review;
use crate::model::Owner;
use crate::sources::Collected;
use crate::sync::{SyncOptions, Synced, opened};
use crate::workspace::Workspace;
use crate::{Result, sync, text};

/// What to do with the entries that were read from a source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InstallOptions {
    pub owner: Owner,
    /// How to assign each entry. `None` only publishes.
    pub assign: Option<NewAssignment>,
    /// How to sync afterwards. `None` does not.
    pub sync: Option<SyncOptions>,
    pub lint_off: Vec<Check>,
    /// Seconds since the Unix epoch.
    pub now: i64,
}

#[non_exhaustive]
pub struct Installed {
    pub applied: Applied,
    /// What was left out of the entries, and what lint found in them.
    pub warnings: Vec<String>,
    /// `None` if no sync was asked for, if the library has not applied the changes, or if they are
    /// another project's.
    pub synced: Option<Result<Synced>>,
}

impl InstallOptions {
    pub fn new(owner: Owner, now: i64) -> Self {
        Self {
            owner,
            assign: None,
            sync: None,
            lint_off: Vec::new(),
            now,
        }
    }
}

pub(crate) async fn install(
    workspace: &Workspace,
    library: &dyn Library,
    entries: Vec<Collected>,
    options: &InstallOptions,
) -> Result<Installed> {
    let (mut changes, mut warnings) = (Vec::new(), Vec::new());
    for Collected {
        mut publish,
        left_out,
    } in entries
    {
        let key = publish.key.clone();
        if !left_out.is_empty() {
            warnings.push(format!(
                "{key}: left out what git ignores, and any .env file: {}",
                text::some_of(&left_out)
            ));
        }
        for warning in review(workspace, &mut publish, &options.lint_off, options.now)? {
            warnings.push(format!("{key}: {warning}"));
        }
        changes.push(Change::Publish(publish));
        if let Some(assign) = &options.assign {
            changes.push(Change::Assign(assign.of(&key)));
        }
    }
    let applied = library.apply(options.owner, changes).await?;

    let mut synced = None;
    if let Some(sync_options) = &options.sync
        && applied.effect == Effect::Applied
        && is_for_this_folder(workspace)?
    {
        synced = Some(sync::sync(workspace, opened(library), sync_options).await);
    }
    Ok(Installed {
        applied,
        warnings,
        synced,
    })
}

/// Whether the project that a command is for is the folder's own. Another project's config does not
/// belong in it.
fn is_for_this_folder(workspace: &Workspace) -> Result<bool> {
    let own = workspace.settings()?.project;
    let meant = workspace.bound_project()?;
    Ok(meant.is_some() && (own.is_none() || own == meant))
}
