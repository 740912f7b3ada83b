use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use flicker_adapters::Environment;
use serde_json::Value;
use tempfile::TempDir;

/// A git repository and a home folder that nothing else uses.
#[derive(Clone)]
pub struct Sandbox {
    scratch: Arc<TempDir>,
    pub root: PathBuf,
    pub home: PathBuf,
    pub variables: BTreeMap<String, String>,
}

#[must_use]
#[derive(Debug)]
pub struct Run {
    pub line: String,
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

/// A program of this build, by its path below the profile's folder.
pub fn built(name: &str) -> PathBuf {
    std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join(name)
}

/// An example of this crate. Cargo builds none when `--test` picks the tests to run.
#[doc(hidden)]
#[track_caller]
pub fn built_example(name: &str) -> PathBuf {
    let path = built(&format!("examples/{name}"));
    assert!(
        path.exists(),
        "the example {name} is not built: run `cargo test --workspace` without `--test`"
    );
    path
}

pub fn repository_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap()
        .join(path)
}

impl Sandbox {
    pub fn unbound() -> Self {
        let scratch = Arc::new(tempfile::tempdir().unwrap());
        let [root, home, programs] =
            ["repo", "home", "bin"].map(|name| scratch.path().canonicalize().unwrap().join(name));
        for folder in [&root, &home, &programs] {
            fs::create_dir(folder).unwrap();
        }
        let sandbox = Self {
            scratch,
            root,
            home,
            variables: [("PATH".into(), programs.display().to_string())].into(),
        };
        // With git alone on PATH, no harness of this machine is detected.
        sandbox.provide("git");
        sandbox.git("init -q -b main");
        sandbox
    }

    /// Bound to the project `shop`.
    pub fn project() -> Self {
        let sandbox = Self::unbound();
        sandbox.ok("project use shop");
        sandbox
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut other = self.clone();
        other.variables.insert(name.into(), value.into());
        other
    }

    /// With this machine's programs, and any harness among them.
    pub fn with_real_path(&self) -> Self {
        self.with("PATH", &std::env::var("PATH").unwrap())
    }

    /// Puts one of this machine's programs on the sandbox's PATH.
    #[doc(hidden)]
    pub fn provide(&self, program: &str) {
        let found = which::which(program).unwrap_or_else(|error| panic!("{program}: {error}"));
        std::os::unix::fs::symlink(found, self.scratch.path().join("bin").join(program)).unwrap();
    }

    /// The sandbox's folder, home and variables, for a use case that runs in the test's process.
    #[doc(hidden)]
    pub fn environment(&self) -> Environment {
        let mut variables = self.variables.clone();
        variables.insert("HOME".into(), self.home.display().to_string());
        Environment::new(self.root.clone(), variables)
    }

    /// The same person, in another folder.
    pub fn at(&self, path: &str) -> Self {
        fs::create_dir_all(self.root.join(path)).unwrap();
        Self {
            root: self.root.join(path).canonicalize().unwrap(),
            ..self.clone()
        }
    }

