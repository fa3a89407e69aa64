//! Holds walkers before closed doors.

use super::{Crowd, Notice, roster::Slot, walker::Walker};
use crate::{
    FixtureId, Grid, Profile,
    space::{Cell, Dir, Dirs},
};

impl Grid {
    /// The closed door that a unit would newly cover by going from one cell to another.
    pub(super) fn door_between(&self, profile: &Profile, from: Cell, to: Cell) -> Option<FixtureId> {
        if !self.fixtures.has_doors() || !profile.heeds_doors() {
            return None;
        }
        let under = |cell| profile.extent.cells(cell, self.size());
        under(to).find_map(|cell| self.fixtures.door(cell).filter(|_| under(from).all(|old| old != cell)))
    }

    /// The closed door that a step would enter or squeeze past.
    #[inline]
    pub(super) fn door_ahead(&self, profile: &Profile, from: Cell, dir: Dir) -> Option<FixtureId> {
        if !self.fixtures.has_doors() {
            return None;
        }
        let lattice = self.lattice();
        self.door_between(profile, from, lattice.step(from, dir)).or_else(|| {
            let is_diagonal = dir.is_oblique() && !lattice.tiling.is_hex();
            let sides = [1, -1].map(|turn| lattice.neighbour(from, dir.turned(turn)).filter(|_| is_diagonal));
            let door = |side: Cell| self.door_between(profile, from, side);
            let is_shut = |side: Cell| door(side).is_some() || !self.ground_for(profile).is_open(side);
            sides.into_iter().flatten().find_map(door).filter(|_| sides.into_iter().flatten().all(is_shut))
        })
    }
}

impl Crowd {
    /// Only the game can open a door, so the wait tries nobody's patience, here or in the queue behind.
    pub(super) fn wait_at_door(&mut self, slot: Slot, door: FixtureId) {
        let walker = &mut self.walkers[slot];
        if walker.order.is_some() {
            walker.progress.gained_at = self.clock.now;
            if walker.door.replace(door) != Some(door) {
                self.notify(slot, Notice::AtDoor(door));
            }
        }
    }
}

impl Walker {
    /// The steps that neither walls nor doors bar it from.
    #[inline]
    pub(super) fn open_ways(&self, grid: &Grid) -> Dirs {
        let exits = grid.ground_for(&self.profile).exits(self.cell);
        if !grid.fixtures.has_doors() {
            return exits;
        }
        exits.filter(|&dir| grid.door_ahead(&self.profile, self.cell, dir).is_none()).collect()
    }
}
