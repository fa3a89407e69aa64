//! The walls as one round body meets them: what its profile cannot cross, fences, closed doors, and the grid's edge.

use super::{
    fences::{self, Fence, LEAST_RADIUS},
    tuning::ROUNDING,
};
use crate::{
    Grid, Profile,
    grid::SoftWalls,
    motors::{
        plane::{Plane, Tiles},
        settings::SNUG_FIT,
    },
    space::{Cell, Ground},
};
use glam::{IVec2, Vec2};
use smallvec::SmallVec;

/// The nearest point of a wall, or of anything else that a body must keep off.
#[derive(Clone, Copy)]
pub(super) struct Face {
    /// From the body toward it.
    pub(super) normal: Vec2,
    /// From the body's edge. Negative where they overlap.
    pub(super) gap: f32,
}

/// A line is checked in pieces of this length along the axes, and those near a wall in shorter ones.
const LONG_PIECE: f32 = 12.0;
const SHORT_PIECE: f32 = 3.0;

pub(super) type Faces = SmallVec<[Face; 8]>;

#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    grid: &'a Grid,
    profile: &'a Profile,
    /// It has all of the body's walls, and for a large body more.
    ground: &'a Ground,
    plane: Plane,
    position: Vec2,
    bound_for: Option<Vec2>,
    radius: f32,
    soft: Option<&'a SoftWalls>,
}

impl<'a> Walls<'a> {
    #[inline]
    pub(super) fn new(
        grid: &'a Grid,
        profile: &'a Profile,
        position: Vec2,
        bound_for: Option<Vec2>,
        radius: f32,
    ) -> Self {
        let radius = radius.min(f32::from(profile.size()) / 2.0 - SNUG_FIT);
        Self {
            grid,
            profile,
            ground: grid.ground_for(profile),
            plane: Plane(grid.tiling()),
            position,
            bound_for,
            radius,
            soft: None,
        }
    }

    /// Without those that the body may walk out through.
    pub(super) fn less(self, soft: Option<&'a SoftWalls>) -> Self {
        Self { soft, ..self }
    }

    /// With every ledge for a fence, wherever the body is bound.
    pub(super) fn with_ledges(self) -> Self {
        Self { bound_for: None, ..self }
    }

    /// The body's, as far as walls go.
    #[inline]
    pub(super) fn radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    fn is_open(&self, cell: Cell) -> bool {
        let has_traversability = || self.grid.traversability(self.profile, cell).weight > 0;
        self.ground.is_open(cell)
            || (!self.profile.extent.is_single() && has_traversability())
            || self.soft.is_some_and(|soft| soft.contains(cell))
    }

    /// True only if none of the tiles is a wall, or has a fence.
    #[inline]
    fn are_bare(&self, tiles: Tiles) -> bool {
        self.ground.lattice.box_round_axes(tiles.min, tiles.max).is_some_and(|(min, max)| {
            self.ground.walls().has_none_between(min, max) && self.grid.fixtures.doors.are_none_between(min, max)
        })
    }

    #[inline]
    fn is_wall(&self, tile: IVec2) -> bool {
        let Some(cell) = self.grid.lattice().cell_at_axes(tile) else { return true };
        !self.is_open(cell) || (self.grid.has_barriers_for(self.profile) && self.is_shut(cell, tile))
    }

    /// A door that has closed on the body lets it out.
    fn is_shut(&self, cell: Cell, tile: IVec2) -> bool {
        self.grid.barrier_on(self.profile, cell).is_some()
            && self.toward(tile, self.position).length() > (self.radius - 5.0 * ROUNDING).max(0.0)
    }

    /// From a point to the nearest point of a tile.
    #[inline]
    fn toward(&self, tile: IVec2, point: Vec2) -> Vec2 {
        let offset = point - self.plane.point(tile.as_vec2());
        self.plane.clamp_to_cell(offset) - offset
    }

    #[inline]
    fn fences(&self, tiles: Tiles, point: Vec2, bound_for: Option<Vec2>) -> impl Iterator<Item = Fence> {
        fences::among(self.grid, self.profile, tiles, point, bound_for)
    }

    /// Whether a fence stands between the body and a point near it.
    pub(super) fn is_fenced_from(&self, point: Vec2) -> bool {
        let tiles = Tiles::round(self.plane.axes(self.position), self.plane.axes(point), self.plane.margin(ROUNDING));
        self.grid.may_have_fences()
            && !self.are_bare(tiles)
            && self.fences(tiles, self.position, self.bound_for).any(|fence| fence.blocks(self.position, point, 0.0))
    }

    /// The walls within `reach` of the edge of a body on `point`, nearest first. The seam between two cells of a
    /// straight wall is left out, or a body that slid along it would catch there.
    #[inline]
    pub(super) fn faces(&self, point: Vec2, reach: f32) -> Faces {
        let tiles = self.plane.tiles_near(point, self.radius + reach);
        if self.are_bare(tiles) { Faces::new() } else { self.faces_among(tiles, point, reach) }
    }

