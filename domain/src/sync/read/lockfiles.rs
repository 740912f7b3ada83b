//! Locates and reads each layer's lockfile, and computes its next state.

use std::collections::{BTreeMap, BTreeSet};

use crate::harness::{FilePath, Scope};
use crate::lockfile::{Lockfile, lock_path};
use crate::model::{Digest, RelPath};
use crate::projection::{LockedEntry, OutputGroup, Projection};
use crate::sync::{Layer, Plan};
use crate::workspace::{Workspace, local_folder};
use crate::{Error, NextStep, Result, limits, text};

/// One layer's lockfile as it is on disk.
#[derive(Clone, Debug)]
pub(crate) struct LockfileOnDisk {
    pub(crate) path: FilePath,
    /// The lockfile's text, which comes from its spare copy if the file itself is gone.
    pub(crate) text: Option<String>,
    /// The digest of the file itself.
    pub(crate) found: Option<Digest>,
    pub(crate) lockfile: Lockfile,
    /// What a sync that did not finish was about to write.
    pub(crate) intent: Option<Lockfile>,
    pub(crate) intent_path: FilePath,
}

/// The lockfiles of every layer that a sync manages.
#[derive(Clone, Debug)]
pub(crate) struct Lockfiles {
    pub(crate) by_layer: BTreeMap<Layer, LockfileOnDisk>,
    /// The folder that holds backups and the cached personal assignments.
    pub(crate) folder: FilePath,
    /// The folder that holds spare copies of the personal lockfile and cache. `git clean` removes
    /// the originals, but not all of the output that they record.
    spare_folder: Option<FilePath>,
}

/// The library that this checkout's lock names.
pub(crate) fn locked_library_id(workspace: &Workspace) -> Option<String> {
    [Layer::Shared, Layer::Overlay]
        .into_iter()
        .find_map(|layer| {
            let lock = workspace
                .read_text(&lockfile_path(layer), limits::RECORD_BYTES)
                .ok()??;
            lock.lines()
                .find_map(|line| Some(text::excerpt(line.strip_prefix("library ")?, 64)))
        })
}

/// Reads the shared, overlay and personal lockfiles. It fails if the local folder is not private to
/// this checkout.
pub(crate) fn project_lockfiles(workspace: &Workspace) -> Result<Lockfiles> {
    let folder = FilePath::from(local_folder());
    if workspace.tree.resolve(&folder)? != folder {
        return Err(Error::conflict(format!(
            "{folder} is reached through a link, so what it holds might not stay private"
        ))
        .hint("remove the link, then run the command again"));
    }
    // A cloned repository could otherwise pass its own files off as this person's config.
    if let Some(tracked) = tracked_local_files(workspace)?.first() {
        return Err(Error::conflict(format!(
            "git tracks {tracked}, and {folder} is for this checkout alone"
        ))
        .hint(format!(
            "run `git rm -r --cached {folder}`, and delete the folder too if it is not yours"
        )));
    }
    let spare_folder = workspace
        .machine
        .spare_folder
        .as_deref()
        .map(|folder| FilePath::User(folder.into()));
    let mut lockfiles = Lockfiles {
        by_layer: BTreeMap::new(),
        folder,
        spare_folder,
    };
    for layer in [Layer::Shared, Layer::Overlay, Layer::Personal] {
        let path = lockfile_path(layer);
        let intent = lockfiles.folder.join(&format!("{layer}.intent").parse()?);
        let spare = if layer == Layer::Personal {
            lockfiles.spare_of(&path)
        } else {
            None
        };
        lockfiles
            .by_layer
            .insert(layer, read_lockfile(workspace, layer, path, intent, spare)?);
    }
    Ok(lockfiles)
}

pub(crate) fn tracked_local_files(workspace: &Workspace) -> Result<BTreeSet<RelPath>> {
    if workspace.tree.exists(&local_folder().into()) {
        workspace.tree.tracked(&[local_folder()])
    } else {
        Ok(BTreeSet::new())
    }
}

/// Reads the lockfile for the user's folders. Each library has its own, so that two orgs do not
/// undo each other's syncs.
pub(crate) fn user_lockfiles(workspace: &Workspace, library_id: &str) -> Result<Lockfiles> {
    let folder = FilePath::User(workspace.machine.state_folder.as_str().into())
        .child(&library_id.parse()?, "");
    let [path, intent] =
        ["user.lock", "user.intent"].map(|name| folder.join(&RelPath::fixed(name)));
    let by_layer = [(
        Layer::User,
        read_lockfile(workspace, Layer::User, path, intent, None)?,
    )]
    .into();
    Ok(Lockfiles {
        by_layer,
        folder,
        spare_folder: None,
    })
}

