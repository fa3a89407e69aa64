//! How a body with no order keeps its rest position, and falls asleep.

use super::{
    arrival::is_on,
    body::{Aim, WallContact},
    context::StepContext,
    stall::Stall,
    state::{Flight, Hold, PathOverride, RestPosition, Sight, Unrest},
    tuning::{
        LONGEST_UNREST, MOST_EVICTIONS, MOST_NUDGES, NEAR_ITS_PLACE, NEAR_THE_POINT, ROUNDING, SETTLE_AFTER,
        SKIRT_UNTIL, TOUCHING,
    },
};
use crate::{
    agents::{Effect, Slot},
    space::Cell,
};
use glam::Vec2;

/// Makes wherever an idle body stops its rest position.
pub(super) fn rest_here(context: &mut StepContext, slot: Slot) {
    let state = &mut context.store.states[slot];
    state.rest_position = RestPosition::WhereItStops;
    state.stall = Stall::default();
    context.agents.rest_on(slot, context.store.bodies[slot].start);
    context.store.bookings.release(slot);
}

/// Makes where an idle body is its rest position, if it has none.
pub(super) fn take_rest_position(context: &mut StepContext, slot: Slot) {
    if context.store.states[slot].rest_position == RestPosition::WhereItStops && !context.agents[slot].has_order() {
        let cell = context.store.bodies[slot].start;
        context.store.states[slot].rest_position = RestPosition::On(context.position(slot));
        context.agents.rest_on(slot, cell);
        let reserved_goal = Some(cell).filter(|&cell| !context.agents.is_reserved_by_other(slot, cell));
        context.agents.set_reserved_goal(slot, reserved_goal);
    }
}

/// Two idle bodies whose rest positions all but touch could nudge each other off them for ever.
fn is_tired_of_nudges(context: &mut StepContext, slot: Slot, rest_position: Vec2) -> bool {
    let (body, position) = (&context.store.bodies[slot], context.position(slot));
    if !matches!(body.aim, Aim::Nowhere) {
        return false;
    }
    let mut is_by_idlers = position.distance(rest_position) < NEAR_THE_POINT;
    context
        .occupants(slot, position, body.radius + TOUCHING, |other| is_by_idlers &= !context.agents[other].has_order());
    let nudges = &mut context.store.states[slot].nudges;
    *nudges = if is_by_idlers && *nudges < MOST_NUDGES { *nudges + 1 } else { 0 };
    *nudges == MOST_NUDGES
}

/// A short sleep does not end a body's unrest.
pub(super) fn note_unrest(context: &mut StepContext, slot: Slot) {
    let Unrest { since, last } = context.store.states[slot].unrest;
    let goes_on = !context.agents[slot].has_order() && !context.has_passed(slot, last, SKIRT_UNTIL);
    context.store.states[slot].unrest = Unrest { since: if goes_on { since } else { context.now }, last: context.now };
}

/// Whether a member of a group has jostled for its place for long enough, and is near enough to it.
fn is_weary(context: &StepContext, slot: Slot, rest_position: Vec2) -> bool {
    context.has_passed(slot, context.store.states[slot].unrest.since, LONGEST_UNREST)
        && context.agents.latest_assignment(slot).is_some_and(|order| order.place().is_some())
        && context.position(slot).distance(rest_position) < NEAR_ITS_PLACE + 2.0 * context.store.bodies[slot].radius
        && !is_on(context, slot, rest_position)
}

