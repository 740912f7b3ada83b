//! What a projector returns.

use serde_json::Value;

use super::{ConfigFile, DeclaredPath};
use crate::model::{Name, RelPath};
use crate::{Result, limits};

/// The outputs that deliver an entry, or the reason that the harness cannot take it. A projector
/// must give the reason rather than a path that its harness does not read.
pub type Placement = Result<Vec<Output>, Inexpressible>;

/// The reason that a harness cannot express something, as a clause such as "it has no subagents".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inexpressible(pub String);

/// Which layer of output is being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The project, for everyone.
    Shared,
    /// The project, for one person: ignored files, and this project's keys in the user's config.
    Personal,
    /// The user's own folders, for all projects.
    User,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Output {
    File {
        path: RelPath,
        text: String,
    },
    /// A file below one of the user's own folders.
    #[non_exhaustive]
    UserFile {
        folder: DeclaredPath,
        path: RelPath,
        text: String,
    },
    /// One key of a config file. Every other byte of the file stays.
    Key {
        config: &'static ConfigFile,
        key: Vec<String>,
        value: Value,
    },
    /// A key that is set only where the user has not set it.
    Default {
        config: &'static ConfigFile,
        key: Vec<String>,
        value: Value,
    },
    /// One element of the list at a key.
    Item {
        config: &'static ConfigFile,
        key: Vec<String>,
        value: Value,
    },
    /// An element that is added only where the user has no equal one, which then stays theirs.
    #[non_exhaustive]
    DefaultItem {
        config: &'static ConfigFile,
        key: Vec<String>,
        value: Value,
    },
}

impl Output {
    pub fn file(path: &'static str, text: impl Into<String>) -> Self {
        Self::File {
            path: RelPath::fixed(path),
            text: text.into(),
        }
    }
}

impl ConfigFile {
    pub fn set(&'static self, key: &[&str], value: impl Into<Value>) -> Output {
        Output::Key {
            config: self,
            key: owned(key),
            value: value.into(),
        }
    }

    pub fn set_default(&'static self, key: &[&str], value: impl Into<Value>) -> Output {
        Output::Default {
            config: self,
            key: owned(key),
            value: value.into(),
        }
    }

    pub fn append_default(&'static self, key: &[&str], value: impl Into<Value>) -> Output {
        Output::DefaultItem {
            config: self,
            key: owned(key),
            value: value.into(),
        }
    }

    pub fn append(&'static self, key: &[&str], value: impl Into<Value>) -> Output {
        Output::Item {
            config: self,
            key: owned(key),
            value: value.into(),
        }
    }
}

fn owned(key: &[&str]) -> Vec<String> {
    key.iter().map(|part| (*part).to_owned()).collect()
}

impl From<&str> for Inexpressible {
    fn from(reason: &str) -> Self {
        Self(reason.to_owned())
    }
}

impl From<String> for Inexpressible {
    fn from(reason: String) -> Self {
        Self(reason)
    }
}

impl From<crate::Error> for Inexpressible {
    fn from(error: crate::Error) -> Self {
        Self(error.message)
    }
}

/// The name under which a personal entry is written beside the committed one that it overrides.
pub fn personal_name(name: &Name) -> Name {
    name.with_suffix("-personal", limits::SKILL_NAME_CHARS.max as usize)
}
