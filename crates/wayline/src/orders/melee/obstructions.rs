//! Walls and closed doors between a fighter and a target that is near in a straight line.

use crate::{
    Grid,
    agents::{Agents, Part, Slot, Target},
    motors::{Motors, Plane},
    orders::{formations::plain_way, ranges::Range},
    space::{Cell, Dirs, Spread},
};
use glam::UVec2;

/// A way round must be found within this many cells, which is about what a search for a post floods.
const MOST_FLOODED: usize = 300;
/// A longer reach is not looked over for walls, but taken to have some.
const LONGEST_SURVEYED: f32 = 4.0;
/// Some point of a cell is in range if its middle is within this of being so.
const HALF_A_DIAGONAL: f32 = 0.75;
/// Targets of more cells are buildings, whose own walls hide their far sides.
const LARGEST_SCREENED: usize = 4;

/// Whether the ground, with no bodies on it, keeps a fighter from its target. Waiting for a post would not help then.
pub(super) fn is_cut_off(agents: &Agents, motors: &Motors, grid: &Grid, slot: Slot, nearest: Part) -> bool {
    let Some((pursuer, target)) = agents.targets().pursuit(slot) else { return false };
    let (agent, plane, start) = (&agents[slot], Plane(grid.tiling()), motors.own_cell(agents, slot));
    let (ground, range) = (grid.ground_for(agent.profile()), Range::new(pursuer, motors.radius(agents, slot)));
    let is_plainly_reached = |end: Cell| {
        grid.sees(start.xy(), end.xy()) && (!ground.is_open(end) || plain_way(ground, start, end).is_some())
    };
    if grid.lattice().cell_at_axes(plane.tile(plane.point(nearest.middle))).is_some_and(is_plainly_reached) {
        return false;
    }
    let can_strike_from = |cell: Cell| {
        let middle = plane.middle(cell, agent.extent());
        range.shortfall(plane, target, middle).is_some_and(|(shortfall, part)| {
            shortfall <= HALF_A_DIAGONAL && range.allows(grid, &pursuer.query, part, middle)
        })
    };
    let exits = |cell: Cell| -> Dirs { grid.open_ways(agent.profile(), cell).and(ground.lattice.sides()) };
    let mut flood = Spread::new(start);
    !std::iter::from_fn(|| flood.next(grid.lattice(), exits)).take(MOST_FLOODED).any(|(cell, _)| can_strike_from(cell))
}

/// Whether there is open ground within `range` of a target from which it cannot be seen.
pub(super) fn is_screened(grid: &Grid, target: &Target, range: f32) -> bool {
    let plane = Plane(grid.tiling());
    let is_hidden_nearby = |&own: &UVec2| {
        let middle = plane.point(grid.tiling().to_axes(own).as_vec2());
        let mut near = plane.cells_within(grid.lattice(), middle, range + f32::EPSILON * range);
        near.any(|cell| grid.view.ground.is_open(cell) && !grid.sees(cell.xy(), own))
    };
    range > LONGEST_SURVEYED
        || (target.cells().len() <= LARGEST_SCREENED && target.cells().iter().any(is_hidden_nearby))
}
