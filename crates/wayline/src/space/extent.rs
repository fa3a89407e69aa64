use super::{Border, Cell, Dir, Dirs, Lattice};
use glam::{IVec2, UVec2, Vec2};
use smallvec::SmallVec;

/// The side of a unit's square of cells. Its own cell is the middle one, rounded down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

    /// With the cells that a step would bring under it.
    pub(crate) fn widened(self) -> Self {
        Self(self.0 + 2)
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

    /// The borders that a step crosses or passes the end of or, for a large unit, newly covers.
    pub(crate) fn borders_met(self, lattice: &Lattice, from: Cell, dir: Dir) -> SmallVec<[Border; 4]> {
        let to = lattice.step(from, dir);
        if !self.is_single() {
            let is_new = |border: &Border| self.inner_borders(from, lattice.size).all(|old| old != *border);
            return self.inner_borders(to, lattice.size).filter(is_new).collect();
        }
        match lattice.cells_beside(from, dir) {
            Some(sides) => {
                sides.into_iter().flat_map(|side| [from, to].map(|end| Border::between(end, side))).collect()
            }
            None => SmallVec::from_elem(Border::between(from, to), 1),
        }
    }

    /// The borders between the cells under a unit.
    fn inner_borders(self, cell: Cell, size: UVec2) -> impl Iterator<Item = Border> {
        self.cells(cell, size).flat_map(move |under| {
            let beyond = move |side: Dir| under.xy().wrapping_add_signed(side.offset());
            self.inner_sides(cell, under).map(beyond).map(move |next| Border::between(under, Cell::new(next.x, next.y)))
        })
    }

    /// The sides toward +x and +y by which a cell under a unit on `cell` touches another that is.
    pub(crate) fn inner_sides(self, cell: Cell, under: Cell) -> Dirs {
        let last = cell.xy() + self.margins().1;
        Dirs::NONE.with_if(Dir::EAST, under.x() < last.x).with_if(Dir::NORTH, under.y() < last.y)
    }

    /// What is left of an offset from its cell when measured from its edge.
    pub(crate) fn gap(self, offset: IVec2) -> IVec2 {
        let (below, above) = self.margins();
        offset - offset.clamp(IVec2::splat(-(below as i32)), IVec2::splat(above as i32))
    }
}
