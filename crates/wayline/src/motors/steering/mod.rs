//! Free movement: round bodies that walk straight lines, avoid each other, and never overlap.
//!
//! A body *thinks* a few times a second: `guidance` gives it an aim, `avoidance` a velocity, and `yielding` clears its
//! way. In every substep of a tick, `blows` and `contacts` settle its velocity and `moving` takes the step. Where
//! bodies cannot pass each other, `aisles` has them take turns and `deadlocks` solves what is left. `patience` sees
//! that every order ends.

mod aisles;
mod arrival;
mod avoidance;
mod blows;
mod body;
mod bookings;
mod contacts;
mod context;
mod corners;
mod deadlocks;
mod direct;
mod fences;
mod fixtures;
mod gathering;
mod guidance;
mod hull;
mod inspection;
mod local_search;
mod moving;
mod neighbours;
mod patience;
mod placing;
mod ranges;
mod rank;
mod resting;
mod sight;
mod stall;
mod state;
mod store;
mod thinking;
mod throw;
mod touches;
mod tuning;
mod walls;
mod yielding;

use super::{
    Driver, Steering,
    discs::Discs,
    encounters::{WALKER_RADIUS, YieldRequest, clearance_for_steps},
    groups::Groups,
};
use crate::{
    Grid, PathError, Revision,
    agents::{Agents, Body as Build, Bumps, Condition, Corridor, Slot, Traits, WalkerId, WalkerState},
    following::{detours::LocalSearch, placement::Newcomers},
    limits::MAX_FREE_SPEED,
    motors::{Change, Context, Motor, Turning},
    prefetch::{stages_ahead, with_rest},
    scratch::Scratch,
    space::{Cell, CellSet, Dir, Ground},
};
use body::Body;
use contacts::Contacts;
use context::StepContext;
use deadlocks::Deadlocks;
use glam::Vec2;
use state::{PathOverride, RestPosition, SteeringState};
use std::{sync::Arc, time::Duration};
use store::SteeringStore;
use tuning::{JUMP, LOCAL_BUDGET, LONGEST_STEP, LONGEST_SUBSTEP, MOST_SUBSTEPS};
pub(crate) use walls::is_off_walls;

/// Whether a substep is the first of its tick.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Substep {
    First,
    Later,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SteeringMotor {
    store: SteeringStore,
    newcomers: Newcomers,
    contacts: Scratch<Contacts>,
    deadlocks: Deadlocks,
    search: LocalSearch,
    /// Those that have substeps left in this tick.
    running: Vec<Slot>,
    /// How many bodies have been removed since that list was last checked.
    removed: usize,
    /// Those that had one in the latest, kept only if their contacts are to be told.
    moved: Vec<Slot>,
    substep: Substep,
    yield_requests: Vec<YieldRequest>,
    stuck: Vec<Slot>,
}

impl SteeringMotor {
    pub(super) fn new(grid: &Grid) -> Self {
        Self {
            store: SteeringStore::new(grid),
            newcomers: Newcomers::default(),
            contacts: Scratch::default(),
            deadlocks: Deadlocks::default(),
            search: LocalSearch::default(),
            running: Vec::new(),
            removed: 0,
            moved: Vec::new(),
            substep: Substep::Later,
            yield_requests: Vec::new(),
            stuck: Vec::new(),
        }
    }

    fn strike_removed(&mut self) {
        if std::mem::take(&mut self.removed) > 0 {
            self.running.retain(|&slot| self.store.bodies[slot].substeps_left > 0);
        }
    }

    fn put(&mut self, context: &mut Context, slot: Slot, point: Vec2) {
        placing::put(&mut context.agents, &mut self.store, &mut self.newcomers, slot, point);
    }
}

impl Motor for SteeringMotor {
    fn add(&mut self, _: &mut Context, slot: Slot) {
        self.store.bodies.put_among_defaults(slot, Body::default());
        self.store.states.put_among_defaults(slot, SteeringState::default());
        self.store.bookings.add(slot);
        self.store.awake.add(slot);
    }

    fn remove(&mut self, context: &mut Context, slot: Slot) {
        self.lift(context, slot);
        self.store.awake.sleep(slot);
        self.removed += 1;
        self.store.bodies[slot] = Body::default();
        self.store.states[slot] = SteeringState::default();
    }

