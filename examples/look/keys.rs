//! The keys that move a player.

use bevy::prelude::*;

/// By WASD or the arrows.
pub fn held_direction(keys: &ButtonInput<KeyCode>) -> Vec3 {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let axis = |less, more| f32::from(keys.any_pressed(more)) - f32::from(keys.any_pressed(less));
    vec3(axis([KeyA, ArrowLeft], [KeyD, ArrowRight]), axis([KeyS, ArrowDown], [KeyW, ArrowUp]), 0.0)
}
