//! Pan and zoom.

use super::{look, valley::TILE};
use bevy::{
    input::mouse::{AccumulatedMouseScroll, MouseScrollUnit},
    prelude::*,
};
use bevy_wayline::prelude::*;

const START: Vec2 = Vec2::new(19.5 * TILE, 11.0 * TILE);
/// Pixels a second.
const PAN_SPEED: f32 = 700.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn(look::camera(START, START * 2.0 + TILE)))
        .add_systems(Update, pan_and_zoom);
}

fn pan_and_zoom(
    keys: Res<ButtonInput<KeyCode>>,
    scroll: Res<AccumulatedMouseScroll>,
    cursor: NavCursor,
    time: Res<Time<Real>>,
    mut camera: Single<&mut Transform, With<Camera>>,
) {
    use KeyCode::*;
    let axis =
        |less: [KeyCode; 2], more: [KeyCode; 2]| f32::from(keys.any_pressed(more)) - f32::from(keys.any_pressed(less));
    let pan = Vec2::new(axis([KeyA, ArrowLeft], [KeyD, ArrowRight]), axis([KeyS, ArrowDown], [KeyW, ArrowUp]));
    let notches = scroll.delta.y / if scroll.unit == MouseScrollUnit::Pixel { 50.0 } else { 1.0 };
    let old = camera.scale.x;
    let centre = camera.translation.truncate();
    let scale = (old * 0.85_f32.powf(notches)).clamp(0.25, 2.0);
    let pivot = cursor.world().unwrap_or(centre);
    let centre = pivot + (centre - pivot) * (scale / old) + pan * PAN_SPEED * scale * time.delta_secs();
    camera.translation = centre.clamp(Vec2::ZERO, START * 2.0).extend(0.0);
    camera.scale = Vec3::new(scale, scale, 1.0);
}
