//! How a body's way ends at the edge of those who were there first.

use super::{
    arrival::{FAR_FROM_THE_END, end_point, stop_here},
    body::Aim,
    context::StepContext,
    ranges::{self, is_still},
    resting::rest_here,
    sight::View,
    stall::Stall,
    state::RestPosition,
    tuning::{NEAR_ITS_PLACE, NEAR_THE_POINT, SETTLE_AFTER, SKIRT_AFTER, SKIRT_UNTIL, TOUCHING, WORTH_SKIRTING},
};
use crate::{
    Reach,
    agents::{Effect, Quarry, Slot},
    following::goals,
    motors::encounters::{COVERED_CELL_RADIUS, WALKER_RADIUS},
    space::Cell,
};
use glam::Vec2;

/// Its cosine and sine.
const TWELFTH_OF_A_TURN: Vec2 = Vec2::new(0.866_025_4, 0.5);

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
pub(super) fn is_at_edge(context: &StepContext, slot: Slot, point: Vec2) -> bool {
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
    stop_here(context, slot, reach, Some(point));
    Some(Aim::Nowhere)
}

/// Ends the way of a member of a group that its own teammates keep from its place, if it is near that. Returns whether
/// it has.
pub(super) fn stop_beside_place(context: &mut StepContext, slot: Slot) -> bool {
    let body = &context.store.bodies[slot];
    let is_near = context.agents[slot].assignment().is_some_and(|order| order.place().is_some())
        && !context.agents.targets().is_pursuing(slot)
        && context.store.distance_left(&context.agents, slot) < 2.0 * (NEAR_ITS_PLACE + body.radius);
    if is_near {
        stop_here(context, slot, Reach::Short, None);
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
