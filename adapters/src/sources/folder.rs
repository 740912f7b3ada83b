//! Reading a source once it is on disk. No link is followed out of it.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use flicker_domain::content::skill;
use flicker_domain::limits::{self, Limit};
use flicker_domain::model::{File, RelPath};
use flicker_domain::sources::{Fetched, SkillFolder};
use flicker_domain::{Error, Result};
use walkdir::{DirEntry, WalkDir};

use crate::files::{Failure, read_file};
use crate::tree::git;

const SEARCH_DEPTH: usize = 8;

/// A source whose files are on disk.
pub(super) struct Unpacked {
    pub(super) root: PathBuf,
    pub(super) address: String,
    pub(super) name: String,
    /// The commit or package version. It is `None` for a local path.
    pub(super) revision: Option<String>,
    pub(super) _scratch: Option<tempfile::TempDir>,
}

impl Unpacked {
    pub(super) fn local(root: PathBuf) -> Self {
        let name = root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Self {
            address: format!("path:{}", root.display()),
            name,
            root,
            revision: None,
            _scratch: None,
        }
    }

    /// Returns the real path of `path` within the source, or the source's root for `None`.
    fn locate(&self, path: Option<&RelPath>) -> Result<PathBuf> {
        let Some(path) = path else {
            return Ok(self.root.clone());
        };
        let real = self.root.join(path.as_str()).canonicalize();
        let real = real.map_err(|_| {
            Error::not_found(format!("{} has nothing at {path}", self.address))
                .hint("check `--path`")
        })?;
        if real.starts_with(&self.root) {
            Ok(real)
        } else {
            Err(escaping_link_error(Path::new(path.as_str())))
        }
    }

    /// A skill's folder, which may have been named by its SKILL.md.
    fn locate_folder(&self, path: Option<&RelPath>) -> Result<PathBuf> {
        let found = self.locate(path)?;
        if found.is_dir() {
            return Ok(found);
        }
        match found.parent() {
            None => Ok(found),
            Some(folder) if is_main(&found) => Ok(folder.to_owned()),
            Some(_) => Err(
                Error::invalid(format!("{} is not a folder", found.display()))
                    .hint("a skill is a folder that holds a SKILL.md"),
            ),
        }
    }

    /// Returns the path to show in messages, without the temporary folder of a fetched source.
    fn display_path<'a>(&self, path: &'a Path) -> &'a Path {
        self.revision
            .as_ref()
            .and_then(|_| path.strip_prefix(&self.root).ok())
            .unwrap_or(path)
    }

    /// The real path of an entry of the skill in `top`. A link must not leave the source, or lead
    /// into git's own folder.
    fn confined(&self, entry: &Path, top: &Path) -> Result<PathBuf> {
        let source = if self.root.is_dir() { &self.root } else { top };
        let is_inside = |real: &PathBuf| {
            real.strip_prefix(source)
                .is_ok_and(|below| !below.iter().any(|part| part == ".git"))
        };
        entry
            .canonicalize()
            .ok()
            .filter(is_inside)
            .ok_or_else(|| escaping_link_error(self.display_path(entry)))
    }

    /// Whether the entry is reached through a link that leaves the skill for an env file or a
    /// git-ignored path elsewhere in the source.
    fn is_private_target(
        &self,
        entry: &DirEntry,
        top: &Path,
        ignored: &LazyCell<BTreeSet<RelPath>, impl FnOnce() -> BTreeSet<RelPath>>,
    ) -> bool {
        let real = entry
            .path()
            .canonicalize()
            .ok()
            .filter(|real| !real.starts_with(top));
        real.and_then(|real| relative(&real, &self.root).ok())
            .is_some_and(|path| {
                skill::is_env_file(path.file_name())
                    || ignored
                        .iter()
                        .any(|ignored| path.is_within(ignored.as_str()))
            })
    }

    /// Fails if the folder is a submodule that is not checked out, since the skill would silently
    /// lack its files.
    fn refuse_submodule(&self, folder: &Path) -> Result<()> {
        let is_empty = folder
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_none());
        let is_submodule = || {
            let name = folder
                .file_name()
                .and_then(|name| name.to_str()?.parse().ok());
            folder.parent().zip(name).is_some_and(|(parent, name)| {
                !git::with_mode(parent, git::SUBMODULE, &[name]).is_empty()
            })
        };
        if is_empty && is_submodule() {
            return Err(Error::invalid(format!(
                "{} is a git submodule, whose files are not here",
                self.display_path(folder).display()
            ))
            .hint("clone the source with `--recurse-submodules`, then publish from that folder"));
        }
        Ok(())
    }
}

