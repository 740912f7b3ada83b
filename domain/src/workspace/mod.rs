//! One project's folder on this machine: the ports that reach it, and its settings.

mod background;
mod settings;

use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;

use crate::harness::{ConfigFile, FilePath, Harnesses, Homes};
use crate::model::{Digest, Name, RelPath};
use crate::ports::{Formats, NewFile, Update, WorkTree};
use crate::{Error, NextStep, Result, limits, text};

pub(crate) use background::Background;
pub use settings::{DEFAULT_BUDGET_TOKENS, Settings};
pub(crate) use settings::{SettingChange, SettingsFile, UNNAMED_PROJECT};

/// What each use case on a project works with.
#[derive(Clone)]
pub(crate) struct Workspace {
    pub(crate) tree: Arc<dyn WorkTree>,
    pub(crate) formats: Arc<dyn Formats>,
    /// Every harness that the program was built with.
    pub(crate) harnesses: Harnesses,
    pub(crate) machine: Machine,
    /// The project to use in place of the one that `flicker.toml` names.
    pub(crate) project: Option<Name>,
    /// Settings that count as made, and that are written with the next change of the file.
    pub(crate) pending_settings: Vec<SettingChange>,
}

/// What a sync knows of the machine that it runs on.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Machine {
    pub homes: Homes,
    /// The absolute path of the folder that holds the lockfiles for the user's own folders.
    pub state_folder: String,
    /// The harnesses that show signs of being installed.
    pub detected: Vec<Name>,
    /// Whether the command was run in a subfolder of the project rather than at its root.
    pub in_subfolder: bool,
    /// The absolute path of a folder for this checkout that `git clean` leaves alone. The personal
    /// lockfile and cache are copied there.
    #[doc(hidden)]
    pub spare_folder: Option<String>,
}

/// Returns the folder for this checkout's private files. It has a `.gitignore` that ignores it.
pub fn local_folder() -> RelPath {
    RelPath::fixed(".flicker-agent/local")
}

pub fn local_ignore_file() -> RelPath {
    local_folder().join(&RelPath::fixed(".gitignore"))
}

/// Where files are written before they are renamed into place.
pub fn local_scratch() -> RelPath {
    local_folder().join(&RelPath::fixed("tmp"))
}

impl Workspace {
    /// Returns the project that the caller chose, or else the one that `flicker.toml` names.
    pub(crate) fn bound_project(&self) -> Result<Option<Name>> {
        match &self.project {
            Some(project) => Ok(Some(project.clone())),
            None => Ok(self.settings()?.project),
        }
    }

    pub(crate) fn project(&self) -> Result<Name> {
        self.bound_project()?.ok_or_else(unbound)
    }

    /// A text file, without its byte-order mark.
    pub(crate) fn read_text(
        &self,
        path: &FilePath,
        limit: limits::Limit,
    ) -> Result<Option<String>> {
        self.tree
            .read(path, limit)?
            .map(|bytes| Ok(text::decode(path, &bytes)?.into_owned()))
            .transpose()
    }

    /// Returns a file's bytes, and the digest that an [`Update`] of it must expect. A missing file
    /// has no bytes and no digest.
    pub(crate) fn read_for_update(
        &self,
        path: &FilePath,
        limit: limits::Limit,
    ) -> Result<(Bytes, Option<Digest>)> {
        let bytes = self.tree.read(path, limit)?;
        let digest = bytes.as_deref().map(Digest::of);
        Ok((bytes.unwrap_or_default(), digest))
    }

    /// Returns the update that writes this text to a file, following links. An empty text removes
    /// the file.
    pub(crate) fn text_update(
        &self,
        path: &FilePath,
        text: impl Into<Bytes>,
        expected: Option<Digest>,
    ) -> Result<Update> {
        let (real, text) = (self.tree.resolve(path)?, text.into());
        Ok(if text.is_empty() {
            Update::remove(real, expected)
        } else {
            Update::write(NewFile::text(real, text), expected)
        })
    }

    /// The data of a config file, or null if it is missing or unreadable.
    pub(crate) fn config_data(&self, config: &ConfigFile) -> Value {
        let text = self
            .read_text(
                &self.machine.homes.place(&config.address),
                limits::TEXT_BYTES,
            )
            .ok()
            .flatten();
        text.and_then(|text| self.formats.parse(config.syntax, &text).ok())
            .unwrap_or_default()
    }

    /// Returns the harness's declaration of the config file at this path.
    pub(crate) fn declared(&self, path: &FilePath) -> Result<&'static ConfigFile> {
        let config = self.harnesses.config_at(path, &self.machine.homes);
        config.ok_or_else(|| Error::failed(format!("no projector declares the config file {path}")))
    }

    /// The text of a project file that an entry cites.
    pub(crate) fn cited_text(&self, path: &RelPath) -> Option<String> {
        self.read_text(&path.clone().into(), limits::TEXT_BYTES)
            .ok()
            .flatten()
    }
}

/// Returns the error for a folder that belongs to no project.
pub(crate) fn unbound() -> Error {
    Error::not_found("this folder belongs to no project: there is no flicker.toml that names one")
        .remedy(
            NextStep::UseProject
                .on("NAME")
                .tail(" at the top of the repository"),
        )
        .remedy(NextStep::NameProject.lead("or "))
}
