//! Fetching one commit of a git repository into a temporary folder.

use std::path::Path;
use std::process::Command;

use flicker_domain::{Error, Result};
use tempfile::TempDir;

use super::child::Runner;
use super::folder::Unpacked;
use crate::files::Failure;
use crate::tree::git::command;

/// Files come out as they were committed: no line ends are converted, and no filter runs.
const VERBATIM: &str = "* -text -filter -ident -working-tree-encoding\n";

const SAFE_SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.symlinks=true",
    "protocol.ext.allow=never",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// The settings that say how to reach a remote, and who is asking.
const TRANSPORT_SETTINGS: [&str; 6] = [
    "url.",
    "credential.",
    "http.",
    "ssh.",
    "core.sshcommand",
    "core.askpass",
];

/// A temporary repository to fetch into.
struct Scratch<'a> {
    root: &'a Path,
    runner: &'a Runner<'a>,
    /// Git settings. They are passed as environment variables, since they may hold a secret and
    /// other users can see arguments.
    variables: Vec<(String, String)>,
}

/// Fetches `URL` or `URL#REF`.
pub(super) fn fetch(address: &str, runner: &Runner<'_>, scratch: TempDir) -> Result<Unpacked> {
    let (url, reference) = address
        .split_once('#')
        .filter(|(_, reference)| !reference.is_empty())
        .unwrap_or((address.trim_end_matches('#'), "HEAD"));
    let shown = without_credentials(address);
    // Git would read `-…` as an option and `NAME::…` as a remote helper. An IPv6 address has `::`
    // too, but in brackets.
    let is_unsafe_url = url.starts_with('-') || (url.contains("::") && !url.contains('['));
    let is_option_or_refspec = reference.starts_with(['-', '+']) || reference.contains([':', '*']);
    if is_unsafe_url || is_option_or_refspec {
        return Err(Error::invalid(format!(
            "{shown} is not a git URL with a branch, tag or commit"
        )));
    }
    let root = scratch
        .path()
        .canonicalize()
        .cannot("open", scratch.path())?;
    let repository = Scratch {
        root: &root,
        runner,
        variables: conditional_settings(&root, runner),
    };
    let commit = match repository.fetch(url, reference, "sha1") {
        Err(error) if error.message.contains("algorithm") => {
            repository.fetch(url, reference, "sha256")
        }
        commit => commit,
    };
    let commit = commit.map_err(|mut error| {
        error.message = format!(
            "cannot fetch {shown}: {}",
            error.message.replace(url, &without_credentials(url))
        );
        error.hint("check the address and the ref, and that `git ls-remote` reaches it")
    })?;
    repository.git(&["checkout", "--quiet", "--detach", commit.trim()])?;
    let name = url
        .trim_end_matches('/')
        .trim_end_matches(".git")
        .rsplit(['/', ':'])
        .next()
        .unwrap_or_default()
        .to_owned();
    Ok(Unpacked {
        root,
        address: format!("git+{shown}"),
        name,
        revision: Some(commit.trim().to_owned()),
        _scratch: Some(scratch),
    })
}

impl Scratch<'_> {
    fn git(&self, arguments: &[&str]) -> Result<String> {
        let mut git = safe_command(self.root, &self.variables);
        self.runner.output(git.args(arguments))
    }

    /// Starts the repository afresh with this kind of hash, and returns the commit that it fetched.
    fn fetch(&self, url: &str, reference: &str, hash: &str) -> Result<String> {
        let _ = std::fs::remove_dir_all(self.root.join(".git"));
        self.git(&[
            "init",
            "--quiet",
            "--template=",
            &format!("--object-format={hash}"),
        ])?;
        keep_verbatim(self.root)?;

        let fetch = |arguments: &[&str]| {
            self.git(&[&["fetch", "--quiet", "--no-recurse-submodules"], arguments].concat())
        };
        // A shortened commit cannot be asked for by name, and a plain web server has no shallow
        // fetch.
        let fetched = match fetch(&["--depth=1", "--", url, reference]) {
            Ok(_) => "FETCH_HEAD",
            Err(_) if reference.chars().all(|c| c.is_ascii_hexdigit()) => {
                fetch(&["--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*"])
                    .map(|_| reference)?
            }
            Err(error) if error.message.contains("shallow") => {
                fetch(&["--", url, reference]).map(|_| "FETCH_HEAD")?
            }
            Err(error) => return Err(error),
        };
        self.git(&["rev-parse", "--verify", &format!("{fetched}^{{commit}}")])
    }
}

