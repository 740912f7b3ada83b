use std::path::{Component, Path};
use std::process::Command;

use flicker_domain::{Error, Result, limits};
use serde_json::Value;
use tempfile::TempDir;

use super::folder::Unpacked;
use crate::files::{Failure, read_file};
use crate::tree::git::output;

const MOST_BYTES: u64 = 512 << 20;
const MOST_FILES: usize = 100_000;

/// Fetches `NAME`, `NAME@VERSION`, or a tarball on this machine.
pub(super) fn fetch(package: &str, folder: &Path, scratch: TempDir) -> Result<Unpacked> {
    let temporary = scratch.path().canonicalize().cannot("open", scratch.path())?;
    let local = Some(folder.join(package.trim_start_matches("file:")))
        .filter(|_| package.ends_with(".tgz") || package.ends_with(".tar.gz"));
    let (address, tarball) = match local {
        Some(path) => {
            path.canonicalize().cannot("read", &path).map(|path| (format!("npm:{}", path.display()), path))?
        }
        None => (format!("npm:{package}"), download(package, folder, &temporary)?),
    };
    let root = temporary.join("package");
    unpack(&tarball, &root).map_err(|error| error.about(&address))?;
    let manifest = read_file(&root.join("package.json"), limits::TEXT_BYTES)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let field = |name: &str| manifest.as_ref().and_then(|manifest| manifest[name].as_str());
    let version =
        field("version").ok_or_else(|| Error::invalid(format!("{address} has no package.json with a version")))?;
    let name = field("name").unwrap_or(package).rsplit('/').next().unwrap_or_default().to_owned();
    Ok(Unpacked { root, address, name, revision: Some(version.to_owned()), _scratch: Some(scratch) })
}

fn download(package: &str, folder: &Path, into: &Path) -> Result<std::path::PathBuf> {
    // For a folder or a repository, npm runs the package's `prepare` script whatever it is told.
    let unscoped = package.strip_prefix('@').map_or(Some(package), |scoped| Some(scoped.split_once('/')?.1));
    let is_plain = |part: &str| !part.starts_with(['.', '-']) && !part.contains(['/', ':', '\\']);
    if !unscoped.is_some_and(|rest| !rest.is_empty() && rest.split('@').all(is_plain)) {
        return Err(Error::invalid(format!("{package:?} is not a package of a registry"))
            .hint("write npm:NAME, npm:NAME@VERSION or npm:FILE.tgz"));
    }
    let mut npm = Command::new("npm");
    npm.current_dir(folder)
        .args(["pack", "--ignore-scripts", "--prefer-online", "--loglevel=error", "--pack-destination"])
        .arg(into)
        .args(["--", package]);
    output(&mut npm, &[], 0).map_err(|error| {
        error.about(format_args!("cannot fetch npm:{package}")).hint("check the name, and that `npm view` finds it")
    })?;
    let packed = into.read_dir().cannot("read", into)?.flatten().next();
    packed.map(|entry| entry.path()).ok_or_else(|| Error::failed(format!("npm made no tarball of {package}")))
}

/// Writes files and folders alone, so nothing in the archive can lead a later entry out of `root`.
fn unpack(tarball: &Path, root: &Path) -> Result<()> {
    let damaged = |error: std::io::Error| Error::invalid(format!("the archive is damaged: {error}"));
    let mut archive =
        tar::Archive::new(flate2::read::GzDecoder::new(std::fs::File::open(tarball).cannot("read", tarball)?));
    let (mut total, mut links) = (0, Vec::new());
    for (count, entry) in archive.entries().map_err(damaged)?.enumerate() {
        let mut entry = entry.map_err(damaged)?;
        let path = entry.path().map_err(damaged)?.into_owned();
        let reaches_out = || Error::invalid(format!("the archive's {} reaches outside the package", path.display()));
        total += entry.size();
        if total > MOST_BYTES || count >= MOST_FILES {
            return Err(Error::too_large("it is past the limit of 512 MiB and 100,000 files for a package"));
        }
        let target = root.join(
            inside(&path)
                .filter(|_| !path.components().any(|part| part == Component::ParentDir))
                .ok_or_else(reaches_out)?,
        );
        let kind = entry.header().entry_type();
        if let Some(link) = entry.link_name().map_err(damaged)? {
            let from = if kind.is_symlink() { path.with_file_name("").join(link) } else { link.into_owned() };
            links.push((root.join(inside(&from).ok_or_else(reaches_out)?), target));
        } else if kind.is_file() {
            let mode = if entry.header().mode().map_err(damaged)? & 0o100 == 0 { 0o644 } else { 0o755 };
            std::fs::create_dir_all(target.parent().unwrap_or(root)).map_err(damaged)?;
            std::io::copy(&mut entry, &mut crate::files::create(&target, &[], mode).map_err(damaged)?)
                .map_err(damaged)?;
        }
    }
    // Each is made to point at a real path inside, and is judged again when a skill is read.
    for (from, link) in links {
        std::fs::create_dir_all(link.parent().unwrap_or(root))
            .and_then(|()| std::os::unix::fs::symlink(from, link))
            .map_err(damaged)?;
    }
    Ok(())
}

/// The path below the archive's one top folder, unless it leaves that.
fn inside(path: &Path) -> Option<std::path::PathBuf> {
    let mut parts = Vec::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => parts.push(name),
            Component::CurDir => {}
            Component::ParentDir if parts.len() > 1 => _ = parts.pop(),
            _ => return None,
        }
    }
    Some(parts.into_iter().skip(1).collect())
}
