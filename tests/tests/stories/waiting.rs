//! Waiting for what another process does.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use flicker_tests::Sandbox;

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

/// A program that never answers. It starts a helper, which must not outlive Flicker either.
pub(crate) struct HangingProgram {
    pid_file: PathBuf,
}

impl HangingProgram {
    /// Puts it on the sandbox's PATH under this name.
    pub(crate) fn install(repo: &Sandbox, name: &str) -> Self {
        let pid_file = repo.home.join("helper.pid");
        let path = format!("../bin/{name}");
        let script = format!(
            "#!/bin/sh\n/bin/sleep 60 &\necho $! > '{}'\nwait\n",
            pid_file.display()
        );
        repo.write(&path, script);
        repo.set_mode(&path, 0o755);
        Self { pid_file }
    }

    #[track_caller]
    pub(crate) fn wait_for_start(&self) {
        soon(|| self.helper_pid().ends_with('\n'));
    }

    /// Waits for the helper to end, and forgets it so that the program can be started again.
    #[track_caller]
    pub(crate) fn assert_gone(&self) {
        soon(|| has_ended(&self.helper_pid()));
        std::fs::remove_file(&self.pid_file).unwrap();
    }

    fn helper_pid(&self) -> String {
        std::fs::read_to_string(&self.pid_file).unwrap_or_default()
    }
}
