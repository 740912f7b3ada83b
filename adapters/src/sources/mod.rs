//! Folders, git repositories and npm packages, fetched with the user's own tools.

pub(crate) mod child;
mod folder;
pub(crate) mod git;
mod npm;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use flicker_domain::harness::{Harnesses, PluginFormat};
use flicker_domain::sources::{Address, Fetched, Sources};
use flicker_domain::{Error, Result};

use crate::files::{Failure, private_scratch};
use crate::{Environment, Progress};
use child::Runner;
use folder::Unpacked;

pub struct Fetcher {
    environment: Environment,
    progress: Option<Progress>,
    stop: Arc<AtomicBool>,
    plugin_formats: Vec<PluginFormat>,
}

impl Fetcher {
    pub fn new(environment: Environment, progress: Option<Progress>) -> Self {
        Self {
            environment,
            progress,
            stop: Arc::default(),
            plugin_formats: Vec::new(),
        }
    }

    /// Once the flag is set, a fetch ends its programs, removes its files and fails.
    #[must_use]
    pub fn stopping_at(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Lets it read the plugins of these harnesses.
    #[must_use]
    pub fn with_plugins_of(self, harnesses: &Harnesses) -> Self {
        let plugin_formats = harnesses
            .iter()
            .filter_map(|harness| harness.plugin_format())
            .collect();
        Self {
            plugin_formats,
            ..self
        }
    }

    /// Parses an address that the user typed. Its meaning can depend on whether such a path exists.
    #[doc(hidden)]
    pub fn address(&self, typed: &str) -> Address {
        Address::parse(typed, |path| {
            self.environment
                .folder()
                .join(path)
                .symlink_metadata()
                .is_ok()
        })
    }

    fn local(&self, typed: &str) -> Result<Unpacked> {
        let path = self.environment.folder().join(typed);
        // Standard input and pipes have no canonical path.
        if typed == "-" {
            return Ok(Unpacked::local(typed.into()));
        }
        if path
            .metadata()
            .is_ok_and(|found| !found.is_dir() && !found.is_file())
        {
            return Ok(Unpacked::local(path));
        }
        Ok(Unpacked::local(
            path.canonicalize().cannot("read", Path::new(typed))?,
        ))
    }
}

impl Sources for Fetcher {
    fn plugin_formats(&self) -> &[PluginFormat] {
        &self.plugin_formats
    }

    fn open(&self, address: &str) -> Result<Box<dyn Fetched>> {
        let announce = |what: &str| {
            if let Some(progress) = &self.progress {
                progress(&format!("Fetching {what}"), 0);
            }
        };
        let runner = || Runner::new(&self.environment, &self.stop);
        Ok(Box::new(match self.address(address) {
            Address::Path(path) if path.is_empty() => {
                return Err(Error::usage("the source is empty"));
            }
            Address::Path(path) => self.local(&path)?,
            Address::Git(url) => {
                announce(&git::without_credentials(&url));
                git::fetch(&url, &runner()?, private_scratch()?)?
            }
            Address::Package { package, registry } => {
                announce(&format!("npm:{package}"));
                npm::fetch(
                    &package,
                    registry.as_deref(),
                    &runner()?,
                    private_scratch()?,
                )?
            }
            Address::Tarball(path) => {
                npm::open(&self.environment.folder().join(path), private_scratch()?)?
            }
            other => {
                return Err(Error::usage(format!(
                    "{other} is not a source that can be fetched"
                )));
            }
        }))
    }
}
