//! The machine on which a client and a server of two builds meet.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use tempfile::TempDir;

use crate::shell::{self, Running};

const FILES: [(&str, &str); 7] = [
    ("repo/AGENTS.md", "# Shop\n\n## Build\n\nRun make.\n"),
    (
        "repo/.mcp.json",
        r#"{"mcpServers": {"docs": {"command": "docs-mcp"}, "broken": 1}}"#,
    ),
    (
        "source/review/SKILL.md",
        "---\nname: review\ndescription: Reviews a change.\n---\nSee [this](gone.md).\n",
    ),
    (
        "source/notes/SKILL.md",
        "---\nname: notes\ndescription: Use when writing notes.\n---\nWrite.\n",
    ),
    ("source/style.md", "## Style\n\nUse tabs.\n"),
    (
        "source/tracker.json",
        r#"{"command": "tracker-mcp", "env": {"TOKEN": "${TOKEN}"}}"#,
    ),
    (
        "source/helper.md",
        "---\nname: helper\ndescription: Helps.\ntools: Read, Grep\n---\nHelp.\n",
    ),
];

/// A throwaway home, repository and database, with git as the only program.
pub(super) struct Machine {
    pub(super) folder: PathBuf,
    _scratch: TempDir,
}

impl Machine {
    pub(super) fn new() -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path().canonicalize()?;
        for name in ["home", "bin"] {
            fs::create_dir(folder.join(name))?;
        }
        for (path, text) in FILES {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap_or(&folder))?;
            fs::write(path, text)?;
        }
        std::os::unix::fs::symlink(which::which("git")?, folder.join("bin/git"))?;
        let machine = Self {
            folder,
            _scratch: scratch,
        };
        shell::run(&mut machine.command(Path::new("git"), "init --quiet --initial-branch=main"))?;
        Ok(machine)
    }

    pub(super) fn command(&self, program: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split(' '))
            .current_dir(self.folder.join("repo"))
            .stdin(Stdio::null())
            .env_clear();
        command
            .env("HOME", self.folder.join("home"))
            .env("PATH", self.folder.join("bin"));
        command.env("FLICKER_DATABASE", self.folder.join("server.db"));
        command
    }

    pub(super) fn serve(&self, binary: &Path) -> Result<(Running, String)> {
        shell::serve(&mut self.command(binary, "serve --listen 127.0.0.1:0 --rate-limit 0"))
    }

    /// Starts `server` with a new org. `client` logs in to it, and binds the repository to `shop`.
    pub(super) fn join(&self, client: &Path, server: &Path) -> Result<Running> {
        let run = |program: &Path, line: &str| shell::read(&mut self.command(program, line));
        run(server, "admin org create acme")?;
        let key = run(server, "admin key create acme")?;
        let (running, url) = self.serve(server)?;
        run(client, &format!("auth login {key} --server {url}"))?;
        run(client, "project use shop")?;
        Ok(running)
    }
}
