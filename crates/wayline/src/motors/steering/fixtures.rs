//! How a body waits at doors and takes links.

use super::{
    body::{Aim, Body},
    context::StepContext,
    placing,
    state::{Hold, PathOverride, Sight},
    tuning::{BOOST_AFTER, LINK_QUEUE, LINK_QUEUE_GAP, PASSED, ROUNDING, TOUCHING},
    yielding,
};
use crate::{
    agents::{Presence, Slot},
    following::{
        doors,
        links::{self, Crossing},
    },
    grid::Barrier,
    motors::Driver,
    space::{Cost, Hop},
};

/// The aim of a body whose look-ahead point is before a closed door.
pub(super) fn wait_at_door(context: &mut StepContext, slot: Slot) -> Option<Aim> {
    let agent = &context.agents[slot];
    if !context.grid.has_barriers_for(agent.profile()) {
        return None;
    }
    let (dir, _) = agent.next_step(context.grid.lattice())?;
    let door = context.grid.barrier_ahead(agent.profile(), agent.cell(), dir)?;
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

fn wait_for(context: &mut StepContext, slot: Slot, door: Barrier) {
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
    if body.start != agent.cell() && agent.presence() != Presence::InLink {
        let must_wait = is_entry_in_use(context, slot);
        context.store.states[slot].hold = if must_wait { Hold::Link } else { Hold::None };
        return Some(if must_wait { Aim::Nowhere } else { entry });
    }

    let mut allowance = (f64::from(body.top_speed * elapsed) * Cost::STRAIGHT.fine() as f64) as u64;
    if body.driver == Driver::Crowd && links::go_inside(&mut context.agents, context.grid, slot) {
        context.store.discs.make_ghost(slot);
    }
    match links::cross(&mut context.agents, context.grid, slot, &mut allowance) {
        Crossing::Gone => {
            context.plan_from_here(slot);
            return Some(Aim::Nowhere);
        }
        Crossing::UnderWay => context.store.states[slot].hold = Hold::Link,
        Crossing::InFile => {
            context.store.states[slot].hold = Hold::Link;
            context.store.states[slot].stall.excuse(context.agents.clock());
        }
        Crossing::AtDoor(door) => wait_for(context, slot, door),
        Crossing::Done(hop) if clear_exit(context, slot, hop) => {
            pass(context, slot, hop);
            return Some(Aim::Nowhere);
        }
        Crossing::Done(_) => {}
    }
    Some(entry)
}

/// How far a body that queues for a link is from its entry.
pub(super) fn distance_to_link(context: &StepContext, slot: Slot) -> Option<f32> {
    let distance = context.agents[slot].is_at_link().then(|| context.position(slot).distance(context.look_ahead(slot)));
    distance.filter(|&distance| distance < LINK_QUEUE && !context.is_in_jam(slot, BOOST_AFTER))
}

/// Whether a body stands on the entry of its link. It then clears the way by going in: aside, it would hold up the
/// queue.
pub(super) fn clears_way_by_leaving(context: &StepContext, slot: Slot) -> bool {
    let (agent, body) = (&context.agents[slot], &context.store.bodies[slot]);
    agent.is_at_link() && body.driver == Driver::Crowd && body.start == agent.cell()
}

/// Whether a body that is next to the entry of its link must leave room there for another, who goes in or comes out.
fn is_entry_in_use(context: &StepContext, slot: Slot) -> bool {
    let (entry, radius) = (context.look_ahead(slot), context.store.bodies[slot].radius);
    let distance = context.position(slot).distance(entry);
    if !context.agents[slot].is_solid() || distance > 2.0 * radius + LINK_QUEUE_GAP {
        return false;
    }
    let mut is_in_use = context.agents.emerging_on(context.agents[slot].cell()).is_some();
    context.discs_near(slot, entry, distance, |other, at, _| {
        let is_user = context.agents[other].has_order() && !context.agents[other].is_frozen();
        is_in_use |= is_user && at.distance(entry) < distance.min(2.0 * radius);
    });
    is_in_use
}

/// Asks those on the exit to leave it. Returns whether it is free.
fn clear_exit(context: &mut StepContext, slot: Slot, hop: Hop) -> bool {
    let exit = context.middle(slot, hop.to);
    let mut occupants = Vec::new();
    if links::takes_room(&context.agents, slot) {
        context.occupants(slot, exit, context.store.bodies[slot].radius - ROUNDING, |other| occupants.push(other));
    }
    for &other in &occupants {
        let is_carried = |body: &Body| body.driver == Driver::Crowd && body.start == hop.to;
        let goes_inside = !context.agents[other].is_steered() || is_carried(&context.store.bodies[other]);
        if !(goes_inside && links::is_about_to_leave(&context.agents, other, hop)) {
            yielding::ask_off_exit(context, slot, other, hop.to);
        }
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
            context.store.bodies[slot].stop();
            placing::shift(context, slot, exit);
            if context.agents[slot].presence() == Presence::InLink {
                context.agents.set_presence(slot, Presence::Solid);
                context.store.discs.make_solid(slot);
            }
        }
    }
}
