//! Runs all parallel work on Bevy's compute pool.

use bevy::tasks::{ComputeTaskPool, TaskPool};

/// A [`wayline::parallel::Executor`].
pub(crate) fn run_on_pool(helpers: usize, work: &(dyn Fn() + Sync)) {
    let pool = ComputeTaskPool::get_or_init(TaskPool::default);
    pool.scope(|scope| {
        (0..helpers.min(pool.thread_num())).for_each(|_| scope.spawn(async move { work() }));
        work();
    });
}
