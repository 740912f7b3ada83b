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
