//! The `WorkTree` port on a real disk: the project's folder and the user's home folder.

mod ahead;
mod excludes;
pub(crate) mod git;
mod guard;
mod look;
pub(crate) mod staged;
mod write;

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use flicker_domain::checkout::{
    Area, FolderItem, Guard, Ignoring, NewFile, PendingLook, Update, WorkTree,
};
use flicker_domain::harness::FilePath;
use flicker_domain::limits::Limit;
use flicker_domain::model::{Digest, RelPath};
use flicker_domain::plan::Seen;
use flicker_domain::{Error, Result};

use crate::files::{self, Failure, relative};
pub(crate) use ahead::look_in_background;
use excludes::Block;
use git::Repository;

const MOST_LINKS: usize = 40;

/// A project's folder, with the user's home folder and the git repository around it.
#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
    home: PathBuf,
    repository: Option<Repository>,
    /// What the links that were followed point at. Such a folder stays, even once it is empty.
    link_targets: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Folder {
    pub fn new(root: &Path, home: &Path) -> Result<Self> {
        let root = root.canonicalize().cannot("open", root)?;
        let home = home.canonicalize().unwrap_or_else(|_| home.to_owned());
        Ok(Self {
            repository: Repository::around(&root),
            root,
            home,
            link_targets: Arc::default(),
        })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn repository(&self) -> Option<&Repository> {
        self.repository.as_ref()
    }

    /// Returns a folder inside git's own folder that is unique to this project and work tree.
    pub(crate) fn spare_folder(&self) -> Option<PathBuf> {
        let repository = self.repository.as_ref()?;
        let below_top = self.root.strip_prefix(&repository.top).ok()?.to_str()?;
        Some(
            repository
                .own
                .join(format!("flicker/{:?}", Digest::of(below_top.as_bytes()))),
        )
    }

    fn movable_block(&self) -> Option<Block<'_>> {
        Block::movable(self.repository.as_ref()?, &self.root)
    }

    fn absolute(&self, path: &FilePath) -> PathBuf {
        self.root.join(path.as_str())
    }

    /// Appends `path` to `real`, resolving every link, even one whose target does not exist.
    /// `links` counts them, to detect a loop.
    fn follow(&self, mut real: PathBuf, path: &Path, links: &mut usize) -> Result<PathBuf> {
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => {
                    real.pop();
                }
                _ => real.push(part),
            }
            let Ok(target) = fs::read_link(&real) else {
                continue;
            };
            *links += 1;
            if *links > MOST_LINKS {
                return Err(Error::invalid(format!(
                    "{} is a loop of links",
                    real.display()
                )));
            }
            real.pop();
            real = self.follow(real, &target, links)?;
            self.link_targets
                .lock()
                .expect("nothing panics while it is held")
                .insert(real.clone());
        }
        Ok(real)
    }
}

impl WorkTree for Folder {
    fn lock(&self, area: Area, exclusive: bool) -> Result<Guard> {
        match area {
            Area::Project => Ok(Box::new(files::lock_folder(&self.root, exclusive)?)),
            // A project in the home folder holds this lock already.
            Area::Home if self.home == self.root || !self.home.is_dir() => Ok(Box::new(())),
            Area::Home => Ok(Box::new(files::lock_folder(&self.home, exclusive)?)),
        }
    }

    fn resolve(&self, file_path: &FilePath) -> Result<FilePath> {
        let real = self.follow(self.root.clone(), Path::new(file_path.as_str()), &mut 0)?;
        let real = match file_path {
            FilePath::User(_) => real.to_str().map(|path| FilePath::User(path.into())),
            FilePath::Project(_) => relative(&real, &self.root).map(FilePath::Project),
        };
        real.ok_or_else(|| {
            Error::conflict(format!(
                "{file_path} is reached through a link that leads out of the project"
            ))
            .hint("replace the link with a real file or folder")
        })
    }

    fn look(&self, paths: &[&FilePath]) -> Vec<Seen> {
        self.look_at(paths)
    }

    fn run_in_background(&self, job: Box<dyn FnOnce() + Send>) {
        std::thread::spawn(job);
    }

    fn look_ahead(&self, paths: Vec<FilePath>) -> Option<Box<dyn PendingLook>> {
        Some(look_in_background(self.clone(), paths))
    }

    fn exists(&self, path: &FilePath) -> bool {
        self.absolute(path).exists()
    }

    fn read(&self, file_path: &FilePath, limit: Limit) -> Result<Option<Bytes>> {
        let path = self.absolute(&self.resolve(file_path)?);
        let shown = Path::new(file_path.as_str());
        match fs::metadata(&path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
            Ok(metadata) if !metadata.is_file() => {
                Err(Error::invalid(format!("{file_path} is not a file"))
                    .hint("move it away, then run the command again"))
            }
            metadata => files::read_limited(
                fs::File::open(&path).cannot("read", shown)?,
                metadata.cannot("read", shown)?.len(),
                shown,
                limit,
            )
            .map(Some),
        }
    }

