//! Steps for solid walkers that span several cells.
//!
//! Invariant: such a walker claims the whole box that it sweeps, from before a step until after it, and sets out only
//! when nobody else is in that box. So it neither follows another into a cell nor is followed. Nobody pushes it.

use super::{SearchScratch, detour::Horizon};
use crate::{
    Grid,
    crowd::{Crowd, roster::Slot},
    space::{Cell, Cost},
};

/// From this near it looks whether its destination is another's home.
const IN_SIGHT: Cost = Cost::eighths(8 * 12);
/// How many of its next steps others are pushed clear of.
const WAY: usize = 3;

impl Crowd {
    pub(super) fn decide_for_large(&mut self, grid: &Grid, slot: Slot, next: Cell, search: &mut SearchScratch) {
        let walker = &self.walkers[slot];
        let (extent, cell, size) = (walker.profile.extent, walker.cell, self.lattice.size);
        let is_near = walker.guide.cost <= IN_SIGHT * grid.ground_for(&walker.profile).weight(next).into();
        let horizon = Horizon::after_setbacks(walker);
        match walker.guide.final_end().filter(|_| is_near) {
            Some(end) if self.is_anothers_home(slot, end) => return self.settle_nearby(grid, slot),
            // Two that came up to one goal together would each keep the other off it.
            Some(end) if walker.home != Some(end) => self.set_home(slot, Some(end)),
            _ => {}
        }
        if extent.swept(cell, next, size).any(|cell| self.floor.claimant(cell).is_some_and(|other| other != slot)) {
            self.look_for_detour(grid, slot, horizon, search);
        }
        let Some((dir, next)) = self.legal_next_step(grid, slot) else { return };
        let swept: Vec<Cell> = extent.swept(cell, next, size).collect();
        let way: Vec<_> = self.walkers[slot].guide.steps(&self.lattice, cell).take(WAY).collect();
        let beyond = way.into_iter().flat_map(|(_, cell)| extent.cells(cell, size));
        if self.make_room(grid, slot, &swept, beyond, search) {
            swept.into_iter().for_each(|cell| self.floor.set_claimant(cell, Some(slot)));
            self.begin_step(grid, slot, dir);
        }
    }
}