    /// The same folder, on a machine that has nothing stored.
    pub fn on_another_machine(&self) -> Self {
        Self {
            home: tempfile::tempdir_in(self.scratch.path()).unwrap().keep(),
            ..self.clone()
        }
    }

    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&self.root)
            .env_clear()
            .envs(&self.variables)
            .env("HOME", &self.home);
        command.env("GIT_CONFIG_NOSYSTEM", "1").stdin(Stdio::null());
        command
    }

    pub fn command(&self, line: &str) -> Command {
        self.program(built("flicker-under-test"), line)
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Said {
        self.run(line).exits(0)
    }

    #[track_caller]
    pub fn fails(&self, line: &str) -> Said {
        self.run(line).exits(1)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{run:#?}"))
    }

    pub fn try_git(&self, line: &str) -> Run {
        Run::of(&mut self.program(
            "git",
            &format!("-c user.name=test -c user.email=test@example.com {line}"),
        ))
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.try_git(line).exits(0).0.out
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
    }

    /// Syncs, commits, and reports that commit as CI does on the default branch.
    #[doc(hidden)]
    pub fn sync_and_report(&self) {
        self.ok("harness sync");
        self.commit();
        let ci = self.with("CI_DEFAULT_BRANCH", "main");
        ci.with("CI_COMMIT_BRANCH", "main").ok("fleet report");
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        fs::write(self.root.join(path), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn read_json(&self, path: &str) -> Value {
        let text = self.read(path);
        serde_json::from_str(&text).unwrap_or_else(|_| panic!("{path} is not JSON: {text}"))
    }

    /// Replaces `flicker.toml` with one for the project `shop` and these harnesses.
    #[doc(hidden)]
    pub fn set_harnesses(&self, ids: &[&str]) {
        self.write(
            "flicker.toml",
            format!("project = \"shop\"\nharnesses = {ids:?}\n"),
        );
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        assert!(self.read(path).contains(from), "{path} has no {from:?}");
        self.write(path, self.read(path).replace(from, to));
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.root.join(path))
            .or_else(|_| fs::remove_dir_all(self.root.join(path)))
            .unwrap();
    }

    pub fn link(&self, path: &str, target: &str) {
        fs::create_dir_all(self.root.join(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.root.join(path)).unwrap();
    }

    pub fn set_mode(&self, path: &str, mode: u32) {
        fs::set_permissions(self.root.join(path), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn mode(&self, path: &str) -> u32 {
        self.root
            .join(path)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    }

    /// Every file but git's own.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let walk = walkdir::WalkDir::new(&self.root)
            .into_iter()
            .filter_entry(|entry| entry.file_name() != ".git")
            .map(Result::unwrap);
        let named = |entry: walkdir::DirEntry| {
            (
                entry
                    .path()
                    .strip_prefix(&self.root)
                    .unwrap()
                    .display()
                    .to_string(),
                fs::read(entry.path()).unwrap(),
            )
        };
        walk.filter(|entry| entry.file_type().is_file())
            .map(named)
            .collect()
    }

    /// The text of every file but git's own, to search for a word wherever it may be.
    #[doc(hidden)]
    pub fn all_text(&self) -> String {
        let contents: Vec<_> = self.files().into_values().collect();
        String::from_utf8_lossy(&contents.join(&b'\n')).into_owned()
    }

    /// Publishes and assigns a file of this kind.
    #[track_caller]
    pub fn add(&self, kind: &str, name: &str, text: &str, flags: &str) -> Said {
        self.write("../source/file", text);
        self.ok(&format!("harness {kind} add {name} ../source/file {flags}"))
    }

    /// Writes a skill of two files beside the repository, and returns its path.
    pub fn skill_source(&self, name: &str, description: &str) -> String {
        let folder = format!("../source/{name}");
        self.write(
            &format!("{folder}/SKILL.md"),
            format!("---\nname: {name}\ndescription: Use when {description}.\n---\n\nThe steps.\n"),
        );
        self.write(
            &format!("{folder}/scripts/run.sh"),
            "#!/bin/sh\necho done\n",
        );
        self.set_mode(&format!("{folder}/scripts/run.sh"), 0o755);
        folder
    }

    #[track_caller]
    pub fn skill(&self, name: &str, description: &str, flags: &str) -> Said {
        self.ok(&format!(
            "harness install skill {} {flags}",
            self.skill_source(name, description)
        ))
    }
}

/// A run whose exit code has been checked.
pub struct Said(pub Run);

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let [out, err] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self {
            line: format!("{:?}", command.get_args().collect::<Vec<_>>()),
            code: output.status.code(),
            out,
            err,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Said {
        assert_eq!(
            self.code,
            Some(code),
            "{}\n{}{}",
            self.line,
            self.out,
            self.err
        );
        Said(self)
    }
}

impl Said {
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.0.out.contains(text) || self.0.err.contains(text),
            "no {text:?} in {}\n{}{}",
            self.0.line,
            self.0.out,
            self.0.err
        );
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(
            !self.0.out.contains(text) && !self.0.err.contains(text),
            "{text:?} in {}\n{}{}",
            self.0.line,
            self.0.out,
            self.0.err
        );
        self
    }

    pub fn out(self) -> String {
        self.0.out.trim().to_owned()
    }
}
