//! What the use cases on a project need from the outside world.

use std::collections::BTreeSet;

use bytes::Bytes;
use serde_json::Value;

use crate::formats::Blobs;
use crate::harness::{Declaration, FilePath, Syntax};
use crate::limits::Limit;
use crate::model::{Digest, Fingerprint, PersonalAssignments, RelPath};
use crate::{Error, Result};

/// The project's files, the user's own folders, and git.
///
/// Links are followed, but a link in the project must stay inside it, and none may lead into
/// `.git`.
pub trait WorkTree: Send + Sync {
    /// Waits for other processes' syncs. The lock creates no file, and dies with its process.
    fn lock(&self, area: Area, exclusive: bool) -> Result<Guard>;

    /// Returns the path with its links followed. The file need not exist.
    fn resolve(&self, path: &FilePath) -> Result<FilePath>;

    /// Reads and hashes each file, in the order given.
    fn look(&self, paths: &[&FilePath]) -> Vec<Seen>;

    fn exists(&self, path: &FilePath) -> bool;

    /// Reads a file, or returns `None` if there is none.
    fn read(&self, path: &FilePath, limit: Limit) -> Result<Option<Bytes>>;

    /// Lists a folder, sorted by name. The list is empty if there is no such folder.
    fn list(&self, folder: &FilePath) -> Vec<FolderItem>;

    /// Writes each file atomically. This method and the next three take resolved paths.
    fn write(&self, files: &[NewFile]) -> Result<()>;

    /// Removes the files, and the folders that this leaves empty.
    fn remove(&self, paths: &[&FilePath]) -> Result<()>;

    /// Removes the empty folders above these paths, which an interrupted `remove` leaves behind.
    fn prune(&self, paths: &[&FilePath]);

    fn set_executable(&self, path: &FilePath, executable: bool) -> Result<()>;

    /// Clears what interrupted writes left behind.
    fn tidy(&self) -> Result<()>;

    /// Asks git which of these paths it ignores.
    fn ignoring(&self, paths: &[RelPath]) -> Ignoring;

    /// The files that git tracks at or below these paths. It fails if there is a repository that
    /// git cannot read.
    fn tracked(&self, paths: &[RelPath]) -> Result<BTreeSet<RelPath>>;

    /// Returns this checkout's paths in `.git/info/exclude`, or `None` outside a repository.
    fn excludes(&self) -> Result<Option<BTreeSet<RelPath>>>;

    fn set_excludes(&self, paths: &BTreeSet<RelPath>) -> Result<()>;

    /// Stops managing this checkout's excludes, and leaves them in the file as the user's own
    /// lines.
    fn release_excludes(&self) -> Result<()>;

    /// Removes and then writes files, each only if it still holds what is expected. Otherwise it
    /// stops with [`Error::changed_meanwhile`]. An implementation should take its last look just
    /// before each rename or removal.
    fn update(&self, updates: &[Update]) -> Result<()> {
        let seen = self.look(
            &updates
                .iter()
                .map(|update| &update.place)
                .collect::<Vec<_>>(),
        );
        if let Some((update, _)) = updates
            .iter()
            .zip(seen)
            .find(|(update, seen)| update.expected != seen.digest())
        {
            return Err(Error::changed_meanwhile(&update.place));
        }
        self.remove(
            &updates
                .iter()
                .filter(|update| update.file.is_none())
                .map(|update| &update.place)
                .collect::<Vec<_>>(),
        )?;
        self.write(
            &updates
                .iter()
                .filter_map(|update| update.file.clone())
                .collect::<Vec<_>>(),
        )
    }

    /// Runs a job, on another thread if it can. The job only reads.
    #[doc(hidden)]
    fn run_in_background(&self, job: Box<dyn FnOnce() + Send>) {
        job();
    }

    /// Starts to [`look`](Self::look) at files that are likely to be needed soon, if it can do that
    /// in the background.
    #[doc(hidden)]
    fn look_ahead(&self, _paths: Vec<FilePath>) -> Option<Box<dyn PendingLook>> {
        None
    }

