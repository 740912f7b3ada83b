//! One module for each kind of entry. The rest of the domain asks a kind what to do, and keeps no
//! list of kinds.
//!
//! To add a kind, write a module with a type that implements the three traits of [`Definition`],
//! and add it to [`ALL`].

mod adoption;
mod agent;
pub(crate) mod command;
pub(crate) mod copies;
mod definition;
pub(crate) mod hook;
mod lint;
mod mcp;
pub(crate) mod permission;
pub(crate) mod plugin;
mod request;
mod routes;
pub(crate) mod rule;
pub(crate) mod runtime;
pub(crate) mod skill;

use std::str::FromStr;

use crate::formats::{Blobs, Prepared};
use crate::harness::Harnesses;
use crate::model::{
    AssignedVersion, Assignment, Content, Digest, EntryKey, EntryKind, File, KindSet, Name, Owner,
    Reach, RelPath, Selector,
};
use crate::projection::Written;
use crate::{Error, NextStep, Result, limits, text};
use definition::{Definition, Properties};

pub(crate) use adoption::{FoundCopy, Search, Targets};
pub(crate) use definition::{Form, LockScope, PublishCheck, SyncedOutput};
pub use lint::lint;
pub use request::Arrival;
pub(crate) use request::{RequestSearch, SearchResult, trimmed_lines};
pub(crate) use runtime::is_runtime_file;

/// Every kind, in the order that users see them.
const ALL: &[&dyn Definition] = &[
    &rule::RuleKind,
    &skill::SkillKind,
    &mcp::McpKind,
    &agent::AgentKind,
    &command::CommandKind,
    &hook::HookKind,
    &permission::PermissionKind,
    &plugin::PluginKind,
];

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Definition> {
    ALL.iter().copied()
}

/// The kinds that are joined into documents come last, since a document can list entries of the
/// others.
pub(crate) fn in_projection_order() -> impl Iterator<Item = &'static dyn Definition> {
    let (ordered, others): (Vec<_>, Vec<_>) = all().partition(|kind| kind.properties().is_ordered);
    others.into_iter().chain(ordered)
}

/// The definition of an entry's kind.
pub(crate) fn of(key: &EntryKey) -> &'static dyn Definition {
    key.entry_kind().definition()
}

/// Checks the files of an entry against its kind and the limits, and reads what the library keeps
/// about them.
///
/// ```
/// use flicker_domain::content;
/// use flicker_domain::model::{File, Kind};
///
/// let rule = File::main(Kind::Rule, "## Testing\n\nRun the tests first.\n");
/// let prepared = content::prepare(&"rule/testing".parse()?, &[rule])?;
/// assert_eq!(prepared.content.description, "Testing");
/// # Ok::<(), flicker_domain::Error>(())
/// ```
pub fn prepare(key: &EntryKey, files: &[File]) -> Result<Prepared> {
    let kind = key.entry_kind();
    let texts = files.iter().filter(|file| !rule::is_scope_file(key, file));
    if !kind.is_folder() && texts.count() != 1 {
        return Err(Error::invalid(format!(
            "each {kind} entry is exactly one file"
        )));
    }
    of(key).prepare(&key.name, files)
}

/// Returns the files with the description in the main file replaced.
pub fn describe(key: &EntryKey, mut files: Vec<File>, description: &str) -> Result<Vec<File>> {
    if description.trim().is_empty() {
        return Err(Error::invalid("the description is empty"));
    }
    let kind = key.entry_kind();
    let is_main = |file: &&mut File| {
        !kind.is_folder() || file.path.as_str().eq_ignore_ascii_case(kind.main_file())
    };
    let main = files.iter_mut().find(is_main);
    let main = main.ok_or_else(|| Error::invalid(format!("{key} has no {}", kind.main_file())))?;
    main.bytes = of(key)
        .describe(
            &key.name,
            &text::decode(&main.path, &main.bytes)?,
            description,
        )?
        .into();
    Ok(files)
}

/// Returns the digests of the files that projecting these versions has to read.
pub(crate) fn texts_to_project<'a>(
    assignments: impl IntoIterator<Item = &'a AssignedVersion>,
    harnesses: &Harnesses,
) -> Vec<Digest> {
    // One that is off projects nothing, and may be pinned to content that is revoked.
    assignments
        .into_iter()
        .filter(|assigned| !assigned.assignment.terms.off)
        .flat_map(|assigned| {
            of(assigned.key()).texts_to_project(&assigned.version.content, harnesses)
        })
        .collect()
}

