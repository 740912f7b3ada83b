//! AGENTS.md: rendering it from rules, and reading rules back out of it.

mod blocks;
mod cut;
mod edits;
mod guide;
mod imports;
mod overlap;
mod recognize;
mod render;
mod split;

use pulldown_cmark::{Event, Parser, Tag};

use crate::model::RelPath;

pub use blocks::without_markers;
pub(crate) use blocks::{
    Block, SplitDocument, add_block, is_generated, remove_block, reserved_line, split_document,
};
pub(crate) use cut::cut;
pub(crate) use edits::{Revised, revise};
pub(crate) use guide::has_edited_block;
pub(crate) use imports::with_imports_from_root;
pub(crate) use imports::{has_only_imports, relative_links};
pub use imports::{imports_of, with_imports_from};
pub(crate) use overlap::differ_in_spacing_only;
pub(crate) use overlap::without_equal_sections;
pub use overlap::without_sections_of;
pub(crate) use recognize::tile;
pub(crate) use render::{GUIDE, IndexLine, Layout, Marker, Part};
pub(crate) use split::{section_names, title};

/// The path of AGENTS.md, the document that all harnesses share.
pub fn path() -> RelPath {
    RelPath::fixed("AGENTS.md")
}

/// Where the generated document goes when AGENTS.md is not ours.
pub(crate) fn path_beside() -> RelPath {
    RelPath::fixed(".flicker-agent/agent-config/AGENTS.md")
}

/// The path of the file with the personal rules that every harness gets.
pub(crate) fn personal_path() -> RelPath {
    RelPath::fixed(".flicker-agent/local/AGENTS.md")
}

/// The text with its code spans and code blocks blanked out.
pub fn without_code(markdown: &str) -> String {
    let (mut prose, mut from) = (String::new(), 0);
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))) {
            prose.extend([&markdown[from..range.start], " "]);
            from = range.end;
        }
    }
    prose + &markdown[from..]
}
