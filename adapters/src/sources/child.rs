//! Running git, npm or a forge's client for one task, within its time limit.

use std::io::{IsTerminal, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use flicker_domain::{Error, Result};

use crate::Environment;
use crate::files::Failure;
use crate::process::{self, Group};

const LIMIT_VARIABLE: &str = "FLICKER_FETCH_TIMEOUT";
const DEFAULT_SECONDS: u64 = 120;
const POLL_TIME: Duration = Duration::from_millis(2);

pub(crate) struct Runner<'a> {
    pub(crate) environment: &'a Environment,
    stop: &'a AtomicBool,
    started: Instant,
    limit: Duration,
}

impl<'a> Runner<'a> {
    pub(crate) fn new(environment: &'a Environment, stop: &'a AtomicBool) -> Result<Self> {
        let seconds = environment
            .variable(LIMIT_VARIABLE)
            .map_or(Ok(DEFAULT_SECONDS), str::parse);
        let seconds = seconds.map_err(|_| {
            Error::usage(format!(
                "{LIMIT_VARIABLE} must be a whole number of seconds"
            ))
        })?;
        Ok(Self {
            environment,
            stop,
            started: Instant::now(),
            limit: Duration::from_secs(seconds),
        })
    }

    /// Runs the command and returns its stdout. If it fails, the error quotes its stderr.
    pub(crate) fn output(&self, command: &mut Command) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.run(command, &[])?.into_output()?).into_owned())
    }

    /// Runs the command with this input, and returns what it printed even if it fails.
    pub(crate) fn run(&self, command: &mut Command, input: &[u8]) -> Result<Finished> {
        let program = command.get_program().to_string_lossy().into_owned();
        let cannot_run = |error| process::cannot_run(&program, error);
        // Output goes to files, because a pipe would stay open until every descendant process had
        // exited.
        let capture = || tempfile::tempfile().cannot("write in", &std::env::temp_dir());
        let (out, err) = (capture()?, capture()?);
        let mut stdin = capture()?;
        stdin
            .write_all(input)
            .and_then(|()| stdin.rewind())
            .map_err(cannot_run)?;
        command
            .stdin(stdin)
            .stdout(out.try_clone().map_err(cannot_run)?)
            .stderr(err.try_clone().map_err(cannot_run)?);
        // At a terminal it stays in our process group, where ssh can ask for a passphrase and
        // Ctrl-C reaches it.
        let has_own_group = !std::io::stderr().is_terminal();
        if has_own_group {
            command.process_group(0);
        }
        let mut child = command.spawn().map_err(cannot_run)?;
        let status = loop {
            if let Some(status) = child.try_wait().map_err(cannot_run)? {
                break status;
            }
            if let Err(error) = self.check_stop_and_timeout(&program) {
                if has_own_group {
                    // Dropping the group ends every process in it.
                    drop(Group(child.id()));
                }
                let _ = child.kill().and_then(|()| child.wait());
                return Err(error);
            }
            std::thread::sleep(POLL_TIME);
        };
        Ok(Finished {
            program,
            has_succeeded: status.success(),
            out: bytes_of(out),
            err: bytes_of(err),
        })
    }

    fn check_stop_and_timeout(&self, program: &str) -> Result<()> {
        if self.stop.load(Relaxed) {
            return Err(Error::failed("interrupted"));
        }
        if self.started.elapsed() > self.limit {
            let message = format!(
                "{program} did not finish within the limit of {} s",
                self.limit.as_secs()
            );
            return Err(
                Error::failed(message).hint(format!("set {LIMIT_VARIABLE} to allow more seconds"))
            );
        }
        Ok(())
    }
}

pub(crate) struct Finished {
    program: String,
    has_succeeded: bool,
    pub(crate) out: Vec<u8>,
    err: Vec<u8>,
}

impl Finished {
    /// Its stdout or, if it failed, an error that quotes its stderr.
    pub(crate) fn into_output(self) -> Result<Vec<u8>> {
        if self.has_succeeded {
            return Ok(self.out);
        }
        Err(process::program_failed(&self.program, &self.err))
    }
}

fn bytes_of(mut file: std::fs::File) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = file.rewind().and_then(|()| file.read_to_end(&mut bytes));
    bytes
}
