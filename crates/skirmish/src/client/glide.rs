//! Turns the cells that the server names into smooth movement, one world unit to a cell.

use crate::game::{Arena, Soldier, Spot, rules};
use bevy::prelude::*;
use std::collections::VecDeque;

/// With nothing in hand a unit goes at this share of its speed, and with one cell at all of it. So it neither waits on
/// a late packet nor falls behind.
const SLOWEST: f32 = 0.7;
/// A unit that is this many cells behind skips the oldest.
const LONGEST_BACKLOG: usize = 8;

/// The cells that a unit is yet to be shown on.
#[derive(Component, Default)]
struct Backlog(VecDeque<UVec2>);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (place, glide).chain());
}

fn place(new: Query<(Entity, &Spot), (With<Soldier>, Without<Backlog>)>, mut commands: Commands) {
    for (soldier, spot) in &new {
        commands
            .entity(soldier)
            .insert((Backlog::default(), Transform::from_translation(spot.0.as_vec2().extend(1.0))));
    }
}

fn glide(mut soldiers: Query<(Ref<Spot>, &mut Backlog, &mut Transform)>, arena: Single<&Arena>, time: Res<Time>) {
    for (spot, mut backlog, mut transform) in &mut soldiers {
        let backlog = &mut backlog.0;
        if spot.is_changed() && backlog.back() != Some(&spot.0) {
            backlog.push_back(spot.0);
            backlog.drain(..backlog.len().saturating_sub(LONGEST_BACKLOG));
        }
        let mut time_left = time.delta_secs();
        while let Some(&cell) = backlog.front().filter(|_| time_left > 0.0) {
            let at = transform.translation;
            let goal = cell.as_vec2().extend(transform.translation.z);
            let in_hand = at.distance(goal) + (backlog.len() - 1) as f32;
            let weight = arena.grid().get(cell).and_then(|terrain| terrain.weight()).unwrap_or(1);
            let speed = rules::SPEED / f32::from(weight) * SLOWEST.lerp(1.0, in_hand);
            transform.translation = at.move_towards(goal, speed * time_left);
            time_left -= at.distance(goal) / speed;
            if transform.translation == goal {
                backlog.pop_front();
            }
        }
    }
}
