//! Gives each solid walker a cell of its own when it appears, and takes it back.

use super::{
    Crowd,
    roster::Slot,
    walker::{Motion, Seat},
};
use crate::{
    Grid, Profile,
    space::{Cell, Dirs, Ground, Spread},
};
use std::collections::BTreeMap;

/// Walkers that found no room look again every so many ticks.
const RETRY_TICKS: u64 = 64;

impl Crowd {
    pub(super) fn seat_newcomers(&mut self, grid: &Grid) {
        if self.clock.tick.is_multiple_of(RETRY_TICKS) {
            self.unseated.append(&mut self.scratch.crowded_out);
        }
        let mut newcomers = std::mem::take(&mut self.unseated);
        // Whoever stands on a free cell keeps it, before any is moved.
        newcomers.retain(|&slot| {
            let walker = &self.walkers[slot];
            if walker.seat == Seat::Wanted && walker.step().is_none() && self.is_vacant(slot, walker.cell) {
                self.seat(slot);
            }
            self.walkers[slot].seat == Seat::Wanted
        });
        // Walkers that appear on one cell share one flood.
        let mut floods = BTreeMap::<(Cell, Profile), Spread>::new();
        for slot in newcomers {
            let walker = &self.walkers[slot];
            if walker.seat != Seat::Wanted {
                continue;
            }
            let (position, origin) = (walker.position(&self.lattice), walker.cell);
            let ground = grid.ground_for(&walker.profile);
            let flood = floods.entry((origin, walker.profile.clone())).or_insert_with(|| Spread::new(origin));
            let exits = |cell| if ground.is_open(cell) { ground.exits(cell) } else { self.open_sides(ground, cell) };
            let found =
                std::iter::from_fn(|| flood.next(&self.lattice, exits)).find(|&(cell, _)| self.is_vacant(slot, cell));
            let Some((cell, _)) = found else {
                self.scratch.crowded_out.push(slot);
                continue;
            };
            let walker = &mut self.walkers[slot];
            walker.motion = Motion::toward_centre(&self.lattice, position, flood.way_back(cell).collect());
            walker.cell = cell;
            self.seat(slot);
        }
    }

    fn open_sides(&self, ground: &Ground, cell: Cell) -> Dirs {
        let is_open = |&dir: &_| self.lattice.neighbour(cell, dir).is_some_and(|next| ground.is_open(next));
        self.lattice.sides().filter(is_open).collect()
    }

    fn is_vacant(&self, slot: Slot, cell: Cell) -> bool {
        let mut under = self.walkers[slot].profile.extent.cells(cell, self.lattice.size);
        under.all(|cell| self.floor.claimant(cell).is_none() && self.floor.leaver(cell).is_none())
    }

    fn seat(&mut self, slot: Slot) {
        let walker = &mut self.walkers[slot];
        (walker.seat, walker.progress.disturbed_at) = (Seat::Taken, self.clock.now);
        walker.cells(self.lattice.size).for_each(|cell| self.floor.set_claimant(cell, Some(slot)));
        self.start_afresh(slot);
    }

    /// Frees every cell that a walker holds.
    pub(super) fn unseat(&mut self, slot: Slot) {
        self.set_home(slot, None);
        let walker = &mut self.walkers[slot];
        if std::mem::replace(&mut walker.seat, Seat::None) != Seat::Taken {
            return;
        }
        let (from, to) = walker.step().map_or((walker.cell, walker.cell), |step| (step.from, step.to));
        if self.floor.leaver(from) == Some(slot) {
            self.floor.set_leaver(from, None);
        }
        walker.profile.extent.swept(from, to, self.lattice.size).for_each(|cell| self.release(slot, cell));
    }
}
