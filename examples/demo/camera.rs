//! The view of the valley, which the keys move.

use super::{
    look::{self, Focus, View},
    valley::TILE,
};
use bevy::prelude::*;

const MIDDLE: Vec2 = Vec2::new(19.5 * TILE, 11.0 * TILE);
const CAMP: Vec2 = Vec2::new(6.5 * TILE, 11.0 * TILE);
const PAN_SPEED: f32 = 22.0 * TILE;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, pan);
}

fn spawn(mut commands: Commands) {
    commands.spawn((look::camera(MIDDLE, MIDDLE * 2.0 + TILE), Focus(CAMP)));
}

fn pan(keys: Res<ButtonInput<KeyCode>>, time: Res<Time<Real>>, mut view: Single<&mut View>) {
    view.pan(look::held_direction(&keys).truncate() * PAN_SPEED * time.delta_secs());
}
