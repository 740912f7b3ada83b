//! Reads the folder's side, and checks it against what the library has.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::{
    AtLine, EntryOptions, Manifest, RuleForm, Written, WrittenSubject, at_line, unknown,
};
use super::setup::{Declared, EntrySetup, Setup, fingerprint};
use super::stored::Stored;
use super::{VERSIONS, manifest_path};
use crate::harness::Harnesses;
use crate::in_repo::{files_below, locate, read_file};
use crate::kinds::{PublishCheck, rule, skill};
use crate::library::{Audience, Carried, IndirectAssignment, Project, Publish};
use crate::model::{Content, Digest, EntryKey, EntryKind, File, Name, RelPath, Selector};
use crate::ports::WorkTree;
use crate::{Error, NextStep, Result, kinds, limits, text};

/// The files of each entry, under `None`, and of its pinned versions, under their numbers.
type EntryFiles = BTreeMap<(EntryKey, Option<u32>), Vec<File>>;

/// A folder whose names have not been looked up yet.
pub(super) struct Unchecked {
    pub(super) manifest: Manifest,
    files: EntryFiles,
    warnings: Vec<String>,
}

#[derive(Default)]
pub(super) struct Folder {
    pub(super) setup: Setup,
    /// What would publish each entry.
    pub(super) publishes: BTreeMap<EntryKey, Publish>,
    /// What would publish each pinned version, by the fingerprint of its content.
    pub(super) pinned: BTreeMap<(EntryKey, Digest), Publish>,
    pub(super) warnings: Vec<String>,
}

pub(super) fn read_manifest(
    tree: &dyn WorkTree,
    harnesses: &Harnesses,
) -> Result<Option<Manifest>> {
    let bytes = tree.read(&manifest_path().into(), limits::SKILL_FILE_BYTES)?;
    bytes
        .map(|bytes| Manifest::parse(&bytes, harnesses))
        .transpose()
}

/// What git has to say about a library's folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum InGit {
    /// A file that git ignores is no part of it. No reviewer has seen that, and no commit has it.
    Kept,
    /// Git ignores the folder as a whole, so that says nothing about any one file.
    Ignored,
    /// There is no repository, or git cannot be run.
    Unknown,
}

impl InGit {
    pub(super) fn ask(tree: &dyn WorkTree) -> Self {
        let answer = tree.ignoring(&[manifest_path()]);
        if !answer.ignored.is_empty() {
            Self::Ignored
        } else if answer.checked {
            Self::Kept
        } else {
            Self::Unknown
        }
    }
}

/// The path of each file in the folders for entries, and whether git's ignoring it leaves it out.
pub(super) fn entry_paths(tree: &dyn WorkTree, in_git: InGit) -> Result<Vec<(RelPath, bool)>> {
    let folders = EntryKind::all()
        .map(|kind| kind.properties().folder)
        .chain([VERSIONS]);
    let mut paths = files_below(tree, folders.map(RelPath::fixed))?;
    if in_git == InGit::Ignored {
        for (_, is_ignored) in &mut paths {
            *is_ignored = false;
        }
    }
    Ok(paths)
}

/// The entry that a file belongs to, the number of its pinned version, and its path in the entry.
pub(super) fn entry_at(path: &RelPath) -> Result<Option<(EntryKey, Option<u32>, String)>> {
    let parts: Vec<&str> = path.as_str().split('/').collect();
    let (version, parts) = match parts[..] {
        [VERSIONS, number, ..] if number.parse::<u32>().is_ok() => {
            (number.parse().ok(), &parts[2..])
        }
        _ => (None, &parts[..]),
    };
    let located = locate(parts).filter(|_| !skill::is_env_file(path.file_name()));
    let Some((kind, name, inner)) = located else {
        return Ok(None);
    };
    let name = kind
        .entry_name(name)
        .map_err(|error| Error::invalid(error.message).about(path))?;
    Ok(Some((EntryKey::new(kind, name), version, inner)))
}

/// Warns of folders that are named for a kind, but in the singular.
fn misnamed_folders(tree: &dyn WorkTree) -> impl Iterator<Item = String> {
    EntryKind::all().filter_map(|kind| {
        let folder = kind.properties().folder;
        let singular = folder.strip_suffix('s')?;
        tree.exists(&RelPath::fixed(singular).into())
            .then(|| format!("{singular}/ is left out; did you mean {folder}/?"))
    })
}

