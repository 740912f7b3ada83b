//! The implementations of the domain's ports: files, git, databases and the gRPC client.
//!
//! To embed a sync, start from [`Environment`]: it finds the checkout, and the library that the
//! checkout belongs to.

mod clock;
mod connect;
mod credentials;
mod environment;
mod files;
mod formats;
mod host;
mod job_token;
mod parallel;
mod probe;
mod process;
mod remote;
mod repositories;
mod sandbox;
mod secrets;
mod sources;
// Only the `flicker` command uses this, and it may change in any release.
#[doc(hidden)]
pub mod stat_cache;
mod store;
mod tree;

pub use clock::now;
pub use connect::{Connection, LibraryChoice};
pub use credentials::{Credentials, DEFAULT_SERVER, Login};
pub use environment::Environment;
pub use files::{read_file, write_new_files};
pub use formats::TextFormats;
pub use host::ThisHost;
pub use probe::McpProber;
pub use remote::Remote;
pub use sandbox::ThrowawaySandbox;
pub use sources::Fetcher;
pub use store::Database;
pub use tree::Folder;

// Only the `flicker` command and its tests use these, and they may change in any release.
#[doc(hidden)]
pub use {
    clock::Clock, connect::CREDENTIAL_VARIABLES, remote::TokenRequest, repositories::GitRemotes,
    secrets::new_folder_id,
};

/// A callback for slow work. It is given the task's name and the number of bytes just transferred.
pub type Progress = std::sync::Arc<dyn Fn(&str, u64) + Send + Sync>;

/// Told of a server's warning about the credential in use, with each answer that has one.
pub type Warnings = std::sync::Arc<dyn Fn(&str) + Send + Sync>;

// Programs that were written against the first release use this name.
pub use self::ThrowawaySandbox as ThrowawayRig;
