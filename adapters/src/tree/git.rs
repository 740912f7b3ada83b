//! Finding the git repository, and querying it with the user's own git.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flicker_domain::Result;
use flicker_domain::checkout::Ignoring;
use flicker_domain::model::RelPath;

use crate::{parallel, process};

/// One work tree of a repository.
#[derive(Clone)]
pub(crate) struct Repository {
    pub(crate) top: PathBuf,
    /// The git folder that its work trees share.
    pub(crate) common: PathBuf,
    /// The git folder of this work tree alone.
    pub(crate) own: PathBuf,
    /// Empty for the main work tree.
    pub(crate) worktree: String,
}

impl Repository {
    /// Finds the work tree that contains `folder`, without running git.
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(|top| {
            let dot_git = top.join(".git");
            let path_in = |file: &Path| {
                std::fs::read_to_string(file)
                    .ok()
                    .map(|text| text.trim_start_matches("gitdir:").trim().to_owned())
            };
            let own = if dot_git.is_dir() {
                dot_git
            } else {
                top.join(path_in(&dot_git)?)
            };
            let common =
                path_in(&own.join("commondir")).and_then(|path| own.join(path).canonicalize().ok());
            let worktree = if common.is_some() {
                own.file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned()
            } else {
                String::new()
            };
            let own = own
                .canonicalize()
                .ok()
                .filter(|own| own.join("HEAD").exists())?;
            Some(Self {
                top: top.to_owned(),
                common: common.unwrap_or_else(|| own.clone()),
                own,
                worktree,
            })
        })
    }

    /// The top of the main work tree, which is how harnesses know a repository.
    pub(crate) fn main_top(&self) -> &Path {
        match self.common.parent() {
            Some(main) if !self.worktree.is_empty() && self.common.ends_with(".git") => main,
            _ => &self.top,
        }
    }
}

/// Builds a git command for `folder`. It clears the variables that a git hook sets, which could
/// point to another repository.
pub(crate) fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder)
        .args(["-c", "core.fsmonitor=false"])
        .env("GIT_OPTIONAL_LOCKS", "0")
        .env("GIT_TERMINAL_PROMPT", "0");
    for variable in [
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_COMMON_DIR",
        "GIT_OBJECT_DIRECTORY",
        "GIT_LITERAL_PATHSPECS",
    ] {
        git.env_remove(variable);
    }
    git
}

/// Runs the command with `input`, and returns its stdout. An exit code above `highest_code` is an
/// error that quotes its stderr.
pub(crate) fn output(command: &mut Command, input: &[u8], highest_code: i32) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let cannot_run = |error| process::cannot_run(&program, error);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .map_err(cannot_run)?;
    let stdin = child.stdin.take();
    // A write error is ignored, since the exit code reports why the program stopped reading.
    let feed = move || {
        if let Some(mut stdin) = stdin {
            let _ = stdin.write_all(input);
        }
    };
    let done = std::thread::scope(|scope| {
        // A short input fits the pipe. A longer one is written while the output is read, or both
        // sides could wait.
        if input.len() < 4096 {
            feed();
        } else {
            scope.spawn(feed);
        }
        child.wait_with_output().map_err(cannot_run)
    })?;
    if done.status.code().is_some_and(|code| code <= highest_code) {
        Ok(String::from_utf8_lossy(&done.stdout).into_owned())
    } else {
        Err(process::program_failed(&program, &done.stderr))
    }
}

/// Makes `folder` an empty repository, without the hooks of the user's template.
pub(crate) fn init(folder: &Path) -> Result<()> {
    let arguments = ["init", "--quiet", "--template="];
    output(command(folder).args(arguments), &[], 0).map(drop)
}

pub(crate) fn list_files(root: &Path, arguments: &[&str]) -> Result<BTreeSet<RelPath>> {
    let listed = output(
        command(root)
            .args(["--literal-pathspecs", "ls-files", "-z"])
            .args(arguments),
        &[],
        0,
    )?;
    Ok(listed
        .split('\0')
        .filter_map(|path| path.trim_end_matches('/').parse().ok())
        .collect())
}

/// The modes by which git's index tells links and submodules from files.
pub(crate) const LINK: &str = "120000";
pub(crate) const SUBMODULE: &str = "160000";

