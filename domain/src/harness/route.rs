//! How a projector takes the kinds of entry that have no method of their own.

use super::{DeclaredPath, Output, Placement};
use crate::model::{EntryKey, EntryKind, Name, RelPath};

/// One version of an entry, for a projector to place.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Item<'a> {
    pub kind: EntryKind,
    pub name: &'a Name,
    /// The text of its main file.
    pub text: &'a str,
}

/// A folder in which a projector writes the entries of one kind, each as a file with the entry's
/// name.
///
/// A lock may name only what a projector declares, so an entry that is placed elsewhere cannot be
/// synced twice.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Route {
    pub kind: EntryKind,
    pub folder: DeclaredPath,
    /// The file extension, including its dot.
    pub extension: &'static str,
}

impl<'a> Item<'a> {
    pub fn new(key: &'a EntryKey, text: &'a str) -> Self {
        Self {
            kind: key.entry_kind(),
            name: &key.name,
            text,
        }
    }

    /// The answer of a projector whose harness has nothing like this kind.
    pub fn unsupported(&self) -> Placement {
        Err(format!("it takes no {} entries", self.kind).into())
    }
}

impl Route {
    pub const fn new(kind: EntryKind, folder: DeclaredPath, extension: &'static str) -> Self {
        Self {
            kind,
            folder,
            extension,
        }
    }

    /// The file of the entry with this name, holding `text`.
    pub fn file(&self, name: &Name, text: impl Into<String>) -> Placement {
        let folder = self
            .folder
            .in_project()
            .ok_or("its folder is not in the project")?;
        Ok(vec![Output::File {
            path: RelPath::fixed(folder).child(name, self.extension),
            text: text.into(),
        }])
    }
}
