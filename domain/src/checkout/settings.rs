//! `flicker.toml`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Area, Checkout, Edit};
use crate::harness::{Harnesses, Place, Syntax};
use crate::model::{Name, RelPath};
use crate::{Error, Result, limits};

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
        let place = Place::from(Settings::path());
        let text = self.read_text(&place, limits::TEXT_BYTES)?.unwrap_or_default();
        let read = self.formats.parse(Syntax::Toml, &text).and_then(|data| Settings::read(data, &self.harnesses));
        read.map_err(|error| {
            Error::invalid(error.message).about(&place).hint("mend flicker.toml, then run the command again")
        })
    }

    /// Binds the folder to a project. Returns whether that changed anything.
    pub fn bind(&self, project: &Name) -> Result<bool> {
        let _guard = self.tree.lock(Area::Project, true)?;
        let changed = self.settings()?.project.as_ref() != Some(project);
        if changed {
            self.change_settings(&[("project", Some(project.as_str().into()))])?;
            self.tree.tidy()?;
        }
        Ok(changed)
    }

    /// Sets or removes keys, and keeps every other byte of the file.
    pub(super) fn change_settings(&self, changes: &[(&str, Option<Value>)]) -> Result<()> {
        let place = Place::from(Settings::path());
        let bytes = self.tree.read(&place, limits::TEXT_BYTES)?.unwrap_or_default();
        let old = std::str::from_utf8(&bytes).map(Into::into).or_else(|_| crate::text::decode(&place, &bytes))?;
        let keys: Vec<[String; 1]> = changes.iter().map(|(key, _)| [(*key).to_owned()]).collect();
        let edit = |(key, (_, value))| -> Edit<'_> {
            Option::as_ref(value).map_or(Edit::Remove(key), |value| Edit::Set(key, value))
        };
        let pairs = keys.iter().map(|key| &key[..]).zip(changes.iter().map(|(key, value)| (key, value)));
        let edits: Vec<Edit<'_>> = pairs.map(edit).collect();
        let new = self.formats.edit(Syntax::Toml, &old, &edits, &mut BTreeSet::new())?;
        match new {
            _ if new == old => Ok(()),
            _ if new.is_empty() => self.tree.remove(&[&self.tree.resolve(&place)?]),
            _ => self.write_text(&place, new),
        }
    }
}
