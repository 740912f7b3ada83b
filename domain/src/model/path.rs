//! Relative paths that cannot lead out of their root.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, Result};

/// A path that stays below its root: parts joined by `/`, none of them empty, `.`, `..` or `.git`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelPath(Arc<str>);

impl RelPath {
    /// A path that the source code spells out.
    ///
    /// # Panics
    /// If it is not a valid path.
    pub fn fixed(path: &'static str) -> Self {
        path.parse().expect("a path in the source code is valid")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    #[must_use]
    pub fn join(&self, below: &Self) -> Self {
        Self([self.as_str(), below.as_str()].join("/").into())
    }

    /// Appends a part made of `name` and `extension`. This cannot fail, since a name is always a
    /// valid part.
    #[must_use]
    pub fn child(&self, name: &super::Name, extension: &'static str) -> Self {
        Self(
            [self.as_str(), "/", name.as_str(), extension]
                .concat()
                .into(),
        )
    }

    pub fn file_name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn parent(&self) -> Option<Self> {
        self.0
            .rsplit_once('/')
            .map(|(parent, _)| Self(parent.into()))
    }

    pub fn depth(&self) -> usize {
        self.0.split('/').count()
    }

    /// Resolves `relative` against this file's folder. Returns `None` if it leads outside the root.
    pub fn beside(&self, relative: &str) -> Option<Self> {
        normalized(&format!("{self}/../{relative}"))?.parse().ok()
    }

    /// Whether it is `path`, or lies below it.
    pub fn is_within(&self, path: &str) -> bool {
        self.as_str() == path || self.below(path).is_some()
    }

    /// What follows `folder`, compared part by part.
    pub fn below(&self, folder: &str) -> Option<&str> {
        self.0.strip_prefix(folder)?.strip_prefix('/')
    }
}

/// The path without `.` and `..`, unless it leaves the root.
pub(crate) fn normalized(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    Some(parts.join("/"))
}

impl FromStr for RelPath {
    type Err = Error;

    fn from_str(path: &str) -> Result<Self> {
        for part in path.as_bytes().split(|byte| *byte == b'/') {
            if matches!(part, b"" | b"." | b"..") || part.eq_ignore_ascii_case(b".git") {
                return Err(Error::invalid(format!(
                    "{path:?} is not a path inside its folder"
                )));
            }
            if part.len() > 255 || path.len() > 2048 {
                return Err(Error::too_large(
                    "a path is past the limit of 2,048 bytes, or 255 for one part",
                ));
            }
        }
        if path.chars().any(|c| c.is_control() || c == '\\') {
            return Err(Error::invalid(format!(
                "the path {path:?} holds a backslash or a control character"
            )));
        }
        Ok(Self(path.into()))
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
