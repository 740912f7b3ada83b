//! How a server is set up.

use std::path::PathBuf;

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
        }
    }
}
