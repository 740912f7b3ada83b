//! Running a real harness in a copy of the project, with an empty home folder and a mock model.

mod mirror;
mod model;

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use flicker_domain::checkout::{HarnessRun, Sandbox};
use flicker_domain::harness::{Declaration, Harnesses};
use flicker_domain::model::File;
use flicker_domain::{Error, Result, text};
use serde_json::Value;
use tempfile::TempDir;

use crate::files::{Failure, failed, private_scratch};
use crate::host::Group;
use crate::{Environment, write_new_files};
use model::StandInModel;

const TIME_LIMIT: Duration = Duration::from_secs(90);

const POLL_TIME: Duration = Duration::from_millis(20);

type Announce = Box<dyn Fn(&HarnessRun<'_>) + Send + Sync>;

pub struct ThrowawaySandbox {
    environment: Environment,
    scratch: TempDir,
    root: PathBuf,
    announce: Announce,
    stop: Arc<AtomicBool>,
}

impl ThrowawaySandbox {
    /// `announce` is called before each harness starts.
    pub fn new(
        environment: Environment,
        harnesses: &Harnesses,
        announce: Announce,
    ) -> Result<Self> {
        let scratch = private_scratch()?;
        let root = mirror::make(&environment, harnesses, scratch.path())
            .cannot("copy", environment.project_root())?;
        Ok(Self {
            environment,
            scratch,
            root,
            announce,
            stop: Arc::default(),
        })
    }

    /// Once `stop` is set, the harness that runs is ended, and no other is started.
    #[must_use]
    pub fn stopping_at(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Starts the harness. `run_folder` receives its home folder, temporary files and log.
    fn start(&self, run: &HarnessRun<'_>, model_url: &str, run_folder: &Path) -> Result<Child> {
        let launch = run.harness.launch(model_url, &self.root());
        let (home, temporary) = (run_folder.join("home"), run_folder.join("tmp"));
        let files = launch.home_files.iter().chain(&run.home_files);
        let files = files.map(|(path, text)| {
            Ok(File {
                path: path.parse()?,
                bytes: text.clone().into(),
                executable: false,
            })
        });
        for folder in [&home, &temporary] {
            std::fs::create_dir_all(folder).cannot("create", folder)?;
        }
        write_new_files(&home, &files.collect::<Result<Vec<_>>>()?)?;

        let program = self
            .environment
            .program(run.harness.declaration().program)
            .unwrap_or_default();
        let passed = run
            .variables
            .iter()
            .map(String::as_str)
            .chain(["PATH"])
            .filter_map(|name| Some((name, self.environment.variable(name)?)));
        let log = std::fs::File::create(run_folder.join("log")).cannot("write in", run_folder)?;
        Command::new(&program)
            .args(&launch.args)
            .current_dir(&self.root)
            .env_clear()
            .envs(passed)
            .envs([("HOME", &home), ("TMPDIR", &temporary), ("PWD", &self.root)])
            .envs([("LANG", "C.UTF-8"), ("TERM", "dumb")])
            .envs(launch.env)
            .stdin(Stdio::null())
            .stdout(log.try_clone().cannot("write in", run_folder)?)
            .stderr(log)
            .process_group(0)
            .spawn()
            .cannot("start", &program)
    }
}

impl Sandbox for ThrowawaySandbox {
    fn is_installed(&self, harness: &Declaration) -> bool {
        self.environment.program(harness.program).is_some()
    }

    fn root(&self) -> String {
        self.root.to_string_lossy().into_owned()
    }

    fn rehearse(&self, run: &HarnessRun<'_>) -> Result<Vec<Value>> {
        if self.stop.load(Relaxed) {
            return Err(Error::failed("it was not started"));
        }
        (self.announce)(run);
        let model = StandInModel::start(run.harness.clone())?;
        let run_folder = self.scratch.path().join(run.harness.id().as_str());
        let mut child = self.start(run, model.url(), &run_folder)?;
        let (group, started) = (Group(child.id()), Instant::now());
        while matches!(child.try_wait(), Ok(None))
            && started.elapsed() < TIME_LIMIT
            && !self.stop.load(Relaxed)
        {
            std::thread::sleep(POLL_TIME);
        }
        // Dropping the group kills the harness and every process that it started.
        drop(group);
        let status = child.wait().map_err(failed)?;
        let requests = model.stop();
        if !requests.is_empty() {
            return Ok(requests);
        }
        let how = if started.elapsed() < TIME_LIMIT {
            format!("it ended ({status})")
        } else {
            format!("it was stopped after {} s", TIME_LIMIT.as_secs())
        };
        let log = self.environment.redact(
            &String::from_utf8_lossy(&std::fs::read(run_folder.join("log")).unwrap_or_default()),
            &run.variables,
        );
        Err(Error::failed(format!(
            "{how} before it asked its model: {}",
            text::excerpt(&log.replace(&self.root(), "."), 600)
        )))
    }
}
