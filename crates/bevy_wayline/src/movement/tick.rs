//! Runs each map's crowd through the phases of a tick.

use super::{display::Display, listeners::Listeners};
use crate::{
    maps::{MapCrowd, NavGrid},
    requests::Outcomes,
    schedule::{NavDiagnostics, NavSubstep, PeakPlanningBudget, PlanningBudget, SameThread, SetOff},
};
use bevy::{
    diagnostic::Diagnostics,
    platform::time::Instant,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPool},
};
use wayline::crowd::{Notice, PlanningTask};

pub(super) fn plan(
    mut maps: Query<(Entity, &mut NavGrid, &mut MapCrowd)>,
    usual: Res<PlanningBudget>,
    peak: Option<Res<PeakPlanningBudget>>,
    set_off: Res<SetOff>,
    listeners: Res<Listeners>,
    time: Res<Time>,
    mut outcomes: Outcomes,
    mut diagnostics: Diagnostics,
    _: SameThread,
) {
    let began = Instant::now();
    let peak = peak.map_or(PeakPlanningBudget::implied_by(*usual), |peak| *peak);
    let mut searches = 0;
    let mut queued = 0;
    for (map, mut grid, mut crowd) in &mut maps {
        // Tables change no cost, so a game that watches its grid for changes need not hear of them.
        let grid = grid.bypass_change_detection();
        crowd.set_departure(set_off.0);
        crowd.set_entries(listeners.0);
        crowd.begin_tick(grid, time.delta());
        let budget = crowd.planning_budget(usual.0, peak.0);
        let stats = crowd.plan_and_optimize(grid, budget, run_on_pool);
        searches += stats.searches;
        queued += stats.queued;
        for (walker, notice) in crowd.take_notices() {
            if let Some(entity) = crowd.entity(walker) {
                outcomes.pass_on(map, entity, notice);
            }
        }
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

pub(super) fn decide(mut maps: Query<(&NavGrid, &mut MapCrowd)>, _: SameThread) {
    for (grid, mut crowd) in &mut maps {
        crowd.decide(grid);
    }
}

/// What the latest [`advance`] left to do.
#[derive(Resource, Default)]
pub(super) struct LastRound {
    observed: Vec<Entity>,
    maps_with_time_left: usize,
}

impl LastRound {
    /// The units for which it triggered an event.
    pub(super) fn observed(&self) -> &[Entity] {
        &self.observed
    }
}

/// Moves units as far as the next centre, so that observers see each one there and can stop it.
pub(super) fn advance(
    mut maps: Query<(Entity, &NavGrid, &mut MapCrowd)>,
    mut round: ResMut<LastRound>,
    mut display: Display,
    mut outcomes: Outcomes,
    _: SameThread,
) {
    round.observed.clear();
    round.maps_with_time_left = 0;
    for (map, _, mut crowd) in maps.iter_mut().filter(|(_, grid, crowd)| crowd.is_for(grid)) {
        let coasted = crowd.advance_sparsely();
        display.show(map, &crowd, coasted);
        for (walker, notice) in crowd.take_notices() {
            let Some(entity) = crowd.entity(walker) else { continue };
            round.observed.push(entity);
            // A unit must not be drawn sliding from a link's entry to its exit.
            if let Notice::Linked { .. } = notice {
                display.forget_move(entity);
            }
            outcomes.pass_on(map, entity, notice);
        }
        round.maps_with_time_left += usize::from(crowd.has_time_left());
    }
}

pub(super) fn run_substeps(world: &mut World) {
    while world.resource::<LastRound>().maps_with_time_left > 0 {
        world.run_schedule(NavSubstep);
    }
}
