//! The block that points agents to Flicker's own skill.

use super::{Block, GUIDE, add_block, differ_in_spacing_only};

/// Whether the document's block holds something other than what Flicker puts there.
pub(crate) fn has_edited_block(text: &str) -> bool {
    Block::Guide.is_in(text)
        && !add_block(text, Block::Guide, GUIDE)
            .is_ok_and(|ours| differ_in_spacing_only(text, &ours))
}
