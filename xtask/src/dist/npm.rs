//! The npm packages: one with the binary for each system, and a launcher that depends on them all.
//! npm installs only the one that fits, so no script has to download anything.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{PACKAGE, SUMMARY, VERSION, copy};
use crate::shell;

/// The systems of the release workflow, as Node.js names them.
const SYSTEMS: [&str; 4] = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64"];

/// It has the command too, so it can be installed alone, and then starts no Node.js.
pub(super) fn make_native(binary: &Path, out: &Path) -> Result<PathBuf> {
    let os = if OS == "macos" { "darwin" } else { OS };
    let cpu = if ARCH == "aarch64" { "arm64" } else { "x64" };
    let mut manifest = json!({"os": [os], "cpu": [cpu]});
    if os == "linux" {
        manifest["libc"] = json!(["glibc"]);
    }
    pack(&format!("{PACKAGE}-{os}-{cpu}"), manifest, binary, out)
}

pub(super) fn make_launcher(out: &Path) -> Result<PathBuf> {
    let natives = SYSTEMS.map(|system| (format!("{PACKAGE}-{system}"), Value::from(VERSION)));
    let manifest = json!({"optionalDependencies": Map::from_iter(natives)});
    pack(
        PACKAGE,
        manifest,
        &shell::root().join("xtask/package/launcher.js"),
        out,
    )
}

fn pack(name: &str, mut manifest: Value, command: &Path, out: &Path) -> Result<PathBuf> {
    manifest["name"] = name.into();
    manifest["version"] = VERSION.into();
    manifest["description"] = SUMMARY.into();
    manifest["bin"] = json!({"flicker": "bin/flicker"});
    let staging = tempfile::tempdir()?;
    copy(command, &staging.path().join("bin/flicker"))?;
    fs::write(
        staging.path().join("package.json"),
        format!("{manifest:#}\n"),
    )?;
    let mut npm = Command::new("npm");
    shell::read(
        npm.current_dir(staging.path())
            .args(["pack", "--pack-destination"])
            .arg(out),
    )?;
    Ok(out.join(format!("{name}-{VERSION}.tgz")))
}

pub(super) fn install(packages: &[&Path], folder: &Path) -> Result<PathBuf> {
    let mut npm = Command::new("npm");
    npm.args([
        "install",
        "--offline",
        "--ignore-scripts",
        "--no-audit",
        "--prefix",
    ]);
    shell::read(npm.arg(folder).args(packages))?;
    Ok(folder.join("node_modules/.bin/flicker"))
}

pub(super) fn install_launcher(launcher: &Path, native: &Path, folder: &Path) -> Result<PathBuf> {
    install(&[launcher, native], folder)?;
    Ok(folder.join(format!("node_modules/{PACKAGE}/bin/flicker")))
}
