//! Spreads independent jobs over the cores. Results keep their order, so they do not depend on the number of cores.

use crate::Work;
use std::{iter::Flatten, num::NonZero, sync::Mutex, thread, vec::IntoIter};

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

/// `job` of each item, where each takes about `effort` and there may be very many.
pub(crate) fn map_each<T: Sync, R: Send>(
    items: &[T],
    effort: Work,
    job: impl Fn(&T) -> R + Sync,
) -> Flatten<IntoIter<Vec<R>>> {
    let batches: Vec<&[T]> = items.chunks((WORTH_A_THREAD.0 / 4 / effort.0).max(1) as usize).collect();
    let all = Work(effort.0 * items.len() as u64);
    map(batches, all, |batch| batch.iter().map(&job).collect::<Vec<R>>()).into_iter().flatten()
}

fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}
