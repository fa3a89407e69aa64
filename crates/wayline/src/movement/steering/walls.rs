//! The walls as one round body meets them: what its profile cannot cross, closed doors, and the grid's edge.

use super::tuning::{ROUNDING, SNUG_FIT};
use crate::{
    Grid, Profile,
    movement::plane::{Plane, floor},
    space::Cell,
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

pub(super) type Faces = SmallVec<[Face; 8]>;

#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    grid: &'a Grid,
    profile: &'a Profile,
    plane: Plane,
    position: Vec2,
    radius: f32,
}

impl<'a> Walls<'a> {
    #[inline]
    pub(super) fn new(grid: &'a Grid, profile: &'a Profile, position: Vec2, radius: f32) -> Self {
        let radius = radius.min(f32::from(profile.size()) / 2.0 - SNUG_FIT);
        Self { grid, profile, plane: Plane(grid.tiling()), position, radius }
    }

    /// The body's, as far as walls go.
    #[inline]
    pub(super) fn radius(&self) -> f32 {
        self.radius
    }

    #[inline]
    pub(super) fn is_open(&self, cell: Cell) -> bool {
        if self.profile.is_plain() {
            return self.grid.view.ground.is_open(cell);
        }
        self.grid.get(cell.xy()).is_some_and(|terrain| self.profile.footing(terrain).weight > 0)
    }

    #[inline]
    fn is_wall(&self, tile: IVec2) -> bool {
        let Some(cell) = self.grid.lattice().cell_at_axes(tile) else { return true };
        !self.is_open(cell) || (self.grid.fixtures.has_doors() && self.is_shut(cell, tile))
    }

    /// A door that has closed on the body lets it out.
    fn is_shut(&self, cell: Cell, tile: IVec2) -> bool {
        self.profile.heeds_doors()
            && self.grid.fixtures.door(cell).is_some()
            && self.toward(tile, self.position).length() > (self.radius - 5.0 * ROUNDING).max(0.0)
    }

    /// From a point to the nearest point of a tile.
    #[inline]
    fn toward(&self, tile: IVec2, point: Vec2) -> Vec2 {
        let offset = point - self.plane.point(tile.as_vec2());
        self.plane.clamp_to_cell(offset) - offset
    }

    /// The walls within `reach` of the edge of a body on `point`, nearest first. The seam between two cells of a
    /// straight wall is left out, or a body that slid along it would catch there.
    #[inline]
    pub(super) fn faces(&self, point: Vec2, reach: f32) -> Faces {
        let mut faces = Faces::new();
        for tile in self.plane.tiles_near(point, self.radius + reach).filter(|&tile| self.is_wall(tile)) {
            let toward = self.toward(tile, point);
            let distance = toward.length();
            if distance < self.radius + reach && distance > 0.0 {
                faces.push(Face { normal: toward / distance, gap: distance - self.radius });
            }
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
        let walls = self.plane.tiles_near(point, most).filter(|&tile| self.is_wall(tile));
        walls.map(|tile| self.toward(tile, point).length_squared()).fold(most * most, f32::min).sqrt()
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
        !self.tiles_along(to, clearance).any(|tile| self.is_wall(tile) && blocks(tile))
    }

    /// All tiles within `distance` of the line from the body to a point, and a few more, from the body on.
    fn tiles_along(&self, to: Vec2, distance: f32) -> impl Iterator<Item = IVec2> {
        let margin = self.plane.margin(distance);
        let (from, to) = (self.plane.axes(self.position), self.plane.axes(to));
        // Turned and mirrored so that the line runs mostly along +x.
        let is_steep = (to.y - from.y).abs() > (to.x - from.x).abs();
        let turn = |point: Vec2| if is_steep { Vec2::new(point.y, point.x) } else { point };
        let sign = if turn(to).x < turn(from).x { -1 } else { 1 };
        let (from, to) = (turn(from) * Vec2::new(sign as f32, 1.0), turn(to) * Vec2::new(sign as f32, 1.0));
        let slope = (to.y - from.y) / (to.x - from.x).max(f32::MIN_POSITIVE);
        let columns = floor(Vec2::new(from.x - margin, to.x + margin));
        (columns.x + 1..columns.y + 1).flat_map(move |x| {
            let level = |x: f32| from.y + (x.clamp(from.x, to.x) - from.x) * slope;
            let (a, b) = (level(x as f32 - margin), level(x as f32 + margin));
            let rows = floor(Vec2::new(a.min(b) - margin, a.max(b) + margin));
            (rows.x + 1..rows.y + 1)
                .map(move |y| if is_steep { IVec2::new(y, x * sign) } else { IVec2::new(x * sign, y) })
        })
    }
}
