//! Clears cells for an agent that needs them empty before it moves: a large one, one that comes through a link,
//! or one that a large agent stands before.
//!
//! It reserves the cells, so that nobody steps in, and pushes its team out of them.

use super::{giving_way, scratch::Scratch};
use crate::{
    Grid,
    agents::Slot,
    movement::cells::{board::Board, patience, progress::Priority, round_bodies},
    space::Cell,
};

/// Returns whether nobody else is on `cells`. If somebody is, the agent waits, and those of lower priority are pushed
/// off them and if possible off `beyond` too.
pub(super) fn make_room(
    board: &mut Board,
    grid: &Grid,
    slot: Slot,
    cells: &[Cell],
    beyond: &[Cell],
    priority: Priority,
    scratch: &mut Scratch,
) -> bool {
    board.parts.occupancy.cancel_reservations(slot);
    let others = giving_way::others_on(board, slot, cells.iter().copied());
    let agent = &board.agents[slot];
    if let Some(&other) = others.iter().find(|&&other| board.walker(other).is_unyielding_to(agent)) {
        patience::wait_before_unyielding(board, slot, other);
        return false;
    }
    let newly_covered = cells.iter().filter(|&&cell| board.claimant(cell) != Some(slot));
    let holders = newly_covered.filter_map(|&cell| board.parts.occupancy.holder(cell));
    if let Some(other) = others.iter().copied().chain(holders).find(|&other| board.inherited_priority(other) < priority)
    {
        patience::wait_for(board, slot, other, board.priority(slot));
        return false;
    }
    let Some(&first) = others.first() else { return true };
    giving_way::reserve_briefly(board, slot, cells);
    let way = [cells, beyond].concat();
    if giving_way::clear_off(board, grid, &others, &way, &mut vec![slot], priority, scratch) {
        let bodies = others[1..].iter().filter(|&&other| board.agents[other].is_steered());
        bodies.copied().collect::<Vec<_>>().into_iter().for_each(|body| round_bodies::appeal(board, slot, body));
        patience::wait_for(board, slot, first, board.priority(slot));
    } else {
        patience::wait_before_unyielding(board, slot, first);
    }
    false
}

/// The one with right of way that is having the ground under an agent cleared. Until that is done the agent moves only
/// when it is pushed, or it would undo each push with a step of its own.
#[inline]
pub(super) fn pusher_of(board: &Board, slot: Slot) -> Option<Slot> {
    if !board.parts.occupancy.has_reservations() {
        return None;
    }
    let agent = &board.agents[slot];
    let holders =
        agent.extent().cells(agent.cell(), board.lattice().size).filter_map(|cell| board.parts.occupancy.holder(cell));
    let holders = holders.filter(|&holder| agent.is_large() || board.agents[holder].is_large());
    holders.min_by_key(|&holder| board.priority(holder)).filter(|&holder| board.priority(holder) < board.priority(slot))
}
