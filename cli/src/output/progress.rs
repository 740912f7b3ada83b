//! A line on the terminal for work that takes a while. Nothing is drawn when stderr is not one.

use std::io::IsTerminal;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use flicker_adapters::Progress;
use indicatif::{HumanBytes, ProgressBar};

/// Smaller transfers finish too quickly to need a progress line.
const SHOWN_FROM_BYTES: u64 = 2 << 20;

#[derive(Default)]
pub(crate) struct ProgressLine(Mutex<State>);

#[derive(Default)]
struct State {
    spinner: Option<ProgressBar>,
    task: String,
    bytes: u64,
}

impl ProgressLine {
    pub(crate) fn listener(self: &Arc<Self>) -> Progress {
        let line = self.clone();
        Arc::new(move |task, bytes| line.advance(task, bytes))
    }

    pub(crate) fn clear(&self) {
        if let Some(spinner) = self
            .0
            .lock()
            .ok()
            .and_then(|mut state| std::mem::take(&mut *state).spinner)
        {
            spinner.finish_and_clear();
        }
    }

    fn advance(&self, task: &str, bytes: u64) {
        if !std::io::stderr().is_terminal() {
            return;
        }
        let Ok(mut state) = self.0.lock() else { return };
        state.bytes = if state.task == task {
            state.bytes + bytes
        } else {
            bytes
        };
        task.clone_into(&mut state.task);
        let message = match state.bytes {
            0 => super::printable(task),
            1..SHOWN_FROM_BYTES => return,
            moved => format!("{task} {}", HumanBytes(moved)),
        };
        let spinner = state.spinner.get_or_insert_with(ProgressBar::new_spinner);
        spinner.set_message(message);
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
}