/// The tracked paths that have this mode, at or below `paths` or, with none, anywhere in the
/// folder.
pub(crate) fn with_mode(folder: &Path, mode: &str, paths: &[RelPath]) -> BTreeSet<RelPath> {
    let mut git = command(folder);
    git.args(["--literal-pathspecs", "ls-files", "-z", "--stage", "--"])
        .args(paths.iter().map(RelPath::as_str));
    let listed = output(&mut git, &[], 0).unwrap_or_default();
    listed
        .split('\0')
        .filter(|line| line.starts_with(mode))
        .filter_map(|line| line.split_once('\t')?.1.parse().ok())
        .collect()
}

/// Each file that git does not ignore and that holds one of the texts, with that text.
pub(super) fn files_holding(root: &Path, texts: &[&str]) -> Result<Vec<(RelPath, String)>> {
    let mut grep = command(root);
    grep.args([
        "grep",
        "--untracked",
        "--fixed-strings",
        "--only-matching",
        "-I",
        "-z",
        "-f",
        "-",
    ]);
    grep.args([
        "--no-line-number",
        "--no-column",
        "--no-color",
        "--no-full-name",
        "--no-recurse-submodules",
    ]);
    let found = output(&mut grep, texts.join("\n").as_bytes(), 1)?;
    let matches = found.lines().filter_map(|line| line.split_once('\0'));
    Ok(matches
        .filter_map(|(file, text)| Some((file.parse().ok()?, text.to_owned())))
        .collect())
}

pub(super) fn tracked(root: &Path, paths: &[RelPath]) -> Result<BTreeSet<RelPath>> {
    let mut tracked = BTreeSet::new();
    for paths in paths.chunks(500) {
        tracked.extend(list_files(
            root,
            &["--"]
                .into_iter()
                .chain(paths.iter().map(RelPath::as_str))
                .collect::<Vec<_>>(),
        )?);
    }
    Ok(tracked)
}

/// Finds which of the paths git ignores, and which a `.gitignore` includes again with `!`.
pub(super) fn ignoring(root: &Path, paths: &[RelPath]) -> Result<Ignoring> {
    let mut all = Ignoring {
        checked: true,
        ..Ignoring::default()
    };
    // Git looks for a .gitignore in every folder, which takes a while for many skills.
    for part in parallel::in_chunks(paths, |paths| check_ignore(root, paths)) {
        let part = part?;
        all.ignored.extend(part.ignored);
        all.reincluded.extend(part.reincluded);
    }
    Ok(all)
}

fn check_ignore(root: &Path, paths: &[RelPath]) -> Result<Ignoring> {
    // `./` keeps a name that starts with a colon from being read as pathspec magic.
    let input: String = paths
        .iter()
        .flat_map(|path| ["./", path.as_str(), "\0"])
        .collect();
    let mut check = command(root);
    // It would otherwise make a system call for each line that it prints.
    check
        .args(["check-ignore", "-z", "--verbose", "--no-index", "--stdin"])
        .env("GIT_FLUSH", "0");
    let answer = output(&mut check, input.as_bytes(), 1)?;
    let mut ignoring = Ignoring::default();
    for [source, _line, pattern, path] in answer.split('\0').collect::<Vec<_>>().as_chunks().0 {
        let path = path.trim_start_matches("./").parse()?;
        if !pattern.starts_with('!') {
            ignoring.ignored.insert(path);
        } else if source.ends_with(".gitignore") && !source.starts_with('/') {
            ignoring.reincluded.insert(path);
        }
    }
    let tracked = tracked(root, &ignoring.ignored.iter().cloned().collect::<Vec<_>>())?;
    ignoring.ignored.retain(|path| !tracked.contains(path));
    Ok(ignoring)
}

/// The text that a file had at the base of the merge which left it in conflict.
pub(crate) fn merge_base_text(root: &Path, path: &RelPath) -> Option<String> {
    let run = |arguments: &[&str]| output(command(root).args(arguments), &[], 0).ok();
    let text_in = |tree: &str| run(&["cat-file", "blob", &format!("{tree}:./{path}")]);
    // The index has the base for as long as the conflict is open, in a rebase or a cherry-pick too.
    if let Some(text) = text_in(":1") {
        return Some(text);
    }
    // Otherwise the markers have been staged or, if the last merge holds them, committed.
    let base = run(&["merge-base", "HEAD", "MERGE_HEAD"]).or_else(|| {
        let merge = run(&["rev-list", "--merges", "--max-count=1", "HEAD"])?;
        let merge = merge.trim();
        if merge.is_empty() || !text_in(merge)?.contains("\n<<<<<<<") {
            return None;
        }
        run(&["merge-base", &format!("{merge}^1"), &format!("{merge}^2")])
    })?;
    text_in(base.trim())
}