    fn lift(&mut self, context: &mut Context, slot: Slot) {
        placing::lift(&mut context.agents, &mut self.store, slot);
    }

    fn fit(&mut self, context: &mut Context, slot: Slot, steering: Option<Steering>, middle: Vec2) {
        self.store.states[slot].steering = steering;
        steering.iter().for_each(|steering| self.store.bodies[slot].fit(steering, &context.agents[slot]));
        self.put(context, slot, self.store.plane.point(middle));
    }

    fn retune(&mut self, context: &mut Context, slot: Slot, old: Traits) {
        let (store, traits) = (&mut self.store, *context.agents[slot].traits());
        let body = &mut store.bodies[slot];
        if let Some(steering) = &store.states[slot].steering {
            body.fit(steering, &context.agents[slot]);
        }
        if traits.is_frozen() && !old.is_frozen() {
            body.stop();
        }
        // Its substeps were cut for the old speed.
        if traits.speed() > old.speed() && body.top_speed * body.substep > LONGEST_STEP {
            body.substep = LONGEST_STEP / body.top_speed;
        }
        store.rouse(slot);
        if (old.body() == Build::Ghost) != (traits.body() == Build::Ghost) {
            placing::put(&mut context.agents, store, &mut self.newcomers, slot, store.discs.position(slot));
        }
    }

    fn teleport(&mut self, context: &mut Context, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        context.agents.cell_under(middle)?;
        self.store.bodies[slot].stop();
        self.put(context, slot, self.store.plane.point(middle));
        Ok(())
    }

    fn track(&mut self, context: &mut Context, slot: Slot, middle: Vec2) -> Result<(), PathError> {
        context.agents.cell_under(middle)?;
        let store = &mut self.store;
        let point = store.plane.point(middle);
        let moved = point - store.discs.position(slot);
        let delta = context.agents.clock().delta() as f32;
        let is_carried = matches!(store.states[slot].path_override.as_deref(), Some(PathOverride::AwaitCarriage))
            && point.distance(store.look_ahead(&context.agents, slot))
                < JUMP.min(point.distance(store.discs.position(slot)));
        let body = &mut store.bodies[slot];
        if is_carried {
            store.states[slot].path_override = None;
        } else if body.driver == Driver::Crowd
            || moved.length() > JUMP + 2.0 * delta * body.top_speed.max(body.desired.length())
        {
            return self.teleport(context, slot, middle);
        } else if delta > 0.0 {
            body.velocity = (moved / delta).clamp_length_max(MAX_FREE_SPEED);
        }
        // One that the caller moves while it rests is meant to be there.
        if !store.awake.has(slot) && !context.agents[slot].has_order() {
            store.states[slot].rest_position = RestPosition::WhereItStops;
        }
        store.awake.wake(slot);
        placing::relocate(&mut context.agents, store, slot, point);
        Ok(())
    }

    fn knock_back(&mut self, context: &mut Context, slot: Slot, velocity: Vec2) -> Result<(), PathError> {
        let blow = Some(self.store.plane.point(velocity)).filter(|blow| blow.length() <= MAX_FREE_SPEED);
        let blow = blow.ok_or(PathError::InvalidKnockback)?;
        blows::throw(&mut self.store, slot, blow);
        let state = &mut self.store.states[slot];
        state.stall.progress.start_afresh();
        if !context.agents[slot].has_order() {
            state.rest_position = RestPosition::WhereItStops;
        }
        self.store.rouse(slot);
        Ok(())
    }

    fn steer(&mut self, _: &mut Context, slot: Slot, direction: Vec2) -> Result<(), PathError> {
        let (direction, held) = (self.store.plane.point(direction), &mut self.store.states[slot].held);
        if held.as_ref().map_or(Vec2::ZERO, |held| held.direction) != direction {
            held.get_or_insert_default().direction = direction;
            self.store.rouse(slot);
        }
        Ok(())
    }

