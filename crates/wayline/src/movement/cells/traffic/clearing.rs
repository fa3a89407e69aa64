//! Clears cells for an agent that needs them empty before it moves: a large one, or one that comes through a link.
//!
//! It reserves the cells, so that nobody steps in, and pushes its team out of them.

use super::{
    priority_inheritance::{self, Push},
    scratch::Scratch,
};
use crate::{
    Grid,
    agents::Slot,
    movement::cells::{board::Board, patience, progress::Priority, tuning::LONGEST_WAIT_STEPS},
    space::{Cell, Cost, Dirs},
};
use smallvec::SmallVec;

/// Returns whether nobody else is on `cells`. If somebody is, the agent waits, and others are pushed off them and if
/// possible off `beyond` too.
pub(super) fn make_room(
    board: &mut Board,
    grid: &Grid,
    slot: Slot,
    cells: &[Cell],
    beyond: &[Cell],
    scratch: &mut Scratch,
) -> bool {
    let occupancy = &mut board.parts.occupancy;
    occupancy.cancel_reservations(slot);
    let on_cells = cells.iter().flat_map(|&cell| [occupancy.claimant(cell), occupancy.leaver(cell)]);
    let others: SmallVec<[Slot; 8]> = on_cells.flatten().filter(|&other| other != slot).collect();
    let Some(&first) = others.first() else { return true };
    let agent = &board.agents[slot];
    if let Some(&other) = others.iter().find(|&&other| board.walker(other).is_unyielding_to(agent)) {
        patience::wait_before_unyielding(board, slot, other);
        return false;
    }
    let until = board.agents.clock().now().saturating_add(agent.time_for(Cost::STRAIGHT * LONGEST_WAIT_STEPS));
    board.parts.occupancy.reserve(slot, cells, until);
    let push = Push { priority: Priority::FIRST, first: Dirs::EIGHT, way: [cells, beyond].concat().into() };
    for other in others {
        if board.is_ready(other) {
            patience::share_gains(board, other, slot);
            priority_inheritance::push(board, grid, other, slot, &push, scratch);
        }
    }
    patience::wait_for(board, slot, first, board.priority(slot));
    false
}
