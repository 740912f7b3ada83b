//! Linting with a project at hand, whose settings and files count too.

use super::lint;
use crate::advice::{Check, Subject, Warning};
use crate::harness::FilePath;
use crate::library::Publish;
use crate::workspace::{Workspace, local_folder};
use crate::{Error, Result, advice, parse_word};

/// Records what the citations point at, forgets a source that cannot be read again, and returns
/// lint's warnings. `now` is in seconds since the Unix epoch.
pub(crate) fn review(
    workspace: &Workspace,
    publish: &mut Publish,
    off: &[Check],
    now: i64,
) -> Result<Vec<Warning>> {
    // Standard input is gone once it is read, and a sync rewrites its own copies.
    let is_lasting = |path: &str| {
        path.starts_with('/') && !path.starts_with("/dev/") && !is_projected(workspace, path)
    };
    publish.source.take_if(|source| {
        source
            .address
            .strip_prefix("path:")
            .is_some_and(|path| !is_lasting(path))
    });
    record_citations(workspace, publish);
    lint_in_project(
        workspace,
        Subject::of_entry(&publish.key, &publish.files, &workspace.harnesses, now),
        off,
    )
}

/// Runs the checks that neither `off` nor `flicker.toml` switches off. Citations are checked
/// against this checkout.
pub(crate) fn lint_in_project(
    workspace: &Workspace,
    subject: Subject<'_>,
    off: &[Check],
) -> Result<Vec<Warning>> {
    let off_in_settings = workspace.settings()?.lint_off.into_iter().map(|name| {
        parse_word("lint check", &name)
            .map_err(|error| Error::invalid(error.message).about("flicker.toml"))
    });
    let off = off_in_settings
        .chain(off.iter().copied().map(Ok))
        .collect::<Result<Vec<_>>>()?;
    Ok(lint(
        &Subject {
            cited: Some(&|path| workspace.cited_text(path)),
            ..subject
        },
        &off,
    ))
}

pub(crate) fn record_citations(workspace: &Workspace, publish: &mut Publish) {
    publish.citations = advice::citations_of(&publish.files, &|path| workspace.cited_text(path));
}

/// Whether an absolute path lies in a folder that a sync writes.
fn is_projected(workspace: &Workspace, path: &str) -> bool {
    let homes = &workspace.machine.homes;
    let file_path = FilePath::User(path.into());
    let folders = workspace
        .harnesses
        .iter()
        .flat_map(|harness| harness.written_addresses());
    let mut folders = folders
        .map(|folder| homes.place(&folder))
        .chain([local_folder().into()]);
    folders.any(|folder| {
        file_path
            .below(&FilePath::User(homes.absolute(&folder).into()))
            .is_some()
    })
}
