//! `credentials.toml`: for each org, a key, a token and the one server that they belong to.

use std::collections::BTreeMap;
use std::path::PathBuf;

use flicker_domain::checkout::Formats;
use flicker_domain::harness::Syntax;
use flicker_domain::library::Identity;
use flicker_domain::{Error, Result, limits, text};
use serde::{Deserialize, Serialize};

use crate::files::{self, failed};
use crate::{Environment, TextFormats};

/// Where `flicker serve` listens unless it is told otherwise.
pub const DEFAULT_SERVER: &str = "http://127.0.0.1:7457";

const FORMAT: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Credentials {
    format: u32,
    /// `None` is the embedded library.
    pub current: Option<String>,
    pub orgs: BTreeMap<String, Login>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Login {
    pub server: String,
    pub library_id: String,
    pub key: Option<String>,
    pub token: Option<String>,
    /// Allows plain HTTP to a host that is not loopback.
    pub insecure: bool,
}

impl Credentials {
    pub fn load(environment: &Environment) -> Result<Self> {
        let path = path(environment)?;
        if !path.exists() {
            return Ok(Self::default());
        }
        let unreadable = |reason: String| {
            Error::invalid(format!("{}: {reason}", path.display()))
                .hint("mend or delete it, then run `flicker auth login KEY`")
        };
        let bytes = files::read_file(&path, limits::TEXT_BYTES)?;
        let data = TextFormats
            .parse(Syntax::Toml, &text::decode(path.display(), &bytes)?)
            .map_err(|error| unreadable(error.message))?;
        if let Some(format) = data["format"].as_u64().filter(|format| *format > FORMAT.into()) {
            return Err(Error::newer_format(path.display(), format, FORMAT));
        }
        // The parser's own message would quote the value.
        serde_json::from_value(data).map_err(|_| unreadable("a value has the wrong type".into()))
    }

    /// Reads, changes and writes the file, while other processes wait.
    pub fn update<T>(environment: &Environment, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let path = path(environment)?;
        let _lock = files::lock_folder(files::private_folder_of(&path)?, true)?;
        let mut credentials = Self { format: FORMAT, ..Self::load(environment)? };
        let result = change(&mut credentials)?;
        files::write_private(
            &path.canonicalize().unwrap_or(path),
            toml::to_string(&credentials).map_err(failed)?.as_bytes(),
            true,
        )?;
        Ok(result)
    }

    /// Fills the slot of a credential that `login.server` has vouched for.
    pub fn store(&mut self, identity: &Identity, mut login: Login) {
        let org = identity.org.to_string();
        if login.key.is_some() || self.current.is_none() {
            self.current = Some(org.clone());
        }
        // The other slot stays only with the server that it belongs to. The org may have been renamed since.
        let is_same = |old: &Login| old.server == login.server && old.library_id == identity.library_id;
        for (name, old) in self.orgs.extract_if(.., |_, old| is_same(old)).collect::<Vec<_>>() {
            (login.key, login.token) = (login.key.or(old.key), login.token.or(old.token));
            self.current = self.current.take().map(|current| if current == name { org.clone() } else { current });
        }
        self.orgs.insert(org, Login { library_id: identity.library_id.clone(), ..login });
    }

    pub fn current_login(&self) -> Option<&Login> {
        self.orgs.get(self.current.as_ref()?)
    }

    /// The server for a credential that came with none: `FLICKER_SERVER`, the current org's, or the default.
    pub fn default_login(&self, environment: &Environment) -> Login {
        match (environment.variable("FLICKER_SERVER"), self.current_login()) {
            (None, Some(current)) => Login::at(&current.server, current.insecure),
            (server, _) => Login::at(server.unwrap_or(DEFAULT_SERVER), false),
        }
    }
}

impl Login {
    pub fn at(server: &str, insecure: bool) -> Self {
        Self { server: server.trim().trim_end_matches('/').to_owned(), insecure, ..Self::default() }
    }
}

fn path(environment: &Environment) -> Result<PathBuf> {
    Ok(environment.own_folder("XDG_CONFIG_HOME", ".config")?.join("credentials.toml"))
}
