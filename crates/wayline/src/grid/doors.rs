//! Closed doors, and what stands in a unit's way until the game removes it.

use super::{Grid, Revision};
use crate::{
    FixtureId, Profile,
    space::{BlockCounts, Border, Cell, CellMap, Dir, Dirs, Sides},
};
use glam::UVec2;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// What routes lead through, and units wait before.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Barrier {
    Door(FixtureId),
    /// One that the unit can break.
    Wall(Cell),
}

/// Where a door stands.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Doorway {
    Cells(Vec<Cell>),
    Between(Cell, Cell),
}

impl Doorway {
    fn cells(&self) -> SmallVec<[Cell; 4]> {
        match self {
            Self::Cells(cells) => cells[..].into(),
            &Self::Between(a, b) => [a, b][..].into(),
        }
    }

    fn border(&self) -> Option<Border> {
        if let &Self::Between(a, b) = self { Some(Border::between(a, b)) } else { None }
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Doors {
    /// Those on each cell, and with its border those beside it.
    by_cell: CellMap<SmallVec<[(FixtureId, Option<Border>); 1]>>,
    /// Of those cells. `None` until there has been one.
    counts: Option<BlockCounts>,
    /// The revision tells each closing of a door from its last.
    closed: BTreeMap<FixtureId, (Doorway, Revision)>,
    on_borders: usize,
}

impl Doors {
    pub(super) fn close(&mut self, id: FixtureId, doorway: Doorway, size: UVec2, now: Revision) {
        for cell in doorway.cells() {
            if !self.by_cell.contains_key(&cell) {
                self.counts.get_or_insert_with(|| BlockCounts::new(size)).insert(cell);
            }
            self.by_cell.entry(cell).or_default().push((id, doorway.border()));
        }
        self.on_borders += usize::from(doorway.border().is_some());
        self.closed.insert(id, (doorway, now));
    }

    pub(super) fn open(&mut self, id: FixtureId) {
        let Some((doorway, _)) = self.closed.remove(&id) else { return };
        self.on_borders -= usize::from(doorway.border().is_some());
        for cell in doorway.cells() {
            let Some(doors) = self.by_cell.get_mut(&cell) else { continue };
            doors.retain(|door| door.0 != id);
            if doors.is_empty() {
                self.by_cell.remove(&cell);
                self.counts.iter_mut().for_each(|counts| counts.remove(cell));
            }
        }
    }

    #[inline]
    fn are_all_open(&self) -> bool {
        self.by_cell.is_empty()
    }

    #[inline]
    pub(crate) fn are_on_borders(&self) -> bool {
        self.on_borders > 0
    }

    /// True only if no closed door is in or beside the box from one cell to another.
    #[inline]
    pub(crate) fn are_none_between(&self, min: Cell, max: Cell) -> bool {
        self.counts.as_ref().is_none_or(|counts| counts.has_none_between(min, max))
    }

    pub(crate) fn closed_on(&self, door: FixtureId) -> Option<Revision> {
        self.closed.get(&door).map(|&(_, moment)| moment)
    }

    pub(crate) fn doorway(&self, door: FixtureId) -> Option<&Doorway> {
        self.closed.get(&door).map(|(doorway, _)| doorway)
    }

    pub(crate) fn on(&self, cell: Cell) -> Option<FixtureId> {
        self.find(cell, None)
    }

    fn across(&self, border: Border) -> Option<FixtureId> {
        self.find(border.first(), Some(border))
    }

    fn find(&self, cell: Cell, border: Option<Border>) -> Option<FixtureId> {
        self.by_cell.get(&cell)?.iter().filter(|door| door.1 == border).map(|door| door.0).min()
    }
}

impl Grid {
    /// False only if nothing anywhere is a barrier to a profile.
    #[inline]
    pub(crate) fn has_barriers_for(&self, profile: &Profile) -> bool {
        !self.fixtures.doors.are_all_open() || profile.breaks_walls()
    }

    /// The barrier that a cell is, whatever the unit's size.
    pub(crate) fn barrier_on(&self, profile: &Profile, cell: Cell) -> Option<Barrier> {
        let is_wall = profile.breaks_walls() && self.traversability(profile, cell).is_breakable();
        is_wall
            .then_some(Barrier::Wall(cell))
            .or_else(|| self.fixtures.doors.on(cell).filter(|_| profile.heeds_doors()).map(Barrier::Door))
    }

    /// The barrier that a unit would newly cover by going from one cell to another.
    pub(crate) fn barrier_between(&self, profile: &Profile, from: Cell, to: Cell) -> Option<Barrier> {
        if !self.has_barriers_for(profile) {
            return None;
        }
        let under = |cell| profile.extent.cells(cell, self.size());
        under(to).find_map(|cell| self.barrier_on(profile, cell).filter(|_| under(from).all(|old| old != cell)))
    }

    /// The barrier that a step would enter, cross or squeeze past.
    #[inline]
    pub(crate) fn barrier_ahead(&self, profile: &Profile, from: Cell, dir: Dir) -> Option<Barrier> {
        if self.has_barriers_for(profile) { self.find_barrier_ahead(profile, from, dir) } else { None }
    }

    fn find_barrier_ahead(&self, profile: &Profile, from: Cell, dir: Dir) -> Option<Barrier> {
        let (lattice, doors) = (self.lattice(), &self.fixtures.doors);
        let on_border = || {
            let borders = (doors.are_on_borders() && profile.heeds_doors())
                .then(|| profile.extent.borders_met(lattice, from, dir));
            borders?.into_iter().find_map(|border| doors.across(border)).map(Barrier::Door)
        };
        on_border().or_else(|| self.barrier_between(profile, from, lattice.step(from, dir))).or_else(|| {
            let sides = lattice.cells_beside(from, dir)?;
            let door = |side: Cell| self.barrier_between(profile, from, side);
            let is_shut = |side: Cell| door(side).is_some() || !self.ground_for(profile).is_open(side);
            sides.into_iter().find_map(door).filter(|_| sides.into_iter().all(is_shut))
        })
    }

    /// The sides of a cell on which a door is closed.
    #[inline]
    pub(crate) fn shut_sides(&self, cell: Cell) -> Dirs {
        let doors = &self.fixtures.doors;
        if !doors.are_on_borders() || !doors.by_cell.contains_key(&cell) {
            return Dirs::NONE;
        }
        let is_shut = |&side: &Dir| doors.across(Border::between(cell, self.lattice().step(cell, side))).is_some();
        self.lattice().sides().filter(is_shut).collect()
    }

    /// The steps from a cell that neither walls nor doors bar a unit from, and that it can take back.
    #[inline]
    pub(crate) fn open_ways(&self, profile: &Profile, cell: Cell) -> Dirs {
        let exits = self.ground_for(profile).exits(cell);
        if !self.has_barriers_for(profile) {
            return exits;
        }
        exits.filter(|&dir| self.barrier_ahead(profile, cell, dir).is_none()).collect()
    }

    /// The edges round a cell that stop a body of this profile, closed doors among them.
    #[inline]
    pub(crate) fn fences(&self, profile: &Profile, cell: Cell) -> Sides {
        if !profile.heeds_doors() {
            return Sides::OPEN;
        }
        let edges = if profile.extent.is_single() {
            self.ground_for(profile).sides(cell)
        } else {
            self.traversability(profile, cell).sides
        };
        edges.or(Sides::walled(self.shut_sides(cell)))
    }

    /// False only if [`Grid::fences`] would find none anywhere.
    #[inline]
    pub(crate) fn may_have_fences(&self) -> bool {
        self.surface.edges.have_been() || self.surface.overlays.recall_edges() || self.fixtures.doors.are_on_borders()
    }
}
