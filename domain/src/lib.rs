//! Flicker's model and use cases. Nothing here touches a file, socket, environment, clock, thread
//! or random source.
//!
//! - [`library`]: entries, versions and assignments, behind the [`library::Library`] port.
//! - [`checkout`]: syncing a project, and everything else that reads or writes one.
//! - [`harness`]: the [`harness::Projector`] trait, which adds a harness.
//!
//! `docs/development/architecture.md` describes each module, and which others it may use.

pub mod accounts;
pub mod checkout;
pub mod content;
pub mod document;
#[doc(hidden)]
pub mod fleet;
pub mod harness;
pub mod library;
#[doc(hidden)]
pub mod library_folder;
pub mod limits;
pub mod lint;
pub mod model;
pub mod plan;
#[cfg(any(test, fuzzing))]
pub mod properties;
pub mod requires;
pub mod sources;
pub mod text;
pub mod view;

mod advice;
mod budget;
mod diff;
mod doctor;
mod duplicates;
mod eject;
mod error;
mod export;
mod formats;
mod guide;
mod import;
mod in_repo;
mod init;
mod install;
mod kinds;
mod lockfile;
mod lookup;
mod ports;
mod precedence;
mod projection;
mod sync;
mod upgrade;
mod verify;
mod workspace;

pub use error::{Error, ErrorKind, NextStep, Remedy, Result, parse_word};
