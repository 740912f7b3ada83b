//! `order.toml`, which says how the repository's own rules are joined.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{in_source, source_folder};
use crate::harness::Syntax;
use crate::model::{Name, RelPath};
use crate::ports::Edit;
use crate::workspace::Workspace;
use crate::{Error, Result, text};

pub(super) fn path() -> RelPath {
    source_folder().join(&RelPath::fixed("order.toml"))
}

#[derive(Clone, Debug, Default, PartialEq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Order {
    rules: Vec<String>,
    /// The rules that the next one follows with no blank line between.
    abuts_next: Vec<String>,
    /// The rules whose line ends and byte-order mark are kept.
    verbatim: Vec<String>,
    #[serde(skip)]
    text: String,
}

impl Order {
    pub(super) fn parse(workspace: &Workspace, bytes: &[u8]) -> Result<Self> {
        let parse = || {
            let text = text::decode("it", bytes)?.into_owned();
            let data = workspace.formats.parse(Syntax::Toml, &text)?;
            let mut order: Self = serde_path_to_error::deserialize(data).map_err(Error::invalid)?;
            // People also write the names of the files.
            for name in &mut order.rules {
                *name = name.trim_end_matches(".md").to_owned();
            }
            Ok(Self { text, ..order })
        };
        parse().map_err(|error| in_source(error, &path()))
    }

    /// Puts the listed rules first, and the others after them by name.
    pub(super) fn sorted(&self, rules: &BTreeSet<Name>) -> Vec<Name> {
        let mut sorted: Vec<Name> = rules.iter().cloned().collect();
        sorted.sort_by_cached_key(|name| {
            self.rules
                .iter()
                .position(|listed| *name == **listed)
                .unwrap_or(usize::MAX)
        });
        sorted
    }

    /// A notice about the listed names that no rule has.
    pub(super) fn unknown_names(&self, rules: &BTreeSet<Name>) -> Option<String> {
        let unknown = text::some_of(
            self.rules
                .iter()
                .filter(|listed| !rules.iter().any(|name| *name == ***listed)),
        );
        (!unknown.is_empty())
            .then(|| format!("{} lists rules that are not there: {unknown}", path()))
    }

    pub(super) fn abuts_next(&self, name: &Name) -> bool {
        self.abuts_next.contains(&name.to_string())
    }

    pub(super) fn is_verbatim(&self, name: &Name) -> bool {
        self.verbatim.contains(&name.to_string())
    }

    pub(super) fn set_layout(&mut self, name: &Name, abuts_next: bool, is_verbatim: bool) {
        for (list, is_listed) in [
            (&mut self.abuts_next, abuts_next),
            (&mut self.verbatim, is_verbatim),
        ] {
            if !is_listed {
                list.retain(|listed| *name != **listed);
            } else if !list.contains(&name.to_string()) {
                list.push(name.to_string());
            }
        }
    }

    /// Lists the rules, unless they are in that order anyway.
    pub(super) fn set_rules(&mut self, rules: &[Name]) {
        let names = rules.iter().cloned().collect();
        if self.sorted(&names) != rules || self.unknown_names(&names).is_some() {
            self.rules = rules.iter().map(Name::to_string).collect();
        }
    }

    /// The text of the file. One with comments is edited, so that they stay.
    pub(super) fn render(&self, workspace: &Workspace) -> Result<String> {
        let has_comments = !workspace
            .formats
            .comments(Syntax::Toml, &self.text)
            .is_empty();
        let mut text = if has_comments {
            self.text.clone()
        } else {
            String::new()
        };
        for (key, names) in [
            ("rules", &self.rules),
            ("abuts_next", &self.abuts_next),
            ("verbatim", &self.verbatim),
        ] {
            if has_comments {
                let (key, value) = ([key.to_owned()], Value::from(names.clone()));
                let edit = if names.is_empty() {
                    Edit::Remove(&key)
                } else {
                    Edit::Set(&key, &value)
                };
                text =
                    workspace
                        .formats
                        .edit(Syntax::Toml, &text, &[edit], &mut BTreeSet::new())?;
            } else if !names.is_empty() {
                // One name on each line merges well.
                let lines = names
                    .iter()
                    .map(|name| format!("    {},\n", Value::from(name.as_str())));
                text += &format!("{key} = [\n{}]\n", text::join(lines, ""));
            }
        }
        Ok(text)
    }
}
