//! The effective config as ordinary files, in no harness's dialect.

use std::collections::BTreeMap;

use serde_json::Value;

use super::contents::{fetch_available, needs_any};
use crate::content::Blobs;
use crate::content::frontmatter::Document;
use crate::content::mcp::Spec;
use crate::document::{Layout, Marker};
use crate::harness::{Harness, Harnesses};
use crate::library::{Library, Note};
use crate::model::{File, Kind, Name, Owner, RelPath, Row, Surface};
use crate::projection::{self, Effective};
use crate::{Error, Result, document, text};

/// `AGENTS.md`, `rules/`, `skills/`, `mcp/` and `agents/`, with what only some harnesses get under `only/HARNESS/`.
/// With no project, what applies everywhere.
pub async fn export(
    library: &dyn Library,
    harnesses: &Harnesses,
    view: Owner,
    project: Option<&Name>,
) -> Result<Vec<File>> {
    let snapshot = library.snapshot(view, project).await?;
    let effective = Effective::new(snapshot.rows(), harnesses, Surface::Operator);
    let rows = harnesses.iter().flat_map(|harness| effective.of(harness.id()));
    let contents = rows.flat_map(|row| row.version.content.files.iter().chain(&row.version.content.repaired));
    let mut blobs = Blobs::default();
    let damaged = fetch_available(library, view, contents.map(|file| file.print.exact).collect(), &mut blobs).await?;
    if let Some(row) = snapshot.rows().find(|row| needs_any(row, &damaged)) {
        return Err(Error::failed(format!("the content of {} in the library is damaged", row.key()))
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
        for row in effective.of(harness.id()) {
            let common = harnesses.iter().all(|other| effective.gives(other.id(), row));
            let [plain, own] = [None, Some(harness)].map(|harness| entry_files(row, harness, &blobs));
            let (plain, own) = (plain?, own?);
            if !common || own != plain {
                add(&only, own)?;
            }
            if common {
                add("", plain)?;
            }
        }
    }
    let layout: Layout<'_> = projection::common_layout(&effective, harnesses, &blobs)?;
    if !layout.is_empty() {
        let text = document::without_markers(&layout.render(Marker::Importable));
        add("", vec![File { path: document::path(), bytes: text.into(), executable: false }])?;
    }
    Ok(files.into_values().collect())
}

/// Each note as Markdown with frontmatter, under `notes/KIND/NAME/`.
pub async fn export_notes(library: &dyn Library, view: Owner) -> Result<Vec<File>> {
    let mut counts = BTreeMap::new();
    let file = |note: Note| {
        let (key, date) = (&note.entry.key, text::timestamp(note.at));
        let number = counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
        let fields =
            [("entry", key.to_string()), ("kind", note.kind.to_string()), ("author", note.author), ("date", date)];
        let document = fields
            .into_iter()
            .fold(Document::from_body(&note.body), |document, (name, value)| document.with(name, value));
        Ok(File {
            path: format!("notes/{key}/{number:03}-{}.md", note.kind).parse()?,
            bytes: document.to_string().into(),
            executable: false,
        })
    };
    library.notes(view, None).await?.into_iter().map(file).collect()
}

fn entry_files(row: &Row, harness: Option<&Harness>, blobs: &Blobs) -> Result<Vec<File>> {
    let (name, content) = (&row.key().name, &row.version.content);
    let single = |folder, extension, text: String| {
        vec![File { path: RelPath::fixed(folder).child(name, extension), bytes: text.into(), executable: false }]
    };
    Ok(match row.key().kind {
        Kind::Rule => single("rules", ".md", blobs.main_text(Kind::Rule, content)?.into()),
        Kind::Agent => single("agents", ".md", blobs.main_text(Kind::Agent, content)?.into()),
        Kind::Mcp => {
            let source = blobs.main_text(Kind::Mcp, content)?;
            let mut server = serde_json::from_str::<serde_json::Map<_, _>>(source).unwrap_or_default();
            server.shift_remove("harness");
            server.extend(
                harness
                    .map(|harness| Spec::parse(name, source).map(|spec| harness.extras(&spec)))
                    .transpose()?
                    .unwrap_or_default(),
            );
            single("mcp", ".json", format!("{:#}\n", Value::Object(server)))
        }
        Kind::Skill => {
            let folder = RelPath::fixed("skills").child(name, "");
            content
                .projected()
                .map(|file| Ok(File { path: folder.join(&file.path), ..blobs.file(file)? }))
                .collect::<Result<_>>()?
        }
    })
}
