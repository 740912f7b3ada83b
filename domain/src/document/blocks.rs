//! The parts of a document that Flicker manages. They are found line by line, so an unclosed fence
//! cannot hide one.

use std::ops::Range;

use strum::{Display, EnumString, VariantArray};

use super::Part;
use super::render::MARKER_START;
use crate::model::{Digest, Fingerprint};
use crate::{Error, Result, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantArray)]
pub(crate) enum Block {
    #[strum(serialize = "organization-rules")]
    Org,
    #[strum(serialize = "skill-index")]
    Index,
    #[strum(serialize = "guide")]
    Guide,
}

/// A document with what Flicker manages taken out.
#[derive(Clone, Debug, Default)]
pub(crate) struct SplitDocument {
    pub(crate) text: String,
    pub(crate) blocks: Vec<(Block, String)>,
    /// Whether a block came last, so that `text` ends with the gap before it.
    pub(crate) ends_at_block: bool,
}

impl Block {
    fn begin(self) -> String {
        format!("<!-- flicker:{self}:begin -->")
    }

    fn end(self) -> String {
        format!("<!-- flicker:{self}:end -->")
    }

    /// The blank lines inside the markers are those that Markdown formatters would otherwise add.
    pub(super) fn wrap(self, body: &str) -> String {
        format!(
            "{}\n\n{body}{}{}\n",
            self.begin(),
            Part::plain(body).separator("\n"),
            self.end()
        )
    }

    /// What a lock records of a block. Those blank lines do not count, since a release wrote none.
    pub(super) fn digest(self, body: &str) -> Digest {
        let line_end = if body.ends_with('\n') { "" } else { "\n" };
        Fingerprint::of(format!("{}\n{body}{line_end}{}\n", self.begin(), self.end()).as_bytes())
            .folded
    }

    /// Whether a block that was found in a document, with its markers and LF line ends, has this
    /// digest.
    pub(crate) fn has_digest(self, found: &str, digest: Digest) -> bool {
        let inner = found
            .split_once('\n')
            .and_then(|(_, rest)| rest.strip_suffix(&format!("{}\n", self.end())));
        let Some(inner) = inner else { return false };
        let body = inner.strip_prefix('\n').unwrap_or(inner);
        [body, body.strip_suffix('\n').unwrap_or(body)]
            .iter()
            .any(|body| self.digest(body) == digest)
    }

    pub(crate) fn is_in(self, document: &str) -> bool {
        self.find(document).is_ok_and(|range| range.is_some())
    }

    fn find(self, document: &str) -> Result<Option<Range<usize>>> {
        let (begin, end) = (self.begin(), self.end());
        let found: Vec<_> = lines(document)
            .filter(|(_, line)| [&*begin, &*end].contains(&bare(line)))
            .collect();
        match found[..] {
            [] => Ok(None),
            [(from, first), (to, last)] if bare(first) == begin && bare(last) == end => {
                Ok(Some(from + first.find('<').unwrap_or(0)..to + last.len()))
            }
            _ => Err(Error::invalid(format!(
                "the markers of the managed block `{self}` are not one pair"
            ))
            .hint(format!("leave one `{begin}` and, below it, one `{end}`"))),
        }
    }
}

/// Whether the document's marker is there. Text that was typed above it does not count against it.
pub(crate) fn is_generated(document: &str) -> bool {
    document.contains(MARKER_START) && document.lines().any(is_marker)
}

/// A line that a rule must not hold, since it would be taken for ours.
pub(crate) fn reserved_line(rule: &str) -> Option<&str> {
    rule.lines().find(|line| is_reserved(line)).map(bare)
}

/// The text without the lines that mark it, or a part of it, as generated.
pub fn without_markers(document: &str) -> String {
    remove_markers(document, is_reserved)
}

