//! Reading and checking what people publish.

pub use crate::formats::{Blobs, Prepared, agent, frontmatter, mcp, template};
pub use crate::kinds::{describe, prepare};

/// A skill: a folder with SKILL.md.
pub mod skill {
    pub use crate::kinds::skill::{
        ADDED_FILE_MARKER, from_upload, is_env_file, is_litter, is_main, name_of, scaffold,
    };
}
