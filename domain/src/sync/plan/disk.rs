//! A snapshot of the files and config keys on disk, which a plan is compared with.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde_json::Value;

use crate::Result;
use crate::harness::FilePath;
use crate::lookup::Lookup;
use crate::model::{Digest, Fingerprint};
use crate::ports::{Node, Seen};
use crate::projection::Destination;

/// A config file as it was read.
#[derive(Clone, Debug)]
pub(crate) struct SeenConfig {
    pub(crate) real: FilePath,
    /// The file's text, or `None` if there is none to read.
    pub(crate) text: Option<String>,
    /// One side of a merge conflict that affects only Flicker's keys. Edits start from this instead
    /// of `text`.
    pub(crate) fixed: Option<String>,
    /// The parsed file, which is null if there is no file. An error says why it cannot be used.
    pub(crate) data: Result<Value, String>,
    /// The items of every list in `data`. Searching a list for each item would take quadratic time.
    pub(super) items: OnceLock<Items>,
}

type Items = BTreeMap<Vec<String>, BTreeMap<Digest, Fingerprint>>;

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

    /// Returns what is at a destination. A config value is reported as a file with its fingerprint.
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
        if let (Some(digest), Ok(data)) = (destination.item, &config.data)
            && let Some(list) = config
                .items
                .get_or_init(|| items_of(data, &[]))
                .get(&destination.key)
        {
            return list.get(&digest).map_or(Node::Missing, |print| Node::File {
                print: *print,
                executable: false,
            });
        }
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

    /// Marks a resolved path as unusable, so that the next plan reports a conflict there.
    pub(crate) fn refuse(&mut self, real: &FilePath, reason: &str) {
        for seen in self.files.values_mut().filter(|seen| seen.real == *real) {
            seen.node = Node::Unusable(reason.into());
        }
        for seen in self.configs.values_mut().filter(|seen| seen.real == *real) {
            seen.data = Err(reason.into());
        }
    }

    /// The digest of the file at a destination, if one is there.
    pub(crate) fn digest(&self, destination: &Destination) -> Option<Digest> {
        self.files.get(&destination.place)?.digest()
    }
}

fn items_of(value: &Value, key: &[String]) -> Items {
    let mut items = Items::new();
    if let Value::Array(list) = value {
        let prints = list.iter().map(Fingerprint::of_value);
        items.insert(
            key.to_vec(),
            prints.map(|print| (print.exact, print)).collect(),
        );
    }
    for (name, inner) in value.as_object().into_iter().flatten() {
        items.extend(items_of(inner, &[key, std::slice::from_ref(name)].concat()));
    }
    items
}

/// Returns the value at a destination in a config file. It fails if a key on the way holds the
/// wrong type.
pub(crate) fn found_value<'a>(
    data: &'a Value,
    destination: &Destination,
) -> Result<Option<&'a Value>, String> {
    let wrong_type = |depth: usize, shape| {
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
            _ => return Err(wrong_type(depth, "a table of keys")),
        }
    }
    match (destination.item, value) {
        (None, _) => Ok(Some(value)),
        (Some(digest), Value::Array(items)) => Ok(items
            .iter()
            .find(|item| Fingerprint::of_value(item).exact == digest)),
        (Some(_), _) => Err(wrong_type(destination.key.len(), "a list")),
    }
}
