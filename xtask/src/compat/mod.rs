//! Checks that programs written against the release still work with this source.

mod api;
mod flags;
mod groups;
mod later_kinds;
mod machine;
mod scenario;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell;

const RELEASED_COMMIT: &str = "652b668";

pub(crate) fn run() -> Result<()> {
    let folder = shell::target().join("compat");
    let release = Release::build(&folder)?;
    shell::run(&mut shell::cargo(
        "build --locked --workspace --bin flicker",
    ))?;
    let current = shell::target().join("debug/flicker");

    // A break can stop a later check from running at all, so each is printed as soon as it is
    // found.
    let mut count = report(api::breaks(&release, &folder)?);
    count += report(flags::breaks(&release.binary, &current)?);
    count += report(scenario::breaks(&release.binary, &current)?);
    count += report(later_kinds::breaks(&release.binary, &current)?);
    count += report(groups::breaks(&release.binary, &current)?);
    ensure!(count == 0, "{count} breaks against {RELEASED_COMMIT}");
    println!("Compatible with {RELEASED_COMMIT}");
    Ok(())
}

fn report(breaks: Vec<String>) -> usize {
    for found in &breaks {
        eprintln!("break: {found}");
    }
    breaks.len()
}

/// Words a break for each promise that does not hold.
fn broken(promises: impl IntoIterator<Item = (bool, &'static str)>) -> Vec<String> {
    promises
        .into_iter()
        .filter(|(holds, _)| !holds)
        .map(|(_, promise)| format!("it is not so that {promise}"))
        .collect()
}

/// The released source and its binary. Both are made once, and kept under `target/compat`.
struct Release {
    folder: PathBuf,
    source: PathBuf,
    binary: PathBuf,
}

impl Release {
    fn build(compat: &Path) -> Result<Self> {
        let folder = compat.join(RELEASED_COMMIT);
        let release = Self {
            source: folder.join("source"),
            binary: folder.join("flicker"),
            folder,
        };
        if release.binary.exists() {
            return Ok(release);
        }
        fs::create_dir_all(&release.source)?;
        let archive = release.folder.join("source.tar");
        shell::run(
            Command::new("git")
                .current_dir(shell::root())
                .args(["archive", RELEASED_COMMIT, "-o"])
                .arg(&archive),
        )?;
        shell::run(
            Command::new("tar")
                .current_dir(&release.source)
                .arg("-xf")
                .arg(&archive),
        )?;

        let build = compat.join("build");
        let mut cargo = shell::cargo("build --locked --workspace --bin flicker");
        shell::run(
            cargo
                .current_dir(&release.source)
                .env("CARGO_TARGET_DIR", &build),
        )?;
        fs::rename(build.join("debug/flicker"), &release.binary)?;
        fs::remove_dir_all(build)?;
        Ok(release)
    }
}
