//! The archive: the binary, with completions and man pages.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use clap_complete::Shell;

use super::{VERSION, copy};
use crate::shell;

pub(super) fn make(binary: &Path, out: &Path) -> Result<PathBuf> {
    let name = format!("flicker-{VERSION}-{ARCH}-{OS}");
    let staging = tempfile::tempdir()?;
    let top = staging.path().join(&name);
    copy(binary, &top.join("bin/flicker"))?;
    let (completions, man) = (top.join("completions"), top.join("man/man1"));
    fs::create_dir_all(&completions)?;
    fs::create_dir_all(&man)?;
    for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
        clap_complete::generate_to(shell, &mut flicker::command(), "flicker", &completions)?;
    }
    clap_mangen::generate_to(flicker::command(), man)?;

    let archive = out.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    // On macOS it would add a hidden file for each one's attributes.
    tar.env("COPYFILE_DISABLE", "1");
    shell::run(
        tar.current_dir(staging.path())
            .arg("-czf")
            .arg(&archive)
            .arg(name),
    )?;
    Ok(archive)
}

pub(super) fn install(archive: &Path, folder: &Path) -> Result<PathBuf> {
    let mut tar = Command::new("tar");
    shell::run(
        tar.current_dir(folder)
            .args(["--strip-components=1", "-xzf"])
            .arg(archive),
    )?;
    Ok(folder.join("bin/flicker"))
}