    fn turn(&mut self, _: &mut Context, slot: Slot, direction: Vec2, turning: Turning) -> Result<(), PathError> {
        let direction = self.store.plane.point(direction).try_normalize().ok_or(PathError::InvalidDirection)?;
        let body = &mut self.store.bodies[slot];
        match turning {
            Turning::AtOnce => body.heading = direction,
            Turning::AtItsRate => body.hull.iter_mut().for_each(|hull| hull.set_bearing(Some(direction))),
        }
        self.store.rouse(slot);
        Ok(())
    }

    fn carry_on(&mut self, _: &mut Context, _: &Grid, slot: Slot, velocity: Vec2) {
        let velocity = self.store.plane.point(velocity).clamp_length_max(MAX_FREE_SPEED);
        let body = &mut self.store.bodies[slot];
        let is_thrown = body.driver == Driver::Crowd && velocity.length() > body.top_speed * 1.01;
        let walk = if is_thrown { Vec2::ZERO } else { velocity };
        (body.velocity, body.desired) = (walk, walk);
        if is_thrown {
            blows::throw(&mut self.store, slot, velocity);
        }
    }

    /// It walks there as a newcomer does.
    fn send_through(&mut self, context: &mut Context, slot: Slot, _: Cell, middle: Vec2) {
        self.put(context, slot, self.store.discs.position(slot));
        self.store.states[slot].path_override =
            Some(Box::new(PathOverride::Emerge { way: vec![self.store.plane.point(middle)] }));
    }

    fn interrupt(&mut self, context: &mut Context, slot: Slot) {
        self.store.interrupt(&mut context.agents, slot);
    }

    fn note(&mut self, context: &mut Context, slot: Slot, change: Change) {
        self.store.note(&mut context.agents, slot, change);
    }

    fn prepare(&mut self, context: &mut Context, grid: &Grid, last_tick: Revision) {
        let Self { store, search, yield_requests, stuck, newcomers, .. } = self;
        if last_tick != grid.revision() {
            inspection::note_edits(&context.agents, store, grid, last_tick);
        }
        placing::place_newcomers(&mut StepContext::new(context, grid, store, search, yield_requests, stuck), newcomers);
    }

    /// Cuts the tick into substeps.
    fn begin_tick(&mut self, context: &mut Context) -> usize {
        let store = &mut self.store;
        self.running.drain(..).for_each(|slot| store.bodies[slot].substeps_left = 0);
        store.awake.prune();
        self.running.extend(store.awake.listed());
        (self.search.budget, self.substep) = (LOCAL_BUDGET, Substep::First);
        let delta = context.agents.clock().delta() as f32;
        for &slot in &self.running {
            let body = &mut store.bodies[slot];
            let longest = LONGEST_SUBSTEP.min(LONGEST_STEP / body.top_speed.max(body.free_speed()));
            let count = match body.driver {
                Driver::Crowd if delta > longest * 1.001 => (delta / longest).ceil().min(MOST_SUBSTEPS),
                _ => 1.0,
            };
            body.substep = (delta / count).min(if body.driver == Driver::Crowd { longest * 1.001 } else { delta });
            body.substeps_left = count as u32;
        }
        self.running.len()
    }

    fn decide(&mut self, context: &mut Context, grid: &Grid, requests: Vec<YieldRequest>) -> Vec<YieldRequest> {
        self.strike_removed();
        let Self { store, search, yield_requests, stuck, running, .. } = self;
        let step_context = &mut StepContext::new(context, grid, store, search, yield_requests, stuck);
        requests.iter().for_each(|yield_request| yielding::heed(step_context, yield_request));
        if std::mem::replace(&mut self.substep, Substep::Later) == Substep::First {
            self.deadlocks.run(step_context);
        }
        if step_context.agents.clock().delta() as f32 > 0.0 {
            thinking::think(step_context, running);
        }
        std::mem::take(yield_requests)
    }

