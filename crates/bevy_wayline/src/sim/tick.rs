//! Runs each map's crowd through a tick.

use super::{
    inbox::look_again,
    outcomes::pass_on_notices,
    stage::Stage,
    state::{Traffic, Unit},
};
use crate::{NavDiagnostics, NavGrid, PlanningBudget, fixtures::Laid};
use bevy::{
    diagnostic::Diagnostics,
    platform::time::Instant,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPool},
};
use wayline::{
    Work,
    crowd::{Notice, PlanningTask},
};

/// However many searches wait, tables get this share of the budget, since they make the searches cheaper.
const TABLES_SHARE: u64 = 4;

pub(crate) fn plan(
    mut maps: Query<(&mut NavGrid, &mut Traffic)>,
    budget: Res<PlanningBudget>,
    time: Res<Time>,
    mut diagnostics: Diagnostics,
) {
    let (began, mut searches, mut queued) = (Instant::now(), 0, 0);
    for (mut grid, mut traffic) in &mut maps {
        let reserved = if grid.is_optimized() { 0 } else { budget.0.0 / TABLES_SHARE };
        traffic.crowd.begin_tick(&grid, time.delta());
        let stats = traffic.crowd.plan(&grid, Work(budget.0.0 - reserved), run_on_pool);
        // Tables change no cost, so a game that watches its grid for changes need not hear of them.
        grid.bypass_change_detection().optimize_within(&mut stats.spare.max(Work(reserved)));
        (searches, queued) = (searches + stats.searches, queued + stats.queued);
    }
    diagnostics.add_measurement(&NavDiagnostics::SEARCHES, || searches as f64);
    diagnostics.add_measurement(&NavDiagnostics::QUEUED, || queued as f64);
    diagnostics.add_measurement(&NavDiagnostics::PLANNING_TIME, || began.elapsed().as_secs_f64() * 1e3);
}

fn run_on_pool(mut tasks: Vec<PlanningTask>) {
    if tasks.len() == 1 {
        return tasks.drain(..).for_each(PlanningTask::run);
    }
    ComputeTaskPool::get_or_init(TaskPool::default).scope(|scope| {
        tasks.into_iter().for_each(|task| scope.spawn(async move { task.run() }));
    });
}

pub(crate) fn report(
    mut maps: Query<(Entity, &mut Traffic)>,
    units: Query<&Unit>,
    laid: Res<Laid>,
    mut commands: Commands,
) {
    for (map, mut traffic) in &mut maps {
        let order_of = |entity| units.get(entity).ok()?.sent_order(entity);
        pass_on_notices((map, &mut traffic), &laid, order_of, &mut commands, |_, _| ());
    }
}

pub(crate) fn steer(mut maps: Query<(&NavGrid, &mut Traffic)>) {
    for (grid, mut traffic) in &mut maps {
        traffic.crowd.steer(grid);
    }
}

/// Moves units a cell at a time, so that observers see each one on each centre and can stop it there.
pub(crate) fn move_units(world: &mut World, mut concerned: Local<Vec<Entity>>) -> Result {
    while world.run_system_cached_with(advance, &mut *concerned)? == Round::NotLast {
        world.run_system_cached_with(look_again, &concerned[..])?;
        world.run_system_cached(steer)?;
    }
    Ok(())
}

#[derive(PartialEq)]
enum Round {
    Last,
    NotLast,
}

fn advance(
    InMut(concerned): InMut<Vec<Entity>>,
    mut maps: Query<(Entity, &NavGrid, &mut Traffic)>,
    units: Query<&Unit>,
    laid: Res<Laid>,
    mut stage: Stage,
    mut commands: Commands,
) -> Round {
    let mut round = Round::Last;
    concerned.clear();
    for (map, _, mut traffic) in maps.iter_mut().filter(|(_, grid, traffic)| traffic.crowd.is_for(grid)) {
        traffic.crowd.advance();
        stage.show(map, &traffic);
        let order_of = |entity| units.get(entity).ok()?.sent_order(entity);
        pass_on_notices((map, &mut traffic), &laid, order_of, &mut commands, |entity, notice| {
            concerned.push(entity);
            // A unit must not be drawn sliding from a link's entry to its exit.
            if let Notice::Linked { .. } = notice {
                stage.forget_move(entity);
            }
        });
        if traffic.crowd.has_time_left() {
            round = Round::NotLast;
        }
    }
    round
}
