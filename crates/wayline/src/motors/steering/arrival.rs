//! How a body's way ends: on its point, beside its target, or at the edge of those who were there first.

use super::{
    body::{Aim, WallContact},
    context::StepContext,
    ranges::{self, Closing, is_still},
    sight::{self, View},
    stall::Stall,
    state::{Arrival, EndInSight, Flight, Hold, PathOverride, RestPosition, Sight, Unrest},
    tuning::{
        CRAWL, LEAST_ROUNDING, LONGEST_UNREST, MOST_EVICTIONS, MOST_NUDGES, MOST_ROUNDING, NEAR_ITS_PLACE,
        NEAR_THE_POINT, PASSED, ROUNDING, SETTLE_AFTER, SKIRT_AFTER, SKIRT_UNTIL, TOUCHING, WORTH_SKIRTING,
    },
};
use crate::{
    Reach,
    agents::{Effect, Finish, Place, Quarry, Slot},
    following::goals,
    motors::{
        Driver,
        encounters::{COVERED_CELL_RADIUS, WALKER_RADIUS},
    },
    space::Cell,
};
use glam::Vec2;

/// Beyond this, a body that has seen its point need not work it out afresh.
const FAR_FROM_THE_END: f32 = 2.0;
/// Its cosine and sine.
const TWELFTH_OF_A_TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);

/// The point that a body's corridor leads to.
fn end_point(context: &StepContext, slot: Slot) -> Vec2 {
    let agent = &context.agents[slot];
    let centre = context.middle(slot, agent.corridor().destination().unwrap_or(agent.cell()));
    match (agent.assignment(), context.store.states[slot].rest_position) {
        (Some(order), _) => {
            let given = order
                .end_point()
                .filter(|_| agent.stops_anywhere())
                .map(|point| context.walls(slot).fit(context.store.plane.point(point), centre));
            given.or_else(|| ranges::point_of_attack_slot(context, slot, centre)).unwrap_or(centre)
        }
        (None, RestPosition::On(point)) => point,
        (None, RestPosition::WhereItStops) => centre,
    }
}

/// The aim of a body whose look-ahead point is the end of its corridor.
pub(super) fn approach(context: &mut StepContext, slot: Slot) -> Aim {
    match ranges::close_in(context, slot) {
        Some(Closing::Under(aim)) => return aim,
        Some(Closing::Done(target)) => {
            context.agents.ask(slot, Effect::CatchUp);
            finish(context, slot, RestPosition::WhereItStops, Some(target));
            return Aim::Nowhere;
        }
        None => {}
    }
    let (position, look_ahead) = (context.position(slot), context.look_ahead(slot));
    if let Some(aim) = roll_on(context, slot) {
        return aim;
    }
    if let Sight::Good { end: EndInSight::Seen(end), .. } = context.store.states[slot].sight
        && position.distance(end) > FAR_FROM_THE_END
    {
        return Aim::StopOn(end);
    }
    let end = end_point(context, slot);
    let has_order = context.agents[slot].has_order();
    if position.distance(end) <= FAR_FROM_THE_END && goals::is_anothers_turn(&context.agents, slot) {
        let (cell, point) = (context.store.bodies[slot].start, Some(context.store.plane.axes(position)));
        context.agents.ask(slot, Effect::StopAt(Place { cell, point, reach: Reach::Short }));
        finish(context, slot, RestPosition::WhereItStops, None);
        return Aim::Nowhere;
    }
    if has_order && is_on(context, slot, end) && !is_at_edge(context, slot, end) {
        finish(context, slot, RestPosition::On(end), None);
        return Aim::StopOn(end);
    }
    let is_in_cell = context.store.bodies[slot].start == context.agents[slot].cell();
    let is_past = position.distance(look_ahead) < PASSED || position.distance(end) < look_ahead.distance(end);
    if !is_past && ranges::is_post_screened(context, slot, end) {
        return Aim::Through(look_ahead);
    }
    let is_in_sight = is_in_cell || position.distance(look_ahead) < PASSED || sight::sees_end(context, slot, end);
    if is_in_sight { Aim::StopOn(end) } else { Aim::Through(look_ahead) }
}

/// The aim of a body that is not to slow down for its point. It arrives where it must begin to turn for the next.
fn roll_on(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    let agent = &context.agents[slot];
    let order = agent.assignment().filter(|_| agent.traits().finish() == Finish::RollsOn && agent.stops_anywhere())?;
    if order.query().is_area() || order.allowance().is_some() || context.agents.targets().is_pursuing(slot) {
        return None;
    }
    let (body, end) = (&context.store.bodies[slot], end_point(context, slot));
    let speed = body.velocity.length();
    let turning = body.hull.as_ref().map_or(0.0, |hull| hull.arc_at(speed));
    let rounding = (speed * speed / (2.0 * body.acceleration)).max(turning).clamp(LEAST_ROUNDING, MOST_ROUNDING);
    let (direction, distance) = (end - context.position(slot)).normalize_and_length();
    if !sight::sees_end(context, slot, end) {
        return None;
    }
    if distance <= rounding {
        finish(context, slot, RestPosition::On(end), None);
    }
    Some(Aim::Along { point: end, direction })
}