impl Unchecked {
    pub(super) fn read(tree: &dyn WorkTree, harnesses: &Harnesses) -> Result<Self> {
        let manifest = read_manifest(tree, harnesses)?.ok_or_else(|| {
            Error::not_found("the folder has no library.toml")
                .remedy(NextStep::ExportLibrary.tail(" to start one"))
        })?;
        let mut files = EntryFiles::new();
        let (mut left_out, mut size) = (Vec::new(), 0);
        let (in_git, mut ignored) = (InGit::ask(tree), Vec::new());
        for (path, is_ignored) in entry_paths(tree, in_git)? {
            if is_ignored {
                ignored.extend((!skill::is_litter(&path, &[])).then_some(path));
                continue;
            }
            let Some((key, version, inner)) = entry_at(&path)? else {
                // Files such as `.gitkeep` are not worth a warning.
                if !path.file_name().starts_with('.') || skill::is_env_file(path.file_name()) {
                    left_out.push(path);
                }
                continue;
            };
            let kind = key.entry_kind();
            let file = read_file(tree, &path)?;
            size += file.bytes.len();
            limits::BATCH_BYTES.check("the folder", size)?;
            if !kind.is_folder() {
                files
                    .entry((key, version))
                    .or_default()
                    .push(File::main_of(kind, file.bytes));
            } else if !skill::is_litter(&path, &file.bytes) {
                files.entry((key, version)).or_default().push(File {
                    path: inner.parse()?,
                    ..file
                });
            }
        }
        let left_out = text::some_of(left_out);
        let mut warnings = Vec::from_iter((!left_out.is_empty()).then(|| {
            format!("left out, since it is a .env file or no entry has such a path: {left_out}")
        }));
        if !ignored.is_empty() {
            warnings.push(format!(
                "left out, since git ignores it: {}",
                text::some_of(ignored)
            ));
        }
        if tree.excludes()?.is_some() && in_git == InGit::Unknown {
            warnings
                .push("git cannot be asked here, so the files that it ignores count too".into());
        }
        warnings.extend(misnamed_folders(tree));
        Ok(Self {
            manifest,
            files,
            warnings,
        })
    }

    /// The entries that an assignment may be pinned to.
    pub(super) fn pinned(&self) -> BTreeSet<EntryKey> {
        let mut keys = BTreeSet::new();
        for AtLine { value, .. } in &self.manifest.assignments {
            if let (WrittenSubject::Entry(selector), Some(_)) = (&value.subject, value.terms.pin) {
                let of_each_kind =
                    EntryKind::all().map(|kind| EntryKey::new(kind, selector.name.clone()));
                keys.extend(of_each_kind.filter(|key| selector.matches(key)));
            }
        }
        keys
    }

