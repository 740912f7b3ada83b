//! Ctrl-C and SIGTERM, for commands that have something to end or remove first.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use flicker_domain::{Error, Result};
use tokio::signal::unix::{SignalKind, signal};

/// Resolves at Ctrl-C or SIGTERM. It starts listening when it is called, not when it is first
/// polled.
pub(crate) fn interrupted() -> impl Future<Output = ()> + Send + 'static {
    let signal = next_signal();
    async {
        signal.await;
    }
}

/// Runs `work` until it ends or a signal arrives. A signal cancels it at its next `await` and sets
/// the flag that it is given, which blocking code must poll.
pub(crate) async fn unless_interrupted<T>(
    work: impl AsyncFnOnce(Arc<AtomicBool>) -> Result<T>,
) -> Result<T> {
    let stop = Arc::<AtomicBool>::default();
    let is_over = Arc::<AtomicBool>::default();
    watch_signals(stop.clone(), is_over.clone())?;
    let done = tokio::select! {
        done = work(stop.clone()) => Some(done),
        () = interrupted() => None,
    };
    // After a signal the other thread may see that same one late, and must not cut the cleanup
    // short.
    is_over.store(done.is_some(), Relaxed);
    match done {
        Some(result) if !stop.load(Relaxed) => result,
        _ => Err(Error::failed("interrupted")),
    }
}

/// Listens on a thread of its own, since the work may block this one.
fn watch_signals(stop: Arc<AtomicBool>, is_over: Arc<AtomicBool>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .build();
    let runtime =
        runtime.map_err(|error| Error::failed(format!("cannot listen for signals: {error}")))?;
    let mut next = {
        let _context = runtime.enter();
        next_signal()
    };
    std::thread::spawn(move || {
        runtime.block_on(async {
            loop {
                let signal = next.await;
                // A signal handler cannot be taken away again, so once the work is over this ends
                // the process instead.
                if is_over.load(Relaxed) {
                    std::process::exit(128 + signal.as_raw_value());
                }
                stop.store(true, Relaxed);
                next = next_signal();
            }
        })
    });
    Ok(())
}

fn next_signal() -> impl Future<Output = SignalKind> + Send + 'static {
    let listeners = (
        signal(SignalKind::interrupt()),
        signal(SignalKind::terminate()),
    );
    async move {
        let (Ok(mut interrupt), Ok(mut terminate)) = listeners else {
            return std::future::pending().await;
        };
        tokio::select! {
            _ = interrupt.recv() => SignalKind::interrupt(),
            _ = terminate.recv() => SignalKind::terminate(),
        }
    }
}
