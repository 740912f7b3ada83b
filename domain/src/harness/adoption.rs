//! What an import asks a projector about the config that a repository already has.

use serde_json::Value;

use super::ConfigFile;
use super::dialect::lists;
use crate::formats::mcp::{Object, TOOL_LIMITS};
use crate::formats::permission::Action;
use crate::model::{EntryKey, EntryKind, File};

/// A skill, server or subagent that the harness loads, and that is about to become an entry.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Adoption<'a> {
    pub key: &'a EntryKey,
    /// The name that the harness shows for it.
    pub shown_name: &'a str,
    pub files: &'a [File],
    /// The keys of a server or a subagent that only this harness knows.
    pub extras: &'a Object,
    /// The data of a config file, or null.
    pub config: &'a dyn Fn(&ConfigFile) -> Value,
}

/// Config that a harness loads and that Flicker has no kind of entry for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OtherConfig {
    /// A file or a folder of the project.
    pub path: &'static str,
    /// What it holds, in the plural, such as `slash commands`.
    pub holds: &'static str,
}

/// A rule in a harness's own config, which an import can put in a permission.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FoundRule {
    pub action: Action,
    /// The rule, in the syntax of a permission.
    pub text: String,
    /// The key of the list that has this text as an item. Without one, the rule is copied and the
    /// harness's own stays.
    pub list: Option<&'static [&'static str]>,
}

impl FoundRule {
    pub fn new(action: Action, text: impl Into<String>) -> Self {
        Self {
            action,
            text: text.into(),
            list: None,
        }
    }
}

impl OtherConfig {
    pub const fn new(path: &'static str, holds: &'static str) -> Self {
        Self { path, holds }
    }
}

impl Adoption<'_> {
    /// Describes the limit that the first of these keys sets, if the extras have any of them.
    pub fn limiting_extra(&self, keys: &[&str]) -> Option<String> {
        keys.iter()
            .find(|key| self.extras.contains_key(**key))
            .map(|key| format!("its `{key}` limits it"))
    }

    /// Describes the limit that a config sets with `mcp.allowed`, `mcp.excluded` or
    /// `skills.disabled`, each of which is a list of names.
    #[doc(hidden)]
    pub fn listed_limit(&self, config: &ConfigFile) -> Option<String> {
        let (settings, name) = ((self.config)(config), self.shown_name);
        let allowed = &settings["mcp"]["allowed"];
        let key = match self.key.entry_kind() {
            EntryKind::MCP if lists(&settings["mcp"]["excluded"], name) => "mcp.excluded",
            EntryKind::MCP if allowed.is_array() && !lists(allowed, name) => "mcp.allowed",
            EntryKind::SKILL if lists(&settings["skills"]["disabled"], name) => "skills.disabled",
            _ => return None,
        };
        Some(format!(
            "`{key}` in {} limits it",
            config.address.in_project()?
        ))
    }

    /// Like [`Self::limiting_extra`], for the keys that restrict a server's tools.
    pub fn tool_limit(&self) -> Option<String> {
        self.limiting_extra(TOOL_LIMITS)
    }
}
