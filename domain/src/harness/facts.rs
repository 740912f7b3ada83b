//! What is known of a checkout and a machine, as plain values.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::DeclaredPath;
use crate::model::{Name, RelPath};

/// Where a file is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FilePath {
    Project(RelPath),
    /// An absolute path in the user's own folders.
    User(Arc<str>),
}

/// What a projector may know about the checkout. It never reads the disk itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RepoFacts {
    /// The declared files that exist, and the files that they or the rules import.
    pub files: BTreeMap<RelPath, FileFacts>,
    /// Where each declared path that is reached through a link really is.
    pub links: BTreeMap<RelPath, RelPath>,
    /// The real paths that git tracks, at or below the declared ones. Known only when output is to
    /// be ignored.
    pub tracked: BTreeSet<RelPath>,
    /// Whether all output is kept out of git.
    pub overlay: bool,
    /// Empty for the shared layer, whose bytes must not depend on the machine.
    pub homes: Homes,
}

#[derive(Clone, Debug, Default)]
pub struct FileFacts {
    /// `None` if no projector inspects the file, or it cannot be read.
    pub text: Option<String>,
    pub ignored: bool,
}

/// Absolute paths on this machine.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Homes {
    pub root: String,
    /// The top of the repository's main work tree, or `root` outside git.
    pub repository: String,
    pub home: String,
    /// The declared folder variables that are set.
    pub variables: BTreeMap<String, String>,
}

impl RepoFacts {
    pub fn file(&self, path: &str) -> Option<&FileFacts> {
        self.files.get(&path.parse().ok()?)
    }

    /// The text of a file, if it exists, a projector inspects it and it can be read.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.file(path)?.text.as_deref()
    }

    /// The path with the links among the declared paths followed.
    pub fn real(&self, path: &RelPath) -> RelPath {
        let through = |(from, to): (&RelPath, &RelPath)| {
            if from == path {
                Some(to.clone())
            } else {
                Some(to.join(&path.below(from.as_str())?.parse().ok()?))
            }
        };
        self.links
            .iter()
            .find_map(through)
            .unwrap_or_else(|| path.clone())
    }

    /// Whether git tracks the file, or any file in the folder.
    pub fn is_tracked(&self, path: &RelPath) -> bool {
        let real = self.real(path);
        let mut from_here = self
            .tracked
            .range(&real..)
            .take_while(|tracked| tracked.as_str().starts_with(real.as_str()));
        from_here.any(|tracked| tracked.is_within(real.as_str()))
    }

    /// The subset of these facts that a fresh clone on any machine would have.
    pub(crate) fn shared(&self) -> Self {
        let files = self
            .files
            .iter()
            .filter(|(_, file)| !file.ignored || self.overlay);
        Self {
            files: files
                .map(|(path, file)| (path.clone(), file.clone()))
                .collect(),
            links: self.links.clone(),
            tracked: if self.overlay {
                self.tracked.clone()
            } else {
                BTreeSet::new()
            },
            overlay: self.overlay,
            homes: Homes::default(),
        }
    }

    pub(crate) fn real_path(&self, file_path: &FilePath) -> FilePath {
        file_path.in_project().map_or_else(
            || file_path.clone(),
            |path| FilePath::Project(self.real(path)),
        )
    }
}

impl Homes {
    /// Resolves a declared path to the path that it has on this machine.
    pub fn place(&self, address: &DeclaredPath) -> FilePath {
        match *address {
            DeclaredPath::Project(path) => FilePath::Project(RelPath::fixed(path)),
            DeclaredPath::User {
                variable,
                default,
                path,
            } => {
                let parts = match variable.and_then(|variable| self.variables.get(variable)) {
                    Some(folder) => [folder.as_str(), ""],
                    None => [self.home.as_str(), default],
                };
                let parts = parts
                    .into_iter()
                    .chain([path])
                    .filter(|part| !part.is_empty());
                FilePath::User(
                    crate::text::join(parts.map(|part| part.trim_end_matches('/')), "/").into(),
                )
            }
        }
    }

    pub fn absolute(&self, file_path: &FilePath) -> String {
        match file_path {
            FilePath::Project(path) => format!("{}/{path}", self.root),
            FilePath::User(path) => path.to_string(),
        }
    }
}

impl FilePath {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Project(path) => path.as_str(),
            Self::User(path) => path,
        }
    }

    pub fn in_project(&self) -> Option<&RelPath> {
        match self {
            Self::Project(path) => Some(path),
            Self::User(_) => None,
        }
    }

    #[must_use]
    pub fn join(&self, below: &RelPath) -> Self {
        match self {
            Self::Project(path) => Self::Project(path.join(below)),
            Self::User(path) => Self::User(format!("{path}/{below}").into()),
        }
    }

    #[must_use]
    pub fn child(&self, name: &Name, extension: &'static str) -> Self {
        match self {
            Self::Project(path) => Self::Project(path.child(name, extension)),
            Self::User(path) => Self::User(format!("{path}/{name}{extension}").into()),
        }
    }

    /// What follows `folder`, compared part by part.
    pub fn below(&self, folder: &Self) -> Option<&str> {
        self.as_str()
            .strip_prefix(folder.as_str())?
            .strip_prefix('/')
    }
}

impl From<RelPath> for FilePath {
    fn from(path: RelPath) -> Self {
        Self::Project(path)
    }
}

impl fmt::Display for FilePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