    pub(super) fn check(&self, stored: &Stored, harnesses: &Harnesses) -> Result<Folder> {
        let mut folder = Folder {
            warnings: self.warnings.clone(),
            ..Folder::default()
        };
        let own: BTreeSet<&EntryKey> = self
            .files
            .keys()
            .filter(|(_, version)| version.is_none())
            .map(|(key, _)| key)
            .collect();
        let mut known = own.clone();
        known.extend(stored.setup.entries.keys());

        let mut options = BTreeMap::new();
        for AtLine {
            line,
            value: (selector, value),
        } in &self.manifest.entries
        {
            let key = find(selector, &known).map_err(|error| at_line(*line, error))?;
            if options.insert(key, value).is_some() {
                return Err(at_line(
                    *line,
                    Error::invalid(format!("{selector} has a table already")),
                ));
            }
        }
        let (default, mut pinned) = (EntryOptions::default(), BTreeMap::new());
        for ((key, version), files) in &self.files {
            let options = options.get(key).copied().unwrap_or(&default);
            let form = version.map_or(Some(&options.form), |number| options.versions.get(&number));
            let mut publish = Publish::new(key.clone(), files.clone());
            publish.allow_literal = options.allow_literal;
            let content = content_of(
                &mut publish,
                form.unwrap_or(&default.form),
                stored,
                harnesses,
            )
            .map_err(|error| in_entry(error, key, *version))?;
            if let Some(number) = version {
                pinned.insert((key, *number), fingerprint(&content));
                folder
                    .pinned
                    .insert((key.clone(), fingerprint(&content)), publish);
            } else {
                folder.setup.entries.insert(
                    key.clone(),
                    EntrySetup {
                        content,
                        settings: options.settings.clone(),
                    },
                );
                folder.publishes.insert(key.clone(), publish);
            }
        }

        let names = self.check_projects(stored, &mut folder.setup)?;
        let entries = folder
            .setup
            .entries
            .values()
            .chain(stored.setup.entries.values());
        let mut packs: BTreeSet<Name> = entries
            .filter_map(|entry| entry.settings.pack.clone())
            .collect();
        // A live pack stays assigned when its last entry leaves.
        for declared in &stored.setup.assignments {
            if let Carried::Pack(pack) = &declared.assignment.carried {
                packs.insert(pack.clone());
            }
        }
        let mut seen = BTreeSet::new();
        for AtLine { line, value } in &self.manifest.assignments {
            let mut assignment =
                look_up(value, &known, &packs).map_err(|error| at_line(*line, error))?;
            if let Audience::Project(name) = &mut assignment.audience {
                *name = names[name].clone();
            }
            let mut declared = Declared {
                assignment,
                pinned: None,
            };
            if let (Carried::Entry(key), Some(pin)) =
                (&declared.assignment.carried, value.terms.pin)
            {
                let in_library = stored.version(key, pin).map(|version| &version.content);
                let is_next = pin == stored.latest.get(key).map_or(1, |latest| latest + 1);
                let next = folder
                    .setup
                    .entries
                    .get(key)
                    .filter(|_| is_next)
                    .map(|entry| &entry.content);
                let content = pinned
                    .get(&(key, pin))
                    .copied()
                    .or(in_library.or(next).map(fingerprint));
                declared.pinned = Some(content.ok_or_else(|| {
                    at_line(*line, Error::invalid(format!("{key} has no version {pin}")))
                })?);
            }
            if !seen.insert(declared.item()) {
                return Err(at_line(
                    *line,
                    Error::invalid(format!("{} is listed twice", declared.item())),
                ));
            }
            folder.setup.assignments.push(declared);
        }
        Ok(folder)
    }

    /// Adds the projects to `setup`. Returns the present name for each that the folder uses.
    fn check_projects(&self, stored: &Stored, setup: &mut Setup) -> Result<BTreeMap<Name, Name>> {
        let stored_projects = || stored.setup.projects.values();
        let renamed: BTreeMap<&Name, &Name> = stored_projects()
            .flat_map(|project| project.former_names.iter().map(|old| (old, &project.name)))
            .collect();
        let declared: BTreeSet<&Name> = self
            .manifest
            .groups
            .iter()
            .map(|group| &group.value)
            .collect();
        let mut in_use: BTreeSet<&Name> = stored_projects()
            .flat_map(|project| &project.groups)
            .collect();
        let mut names = BTreeMap::new();
        for AtLine {
            line,
            value: project,
        } in &self.manifest.projects
        {
            if let Some(group) = project
                .groups
                .iter()
                .find(|group| !declared.contains(group) && !in_use.contains(group))
            {
                let error = unknown("group", group.as_str(), declared.union(&in_use));
                return Err(at_line(
                    *line,
                    error.hint(format!(
                        "to start that group, add the line `[groups.{group}]`"
                    )),
                ));
            }
            let name = renamed.get(&project.name).copied().unwrap_or(&project.name);
            if setup
                .projects
                .insert(
                    name.clone(),
                    Project {
                        name: name.clone(),
                        ..project.clone()
                    },
                )
                .is_some()
            {
                return Err(at_line(
                    *line,
                    Error::invalid(format!(
                        "project {name} is listed twice, once by a former name"
                    )),
                ));
            }
            names.insert(project.name.clone(), name.clone());
        }
        in_use.extend(
            self.manifest
                .projects
                .iter()
                .flat_map(|project| &project.value.groups),
        );
        for AtLine { line, value: group } in &self.manifest.groups {
            let is_stored = || {
                stored
                    .setup
                    .assignments
                    .iter()
                    .any(|one| one.assignment.audience.group() == Some(group))
            };
            let undeclared = in_use.difference(&declared);
            if !in_use.contains(group)
                && !is_stored()
                && text::nearest(group.as_str(), undeclared.clone()).is_some()
            {
                return Err(at_line(
                    *line,
                    unknown("project in group", group.as_str(), undeclared),
                ));
            }
        }
        Ok(names)
    }
}

