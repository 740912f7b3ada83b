//! Sizes past which input is refused.

use std::fmt::Display;

use crate::{Error, Result};

const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;

/// The most of something that Flicker takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub max: u64,
    wording: &'static str,
}

pub const SKILL_FILES: Limit = Limit {
    max: 10_000,
    wording: "10,000 files for a skill",
};
pub(crate) const SOURCE_FILES: Limit = Limit {
    max: 100_000,
    wording: "100,000 files among a repository's sources",
};
pub const SKILL_BYTES: Limit = Limit {
    max: 64 * MIB,
    wording: "64 MiB for a skill",
};
pub const SKILL_FILE_BYTES: Limit = Limit {
    max: 32 * MIB,
    wording: "32 MiB for one file of a skill",
};
pub const SKILL_DEPTH: Limit = Limit {
    max: 32,
    wording: "depth 32 for a skill's folders",
};
pub const SKILL_MAIN_BYTES: Limit = Limit {
    max: 2 * MIB,
    wording: "2 MiB for SKILL.md",
};
pub const SKILL_NAME_CHARS: Limit = Limit {
    max: 64,
    wording: "64 characters for a skill's name",
};
pub const FRONTMATTER_BYTES: Limit = Limit {
    max: 64 * KIB,
    wording: "64 KiB for frontmatter",
};
pub const DESCRIPTION_CHARS: Limit = Limit {
    max: 16_384,
    wording: "16,384 characters for a description",
};
pub const TEXT_BYTES: Limit = Limit {
    max: 8 * MIB,
    wording: "8 MiB for AGENTS.md, a rule or a config file",
};
pub const SECTIONS: Limit = Limit {
    max: 2_000,
    wording: "2,000 sections",
};
pub const SPEC_BYTES: Limit = Limit {
    max: MIB,
    wording: "1 MiB for an MCP spec, an agent, a command, a hook's file or a permission",
};
pub(crate) const PERMISSION_RULES: Limit = Limit {
    max: 2_000,
    wording: "2,000 rules for a permission",
};
pub(crate) const PERMISSION_RULE_BYTES: Limit = Limit {
    max: KIB,
    wording: "1 KiB for a permission's rule",
};
pub(crate) const HOOK_HANDLERS: Limit = Limit {
    max: 200,
    wording: "200 handlers for a hook",
};
pub(crate) const HOOK_COMMAND_BYTES: Limit = Limit {
    max: 16 * KIB,
    wording: "16 KiB for a hook's command",
};
pub(crate) const RULE_PATHS: Limit = Limit {
    max: 100,
    wording: "100 globs for a rule",
};
pub const NOTE_BYTES: Limit = Limit {
    max: MIB,
    wording: "1 MiB for a note",
};
pub const REMARK_BYTES: Limit = Limit {
    max: 16 * KIB,
    wording: "16 KiB for a version's note or source",
};
pub const RECORD_BYTES: Limit = Limit {
    max: 256 * MIB,
    wording: "256 MiB for a lock",
};
pub(crate) const KEPT_BYTES: Limit = Limit {
    max: 256 * MIB,
    wording: "256 MiB for one person's config in a project",
};
pub const BATCH_BYTES: Limit = Limit {
    max: 96 * MIB,
    wording: "96 MiB of content in one write",
};
pub const BATCH_CHANGES: Limit = Limit {
    max: 20_000,
    wording: "20,000 changes in one write",
};

/// A folder's entries and their assignments are applied in one write.
#[doc(hidden)]
pub const SUBMITTED_CHANGES: Limit = Limit {
    max: 100_000,
    wording: "100,000 changes in one write",
};
pub(crate) const PROJECT_GROUPS: Limit = Limit {
    max: 100,
    wording: "100 groups for a project",
};
pub(crate) const REMOTE_BYTES: Limit = Limit {
    max: 2 * KIB,
    wording: "2 KiB for a remote",
};

/// Harnesses cut descriptions near this length, so a longer one earns a warning.
pub const ADVISED_DESCRIPTION_CHARS: usize = 1_024;

impl Limit {
    /// Fails if `amount` is past the limit. `subject` names what was measured in the error.
    pub fn check(self, subject: impl Display, amount: impl TryInto<u64>) -> Result<()> {
        match amount.try_into() {
            Ok(amount) if amount <= self.max => Ok(()),
            _ => Err(self.exceeded(subject)),
        }
    }

    pub(crate) fn exceeded(self, subject: impl Display) -> Error {
        Error::too_large(format!("{subject} is past the limit of {}", self.wording))
            .hint("make it smaller or split it, then run the command again")
    }
}
