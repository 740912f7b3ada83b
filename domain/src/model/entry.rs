//! Entries and their versions.

use std::fmt;

use bytes::Bytes;
use strum::{Display, EnumString, VariantArray, VariantNames};

use super::{Digest, EntryId, EntryKind, Fingerprint, Kind, Name, RelPath};
use crate::{Error, Result};

/// Whose config something is. `Personal` always means the caller, so no request or reply can name
/// another person's config.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Owner {
    Org,
    Personal,
}

impl Owner {
    pub(crate) fn is_personal(self) -> bool {
        self == Self::Personal
    }

    /// The flag that makes a command act as this owner, with its leading space.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Org => "",
            Self::Personal => " --personal",
        }
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Display,
    EnumString,
    VariantNames,
    VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Live,
    Draft,
    Deprecated,
}

/// Who wrote a version's description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum DescribedBy {
    Upstream,
    Ai,
    Human,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub id: EntryId,
    pub state: State,
    pub pack: Option<Name>,
    /// Whether the entry is meant for single projects, so that `doctor` fails while it is assigned
    /// everywhere.
    pub project_only: bool,
    /// Where `update` looks for newer content.
    pub source: Option<Source>,
    /// The number of the newest version. Versions count from 1, without gaps.
    pub latest: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    pub number: u32,
    pub content: Content,
    pub described_by: DescribedBy,
    pub source: Option<Source>,
    pub citations: Vec<Citation>,
    pub note: String,
    pub author: String,
    /// Seconds since the Unix epoch.
    pub created_at: i64,
}

/// A version's files, and what was read from them when it was published.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    /// The author's bytes, sorted by path.
    pub files: Vec<FileRef>,
    /// The main file as it is projected, when a harness would drop or misread the author's. It is
    /// the author's own file when that holds a switch which some harnesses need in another form.
    pub repaired: Option<FileRef>,
    /// A rule that ends exactly as it did in the file that it was imported from: rendering adds no
    /// blank line before the next rule, and takes none away at the end of the document.
    pub abuts_next: bool,
    pub description: String,
    /// False when the first line of the body stands in for a description.
    pub described: bool,
    /// The frontmatter's `name`, when it differs from the entry's.
    pub declared_name: Option<String>,
    pub requires: Vec<String>,
    pub tier: Option<String>,
}

/// A file without its bytes, which are stored under `print.exact`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRef {
    pub path: RelPath,
    /// The fingerprint of the file's bytes.
    pub print: Fingerprint,
    pub size: u64,
    pub executable: bool,
}

/// A file with its bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub path: RelPath,
    pub bytes: Bytes,
    pub executable: bool,
}

/// Where a version came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// `path:`, `git+…:` or `npm:`, as it would be typed again.
    pub address: String,
    /// The folder or file within the source.
    pub path: Option<RelPath>,
    /// The exact commit or package version.
    pub revision: Option<String>,
    /// The digest of the files as they were fetched, before any description was rewritten.
    pub digest: Digest,
}

/// What a `file:line` reference pointed at when a version was published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Citation {
    pub reference: String,
    pub digest: Digest,
}

impl Version {
    /// Tells this version from every other that its name has had. A number does not, since an entry
    /// that is made anew starts again at 1.
    #[doc(hidden)]
    pub fn identity(&self) -> String {
        let (content, at) = (self.content.digest(), self.created_at);
        let digest = Digest::of(format!("{content} {at} {}", self.author).as_bytes());
        format!("{}-{digest:.12}", self.number)
    }

    /// A version that no library holds.
    pub(crate) fn unpublished(number: u32, content: Content) -> Self {
        Self {
            number,
            content,
            described_by: DescribedBy::Upstream,
            source: None,
            citations: Vec::new(),
            note: String::new(),
            author: "flicker".into(),
            created_at: 0,
        }
    }
}

impl Content {
    /// A digest of the files' paths, bytes and executable bits, and of `abuts_next`.
    pub fn digest(&self) -> Digest {
        let lines = self
            .files
            .iter()
            .map(|file| format!("{} {} {}\n", file.print.exact, file.executable, file.path));
        Digest::of(format!("{}{}", lines.collect::<String>(), self.abuts_next).as_bytes())
    }

    /// The files as harnesses get them.
    pub fn projected(&self) -> impl Iterator<Item = &FileRef> {
        self.files.iter().map(|file| {
            self.repaired
                .as_ref()
                .filter(|main| main.path == file.path)
                .unwrap_or(file)
        })
    }

    pub fn main(&self, kind: Kind) -> Result<&FileRef> {
        self.main_of(kind.into())
    }

    /// The main file, as harnesses get it.
    pub fn main_of(&self, kind: EntryKind) -> Result<&FileRef> {
        self.projected()
            .find(|file| file.path.as_str() == kind.main_file())
            .ok_or_else(|| Error::invalid(format!("the {kind} has no {}", kind.main_file())))
    }
}

impl File {
    pub fn main(kind: Kind, bytes: impl Into<Bytes>) -> Self {
        Self::main_of(kind.into(), bytes)
    }

    /// The main file of an entry of this kind.
    pub fn main_of(kind: EntryKind, bytes: impl Into<Bytes>) -> Self {
        Self {
            path: RelPath::fixed(kind.main_file()),
            bytes: bytes.into(),
            executable: false,
        }
    }

    pub fn reference(&self) -> FileRef {
        let fingerprint = Fingerprint::of(&self.bytes);
        let size = self.bytes.len() as u64;
        FileRef {
            path: self.path.clone(),
            print: fingerprint,
            size,
            executable: self.executable,
        }
    }
}

impl Source {
    pub fn is_local(&self) -> bool {
        self.address.starts_with("path:")
    }

    /// Who is taken to have written the description of an entry from here.
    pub(crate) fn described_by(&self) -> DescribedBy {
        if self.is_local() {
            DescribedBy::Human
        } else {
            DescribedBy::Upstream
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.address)?;
        if let Some(path) = &self.path {
            write!(f, " in {path}")?;
        }
        self.revision
            .as_ref()
            .map_or(Ok(()), |revision| write!(f, " at {revision}"))
    }
}
