//! Saving and loading navigation.

mod capture;
mod format;
mod restore;

pub(crate) use restore::{SavedMarks, restore_marks};

use crate::save_id::{SaveError, SaveId};
use format::File;
use serde::{Deserialize, Deserializer, Serialize, de::Error};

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