/// The digests of all of a version's files, for a kind whose projection reads them all.
pub(crate) fn every_text(content: &Content) -> Vec<Digest> {
    content.projected().map(|file| file.print.exact).collect()
}

/// The name that an entry gets from its file, which is called `file_name`.
pub(crate) fn name_from_file(file_name: &str) -> Result<Name> {
    let stem = file_name
        .rsplit_once('.')
        .map_or(file_name, |(stem, _)| stem);
    let name = stem.parse().ok().or_else(|| Name::slug(stem));
    name.ok_or_else(|| Error::invalid("it has no usable name").remedy(NextStep::NameEntry))
}

/// An entry that is exported as a folder.
pub(crate) fn exported_folder(assigned: &AssignedVersion, blobs: &Blobs) -> Result<Vec<File>> {
    let folder = assigned.key().exported_path();
    let files = assigned.version.content.projected();
    files
        .map(|file| {
            Ok(File {
                path: folder.join(&file.path),
                ..blobs.file(file)?
            })
        })
        .collect()
}

/// Reads the first copy of an entry's folder that a sync wrote.
pub(crate) fn read_folder_back(key: &EntryKey, output: &SyncedOutput<'_>) -> Option<Vec<File>> {
    let main_file = key.entry_kind().main_file();
    let main = key.main_suffix();
    let main = output
        .written
        .iter()
        .map(|written| written.destination.place.as_str())
        .find(|path| path.ends_with(&main))?;
    let folder = main.strip_suffix(main_file)?;
    let mut files = Vec::new();
    for Written {
        destination,
        executable,
        ..
    } in output.written
    {
        let Some(path) = destination.place.as_str().strip_prefix(folder) else {
            continue;
        };
        let bytes = output
            .workspace
            .tree
            .read(&destination.place, limits::SKILL_FILE_BYTES)
            .ok()??;
        files.push(File {
            path: path.parse().ok()?,
            bytes,
            executable: *executable,
        });
    }
    files.retain(|file| !skill::is_litter(&file.path, &file.bytes));
    Some(files)
}

/// An entry that is exported as one file.
pub(crate) fn exported_file(key: &EntryKey, text: &str) -> Vec<File> {
    vec![File {
        path: key.exported_path(),
        bytes: text.to_owned().into(),
        executable: false,
    }]
}

/// The folder of an export that holds a folder for each harness, with what it alone gets.
pub(crate) const ONLY: &str = "only";

/// Splits a path of an export into the harness that alone gets the file, and the rest.
pub(crate) fn split_only(path: &str) -> (Option<&str>, &str) {
    match path.splitn(3, '/').collect::<Vec<_>>()[..] {
        [ONLY, harness, rest] => (Some(harness), rest),
        _ => (None, path),
    }
}

impl EntryKey {
    /// Its file or folder, in the layout that `export` writes and that a repository's sources have.
    pub(crate) fn exported_path(&self) -> RelPath {
        let properties = self.entry_kind().properties();
        RelPath::fixed(properties.folder).child(&self.name, properties.extension)
    }

    /// The same, for a version that only one harness gets.
    pub(crate) fn exported_path_for(&self, harness: Option<&Name>) -> RelPath {
        match harness {
            Some(harness) => RelPath::fixed(ONLY)
                .child(harness, "")
                .join(&self.exported_path()),
            None => self.exported_path(),
        }
    }

    /// How the path of its main file ends, wherever its folder is written.
    pub(crate) fn main_suffix(&self) -> String {
        format!("/{}/{}", self.name, self.entry_kind().main_file())
    }

    pub(crate) fn must_be_ordered(&self) -> Result<()> {
        if self.entry_kind().is_ordered() {
            return Ok(());
        }
        Err(Error::usage(format!(
            "only rules have an order, and {self} is not one"
        )))
    }
}

impl EntryKind {
    /// Every kind that this release has.
    pub fn all() -> impl Iterator<Item = Self> {
        all().map(|definition| definition.properties().kind)
    }

