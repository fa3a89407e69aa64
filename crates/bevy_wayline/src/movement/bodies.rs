//! What passes between a game and its round bodies on each tick: blows in, and advice and turns out.

use crate::{
    maps::MapCrowd,
    schedule::SameThread,
    units::{Bearing, DesiredVelocity, Facing, Knockback, NavState, Unit, UnitFrame},
};
use bevy::prelude::*;

/// Blows wait for the tick, by which time a unit that was spawned with one is on its map.
#[derive(Resource, Default)]
pub(super) struct Blows(Vec<Knockback>);

pub(super) fn take_blow(on: On<Knockback>, mut blows: ResMut<Blows>) {
    blows.0.push(*on.event());
}

pub(super) fn deal_blows(
    mut blows: ResMut<Blows>,
    units: Query<(&Unit, &UnitFrame)>,
    mut crowds: Query<&mut MapCrowd>,
    _: SameThread,
) {
    for Knockback { entity, velocity } in blows.0.drain(..) {
        if let Ok((unit, frame)) = units.get(entity)
            && let Some(membership) = unit.membership()
            && let Ok(mut crowd) = crowds.get_mut(membership.site)
            && let Err(error) = crowd.knock_back(membership.walker, frame.layout().axes_of_offset(velocity))
        {
            warn!("the Knockback on {entity} was ignored: {error}");
        }
    }
}

pub(super) fn advise(
    mut units: Query<(Option<(&Unit, &UnitFrame)>, &mut DesiredVelocity)>,
    crowds: Query<&MapCrowd>,
    _: SameThread,
) {
    for (unit, mut desired) in &mut units {
        let advice = unit.and_then(|(unit, frame)| {
            let membership = unit.membership()?;
            Some(frame.layout().offset(crowds.get(membership.site).ok()?.desired_velocity(membership.walker)?))
        });
        desired.set_if_neq(DesiredVelocity(advice.unwrap_or_default()));
    }
}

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
        // Rotating a `Dir3` panics unless both are normalised, which a save cannot promise.
        let front = transform.rotation * facing.front.as_vec3();
        let angle = ops::atan2(front.cross(heading).dot(normal), front.dot(heading));
        if heading != Vec3::ZERO && angle.abs() > ALIGNED {
            let turn = angle.abs().min(facing.turn_rate * time.delta_secs()).copysign(angle);
            let turned = Quat::from_axis_angle(normal, turn) * transform.rotation;
            transform.rotation = Vec4::from(turned).try_normalize().map_or(transform.rotation, Quat::from_vec4);
        }
    }
}
