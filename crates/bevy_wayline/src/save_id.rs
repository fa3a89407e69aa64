//! How saves and snapshots know entities.

use bevy::prelude::*;

/// Includes its entity in a [`NavSnapshot`](crate::NavSnapshot) and a `NavSave`, under a number that the game chooses.
/// The number must be the same on every peer, and stay the same between runs.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// # let mut world = World::new();
/// world.spawn((SaveId(17), Mover::new(4.0)));
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[type_path = "bevy_wayline::save"]
#[reflect(Component)]
pub struct SaveId(pub u64);

/// Why a save or a snapshot could not be made, or a save could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// Two entities have this id.
    #[error("two entities have the save id {}", .0.0)]
    DuplicateId(SaveId),
    /// A saved entity refers to this entity as its map or its target, but this entity has no [`SaveId`].
    #[error("a saved entity refers to {0}, which has no SaveId")]
    Unsaved(Entity),
    /// This entity takes part in navigation, for example as a map, a unit or a door. It has no [`SaveId`], so a
    /// snapshot could not restore it.
    #[error("{0} takes part in navigation, so it needs a SaveId to be in a snapshot")]
    Unnamed(Entity),
    /// The save refers to this id, but holds no entity with it.
    #[error("the save refers to the id {}, which it does not hold", .0.0)]
    UnknownId(SaveId),
    /// The saved route of the entity with this id is damaged: it has no cells, or the line between two of its waypoints
    /// is not straight.
    #[error("the route of the save id {} is damaged", .0.0)]
    DamagedRoute(SaveId),
}
