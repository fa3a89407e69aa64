//! Movement from cell to cell, in which solid agents take turns and never overlap.
//!
//! The state is in small parts, each with an invariant of its own: `stepper`, `occupancy`, `trip`, `waiting`,
//! `substeps` and `sightings`. The rules are functions over a [`StepContext`], which holds those and the agents.

mod advance;
mod any_angle;
mod context;
mod inspection;
mod mid_step;
mod motion;
mod occupancy;
mod patience;
mod placing;
mod reckoning;
mod resting;
mod round_bodies;
mod sightings;
mod stepper;
mod stepping;
mod store;
mod substeps;
mod traffic;
mod trip;
mod tuning;
mod waiting;
mod walker;

use super::{
    Steering,
    encounters::{Walking, YieldRequest},
};
use crate::{
    Grid, PathError, Revision,
    agents::{Agents, Body, Corridor, DeadReckoning, Effect, Gait, Slot, Stride, Traits, WalkerId, WalkerState},
    following::placement::Newcomers,
    motors::{Change, Context, Motor},
    prefetch::{stages_ahead, with_rest},
    space::{Cell, CellSet, Dir, Ground},
};
use context::StepContext;
use glam::{UVec2, Vec2};
use std::{sync::Arc, time::Duration};
use store::CellStore;
use substeps::Readiness;
use traffic::Traffic;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct CellMotor {
    store: CellStore,
    newcomers: Newcomers,
    traffic: Traffic,
}

impl CellMotor {
    pub(super) fn new(size: UVec2) -> Self {
        Self { store: CellStore::new(size), newcomers: Newcomers::default(), traffic: Traffic::default() }
    }

    fn put(&mut self, context: &mut Context, slot: Slot, position: Vec2, cell: Cell) {
        placing::put(&mut StepContext::new(context, &mut self.store), &mut self.newcomers, slot, position, cell);
    }

    fn about_to_reckon(&self) -> usize {
        if self.store.substeps.count_in_tick() == 0 { self.store.substeps.reckoning() } else { 0 }
    }
}

impl Motor for CellMotor {
    fn add(&mut self, _: &mut Context, slot: Slot) {
        self.store.reset(slot);
        self.store.substeps.add(slot);
    }

    fn remove(&mut self, context: &mut Context, slot: Slot) {
        self.lift(context, slot);
        self.store.reset(slot);
        self.store.substeps.dismiss(slot);
    }

    fn lift(&mut self, context: &mut Context, slot: Slot) {
        placing::lift(&mut StepContext::new(context, &mut self.store), slot);
    }

    fn fit(&mut self, context: &mut Context, slot: Slot, _: Option<Steering>, middle: Vec2) {
        let position = middle - context.agents[slot].extent().shift();
        self.put(context, slot, position, context.agents.cell_under(position).unwrap_or(context.agents[slot].cell()));
    }

    fn retune(&mut self, context: &mut Context, slot: Slot, old: Traits) {
        let (traits, step_context) = (*context.agents[slot].traits(), &mut StepContext::new(context, &mut self.store));
        step_context.store.rouse(&mut step_context.agents, slot);
        step_context.store.steppers[slot].change_speed(&old, &traits, step_context.agents.clock().delta());
        match (old.body(), traits.body()) {
            (Body::Ghost, Body::Solid | Body::Firm) => placing::put_down_here(step_context, &mut self.newcomers, slot),
            (Body::Solid | Body::Firm, Body::Ghost) => {
                placing::lift(step_context, slot);
                if !step_context.agents[slot].has_order() {
                    step_context.agents.ask(slot, Effect::Rest);
                }
            }
            _ => {}
        }
    }

    fn teleport(&mut self, context: &mut Context, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        context.agents.cell_under(middle - context.agents[slot].extent().shift())?;
        self.fit(context, slot, None, middle);
        Ok(())
    }

