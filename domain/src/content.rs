//! Reading and checking what people publish.

#[doc(hidden)]
pub use crate::formats::hook;
pub use crate::formats::{Blobs, Prepared, agent, command, frontmatter, mcp, permission, template};
pub use crate::kinds::{describe, prepare};

/// A rule, which may be scoped to some files.
pub mod rule {
    #[doc(hidden)]
    pub use crate::kinds::rule::paths_of;
    pub use crate::kinds::rule::with_paths;
}

/// A skill: a folder with SKILL.md.
pub mod skill {
    #[doc(hidden)]
    pub use crate::kinds::skill::from_upload;
    pub use crate::kinds::skill::{
        ADDED_FILE_MARKER, is_env_file, is_litter, is_main, name_of, scaffold,
    };
}
