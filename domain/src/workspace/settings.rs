//! Reads and edits `flicker.toml`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Workspace;
use crate::harness::{FilePath, Harnesses, Syntax};
use crate::model::{Digest, Name, RelPath};
use crate::ports::{Area, Edit, Update};
use crate::{Error, Result, limits, text};

/// What skill descriptions may cost before a warning, unless `budget_tokens` says otherwise.
pub const DEFAULT_BUDGET_TOKENS: u64 = 3_000;

/// The project of a repository for which neither `flicker.toml` nor its folder gives a name.
pub(crate) const UNNAMED_PROJECT: &str = "repo";

/// A project's settings from `flicker.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    pub project: Option<Name>,
    pub harnesses: Option<Vec<Name>>,
    pub overlay: bool,
    pub budget_tokens: u64,
    /// The harnesses whose skills the generated document lists.
    pub skill_index: Vec<Name>,
    /// Whether Flicker's own skill is installed. `flicker skill install` sets this.
    pub guide: bool,
    pub hook: bool,
    /// The lint checks that are switched off.
    pub lint_off: Vec<String>,
    /// Whether the lock decides the org's config here, so that only an upgrade changes it.
    pub follows_lock: bool,
    /// Whether the repository has only entries of its own.
    pub has_no_library: bool,
    /// The repository's own entries that may hold what looks like a credential, as `KIND/NAME`.
    pub allow_literal: Vec<String>,
    /// Keys that mean nothing to this release.
    pub unknown: Vec<String>,
}

/// The keys of `flicker.toml` as they are written.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Keys {
    project: Option<String>,
    harnesses: Option<Vec<String>>,
    overlay: bool,
    budget_tokens: Option<u64>,
    guide: bool,
    hook: bool,
    lint_off: Vec<String>,
    follow: Option<String>,
    library: Option<String>,
    allow_literal: Vec<String>,
    /// The harnesses' own switches, and keys that mean nothing to this release.
    #[serde(flatten)]
    others: serde_json::Map<String, Value>,
}

/// A key of `flicker.toml`, and its next value. `None` removes it.
pub(crate) type SettingChange = (&'static str, Option<Value>);

/// `flicker.toml` as it was read.
#[derive(Clone, Debug, Default)]
pub(crate) struct SettingsFile {
    pub(crate) text: String,
    found: Option<Digest>,
}

impl Settings {
    pub fn path() -> RelPath {
        RelPath::fixed("flicker.toml")
    }

    fn read(data: Value, known: &Harnesses) -> Result<Self> {
        let keys: Keys = serde_path_to_error::deserialize(data).map_err(|error| {
            Error::invalid(error.inner()).about(format_args!("`{}`", error.path()))
        })?;
        let mut settings = Self {
            project: keys.project.map(|name| name.parse()).transpose()?,
            harnesses: keys
                .harnesses
                .map(|names| known.select(names))
                .transpose()?
                .map(|chosen| chosen.ids()),
            overlay: keys.overlay,
            budget_tokens: keys.budget_tokens.unwrap_or(DEFAULT_BUDGET_TOKENS),
            guide: keys.guide,
            hook: keys.hook,
            lint_off: keys.lint_off,
            allow_literal: keys.allow_literal,
            ..Self::default()
        };
        match keys.follow.as_deref() {
            None | Some("library") => {}
            Some("lock") => settings.follows_lock = true,
            Some(other) => {
                return Err(Error::invalid(format!(
                    "`follow` must be \"lock\" or \"library\", not {other:?}"
                )));
            }
        }
        match keys.library.as_deref() {
            None => {}
            Some("none") => {
                settings.has_no_library = true;
                settings.follows_lock = false;
                settings.project.get_or_insert(UNNAMED_PROJECT.parse()?);
            }
            Some(other) => {
                return Err(Error::invalid(format!(
                    "`library` can only be \"none\", not {other:?}; flicker.lock names any other"
                )));
            }
        }
        for (key, value) in keys.others {
            let harness = known
                .iter()
                .find(|harness| harness.declaration().skill_index_setting == Some(&key));
            match (harness, value) {
                (None, _) => settings.unknown.push(key),
                (Some(harness), Value::Bool(true)) => {
                    settings.skill_index.push(harness.id().clone())
                }
                (Some(_), Value::Bool(false)) => {}
                (Some(_), _) => {
                    return Err(Error::invalid(format!("`{key}` must be true or false")));
                }
            }
        }
        Ok(settings)
    }
}

impl Workspace {
    pub(crate) fn settings(&self) -> Result<Settings> {
        Ok(self.settings_after(&[])?.0)
    }

    /// The settings as they will be after some changes, and the file that they were read from.
    pub(crate) fn settings_after(
        &self,
        changes: &[SettingChange],
    ) -> Result<(Settings, SettingsFile)> {
        let path = FilePath::from(Settings::path());
        let (bytes, found) = self.read_for_update(&path, limits::TEXT_BYTES)?;

        let file = SettingsFile {
            text: text::decode_with_bom(&path, &bytes)?,
            found,
        };
        let read = self
            .edited_settings(&file, changes)
            .and_then(|text| self.formats.parse(Syntax::Toml, &text));
        match read.and_then(|data| Settings::read(data, &self.harnesses)) {
            Ok(settings) => Ok((settings, file)),
            Err(error) => Err(Error::invalid(error.message)
                .about(&path)
                .hint("fix flicker.toml, then run the command again")),
        }
    }

    /// Binds the folder to a project. Returns whether that changed anything.
    pub(crate) fn bind(&self, project: &Name) -> Result<bool> {
        let _guard = self.tree.lock(Area::Project, true)?;
        let (settings, file) = self.settings_after(&[])?;
        if settings.project.as_ref() == Some(project) {
            return Ok(false);
        }
        let update = self.settings_update(&file, &[("project", Some(project.as_str().into()))])?;
        self.tree.update(update.as_slice())?;
        self.tree.tidy()?;
        Ok(true)
    }

    /// Returns the update that makes these changes and keeps every other byte, or `None` if the
    /// file has them already.
    pub(crate) fn settings_update(
        &self,
        file: &SettingsFile,
        changes: &[SettingChange],
    ) -> Result<Option<Update>> {
        let new = self.edited_settings(file, changes)?;
        if new == file.text {
            return Ok(None);
        }
        self.text_update(&Settings::path().into(), new, file.found)
            .map(Some)
    }

    fn edited_settings(&self, file: &SettingsFile, changes: &[SettingChange]) -> Result<String> {
        let mut text = file.text.clone();
        for (key, value) in self.pending_settings.iter().chain(changes) {
            let key = [(*key).to_owned()];
            let edit = value
                .as_ref()
                .map_or(Edit::Remove(&key), |value| Edit::Set(&key, value));
            text = self
                .formats
                .edit(Syntax::Toml, &text, &[edit], &mut BTreeSet::new())?;
        }
        Ok(text)
    }
}
