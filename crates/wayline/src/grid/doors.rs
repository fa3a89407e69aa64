//! Which closed doors stand in a unit's way.

use super::Grid;
use crate::{
    FixtureId, Profile,
    space::{Cell, Dir, Dirs},
};

impl Grid {
    /// The closed door that a unit would newly cover by going from one cell to another.
    pub(crate) fn door_between(&self, profile: &Profile, from: Cell, to: Cell) -> Option<FixtureId> {
        if !self.fixtures.has_doors() || !profile.heeds_doors() {
            return None;
        }
        let under = |cell| profile.extent.cells(cell, self.size());
        under(to).find_map(|cell| self.fixtures.door(cell).filter(|_| under(from).all(|old| old != cell)))
    }

    /// The closed door that a step would enter or squeeze past.
    #[inline]
    pub(crate) fn door_ahead(&self, profile: &Profile, from: Cell, dir: Dir) -> Option<FixtureId> {
        if !self.fixtures.has_doors() {
            return None;
        }
        let lattice = self.lattice();
        self.door_between(profile, from, lattice.step(from, dir)).or_else(|| {
            let sides = lattice.cells_beside(from, dir)?;
            let door = |side: Cell| self.door_between(profile, from, side);
            let is_shut = |side: Cell| door(side).is_some() || !self.ground_for(profile).is_open(side);
            sides.into_iter().find_map(door).filter(|_| sides.into_iter().all(is_shut))
        })
    }

    /// The steps from a cell that neither walls nor doors bar a unit from.
    #[inline]
    pub(crate) fn open_ways(&self, profile: &Profile, cell: Cell) -> Dirs {
        let exits = self.ground_for(profile).exits(cell);
        if !self.fixtures.has_doors() {
            return exits;
        }
        exits.filter(|&dir| self.door_ahead(profile, cell, dir).is_none()).collect()
    }
}
