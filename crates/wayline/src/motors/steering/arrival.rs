//! How a body's way ends on its point, or beside its target.

use super::{
    body::Aim,
    context::StepContext,
    gathering::is_at_edge,
    ranges::{self, Closing},
    sight,
    stall::Stall,
    state::{Arrival, EndInSight, RestPosition, Sight},
    tuning::{CRAWL, LEAST_ROUNDING, MOST_ROUNDING, NEAR_THE_POINT, PASSED, SETTLE_AFTER},
};
use crate::{
    Reach,
    agents::{Effect, Finish, Place, Slot},
    following::goals,
    motors::Driver,
};
use glam::Vec2;

/// Beyond this, a body that has seen its point need not work it out afresh.
pub(super) const FAR_FROM_THE_END: f32 = 2.0;

/// The point that a body's corridor leads to.
pub(super) fn end_point(context: &StepContext, slot: Slot) -> Vec2 {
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
        stop_here(context, slot, Reach::Short, None);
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
pub(super) fn is_on(context: &StepContext, slot: Slot, point: Vec2) -> bool {
    let body = &context.store.bodies[slot];
    let distance = context.position(slot).distance(point);
    let can_stop = body.driver == Driver::Caller || body.velocity.length() <= 2.0 * body.acceleration * body.substep;
    let is_held_back = context.has_stalled(slot, SETTLE_AFTER)
        && body.velocity.length() < CRAWL * body.speed
        && body.aim.point() == Some(point);
    (distance <= body.tolerance() && can_stop) || (distance <= NEAR_THE_POINT && is_held_back)
}

/// Ends a body's way where it is.
pub(super) fn stop_here(context: &mut StepContext, slot: Slot, reach: Reach, gathering: Option<Vec2>) {
    let (cell, point) = (context.store.bodies[slot].start, Some(context.store.plane.axes(context.position(slot))));
    context.agents.ask(slot, Effect::StopAt(Place { cell, point, reach }));
    finish(context, slot, RestPosition::WhereItStops, gathering);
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
