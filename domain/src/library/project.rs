//! Projects, with their groups and their repositories.

use crate::model::{Name, RelPath};
use crate::{Error, Result, limits, text};

const SCHEMES: &[&str] = &["https", "http", "ssh", "git+ssh", "git", "file"];

/// A project, with what the org knows of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Project {
    pub name: Name,
    /// Sorted by name.
    pub groups: Vec<Name>,
    /// Where git finds its repository.
    pub remote: Option<String>,
    /// Its folder in that repository, unless that is the top.
    pub path: Option<RelPath>,
    /// The names that it had before it was renamed. They still lead to it.
    pub former_names: Vec<Name>,
}

/// A change to a project's settings. The project is created if need be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetProject {
    pub name: Name,
    pub add_groups: Vec<Name>,
    pub remove_groups: Vec<Name>,
    /// `None` keeps the remote, and an empty text removes it.
    pub remote: Option<String>,
    /// `None` keeps the folder, and an empty text or `.` means the top of the repository.
    pub path: Option<String>,
}

impl Project {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            groups: Vec::new(),
            remote: None,
            path: None,
            former_names: Vec::new(),
        }
    }

    /// Whether it has this name, or once had it.
    pub fn is_called(&self, name: &Name) -> bool {
        self.name == *name || self.former_names.contains(name)
    }

    /// The path of one of its files from the top of its repository.
    pub(crate) fn path_of(&self, file: &RelPath) -> RelPath {
        self.path
            .as_ref()
            .map_or_else(|| file.clone(), |folder| folder.join(file))
    }

    /// Its groups, remote and folder, for people.
    pub(crate) fn settings(&self) -> String {
        let groups = match self.groups.len() {
            0 => "no groups".to_owned(),
            1 => format!("group {}", self.groups[0]),
            _ => format!("groups {}", text::join(&self.groups, " and ")),
        };
        let remote = self.remote.iter().map(|remote| format!("remote {remote}"));
        let path = self.path.iter().map(|path| format!("folder {path}"));
        text::join([groups].into_iter().chain(remote).chain(path), ", ")
    }
}

impl SetProject {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            add_groups: Vec::new(),
            remove_groups: Vec::new(),
            remote: None,
            path: None,
        }
    }

    /// Returns the project as it is after this change.
    pub(crate) fn applied_to(&self, mut project: Project) -> Result<Project> {
        project
            .groups
            .retain(|group| !self.remove_groups.contains(group));
        project.groups.extend(self.add_groups.iter().cloned());
        project.groups.sort();
        project.groups.dedup();
        limits::PROJECT_GROUPS
            .check(format_args!("project {}", self.name), project.groups.len())?;
        if let Some(remote) = &self.remote {
            project.remote = parse_remote(remote)?;
        }
        if let Some(path) = &self.path {
            project.path = match path.trim_start_matches("./").trim_end_matches('/') {
                "" | "." => None,
                folder => Some(folder.parse()?),
            };
        }
        Ok(project)
    }
}

/// Checks that git can only take the text for a repository's address, and removes any password. An
/// empty text is no address.
pub fn parse_remote(typed: &str) -> Result<Option<String>> {
    let typed = typed.trim();
    limits::REMOTE_BYTES.check("the remote", typed.len())?;
    // The message leaves the text out, since that may hold a password.
    let refusal = || {
        Error::invalid("the remote is not the address of a git repository").hint(
            "write it as https://HOST/PATH, ssh://HOST/PATH, USER@HOST:PATH or an absolute path",
        )
    };
    if typed.is_empty() {
        return Ok(None);
    }
    if typed.contains(char::is_control) {
        return Err(refusal());
    }
    if typed.starts_with('/') {
        return Ok(Some(typed.to_owned()));
    }
    let (scheme, rest) = typed.split_once("://").unwrap_or(("", typed));
    let is_web = scheme.starts_with("http");
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (user, host) = match authority.rsplit_once('@') {
        // On the web, a token often stands in place of the user's name.
        Some((_, host)) if is_web => (String::new(), host),
        Some((login, host)) => (
            format!("{}@", login.split(':').next().unwrap_or_default()),
            host,
        ),
        None => (String::new(), authority),
    };
    let path = if is_web {
        path.split(['?', '#']).next().unwrap_or_default()
    } else {
        path
    };
    // Git would read `-…` as an option, and `NAME::…` as a program to run.
    let is_unsafe = user.starts_with('-')
        || host.starts_with('-')
        || (authority.contains("::") && !host.starts_with('['))
        || authority.contains(' ');
    // A password with a slash in it would otherwise pass for a port and a path.
    let hides_password = !scheme.is_empty()
        && host
            .rsplit_once(':')
            .is_some_and(|(_, port)| !port.ends_with(']') && port.parse::<u16>().is_err());
    match scheme {
        _ if is_unsafe || hides_password => Err(refusal()),
        "" if host.contains(':') => Ok(Some(format!("{user}{host}{path}"))),
        _ if SCHEMES.contains(&scheme) => Ok(Some(format!("{scheme}://{user}{host}{path}"))),
        _ => Err(refusal()),
    }
}

#[test]
fn a_remote_keeps_no_password_and_is_never_an_option_or_a_command() {
    for (typed, stored) in [
        (
            "https://me:secret@example.com/a.git?token=secret",
            Some("https://example.com/a.git"),
        ),
        (
            "https://secret@example.com:8443/a",
            Some("https://example.com:8443/a"),
        ),
        (
            "https://me:se@cret@example.com/a",
            Some("https://example.com/a"),
        ),
        (
            "ssh://git:secret@example.com/a.git",
            Some("ssh://git@example.com/a.git"),
        ),
        (
            "git:secret@example.com:team/a.git",
            Some("git@example.com:team/a.git"),
        ),
        ("ssh://[::1]/a", Some("ssh://[::1]/a")),
        ("file:///srv/a b.git", Some("file:///srv/a b.git")),
        ("https://me:se/cret@example.com/a", None),
        ("--upload-pack=touch:x", None),
        ("ssh://-oProxyCommand=x/a", None),
        ("ext::sh -c x", None),
        ("helper://example.com/a", None),
        ("../a.git", None),
        ("/srv/a\n.git", None),
    ] {
        assert_eq!(
            parse_remote(typed).ok().flatten().as_deref(),
            stored,
            "{typed}"
        );
    }
}
