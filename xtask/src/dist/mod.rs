//! Packages the binary for this machine's system, and runs the main job from each package.

mod archive;
mod build;
mod npm;
mod wheel;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::shell;

pub(crate) use build::binary;

/// The name on PyPI and npm. `flicker` belongs to someone else there.
const PACKAGE: &str = "flicker-agent";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const SUMMARY: &str = "One library of agent config, synced into each coding harness";

pub(crate) fn run() -> Result<()> {
    let binary = binary()?;
    let out = shell::target().join("packages");
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    fs::create_dir_all(&out)?;
    for file in package(&binary, &out)? {
        let name = file.file_name().unwrap_or_default().display().to_string();
        let checksum = const_hex::encode(Sha256::digest(fs::read(&file)?));
        fs::write(
            out.join(format!("{name}.sha256")),
            format!("{checksum}  {name}\n"),
        )?;
        println!("{}", file.display());
    }
    Ok(())
}

/// Makes each package in `out`, and tries it as a user would.
fn package(binary: &Path, out: &Path) -> Result<[PathBuf; 4]> {
    let archive = archive::make(binary, out)?;
    let wheel = wheel::make(binary, out)?;
    let (native, launcher) = (npm::make_native(binary, out)?, npm::make_launcher(out)?);
    try_installed(|folder| archive::install(&archive, folder))?;
    try_installed(|folder| wheel::install(&wheel, folder))?;
    try_installed(|folder| npm::install(&[&native], folder))?;
    try_installed(|folder| npm::install_launcher(&launcher, &native, folder))?;
    Ok([archive, wheel, native, launcher])
}

/// `install` puts a package in a folder outside the checkout, and returns its command.
fn try_installed(install: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let command = install(folder.path())?;
    let mut demo = Command::new(shell::root().join("docs/examples/demo.sh"));
    shell::read(demo.env("FLICKER", command)).map(drop)
}

/// Copies a file with its mode, into a folder that need not exist yet.
fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().unwrap_or(to))?;
    Ok(fs::copy(from, to).map(drop)?)
}
