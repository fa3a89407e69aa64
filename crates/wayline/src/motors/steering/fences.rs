//! Edges and the doors on them, as one round body meets them: lines with no thickness.

use super::tuning::ROUNDING;
use crate::{
    Grid, Profile,
    motors::plane::{HEX_GAP, Plane, Tiles, nearest_on_segment},
};
use glam::Vec2;

/// A body counts as having at least this radius, so that it is always on one side of a fence.
pub(super) const LEAST_RADIUS: f32 = 0.02;

/// One side of a cell.
#[derive(Clone, Copy)]
pub(super) struct Fence {
    ends: [Vec2; 2],
    /// From the body's side of it to the other.
    pub(super) normal: Vec2,
}

impl Fence {
    /// From a point to its nearest one.
    pub(super) fn toward(&self, point: Vec2) -> Vec2 {
        nearest_on_segment(point, self.ends[0], self.ends[1]) - point
    }

    /// Whether the line between two points crosses it, or passes an end within `clearance`.
    pub(super) fn blocks(&self, from: Vec2, to: Vec2, clearance: f32) -> bool {
        let (along, length) = (to - from).normalize_and_length();
        let [a, b] = self.ends.map(|end| Vec2::new(along.dot(end - from), along.perp_dot(end - from)));
        let is_near = |end: Vec2| end.y.abs() < clearance && (0.0..length).contains(&end.x);
        is_near(a) || is_near(b) || (a.y * b.y <= 0.0 && (to - self.ends[0]).dot(self.normal) >= 0.0)
    }
}

/// Those among some tiles that stop a body on `point`. A ledge does so too, unless the body is bound for its far side.
pub(super) fn among(
    grid: &Grid,
    profile: &Profile,
    tiles: Tiles,
    point: Vec2,
    bound_for: Option<Vec2>,
) -> impl Iterator<Item = Fence> {
    let (lattice, plane) = (grid.lattice(), Plane(grid.tiling()));
    let half = if lattice.tiling.is_hex() { HEX_GAP / 2.0 } else { 0.5 };
    // A body of even width may be bound for a place that is just on a ledge.
    let least_beyond = if profile.extent.is_single() { 0.0 } else { -ROUNDING };
    let tiles = grid.may_have_fences().then(|| tiles.iter()).into_iter().flatten();
    tiles.filter_map(|tile| Some((tile, grid.fences(profile, lattice.cell_at_axes(tile)?)))).flat_map(
        move |(tile, sides)| {
            sides.fenced().filter_map(move |side| {
                let normal = plane.point(side.offset().as_vec2());
                let middle = plane.point(tile.as_vec2()) + normal / 2.0;
                // Both of its cells list it. The one on the body's side speaks.
                let depth = (point - middle).dot(normal);
                let is_on_this_side = depth < 0.0 || (depth == 0.0 && plane.tile(point) == tile);
                let may_cross =
                    !sides.no_exit.has(side) && bound_for.is_some_and(|aim| (aim - middle).dot(normal) > least_beyond);
                let ends = [half, -half].map(|along| middle + normal.perp() * along);
                (is_on_this_side && !may_cross).then_some(Fence { ends, normal })
            })
        },
    )
}
