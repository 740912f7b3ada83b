//! A database of its own, and servers on it.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use flicker_adapters::Login;

use crate::postgres::Postgres;
use crate::shell::{self, Running};

pub(super) struct Database<'a> {
    flicker: &'a Path,
    url: String,
}

pub(super) struct Served {
    pub(super) process: Running,
    pub(super) login: Login,
}

impl<'a> Database<'a> {
    pub(super) fn create(flicker: &'a Path, postgres: &Postgres, name: &str) -> Result<Self> {
        let named = |name: &str| Self {
            flicker,
            url: format!("{}/{name}", postgres.url),
        };
        named("postgres").sql(&format!("CREATE DATABASE {name}"))?;
        Ok(named(name))
    }

    pub(super) fn sql(&self, statement: &str) -> Result<String> {
        shell::read(Command::new("psql").args([&self.url, "-Atc", statement]))
    }

    /// Returns a key of the new org.
    pub(super) fn add_org(&self, slug: &str) -> Result<String> {
        shell::read(&mut self.command(&format!("admin org create {slug}")))?;
        shell::read(&mut self.command(&format!("admin key create {slug}")))
    }

    pub(super) fn serve(&self, key: &str) -> Result<Served> {
        let (process, url) = shell::serve(&mut self.command("serve --listen 127.0.0.1:0"))?;
        let mut login = Login::at(&url, false);
        login.key = Some(key.to_owned());
        Ok(Served { process, login })
    }

    pub(super) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(self.flicker);
        command
            .args(words.split(' '))
            .env("FLICKER_DATABASE", &self.url)
            .env("FLICKER_FORMAT", "text");
        command
    }
}

impl Served {
    /// Makes a repository and a home in `folder`, and returns the command that syncs it.
    pub(super) fn sync_command(
        &self,
        flicker: &Path,
        folder: &Path,
        settings: &str,
    ) -> Result<Command> {
        let (home, project) = (folder.join("home"), folder.join("project"));
        std::fs::create_dir(&home)?;
        shell::read(Command::new("git").args(["init", "-q"]).arg(&project))?;
        std::fs::write(project.join("flicker.toml"), settings)?;
        let mut command = Command::new(flicker);
        command
            .args(["harness", "sync"])
            .current_dir(project)
            .env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
            .env("HOME", home)
            .env("FLICKER_SERVER", &self.login.server);
        command.env(
            "FLICKER_API_KEY",
            self.login.key.as_deref().unwrap_or_default(),
        );
        Ok(command)
    }
}
