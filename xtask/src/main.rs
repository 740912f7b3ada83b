//! Repository chores. Run `cargo xtask --help`.

mod bench;
mod compat;
mod dist;
mod docs;
mod e2e;
mod postgres;
mod proto;
mod shell;

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Install the real harnesses, PostgreSQL, Chromium and other people's clients, and test
    /// against them
    E2e {
        /// Run only the tests whose names hold this
        filter: Option<String>,
    },
    /// Time a build with the `dist` profile
    #[command(subcommand)]
    Bench(bench::Bench),
    /// Check this source against the release: public items, flags, JSON, routes and exit codes
    Compat,
    /// Rewrite the generated references in docs/reference/
    Docs,
    /// Rewrite the code that is generated from the .proto files
    Proto,
    /// Make an archive, a wheel and npm packages, and run the main job from each
    Dist,
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::E2e { filter } => e2e::run(filter),
        Task::Bench(bench) => bench.run(),
        Task::Compat => compat::run(),
        Task::Docs => docs::pages()
            .into_iter()
            .try_for_each(|(path, text)| Ok(std::fs::write(path, text)?)),
        Task::Proto => proto::run(),
        Task::Dist => dist::run(),
    }
}
