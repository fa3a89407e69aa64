//! Runs each navigation world's crowd through the phases of a tick.

use super::{crossing::Crossings, display::Display, listeners::Listeners};
use crate::{
    dispatch::Outcomes,
    maps::{MapCrowd, NavWorld, NavWorldData, NavWorldGrid, grid_mut},
    schedule::{NavDiagnostics, NavSubstep, PeakPlanningBudget, PlanningBudget, SameThread, SetOff},
    seniority::Seniority,
};
use bevy::{
    diagnostic::Diagnostics,
    ecs::{change_detection::Tick, system::SystemChangeTick},
    platform::time::Instant,
    prelude::*,
};
use wayline::crowd::Notice;

pub(super) fn plan(
    mut nav_worlds: Query<(Entity, NavWorldGrid, &mut MapCrowd, &Seniority)>,
    usual: Res<PlanningBudget>,
    peak: Option<Res<PeakPlanningBudget>>,
    set_off: Res<SetOff>,
    listeners: Res<Listeners>,
    time: Res<Time>,
    mut outcomes: Outcomes,
    mut diagnostics: Diagnostics,
    mut substep: ResMut<LastSubstep>,
    now: SystemChangeTick,
    _: SameThread,
) {
    let began = Instant::now();
    substep.planned = now.this_run();
    let peak = peak.map_or(PeakPlanningBudget::implied_by(*usual), |peak| *peak);
    let mut searches = 0;
    let mut queued = 0;
    for (entity, mut ground, mut crowd, _) in nav_worlds.iter_mut().sort::<&Seniority>() {
        let Some(grid) = grid_mut(&mut ground) else { continue };
        crowd.set_departure(set_off.0);
        crowd.set_entries(listeners.entries);
        crowd.set_bumps(listeners.bumps);
        crowd.begin_tick(grid, time.delta());
        let budget = crowd.planning_budget(usual.0, peak.0);
        let stats = crowd.plan_and_optimize(grid, budget);
        searches += stats.searches;
        queued += stats.queued;
        let Some(nav_world) = NavWorld::new((entity, (ground.0.as_deref(), ground.1.as_deref()))) else { continue };
        for (walker, notice) in crowd.take_notices() {
            if let Some(entity) = crowd.entity(walker) {
                outcomes.pass_on(nav_world, &crowd, entity, notice);
            }
        }
    }
    diagnostics.add_measurement(&NavDiagnostics::SEARCHES, || searches as f64);
    diagnostics.add_measurement(&NavDiagnostics::QUEUED, || queued as f64);
    diagnostics.add_measurement(&NavDiagnostics::PLANNING_TIME, || began.elapsed().as_secs_f64() * 1e3);
}

pub(super) fn decide(mut nav_worlds: Query<(NavWorldData, &mut MapCrowd)>, _: SameThread) {
    for (nav_world, mut crowd) in &mut nav_worlds {
        NavWorld::new(nav_world).into_iter().for_each(|nav_world| crowd.decide(nav_world.grid()));
    }
}

/// What the latest [`advance`] left to do.
#[derive(Resource, Default)]
pub(super) struct LastSubstep {
    observed: Vec<Entity>,
    nav_worlds_with_time_left: usize,
    planned: Tick,
}

impl LastSubstep {
    /// The units for which it triggered an event.
    pub(super) fn observed(&self) -> &[Entity] {
        &self.observed
    }

    /// When the tick's planning ran. What has changed since, observers have changed.
    pub(super) fn planned(&self) -> Tick {
        self.planned
    }
}

/// Moves units as far as the next centre, so that observers see each one there and can stop it.
pub(super) fn advance(
    mut nav_worlds: Query<(NavWorldData, &mut MapCrowd, &Seniority)>,
    mut substep: ResMut<LastSubstep>,
    mut units: ParamSet<(Crossings, (Display, Outcomes))>,
    _: SameThread,
) {
    substep.observed.clear();
    substep.nav_worlds_with_time_left = 0;
    for (data @ (holder, _), mut crowd, _) in nav_worlds.iter_mut().sort::<&Seniority>() {
        let Some(nav_world) = NavWorld::new(data).filter(|nav_world| crowd.is_for(nav_world.grid())) else { continue };
        let reckoned = crowd.advance(nav_world.grid());
        let notices = crowd.take_notices();
        for (walker, notice) in notices.iter().filter(|_| matches!(nav_world, NavWorld::Atlas(_))) {
            if let &Notice::Linked { to, .. } = notice
                && let Some((entity, state)) = crowd.entity(*walker).zip(crowd.state(*walker))
            {
                units.p0().cross(nav_world, entity, to, state.position);
            }
        }
        let (mut display, mut outcomes) = units.p1();
        display.show(holder, &crowd, reckoned);
        for (walker, notice) in notices {
            let Some(entity) = crowd.entity(walker) else { continue };
            substep.observed.push(entity);
            // A unit must not be drawn sliding from a link's entry to its exit.
            if let Notice::Linked { .. } = notice {
                display.forget_move(entity);
            }
            outcomes.pass_on(nav_world, &crowd, entity, notice);
        }
        substep.nav_worlds_with_time_left += usize::from(crowd.has_time_left());
    }
}

pub(super) fn run_substeps(world: &mut World) {
    while world.resource::<LastSubstep>().nav_worlds_with_time_left > 0 {
        world.run_schedule(NavSubstep);
    }
}
