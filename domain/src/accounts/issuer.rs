//! The address of an OpenID Connect issuer.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

use crate::{Error, Result, text};

/// An HTTPS URL or, on loopback, an HTTP one. A slash at its end is dropped, since people and
/// providers both differ on it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Issuer {
    text: String,
    is_on_loopback: bool,
}

impl Issuer {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    #[doc(hidden)]
    pub fn is_on_loopback(&self) -> bool {
        self.is_on_loopback
    }

    /// Whether a server may call an endpoint that this issuer names. Only an issuer on this machine
    /// may name one on this machine.
    #[doc(hidden)]
    pub fn may_name(&self, endpoint: &Url) -> bool {
        if is_loopback(endpoint) {
            self.is_on_loopback && matches!(endpoint.scheme(), "http" | "https")
        } else {
            endpoint.scheme() == "https"
        }
    }
}

impl FromStr for Issuer {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let invalid = |why: &str| Error::invalid(format!("{:?} {why}", text::excerpt(typed, 100)));
        let url = Url::parse(typed.trim()).map_err(|_| invalid("is not a URL"))?;
        let is_on_loopback = is_loopback(&url);
        if url.scheme() != "https" && !(url.scheme() == "http" && is_on_loopback) {
            return Err(invalid("must use https, unless it is on loopback"));
        }
        if url.password().is_some() || !url.username().is_empty() {
            return Err(Error::invalid("an issuer's URL has no user or password"));
        }
        if url.query().is_some() || url.fragment().is_some() {
            return Err(invalid("has a query or a fragment, which no issuer has"));
        }
        if url.path().contains("/.well-known/") {
            return Err(invalid(
                "is not the issuer: leave out the part from /.well-known",
            ));
        }
        Ok(Self {
            text: url.as_str().trim_end_matches('/').to_owned(),
            is_on_loopback,
        })
    }
}

impl fmt::Display for Issuer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Whether a credential may go there over plain HTTP.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::Issuer;

    #[test]
    fn plain_http_is_only_for_loopback() {
        for typed in [
            "http://id.example",
            "http://localhost.example",
            "ftp://localhost",
            "id",
        ] {
            assert!(typed.parse::<Issuer>().is_err(), "{typed}");
        }
        let remote: Issuer = " https://ID.example/ ".parse().unwrap();
        let local: Issuer = "http://127.0.0.1:9".parse().unwrap();
        assert_eq!(remote.as_str(), "https://id.example");
        for (issuer, endpoint, is_allowed) in [
            (&remote, "https://keys.example/jwks", true),
            (&remote, "http://id.example/jwks", false),
            (&remote, "https://localhost/jwks", false),
            (&local, "http://127.0.0.1:9/jwks", true),
            (&local, "http://keys.example/jwks", false),
        ] {
            assert_eq!(issuer.may_name(&endpoint.parse().unwrap()), is_allowed);
        }
    }
}
