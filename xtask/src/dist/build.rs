//! Building the binary that is shipped.

use std::env::consts::{ARCH, OS};
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::shell;

/// The oldest systems that the binary runs on.
pub(super) const GLIBC: &str = "2.17";
pub(super) const MACOS: &str = "11.0";

/// Zig links against an older glibc than this machine's.
const PYTHON_TOOLS: [&str; 3] = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1", "wheel==0.48.0"];

/// Builds it, and returns its path.
pub(crate) fn binary() -> Result<PathBuf> {
    match OS {
        "linux" => {
            let target = format!("{ARCH}-unknown-linux-gnu");
            let tools = python_tools()?;
            let path = std::env::var_os("PATH").unwrap_or_default();
            let path = [tools.join("bin")]
                .into_iter()
                .chain(std::env::split_paths(&path));
            let words = format!("zigbuild --locked --profile dist --target {target}.{GLIBC}");
            let mut cargo = shell::cargo(&words);
            shell::run(
                cargo
                    .env("PATH", std::env::join_paths(path)?)
                    .env("PYTHONPATH", tools),
            )?;
            Ok(shell::target().join(target).join("dist/flicker"))
        }
        "macos" => {
            let mut cargo = shell::cargo("build --locked --profile dist");
            shell::run(cargo.env("MACOSX_DEPLOYMENT_TARGET", MACOS))?;
            Ok(shell::target().join("dist/flicker"))
        }
        other => bail!("there are no packages for {other}"),
    }
}

/// Installs the tools once, and returns the folder for `PYTHONPATH`.
pub(super) fn python_tools() -> Result<PathBuf> {
    let folder = shell::target().join("dist-tools");
    shell::pip_install(&folder, &PYTHON_TOOLS)?;
    Ok(folder)
}
