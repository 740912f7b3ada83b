//! The wheel. It holds the binary as a script, which an installer puts on PATH, and no Python.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::build::{GLIBC, MACOS, python_tools};
use super::{PACKAGE, SUMMARY, VERSION, copy};
use crate::shell;

pub(super) fn make(binary: &Path, out: &Path) -> Result<PathBuf> {
    let name = format!("{}-{VERSION}", PACKAGE.replace('-', "_"));
    let platform = match (OS, ARCH) {
        ("macos", "aarch64") => format!("macosx_{MACOS}_arm64"),
        ("macos", _) => format!("macosx_{MACOS}_{ARCH}"),
        _ => format!("manylinux_{GLIBC}_{ARCH}"),
    };
    let tag = format!("py3-none-{}", platform.replace('.', "_"));
    let staging = tempfile::tempdir()?;
    copy(
        binary,
        &staging.path().join(format!("{name}.data/scripts/flicker")),
    )?;
    let info = staging.path().join(format!("{name}.dist-info"));
    fs::create_dir(&info)?;
    fs::write(
        info.join("METADATA"),
        format!("Metadata-Version: 2.1\nName: {PACKAGE}\nVersion: {VERSION}\nSummary: {SUMMARY}\n"),
    )?;
    fs::write(
        info.join("WHEEL"),
        format!("Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\nTag: {tag}\n"),
    )?;

    let mut pack = Command::new("python3");
    pack.env("PYTHONPATH", python_tools()?)
        .args(["-m", "wheel", "pack", "--dest-dir"]);
    shell::read(pack.arg(out).arg(staging.path()))?;
    Ok(out.join(format!("{name}-{tag}.whl")))
}

pub(super) fn install(wheel: &Path, folder: &Path) -> Result<PathBuf> {
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--no-index", "--target"]);
    shell::read(pip.arg(folder).arg(wheel))?;
    Ok(folder.join("bin/flicker"))
}
