//! Writes the org's library into a folder.

use std::collections::{BTreeMap, BTreeSet};

use super::folder::{InGit, entry_at, entry_paths, read_manifest};
use super::manifest::{EntryOptions, RuleForm};
use super::plan::{export_of, record_of};
use super::render::render;
use super::stored::{Stored, pin_of};
use super::{VERSIONS, manifest_path};
use crate::formats::Blobs;
use crate::harness::{FilePath, Harnesses};
use crate::kinds::rule::{self, RuleScope};
use crate::kinds::{self, PublishCheck};
use crate::library::{Change, Library};
use crate::model::{Content, EntryKey, EntryKind, File, Fingerprint, Name, Owner, RelPath};
use crate::ports::{NewFile, Node, Update, WorkTree};
use crate::{Error, NextStep, Result, text};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    pub id: Name,
    pub entries: usize,
    pub projects: usize,
    /// The files that were written or removed.
    pub changed: Vec<RelPath>,
    pub warnings: Vec<String>,
}

/// Writes the folder, and records what it holds. A folder that has a `library.toml` keeps its id,
/// and any other gets `new_id`. Without `force`, no file that exists is changed.
pub async fn export(
    library: &dyn Library,
    tree: &dyn WorkTree,
    harnesses: &Harnesses,
    new_id: Name,
    force: bool,
) -> Result<Exported> {
    let id = read_manifest(tree, harnesses)?.map_or(new_id, |manifest| manifest.id);
    let identity = library.whoami(Owner::Org).await?;
    // This refuses a credential that may not export before anything is written.
    let recorded = library.fleet().folder_record(&id).await?;
    let may_record = identity.writes_at_once();
    let mut stored = Stored::read(library, BTreeSet::new()).await?;
    let mandates = library.mandates(Owner::Org, &[]).await?;
    let mut warnings = Vec::new();

    let is_revoked =
        |key: &EntryKey, content: &Content| mandates.revocation(key, content).is_some();
    let revoked: BTreeSet<EntryKey> = stored
        .setup
        .entries
        .extract_if(.., |key, entry| is_revoked(key, &entry.content))
        .map(|(key, _)| key)
        .collect();
    stored.setup.assignments.retain(|declared| {
        let key = declared.assignment.carried.entry();
        key.is_none_or(|key| !revoked.contains(key))
    });
    if !revoked.is_empty() {
        warnings.push(format!(
            "left out with their assignments, since their latest versions are revoked: {}",
            text::some_of(&revoked)
        ));
    }
    let is_pin_revoked = |(key, pin): &(&EntryKey, u32)| {
        let version = stored.version(key, *pin);
        version.is_some_and(|version| is_revoked(key, &version.content))
    };
    let pins = stored
        .setup
        .assignments
        .iter()
        .filter_map(|declared| pin_of(&declared.assignment));
    let revoked_pins: BTreeSet<(EntryKey, u32)> = pins
        .filter(is_pin_revoked)
        .map(|(key, pin)| (key.clone(), pin))
        .collect();
    // The library withholds such an assignment, unless it only switches the entry off.
    stored.setup.assignments.retain_mut(|declared| {
        let pin = pin_of(&declared.assignment);
        if !pin.is_some_and(|(key, pin)| revoked_pins.contains(&(key.clone(), pin))) {
            return true;
        }
        (declared.assignment.terms.pin, declared.pinned) = (None, None);
        declared.assignment.terms.off
    });
    if !revoked_pins.is_empty() {
        warnings.push(format!(
            "left out with the assignments that pin them, since they are revoked: {}",
            text::some_of(
                revoked_pins
                    .iter()
                    .map(|(key, pin)| format!("{key} v{pin}"))
            )
        ));
    }
    let mut versions: BTreeMap<(&EntryKey, Option<u32>), &Content> = stored
        .setup
        .entries
        .iter()
        .map(|(key, entry)| ((key, None), &entry.content))
        .collect();
    for (key, pin) in stored
        .setup
        .assignments
        .iter()
        .filter_map(|declared| pin_of(&declared.assignment))
    {
        let version = stored.version(key, pin);
        versions.extend(version.map(|version| ((key, Some(pin)), &version.content)));
    }
    let digests: Vec<_> = versions
        .values()
        .flat_map(|content| &content.files)
        .map(|file| file.print.exact)
        .collect();
    let blobs = library.contents(Owner::Org, &digests).await?;

    let mut files = Vec::new();
    let mut options: BTreeMap<EntryKey, EntryOptions> = BTreeMap::new();
    for ((key, version), content) in versions {
        let options = options.entry(key.clone()).or_default();
        options.settings = stored.setup.entries[key].settings.clone();
        files.extend(entry_files(
            key, version, content, &blobs, harnesses, options,
        )?);
    }
    let items = stored.setup.items().into_iter();
    let items: BTreeMap<_, _> = items
        .map(|(item, value)| (item.to_string(), value))
        .collect();
    let mut export = export_of(&recorded);
    if may_record && !recorded.items.is_empty() && record_of(&id, export, items.clone()) != recorded
    {
        export += 1;
    }
    files.push(File {
        path: manifest_path(),
        bytes: render(&id, export, &stored.setup, &options).into(),
        executable: false,
    });
    // The files of an entry that the library has never had are someone's work, and stay.
    let once_held: BTreeSet<&str> = recorded
        .items
        .iter()
        .map(|item| item.name.as_str())
        .collect();
    let is_known = |key: &EntryKey| {
        stored.latest.contains_key(key) || once_held.contains(key.to_string().as_str())
    };
    let (in_git, mut ignored) = (InGit::ask(tree), BTreeSet::new());
    if in_git != InGit::Ignored {
        ignored = tree
            .ignoring(&Vec::from_iter(files.iter().map(|file| file.path.clone())))
            .ignored;
    }
    let changed = write(tree, files, is_known, in_git, &ignored, force)?;
    if !ignored.is_empty() {
        warnings.push(format!(
            "git ignores {}, so an apply would take that out of the library; add it with \
             `git add --force`",
            text::some_of(&ignored)
        ));
    }
    if !may_record {
        warnings.push(
            "this key may not write, so the export is not recorded, and any edit will count \
             as a conflict until the folder has been applied once"
                .to_owned(),
        );
    } else {
        library
            .apply(
                Owner::Org,
                vec![Change::RecordFolder(record_of(&id, export, items))],
            )
            .await?;
    }
    Ok(Exported {
        id,
        entries: stored.setup.entries.len(),
        projects: stored.setup.projects.len(),
        changed,
        warnings,
    })
}