    fn advance(&mut self, context: &mut Context, grid: &Grid, changes: &mut Vec<(WalkerId, WalkerState)>) -> usize {
        self.strike_removed();
        let Self { store, search, yield_requests, stuck, running, .. } = self;
        if context.agents.clock().delta() as f32 > 0.0 {
            let step_context = &mut StepContext::new(context, grid, store, search, yield_requests, stuck);
            let thrown = blows::pass_on(step_context, running);
            self.contacts.move_all(step_context, running, &thrown);
        }
        self.moved.clear();
        if context.agents.bumps() == Bumps::Told {
            self.moved.extend(&*running);
        }
        for (&slot, rest) in with_rest(&std::mem::take(running)) {
            stages_ahead(rest, 3).into_iter().for_each(|&later| store.prefetch_state(&context.agents, later));
            changes.push((context.agents.id(slot), store.state(&context.agents, slot)));
            let body = &mut store.bodies[slot];
            body.substeps_left -= 1;
            if body.driver == Driver::Caller {
                // Unless the caller says that it has moved again.
                body.velocity = Vec2::ZERO;
            }
            if body.velocity != Vec2::ZERO || body.desired != Vec2::ZERO || body.throw.is_some() {
                store.awake.wake(slot);
            }
            running.extend((body.substeps_left > 0).then_some(slot));
        }
        0
    }

    fn has_time_left(&self) -> bool {
        !self.running.is_empty()
    }

    fn touches(&mut self, context: &mut Context, grid: &Grid) -> Vec<(Slot, Option<Slot>)> {
        let of = |&slot: &Slot| {
            touches::of(&self.store, &context.agents, context.other, grid, slot).map(move |other| (slot, other))
        };
        self.moved.iter().flat_map(of).collect()
    }

    fn state(&self, agents: &Agents, slot: Slot) -> WalkerState {
        self.store.state(agents, slot)
    }

    fn steering(&self, slot: Slot) -> Option<Steering> {
        self.store.states[slot].steering
    }

    fn blow(&self, slot: Slot) -> Vec2 {
        self.store.plane.axes(blows::blow_of(&self.store, slot))
    }

    fn desired_velocity(&self, _: &Agents, slot: Slot) -> Vec2 {
        self.store.plane.axes(self.store.bodies[slot].desired)
    }

    #[inline]
    fn own_cell(&self, _: &Agents, slot: Slot) -> Cell {
        self.store.bodies[slot].start
    }

    fn cells_to_avoid(&self, _: &Agents, slot: Slot) -> Option<Arc<CellSet>> {
        self.store.states[slot].known_blockers.cells().cloned()
    }

    fn start_and_next(&self, agents: &Agents, slot: Slot) -> [Cell; 2] {
        [self.store.bodies[slot].start, agents[slot].cell()]
    }

    /// A body finds its own way into a route that starts a little way off.
    fn join_route(&self, _: &Ground, _: &mut Corridor, start: Cell, _: &[Dir]) -> Cell {
        start
    }

    fn condition_of_line(&self, agents: &Agents, grid: &Grid, slot: Slot, then: Revision) -> Condition {
        inspection::condition_of_line(agents, &self.store, grid, slot, then)
    }

    fn is_in_wall(&self, agents: &Agents, grid: &Grid, slot: Slot) -> bool {
        self.store.is_in_wall(agents, grid, slot)
    }

    /// Those whose centres are under it, and its own.
    fn cells_of(&self, agents: &Agents, slot: Slot) -> Vec<Cell> {
        let body = &self.store.bodies[slot];
        let under = self.store.plane.cells_within(agents.lattice(), self.store.discs.position(slot), body.radius);
        std::iter::once(body.cell).chain(under.filter(|&cell| cell != body.cell)).collect()
    }

    fn cells_barred_by(&self, agents: &Agents, slot: Slot) -> Vec<Cell> {
        let reach = clearance_for_steps(self.store.bodies[slot].radius + WALKER_RADIUS);
        self.store.plane.cells_within(agents.lattice(), self.store.discs.position(slot), reach).collect()
    }

    fn occupant(&self, agents: &Agents, cell: Cell) -> Option<Slot> {
        let mut found = None;
        self.store.discs.near(Groups::ALL, self.store.plane.centre(cell), 1.0, |slot, _, _| {
            found = found.or(self.cells_of(agents, slot).contains(&cell).then_some(slot));
        });
        found
    }

    fn discs(&self) -> &Discs {
        &self.store.discs
    }

    fn progress_made_at(&self, slot: Slot) -> Duration {
        self.store.states[slot].stall.progress.made_at()
    }
}
