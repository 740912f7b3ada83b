//! What all the programs that Flicker starts have in common.

use std::io;

use flicker_domain::{Error, text};

/// The id of a child that leads its own process group. Dropping it ends the child, with all that it
/// started.
pub(crate) struct Group(pub(crate) u32);

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(group) = rustix::process::Pid::from_raw(self.0 as i32) {
            // The group has usually exited already, so an error is expected.
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
    }
}

pub(crate) fn cannot_run(program: &str, error: io::Error) -> Error {
    Error::failed(format!("cannot run {program}: {error}"))
        .hint(format!("install {program}, or put it on PATH"))
}

pub(crate) fn program_failed(program: &str, stderr: &[u8]) -> Error {
    let printed = String::from_utf8_lossy(stderr);
    Error::failed(format!(
        "{program} failed: {}",
        text::excerpt(&printed, 400)
    ))
}