/// Whether a body stands on a point, or as near as it is going to get.
fn is_on(context: &StepContext, slot: Slot, point: Vec2) -> bool {
    let body = &context.store.bodies[slot];
    let distance = context.position(slot).distance(point);
    let can_stop = body.driver == Driver::Caller || body.velocity.length() <= 2.0 * body.acceleration * body.substep;
    let is_held_back = context.has_stalled(slot, SETTLE_AFTER)
        && body.velocity.length() < CRAWL * body.speed
        && body.aim.point() == Some(point);
    (distance <= body.tolerance() && can_stop) || (distance <= NEAR_THE_POINT && is_held_back)
}

/// The target of a pursuer that has no place of its own to go to.
fn quarry_of(context: &StepContext, slot: Slot) -> Option<Quarry> {
    context
        .agents
        .targets()
        .quarry_of(slot)
        .filter(|_| context.agents[slot].assignment().is_none_or(|order| order.place().is_none()))
}

/// What a body with an order would gather round, if it could get no nearer.
pub(super) fn gathering_point(context: &StepContext, slot: Slot) -> Vec2 {
    let quarry = quarry_of(context, slot);
    quarry.map_or_else(|| end_point(context, slot), |quarry| context.store.plane.point(quarry.middle))
}

/// Whether another agent rests on the point that a body is bound for, or has gathered round it.
pub(super) fn was_there_first(context: &StepContext, slot: Slot, point: Vec2, other: Slot) -> bool {
    let agent = &context.agents[other];
    let gives_up_its_place = context.agents.leader_of(other) == Some(slot) || context.agents[slot].outweighs(agent);
    if context.is_under_orders(other) || (agent.makes_way_for(&context.agents[slot]) && gives_up_its_place) {
        return false;
    }
    let overlaps = |rest: Vec2, radius: f32| {
        rest.distance(point) < radius + context.store.bodies[slot].radius - NEAR_THE_POINT / 2.0
    };
    if !agent.is_steered() {
        let reserved_goal = context.agents.reserved_goals().of(other).unwrap_or(agent.cell());
        let radius = if agent.is_large() { COVERED_CELL_RADIUS } else { WALKER_RADIUS };
        return agent
            .extent()
            .cells(reserved_goal, context.grid.size())
            .any(|cell| overlaps(context.store.plane.centre(cell), radius));
    }
    let (state, radius) = (&context.store.states[other], context.store.bodies[other].radius);
    match (state.gathering, state.rest_position) {
        (Some(gathering), _) => overlaps(gathering, radius),
        (None, RestPosition::On(rest_position)) => overlaps(rest_position, radius),
        (None, RestPosition::WhereItStops) => overlaps(context.position(other), radius),
    }
}

/// Whether a solid body touches an agent that was at a point first.
fn is_at_edge(context: &StepContext, slot: Slot, point: Vec2) -> bool {
    let mut is_at_edge = false;
    let reach = context.store.bodies[slot].radius + TOUCHING;
    let place = |other: Slot| {
        if context.agents[other].is_steered() { context.position(other) } else { context.look_ahead(other) }
    };
    context.occupants(slot, context.position(slot), reach, |other| {
        is_at_edge |= was_there_first(context, slot, point, other) && !context.walls(slot).is_fenced_from(place(other))
    });
    is_at_edge && context.agents[slot].is_solid()
}

/// The body that has arrived on the point which this one is about to reach, or has gathered round.
pub(super) fn holder_of_point(context: &StepContext, slot: Slot) -> Option<Slot> {
    let agent = &context.agents[slot];
    let point = match agent.assignment() {
        None => context.store.states[slot].gathering?,
        Some(_) if !agent.corridor().is_finished() => return None,
        Some(order) if order.place().is_none() => {
            let is_near = context.position(slot).distance(context.look_ahead(slot)) <= FAR_FROM_THE_END;
            is_near.then(|| end_point(context, slot))?
        }
        Some(_) => return None,
    };
    let mut holder = None;
    context.discs_near(slot, point, NEAR_THE_POINT, |other, _, _| {
        let holds = other != slot
            && context.store.states[other].rest_position == RestPosition::On(point)
            && was_there_first(context, slot, point, other);
        holder = holder.or(holds.then_some(other));
    });
    holder
}

