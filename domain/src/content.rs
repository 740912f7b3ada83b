//! Reading and checking what people publish.

pub use crate::formats::{
    Blobs, Prepared, agent, command, frontmatter, hook, mcp, permission, template,
};
pub use crate::kinds::{describe, prepare};

/// A rule, which may be scoped to some files.
pub mod rule {
    pub use crate::kinds::rule::{paths_of, with_paths};
}

/// A skill: a folder with SKILL.md.
pub mod skill {
    pub use crate::kinds::skill::{
        ADDED_FILE_MARKER, from_upload, is_env_file, is_litter, is_main, name_of, scaffold,
    };
}
