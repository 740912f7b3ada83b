//! The figures in docs/reference/performance.md.

mod fleet;
mod neighbours;
mod pages;
mod served;
mod server;
mod sync;
mod workload;

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::Result;
use flicker_domain::library::{SeenBy, Sighting};

use crate::shell;

#[derive(clap::Subcommand)]
pub(crate) enum Bench {
    /// A cold sync, a sync with nothing to do, and a check, at two sizes
    Sync {
        /// Also time this kasetto binary
        #[arg(long)]
        kasetto: Option<PathBuf>,
    },
    /// A server on PostgreSQL with a large library, a busy org, large syncs and many watchers
    Server,
    /// Each web page on PostgreSQL, in a small library and in a large one
    Pages,
    /// A fleet's status, a scan of its remotes, and applying a large folder
    Fleet,
}

impl Bench {
    pub(crate) fn run(self) -> Result<()> {
        if matches!(self, Self::Server) && cfg!(debug_assertions) {
            // The server's load comes from this program, so it needs an optimized build too.
            shell::run(&mut shell::cargo(
                "build --locked --profile dist --package flicker-xtask",
            ))?;
            return shell::run(
                std::process::Command::new(shell::target().join("dist/flicker-xtask"))
                    .args(std::env::args().skip(1)),
            );
        }
        let flicker = crate::dist::binary()?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        match self {
            Self::Sync { kasetto } => [200, 2_000].into_iter().try_for_each(|size| {
                runtime.block_on(sync::run(&flicker, kasetto.as_deref(), size))
            }),
            Self::Fleet => runtime.block_on(fleet::run(&flicker)),
            Self::Pages => runtime.block_on(pages::run(&flicker)),
            Self::Server => runtime.block_on(server::run(&flicker)),
        }
    }
}

/// A sighting of each project in a group, made from the lock of its first. The project `pN` is in
/// the group `N % groups`.
fn sightings_of_group(
    lock: &str,
    group: usize,
    groups: usize,
    projects: usize,
) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    for project in (group..projects).step_by(groups) {
        let mut sighting = Sighting::new(format!("p{project}").parse()?, SeenBy::Report);
        sighting.commit = format!("{project:040}");
        sighting.lock = lock.replace(&format!("lock p{group}\n"), &format!("lock p{project}\n"));
        sightings.push(sighting);
    }
    Ok(sightings)
}

/// Runs a command to its end, and returns the most memory that it had resident.
fn peak_memory(command: &mut std::process::Command) -> Result<String> {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    let mut peak = String::new();
    while child.try_wait()?.is_none() {
        peak = peak_of(child.id()).unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    anyhow::ensure!(child.wait()?.success(), "{command:?} failed");
    Ok(peak)
}

/// The most memory that a running process has had resident.
fn peak_of(process: u32) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let size = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(size.trim().to_owned())
}

/// In milliseconds.
fn percentile(times: &mut [std::time::Duration], percent: usize) -> f64 {
    times.sort();
    times[times.len() * percent / 100].as_secs_f64() * 1e3
}
