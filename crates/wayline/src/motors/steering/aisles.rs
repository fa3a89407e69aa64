//! How a body gets through an aisle: it books it, goes round, or waits its turn.

use super::{
    bookings::{Step, is_aisle},
    context::StepContext,
    local_search::{self, Tolls, toll_for_bodies},
    state::Hold,
    tuning::{
        BOOKING_DISTANCE, DETOUR_EVERY, EVICTION_TOLL, FAIR_WAIT, INTENT_STEPS, LOAN, LONGEST_AISLE_STEPS,
        LONGEST_WAIT, RESTING_TOLL,
    },
};
use crate::{
    agents::{RightOfWay, Slot},
    following::insisting::{self, Heavier},
    space::Ground,
};
use std::time::Duration;

/// Whether two bodies of its size would jam in an aisle.
pub(super) fn needs_bookings(context: &StepContext, slot: Slot) -> bool {
    let agent = &context.agents[slot];
    agent.is_solid() && 4.0 * context.store.bodies[slot].radius > f32::from(agent.extent().0)
}

/// Whether a body that needs bookings has yet to book this step.
#[inline]
pub(super) fn is_unbooked(context: &StepContext, ground: &Ground, slot: Slot, step: Step) -> bool {
    (is_aisle(ground, step.0) || is_aisle(ground, step.1)) && !context.store.bookings.holds(slot, step)
}

/// The steps of the next aisle that a body has not booked, if that is near.
fn next_aisle(context: &StepContext, slot: Slot) -> Vec<Step> {
    let agent = &context.agents[slot];
    let ground = context.ground(slot);
    let near = BOOKING_DISTANCE - context.position(slot).distance(context.look_ahead(slot));
    let mut at = agent.cell();
    let mut steps = agent.steps(&ground.lattice).map(|(_, cell)| (std::mem::replace(&mut at, cell), cell));
    let first = steps.by_ref().take(near.ceil() as usize).find(|&step| is_unbooked(context, ground, slot, step));
    let Some(first) = first else { return Vec::new() };
    let inside = |step: &Step| is_aisle(ground, step.0);
    std::iter::once(first).chain(steps.take_while(inside).take(LONGEST_AISLE_STEPS)).collect()
}

/// The steps through aisles among the next few of a body's corridor.
fn aisles_ahead(context: &StepContext, slot: Slot) -> Vec<Step> {
    let agent = &context.agents[slot];
    let ground = context.ground(slot);
    let mut at = agent.cell();
    let steps =
        agent.steps(&ground.lattice).take(INTENT_STEPS).map(|(_, cell)| (std::mem::replace(&mut at, cell), cell));
    steps.filter(|step| is_aisle(ground, step.0) || is_aisle(ground, step.1)).collect()
}

/// Whether there is nothing for [`approach`] to do.
pub(super) fn are_far(context: &StepContext, slot: Slot) -> bool {
    !needs_bookings(context, slot)
        || (context.store.bookings.next_of(slot).is_none() && next_aisle(context, slot).is_empty())
}

/// Deals with the next aisle, if that is near. The body's hold says whether it must wait.
pub(super) fn approach(context: &mut StepContext, slot: Slot) {
    let position = context.position(slot);
    let is_passed_by = |step: Step| context.middle(slot, step.0).distance(position) > 2.0 * BOOKING_DISTANCE;
    if context.store.bookings.next_of(slot).is_some_and(is_passed_by) {
        context.store.bookings.release(slot);
    }
    let is_outside = !is_aisle(context.ground(slot), context.store.bodies[slot].start);
    if is_outside && heavier_awaiting(context, slot, context.store.bookings.booked_by(slot).take(2)).is_some() {
        context.store.bookings.release(slot);
        local_search::rejoin(context, slot);
    }
    let mut aisle = next_aisle(context, slot);
    if let Some(tolls) = reason_to_go_round(context, slot, &aisle) {
        context.store.states[slot].next_detour = context.after(slot, DETOUR_EVERY);
        local_search::detour(context, slot, tolls);
        aisle = next_aisle(context, slot);
    }
    if !aisle.is_empty() {
        let ahead = aisles_ahead(context, slot);
        context.store.bookings.intend(slot, &ahead);
    }
    let since = match context.store.states[slot].hold {
        Hold::Aisle { since } => since,
        _ => context.now,
    };
    let bookings = &context.store.bookings;
    let is_opposed = aisle.iter().any(|&step| bookings.is_opposed(step));
    let is_unfair = aisle
        .iter()
        .any(|&step| bookings.contested_since(step).is_some_and(|since| context.has_passed(slot, since, FAIR_WAIT)));
    let is_inside = aisle.first().is_some_and(|step| is_aisle(context.ground(slot), step.0));
    let heavier = heavier_awaiting(context, slot, aisle.iter().copied());
    let must_wait =
        (is_opposed || is_unfair || heavier.is_some()) && !is_inside && !context.has_passed(slot, since, LONGEST_WAIT);
    let hold = &mut context.store.states[slot].hold;
    if must_wait {
        *hold = Hold::Aisle { since };
        let (own, waited) = (context.agents[slot].right_of_way(), Duration::from_secs_f64(context.now - since));
        heavier
            .into_iter()
            .for_each(|theirs| insisting::wait(&mut context.agents, slot, theirs, Heavier::IsUnderWay, waited));
        let times = [context.now, context.after(slot, LOAN)];
        context.store.bookings.await_turn(&aisle, own, times);
        return context.store.bookings.contest(&aisle, context.now);
    }
    if matches!(hold, Hold::Aisle { .. }) {
        *hold = Hold::None;
    }
    context.store.bookings.book(slot, &aisle);
}

/// The right of way of a heavier body that waits to take any of these steps the other way.
fn heavier_awaiting(context: &StepContext, slot: Slot, steps: impl Iterator<Item = Step>) -> Option<RightOfWay> {
    let heaviest = steps.filter_map(|step| context.store.bookings.awaiting(step, context.now)).min();
    heaviest.filter(|&theirs| theirs < context.agents[slot].right_of_way())
}

fn reason_to_go_round(context: &StepContext, slot: Slot, aisle: &[Step]) -> Option<Tolls> {
    let agent = &context.agents[slot];
    let may_leave_route = agent.assignment().is_none_or(|order| order.takes_shortcuts());
    if aisle.is_empty() || context.now < context.store.states[slot].next_detour || !may_leave_route {
        return None;
    }
    let ends_inside = aisle.last().map(|step| step.1) == agent.corridor().end();
    let is_opposed = aisles_ahead(context, slot).into_iter().any(|step| context.store.bookings.oncoming(step) > 0);
    (is_opposed || aisle.iter().any(|step| toll_for_bodies(context, slot, step.1, RESTING_TOLL) > 0.0))
        .then_some(Tolls::Traffic { resting: if ends_inside { EVICTION_TOLL } else { RESTING_TOLL } })
}
