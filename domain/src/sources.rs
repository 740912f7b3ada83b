//! Content from a folder, a git repository or an npm package.

mod follow;

use std::collections::BTreeMap;

use bytes::Bytes;
pub use follow::{Update, Upstream, outdated};

use crate::content::frontmatter::Document;
use crate::content::{self, skill};
use crate::library::Publish;
use crate::limits::{self, Limit};
use crate::model::{DescribedBy, EntryKey, File, Kind, Name, RelPath, Source};
use crate::{Error, Result, text};

/// Fetches sources. It runs nothing that they hold.
pub trait Sources: Send + Sync {
    fn open(&self, address: &str) -> Result<Box<dyn Fetched>>;
}

/// A source's files. A path of `None` is the source itself, and no link leads out of what is read.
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
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SkillFolder {
    pub files: Vec<File>,
    /// What is its author's alone: paths that git ignores, and `.env` files.
    pub left_out: Vec<RelPath>,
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
}

/// What to publish from a source.
pub fn collect(fetched: &dyn Fetched, kind: Kind, choice: &Choice) -> Result<Vec<Collected>> {
    if kind != Kind::Skill {
        return Ok(vec![read(fetched, kind, choice.name.as_ref(), choice.path.as_ref())?]);
    }
    if choice.name.is_some() {
        return Err(Error::usage("a skill is named by its frontmatter").hint("leave out `--name`"));
    }
    let mut folders = fetched.skill_folders(choice.path.as_ref())?;
    if folders.is_empty() {
        return Err(Error::not_found(format!("{} holds no SKILL.md", fetched.address()))
            .hint("run `flicker harness skill new NAME` to start a skill"));
    }
    if folders.len() > 1 || !choice.skills.is_empty() {
        folders = choose(fetched, folders, choice)?;
    }
    folders.iter().map(|folder| read(fetched, kind, None, folder.as_ref())).collect()
}

fn choose(fetched: &dyn Fetched, folders: Vec<Option<RelPath>>, choice: &Choice) -> Result<Vec<Option<RelPath>>> {
    // Repositories keep copies for each harness in dot folders, so the plainest path stands for a name.
    let plainness =
        |folder: &Option<RelPath>| folder.as_ref().map(|path| (path.as_str().starts_with('.'), path.depth()));
    let mut named: BTreeMap<String, Option<RelPath>> = BTreeMap::new();
    for folder in folders {
        let own = fetched.name(folder.as_ref());
        let name = fetched
            .main_file(folder.as_ref())
            .and_then(|main| skill::name_of(&[main], &own))
            .map_or(own, |name| name.to_string());
        match named.get(&name) {
            Some(other) if plainness(other) == plainness(&folder) && choice.all => {
                let both = text::join([other, &folder].into_iter().flatten(), " and ");
                return Err(Error::conflict(format!("{both} both hold a skill named `{name}`"))
                    .hint("rename one, or pick a folder with `--path`"));
            }
            Some(other) if plainness(other) <= plainness(&folder) => {}
            _ => drop(named.insert(name, folder)),
        }
    }
    let listing = format!(
        "{} holds {}: {}",
        fetched.address(),
        text::count(named.len(), "skill"),
        text::join(named.keys(), ", ")
    );
    if choice.skills.is_empty() {
        return match choice.all || named.len() == 1 {
            true => Ok(named.into_values().collect()),
            false => Err(Error::conflict(listing).hint("add `--all`, or `--skill NAME` for each one that you want")),
        };
    }
    let find = |wanted: &String| {
        let by_folder = || named.values().find(|folder| fetched.name(folder.as_ref()) == *wanted);
        named
            .get(wanted)
            .or_else(by_folder)
            .cloned()
            .ok_or_else(|| Error::not_found(format!("there is no skill named `{wanted}`")).hint(&listing))
    };
    choice.skills.iter().map(find).collect()
}

fn read(fetched: &dyn Fetched, kind: Kind, name: Option<&Name>, path: Option<&RelPath>) -> Result<Collected> {
    let (address, own_name) = (fetched.address(), fetched.name(path));
    let origin = address.strip_prefix("path:").unwrap_or(&address);
    let about = |error: Error| error.about(path.map_or_else(|| origin.to_owned(), |path| format!("{origin}/{path}")));
    let (name, SkillFolder { files, left_out }) = if kind == Kind::Skill {
        let folder = fetched.folder(path)?;
        (skill::name_of(&folder.files, &own_name).map_err(about)?, folder)
    } else {
        let bytes = fetched.file(path, if kind == Kind::Rule { limits::TEXT_BYTES } else { limits::SPEC_BYTES })?;
        let source = text::with_lf(&text::decode("it", &bytes).map_err(about)?).into_owned();
        if source.trim().is_empty() {
            return Err(about(Error::invalid("it is empty").hint("write something in it, then run the command again")));
        }
        let declared = || Name::slug(Document::parse(&source).ok().filter(|_| kind == Kind::Agent)?.text("name")?);
        let stem = own_name.rsplit_once('.').map_or(own_name.as_str(), |(stem, _)| stem);
        let name = name.cloned().or_else(declared).or_else(|| stem.parse().ok()).or_else(|| Name::slug(stem));
        (
            name.ok_or_else(|| about(Error::invalid("it has no usable name").hint("pass `--name NAME`")))?,
            SkillFolder { files: vec![File::main(kind, source)], left_out: Vec::new() },
        )
    };
    let key = EntryKey { kind, name };
    let digest = content::prepare(&key, &files).map_err(about)?.content.digest();
    let source = Source { address: address.clone(), path: path.cloned(), revision: fetched.revision(), digest };
    let described_by = if source.is_local() { DescribedBy::Human } else { DescribedBy::Upstream };
    Ok(Collected { publish: Publish { described_by, source: Some(source), ..Publish::new(key, files) }, left_out })
}