fn read_lockfile(
    workspace: &Workspace,
    layer: Layer,
    path: FilePath,
    intent_path: FilePath,
    spare: Option<FilePath>,
) -> Result<LockfileOnDisk> {
    let scopes: &[Scope] = match layer {
        Layer::Shared => &[Scope::Shared],
        Layer::Overlay | Layer::Personal => &[Scope::Shared, Scope::Personal],
        Layer::User => &[Scope::User],
    };
    let read = |path: &FilePath| -> Result<Option<(String, Lockfile, Digest)>> {
        let Some(bytes) = workspace.tree.read(path, limits::RECORD_BYTES)? else {
            return Ok(None);
        };
        let parsed = text::decode("it", &bytes)
            .map_err(|_| Error::invalid("it is damaged, and is no longer text"));
        let parsed = parsed.and_then(|text| {
            let lockfile = Lockfile::parse(&text)?;
            lockfile.check(scopes, &workspace.harnesses, &workspace.machine.homes)?;
            Ok(Some((text.into_owned(), lockfile, Digest::of(&bytes))))
        });
        parsed.map_err(|error| with_remedy(error, path))
    };
    let own = read(&path)?;
    let found = own.as_ref().map(|(_, _, digest)| *digest);
    let (text, lockfile) = match (own, spare) {
        (None, Some(spare)) => read(&spare)?,
        (own, _) => own,
    }
    .map(|(text, lockfile, _)| (Some(text), lockfile))
    .unwrap_or_default();
    let intent = read(&intent_path)?.map(|(_, lockfile, _)| lockfile);
    Ok(LockfileOnDisk {
        path,
        text,
        found,
        lockfile,
        intent,
        intent_path,
    })
}

fn with_remedy(error: Error, lockfile: &FilePath) -> Error {
    let error = error.about(lockfile);
    match lockfile.in_project() {
        _ if !error.hints.is_empty() => error,
        Some(path) if *path == lock_path() => error.remedy(
            NextStep::Sync.lead(format!("restore {lockfile} from git or delete it, then ")),
        ),
        _ => error.remedy(NextStep::Sync.lead(format!("delete {lockfile}, then "))),
    }
}

fn lockfile_path(layer: Layer) -> FilePath {
    FilePath::from(match layer {
        Layer::Shared => lock_path(),
        Layer::Overlay => local_folder().join(&lock_path()),
        Layer::Personal | Layer::User => local_folder().join(&RelPath::fixed("personal.lock")),
    })
}

impl Lockfiles {
    /// Returns the main lockfile, which says which library and harnesses the project has.
    pub(crate) fn lock(&self) -> Option<&Lockfile> {
        self.main().map(|on_disk| &on_disk.lockfile)
    }

    pub(crate) fn main(&self) -> Option<&LockfileOnDisk> {
        let mut locks = self
            .by_layer
            .iter()
            .filter(|(layer, on_disk)| **layer != Layer::Personal && on_disk.text.is_some());
        locks.next().map(|(_, on_disk)| on_disk)
    }

    /// Returns every layer's lockfile, each followed by its intent file if it has one.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Layer, &Lockfile)> {
        self.by_layer.iter().flat_map(|(layer, on_disk)| {
            [&on_disk.lockfile]
                .into_iter()
                .chain(&on_disk.intent)
                .map(|lockfile| (*layer, lockfile))
        })
    }

    /// Returns the path of the spare copy of a file in the local folder.
    pub(crate) fn spare_of(&self, path: &FilePath) -> Option<FilePath> {
        Some(
            self.spare_folder
                .as_ref()?
                .join(&path.below(&self.folder)?.parse().ok()?),
        )
    }

    pub(crate) fn cache_path(&self) -> FilePath {
        self.folder.join(&RelPath::fixed("personal.rows"))
    }

    /// That path, and then its spare copy's.
    pub(crate) fn cache_paths(&self) -> impl Iterator<Item = FilePath> {
        let spare = self.spare_of(&self.cache_path());
        [self.cache_path()].into_iter().chain(spare)
    }
}

impl LockfileOnDisk {
    /// Returns the lockfile's contents after a plan. A skipped group keeps its old lines, since
    /// they describe what is still on disk.
    pub(crate) fn next(&self, layer: Layer, projection: &Projection, plan: &Plan) -> Lockfile {
        let skipped = |group: OutputGroup| plan.skipped.contains(&(layer, group));
        let is_skipped = |locked: &&LockedEntry| plan.skips(layer, locked);
        let kept = self.lockfile.entries.iter().filter(is_skipped);
        Lockfile {
            entries: kept
                .chain(
                    projection
                        .entries
                        .iter()
                        .filter(|locked| !is_skipped(locked)),
                )
                .cloned()
                .collect(),
            blocks: if skipped(OutputGroup::Document) {
                self.lockfile.blocks.clone()
            } else {
                projection.blocks.clone()
            },
            written: plan.written.get(&layer).cloned().unwrap_or_default(),
            ..Lockfile::default()
        }
    }

    /// Returns the text to write for `next`. An unchanged lockfile keeps its current text.
    pub(crate) fn text_of(&self, next: &Lockfile) -> String {
        match &self.text {
            Some(text) if self.lockfile.says_the_same(next) => text::with_lf(text).into_owned(),
            _ => next.to_string(),
        }
    }

    /// Whether the lockfile has this text, apart from line endings. `None` means no lockfile.
    pub(crate) fn holds(&self, text: Option<&str>) -> bool {
        self.text.as_deref().map(text::with_lf).as_deref() == text
    }
}
