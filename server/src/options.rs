//! How a server is set up.

use std::path::PathBuf;

use flicker_domain::accounts::Issuer;
use openidconnect::ClientSecret;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    pub tls: Option<Tls>,
    /// The address that people use, when it is not the one in their requests.
    pub public_url: Option<String>,
    /// Requests a second for each credential. 0 is no limit.
    pub rate_limit: u32,
    /// Serves the web pages, and no API.
    pub pages_only: bool,
    pub single_sign_on: Option<SingleSignOn>,
}

/// The OpenID Connect provider that people sign in with, and this server's client there.
#[derive(Clone, Debug)]
pub struct SingleSignOn {
    pub(crate) issuer: Issuer,
    pub(crate) client_id: String,
    pub(crate) client_secret: ClientSecret,
}

impl SingleSignOn {
    pub fn new(issuer: Issuer, client_id: String, client_secret: String) -> Self {
        Self {
            issuer,
            client_id,
            client_secret: ClientSecret::new(client_secret),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Tls {
    pub(crate) certificate: PathBuf,
    pub(crate) key: PathBuf,
}

impl Tls {
    pub fn from_pem_files(certificate: PathBuf, key: PathBuf) -> Self {
        Self { certificate, key }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tls: None,
            public_url: None,
            rate_limit: 20_000,
            pages_only: false,
            single_sign_on: None,
        }
    }
}
