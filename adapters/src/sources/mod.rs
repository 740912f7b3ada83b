//! Folders, git repositories and npm packages, fetched with the user's own tools.

mod folder;
mod git;
mod npm;

use std::path::Path;

use flicker_domain::sources::{Fetched, Sources};
use flicker_domain::{Error, Result};

use crate::files::{Failure, private_scratch};
use crate::{Environment, Progress};
use folder::Unpacked;

pub struct Fetcher {
    environment: Environment,
    progress: Option<Progress>,
}

enum Address<'a> {
    Path(&'a str),
    Git(String),
    Npm(&'a str),
}

impl Fetcher {
    pub fn new(environment: Environment, progress: Option<Progress>) -> Self {
        Self { environment, progress }
    }

    fn read_address<'a>(&self, address: &'a str) -> Address<'a> {
        let exists = |path: &str| self.environment.folder().join(path).symlink_metadata().is_ok();
        let is_word = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        let (name, reference) = address.split_at(address.find('#').unwrap_or(address.len()));
        match (address.split_once(':'), name.split_once('/')) {
            (Some(("path", path)), _) => Address::Path(path),
            (Some(("npm", package)), _) => Address::Npm(package),
            _ if exists(address) => Address::Path(address),
            (Some((scheme, rest)), _)
                if scheme.starts_with("git+") || scheme.contains('@') || rest.starts_with("//") =>
            {
                Address::Git(address.trim_start_matches("git+").to_owned())
            }
            // Beside a folder of the owner's name, it is more likely a mistyped path.
            (None, Some((owner, repository))) if is_word(owner) && is_word(repository) && !exists(owner) => {
                Address::Git(format!(
                    "https://github.com/{owner}/{}.git{reference}",
                    repository.trim_end_matches(".git")
                ))
            }
            _ => Address::Path(address),
        }
    }

    fn local(&self, typed: &str) -> Result<Unpacked> {
        let path = self.environment.folder().join(typed);
        // Standard input and pipes have no path to come back to.
        if typed == "-" || path.metadata().is_ok_and(|found| !found.is_dir() && !found.is_file()) {
            return Ok(Unpacked::local(if typed == "-" { typed.into() } else { path }));
        }
        Ok(Unpacked::local(path.canonicalize().cannot("read", Path::new(typed))?))
    }
}

impl Sources for Fetcher {
    fn open(&self, address: &str) -> Result<Box<dyn Fetched>> {
        let announce = |what: &str| self.progress.iter().for_each(|progress| progress(&format!("Fetching {what}"), 0));
        Ok(Box::new(match self.read_address(address) {
            Address::Path("") => return Err(Error::usage("the source is empty")),
            Address::Path(path) => self.local(path)?,
            Address::Git(url) => {
                announce(&git::without_credentials(&url));
                git::fetch(&url, private_scratch()?)?
            }
            Address::Npm(package) => {
                announce(address);
                npm::fetch(package, self.environment.folder(), private_scratch()?)?
            }
        }))
    }
}
