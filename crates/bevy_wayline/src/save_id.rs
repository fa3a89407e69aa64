//! How saves and snapshots know entities.

use bevy::prelude::*;

/// Includes its entity in a [`NavSnapshot`](crate::NavSnapshot) and a `NavSave`, under a number that is the game's to
/// choose. It must be the same on every peer, and stay the same between runs.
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
    /// A saved entity is on this map or heads for this entity, which has no [`SaveId`].
    #[error("a saved entity refers to {0}, which has no SaveId")]
    Unsaved(Entity),
    /// This map, unit or fixture has no [`SaveId`], so a snapshot could not put it back.
    #[error("{0} takes part in navigation, so it needs a SaveId to be in a snapshot")]
    Unnamed(Entity),
    /// A save refers to an id that it does not hold.
    #[error("the save refers to the id {}, which it does not hold", .0.0)]
    UnknownId(SaveId),
    /// The route that the entity with this id was given has no cells, or a run that is not straight.
    #[error("the route of the save id {} is damaged", .0.0)]
    DamagedRoute(SaveId),
}
