//! Parsing the address of a source. The code that fetches a source and the checks on local sources
//! share this parser, so they cannot disagree.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Address {
    Path(String),
    /// A URL or a path, with any `#REF`.
    Git(String),
    /// `NAME` or `NAME@VERSION`. Without a registry, it comes from the one that npm is set up with.
    Package {
        package: String,
        registry: Option<String>,
    },
    /// An npm package that is a file.
    Tarball(String),
}

impl Address {
    /// Reads an address as a person types it. `exists` says whether there is something at a path.
    pub fn parse(address: &str, exists: impl Fn(&str) -> bool) -> Self {
        let is_word = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        let (name, reference) = address.split_at(address.find('#').unwrap_or(address.len()));
        match (address.split_once(':'), name.split_once('/')) {
            (Some(("path", path)), _) => Self::Path(path.into()),
            (Some(("npm", package)), _) => Self::of_npm(package),
            (Some((scheme, _)), _) if scheme.starts_with("git+") => {
                Self::Git(address.trim_start_matches("git+").into())
            }
            _ if exists(address) => Self::Path(address.into()),
            (Some((scheme, rest)), _) if scheme.contains('@') || rest.starts_with("//") => {
                Self::Git(address.into())
            }
            // `OWNER/REPO` means GitHub, unless a folder named `OWNER` exists. Then it is more
            // likely a mistyped path.
            (None, Some((owner, repository)))
                if is_word(owner) && is_word(repository) && !exists(owner) =>
            {
                Self::Git(format!(
                    "https://github.com/{owner}/{}.git{reference}",
                    repository.trim_end_matches(".git")
                ))
            }
            _ => Self::Path(address.into()),
        }
    }

    /// Reads an address that the library holds. It must mean the same in every folder.
    pub(crate) fn recorded(address: &str) -> Self {
        Self::parse(address, |_| false)
    }

    fn of_npm(package: &str) -> Self {
        match package.split_once("?registry=") {
            Some((package, registry)) => Self::Package {
                package: package.into(),
                registry: Some(registry.into()),
            },
            None if package.ends_with(".tgz") || package.ends_with(".tar.gz") => {
                Self::Tarball(package.trim_start_matches("file:").into())
            }
            None => Self::Package {
                package: package.into(),
                registry: None,
            },
        }
    }

    /// Whether it may be a path, a repository or a package on the machine that reads it.
    pub(crate) fn is_on_this_machine(&self) -> bool {
        match self {
            Self::Path(_) | Self::Tarball(_) => true,
            Self::Package { .. } => false,
            Self::Git(url) => match url.split('#').next().unwrap_or_default().split_once(':') {
                Some((scheme, rest)) if rest.starts_with("//") => {
                    !["http", "https", "ssh", "git"].contains(&scheme)
                }
                Some((host, _)) => {
                    host.is_empty() || host.contains('/') || host.eq_ignore_ascii_case("file")
                }
                None => true,
            },
        }
    }
}

/// A spelling that parses to the same address in any folder.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "path:{path}"),
            Self::Git(url) => write!(f, "git+{url}"),
            Self::Package {
                package,
                registry: Some(registry),
            } => write!(f, "npm:{package}?registry={registry}"),
            Self::Package {
                package: name,
                registry: None,
            }
            | Self::Tarball(name) => write!(f, "npm:{name}"),
        }
    }
}

#[test]
fn every_spelling_of_something_local_is_on_this_machine() {
    let local = [
        "path:/a",
        "/a",
        "a",
        "file:///a",
        "FILE:///a",
        "git+file:///a",
        "git+git+file:///a",
        "git+/a:b",
        "git+/a#b:c",
        "git+file:/a",
        "npm:a.tgz",
        "npm:a/b.tar.gz",
        "npm:file:a.tgz",
        "other:a",
    ];
    let elsewhere = [
        "git+https://host/a",
        "git+ssh://host/a",
        "git+git@host:a.git",
        "owner/repo",
        "npm:@a/b@1",
    ];
    for address in local.iter().chain(&elsewhere) {
        let parsed = Address::recorded(address);
        assert_eq!(
            parsed.is_on_this_machine(),
            local.contains(address),
            "{address}"
        );
        assert_eq!(
            Address::parse(&parsed.to_string(), |_| true),
            parsed,
            "{address}"
        );
    }
}
