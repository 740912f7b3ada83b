//! The figures in docs/performance.md.

mod server;
mod sync;
mod workload;

use std::path::PathBuf;

use anyhow::Result;

use crate::shell;

#[derive(clap::Subcommand)]
pub(crate) enum Bench {
    /// A cold sync, a sync with nothing to do, and a check, at two sizes
    Sync {
        /// Also time this kasetto binary
        #[arg(long)]
        kasetto: Option<PathBuf>,
    },
    /// A server on PostgreSQL with a large library
    Server,
}

impl Bench {
    pub(crate) fn run(self) -> Result<()> {
        if matches!(self, Self::Sync { .. }) {
            shell::run(&mut shell::cargo("build --locked --profile dist"))?;
        } else if cfg!(debug_assertions) {
            // The server's load comes from this program, so it needs an optimized build too.
            shell::run(&mut shell::cargo(
                "build --locked --profile dist --package flicker --package flicker-xtask",
            ))?;
            return shell::run(
                std::process::Command::new(shell::target().join("dist/flicker-xtask"))
                    .args(std::env::args().skip(1)),
            );
        }
        let flicker = shell::target().join("dist/flicker");
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        match self {
            Self::Sync { kasetto } => [200, 2_000].into_iter().try_for_each(|size| {
                runtime.block_on(sync::run(&flicker, kasetto.as_deref(), size))
            }),
            Self::Server => runtime.block_on(server::run(&flicker)),
        }
    }
}

/// In milliseconds.
fn percentile(times: &mut [std::time::Duration], percent: usize) -> f64 {
    times.sort();
    times[times.len() * percent / 100].as_secs_f64() * 1e3
}
