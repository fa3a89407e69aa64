//! Sets bodies down, and keeps their cells in step with their positions.
//!
//! Invariant: a body becomes solid only where it overlaps nobody. Until then it is `Pending`.

use super::{
    body::Aim,
    context::StepContext,
    state::{PathOverride, RestPosition},
    store::SteeringStore,
    tuning::{BOOST_AFTER, NEAR_THE_POINT},
};
use crate::{
    agents::{Agents, MotorView, Notice, Presence, Slot},
    following::placement::{Newcomers, Placer},
    motors::Driver,
    space::{Cell, CellSet, Dirs},
};
use glam::Vec2;

/// A newcomer may overlap others by this share of its radius, so that bodies that touched in a save stay put.
const LEEWAY: f32 = 0.02;

/// Sets a body down with its middle on a point of the plane.
pub(super) fn put(
    agents: &mut MotorView,
    store: &mut SteeringStore,
    newcomers: &mut Newcomers,
    slot: Slot,
    point: Vec2,
) {
    lift(agents, store, slot);
    let lattice = agents.lattice();
    let tile = store.plane.tile(point - agents[slot].extent().shift());
    let cell =
        lattice.cell_at_axes(tile).or(lattice.cell_at_axes(store.plane.tile(point))).unwrap_or(agents[slot].cell());
    let body = &mut store.bodies[slot];
    (body.cell, body.start) = (cell, cell);
    (body.aim, body.dodge) = (Aim::Nowhere, None);
    store.discs.put(slot, point, body.radius, body.groups);
    store.states[slot].path_override = None;
    newcomers.enter(agents, slot, cell);
}

/// Makes solid those that have room, and sends the others to where there is some.
pub(super) fn place_newcomers(context: &mut StepContext, newcomers: &mut Newcomers) {
    for slot in context.agents.strays_in_links() {
        if context.agents[slot].is_steered() {
            let point = context.position(slot);
            put(&mut context.agents, context.store, newcomers, slot, point);
        }
    }
    let due = newcomers.due(&context.agents, |slot| context.agents[slot].is_steered());
    for &slot in due {
        if context.store.states[slot].path_override.is_none() {
            settle(context, slot);
        }
    }
    // Those who were sent on an earlier tick may not have got there.
    let promised = due.iter().flat_map(|&slot| promised_to(context, slot)).collect();
    newcomers.find_room(&mut FreeRoom { context, promised });
}

struct FreeRoom<'a, 'b> {
    context: &'a mut StepContext<'b>,
    promised: CellSet,
}

impl Placer for FreeRoom<'_, '_> {
    fn agents(&self) -> &Agents {
        &self.context.agents
    }

    fn origin(&self, slot: Slot) -> Option<Cell> {
        let can_go = self.context.store.states[slot].path_override.is_none() && !self.context.agents[slot].is_frozen();
        can_go.then_some(self.context.store.bodies[slot].start)
    }

    fn exits(&self, slot: Slot, cell: Cell) -> Dirs {
        self.context.grid.open_ways(self.context.agents[slot].profile(), cell).and(self.context.grid.lattice().sides())
    }

    fn has_room(&self, slot: Slot, cell: Cell) -> bool {
        let Self { context, promised } = self;
        context.agents[slot].extent().cells(cell, context.grid.size()).all(|cell| !promised.contains(&cell))
            && context.is_vacant(slot, context.middle(slot, cell), context.store.bodies[slot].radius)
    }

    fn send(&mut self, slot: Slot, way: Vec<Cell>) {
        let Self { context, promised } = self;
        promised.extend(context.agents[slot].extent().cells(way[0], context.grid.size()));
        let way = way.into_iter().map(|cell| context.middle(slot, cell)).collect();
        context.store.states[slot].path_override = Some(Box::new(PathOverride::Emerge { way }));
        context.store.states[slot].rest_position = RestPosition::WhereItStops;
        context.store.rouse(slot);
    }
}

