//! The projects' repositories, reached with the user's own git, `gh` and `glab`.

mod checked_out;
mod clone;
mod forge;
mod objects;

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use flicker_domain::fleet::{CommitFiles, Forge, RemoteRequest, Remotes, ScratchClone};
use flicker_domain::harness::Harnesses;
use flicker_domain::library::parse_remote;
use flicker_domain::{Error, Result};

use crate::files::private_scratch;
use crate::sources::child::Runner;
use crate::sources::git::{conditional_settings, safe_command};
use crate::{Environment, Progress};

/// SSH servers refuse more than ten new connections at once by default.
const READERS: usize = 8;

pub struct GitRemotes {
    environment: Environment,
    harnesses: Harnesses,
    progress: Option<Progress>,
    stop: Arc<AtomicBool>,
    /// The user's settings for reaching remotes, as variables.
    transport: OnceLock<Vec<(String, String)>>,
}

impl GitRemotes {
    /// Once `stop` is set, every call ends its programs, removes its files and fails.
    pub fn new(
        environment: Environment,
        harnesses: Harnesses,
        progress: Option<Progress>,
        stop: Arc<AtomicBool>,
    ) -> Self {
        Self {
            environment,
            harnesses,
            progress,
            stop,
            transport: OnceLock::new(),
        }
    }

    fn runner(&self) -> Result<Runner<'_>> {
        if self.stop.load(Relaxed) {
            return Err(Error::failed("interrupted"));
        }
        Runner::new(&self.environment, &self.stop)
    }

    fn announce(&self, task: &str) {
        if let Some(progress) = &self.progress {
            progress(task, 0);
        }
    }

    /// Runs git in a folder, with hooks switched off.
    fn git_with(&self, folder: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
        let runner = self.runner()?;
        let transport = self
            .transport
            .get_or_init(|| conditional_settings(&std::env::temp_dir(), &runner));
        let mut git = safe_command(folder, transport);
        runner.run(git.args(arguments), input)?.into_output()
    }

    fn git(&self, folder: &Path, arguments: &[&str]) -> Result<String> {
        Ok(
            String::from_utf8_lossy(&self.git_with(folder, arguments, &[])?)
                .trim()
                .to_owned(),
        )
    }

    /// Clones into an empty folder. Files are fetched only when they are read, if the server can do
    /// that.
    fn clone_into(&self, folder: &Path, remote: &str, options: &[&str]) -> Result<()> {
        // The remote has come from a server, which may not have checked it.
        parse_remote(remote)?;
        let common = [
            "clone",
            "--quiet",
            "--template=",
            "--no-local",
            "--no-tags",
            "--no-recurse-submodules",
            "--origin=origin",
            "--filter=blob:none",
        ];
        self.git(folder, &[&common, options, &["--", remote, "."]].concat())
            .map(drop)
    }

    fn read_one(&self, request: &RemoteRequest) -> Result<CommitFiles> {
        let scratch = private_scratch()?;
        match self.clone_into(scratch.path(), &request.remote, &["--bare", "--depth=1"]) {
            // A plain web server has no shallow fetch.
            Err(error) if error.message.contains("shallow") => self.clone_into(
                scratch.path(),
                &request.remote,
                &["--bare", "--single-branch"],
            ),
            cloned => cloned,
        }?;
        let git_folder = ["--git-dir=."];
        let mut found = self.read_head(scratch.path(), &git_folder, "", &request.paths)?;
        if let Some(branch) = &request.branch {
            let listed = self.git(
                scratch.path(),
                &[
                    git_folder[0],
                    "ls-remote",
                    "origin",
                    &format!("refs/heads/{branch}"),
                ],
            )?;
            found.has_branch = !listed.is_empty();
        }
        Ok(found)
    }
}

impl Remotes for GitRemotes {
    fn read(&self, requests: &[RemoteRequest]) -> Result<Vec<Result<CommitFiles>>> {
        let answers: Vec<OnceLock<_>> = requests.iter().map(|_| OnceLock::new()).collect();
        let [next, done] = [0, 0].map(AtomicUsize::new);
        let work = || loop {
            let at = next.fetch_add(1, Relaxed);
            let Some(request) = requests.get(at) else {
                break;
            };
            answers[at].get_or_init(|| self.read_one(request));
            self.announce(&format!(
                "Read {} of {} remotes",
                done.fetch_add(1, Relaxed) + 1,
                requests.len()
            ));
        };
        std::thread::scope(|scope| {
            for _ in 0..READERS.min(requests.len()) {
                scope.spawn(work);
            }
        });
        self.runner()?;
        Ok(answers
            .into_iter()
            .filter_map(OnceLock::into_inner)
            .collect())
    }

    fn scratch_clone(&self, remote: &str, branch: &str) -> Result<Box<dyn ScratchClone + '_>> {
        self.announce(&format!("Upgrading {remote}"));
        Ok(Box::new(clone::Clone::new(self, remote, branch)?))
    }

    fn forge(&self, remote: &str) -> Result<Box<dyn Forge + '_>> {
        Ok(Box::new(forge::Client::new(self, remote)?))
    }
}