impl Fetched for Unpacked {
    fn address(&self) -> String {
        self.address.clone()
    }

    fn revision(&self) -> Option<String> {
        self.revision.clone()
    }

    fn name(&self, path: Option<&RelPath>) -> String {
        let name = path.map_or(self.name.as_str(), RelPath::file_name);
        let folder = if skill::is_main(name) {
            self.locate_folder(path).ok()
        } else {
            None
        };
        folder
            .and_then(|folder| Some(folder.file_name()?.to_str()?.to_owned()))
            .unwrap_or_else(|| name.to_owned())
    }

    fn skill_folders(&self, within: Option<&RelPath>) -> Result<Vec<Option<RelPath>>> {
        let top = self.locate_folder(within)?;
        if main_in(&top).is_some() {
            return Ok(vec![within.cloned()]);
        }
        let is_searched = |entry: &DirEntry| {
            entry.file_type().is_dir()
                && entry.file_name() != ".git"
                && entry.file_name() != "node_modules"
        };
        let mut walk = WalkDir::new(top)
            .min_depth(1)
            .max_depth(SEARCH_DEPTH)
            .sort_by_file_name()
            .into_iter();
        let mut found = Vec::new();
        while let Some(entry) = walk.next() {
            let Some(entry) = entry.ok().filter(|entry| entry.file_type().is_dir()) else {
                continue;
            };
            let holds_skill = is_searched(&entry) && main_in(entry.path()).is_some();
            if holds_skill {
                found.push(Some(relative(entry.path(), &self.root)?));
            }
            if holds_skill || !is_searched(&entry) {
                walk.skip_current_dir();
            }
        }
        Ok(found)
    }

    fn folder(&self, path: Option<&RelPath>) -> Result<SkillFolder> {
        let top = self.locate_folder(path)?;
        let subject = if self.revision.is_some() {
            self.name(path)
        } else {
            top.display().to_string()
        };
        // Sizes come first, so that a folder past a limit is refused before any of it is read.
        let (mut found, mut total) = (Vec::new(), 0);
        let is_local = self.revision.is_none();
        let mut folder = SkillFolder::default();
        let ignored = if is_local {
            ignored_below(&top)
        } else {
            BTreeSet::new()
        };
        let ignored_in_source = LazyCell::new(|| ignored_below(&self.root));
        let is_taken = |entry: &DirEntry| {
            let is_private = |path: &RelPath| {
                let is_env_file =
                    !entry.file_type().is_dir() && skill::is_env_file(path.file_name());
                if ignored.contains(path) {
                    return true;
                }
                is_local && (is_env_file || self.is_private_target(entry, &top, &ignored_in_source))
            };
            if let Ok(path) = relative(entry.path(), &top)
                && is_private(&path)
            {
                if !skill::is_litter(&path, &[]) {
                    folder.left_out.push(path);
                }
                return false;
            }
            entry.file_name() != ".git"
        };
        for entry in WalkDir::new(&top)
            .min_depth(1)
            .follow_links(true)
            .into_iter()
            .filter_entry(is_taken)
        {
            let entry = entry.map_err(|error| {
                let at = self
                    .display_path(error.path().unwrap_or(&top))
                    .display()
                    .to_string();
                let reason = error.io_error().map_or(
                    "it is a link to a folder that holds it".to_owned(),
                    ToString::to_string,
                );
                Error::invalid(format!("cannot read {at}: {reason}"))
                    .hint("remove it from the skill, or fix it")
            })?;
            let shown = self.display_path(entry.path());
            let metadata = entry.metadata().cannot("read", entry.path())?;
            if entry.path_is_symlink() {
                self.confined(entry.path(), &top)?;
            }
            limits::SKILL_DEPTH.check(shown.display(), entry.depth())?;
            if metadata.is_dir() {
                self.refuse_submodule(entry.path())?;
                continue;
            } else if !metadata.is_file() {
                return Err(
                    Error::invalid(format!("{} is not an ordinary file", shown.display()))
                        .hint("remove it from the skill"),
                );
            }
            let limit = if entry.depth() == 1 && is_main(entry.path()) {
                limits::SKILL_MAIN_BYTES
            } else {
                limits::SKILL_FILE_BYTES
            };
            total += metadata.len();
            limit.check(shown.display(), metadata.len())?;
            limits::SKILL_BYTES.check(&subject, total)?;
            limits::SKILL_FILES.check(&subject, found.len() + 1)?;
            let executable = metadata.permissions().mode() & 0o100 != 0;
            found.push((entry.into_path(), executable));
        }
        found.sort();
        let read = |(path, executable): (PathBuf, bool)| {
            Ok(File {
                path: relative(&path, &top)?,
                bytes: read_file(&path, limits::SKILL_FILE_BYTES)?,
                executable,
            })
        };
        folder.files = found.into_iter().map(read).collect::<Result<_>>()?;
        folder
            .files
            .retain(|file| !skill::is_litter(&file.path, &file.bytes));
        folder.left_out.sort();
        Ok(folder)
    }