/// Completes the publish, and returns the content that it would store.
fn content_of(
    publish: &mut Publish,
    form: &RuleForm,
    stored: &Stored,
    harnesses: &Harnesses,
) -> Result<Content> {
    let key = publish.key.clone();
    if key.is(EntryKind::RULE) {
        let scope = match &form.scope {
            Some(scope) => scope.clone(),
            None => rule::RuleScope::of_frontmatter(&text::decode("it", &publish.files[0].bytes)?)?,
        };
        publish.files = scope.added_to(std::mem::take(&mut publish.files));
        publish.abuts_next = form.abuts_next;
    }
    let prepared = kinds::prepare(&key, &publish.files).and_then(|prepared| {
        let check = PublishCheck {
            name: &key.name,
            prepared: &prepared,
            harnesses,
            refuses_credentials: !publish.allow_literal,
        };
        kinds::of(&key).check_publish(&check)?;
        Ok(prepared.content)
    });
    prepared
        .map(|content| Content {
            abuts_next: publish.abuts_next,
            ..content
        })
        .or_else(|error| {
            // What the library holds stays valid, even if it could not be published today.
            let as_it_is = Content {
                files: publish.files.iter().map(File::reference).collect(),
                ..Content::default()
            };
            let latest = stored.setup.entries.get(&key).map(|entry| &entry.content);
            let mut held = stored
                .versions(&key)
                .iter()
                .map(|version| &version.content)
                .chain(latest);
            held.find(|content| fingerprint(content) == fingerprint(&as_it_is))
                .cloned()
                .ok_or(error)
        })
}

fn in_entry(error: Error, key: &EntryKey, version: Option<u32>) -> Error {
    let mut plain = error.as_invalid();
    if error.has_remedy(NextStep::AllowLiteral) {
        plain = plain.hint(format!(
            "if it is no secret, set `allow_literal = true` under `[entries.\"{key}\"]`"
        ));
    }
    match version {
        Some(number) => plain.about(format_args!("{VERSIONS}/{number}/{}", key.exported_path())),
        None => plain.about(key.exported_path()),
    }
}

fn find(selector: &Selector, known: &BTreeSet<&EntryKey>) -> Result<EntryKey> {
    let of_each_kind = EntryKind::all().map(|kind| EntryKey::new(kind, selector.name.clone()));
    let mut found: Vec<_> = of_each_kind
        .filter(|key| selector.matches(key) && known.contains(key))
        .collect();
    match found.len() {
        0 if selector.entry_kind().is_some() => Err(unknown("entry", &selector.to_string(), known)),
        0 => Err(unknown(
            "entry",
            selector.name.as_str(),
            known.iter().map(|key| &key.name),
        )),
        1 => Ok(found.remove(0)),
        _ => Err(Error::invalid(format!(
            "`{selector}` may be {}",
            text::join(found, " or ")
        ))),
    }
}

fn look_up(
    written: &Written,
    known: &BTreeSet<&EntryKey>,
    packs: &BTreeSet<Name>,
) -> Result<IndirectAssignment> {
    let (carried, profile) = match &written.subject {
        WrittenSubject::Entry(selector) => (Carried::Entry(find(selector, known)?), None),
        WrittenSubject::Pack(pack, profile) if packs.contains(pack) => {
            (Carried::Pack(pack.clone()), *profile)
        }
        WrittenSubject::Pack(pack, _) => return Err(unknown("pack", pack.as_str(), packs)),
    };
    Ok(IndirectAssignment {
        profile,
        target: written.target.clone(),
        terms: written.terms,
        ..IndirectAssignment::new(written.audience.clone(), carried)
    })
}
