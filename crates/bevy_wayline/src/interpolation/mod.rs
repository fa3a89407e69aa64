//! Shows units between their last two true positions, and puts the true one back before each tick.

use crate::{
    maps::ReadMapsOnFrame,
    schedule::SameThread,
    units::{MovedUnits, Track, is_worth_a_scan},
};
use bevy::{ecs::system::SystemChangeTick, prelude::*};

pub(crate) struct InterpolationPlugin;

impl Plugin for InterpolationPlugin {
    fn build(&self, app: &mut App) {
        let interpolate = interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).after(ReadMapsOnFrame);
        app.init_resource::<MovedUnits>().add_systems(FixedFirst, restore).add_systems(RunFixedMainLoop, interpolate);
    }
}

type Units<'w, 's> = Query<'w, 's, (&'static mut Track, &'static mut Transform)>;

fn for_each_moved(moved: &MovedUnits, units: &mut Units, show: impl Fn(&mut Track, &mut Mut<Transform>)) {
    let visit = |(mut track, mut transform): (Mut<Track>, Mut<Transform>)| {
        if track.has_moved() {
            show(track.bypass_change_detection(), &mut transform);
        }
    };
    if is_worth_a_scan(moved.units().len(), units.iter().len()) {
        units.iter_mut().for_each(visit);
    } else {
        moved.units().iter().for_each(|&unit| _ = units.get_mut(unit).map(visit));
    }
}

fn restore(mut moved: ResMut<MovedUnits>, mut units: Units, now: SystemChangeTick, _: SameThread) {
    for_each_moved(&moved, &mut units, |track, transform| {
        track.forget_move();
        if !track.was_moved_by_game(transform) {
            track.show(transform);
        }
    });
    moved.note_restored(now.this_run());
}

fn interpolate(moved: Res<MovedUnits>, mut units: Units, time: Res<Time<Fixed>>, _: SameThread) {
    let share = time.overstep_fraction();
    for_each_moved(&moved, &mut units, |track, transform| {
        if !track.was_moved_by_game(transform) {
            track.show_between(transform, share);
        }
    });
}