    fn main_file(&self, path: Option<&RelPath>) -> Result<File> {
        let top = self.locate_folder(path)?;
        let main = main_in(&top).ok_or_else(|| Error::not_found("there is no SKILL.md"))?;
        Ok(File {
            path: relative(&main, &top)?,
            bytes: read_file(&self.confined(&main, &top)?, limits::SKILL_MAIN_BYTES)?,
            executable: false,
        })
    }

    fn file(&self, path: Option<&RelPath>, limit: Limit) -> Result<Bytes> {
        match self.locate(path)? {
            folder if folder.is_dir() => Err(Error::invalid(format!(
                "{} is a folder, and this kind of entry is one file",
                self.address
            ))
            .hint("name the file, with `--path FILE` for a repository or a package")),
            file => read_file(&file, limit),
        }
    }

    fn is_folder(&self, path: Option<&RelPath>) -> bool {
        self.locate(path).is_ok_and(|found| found.is_dir())
    }

    fn list(&self, path: Option<&RelPath>) -> Vec<RelPath> {
        let entries = self
            .locate(path)
            .ok()
            .and_then(|folder| folder.read_dir().ok());
        let names = entries.into_iter().flatten().flatten();
        let mut names: Vec<RelPath> = names
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect();
        names.sort();
        names
    }

    fn submodules(&self) -> Vec<RelPath> {
        if !self.root.join(".gitmodules").exists() {
            return Vec::new();
        }
        let is_empty = |path: &RelPath| {
            self.root
                .join(path.as_str())
                .read_dir()
                .is_ok_and(|mut entries| entries.next().is_none())
        };
        git::with_mode(&self.root, git::SUBMODULE, &[])
            .into_iter()
            .filter(is_empty)
            .collect()
    }
}

/// Returns the paths that git ignores in a skill's folder. If git ignores SKILL.md too, the whole
/// skill is taken to be ignored, and nothing is returned.
fn ignored_below(folder: &Path) -> BTreeSet<RelPath> {
    let ask = |_| {
        git::list_files(
            folder,
            &["--others", "--ignored", "--exclude-standard", "--directory"],
        )
        .ok()
    };
    let ignored = git::Repository::around(folder)
        .and_then(ask)
        .unwrap_or_default();
    if ignored.iter().any(|path| skill::is_main(path.as_str())) {
        BTreeSet::new()
    } else {
        ignored
    }
}

fn is_main(path: &Path) -> bool {
    path.file_name()
        .and_then(|name| name.to_str())
        .is_some_and(skill::is_main)
}

/// Finds the SKILL.md in a folder.
fn main_in(folder: &Path) -> Option<PathBuf> {
    folder
        .read_dir()
        .ok()?
        .flatten()
        .map(|entry| entry.path())
        .find(|path| is_main(path) && !path.is_dir())
}

fn relative(path: &Path, top: &Path) -> Result<RelPath> {
    let below = path.strip_prefix(top).ok().and_then(Path::to_str);
    below
        .ok_or_else(|| {
            Error::invalid(format!("the name of {} is not UTF-8", path.display())).hint("rename it")
        })?
        .parse()
}

fn escaping_link_error(link: &Path) -> Error {
    Error::invalid(format!(
        "{} is a link that leads outside the skill's source, or to nothing",
        link.display()
    ))
    .hint("put a copy of the file in its place")
}
