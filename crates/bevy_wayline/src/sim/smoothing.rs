//! Shows units between their last two true positions, and puts the true one back before each tick.

use super::track::Track;
use bevy::{
    ecs::{change_detection::Tick, system::SystemChangeTick},
    prelude::*,
};

#[derive(Resource, Default)]
pub(crate) struct Moving {
    /// The units that moved in the last tick.
    pub(super) units: Vec<Entity>,
    /// A `Transform` that last changed at this moment holds what the plugin put back.
    pub(super) restored: Tick,
}

pub(crate) fn restore(
    mut moving: ResMut<Moving>,
    mut units: Query<(&mut Track, &mut Transform)>,
    now: SystemChangeTick,
) {
    moving.restored = now.this_run();
    for entity in moving.units.drain(..) {
        if let Ok((mut track, mut transform)) = units.get_mut(entity) {
            let track = track.bypass_change_detection();
            track.forget_move();
            if !track.was_moved_by_game(&transform) {
                track.show(&mut transform);
            }
        }
    }
}

pub(crate) fn interpolate(moving: Res<Moving>, mut units: Query<(&mut Track, &mut Transform)>, time: Res<Time<Fixed>>) {
    let share = time.overstep_fraction();
    for &entity in &moving.units {
        if let Ok((mut track, mut transform)) = units.get_mut(entity)
            && !track.was_moved_by_game(&transform)
        {
            track.bypass_change_detection().show_between(&mut transform, share);
        }
    }
}
