//! Lets a ghost walk straight to a later cell of its guide, at any angle.
//!
//! Invariant: a shortcut keeps clear of walls and closed doors, and all the ground that it crosses is alike and no
//! dearer than any that it leaves out. So it never costs more than the steps that it replaces.

use super::{
    Crowd,
    roster::Slot,
    walker::{Glide, Motion, Walker},
};
use crate::{
    Grid, Work,
    space::{Cell, Segment, Touch},
};

/// How many steps of a guide one shortcut may replace.
const LONGEST: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Shortcut {
    start: Cell,
    pub(super) line: Segment,
    weight: u8,
    pub(super) pace: u8,
    /// The cell that the walker has most lately come level with.
    pub(super) entered: Cell,
}

impl Shortcut {
    fn is_clear(&self, grid: &Grid, walker: &Walker, budget: &mut Work) -> bool {
        let ground = grid.ground_for(&walker.profile);
        self.line.cells(&ground.lattice).all(|(cell, touch)| {
            budget.spend(Work(1));
            cell.is_some_and(|cell| {
                let is_alike = (ground.weight(cell), ground.pace(cell)) == (self.weight, self.pace);
                let is_barred = grid.door_between(&walker.profile, self.start, cell).is_some()
                    || walker.order.as_ref().is_some_and(|order| order.query.avoids(cell));
                cell == self.start
                    || (!is_barred && if touch == Touch::Crosses { is_alike } else { ground.is_open(cell) })
            })
        })
    }
}

impl Crowd {
    /// Sets a standing walker off on the longest shortcut that it finds. Returns whether there was one.
    pub(super) fn take_shortcut(&mut self, grid: &Grid, slot: Slot, budget: &mut Work) -> bool {
        let (walker, lattice) = (&self.walkers[slot], &self.lattice);
        let (ground, start) = (grid.ground_for(&walker.profile), walker.cell);
        if budget.is_spent() || !ground.is_open(start) || walker.guide.turns().nth(1).is_none() {
            return false;
        }
        let mut ahead = walker.guide.steps(lattice, start).map(|(_, cell)| cell).take(LONGEST).peekable();
        let Some(&first) = ahead.peek() else { return false };
        let (weight, pace) = (ground.weight(first), ground.pace(first));
        let ahead: Vec<Cell> = ahead.take_while(|&cell| ground.weight(cell) >= weight).collect();
        budget.spend(Work(1 + ahead.len() as u64 / 8));
        let toward = |end| Shortcut { start, line: Segment::new(lattice, start, end), weight, pace, entered: start };
        let mut reaches = |end: &Cell| *end != start && toward(*end).is_clear(grid, walker, budget);
        let count = if ahead.last().is_some_and(&mut reaches) { ahead.len() } else { ahead.partition_point(reaches) };
        let Some(&end) = ahead[..count].last().filter(|_| count > 1) else { return false };

        let shortcut = toward(end);
        let crossed = shortcut.line.cells(lattice).filter(|&(_, touch)| matches!(touch, Touch::Crosses));
        let mut way: Vec<Cell> = crossed.filter_map(|(cell, _)| cell).filter(|&cell| cell != start).collect();
        way.sort_by_key(|&cell| std::cmp::Reverse(shortcut.line.progress(lattice.axes(cell))));
        let glide = Glide { from: lattice.axes(start).as_vec2(), way, done: 1, shortcut: Some(shortcut) };
        for _ in 0..count {
            if let Some((dir, _)) = self.walkers[slot].next_step(&self.lattice) {
                self.note_step(ground, slot, dir);
            }
        }
        self.walkers[slot].motion = Motion::Gliding(Box::new(glide));
        true
    }

    /// Stops a walker whose shortcut an edit has spoilt, and has it plan again.
    pub(super) fn check_shortcut(&mut self, grid: &Grid, slot: Slot, since: crate::Revision) {
        let walker = &self.walkers[slot];
        let is_spoilt = walker.shortcut().is_some_and(|shortcut| {
            grid.history.may_have_changed(since, shortcut.start, walker.cell)
                && !shortcut.is_clear(grid, walker, &mut { Work::UNLIMITED })
        });
        if is_spoilt {
            self.leave_shortcut(slot);
            self.start_afresh(slot);
        }
    }

    /// Turns a walker off its shortcut, to the centre of the cell that it is on. Its guide is then void.
    pub(super) fn leave_shortcut(&mut self, slot: Slot) {
        let walker = &self.walkers[slot];
        let (Motion::Gliding(glide), Some(shortcut)) = (&walker.motion, walker.shortcut()) else { return };
        let from = walker.position(&self.lattice);
        let under = self.cell_under(from).ok().filter(|_| glide.done > 1).unwrap_or(shortcut.entered);
        let walker = &mut self.walkers[slot];
        walker.cell = under;
        walker.motion = Motion::Gliding(Box::new(Glide { from, way: vec![under], done: 1, shortcut: None }));
    }
}
