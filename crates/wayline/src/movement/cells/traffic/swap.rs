//! Lets two agents pass in an aisle, where pushing cannot work: one backs out to a junction and draws the other after
//! it. This is PIBT's swap operation (Okumura, "Improving LaCAM", 2023).

use super::{
    aisle,
    priority_inheritance::{self, Push, Pushed},
    scratch::Scratch,
};
use crate::{
    Grid,
    agents::Slot,
    movement::cells::{board::Board, patience, stepping},
};

/// Returns whether the agent's turn is spent.
pub(super) fn back_out_if_need_be(
    board: &mut Board,
    grid: &Grid,
    slot: Slot,
    other: Slot,
    scratch: &mut Scratch,
) -> bool {
    let agent = &board.agents[slot];
    let ground = grid.ground_for(agent.profile());
    let cell = agent.cell();
    let facing = board.agents[other].cell();
    if !aisle::is_trap(board, ground, agent, &board.agents[other], 0)
        || !aisle::has_junction_behind(board, ground, agent, facing)
    {
        return false;
    }
    let drawn = ground.lattice.heading(facing, cell);
    let push = Push::by(board, slot, aisle::ways_on(board, ground, agent, facing, cell));
    let pushed = priority_inheritance::push(board, grid, slot, other, &push, scratch);
    let follower = &board.agents[other];
    let can_follow = board.is_standing(other) && grid.open_ways(follower.profile(), follower.cell()).has(drawn);
    if pushed == Pushed::Now && can_follow && board.blocker(facing, drawn, cell).is_none() {
        stepping::begin_step(board, grid, other, drawn);
        // Nobody else may push it back in before the agent has got by.
        patience::wait_for(board, other, slot, board.priority(slot));
    }
    pushed != Pushed::Never
}