/// The cells on which a body that is walking to where there was room will stand.
fn promised_to(context: &StepContext, slot: Slot) -> impl Iterator<Item = Cell> + use<> {
    let (extent, lattice) = (context.agents[slot].extent(), *context.grid.lattice());
    let end = if let Some(PathOverride::Emerge { way }) = context.store.states[slot].path_override.as_deref() {
        way.first()
    } else {
        None
    };
    let cell = end.and_then(|&end| lattice.cell_at_axes(context.store.plane.tile(end - extent.shift())));
    cell.into_iter().flat_map(move |cell| extent.cells(cell, lattice.size))
}

/// Makes a body solid if it has room. One that the caller moves is solid wherever it is.
fn settle(context: &mut StepContext, slot: Slot) {
    let body = &context.store.bodies[slot];
    let has_room =
        body.driver == Driver::Caller || context.is_vacant(slot, context.position(slot), body.radius * (1.0 - LEEWAY));
    if has_room {
        context.agents.set_presence(slot, Presence::Solid);
        context.store.discs.make_solid(slot);
        let place = context.agents[slot].assignment().and_then(|order| order.place()).map(|place| place.cell);
        context.agents.set_reserved_goal(slot, place.filter(|&cell| !context.agents.is_reserved_by_other(slot, cell)));
        context.store.states[slot].rest_position = RestPosition::WhereItStops;
        context.store.awake.wake(slot);
    }
}

/// Whether a body that walks to where there was room has yet to get there.
pub(super) fn is_still_emerging(context: &StepContext, slot: Slot, aim: Aim) -> bool {
    let is_there = matches!(aim, Aim::StopOn(end) if context.position(slot).distance(end) < NEAR_THE_POINT / 2.0);
    !is_there && !context.has_stalled(slot, BOOST_AFTER)
}

/// Takes a body out of everyone's way.
pub(super) fn lift(agents: &mut MotorView, store: &mut SteeringStore, slot: Slot) {
    agents.set_reserved_goal(slot, None);
    if agents[slot].is_solid() {
        store.discs.make_ghost(slot);
    }
    agents.set_presence(slot, Presence::Ghost);
    store.bookings.release(slot);
}

/// Moves a body that keeps its corridor.
#[inline]
pub(super) fn shift(context: &mut StepContext, slot: Slot, point: Vec2) {
    let cell = context.store.bodies[slot].cell;
    relocate(&mut context.agents, context.store, slot, point);
    if context.store.bodies[slot].cell != cell {
        find_start(context, slot);
    }
}

/// Moves a body, for when the grid is not at hand.
#[inline]
pub(super) fn relocate(agents: &mut MotorView, store: &mut SteeringStore, slot: Slot, point: Vec2) {
    let agent = &agents[slot];
    if agent.is_solid() {
        store.discs.move_solid(slot, point);
    } else {
        store.discs.move_ghost(slot, point);
    }
    let body = &mut store.bodies[slot];
    let is_walking = body.hull.is_none() && body.throw.is_none();
    if is_walking && body.velocity.length_squared() > 0.01 * body.speed * body.speed {
        body.heading = body.velocity.normalize_or(body.heading);
    }
    let cell = agents.lattice().cell_at_axes(store.plane.tile(point - agent.extent().shift()));
    if let Some(cell) = cell.filter(|&cell| cell != body.cell) {
        store.bookings.note_move(slot, (body.cell, cell));
        (body.cell, body.start) = (cell, cell);
        agents.notify(slot, Notice::Entered(cell.xy()));
    }
}

/// Takes a body's speed from the ground under it. A large one can stand nearer to a corner than its square could, and
/// then starts its routes from the nearest cell on which that fits.
#[inline]
pub(super) fn find_start(context: &mut StepContext, slot: Slot) {
    let ground = context.ground(slot);
    let cell = context.store.bodies[slot].cell;
    let mut start = cell;
    if !ground.is_open(cell) && context.agents[slot].is_large() && context.agents.evacuees().get(slot).is_none() {
        let distance = |&cell: &Cell| context.middle(slot, cell).distance_squared(context.position(slot));
        let beside = Dirs::EIGHT.filter_map(|dir| ground.lattice.neighbour(cell, dir));
        start = beside
            .filter(|&cell| ground.is_open(cell))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(cell);
    }
    let body = &mut context.store.bodies[slot];
    body.start = start;
    body.speed = body.top_speed / f32::from(ground.pace(start));
}
