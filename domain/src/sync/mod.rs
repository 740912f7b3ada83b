//! Bringing a project's files in line with the library, in five steps. Only the last one writes.
//!
//! | Step | Takes | Gives |
//! |---|---|---|
//! | [`read`] | the library, the settings, the lockfiles and git | [`Inputs`] |
//! | [`resolve`] | the assignments in those | [`Resolved`]: what each harness should get |
//! | [`project`] | that, and the projectors | [`Layers`]: the files and keys that are wanted |
//! | [`plan`] | those, the lockfiles and the disk | [`Planned`]: the steps and the conflicts |
//! | [`apply`] | the [`Survey`] of all this | the writes, and the list of them |

mod apply;
mod approval;
mod follow;
mod ignored;
mod notices;
mod offline;
mod options;
mod plan;
mod project;
mod read;
mod resolve;
mod survey;

use crate::harness::FilePath;
use crate::library::Library;
use crate::ports::Area;
use crate::workspace::Workspace;
use crate::{ErrorKind, Result};
use apply::Progress;
use ignored::IgnoredWarning;

pub(crate) use apply::readable_value;
pub(crate) use apply::source_updates;
pub use apply::{FileAction, FileChange};
pub(crate) use apply::{backup_updates, bytes_of, copy_of};
pub use follow::{EntryUpgrade, LockFinding, LockFindingKind, UpgradeAction};
pub(crate) use follow::{RuleFinder, Upgrade};
pub(crate) use ignored::ignored_shared_paths;
pub(crate) use offline::{check_offline, check_surveyed};
pub use options::SyncOptions;
pub use plan::{Cause, Conflict, Drift, Layer, Plan, Step};
pub(crate) use plan::{found_value, is_bare, look_at_config, scaffolds_of, unmade_link};
pub(crate) use project::{personal_layer, shared_layer};
pub use read::{GUIDE_SKILL, other_library};
pub(crate) use read::{
    Inputs, Lockfiles, REPAIR, damaged_message, enabled_harnesses, fetch_available, fetch_missing,
    is_guide, locked_library_id, needs_any, ownership, project_lockfiles, read_facts,
    tracked_local_files,
};
pub(crate) use read::{no_lock, refuse_other_library};
pub(crate) use resolve::resolve;
pub use survey::{Applying, Survey};

/// How many attempts a sync makes while other programs keep changing its files.
const MOST_ATTEMPTS: usize = 30;

/// The outcome of a sync.
pub struct Synced {
    /// The plan, and the state of the project before the sync.
    pub survey: Survey,
    /// Where the bytes that exist nowhere else are saved, such as edits that were overwritten.
    pub backups: Vec<FilePath>,
}

/// Works out what a sync would do, and writes nothing. The project is read while `library` opens.
pub(crate) async fn survey<'a>(
    workspace: &Workspace,
    library: impl Future<Output = Result<&'a dyn Library>>,
    options: &SyncOptions,
) -> Result<Survey> {
    let _guard = workspace.tree.lock(area_of(options), false)?;
    let (library, inputs) = read::read(workspace, library, options).await?;
    make_survey(workspace, library, inputs, options).await
}

/// Applies all that is not in conflict. The project is read while `library` opens.
pub(crate) async fn sync<'a>(
    workspace: &Workspace,
    library: impl Future<Output = Result<&'a dyn Library>>,
    options: &SyncOptions,
) -> Result<Synced> {
    let _guard = workspace.tree.lock(area_of(options), !options.dry_run)?;
    sync_locked(workspace, library, options).await
}

/// Like [`sync`], for a caller that already holds the project's lock.
pub(crate) async fn sync_locked<'a>(
    workspace: &Workspace,
    library: impl Future<Output = Result<&'a dyn Library>>,
    options: &SyncOptions,
) -> Result<Synced> {
    let mut options = options.clone();
    let (library, mut inputs) = read::read(workspace, library, &options).await?;
    // Every project's personal layer shares the harnesses' user config.
    let needs_home = !options.user && inputs.may_touch_home();
    let _home_guard = if needs_home {
        Some(workspace.tree.lock(Area::Home, !options.dry_run)?)
    } else {
        None
    };

    let mut progress = Progress::default();
    let mut attempts = 0;
    // A sync starts over for one of two reasons, and each is bounded. Another program changed a
    // file, which may happen `MOST_ATTEMPTS` times. Or it found more damaged content, and the set
    // of that only grows.
    loop {
        attempts += 1;
        let mut survey = make_survey(workspace, library, inputs, &options).await?;
        let ignored = IgnoredWarning::start(workspace, &survey);
        let damaged = apply::fetch_content(library, &mut survey).await?;
        if damaged.is_subset(&options.damaged) {
            match apply::apply(workspace, library, &survey, &options, &mut progress).await {
                Ok(()) => {
                    survey.notices.extend(ignored.finish(workspace));
                    return Ok(progress.finish(workspace, survey));
                }
                Err(error) if error.kind == ErrorKind::Busy && attempts < MOST_ATTEMPTS => {}
                Err(error) => return Err(error),
            }
        }
        options.damaged.extend(damaged);
        (_, inputs) = read::read(workspace, opened(library), &options).await?;
    }
}

/// Wraps a library that is already open, for the functions that take one which is still opening.
pub(crate) async fn opened(library: &dyn Library) -> Result<&dyn Library> {
    Ok(library)
}

async fn make_survey(
    workspace: &Workspace,
    library: &dyn Library,
    mut inputs: Inputs,
    options: &SyncOptions,
) -> Result<Survey> {
    let files_read_ahead = inputs.files_read_ahead.take();
    let resolved = resolve::resolve(&inputs.snapshot, &inputs.known, inputs.surface);
    let layers = project::project(&inputs, &resolved)?;
    let planned = plan::plan(
        workspace,
        library,
        &inputs,
        &layers,
        files_read_ahead,
        options,
    )
    .await?;
    let unapproved =
        approval::unapproved_servers(workspace, &inputs, resolved.org.entries(), &planned.plan);
    Ok(Survey {
        unapproved,
        ..Survey::new(workspace, inputs, &layers, planned, options)
    })
}

fn area_of(options: &SyncOptions) -> Area {
    if options.user {
        Area::Home
    } else {
        Area::Project
    }
}
