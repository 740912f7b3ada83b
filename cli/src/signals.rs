//! Hearing Ctrl-C and SIGTERM, for commands that have something to end or remove first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use flicker_domain::{Error, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use tokio::signal::unix::{SignalKind, signal};

/// Ends at Ctrl-C or SIGTERM. It listens from the call on, not from the first poll.
pub(crate) fn interrupted() -> impl Future<Output = ()> + Send + 'static {
    let signals = (signal(SignalKind::interrupt()), signal(SignalKind::terminate()));
    async move {
        let (Ok(mut interrupt), Ok(mut terminate)) = signals else { return std::future::pending().await };
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    }
}

/// Runs `work` with a flag that a signal sets. Work that waits is dropped then; work that blocks must watch the flag.
pub(crate) async fn unless_interrupted<T>(work: impl AsyncFnOnce(Arc<AtomicBool>) -> Result<T>) -> Result<T> {
    let stop = Arc::new(AtomicBool::new(false));
    // A handler cannot be taken away again, so one of them ends the process as usual once the work is over.
    let is_over = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, is_over.clone())
            .and_then(|_| signal_hook::flag::register(signal, stop.clone()))
            .map_err(|error| Error::failed(format!("cannot listen for signals: {error}")))?;
    }
    let done = tokio::select! {
        done = work(stop.clone()) => Some(done),
        () = interrupted() => None,
    };
    is_over.store(true, Relaxed);
    done.filter(|_| !stop.load(Relaxed)).unwrap_or_else(|| Err(Error::failed("interrupted")))
}
