//! Running a property on random input. `FLICKER_SEQUENCES` and `FLICKER_SEED` say how many inputs,
//! and which.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};

pub(crate) fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Panics with the smallest input that makes `property` panic.
pub(crate) fn check<S: Strategy>(inputs: S, property: impl AsyncFn(S::Value)) {
    let config = Config {
        cases: setting("FLICKER_SEQUENCES", 40) as u32,
        rng_seed: RngSeed::Fixed(setting("FLICKER_SEED", 1)),
        max_shrink_iters: 200,
        failure_persistence: None,
        ..Config::default()
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        runtime.block_on(property(input));
        Ok(())
    });
    outcome.unwrap();
}
