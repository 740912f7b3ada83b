//! Linting all that a folder, a file or the library holds.

use super::lint_in_project;
use crate::advice::{Check, Subject, Warning};
use crate::in_repo::{OwnEntries, OwnEntry, PendingFiles};
use crate::library::{EntryQuery, Library, Listed};
use crate::model::{EntryKind, File, Owner, Selector};
use crate::sources::Fetched;
use crate::workspace::Workspace;
use crate::{Error, Result, limits};

/// The warnings of one entry.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Linted {
    /// What goes before a warning's file to say where it is, such as a folder with its `/`.
    pub prefix: String,
    pub warnings: Vec<Warning>,
}

/// Lints each skill in a folder or, if `fetched` is one file, that file as an entry of `file_kind`.
/// `path` is how the caller named it.
pub(crate) fn lint_source(
    workspace: &Workspace,
    fetched: &dyn Fetched,
    path: &str,
    file_kind: EntryKind,
    off: &[Check],
    now: i64,
) -> Result<Vec<Linted>> {
    if file_kind.is_folder() && !file_kind.is_named_by_content() && fetched.is_folder(None) {
        let files = fetched.folder(None)?.files;
        let subject = Subject::of_kind(file_kind, &files, &workspace.harnesses, now);
        return Ok(vec![Linted {
            prefix: format!("{}/", path.trim_end_matches('/')),
            warnings: lint_in_project(workspace, subject, off)?,
        }]);
    }
    let Ok(folders) = fetched.skill_folders(None) else {
        let name = fetched.name(None);
        let files = [File::main_of(
            file_kind,
            fetched.file(None, limits::TEXT_BYTES)?,
        )];
        let subject = Subject::of_kind(file_kind, &files, &workspace.harnesses, now);
        let mut warnings = lint_in_project(workspace, subject, off)?;
        for warning in &mut warnings {
            warning.file = name.parse()?;
        }
        return Ok(vec![Linted {
            prefix: path.strip_suffix(&name).unwrap_or_default().to_owned(),
            warnings,
        }]);
    };
    if folders.is_empty() {
        return Err(Error::not_found(format!("{path} holds no SKILL.md"))
            .hint("name a skill's folder, a Markdown file or an entry"));
    }
    let top = path
        .trim_end_matches(EntryKind::SKILL.main_file())
        .trim_end_matches('/');
    let mut linted = Vec::new();
    for folder in folders {
        let files = fetched.folder(folder.as_ref())?.files;
        let name = fetched.name(folder.as_ref());
        let mut subject = Subject::of_kind(EntryKind::SKILL, &files, &workspace.harnesses, now);
        subject.folder = Some(&name);
        let prefix = folder.map_or_else(|| format!("{top}/"), |folder| format!("{top}/{folder}/"));
        linted.push(Linted {
            prefix,
            warnings: lint_in_project(workspace, subject, off)?,
        });
    }
    Ok(linted)
}

/// Lints the latest version of one entry, or of all.
pub(crate) async fn lint_library(
    workspace: &Workspace,
    library: &dyn Library,
    view: Owner,
    only: Option<&Selector>,
    off: &[Check],
    now: i64,
) -> Result<Vec<Linted>> {
    let mut listed = library.all_entries(view, &EntryQuery::default()).await?;
    let mut linted = Vec::new();
    if let Some(project) = workspace.bound_project()? {
        let own = OwnEntries::read(
            workspace,
            &workspace.settings()?,
            &project,
            &PendingFiles::new(),
        )?;
        for OwnEntry { source, files, .. } in own
            .entries
            .iter()
            .filter(|entry| only.is_none_or(|only| only.matches(&entry.source.key)))
        {
            let subject = Subject::of_entry(&source.key, files, &workspace.harnesses, now);
            let mut warnings = lint_in_project(workspace, subject, off)?;
            let mut prefix = format!("{}/", source.path);
            if !source.key.entry_kind().is_folder() {
                prefix.clear();
                for warning in &mut warnings {
                    warning.file = source.path.clone();
                }
            }
            linted.push(Linted { prefix, warnings });
        }
    }
    match only {
        // The repository's own entry is the one that applies here.
        Some(_) if !linted.is_empty() => return Ok(linted),
        Some(selector) => listed = vec![selector.pick(listed, |item| &item.entry.id)?],
        None => {}
    }
    let mandates = library.mandates(view, &[]).await?;
    for Listed { entry, version } in listed {
        let key = &entry.id.key;
        if entry.id.owner == Owner::Org && mandates.revocation(key, &version.content).is_some() {
            continue;
        }
        let files = library.files(view, &version.content).await?;
        let mut subject = Subject::of_entry(key, &files, &workspace.harnesses, now);
        subject.citations = &version.citations;
        subject.is_published = true;
        linted.push(Linted {
            prefix: format!("{key}/"),
            warnings: lint_in_project(workspace, subject, off)?,
        });
    }
    Ok(linted)
}
