//! The library as code: the org's entries as ordinary files, and its projects, groups and
//! assignments in `library.toml`.
//!
//! The folder and the library are each read into a [`setup::Setup`]. Their items are compared with
//! what the library recorded for that folder, which tells whose change a difference is.

mod changes;
mod export;
mod folder;
mod manifest;
mod plan;
mod reach;
mod render;
mod setup;
mod stored;

pub use export::{Exported, export};
pub use plan::{Plan, PlanOptions, PlannedAction, PlannedChange, apply, plan};

use crate::model::RelPath;

/// The newest format of `library.toml`.
const FORMAT: u32 = 1;

/// The folder for the versions that assignments are pinned to, each under its number.
const VERSIONS: &str = "versions";

fn manifest_path() -> RelPath {
    RelPath::fixed("library.toml")
}
