//! What `doctor` asks about this machine.

use std::path::PathBuf;

use flicker_domain::checkout::Host;
use flicker_domain::harness::Declaration;
use flicker_domain::model::RelPath;
use serde_json::Value;

use crate::{Environment, tree};

pub struct ThisHost(Environment);

impl ThisHost {
    pub fn new(environment: Environment) -> Self {
        Self(environment)
    }

    /// Resolves `~/` against the home folder, and any other relative path against the project's
    /// root.
    fn path(&self, path: &str) -> Option<PathBuf> {
        match path.strip_prefix("~/") {
            Some(below) => Some(self.0.home().ok()?.join(below)),
            None => Some(self.0.project_root().join(path)),
        }
    }
}

impl Host for ThisHost {
    fn name(&self) -> String {
        rustix::system::uname()
            .nodename()
            .to_string_lossy()
            .into_owned()
    }

    fn has_program(&self, name: &str) -> bool {
        let from_root = if name.contains('/') {
            self.path(name)
        } else {
            None
        };
        self.0
            .program(
                from_root
                    .as_ref()
                    .and_then(|path| path.to_str())
                    .unwrap_or(name),
            )
            .is_some()
    }

    fn has_variable(&self, name: &str) -> bool {
        self.0.variable(name).is_some()
    }

    fn has_file(&self, path: &str) -> bool {
        self.path(path).is_some_and(|path| path.exists())
    }

    fn project_files(&self) -> Vec<RelPath> {
        tree::project_files(self.0.project_root())
    }

    fn installed_version(&self, harness: &Declaration) -> Option<String> {
        let program = self.0.program(harness.program)?.canonicalize().ok()?;
        let manifests = program
            .ancestors()
            .filter_map(|folder| std::fs::read(folder.join("package.json")).ok());
        let own = manifests
            .filter_map(|bytes| serde_json::from_slice::<Value>(&bytes).ok())
            .find(|manifest| manifest["name"] == harness.package);
        Some(own?["version"].as_str()?.to_owned())
    }
}
