use super::Cell;
use glam::{IVec2, UVec2, Vec2};

/// The side of a unit's square of cells. Its own cell is the middle one, rounded down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Extent(pub(crate) u8);

impl Default for Extent {
    fn default() -> Self {
        Self(1)
    }
}

impl Extent {
    #[inline]
    pub(crate) fn is_single(self) -> bool {
        self.0 == 1
    }

    /// How many cells it spans below its own, and above.
    fn margins(self) -> (u32, u32) {
        (u32::from(self.0.saturating_sub(1) / 2), u32::from(self.0 / 2))
    }

    /// From the centre of its cell to its own centre.
    #[inline]
    pub(crate) fn shift(self) -> Vec2 {
        Vec2::splat(if self.0 & 1 == 0 { 0.5 } else { 0.0 })
    }

    /// The cells under a unit on `cell`, as far as they are on a grid of `size`.
    pub(crate) fn cells(self, cell: Cell, size: UVec2) -> impl Iterator<Item = Cell> + Clone {
        self.swept(cell, cell, size)
    }

    /// The box that holds a unit on both cells.
    pub(crate) fn swept(self, from: Cell, to: Cell, size: UVec2) -> impl Iterator<Item = Cell> + Clone {
        let (below, above) = self.margins();
        let min = from.xy().min(to.xy());
        let max = from.xy().max(to.xy());
        Cell::rectangle(min.saturating_sub(UVec2::splat(below)), (max + above + 1).min(size))
    }

    /// The cells on which a unit would cover `cell`.
    pub(crate) fn covering(self, cell: Cell, size: UVec2) -> impl Iterator<Item = Cell> {
        let (below, above) = self.margins();
        Cell::rectangle(cell.xy().saturating_sub(UVec2::splat(above)), (cell.xy() + below + 1).min(size))
    }

    /// What is left of an offset from its cell when measured from its edge.
    pub(crate) fn gap(self, offset: IVec2) -> IVec2 {
        let (below, above) = self.margins();
        offset - offset.clamp(IVec2::splat(-(below as i32)), IVec2::splat(above as i32))
    }
}
