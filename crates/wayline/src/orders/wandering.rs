//! Sends wanderers on their strolls. A stroll heads for a random point until something is in the way, so it takes no
//! search, and a wanderer that rests costs nothing.

use super::{
    lifecycle, routing,
    tuning::{DEAREST_STROLL, LONGEST_REST, SHORTEST_REST, STROLL_TRIES, STROLLS_A_TICK},
};
use crate::{
    Grid, PathError, PathQuery, Route,
    agents::{Agents, Slot, Wanderer},
    limits::MAX_FLIGHT,
    motors::Motors,
    space::{Cell, Lattice},
};
use glam::Vec2;
use std::time::Duration;

/// A body that moves freely stops up to this far from a centre, along each axis.
const OFF_CENTRE: f32 = 0.3;

/// For an agent that has just been given the order.
pub(super) fn begin(agents: &mut Agents, motors: &mut Motors, slot: Slot, query: &PathQuery) {
    let home = match agents.lattice().cell(query.aim().as_uvec2()) {
        Some(home) if (0.0..=MAX_FLIGHT).contains(&query.range()) => home,
        Some(_) => return lifecycle::fail(agents, motors, slot, PathError::InvalidRange),
        None => return lifecycle::fail(agents, motors, slot, PathError::GoalOutside),
    };
    lifecycle::rest(agents, motors, slot);
    let mut wanderer = Wanderer { home, radius: query.range(), draws: 0, due: agents.clock().now() };
    // A herd that is spawned together does not set off together.
    let delay = SHORTEST_REST.mul_f32(2.0 * draw(slot, &mut wanderer));
    wanderer.due += delay;
    agents.wanderers_mut().put(slot, wanderer);
}

pub(super) fn set_off(agents: &mut Agents, motors: &mut Motors, grid: &Grid) {
    let now = agents.clock().now();
    for _ in 0..STROLLS_A_TICK {
        let Some((slot, mut wanderer)) = agents.wanderers().first_due(now) else { return };
        let agent = &agents[slot];
        let is_ready = !agent.has_order() && !agent.is_frozen() && agents.evacuees().get(slot).is_none();
        let walk = if is_ready { stroll(agents, motors, grid, slot, &mut wanderer) } else { Duration::ZERO };
        let rest = SHORTEST_REST + (LONGEST_REST - SHORTEST_REST).mul_f32(draw(slot, &mut wanderer));
        wanderer.due = now + walk.min(LONGEST_REST * 8) + rest;
        agents.wanderers_mut().put(slot, wanderer);
        lifecycle::check_traits(agents, motors, slot);
    }
}

/// Returns about how long it will take.
fn stroll(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, wanderer: &mut Wanderer) -> Duration {
    let start = motors.own_cell(agents, slot);
    if !is_near_home(grid.lattice(), wanderer, start) {
        let homeward = PathQuery::new(start.xy(), wanderer.home.xy()).within(wanderer.radius).or_nearest();
        lifecycle::begin(agents, motors, slot, homeward);
        agents.ask_for_route(slot);
        return Duration::ZERO;
    }
    let try_a_point = |_| {
        let offset = draw_point(slot, wanderer) * wanderer.radius;
        toward(agents, grid, slot, wanderer, start, grid.lattice().axes(wanderer.home).as_vec2() + offset)
    };
    let Some(route) = (0..STROLL_TRIES).find_map(try_a_point) else { return Duration::ZERO };
    let point = grid.tiling().to_axes(route.end()).as_vec2() + draw_point(slot, wanderer) * OFF_CENTRE;
    let time = agents[slot].time_for(route.cost);
    lifecycle::begin(agents, motors, slot, PathQuery::new(start.xy(), route.end()));
    if let Some(assignment) = agents[slot].assignment_mut() {
        assignment.keep_to_route();
        assignment.set_point(Some(point));
    }
    if agents[slot].cell() == start {
        routing::accept(agents, motors, grid, slot, route);
    } else {
        agents.ask_for_route(slot);
    }
    time
}

/// The steps that each lead nearer to a point along the axes. `None` if there is none.
fn toward(agents: &Agents, grid: &Grid, slot: Slot, wanderer: &Wanderer, start: Cell, point: Vec2) -> Option<Route> {
    let profile = agents[slot].profile();
    let (ground, lattice) = (grid.ground_for(profile), grid.lattice());
    let distance = |cell: Cell| lattice.tiling.span(lattice.axes(cell).as_vec2() - point);
    let dearest =
        ground.weight(wanderer.home).max(ground.weight(start).div_ceil(DEAREST_STROLL)).saturating_mul(DEAREST_STROLL);
    let onward = |&cell: &Cell| {
        let ways = grid
            .open_ways(profile, cell)
            .filter(|&dir| !(agents.must_not_squeeze(slot) && ground.is_squeeze(cell, dir)));
        let nearest = ways.map(|dir| lattice.step(cell, dir)).min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|&next| {
            distance(next) < distance(cell)
                && is_near_home(lattice, wanderer, next)
                && ground.weight(next) <= dearest
                && !agents.is_reserved_by_other(slot, next)
        })
    };
    let cells: Vec<Cell> = std::iter::successors(Some(start).filter(|&start| ground.is_open(start)), onward).collect();
    Route::over(ground, &grid.fixtures.links, Some(&cells[..]).filter(|cells| cells.len() > 1)?)
}

fn is_near_home(lattice: &Lattice, wanderer: &Wanderer, cell: Cell) -> bool {
    lattice.tiling.span((lattice.axes(cell) - lattice.axes(wanderer.home)).as_vec2()) <= wanderer.radius
}

/// A number from 0 up to 1 that looks random, by the mixing steps of SplitMix64.
fn draw(slot: Slot, wanderer: &mut Wanderer) -> f32 {
    wanderer.draws = wanderer.draws.wrapping_add(1);
    let mut mixed = (u64::from(slot.0) << 32 | u64::from(wanderer.draws)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        ^ u64::from(wanderer.home.0);
    for (shift, factor) in [(30, 0xBF58_476D_1CE4_E5B9), (27, 0x94D0_49BB_1331_11EB)] {
        mixed = (mixed ^ mixed >> shift).wrapping_mul(factor);
    }
    (mixed >> 40) as f32 / (1 << 24) as f32
}

/// From -1 up to 1 on each axis.
fn draw_point(slot: Slot, wanderer: &mut Wanderer) -> Vec2 {
    Vec2::new(draw(slot, wanderer), draw(slot, wanderer)) * 2.0 - 1.0
}
