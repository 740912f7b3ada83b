//! A temporary clone, in which one commit is made and pushed.

use std::path::PathBuf;

use flicker_domain::checkout::Checkout;
use flicker_domain::fleet::{Commit, ScratchClone, Staged};
use flicker_domain::model::RelPath;
use flicker_domain::{Error, Result};
use tempfile::TempDir;

use super::GitRemotes;
use super::objects::commit_of;
use crate::Environment;
use crate::files::{Failure, private_scratch};
use crate::sources::git::keep_verbatim;

/// Who commits for a user whose git has no name or address.
const IDENTITY: [(&str, &str); 2] = [
    ("user.name", "Flicker"),
    ("user.email", "flicker@localhost"),
];

pub(super) struct Clone<'a> {
    remotes: &'a GitRemotes,
    scratch: TempDir,
    root: PathBuf,
    default_branch: String,
    branch: String,
    /// The commit that the remote's branch is at. It is empty if there is no such branch.
    tip: String,
    unmerged: Vec<Commit>,
}

impl<'a> Clone<'a> {
    pub(super) fn new(remotes: &'a GitRemotes, remote: &str, branch: &str) -> Result<Self> {
        let scratch = private_scratch()?;
        let root = scratch
            .path()
            .canonicalize()
            .cannot("open", scratch.path())?
            .join("clone");
        std::fs::create_dir(&root).cannot("create", &root)?;
        // What the user's git ignores or converts everywhere must not shape the commit.
        let options = [
            "--no-checkout",
            "--single-branch",
            "--config=core.excludesFile=/dev/null",
            "--config=core.autocrlf=false",
            "--config=core.hooksPath=/dev/null",
        ];
        remotes.clone_into(&root, remote, &options)?;
        keep_verbatim(&root)?;

        let git = |arguments: &[&str]| remotes.git(&root, arguments);
        let default_branch = git(&["branch", "--show-current"])?;
        git(&["reset", "--quiet", "--hard", "--no-recurse-submodules"])?;
        let reference = format!("refs/heads/{branch}");
        let (mut tip, mut unmerged) = (String::new(), Vec::new());
        if !git(&["ls-remote", "origin", &reference])?.is_empty() {
            git(&[
                "fetch",
                "--quiet",
                "--no-tags",
                "--no-recurse-submodules",
                "origin",
                &reference,
            ])?;
            tip = git(&["rev-parse", "FETCH_HEAD"])?;
            let ids = git(&["rev-list", &tip, "^HEAD"])?;
            let objects = remotes.objects(&root, &[], ids.lines().map(str::to_owned))?;
            unmerged = objects.iter().flatten().map(commit_of).collect();
        }
        Ok(Self {
            remotes,
            scratch,
            root,
            default_branch,
            branch: reference,
            tip,
            unmerged,
        })
    }

    /// Pushes a commit to the branch. An empty name deletes the branch.
    fn set_branch(&self, commit: &str) -> Result<()> {
        let lease = format!("--force-with-lease={}:{}", self.branch, self.tip);
        let refspec = format!("{commit}:{}", self.branch);
        self.git(&[
            "push",
            "--quiet",
            "--no-verify",
            "--no-follow-tags",
            "--recurse-submodules=no",
            &lease,
            "origin",
            &refspec,
        ])
        .map(drop)
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.remotes.git(&self.root, arguments)
    }
}

impl ScratchClone for Clone<'_> {
    fn default_branch(&self) -> &str {
        &self.default_branch
    }

    fn unmerged(&self) -> &[Commit] {
        &self.unmerged
    }

    fn checkout(&self, folder: Option<&RelPath>) -> Result<Checkout> {
        let root = folder.map_or(self.root.clone(), |folder| self.root.join(folder.as_str()));
        if root.canonicalize().ok().as_ref() != Some(&root) {
            return Err(Error::not_found(
                "its folder is missing from the repository, or is reached through a link",
            ));
        }
        // With an empty home, nothing of the user's can reach the commit or be changed.
        let home = self
            .scratch
            .path()
            .join("home")
            .to_string_lossy()
            .into_owned();
        Environment::new(root.clone(), [("HOME".to_owned(), home)])
            .checkout_at(&root, &self.remotes.harnesses)
    }

    fn stage(&self) -> Result<Staged> {
        self.git(&["add", "--all"])?;
        let mut staged = Staged::default();
        staged.tree = self.git(&["write-tree"])?;
        staged.changes = self.git(&[
            "-c",
            "core.quotePath=true",
            "diff-index",
            "--cached",
            "--no-renames",
            "HEAD",
        ])?;
        Ok(staged)
    }

    fn discard(&self) -> Result<()> {
        self.git(&["checkout-index", "--all", "--force"])?;
        self.git(&["clean", "--quiet", "--force", "-d"]).map(drop)
    }

    fn push(&self, message: &str) -> Result<()> {
        for (key, default) in IDENTITY {
            let configured = self
                .remotes
                .git(self.remotes.environment.folder(), &["config", key]);
            self.git(&[
                "config",
                "--",
                key,
                configured.as_deref().unwrap_or(default),
            ])?;
        }
        let commit = [
            "commit",
            "--quiet",
            "--no-verify",
            "--cleanup=whitespace",
            "--file=-",
        ];
        self.remotes
            .git_with(&self.root, &commit, message.as_bytes())?;
        self.set_branch("HEAD")
    }

    fn delete_branch(&self) -> Result<()> {
        self.set_branch("")
    }
}