    fn faces_among(&self, tiles: Tiles, point: Vec2, reach: f32) -> Faces {
        let mut faces = Faces::new();
        for tile in tiles.iter().filter(|&tile| self.is_wall(tile)) {
            let toward = self.toward(tile, point);
            let distance = toward.length();
            // A point on a wall's very side has no direction to its nearest point.
            let inward = || (self.plane.point(tile.as_vec2()) - point).normalize_or_zero();
            if distance < self.radius + reach {
                faces.push(Face {
                    normal: if distance > 0.0 { toward / distance } else { inward() },
                    gap: distance - self.radius,
                });
            }
        }
        for fence in self.fences(tiles, point, self.bound_for) {
            let toward = fence.toward(point);
            let gap = toward.length() - self.radius.max(LEAST_RADIUS);
            faces.extend((gap < reach).then(|| Face { normal: toward.normalize_or(fence.normal), gap }));
        }
        if faces.len() > 1 {
            faces.sort_by(|a, b| a.gap.total_cmp(&b.gap));
            let mut kept = Faces::new();
            for face in faces {
                let depth = |front: &Face| (face.gap + self.radius) * face.normal.dot(front.normal) - self.radius;
                if kept.iter().all(|front| depth(front) < front.gap - ROUNDING) {
                    kept.push(face);
                }
            }
            return kept;
        }
        faces
    }

    /// From the body's centre, were it on `point`, to the nearest wall, but no more than `most`.
    pub(super) fn distance(&self, point: Vec2, most: f32) -> f32 {
        let tiles = self.plane.tiles_near(point, most);
        let walls = tiles.iter().filter(|&tile| self.is_wall(tile));
        let nearest = walls.map(|tile| self.toward(tile, point).length_squared()).fold(most * most, f32::min);
        let fences = self.fences(tiles, self.position, self.bound_for);
        fences.map(|fence| fence.toward(point).length_squared()).fold(nearest, f32::min).sqrt()
    }

    /// The nearest point to this one on which the body fits, or failing that `fallback`.
    pub(super) fn fit(&self, mut point: Vec2, fallback: Vec2) -> Vec2 {
        for _ in 0..4 {
            if self.is_wall(self.plane.tile(point)) {
                break;
            }
            match self.faces(point, 0.0).first().filter(|face| face.gap < -ROUNDING / 4.0) {
                Some(face) => point += face.normal * face.gap,
                None => return point,
            }
        }
        fallback
    }

    /// Whether the line from the body to a point outside the walls passes every one of them by `clearance`.
    pub(super) fn is_clear(&self, to: Vec2, clearance: f32) -> bool {
        let length = self.position.distance(to);
        if length < ROUNDING {
            return true;
        }
        let along = (to - self.position) / length;
        let blocks = |tile: IVec2| {
            let centre = self.plane.point(tile.as_vec2()) - self.position;
            let (mut left, mut right) = (f32::MIN, f32::MAX);
            for corner in self.plane.corners().iter().map(|&corner| centre + corner) {
                let side = along.perp_dot(corner);
                if side.abs() < clearance && (0.0..length).contains(&along.dot(corner)) {
                    return true;
                }
                (left, right) = (left.max(side), right.min(side));
            }
            left >= 0.0
                && right <= 0.0
                && self.toward(tile, self.position).dot(along) >= 0.0
                && self.toward(tile, to).dot(along) <= 0.0
        };
        let is_fenced =
            |tiles| self.fences(tiles, self.position, Some(to)).any(|fence| fence.blocks(self.position, to, clearance));
        let margin = self.plane.margin(clearance);
        let (from, to) = (self.plane.axes(self.position), self.plane.axes(to));
        pieces(from, to, LONG_PIECE).all(|(from, to)| {
            let is_hit = |(from, to)| {
                let tiles = Tiles::round(from, to, margin);
                tiles.iter().any(|tile| self.is_wall(tile) && blocks(tile)) || is_fenced(tiles)
            };
            self.are_bare(Tiles::round(from, to, margin)) || !pieces(from, to, SHORT_PIECE).any(is_hit)
        })
    }
}

/// The ends of equal pieces of a line.
#[inline]
fn pieces(from: Vec2, to: Vec2, longest: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
    let count = ((to - from).abs().max_element() / longest) as u32 + 1;
    let stride = (to - from) / count as f32;
    (0..count).map(move |at| (from + stride * at as f32, from + stride * (at + 1) as f32))
}

/// Whether a round body could stand on a point of the plane.
pub(crate) fn is_off_walls(grid: &Grid, profile: &Profile, point: Vec2, radius: f32) -> bool {
    Walls::new(grid, profile, point, None, radius).fit(point, Vec2::INFINITY) == point
}
