//! Running other programs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

/// A child that ends with this value.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is in the workspace")
}

pub(crate) fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub(crate) fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root()).args(arguments.split(' '));
    // Cargo set these for this program. A build script that watches one would rebuild its crate.
    for (name, _) in std::env::vars()
        .filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        cargo.env_remove(name);
    }
    cargo
}

pub(crate) fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    ensure!(
        command
            .status()
            .with_context(|| format!("cannot run {program}"))?
            .success(),
        "{program} failed"
    );
    Ok(())
}

pub(crate) fn read(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Starts a `flicker serve` command, and returns it with the address that it prints.
pub(crate) fn serve(command: &mut Command) -> Result<(Running, String)> {
    command.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut server = Running(command.spawn()?);
    let output = server.0.stdout.as_mut().context("it has no output")?;
    let mut line = String::new();
    BufReader::new(output).read_line(&mut line)?;
    let url = line
        .split_whitespace()
        .last()
        .context("the server did not start")?;
    Ok((server, url.to_owned()))
}

pub(crate) fn free_port() -> Result<u16> {
    Ok(std::net::TcpListener::bind("127.0.0.1:0")?
        .local_addr()?
        .port())
}

pub(crate) fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub(crate) fn install_packages(packages: &[&str]) -> Result<()> {
    ensure!(
        is_root() && which::which("apt-get").is_ok(),
        "install these, then run this again: {}",
        packages.join(" ")
    );
    run(Command::new("apt-get").args(["update", "-qq"]))?;
    run(Command::new("apt-get")
        .args(["install", "-y", "-qq"])
        .args(packages)
        .env("DEBIAN_FRONTEND", "noninteractive"))
}

/// Calls `install`, unless a stamp in `folder` says that it holds exactly these packages. So a
/// changed version takes effect on a machine that has the earlier one.
pub(crate) fn install_once(
    folder: &Path,
    packages: &[&str],
    install: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let stamp = folder.join("installed");
    let wanted = packages.join(" ");
    if fs::read_to_string(&stamp).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    install()?;
    Ok(fs::write(stamp, wanted)?)
}

/// Installs Python packages once, in a folder for `PYTHONPATH`.
pub(crate) fn pip_install(folder: &Path, packages: &[&str]) -> Result<()> {
    install_once(folder, packages, || {
        run(Command::new("python3")
            .args(["-m", "pip", "install", "--quiet", "--upgrade", "--target"])
            .arg(folder)
            .args(packages))
    })
}

/// Makes `folder` an environment with these packages of conda-forge.
pub(crate) fn conda_install(folder: &Path, packages: &[&str]) -> Result<()> {
    run(Command::new("micromamba")
        .args(["create", "-y", "-q", "-c", "conda-forge"])
        .args(packages)
        .arg("-p")
        .arg(folder))
}
