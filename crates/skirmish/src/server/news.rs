//! Copies where Wayline has moved the units into what clients are sent.

use super::fire::is_undecided;
use crate::{
    game::{Number, Place, Spot, Trail},
    net::sightings::{Beat, Sightings, TICKS_IN_A_BEAT},
};
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_wayline::prelude::*;

/// A trail has only the next few turns, and the goal.
const TURNS_SHOWN: usize = 12;
/// In a crowd, units swerve all the time, and each new trail is sent until it is acknowledged.
const TICKS_BETWEEN_TRAILS: u32 = 20;
/// A unit that has stopped is told for so many ticks more, since any one message may be lost.
const TICKS_TOLD: u32 = 20;
/// And then once in so many beats, for a client that has missed all of those.
const BEATS_BETWEEN_REMINDERS: u32 = 50;

pub(super) fn plugin(app: &mut App) {
    // The result stands as it was at the win, though a paused unit may still coast.
    let news = ((publish, publish_trails).run_if(is_undecided), send_sightings);
    app.register_required_components::<Place, TicksStill>()
        .add_systems(FixedUpdate, news.chain().after(NavSystems::Move));
}

#[derive(Component, Default)]
pub(super) struct TicksStill(u32);

pub(super) fn publish(mut soldiers: Query<(&Transform, &mut Place, &mut Spot, &mut TicksStill)>) {
    for (transform, mut place, mut spot, mut still) in &mut soldiers {
        if place.set_if_neq(Place::new(transform.translation.truncate())) {
            spot.set_if_neq(Spot(place.cell()));
            still.0 = 0;
        }
    }
}

/// A trail is written when its goal changes, and now and then if it no longer shows the next turn.
fn publish_trails(
    mut soldiers: Query<(Entity, &Number, &mut Trail, Has<PathRequest>)>,
    mut ticks: Local<u32>,
    navigation: Navigation,
) {
    *ticks = ticks.wrapping_add(1);
    for (soldier, number, mut trail, has_order) in &mut soldiers {
        let turns = || {
            navigation
                .unit(soldier)
                .filter(|_| has_order)
                .into_iter()
                .flat_map(|unit| unit.map_waypoints().map(|at| at.cell.as_uvec2()))
        };
        let goal = turns().last();
        let is_due = ticks.wrapping_add(number.0.into()).is_multiple_of(TICKS_BETWEEN_TRAILS);
        let is_outdated = || turns().next().is_some_and(|next| !trail.0.contains(&next));
        if goal != trail.0.last().copied() || (is_due && is_outdated()) {
            trail.0 = turns().take(TURNS_SHOWN - 1).chain(goal).collect();
            trail.0.dedup();
        }
    }
}

fn send_sightings(
    mut soldiers: Query<(&Number, &Place, &mut TicksStill)>,
    mut ticks: Local<u32>,
    mut messages: MessageWriter<ToClients<Sightings>>,
) {
    *ticks = ticks.wrapping_add(1);
    if !ticks.is_multiple_of(TICKS_IN_A_BEAT) {
        return;
    }
    let beat = Beat(*ticks / TICKS_IN_A_BEAT);
    let mut told = Vec::new();
    for (&number, &place, mut still) in &mut soldiers {
        if still.0 < TICKS_TOLD || (beat.0 + u32::from(number.0)).is_multiple_of(BEATS_BETWEEN_REMINDERS) {
            told.push((number, place));
        }
        still.0 = still.0.saturating_add(TICKS_IN_A_BEAT);
    }
    let to_all = |message| ToClients { targets: SendTargets::CLIENTS_ONLY, message };
    messages.write_batch(Sightings::pack(beat, told).into_iter().map(to_all));
}
