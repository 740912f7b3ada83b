//! Flicker's ports made real.
//!
//! To embed a sync, start from [`Environment`]: it finds the checkout, and the library that the checkout belongs to.

mod connect;
mod credentials;
mod environment;
mod files;
mod formats;
mod host;
mod probe;
mod remote;
mod rig;
mod secrets;
mod sources;
mod store;
mod tree;

pub use connect::{Connection, LibraryChoice};
pub use credentials::{Credentials, DEFAULT_SERVER, Login};
pub use environment::Environment;
pub use files::{read_file, write_new_files};
pub use formats::TextFormats;
pub use host::ThisHost;
pub use probe::McpProber;
pub use remote::Remote;
pub use rig::ThrowawayRig;
pub use sources::Fetcher;
pub use store::Database;
pub use tree::Folder;

/// Hears of slow work: what is being done, and the bytes that it has just moved.
pub type Progress = std::sync::Arc<dyn Fn(&str, u64) + Send + Sync>;

/// Seconds since the Unix epoch.
pub fn now() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_secs() as i64)
}