    fn list(&self, folder: &FilePath) -> Vec<FolderItem> {
        let entries = self
            .resolve(folder)
            .ok()
            .and_then(|real| fs::read_dir(self.absolute(&real)).ok());
        let item = |entry: fs::DirEntry| {
            let kind = entry.file_type().ok()?;
            Some(FolderItem {
                name: entry.file_name().to_str()?.parse().ok()?,
                is_folder: kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()),
            })
        };
        let mut items: Vec<_> = entries
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(item)
            .collect();
        items.sort_by(|a, b| a.name.cmp(&b.name));
        items
    }

    fn write(&self, files: &[NewFile]) -> Result<()> {
        self.write_files(&Vec::from_iter(files), &|_| Ok(()))
    }

    fn remove(&self, paths: &[&FilePath]) -> Result<()> {
        for path in paths.iter().map(|file_path| self.absolute(file_path)) {
            match fs::remove_file(&path) {
                Err(error) if error.kind() == NotFound => {}
                removed => removed.cannot("remove", &path)?,
            }
        }
        self.prune(paths);
        Ok(())
    }

    fn prune(&self, paths: &[&FilePath]) {
        let kept = self
            .link_targets
            .lock()
            .expect("nothing panics while it is held");
        for path in paths.iter().map(|file_path| self.absolute(file_path)) {
            let above = path.ancestors().skip(1).take_while(|folder| {
                *folder != self.root && *folder != self.home && !kept.contains(*folder)
            });
            for folder in above {
                // A folder that still holds something cannot be removed, and then neither can those
                // above it.
                if fs::remove_dir(folder).is_err_and(|error| error.kind() != NotFound) {
                    break;
                }
            }
        }
    }

    fn set_executable(&self, file_path: &FilePath, executable: bool) -> Result<()> {
        let path = self.absolute(file_path);
        let mode = fs::metadata(&path)
            .cannot("read", &path)?
            .permissions()
            .mode();
        fs::set_permissions(&path, write::with_exec_bit(mode, executable))
            .cannot("change the mode of", &path)
    }

    fn tidy(&self) -> Result<()> {
        self.clear_scratch()
    }

    fn ignoring(&self, paths: &[RelPath]) -> Ignoring {
        self.repository
            .as_ref()
            .and_then(|_| git::ignoring(&self.root, paths).ok())
            .unwrap_or_default()
    }

    fn merge_base_text(&self, path: &RelPath) -> Option<String> {
        self.repository.as_ref()?;
        git::merge_base_text(&self.root, path)
    }

    fn tracked(&self, paths: &[RelPath]) -> Result<BTreeSet<RelPath>> {
        self.repository
            .as_ref()
            .map_or(Ok(BTreeSet::new()), |_| git::tracked(&self.root, paths))
    }

    fn excludes(&self) -> Result<Option<BTreeSet<RelPath>>> {
        self.repository
            .as_ref()
            .map(|repository| Block::own(repository, &self.root).read())
            .transpose()
    }

    fn set_excludes(&self, paths: &BTreeSet<RelPath>) -> Result<()> {
        self.repository.as_ref().map_or(Ok(()), |repository| {
            Block::own(repository, &self.root).write(Some(paths))
        })
    }

    fn release_excludes(&self) -> Result<()> {
        self.set_movable_excludes(&BTreeSet::new())?;
        self.repository.as_ref().map_or(Ok(()), |repository| {
            Block::own(repository, &self.root).write(None)
        })
    }

    fn update(&self, updates: &[Update]) -> Result<()> {
        self.update_files(updates)
    }

    fn lock_with_folder(&self, folder: &FilePath) -> Result<Guard> {
        Ok(Box::new(guard::FolderLock::take(self.absolute(folder))?))
    }

    fn excludes_file(&self) -> Option<FilePath> {
        Some(FilePath::User(
            excludes::file(self.repository.as_ref()?).to_str()?.into(),
        ))
    }

    fn movable_excludes(&self) -> Result<Option<BTreeSet<RelPath>>> {
        self.movable_block().map(|block| block.read()).transpose()
    }

    fn set_movable_excludes(&self, paths: &BTreeSet<RelPath>) -> Result<()> {
        self.movable_block()
            .map_or(Ok(()), |block| block.write(Some(paths)))
    }

    fn other_excluder(&self, path: &RelPath) -> Option<String> {
        Block::own(self.repository.as_ref()?, &self.root).other_excluder(path)
    }

    fn unmade_links(&self, paths: &[RelPath]) -> BTreeSet<RelPath> {
        // Without symlink support, git checks a link out as a small file that holds its target and
        // no line end.
        let looks_like_link = |path: &&RelPath| {
            let file = self.root.join(path.as_str());
            file.symlink_metadata()
                .is_ok_and(|found| found.is_file() && found.len() < 4096)
                && fs::read(file).is_ok_and(|bytes| !bytes.contains(&b'\n'))
        };
        let suspects: Vec<RelPath> = paths.iter().filter(looks_like_link).cloned().collect();
        if suspects.is_empty() {
            BTreeSet::new()
        } else {
            git::with_mode(&self.root, git::LINK, &suspects)
        }
    }

    fn project_files(&self) -> Vec<RelPath> {
        project_files(&self.root)
    }

    fn files_holding(&self, texts: &[&str]) -> Vec<(RelPath, String)> {
        git::files_holding(&self.root, texts).unwrap_or_default()
    }
}

/// The files that git does not ignore or, outside a repository, those that are not plainly
/// generated or fetched.
pub(crate) fn project_files(root: &Path) -> Vec<RelPath> {
    if let Ok(files) = git::list_files(root, &["--cached", "--others", "--exclude-standard"]) {
        return files.into_iter().collect();
    }
    let is_own = |name: &str| {
        !name.starts_with('.')
            && !["node_modules", "target", "deps", "vendor", "_build"].contains(&name)
    };
    let walk = walkdir::WalkDir::new(root)
        .min_depth(1)
        .into_iter()
        .filter_entry(|entry| entry.file_name().to_str().is_some_and(is_own));
    let files = walk.flatten().filter(|entry| entry.file_type().is_file());
    files
        .filter_map(|entry| relative(entry.path(), root))
        .collect()
}
