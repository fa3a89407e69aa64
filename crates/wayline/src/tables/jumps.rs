//! How far a straight line runs from each cell of a square grid: the table of JPS+ (Harabor and Grastien,
//! "Improving Jump Point Search", 2014), with distances capped so that it can be edited.
//!
//! Invariant: for each cell and each of the four sides, the entry gives the distance to the first *jump point*
//! (a cell where a wall beside the line has just ended) or else to the last open cell. Distances stop at
//! [`FAR`], so an edit rewrites at most that many entries each way in three rows and three columns.

use super::sweeps::{Mark, Stretch, Sweeps};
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

#[derive(Clone)]
pub(crate) struct Jumps {
    entries: Vec<[u8; 4]>,
    sweeps: Sweeps,
    /// How many entries lie one step from a jump point.
    corners: usize,
}

impl Jumps {
    pub(crate) fn new(ground: &Ground) -> Self {
        let size = ground.lattice.size;
        let mut jumps =
            Self { entries: vec![[0; 4]; ground.lattice.area()], sweeps: Sweeps::new(&ground.lattice), corners: 0 };
        // Each entry is made from the one ahead of it.
        ground.lattice.cells().for_each(|cell| {
            let mirrored = Cell::new(size.x - 1 - cell.x(), size.y - 1 - cell.y());
            jumps.refresh(ground, cell, Dir::WEST);
            jumps.refresh(ground, cell, Dir::SOUTH);
            jumps.refresh(ground, mirrored, Dir::EAST);
            jumps.refresh(ground, mirrored, Dir::NORTH);
        });
        ground.lattice.cells().for_each(|cell| jumps.mark_sweeps(ground, cell));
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
                    self.mark_sweeps(ground, behind);
                    at = behind;
                }
            }
        }
        let around = Dirs::EIGHT.filter_map(|dir| lattice.neighbour(edited, dir));
        around.chain([edited]).for_each(|cell| self.mark_sweeps(ground, cell));
    }

    /// Returns whether the entry changed.
    #[inline(always)]
    fn refresh(&mut self, ground: &Ground, cell: Cell, dir: Dir) -> bool {
        let lattice = &ground.lattice;
        let side = dir.index() / 2;
        let next = lattice.step(cell, dir);
        let new = if !ground.exits(cell).has(dir) {
            0
        } else if Self::openings(ground.exits(cell), ground.exits(next), dir) != Dirs::NONE {
            JUMP | 1
        } else {
            let ahead = self.entries[lattice.index(next)][side];
            if ahead & FAR == FAR { FAR } else { ahead + 1 }
        };
        let old = std::mem::replace(&mut self.entries[lattice.index(cell)][side], new);
        self.corners = self.corners + usize::from(new == JUMP | 1) - usize::from(old == JUMP | 1);
        old != new
    }

    /// The sides to the left and right that are open after a step, but were not before it.
    #[inline]
    pub(crate) fn openings(before: Dirs, after: Dirs, dir: Dir) -> Dirs {
        after.minus(before).and(Dirs::NONE.with(dir.turned(2)).with(dir.turned(-2)))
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

    /// The sides of the cell at `index` that a step leads across.
    #[inline(always)]
    pub(crate) fn open_sides(&self, index: usize) -> Dirs {
        let [east, north, west, south] = self.entries[index].map(|entry| entry != 0);
        Dirs::NONE
            .with_if(Dir::EAST, east)
            .with_if(Dir::NORTH, north)
            .with_if(Dir::WEST, west)
            .with_if(Dir::SOUTH, south)
    }

    #[inline(always)]
    pub(crate) fn stretch(&self, cell: Cell, sweep: Dir) -> Stretch {
        self.sweeps.stretch(cell, sweep)
    }

    /// The two rays that branch off a sweep.
    #[inline]
    pub(crate) fn branches(sweep: Dir) -> [Dir; 2] {
        if sweep.is_oblique() { [sweep.turned(1), sweep.turned(-1)] } else { [Dir::NORTH, Dir::SOUTH] }
    }

    #[inline]
    fn mark_sweeps(&mut self, ground: &Ground, cell: Cell) {
        let entries = self.entries[ground.lattice.index(cell)];
        for dir in Sweeps::dirs(&ground.lattice) {
            let may_branch = Self::branches(dir).iter().any(|ray| entries[ray.index() / 2] >= FAR);
            self.sweeps.set(cell, dir, Mark::Look, may_branch);
            self.sweeps.set(cell, dir, Mark::Last, !ground.exits(cell).has(dir));
        }
    }

    /// Whether obstacles are so scattered that nearly every jump is a single step.
    pub(crate) fn are_short(&self, ground: &Ground) -> bool {
        self.corners * 2 > ground.open_cells()
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.entries) + self.sweeps.bytes()
    }
}