/// Gives a body that keeps to cells, and has stopped between them, the next free centre for its rest position.
fn return_to_centre(context: &mut StepContext, slot: Slot) {
    let (agent, body, state) = (&context.agents[slot], &context.store.bodies[slot], &context.store.states[slot]);
    if agent.stops_anywhere() || state.rest_position != RestPosition::WhereItStops || state.evictions >= MOST_EVICTIONS
    {
        return;
    }
    let ahead = context.position(slot) + body.velocity.normalize_or_zero() * (0.5 - NEAR_THE_POINT);
    let beside =
        context.grid.open_ways(agent.profile(), body.start).map(|dir| context.grid.lattice().step(body.start, dir));
    let is_free = |&cell: &Cell| {
        !context.agents.is_reserved_by_other(slot, cell)
            && context.is_vacant(slot, context.middle(slot, cell), body.radius)
    };
    let distance = |&cell: &Cell| context.middle(slot, cell).distance_squared(ahead);
    let free = std::iter::once(body.start).chain(beside).filter(is_free);
    let Some(cell) = free.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return };
    let centre = context.middle(slot, cell);
    context.agents.rest_on(slot, cell);
    context.agents.set_reserved_goal(slot, Some(cell));
    let state = &mut context.store.states[slot];
    (state.rest_position, state.stall) = (RestPosition::On(centre), Stall::default());
    state.evictions += 1;
}

/// The aim of an idle body, unless it must go back to its rest position. It falls asleep once it stands there.
pub(super) fn stay(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    return_to_centre(context, slot);
    let state = &context.store.states[slot];
    if let RestPosition::On(rest_position) = state.rest_position {
        let is_walled_up =
            context.walls(slot).fit(rest_position, Vec2::INFINITY).distance(rest_position) > 2.0 * ROUNDING;
        // In a gathering one place is as good as the next.
        let is_as_good = state.gathering.is_some()
            && ((context.agents[slot].stops_anywhere()
                && context.position(slot).distance(rest_position) < 2.0 * context.store.bodies[slot].radius)
                || context.has_stalled(slot, SETTLE_AFTER));

        let waits_for_post = context.agents.targets().waits_for_post(slot);
        if is_walled_up
            || is_as_good
            || waits_for_post
            || is_weary(context, slot, rest_position)
            || state.evictions >= MOST_EVICTIONS
        {
            rest_here(context, slot);
        } else if !is_on(context, slot, rest_position) {
            if !is_tired_of_nudges(context, slot, rest_position) {
                return None;
            }
            rest_here(context, slot);
        } else {
            let cell = context.agents[slot].corridor().destination().unwrap_or(context.agents[slot].cell());
            context.agents.rest_on(slot, cell);
        }
    }
    let is_wedged = context.has_stalled(slot, SETTLE_AFTER);
    if is_wedged {
        context.store.bodies[slot].wall_contact = WallContact::Wedged;
    }
    let body = &context.store.bodies[slot];
    let is_in_wall =
        || context.walls(slot).faces(context.position(slot), 0.0).iter().any(|face| face.gap < -2.0 * ROUNDING);
    if body.is_still() && (is_wedged || !is_in_wall()) {
        take_rest_position(context, slot);
        sleep(context, slot);
        if std::mem::take(&mut context.store.states[slot].flight) == Flight::Thrown {
            context.agents.ask(slot, Effect::Displace);
        }
    }
    Some(Aim::Nowhere)
}

fn sleep(context: &mut StepContext, slot: Slot) {
    let state = &mut context.store.states[slot];
    state.stall = Stall::default();
    state.sight = Sight::Stale;
    state.hold = Hold::None;
    state.loan = None;
    context.store.bookings.release(slot);
    context.store.awake.sleep(slot);
}

/// A body with no speed keeps its order, and holds up no aisle by a booking.
pub(super) fn stand_frozen(context: &mut StepContext, slot: Slot) -> Aim {
    context.store.states[slot]
        .path_override
        .take_if(|path_override| matches!(**path_override, PathOverride::MakeWay { .. }));
    let body = &context.store.bodies[slot];
    if body.velocity == Vec2::ZERO && body.throw.is_none() {
        take_rest_position(context, slot);
        sleep(context, slot);
    }
    Aim::Nowhere
}

/// For a body that is in a wall and has nowhere to go. An edit, an order or a refuge wakes it.
pub(super) fn stand_walled_in(context: &mut StepContext, slot: Slot) -> Aim {
    context.store.bodies[slot].stop();
    sleep(context, slot);
    Aim::Nowhere
}
