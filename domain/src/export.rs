//! Exports the effective config as ordinary files that are not specific to any harness.

use std::collections::BTreeMap;

use crate::document::{Layout, Marker};
use crate::formats::Blobs;
use crate::formats::frontmatter::Document;
use crate::harness::Harnesses;
use crate::kinds::rule;
use crate::library::{Library, Note};
use crate::model::{File, Name, Owner, RelPath, Surface};
use crate::projection::Effective;
use crate::sync::{fetch_available, needs_any};
use crate::{Error, Result, document, kinds, text};

/// Returns `AGENTS.md`, `rules/`, `skills/`, `mcp/` and `agents/`. What only some harnesses get is
/// under `only/HARNESS/`. With no project, it exports what applies everywhere.
pub async fn export(
    library: &dyn Library,
    harnesses: &Harnesses,
    view: Owner,
    project: Option<&Name>,
) -> Result<Vec<File>> {
    let snapshot = library.snapshot(view, project).await?;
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
    let mut blobs = Blobs::default();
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
        return Err(Error::failed(format!(
            "the content of {} in the library is damaged",
            assigned.key()
        ))
        .hint("publish the same files again, which repairs it"));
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
        let only = format!("only/{}/", harness.id());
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
