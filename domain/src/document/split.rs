//! Cutting a document into sections that join back to the same bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::blocks::lines;
use crate::model::Name;
use crate::text;

/// The text of the first heading.
pub(crate) fn title(document: &str) -> Option<String> {
    let mut events = Parser::new_ext(
        document.trim_start_matches(text::BOM),
        Options::ENABLE_YAML_STYLE_METADATA_BLOCKS,
    );
    events.find(|event| matches!(event, Event::Start(Tag::Heading { .. })))?;
    Some(heading_text(events)).filter(|title| !title.trim().is_empty())
}

/// Returns the name `PROJECT.slug` for each title. A number is appended if an earlier section has
/// the name, or if `taken` returns `true` for the section's index and the name.
pub(crate) fn section_names(
    project: &Name,
    titles: &[Option<&str>],
    taken: impl Fn(usize, &Name) -> bool,
) -> Vec<Name> {
    let mut used = BTreeSet::new();
    let mut next_suffix: BTreeMap<Name, usize> = BTreeMap::new();
    let mut names = Vec::new();
    for (index, title) in titles.iter().enumerate() {
        let slug = Name::slug(title.unwrap_or("intro"))
            .or_else(|| Name::slug("section"))
            .expect("a word has a slug");
        let stem = project.dotted(&slug.with_suffix("", 60));
        let mut name = stem.clone();
        while used.contains(&name) || taken(index, &name) {
            let suffix = next_suffix
                .entry(stem.clone())
                .and_modify(|suffix| *suffix += 1)
                .or_insert(2);
            name = stem.with_suffix(&format!("-{suffix}"), usize::MAX);
        }
        used.insert(name.clone());
        names.push(name);
    }
    names
}

/// Maps the byte offset at which each section starts to its title. A section starts at each
/// top-level `##` heading, except that another tool's marked block is never split. Text above the
/// first heading is a section with no title.
pub(super) fn cuts(document: &str) -> BTreeMap<usize, Option<String>> {
    let body = document.trim_start_matches(text::BOM);
    let bom_len = document.len() - body.len();
    let (headings, code) = headings_and_code(body);
    let foreign = foreign_blocks(body, &code);

    let mut cuts = BTreeMap::new();
    for (offset, title) in headings {
        let enclosing_block = foreign
            .range(..offset)
            .next_back()
            .filter(|(_, end)| offset < **end);
        cuts.entry(bom_len + enclosing_block.map_or(offset, |(start, _)| *start))
            .or_insert(Some(title));
    }
    match cuts.first_key_value().map(|(offset, _)| *offset) {
        Some(first) if body[..first - bom_len].trim().is_empty() => {
            let title = cuts.remove(&first).flatten();
            cuts.insert(0, title);
        }
        _ if !body.trim().is_empty() => {
            cuts.insert(0, None);
        }
        _ => {}
    }
    cuts
}

/// Returns the top-level `##` headings, each as its line's offset and its title, and the byte
/// ranges of the code blocks.
fn headings_and_code(body: &str) -> (Vec<(usize, String)>, Vec<Range<usize>>) {
    let (mut headings, mut code) = (Vec::new(), Vec::new());
    let mut events = Parser::new(body).into_offset_iter();
    let mut depth = 0;
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Heading {
                level: HeadingLevel::H2,
                ..
            }) if depth == 0 => {
                let title = heading_text(events.by_ref().map(|(event, _)| event));
                let line = body[..range.start].rfind('\n').map_or(0, |at| at + 1);
                // Underlined headings do not start a section, because frontmatter parses as one.
                if body[line..].trim_start_matches(' ').starts_with("##")
                    && body[range].trim_end().lines().count() == 1
                {
                    headings.push((line, title));
                }
            }
            Event::Start(tag) => {
                if matches!(tag, Tag::CodeBlock(_)) {
                    code.push(range);
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    (headings, code)
}

fn heading_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let within = events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let words = within.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        Event::SoftBreak => Some(" ".into()),
        _ => None,
    });
    words.collect()
}

/// Finds the blocks that other tools have put between markers, and maps the start offset of each to
/// its end. Nested and overlapping blocks are merged.
fn foreign_blocks(body: &str, code: &[Range<usize>]) -> BTreeMap<usize, usize> {
    let in_code = |offset| {
        code.get(code.partition_point(|range| range.end <= offset))
            .is_some_and(|r| r.contains(&offset))
    };
    let mut open = BTreeMap::new();
    let mut pairs = BTreeMap::new();
    for (offset, line) in
        lines(body).filter(|(offset, line)| line.trim_start().starts_with('<') && !in_code(*offset))
    {
        match parse_marker(line.trim()) {
            Some((tool, true)) => {
                open.entry(tool).or_insert(offset);
            }
            Some((tool, false)) => {
                if let Some(start) = open.remove(&tool) {
                    pairs.insert(start, offset + line.len());
                }
            }
            None => {}
        }
    }
    let mut blocks: BTreeMap<usize, usize> = BTreeMap::new();
    for (start, end) in pairs {
        match blocks.last_entry().filter(|last| start < *last.get()) {
            Some(mut last) => *last.get_mut() = end.max(*last.get()),
            None => {
                blocks.insert(start, end);
            }
        }
    }
    blocks
}

/// Reads a line such as `<!-- BEGIN tool -->` or `</tool-name>` as another tool's marker. Returns a
/// key for the tool, and `true` if the marker opens a block.
fn parse_marker(line: &str) -> Option<(String, bool)> {
    let Some(comment) = line
        .strip_prefix("<!--")
        .and_then(|rest| rest.strip_suffix("-->"))
    else {
        let tag = line
            .strip_prefix('<')?
            .strip_suffix('>')?
            .split_whitespace()
            .next()?;
        let name = tag.trim_start_matches('/');
        return name
            .contains(['-', '_'])
            .then(|| (format!("<{name}"), !tag.starts_with('/')));
    };
    let lower = comment.to_lowercase();
    let words = || {
        lower
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
    };
    let is_boundary_word = |word: &&str| matches!(*word, "begin" | "start" | "end");
    let opens = words().find(is_boundary_word)? != "end";
    Some((
        words()
            .find(|word| !is_boundary_word(word) && *word != "of")
            .unwrap_or_default()
            .to_owned(),
        opens,
    ))
}
