//! Has an agent's followers get out of its way before it comes to them.

use super::giving_way;
use crate::{
    agents::Slot,
    movement::{
        cells::{board::Board, round_bodies, tuning::PARTING_STEPS},
        encounters::WALKER_RADIUS,
        plane::Plane,
    },
    space::Cell,
};
use smallvec::SmallVec;

#[inline]
pub(super) fn call_ahead(board: &mut Board, slot: Slot) {
    if board.agents.targets().has_pursuers() && board.agents[slot].has_order() {
        part(board, slot);
    }
}

fn part(board: &mut Board, slot: Slot) {
    let (agent, plane) = (&board.agents[slot], Plane(board.lattice().tiling));
    let ahead: SmallVec<[Cell; PARTING_STEPS]> =
        agent.steps(board.lattice()).take(PARTING_STEPS).map(|(_, cell)| cell).collect();
    let follows = |other: Slot| board.agents.leader_of(other) == Some(slot) && board.agents[other].makes_way_for(agent);
    let mut bodies = SmallVec::<[Slot; 8]>::new();
    for (from, &to) in std::iter::once(agent.cell()).chain(ahead.iter().copied()).zip(&ahead) {
        board.discs.in_way(plane.centre(from), plane.centre(to), WALKER_RADIUS, |body| {
            bodies.extend((follows(body) && !bodies.contains(&body)).then_some(body))
        });
    }
    if ahead.iter().filter_map(|&cell| board.claimant(cell)).any(follows) {
        // Or each that is pushed aside would let another in.
        let free: SmallVec<[Cell; PARTING_STEPS]> =
            ahead.into_iter().filter(|&cell| board.parts.occupancy.holder(cell).is_none()).collect();
        giving_way::reserve_briefly(board, slot, &free);
    }
    bodies.into_iter().for_each(|body| round_bodies::appeal(board, slot, body));
}
