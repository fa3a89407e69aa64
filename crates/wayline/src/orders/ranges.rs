//! Whether a pursuer is in range of its target.

use super::tuning::ON_STATION;
use crate::{
    Grid, PathQuery,
    agents::{Agents, Arrival, Chase, Footing, Intent, Part, Pursuer, Shape, Slot, Target, WalkerState},
    limits::MAX_UNIT_SIZE,
    motors::{Change, Motors, Plane},
    space::Cell,
};
use glam::Vec2;

/// A round body that stops short of touching is still in range by this much.
const SHORT_OF_TOUCHING: f32 = 0.1;
const ROUNDING: f32 = 0.005;

/// How near a round body must be to its target.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Range {
    pub(super) radius: f32,
    measure: Measure,
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    /// With no wall between.
    EdgeToEdge(f32),
    MiddleToMiddle {
        least: f32,
        most: f32,
    },
}

/// The nearest point of a part's edge to a point, both in the plane, and how far that is.
pub(super) fn edge_of(plane: Plane, part: Part, point: Vec2) -> (Vec2, f32) {
    let middle = plane.point(part.middle);
    match part.shape {
        Shape::Round(radius) => (middle + (point - middle).clamp_length_max(radius), point.distance(middle) - radius),
        Shape::Cell => {
            let edge = middle + plane.clamp_to_cell(point - middle);
            (edge, edge.distance(point))
        }
    }
}

impl Range {
    pub(super) fn new(pursuer: &Pursuer, radius: f32) -> Self {
        let by_middles = Measure::MiddleToMiddle { least: pursuer.query.least_range(), most: pursuer.query.range() };
        Self { radius, measure: pursuer.manner.reach.map_or(by_middles, Measure::EdgeToEdge) }
    }

    /// The widest gap between the body's edge and a part's.
    pub(super) fn widest_gap(self, part: Part) -> f32 {
        match (self.measure, part.shape) {
            (Measure::EdgeToEdge(reach), _) => reach.max(2.0 * ROUNDING),
            (Measure::MiddleToMiddle { most, .. }, Shape::Round(radius)) => {
                (most - radius - self.radius).max(SHORT_OF_TOUCHING)
            }
            (Measure::MiddleToMiddle { most, .. }, Shape::Cell) => (most - 0.5 - self.radius).max(SHORT_OF_TOUCHING),
        }
    }

    /// By how much a body on a point is too far from the nearest part, which comes with it.
    pub(super) fn shortfall(self, plane: Plane, target: &Target, point: Vec2) -> Option<(f32, Part)> {
        let of = |part: Part| (edge_of(plane, part, point).1 - self.radius - self.widest_gap(part), part);
        target.parts(plane.0).map(of).min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// For a point that is near enough to a part.
    pub(super) fn allows(self, grid: &Grid, query: &PathQuery, part: Part, point: Vec2) -> bool {
        let plane = Plane(grid.tiling());
        let cell_of = |point| grid.lattice().cell_at_axes(plane.tile(point));
        let Some((from, to)) = cell_of(point).zip(cell_of(plane.point(part.middle))) else { return false };
        query.has_view_of(grid, from, to)
            && match self.measure {
                Measure::EdgeToEdge(_) => grid.sees(from.xy(), to.xy()),
                Measure::MiddleToMiddle { least, .. } => point.distance(plane.point(part.middle)) + ROUNDING >= least,
            }
    }

    pub(super) fn is_met(self, grid: &Grid, query: &PathQuery, target: &Target, point: Vec2) -> bool {
        let nearest = self.shortfall(Plane(grid.tiling()), target, point);
        nearest.is_some_and(|(shortfall, part)| shortfall <= ROUNDING && self.allows(grid, query, part, point))
    }
}

/// A pursuer's query with its reach in cells. From the cells of one that keeps to them, that is exact or a little
/// short.
pub(super) fn on_cells(grid: &Grid, pursuer: &Pursuer) -> PathQuery {
    let Some(reach) = pursuer.manner.reach else { return pursuer.query.clone() };
    let steps = reach.floor() + 1.0;
    pursuer
        .query
        .clone()
        .within(if grid.tiling().is_hex() { steps } else { (steps * steps + 1.0).sqrt() + 0.01 })
        .in_sight()
}

/// Whether a unit on a cell is in range of a target's cells.
pub(super) fn is_met_on(grid: &Grid, query: PathQuery, target: &Target, cell: Cell) -> bool {
    query.ending_on_any(&target.cells_covered(grid.lattice())).is_met(grid, cell)
}

/// For a pursuer whose range does not decide how it moves.
pub(super) fn note_footing(agents: &mut Agents, motors: &mut Motors, grid: &Grid, slot: Slot, state: &WalkerState) {
    let Some((pursuer, target)) = agents.targets().pursuit(slot) else { return };
    let (agent, plane) = (&agents[slot], Plane(grid.tiling()));
    let point = plane.point(state.position);
    let is_in_range = match pursuer.place().filter(|_| pursuer.is_escort()) {
        _ if pursuer.intent == Intent::Flee => false,
        Some(place) => plane.point(place.middle(plane.0)).distance(point) <= ON_STATION,
        None if agent.stops_anywhere() && target.has_body() => {
            Range::new(pursuer, motors.radius(agents, slot)).is_met(grid, &pursuer.query, target, point)
        }
        None => {
            let query = on_cells(grid, pursuer).with_profile(agent.profile());
            // Most are far off, and that is quickly told.
            let is_near =
                |part: Part| plane.point(part.middle).distance(point) <= query.range() + 2.0 * f32::from(MAX_UNIT_SIZE);
            target.parts(plane.0).any(is_near) && is_met_on(grid, query, target, Cell::new(state.cell.x, state.cell.y))
        }
    };
    let holds = pursuer.chase == Chase::Resting
        && pursuer.needs_own_place()
        && pursuer.station.is_none()
        && pursuer.arrival == Arrival::AtEndOfRoute;
    let footing = match is_in_range {
        true if holds => holding(agents, slot),
        true => Footing::InRange,
        false => Footing::OutOfRange,
    };
    set_footing(agents, motors, slot, footing);
}

/// One whose target is a friend must go on making way for that.
pub(super) fn holding(agents: &Agents, slot: Slot) -> Footing {
    let follows_friend = agents
        .leader_of(slot)
        .is_some_and(|leader| agents[leader].is_friend_of(&agents[slot]) && !agents[leader].is_frozen());
    if follows_friend { Footing::InRange } else { Footing::Holding }
}

pub(super) fn set_footing(agents: &mut Agents, motors: &mut Motors, slot: Slot, footing: Footing) {
    let held = agents[slot].holds_its_place();
    agents.set_footing(slot, footing);
    if held != agents[slot].holds_its_place() {
        motors.note(agents, slot, Change::Footing);
    }
}
