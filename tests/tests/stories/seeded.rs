//! Running a property on random input. `FLICKER_SEQUENCES` and `FLICKER_SEED` say how many inputs,
//! and which.

use flicker_domain::model::EntryKey;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub(crate) fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Settings that give the same inputs on every run. `cases` is how many, unless more are asked for.
pub(crate) fn config(cases: u64) -> Config {
    Config {
        cases: setting("FLICKER_SEQUENCES", cases) as u32,
        rng_seed: RngSeed::Fixed(setting("FLICKER_SEED", 1)),
        max_shrink_iters: 200,
        failure_persistence: None,
        ..Config::default()
    }
}

/// Panics with the smallest input that makes `property` panic.
pub(crate) fn check<S: Strategy>(inputs: S, property: impl AsyncFn(S::Value)) {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let outcome = TestRunner::new(config(40)).run(&inputs, |input| {
        runtime.block_on(property(input));
        Ok(())
    });
    outcome.unwrap();
}

/// The text of a rule, a server, a skill or a subagent, with `mark` in it.
pub(crate) fn entry_text(key: &EntryKey, mark: &str) -> String {
    match key.entry_kind().word() {
        "rule" => format!("## {mark}\n"),
        "mcp" => format!(r#"{{"command": "{mark}"}}"#),
        _ => format!(
            "---\nname: {}\ndescription: {mark}\n---\nSteps.\n",
            key.name
        ),
    }
}
