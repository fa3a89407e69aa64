//! Moves one body for one substep: acceleration is capped, a hull turns, any blow is added, and last the body is slowed
//! so that it ends clear of all that stands where it does now.
//!
//! Invariant: that last part alone keeps bodies out of each other and of walls. No move deepens an overlap.

use super::{
    body::{Aim, Body},
    context::StepContext,
    placing,
    tuning::{MOST_SKID, ROUNDING, avoidance::SMOOTHING},
    walls::{Face, Faces},
};
use crate::{agents::Slot, motors::Driver};
use glam::Vec2;

/// How a body goes along what it touches.
#[derive(Clone, Copy, PartialEq)]
enum Sliding {
    Freely,
    Barely,
}

/// `before` is how the body walked in the last substep. `walls` and `others` are what it is near.
#[inline]
pub(super) fn step(context: &mut StepContext, slot: Slot, before: Vec2, walls: &[Face], others: &[Slot]) {
    let position = context.position(slot);
    if context.store.bodies[slot].hull.is_some() {
        deflect_wish(context, slot, walls, others);
    }
    let body = &mut context.store.bodies[slot];
    let is_overtime = body.throw.as_ref().is_some_and(|throw| throw.overtime > 0);
    let walk = if is_overtime { before } else { walking_velocity(body, position, before) };
    let velocity = spend_blow(body, walk, walls) + if is_overtime { Vec2::ZERO } else { walk };
    let sliding = if body.hull.is_some() && body.throw.is_none() { Sliding::Barely } else { Sliding::Freely };
    let (step, velocity) = clear_step(context, slot, velocity, sliding, walls, others);
    let body = &mut context.store.bodies[slot];
    if body.driver == Driver::Caller {
        body.desired = velocity;
        return;
    }
    body.velocity = if velocity.length_squared() < ROUNDING * ROUNDING { Vec2::ZERO } else { velocity };
    // A hull that turns on the spot must stay awake.
    if body.hull.is_none() || body.velocity != Vec2::ZERO || body.desired.length_squared() <= ROUNDING * ROUNDING {
        body.desired = body.velocity;
    }
    if body.velocity != Vec2::ZERO {
        if matches!(body.aim, Aim::StopOn(point) if point.distance(position + step) <= body.tolerance()) {
            body.think_in = 0.0;
        }
        placing::shift(context, slot, position + step);
    }
}

/// A hull cannot slide, so it must turn to where it would have slid.
fn deflect_wish(context: &mut StepContext, slot: Slot, walls: &[Face], others: &[Slot]) {
    let body = &context.store.bodies[slot];
    let wish = body.desired.clamp_length_max(body.speed);
    let (_, slid) = clear_step(context, slot, wish, Sliding::Freely, walls, others);
    if slid.length_squared() > ROUNDING * ROUNDING {
        context.store.bodies[slot].desired = slid;
    }
}

#[inline]
fn walking_velocity(body: &mut Body, position: Vec2, before: Vec2) -> Vec2 {
    let (wish, most_change) = (body.desired.clamp_length_max(body.speed), body.acceleration * body.substep);
    if let Some(hull) = &mut body.hull {
        let distance = match body.aim {
            Aim::Along { .. } => f32::MAX,
            aim => aim.point().map_or(0.0, |point| point.distance(position)),
        };
        let forward = before.dot(body.heading).max(0.0);
        let speed = hull.turn(&mut body.heading, [wish, body.preferred], distance, body.substep);
        return body.heading * speed.clamp(forward - most_change, forward + most_change);
    }
    let is_exact = body.dodge.is_none() && (wish == Vec2::ZERO || !matches!(body.aim, Aim::Through(_)));
    let is_too_fast = before.length_squared() > body.speed * body.speed * 1.01;
    let eagerness =
        if is_exact || is_too_fast { 1.0 } else { (SMOOTHING * body.substep * (body.speed / 4.0).max(1.0)).min(1.0) };
    before + ((wish - before) * eagerness).clamp_length_max(most_change)
}

/// The velocity that blows add in this substep.
#[inline]
fn spend_blow(body: &mut Body, walk: Vec2, walls: &[Face]) -> Vec2 {
    let Some(throw) = body.throw.as_deref_mut() else { return Vec2::ZERO };
    throw.brake(body.substep);
    walls.iter().for_each(|face| throw.stop_against(face.normal, face.gap.max(0.0) / body.substep));
    (throw.walk, throw.overtime) = (walk, throw.overtime.saturating_sub(1));
    let blow = throw.blow;
    body.throw.take_if(|throw| throw.blow == Vec2::ZERO && throw.overtime == 0);
    blow
}

/// As much of a velocity as keeps the body clear, as a step and as a velocity.
#[inline]
fn clear_step(
    context: &StepContext,
    slot: Slot,
    velocity: Vec2,
    sliding: Sliding,
    walls: &[Face],
    others: &[Slot],
) -> (Vec2, Vec2) {
    let (body, position) = (&context.store.bodies[slot], context.position(slot));
    let whole = velocity * body.substep;
    let length = whole.length();
    let mut faces: Faces = walls.iter().copied().filter(|face| face.gap < length).collect();
    for &other in others {
        let toward = context.position(other) - position;
        let reach = body.radius + context.store.discs.radius(other);
        if toward.length_squared() < (reach + length) * (reach + length) {
            faces.push(Face { normal: parting_normal([slot, other], toward), gap: toward.length() - reach });
        }
    }
    if faces.is_empty() {
        return (whole, velocity);
    }
    let mut step = slide(whole, &faces);
    if sliding == Sliding::Barely && body.heading.perp_dot(step).abs() > MOST_SKID * step.length() {
        step = shortened(whole, &faces);
    }
    // A wall that hid behind a nearer one may have come into reach.
    let all_walls = context.walls(slot);
    let depth = |point| all_walls.distance(point, body.radius + ROUNDING);
    if !walls.is_empty()
        && depth(position + step) < (depth(position).min(all_walls.radius()) - ROUNDING / 2.0).max(f32::MIN_POSITIVE)
    {
        step = Vec2::ZERO;
    }
    (step, step / body.substep)
}

/// Two bodies on one point part along an axis.
#[inline]
pub(super) fn parting_normal([first, second]: [Slot; 2], toward: Vec2) -> Vec2 {
    toward.normalize_or(if first < second { Vec2::X } else { Vec2::NEG_X })
}

fn excess(step: Vec2, face: &Face) -> f32 {
    step.dot(face.normal) - face.gap.max(0.0)
}

/// As much of a step as keeps off every face, in its own direction.
fn shortened(step: Vec2, faces: &[Face]) -> Vec2 {
    let in_way = faces.iter().filter(|face| excess(step, face) > ROUNDING * ROUNDING);
    step * in_way.map(|face| face.gap.max(0.0) / step.dot(face.normal)).fold(1.0, f32::min)
}

/// As much of a step as keeps off every face: along whichever of them lets it go farthest.
fn slide(step: Vec2, faces: &[Face]) -> Vec2 {
    let along = faces.iter().filter(|face| excess(step, face) > 0.0);
    let slides = along.map(|face| shortened(step - face.normal * excess(step, face), faces));
    slides.fold(shortened(step, faces), |best, other| if other.dot(step) > best.dot(step) { other } else { best })
}
