//! The use cases on many projects' repositories: seeing what they hold, and upgrading them.

mod notes;
mod ports;
mod pull_request;
mod rollout;
mod scan;

pub use ports::{
    CheckedOut, Commit, CommitFiles, Forge, PullRequest, PullRequestState, RemoteRequest, Remotes,
    ScratchClone, Staged,
};
pub use rollout::{Rollout, RolloutOptions, RolloutOutcome, RolloutRow, roll_out};
pub use scan::{Reported, Scanned, report, report_paths, scan};
