//! Sets bodies down, and keeps their cells in step with their positions.
//!
//! Invariant: a body becomes solid only where it overlaps nobody. Until then it is `Pending`, and on the list here.

use super::{
    body::Aim,
    fleet::Fleet,
    pilot::{Berth, Errand},
    scene::Scene,
    settings::Driver,
    tuning::{BOOST_AFTER, NEAR_THE_POINT, PLACING_BUDGET},
};
use crate::{
    Profile,
    agents::{Agents, Body as Build, Notice, Presence, Slot, lifecycle},
    space::{Cell, CellSet, Dirs, Vacancies},
};
use glam::Vec2;
use std::collections::BTreeMap;

/// A newcomer may overlap others by this share of its radius, so that bodies that touched in a save stay put.
const LEEWAY: f32 = 0.02;
/// Those for which there was no room try again after so many ticks.
const RETRY_TICKS: u64 = 32;

#[derive(Default)]
pub(super) struct Placing {
    pending: Vec<Slot>,
    crowded_out: CellSet,
}

impl Placing {
    /// Sets a body down with its middle on a point of the plane.
    pub(super) fn put(&mut self, agents: &mut Agents, fleet: &mut Fleet, slot: Slot, point: Vec2) {
        lift(agents, fleet, slot);
        let lattice = agents.lattice();
        let tile = fleet.plane.tile(point - agents[slot].extent().shift());
        let cell =
            lattice.cell_at_axes(tile).or(lattice.cell_at_axes(fleet.plane.tile(point))).unwrap_or(agents[slot].cell());
        let body = &mut fleet.bodies[slot];
        (body.cell, body.start) = (cell, cell);
        (body.aim, body.dodge) = (Aim::Nowhere, None);
        fleet.discs.put(slot, point, body.radius, body.groups);
        fleet.pilots[slot].errand = None;
        agents[slot].jump_to(cell);
        if agents[slot].traits().body() != Build::Ghost {
            agents[slot].set_presence(Presence::Pending);
            self.pending.push(slot);
        }
        lifecycle::restart(agents, fleet, slot);
    }

    /// Makes solid those that have room, and sends the others to where there is some.
    pub(super) fn place_newcomers(&mut self, scene: &mut Scene) {
        if scene.agents.clock().tick().is_multiple_of(RETRY_TICKS) {
            self.crowded_out.clear();
        }
        self.pending.sort_unstable();
        self.pending.dedup();
        self.pending.retain(|&slot| {
            let agent = &scene.agents[slot];
            let is_pending = agent.is_steered() && agent.presence() == Presence::Pending;
            is_pending && (scene.fleet.pilots[slot].errand.is_some() || !settle(scene, slot))
        });
        let mut vacancies = BTreeMap::<Profile, Vacancies>::new();
        let mut budget = PLACING_BUDGET;
        // Those who were sent on an earlier tick may not have got there.
        let mut promised: CellSet = self.pending.iter().flat_map(|&slot| promised_to(scene, slot)).collect();
        for &slot in &self.pending {
            if budget.is_spent() {
                return;
            }
            let (agent, body) = (&scene.agents[slot], &scene.fleet.bodies[slot]);
            if scene.fleet.pilots[slot].errand.is_some() || agent.is_frozen() || self.crowded_out.contains(&body.start)
            {
                continue;
            }
            let ground = scene.ground(slot);
            let under = |cell| agent.extent().cells(cell, ground.lattice.size);
            let has_room = |cell| {
                under(cell).all(|cell| !promised.contains(&cell))
                    && scene.is_vacant(slot, scene.middle(slot, cell), body.radius)
            };
            let vacancies = vacancies.entry(agent.profile().clone()).or_default();
            let exits = |cell| scene.grid.open_ways(agent.profile(), cell).and(ground.lattice.sides());
            let Some(way) = vacancies.way_back(&ground.lattice, body.start, exits, has_room, &mut budget) else {
                self.crowded_out.insert(body.start);
                continue;
            };
            promised.extend(under(way[0]));
            let way = way.into_iter().map(|cell| scene.middle(slot, cell)).collect();
            scene.fleet.pilots[slot].errand = Some(Box::new(Errand::Emerge { way }));
            scene.fleet.pilots[slot].berth = Berth::WhereItStops;
            scene.fleet.rouse(slot);
        }
    }
}

