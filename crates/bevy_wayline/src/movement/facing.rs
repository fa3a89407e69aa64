//! Turns units to face the way that they go.
//!
//! Bevy's angles come from the platform, and its quaternions use whatever vector instructions there are. Neither gives
//! the same bits everywhere, so both are worked out here.

use crate::{
    maps::MapCrowd,
    schedule::SameThread,
    units::{Bearing, Facing, NavState, Steering, Unit, UnitFrame},
};
use bevy::prelude::*;
use std::f32::consts::PI;

/// A unit that is this near to its heading, in radians, is left alone.
const ALIGNED: f32 = 1e-3;

/// A hull that is shown pointing farther than this from its heading has been turned by the game.
const TURNED_BY_GAME: f32 = 0.02;

fn is_hull(steering: Option<&Steering>) -> bool {
    steering.is_some_and(|steering| steering.turn_rate().is_some())
}

/// From a unit's front to a direction, about the map's normal.
fn angle_to(front: Vec3, direction: Vec3, frame: &UnitFrame) -> f32 {
    libm::atan2f(front.cross(direction).dot(frame.layout().normal()), front.dot(direction))
}

pub(super) fn point_hulls(
    units: Query<(&Facing, &Steering, &NavState, &Unit, &UnitFrame, &Transform)>,
    mut crowds: Query<&mut MapCrowd>,
    _: SameThread,
) {
    let mut turned = Vec::new();
    for (facing, _, state, unit, frame, transform) in
        units.iter().filter(|(facing, steering, ..)| facing.turn_rate > 0.0 && is_hull(Some(steering)))
    {
        let front = rotated(facing.front.as_vec3(), transform.rotation);
        if state.heading == Vec3::ZERO || angle_to(front, state.heading, frame).abs() > TURNED_BY_GAME {
            turned.extend(unit.membership().map(|membership| (membership, frame.layout().axes_of_offset(front))));
        }
    }
    // Queries run in an order that depends on unrelated components.
    turned.sort_by_key(|(membership, _)| membership.walker);
    for (membership, heading) in turned {
        if let Ok(mut crowd) = crowds.get_mut(membership.nav_world) {
            // A front that stands upright on the map points nowhere.
            _ = crowd.set_heading(membership.walker, heading);
        }
    }
}

/// A unit that stands where it was sent heads the way that it was told to face. A hull is turned by its crowd.
pub(super) fn take_bearings(mut units: Query<(&Bearing, &UnitFrame, Option<&Steering>, &mut NavState)>, _: SameThread) {
    for (bearing, frame, steering, mut state) in &mut units {
        let heading = frame.layout().offset(bearing.0).try_normalize();
        if let Some(heading) = heading.filter(|_| state.velocity == Vec3::ZERO && !is_hull(steering)) {
            state.set_if_neq(NavState { heading, ..*state });
        }
    }
}

pub(super) fn turn(
    mut units: Query<(&Facing, &NavState, &UnitFrame, Option<&Steering>, &mut Transform)>,
    time: Res<Time>,
    _: SameThread,
) {
    for (facing, state, frame, steering, mut transform) in
        units.iter_mut().filter(|(facing, ..)| facing.turn_rate > 0.0)
    {
        let heading = state.heading;
        let angle = angle_to(rotated(facing.front.as_vec3(), transform.rotation), heading, frame);
        if heading != Vec3::ZERO && angle.abs() > ALIGNED {
            let most = if is_hull(steering) { PI } else { facing.turn_rate * time.delta_secs() };
            let turn = angle.abs().min(most).copysign(angle);
            transform.rotation =
                turned(transform.rotation, frame.layout().normal(), turn).unwrap_or(transform.rotation);
        }
    }
}

fn rotated(vector: Vec3, rotation: Quat) -> Vec3 {
    let across = 2.0 * rotation.xyz().cross(vector);
    vector + rotation.w * across + rotation.xyz().cross(across)
}

/// `None` if the rotation is zero or not finite.
fn turned(rotation: Quat, axis: Vec3, angle: f32) -> Option<Quat> {
    let (sin, cos) = libm::sincosf(angle / 2.0);
    let vector = cos * rotation.xyz() + sin * (rotation.w * axis + axis.cross(rotation.xyz()));
    let scalar = cos * rotation.w - sin * axis.dot(rotation.xyz());
    let length = (vector.length_squared() + scalar * scalar).sqrt();
    length.is_normal().then(|| Quat::from_vec4((vector / length).extend(scalar / length)))
}