    /// What a person calls one, such as `MCP server`.
    pub fn noun(self) -> &'static str {
        self.properties().noun
    }

    /// One sentence that says what to write in its main file.
    #[doc(hidden)]
    pub fn explanation(self) -> &'static str {
        self.properties().explanation
    }

    /// A short main file to start from.
    #[doc(hidden)]
    pub fn example(self) -> &'static str {
        self.properties().example
    }

    /// Whether an entry is named by what its files say, and not by whoever publishes it.
    #[doc(hidden)]
    pub fn is_named_by_content(self) -> bool {
        self == Self::SKILL
    }

    /// Whether an entry is a folder of files. Otherwise it is one file.
    pub fn is_folder(self) -> bool {
        self.properties().form == Form::Folder
    }

    /// Where one file of the entry at `entry` is.
    pub(crate) fn path_of(self, entry: &RelPath, file: &RelPath) -> RelPath {
        if self.is_folder() {
            entry.join(file)
        } else {
            entry.clone()
        }
    }

    /// Whether its main file is JSON.
    #[doc(hidden)]
    pub fn is_json(self) -> bool {
        self.properties().is_json
    }

    /// Whether an entry can start programs on the machines that it reaches. Only managers may
    /// change the org's.
    pub fn runs_code(self) -> bool {
        self.properties().runs_code
    }

    /// Whether its entries are joined into documents, in an order that their assignments give.
    pub(crate) fn is_ordered(self) -> bool {
        self.properties().is_ordered
    }

    /// The name for an entry of this kind that a person calls `typed`.
    pub fn entry_name(self, typed: &str) -> Result<Name> {
        self.definition().entry_name(typed)
    }

    /// The name that an entry with these files has if no one gives it one. `origin` is its file's
    /// or folder's name.
    #[doc(hidden)]
    pub fn name_for(self, files: &[File], origin: &str) -> Result<Name> {
        self.definition().name_for(files, origin)
    }

    pub(crate) fn properties(self) -> &'static Properties {
        self.definition().properties()
    }

    pub(crate) fn definition(self) -> &'static dyn Definition {
        all()
            .find(|definition| definition.properties().kind == self)
            .expect("every kind is listed in `ALL`")
    }
}

impl KindSet {
    /// Every kind that this release has. A program that asks for them must tell them apart by
    /// [`EntryKind`].
    pub fn all() -> Self {
        EntryKind::all().collect()
    }

    /// Reads a list of words with commas between them. It skips those that only a later release
    /// knows.
    #[doc(hidden)]
    pub fn from_words(words: &str) -> Self {
        words
            .split(',')
            .filter_map(|word| word.trim().parse().ok())
            .collect()
    }
}

impl FromStr for EntryKind {
    type Err = Error;

    fn from_str(word: &str) -> Result<Self> {
        Self::all().find(|kind| kind.word() == word).ok_or_else(|| {
            Error::usage(format!(
                "`{word}` is not a kind; use one of: {}",
                text::join(Self::all(), ", ")
            ))
        })
    }
}

impl FromStr for EntryKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (kind, name) = text
            .split_once('/')
            .ok_or_else(|| Error::invalid(format!("{text:?} is not KIND/NAME")))?;
        Ok(Self::new(kind.parse()?, name.parse()?))
    }
}

impl FromStr for Selector {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.contains('/') {
            return Ok(Self::from(&text.parse::<EntryKey>()?));
        }
        Ok(Self {
            kind: None,
            name: text.parse()?,
        })
    }
}

impl Content {
    /// Whether this content of an entry can start programs on the machines that it reaches.
    pub(crate) fn runs_code(&self, key: &EntryKey) -> bool {
        key.entry_kind().runs_code() || (key.is(EntryKind::COMMAND) && command::runs_code(self))
    }

    /// The estimated tokens that this content adds to every request.
    pub fn always_loaded_tokens(&self, key: &EntryKey) -> u64 {
        of(key).tokens(&key.name, self).unwrap_or(0)
    }
}

impl AssignedVersion {
    /// Its place among the entries of an ordered kind. The repository's own come first, then the
    /// org's and then the person's. Of each owner's, the project's come first.
    pub(crate) fn rule_order(&self) -> Option<(Owner, bool, bool, u32)> {
        let Assignment {
            owner,
            reach,
            position,
            ..
        } = &self.assignment;
        self.key().entry_kind().is_ordered().then_some((
            *owner,
            *reach == Reach::Everywhere,
            !self.is_in_repo(),
            *position,
        ))
    }
}
