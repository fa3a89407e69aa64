//! Spreads independent jobs over the cores. Results keep their order, so they do not depend on the number of cores.
//!
//! All of the crate's parallel work comes through here. An engine can run that work on its own thread pool.

use crate::Work;
use std::{
    num::NonZero,
    sync::{LazyLock, Mutex, OnceLock},
    thread,
};

/// Less work than this does not repay another thread.
const WORTH_A_THREAD: Work = Work(8_000);

/// A function that calls `work` on this thread, and on up to `helpers` other threads. It must return only when all of
/// those calls have returned.
pub type Executor = fn(helpers: usize, work: &(dyn Fn() + Sync));

static EXECUTOR: OnceLock<Executor> = OnceLock::new();

/// Makes `executor` run all of this crate's later parallel work in this process. Without an executor, the crate starts
/// threads of its own. Only the first call has an effect.
///
/// ```
/// wayline::parallel::set_executor(|_, work| work());
/// ```
pub fn set_executor(executor: Executor) {
    _ = EXECUTOR.set(executor);
}

/// Calls `job` on each of `items`, and returns the results in the same order. `effort` is an estimate of the work of
/// all the calls together, and decides how many threads are used.
pub fn map<T: Send, R: Send>(items: Vec<T>, effort: Work, job: impl Fn(T) -> R + Sync) -> Vec<R> {
    let threads = items.len().min((effort.0 / WORTH_A_THREAD.0).try_into().unwrap_or(usize::MAX));
    if threads <= 1 {
        return items.into_iter().map(job).collect();
    }
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let waiting = Mutex::new(items.into_iter().zip(&mut results));
    let take = || waiting.lock().ok()?.next();
    let execute = EXECUTOR.get().copied().unwrap_or(on_new_threads);
    execute(threads - 1, &|| std::iter::from_fn(take).for_each(|(item, result)| *result = Some(job(item))));
    results.into_iter().flatten().collect()
}

/// One list for each batch of the items, where an item takes about `effort` and there may be very many.
pub(crate) fn map_batches<T: Sync, R: Send>(
    items: &[T],
    effort: Work,
    job: impl Fn(&[T]) -> Vec<R> + Sync,
) -> Vec<Vec<R>> {
    let batches: Vec<&[T]> = items.chunks((WORTH_A_THREAD.0 / 4 / effort.0).max(1) as usize).collect();
    map(batches, Work(effort.0 * items.len() as u64), job)
}

fn on_new_threads(helpers: usize, work: &(dyn Fn() + Sync)) {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    if *CORES == 1 {
        return work();
    }
    thread::scope(|scope| {
        // If a thread cannot be started, this one does its share.
        (0..helpers.min(*CORES - 1)).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
}
