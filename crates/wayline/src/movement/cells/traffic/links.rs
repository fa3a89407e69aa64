//! Takes agents through links. An agent waits out a link's cost on its entry, and then appears on its exit.

use super::{clearing, scratch::Scratch};
use crate::{
    Grid, PathError,
    agents::{Notice, Slot, lifecycle},
    movement::cells::{board::Board, motion::Motion, patience, progress::Priority},
    space::{Cell, Hop},
};

pub(super) fn pass_link(board: &mut Board, grid: &Grid, slot: Slot, scratch: &mut Scratch) {
    let agent = &board.agents[slot];
    let Some(exit) = agent.corridor().next_link_exit() else { return };
    let Some(hop) = grid.fixtures.links.cheapest(grid.ground_for(agent.profile()), agent.cell(), exit) else {
        return board.agents.ask_for_route_unless_searching(slot);
    };
    if !wait_out(board, slot, hop) {
        return;
    }
    if let Some(door) = grid.door_between(board.agents[slot].profile(), hop.from, hop.to) {
        return patience::wait_at_door(board, grid, slot, door);
    }
    if board.agents[slot].is_solid() && !claim_exit(board, grid, slot, hop, scratch) {
        return;
    }
    board.agents[slot].pass_link();
    board.parts.waiting[slot].note_step();
    let stepper = &mut board.parts.steppers[slot];
    // A glide of no length makes it stop on the exit for a round, as after any step.
    *stepper.motion_mut() = Motion::gliding(grid.lattice().axes(hop.to).as_vec2(), vec![hop.to], None);
    stepper.set_reported(None);
    board.agents.notify_of_link(slot, hop);
    board.agents.notify(slot, Notice::Entered(hop.to.xy()));
}

/// Returns whether the link's cost is paid.
fn wait_out(board: &mut Board, slot: Slot, hop: Hop) -> bool {
    let corridor = board.agents[slot].corridor_mut();
    let stepper = &mut board.parts.steppers[slot];
    let before = corridor.whole_cost();
    let mut left = stepper.allowance();
    let is_paid = corridor.wait_for_link(hop.cost, &mut left);
    stepper.spend(stepper.allowance() - left);
    let after = corridor.whole_cost();
    if after < before {
        stepper.note_moved(board.parts.rounds.current() + 1);
        board.parts.progress[slot].note_step(before, after);
        board.parts.progress[slot].note_moving(board.agents.clock());
    }
    is_paid
}

/// Returns whether the agent now holds the exit instead of the entry.
fn claim_exit(board: &mut Board, grid: &Grid, slot: Slot, hop: Hop, scratch: &mut Scratch) -> bool {
    if patience::is_hopeless(board, slot) {
        lifecycle::fail(board.agents, board.parts, slot, PathError::Blocked);
        return false;
    }
    let extent = board.agents[slot].extent();
    let cells: Vec<Cell> = extent.cells(hop.to, grid.size()).collect();
    if board.current_wait(slot).is_some()
        || !clearing::make_room(board, grid, slot, &cells, &[], Priority::FIRST, scratch)
    {
        return false;
    }
    for cell in extent.cells(hop.from, grid.size()) {
        board.release(slot, cell);
    }
    for cell in cells {
        board.parts.occupancy.claim(cell, slot);
    }
    true
}
