//! Saving and loading navigation.

mod capture;
mod format;
mod restore;

pub(super) use restore::restore_marks;

use bevy::prelude::*;
use format::File;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

/// Includes its entity in a [`NavSave`], under a number that is the game's to choose and stays the same between runs.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Reflect, Serialize, Deserialize)]
#[type_path = "bevy_wayline::save"]
#[reflect(Component)]
#[serde(transparent)]
pub struct SaveId(pub u64);

/// Why a save could not be made or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SaveError {
    /// Two entities have this id.
    #[error("two entities have the save id {}", .0.0)]
    DuplicateId(SaveId),
    /// A saved entity is on this map or heads for this entity, which has no [`SaveId`].
    #[error("a saved entity refers to {0}, which has no SaveId")]
    Unsaved(Entity),
    /// A save refers to an id that it does not hold.
    #[error("the save refers to the id {}, which it does not hold", .0.0)]
    UnknownId(SaveId),
    /// The route that the entity with this id was given has no cells, or a run that is not straight.
    #[error("the route of the save id {} is damaged", .0.0)]
    DamagedRoute(SaveId),
}

/// The `Transform` and the navigation components of every entity that has a [`SaveId`], for any serde format.
///
/// Restored units plan again for the same goals, unless they were given a route. Tables are not stored, nor is the
/// terrain of a tilemap, which follows from the game's tiles. A damaged or newer save fails to deserialise, so it
/// changes nothing.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::NavSave;
/// fn save(world: &mut World) -> Result {
///     Ok(std::fs::write("nav.ron", ron::to_string(&NavSave::capture(world)?)?)?)
/// }
///
/// fn load(world: &mut World) -> Result {
///     ron::from_str::<NavSave>(&std::fs::read_to_string("nav.ron")?)?.restore(world);
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct NavSave(File);

impl<'de> Deserialize<'de> for NavSave {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = File::deserialize(deserializer)?;
        file.check().map_err(D::Error::custom)?;
        Ok(Self(file))
    }
}
