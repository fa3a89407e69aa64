//! Runs each site's crowd through the phases of a tick.

use super::{crossing::Crossings, display::Display, listeners::Listeners};
use crate::{
    maps::{MapCrowd, Site, SiteData, SiteGrid, grid_mut},
    requests::Outcomes,
    schedule::{NavDiagnostics, NavSubstep, PeakPlanningBudget, PlanningBudget, SameThread, SetOff},
    seniority::Seniority,
};
use bevy::{
    diagnostic::Diagnostics,
    platform::time::Instant,
    prelude::*,
    tasks::{ComputeTaskPool, TaskPool},
};
use wayline::crowd::{Notice, PlanningTask};

pub(super) fn plan(
    mut sites: Query<(Entity, SiteGrid, &mut MapCrowd, &Seniority)>,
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
    for (entity, mut ground, mut crowd, _) in sites.iter_mut().sort::<&Seniority>() {
        let Some(grid) = grid_mut(&mut ground) else { continue };
        crowd.set_departure(set_off.0);
        crowd.set_entries(listeners.entries);
        crowd.set_bumps(listeners.bumps);
        crowd.begin_tick(grid, time.delta());
        let budget = crowd.planning_budget(usual.0, peak.0);
        let stats = crowd.plan_and_optimize(grid, budget, run_on_pool);
        searches += stats.searches;
        queued += stats.queued;
        let Some(site) = Site::new((entity, (ground.0.as_deref(), ground.1.as_deref()))) else { continue };
        for (walker, notice) in crowd.take_notices() {
            if let Some(entity) = crowd.entity(walker) {
                outcomes.pass_on(site, &crowd, entity, notice);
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

pub(super) fn decide(mut sites: Query<(SiteData, &mut MapCrowd)>, _: SameThread) {
    for (site, mut crowd) in &mut sites {
        Site::new(site).into_iter().for_each(|site| crowd.decide(site.grid()));
    }
}

/// What the latest [`advance`] left to do.
#[derive(Resource, Default)]
pub(super) struct LastRound {
    observed: Vec<Entity>,
    sites_with_time_left: usize,
}

impl LastRound {
    /// The units for which it triggered an event.
    pub(super) fn observed(&self) -> &[Entity] {
        &self.observed
    }
}

/// Moves units as far as the next centre, so that observers see each one there and can stop it.
pub(super) fn advance(
    mut sites: Query<(SiteData, &mut MapCrowd, &Seniority)>,
    mut round: ResMut<LastRound>,
    mut units: ParamSet<(Crossings, (Display, Outcomes))>,
    _: SameThread,
) {
    round.observed.clear();
    round.sites_with_time_left = 0;
    for (data @ (holder, _), mut crowd, _) in sites.iter_mut().sort::<&Seniority>() {
        let Some(site) = Site::new(data).filter(|site| crowd.is_for(site.grid())) else { continue };
        let coasted = crowd.advance_sparsely();
        let notices = crowd.take_notices();
        for (walker, notice) in notices.iter().filter(|_| matches!(site, Site::Atlas(_))) {
            if let &Notice::Linked { to, .. } = notice
                && let Some((entity, state)) = crowd.entity(*walker).zip(crowd.state(*walker))
            {
                units.p0().cross(site, entity, to, state.position);
            }
        }
        let (mut display, mut outcomes) = units.p1();
        display.show(holder, &crowd, coasted);
        for (walker, notice) in notices {
            let Some(entity) = crowd.entity(walker) else { continue };
            round.observed.push(entity);
            // A unit must not be drawn sliding from a link's entry to its exit.
            if let Notice::Linked { .. } = notice {
                display.forget_move(entity);
            }
            outcomes.pass_on(site, &crowd, entity, notice);
        }
        round.sites_with_time_left += usize::from(crowd.has_time_left());
    }
}

pub(super) fn run_substeps(world: &mut World) {
    while world.resource::<LastRound>().sites_with_time_left > 0 {
        world.run_schedule(NavSubstep);
    }
}
