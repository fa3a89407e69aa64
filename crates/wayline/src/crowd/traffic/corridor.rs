//! Lets walkers pass where pushing cannot work: one backs out to a junction and draws the other after it.

use super::{SearchScratch, shove::Shoved};
use crate::{
    Grid,
    crowd::{Crowd, roster::Slot, walker::Walker},
    space::{Cell, Dirs, Ground},
};

/// The longest corridor that is looked along.
const LONGEST: usize = 512;

impl Crowd {
    /// The ways on from `cell` for a walker that came from `before`, less bays that are full and cells that stay shut.
    fn ways_on(&self, ground: &Ground, walker: &Walker, before: Cell, cell: Cell) -> Dirs {
        let is_shut = |next: Cell| {
            self.floor.claimant(next).map(|slot| &self.walkers[slot]).is_some_and(|other| {
                !other.wants_to_walk() && (ground.exits(next).count() == 1 || !other.makes_way_for(walker))
            })
        };
        ground.neighbours(cell).filter(|&(_, next)| next != before && !is_shut(next)).map(|(dir, _)| dir).collect()
    }

    /// Whether `other`, once it is past the first `skipped` steps of the pusher's guide, would find no place to step
    /// aside before the pusher's destination, and would then want to come back.
    pub(super) fn is_trap(&self, ground: &Ground, pusher: &Walker, other: &Walker, skipped: usize) -> bool {
        let lattice = &ground.lattice;
        let (mut before, mut steps) =
            (pusher.cell, pusher.guide.steps(lattice, pusher.cell).take(LONGEST).enumerate().peekable());
        while let Some((index, (_, cell))) = steps.next() {
            let onward = self.ways_on(ground, pusher, before, cell);
            let aside =
                steps.peek().map_or(onward.count().saturating_sub(1), |&(_, (dir, _))| onward.without(dir).count());
            if index >= skipped && aside > 0 {
                return false;
            }
            if pusher.guide.end() == Some(cell) {
                let beyond = { onward }.next().map(|dir| lattice.step(cell, dir));
                let mut own_way = other.guide.steps(lattice, other.cell).take(index + 2);
                return !(other.wants_to_walk() && own_way.any(|(_, cell)| Some(cell) == beyond));
            }
            before = cell;
        }
        false
    }

    /// Whether a walker is about to enter a corridor along which another is coming.
    pub(super) fn faces_oncoming_in_corridor(&self, ground: &Ground, slot: Slot) -> bool {
        let walker = &self.walkers[slot];
        let is_narrow = |cell: Cell| ground.exits(cell).count() <= 2;
        if is_narrow(walker.cell) || !walker.next_step(&self.lattice).is_some_and(|(_, next)| is_narrow(next)) {
            return false;
        }
        let mut corridor =
            walker.guide.steps(&self.lattice, walker.cell).take(32).take_while(|&(_, cell)| is_narrow(cell));
        corridor.any(|(dir, cell)| {
            self.floor.claimant(cell).is_some_and(|other| {
                self.walkers[other].next_step(&self.lattice).is_none_or(|(way, _)| self.lattice.alignment(way, dir) < 0)
            })
        })
    }

    fn has_junction_behind(&self, ground: &Ground, walker: &Walker, mut before: Cell) -> bool {
        let mut cell = walker.cell;
        for _ in 0..LONGEST {
            let mut onward = self.ways_on(ground, walker, before, cell);
            match (onward.next(), onward.next()) {
                (Some(dir), None) => (before, cell) = (cell, ground.lattice.step(cell, dir)),
                (first, _) => return first.is_some(),
            }
        }
        false
    }

    /// Returns whether the walker's turn is spent.
    pub(super) fn back_out_if_need_be(
        &mut self,
        grid: &Grid,
        slot: Slot,
        other: Slot,
        scratch: &mut SearchScratch,
    ) -> bool {
        let (walker, blocker) = (&self.walkers[slot], &self.walkers[other]);
        let (ground, cell, facing) = (grid.ground_for(&walker.profile), walker.cell, blocker.cell);
        if !self.is_trap(ground, walker, blocker, 0) || !self.has_junction_behind(ground, walker, facing) {
            return false;
        }
        let drawn = self.lattice.heading(facing, cell);
        let errand = self.errand(slot, self.ways_on(ground, walker, facing, cell));
        let shoved = self.shove(grid, slot, other, errand, scratch);
        let can_follow = self.walkers[other].is_standing() && self.walkers[other].open_ways(grid).has(drawn);
        if shoved == Shoved::Now && can_follow && self.blocker(facing, drawn, cell).is_none() {
            self.begin_step(grid, other, drawn);
            // Nobody else may push it back in before the walker has got by.
            self.wait_for(other, slot, self.rank(slot));
        }
        shoved != Shoved::Never
    }
}
