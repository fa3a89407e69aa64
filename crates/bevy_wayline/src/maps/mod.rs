//! Maps: their cells, their place in the world, the links between them, and their crowds.

mod aim;
mod area;
mod cell;
mod chunks;
mod crowd;
mod editor;
mod finder;
mod frame;
mod grid;
mod hierarchy;
mod joining;
mod link;
mod nav_world;
mod news;

pub(crate) use aim::Aim;
pub use area::NavArea;
pub use cell::MapCell;
#[cfg(feature = "serde")]
pub(crate) use cell::map_of;
pub(crate) use cell::{floor_of, map_floors};
pub use chunks::{NavChunk, NavChunks};
pub(crate) use crowd::MapCrowd;
pub use editor::NavEditor;
pub(crate) use finder::{Annex, Bereft, IsMap, MapFinder, NavWorlds};
pub use frame::{GridLayout, NavFrame};
pub(crate) use grid::Flattened;
pub use grid::{MapUnits, NavGrid, OnMap};
pub(crate) use hierarchy::Hierarchy;
pub(crate) use joining::reopen_links;
pub use link::MapLink;
#[cfg(feature = "serde")]
pub(crate) use link::Ways;
pub(crate) use nav_world::{Joined, JoinedMaps, MapAtlas, NavWorld, NavWorldData, NavWorldGrid, grid_mut};
pub(crate) use news::MapNews;

use crate::schedule::{MapSystems, ReadMaps, SyncSystems};
use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

pub(crate) struct MapsPlugin {
    pub(crate) schedule: InternedScheduleLabel,
    pub(crate) reading: MapReading,
}

/// When edits of maps, tiles and fixtures are taken in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MapReading {
    EveryFrame,
    OnTicks,
}

/// Where maps are read on a frame that has had no tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReadMapsOnFrame;

impl Plugin for MapsPlugin {
    fn build(&self, app: &mut App) {
        let on_frame =
            read_maps_unless_ticked.in_set(ReadMapsOnFrame).in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
        app.register_type::<(NavArea, NavGrid, GridLayout, NavFrame, OnMap, MapUnits)>()
            .register_type::<(NavChunks, NavChunk, MapLink, MapCell)>()
            .init_resource::<joining::OpenLinks>()
            .add_observer(finder::bereave)
            .add_observer(finder::rehouse)
            .add_observer(joining::reopen_links_of_dissolved)
            .add_observer(joining::note_enabled_link)
            .init_resource::<MapsRead>()
            .init_resource::<MapNews>()
            .add_systems(
                ReadMaps,
                (grid::place_maps, joining::prepare_chunks, joining::join_maps)
                    .chain_ignore_deferred()
                    .in_set(MapSystems::Frames),
            )
            .add_systems(ReadMaps, joining::follow_chunks.in_set(MapSystems::Atlases))
            .add_systems(self.schedule, read_maps.in_set(SyncSystems::ReadMaps));
        if self.reading == MapReading::EveryFrame {
            app.add_systems(RunFixedMainLoop, on_frame);
        }
    }
}

#[derive(Resource, Default, PartialEq)]
enum MapsRead {
    #[default]
    NotThisFrame,
    ThisFrame,
}

fn read_maps(world: &mut World) {
    world.run_schedule(ReadMaps);
    world.insert_resource(MapsRead::ThisFrame);
}

fn read_maps_unless_ticked(world: &mut World) {
    if *world.resource::<MapsRead>() == MapsRead::NotThisFrame {
        world.run_schedule(ReadMaps);
    }
    world.insert_resource(MapsRead::NotThisFrame);
}
