//! Maps: their cells, their place in the world, and the crowd on each.

mod crowd;
mod frame;
mod grid;

pub(crate) use crowd::MapCrowd;
pub use frame::{GridLayout, NavFrame};
pub(crate) use grid::Flattened;
pub use grid::{MapUnits, NavGrid, OnMap};

use crate::schedule::{MapSystems, ReadMaps, SyncSystems};
use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

pub(crate) struct MapsPlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

/// Where maps are read on a frame that has had no tick.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReadMapsOnFrame;

impl Plugin for MapsPlugin {
    fn build(&self, app: &mut App) {
        let on_frame =
            read_maps_unless_ticked.in_set(ReadMapsOnFrame).in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
        app.register_type::<(NavGrid, GridLayout, NavFrame, OnMap, MapUnits)>()
            .init_resource::<MapsRead>()
            .add_systems(ReadMaps, grid::place_maps.in_set(MapSystems::Frames))
            .add_systems(self.schedule, read_maps.in_set(SyncSystems::ReadMaps))
            .add_systems(RunFixedMainLoop, on_frame);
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
