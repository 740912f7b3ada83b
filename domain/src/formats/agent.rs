//! A subagent: Markdown whose frontmatter says when to delegate to it, and whose body is its
//! prompt.

use super::frontmatter;
use super::frontmatter::Document;
use crate::model::Name;
use crate::{Error, NextStep, Result};

/// A subagent's definition, in no harness's dialect.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Agent {
    pub description: String,
    pub prompt: String,
    /// The only tools that it may use. `None` is all of them.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    /// The whole file, for the fields that only some harnesses know.
    pub document: Document,
}

impl Agent {
    pub fn parse(source: &str) -> Result<Self> {
        let document = Document::parse(source)?;
        let description = document.text("description").ok_or_else(|| {
            Error::invalid("the agent has no description")
                .hint("add `description: …` to its frontmatter, saying when to delegate to it")
        })?;
        if document.body().trim().is_empty() {
            return Err(Error::invalid("the agent has no prompt")
                .hint("write its instructions below the frontmatter"));
        }
        if document.get("tools").is_some_and(|tools| tools.is_object())
            || document.get("permission").is_some()
        {
            return Err(
                Error::invalid("the agent limits its tools in one harness's own dialect").remedy(
                    NextStep::ImportAll
                        .lead("write them as a list, as in `tools: Read, Grep`, or "),
                ),
            );
        }
        Ok(Self {
            description: description.to_owned(),
            prompt: document.body().trim_start_matches(['\r', '\n']).to_owned(),
            tools: document.get("tools").map(frontmatter::list),
            disallowed_tools: document
                .get("disallowedTools")
                .map(frontmatter::list)
                .unwrap_or_default(),
            document,
        })
    }

    /// The name that harnesses show for the entry `name`. It may have capitals and spaces that an
    /// entry's cannot.
    pub fn shown_name<'a>(&'a self, name: &'a Name) -> &'a str {
        declared_name(&self.document, name).unwrap_or(name.as_str())
    }

    /// The extra fields for one harness, from `harness: {ID: {…}}`.
    pub fn extras(&self, harness: &str) -> super::mcp::Object {
        self.document
            .get("harness")
            .and_then(|all| all[harness].as_object())
            .cloned()
            .unwrap_or_default()
    }

    /// The fields, other than the tool lists, that restrict what the agent may do.
    pub(crate) fn other_limits(&self) -> Vec<&'static str> {
        let permissive = ["default", "acceptEdits", "bypassPermissions"];
        let has_restrictive_mode = self
            .document
            .text("permissionMode")
            .is_some_and(|mode| !permissive.contains(&mode));
        let mut limits = Vec::new();
        if has_restrictive_mode {
            limits.push("permissionMode");
        }
        if self.document.get("hooks").is_some() {
            limits.push("hooks");
        }
        limits
    }
}

const TOOL_LISTS: [&str; 2] = ["tools", "disallowedTools"];

/// Fails if a typing error hides a limit, since the repaired agent would be free of it.
pub(crate) fn refuse_hidden_limits(document: &Document) -> Result<()> {
    for key in TOOL_LISTS.into_iter().chain(["permissionMode"]) {
        if let Some(line) = document.mistyped_line_of(key)
            && document.get(key).is_none()
        {
            return Err(Error::invalid(format!(
                "`{key}` on line {line} is not read as a field, so it would not limit the agent"
            ))
            .hint(format!(
                "start the line with `{key}: `, with a space after the colon and none in front"
            )));
        }
    }
    Ok(())
}

/// A message for each key that looks like a limit on tools, and that no harness reads as one.
pub(crate) fn misspelled_limits(document: &Document) -> Vec<String> {
    let is_misspelled = |key: &&str| {
        let plain = key.to_lowercase().replace(['-', '_'], "");
        !TOOL_LISTS.contains(key)
            && ["tool", "tools", "allowedtools", "disallowedtools"].contains(&plain.as_str())
    };
    document
        .keys()
        .filter(is_misspelled)
        .map(|key| {
            format!("`{key}` does not limit an agent's tools; write `tools` or `disallowedTools`")
        })
        .collect()
}

/// The frontmatter's name, if it is the entry's or has the entry's as its slug.
pub(crate) fn declared_name<'a>(document: &'a Document, name: &Name) -> Option<&'a str> {
    document
        .text("name")
        .filter(|declared| *name == **declared || Name::slug(declared).as_ref() == Some(name))
}
