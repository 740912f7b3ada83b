//! Tells which commit a working copy is at, and whether that is one of the default branch.

use std::path::Path;

use flicker_domain::fleet::{CheckedOut, report_paths};
use flicker_domain::{Error, Result};

use super::GitRemotes;

impl GitRemotes {
    /// Reads what is committed for the project in `folder`.
    pub fn checked_out(&self, folder: &Path) -> Result<CheckedOut> {
        let mut checked_out = CheckedOut::default();
        checked_out.files = self.read_head(folder, &[], "./", &report_paths())?;
        let commit = &mut checked_out.files.commit;
        let earlier = self.git(folder, &["rev-list", "--max-count=20", "--skip=1", "HEAD"])?;
        commit.ancestors.extend(earlier.lines().map(str::to_owned));
        checked_out.off_default = match self.branches_in_ci() {
            Some((current, default)) => (current != default)
                .then(|| format!("this job is not for the default branch, {default}")),
            None => self.off_default(folder, &commit.id)?,
        };
        Ok(checked_out)
    }

    /// The branch that a job is for and the default branch, as GitLab CI or GitHub Actions give
    /// them. The first is empty for a tag or a pull request.
    fn branches_in_ci(&self) -> Option<(String, String)> {
        let variable = |name| self.environment.variable(name);
        if let Some(default) = variable("CI_DEFAULT_BRANCH") {
            return Some((
                variable("CI_COMMIT_BRANCH").unwrap_or_default().to_owned(),
                default.to_owned(),
            ));
        }
        let event: serde_json::Value = std::fs::read_to_string(variable("GITHUB_EVENT_PATH")?)
            .ok()?
            .parse()
            .ok()?;
        // Some events for a pull request have the ref of its base branch.
        let current = variable("GITHUB_REF")?
            .strip_prefix("refs/heads/")
            .filter(|_| event["pull_request"].is_null());
        Some((
            current.unwrap_or_default().to_owned(),
            event["repository"]["default_branch"].as_str()?.to_owned(),
        ))
    }

    fn off_default(&self, folder: &Path, commit: &str) -> Result<Option<String>> {
        let remotes = self.git(folder, &["remote"])?;
        let remote = remotes
            .lines()
            .find(|name| *name == "origin")
            .or(remotes.lines().next());
        let remote = remote.ok_or_else(|| {
            Error::conflict("this repository has no remote, so it has no default branch")
        })?;
        let listed = self.git(folder, &["ls-remote", "--symref", "--", remote, "HEAD"])?;
        let default = listed
            .strip_prefix("ref: refs/heads/")
            .and_then(|rest| rest.split('\t').next());
        let default =
            default.ok_or_else(|| Error::conflict(format!("{remote} has no default branch")))?;
        let current = self.git(folder, &["branch", "--show-current"])?;
        let tracking = format!("refs/remotes/{remote}/{default}");
        Ok(if !current.is_empty() && current != default {
            Some(format!("{current} is not the default branch, {default}"))
        } else if listed.contains(commit)
            || self
                .git(folder, &["merge-base", "--is-ancestor", "HEAD", &tracking])
                .is_ok()
        {
            None
        } else {
            Some(format!(
                "this commit is not on {remote}'s default branch, {default}"
            ))
        })
    }
}
