//! Exports the effective config as ordinary files that are not specific to any harness.

use std::collections::BTreeMap;

use crate::document::{Layout, Marker};
use crate::formats::Blobs;
use crate::formats::frontmatter::Document;
use crate::harness::Harnesses;
use crate::in_repo::source_folder;
use crate::kinds::rule;
use crate::library::{Library, Note, Snapshot};
use crate::model::{File, Name, Owner, RelPath, Surface};
use crate::projection::Effective;
use crate::sync::{REPAIR, SyncOptions, damaged_message, fetch_available, needs_any, opened};
use crate::workspace::Workspace;
use crate::{Error, NextStep, Result, document, kinds, sync, text};

/// Returns `AGENTS.md`, `rules/`, `skills/`, `mcp/` and `agents/`. What only some harnesses get is
/// under `only/HARNESS/`. With no project, it exports what applies everywhere.
pub async fn export(
    library: &dyn Library,
    harnesses: &Harnesses,
    view: Owner,
    project: Option<&Name>,
) -> Result<Vec<File>> {
    let snapshot = library.snapshot(view, project).await?;
    export_snapshot(library, harnesses, view, &snapshot, Blobs::default()).await
}

/// The same for a checkout, whose lock or own entries may make it differ from the library.
pub(crate) async fn export_checkout(
    workspace: &Workspace,
    library: &dyn Library,
    view: Owner,
) -> Result<Vec<File>> {
    let (settings, project) = (workspace.settings()?, workspace.project()?);
    if !settings.follows_lock
        && !settings.has_no_library
        && !workspace.tree.exists(&source_folder().into())
    {
        return export(library, &workspace.harnesses, view, Some(&project)).await;
    }
    let options = SyncOptions {
        personal: view == Owner::Personal,
        ..SyncOptions::default()
    };
    let mut inputs = sync::survey(workspace, opened(library), &options)
        .await?
        .inputs;
    if let Some(key) = inputs.set_aside.first() {
        return Err(
            Error::conflict(format!("the library no longer has the content of {key}"))
                .remedy(NextStep::Upgrade.on(key)),
        );
    }
    inputs.snapshot.org.retain(|assigned| {
        assigned.assignment.terms.off || !assigned.version.content.files.is_empty()
    });
    if view == Owner::Org {
        inputs.snapshot.personal = None;
    }
    export_snapshot(
        library,
        &workspace.harnesses,
        view,
        &inputs.snapshot,
        inputs.blobs,
    )
    .await
}

/// `blobs` has the content that is at hand already.
async fn export_snapshot(
    library: &dyn Library,
    harnesses: &Harnesses,
    view: Owner,
    snapshot: &Snapshot,
    mut blobs: Blobs,
) -> Result<Vec<File>> {
    let aimed_at: Vec<Name> = snapshot
        .rows()
        .filter_map(|assigned| assigned.assignment.target.harness.clone())
        .collect();
    let harnesses = &harnesses.default_set_with(&aimed_at);
    let effective = Effective::new(snapshot.rows(), harnesses, Surface::Operator);
    let assignments = harnesses
        .iter()
        .flat_map(|harness| effective.of(harness.id()));
    let contents = assignments.flat_map(|assigned| {
        assigned
            .version
            .content
            .files
            .iter()
            .chain(&assigned.version.content.repaired)
    });
    let damaged = fetch_available(
        library,
        view,
        contents.map(|file| file.print.exact).collect(),
        &mut blobs,
    )
    .await?;
    if let Some(assigned) = snapshot
        .rows()
        .find(|assigned| needs_any(assigned, &damaged))
    {
        return Err(Error::failed(damaged_message(assigned.key())).hint(REPAIR));
    }

    let mut files = BTreeMap::new();
    let mut add = |folder: &str, new: Vec<File>| -> Result<()> {
        for file in new {
            let path: RelPath = format!("{folder}{}", file.path).parse()?;
            files.insert(path.clone(), File { path, ..file });
        }
        Ok(())
    };
    for harness in harnesses.iter() {
        let only = format!("{}/{}/", kinds::ONLY, harness.id());
        for assigned in effective.of(harness.id()) {
            let common = harnesses
                .iter()
                .all(|other| effective.gives(other.id(), assigned));
            let [plain, own] = [None, Some(harness)]
                .map(|harness| kinds::of(assigned.key()).export(assigned, harness, &blobs));
            let (plain, own) = (plain?, own?);
            if !common || own != plain {
                add(&only, own)?;
            }
            if common {
                add("", plain)?;
            }
        }
    }
    let layout: Layout<'_> = rule::common_layout(&effective, harnesses, &blobs)?;
    if !layout.is_empty() {
        let text = document::without_markers(&layout.render(Marker::Importable));
        add(
            "",
            vec![File {
                path: document::path(),
                bytes: text.into(),
                executable: false,
            }],
        )?;
    }
    Ok(files.into_values().collect())
}

/// Each note as Markdown with frontmatter, under `notes/KIND/NAME/`.
pub async fn export_notes(library: &dyn Library, view: Owner) -> Result<Vec<File>> {
    let mut counts = BTreeMap::new();
    let file = |note: Note| {
        let (key, date) = (&note.entry.key, text::timestamp(note.at));
        let number = counts
            .entry(key.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        let fields = [
            ("entry", key.to_string()),
            ("kind", note.kind.to_string()),
            ("author", note.author),
            ("date", date),
        ];
        let document = fields.into_iter().fold(
            Document::from_body(&note.body),
            |document, (name, value)| document.with(name, value),
        );
        Ok(File {
            path: format!("notes/{key}/{number:03}-{}.md", note.kind).parse()?,
            bytes: document.to_string().into(),
            executable: false,
        })
    };
    library
        .notes(view, None)
        .await?
        .into_iter()
        .map(file)
        .collect()
}
