//! Shows units between their last two true positions, and puts the true one back before each tick.

use crate::{
    maps::ReadMapsOnFrame,
    schedule::SameThread,
    units::{MovedUnits, Row, Shown, scan},
};
use bevy::{ecs::system::SystemChangeTick, prelude::*};

pub(crate) struct InterpolationPlugin;

impl Plugin for InterpolationPlugin {
    fn build(&self, app: &mut App) {
        let interpolate = interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).after(ReadMapsOnFrame);
        app.init_resource::<MovedUnits>().add_systems(FixedFirst, restore).add_systems(RunFixedMainLoop, interpolate);
    }
}

/// It may visit others too.
fn for_each_moved(moved: &MovedUnits, units: &mut Query<Shown>, show: impl Fn(Row) + Sync) {
    match moved.units() {
        Some(listed) => listed.iter().for_each(|&unit| _ = units.get_mut(unit).map(|unit| show(Row::new(unit)))),
        None => scan(units, show),
    }
}

fn restore(mut moved: ResMut<MovedUnits>, mut units: Query<Shown>, now: SystemChangeTick, _: SameThread) {
    for_each_moved(
        &moved,
        &mut units,
        #[inline(always)]
        |Row { frame, track, mut transform, .. }| {
            if track.has_moved() && !track.was_moved_by_game(frame, &transform) {
                track.show(frame, &mut transform);
            }
            track.forget_move();
        },
    );
    moved.note_restored(now.this_run());
}

fn interpolate(moved: Res<MovedUnits>, mut units: Query<Shown>, time: Res<Time<Fixed>>, _: SameThread) {
    let share = time.overstep_fraction();
    for_each_moved(
        &moved,
        &mut units,
        #[inline(always)]
        |Row { frame, track, mut transform, .. }| {
            if track.has_moved() && !track.was_moved_by_game(frame, &transform) {
                track.show_between(frame, &mut transform, share);
            }
        },
    );
}
