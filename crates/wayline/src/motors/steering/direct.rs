//! A body that goes in a direction which the caller holds, as a player's does. Contacts slide it along what it meets.

use super::{
    body::{Aim, Stance},
    context::StepContext,
    fixtures, resting,
    state::{Held, Hold, PathOverride},
    tuning::TOUCHING,
};
use crate::{
    Route,
    agents::{Corridor, Notice, Slot},
    following::doors,
    space::{Dir, Dirs},
};
use glam::Vec2;

/// It leans on the sides of its cell that are within this cosine of its direction.
const LEANING: f32 = 0.5;

/// `None` unless the body is steered directly.
pub(super) fn aim(context: &mut StepContext, slot: Slot, elapsed: f32) -> Option<Aim> {
    let direction = context.store.states[slot].held.as_ref()?.direction;
    // One that has no room yet goes to find some first.
    let is_placed = |path_override: &mut Box<PathOverride>| {
        matches!(**path_override, PathOverride::MakeWay { .. } | PathOverride::Resolve(_))
    };
    context.store.states[slot].path_override.take_if(is_placed);
    if context.store.states[slot].path_override.is_some() {
        return None;
    }
    if let Some(aim) = fixtures::take_link(context, slot, elapsed) {
        return Some(aim);
    }
    resting::rest_here(context, slot);
    context.agents.set_reserved_goal(slot, None);
    let (body, state) = (&mut context.store.bodies[slot], &mut context.store.states[slot]);
    (state.gathering, state.evictions) = (None, 0);
    if body.stance != Stance::Firm {
        body.stance = if direction == Vec2::ZERO { Stance::Yielding } else { Stance::Shoving };
    }
    if direction == Vec2::ZERO {
        (state.held, state.hold) = (None, Hold::None);
        return None;
    }
    let leant_on = sides_leant_on(context, slot, direction);
    knock_on_door(context, slot, leant_on);
    enter_link(context, slot, leant_on);
    Some(Aim::Along {
        point: context.position(slot) + direction.normalize() * (context.store.bodies[slot].radius + 1.0),
        direction,
    })
}

/// The sides of its cell that a body presses toward, and all but touches.
fn sides_leant_on(context: &StepContext, slot: Slot, direction: Vec2) -> Dirs {
    let body = &context.store.bodies[slot];
    let off_centre = context.position(slot) - context.middle(slot, body.start);
    let room = f32::from(context.agents[slot].extent().0) / 2.0 - body.radius;
    let is_leant_on = |side: &Dir| {
        let normal = context.store.plane.point(side.offset().as_vec2());
        direction.normalize().dot(normal) > LEANING && off_centre.dot(normal) > room - TOUCHING
    };
    context.grid.lattice().sides().filter(is_leant_on).collect()
}

/// Tells of a closed door once, as a body with an order does.
fn knock_on_door(context: &mut StepContext, slot: Slot, leant_on: Dirs) {
    let (start, profile) = (context.store.bodies[slot].start, context.agents[slot].profile());
    let door = leant_on
        .and(context.ground(slot).exits(start))
        .find_map(|side| context.grid.barrier_ahead(profile, start, side));
    let state = &mut context.store.states[slot];
    let known = if let Hold::Door(known) = std::mem::take(&mut state.hold) { Some(known) } else { None };
    let Some(door) = door else { return };
    let wait = doors::wait(&mut context.agents, context.grid, slot, door, known, &mut state.stall.progress);
    state.hold = Hold::Door(wait);
    if known != Some(wait) {
        context.agents.notify(slot, Notice::before(door));
    }
}

/// A body on a link's entry takes the link by pressing against a side where it cannot walk on. So it walks past a
/// ladder, and not back down one that it has just come up.
fn enter_link(context: &mut StepContext, slot: Slot, leant_on: Dirs) {
    let (start, ground, links) = (context.store.bodies[slot].start, context.ground(slot), &context.grid.fixtures.links);
    let Some(held) = context.store.states[slot].held.as_deref_mut() else { return };
    let has_just_come = held
        .came_out
        .is_some_and(|(exit, direction)| exit == start && direction.dot(held.direction.normalize()) > LEANING);
    let walkable = ground.exits(start).or(ground.ledges(start));
    if has_just_come || { leant_on }.all(|side| walkable.has(side)) {
        return;
    }
    let Some(hop) = links.leaving(ground, start).find(|hop| hop.link().is_some()) else { return };
    if let Some(route) = Route::over(ground, links, &[start, hop.to]) {
        *held = Held { came_out: Some((hop.to, held.direction.normalize())), ..*held };
        *context.agents.corridor_mut(slot) = Corridor::along(&route, ground, links);
    }
}
