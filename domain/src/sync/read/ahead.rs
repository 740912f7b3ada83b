//! Reads the project while the library opens and answers.

use super::{Lockfiles, project_lockfiles, read_facts};
use crate::harness::RepoFacts;
use crate::ports::{Ignoring, PendingLook};
use crate::workspace::{Background, Workspace};
use crate::{Error, Result};

/// What can be read of a project without the library.
pub(super) struct ProjectState {
    pub(super) lockfiles: Lockfiles,
    pub(super) facts: RepoFacts,
    pub(super) ignoring: Ignoring,
    /// The files that the lockfiles name.
    pub(super) files: Option<Box<dyn PendingLook>>,
}

/// A read of the project that may still be running.
pub(super) struct ReadAhead(Background<Result<ProjectState>>);

impl ReadAhead {
    pub(super) fn start(workspace: &Workspace) -> Self {
        Self(workspace.in_background(read_project))
    }

    pub(super) fn wait(self) -> Result<ProjectState> {
        self.0
            .wait()
            .ok_or_else(|| Error::failed("reading the project failed"))?
    }
}

fn read_project(workspace: &Workspace) -> Result<ProjectState> {
    let lockfiles = project_lockfiles(workspace)?;
    let (facts, ignoring) = read_facts(workspace, &lockfiles);
    let written = lockfiles.iter().flat_map(|(_, lockfile)| &lockfile.written);
    let paths = written
        .filter(|written| written.destination.is_file())
        .map(|written| written.destination.place.clone());
    let files = workspace.tree.look_ahead(paths.collect());
    Ok(ProjectState {
        lockfiles,
        facts,
        ignoring,
        files,
    })
}
