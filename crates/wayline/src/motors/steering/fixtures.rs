//! How a body waits at doors and takes links.

use super::{
    body::Aim,
    context::StepContext,
    placing,
    state::{Hold, PathOverride, Sight},
    tuning::{PASSED, ROUNDING, TOUCHING},
    yielding,
};
use crate::{
    FixtureId,
    agents::Slot,
    following::{
        doors,
        links::{self, Crossing},
    },
    motors::Driver,
    space::{Cost, Hop},
};
use glam::Vec2;

/// The aim of a body whose look-ahead point is before a closed door.
pub(super) fn wait_at_door(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    let agent = &context.agents[slot];
    if context.grid.fixtures.doors.are_all_open() {
        return None;
    }
    let (dir, _) = agent.next_step(context.grid.lattice())?;
    let door = context.grid.door_ahead(agent.profile(), agent.cell(), dir)?;
    let look_ahead = context.look_ahead(slot);
    let is_waiting = matches!(context.store.states[slot].hold, Hold::Door(wait) if wait.door() == door);
    if !is_waiting && context.position(slot).distance(look_ahead) > PASSED && !is_in_queue(context, slot) {
        context.store.states[slot].look_again();
        return Some(Aim::StopOn(look_ahead));
    }
    wait_for(context, slot, door);
    Some(Aim::Nowhere)
}

/// Whether it touches a body ahead of it that waits for a door.
fn is_in_queue(context: &StepContext, slot: Slot) -> bool {
    let (position, look_ahead) = (context.position(slot), context.look_ahead(slot));
    let mut is_in_queue = false;
    context.discs_near(slot, position, context.store.bodies[slot].radius + TOUCHING, |other, at, _| {
        is_in_queue |= matches!(context.store.states[other].hold, Hold::Door(_))
            && at.distance(look_ahead) < position.distance(look_ahead);
    });
    is_in_queue && context.agents[slot].is_solid()
}

fn wait_for(context: &mut StepContext, slot: Slot, door: FixtureId) {
    let state = &mut context.store.states[slot];
    let known = if let Hold::Door(known) = state.hold { Some(known) } else { None };
    state.hold =
        Hold::Door(doors::wait(&mut context.agents, context.grid, slot, door, known, &mut state.stall.progress));
    if context.agents[slot].has_order() {
        state.stall.end();
    }
}

/// The aim of a body whose look-ahead point is a link's entry. It waits out the link's cost there, and then appears on
/// the exit.
pub(super) fn take_link(context: &mut StepContext, slot: Slot, elapsed: f32) -> Option<Aim> {
    let agent = &context.agents[slot];
    if !agent.is_at_link() {
        return None;
    }
    let entry = Aim::StopOn(context.look_ahead(slot));
    let body = &context.store.bodies[slot];
    if body.start != agent.cell() {
        context.store.states[slot].hold = Hold::None;
        return Some(entry);
    }

    let mut allowance = (f64::from(body.top_speed * elapsed) * Cost::STRAIGHT.fine() as f64) as u64;
    match links::cross(&mut context.agents, context.grid, slot, &mut allowance) {
        Crossing::Gone => {
            context.plan_from_here(slot);
            return Some(Aim::Nowhere);
        }
        Crossing::UnderWay => context.store.states[slot].hold = Hold::Link,
        Crossing::AtDoor(door) => wait_for(context, slot, door),
        Crossing::Done(hop) if clear_exit(context, slot, hop) => {
            pass(context, slot, hop);
            return Some(Aim::Nowhere);
        }
        Crossing::Done(_) => {}
    }
    Some(entry)
}

/// Asks those on the exit to leave it. Returns whether it is free.
fn clear_exit(context: &mut StepContext, slot: Slot, hop: Hop) -> bool {
    let exit = context.middle(slot, hop.to);
    let mut occupants = Vec::new();
    if context.agents[slot].is_solid() {
        context.occupants(slot, exit, context.store.bodies[slot].radius - ROUNDING, |other| occupants.push(other));
    }
    for &other in &occupants {
        yielding::ask_off_exit(context, slot, other, hop.to);
    }
    context.store.states[slot].hold = if occupants.is_empty() { Hold::None } else { Hold::Link };
    occupants.is_empty()
}

fn pass(context: &mut StepContext, slot: Slot, hop: Hop) {
    context.agents.pass_link(slot, hop);
    context.store.bookings.release(slot);
    context.store.states[slot].sight = Sight::Fresh;
    match context.store.bodies[slot].driver {
        Driver::Caller => context.store.states[slot].path_override = Some(Box::new(PathOverride::AwaitCarriage)),
        Driver::Crowd => {
            let exit = context.middle(slot, hop.to);
            context.store.bodies[slot].velocity = Vec2::ZERO;
            placing::shift(context, slot, exit);
        }
    }
}
