//! Waiting for what another process does.

use std::time::{Duration, Instant};

#[track_caller]
pub(crate) fn soon(holds: impl Fn() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(
            started.elapsed() < Duration::from_secs(30),
            "it did not happen within 30 s"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub(crate) fn has_ended(pid: &str) -> bool {
    let state = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())).unwrap_or_default();
    state.is_empty() || state.contains(") Z ")
}

/// Whether the process holds a lock on a file or folder.
pub(crate) fn holds_a_lock(pid: u32) -> bool {
    std::fs::read_to_string("/proc/locks")
        .unwrap()
        .contains(&format!(" {pid} "))
}
