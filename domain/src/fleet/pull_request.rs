//! Keeps one pull request in step with a rollout's branch.

use super::notes::Notes;
use super::{Forge, PullRequest, PullRequestState};
use crate::Result;

/// The body of one that a rollout closes. It has no marker, so it is not taken for one that a
/// person has declined.
const NOTHING_LEFT: &str = "The default branch needs none of this any more.\n";

/// The pull requests that were ever made from a branch.
pub(super) struct PullRequests<'a> {
    forge: Box<dyn Forge + 'a>,
    branch: &'a str,
    all: Vec<PullRequest>,
}

impl<'a> PullRequests<'a> {
    pub(super) fn fetch(forge: Box<dyn Forge + 'a>, branch: &'a str) -> Result<Self> {
        Ok(Self {
            all: forge.pull_requests(branch)?,
            forge,
            branch,
        })
    }

    pub(super) fn open(&self) -> Option<&PullRequest> {
        self.all
            .iter()
            .find(|one| one.state == PullRequestState::Open)
    }

    /// The one for the same change that a person has closed, unless another is open.
    pub(super) fn declined(&self, notes: &Notes) -> Option<&PullRequest> {
        let is_declined =
            |one: &&PullRequest| one.state == PullRequestState::Closed && is_for(one, notes);
        self.all
            .iter()
            .find(is_declined)
            .filter(|_| self.open().is_none())
    }

    /// Opens one or, if the open one is for another change, rewrites that. Returns its address.
    pub(super) fn offer(&self, notes: &Notes, base: &str) -> Result<String> {
        let (title, body) = (notes.title(), notes.body());
        let Some(open) = self.open() else {
            return self.forge.open(self.branch, base, &title, &body);
        };
        if !is_for(open, notes) {
            self.forge.update(&PullRequest {
                title,
                body,
                ..open.clone()
            })?;
        }
        Ok(open.url.clone())
    }

    pub(super) fn close(&self, open: &PullRequest) -> Result<()> {
        self.forge.update(&PullRequest {
            state: PullRequestState::Closed,
            body: NOTHING_LEFT.to_owned(),
            ..open.clone()
        })
    }
}

fn is_for(pull_request: &PullRequest, notes: &Notes) -> bool {
    let marker = notes.marker();
    pull_request
        .body
        .lines()
        .any(|line| line.trim_end() == marker)
}
