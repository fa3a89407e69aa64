//! Counts some kind of cell in each block of 8 by 8, so that a long line can pass over ground that has none.

use super::Cell;
use glam::UVec2;

const BLOCK_BITS: u32 = 3;

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct BlockCounts {
    counts: Vec<u8>,
    across: u32,
}

impl BlockCounts {
    pub(crate) fn new(size: UVec2) -> Self {
        let blocks: UVec2 = ((size - 1) >> BLOCK_BITS) + 1;
        Self { counts: vec![0; blocks.element_product() as usize], across: blocks.x }
    }

    /// For a cell that is not counted yet.
    pub(crate) fn insert(&mut self, cell: Cell) {
        *self.count_mut(cell) += 1;
    }

    /// For the cells from a block's corner up to `end`, none of which is counted yet.
    pub(crate) fn insert_all(&mut self, corner: Cell, end: UVec2) {
        for block in Cell::rectangle(corner.xy() >> BLOCK_BITS, ((end - 1) >> BLOCK_BITS) + 1) {
            let first = Cell(block.0 << BLOCK_BITS);
            *self.count_mut(first) = (end - first.xy()).min(UVec2::splat(1 << BLOCK_BITS)).element_product() as u8;
        }
    }

    /// For a cell that is counted.
    pub(crate) fn remove(&mut self, cell: Cell) {
        *self.count_mut(cell) -= 1;
    }

    /// True only if no counted cell is in the box from one cell to another.
    #[inline]
    pub(crate) fn has_none_between(&self, min: Cell, max: Cell) -> bool {
        let (min, max): (UVec2, UVec2) = (min.xy() >> BLOCK_BITS, max.xy() >> BLOCK_BITS);
        (min.y..max.y + 1).all(|y| (min.x..max.x + 1).all(|x| self.counts[(y * self.across + x) as usize] == 0))
    }

    pub(crate) fn bytes(&self) -> usize {
        self.counts.len()
    }

    fn count_mut(&mut self, cell: Cell) -> &mut u8 {
        let block: UVec2 = cell.xy() >> BLOCK_BITS;
        &mut self.counts[(block.y * self.across + block.x) as usize]
    }
}
