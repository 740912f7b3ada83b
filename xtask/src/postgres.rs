use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// A PostgreSQL of its own on loopback, which stops with this value.
pub(crate) struct Postgres {
    programs: PathBuf,
    folder: tempfile::TempDir,
    /// Without a database's name.
    pub(crate) url: String,
}

impl Postgres {
    pub(crate) fn start() -> Result<Self> {
        if programs().is_none() {
            shell::install_packages(&["postgresql"])?;
        }
        let (folder, port) = (tempfile::tempdir()?, shell::free_port()?);
        let postgres = Self {
            programs: programs().context("PostgreSQL has no initdb")?,
            folder,
            url: format!("postgres://flicker@127.0.0.1:{port}"),
        };
        std::fs::set_permissions(
            postgres.folder.path(),
            std::fs::Permissions::from_mode(if shell::is_root() { 0o777 } else { 0o700 }),
        )?;
        shell::read(postgres.command("initdb").args([
            "--username=flicker",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        ]))?;
        let options = format!(
            "-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c \
             max_connections=200"
        );
        shell::read(postgres.command("pg_ctl").args([
            "start",
            "--wait",
            "--log=log",
            "-o",
            &options,
        ]))?;
        Ok(postgres)
    }

    /// It refuses to run as root.
    fn command(&self, name: &str) -> Command {
        let program = self.programs.join(name);
        let mut command = Command::new(if shell::is_root() {
            "runuser".into()
        } else {
            program.clone()
        });
        if shell::is_root() {
            command.args(["-u", "nobody", "--"]).arg(program);
        }
        command.current_dir(self.folder.path()).args(["-D", "data"]);
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self
            .command("pg_ctl")
            .args(["stop", "--mode=immediate"])
            .output();
    }
}

fn programs() -> Option<PathBuf> {
    let debian = std::fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten()
        .map(|version| version.path().join("bin"));
    let on_path = which::which("initdb")
        .ok()
        .and_then(|initdb| Some(initdb.parent()?.to_owned()));
    debian
        .chain(on_path)
        .find(|folder| folder.join("initdb").exists())
}
