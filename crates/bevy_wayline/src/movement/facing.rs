//! Turns units to face the way that they go.
//!
//! Bevy's angles come from the platform, and its quaternions use whatever vector instructions there are. Neither gives
//! the same bits everywhere, so both are worked out here.

use crate::{
    schedule::SameThread,
    units::{Bearing, Facing, NavState, UnitFrame},
};
use bevy::prelude::*;

/// A unit that is this near to its heading, in radians, is left alone.
const ALIGNED: f32 = 1e-3;

pub(super) fn turn(
    mut units: Query<(&Facing, &NavState, &UnitFrame, Option<&Bearing>, &mut Transform)>,
    time: Res<Time>,
    _: SameThread,
) {
    for (facing, state, frame, bearing, mut transform) in units.iter_mut().filter(|(facing, ..)| facing.turn_rate > 0.0)
    {
        let normal = frame.layout().normal();
        let bearing = bearing
            .filter(|_| state.velocity == Vec3::ZERO)
            .and_then(|own| frame.layout().offset(own.0).try_normalize());
        let heading = bearing.unwrap_or(state.heading);
        let front = rotated(facing.front.as_vec3(), transform.rotation);
        let angle = libm::atan2f(front.cross(heading).dot(normal), front.dot(heading));
        if heading != Vec3::ZERO && angle.abs() > ALIGNED {
            let turn = angle.abs().min(facing.turn_rate * time.delta_secs()).copysign(angle);
            transform.rotation = turned(transform.rotation, normal, turn).unwrap_or(transform.rotation);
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