    /// Takes a lock that a harness takes by creating this folder.
    fn lock_with_folder(&self, _folder: &FilePath) -> Result<Guard> {
        Ok(Box::new(()))
    }

    /// The file that holds git's own list of ignored paths.
    #[doc(hidden)]
    fn excludes_file(&self) -> Option<FilePath> {
        None
    }

    /// Returns the paths that stay ignored if the project's folder is moved within its repository,
    /// or `None` if it cannot be moved.
    #[doc(hidden)]
    fn movable_excludes(&self) -> Result<Option<BTreeSet<RelPath>>> {
        Ok(None)
    }

    #[doc(hidden)]
    fn set_movable_excludes(&self, _paths: &BTreeSet<RelPath>) -> Result<()> {
        Ok(())
    }

    /// Names the other checkout of this repository whose excludes make git ignore a path here too.
    #[doc(hidden)]
    fn other_excluder(&self, _path: &RelPath) -> Option<String> {
        None
    }

    /// Those of the paths that git tracks as links, and has checked out as files that hold the
    /// link's target.
    #[doc(hidden)]
    fn unmade_links(&self, _paths: &[RelPath]) -> BTreeSet<RelPath> {
        BTreeSet::new()
    }

    /// The text that a file had at the base of the merge which left it in conflict, if git knows
    /// one.
    #[doc(hidden)]
    fn merge_base_text(&self, _path: &RelPath) -> Option<String> {
        None
    }

    /// The project's own files: those that git does not ignore.
    #[doc(hidden)]
    fn project_files(&self) -> Vec<RelPath> {
        Vec::new()
    }

    /// Each of the project's own files that holds one of these texts, with that text.
    #[doc(hidden)]
    fn files_holding(&self, _texts: &[&str]) -> Vec<(RelPath, String)> {
        Vec::new()
    }
}

/// Files that are being read in the background.
pub trait PendingLook: Send + Sync {
    /// Waits for the files to be read. Any file that the result omits is read again later.
    fn finish(self: Box<Self>) -> Vec<(FilePath, Seen)>;
}

/// A write or removal that is made only if the file still has the expected content.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update {
    /// The file's path, with links followed.
    pub place: FilePath,
    /// The digest that the file must still have, or `None` if it must not exist.
    pub expected: Option<Digest>,
    /// The new file. `None` removes it.
    pub file: Option<NewFile>,
}

/// A lock that is released when it is dropped.
pub type Guard = Box<dyn Send + Sync>;

/// What a lock protects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Project,
    /// The user's own folders. This lock is taken after the project's when both are needed.
    Home,
}

/// A file to write.
#[derive(Clone, Debug)]
pub struct NewFile {
    /// The path to write to.
    pub place: FilePath,
    pub bytes: Bytes,
    /// `None` keeps the mode of the file that it replaces.
    pub executable: Option<bool>,
    /// Whether it holds user data that exists nowhere else, and so must be flushed to the disk.
    pub precious: bool,
    /// Whether a newly created file is readable only by its owner.
    pub private: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderItem {
    pub name: RelPath,
    pub is_folder: bool,
}

/// What git's ignore rules say of some paths.
#[derive(Clone, Debug, Default)]
pub struct Ignoring {
    /// Whether git answered. It is false outside a repository, and when git cannot be run.
    pub checked: bool,
    /// The paths that git ignores. A tracked file is never ignored.
    pub ignored: BTreeSet<RelPath>,
    /// The paths that a `!` rule re-includes, which Flicker's excludes cannot override.
    pub reincluded: BTreeSet<RelPath>,
}

/// The file formats that need a parser from outside the domain.
pub trait Formats: Send + Sync {
    /// Parses a config file. A blank text is an empty table, and an error names the line.
    fn parse(&self, syntax: Syntax, text: &str) -> Result<Value>;

