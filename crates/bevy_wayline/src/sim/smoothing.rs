//! Shows units between their last two true positions, and puts the true one back before each tick.

use super::track::{Track, is_worth_a_scan};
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

impl Moving {
    fn for_each(
        &self,
        units: &mut Query<(&mut Track, &mut Transform)>,
        show: impl Fn(&mut Track, &mut Mut<Transform>),
    ) {
        let is_most = is_worth_a_scan(self.units.len(), units.iter().len());
        let visit = |(mut track, mut transform): (Mut<Track>, Mut<Transform>)| {
            if track.has_moved() {
                show(track.bypass_change_detection(), &mut transform);
            }
        };
        if is_most {
            units.iter_mut().for_each(visit);
        } else {
            self.units.iter().for_each(|&unit| _ = units.get_mut(unit).map(visit));
        }
    }
}

pub(crate) fn restore(
    mut moving: ResMut<Moving>,
    mut units: Query<(&mut Track, &mut Transform)>,
    now: SystemChangeTick,
) {
    moving.restored = now.this_run();
    moving.for_each(&mut units, |track, transform| {
        track.forget_move();
        if !track.was_moved_by_game(transform) {
            track.show(transform);
        }
    });
    moving.units.clear();
}

pub(crate) fn interpolate(moving: Res<Moving>, mut units: Query<(&mut Track, &mut Transform)>, time: Res<Time<Fixed>>) {
    let share = time.overstep_fraction();
    moving.for_each(&mut units, |track, transform| {
        if !track.was_moved_by_game(transform) {
            track.show_between(transform, share);
        }
    });
}
