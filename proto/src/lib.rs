//! Flicker's gRPC API, `flicker.v1`, and its conversions to and from the domain.

mod convert;
mod status;

pub use convert::Wire;
pub use status::{error_of, status_of};

/// The generated messages, client and server. A message can gain fields, so build one with `..Default::default()`.
#[allow(clippy::all, unreachable_pub)]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/flicker.v1.rs"));
    include!(concat!(env!("OUT_DIR"), "/flicker.v1.serde.rs"));
}

/// The encoded `FileDescriptorSet`, with its comments.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

/// Content travels in pieces of at most this size, well within gRPC's usual limit for a message.
pub const PIECE_BYTES: usize = 1 << 20;

/// The most digests that one `ReadContents` takes.
pub const DIGESTS_PER_READ: usize = 10_000;
