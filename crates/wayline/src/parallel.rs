//! Spreads independent jobs over the cores. Results keep their order, so they do not depend on the number of cores.

use crate::Work;
use std::{num::NonZero, sync::Mutex, thread};

/// Less work than this does not repay starting a thread.
const WORTH_A_THREAD: Work = Work(8_000);

/// `job` of each item. `effort` is about what all of them take together.
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, effort: Work, job: impl Fn(T) -> R + Sync) -> Vec<R> {
    let wanted = items.len().min((effort.0 / WORTH_A_THREAD.0).try_into().unwrap_or(usize::MAX));
    let threads = if wanted > 1 { wanted.min(cores()) } else { 1 };
    if threads == 1 {
        return items.into_iter().map(job).collect();
    }
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let waiting = Mutex::new(items.into_iter().zip(&mut results));
    let take = || waiting.lock().ok()?.next();
    let work = || std::iter::from_fn(take).for_each(|(item, result)| *result = Some(job(item)));
    thread::scope(|scope| {
        // If a thread cannot be started, this one does its share.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
    results.into_iter().flatten().collect()
}

fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}
