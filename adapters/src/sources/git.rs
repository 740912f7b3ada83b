use flicker_domain::{Error, Result};
use tempfile::TempDir;

use super::folder::Unpacked;
use crate::files::Failure;
use crate::tree::git::{command, output};

/// Files come out as they were committed: no line ends are converted, and no filter runs.
const VERBATIM: &str = "* -text -filter -ident -working-tree-encoding\n";

/// Fetches `URL` or `URL#REF`.
pub(super) fn fetch(address: &str, scratch: TempDir) -> Result<Unpacked> {
    let (url, reference) = address
        .split_once('#')
        .filter(|(_, reference)| !reference.is_empty())
        .unwrap_or((address.trim_end_matches('#'), "HEAD"));
    let shown = without_credentials(address);
    if url.starts_with('-')
        || url.contains("::") && !url.contains('[')
        || reference.starts_with(['-', '+'])
        || reference.contains([':', '*'])
    {
        return Err(Error::invalid(format!("{shown} is not a git URL with a branch, tag or commit")));
    }
    let root = scratch.path().canonicalize().cannot("open", scratch.path())?;
    let git = |arguments: &[&str]| {
        let safe = [
            "core.hooksPath=/dev/null",
            "core.symlinks=true",
            "protocol.ext.allow=never",
            "gc.auto=0",
            "maintenance.auto=false",
        ];
        output(command(&root).args(safe.iter().flat_map(|setting| ["-c", setting])).args(arguments), &[], 0)
    };
    git(&["init", "--quiet", "--template="])?;
    let info = root.join(".git/info");
    std::fs::create_dir_all(&info)
        .and_then(|()| std::fs::write(info.join("attributes"), VERBATIM))
        .cannot("write in", &info)?;

    let shallow =
        git(&["fetch", "--quiet", "--depth=1", "--no-recurse-submodules", "--", url, reference]).map(|_| "FETCH_HEAD");
    // A shortened commit cannot be asked for by name, and a plain web server has no shallow fetch.
    let whole = |error: Error| match reference.chars().all(|c| c.is_ascii_hexdigit()) {
        true => {
            git(&["fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/remotes/origin/*"]).map(|_| reference)
        }
        false if error.message.contains("shallow") => {
            git(&["fetch", "--quiet", "--", url, reference]).map(|_| "FETCH_HEAD")
        }
        false => Err(error),
    };
    let commit = shallow
        .or_else(whole)
        .and_then(|name| git(&["rev-parse", "--verify", &format!("{name}^{{commit}}")]))
        .map_err(|error| {
            let reason = error.message.replace(url, &without_credentials(url));
            Error::failed(format!("cannot fetch {shown}: {reason}"))
                .hint("check the address and the ref, and that `git ls-remote` reaches it")
        })?;
    git(&["checkout", "--quiet", "--detach", commit.trim()])?;
    let name =
        url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next().unwrap_or_default().to_owned();
    Ok(Unpacked {
        root,
        address: format!("git+{shown}"),
        name,
        revision: Some(commit.trim().to_owned()),
        _scratch: Some(scratch),
    })
}

/// The address is recorded for the whole org to read.
pub(super) fn without_credentials(address: &str) -> String {
    let Some(mut url) = url::Url::parse(address).ok().filter(|url| url.scheme().starts_with("http")) else {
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
    assert_eq!(without_credentials(address), "https://example.com/a.git#größe");
    assert_eq!(without_credentials("git@example.com:a.git"), "git@example.com:a.git");
}
