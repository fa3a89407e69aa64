//! What works with other crates and other parts of Bevy, each behind a feature.

#[cfg(feature = "asset")]
pub(crate) mod asset;
#[cfg(feature = "cursor")]
pub(crate) mod cursor;
#[cfg(feature = "gizmos")]
pub(crate) mod gizmos;
#[cfg(feature = "ldtk")]
pub(crate) mod ldtk;
#[cfg(feature = "serde")]
pub(crate) mod save;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;

#[cfg(feature = "tilemap_chunk")]
pub(crate) mod tilemap_chunk;

#[cfg(any(feature = "asset", feature = "ldtk", feature = "serde", feature = "tiled", feature = "tilemap_chunk"))]
use crate::schedule::{MapSystems, ReadMaps};
use bevy::prelude::*;

pub(crate) struct IntegrationsPlugin;

impl Plugin for IntegrationsPlugin {
    #[allow(unused_variables, reason = "with no feature on, there is nothing to add")]
    fn build(&self, app: &mut App) {
        #[cfg(feature = "asset")]
        asset::register(app.add_systems(ReadMaps, asset::copy_grids.in_set(MapSystems::Files)));
        #[cfg(feature = "cursor")]
        app.register_type::<cursor::CursorCamera>();
        #[cfg(feature = "ldtk")]
        app.register_type::<(ldtk::LdtkNav, ldtk::LdtkFloor)>()
            .add_observer(ldtk::note_birthplace)
            .add_systems(ReadMaps, (ldtk::read_levels, ldtk::house_worldly).chain().in_set(MapSystems::Files));
        #[cfg(feature = "serde")]
        app.add_systems(ReadMaps, save::restore_marks.in_set(MapSystems::Saves));
        #[cfg(feature = "tiled")]
        app.register_type::<tiled::TiledNav>()
            .add_systems(ReadMaps, tiled::read_levels.in_set(MapSystems::Files))
            .add_systems(Last, (tiled::warn_of_panics, tiled::warn_of_empty_worlds));

        #[cfg(feature = "tilemap_chunk")]
        app.register_type::<tilemap_chunk::TilemapChunkNav>()
            .add_systems(ReadMaps, tilemap_chunk::read_chunks.in_set(MapSystems::TileChunks));
    }

    /// A game may add this plugin before Bevy's own.
    #[cfg(feature = "asset")]
    fn finish(&self, app: &mut App) {
        asset::register(app);
    }
}
