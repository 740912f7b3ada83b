//! Publishes entries that were read from a source, assigns them and syncs.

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
    /// How to sync afterwards. `None` skips the sync.
    pub sync: Option<SyncOptions>,
    /// The lint checks to skip.
    pub lint_off: Vec<Check>,
    /// The current time, in seconds since the Unix epoch.
    pub now: i64,
}

/// The outcome of an install.
#[non_exhaustive]
pub struct Installed {
    pub applied: Applied,
    /// What was left out of the entries, and what lint found in them.
    pub warnings: Vec<String>,
    /// The result of the sync. It is `None` if no sync was asked for, if the library has not
    /// applied the changes yet, or if they are for a project other than this folder's.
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

/// Lints the entries, publishes and assigns them in one batch, and syncs if the options say so.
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

/// Whether the command's project may be synced into this folder. It may not if `flicker.toml` names
/// a different project.
fn is_for_this_folder(workspace: &Workspace) -> Result<bool> {
    let configured = workspace.settings()?.project;
    let requested = workspace.bound_project()?;
    Ok(requested.is_some() && (configured.is_none() || configured == requested))
}
