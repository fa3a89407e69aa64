//! Takes walkers through links. A walker waits out a link's cost on its entry, and then appears on its exit.

use super::SearchScratch;
use crate::{
    Grid, PathError,
    crowd::{
        Crowd, Notice,
        roster::Slot,
        walker::{FINE_BITS, Glide, Motion, Seat},
    },
    space::Cell,
};

impl Crowd {
    pub(super) fn pass_link(&mut self, grid: &Grid, slot: Slot, search: &mut SearchScratch) {
        let walker = &mut self.walkers[slot];
        let (ground, from, extent) = (grid.ground_for(&walker.profile), walker.cell, walker.profile.extent);
        let before = walker.guide.whole_cost();
        let Some(onward) = &mut walker.guide.onward else { return };
        let Some(hop) = grid.fixtures.links.cheapest(ground, from, onward.exit()) else {
            if walker.ticket.is_none() {
                self.ask_for_route(slot);
            }
            return;
        };
        let left = (hop.cost.0 << FINE_BITS).saturating_sub(onward.waited);
        let spent = left.min(walker.allowance);
        (onward.waited, walker.allowance) = (onward.waited + spent, walker.allowance - spent);
        if walker.guide.whole_cost() < before {
            walker.progress.note_step(before, walker.guide.whole_cost());
            if walker.is_gaining() {
                walker.progress.gained_at = self.clock.now;
            }
        }
        if spent < left {
            return;
        }
        if let Some(door) = grid.door_between(&walker.profile, from, hop.to) {
            return self.wait_at_door(slot, door);
        }
        if walker.seat == Seat::Taken {
            if self.is_hopeless(slot) {
                return self.fail(slot, PathError::Blocked);
            }
            let cells: Vec<Cell> = extent.cells(hop.to, self.lattice.size).collect();
            if self.current_wait(slot).is_some() || !self.make_room(grid, slot, &cells, std::iter::empty(), search) {
                return;
            }
            extent.cells(from, self.lattice.size).for_each(|cell| self.release(slot, cell));
            cells.into_iter().for_each(|cell| self.floor.set_claimant(cell, Some(slot)));
        }
        let walker = &mut self.walkers[slot];
        walker.guide.pass_link();
        walker.stop_waiting();
        // A glide of no length makes it stop on the exit for a round, as after any step.
        let glide = Glide { from: self.lattice.axes(hop.to).as_vec2(), way: vec![hop.to], done: 1, shortcut: None };
        (walker.cell, walker.motion, walker.reported) = (hop.to, Motion::Gliding(Box::new(glide)), None);
        self.notify(slot, Notice::Linked { link: hop.id, from: from.xy(), to: hop.to.xy() });
        self.notify(slot, Notice::Entered(hop.to.xy()));
    }
}
