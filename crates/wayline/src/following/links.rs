//! Taking a link. An agent waits out the link's cost, and then appears on its exit.
//!
//! A solid agent holds the entry for the first step, and is then *inside* the link, so a long one carries a file of
//! them. Invariant: it also goes inside whenever another waits to come out on its cell, so two-way traffic never locks.

use crate::{
    Grid,
    agents::{Agents, MotorView, Presence, Slot},
    grid::Barrier,
    space::{Cost, Hop},
};

pub(crate) enum Crossing {
    /// An edit has taken the link away.
    Gone,
    UnderWay,
    /// It is at the end, behind another. That one's patience is tried, and not its own.
    InFile,
    AtDoor(Barrier),
    /// It may come out as soon as there is room.
    Done(Hop),
}

pub(crate) fn next_hop(agents: &Agents, grid: &Grid, slot: Slot) -> Option<Hop> {
    let agent = &agents[slot];
    grid.fixtures.links.cheapest(grid.ground_for(agent.profile()), agent.cell(), agent.corridor().next_link_exit()?)
}

/// For an agent on the entry of its next link. Returns whether it has just gone inside, so that its room is free.
pub(crate) fn go_inside(agents: &mut MotorView, grid: &Grid, slot: Slot) -> bool {
    let agent = &agents[slot];
    let Some(hop) = next_hop(agents, grid, slot).filter(|_| agent.is_solid()) else { return false };
    let length = Cost::STRAIGHT * agent.extent().0.into();
    let has_room = || length * (agents.inside_link(hop).count() as u32 + 1) < hop.cost;
    let is_awaited = agents.emerging_on(hop.from).is_some_and(|other| other != slot);
    let goes = (is_awaited || (agent.corridor().link_wait() >= length && has_room()))
        && grid.barrier_between(agent.profile(), hop.from, hop.to).is_none();
    if goes {
        agents.enter_link(slot, hop);
    }
    goes
}

/// For an agent on the entry of its next link, or inside it. It pays from `allowance`, a fine cost.
pub(crate) fn cross(agents: &mut MotorView, grid: &Grid, slot: Slot, allowance: &mut u64) -> Crossing {
    let Some(hop) = next_hop(agents, grid, slot) else { return Crossing::Gone };
    if !agents.corridor_mut(slot).wait_for_link(hop.cost, allowance) {
        return Crossing::UnderWay;
    }
    if let Some(door) = grid.barrier_between(agents[slot].profile(), hop.from, hop.to) {
        return Crossing::AtDoor(door);
    }
    if takes_room(agents, slot) {
        if agents.inside_link(hop).find(|&other| !agents[other].is_frozen()).is_some_and(|first| first != slot) {
            return Crossing::InFile;
        }
        agents.note_emerging(slot, hop);
    }
    Crossing::Done(hop)
}

/// Whether an agent needs room on the exit.
pub(crate) fn takes_room(agents: &Agents, slot: Slot) -> bool {
    matches!(agents[slot].presence(), Presence::Solid | Presence::InLink)
}

/// Whether an agent that stands on a link's exit is about to take a link from there, and so need not be pushed off.
pub(crate) fn is_about_to_leave(agents: &Agents, other: Slot, hop: Hop) -> bool {
    let agent = &agents[other];
    agent.cell() == hop.to && agent.is_at_link() && !agent.is_frozen()
}
