//! Reading what people publish: leniently in, strictly out.

pub mod agent;
pub mod frontmatter;
pub mod mcp;
pub(crate) mod secrets;
pub mod skill;
pub mod template;
mod yaml;

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::model::{Content, Digest, EntryKey, File, FileRef, Kind};
use crate::{Error, Result, document, limits, text};

/// Content by its digest. Bytes go in only under the digest that they have.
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
        self.0.get(digest).ok_or_else(|| {
            Error::not_found(format!("the library has no content with digest {digest}")).hint(
                "if an entry lists it, the stored bytes are damaged; publishing the same files again repairs them",
            )
        })
    }

    pub fn file(&self, file: &FileRef) -> Result<File> {
        Ok(File { path: file.path.clone(), bytes: self.get(&file.print.exact)?.clone(), executable: file.executable })
    }

    /// The text of a version's main file, as it is projected.
    pub fn main_text(&self, kind: Kind, content: &Content) -> Result<&str> {
        std::str::from_utf8(self.get(&content.main(kind)?.print.exact)?)
            .map_err(|_| Error::invalid(format!("{} is not UTF-8 text", kind.main_file())))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Digest, &Bytes)> {
        self.0.iter()
    }

    fn add(&mut self, file: &File) -> FileRef {
        let reference = file.reference();
        self.0.insert(reference.print.exact, file.bytes.clone());
        reference
    }
}

/// Files that have been checked, and are ready to become a version.
#[derive(Clone, Debug, Default)]
pub struct Prepared {
    pub content: Content,
    pub blobs: Blobs,
    pub warnings: Vec<String>,
}

/// Checks the files of an entry against its kind and the limits, and reads what the library keeps about them.
pub fn prepare(key: &EntryKey, files: &[File]) -> Result<Prepared> {
    match (key.kind, files) {
        (Kind::Skill, _) => skill::prepare(&key.name, files),
        (Kind::Rule, [file]) => prepare_rule(key, &file.bytes),
        (Kind::Mcp, [file]) => mcp::prepare(&key.name, &file.bytes),
        (Kind::Agent, [file]) => agent::prepare(&key.name, &file.bytes),
        (kind, _) => Err(Error::invalid(format!("a {kind} is exactly one file"))),
    }
}

/// The same files, saying `description` about themselves.
pub fn describe(key: &EntryKey, mut files: Vec<File>, description: &str) -> Result<Vec<File>> {
    if description.trim().is_empty() {
        return Err(Error::invalid("the description is empty"));
    }
    let main = match key.kind {
        Kind::Skill => skill::main_index(&files)?,
        _ => 0,
    };
    let main = files.get_mut(main).ok_or_else(|| Error::invalid(format!("{key} has no file")))?;
    let text = text::decode(&main.path, &main.bytes)?;
    main.bytes = match key.kind {
        Kind::Skill | Kind::Agent => frontmatter::Document::parse(&text)?.with("description", description).to_string(),
        Kind::Mcp => mcp::describe(&key.name, &text, description)?,
        Kind::Rule => {
            return Err(Error::invalid("a rule is described by its title")
                .hint(format!("change its first heading, then run `flicker harness rule add {} FILE`", key.name)));
        }
    }
    .into();
    Ok(files)
}

/// Refuses the few lines that stand in for a file which Git LFS has not fetched.
pub(crate) fn refuse_lfs_pointer(file: impl std::fmt::Display, bytes: &[u8]) -> Result<()> {
    if bytes.len() < 1024 && bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        return Err(Error::invalid(format!("{file} is a Git LFS pointer, and not the file itself"))
            .hint("run `git lfs pull` in a clone, then publish from that folder"));
    }
    Ok(())
}

fn prepare_rule(key: &EntryKey, bytes: &[u8]) -> Result<Prepared> {
    limits::TEXT_BYTES.check("the rule", bytes.len())?;
    let body = text::decode("the rule", bytes)?;
    if let Some(marker) = document::reserved_line(&body) {
        return Err(Error::invalid(format!("the rule holds a line that Flicker generates: {marker}"))
            .hint("remove that line, or run `flicker harness import` to publish edits to a generated AGENTS.md"));
    }
    let title = document::title(&body).map_or_else(|| key.name.to_string(), |title| text::excerpt(&title, 200));
    // A byte-order mark stays, so that an imported file is written back with it.
    let mark = if bytes.starts_with(text::BOM.as_bytes()) { text::BOM } else { "" };
    Ok(Prepared::single(Kind::Rule, format!("{mark}{body}"), title))
}

impl Prepared {
    fn single(kind: Kind, text: String, description: String) -> Self {
        let mut blobs = Blobs::default();
        let files = vec![blobs.add(&File::main(kind, text))];
        Self { content: Content { files, description, described: true, ..Content::default() }, blobs, warnings: vec![] }
    }

    fn check_description(&mut self) -> Result<()> {
        let length = self.content.description.chars().count();
        limits::DESCRIPTION_CHARS.check("the description", length)?;
        if length > limits::ADVISED_DESCRIPTION_CHARS {
            self.warnings.push(format!("the description has {length} characters; harnesses may cut it after 1,024"));
        }
        Ok(())
    }
}