/// Ends the way of a body that those who were there first have brought to a stop.
pub(super) fn join_gathering(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    if !context.agents[slot].is_solid() || !context.has_stalled(slot, SKIRT_AFTER) {
        return None;
    }
    let position = context.position(slot);
    let point = gathering_point(context, slot);
    let quarry = quarry_of(context, slot).filter(|_| context.agents[slot].has_order());
    let is_in_range = quarry.is_some() && ranges::is_in_range(context, slot);
    if !(is_in_range || is_at_edge(context, slot, point)) || quarry.is_some_and(|quarry| !is_still(context, &quarry)) {
        return None;
    }
    let way_round = skirt_gathering(context, slot, point).filter(|_| !is_in_range);
    if way_round.is_some() || !context.has_stalled(slot, SETTLE_AFTER) {
        return way_round;
    }
    if !context.agents[slot].has_order() {
        rest_here(context, slot);
        return Some(Aim::Nowhere);
    }
    if quarry.is_some() {
        context.agents.ask(slot, Effect::CatchUp);
    } else if try_another_goal(context, slot) {
        return Some(Aim::Nowhere);
    }
    let cell = context.store.bodies[slot].start;
    let order = context.agents[slot].assignment()?;
    let reach = match order.place() {
        Some(place) => place.reach,
        None if quarry.is_some() && !is_in_range => Reach::Short,
        None if position.distance(point) <= NEAR_THE_POINT => order.reach(),
        None if order.query().is_area() && order.query().is_met(context.grid, cell) => Reach::Goal,
        None => Reach::Short,
    };
    context.agents.ask(slot, Effect::StopAt(Place { cell, point: Some(context.store.plane.axes(position)), reach }));
    finish(context, slot, RestPosition::WhereItStops, Some(point));
    Some(Aim::Nowhere)
}

/// Ends the way of a member of a group that its own teammates keep from its place, if it is near that. Returns whether
/// it has.
pub(super) fn stop_beside_place(context: &mut StepContext, slot: Slot) -> bool {
    let (position, body) = (context.position(slot), &context.store.bodies[slot]);
    let is_near = context.agents[slot].assignment().is_some_and(|order| order.place().is_some())
        && !context.agents.targets().is_pursuing(slot)
        && context.store.distance_left(&context.agents, slot) < 2.0 * (NEAR_ITS_PLACE + body.radius);
    if is_near {
        let place = Place { cell: body.start, point: Some(context.store.plane.axes(position)), reach: Reach::Short };
        context.agents.ask(slot, Effect::StopAt(place));
        finish(context, slot, RestPosition::WhereItStops, None);
    }
    is_near
}

/// The aim of a body that goes round the edge of a gathering, to a side where there is room nearer to its point.
fn skirt_gathering(context: &StepContext, slot: Slot, point: Vec2) -> Option<Aim> {
    let position = context.position(slot);
    let width = 2.0 * context.store.bodies[slot].radius;
    let (outward, distance) = (position - point).normalize_and_length();
    let nearer = distance - WORTH_SKIRTING * width;
    if nearer < width || !context.agents[slot].has_order() || context.has_stalled(slot, SKIRT_UNTIL) {
        return None;
    }
    let view = View::new(context, slot);
    let mut turned = Vec2::X;
    let mut turns = (0..6).flat_map(|_| {
        turned = turned.rotate(TWELFTH_OF_A_TURN);
        [turned, turned * Vec2::new(1.0, -1.0)]
    });
    let has_room = |turn: &Vec2| {
        let place = point + outward.rotate(*turn) * nearer;
        context.is_vacant(slot, place, width) && view.still_reaches(place)
    };
    let turn = turns.find(has_room)?;
    let onward = position + (outward.perp() * turn.y.signum() - outward / 2.0) * 2.0 * width;
    (view.still_reaches(point) && view.still_reaches(onward)).then_some(Aim::Through(onward))
}

/// Returns whether the body's order is met by another cell too, to which it now goes.
fn try_another_goal(context: &mut StepContext, slot: Slot) -> bool {
    let agent = &context.agents[slot];
    let body = &context.store.bodies[slot];
    if agent.assignment().is_some_and(|order| order.query().is_met(context.grid, body.start)) {
        return false;
    }
    let end = agent.corridor().destination().unwrap_or(agent.cell());
    let is_free = |cell: Cell| {
        !context.agents.is_reserved_by_other(slot, cell)
            && context.is_vacant(slot, context.middle(slot, cell), body.radius)
    };
    let Some(cell) = goals::free_goal_near(&context.agents, context.grid, slot, end, is_free) else { return false };
    let rally_point = context.agents.reserved_goals().rally_point(slot);
    context.agents.jump_to(slot, body.start);
    goals::divert(&mut context.agents, slot, cell, rally_point, Reach::Goal);
    context.store.states[slot].stall = Stall::default();
    true
}

fn finish(context: &mut StepContext, slot: Slot, rest_position: RestPosition, gathering: Option<Vec2>) {
    if rest_position == RestPosition::WhereItStops {
        context.agents.jump_to(slot, context.store.bodies[slot].start);
    }
    context.agents.ask(slot, Effect::Arrive);
    let state = &mut context.store.states[slot];
    (state.rest_position, state.gathering, state.stall) = (rest_position, gathering, Stall::default());
    state.arrival = Arrival::AskedFor;
}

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
