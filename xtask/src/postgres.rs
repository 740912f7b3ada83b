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

    pub(crate) fn log(&self) -> PathBuf {
        self.folder.path().join("log")
    }

    /// Turns TLS on, with a self-signed certificate for 127.0.0.1, whose path it returns. The role
    /// `with_password` then needs its password.
    pub(crate) fn secure(&self) -> Result<PathBuf> {
        let data = self.folder.path().join("data");
        let mut openssl = unprivileged("openssl".into());
        openssl.current_dir(&data).args(
            "req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -subj /CN=test \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
                .split(' '),
        );
        shell::read(&mut openssl)?;
        let rules = "host all with_password all scram-sha-256\nhost all all all trust\n";
        std::fs::write(data.join("pg_hba.conf"), rules)?;
        std::fs::write(data.join("postgresql.auto.conf"), "ssl = on\n")?;
        shell::read(self.command("pg_ctl").arg("reload"))?;
        Ok(data.join("server.crt"))
    }

    fn command(&self, name: &str) -> Command {
        let mut command = unprivileged(self.programs.join(name));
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

/// PostgreSQL refuses to run as root, and to use a key that belongs to someone else.
fn unprivileged(program: PathBuf) -> Command {
    if !shell::is_root() {
        return Command::new(program);
    }
    let mut command = Command::new("runuser");
    command.args(["-u", "nobody", "--"]).arg(program);
    command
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
