//! Taking a link. An agent waits out the link's cost on its entry, and then appears on its exit.

use crate::{
    FixtureId, Grid,
    agents::{MotorView, Slot},
    space::Hop,
};

pub(crate) enum Crossing {
    /// An edit has taken the link away.
    Gone,
    UnderWay,
    AtDoor(FixtureId),
    /// It may come out as soon as there is room.
    Done(Hop),
}

/// For an agent on the entry of its next link. It pays from `allowance`, a fine cost.
pub(crate) fn cross(agents: &mut MotorView, grid: &Grid, slot: Slot, allowance: &mut u64) -> Crossing {
    let agent = &agents[slot];
    let link_to = |exit| grid.fixtures.links.cheapest(grid.ground_for(agent.profile()), agent.cell(), exit);
    let Some(hop) = agent.corridor().next_link_exit().and_then(link_to) else { return Crossing::Gone };
    if !agents.corridor_mut(slot).wait_for_link(hop.cost, allowance) {
        return Crossing::UnderWay;
    }
    grid.door_between(agents[slot].profile(), hop.from, hop.to).map_or(Crossing::Done(hop), Crossing::AtDoor)
}
