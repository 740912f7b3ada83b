//! What the fleet's use cases need of git and of the forges.

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::Result;
use crate::checkout::Checkout;
use crate::model::RelPath;

/// The projects' repositories, reached with the user's own git. Nothing in one is ever run.
pub trait Remotes: Send + Sync {
    /// Reads files from the default branch of each remote, in parallel. The answers are in order.
    /// It fails as a whole only if it is interrupted.
    fn read(&self, requests: &[RemoteRequest]) -> Result<Vec<Result<CommitFiles>>>;

    /// Checks the default branch out in a temporary folder, to make a commit for `branch`.
    fn scratch_clone(&self, remote: &str, branch: &str) -> Result<Box<dyn ScratchClone + '_>>;

    fn forge(&self, remote: &str) -> Result<Box<dyn Forge + '_>>;
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RemoteRequest {
    pub remote: String,
    pub paths: Vec<RelPath>,
    /// A branch to look for.
    pub branch: Option<String>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Commit {
    pub id: String,
    pub tree: String,
    /// The committer's time, in seconds since the Unix epoch.
    pub at: i64,
    /// Its parents, and any earlier commits that are at hand.
    pub ancestors: Vec<String>,
    pub message: String,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CommitFiles {
    pub commit: Commit,
    /// Those of the files that were asked for and exist.
    pub files: BTreeMap<RelPath, Bytes>,
    /// Whether the branch that was asked for exists.
    pub has_branch: bool,
}

/// The commit that a working copy is at.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckedOut {
    /// The paths start at the project's folder.
    pub files: CommitFiles,
    /// Why it is not a commit of the remote's default branch, if it is not.
    pub off_default: Option<String>,
}

/// A temporary clone, which is removed when this is dropped.
pub trait ScratchClone: Send {
    fn default_branch(&self) -> &str;

    /// The commits of the branch that the default branch lacks, newest first.
    fn unmerged(&self) -> &[Commit];

    /// A project in it, as a machine without any personal config would see it.
    fn checkout(&self, folder: Option<&RelPath>) -> Result<Checkout>;

    /// Adds all changes to the next commit.
    fn stage(&self) -> Result<Staged>;

    /// Undoes the changes that are not staged.
    fn discard(&self) -> Result<()>;

    /// Commits what is staged, and makes that the remote's branch. It fails if the branch has moved
    /// since the clone was made.
    fn push(&self, message: &str) -> Result<()>;

    /// Deletes the remote's branch, unless it has moved since the clone was made.
    fn delete_branch(&self) -> Result<()>;
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Staged {
    pub tree: String,
    /// Names each changed file with its old and its new content. It is empty if nothing is staged.
    pub changes: String,
}

/// The pull requests of one repository.
pub trait Forge: Send {
    /// All that were ever made from this branch of the repository itself.
    fn pull_requests(&self, branch: &str) -> Result<Vec<PullRequest>>;

    /// Returns the address of its page.
    fn open(&self, branch: &str, base: &str, title: &str, body: &str) -> Result<String>;

    /// Gives it this title and body and, if its state says so, closes it.
    fn update(&self, pull_request: &PullRequest) -> Result<()>;
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PullRequest {
    pub number: u64,
    pub url: String,
    pub state: PullRequestState,
    pub title: String,
    pub body: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PullRequestState {
    #[default]
    Open,
    Merged,
    /// Closed without a merge.
    Closed,
}
