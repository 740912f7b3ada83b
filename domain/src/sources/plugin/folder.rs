//! A plugin's folder in a source.

use serde_json::Value;

use crate::formats::json;
use crate::model::RelPath;
use crate::sources::Fetched;
use crate::{Error, Result, limits, text};

/// How deep the folders of commands and subagents are searched.
const MAX_DEPTH: usize = 4;

/// Its methods take paths as a manifest writes them.
#[derive(Clone)]
pub(super) struct Folder<'a> {
    pub(super) fetched: &'a dyn Fetched,
    /// `None` is the source itself.
    pub(super) root: Option<RelPath>,
}

impl Folder<'_> {
    /// The path in the source.
    pub(super) fn locate(&self, path: &str) -> Result<Option<RelPath>> {
        let parts = self.root.iter().map(RelPath::as_str).chain(path.split('/'));
        let joined = text::join(parts.filter(|part| !matches!(*part, "" | ".")), "/");
        if path.starts_with('/') || path.split('/').any(|part| part == "..") {
            return Err(Error::invalid(format!("`{path}` leads out of the plugin")));
        }
        (!joined.is_empty()).then(|| joined.parse()).transpose()
    }

    pub(super) fn is_folder(&self, path: &str) -> bool {
        self.locate(path)
            .is_ok_and(|path| self.fetched.is_folder(path.as_ref()))
    }

    pub(super) fn has(&self, path: &str) -> bool {
        let path = path.trim_end_matches('/');
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.is_folder(path) || self.list(folder).iter().any(|item| item.as_str() == name)
    }

    pub(super) fn list(&self, path: &str) -> Vec<RelPath> {
        self.locate(path)
            .map(|path| self.fetched.list(path.as_ref()))
            .unwrap_or_default()
    }

    pub(super) fn text(&self, path: &str) -> Result<String> {
        let bytes = self
            .fetched
            .file(self.locate(path)?.as_ref(), limits::TEXT_BYTES)?;
        Ok(text::with_lf(&text::decode(path, &bytes)?).into_owned())
    }

    /// The data of a JSON file, if there is such a file.
    pub(super) fn json(&self, path: &str) -> Result<Option<Value>> {
        if !self.has(path) {
            return Ok(None);
        }
        let data = json::read(&self.text(path)?, |top| Ok(top.to_value()));
        data.map(Some).map_err(|error| error.about(path))
    }

    /// The file at `path`, or all files and folders below it.
    pub(super) fn walk(&self, path: &str) -> Vec<String> {
        let mut found = Vec::new();
        self.add_below(
            path.trim_start_matches("./").trim_end_matches('/'),
            MAX_DEPTH,
            &mut found,
        );
        found
    }

    fn add_below(&self, path: &str, depth: usize, found: &mut Vec<String>) {
        found.push(path.to_owned());
        if depth == 0 {
            return;
        }
        for name in self.list(path) {
            if !name.as_str().starts_with('.') && name.as_str() != "node_modules" {
                self.add_below(
                    format!("{path}/{name}").trim_start_matches('/'),
                    depth - 1,
                    found,
                );
            }
        }
    }
}
