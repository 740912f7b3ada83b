//! The public Rust items, compared by cargo-semver-checks.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::Release;
use crate::shell;

const CHECKER_VERSION: &str = "0.51.0";

/// Each is named, because cargo-semver-checks skips the crates of a workspace that are not
/// published.
const LIBRARIES: [&str; 10] = [
    "flicker",
    "flicker-adapters",
    "flicker-domain",
    "flicker-harness-claude",
    "flicker-harness-codex",
    "flicker-harness-opencode",
    "flicker-harness-pi",
    "flicker-proto",
    "flicker-server",
    "flicker-tests",
];

pub(super) fn breaks(release: &Release, compat: &Path) -> Result<Vec<String>> {
    let checker = install_checker(compat)?;
    let build = compat.join("rustdoc");
    let baseline = release.folder.join("api");
    if !baseline.exists() {
        document(&release.source, &build)?;
        fs::rename(build.join("doc"), &baseline)?;
        // The two sources share the build of their dependencies. Cargo would take our own crates
        // for fresh too.
        let mut clean = shell::cargo("clean --quiet");
        shell::run(
            clean
                .args(LIBRARIES.map(|name| format!("--package={name}")))
                .env("CARGO_TARGET_DIR", &build),
        )?;
    }
    document(shell::root(), &build)?;

    let mut breaks = Vec::new();
    for library in LIBRARIES {
        println!("Checking {library}");
        let file = format!("{}.json", library.replace('-', "_"));
        let mut check = Command::new(&checker);
        check.args(["semver-checks", "--release-type", "minor"]);
        check.arg("--baseline-rustdoc").arg(baseline.join(&file));
        check
            .arg("--current-rustdoc")
            .arg(build.join("doc").join(&file));
        if !check.status()?.success() {
            breaks.push(format!(
                "the public items of {library}, as cargo-semver-checks says above"
            ));
        }
    }
    Ok(breaks)
}

/// Writes the rustdoc JSON that the checker reads. Left to itself, it would build every dependency
/// anew for each crate.
fn document(source: &Path, build: &Path) -> Result<()> {
    let flags =
        "-Zunstable-options --output-format=json --document-private-items --document-hidden-items";
    let mut doc = shell::cargo("doc --locked --no-deps --lib");
    doc.args(LIBRARIES.map(|name| format!("--package={name}")))
        .current_dir(source)
        .env("CARGO_TARGET_DIR", build);
    shell::run(
        doc.env("RUSTC_BOOTSTRAP", "1")
            .env("RUSTDOCFLAGS", format!("{flags} --cap-lints=allow")),
    )
}

fn install_checker(compat: &Path) -> Result<PathBuf> {
    let tools = compat.join("tools");
    let package = format!("cargo-semver-checks@{CHECKER_VERSION}");
    shell::install_once(&tools, &[package.as_str()], || {
        let mut install = shell::cargo(&format!("install --locked --debug {package} --root"));
        shell::run(install.arg(&tools).env("CARGO_PROFILE_DEV_DEBUG", "false"))
    })?;
    Ok(tools.join("bin/cargo-semver-checks"))
}
