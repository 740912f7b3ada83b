//! Tests against the real thing. `cargo xtask e2e` provides it all, and a test that lacks something
//! fails.

mod acting;
mod browser;
mod clients;
mod forge;
mod guardrails;
mod harnesses;
mod manual;
mod migration;
mod packages;
mod page_jobs;
mod page_looks;
mod postgres;
mod pull_requests;
mod single_sign_on;

/// What `cargo xtask e2e` says in a variable.
fn provided(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: run `cargo xtask e2e`"))
}
