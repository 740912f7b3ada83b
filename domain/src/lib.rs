//! Flicker's model and use cases. Nothing here touches a file, socket, environment, clock or random source.
//!
//! - [`library`]: entries, versions and assignments, behind the [`library::Library`] port.
//! - [`checkout`]: syncing a project, and everything else that reads or writes one.
//! - [`harness`]: the [`harness::Projector`] trait, which adds a harness.

pub mod accounts;
pub mod checkout;
pub mod content;
pub mod document;
mod error;
pub mod harness;
pub mod library;
pub mod limits;
pub mod lint;
mod lookup;
pub mod model;
pub mod plan;
mod precedence;
mod projection;
#[cfg(any(test, fuzzing))]
pub mod promises;
mod record;
pub mod requires;
pub mod sources;
pub mod text;
pub mod view;

pub use error::{Error, ErrorKind, Result, parse_word};
