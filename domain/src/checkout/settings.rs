//! `flicker.toml`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Area, Checkout, Edit, Update};
use crate::harness::{Harnesses, Place, Syntax};
use crate::model::{Digest, Name, RelPath};
use crate::{Error, Result, limits, text};

/// What skill descriptions may cost before a warning, unless `budget_tokens` says otherwise.
pub const DEFAULT_BUDGET_TOKENS: u64 = 3_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    pub project: Option<Name>,
    pub harnesses: Option<Vec<Name>>,
    pub overlay: bool,
    pub budget_tokens: u64,
    /// The harnesses whose skills the generated document lists.
    pub skill_index: Vec<Name>,
    /// Set by `flicker skill install`.
    pub guide: bool,
    pub hook: bool,
    /// The lint checks that are switched off.
    pub lint_off: Vec<String>,
    /// Keys that mean nothing to this release.
    pub unknown: Vec<String>,
}

/// A key of `flicker.toml`, and its next value. `None` removes it.
pub(super) type SettingChange = (&'static str, Option<Value>);

/// `flicker.toml` as it was read.
#[derive(Clone, Debug, Default)]
pub(super) struct SettingsFile {
    pub(super) text: String,
    found: Option<Digest>,
}

impl Settings {
    pub fn path() -> RelPath {
        RelPath::fixed("flicker.toml")
    }

    fn read(data: Value, known: &Harnesses) -> Result<Self> {
        let mut settings = Self { budget_tokens: DEFAULT_BUDGET_TOKENS, ..Self::default() };
        for (key, value) in data.as_object().into_iter().flatten() {
            let must_be = |what| Error::invalid(format!("`{key}` must be {what}"));
            let switch = || value.as_bool().ok_or_else(|| must_be("true or false"));
            let words = || -> Result<Vec<String>> {
                serde_json::from_value(value.clone()).map_err(|_| must_be("a list of strings"))
            };
            let indexed = known.iter().find(|harness| harness.declaration().skill_index_setting == Some(key));
            match (key.as_str(), indexed) {
                ("project", _) => settings.project = Some(value.as_str().ok_or_else(|| must_be("a string"))?.parse()?),
                ("harnesses", _) => settings.harnesses = Some(known.select(words()?)?.ids()),
                ("overlay", _) => settings.overlay = switch()?,
                ("budget_tokens", _) => {
                    settings.budget_tokens = value.as_u64().ok_or_else(|| must_be("a whole number"))?
                }
                ("guide", _) => settings.guide = switch()?,
                ("hook", _) => settings.hook = switch()?,
                ("lint_off", _) => settings.lint_off = words()?,
                (_, Some(harness)) => settings.skill_index.extend(switch()?.then(|| harness.id().clone())),
                _ => settings.unknown.push(key.clone()),
            }
        }
        Ok(settings)
    }
}

impl Checkout {
    pub fn settings(&self) -> Result<Settings> {
        Ok(self.settings_after(&[])?.0)
    }

    /// The settings as they will be after some changes, and the file that they were read from.
    pub(super) fn settings_after(&self, changes: &[SettingChange]) -> Result<(Settings, SettingsFile)> {
        let place = Place::from(Settings::path());
        let (bytes, found) = self.read_for_update(&place, limits::TEXT_BYTES)?;
        let mark = if bytes.starts_with(text::BOM.as_bytes()) { text::BOM } else { "" };
        let file = SettingsFile { text: format!("{mark}{}", text::decode(&place, &bytes)?), found };
        let read = self.edited_settings(&file, changes).and_then(|text| self.formats.parse(Syntax::Toml, &text));
        match read.and_then(|data| Settings::read(data, &self.harnesses)) {
            Ok(settings) => Ok((settings, file)),
            Err(error) => {
                Err(Error::invalid(error.message).about(&place).hint("mend flicker.toml, then run the command again"))
            }
        }
    }

    /// Binds the folder to a project. Returns whether that changed anything.
    pub fn bind(&self, project: &Name) -> Result<bool> {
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

    /// What makes these changes to the file, unless it has them already. Every other byte stays.
    pub(super) fn settings_update(&self, file: &SettingsFile, changes: &[SettingChange]) -> Result<Option<Update>> {
        let new = self.edited_settings(file, changes)?;
        if new == file.text {
            return Ok(None);
        }
        self.text_update(&Settings::path().into(), new, file.found).map(Some)
    }

    fn edited_settings(&self, file: &SettingsFile, changes: &[SettingChange]) -> Result<String> {
        let mut text = file.text.clone();
        for (key, value) in changes {
            let key = [(*key).to_owned()];
            let edit = value.as_ref().map_or(Edit::Remove(&key), |value| Edit::Set(&key, value));
            text = self.formats.edit(Syntax::Toml, &text, &[edit], &mut BTreeSet::new())?;
        }
        Ok(text)
    }
}
