//! Ground that teams must discover.

mod components;
mod discovery;
mod last_look;

pub use components::{NavFog, Sight};
pub(crate) use last_look::LastLook;

use crate::schedule::{MapSystems, ReadMaps, SyncSystems};
use bevy::{ecs::schedule::InternedScheduleLabel, prelude::*};

pub(crate) struct FogPlugin {
    pub(crate) schedule: InternedScheduleLabel,
}

impl Plugin for FogPlugin {
    fn build(&self, app: &mut App) {
        app.register_type::<(NavFog, Sight)>()
            .add_observer(discovery::lift_fog)
            .add_systems(ReadMaps, discovery::hide_new_ground.in_set(MapSystems::Fog))
            .add_systems(self.schedule, discovery::discover.in_set(SyncSystems::Discover));
    }
}