    /// An agent that was set down between two centres goes on to the one ahead, though the other may be nearer.
    fn carry_on(&mut self, context: &mut Context, grid: &Grid, slot: Slot, velocity: Vec2) {
        if let Some((position, cell)) =
            mid_step::cell_ahead(&StepContext::new(context, &mut self.store), grid, slot, velocity)
        {
            self.put(context, slot, position, cell);
        }
    }

    fn send_through(&mut self, context: &mut Context, slot: Slot, cell: Cell, _: Vec2) {
        self.put(context, slot, self.state(&context.agents, slot).position, cell);
    }

    fn interrupt(&mut self, context: &mut Context, slot: Slot) {
        self.store.interrupt(&mut context.agents, slot);
    }

    fn note(&mut self, context: &mut Context, slot: Slot, change: Change) {
        self.store.note(&mut context.agents, slot, change);
    }

    fn prepare(&mut self, context: &mut Context, grid: &Grid, last_tick: Revision) {
        self.store.substeps.strike_dismissed();
        self.store.substeps.begin_tick();
        let step_context = &mut StepContext::new(context, &mut self.store);
        if last_tick != grid.revision() {
            inspection::check_steps(step_context, &mut self.newcomers, grid, last_tick);
        }
        step_context.store.occupancy.expire_reservations(step_context.agents.clock().now());
        placing::place_newcomers(step_context, &mut self.newcomers, grid);
    }

    fn begin_tick(&mut self, context: &mut Context) -> usize {
        let step_context = &mut StepContext::new(context, &mut self.store);
        let walking = call_roll(step_context);
        self.traffic.begin_tick(step_context);
        walking
    }

    fn decide(&mut self, context: &mut Context, grid: &Grid, yield_requests: Vec<YieldRequest>) -> Vec<YieldRequest> {
        self.store.substeps.strike_dismissed();
        let step_context = &mut StepContext::new(context, &mut self.store);
        yield_requests.iter().for_each(|yield_request| self.traffic.make_way(step_context, grid, yield_request));
        self.traffic.decide(step_context, grid);
        std::mem::take(&mut self.store.yield_requests)
    }

    fn advance(&mut self, context: &mut Context, _: &Grid, changes: &mut Vec<(WalkerId, WalkerState)>) -> usize {
        self.store.substeps.strike_dismissed();
        let reckoned = self.about_to_reckon();
        advance::advance(&mut StepContext::new(context, &mut self.store), changes);
        reckoned
    }

    fn has_time_left(&self) -> bool {
        self.store.substeps.has_running() || self.about_to_reckon() > 0
    }

    /// A solid agent runs into whoever holds up its next step.
    fn touches(&mut self, context: &mut Context, _: &Grid) -> Vec<(Slot, Option<Slot>)> {
        let step_context = StepContext::new(context, &mut self.store);
        let held = step_context.store.substeps.busy().iter().filter(|&&slot| {
            let agent = &step_context.agents[slot];
            !agent.is_steered()
                && agent.is_solid()
                && agent.has_order()
                && step_context.is_standing(slot)
                && step_context.store.waiting[slot].is_held_up()
        });
        let hold_up = |&slot: &Slot| {
            let (dir, next) = step_context.next_step(slot)?;
            Some((
                slot,
                Some(step_context.blocker(step_context.agents[slot].cell(), dir, next).filter(|&other| other != slot)?),
            ))
        };
        held.filter_map(hold_up).collect()
    }

    fn reckoning(&self) -> Vec<Slot> {
        self.store
            .substeps
            .busy()
            .iter()
            .copied()
            .filter(|&slot| self.store.substeps.reckoning_left(slot).is_some())
            .collect()
    }

    #[inline]
    fn stride(&self) -> Stride {
        self.store.substeps.stride()
    }

    fn end_reckoning(&mut self, context: &mut Context) {
        self.reckoning().into_iter().for_each(|slot| self.store.rouse(&mut context.agents, slot));
    }

    fn check_traits(&self, traits: &Traits) -> Result<(), PathError> {
        traits.check_speed()?;
        (traits.body() == Body::Ghost || traits.gait() != Gait::AnyAngle).then_some(()).ok_or(PathError::SolidAnyAngle)
    }

