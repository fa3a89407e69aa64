//! Makes room for a walker by moving a chain of others one cell each.
//!
//! The chain is the cheapest there is from the walker to a free cell, where a link costs what it sets its walker back.

use super::{Rank, SearchScratch};
use crate::{
    Grid, Work,
    best_first::{self, BestFirst, Record, Records, Space, State, Stop},
    crowd::{Crowd, roster::Slot, walker::Walker},
    space::{Cell, Cost, Dir, Dirs, Ground},
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A step that the pushed walker wanted anyway.
const WILLING: Cost = Cost::eighths(1);
const UNWILLING: Cost = Cost::eighths(8);
/// More for rousing a walker from its rest.
const ROUSING: Cost = Cost::eighths(8);
/// More for a step onto the pusher's way, from which it would have to be pushed again.
const HINDRANCE: Cost = Cost::eighths(6);
/// More for a step into another's empty home. In a packed block that is the nearest free cell, and the worst.
const SQUATTING: Cost = Cost::eighths(200);
/// For a step into a corridor in which it could never be passed.
const TRAP: Cost = Cost::eighths(8 * 64);
/// For a chain that must first wait, times the waits so far: in the end one that can move now is preferred.
const DELAY: Cost = Cost::eighths(16);
/// How many steps of its guide count as the pusher's way.
const WAY: usize = 4;
/// How far a chain is looked for once the tick's budget is spent.
const SHORT_CHAIN: Work = Work(4);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shoved {
    Now,
    Later,
    Never,
}

impl Records<Cost> for FxHashMap<u32, Record<Cost>> {
    fn get(&mut self, node: u32) -> &mut Record<Cost> {
        self.entry(node).or_default()
    }
}

/// What a chain is for.
pub(super) struct Errand {
    pub(super) rank: Rank,
    /// The steps that the pusher may take.
    pub(super) first: Dirs,
    /// The cells that had better be left clear.
    pub(super) way: SmallVec<[Cell; WAY]>,
}

struct Press<'a> {
    grid: &'a Grid,
    crowd: &'a Crowd,
    ground: &'a Ground,
    pusher: &'a Walker,
    errand: Errand,
}

impl Press<'_> {
    /// The walker on a cell, if it can be pushed at once.
    fn pushable(&self, cell: Cell) -> Option<&Walker> {
        let slot = self.crowd.floor.claimant(cell)?;
        let walker = &self.crowd.walkers[slot];
        (self.crowd.is_ready(slot) && self.crowd.effective_rank(slot) >= self.errand.rank).then_some(walker)
    }

    /// What it adds to a chain to lead into `next`. `None` if it cannot.
    fn entry(&self, from: Cell, dir: Dir, next: Cell) -> Option<Cost> {
        let Some(slot) = self.crowd.blocker(from, dir, next) else { return Some(Cost::ZERO) };
        let other = &self.crowd.walkers[slot];
        if self.crowd.floor.claimant(next) != Some(slot) || other.cell != next || !other.makes_way_for(self.pusher) {
            return None;
        }
        Some(if self.pushable(next).is_some() {
            Cost::ZERO
        } else {
            DELAY * self.pusher.waits.saturating_add(1).min(1 << 16)
        })
    }
}

impl Space for Press<'_> {
    type Cost = Cost;

    fn is_goal(&mut self, node: u32) -> bool {
        node != self.pusher.cell.0 && self.pushable(Cell(node)).is_none()
    }

    fn estimate(&self, _: u32) -> Cost {
        Cost::ZERO
    }

    fn expand(&mut self, node: u32, parent: u32, mut visit: impl FnMut(&Self, u32, Cost)) -> Work {
        let (cell, lattice) = (Cell(node), &self.ground.lattice);
        let Some(walker) = self.crowd.floor.claimant(cell).map(|slot| &self.crowd.walkers[slot]) else {
            return Work(1);
        };
        let wanted = walker.next_step(lattice).map(|(dir, _)| dir);
        let exits = walker.open_ways(self.grid).and(if node == parent { self.errand.first } else { Dirs::EIGHT });
        for dir in exits {
            let next = lattice.step(cell, dir);
            let Some(mut cost) = self.entry(cell, dir, next).filter(|_| next != self.pusher.cell) else { continue };
            if wanted == Some(dir) {
                cost += WILLING;
            } else {
                let is_home = self.pusher.guide.end() == Some(next) || self.crowd.homes.contains_key(&next);
                cost += UNWILLING
                    + ROUSING * wanted.is_none().into()
                    + HINDRANCE * self.errand.way.contains(&next).into()
                    + SQUATTING * (is_home && self.crowd.floor.claimant(next).is_none()).into();
            }
            if self.errand.way.starts_with(&[cell, next]) && self.crowd.is_trap(self.ground, self.pusher, walker, 1) {
                cost += TRAP;
            }
            let slowness = self.ground.step_cost(dir, next) - Cost::STRAIGHT * self.ground.lightest();
            visit(self, next.0, cost + slowness + self.crowd.jitter(cell, dir));
        }
        Work(1)
    }
}

impl Crowd {
    /// For a walker that pushes on its own account.
    pub(super) fn errand(&self, slot: Slot, first: Dirs) -> Errand {
        let steps = self.walkers[slot].guide.steps(&self.lattice, self.walkers[slot].cell);
        Errand { rank: self.rank(slot), first, way: steps.take(WAY).map(|(_, cell)| cell).collect() }
    }

    /// Steps a walker in one of the errand's directions, pushing others on. If the chain ends at a walker that is
    /// moving or outranks it, the whole chain waits for that one.
    pub(super) fn shove(
        &mut self,
        grid: &Grid,
        slot: Slot,
        facing: Slot,
        errand: Errand,
        scratch: &mut SearchScratch,
    ) -> Shoved {
        let (pusher, rank) = (&self.walkers[slot], errand.rank);
        let start = pusher.cell;
        let mut space = Press { crowd: self, grid, ground: grid.ground_for(&pusher.profile), pusher, errand };
        scratch.open.reset(best_first::Rank::Total);
        scratch.chain.clear();
        // Clearing takes as long as the table is large, and most chains are short.
        scratch.chain.shrink_to(64);
        let (records, open) = (&mut scratch.chain, &mut scratch.open);
        let mut search = BestFirst { space: &mut space, records, open, tracer: &mut (), improves: State::Open };
        search.seed(start.0);
        let effort = if scratch.budget.is_spent() { SHORT_CHAIN } else { Work::UNLIMITED };
        let mut left = effort;
        let stop = search.run(&mut left, &mut 0);
        drop(space);
        scratch.budget.spend(Work(2 * (effort.0 - left.0)));
        let end = match stop {
            Stop::Found(end) => end,
            Stop::Exhausted => return Shoved::Never,
            Stop::OutOfBudget => {
                self.wait_for(slot, facing, rank);
                return Shoved::Later;
            }
        };
        let (mut to, awaited) = (Cell(end), self.floor.claimant(Cell(end)));

        while to != start {
            let from = Cell(scratch.chain[&to.0].parent);
            let (dir, link) = (self.lattice.heading(from, to), self.floor.claimant(from).unwrap_or(slot));
            // Two links of one chain may cross. Those beyond the crossing have moved, which does no harm.
            match awaited.or_else(|| self.blocker(from, dir, to)) {
                Some(other) => self.wait_for(link, other, rank),
                None => self.begin_step(grid, link, dir),
            }
            self.share_gains(link, slot);

            to = from;
        }
        if self.walkers[slot].is_standing() { Shoved::Later } else { Shoved::Now }
    }
}
