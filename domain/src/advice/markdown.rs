//! A Markdown file as the checks need it: its prose without its code.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::{Check, FileWarnings};
use crate::model::{File, normalized};

/// The prose and the links of a Markdown file.
#[derive(Default)]
pub(crate) struct MarkdownPage {
    pub(crate) passages: Vec<Passage>,
    /// The line number and destination of each link and image.
    links: Vec<(usize, String)>,
}

/// A heading, paragraph, list item or table row.
#[derive(Default)]
pub(crate) struct Passage {
    pub(crate) line: usize,
    /// The level, if it is a heading.
    pub(crate) heading: Option<usize>,
    /// The plain text, with a line break wherever the source has one.
    pub(crate) text: String,
    pub(crate) bold: Vec<String>,
}

impl MarkdownPage {
    pub(crate) fn read(source: &str) -> Self {
        let line_breaks: Vec<usize> = source.match_indices('\n').map(|(at, _)| at).collect();
        let mut page = Self::default();
        let (mut in_code, mut bold_from) = (false, 0);
        for (event, range) in Parser::new_ext(
            source,
            Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_TABLES,
        )
        .into_offset_iter()
        {
            let line = line_breaks.partition_point(|at| *at < range.start) + 1;
            match (event, page.passages.last_mut()) {
                (Event::Start(Tag::CodeBlock(_) | Tag::MetadataBlock(_)), _) => in_code = true,
                (Event::End(TagEnd::CodeBlock | TagEnd::MetadataBlock(_)), _) => in_code = false,
                (Event::Start(Tag::Heading { level, .. }), _) => page.passages.push(Passage {
                    line,
                    heading: Some(level as usize),
                    ..Passage::default()
                }),
                (Event::Start(Tag::Paragraph | Tag::Item | Tag::TableRow | Tag::TableHead), _) => {
                    page.passages.push(Passage {
                        line,
                        ..Passage::default()
                    })
                }
                (Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }), _) => {
                    page.links.push((line, dest_url.into_string()))
                }
                (Event::Start(Tag::Strong), Some(passage)) => bold_from = passage.text.len(),
                (Event::End(TagEnd::Strong), Some(passage)) => passage
                    .bold
                    .extend(passage.text.get(bold_from..).map(str::to_owned)),
                (Event::Text(text) | Event::Code(text), Some(passage)) if !in_code => {
                    passage.text += &text
                }
                (Event::SoftBreak | Event::HardBreak, Some(passage)) => passage.text.push('\n'),
                (Event::End(TagEnd::TableCell), Some(passage)) => passage.text += " | ",
                _ => {}
            }
        }
        page.passages.retain(|passage| !passage.text.is_empty());
        page
    }
}

/// Warns of each relative link that leads to none of the skill's files or folders. A link may be
/// relative to its own file or to the skill's folder.
pub(crate) fn broken_links(page: &MarkdownPage, files: &[File], warnings: &mut FileWarnings<'_>) {
    let paths = || files.iter().map(|file| file.path.as_str());
    let known: BTreeSet<&str> = paths()
        .chain(paths().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at])))
        .collect();
    for (line, link) in &page.links {
        let target = percent_decode_str(link.split(['#', '?']).next().unwrap_or_default())
            .decode_utf8_lossy();
        // A bare word, as in `[title](url)`, is a placeholder.
        if !target.contains(['.', '/'])
            || target.starts_with(['/', '~'])
            || target.contains([':', '{', '<', '$', '*', '@'])
            || target.contains("...")
        {
            continue;
        }
        let from_here = warnings
            .file
            .parent()
            .map_or_else(|| target.to_string(), |folder| format!("{folder}/{target}"));
        if ![&*from_here, &target]
            .into_iter()
            .filter_map(normalized)
            .any(|path| path.is_empty() || known.contains(path.as_str()))
        {
            warnings.warn(
                Check::BrokenLink,
                *line,
                format!("the skill has no file {target}"),
                "add the file to the skill's folder, or correct the link",
            );
        }
    }
}
