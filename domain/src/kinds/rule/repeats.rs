//! Getting AGENTS.md to each harness, and reporting the rules that one reads in another file too.

use super::project::part;
use crate::harness::{Harness, Output, RepoFacts};
use crate::model::{AssignedVersion, EntryKind, RelPath};
use crate::projection::{Builder, GapKind, OutputGroup};
use crate::{Result, document, text};

/// Adds what each harness needs in order to get the generated AGENTS.md, which has these rules.
pub(super) fn reveal_document(
    builder: &mut Builder<'_>,
    document: &str,
    rules: &[&AssignedVersion],
) -> Result<()> {
    let cx = builder.cx;
    let mut copies = Vec::new();
    for harness in cx.enabled.iter() {
        let outputs = harness.reveal_document(document, cx.facts);
        for output in &outputs {
            if let Output::File { path, text } = output {
                copies.push((path.clone(), text.clone()));
            }
        }
        let _ = builder.place(&OutputGroup::Document, Ok(outputs));
    }
    for harness in cx.enabled.iter() {
        let is_read = |(path, _): &&(RelPath, String)| {
            harness.also_reads(EntryKind::RULE, &path.clone().into(), cx.facts)
        };
        let copies = copies.iter().filter(is_read).cloned();
        for (path, other) in copies.chain(other_documents(harness, document, cx.facts)) {
            let other = text::with_lf(&other);
            for assigned in rules {
                let rule = text::with_lf(part(&assigned.version, cx.blobs)?.text);
                let rule = rule.trim_start_matches(text::BOM).trim();
                // A heading alone may stand above other text there.
                if rule.lines().any(|line| !line.starts_with('#')) && other.contains(rule) {
                    let reason =
                        format!("it reads {path} as well as AGENTS.md, and so gets it twice");
                    builder.gap(GapKind::Leak, assigned.key(), harness.id(), reason);
                }
            }
        }
    }
    Ok(())
}

/// The path and the text of each document that the harness reads beside AGENTS.md. One that imports
/// AGENTS.md has that text, and a link to it is read only once.
fn other_documents(harness: &Harness, document: &str, facts: &RepoFacts) -> Vec<(RelPath, String)> {
    let real = facts.real(&document::path());
    let read = |path: &&'static str| {
        let path = RelPath::fixed(path);
        let text = facts.files.get(&path)?.text.as_deref()?;
        let imports = document::imports_of(text, &facts.real(&path));
        let is_imported = imports.iter().any(|import| facts.real(import) == real);
        (facts.real(&path) != real)
            .then(|| (path, if is_imported { document } else { text }.to_owned()))
    };
    harness
        .overlap()
        .documents
        .iter()
        .filter_map(read)
        .collect()
}
