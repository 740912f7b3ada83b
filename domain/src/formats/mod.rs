//! The file formats that people publish in. Reading is lenient, and writing is strict.

pub mod agent;
pub mod command;
pub mod frontmatter;
pub(crate) mod glob;
pub mod hook;
pub(crate) mod json;
pub mod mcp;
pub mod permission;
pub(crate) mod secrets;
pub(crate) mod shell;
pub mod template;
mod yaml;

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::model::{AssignedVersion, Content, Digest, EntryKind, File, FileRef, Kind};
use crate::{Error, Result, limits};

/// File contents, keyed by their digests.
#[derive(Clone, Debug, Default)]
pub struct Blobs(BTreeMap<Digest, Bytes>);

impl Blobs {
    pub fn insert(&mut self, bytes: Bytes) -> Digest {
        let digest = Digest::of(&bytes);
        self.0.insert(digest, bytes);
        digest
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn contains(&self, digest: &Digest) -> bool {
        self.0.contains_key(digest)
    }

    pub fn get(&self, digest: &Digest) -> Result<&Bytes> {
        self.0.get(digest).ok_or_else(|| missing_content(digest))
    }

    pub fn file(&self, file: &FileRef) -> Result<File> {
        Ok(File {
            path: file.path.clone(),
            bytes: self.get(&file.print.exact)?.clone(),
            executable: file.executable,
        })
    }

    pub(crate) fn files<'a>(
        &self,
        files: impl IntoIterator<Item = &'a FileRef>,
    ) -> Result<Vec<File>> {
        files.into_iter().map(|file| self.file(file)).collect()
    }

    /// Adds a folder's files, and returns them in the order of their paths.
    pub(crate) fn add_all<'a>(
        &mut self,
        files: impl IntoIterator<Item = &'a File>,
    ) -> Vec<FileRef> {
        let mut references: Vec<_> = files.into_iter().map(|file| self.add(file)).collect();
        references.sort_by(|a, b| a.path.cmp(&b.path));
        references
    }

    /// The text of a version's main file, as it is projected.
    pub fn main_text(&self, kind: Kind, content: &Content) -> Result<&str> {
        self.main_text_of(kind.into(), content)
    }

    /// The text of an assigned version's main file, as it is projected.
    pub(crate) fn text_of(&self, assigned: &AssignedVersion) -> Result<&str> {
        self.main_text_of(assigned.key().entry_kind(), &assigned.version.content)
    }

    pub(crate) fn main_text_of(&self, kind: EntryKind, content: &Content) -> Result<&str> {
        std::str::from_utf8(self.get(&content.main_of(kind)?.print.exact)?)
            .map_err(|_| Error::invalid(format!("{} is not UTF-8 text", kind.main_file())))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Digest, &Bytes)> {
        self.0.iter()
    }

    pub(crate) fn add(&mut self, file: &File) -> FileRef {
        let reference = file.reference();
        self.0.insert(reference.print.exact, file.bytes.clone());
        reference
    }
}

pub(crate) fn missing_content(digest: &Digest) -> Error {
    Error::not_found(format!("the library has no content with digest {digest}")).hint(
        "if an entry lists it, the stored bytes are damaged; publishing the same files again \
         repairs them",
    )
}

/// Files that have been checked, and are ready to become a version.
#[derive(Clone, Debug, Default)]
pub struct Prepared {
    pub content: Content,
    pub blobs: Blobs,
    pub warnings: Vec<String>,
}

/// Refuses the few lines that stand in for a file which Git LFS has not fetched.
pub(crate) fn refuse_lfs_pointer(file: impl std::fmt::Display, bytes: &[u8]) -> Result<()> {
    if bytes.len() < 1024 && bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        return Err(Error::invalid(format!(
            "{file} is a Git LFS pointer, and not the file itself"
        ))
        .hint("run `git lfs pull` in a clone, then publish from that folder"));
    }
    Ok(())
}

impl Prepared {
    /// The content of an entry that is one file.
    pub(crate) fn single(kind: EntryKind, text: String, description: String) -> Self {
        let mut blobs = Blobs::default();
        let files = vec![blobs.add(&File::main_of(kind, text))];
        Self {
            content: Content {
                files,
                description,
                described: true,
                ..Content::default()
            },
            blobs,
            warnings: vec![],
        }
    }

    pub(crate) fn check_description(&mut self) -> Result<()> {
        let length = self.content.description.chars().count();
        limits::DESCRIPTION_CHARS.check("the description", length)?;
        if length > limits::ADVISED_DESCRIPTION_CHARS {
            self.warnings.push(format!(
                "the description has {length} characters; harnesses may cut it after 1,024"
            ));
        }
        Ok(())
    }
}
