//! Takes a folder that has no project to a synced one.

use std::collections::BTreeSet;

use crate::import::{ImportOptions, Imported, import};
use crate::in_repo::source_folder;
use crate::kinds::copies;
use crate::library::{Library, NoLibrary};
use crate::model::{Name, Owner, RelPath};
use crate::sync::{Layer, Survey};
use crate::workspace::{SettingChange, UNNAMED_PROJECT, Workspace, local_folder};
use crate::{Error, NextStep, Result, text};

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct InitOptions {
    pub dry_run: bool,
}

#[non_exhaustive]
pub struct Initialized {
    pub project: Name,
    pub imported: Imported,
    /// The files and folders to add to git. It is empty after a dry run, and outside git.
    pub to_commit: Vec<RelPath>,
}

pub(crate) async fn init(
    workspace: &Workspace,
    library: Option<&dyn Library>,
    options: InitOptions,
) -> Result<Initialized> {
    if let Some(project) = workspace.settings()?.project {
        return Err(Error::conflict(format!(
            "this folder is already bound to project {project}"
        )));
    }
    let project = match &workspace.project {
        Some(project) => project.clone(),
        None => name_after_folder(workspace, library).await?,
    };
    let mut pending_settings: Vec<SettingChange> = vec![("project", Some(project.as_str().into()))];
    match library {
        Some(_) => pending_settings.push(("follow", Some("lock".into()))),
        None => pending_settings.extend([("library", Some("none".into())), ("follow", None)]),
    }
    let workspace = Workspace {
        pending_settings,
        ..workspace.clone()
    };
    let options = ImportOptions {
        all: true,
        in_repo: true,
        dry_run: options.dry_run,
        ..ImportOptions::default()
    };
    let imported = import(&workspace, library.unwrap_or(NoLibrary::get()), options).await?;
    let to_commit = match &imported.synced {
        Some(synced) => paths_to_commit(&workspace, &synced.survey),
        None => Vec::new(),
    };
    Ok(Initialized {
        project,
        imported,
        to_commit,
    })
}

/// Many repositories have folders of one name, so that alone joins no project that exists.
async fn name_after_folder(workspace: &Workspace, library: Option<&dyn Library>) -> Result<Name> {
    let folder = workspace
        .machine
        .homes
        .root
        .rsplit('/')
        .next()
        .unwrap_or_default();
    let name = match folder
        .parse()
        .ok()
        .or_else(|| Name::slug(&text::composed(folder)))
    {
        Some(name) => name,
        None => UNNAMED_PROJECT.parse()?,
    };
    if let Some(library) = library
        && library.has_project(Owner::Org, &name).await?
    {
        return Err(Error::conflict(format!(
            "the library already has a project named {name}, so nothing was changed"
        ))
        .remedy(NextStep::NameProject.tail(" to join it, or to choose another name")));
    }
    Ok(name)
}

/// Names what the sync changed or manages by the folders that harnesses read, since a folder such
/// as `.claude` may hold a person's own files too.
fn paths_to_commit(workspace: &Workspace, survey: &Survey) -> Vec<RelPath> {
    let mut roots = Vec::from_iter(workspace.harnesses.project_paths());
    roots.extend([source_folder(), RelPath::fixed(copies::COMMITTED)]);
    let changed = survey
        .files()
        .iter()
        .flat_map(|file| file.from.iter().chain([&file.path]));
    // An adopted file that needed no change may be untracked too.
    let managed = survey
        .plan
        .written
        .get(&Layer::Shared)
        .into_iter()
        .flatten();
    let managed = managed.map(|written| survey.disk.real(&written.destination).as_str());
    let mut paths = BTreeSet::new();
    for path in changed.map(String::as_str).chain(managed) {
        // Files in the user's folders and in git's own have no such path.
        if let Ok(path) = path.parse::<RelPath>()
            && !path.is_within(local_folder().as_str())
        {
            let above = roots.iter().filter(|root| path.is_within(root.as_str()));
            paths.insert(above.max().cloned().unwrap_or(path));
        }
    }
    let paths = Vec::from_iter(paths);
    let ignoring = workspace.tree.ignoring(&paths);
    let tracked = workspace.tree.tracked(&paths).unwrap_or_default();
    let can_be_added = |path: &RelPath| {
        let is_tracked = tracked.iter().any(|file| file.is_within(path.as_str()));
        let is_new =
            workspace.tree.exists(&path.clone().into()) && !ignoring.ignored.contains(path);
        ignoring.checked && (is_tracked || is_new)
    };
    paths
        .iter()
        .filter(|path| can_be_added(path))
        .cloned()
        .collect()
}
