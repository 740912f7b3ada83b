//! Spreading work over the cores. The calling thread works too: a thread pool would leave it idle,
//! and start one thread more.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MOST_THREADS: usize = 8;
/// The fewest files that are worth a thread.
pub(crate) const CHUNK_SIZE: usize = 64;

/// Finding this out reads several files.
static THREADS: LazyLock<usize> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    cores.min(MOST_THREADS)
});

/// Runs `work` on one chunk of a long list for each core. The results are in the chunks' order.
pub(crate) fn in_chunks<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    if items.len() < 2 * CHUNK_SIZE {
        return vec![work(items)];
    }
    let size = items.len().div_ceil(*THREADS).max(CHUNK_SIZE);
    map(&Vec::from_iter(items.chunks(size)), |chunk| work(chunk))
}

/// Runs `work` on each job, which the next free thread takes. The results are in the jobs' order.
pub(crate) fn map<J: Sync, R: Send>(jobs: &[J], work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    map_on(*THREADS, jobs, work)
}

/// Like [`map`], but it leaves one core to the work that another thread is doing.
pub(crate) fn map_beside<J: Sync, R: Send>(jobs: &[J], work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    map_on(*THREADS - 1, jobs, work)
}

fn map_on<J: Sync, R: Send>(threads: usize, jobs: &[J], work: impl Fn(&J) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_jobs = || {
        let mut results = Vec::new();
        loop {
            let index = next.fetch_add(1, Relaxed);
            let Some(job) = jobs.get(index) else {
                return results;
            };
            results.push((index, work(job)));
        }
    };
    let mut results = std::thread::scope(|scope| {
        let helpers = 1..jobs.len().min(threads);
        let helpers: Vec<_> = helpers.map(|_| scope.spawn(take_jobs)).collect();
        let mut results = take_jobs();
        for helper in helpers {
            let done = helper.join();
            results.extend(done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_items() {
        for count in [0, 1, 2 * CHUNK_SIZE, 1_001] {
            let items = Vec::from_iter(0..count);
            assert_eq!(map(&items, |item| *item), items);
            assert_eq!(in_chunks(&items, <[_]>::to_vec).concat(), items);
        }
    }
}
