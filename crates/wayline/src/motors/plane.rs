//! The plane in which bodies are round: a tiling's axes, sheared so that neighbouring centres are 1 apart.

use crate::{
    Tiling,
    space::{Cell, Extent, HEX_ROW as ROW, Lattice},
};
use glam::{IVec2, Vec2};

/// Half of a hexagon's side.
const HALF_SIDE: f32 = 0.25 / ROW;
/// The width of the way between two hexagonal walls.
pub(super) const HEX_GAP: f32 = 2.0 * HALF_SIDE;
const SQUARE: [Vec2; 4] = [Vec2::new(0.5, 0.5), Vec2::new(-0.5, 0.5), Vec2::new(-0.5, -0.5), Vec2::new(0.5, -0.5)];
const HEXAGON: [Vec2; 6] = [
    Vec2::new(0.5, HALF_SIDE),
    Vec2::new(0.0, 2.0 * HALF_SIDE),
    Vec2::new(-0.5, HALF_SIDE),
    Vec2::new(-0.5, -HALF_SIDE),
    Vec2::new(0.0, -2.0 * HALF_SIDE),
    Vec2::new(0.5, -HALF_SIDE),
];

/// A box of places along the axes, with both its corners.
#[derive(Clone, Copy)]
pub(super) struct Tiles {
    pub(super) min: IVec2,
    pub(super) max: IVec2,
}

impl Tiles {
    /// Those within `margin` of the box between two points along the axes.
    #[inline]
    pub(super) fn round(a: Vec2, b: Vec2, margin: f32) -> Self {
        Self { min: floor(a.min(b) - margin) + 1, max: floor(a.max(b) + margin) }
    }

    #[inline]
    pub(super) fn iter(self) -> impl Iterator<Item = IVec2> {
        let Self { min, max } = self;
        (min.y..max.y + 1).flat_map(move |y| (min.x..max.x + 1).map(move |x| IVec2::new(x, y)))
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Plane(pub(crate) Tiling);

impl Plane {
    #[inline]
    pub(crate) fn point(self, axes: Vec2) -> Vec2 {
        self.0.to_plane(axes)
    }

    #[inline]
    pub(crate) fn axes(self, point: Vec2) -> Vec2 {
        self.0.off_plane(point)
    }

    /// The place along the axes of the cell that holds a point.
    #[inline]
    pub(crate) fn tile(self, point: Vec2) -> IVec2 {
        if self.0.is_hex() { self.0.nearest_axes(self.axes(point)) } else { floor(point + 0.5) }
    }

    #[inline]
    pub(crate) fn centre(self, cell: Cell) -> Vec2 {
        self.point(self.0.to_axes(cell.xy()).as_vec2())
    }

    /// The middle of an agent that stands on a cell.
    #[inline]
    pub(crate) fn middle(self, cell: Cell, extent: Extent) -> Vec2 {
        self.centre(cell) + extent.shift()
    }

    /// How far along an axis a cell's centre can be from a point that is within `distance` of the cell.
    #[inline]
    pub(super) fn margin(self, distance: f32) -> f32 {
        if self.0.is_hex() { (distance + 2.0 * HALF_SIDE) / ROW } else { distance + 0.5 }
    }

    /// All cells within `distance` of a point, and a few more.
    #[inline]
    pub(super) fn tiles_near(self, point: Vec2, distance: f32) -> Tiles {
        let axes = self.axes(point);
        Tiles::round(axes, axes, self.margin(distance))
    }

    /// The cells whose centres are within `distance` of a point.
    pub(crate) fn cells_within(self, lattice: &Lattice, point: Vec2, distance: f32) -> impl Iterator<Item = Cell> {
        let cells = self.tiles_near(point, distance).iter().filter_map(|tile| lattice.cell_at_axes(tile));
        cells.filter(move |&cell| self.centre(cell).distance_squared(point) < distance * distance)
    }

    /// From a cell's centre.
    pub(crate) fn corners(self) -> &'static [Vec2] {
        if self.0.is_hex() { &HEXAGON } else { &SQUARE }
    }

    /// The point of a cell that is nearest to another, both from its centre.
    #[inline]
    pub(crate) fn clamp_to_cell(self, offset: Vec2) -> Vec2 {
        if !self.0.is_hex() {
            return offset.clamp(Vec2::splat(-0.5), Vec2::splat(0.5));
        }
        let slanted = Vec2::new(0.5, ROW).copysign(offset);
        let normal = if offset.x.abs() > slanted.dot(offset) { Vec2::X.copysign(offset) } else { slanted };
        let along = normal.perp().dot(offset).clamp(-HALF_SIDE, HALF_SIDE);
        if normal.dot(offset) <= 0.5 { offset } else { normal * 0.5 + normal.perp() * along }
    }
}

/// Without the library call that `f32::floor` is on most targets, or the checks of a cast. It is exact up to `MOST`,
/// which is far beyond any grid.
#[inline(always)]
pub(super) fn floor(point: Vec2) -> IVec2 {
    const MOST: f32 = (1 << 21) as f32;
    /// A sum with this has no bits left for a fraction, so its last bits are the nearest whole number.
    const ROUNDER: f32 = (3 << 22) as f32;
    let floor = |value: f32| {
        let value = if value > -MOST { value } else { -MOST };
        let value = if value < MOST { value } else { MOST };
        let sum = value + ROUNDER;
        sum.to_bits() as i32 - ROUNDER.to_bits() as i32 - i32::from(sum - ROUNDER > value)
    };
    IVec2::new(floor(point.x), floor(point.y))
}

#[inline]
pub(crate) fn nearest_on_segment(point: Vec2, from: Vec2, to: Vec2) -> Vec2 {
    let along = to - from;
    from + along * ((point - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floor_agrees_with_the_standard_one_beside_every_whole_number_and_half() {
        let marks = (-40_000..=40_000).map(|halves| halves as f32 / 2.0);
        for value in marks.flat_map(|mark| [mark.next_down(), mark, mark.next_up()]) {
            assert_eq!(floor(Vec2::new(value, -value)), Vec2::new(value, -value).floor().as_ivec2(), "{value}");
        }
    }
}
