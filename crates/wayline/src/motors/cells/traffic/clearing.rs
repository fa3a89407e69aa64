//! Clears cells for an agent that needs them empty before it moves: a large one, one that comes through a link,
//! or one that a large agent stands before.
//!
//! It reserves the cells, so that nobody steps in, and pushes its team out of them.

use super::{giving_way, searches::Searches};
use crate::{
    Grid,
    agents::Slot,
    motors::cells::{context::StepContext, patience, round_bodies, trip::Priority},
    space::Cell,
};

/// Returns whether nobody else is on `cells`. If somebody is, the agent waits, and those of lower priority are pushed
/// off them and if possible off `beyond` too.
pub(super) fn make_room(
    context: &mut StepContext,
    grid: &Grid,
    slot: Slot,
    cells: &[Cell],
    beyond: &[Cell],
    priority: Priority,
    searches: &mut Searches,
) -> bool {
    context.store.occupancy.cancel_reservations(slot);
    let others = giving_way::others_on(context, slot, cells.iter().copied());
    let agent = &context.agents[slot];
    if let Some(&other) = others.iter().find(|&&other| context.walker(other).is_unyielding_to(agent)) {
        patience::wait_before_unyielding(context, slot, other);
        return false;
    }
    let newly_covered = cells.iter().filter(|&&cell| context.claimant(cell) != Some(slot));
    let holders = newly_covered.filter_map(|&cell| context.store.occupancy.holder(cell));
    if let Some(other) =
        others.iter().copied().chain(holders).find(|&other| context.inherited_priority(other) < priority)
    {
        patience::wait_for(context, slot, other, context.priority(slot));
        return false;
    }
    let Some(&first) = others.first() else { return true };
    giving_way::reserve_briefly(context, slot, cells);
    let way = [cells, beyond].concat();
    if giving_way::clear_off(context, grid, &others, &way, &mut vec![slot], priority, searches) {
        let bodies = others[1..].iter().filter(|&&other| context.agents[other].is_steered());
        bodies
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|body| round_bodies::yield_request(context, slot, body));
        patience::wait_for(context, slot, first, context.priority(slot));
    } else {
        patience::wait_before_unyielding(context, slot, first);
    }
    false
}

/// The one with right of way that is having the ground under an agent cleared. Until that is done the agent moves only
/// when it is pushed, or it would undo each push with a step of its own.
#[inline]
pub(super) fn pusher_of(context: &StepContext, slot: Slot) -> Option<Slot> {
    if !context.store.occupancy.has_reservations() {
        return None;
    }
    let agent = &context.agents[slot];
    let holders = agent
        .extent()
        .cells(agent.cell(), context.lattice().size)
        .filter_map(|cell| context.store.occupancy.holder(cell));
    let holders = holders.filter(|&holder| agent.is_large() || context.agents[holder].is_large());
    holders
        .min_by_key(|&holder| context.priority(holder))
        .filter(|&holder| context.priority(holder) < context.priority(slot))
}