/// The cells on which a body that is walking to where there was room will stand.
fn promised_to(scene: &Scene, slot: Slot) -> impl Iterator<Item = Cell> + use<> {
    let (extent, lattice) = (scene.agents[slot].extent(), *scene.grid.lattice());
    let end =
        if let Some(Errand::Emerge { way }) = scene.fleet.pilots[slot].errand.as_deref() { way.first() } else { None };
    let cell = end.and_then(|&end| lattice.cell_at_axes(scene.fleet.plane.tile(end - extent.shift())));
    cell.into_iter().flat_map(move |cell| extent.cells(cell, lattice.size))
}

/// Returns whether the body had room to become solid. One that the caller moves is solid wherever it is.
fn settle(scene: &mut Scene, slot: Slot) -> bool {
    let body = &scene.fleet.bodies[slot];
    let has_room =
        body.driver == Driver::Caller || scene.is_vacant(slot, scene.position(slot), body.radius * (1.0 - LEEWAY));
    if has_room {
        scene.agents[slot].set_presence(Presence::Solid);
        scene.fleet.discs.make_solid(slot);
        let place = scene.agents[slot].assignment().and_then(|order| order.place()).map(|place| place.cell);
        scene.agents.set_home(slot, place.filter(|&cell| !scene.agents.is_anothers_home(slot, cell)));
        scene.fleet.pilots[slot].berth = Berth::WhereItStops;
        scene.fleet.roster.wake(slot);
    }
    has_room
}

/// Whether a body that walks to where there was room has yet to get there.
pub(super) fn is_still_emerging(scene: &Scene, slot: Slot, aim: Aim) -> bool {
    let is_there = matches!(aim, Aim::StopOn(end) if scene.position(slot).distance(end) < NEAR_THE_POINT / 2.0);
    !is_there && !scene.has_stalled(slot, BOOST_AFTER)
}

/// Takes a body out of everyone's way.
pub(super) fn lift(agents: &mut Agents, fleet: &mut Fleet, slot: Slot) {
    agents.set_home(slot, None);
    if agents[slot].is_solid() {
        fleet.discs.make_ghost(slot);
    }
    agents[slot].set_presence(Presence::Ghost);
    fleet.bookings.release(slot);
}

/// Moves a body that keeps its corridor.
#[inline]
pub(super) fn shift(scene: &mut Scene, slot: Slot, point: Vec2) {
    let cell = scene.fleet.bodies[slot].cell;
    relocate(scene.agents, scene.fleet, slot, point);
    if scene.fleet.bodies[slot].cell != cell {
        find_start(scene, slot);
    }
}

/// The same, for when the grid is not at hand.
#[inline]
pub(super) fn relocate(agents: &mut Agents, fleet: &mut Fleet, slot: Slot, point: Vec2) {
    let agent = &agents[slot];
    if agent.is_solid() {
        fleet.discs.move_solid(slot, point);
    } else {
        fleet.discs.move_ghost(slot, point);
    }
    let body = &mut fleet.bodies[slot];
    if body.velocity.length_squared() > 0.01 * body.speed * body.speed {
        body.heading = body.velocity.normalize_or(body.heading);
    }
    let cell = agents.lattice().cell_at_axes(fleet.plane.tile(point - agent.extent().shift()));
    if let Some(cell) = cell.filter(|&cell| cell != body.cell) {
        fleet.bookings.note_move(slot, (body.cell, cell));
        (body.cell, body.start) = (cell, cell);
        agents.notify(slot, Notice::Entered(cell.xy()));
    }
}

/// Takes a body's speed from the ground under it. A large one can stand nearer to a corner than its square could, and
/// then starts its routes from the nearest cell on which that fits.
#[inline]
pub(super) fn find_start(scene: &mut Scene, slot: Slot) {
    let ground = scene.ground(slot);
    let cell = scene.fleet.bodies[slot].cell;
    let mut start = cell;
    if !ground.is_open(cell) && scene.agents[slot].is_large() && scene.agents.evacuees().get(slot).is_none() {
        let distance = |&cell: &Cell| scene.middle(slot, cell).distance_squared(scene.position(slot));
        let beside = Dirs::EIGHT.filter_map(|dir| ground.lattice.neighbour(cell, dir));
        start = beside
            .filter(|&cell| ground.is_open(cell))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(cell);
    }
    let body = &mut scene.fleet.bodies[slot];
    body.start = start;
    body.speed = body.top_speed / f32::from(ground.pace(start));
}