    fn start_and_next(&self, agents: &Agents, slot: Slot) -> [Cell; 2] {
        let (lattice, own) = (agents.lattice(), agents[slot].cell());
        let ahead = |reckoning: DeadReckoning| {
            (0..reckoning.progress(lattice, self.stride()).0).fold(own, |cell, _| lattice.step(cell, reckoning.dir))
        };
        [self.store.walker(agents, slot).reckoning(lattice).map_or(own, ahead); 2]
    }

    fn join_route(&self, ground: &Ground, corridor: &mut Corridor, start: Cell, steps: &[Dir]) -> Cell {
        steps.iter().fold(start, |at, &dir| corridor.follow(ground, at, dir))
    }

    fn is_in_mid_step(&self, agents: &Agents, slot: Slot) -> bool {
        self.state(agents, slot).velocity != Vec2::ZERO
    }

    #[inline]
    fn own_cell(&self, agents: &Agents, slot: Slot) -> Cell {
        agents[slot].cell()
    }

    fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool {
        !grid.is_open_to(agents[slot].profile(), agents[slot].cell())
    }

    #[inline]
    fn is_at_destination(&self, agents: &Agents, slot: Slot) -> bool {
        agents[slot].corridor().is_finished() && self.store.steppers[slot].motion().is_standing()
    }

    fn cells_to_avoid(&self, agents: &Agents, slot: Slot) -> Option<Arc<CellSet>> {
        let mut cells = self.store.sightings.of(agents[slot].traits().allegiance())?.clone();
        if agents[slot].is_large() {
            Arc::make_mut(&mut cells).retain(|&cell| self.store.occupancy.claimant(cell) != Some(slot));
        }
        Some(cells)
    }

    fn state(&self, agents: &Agents, slot: Slot) -> WalkerState {
        self.store.walker(agents, slot).state(agents.lattice())
    }

    /// Those at either end of any step that it is taking.
    fn cells_of(&self, agents: &Agents, slot: Slot) -> Vec<Cell> {
        self.store.walker(agents, slot).cells(agents.lattice().size).collect()
    }

    fn occupant(&self, _: &Agents, cell: Cell) -> Option<Slot> {
        self.store.occupancy.occupant(cell)
    }

    fn steps_near(&self, agents: &Agents, point: Vec2, distance: f32, visit: &mut dyn FnMut(Walking)) {
        self.store.steps_near(agents, point, distance, visit);
    }

    fn progress_made_at(&self, slot: Slot) -> Duration {
        self.store.progress_now(slot).made_at()
    }
}

/// Gives its time for this tick to each busy agent that does not move by dead reckoning through it. Returns how many
/// have routes to follow.
fn call_roll(step_context: &mut StepContext) -> usize {
    let mut walking = 0;
    for (&slot, rest) in with_rest(&step_context.store.substeps.call_roll(step_context.agents.clock())) {
        if let Some(&later) = stages_ahead(rest, 3) {
            step_context.store.prefetch(&step_context.agents, later);
        }
        if let Some(&later) = stages_ahead(rest, 1) {
            step_context.prefetch_leader(later);
        }
        step_context.store.end_reckoning(&mut step_context.agents, slot);
        let agent = &step_context.agents[slot];
        if agent.is_solid() && agent.is_frozen() {
            step_context.store.trips[slot].progress.note_disturbed(step_context.agents.clock());
        }
        step_context.store.steppers[slot].renew_allowance(agent.traits(), step_context.agents.clock().delta());
        let readiness = match step_context.is_standing(slot) {
            _ if step_context.walker(slot).is_idle() => Readiness::Idle,
            _ if reckoning::waits_out_tick(step_context, slot) => Readiness::Held,
            true => Readiness::Standing,
            false => Readiness::Moving,
        };
        walking += usize::from(readiness != Readiness::Idle && agent.is_planned());
        step_context.store.substeps.answer(slot, readiness);
    }
    step_context.store.substeps.strike_dismissed();
    walking + step_context.store.substeps.reckoning()
}
