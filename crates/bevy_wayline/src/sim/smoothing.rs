//! Shows units between their last two true positions, and puts the true one back before each tick.

use super::state::Unit;
use bevy::prelude::*;

/// The units that moved in the last tick.
#[derive(Resource, Default)]
pub(crate) struct Moving(pub(super) Vec<Entity>);

pub(crate) fn restore(mut moving: ResMut<Moving>, mut units: Query<(&mut Unit, &mut Transform)>) {
    for entity in moving.0.drain(..) {
        if let Ok((mut unit, mut transform)) = units.get_mut(entity)
            && let Some(link) = &mut unit.link
        {
            link.previous = link.position;
            if !link.was_moved_by_game(&transform) {
                link.write(&mut transform, link.position);
            }
        }
    }
}

pub(crate) fn interpolate(moving: Res<Moving>, mut units: Query<(&mut Unit, &mut Transform)>, time: Res<Time<Fixed>>) {
    let share = time.overstep_fraction();
    for &entity in &moving.0 {
        if let Ok((mut unit, mut transform)) = units.get_mut(entity)
            && let Some(link) = unit.link.as_mut().filter(|link| !link.was_moved_by_game(&transform))
        {
            link.write(&mut transform, link.previous + (link.position - link.previous) * share);
        }
    }
}