/// The author's files of a version. What they cannot say goes into `options`.
fn entry_files(
    key: &EntryKey,
    version: Option<u32>,
    content: &Content,
    blobs: &Blobs,
    harnesses: &Harnesses,
    options: &mut EntryOptions,
) -> Result<Vec<File>> {
    let mut files = blobs.files(&content.files)?;
    if key.entry_kind().runs_code()
        && let Ok(prepared) = kinds::prepare(key, &files)
    {
        let check = |refuses_credentials| {
            kinds::of(key).check_publish(&PublishCheck {
                name: &key.name,
                prepared: &prepared,
                harnesses,
                refuses_credentials,
            })
        };
        options.allow_literal |= check(true).is_err() && check(false).is_ok();
    }
    if key.is(EntryKind::RULE) {
        let scope = RuleScope::of_files(&files)?.unwrap_or_default();
        files.retain(|file| !rule::is_scope_file(key, file));
        let declared = RuleScope::of_frontmatter(&text::decode(key, &files[0].bytes)?).ok();
        let form = RuleForm {
            scope: Some(scope).filter(|scope| declared.as_ref() != Some(scope)),
            abuts_next: content.abuts_next,
        };
        match version {
            None => options.form = form,
            Some(number) => options
                .versions
                .extend((form != RuleForm::default()).then_some((number, form))),
        }
    }
    let path = match version {
        Some(number) => format!("{VERSIONS}/{number}/{}", key.exported_path()).parse()?,
        None => key.exported_path(),
    };
    for file in &mut files {
        file.path = key.entry_kind().path_of(&path, &file.path);
    }
    Ok(files)
}

/// Writes the files that differ, and removes any other file of an entry that is known.
fn write(
    tree: &dyn WorkTree,
    files: Vec<File>,
    is_known: impl Fn(&EntryKey) -> bool,
    in_git: InGit,
    ignored: &BTreeSet<RelPath>,
    force: bool,
) -> Result<Vec<RelPath>> {
    let mut wanted: BTreeMap<RelPath, Option<File>> = BTreeMap::new();
    for (path, is_ignored) in entry_paths(tree, in_git)? {
        if let Ok(Some((key, ..))) = entry_at(&path)
            && is_known(&key)
            && !is_ignored
            && !kinds::skill::is_litter(&path, &[])
        {
            wanted.insert(path, None);
        }
    }
    wanted.extend(
        files
            .into_iter()
            .map(|file| (file.path.clone(), Some(file))),
    );
    let paths: Vec<FilePath> = wanted.keys().cloned().map(FilePath::from).collect();
    let (mut updates, mut changed, mut replaced) = (Vec::new(), Vec::new(), Vec::new());
    for ((path, file), seen) in wanted.into_iter().zip(tree.look(&Vec::from_iter(&paths))) {
        match (&seen.node, &file) {
            (Node::File { print, executable }, Some(file))
                if print.matches(&Fingerprint::of(&file.bytes))
                    && *executable == file.executable =>
            {
                continue;
            }
            (Node::File { .. }, _) if ignored.contains(&path) => {
                return Err(Error::conflict(format!(
                    "the folder has another version of {path}, which git ignores; nothing was \
                     written"
                ))
                .hint("commit it with `git add --force`, or move it away"));
            }
            (Node::File { .. }, _) => replaced.push(path.clone()),
            (Node::Missing, _) => {}
            (Node::Unusable(reason), _) => return Err(Error::conflict(reason).about(path)),
            (Node::Obstructed(_), _) => {
                return Err(Error::conflict(format!(
                    "something else is in the way of {path}"
                )));
            }
        }
        let expected = seen.digest();
        updates.push(match file {
            Some(file) => Update::write(
                NewFile {
                    executable: Some(file.executable),
                    ..NewFile::text(seen.real, file.bytes)
                },
                expected,
            ),
            None => Update::remove(seen.real, expected),
        });
        changed.push(path);
    }
    if !replaced.is_empty() && !force {
        return Err(Error::conflict(format!(
            "the folder has other versions of {}; nothing was written",
            text::some_of(replaced)
        ))
        .remedy(NextStep::Force.lead("to replace them, commit the folder and ")));
    }
    tree.update(&updates)?;
    tree.tidy()?;
    Ok(changed)
}
