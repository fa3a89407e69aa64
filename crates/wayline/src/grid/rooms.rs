//! Rooms are the regions of a view to which every doorway is a wall.

use super::{Grid, Revision, View};
use crate::{FixtureId, Profile, profile::Doorways, space::Cell, tables::Region};
use glam::UVec2;
use std::{fmt, sync::LazyLock};

/// Ground that is enclosed by walls, edges and [doorways](crate::Fixture::Doorway). Links do not join rooms, and a
/// doorway's own cells are in no room.
///
/// Two values are equal if they stand for the same room. Finding a room, and `contains`, take a few lookups. The other
/// methods take time in proportion to the room's size.
///
/// ```
/// # use wayline::*;
/// let mut grid = Grid::from_picture("....", Moves::Four)?;
/// grid.place_fixture(FixtureId(0), Fixture::Doorway(vec![UVec2::new(1, 0)], Lock::None))?;
/// assert_eq!(grid.room((3, 0)).map(|room| room.cell_count()), Some(2));
/// assert!(grid.room((0, 0)) != grid.room((2, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Room<'a> {
    grid: &'a Grid,
    view: &'a View,
    region: Region,
}

/// Where rooms have changed, from [`Grid::room_changes`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoomChanges {
    /// Only the rooms on or beside these cells, where a wall, an edge or a doorway was added or removed. The list may
    /// be empty.
    Near(Vec<UVec2>),
    /// Any room may have changed, for example because there were too many edits to list.
    Anywhere,
}

impl Grid {
    /// The room that a cell is in. `None` for a wall, a doorway, or a cell that is off the grid.
    pub fn room(&self, cell: impl Into<UVec2>) -> Option<Room<'_>> {
        static SHUT_IN: LazyLock<Profile> = LazyLock::new(|| Profile::default().barred_by(Doorways::All));
        let (cell, view) = (self.existing(cell.into())?, self.view_for(&SHUT_IN).ok()?);
        Some(Room { grid: self, view, region: view.region(cell)? })
    }

    /// Where rooms may have changed since the grid had the revision `since`.
    pub fn room_changes(&self, since: Revision) -> RoomChanges {
        let Some(cells) = self.history.partitions_since(since).filter(|_| since.is_same_grid(self.revision())) else {
            return RoomChanges::Anywhere;
        };
        let mut cells: Vec<Cell> = cells.collect();
        cells.sort_unstable();
        cells.dedup();
        RoomChanges::Near(cells.into_iter().map(Cell::xy).collect())
    }
}

impl<'a> Room<'a> {
    fn own_cells(self) -> impl Iterator<Item = Cell> + 'a {
        self.view.regions.cells(&self.view.ground, self.region)
    }

    /// Its cells. Two rooms with the same cells list them in the same order.
    pub fn cells(&self) -> impl Iterator<Item = UVec2> + use<'a> {
        self.own_cells().map(Cell::xy)
    }

    /// How many cells it has.
    pub fn cell_count(&self) -> usize {
        self.own_cells().count()
    }

    /// Whether `cell` is in the room.
    pub fn contains(&self, cell: impl Into<UVec2>) -> bool {
        self.grid.existing(cell.into()).is_some_and(|cell| self.view.region(cell) == Some(self.region))
    }

    /// The doorways that it borders on, in the order of their ids.
    pub fn doorways(&self) -> Vec<FixtureId> {
        let (lattice, openings) = (self.grid.lattice(), &self.grid.surface.openings);
        let mut found = Vec::new();
        for cell in self.own_cells() {
            for side in
                lattice.sides().minus(self.view.ground.exits(cell)).minus(self.grid.view.ground.sides(cell).fenced())
            {
                found.extend(openings.ids(cell, Some(side)));
                found.extend(lattice.neighbour(cell, side).into_iter().flat_map(|next| openings.ids(next, None)));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether the room is open to the grid's border or, in an atlas, to ground that is not loaded. Such a room is
    /// outdoors.
    pub fn reaches_edge(&self) -> bool {
        let (lattice, ground) = (self.grid.lattice(), &self.view.ground);
        self.own_cells().any(|cell| {
            let mut unwalked = lattice.sides().minus(ground.exits(cell)).minus(ground.sides(cell).fenced());
            unwalked.any(|side| lattice.neighbour(cell, side).is_none_or(|next| !self.grid.surface.has(next)))
        })
    }
}

impl PartialEq for Room<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.region == other.region && self.grid.revision() == other.grid.revision()
    }
}

impl Eq for Room<'_> {}

impl fmt::Debug for Room<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Room").field("first_cell", &self.cells().next()).finish_non_exhaustive()
    }
}
