//! What the plugin tells a game. By the time an outcome is triggered, its request and its path are off the unit.

use super::request::{Goal, RequestTag};
use crate::maps::MapCell;
use bevy::prelude::*;
use wayline::{PathError, Reach};

/// A unit has carried out its request, and stands still.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.add_observer(|on: On<Arrived>| info!("{} stands on {}", on.entity, on.cell));
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Arrived {
    /// The unit.
    pub entity: Entity,
    /// The request's goal.
    pub goal: Goal,
    /// The request's tag.
    pub tag: RequestTag,
    /// The cell that the unit stands on.
    pub cell: UVec2,
    /// `cell`, with its map.
    pub map_cell: MapCell,
    /// `Short` if the unit stopped before the goal, because the goal was out of reach or another unit rests there. For
    /// a member of a group, its own place in the group counts as the goal.
    pub reach: Reach,
    /// The entity that the unit was sent to, if any. With `to_any_entity`, the entity that it chose.
    pub target: Option<Entity>,
}

/// A request could not be carried out.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.add_observer(|on: On<PathFailed>| warn!("{}: {}", on.entity, on.reason));
/// ```
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct PathFailed {
    /// The unit.
    pub entity: Entity,
    /// The request's goal.
    pub goal: Goal,
    /// The request's tag.
    pub tag: RequestTag,
    /// Why the request failed.
    pub reason: PathError,
}

/// A request was halted, removed or replaced, or its unit lost its [`Mover`](crate::Mover).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.add_observer(|on: On<PathCancelled>| info!("{} drops job {:?}", on.entity, on.tag));
/// ```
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
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn announce(on: On<PathFound>, paths: Query<&Path>) -> Result {
///     info!("the trip costs {}", paths.get(on.entity)?.cost());
///     Ok(())
/// }
/// ```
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

/// A unit reached a cell's centre or, if it moves freely, crossed into the cell. The event is triggered for every cell
/// at any speed, before the unit goes on, so an observer can halt, pause or teleport the unit there.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.add_observer(|on: On<CellEntered>| info!("a footprint on {}", on.cell));
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CellEntered {
    /// The unit.
    pub entity: Entity,
    /// The cell.
    pub cell: UVec2,
    /// `cell`, with its map.
    pub map_cell: MapCell,
}

/// A unit stands in front of a closed [`NavDoor`](crate::NavDoor). It waits until the door opens or its
/// [patience](crate::Mover::with_door_patience) ends.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn open_for_anyone(on: On<WaitingAtDoor>, mut doors: Query<&mut NavDoor>) {
///     if let Ok(mut door) = doors.get_mut(on.door) {
///         door.open();
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WaitingAtDoor {
    /// The unit.
    pub entity: Entity,
    /// The door's entity, or the map's for a door that was placed on the grid itself.
    pub door: Entity,
}

/// A unit stands in front of a wall that its profile [breaks](wayline::Profile::with_breakable). It waits until the
/// game removes the wall, or a better way opens.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn smash(on: On<WaitingAtWall>, mut editor: NavEditor) {
///     _ = editor.set(on.cell, Terrain::OPEN);
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WaitingAtWall {
    /// The unit.
    pub entity: Entity,
    /// The wall.
    pub cell: MapCell,
}

/// A unit has run into a solid unit or a wall. The event is triggered once for each contact, when the contact begins.
///
/// A unit without `Steering` bumps into the unit that blocks its next step. It bumps into a wall only on a
/// [`step`](crate::PathRequest::step) request.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{Bumped, prelude::*};
/// fn strike(on: On<Bumped>) {
///     if let Some(victim) = on.other {
///         info!("{} hits {victim}", on.entity);
///     }
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bumped {
    /// The unit.
    pub entity: Entity,
    /// The other unit, or `None` for a wall, an edge or a door.
    pub other: Option<Entity>,
}

/// A unit came out of a [`NavLink`](crate::NavLink) or a [`MapLink`](crate::MapLink).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.add_observer(|on: On<LinkTaken>| info!("{} came out on {}", on.entity, on.to));
/// ```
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
/// Its `Transform` is as far above the new map as it was above the old one. The plugin does not change the unit's
/// parent: the game must do that if it needs to.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.add_observer(|on: On<MapChanged>| info!("{} is now on {}", on.entity, on.to));
/// ```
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