pub(crate) fn split_document(document: &str) -> Result<SplitDocument> {
    let mut ranges = Vec::new();
    for block in Block::VARIANTS {
        ranges.extend(block.find(document)?.map(|range| (range, *block)));
    }
    ranges.sort_by_key(|(range, _)| range.start);
    let mut split = SplitDocument::default();
    let mut from = 0;
    for (range, block) in ranges {
        let before = document
            .get(from..range.start)
            .ok_or_else(|| Error::invalid("two managed blocks overlap"))?;
        split.push(before);
        split.blocks.push((
            block,
            text::with_lf(&document[range.clone()])
                .trim_end()
                .to_owned()
                + "\n",
        ));
        split.ends_at_block = true;
        from = range.end;
    }
    split.push(&document[from..]);
    Ok(split)
}

impl SplitDocument {
    fn push(&mut self, piece: &str) {
        // The gap before a block serves for what follows it too.
        let gap: usize = piece
            .split_inclusive('\n')
            .take_while(|line| line.trim().is_empty())
            .map(str::len)
            .sum();
        let piece = if self.ends_at_block {
            &piece[gap..]
        } else {
            piece
        };
        self.ends_at_block &= piece.is_empty();
        self.text += &remove_markers(piece, is_marker);
    }
}

/// Appends a block to a hand-written document, in a way that [`remove_block`] undoes byte for byte.
pub(crate) fn add_block(document: &str, block: Block, body: &str) -> Result<String> {
    let line_end = text::line_end(document);
    let wrapped = text::with_line_end(&block.wrap(body), line_end);
    Ok(match block.find(document)? {
        Some(range) => {
            let last_line = if document[range.clone()].ends_with('\n') {
                &wrapped
            } else {
                wrapped.trim_end()
            };
            [&document[..range.start], last_line, &document[range.end..]].concat()
        }
        None if document.is_empty() => wrapped,
        None if document.ends_with('\n') => [document, line_end, &wrapped].concat(),
        None => [document, line_end, line_end, wrapped.trim_end()].concat(),
    })
}

pub(crate) fn remove_block(document: &str, block: Block) -> Result<String> {
    let Some(range) = block.find(document)? else {
        return Ok(document.to_owned());
    };
    let line_end = text::line_end(document);
    let before = &document[..range.start];
    let after = &document[range.end..];
    let added = if document[range].ends_with('\n') {
        line_end.to_owned()
    } else {
        line_end.repeat(2)
    };
    let before = if before.ends_with(&line_end.repeat(2)) {
        &before[..before.len() - added.len()]
    } else {
        before
    };
    Ok([before, after].concat())
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| {
        Some((std::mem::replace(offset, *offset + line.len()), line))
    })
}

/// Removes marker lines, each with the blank line that rendering puts on its inner side. A
/// byte-order mark stays.
fn remove_markers(text: &str, is_removed: impl Fn(&str) -> bool) -> String {
    let rest = text.trim_start_matches(text::BOM);
    let is_blank = |line: &&str| matches!(*line, "\n" | "\r\n");
    let mut kept = vec![&text[..text.len() - rest.len()]];
    let mut lines = rest.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        if !is_removed(line) {
            kept.push(line);
        } else if Block::VARIANTS
            .iter()
            .any(|block| block.end() == bare(line))
        {
            kept.pop_if(|last| is_blank(last));
        } else {
            lines.next_if(is_blank);
        }
    }
    kept.concat()
}

fn bare(line: &str) -> &str {
    line.trim_start_matches(text::BOM).trim_end()
}

fn is_marker(line: &str) -> bool {
    bare(line).starts_with(MARKER_START) && bare(line).ends_with("-->")
}

pub(super) fn is_reserved(line: &str) -> bool {
    let is_bound = |block: &Block| {
        [block.begin(), block.end()]
            .iter()
            .any(|bound| bound == bare(line))
    };
    is_marker(line) || (line.contains("<!-- flicker:") && Block::VARIANTS.iter().any(is_bound))
}
