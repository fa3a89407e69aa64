use super::{Cell, Dir, Lattice, Sides, Tiling};
use glam::{I64Vec2, IVec2, Vec2};

/// A cell's corners along the axes, in sixths. The others lie opposite these.
const SQUARE: &[I64Vec2] = &[I64Vec2::new(3, 3), I64Vec2::new(3, -3)];
const HEXAGON: &[I64Vec2] = &[I64Vec2::new(2, 2), I64Vec2::new(4, -2), I64Vec2::new(2, -4)];
/// A cell counts as near within so many sixths of a cell.
const MARGIN: f32 = 1.8;

/// How a straight line meets a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Touch {
    Crosses,
    /// At a corner or along a side, with the cell on the line's left.
    GrazesLeft,
    GrazesRight,
    /// Near enough for a unit's body to brush it.
    Near,
}

/// The straight line between two cells' centres.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Segment {
    start: IVec2,
    pub(crate) offset: IVec2,
    tiling: Tiling,
}

impl Segment {
    pub(crate) fn new(lattice: &Lattice, from: Cell, to: Cell) -> Self {
        Self { start: lattice.axes(from), offset: lattice.axes(to) - lattice.axes(from), tiling: lattice.tiling }
    }

    /// The cells that it meets, roughly in order. `None` stands for one that is off the grid.
    pub(crate) fn cells(self, lattice: &Lattice) -> impl Iterator<Item = (Option<Cell>, Touch)> {
        let offset = self.offset.as_i64vec2();
        let lengths = self.offset.abs();
        let corners = if self.tiling.is_hex() { HEXAGON } else { SQUARE };
        let edge = corners.iter().map(|&corner| offset.perp_dot(corner).abs()).max().unwrap_or(0);
        let near = edge + (MARGIN * self.tiling.span(self.offset.as_vec2())) as i64;
        let long = lengths.max_element();
        let short = lengths.min_element();
        let around = (0..=long).flat_map(move |along| {
            let level = along * short / long.max(1);
            ((level - 1).max(0)..=(level + 2).min(short)).map(move |across| {
                let at = if lengths.x >= lengths.y { IVec2::new(along, across) } else { IVec2::new(across, along) };
                at * self.offset.signum()
            })
        });
        around.filter_map(move |at| {
            let touch = match offset.perp_dot(at.as_i64vec2()) * 6 {
                side if side.abs() < edge => Touch::Crosses,
                side if side == edge => Touch::GrazesLeft,
                side if side == -edge => Touch::GrazesRight,
                side if side.abs() <= near => Touch::Near,
                _ => return None,
            };
            Some((lattice.cell_at_axes(self.start + at), touch))
        })
    }

    /// Whether it touches a side of a cell that it meets, which bars its way.
    pub(crate) fn is_stopped_by(&self, axes: IVec2, sides: Sides) -> bool {
        sides.fenced().any(|side| {
            let outward = self.tiling.span_squared(self.offset + side.offset())
                - self.tiling.span_squared(self.offset - side.offset());
            let is_barred = (outward >= 0 && sides.no_exit.has(side)) || (outward <= 0 && sides.no_entry.has(side));
            is_barred && self.passes_within(axes, side, 0)
        })
    }

    /// Whether a unit's body on it would brush an edge of a cell that it meets.
    pub(crate) fn brushes(&self, axes: IVec2, sides: Sides) -> bool {
        let margin = (MARGIN * self.tiling.span(self.offset.as_vec2())) as i64;
        sides.fenced().any(|side| self.passes_within(axes, side, margin))
    }

    /// `margin` is in sixths of a cell, times the line's length.
    fn passes_within(&self, axes: IVec2, side: Dir, margin: i64) -> bool {
        let (offset, outward) = (self.offset.as_i64vec2(), side.offset().as_i64vec2());
        // From the middle of the side to one of its ends.
        let half = if self.tiling.is_hex() {
            I64Vec2::new(-outward.x - 2 * outward.y, 2 * outward.x + outward.y)
        } else {
            outward.perp() * 3
        };
        let middle = (axes - self.start).as_i64vec2() * 6 + outward * 3;
        let spans_side = half.perp_dot(-middle).signum() * half.perp_dot(offset * 6 - middle).signum() <= 0;
        spans_side && offset.perp_dot(middle).abs() <= offset.perp_dot(half).abs() + margin
    }

    /// Grows as a cell lies farther along the line.
    pub(crate) fn progress(&self, axes: IVec2) -> i64 {
        let at = axes - self.start;
        let length = self.tiling.span_squared(self.offset);
        self.tiling.span_squared(at) + length - self.tiling.span_squared(at - self.offset)
    }

    /// The point of the line that is nearest to a cell's centre.
    pub(crate) fn beside(&self, axes: IVec2) -> Vec2 {
        let share = self.progress(axes) as f32 / self.progress(self.start + self.offset) as f32;
        self.start.as_vec2() + self.offset.as_vec2() * share
    }
}
