//! A* for the commonest search that cannot jump: four ways, square cells, one goal.
//!
//! Invariant: the estimate is consistent and every f is a whole number of steps, so cells leave the buckets in order
//! and a cell's first way in is its cheapest. Nothing need be kept for an open cell, and two bytes do for a closed one.
//! That makes it twice as fast as the general loop.

use super::leg::{self, Leg};
use crate::{
    Work,
    best_first::{Buckets, Stop},
    space::{Cell, Cost, Dir, Dirs, Ground, Lattice},
    tables::LandmarkBound,
};

/// A mark holds the number of the search that closed its cell, above the way in.
const WAY_BITS: u32 = 2;
const DIRS: [Dir; 4] = [Dir::EAST, Dir::NORTH, Dir::WEST, Dir::SOUTH];

#[derive(Clone, Copy)]
struct Entry {
    cell: Cell,
    /// The estimate in steps, above the way in.
    packed: u32,
}

struct Aim<'a> {
    goal: Cell,
    lightest: u32,
    landmarks: Option<LandmarkBound<'a>>,
}

impl Aim<'_> {
    #[inline(always)]
    fn steps_from(&self, cell: Cell, index: usize, weight: u8) -> u32 {
        let manhattan = (cell.x().abs_diff(self.goal.x()) + cell.y().abs_diff(self.goal.y())) * self.lightest;
        match &self.landmarks {
            Some(landmarks) => manhattan.max(landmarks.potential_gap(index, weight).into()),
            None => manhattan,
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct FourWay {
    marks: Vec<u16>,
    search: u16,
    open: Buckets<Entry>,
    /// Of the route, once it is found.
    pub(super) cost: Cost,
}

impl FourWay {
    pub(super) fn parent(&self, lattice: &Lattice, cell: Cell) -> Cell {
        lattice.step(cell, DIRS[usize::from(self.marks[lattice.index(cell)] & 3)].opposite())
    }

    fn reset(&mut self, area: usize) {
        self.search += 1;
        if self.marks.len() < area || self.search > u16::MAX >> WAY_BITS {
            self.marks = vec![0; area.max(self.marks.len())];
            self.search = 1;
        }
        self.open.reset();
    }

    /// Sorts the open cells by today's estimate.
    fn resort(&mut self, ground: &Ground, aim: &Aim) {
        let mut entries = Vec::new();
        while let Some((f, Entry { cell, packed })) = self.open.take() {
            let index = ground.lattice.index(cell);
            if self.marks[index] >> WAY_BITS != self.search {
                let g = f.saturating_sub((packed >> WAY_BITS).into());
                let h = aim.steps_from(cell, index, ground.weight(cell));
                entries.push((g + u64::from(h), Entry { cell, packed: h << WAY_BITS | packed & 3 }));
            }
        }
        entries.sort_by_key(|&(f, entry)| (f, std::cmp::Reverse(entry.packed)));
        self.open.reset();
        for (f, entry) in entries {
            self.open.insert(f, entry);
        }
    }

    pub(super) fn run(&mut self, leg: &Leg, budget: &mut Work, expanded: &mut u64) -> Stop {
        let ground = &leg.view.ground;
        let goal = leg.goals[0];
        let width = ground.lattice.size.x as usize;
        let lightest = ground.lightest();
        let (weights, exits) = ground.cells();
        let landmarks = leg.view.landmarks.as_ref().and_then(|landmarks| landmarks.toward(ground, leg.goals));
        let aim = Aim { goal, lightest, landmarks };
        if let Some(cell) = leg.start() {
            self.reset(ground.lattice.area());
            let h = aim.steps_from(cell, ground.lattice.index(cell), ground.weight(cell));
            self.open.insert(h.into(), Entry { cell, packed: h << WAY_BITS });
        }
        if leg.entry == leg::Entry::ResumeWithNewEstimate {
            self.resort(ground, &aim);
        }
        let marks = &mut self.marks[..weights.len()];
        let open = &mut self.open;
        let search = self.search;
        let strides = [(1, 1), (1 << 16, width), (u32::MAX, usize::MAX), (0xffff << 16, width.wrapping_neg())];
        let allowed = budget.0.saturating_mul(2);
        let mut count = 0;
        let stop = loop {
            if count == allowed {
                break Stop::OutOfBudget;
            }
            let Some((f, Entry { cell, packed })) = open.take() else { break Stop::Exhausted };
            let index = cell.y() as usize * width + cell.x() as usize;
            let way_in = packed as usize & 3;
            if marks[index] >> WAY_BITS == search {
                continue;
            }
            marks[index] = search << WAY_BITS | way_in as u16;
            count += 1;
            // Only an edit during a pause can make this saturate, and the job then adds up the cost afresh.
            let g = f.saturating_sub((packed >> WAY_BITS).into());
            if cell == goal {
                self.cost = Cost(g * Cost::STRAIGHT.0);
                break Stop::Found(cell.0);
            }
            if let Some(landmarks) = &aim.landmarks {
                // The next cell's neighbours may lie two rows away.
                landmarks.touch(index.saturating_sub(2 * width));
                landmarks.touch((index + 2 * width).min(marks.len() - 1));
            }
            // Listing the ways out without a branch is faster, since the processor could not foresee one.
            let mut ways = Dirs::NONE;
            for (dir, (_, stride)) in DIRS.into_iter().zip(strides) {
                let mark = marks[index.wrapping_add(stride).min(marks.len() - 1)];
                ways = ways.with_if(dir, mark >> WAY_BITS != search);
            }
            // Ties go to the newest entry, so visiting straight ahead last gives routes with few turns.
            for way in ways.and(exits[index]).ending_with(DIRS[way_in]).map(|dir| dir.index() / 2) {
                let cell = Cell(cell.0.wrapping_add(strides[way].0));
                let index = index.wrapping_add(strides[way].1);
                let h = aim.steps_from(cell, index, weights[index]);
                open.insert(
                    g + u64::from(weights[index]) + u64::from(h),
                    Entry { cell, packed: h << WAY_BITS | way as u32 },
                );
            }
        };
        *expanded += count;
        budget.spend(Work(count.div_ceil(2)));
        stop
    }
}
