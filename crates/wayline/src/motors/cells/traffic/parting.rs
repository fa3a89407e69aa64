//! Has an agent's followers get out of its way before it comes to them.

use super::giving_way;
use crate::{
    agents::Slot,
    motors::{
        cells::{context::StepContext, round_bodies, tuning::PARTING_STEPS},
        encounters::WALKER_RADIUS,
        plane::Plane,
    },
    space::Cell,
};
use smallvec::SmallVec;

#[inline]
pub(super) fn call_ahead(context: &mut StepContext, slot: Slot) {
    if context.agents.targets().has_pursuers() && context.agents[slot].has_order() {
        part(context, slot);
    }
}

fn part(context: &mut StepContext, slot: Slot) {
    let (agent, plane) = (&context.agents[slot], Plane(context.lattice().tiling));
    let ahead: SmallVec<[Cell; PARTING_STEPS]> =
        agent.steps(context.lattice()).take(PARTING_STEPS).map(|(_, cell)| cell).collect();
    let follows =
        |other: Slot| context.agents.leader_of(other) == Some(slot) && context.agents[other].makes_way_for(agent);
    let mut bodies = SmallVec::<[Slot; 8]>::new();
    for (from, &to) in std::iter::once(agent.cell()).chain(ahead.iter().copied()).zip(&ahead) {
        context.discs.in_way(plane.centre(from), plane.centre(to), WALKER_RADIUS, |body| {
            bodies.extend((follows(body) && !bodies.contains(&body)).then_some(body))
        });
    }
    if ahead.iter().filter_map(|&cell| context.claimant(cell)).any(follows) {
        // Or each that is pushed aside would let another in.
        let free: SmallVec<[Cell; PARTING_STEPS]> =
            ahead.into_iter().filter(|&cell| context.store.occupancy.holder(cell).is_none()).collect();
        giving_way::reserve_briefly(context, slot, &free);
    }
    bodies.into_iter().for_each(|body| round_bodies::yield_request(context, slot, body));
}
