//! A real work tree that calls a test's hook before each thing that it does.

use std::collections::BTreeSet;

use flicker_adapters::Folder;
use flicker_domain::Result;
use flicker_domain::checkout::{Area, FolderItem, Guard, Ignoring, NewFile, Update, WorkTree};
use flicker_domain::harness::FilePath;
use flicker_domain::limits::Limit;
use flicker_domain::model::RelPath;
use flicker_domain::plan::Seen;

pub(crate) struct HookedTree<H> {
    pub(crate) folder: Folder,
    pub(crate) hook: H,
}

pub(crate) trait Hook: Send + Sync {
    fn before_read(&self) {}

    /// An error takes the place of the write.
    fn before_write(&self) -> Result<()>;
}

macro_rules! reads {
    ($($method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> $result {
            self.hook.before_read();
            self.folder.$method($($name),*)
        }
    )*};
}

impl<H: Hook> WorkTree for HookedTree<H> {
    reads! {
        lock(area: Area, exclusive: bool) -> Result<Guard>;
        lock_with_folder(folder: &FilePath) -> Result<Guard>;
        resolve(path: &FilePath) -> Result<FilePath>;
        look(paths: &[&FilePath]) -> Vec<Seen>;
        exists(path: &FilePath) -> bool;
        read(path: &FilePath, limit: Limit) -> Result<Option<bytes::Bytes>>;
        list(folder: &FilePath) -> Vec<FolderItem>;
        prune(paths: &[&FilePath]) -> ();
        tidy() -> Result<()>;
        ignoring(paths: &[RelPath]) -> Ignoring;
        tracked(paths: &[RelPath]) -> Result<BTreeSet<RelPath>>;
        excludes() -> Result<Option<BTreeSet<RelPath>>>;
        excludes_file() -> Option<FilePath>;
        movable_excludes() -> Result<Option<BTreeSet<RelPath>>>;
        release_excludes() -> Result<()>;
        other_excluder(path: &RelPath) -> Option<String>;
        unmade_links(paths: &[RelPath]) -> BTreeSet<RelPath>;
        merge_base_text(path: &RelPath) -> Option<String>;
        project_files() -> Vec<RelPath>;
        files_holding(texts: &[&str]) -> Vec<(RelPath, String)>;
    }

    fn update(&self, updates: &[Update]) -> Result<()> {
        let (removals, writes): (Vec<_>, Vec<_>) = updates
            .iter()
            .cloned()
            .partition(|update| update.file.is_none());
        for update in removals.into_iter().chain(writes) {
            self.hook.before_write()?;
            self.folder.update(&[update])?;
        }
        Ok(())
    }

    fn write(&self, files: &[NewFile]) -> Result<()> {
        files.chunks(1).try_for_each(|file| {
            self.hook
                .before_write()
                .and_then(|()| self.folder.write(file))
        })
    }

    fn remove(&self, paths: &[&FilePath]) -> Result<()> {
        paths.chunks(1).try_for_each(|path| {
            self.hook
                .before_write()
                .and_then(|()| self.folder.remove(path))
        })
    }

    fn set_executable(&self, path: &FilePath, executable: bool) -> Result<()> {
        self.hook.before_write()?;
        self.folder.set_executable(path, executable)
    }

    fn set_excludes(&self, paths: &BTreeSet<RelPath>) -> Result<()> {
        self.hook.before_write()?;
        self.folder.set_excludes(paths)
    }

    fn set_movable_excludes(&self, paths: &BTreeSet<RelPath>) -> Result<()> {
        self.hook.before_write()?;
        self.folder.set_movable_excludes(paths)
    }
}
