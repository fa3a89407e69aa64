//! What the plugin tells a game. By the time an outcome is triggered, its request and its path are off the unit.

use super::request::{Goal, RequestTag};
use crate::maps::MapCell;
use bevy::prelude::*;
use wayline::{PathError, Reach};

/// A unit carried out its request, and stands on a cell's centre.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Arrived {
    /// The unit.
    pub entity: Entity,
    /// The request's goal.
    pub goal: Goal,
    /// The request's tag.
    pub tag: RequestTag,
    /// Where it stands.
    pub cell: UVec2,
    /// The same, with its map.
    pub map_cell: MapCell,
    /// `Short` if the goal was out of reach, or another unit rests there. A place in a group counts as the goal.
    pub reach: Reach,
}

/// A request could not be carried out.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct PathFailed {
    /// The unit.
    pub entity: Entity,
    /// The request's goal.
    pub goal: Goal,
    /// The request's tag.
    pub tag: RequestTag,
    /// Why.
    pub reason: PathError,
}

/// A request was halted, removed or replaced, or its unit lost its [`Mover`](crate::Mover).
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct PathCancelled {
    /// The unit.
    pub entity: Entity,
    /// The request's goal.
    pub goal: Goal,
    /// The request's tag.
    pub tag: RequestTag,
}

/// A unit has a new [`Path`](crate::Path): the first for its request, or one found by rerouting.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct PathFound {
    /// The unit.
    pub entity: Entity,
    /// The request's goal.
    pub goal: Goal,
    /// The request's tag.
    pub tag: RequestTag,
}

/// A unit reached a cell's centre. It is triggered for every cell at any speed, before the unit goes on, so an
/// observer can halt, pause or teleport it there.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CellEntered {
    /// The unit.
    pub entity: Entity,
    /// The cell.
    pub cell: UVec2,
    /// The same, with its map.
    pub map_cell: MapCell,
}

/// A unit stands before a closed [`NavDoor`](crate::NavDoor), and waits until it opens or the unit's
/// [patience](crate::Mover::with_door_patience) ends.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WaitingAtDoor {
    /// The unit.
    pub entity: Entity,
    /// The door's entity, or the map's for a door that was placed on the grid itself.
    pub door: Entity,
}

/// A unit came out of a [`NavLink`](crate::NavLink) or a [`MapLink`](crate::MapLink).
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LinkTaken {
    /// The unit.
    pub entity: Entity,
    /// The link's entity, or the map's for a link that was placed on the grid itself.
    pub link: Entity,
    /// Where it went in.
    pub from: UVec2,
    /// Where it came out.
    pub to: UVec2,
    /// `from`, with its map.
    pub entry: MapCell,
    /// `to`, with its map.
    pub exit: MapCell,
}

/// A unit has come out of a [`MapLink`](crate::MapLink) on another map, which its [`OnMap`](crate::OnMap) now names.
///
/// Its `Transform` is as far above the new map as it was above the old one. Its parent, if it has one, is the game's to
/// change.
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapChanged {
    /// The unit.
    pub entity: Entity,
    /// The map that it has left.
    pub from: Entity,
    /// The map that it is on.
    pub to: Entity,
}
