//! Has a crowd take a corner wide. If each body made for the corner itself, they would wedge each other against it and
//! leave most of a gap empty.

use super::{
    bookings::is_aisle,
    context::StepContext,
    neighbours::Neighbour,
    sight::View,
    tuning::{CORNER_SIGHT, CROWDING_TIME, LEAST_CROWDING, STEPS_ROUND_CORNER, WIDEST_SWING},
};
use crate::agents::Slot;
use glam::Vec2;

/// Keeps a running mean of the share of its speed that a body loses to others who go its way.
pub(super) fn note_crowding(context: &mut StepContext, slot: Slot, elapsed: f32, neighbours: &[Neighbour]) {
    let body = &context.store.bodies[slot];
    let wanted = body.preferred.length_squared();
    // Those who come the other way need the other side of the gap.
    let is_oncoming = |other: &Neighbour| {
        context.store.bodies.get(other.slot).is_some_and(|other| other.preferred.dot(body.preferred) < 0.0)
    };
    let is_dodging = body.dodge.is_some() && wanted > 0.0 && !neighbours.iter().any(is_oncoming);
    let lost = if is_dodging { (1.0 - body.velocity.dot(body.preferred) / wanted).clamp(0.0, 1.0) } else { 0.0 };
    let share = (elapsed / body.paced(CROWDING_TIME)).min(1.0);
    let crowding = &mut context.store.states[slot].crowding;
    *crowding += (lost - *crowding) * share;
}

/// The point that a body heads for on its way to its look-ahead point.
pub(super) fn swing_wide(context: &StepContext, slot: Slot) -> Vec2 {
    let (agent, look_ahead) = (&context.agents[slot], context.look_ahead(slot));
    let crowding = context.store.states[slot].crowding;
    if crowding < LEAST_CROWDING || !agent.stops_anywhere() {
        return look_ahead;
    }
    let round_corner = || agent.steps(context.grid.lattice()).take(STEPS_ROUND_CORNER).map(|(_, cell)| cell);
    // An aisle has room for only one line.
    let has_room = || !round_corner().chain([agent.cell()]).any(|cell| is_aisle(context.ground(slot), cell));
    let Some(beyond) = round_corner().last().filter(|_| has_room()) else { return look_ahead };
    let position = context.position(slot);
    let line = (look_ahead - position).clamp_length_max(CORNER_SIGHT);
    let outward = -line.perp() * line.perp_dot(context.middle(slot, beyond) - look_ahead).signum();
    let view = View::new(context, slot);
    let swings = [1.0, 0.5, 0.25].map(|share| position + line + outward * (share * crowding * WIDEST_SWING));
    swings.into_iter().find(|&point| view.reaches(point)).unwrap_or(look_ahead)
}
