//! Turns the places that the server names into smooth movement, one world unit to a cell.

use crate::{
    game::{Number, Place, Soldier, Spot, rules},
    net::sightings::{BEAT, Beat, Sightings},
};
use bevy::{platform::collections::HashMap, prelude::*};
use std::collections::VecDeque;

/// Units are shown so many beats behind the latest news, so that a late or lost message leaves no gap.
const LAG: f64 = 2.0;
/// For each beat that the show is off that, it runs faster or slower by this share.
const CATCHING_UP: f64 = 0.1;
/// Beyond so many beats, it skips.
const MOST_DRIFT: f64 = 8.0;
/// A unit that has fallen behind goes at most so many times its speed.
const HASTE: f32 = 1.5;
/// A unit that is so many cells from its next place has been sent home, and does not glide there.
const LEAP: f32 = 6.0;

/// The moment that is shown, in beats.
#[derive(Resource, Default)]
struct Playhead {
    now: f64,
    latest: Beat,
}

/// The places that a unit is yet to be shown on, and always the last.
#[derive(Component, Default)]
struct Backlog(VecDeque<(Beat, Place)>);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Playhead>().add_systems(Update, (place, hear, glide).chain());
}

fn place(new: Query<(Entity, &Place), (With<Soldier>, Without<Backlog>)>, mut commands: Commands) {
    for (soldier, place) in &new {
        commands.entity(soldier).insert((Backlog::default(), Transform::from_translation(place.point().extend(1.0))));
    }
}

fn hear(
    mut messages: MessageReader<Sightings>,
    mut soldiers: Query<(&Number, &mut Place, &mut Spot, &mut Backlog)>,
    mut playhead: ResMut<Playhead>,
) {
    if messages.is_empty() {
        return;
    }
    let mut by_number: HashMap<_, _> = soldiers.iter_mut().map(|unit| (*unit.0, unit)).collect();
    for sightings in messages.read() {
        playhead.latest = playhead.latest.max(sightings.beat);
        for (number, seen) in sightings.units() {
            if let Some((_, place, spot, backlog)) = by_number.get_mut(&number)
                && backlog.0.back().is_none_or(|&(last, _)| last < sightings.beat)
            {
                backlog.0.push_back((sightings.beat, seen));
                place.set_if_neq(seen);
                spot.set_if_neq(Spot(seen.cell()));
            }
        }
    }
}

fn glide(mut soldiers: Query<(&mut Backlog, &mut Transform)>, mut playhead: ResMut<Playhead>, time: Res<Time>) {
    let before = playhead.now;
    let drift = f64::from(playhead.latest.0) - LAG - before;
    let passed = time.delta().div_duration_f64(BEAT);
    playhead.now += if drift.abs() > MOST_DRIFT { drift } else { passed * (1.0 + drift * CATCHING_UP) };
    for (mut backlog, mut transform) in &mut soldiers {
        while backlog.0.len() > 1 && f64::from(backlog.0[0].0.0) <= playhead.now {
            backlog.0.pop_front();
        }
        let Some(&(due, place)) = backlog.0.front() else { continue };
        let (at, goal) = (transform.translation, place.point().extend(transform.translation.z));
        let share = (passed / (f64::from(due.0) - before).max(passed)) as f32;
        let stride = (at.distance(goal) * share).min(rules::SPEED * HASTE * time.delta_secs());
        let shown = if at.distance(goal) > LEAP { goal } else { at.move_towards(goal, stride) };
        transform.reborrow().map_unchanged(|transform| &mut transform.translation).set_if_neq(shown);
    }
}
