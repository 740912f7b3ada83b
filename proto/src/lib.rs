//! Flicker's gRPC API, `flicker.v1`, and its conversions to and from the domain.

mod convert;
mod pieces;
mod status;

pub use convert::Wire;
pub use pieces::PIECE_BYTES;
pub use status::{error_of, status_of};

// Only Flicker's own client and server use these, and they may change in any release.
#[doc(hidden)]
pub use pieces::{Upload, part_messages, submit_messages, upload_messages};
#[doc(hidden)]
pub use status::remedies_as_json;

/// The generated messages, client and server. A message can gain fields, so build one with
/// `..Default::default()`. `cargo xtask proto` writes them from the `.proto` files.
#[allow(clippy::all, unreachable_pub)]
pub mod v1 {
    include!("generated/flicker.v1.rs");
    include!("generated/flicker.v1.serde.rs");
}

/// The encoded `FileDescriptorSet`, with its comments.
pub const DESCRIPTORS: &[u8] = include_bytes!("generated/descriptors.bin");

/// The header in which a client lists the kinds of entry that it understands. Without it, it gets
/// the first four.
pub const KINDS_HEADER: &str = "flicker-kinds";

/// The header in which a CI job names its org, for a token that several orgs trust.
pub const ORG_HEADER: &str = "flicker-org";

/// The header in which the server warns that the request's credential is about to expire.
pub const WARNING_HEADER: &str = "flicker-warning";

/// The most digests that one `ReadContents` takes.
pub const DIGESTS_PER_READ: usize = 10_000;
