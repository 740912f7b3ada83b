//! `@path` imports, which some harnesses replace with the text of the file.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::model::RelPath;

/// The files that a document at `location` imports. They need not exist, since `@name` may be a
/// mention.
pub fn imports_of(markdown: &str, location: &RelPath) -> Vec<RelPath> {
    import_ranges(markdown)
        .into_iter()
        .filter_map(|range| location.beside(&markdown[range]))
        .collect()
}

/// Rewrites the imports of a document from the project's root, so that they lead to the same files
/// when it is written at `location`.
pub fn with_imports_from(
    markdown: &str,
    location: &RelPath,
    exists: impl Fn(&RelPath) -> bool,
) -> String {
    let up_to_root = "../".repeat(location.depth() - 1);
    let mut moved = markdown.to_owned();
    for range in import_ranges(markdown).into_iter().rev() {
        if super::path()
            .beside(&markdown[range.clone()])
            .is_some_and(|file| exists(&file))
        {
            moved.insert_str(range.start, &up_to_root);
        }
    }
    moved
}

/// Undoes [`with_imports_from`].
pub(crate) fn with_imports_from_root(markdown: &str, location: &RelPath) -> String {
    let up_to_root = "../".repeat(location.depth() - 1);
    let mut moved = markdown.to_owned();
    for range in import_ranges(markdown).into_iter().rev() {
        if markdown[range.clone()].starts_with(&up_to_root) {
            moved.replace_range(range.start..range.start + up_to_root.len(), "");
        }
    }
    moved
}

/// Whether the document says nothing beside its imports.
pub(crate) fn has_only_imports(markdown: &str) -> bool {
    import_ranges(markdown).len() == markdown.split_whitespace().count()
}

/// The targets of the document's links that depend on the folder which it is in.
pub(crate) fn relative_links(markdown: &str) -> Vec<String> {
    let mut targets = Vec::new();
    for event in Parser::new(markdown) {
        if let Event::Start(Tag::Link { dest_url, .. }) = event
            && !dest_url.starts_with(['#', '/'])
            && !dest_url.contains([':', '@'])
        {
            targets.push(dest_url.into_string());
        }
    }
    targets
}

/// Where each relative path after an `@` is. An import starts a word, and means nothing in code or
/// in a comment.
fn import_ranges(markdown: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for at in memchr::memchr_iter(b'@', markdown.as_bytes()) {
        let starts_word = markdown[..at]
            .chars()
            .next_back()
            .is_none_or(|c| c.is_whitespace() || c == '\u{feff}');
        let word = markdown[at + 1..]
            .split(|c: char| c.is_whitespace() || c == '#')
            .next()
            .unwrap_or_default();
        let path = word.trim_end_matches([',', '.']);
        if starts_word && !path.is_empty() && !path.starts_with(['/', '~']) {
            ranges.push(at + 1..at + 1 + path.len());
        }
    }
    if ranges.is_empty() {
        return ranges;
    }
    for (event, span) in Parser::new(markdown).into_offset_iter() {
        let is_inert = match event {
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => true,
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => {
                markdown[span.clone()].trim_start().starts_with("<!--")
            }
            _ => false,
        };
        if is_inert {
            ranges.retain(|range| !span.contains(&range.start));
        }
    }
    ranges
}
