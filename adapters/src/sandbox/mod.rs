//! Running a real harness in a copy of the project, with an empty home folder and a mock model.

mod mirror;
mod model;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use flicker_domain::checkout::{HarnessRun, Sandbox, Trial, TrialRecord};
use flicker_domain::harness::{Call, Declaration, Harness, Harnesses, Launch};
use flicker_domain::model::{File, RelPath};
use flicker_domain::{Error, Result, text};
use serde_json::Value;
use tempfile::TempDir;

use crate::files::{Failure, private_scratch};
use crate::process::Group;
use crate::{Environment, write_new_files};
use model::StandInModel;

/// How long a harness may take to ask its model, or to ask it again.
const TIME_LIMIT: Duration = Duration::from_secs(90);

const POLL_TIME: Duration = Duration::from_millis(20);

type Announce = Box<dyn Fn(&HarnessRun<'_>) + Send + Sync>;

pub struct ThrowawaySandbox {
    environment: Environment,
    scratch: TempDir,
    root: PathBuf,
    announce: Announce,
    stop: Arc<AtomicBool>,
    runs_hooks: bool,
}

/// One start of a harness.
struct Start<'a> {
    harness: &'a Harness,
    root: &'a Path,
    /// Says how to start it, given the model's URL.
    launch: &'a dyn Fn(&str) -> Launch,
    home_files: &'a [(String, String)],
    /// The variables of this process that are passed on, besides PATH.
    variables: &'a BTreeSet<String>,
    calls: &'a [Call],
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
            runs_hooks: false,
        })
    }

    /// Once `stop` is set, the harness that runs is ended, and no other is started.
    #[must_use]
    pub fn stopping_at(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Lets hooks run their own commands, and commands their shell lines.
    #[must_use]
    pub fn running_hooks(self, runs_hooks: bool) -> Self {
        Self { runs_hooks, ..self }
    }

    /// Runs a harness to its end, and returns its requests to the model.
    fn run(&self, start: &Start<'_>) -> Result<Vec<Value>> {
        if self.stop.load(Relaxed) {
            return Err(Error::failed("it was not started"));
        }
        let model = StandInModel::start(start.harness.clone(), start.calls.to_vec())?;
        let run_folder = tempfile::tempdir_in(self.scratch.path()).map_err(Error::failed)?;
        let mut child = self.spawn(start, model.url(), run_folder.path())?;
        let (group, mut waiting_since, mut request_count) = (Group(child.id()), Instant::now(), 0);
        while matches!(child.try_wait(), Ok(None))
            && waiting_since.elapsed() < TIME_LIMIT
            && !self.stop.load(Relaxed)
        {
            std::thread::sleep(POLL_TIME);
            let count = model.request_count().min(start.calls.len());
            if count > request_count {
                (waiting_since, request_count) = (Instant::now(), count);
            }
        }
        // Dropping the group kills the harness and every process that it started.
        drop(group);
        let status = child.wait().map_err(Error::failed)?;

        let requests = model.stop();
        if !requests.is_empty() {
            return Ok(requests);
        }
        let how = if waiting_since.elapsed() < TIME_LIMIT {
            format!("it ended ({status})")
        } else {
            format!("it was stopped after {} s", TIME_LIMIT.as_secs())
        };
        let log = std::fs::read(run_folder.path().join("log")).unwrap_or_default();
        let log = self
            .environment
            .redact(&String::from_utf8_lossy(&log), start.variables);
        let log = text::excerpt(&log.replace(&*start.root.to_string_lossy(), "."), 600);
        Err(Error::failed(format!(
            "{how} before it asked its model: {log}"
        )))
    }

    /// Starts the harness. `run_folder` receives its home folder, temporary files and log.
    fn spawn(&self, start: &Start<'_>, model_url: &str, run_folder: &Path) -> Result<Child> {
        let launch = (start.launch)(model_url);
        let (home, temporary) = (run_folder.join("home"), run_folder.join("tmp"));
        let mut files: BTreeMap<&String, String> = BTreeMap::new();
        for (path, text) in launch.home_files.iter().chain(start.home_files) {
            // One settings file may hold both how to reach the model and what Flicker wrote.
            let text = files
                .get(path)
                .and_then(|earlier| merged(earlier, text))
                .unwrap_or_else(|| text.clone());
            files.insert(path, text);
        }
        let files = files.into_iter().map(|(path, text)| {
            Ok(File {
                path: path.parse()?,
                bytes: text.into(),
                executable: false,
            })
        });
        for folder in [&home, &temporary] {
            std::fs::create_dir_all(folder).cannot("create", folder)?;
        }
        write_new_files(&home, &files.collect::<Result<Vec<_>>>()?)?;

        let program = self
            .environment
            .program(start.harness.declaration().program)
            .unwrap_or_default();
        let passed = start
            .variables
            .iter()
            .map(String::as_str)
            .chain(["PATH"])
            .filter_map(|name| Some((name, self.environment.variable(name)?)));
        let log = std::fs::File::create(run_folder.join("log")).cannot("write in", run_folder)?;
        Command::new(&program)
            .args(&launch.args)
            .current_dir(start.root)
            .env_clear()
            .envs(passed)
            .envs([
                ("HOME", &*home),
                ("TMPDIR", &temporary),
                ("PWD", start.root),
            ])
            .envs([("LANG", "C.UTF-8"), ("TERM", "dumb")])
            .envs(launch.env)
            .stdin(Stdio::null())
            .stdout(log.try_clone().cannot("write in", run_folder)?)
            .stderr(log)
            .process_group(0)
            .spawn()
            .cannot("start", &program)
    }

    fn replace_in_copy(&self, path: &RelPath, text: &str) -> Result<()> {
        let path = self.root.join(path.as_str());
        let real = path.canonicalize().cannot("read", &path)?;
        // Through a link, this would change the real project.
        if !real.starts_with(&self.root) {
            return Err(Error::failed(format!(
                "{} leads out of the copy",
                path.display()
            )));
        }
        std::fs::write(&real, text).cannot("write", &real)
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
        if !self.stop.load(Relaxed) {
            (self.announce)(run);
        }
        for (path, text) in &run.replaced_files {
            self.replace_in_copy(path, text)?;
        }
        self.run(&Start {
            harness: run.harness,
            root: &self.root,
            launch: &|model_url| run.harness.launch(model_url, &self.root()),
            home_files: &run.home_files,
            variables: &run.variables,
            calls: &[],
        })
    }

    fn runs_hooks(&self) -> bool {
        self.runs_hooks
    }

    fn trial_root(&self) -> Option<String> {
        Some(
            self.scratch
                .path()
                .canonicalize()
                .ok()?
                .join("trial")
                .to_str()?
                .to_owned(),
        )
    }

    fn run_trial(&self, trial: &Trial<'_>) -> Result<TrialRecord> {
        let (Some(root), Some(trials)) = (self.trial_root(), trial.harness.trials()) else {
            return Err(Error::usage("it cannot be tried here"));
        };
        trial::make_project(Path::new(&root), trial)?;
        let programs = format!("{root}/{}", trial.programs);
        let launch = |model_url: &str| {
            let mut launch = trials.launch(&trial.start(model_url, &root));
            let path = self.environment.variable("PATH").unwrap_or_default();
            launch
                .env
                .push(("PATH".to_owned(), format!("{programs}:{path}")));
            launch
        };
        let requests = self.run(&Start {
            harness: trial.harness,
            root: Path::new(&root),
            launch: &launch,
            home_files: &[trial::profiles(&programs), trial.home_files.clone()].concat(),
            variables: &BTreeSet::new(),
            calls: trial.calls,
        })?;
        Ok(TrialRecord::new(
            requests,
            trial::changed_files(Path::new(&root), trial),
        ))
    }
}

/// One JSON object with the top-level keys of two.
fn merged(one: &str, other: &str) -> Option<String> {
    let mut object: serde_json::Map<String, Value> = serde_json::from_str(one).ok()?;
    object.append(&mut serde_json::from_str(other).ok()?);
    Some(Value::Object(object).to_string())
}
