//! Throws bodies, and passes each blow on to those that it hits.
//!
//! Blows are solved outward from the strongest, and a body that has been solved is not moved again. This is shock
//! propagation (Guendelman, Bridson and Fedkiw, "Nonconvex Rigid Bodies with Stacking", 2003).

use super::{
    context::StepContext,
    state::Flight,
    store::SteeringStore,
    throw::Throw,
    tuning::{FAINTEST_BLOW, LONGEST_STEP, THROWN_WEIGHT},
};
use crate::{agents::Slot, limits::MAX_FREE_SPEED, motors::Driver};
use glam::Vec2;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::{cmp::Reverse, collections::BinaryHeap};

pub(super) fn throw(store: &mut SteeringStore, slot: Slot, blow: Vec2) {
    let (body, state) = (&mut store.bodies[slot], &mut store.states[slot]);
    if body.throw.is_none() {
        let braking = state.steering.map_or(body.acceleration, |steering| steering.braking_after_blow());
        body.throw = Some(Box::new(Throw { blow: Vec2::ZERO, walk: body.motion(), braking, overtime: 0 }));
        store.thrown.push(slot);
    }
    let Some(throw) = body.throw.as_deref_mut() else { return };
    throw.blow = (throw.blow + blow).clamp_length_max(MAX_FREE_SPEED);
    let velocity = (throw.walk + throw.blow).clamp_length_max(MAX_FREE_SPEED);
    *(if body.driver == Driver::Crowd { &mut body.velocity } else { &mut body.desired }) = velocity;
    body.substep = body.substep.min(LONGEST_STEP / body.free_speed().max(1.0));
    if std::mem::replace(&mut state.flight, Flight::Thrown) == Flight::None || !store.awake.has(slot) {
        store.rouse(slot);
    }
}

/// Those that are hit join the `running`. Returns the thrown bodies that move in this substep, the outermost last.
pub(super) fn pass_on(context: &mut StepContext, running: &mut Vec<Slot>) -> Vec<Slot> {
    let store = &mut *context.store;
    store.thrown.retain(|&slot| store.bodies[slot].throw.is_some());
    // Positive floats sort as their bits do.
    let entry = |store: &SteeringStore, slot: Slot| (blow_of(store, slot).length_squared().to_bits(), Reverse(slot));
    let moving = store.thrown.iter().filter(|&&slot| store.bodies[slot].substeps_left > 0);
    let mut open: BinaryHeap<_> = moving.map(|&slot| entry(store, slot)).collect();
    let (mut solved, mut order) = (FxHashSet::default(), Vec::new());
    while let Some((_, Reverse(slot))) = open.pop() {
        if !solved.insert(slot) {
            continue;
        }
        order.push(slot);
        for other in in_reach(context, slot).into_iter().filter(|other| !solved.contains(other)) {
            if let Some(blow) = strike(context, slot, other) {
                throw(context.store, other, blow);
                enlist(context.store, slot, other, running);
                open.push(entry(context.store, other));
            }
        }
    }
    order
}

pub(super) fn blow_of(store: &SteeringStore, slot: Slot) -> Vec2 {
    store.bodies[slot].throw.as_ref().map_or(Vec2::ZERO, |throw| throw.blow)
}

fn in_reach(context: &StepContext, slot: Slot) -> SmallVec<[Slot; 8]> {
    let (body, mut found) = (&context.store.bodies[slot], SmallVec::new());
    if context.agents[slot].is_solid() {
        let reach = body.radius + blow_of(context.store, slot).length() * body.substep;
        context.discs_near(slot, context.position(slot), reach, |other, _, _| found.push(other));
    }
    found
}

/// Slows a thrown body by its share of a collision, and returns the other's.
fn strike(context: &mut StepContext, slot: Slot, other: Slot) -> Option<Vec2> {
    let (normal, distance) = (context.position(other) - context.position(slot)).normalize_and_length();
    let (body, theirs) = (&context.store.bodies[slot], &context.store.bodies[other]);
    let allowed = (distance - body.radius - theirs.radius).max(0.0) / body.substep;
    let excess = (blow_of(context.store, slot) - blow_of(context.store, other)).dot(normal) - allowed;
    let weight = THROWN_WEIGHT * body.mass;
    let share = if theirs.can_be_moved() { weight / (weight + theirs.mass) } else { 0.0 };
    context.store.bodies[slot].throw.as_mut()?.blow -= normal * (excess.max(0.0) * (1.0 - share));
    (excess * share > FAINTEST_BLOW).then(|| normal * (excess * share))
}

/// Has a body that is hit move for the rest of the tick, in substeps as short as those of the one that hit it.
fn enlist(store: &mut SteeringStore, slot: Slot, other: Slot, running: &mut Vec<Slot>) {
    let (substep, substeps_left) = (store.bodies[slot].substep, store.bodies[slot].substeps_left);
    let theirs = &mut store.bodies[other];
    if theirs.substeps_left == 0 {
        running.push(other);
    }
    if theirs.substeps_left < substeps_left {
        (theirs.substep, theirs.substeps_left) = (substep.min(LONGEST_STEP / theirs.free_speed()), substeps_left);
        theirs.throw.iter_mut().for_each(|throw| throw.overtime = substeps_left);
    }
}
