//! Where a sweep of jump point search must stop, as bits along its own line, so that one read covers 64 steps.
//!
//! Invariant: for each direction of sweep, a cell's *last* bit is set exactly when no step leads on from it, and its
//! *look* bit is set whenever a ray that branches off there may meet a jump point. An edit flips a few bits for each
//! jump entry that it changes.

use crate::space::{Cell, Dir, Dirs, Lattice};

/// Why a sweep stops on a cell.
#[derive(Clone, Copy)]
pub(super) enum Mark {
    Last,
    Look,
}

/// The next 64 cells of a sweep or fewer, from the lowest bit up. The first is the one that it stands on.
#[derive(Clone, Copy)]
pub(crate) struct Stretch {
    pub(crate) lasts: u64,
    pub(crate) looks: u64,
    pub(crate) cells: u32,
}

#[derive(Clone)]
pub(super) struct Sweeps {
    /// By slope, then by 64 cells along the lines, then by line, then eastward and westward.
    words: Vec<[u64; 2]>,
    /// A power of two. Diagonals wrap round at this many, which does no harm, since each ends at the grid's edge.
    lines: u32,
    blocks: u32,
}

impl Sweeps {
    /// Diagonal, or along x on a four-way grid.
    #[inline]
    pub(super) fn dirs(lattice: &Lattice) -> Dirs {
        if lattice.dirs == Dirs::FOUR {
            Dirs::NONE.with(Dir::EAST).with(Dir::WEST)
        } else {
            Dirs::EIGHT.minus(Dirs::FOUR)
        }
    }

    pub(super) fn new(lattice: &Lattice) -> Self {
        let lines = lattice.size.y.next_power_of_two();
        let blocks = lattice.size.x.div_ceil(u64::BITS);
        Self { words: vec![[0; 2]; (lines * blocks) as usize * Self::dirs(lattice).count()], lines, blocks }
    }

    /// A cell's word, and its bit there. Bits rise in the direction of the sweep.
    #[inline(always)]
    fn locate(&self, cell: Cell, dir: Dir) -> (usize, u32) {
        let offset = dir.offset();
        let line = cell.y().wrapping_add_signed(-offset.x * offset.y * cell.x() as i32) & (self.lines - 1);
        let slope = u32::from(offset.x * offset.y < 0);
        let is_westward = offset.x < 0;
        let bit = if is_westward { !cell.x() } else { cell.x() } % u64::BITS;
        (
            ((slope * self.blocks + cell.x() / u64::BITS) * self.lines + line) as usize * 2 + usize::from(is_westward),
            bit,
        )
    }

    #[inline]
    pub(super) fn set(&mut self, cell: Cell, dir: Dir, mark: Mark, is_set: bool) {
        let (word, bit) = self.locate(cell, dir);
        let word = &mut self.words[word][mark as usize];
        *word = *word & !(1 << bit) | u64::from(is_set) << bit;
    }

    #[inline(always)]
    pub(super) fn stretch(&self, cell: Cell, dir: Dir) -> Stretch {
        let (word, bit) = self.locate(cell, dir);
        let [lasts, looks] = self.words[word].map(|bits| bits >> bit);
        Stretch { lasts, looks, cells: u64::BITS - bit }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }
}
