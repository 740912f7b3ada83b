//! `credentials.toml`: for each org, a key, a token and the one server that they belong to.

use std::collections::BTreeMap;
use std::path::PathBuf;

use flicker_domain::accounts::LOCAL;
use flicker_domain::checkout::Formats;
use flicker_domain::harness::Syntax;
use flicker_domain::library::Identity;
use flicker_domain::model::Owner;
use flicker_domain::{Error, Result, limits, text};
use serde::{Deserialize, Serialize};

use crate::{Environment, TextFormats, files};

/// Where `flicker serve` listens unless it is told otherwise.
pub const DEFAULT_SERVER: &str = "http://127.0.0.1:7457";

const FORMAT: u32 = 1;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Credentials {
    format: u32,
    pub(crate) current: Option<String>,
    pub(crate) orgs: BTreeMap<String, Login>,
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
    /// The org to ask for, when `key` is a CI job's token.
    #[serde(skip)]
    pub(crate) org: Option<String>,
}

impl Credentials {
    pub fn load(environment: &Environment) -> Result<Self> {
        let path = path(environment)?;
        if !path.exists() {
            return Ok(Self::default());
        }
        let unreadable = |reason: String| {
            Error::invalid(format!("{}: {reason}", path.display()))
                .hint("fix or delete it, then run `flicker auth login KEY`")
        };
        let bytes = files::read_file(&path, limits::TEXT_BYTES)?;
        let data = TextFormats
            .parse(Syntax::Toml, &text::decode(path.display(), &bytes)?)
            .map_err(|error| unreadable(error.message))?;
        if let Some(format) = data["format"]
            .as_u64()
            .filter(|format| *format > FORMAT.into())
        {
            return Err(Error::newer_format(path.display(), format, FORMAT));
        }
        // The parser's own message would quote the value.
        serde_json::from_value(data).map_err(|_| unreadable("a value has the wrong type".into()))
    }

    /// Reads, changes and writes the file, while other processes wait.
    pub fn update<T>(
        environment: &Environment,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let path = path(environment)?;
        let _lock = files::lock_folder(files::private_folder_of(&path)?, true)?;
        let mut credentials = Self {
            format: FORMAT,
            ..Self::load(environment)?
        };
        let result = change(&mut credentials)?;
        files::write_private(
            &path.canonicalize().unwrap_or(path),
            toml::to_string(&credentials)
                .map_err(Error::failed)?
                .as_bytes(),
            true,
        )?;
        Ok(result)
    }

    /// Stores a key or a token that `login.server` has accepted. If that displaces the credentials
    /// of another server's org of the same name, they are kept, since a secret is shown only once.
    /// Returns the name that they are kept under.
    pub fn store(&mut self, identity: &Identity, mut login: Login) -> Option<String> {
        let org = identity.org.to_string();
        if login.key.is_some() || self.current.is_none() {
            self.current = Some(org.clone());
        }
        // A stored key or token is carried over only for the same server and library. The org may
        // have been renamed since.
        let is_same =
            |old: &Login| old.server == login.server && old.library_id == identity.library_id;
        for (name, old) in self
            .orgs
            .extract_if(.., |_, old| is_same(old))
            .collect::<Vec<_>>()
        {
            login.key = login.key.or(old.key);
            login.token = login.token.or(old.token);
            if self.current.as_ref() == Some(&name) {
                self.current = Some(org.clone());
            }
        }
        let login = Login {
            library_id: identity.library_id.clone(),
            ..login
        };
        let is_in_new_login = |secret: &String| {
            [&login.key, &login.token]
                .iter()
                .any(|own| own.as_ref() == Some(secret))
        };
        let old = self
            .orgs
            .insert(org.clone(), login.clone())
            .filter(|old| !old.key.iter().chain(&old.token).all(is_in_new_login))?;
        let name = (1..)
            .map(|number| format!("{org}@old{number}"))
            .find(|name| !self.orgs.contains_key(name))?;
        self.orgs.insert(name.clone(), old);
        Some(name)
    }

    /// Makes an org current. `local` is the embedded library.
    pub fn select(&mut self, org: &str) -> Result<()> {
        if org != LOCAL {
            self.login(org)?;
        }
        self.current = (org != LOCAL).then(|| org.to_owned());
        Ok(())
    }

    /// Forgets an org's credentials or, for [`Owner::Personal`], its token alone. Returns whether
    /// it had any.
    pub fn forget(&mut self, org: &str, owner: Owner) -> bool {
        if let Some(login) = self
            .orgs
            .get_mut(org)
            .filter(|login| owner == Owner::Personal && login.key.is_some())
        {
            return login.token.take().is_some();
        }
        self.current.take_if(|current| current == org);
        self.orgs.remove(org).is_some()
    }

    /// Returns the current org's name, or `None` for the embedded library.
    pub fn current(&self) -> Option<&str> {
        self.current.as_deref()
    }

    pub fn orgs(&self) -> &BTreeMap<String, Login> {
        &self.orgs
    }

    pub(crate) fn login(&self, org: &str) -> Result<&Login> {
        self.orgs.get(org).ok_or_else(|| {
            Error::unauthenticated(format!(
                "this machine has no credential for the org `{org}`"
            ))
            .hint(
                "run `flicker auth login KEY` or `flicker auth user TOKEN`, or `flicker auth \
                 list` to see what it has",
            )
        })
    }

    pub(crate) fn current_login(&self) -> Option<&Login> {
        self.orgs.get(self.current.as_ref()?)
    }

    /// The server for a credential that came with none: `FLICKER_SERVER`, the current org's, or the
    /// default.
    pub fn default_login(&self, environment: &Environment) -> Login {
        match (environment.variable("FLICKER_SERVER"), self.current_login()) {
            (None, Some(current)) => Login::at(&current.server, current.insecure),
            (server, _) => Login::at(server.unwrap_or(DEFAULT_SERVER), false),
        }
    }
}

impl Login {
    pub fn at(server: &str, insecure: bool) -> Self {
        Self {
            server: server.trim().trim_end_matches('/').to_owned(),
            insecure,
            ..Self::default()
        }
    }
}

pub(crate) fn path(environment: &Environment) -> Result<PathBuf> {
    Ok(environment
        .own_folder("XDG_CONFIG_HOME", ".config")?
        .join("credentials.toml"))
}