/// Builds a git command for a repository that holds what a remote sent. `variables` are those of
/// [`conditional_settings`].
pub(crate) fn safe_command(folder: &Path, variables: &[(String, String)]) -> Command {
    let mut git = command(folder);
    git.envs(variables.iter().cloned())
        .args(SAFE_SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    git
}

/// Overrides the `.gitattributes` of the repository at `root` with [`VERBATIM`].
pub(crate) fn keep_verbatim(root: &Path) -> Result<()> {
    let info = root.join(".git/info");
    std::fs::create_dir_all(&info)
        .and_then(|()| std::fs::write(info.join("attributes"), VERBATIM))
        .cannot("write in", &info)
}

/// Returns, as `GIT_CONFIG_*` variables, the user's transport settings that apply in their folder
/// but not in the temporary one. `includeIf` causes such differences.
pub(crate) fn conditional_settings(scratch: &Path, runner: &Runner<'_>) -> Vec<(String, String)> {
    let settings_in = |folder: &Path| {
        let listed = runner
            .output(command(folder).args(["config", "--list", "--show-scope", "--null"]))
            .unwrap_or_default();
        let fields: Vec<&str> = listed.split('\0').collect();
        let own = fields
            .as_chunks()
            .0
            .iter()
            .filter(|[scope, _]| ["system", "global"].contains(scope));
        own.map(|[_, setting]| (*setting).to_owned())
            .collect::<Vec<_>>()
    };
    let here = settings_in(runner.environment.folder());
    let everywhere = settings_in(scratch);
    let is_transport = |setting: &&String| {
        TRANSPORT_SETTINGS
            .iter()
            .any(|start| setting.starts_with(start))
    };
    let mut count: usize = runner
        .environment
        .variable("GIT_CONFIG_COUNT")
        .and_then(|count| count.parse().ok())
        .unwrap_or(0);
    let mut variables = Vec::new();
    for setting in here
        .iter()
        .filter(is_transport)
        .filter(|setting| !everywhere.contains(setting))
    {
        let (key, value) = setting.split_once('\n').unwrap_or((setting, "true"));
        variables.push((format!("GIT_CONFIG_KEY_{count}"), key.to_owned()));
        variables.push((format!("GIT_CONFIG_VALUE_{count}"), value.to_owned()));
        count += 1;
    }
    variables.push(("GIT_CONFIG_COUNT".to_owned(), count.to_string()));
    variables
}

/// Removes the user name, password and query from an HTTP address, since the whole org can read it
/// once it is recorded.
pub(super) fn without_credentials(address: &str) -> String {
    let Some(mut url) = url::Url::parse(address)
        .ok()
        .filter(|url| url.scheme().starts_with("http"))
    else {
        return address.to_owned();
    };
    // Neither can fail for a URL that has a host.
    let _ = (url.set_username(""), url.set_password(None));
    let reference = address.find('#').map_or("", |at| &address[at..]);
    format!("{}{reference}", &url[..url::Position::AfterPath])
}

#[test]
fn no_credential_stays_in_an_address() {
    let address = "https://me:secret@example.com/a.git?access_token=secret#größe";
    assert_eq!(
        without_credentials(address),
        "https://example.com/a.git#größe"
    );
    assert_eq!(
        without_credentials("git@example.com:a.git"),
        "git@example.com:a.git"
    );
}
