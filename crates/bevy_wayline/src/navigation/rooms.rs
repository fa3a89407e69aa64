//! Rooms, in a map's own cells and entities.

use super::MapView;
use crate::{
    maps::{JoinedMaps, MapCrowd, NavWorld, NavWorldData},
    schedule::SameThread,
    seniority::Seniority,
};
use bevy::prelude::*;
use std::fmt;
use wayline::RoomChanges;

/// Ground that is enclosed by walls, edges and doors. Get it from [`MapView::room`].
///
/// A door separates rooms whether it is open or closed, and the door's own cells are in no room. Two values are equal
/// if they stand for the same room.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn is_bedroom(navigation: &Navigation, bed: MapCell) -> bool {
///     let room = navigation.map(bed.map).and_then(|map| map.room(bed.cell));
///     room.is_some_and(|room| !room.reaches_edge() && room.cell_count() <= 30 && room.doors().len() == 1)
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Room<'a> {
    map: MapView<'a>,
    on_grid: wayline::Room<'a>,
}

impl<'a> MapView<'a> {
    /// The room that a cell is in. `None` for a wall, a door, or where no ground is loaded.
    pub fn room(&self, cell: impl Into<IVec2>) -> Option<Room<'a>> {
        Some(Room { map: *self, on_grid: self.nav_world.grid().room(self.place(cell.into().as_uvec2())?)? })
    }
}

impl<'a> Room<'a> {
    /// Its cells.
    pub fn cells(&self) -> impl Iterator<Item = IVec2> + use<'a> {
        let nav_world = self.map.nav_world;
        self.on_grid.cells().filter_map(move |cell| Some(nav_world.name(cell)?.cell))
    }

    /// How many cells it has.
    pub fn cell_count(&self) -> usize {
        self.on_grid.cell_count()
    }

    /// Whether `cell`, on the room's map, is in the room.
    pub fn contains(&self, cell: impl Into<IVec2>) -> bool {
        self.map.place(cell.into().as_uvec2()).is_some_and(|cell| self.on_grid.contains(cell))
    }

    /// The entities of the [`NavDoor`](crate::NavDoor)s that it borders on.
    pub fn doors(&self) -> Vec<Entity> {
        self.on_grid
            .doorways()
            .into_iter()
            .filter_map(|id| self.map.fixtures.entity_for(self.map.nav_world, id))
            .collect()
    }

    /// Whether the room is open to the map's border, or to ground that is not loaded. Such a room is outdoors.
    pub fn reaches_edge(&self) -> bool {
        self.on_grid.reaches_edge()
    }
}

impl PartialEq for Room<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.on_grid == other.on_grid
    }
}

impl Eq for Room<'_> {}

impl fmt::Debug for Room<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Room").field("map", &self.map.map).field("first_cell", &self.cells().next()).finish()
    }
}

/// A map's [`Room`]s have changed, because a wall, an edge or a door was added or removed. Opening or closing a door
/// changes no room.
///
/// It is triggered at most once a tick for each map, and on a map's first tick.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn tell(on: On<RoomsChanged>) {
///     info!("the rooms of {} have changed near {:?}", on.entity, on.near);
/// }
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RoomsChanged {
    /// The map.
    pub entity: Entity,
    /// Only the rooms on or beside these cells have changed. `None` if any room may have changed.
    pub near: Option<Vec<IVec2>>,
}

/// It runs before the crowds take in the tick's edits.
pub(crate) fn tell_of_rooms(
    nav_worlds: Query<(NavWorldData, &MapCrowd, Option<&JoinedMaps>, &Seniority)>,
    mut commands: Commands,
    _: SameThread,
) {
    for (data @ (holder, _), crowd, floors, _) in nav_worlds.iter().sort::<&Seniority>() {
        let Some(nav_world) = NavWorld::new(data) else { continue };
        let changes = crowd.room_changes(nav_world.grid());
        if changes == RoomChanges::Near(Vec::new()) {
            continue;
        }
        for map in floors.map_or(vec![holder], |floors| floors.iter().collect()) {
            let on_map = |&cell| nav_world.name(cell).filter(|at| at.map == map).map(|at| at.cell);
            let near = match &changes {
                RoomChanges::Near(cells) => Some(cells.iter().filter_map(on_map).collect::<Vec<_>>()),
                RoomChanges::Anywhere => None,
            };
            if near.as_ref().is_none_or(|cells| !cells.is_empty()) {
                commands.trigger(RoomsChanged { entity: map, near });
            }
        }
    }
}
