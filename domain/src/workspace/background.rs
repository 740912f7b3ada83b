//! Work that goes on beside the caller's. The work tree decides whether it really does.

use std::sync::mpsc;

use super::Workspace;

/// The result of a job that may still be running.
pub(crate) struct Background<T>(mpsc::Receiver<T>);

impl Workspace {
    pub(crate) fn in_background<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Background<T> {
        let (sender, receiver) = mpsc::channel();
        let workspace = self.clone();
        self.tree.run_in_background(Box::new(move || {
            // The receiver is gone if the caller has failed meanwhile.
            let _ = sender.send(job(&workspace));
        }));
        Background(receiver)
    }
}

impl<T> Background<T> {
    /// Returns `None` if the job panicked.
    pub(crate) fn wait(self) -> Option<T> {
        self.0.recv().ok()
    }
}
