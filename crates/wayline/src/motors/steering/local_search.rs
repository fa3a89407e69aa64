//! Leads a body from where it is to its corridor, which then starts there.

use super::{
    bookings::is_aisle,
    context::StepContext,
    tuning::{DETOUR_STEPS, LOCAL_SEARCH, MOST_ONCOMING, ONCOMING_TOLL, OPPOSED_TOLL, SETTLE_AFTER, STUCK_TOLL},
};
use crate::{
    agents::Slot,
    following::detours::{Detour, Horizon},
    space::{Cell, Cost},
};

#[derive(Clone, Copy)]
pub(super) enum Tolls {
    None,
    /// For aisles that are booked the other way, and for each cell of one that a body rests on.
    Traffic {
        resting: f32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Joined,
    NoWayNear,
}

#[inline]
fn toll(context: &StepContext, slot: Slot, tolls: Tolls, from: Cell, next: Cell) -> Cost {
    let (Tolls::Traffic { resting }, ground) = (tolls, context.ground(slot)) else { return Cost::ZERO };
    let is_narrow = is_aisle(ground, next);
    if !is_narrow && !is_aisle(ground, from) {
        return Cost::ZERO;
    }
    let bookings = &context.store.bookings;
    let opposed = if bookings.is_opposed((from, next)) { OPPOSED_TOLL } else { 0.0 };
    let oncoming = ONCOMING_TOLL * (bookings.oncoming((from, next)) as f32).min(MOST_ONCOMING);
    let bodies = if is_narrow { toll_for_bodies(context, slot, next, resting) } else { 0.0 };
    Cost::eighths((8.0 * (opposed + oncoming + bodies)) as u64)
}

/// What it costs to pass whoever rests or is stuck on a cell of an aisle.
pub(super) fn toll_for_bodies(context: &StepContext, slot: Slot, cell: Cell, resting: f32) -> f32 {
    let mut toll = 0.0;
    context.occupants(slot, context.middle(slot, cell), 0.1, |other| {
        if !context.agents[other].has_order() {
            toll += resting;
        } else if context.agents[other].is_steered() && context.has_stalled(other, SETTLE_AFTER) {
            toll += STUCK_TOLL;
        }
    });
    toll
}

/// Leads a body back to the cell that it was heading for.
pub(super) fn rejoin(context: &mut StepContext, slot: Slot) -> Outcome {
    join(context, slot, 0, Tolls::None)
}

/// Leads a body to its corridor some way ahead, for when it has been taken far from where it was.
pub(super) fn cut_across(context: &mut StepContext, slot: Slot) -> Outcome {
    let keeps_to_route = context.agents[slot].assignment().is_some_and(|order| !order.takes_shortcuts());
    join(context, slot, if keeps_to_route { 0 } else { DETOUR_STEPS }, Tolls::None)
}

/// Replaces the start of a body's corridor by the best way that there is, given the traffic.
pub(super) fn detour(context: &mut StepContext, slot: Slot, tolls: Tolls) {
    if !context.search.budget.is_spent() && join(context, slot, DETOUR_STEPS, tolls) == Outcome::Joined {
        context.store.states[slot].stall.progress.start_afresh();
    }
}

fn join(context: &mut StepContext, slot: Slot, steps: usize, tolls: Tolls) -> Outcome {
    let detour =
        Detour::new(&context.agents, slot, context.store.bodies[slot].start, Horizon { steps, effort: LOCAL_SEARCH });
    let mut search = std::mem::take(context.search);
    let is_shunned = |next| context.store.states[slot].known_blockers.shuns(next) && next != detour.target;
    let toll = |from, _, next| (!is_shunned(next)).then(|| toll(context, slot, tolls, from, next));
    let is_found = search.find(&context.agents, context.grid, detour, None, toll);
    if is_found {
        search.take(&mut context.agents, context.grid, detour);
        context.store.bookings.release(slot);
    }
    *context.search = search;
    if is_found { Outcome::Joined } else { Outcome::NoWayNear }
}
