//! Fetching an npm package, and unpacking its tarball safely.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::process::Command;

use flicker_domain::sources::Address;
use flicker_domain::{Error, Result, limits};
use serde_json::Value;
use tempfile::TempDir;

use super::child::Runner;
use super::folder::Unpacked;
use super::git::without_credentials;
use crate::files::{Failure, read_file};

const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 100_000;
const PUBLIC_REGISTRY: &str = "https://registry.npmjs.org/";

/// Opens a tarball on this machine.
pub(super) fn open(tarball: &Path, scratch: TempDir) -> Result<Unpacked> {
    let tarball = tarball.canonicalize().cannot("read", tarball)?;
    open_package(
        &tarball,
        &Address::Tarball(tarball.display().to_string()),
        scratch,
    )
}

/// Fetches `NAME` or `NAME@VERSION`. Any registry but the public one becomes part of its address.
pub(super) fn fetch(
    package: &str,
    registry: Option<&str>,
    runner: &Runner<'_>,
    scratch: TempDir,
) -> Result<Unpacked> {
    // Only registry packages are accepted. For a folder or a repository, npm would run the
    // `prepare` script even with `--ignore-scripts`.
    let (scope, unscoped) = match package.split_once('/') {
        Some((scope, rest)) if scope.starts_with('@') => (Some(scope), rest),
        _ => (None, package),
    };
    let is_plain = |part: &str| !part.starts_with(['.', '-']) && !part.contains(['/', ':', '\\']);
    let is_package =
        !unscoped.is_empty() && unscoped.split('@').all(is_plain) && !is_archive(package);
    let is_scope = |scope: &str| {
        scope[1..]
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let is_url =
        |registry: &str| registry.starts_with("https://") || registry.starts_with("http://");
    if !is_package || !scope.is_none_or(is_scope) || !registry.is_none_or(is_url) {
        return Err(
            Error::invalid(format!("{package:?} is not a package of a registry"))
                .hint("write npm:NAME, npm:NAME@VERSION, npm:NAME?registry=URL or npm:FILE.tgz"),
        );
    }
    let cannot_fetch = |error: Error| {
        error
            .about(format_args!("cannot fetch npm:{package}"))
            .hint("check the name, and that `npm view` finds it")
    };
    let scope_key = scope.map(|scope| format!("{scope}:registry"));
    let configured = configured_registry(scope_key.as_deref(), runner).map_err(cannot_fetch)?;
    let mut pack = npm(
        runner,
        &[
            "pack",
            "--ignore-scripts",
            "--prefer-online",
            "--pack-destination",
        ],
    );
    pack.arg(scratch.path());
    if let Some(registry) = registry.filter(|registry| *registry != configured) {
        pack.arg(format!(
            "--{}={registry}",
            scope_key.as_deref().unwrap_or("registry")
        ));
    }
    runner
        .output(pack.args(["--", package]))
        .map_err(cannot_fetch)?;

    let packed = scratch
        .path()
        .read_dir()
        .cannot("read", scratch.path())?
        .flatten()
        .next();
    let tarball = packed
        .ok_or_else(|| Error::failed(format!("npm made no tarball of {package}")))?
        .path();
    let registry = registry
        .map(without_credentials)
        .or((configured != PUBLIC_REGISTRY).then_some(configured));
    open_package(
        &tarball,
        &Address::Package {
            package: package.to_owned(),
            registry,
        },
        scratch,
    )
}

/// Whether npm would read the name as a path to an archive.
fn is_archive(package: &str) -> bool {
    [".tgz", ".tar", ".tar.gz"]
        .iter()
        .any(|ending| package.to_lowercase().ends_with(ending))
}

/// Builds an npm command that runs in the user's folder, so that its `.npmrc` applies. `--force`
/// keeps npm from refusing a project that names another package manager.
fn npm(runner: &Runner<'_>, arguments: &[&str]) -> Command {
    let mut npm = Command::new("npm");
    npm.current_dir(runner.environment.folder())
        .args(["--force", "--loglevel=error"])
        .args(arguments);
    npm
}

fn configured_registry(scope_key: Option<&str>, runner: &Runner<'_>) -> Result<String> {
    // npm refuses to show its settings inside a workspace's member, where those of the workspace's
    // root count.
    let root = runner.output(&mut npm(runner, &["prefix"]))?;
    let listed =
        runner.output(npm(runner, &["config", "list", "--json"]).current_dir(root.trim_end()))?;
    let settings: Value = serde_json::from_str(&listed).unwrap_or_default();
    let registry = scope_key
        .and_then(|key| settings[key].as_str())
        .or(settings["registry"].as_str());
    Ok(without_credentials(registry.unwrap_or(PUBLIC_REGISTRY)))
}

fn open_package(tarball: &Path, address: &Address, scratch: TempDir) -> Result<Unpacked> {
    let address = address.to_string();
    let root = scratch
        .path()
        .canonicalize()
        .cannot("open", scratch.path())?
        .join("package");
    unpack(tarball, &root).map_err(|error| error.about(&address))?;
    let manifest = read_file(&root.join("package.json"), limits::TEXT_BYTES)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let field = |name: &str| {
        manifest
            .as_ref()
            .and_then(|manifest| manifest[name].as_str())
    };
    let version = field("version")
        .ok_or_else(|| Error::invalid(format!("{address} has no package.json with a version")))?;
    let name = field("name")
        .unwrap_or("package")
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_owned();
    Ok(Unpacked {
        root,
        address,
        name,
        revision: Some(version.to_owned()),
        _scratch: Some(scratch),
    })
}

/// Extracts a tarball into `root`. Links are created last, so that no entry can be written through
/// one to a path outside `root`.
fn unpack(tarball: &Path, root: &Path) -> Result<()> {
    let damaged =
        |error: std::io::Error| Error::invalid(format!("the archive is damaged: {error}"));
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(
        std::fs::File::open(tarball).cannot("read", tarball)?,
    ));
    let (mut total, mut links) = (0, BTreeMap::new());
    for (count, entry) in archive.entries().map_err(damaged)?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        let path = entry.path().map_err(damaged)?.into_owned();
        let reaches_out = || {
            Error::invalid(format!(
                "the archive's {} reaches outside the package",
                path.display()
            ))
        };
        total += entry.size();
        if total > MOST_BYTES || count >= MOST_FILES {
            return Err(Error::too_large(
                "it is past the limit of 512 MiB and 100,000 files for a package",
            ));
        }
        if path.components().any(|part| part == Component::ParentDir) {
            return Err(reaches_out());
        }
        let target = root.join(below_top_folder(&path).ok_or_else(reaches_out)?);
        let kind = entry.header().entry_type();
        if let Some(link) = entry.link_name().map_err(damaged)? {
            let from = if kind.is_symlink() {
                path.with_file_name("").join(link)
            } else {
                link.into_owned()
            };
            let from = root.join(below_top_folder(&from).ok_or_else(reaches_out)?);
            // tar stores a file that it is given twice as a link to itself.
            if from != target {
                let _ = std::fs::remove_file(&target);
                links.insert(target, from);
            }
        } else if kind.is_file() {
            // Of entries with one name, the last one counts.
            links.remove(&target);
            let _ = std::fs::remove_file(&target);
            let mode = if entry.header().mode().map_err(damaged)? & 0o100 == 0 {
                0o644
            } else {
                0o755
            };
            std::fs::create_dir_all(target.parent().unwrap_or(root)).map_err(damaged)?;
            std::io::copy(
                &mut entry,
                &mut crate::files::create(&target, &[], mode).map_err(damaged)?,
            )
            .map_err(damaged)?;
        }
    }
    // Each link points to an absolute path inside `root`. It is checked again when a skill is read.
    for (link, from) in links {
        std::fs::create_dir_all(link.parent().unwrap_or(root))
            .and_then(|()| std::os::unix::fs::symlink(from, link))
            .map_err(damaged)?;
    }
    Ok(())
}

/// Strips the archive's top folder from a path. Returns `None` if the path leaves that folder.
fn below_top_folder(path: &Path) -> Option<std::path::PathBuf> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name),
            Component::CurDir => {}
            Component::ParentDir if parts.len() > 1 => {
                parts.pop();
            }
            _ => return None,
        }
    }
    Some(parts.into_iter().skip(1).collect())
}
