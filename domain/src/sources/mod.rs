//! Content from a folder, a git repository or an npm package.

mod address;
mod choose;
mod follow;
mod plugin;

use bytes::Bytes;

use crate::formats::refuse_lfs_pointer;
use crate::harness::PluginFormat;
use crate::kinds::Form;
use crate::library::Publish;
use crate::limits::Limit;
use crate::model::{EntryKey, EntryKind, File, Kind, Name, RelPath, Source};
use crate::{Error, NextStep, Result, kinds, limits, text};

pub use follow::{Update, Upstream, outdated};

// Only Flicker's own crates use these.
#[doc(hidden)]
pub use self::{
    address::Address,
    follow::outdated_or_older,
    plugin::{Packs, collect_plugin, packs},
};

const UPDATE_NOTE: &str = "Updated from its source";

/// Fetches sources. It runs nothing that they hold.
pub trait Sources: Send + Sync {
    fn open(&self, address: &str) -> Result<Box<dyn Fetched>>;

    /// The formats in which a source may hold a plugin, most preferred first.
    fn plugin_formats(&self) -> &[PluginFormat] {
        &[]
    }
}

/// A source's files. A path of `None` is the source itself, and no link leads out of it.
pub trait Fetched: Send + Sync {
    /// As it would be typed again, from any folder.
    fn address(&self) -> String;

    /// The exact commit or package version.
    fn revision(&self) -> Option<String>;

    /// What the folder or file is called.
    fn name(&self, path: Option<&RelPath>) -> String;

    /// The folders that hold a SKILL.md, outermost only.
    fn skill_folders(&self, within: Option<&RelPath>) -> Result<Vec<Option<RelPath>>>;

    fn folder(&self, path: Option<&RelPath>) -> Result<SkillFolder>;

    /// The folder's SKILL.md alone.
    fn main_file(&self, path: Option<&RelPath>) -> Result<File>;

    fn file(&self, path: Option<&RelPath>, limit: Limit) -> Result<Bytes>;

    /// Whether there is a folder at this path.
    fn is_folder(&self, _path: Option<&RelPath>) -> bool {
        false
    }

    /// The names in a folder, sorted.
    fn list(&self, _path: Option<&RelPath>) -> Vec<RelPath> {
        Vec::new()
    }

    /// The git submodules in it, whose files it does not have.
    fn submodules(&self) -> Vec<RelPath> {
        Vec::new()
    }
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SkillFolder {
    pub files: Vec<File>,
    /// The files that are private to the author: paths that git ignores, and `.env` files.
    pub left_out: Vec<RelPath>,
}

impl Collected {
    /// An entry that comes from no source.
    pub fn new(publish: Publish) -> Self {
        Self {
            publish,
            left_out: Vec::new(),
        }
    }
}

/// One entry of a source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collected {
    pub publish: Publish,
    /// See [`SkillFolder::left_out`].
    pub left_out: Vec<RelPath>,
}

/// Which of a source's contents are wanted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Choice {
    pub path: Option<RelPath>,
    pub skills: Vec<String>,
    pub all: bool,
    /// The name for a single file, in place of its own.
    pub name: Option<Name>,
    /// The plugin to take from a marketplace.
    pub plugin: Option<String>,
}

/// What could be read of a source.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Collection {
    pub collected: Vec<Collected>,
    /// Why each of the other skills that were asked for could not be taken.
    pub refused: Vec<Error>,
    pub warnings: Vec<String>,
}

/// What to publish from a source. It fails if any of it cannot be read.
pub fn collect(fetched: &dyn Fetched, kind: Kind, choice: &Choice) -> Result<Vec<Collected>> {
    let collection = collect_available(fetched, kind.into(), choice)?;
    match collection.refused.into_iter().next() {
        Some(error) => Err(error),
        None => Ok(collection.collected),
    }
}

/// Like [`collect`], but one bad skill does not stop the others. It fails if none can be read.
pub fn collect_available(
    fetched: &dyn Fetched,
    kind: EntryKind,
    choice: &Choice,
) -> Result<Collection> {
    if kind == EntryKind::PLUGIN {
        return Err(Error::usage(
            "a plugin becomes several entries, which `collect_plugin` reads",
        ));
    }
    if kind != EntryKind::SKILL {
        let collected = vec![read(
            fetched,
            kind,
            choice.name.as_ref(),
            choice.path.as_ref(),
        )?];
        return Ok(Collection {
            collected,
            ..Collection::default()
        });
    }
    if choice.name.is_some() {
        return Err(
            Error::usage("a skill is named by its frontmatter").remedy(NextStep::DoNotNameEntry)
        );
    }
    let mut collection = choose::skills(fetched, choice)?;
    if collection.collected.is_empty() && !collection.refused.is_empty() {
        let first = collection.refused.remove(0);
        return Err(collection.refused.iter().fold(first, |error, other| {
            error.hint(format!("also refused: {other}"))
        }));
    }
    Ok(collection)
}

fn read(
    fetched: &dyn Fetched,
    kind: EntryKind,
    name: Option<&Name>,
    path: Option<&RelPath>,
) -> Result<Collected> {
    let address = fetched.address();
    let origin = address.strip_prefix("path:").unwrap_or(&address);
    let about = |error: Error| {
        error.about(path.map_or_else(|| origin.to_owned(), |path| format!("{origin}/{path}")))
    };
    let SkillFolder { files, left_out } = match kind.properties().form {
        Form::Folder if kind.is_named_by_content() || fetched.is_folder(path) => {
            fetched.folder(path)?
        }
        form => {
            // The main file of a folder can stand alone.
            let limit = match form {
                Form::File(limit) => limit,
                Form::Folder => limits::SPEC_BYTES,
            };
            let text = text_of_file(&fetched.file(path, limit)?).map_err(about)?;
            SkillFolder {
                files: vec![File::main_of(kind, text)],
                left_out: Vec::new(),
            }
        }
    };
    let name = match name {
        Some(name) if !kind.is_named_by_content() => name.clone(),
        _ => kind.name_for(&files, &fetched.name(path)).map_err(about)?,
    };
    for file in &files {
        let subject = if kind.is_folder() {
            file.path.as_str()
        } else {
            "it"
        };
        refuse_lfs_pointer(subject, &file.bytes).map_err(about)?;
    }
    let key = EntryKey::new(kind, name);
    let digest = kinds::prepare(&key, &files)
        .map_err(about)?
        .content
        .digest();
    let source = Source {
        address: address.clone(),
        path: path.cloned(),
        revision: fetched.revision(),
        digest,
    };
    let described_by = source.described_by();
    Ok(Collected {
        publish: Publish {
            described_by,
            source: Some(source),
            ..Publish::new(key, files)
        },
        left_out,
    })
}

fn text_of_file(bytes: &[u8]) -> Result<String> {
    let text = text::with_lf(&text::decode("it", bytes)?).into_owned();
    if text.trim().is_empty() {
        return Err(
            Error::invalid("it is empty").hint("write something in it, then run the command again")
        );
    }
    Ok(text)
}
