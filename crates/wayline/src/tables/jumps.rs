//! How far a straight line runs from each cell of a square grid.
//!
//! Invariant: for each cell and each of the four sides, the entry gives the distance to the first *jump point*
//! (a cell where a wall beside the line has just ended) or else to the last open cell. Distances stop at
//! [`FAR`], so an edit rewrites at most that many entries each way in three rows and three columns.

use crate::space::{Cell, Dir, Dirs, Ground};

/// "Clear for this many cells: read on from there."
const FAR: u8 = 0x7f;
/// Marks a distance that ends on a jump point.
const JUMP: u8 = 0x80;

/// Where a straight line stops, in steps from its start.
#[derive(Clone, Copy)]
pub(crate) enum Ray {
    JumpPoint(u32),
    DeadEnd(u32),
}

/// Two of the four sides, as their `JUMP` bits in a cell's entries.
#[derive(Clone, Copy)]
pub(crate) struct Branches(u32);

impl Branches {
    #[inline]
    pub(crate) fn new(dirs: [Dir; 2]) -> Self {
        Self(dirs.map(|dir| u32::from(JUMP) << (dir.index() / 2 * 8)).into_iter().sum())
    }
}

#[derive(Clone)]
pub(crate) struct Jumps {
    entries: Vec<[u8; 4]>,
    /// How many entries lie one step from a jump point.
    corners: usize,
}

impl Jumps {
    pub(crate) fn new(ground: &Ground) -> Self {
        let size = ground.lattice.size;
        let mut jumps = Self { entries: vec![[0; 4]; ground.lattice.area()], corners: 0 };
        // Each entry is made from the one ahead of it.
        ground.lattice.cells().for_each(|cell| {
            let mirrored = Cell::new(size.x - 1 - cell.x(), size.y - 1 - cell.y());
            jumps.refresh(ground, cell, Dir::WEST);
            jumps.refresh(ground, cell, Dir::SOUTH);
            jumps.refresh(ground, mirrored, Dir::EAST);
            jumps.refresh(ground, mirrored, Dir::NORTH);
        });
        jumps
    }

    /// Catches up with a cell that became a wall or ceased to be one.
    pub(crate) fn update(&mut self, ground: &Ground, edited: Cell) {
        let lattice = &ground.lattice;
        for dir in Dirs::FOUR {
            let beside = [2, -2].map(|turn| lattice.neighbour(edited, dir.turned(turn)));
            for first in beside.into_iter().flatten().chain([edited]) {
                self.refresh(ground, first, dir);
                let mut at = first;
                while let Some(behind) = lattice.neighbour(at, dir.opposite())
                    && self.refresh(ground, behind, dir)
                {
                    at = behind;
                }
            }
        }
    }

    /// Returns whether the entry changed.
    #[inline(always)]
    fn refresh(&mut self, ground: &Ground, cell: Cell, dir: Dir) -> bool {
        let (lattice, side) = (&ground.lattice, dir.index() / 2);
        let next = lattice.step(cell, dir);
        let new = if !ground.exits(cell).has(dir) {
            0
        } else if Self::openings(ground, cell, next, dir) != Dirs::NONE {
            JUMP | 1
        } else {
            let ahead = self.entries[lattice.index(next)][side];
            if ahead & FAR == FAR { FAR } else { ahead + 1 }
        };
        let old = std::mem::replace(&mut self.entries[lattice.index(cell)][side], new);
        self.corners = self.corners + usize::from(new == JUMP | 1) - usize::from(old == JUMP | 1);
        old != new
    }

    /// The sides that are open at `cell` but were not one step before.
    #[inline]
    pub(crate) fn openings(ground: &Ground, before: Cell, cell: Cell, dir: Dir) -> Dirs {
        ground.exits(cell).minus(ground.exits(before)).and(Dirs::NONE.with(dir.turned(2)).with(dir.turned(-2)))
    }

    /// Follows the line from the cell at `index`; `stride` is what one step adds to an index.
    #[inline]
    pub(crate) fn ray(&self, mut index: usize, dir: Dir, stride: isize) -> Ray {
        let mut steps = 0;
        loop {
            let entry = self.entries[index][dir.index() / 2];
            steps += u32::from(entry & FAR);
            match entry {
                ..FAR => return Ray::DeadEnd(steps),
                FAR => index = index.wrapping_add_signed(stride * isize::from(FAR)),
                JUMP.. => return Ray::JumpPoint(steps),
            }
        }
    }

    /// Whether a step leads across this side of the cell at `index`.
    #[inline(always)]
    pub(crate) fn is_open(&self, index: usize, side: Dir) -> bool {
        self.entries[index][side.index() / 2] != 0
    }

    /// False if both lines from the cell at `index` soon end at a wall.
    #[inline(always)]
    pub(crate) fn may_branch(&self, index: usize, branches: Branches) -> bool {
        // Adding one carries `FAR` into the `JUMP` bit.
        let entries = u32::from_le_bytes(self.entries[index]);
        (entries | ((entries & u32::from_le_bytes([FAR; 4])) + u32::from_le_bytes([1; 4]))) & branches.0 != 0
    }

    /// Whether obstacles are so scattered that nearly every jump is a single step.
    pub(crate) fn are_short(&self, ground: &Ground) -> bool {
        self.corners * 2 > ground.open_cells()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.entries)
    }
}
