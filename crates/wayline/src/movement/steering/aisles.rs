//! How a body gets through an aisle: it books it, goes round, or waits its turn.

use super::{
    bookings::{Step, is_aisle},
    local_search::{self, Tolls},
    pilot::Hold,
    scene::Scene,
    tuning::{
        BOOKING_DISTANCE, DETOUR_EVERY, EVICTION_TOLL, FAIR_WAIT, INTENT_STEPS, LONGEST_AISLE_STEPS, LONGEST_WAIT,
        RESTING_TOLL, SETTLE_AFTER, STUCK_TOLL,
    },
};
use crate::{
    agents::Slot,
    space::{Cell, Ground},
};

/// Whether two bodies of its size would jam in an aisle.
pub(super) fn needs_bookings(scene: &Scene, slot: Slot) -> bool {
    let agent = &scene.agents[slot];
    agent.is_solid() && 4.0 * scene.fleet.bodies[slot].radius > f32::from(agent.extent().0)
}

/// Whether a body that needs bookings has yet to book this step.
#[inline]
pub(super) fn is_unbooked(scene: &Scene, ground: &Ground, slot: Slot, step: Step) -> bool {
    (is_aisle(ground, step.0) || is_aisle(ground, step.1)) && !scene.fleet.bookings.holds(slot, step)
}

/// What it costs to pass whoever rests or is stuck on a cell of an aisle.
pub(super) fn toll_for_bodies(scene: &Scene, slot: Slot, cell: Cell, resting: f32) -> f32 {
    let mut toll = 0.0;
    scene.occupants(slot, scene.middle(slot, cell), 0.1, |other| {
        if !scene.agents[other].has_order() {
            toll += resting;
        } else if scene.agents[other].is_steered() && scene.has_stalled(other, SETTLE_AFTER) {
            toll += STUCK_TOLL;
        }
    });
    toll
}

/// The steps of the next aisle that a body has not booked, if that is near.
fn next_aisle(scene: &Scene, slot: Slot) -> Vec<Step> {
    let agent = &scene.agents[slot];
    let ground = scene.ground(slot);
    let near = BOOKING_DISTANCE - scene.position(slot).distance(scene.carrot(slot));
    let mut at = agent.cell();
    let mut steps = agent.steps(&ground.lattice).map(|(_, cell)| (std::mem::replace(&mut at, cell), cell));
    let first = steps.by_ref().take(near.ceil() as usize).find(|&step| is_unbooked(scene, ground, slot, step));
    let Some(first) = first else { return Vec::new() };
    let inside = |step: &Step| is_aisle(ground, step.0);
    std::iter::once(first).chain(steps.take_while(inside).take(LONGEST_AISLE_STEPS)).collect()
}

/// The steps through aisles among the next few of a body's corridor.
fn aisles_ahead(scene: &Scene, slot: Slot) -> Vec<Step> {
    let agent = &scene.agents[slot];
    let ground = scene.ground(slot);
    let mut at = agent.cell();
    let steps =
        agent.steps(&ground.lattice).take(INTENT_STEPS).map(|(_, cell)| (std::mem::replace(&mut at, cell), cell));
    steps.filter(|step| is_aisle(ground, step.0) || is_aisle(ground, step.1)).collect()
}

/// Whether there is nothing for [`approach`] to do.
pub(super) fn are_far(scene: &Scene, slot: Slot) -> bool {
    !needs_bookings(scene, slot) || (scene.fleet.bookings.next_of(slot).is_none() && next_aisle(scene, slot).is_empty())
}

/// Deals with the next aisle, if that is near. The body's hold says whether it must wait.
pub(super) fn approach(scene: &mut Scene, slot: Slot) {
    let position = scene.position(slot);
    let is_passed_by = |step: Step| scene.middle(slot, step.0).distance(position) > 2.0 * BOOKING_DISTANCE;
    if scene.fleet.bookings.next_of(slot).is_some_and(is_passed_by) {
        scene.fleet.bookings.release(slot);
    }
    let mut aisle = next_aisle(scene, slot);
    if let Some(tolls) = reason_to_go_round(scene, slot, &aisle) {
        scene.fleet.pilots[slot].next_detour = scene.after(slot, DETOUR_EVERY);
        local_search::detour(scene, slot, tolls);
        aisle = next_aisle(scene, slot);
    }
    if !aisle.is_empty() {
        let ahead = aisles_ahead(scene, slot);
        scene.fleet.bookings.intend(slot, &ahead);
    }
    let since = match scene.fleet.pilots[slot].hold {
        Hold::Aisle { since } => since,
        _ => scene.now,
    };
    let bookings = &scene.fleet.bookings;
    let is_opposed = aisle.iter().any(|&step| bookings.is_opposed(step));
    let is_unfair = aisle
        .iter()
        .any(|&step| bookings.contested_since(step).is_some_and(|since| scene.has_passed(slot, since, FAIR_WAIT)));
    let is_inside = aisle.first().is_some_and(|step| is_aisle(scene.ground(slot), step.0));
    let must_wait = (is_opposed || is_unfair) && !is_inside && !scene.has_passed(slot, since, LONGEST_WAIT);
    let hold = &mut scene.fleet.pilots[slot].hold;
    if must_wait {
        *hold = Hold::Aisle { since };
        return scene.fleet.bookings.contest(&aisle, scene.now);
    }
    if matches!(hold, Hold::Aisle { .. }) {
        *hold = Hold::None;
    }
    scene.fleet.bookings.book(slot, &aisle);
}

fn reason_to_go_round(scene: &Scene, slot: Slot, aisle: &[Step]) -> Option<Tolls> {
    let agent = &scene.agents[slot];
    let may_leave_route = agent.assignment().is_none_or(|order| order.takes_shortcuts());
    if aisle.is_empty() || scene.now < scene.fleet.pilots[slot].next_detour || !may_leave_route {
        return None;
    }
    let ends_inside = aisle.last().map(|step| step.1) == agent.corridor().end();
    let is_opposed = aisles_ahead(scene, slot).into_iter().any(|step| scene.fleet.bookings.oncoming(step) > 0);
    (is_opposed || aisle.iter().any(|step| toll_for_bodies(scene, slot, step.1, RESTING_TOLL) > 0.0))
        .then_some(Tolls::Traffic { resting: if ends_inside { EVICTION_TOLL } else { RESTING_TOLL } })
}
