//! The third state: what is on disk.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::Result;
use crate::harness::FilePath;
use crate::lookup::Lookup;
use crate::model::Fingerprint;
use crate::ports::{Node, Seen};
use crate::projection::Destination;

#[derive(Clone, Debug)]
pub(crate) struct SeenConfig {
    pub(crate) real: FilePath,
    /// As it is on disk.
    pub(crate) text: Option<String>,
    /// What edits start from, when that is not `text`: one side of a merge conflict among our keys.
    pub(crate) fixed: Option<String>,
    /// Null if there is no file. An error says why it cannot be used.
    pub(crate) data: Result<Value, String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Disk {
    pub(crate) files: Lookup<FilePath, Seen>,
    pub(crate) configs: BTreeMap<FilePath, SeenConfig>,
}

impl Disk {
    /// Where a destination's links lead.
    pub(crate) fn real<'a>(&'a self, destination: &'a Destination) -> &'a FilePath {
        let real = if destination.is_file() {
            self.files.get(&destination.place).map(|seen| &seen.real)
        } else {
            self.configs.get(&destination.place).map(|seen| &seen.real)
        };
        real.unwrap_or(&destination.place)
    }

    pub(crate) fn node(&self, destination: &Destination) -> Node {
        if destination.is_file() {
            return self
                .files
                .get(&destination.place)
                .map_or(Node::Missing, |seen| seen.node.clone());
        }
        let Some(config) = self.configs.get(&destination.place) else {
            return Node::Missing;
        };
        match config
            .data
            .as_ref()
            .map_err(String::clone)
            .and_then(|data| found_value(data, destination))
        {
            Ok(Some(value)) => Node::File {
                print: Fingerprint::of_value(value),
                executable: false,
            },
            Ok(None) => Node::Missing,
            Err(reason) => Node::Unusable(reason),
        }
    }

    /// The value that a config file has at a destination.
    pub(crate) fn value_at(&self, destination: &Destination) -> Option<&Value> {
        found_value(
            self.configs.get(&destination.place)?.data.as_ref().ok()?,
            destination,
        )
        .ok()?
    }

    /// Marks a real place as one that no step may touch.
    pub(crate) fn refuse(&mut self, real: &FilePath, reason: &str) {
        for seen in self.files.values_mut().filter(|seen| seen.real == *real) {
            seen.node = Node::Unusable(reason.into());
        }
        for seen in self.configs.values_mut().filter(|seen| seen.real == *real) {
            seen.data = Err(reason.into());
        }
    }
}

/// The value at a destination of a config file, or why the file has no room for one.
pub(crate) fn found_value<'a>(
    data: &'a Value,
    destination: &Destination,
) -> Result<Option<&'a Value>, String> {
    let misfit = |depth: usize, shape| {
        format!(
            "`{}` in {} is not {shape}",
            destination.key[..depth].join("."),
            destination.place
        )
    };
    let mut value = data;
    for (depth, part) in destination.key.iter().enumerate() {
        match value {
            Value::Object(object) if object.contains_key(part) => value = &object[part],
            Value::Object(_) => return Ok(None),
            Value::Null if depth == 0 => return Ok(None),
            _ => return Err(misfit(depth, "a table of keys")),
        }
    }
    match (destination.item, value) {
        (None, _) => Ok(Some(value)),
        (Some(digest), Value::Array(items)) => Ok(items
            .iter()
            .find(|item| Fingerprint::of_value(item).exact == digest)),
        (Some(_), _) => Err(misfit(destination.key.len(), "a list")),
    }
}
