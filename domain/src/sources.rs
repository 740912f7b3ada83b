//! Content from a folder, a git repository or an npm package, and following it as it changes.

use std::collections::BTreeMap;

use bytes::Bytes;

use crate::content::frontmatter::Document;
use crate::content::{self, skill};
use crate::library::{EntryQuery, Library, Listed, Publish};
use crate::limits::{self, Limit};
use crate::model::{DescribedBy, EntryKey, File, Kind, Name, Owner, RelPath, Selector, Source};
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

    fn folder(&self, path: Option<&RelPath>) -> Result<Vec<File>>;

    /// The folder's SKILL.md alone.
    fn main_file(&self, path: Option<&RelPath>) -> Result<File>;

    fn file(&self, path: Option<&RelPath>, limit: Limit) -> Result<Bytes>;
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

/// An entry, held against its source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Upstream {
    pub key: EntryKey,
    pub source: Source,
    /// `None` if it is up to date. An error says why that is not known.
    pub update: Result<Option<Update>>,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update {
    pub publish: Publish,
    pub diff: String,
    /// Who rewrote the description that is kept.
    pub kept_description: Option<DescribedBy>,
}

/// What to publish from a source.
pub fn collect(fetched: &dyn Fetched, kind: Kind, choice: &Choice) -> Result<Vec<Publish>> {
    if kind != Kind::Skill {
        return Ok(vec![read(fetched, kind, choice.name.as_ref(), choice.path.as_ref())?]);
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

fn read(fetched: &dyn Fetched, kind: Kind, name: Option<&Name>, path: Option<&RelPath>) -> Result<Publish> {
    let (address, own_name) = (fetched.address(), fetched.name(path));
    let origin = address.strip_prefix("path:").unwrap_or(&address);
    let about = |error: Error| error.about(path.map_or_else(|| origin.to_owned(), |path| format!("{origin}/{path}")));
    let (name, files) = if kind == Kind::Skill {
        let files = fetched.folder(path)?;
        (skill::name_of(&files, &own_name).map_err(about)?, files)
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
            vec![File::main(kind, source)],
        )
    };
    let key = EntryKey { kind, name };
    let digest = content::prepare(&key, &files).map_err(about)?.content.digest();
    let source = Source { address: address.clone(), path: path.cloned(), revision: fetched.revision(), digest };
    let described_by = if source.is_local() { DescribedBy::Human } else { DescribedBy::Upstream };
    Ok(Publish { described_by, source: Some(source), ..Publish::new(key, files) })
}

/// Holds the owner's entries, or one of them, against their sources. Each source is fetched once.
pub async fn outdated(
    library: &dyn Library,
    sources: &dyn Sources,
    owner: Owner,
    only: Option<&Selector>,
) -> Result<Vec<Upstream>> {
    let mut listed = library.all_entries(owner, &EntryQuery::owned_by(owner)).await?;
    if let Some(selector) = only {
        listed = vec![selector.pick(listed, |item| &item.entry.id)?];
        if listed[0].entry.source.is_none() {
            return Err(Error::not_found(format!("{selector} has no recorded source"))
                .hint("run `flicker harness install KIND SOURCE` to give it one"));
        }
    }
    let mut opened = BTreeMap::new();
    let mut all = Vec::new();
    for item in &listed {
        let Some(source) = &item.entry.source else { continue };
        let update = match opened.entry(&source.address).or_insert_with(|| sources.open(&source.address)) {
            Ok(fetched) => update_of(library, item, source, &**fetched).await,
            Err(error) => Err(error.clone()),
        };
        all.push(Upstream { key: item.entry.id.key.clone(), source: source.clone(), update });
    }
    Ok(all)
}

async fn update_of(
    library: &dyn Library,
    Listed { entry, version }: &Listed,
    source: &Source,
    fetched: &dyn Fetched,
) -> Result<Option<Update>> {
    let key = &entry.id.key;
    let mut publish = read(fetched, key.kind, Some(&key.name), source.path.as_ref())?;
    if publish.key != *key {
        return Err(Error::conflict(format!("its source now calls it {}", publish.key))
            .hint("install it again under that name"));
    }
    if publish.source.as_ref().is_some_and(|new| new.digest == source.digest) {
        return Ok(None);
    }
    let rewritten = key.kind != Kind::Rule
        && version.described_by != DescribedBy::Upstream
        && version.content.digest() != source.digest;
    let theirs = content::prepare(key, &publish.files)?.content.description;
    let kept_description = (rewritten && theirs != version.content.description).then_some(version.described_by);
    if let Some(described_by) = kept_description {
        (publish.files, publish.described_by) =
            (content::describe(key, publish.files, &version.content.description)?, described_by);
    }
    let diff = library.diff_to(entry.id.owner, &version.content, content::prepare(key, &publish.files)?).await?;
    let publish = Publish { note: "Updated from its source".into(), base: Some(entry.latest), ..publish };
    Ok(Some(Update { publish, diff, kept_description }))
}
