//! Finds the walkers whose routes an edit has spoilt, a few hundred a tick.
//!
//! Each step is checked when it is taken, so a walker whose turn here comes late still never enters a wall.

use super::{Crowd, walker::Course};
use crate::{Grid, Work};

const BUDGET: Work = Work(10_000);
/// Walking a route's cell takes about this share of a unit of work.
const CELLS_PER_WORK: u64 = 6;

#[derive(Default)]
pub(super) struct Inspection {
    /// The next index into the busy walkers.
    next: usize,
    /// How many in a row have been found up to date.
    clean: usize,
}

impl Inspection {
    pub(super) fn restart(&mut self) {
        self.clean = 0;
    }
}

impl Crowd {
    pub(super) fn inspect_routes(&mut self, grid: &Grid) {
        let mut budget = BUDGET;
        while self.inspection.clean < self.busy.len() && !budget.is_spent() {
            self.inspection.next = (self.inspection.next + 1) % self.busy.len();
            self.inspection.clean += 1;
            budget.spend(Work(1));
            let slot = self.busy[self.inspection.next];
            let walker = &mut self.walkers[slot];
            let then = std::mem::replace(&mut walker.inspected, self.revision);
            if then == self.revision {
                continue;
            }
            self.inspection.clean = 0;
            let ground = grid.ground_for(&walker.profile);
            budget.spend(Work(
                walker.guide.later_legs().map(|(_, leg)| leg.cost.steps() as u64).sum::<u64>() / CELLS_PER_WORK,
            ));
            if !walker.guide.is_sound_beyond(ground, &grid.fixtures.links, walker.cell) && walker.ticket.is_none() {
                self.ask_for_route(slot);
                continue;
            }
            let mut runs = std::iter::once(walker.cell).chain(walker.guide.turns()).zip(walker.guide.turns());
            budget.spend(Work(4 + walker.guide.turns().count() as u64 / 2));
            if walker.course == Course::Unplanned || !runs.any(|(a, b)| grid.history.may_have_changed(then, a, b)) {
                continue;
            }
            drop(runs);
            budget.spend(Work(walker.guide.steps(&self.lattice, walker.cell).count() as u64 / CELLS_PER_WORK));
            let ends_well = walker.guide.end().is_none_or(|end| ground.is_open(end));
            let cost = ground.walk(walker.cell, walker.guide.turns()).filter(|_| ends_well);
            let expected = walker.guide.cost;
            walker.guide.cost = cost.unwrap_or(expected);
            walker.progress.note_new_route(expected, walker.guide.cost);
            if cost.is_none_or(|cost| cost > expected) && walker.ticket.is_none() {
                self.ask_for_route(slot);
            }
        }
    }
}
