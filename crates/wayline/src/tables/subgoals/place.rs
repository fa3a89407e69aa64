//! Cells as they lie along a tiling's axes, where all steps look alike.

use crate::space::{Cell, Dir, Lattice};
use glam::{IVec2, UVec2};

/// A cell's coordinates along the axes, from the lowest corner of its [`Frame`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Place(pub(crate) Cell);

impl Place {
    #[inline(always)]
    pub(crate) fn xy(self) -> IVec2 {
        self.0.xy().as_ivec2()
    }

    /// The place at an offset that is known to stay in the frame.
    #[inline(always)]
    pub(crate) fn moved(self, offset: IVec2) -> Self {
        Self(Cell(self.0.0.wrapping_add_signed((offset.y << 16) + offset.x)))
    }

    #[inline(always)]
    pub(crate) fn after(self, steps: u32, dir: Dir) -> Self {
        const STRIDES: [i32; 8] = [1, 0x1_0001, 0x1_0000, 0xffff, -1, -0x1_0001, -0x1_0000, -0xffff];
        Self(Cell(self.0.0.wrapping_add_signed(STRIDES[dir.index()] * steps as i32)))
    }
}

/// The box along the axes that holds a grid. On a square grid, places are cells.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub(crate) lattice: Lattice,
    min: IVec2,
    pub(crate) size: UVec2,
}

impl Frame {
    pub(super) fn new(lattice: Lattice) -> Self {
        let last = lattice.size - 1;
        let corners = [UVec2::ZERO, last.with_x(0), last.with_y(0), last].map(|at| lattice.tiling.to_axes(at));
        let min = corners.into_iter().fold(IVec2::MAX, IVec2::min);
        let max = corners.into_iter().fold(IVec2::MIN, IVec2::max);
        Self { lattice, min, size: (max - min + 1).as_uvec2() }
    }

    #[inline]
    pub(crate) fn place(&self, cell: Cell) -> Place {
        let at = (self.lattice.axes(cell) - self.min).as_uvec2();
        Place(Cell::new(at.x, at.y))
    }

    #[inline]
    pub(crate) fn axes(&self, place: Place) -> IVec2 {
        place.xy() + self.min
    }

    /// For a place on the grid.
    #[inline]
    pub(crate) fn cell(&self, place: Place) -> Cell {
        let at = self.lattice.tiling.from_axes(self.axes(place)).as_uvec2();
        Cell::new(at.x, at.y)
    }

    /// Those of a cell, which may lie off the grid, from those of a place.
    pub(super) fn coordinates_at(&self, xy: IVec2) -> IVec2 {
        self.lattice.tiling.from_axes(xy + self.min)
    }

    /// The cell at these coordinates of a place, if there is one.
    #[inline]
    pub(super) fn cell_at(&self, xy: IVec2) -> Option<Cell> {
        self.lattice.cell_at_axes(xy + self.min)
    }

    /// A place and the eight round it, as far as they are in the frame.
    pub(crate) fn around(&self, place: Place) -> impl Iterator<Item = Place> + use<> {
        Cell::rectangle(place.0.xy().saturating_sub(UVec2::ONE), (place.0.xy() + 2).min(self.size)).map(Place)
    }
}