    /// Changes the named keys, and keeps every other byte.
    ///
    /// `scaffolds` records the structure that the editor added around them, such as parent tables,
    /// so that a later edit can remove it again.
    fn edit(
        &self,
        syntax: Syntax,
        text: &str,
        edits: &[Edit<'_>],
        scaffolds: &mut BTreeSet<String>,
    ) -> Result<String>;

    /// Puts other items at these indexes of the list at `key`.
    fn replace_items(
        &self,
        syntax: Syntax,
        text: &str,
        key: &[String],
        items: &[(usize, &Value)],
    ) -> Result<String> {
        let data = self.parse(syntax, text)?;
        let mut list = key.iter().fold(&data, |value, part| &value[part]).clone();
        for (index, item) in items {
            if let Some(slot) = list.get_mut(index) {
                *slot = (*item).clone();
            }
        }
        self.edit(syntax, text, &[Edit::Set(key, &list)], &mut BTreeSet::new())
    }

    /// The comments of a text that parses.
    fn comments(&self, _syntax: Syntax, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// Serializes the personal cache.
    fn encode_kept(&self, cache: &PersonalCache) -> Bytes;

    /// Deserializes the personal cache.
    fn decode_kept(&self, bytes: Bytes) -> Result<PersonalCache>;
}

/// One change to a config file, at a key that is given as its segments.
#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    Set(&'a [String], &'a Value),
    Remove(&'a [String]),
    Append(&'a [String], &'a Value),
    RemoveItem(&'a [String], &'a Value),
}

/// A person's assignments and their content as last fetched, from which a plain sync rebuilds the
/// personal layer.
#[derive(Clone, Debug, Default)]
pub struct PersonalCache {
    pub library_id: String,
    pub personal: PersonalAssignments,
    pub blobs: Blobs,
}

/// What `doctor` asks about this machine. No answer holds a variable's value.
pub trait Host: Send + Sync {
    fn name(&self) -> String;

    fn has_program(&self, name: &str) -> bool;

    fn has_variable(&self, name: &str) -> bool;

    /// Whether the file exists. A relative path starts at the project, and `~/` at the home folder.
    fn has_file(&self, path: &str) -> bool;

    /// The project's own files: those that git does not ignore.
    fn project_files(&self) -> Vec<RelPath>;

    /// The version of an installed harness, if that can be told without running it.
    fn installed_version(&self, harness: &Declaration) -> Option<String>;
}

impl NewFile {
    pub(crate) fn text(path: FilePath, bytes: impl Into<Bytes>) -> Self {
        Self {
            place: path,
            bytes: bytes.into(),
            executable: None,
            precious: false,
            private: false,
        }
    }
}

impl Update {
    pub(crate) fn write(file: NewFile, expected: Option<Digest>) -> Self {
        Self {
            place: file.place.clone(),
            expected,
            file: Some(file),
        }
    }

    /// Marks the file as holding user data that exists nowhere else.
    pub(crate) fn precious(self) -> Self {
        Self {
            file: self.file.map(|file| NewFile {
                precious: true,
                ..file
            }),
            ..self
        }
    }

    /// Marks the file as readable only by its owner.
    pub(crate) fn private(self) -> Self {
        Self {
            file: self.file.map(|file| NewFile {
                private: true,
                ..file
            }),
            ..self
        }
    }

    pub(crate) fn remove(path: FilePath, expected: Option<Digest>) -> Self {
        Self {
            place: path,
            expected,
            file: None,
        }
    }
}

/// What was found at a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seen {
    /// The path with its links followed.
    pub real: FilePath,
    pub node: Node,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Missing,
    File {
        /// The fingerprint of the file's content.
        print: Fingerprint,
        executable: bool,
    },
    /// These files stand where a folder is needed, or inside a folder where a file is.
    Obstructed(Vec<FilePath>),
    /// Why it cannot be read or written, such as a link that leads out of the project.
    Unusable(String),
}

impl Node {
    pub(crate) fn fingerprint(&self) -> Option<Fingerprint> {
        match self {
            Self::File { print, .. } => Some(*print),
            _ => None,
        }
    }

    /// Whether this is a file whose content matches the fingerprint.
    pub(crate) fn matches(&self, fingerprint: &Fingerprint) -> bool {
        matches!(self, Self::File { print, .. } if print.matches(fingerprint))
    }
}

impl Seen {
    /// The digest of the file that is there, if one is.
    pub(crate) fn digest(&self) -> Option<Digest> {
        Some(self.node.fingerprint()?.exact)
    }
}
